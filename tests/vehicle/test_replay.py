"""The vehicle on logs and drifts, and the clock that they share with models and plans."""

import numpy as np
import pytest

import vtk_ocean as vo
from tests.conftest import ROOT
from tests.tracks.logs import sawtooth
from vtk_ocean.convert.datasets import dem_of
from vtk_ocean.geo.frame import GEOD
from vtk_ocean.render.overlays.canvas import Text
from vtk_ocean.vehicle.shape import vehicle


def riding(tracks, seabed=None, **settings):
    animator = vo.CameraPathAnimator(**settings)
    animator.connect(0, vo.TrackReader(tracks=tracks))
    animator.connect(1, seabed)
    return animator


def test_the_vehicle_is_where_the_log_says_in_its_logged_attitude_even_inside_the_seabed(dem):
    log = sawtooth()
    log.depth, log.pitch, log.roll = (
        10 * log.depth,
        np.full(log.row_count, -20.0),
        np.full(log.row_count, 10.0),
    )
    log.heading = (350 + log.time / 100) % 360
    animator, seabed = riding(log, dem), dem_of(dem)
    for row in (0, 77, 100, 1500):
        pose, place = animator.flight.pose(log.time[row]), seabed.frame.to_scene(log.lon[row], log.lat[row])
        assert pose.position == pytest.approx([*place, -log.depth[row]], abs=1e-6)
        nose = seabed.frame.to_lonlat(*(pose.position + pose.axes[0])[:2])  # the sample's grid is turned
        bearing = GEOD.inv(log.lon[row], log.lat[row], *map(float, nose))[0]
        assert bearing % 360 == pytest.approx(log.heading[row], abs=0.01)
        assert np.degrees(np.arcsin(pose.axes[0, 2])) == pytest.approx(-20) and pose.axes[1, 2] > 0.1
    assert animator.flight.readings(300).altitude < -500
    for mode in ("inside", "outside"):
        x, y, z = np.transpose([animator.camera_view(time, mode).eye for time in range(0, 6000, 50)])
        assert (z > seabed.height_at(x, y)).all()


def test_repeated_times_and_a_vehicle_that_waits():
    columns = {"time_s": [0, 0, 0, 60, 120, 120], "lon": [4, 4, 4, 4, 4.01, 4.01], "lat": [60] * 6}
    animator = riding(vo.Track(columns | {"depth_m": [0, 5, 9, 9, 9, 0]}))
    assert animator.flight.readings(30).depth == 9 and np.isnan(animator.flight.readings(30).heading)
    assert np.isfinite([animator.camera_view(time).eye for time in (-5, 0, 30, 120, 500)]).all()


def test_one_of_many_is_ridden_by_its_name_or_its_number_also_back_in_time():
    columns = {"time_s": [0, -60, 0, -60, -120], "lon": [4, 4.1, 5, 5.1, 5.2], "lat": [60] * 5}
    tracks = vo.Tracks(columns, [0, 2, 5], kind="drift", name=["a", "b"])
    assert [riding(tracks, ride=ride).flight.track.name for ride in (None, "a", "1")] == ["b", "a", "b"]
    assert riding(tracks).playback()[:2] == (-120, 0) and riding(tracks).flight.platform == "float"
    with pytest.raises(vo.SettingError, match="from 0 to 1, or a name such as a, b"):
        riding(tracks, ride="c").Update()


def test_a_glider_has_wings_and_a_float_stands_upright():
    auv, glider, upright = (
        np.ptp(vehicle(platform).points, axis=0) for platform in ("auv", "glider", "float")
    )
    assert auv[1] < 0.3 and glider[1] > 0.7 and upright[2] > 4 * upright[:2].max()


def test_logs_plans_and_currents_share_a_clock_by_their_dates(new_plotter, currents):
    ocean = new_plotter((640, 360)).ocean
    tracks = ocean.add_tracks(sawtooth(start=(2016, 1, 13, 23, 30)), curtain=False)
    ocean.add_route(vo.plan_route(None, [(4.8, 62.9, 20), (4.9, 62.9, 40)], start="2016-01-14 00:10"))
    ocean.add_currents(currents)
    assert ocean.timeline is currents.timeline and ocean.playback[:2] == (-1800, 4200)
    ocean.draw()
    assert not ocean.layers["vehicle"].texts and tracks.mesh.GetBounds()[4] < 0
    whole = np.ptp(tracks.mesh.GetBounds()[:2])
    ocean.draw("2016-01-14 00:22:30")
    assert np.ptp(tracks.mesh.GetBounds()[:2]) == pytest.approx(whole * 3150 / 6000, rel=0.02)
    said = ocean.layers["vehicle"].texts
    assert dict(zip(said[::2], said[1::2], strict=True)).items() >= {
        ("Depth", "50.0 m"),
        ("Temperature", "10"),
    }
    assert "0:12:30" in ocean.layers["route"].texts
    lower, upper = (
        [mark.y for mark in ocean.layers[name].marks if isinstance(mark, Text)]
        for name in ("vehicle", "route")
    )
    assert min(upper) > max(lower) + 15
    assert "2016-01-14 00:22 UTC" in ocean.layers["legend"].texts
    assert not any("held" in text for text in ocean.layers["legend"].texts)


def test_a_log_alone_is_drawn_and_ridden_by_the_command(command, opengl, tmp_path):
    log, small = ROOT / "data/more_glider.csv", ("--size", "320x180")
    for flags in ((), ("--camera", "outside", "--color-by", "salinity", "--time", "2016-01-14T01:00")):
        run = command("render", log, *small, *flags, "-o", tmp_path / "log.png")
        assert (run.status, run.err) == (0, "")


def test_in_a_small_dive_the_displays_leave_nearly_all_of_the_picture_free(whole_scene):
    ocean = whole_scene((640, 360))
    ocean.set_camera("outside")
    shown = ocean.draw(3000)
    assert f"×{ocean.exaggeration:g}" in ocean.layers["route"].texts
    ocean.layers["route"].figure.paints_overlays = False
    assert 0.03 < (ocean.draw() != shown).any(axis=-1).mean() < 0.12

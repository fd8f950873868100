"""Data on a streamed seabed. The world's grid has land where a regional grid and a survey in it have sea."""

import numpy as np
import pytest
import pyvista as pv
from pyproj import Transformer

import vtk_ocean as vo
from tests.readers.writing import METRES, axes, hours, write
from tests.sampling import fields
from tests.scene.test_descent import SIZE, bare
from tests.scene.test_viewer import Hands
from tests.terrain.test_streaming import read, write_tiff
from tests.tracks.logs import sawtooth
from vtk_ocean.algorithms import track_lines
from vtk_ocean.convert.datasets import frame_of
from vtk_ocean.convert.streamed import pyramid_of
from vtk_ocean.geo.view import View
from vtk_ocean.readers.files import open_bathymetry
from vtk_ocean.render.overlays.canvas import Text
from vtk_ocean.render.seabed.pages import Pages
from vtk_ocean.route.waypoints import Waypoint
from vtk_ocean.scene.picking import pixels_of, point_under
from vtk_ocean.scene.seabed_part import _round_route
from vtk_ocean.scene.viewer import Viewer
from vtk_ocean.settings.files import BathymetrySettings
from vtk_ocean.terrain.streaming.store import Key

SURVEY = "+proj=aeqd +lat_0=62.9 +lon_0=4.9 +ellps=WGS84"  # 600 m across, in cells of 4 m
TO_SURVEY = Transformer.from_crs("EPSG:4326", SURVEY, always_xy=True)
WEST, EAST, SOUTH, NORTH = 4.7, 5.1, 62.8, 63.0  # of the data
CHANNEL = 20.0  # m to each side of the survey's middle, where it is 50 m deep


def slope(lon):
    """The regional grid: 50 m deep at 4.85° E, with its coast at 4.95° E."""
    return 500 * (lon - 4.95)


def channel(east):
    return np.minimum(-100 + 50 * np.abs(east) / CHANNEL, -25)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder, world = tmp_path_factory.mktemp("seabeds"), np.full((180, 360), -4000, "f4")
    world[145:160, 175:195] = 300
    regional = np.tile(slope(4.6 + 0.005 * np.arange(121)), (81, 1)).astype("f4")
    survey = np.tile(channel(4.0 * np.arange(-75, 76)), (151, 1)).astype("f4")
    return [
        write_tiff(folder / "world.tif", world, -179.5, -89.5, 1, "EPSG:4326"),
        write_tiff(folder / "region.tif", regional, 4.6, 62.7, 0.005, "EPSG:4326"),
        write_tiff(folder / "survey.tif", survey, -300, -300, 4, SURVEY),
    ]


@pytest.fixture(scope="module")
def seabed(files):
    return read(files, dry_land=False)


@pytest.fixture(scope="module")
def water(tmp_path_factory):
    """14 °C at 60 m."""
    depth, lon, lat = np.arange(0, 201.0, 50), np.linspace(WEST, EAST, 9), np.linspace(SOUTH, NORTH, 9)
    values = {"temp": ("time depth lat lon", 20 - depth[:, None, None] / 10, {"units": "degC"})}
    path = tmp_path_factory.mktemp("water") / "water.nc"
    return vo.read_field(
        write(path, axes(lon, lat), hours(0, 2), values, depth=("depth", depth, METRES)), "temp"
    )


@pytest.fixture
def flow():
    return fields.currents(fields.axes((WEST, EAST), (SOUTH, NORTH)), fields.uniform(0, 0.2), depths=(0, 200))


def places_of(algorithm, seabed):
    algorithm.connect(1, seabed)
    mesh = pv.wrap(algorithm())
    return *frame_of(mesh).to_lonlat(*mesh.points[:, :2].T), mesh["depth"]


@pytest.mark.parametrize("depth", [0, 50])
def test_a_slice_ends_at_the_regional_isobath(seabed, water, depth):
    lon, lat, _ = places_of(vo.SliceFilter(water=water, slice=depth), seabed)
    assert slope(lon[lat > 62.91].max()) == pytest.approx(-depth, abs=0.1)


def test_a_slice_fills_a_channel_that_only_the_survey_has(seabed, water):
    (algorithm := vo.SliceFilter(water=water, slice=50)).connect(1, seabed)
    mesh = pv.wrap(algorithm())
    mesh.points[:, :2] = np.transpose(TO_SURVEY.transform(*frame_of(mesh).to_lonlat(*mesh.points[:, :2].T)))
    part = mesh.extract_cells(np.abs(mesh.cell_centers().points[:, 0]) < 400)
    assert np.abs(part.points[:, 0]).max() == pytest.approx(CHANNEL, abs=0.5)
    assert part.area == pytest.approx(2 * CHANNEL * 600, rel=0.03)


def test_a_section_reaches_the_bed_of_each_file(seabed, water):
    lon, lat, depth = places_of(vo.SectionFilter(water=water, section=(4.87, 62.9, 4.97, 62.9)), seabed)
    east = TO_SURVEY.transform(lon, lat)[0]
    assert depth.max() == pytest.approx(100, abs=6)  # the channel's keel lies between two samples
    assert np.all(depth[np.abs(east) < 290] < -channel(east[np.abs(east) < 290]) + 3)
    assert slope(lon.max()) == pytest.approx(0, abs=0.1)


def test_an_isosurface_ends_at_the_regional_seabed(seabed, water):
    lon, lat, _ = places_of(vo.IsosurfaceFilter(water=water, isosurface=14), seabed)
    assert slope(lon[lat > 62.91].max()) == pytest.approx(-60, abs=0.1)


def test_arrows_reach_the_regional_coast_and_enter_the_channel(seabed, flow):
    lon, *_ = places_of(vo.CurrentGlyphFilter(currents=flow), seabed)
    assert -2 < slope(lon.max()) < 0
    x, y = map(float, frame_of(seabed).to_scene(4.9, 62.9))
    view = View((x, y, 1), (x, y, 0), (0, 1, 0), (900, 900), parallel_scale=200)
    lon, lat, _ = places_of(vo.CurrentGlyphFilter(currents=flow, depth=50, view=view), seabed)
    aside = np.abs(TO_SURVEY.transform(lon, lat)[0])
    assert 0.7 * CHANNEL < aside[aside < 400].max() < CHANNEL + 0.5


def test_a_vehicle_is_drawn_on_its_route_and_reads_its_true_altitude(seabed):
    route = vo.BezierPathSource(key_points=[Waypoint(4.75, lat, depth=40) for lat in (62.85, 62.95)])
    route.connect(0, seabed)
    flight = (route >> vo.CameraPathAnimator(vehicle_size=20)).last.flight
    assert flight.pose(flight.duration / 2).position[2] == pytest.approx(-40, abs=0.1)
    (ride := vo.CameraPathAnimator()).connect(0, vo.TrackReader(tracks=sawtooth()))
    ride.connect(1, seabed)
    assert ride.flight.readings(0).altitude == pytest.approx(-slope(4.8), abs=0.1)


def test_a_dive_is_shown_with_as_much_seabed_as_its_own_grid_asks_for(files, tmp_path):
    (route := tmp_path / "route.csv").write_text("lon,lat,depth\n4.75,62.85,40\n4.75,62.95,40\n")
    part = _round_route(open_bathymetry(files, BathymetrySettings(positive="up", units="m")), route, True)
    _, _, south, north = part.frame.region(part.bounds)
    assert 1 < north - south < 4  # 150 of the regional grid's cells to each side, and the world's round those


def test_a_new_frame_moves_the_data_with_the_ground_and_makes_none_anew(
    new_plotter, seabed, water, flow, monkeypatch
):
    ocean = bare(new_plotter(SIZE), seabed)
    ocean.add_currents(flow), ocean.add_field(water, depth=50), ocean.add_tracks(sawtooth(1))
    ocean.add("route", key_points=[Waypoint(4.75, lat, depth=40) for lat in (62.85, 62.95)])
    ocean.add("section", water=water, section_on_route=True)
    monkeypatch.setattr(track_lines, "below_seabed", None)
    scene, whole, states = ocean.scene, ocean.scene.frame, []
    glyphs, *surfaces = (ocean.layers[name].algorithm for name in ("currents", "slice", "section"))
    for stretch in (0.5, 0.47):
        scene.move_to(frame := whole.stretched(stretch, 1e6).exaggerated(20 * stretch))
        ocean.layers["tracks"].algorithm.Update()
        arrows = fields.arrows_of(glyphs, time=9e4)
        places = [np.array(frame.to_lonlat(*pv.wrap(each()).points[:, :2].T)) for each in surfaces]
        made = [glyphs.speed_sample, *(each._last("sheets") for each in surfaces)]
        states.append((arrows, np.array(frame.to_lonlat(*arrows.middle[:, :2].T)), places, made))
    arrows, middles, places, made = zip(*states, strict=True)
    first, second = fields.in_both(*arrows)
    assert len(first) > 0.8 * len(arrows[0].arrow) > 100
    assert np.allclose(middles[0][:, first], middles[1][:, second], rtol=0, atol=1e-7)
    assert all(np.allclose(*pair, rtol=0, atol=1e-9) for pair in zip(*places, strict=True))
    assert all(one is other for one, other in zip(*made, strict=True))


def test_isobath_labels_lie_on_the_lines_that_are_drawn(new_plotter, seabed):
    ocean = bare(new_plotter(SIZE), seabed, isobath_depths=(60, 90), exaggeration=5)
    ocean.set_camera(look_at=(4.8, 62.9), tilt=50, heading=10, distance=8000)
    ocean.draw()
    labels, scene = ocean.layers["seabed"].labels, ocean.scene
    assert set(labels.texts) == {"60 m", "90 m"}
    for label in (mark for mark in labels.marks if isinstance(mark, Text)):
        x, y, _ = point_under(scene.renderer, scene.dem, np.array([label.x, label.y]) * labels.point)
        assert -slope(scene.frame.to_lonlat(x, y)[0]) == pytest.approx(float(label.text[:2]), abs=1)


def test_a_surveys_rim_has_no_shade_where_the_seabed_has_no_step(tmp_path):
    """A bowl, which is a deeper hollow on a coarse grid's scale than on a survey's."""

    def bowl(step, half):
        return (1e-6 * np.sum((step * (np.indices((2 * half + 1,) * 2) - half)) ** 2, axis=0) - 900).astype(
            "f4"
        )

    files = [
        write_tiff(tmp_path / f"{step}.tif", bowl(step, half), -step * half, -step * half, step, SURVEY)
        for step, half in ((400, 40), (50, 40))
    ]
    pages = Pages(pyramid_of(read(files, dry_land=False)))
    (page,) = pages.get([Key("page", -3, 2, 2)], waits=True)
    hollows = page["texels"][65, :, 1] // 65536
    assert np.abs(np.diff(hollows)).max() < 0.2 * np.ptp(hollows)


def test_the_place_under_the_mouse_stays_there_as_the_map_stretches(new_plotter, seabed, monkeypatch):
    ocean = bare(new_plotter(SIZE), seabed, exaggeration=1)
    ocean.set_camera("map")
    hands, scene = Hands(Viewer(ocean)), ocean.scene
    monkeypatch.setattr(ocean.plotter, "render", lambda: None)
    pixel, first = np.array([230, 165]), scene.frame
    place = first.to_lonlat(*point_under(scene.renderer, None, pixel)[:2])
    for _ in range(40):
        hands.send("MouseWheelForwardEvent", pixel)
    assert scene.frame.axes[0][0] < 0.7 * first.axes[0][0]
    assert pixels_of(scene.renderer, (*scene.frame.to_scene(*place), 0))[0] == pytest.approx(pixel, abs=0.1)


def test_a_little_water_does_not_turn_the_world_into_spikes(new_plotter, seabed, water):
    ocean = new_plotter().ocean
    ocean.add_seabed(seabed)
    alone = ocean.exaggeration
    ocean.add_field(water, isosurface=14)
    assert ocean.exaggeration == alone

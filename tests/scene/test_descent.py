"""Pictures of streamed and of world-wide seabeds, from afar and close up."""

import gc
import threading
from pathlib import Path

import numpy as np
import pytest
import pyvista as pv
from PIL import Image
from pyproj import Geod, Transformer
from scipy.ndimage import uniform_filter

import vtk_ocean as vo
from tests.conftest import wait_until
from tests.scene.test_viewer import Hands
from tests.terrain.test_streaming import SMALL, SOUTH, UTM, WEST, read, reads, rough, write_tiff  # noqa: F401
from vtk_ocean.convert.datasets import frame_of
from vtk_ocean.model.waves import Waves
from vtk_ocean.readers import open_files
from vtk_ocean.render.seabed import dem_textures
from vtk_ocean.route.waypoints import Waypoint
from vtk_ocean.scene.large_seabed import with_seam_out_of_sight
from vtk_ocean.scene.picking import pixels_of
from vtk_ocean.scene.viewer import Viewer
from vtk_ocean.scene_settings import SceneSettings
from vtk_ocean.settings.figure import CameraSettings
from vtk_ocean.settings.sea import WaveSettings
from vtk_ocean.terrain.streaming import lattice

DATA, SIZE = Path(__file__).parents[2] / "data", (320, 200)
PLACE = Transformer.from_crs(UTM, "EPSG:4326", always_xy=True).transform(WEST + 4000, SOUTH + 4000)


def bare(plotter, image, sea=False, **settings):
    ocean = plotter.ocean
    ocean.add_seabed(image, **settings)
    if sea:
        ocean.add_sea()
    for name in ocean.layers.keys() - {"seabed", "sea"}:
        ocean.layers[name].visible = False
    return ocean


@pytest.fixture
def large(tmp_path):
    return write_tiff(tmp_path / "dem.tif", rough((400, 400), 1) - 40)


@pytest.fixture
def world(tmp_path):
    """4,000 m deep in cells of a degree, with an island of 400 m across in a survey at 60° N, 150° E."""
    wide = write_tiff(tmp_path / "world.tif", rough((180, 360), 2) * 9 - 4000, -179.5, -89.5, 1, "EPSG:4326")
    crs = "+proj=aeqd +lat_0=60 +lon_0=150 +ellps=WGS84"
    cone = 20 - 0.1 * np.hypot(*(4.0 * (np.indices((301, 301)) - 150)))
    return [wide, write_tiff(tmp_path / "survey.tif", cone.astype("f4"), -600, -600, 4, crs)]


def land_in(picture):
    return picture[..., 0].astype(int) - picture[..., 2] > 15


@pytest.mark.parametrize("camera", [{"tilt": 50, "distance": 1500}, {"camera": "map", "distance": 2500}])
def test_a_close_view_has_the_detail_of_the_whole_file(new_plotter, large, camera):
    look = {"exaggeration": 3, "depth_range": (0, 150), "shadows": False}
    whole, overview = vo.read_bathymetry(large, positive="up"), read(large)
    copy_alone = overview.copy()
    copy_alone.field_data.remove("overview_of")
    pictures = []
    for image in (whole, overview, copy_alone):
        ocean = bare(new_plotter(SIZE), image, **look)
        ocean.set_camera(look_at=PLACE, heading=20, **camera)
        pictures.append(ocean.draw())
    details = [(grey - uniform_filter(grey, 9)).ravel() for grey in np.mean(pictures, axis=-1)]
    _, streamed, from_the_copy = np.corrcoef(details)[0]
    assert streamed > 0.95
    assert from_the_copy < 0.5


def test_a_picture_does_not_depend_on_earlier_ones(new_plotter, large):
    ocean, pictures = bare(new_plotter(SIZE), read(large), sea=True), []
    for distance, tilt in ((900, 30), (20_000, 80), (300, 5), (900, 30)):
        ocean.set_camera(look_at=PLACE, tilt=tilt, distance=distance)
        pictures.append(ocean.draw())
    assert np.array_equal(pictures[0], pictures[-1])


@pytest.mark.parametrize("camera", ["map", "overview"])
def test_a_round_island_looks_round_and_keeps_its_size_at_60_degrees(new_plotter, world, camera):
    ocean = bare(new_plotter(SIZE), read(world), exaggeration=1)
    ocean.set_camera(camera, look_at=(150, 60), tilt=90, distance=600)
    rows, columns = np.nonzero(land_in(ocean.draw()))
    across = 400 * SIZE[1] / (2 * 600 * np.tan(np.radians(25)))
    assert (np.ptp(rows), np.ptp(columns)) == pytest.approx((across, across), abs=3)
    assert (rows.mean(), columns.mean()) == pytest.approx((99.5, 159.5), abs=1)


def test_nothing_jitters_ten_thousand_kilometres_from_the_origin(new_plotter, world):
    """A step of the camera of a few centimetres moves the shore by just that."""
    ocean, shores = bare(new_plotter(SIZE), read(world), exaggeration=1), []
    x, y, _ = ocean.to_scene(*Geod(ellps="WGS84").fwd(150, 60, 0, 200)[:2])
    assert np.hypot(x, y) > 1e7
    ocean.set_camera("overview")
    for step in range(6):
        ocean.plotter.camera_position = [(x, y + 0.05 * step, 10), (x, y + 0.05 * step, 0), (0, 1, 0)]
        shores.append(land_in(ocean.draw()).sum(axis=0).mean())
    pixels = 0.05 * SIZE[1] / (2 * 10 * np.tan(np.radians(25)))
    assert np.diff(shores) == pytest.approx(np.full(5, -pixels), abs=0.8)


def test_the_frame_never_moves_under_the_users_own_mesh(new_plotter, world):
    ocean = bare(new_plotter(SIZE), read(world))
    point = ocean.to_scene(150, 60)
    ocean.set_camera(look_at=(150, 60), tilt=60, distance=900)
    assert pixels_of(ocean.scene.renderer, point)[0] == pytest.approx((160, 100))
    ocean = bare(new_plotter(SIZE), image := read(world))
    ocean.plotter.add_mesh(pv.Sphere())
    ocean.set_camera(look_at=(150, 60), tilt=60, distance=900)
    assert ocean.scene.frame.axes == frame_of(image).axes


def test_the_look_changes_smoothly_along_a_descent(new_plotter, world, tmp_path):
    tour = tmp_path / "tour.csv"
    tour.write_text("time,lon,lat,tilt,distance\n0,120,20,80,2e7\n10,150,60,50,250\n")
    ocean, looks = bare(new_plotter((160, 100)), read(world)), []
    ocean.set_camera(tour=tour)
    for time in np.linspace(*ocean.playback[:2], 151):
        ocean.scene.cameras.follow(time, lambda: ocean.playback)
        looks.append(
            (ocean.exaggeration, ocean.layers["seabed"].palette.deepest, ocean.scene.frame.axes[0][0])
        )
    first, *_, last = looks
    assert first[0] > 20 * last[0]
    assert first[1] > 4000 > 200 > last[1]
    assert last[2] / first[2] == pytest.approx(0.5, abs=0.01)
    assert np.all(np.abs(np.diff(np.log(looks), axis=0)).max(axis=0) < (0.25, 1.0, 0.12))


def test_no_wave_changes_its_length_while_it_shows():
    whole = Waves.of(WaveSettings(), 4e7, 60)
    waves = [whole.shrunk(factor, 60) for factor in np.geomspace(1, whole.scale, 2000)]
    assert np.array_equal(waves[0].amplitudes, whole.amplitudes)
    numbers, amplitudes = np.array([(w.wavenumbers[:, 0], w.amplitudes) for w in waves]).transpose(1, 0, 2)
    shown = (numbers * amplitudes / (whole.wavenumbers[:, 0] * whole.amplitudes))[1:]
    assert shown[np.diff(numbers, axis=0) != 0].max() < 0.03
    assert 20 < 2 * np.pi / np.linalg.norm(waves[-1].wavenumbers, axis=1).min() < 400


def test_a_close_picture_reads_only_the_ground_that_it_sees(command, large, tmp_path, reads, opengl):  # noqa: F811
    view = ["--look-at", f"{PLACE[0]},{PLACE[1]}", "--tilt", 90, "--distance", 500, "--size", "320x200"]
    done = command("render", large, "--positive", "up", "--memory", SMALL, *view, "-o", tmp_path / "a.png")
    assert done.status == 0, done.err
    assert 0 < sum(reads) < 0.1 * 400**2
    corners = np.array(Image.open(tmp_path / "a.png"))[[2, 2, -3], [2, -3, -3], :3]
    assert corners.min(axis=1).max() < 190  # the seabed, and not the paper round a map


def test_the_viewer_zooms_without_waiting_and_then_sharpens(new_plotter, world, monkeypatch):
    ocean = bare(new_plotter(SIZE), read(world), exaggeration=1)
    camera, seabed = ocean.plotter.camera, ocean.layers["seabed"]
    ocean.set_camera("map")
    ocean.draw()
    hands = Hands(Viewer(ocean))
    x, y = map(float, ocean.scene.frame.to_scene(150, 60))
    slow_disk, sample = threading.Event(), lattice.Lattice.sample
    monkeypatch.setattr(lattice.Lattice, "sample", lambda *given: slow_disk.wait(60) and sample(*given))
    camera.position, camera.focal_point, camera.parallel_scale = (x, y, 1e5), (x, y, 0), 480
    hands.send("MouseWheelForwardEvent", (160, 100))
    assert seabed.is_loading
    slow_disk.set()
    wait_until(lambda: hands.viewer.tick() or not seabed.is_loading, 30)
    with hands.viewer.clean():
        rows, columns = np.nonzero(land_in(ocean.draw()[:, 40:-40]))
    assert (np.ptp(rows), np.ptp(columns)) == pytest.approx((100, 100), abs=3)


@pytest.fixture
def descent(tmp_path):
    (tour := tmp_path / "tour.csv").write_text(
        "time,lon,lat,tilt,distance\n0,120,20,80,2e7\n10,150,60,50,900\n"
    )
    return tour


def go_to_the_end(ocean):
    ocean.scene.cameras.follow(ocean.playback.end, lambda: ocean.playback)


def test_a_tour_keeps_to_a_frame_that_is_used_after_it_was_set(new_plotter, world, descent):
    ocean = bare(new_plotter(SIZE), read(world[0]))
    ocean.set_camera(tour=descent)
    point = ocean.to_scene(150, 60)
    go_to_the_end(ocean)
    assert ocean.plotter.camera.focal_point == pytest.approx(point)


def test_an_exaggeration_that_was_raised_for_water_still_falls_in_a_descent(new_plotter, world, descent):
    ocean, ends = bare(new_plotter(SIZE), read(world[0])), []
    for most in (1, 3 * ocean.exaggeration):
        ocean.scene.raise_exaggeration(most)
        ocean.set_camera(tour=descent)
        first = ocean.exaggeration
        go_to_the_end(ocean)
        ends.append((first, ocean.exaggeration))
    assert ends[1][0] > 1.5 * ends[0][0]
    assert ends[1][1] == pytest.approx(ends[0][1])


def test_a_descent_keeps_its_drape_its_route_and_its_pace(new_plotter, world, descent):
    ocean = bare(new_plotter(SIZE), read(world[0]), drape=world[1])
    ocean.add_currents(vo.read_currents(DATA / "more_currents.nc"), arrow_pace=50)
    ocean.add("route", key_points=[Waypoint(140, 60, depth=9), Waypoint(141, 60, depth=9)])
    ocean.set_camera(tour=descent)
    seabed, arrows, states = ocean.layers["seabed"], ocean.layers["currents"].algorithm, []
    for _ in range(2):
        arrows.Update()
        corners = ocean.scene.frame.to_lonlat(*np.reshape(seabed.drape.bounds, (2, 2)))
        states.append((seabed.drape.texels, ocean.scene.path.route, arrows.suggested_speedup, corners))
        go_to_the_end(ocean)
    texels, routes, speedups, corners = zip(*states, strict=True)
    assert texels[0] is texels[1]
    assert routes[0] is routes[1]
    assert speedups[0] == pytest.approx(speedups[1])
    assert np.allclose(*corners, rtol=0, atol=1e-8)


@pytest.mark.parametrize("files", [1, 2])
def test_a_close_view_on_the_seam_sees_both_sides(world, files):
    middles = []
    for lon in (179.0, 100.0):
        settings = SceneSettings(view=CameraSettings(look_at=(lon, 10), distance=3e5))
        seabed = open_files(world[:files], settings.reading.changed(positive="up", units="m")).bathymetry
        shown = with_seam_out_of_sight(seabed, settings)
        middles.append(shown.frame.origin[0] % 360)
        assert shown.width == pytest.approx(seabed.width, rel=0.01)
    assert middles[0] == pytest.approx(180, abs=1)
    assert shown is seabed


def test_the_edge_of_a_survey_is_no_land_to_a_route(tmp_path):
    """However steep the coarse grid is, some cells away."""
    heights = np.full((9, 9), -200, np.float32)
    heights[:, 6:] = 900
    wide = write_tiff(tmp_path / "wide.tif", heights, WEST - 40_000, SOUTH - 40_000, 9000)
    survey = write_tiff(tmp_path / "survey.tif", np.full((50, 50), -190, np.float32), WEST - 9000)
    to_lonlat = Transformer.from_crs(UTM, "EPSG:4326", always_xy=True).transform
    ends = [Waypoint(*to_lonlat(WEST - 8500, SOUTH + north), depth=150) for north in (-2000, 500)]
    assert vo.plan_route(read([wide, survey], dry_land=False), ends).least_clearance == pytest.approx(
        40, abs=1
    )


def test_the_look_of_an_old_close_view_does_not_stand_in_for_a_wide_one(new_plotter, world, monkeypatch):
    ocean = bare(new_plotter(SIZE), read(world))
    ocean.set_camera(look_at=(150, 60), distance=900)
    ocean.set_camera("map")
    ocean.draw()
    whole = ocean.exaggeration
    monkeypatch.setattr(dem_textures, "look_round", lambda *_: None)  # its pages are on their way
    ocean.plotter.camera.parallel_scale /= 5
    ocean.plotter.camera.Dolly(1.01)
    ocean.scene.cameras.suit_frame(waits=False)
    assert ocean.exaggeration == whole


def test_replaced_layers_that_a_loading_thread_collects_do_not_spoil_the_window(
    new_plotter, dem, currents, route
):
    def drawn(ocean):
        ocean.add_seabed(dem), ocean.add_sea(), ocean.add_currents(currents), ocean.add_route(route)
        ocean.set_camera("overview")
        return ocean.draw()

    ocean, other = new_plotter().ocean, new_plotter()
    expected = drawn(ocean)
    gc.disable()
    try:
        drawn(ocean)
        other.show(auto_close=False)  # so that the first window's context is free to be taken
        (thread := threading.Thread(target=gc.collect)).start()
        thread.join()
    finally:
        gc.enable()
    assert np.array_equal(drawn(ocean), expected)

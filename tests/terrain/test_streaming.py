"""A streamed mesh is held to the files' own samples. They are projected by VTK's own matrices."""

import gc
import threading
import time
import weakref

import numpy as np
import pytest
import pyvista as pv
import rasterio
from pyproj import Transformer
from scipy import ndimage
from vtkmodules.vtkRenderingCore import vtkCamera

import vtk_ocean as vo
from tests.conftest import wait_until
from tests.terrain import meshcheck
from vtk_ocean.convert.datasets import frame_of
from vtk_ocean.readers.bathymetry import cache
from vtk_ocean.readers.bathymetry.sources import StoredDem
from vtk_ocean.terrain.streaming import lattice, meshing
from vtk_ocean.terrain.streaming.store import Key, Store

VIEWPORT, UTM, STEP = (320, 180), "EPSG:32632", 20.0
WEST, SOUTH = 500_000.0, 6_600_000.0
SMALL = 0.004  # GB: 15,000 samples


@pytest.fixture(autouse=True)
def _small_tiles(monkeypatch):
    """So that a small grid has several levels of them."""
    monkeypatch.setattr(meshing, "LARGEST", 8)
    monkeypatch.setattr(meshing, "LARGEST_PAINTED", 8)


def rough(shape, seed, holes=False):
    random = np.random.default_rng(seed)
    heights = sum(6 * s**1.7 * ndimage.gaussian_filter(random.normal(size=shape), s) for s in (1, 4, 16))
    heights[tuple(random.integers(0, shape, (30, 2)).T)] += random.normal(0, 80, 30)  # pinnacles and pits
    if holes:
        heights[ndimage.gaussian_filter(random.normal(size=shape), 12) > 0.03] = np.nan
    return (heights - 25).astype(np.float32)


def write_tiff(path, heights, west=WEST, south=SOUTH, step=STEP, crs=UTM):
    """`west` and `south` are those of the first sample."""
    rows, columns = heights.shape
    transform = rasterio.Affine(step, 0, west - step / 2, 0, -step, south + step * (rows - 0.5))
    with rasterio.open(path, "w", "GTiff", columns, rows, 1, crs, transform, "float32", np.nan) as file:
        file.write(heights[::-1], 1)
    return path


def read(files, **settings):
    return vo.read_bathymetry(files, memory=SMALL, positive="up", units="m", **settings)


def camera_over(image, random):
    """Near and far, from above and from under water, and sometimes parallel."""
    x0, x1, y0, y1, *_ = image.bounds
    focus = random.uniform((x0, y0, -50), (x1, y1, 0))
    eye = focus + random.normal(size=3) * (1, 1, 0.4) * 10 ** random.uniform(2, 4.3)
    camera = vtkCamera(position=eye, focal_point=focus, view_up=(0, 0, 1), view_angle=random.uniform(15, 70))
    camera.SetParallelProjection(random.random() < 0.25)
    camera.SetParallelScale(10 ** random.uniform(2, 4))
    return camera


def on_screen(camera, x, y, z):
    matrix = camera.GetCompositeProjectionTransformMatrix(VIEWPORT[0] / VIEWPORT[1], -1, 1)
    x, y, _, w = np.tensordot(np.reshape(matrix.GetData(), (4, 4)), [x, y, z, np.ones(x.shape)], 1)
    return np.stack([x / w * VIEWPORT[0] / 2, y / w * VIEWPORT[1] / 2]), (abs(x) <= w) & (abs(y) <= w)


def in_samples(mesh, frame, west=WEST, south=SOUTH, step=STEP, crs=UTM):
    """A mesh's vertices as a file's columns, rows and heights."""
    x, y = Transformer.from_crs(frame.crs, crs, always_xy=True).transform(
        *frame.to_native(*mesh.points[:, :2].T)
    )
    return np.column_stack([((x - west) / step).round(5), ((y - south) / step).round(5), mesh["elevation"]])


def worst_pixels(heights, vertices, triangles, camera, x, y, exaggeration):
    """The error is known by its size alone, so the smaller of the two ways is taken."""
    errors, covered = meshcheck.sample_errors(heights, vertices, triangles)
    true, seen = on_screen(camera, x, y, exaggeration * heights)
    assert not (seen & ~covered & meshcheck.meshable(heights)).any()
    moved = [
        np.hypot(*(on_screen(camera, x, y, exaggeration * (heights + e))[0] - true))
        for e in (errors, -errors)
    ]
    return np.fmax.reduce(np.fmin(*moved)[seen], initial=0)


def open_edges(mesh):
    """The middles of the edges that have one triangle."""
    edges = np.sort(mesh.regular_faces[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2))
    edges, uses = np.unique(edges, axis=0, return_counts=True)
    return mesh.points[edges[uses == 1]].mean(axis=1)


@pytest.mark.parametrize(("shape", "holes"), [((600, 515), False), ((514, 390), True), ((3, 9000), False)])
def test_no_sample_in_view_moves_too_far_and_the_mesh_is_one_sheet(tmp_path, shape, holes):
    heights, random = rough(shape, 1, holes), np.random.default_rng(2)
    image = read(write_tiff(tmp_path / "dem.tif", heights), exaggeration=3)
    assert image.n_points < heights.size
    frame, terrain = frame_of(image), vo.RoamTerrainFilter(viewport=VIEWPORT)
    x, y = frame.from_native(*(np.indices(shape)[::-1] * STEP + np.reshape([WEST, SOUTH], (2, 1, 1))))
    terrain.connect(0, image)
    for _ in range(8):
        terrain.camera = camera = camera_over(image, random)
        terrain.pixel_error = random.choice([0.5, 1.5, 6])
        mesh = pv.wrap(terrain())
        reached = mesh.field_data["pixel_error_reached"][0]
        assert reached <= terrain.pixel_error
        assert (
            worst_pixels(heights, in_samples(mesh, frame), mesh.regular_faces, camera, x, y, 3)
            <= reached + 1e-3
        )
        if not holes:
            from_rim = np.abs(open_edges(mesh)[:, [0, 0, 1, 1]] - image.bounds[:4]).min(axis=1)
            assert from_rim.max() < 1e-3


def test_max_error_and_a_budget_hold_beside_a_camera(tmp_path):
    heights = rough((400, 520), 3)
    image = read(write_tiff(tmp_path / "dem.tif", heights))
    camera = vtkCamera(position=(0, -900, 500), focal_point=(0, 0, 0), view_up=(0, 0, 1))
    mesh = pv.wrap(vo.RoamTerrainFilter(camera=camera, max_error=4)(image))
    report = meshcheck.check(heights, in_samples(mesh, frame_of(image)), mesh.regular_faces)
    assert report["uncovered_valid"] == 0
    assert report["max_error"] <= mesh.field_data["error_reached"][0] + 1e-3 <= 4.001
    assert 1000 < pv.wrap(vo.RoamTerrainFilter(camera=camera, max_triangles=3000)(image)).n_cells <= 3000


def test_a_survey_on_another_map_is_held_to_its_own_samples(tmp_path):
    lon, lat = Transformer.from_crs(UTM, "EPSG:4326", always_xy=True).transform(WEST, SOUTH)
    wide = write_tiff(
        tmp_path / "wide.tif", rough((90, 120), 4) - 200, lon - 0.5, lat - 0.4, 0.01, "EPSG:4326"
    )
    heights, random = rough((150, 170), 5) - 150, np.random.default_rng(6)
    survey = write_tiff(tmp_path / "survey.tif", heights)
    image = read([wide, survey], exaggeration=2)
    frame, terrain = frame_of(image), vo.RoamTerrainFilter(viewport=VIEWPORT)
    places = np.indices(heights.shape)[::-1] * STEP + np.reshape([WEST, SOUTH], (2, 1, 1))
    x, y = frame.to_scene(*Transformer.from_crs(UTM, "EPSG:4326", always_xy=True).transform(*places))
    inner = np.pad(heights[2:-2, 2:-2], 2, constant_values=np.nan)  # the step lies in the outermost cells
    terrain.connect(0, image)
    for distance in (300, 1500, 8000, 60_000):
        focus = np.array([x[70, 80], y[70, 80], -300]) + random.uniform(-500, 500, 3) * (1, 1, 0)
        eye = focus + distance * np.array([0.5, -0.6, 0.6])
        terrain.camera = camera = vtkCamera(position=eye, focal_point=focus, view_up=(0, 0, 1))
        mesh = pv.wrap(terrain())
        # Only near the survey: the corners of a far triangle would bend too much on its map.
        vertices, triangles = in_samples(mesh, frame), mesh.regular_faces
        assert mesh.field_data["pixel_error_reached"][0] <= 1.5
        assert worst_pixels(inner, vertices, triangles, camera, x, y, 2) <= 1.55
        assert np.abs(open_edges(mesh)[:, [0, 0, 1, 1]] - image.bounds[:4]).min(axis=1).max() < 1


@pytest.fixture
def reads(monkeypatch):
    """The samples of each window that is read from a file from now on."""
    counts, read_window = [], StoredDem.read

    def counted(self, rows, columns):
        counts.append((heights := read_window(self, rows, columns)).size)
        return heights

    monkeypatch.setattr(StoredDem, "read", counted)
    return counts


def looking_down(height):
    return vtkCamera(position=(-3000, -3000, height), focal_point=(-3000, -3000, 0), view_up=(0, 1, 0))


def test_only_what_is_seen_is_read_and_only_once(tmp_path, reads):
    path = write_tiff(tmp_path / "dem.tif", rough((800, 800), 7))
    meshes = []
    for is_cached in (False, True):
        image = read(path)
        reads.clear()
        meshes.append(pv.wrap(vo.RoamTerrainFilter(camera=looking_down(600))(image)))
        assert not reads if is_cached else 0 < sum(reads) < 0.6 * 800**2
    assert np.array_equal(*(mesh.points[mesh.regular_faces] for mesh in meshes))


def test_a_build_goes_on_where_it_stopped_and_mends_damaged_tiles(tmp_path, reads):
    path, camera = write_tiff(tmp_path / "dem.tif", rough((520, 520), 8)), looking_down(30_000)
    whole = pv.wrap(vo.RoamTerrainFilter(camera=camera)(read(path)))
    missing, damaged, *_ = sorted(tile for tile in cache.cached_tiles() if "1k" in tile.parent.name)
    missing.unlink()
    damaged.write_bytes(damaged.read_bytes()[:-99])
    image = read(path)
    reads.clear()
    again = pv.wrap(vo.RoamTerrainFilter(camera=camera)(image))
    assert len(reads) == 2
    assert np.array_equal(whole.points[whole.regular_faces], again.points[again.regular_faces])


def test_a_changed_file_gets_new_tiles(tmp_path):
    lowest = []
    for deeper in (0, 500):
        image = read(write_tiff(tmp_path / "dem.tif", rough((200, 200), 9) - deeper))
        terrain = vo.RoamTerrainFilter(camera=looking_down(30_000), max_error=2)
        lowest.append(pv.wrap(terrain(image))["elevation"].min())
    assert lowest[0] - lowest[1] == pytest.approx(500, abs=5)


def test_without_waiting_a_stand_in_comes_at_once_and_the_tiles_later(tmp_path, monkeypatch):
    image, camera = read(write_tiff(tmp_path / "dem.tif", rough((520, 520), 8))), looking_down(9000)
    slow_disk, sample = threading.Event(), lattice.Lattice.sample
    monkeypatch.setattr(lattice.Lattice, "sample", lambda *given: slow_disk.wait(60) and sample(*given))
    terrain = vo.RoamTerrainFilter(camera=camera, waits=False)
    terrain.connect(0, image)
    first = pv.wrap(terrain())
    assert not terrain.is_whole
    assert first.bounds[:4] == pytest.approx(image.bounds[:4])
    assert first.field_data["pixel_error_reached"][0] == np.inf
    slow_disk.set()

    def is_whole():
        terrain.waits = False
        terrain.Update()
        return terrain.is_whole

    wait_until(is_whole)
    late, waited = pv.wrap(terrain()), pv.wrap(vo.RoamTerrainFilter(camera=camera)(image))
    assert np.array_equal(late.points[late.regular_faces], waited.points[waited.regular_faces])


def test_a_file_that_has_gone_is_an_error_and_no_coarser_picture(tmp_path):
    image = read(path := write_tiff(tmp_path / "dem.tif", rough((300, 300), 8)))
    path.write_bytes(path.read_bytes()[:999])
    with pytest.raises(vo.FileError, match=r"dem\.tif"):
        vo.RoamTerrainFilter(camera=looking_down(9000))(image)


def test_an_overview_that_was_edited_is_a_seabed_of_its_own(tmp_path):
    image = read(write_tiff(tmp_path / "dem.tif", rough((300, 300), 8)))
    image["elevation"][:] = -7
    assert set(pv.wrap(vo.RoamTerrainFilter(camera=looking_down(9000))(image))["elevation"]) == {-7}


def test_tiles_that_share_a_part_build_it_once():
    store, built, part = Store(None, 4), [], Key("part", 0, 0, 0)

    def build(key):
        built.append(key)
        time.sleep(0.05)
        return {"values": np.zeros(1)} if key == part else dict(store.load(part, build))

    keys = [part, *(Key("whole", 0, 0, column) for column in range(3))]
    assert store.fetch(keys, build)[0] is store.at_hand(part)
    assert sorted(built) == keys


def test_a_mesh_that_is_dropped_lets_go_of_its_tiles(tmp_path):
    image = read(write_tiff(tmp_path / "dem.tif", rough((200, 200), 9)))
    stays, goes = (vo.RoamTerrainFilter(camera=looking_down(9000)) for _ in range(2))
    stays(image), goes(image)
    mesh = weakref.ref(goes._streamed)
    del goes
    gc.collect()
    assert mesh() is None


def test_a_tile_with_any_byte_damaged_is_missed_or_is_whole(tmp_path):
    path = tmp_path / "tile.npz"
    assert cache.kept(path, {"a": np.arange(3.0)})
    good = path.read_bytes()
    for at in range(len(good)):
        path.write_bytes(good[:at] + bytes([good[at] ^ 0x41]) + good[at + 1 :])
        arrays = cache.recalled(path)
        assert not arrays or arrays["a"].tolist() == [0, 1, 2]

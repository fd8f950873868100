"""With a camera too, the mesh of a regridded seabed is held to the file's own nodes."""

import numpy as np
import pytest
import pyvista as pv
from matplotlib.tri import LinearTriInterpolator, Triangulation

import vtk_ocean as vo
from tests.readers.irregular import KINDS, irregular
from tests.terrain.meshes import hills, write_dem

SIZE = (400, 300)


def surface_of(mesh):
    """Matplotlib refuses triangles that overlap."""
    corners = mesh.points[mesh.regular_faces]
    assert (np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 2] > 0).all()
    heights = LinearTriInterpolator(
        Triangulation(*mesh.points[:, :2].T, mesh.regular_faces), mesh["elevation"]
    )
    return lambda x, y: heights(x, y).filled(np.nan)


def euler_number(mesh):
    """It is 1 for one piece with no hole and no crack."""
    edges = np.unique(np.sort(mesh.regular_faces[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)), axis=0)
    return mesh.n_points - len(edges) + mesh.n_cells


def at_nodes(mesh, sea):
    """The scene's x and y of the inner nodes in the water, their heights, and the mesh's."""
    frame = vo.Frame.from_json(mesh.field_data["ocean_frame"][0])
    lon, lat, heights = (values[1:-1, 1:-1] for values in (sea.lon, sea.lat, sea.heights))
    known = np.isfinite(heights)
    x, y = frame.to_scene(lon[known], lat[known])
    return x, y, heights[known], surface_of(mesh)(x, y)


def pixels_missed(mesh, sea, camera):
    x, y, true, drawn = at_nodes(mesh, sea)
    matrix = pv.array_from_vtkmatrix(camera.GetCompositeProjectionTransformMatrix(SIZE[0] / SIZE[1], -1, 1))
    clip = np.array([matrix @ [x, y, 10 * z, np.ones_like(x)] for z in (true, drawn)])
    screen = clip[:, :2] / clip[:, 3:]
    is_seen = (np.abs(screen[0]) < 1).all(axis=0) & (clip[0, 3] > 0)
    assert is_seen.sum() > 20
    return np.linalg.norm((screen[1] - screen[0]).T * SIZE / 2, axis=1)[is_seen].max()


def camera_at(*position):
    camera = pv.Camera()
    camera.position, camera.focal_point, camera.up = position, (0, 0, -3000), (0, 0, 1)
    return camera


@pytest.mark.parametrize("kind", KINDS)
def test_no_node_in_view_is_drawn_further_off_than_the_pixel_error(tmp_path, kind):
    sea = irregular(
        kind, tmp_path / "sea.nc", 1, shape=(30, 30) if kind == "triangular" else (60, 70), island=True
    )
    dem, camera = vo.read_bathymetry(sea.path, exaggeration=10, **sea.settings), camera_at(900, -5000, -500)
    mesh = dem.ocean.roam(camera=camera, viewport=SIZE, pixel_error=2)
    assert pixels_missed(mesh, sea, camera) <= mesh.field_data["pixel_error_reached"][0] <= 2
    assert np.abs(np.subtract(*at_nodes(mesh, sea)[2:])).max() <= mesh.field_data["error_reached"][0]
    assert kind in ("curvilinear", "reprojected") or euler_number(mesh) == 1

    dem.field_data.remove("overview_of")
    assert pixels_missed(dem.ocean.roam(camera=camera, viewport=SIZE, pixel_error=2), sea, camera) > 2


def test_under_a_budget_the_reported_errors_are_true(tmp_path):
    sea, camera = irregular("uneven", tmp_path / "sea.nc", 2), camera_at(0, -9000, 2000)
    dem = vo.read_bathymetry(sea.path, exaggeration=10)
    wanted = dem.ocean.roam(camera=camera, viewport=SIZE, pixel_error=0.5).n_cells
    for budget in (500, wanted - 20):
        mesh = dem.ocean.roam(camera=camera, viewport=SIZE, pixel_error=0.5, max_triangles=budget)
        assert mesh.n_cells <= budget
        assert pixels_missed(mesh, sea, camera) <= mesh.field_data["pixel_error_reached"][0]


def test_soundings_are_nodes_too(tmp_path):
    rng = np.random.default_rng(0)
    x, y = rng.integers(0, 400, (2, 3000)) + np.c_[[500_000, 6_000_000]]
    depth = 50 + np.where(np.arange(3000) < 5, -30, rng.normal(size=3000))
    x[:5], y[:5] = 500_100 + 50 * np.arange(5), 6_000_200
    np.savetxt(tmp_path / "survey.xyz", np.c_[x, y, -depth], "%.2f")
    dem, camera = vo.read_bathymetry(tmp_path / "survey.xyz", crs="EPSG:32631"), camera_at(0, -500, 200)
    camera.focal_point = (0, 0, -50)
    mesh = dem.ocean.roam(camera=camera, viewport=SIZE)
    places = vo.Frame.from_json(mesh.field_data["ocean_frame"][0]).from_native(x[:5], y[:5])
    np.testing.assert_allclose(surface_of(mesh)(*places), -20, atol=0.01)


@pytest.mark.parametrize("region", [None, (-30.04, -29.97, 44.96, 45.05)])
@pytest.mark.parametrize("kind", KINDS)
def test_a_scene_holds_max_error_and_shoal_safe_and_keeps_its_land(tmp_path, new_plotter, kind, region):
    sea, ocean = irregular(kind, tmp_path / "sea.nc", 3, island=True), new_plotter().ocean
    dem = vo.read_bathymetry(sea.path, region=region, **sea.settings)
    terrain = ocean.add_seabed(dem, max_error=1, shoal_safe=True).terrain
    terrain.Update()
    mesh = pv.wrap(terrain.GetOutputDataObject(0))
    true, drawn = at_nodes(mesh, sea)[2:]
    assert -1e-3 <= np.nanmin(drawn - true) <= np.nanmax(drawn - true) <= 1
    assert euler_number(mesh) == 1
    assert region is None or np.allclose(mesh.bounds[:4], dem.bounds[:4])

    x, y = np.random.default_rng(0).uniform(-2500, 2500, (2, 5000))
    is_land = dem.ocean.elevation_at(*ocean.frame.to_lonlat(x, y)) > 0
    assert is_land.mean() > 0.3
    assert np.mean((surface_of(mesh)(x, y) > 0) != is_land) < 0.02


def test_a_shoal_safe_mesh_has_its_coast_halfway_between_the_nodes(tmp_path):
    sea = irregular("uneven", tmp_path / "sea.nc", 3, island=True)
    mesh = vo.read_bathymetry(sea.path).ocean.roam(max_error=1, shoal_safe=True)
    frame, is_land = vo.Frame.from_json(mesh.field_data["ocean_frame"][0]), np.isnan(sea.heights)
    coast = is_land[:, 1:] != is_land[:, :-1]
    halfway = frame.to_scene((sea.lon[:, 1:] + sea.lon[:, :-1])[coast] / 2, sea.lat[:, 1:][coast])
    np.testing.assert_allclose(surface_of(mesh)(*halfway), 0.5, atol=0.51)


def test_the_error_of_an_overviews_mesh_is_that_against_its_file(tmp_path):
    heights = hills(150, 160) - 200 + 9 * np.random.default_rng(0).random((150, 160), np.float32)
    path = write_dem(tmp_path / "dem.nc", heights)
    mesh = vo.read_bathymetry(path, memory=0.001).ocean.roam(max_triangles=9000)
    x, y, _ = vo.read_bathymetry(path).points.T
    worst = np.nanmax(np.abs(surface_of(mesh)(x * (1 - 1e-9), y * (1 - 1e-9)) - heights.ravel()))
    assert mesh.field_data["error_reached"][0] == pytest.approx(worst, rel=1e-4)

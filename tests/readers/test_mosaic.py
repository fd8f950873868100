"""Several seabeds: tiles join, the finest with data counts, and every number is one file's own."""

import json
from types import SimpleNamespace

import numpy as np
import pytest
import pyvista as pv
from numpy.testing import assert_allclose, assert_array_equal
from pyproj import Transformer
from scipy.interpolate import RegularGridInterpolator

import vtk_ocean as vo
from tests.readers.writing import axes, height, north_up, roms_grid, seabed, write, write_tiff
from vtk_ocean.errors import FileError, SettingError
from vtk_ocean.readers import open_bathymetry
from vtk_ocean.readers.points import elevation_at
from vtk_ocean.route.seabed_profile import SeabedProfile, heights_at
from vtk_ocean.settings.files import BathymetrySettings

WEST, NORTH = 500_000, 4_000_000
UTM = Transformer.from_crs(32610, 4326, always_xy=True)


def opened(files, **settings):
    return open_bathymetry(files, BathymetrySettings(**settings), quiet=True)


def tile(path, heights, east=0, south=0, cell=10, **profile):
    return write_tiff(path, np.float32(heights), north_up(WEST + east, NORTH - south, cell), **profile)


def lonlat(east, south):
    return UTM.transform(WEST + np.asarray(east, float), NORTH - np.asarray(south, float))


def probed(dem, east, south):
    return [elevation_at(dem, *point) for point in zip(*lonlat(east, south), strict=True)]


@pytest.fixture
def nested(tmp_path):
    """A rough survey in UTM with a hole and a pinnacle, on a rough grid of degrees that is 20 m deeper."""
    random = np.random.default_rng(1)
    lon, lat = np.linspace(-123.02, -122.97, 26), np.linspace(36.12, 36.16, 21)
    coarse = np.float32(random.uniform(-122, -118, (21, 26)))
    fine = np.float32(random.uniform(-102, -98, (40, 50)))
    fine[10:20, 10:20], fine[30, 35] = np.nan, -15
    on_coarse = RegularGridInterpolator((lat, lon), coarse.astype(float), bounds_error=False)
    centres = 5 + 10.0 * np.arange(50)
    on_fine = RegularGridInterpolator((centres[:40], centres), fine.astype(float), bounds_error=False)

    def truth(lon, lat):
        x, y = UTM.transform(lon, lat, direction="INVERSE")
        own = on_fine((NORTH - y, x - WEST))
        return np.where(np.isnan(own), on_coarse((lat, lon)), own)

    files = [
        write(tmp_path / "wide.nc", axes(lon, lat), elevation=("lat lon", coarse)),
        tile(tmp_path / "survey.tif", fine),
    ]
    return SimpleNamespace(files=files, truth=truth, fine=fine)


@pytest.mark.parametrize("shared", [0, 1, 2])
def test_tiles_join_into_the_grid_that_they_were_cut_from(tmp_path, shared):
    whole = np.float32(np.random.default_rng(0).uniform(-90, -10, (60, 90)))
    whole[:30, :30] = np.abs(whole[:30, :30])  # a tile of land, whose sign could not be told alone
    for j, i in np.ndindex(2, 3):
        part = whole[30 * j : 30 * j + 30 + shared, 30 * i : 30 * i + 30 + shared]
        tile(tmp_path / f"{i}{j}.tif", part, 300 * i, 300 * j)
    dem, one = opened(str(tmp_path / "*.tif")), opened(tile(tmp_path / "whole.tiff", whole))
    assert not dem.is_resampled
    assert (dem.frame, dem.bounds) == (one.frame, one.bounds)
    assert_array_equal(dem.window().heights, whole[::-1])
    assert_array_equal(dem.read(slice(25, 35), slice(28, 61)), whole[::-1][25:35, 28:61])


def test_tiles_join_across_the_date_line(nc):
    lat = np.arange(5.0)
    east, west = np.arange(175.0, 180), np.arange(-180.0, -175)
    files = [nc(axes(lon, lat), elevation=("lat lon", z)) for lon, z in ((west, -30.0), (east, -10.0))]
    assert opened(files).shape == (5, 10)
    assert elevation_at(opened(files), 179.5, 2) == pytest.approx(-20)


def test_a_changed_offset_of_one_tile_is_not_served_from_the_cache(tmp_path):
    files = [tile(tmp_path / f"{k}.tif", np.full((80, 80), -50), 800 * k) for k in range(2)]
    assert seabed(files, memory=0.001).height_range == (-50, -50)
    assert seabed(files, memory=0.001, per_file="1.tif:vertical_offset=5").height_range == (-50, -45)


def test_surveys_on_one_lattice_that_overlap_are_not_blended(tmp_path):
    files = [
        tile(tmp_path / "a.tif", np.full((20, 20), -10), 50, 50),
        tile(tmp_path / "b.tif", np.full((40, 40), -30)),
    ]
    assert_allclose(probed(opened(files), [244, 246, 250], [100] * 3), [-10, -30, -30])


def test_tiles_of_different_cells_leave_no_seam(tmp_path):
    files = [
        tile(tmp_path / "fine.tif", np.full((40, 40), -50), cell=4),
        tile(tmp_path / "coarse.tif", np.full((10, 10), -60), 160, cell=16),
    ]
    dem = opened(files)
    assert_allclose(probed(dem, [157, 159, 161, 167, 169], [80] * 5), [-50, -50, -60, -60, -60])
    assert_allclose(SeabedProfile(dem, *dem.frame.to_scene(*lonlat([100, 250], [40, 90]))).tops(), -50)
    surface = pv.wrap(vo.RoamTerrainFilter(max_error=0.1)(vo.read_bathymetry(files)))
    assert len(surface.split_bodies()) == 1


@pytest.mark.parametrize("order", [1, -1])
def test_the_finest_with_data_counts(nested, order):
    dem = opened(nested.files[::order])
    east, south = np.random.default_rng(2).uniform(-100, 600, (2, 200))
    lon, lat = lonlat(east, south)
    assert_allclose(probed(dem, east, south), nested.truth(lon, lat), atol=1e-3)
    assert_allclose(heights_at(dem, *dem.frame.to_scene(lon, lat)), nested.truth(lon, lat), atol=1e-3)


def test_the_picture_has_each_file_in_its_place(nested):
    dem = seabed(nested.files)
    x, y = np.meshgrid(*(np.linspace(*dem.bounds[k : k + 2], dem.shape[1 - k // 2]) for k in (0, 2)))
    misses = np.abs(dem.heights - nested.truth(*dem.frame.to_lonlat(x, y)))[1:-1, 1:-1]
    assert np.isfinite(dem.heights).all()
    assert np.mean(misses > 0.05) < 1e-4


def test_a_coarse_picture_keeps_the_surveys_summit_and_says_what_it_lacks(nested, caplog):
    dem = seabed(nested.files, memory=0.001)
    assert "survey.tif has cells of 10 m" in caplog.text
    assert dem.height_range[1] > -75


def test_a_region_is_cut_from_all_and_one_that_misses_is_refused(nested):
    assert height(seabed(nested.files, region=(-123.001, -122.99, 36.14, 36.146)), *lonlat(400, 50)) > -103
    assert not opened(nested.files, region=(-123.02, -123.01, 36.12, 36.13)).is_resampled
    with pytest.raises(SettingError, match="none has anything"):
        opened(nested.files, region=(0, 1, 0, 1))


def test_a_profile_has_the_highest_of_the_files_own_seabed(nested):
    dem = opened(nested.files, memory=0.001)
    x, y = dem.frame.to_scene(*lonlat(*np.random.default_rng(3).uniform(-100, 600, (2, 40))))
    share = np.linspace(0, 1, 20_000)[:, None]
    dense = nested.truth(*dem.frame.to_lonlat(x[:-1] + share * np.diff(x), y[:-1] + share * np.diff(y)))
    assert_allclose(SeabedProfile(dem, x, y).tops(), dense.max(axis=0), atol=0.15)


def test_a_route_clears_a_pinnacle_that_only_the_survey_has(nested):
    dem = vo.read_bathymetry(nested.files, memory=0.001)
    lon, lat = lonlat([-400, 1100], [305, 305])
    route = vo.plan_route(dem, [(*place, 70, None) for place in zip(lon, lat, strict=True)], clearance=5)
    along = np.linspace(0, len(route.track["lon"]) - 1, 50_000)
    lon, lat, depth = (
        np.interp(along, np.arange(len(route.track["lon"])), route.track[name])
        for name in ("lon", "lat", "depth_m")
    )
    assert depth.min() <= 10
    assert (-depth - nested.truth(lon, lat)).min() >= 5 - 1e-2


@pytest.mark.parametrize("memory", [2, 0.0015])  # whole, and in pieces
@pytest.mark.parametrize("flags", [(), ("--shoal-safe",), ("--tile-size", 256)])
def test_a_mesh_is_one_closed_sheet_within_its_error_of_each_files_samples(
    command, nested, tmp_path, flags, memory
):
    from matplotlib.tri import LinearTriInterpolator, Triangulation

    result = command(
        "mesh", *nested.files, "--max-error", 1, "--memory", memory, *flags, "-o", tmp_path / "all.vtp"
    )
    assert result.status == 0, result.err
    mesh, frame = pv.read(tmp_path / "all.vtp"), opened(nested.files).frame
    outline = mesh.extract_feature_edges(boundary_edges=True, feature_edges=False, manifold_edges=False)
    assert len(outline.split_bodies()) == 1
    assert mesh.n_points - mesh.extract_all_edges().n_cells + mesh.n_cells == 1  # Euler's number of a disc

    flat = Triangulation(*mesh.points[:, :2].T, mesh.regular_faces)
    wide = np.meshgrid(np.linspace(-123.02, -122.97, 26)[1:-1], np.linspace(36.12, 36.16, 21)[1:-1])
    wide = [along[nested.truth(*wide) < -110] for along in wide]  # where the survey has no data
    rows, columns = np.nonzero(np.isfinite(nested.fine))
    for (lon, lat), heights in (
        (wide, nested.truth(*wide)),
        (lonlat(5 + 10 * columns, 5 + 10 * rows), nested.fine[rows, columns]),
    ):
        above = (
            LinearTriInterpolator(flat, mesh["elevation"])(*frame.to_scene(lon, lat)).filled(np.nan) - heights
        )
        assert np.abs(above).max() <= 1.01
        assert "--shoal-safe" not in flags or above.min() >= -0.01


def test_holes_that_touch_at_their_corners_are_all_filled_in_a_mesh(tmp_path):
    fine = np.where(np.random.default_rng(4).random((30, 30)) < 0.12, np.nan, -30)
    files = [
        tile(tmp_path / "a.tif", fine, 200, 200),
        tile(tmp_path / "b.tif", np.full((12, 12), -60), cell=70),
    ]
    surface = pv.wrap(vo.RoamTerrainFilter(max_error=0.1)(vo.read_bathymetry(files)))
    surface.points[:, 2] = 0
    assert surface.area == pytest.approx(770**2, rel=1e-5)


def test_a_mesh_beyond_the_memory_needs_an_error_that_fits(command, nested, tmp_path):
    output = "--memory", 0.001, "-o", tmp_path / "all.vtp"
    assert "needs --max-error" in command("mesh", *nested.files, *output).err
    rough = tile(tmp_path / "rough.tif", np.random.default_rng(0).uniform(-60, -50, (70, 70)), cell=5)
    assert "larger --max-error" in command("mesh", *nested.files, rough, "--max-error=0", *output).err


def test_tiles_in_different_crss_that_abut_leave_no_gap(tmp_path):
    east = Transformer.from_crs(4326, 3857, always_xy=True).transform(5.1, 60.1)
    files = [
        write_tiff(tmp_path / "a.tif", np.full((50, 50), -50.0), north_up(5.0, 60.1, 0.002), "EPSG:4326"),
        write_tiff(tmp_path / "b.tif", np.full((70, 40), -60.0), north_up(*east, 300), "EPSG:3857"),
    ]
    dem = opened(files)
    assert_allclose([elevation_at(dem, lon, 60.05) for lon in (5.0995, 5.1005)], [-50, -60])
    assert_allclose(SeabedProfile(dem, *dem.frame.to_scene([5.05, 5.15], [60.04, 60.06])).tops(), -50)
    surface = pv.wrap(vo.RoamTerrainFilter(max_error=0.1)(vo.read_bathymetry(files)))
    assert len(surface.split_bodies()) == 1


def test_a_models_grid_counts_where_it_is_finer_and_no_further(nc):
    wide = nc(axes(np.linspace(9, 11, 9), np.linspace(49, 51, 9)), elevation=("lat lon", -300.0))
    files = [nc(roms_grid()), wide]
    assert elevation_at(opened(files), 10.02, 50.03) == pytest.approx(-100)
    assert elevation_at(opened(files), 9.97, 50.001) == pytest.approx(-300)
    assert set(np.unique(seabed(files, memory=0.05).heights.round(2))) == {-300, -100}


def test_info_says_which_file_covers_what_and_the_step(command, nested):
    facts = json.loads(command("info", *nested.files, "--json").out)["bathymetry"]
    assert [each["file"] for each in facts["seabeds"]] == [str(file) for file in nested.files[::-1]]
    assert facts["seabeds"][0]["cell_m"] == 10
    assert facts["seabeds"][1]["extent"] == {"west": -123.02, "east": -122.97, "south": 36.12, "north": 36.16}
    (step,) = facts["steps"]
    assert step["median_m"] == pytest.approx(20, abs=0.7)
    assert "m above" in " ".join(command("info", *nested.files).out.split())


@pytest.fixture
def datums(nc):
    def make(first, second):
        grids = (axes(), axes(np.linspace(9, 12, 4), np.linspace(49, 52, 4)))
        return [
            nc(grid, elevation=("lat lon", -20.0, {"vertical_datum": datum} if datum else {}))
            for grid, datum in zip(grids, (first, second), strict=True)
        ]

    return make


def test_datums_that_differ_need_an_offset_each(command, datums):
    chart, wide = files = datums("MLLW", "mean sea level")
    for settings in ({}, {"vertical_offset": 1}, {"per_file": [f"{chart.name}:vertical_offset=-1.5"]}):
        with pytest.raises(FileError, match=r"different datums.*per_file"):
            opened(files, **settings)
    offsets = f"{chart.name}:vertical-offset=-1.5", f"{wide}:vertical_offset=0"
    flags = [word for offset in offsets for word in ("--per-file", offset)]
    result = command("probe", *files, *flags, "--at", "10.5,50.4", "--at", "9.5,50", "--json")
    assert [row["elevation"] for row in json.loads(result.out)] == [-21.5, -20]


@pytest.mark.parametrize(
    "names", [("MLLW depth", "Mean Lower Low Water"), ("MSL height", "sea level"), ("LAT", None)]
)
def test_one_datum_under_two_names_is_no_conflict(datums, names):
    assert opened(datums(*names)).datum in names


def test_a_setting_for_one_file_leaves_the_others_alone(nested, tmp_path):
    files = [*nested.files, tile(tmp_path / "bare.tif", np.full((9, 9), 33.0), cell=2)]
    with pytest.raises(FileError, match=r"bare.tif:positive="):
        opened(files)
    dem = opened(files, per_file=["bare*:positive=down", "bare.tif:units=ft"])
    assert_allclose(probed(dem, [9, 355], [9, 305]), [-33 * 0.3048, -15], atol=1e-3)


@pytest.mark.parametrize(
    "entry",
    ["survey.tif=3", "other.tif:units=m", "survey.tif:vertical_offset=high", "survey.tif:positive=left"],
)
def test_a_bad_entry_is_refused(nested, entry):
    with pytest.raises(SettingError):
        opened(nested.files, per_file=entry)


def test_a_seabed_with_no_place_on_earth_is_refused_beside_one_that_has(nested, tmp_path):
    local = tile(tmp_path / "local.tif", np.full((9, 9), -33.0), cell=2, crs=None)
    with pytest.raises(FileError, match=r"local.tif has no place on Earth"):
        opened([*nested.files, local])
    assert_allclose(
        probed(opened([*nested.files, local], per_file="local.tif:source_crs=EPSG:32610"), [9], [9]), -33
    )


def test_a_saved_image_finds_its_files_again(nested, tmp_path):
    from vtk_ocean.convert import full_resolution

    vo.read_bathymetry(nested.files, memory=0.001, per_file="survey.tif:vertical_offset=2").save(
        tmp_path / "copy.vti"
    )
    full_resolution._OPEN.clear()
    dem = full_resolution.full_resolution(pv.read(tmp_path / "copy.vti"))
    assert_allclose(heights_at(dem, *dem.frame.to_scene(*lonlat([355], [305]))), -13, atol=1e-3)

"""BAG, S-102 and S-111. Where GDAL reads the same file, it is the judge."""

import h5py
import numpy as np
import pytest
import rasterio
import rasterio.shutil
from numpy.testing import assert_allclose

from tests.readers.writing import current, field, north_up, seabed, write_tiff
from vtk_ocean.errors import FileError
from vtk_ocean.readers import open_bathymetry

WEST, SOUTH = 500_000, 4_000_000
KNOT = 1852 / 3600
INDEX = [("index", "u4"), ("dimensions_x", "u4"), ("dimensions_y", "u4")] + [
    (f"{name}_{axis}", "f4") for name in ("resolution", "sw_corner") for axis in "xy"
]


def at(dem, x, y):
    return dem.height_at(*dem.frame.from_native(WEST + np.asarray(x, float), SOUTH + np.asarray(y, float)))


def write_bag(tmp_path, heights, cell=10):
    tiff = write_tiff(
        tmp_path / "a.tif", np.float32(heights), north_up(WEST, SOUTH + cell * len(heights), cell)
    )
    rasterio.shutil.copy(tiff, tmp_path / "a.bag", driver="BAG")
    return tmp_path / "a.bag"


def refine(path, counts, surface, cell=40):
    """Give each coarse cell, from the south-west, so many nodes a side. Returns their x, y and z."""
    index, nodes = np.zeros(np.shape(counts), INDEX), np.empty((3, 0))
    for (row, column), count in np.ndenumerate(counts):
        step = cell / count if count else -1
        index[row, column] = (
            nodes.shape[1] if count else 2**32 - 1,
            count,
            count,
            step,
            step,
            step / 2,
            step / 2,
        )
        y, x = (np.indices((count, count)).reshape(2, -1) + 0.5) * step + [[row * cell], [column * cell]]
        nodes = np.hstack([nodes, [x, y, surface(x, y)]])
    stored = np.zeros((1, nodes.shape[1]), [("depth", "f4"), ("depth_uncrt", "f4")])
    stored["depth"] = nodes[2]
    with h5py.File(path, "r+") as file:
        file["BAG_root/varres_metadata"], file["BAG_root/varres_refinements"] = index, stored
        for axis in "xy":  # GDAL requires these
            steps = index[f"resolution_{axis}"][index["dimensions_x"] > 0]
            limits = {f"min_resolution_{axis}": steps.min(), f"max_resolution_{axis}": steps.max()}
            file["BAG_root/varres_metadata"].attrs.update(limits)
    return nodes


@pytest.mark.parametrize("heights", [[[-8, -8], [-8, 2.5]], [[310, 305], [301, 312]], [[1, 2], [-1, 3]]])
def test_a_bag_is_positive_up_whatever_it_is_called_and_so_is_its_copy(tmp_path, heights):
    path = write_bag(tmp_path, heights)
    rasterio.shutil.copy(path, tmp_path / "copy.tif", driver="GTiff")
    for each in (tmp_path / "copy.tif", path, path.with_suffix(".h5")):
        if not each.exists():
            path.rename(each)
        dem = seabed(each)
        assert_allclose(at(dem, [[5, 15]] * 2, [[15], [5]]), heights)
        assert dem.datum is None


def test_every_refinement_is_kept_where_it_lies(tmp_path):
    path = write_bag(tmp_path, [[1e6, -25, -30], [-30, -30, -30]], cell=40)
    random = np.random.default_rng(0)
    x, y, z = refine(path, [[8, 3, 5], [0, 0, 2]], lambda x, _: random.uniform(-30, -3, len(x)))
    source = open_bathymetry(path)
    cells = source.cells(source.bounds)
    assert_allclose(cells.height_at(WEST + x, SOUTH + y), z, atol=1e-3)
    assert np.isnan(cells.height_at(np.array([WEST + 25.0]), np.array([SOUTH + 50.0])))
    dem = source.window()
    assert dem.spacing == pytest.approx((5, 5))
    assert_allclose(at(dem, x[:64], y[:64]), z[:64], atol=1e-4)
    assert_allclose(at(dem, [20, 60], 60), [np.nan, -25])  # the cells that are not refined
    assert_allclose(source.read(slice(3, 11), slice(5, 19)), dem.heights[3:11, 5:19])


def test_a_coarser_refinement_is_bilinear_and_keeps_its_holes(tmp_path):
    path = write_bag(tmp_path, np.full((2, 2), -30), cell=40)
    refine(path, [[20, 4], [4, 4]], lambda x, y: np.where((x == 65) & (y == 65), 1e6, -50 + x / 10 + y / 20))
    assert_allclose(at(seabed(path), [51, 11, 65], [21, 59, 65]), [-43.85, -45.95, np.nan], atol=1e-4)


def test_refinements_that_are_cut_short_are_refused(tmp_path):
    path = write_bag(tmp_path, np.full((2, 2), -30), cell=40)
    refine(path, [[2, 2], [2, 2]], lambda x, y: -x)
    with h5py.File(path, "r+") as file:
        index = file["BAG_root/varres_metadata"]
        index[1, 1] = (15, 2, 2, 20, 20, 10, 10)
    with pytest.raises(FileError, match="do not match their index"):
        seabed(path)


def write_s100(path, feature, steps, origin, spacing, root, container=None, instances=1):
    with h5py.File(path, "w") as file:
        file.attrs.update(root)
        file.create_group("Group_F")
        file.create_group(feature).attrs.update({"dataCodingFormat": np.uint8(2)} | (container or {}))
        for instance in range(1, instances + 1):
            grid = file.create_group(f"{feature}/{feature}.{instance:02}")
            for number, (time, members) in enumerate(steps.items(), start=1):
                shape = np.shape(next(iter(members.values())))
                values = np.zeros(shape, [(name, "f4") for name in members])
                for name, member in members.items():
                    values[name] = member
                grid[f"Group_{number:03}/values"] = values
                grid[f"Group_{number:03}"].attrs["timePoint"] = time
            for axis, word in enumerate(("Longitud", "Latitud")):
                grid.attrs[f"gridOrigin{word}e"] = float(origin[axis])
                grid.attrs[f"gridSpacing{word}inal"] = float(spacing[axis])
                grid.attrs[f"numPoints{word}inal"] = np.int32(shape[1 - axis])
    return path


DEPTHS = np.array([[5, 6, 7], [-1.5, 1e6, 9]])


def write_s102(path, depths=DEPTHS, instances=1, **root):
    root = {"productSpecification": "INT.IHO.S-102.2.2", "horizontalCRS": 32610, "verticalDatum": 12} | root
    steps = {"": {"depth": depths, "uncertainty": 0.2}}
    return write_s100(path, "BathymetryCoverage", steps, (WEST, SOUTH), (4, 2), root, instances=instances)


def test_s102_reads_as_it_does_in_gdal(tmp_path):
    path = write_s102(tmp_path / "102US00.h5")
    dem = seabed(path)
    with rasterio.open(path, driver="S102") as raster:
        x, y = raster.transform @ tuple(np.meshgrid(np.arange(3) + 0.5, np.arange(2) + 0.5))
        depths = raster.read(1)
    assert_allclose(at(dem, x - WEST, y - SOUTH), np.where(depths == 1e6, np.nan, -depths))
    assert (dem.datum, dem.frame.to_lonlat(*dem.origin)[0]) == ("mean lower low water", pytest.approx(-123))


def test_s102_of_edition_2_0_counts_upwards(tmp_path):
    heights = np.array([[-3.0, 1.5, 2.0], [0.5, -0.5, 1.0]])
    dem = seabed(write_s102(tmp_path / "a.h5", heights, productSpecification="INT.IHO.S-102.2.0"))
    assert_allclose(dem.heights, heights)


def test_s102_may_hold_heights(tmp_path):
    assert at(seabed(write_s102(tmp_path / "a.h5", verticalCS=6499)), 0, 0) == 5


def test_s102_with_a_grid_for_each_datum_needs_a_choice(tmp_path):
    path = write_s102(tmp_path / "a.h5", instances=2)
    with h5py.File(path, "r+") as file:
        file["BathymetryCoverage/BathymetryCoverage.02"].attrs["verticalDatum"] = 23
    with pytest.raises(FileError, match="depth_01 or depth_02"):
        seabed(path)
    assert seabed(path, variable="depth_02").datum == "lowest astronomical tide"


def write_s111(path, container=None, **root):
    speed = np.array([[1.0, 1, -9999], [2, 2, 2], [3, 3, 3]])
    steps = {
        time: {"surfaceCurrentDirection": np.where(speed < 0, -9999, bearing), "surfaceCurrentSpeed": speed}
        for time, bearing in (("20210107T120000Z", 90), ("20210107T130000Z", 180))
    }
    if "horizontalCRS" not in root:
        root |= {"horizontalDatumReference": "EPSG", "horizontalDatumValue": 4326}
    return write_s100(path, "SurfaceCurrent", steps, (-76, 37), (0.1, 0.05), root, container)


def test_s111_is_knots_towards_a_bearing_in_rows_from_the_south(tmp_path):
    path = write_s111(tmp_path / "a.h5")
    assert current(path, -76, 37.1) == pytest.approx(3 * KNOT, abs=1e-5)
    assert current(path, -75.9, 37.05, time="2021-01-07T13:00") == pytest.approx(-2j * KNOT, abs=1e-5)
    assert np.isnan(current(path, -75.8, 37))


@pytest.mark.parametrize(
    ("root", "depth"),
    [
        ({"depthTypeIndex": 2}, 4.5),
        ({"depthTypeIndex": 1}, 2.25),
        ({"depthTypeIndex": 1, "horizontalCRS": 4326}, 4.5),
        ({"depthTypeIndex": 2, "horizontalCRS": 4326}, 2.25),
    ],
)
def test_s111_gives_its_depth_in_each_edition(tmp_path, root, depth):
    path = write_s111(tmp_path / "a.h5", surfaceCurrentDepth=-4.5, **root)
    assert field(path).vertical.depth.tolist() == [depth]


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"container": {"dataCodingFormat": 3}}, "scattered points"),
        ({"container": {"sequencingRule.scanDirection": "longitude, -latitude"}}, "south-west"),
        ({"depthTypeIndex": 4, "surfaceCurrentDepth": 2.0}, "above the seabed"),
        ({"horizontalCRS": -1}, "no EPSG code"),
    ],
)
def test_what_s111_is_not_understood_is_refused(tmp_path, keywords, cause):
    with pytest.raises(FileError, match=cause):
        field(write_s111(tmp_path / "a.h5", **keywords))


def test_s111_whose_groups_repeat_a_time_is_dated_by_its_grid_or_refused(tmp_path, caplog):
    path = write_s111(tmp_path / "a.h5")
    with h5py.File(path, "r+") as file:
        grid = file["SurfaceCurrent/SurfaceCurrent.01"]
        grid["Group_002"].attrs["timePoint"] = grid.attrs["dateTimeOfFirstRecord"] = "20210107T120000Z"
        grid.attrs["dateTimeOfLastRecord"] = "20210107T123000Z"
    with pytest.raises(FileError, match="one timePoint"):
        field(path)
    with h5py.File(path, "r+") as file:
        file["SurfaceCurrent/SurfaceCurrent.01"].attrs["timeRecordInterval"] = 1800
    assert list(field(path).timeline.steps) == [0, 1800]
    assert "one timePoint" in caplog.text


def test_another_s100_product_is_named(tmp_path):
    path = write_s100(tmp_path / "a.h5", "WaterLevel", {"": {"height": DEPTHS}}, (0, 0), (1, 1), {})
    with pytest.raises(FileError, match="S-100 product of WaterLevel"):
        seabed(path)


def test_plain_hdf5_is_left_to_the_netcdf_library(tmp_path):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file["lon"], file["lat"], file["z"] = [5.0, 6, 7], [60.0, 61], -DEPTHS[[0, 0]]
    assert_allclose(seabed(tmp_path / "a.h5").heights[0], [-5, -6, -7])


def test_a_real_bag_whose_crs_gdal_misses(real_files):
    dem = seabed(real_files / "bag_varres.bag")
    assert "NAD83(2011)" in dem.frame.crs
    assert dem.height_at(*dem.frame.from_native(543181.94845, 5280100.33245)) == pytest.approx(
        -24.9069, abs=0.01
    )

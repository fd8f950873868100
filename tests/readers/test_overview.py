"""Windows, overviews and their cache."""

import os

import numpy as np
import pytest
import xarray as xr
from numpy.testing import assert_allclose

import vtk_ocean as vo
from tests.readers.writing import METRES, axes, height, seabed, write_tiff
from vtk_ocean.convert.full_resolution import full_resolution
from vtk_ocean.model.dem import Dem
from vtk_ocean.readers import load_dem
from vtk_ocean.readers.bathymetry import cache, overview
from vtk_ocean.readers.bathymetry.budget import most_samples
from vtk_ocean.readers.bathymetry.loading import shape_within
from vtk_ocean.readers.formats import netcdf
from vtk_ocean.settings.files import BathymetrySettings

LON, LAT = np.linspace(10, 17, 701), np.linspace(50, 55, 501)
SLOPE = np.float32(-3000 + np.add.outer(40 * (LAT - 50), 100 * (LON - 10)))
BUDGET = 0.004  # GB


@pytest.fixture
def large(nc):
    heights = SLOPE.copy()
    heights[101, 203], heights[333, 457], heights[252, 98] = -200, 3, -6000
    heights[400:450, 100:150] = np.nan
    return nc(axes(LON, LAT), elevation=("lat lon", heights, METRES))


@pytest.fixture
def builds(monkeypatch):
    made, reduced = [], overview._reduced
    monkeypatch.setattr(overview, "_reduced", lambda *arguments: made.append(1) or reduced(*arguments))
    return made


@pytest.mark.parametrize("shape", [(43_200, 86_400), (2, 2_000_000), (4_000, 4_000), (4_400, 4_400)])
def test_the_overview_is_near_the_finest_that_fits(shape):
    most = most_samples(2.0)
    fitting = shape_within(shape, 2.0)
    assert fitting == shape if np.prod(shape) <= most else most / 4.1 < np.prod(fitting) <= most


def test_seamounts_islands_deeps_and_holes_survive(large, caplog):
    dem = seabed(large, memory=BUDGET)
    assert dem.heights.size <= most_samples(BUDGET)
    assert_allclose(dem.frame.region(dem.bounds), (10, 17, 50, 55))
    assert {-200, 3, -6000} <= set(dem.heights.ravel().tolist())
    assert np.isnan(height(dem, LON[125], LAT[425]))
    assert f"overview of {dem.shape[1]} x {dem.shape[0]}, 5,560 m apart" in caplog.text


def test_a_slope_stays_a_slope_across_the_tiles():
    dem = load_dem(Dem(SLOPE), BathymetrySettings(memory=BUDGET))
    assert_allclose(dem.heights[1:-1, 1:-1], SLOPE[::5, ::5][1:-1, 1:-1], atol=1e-3)


def test_a_chain_of_low_islands_is_not_drowned():
    heights = np.full((501, 701), -50, np.float32)
    heights[250, 100:300] = np.linspace(1, 9, 200)
    assert (load_dem(Dem(heights), BathymetrySettings(memory=BUDGET)).heights[50, 20:60] > 0).all()


def test_a_region_reads_only_its_window(nc, monkeypatch):
    lon, lat = np.arange(3000) * 0.12 - 179.94, np.arange(1500) * 0.12 - 89.94
    path = nc(axes(lon, lat), elevation=("lat lon", np.int16(-7), METRES))
    counts, fetch = [], netcdf._Store.__getitem__
    monkeypatch.setattr(netcdf._Store, "__getitem__", lambda *a: counts.append(fetch(*a).size) or fetch(*a))
    assert seabed(path, region=(179, -179, 0, 2)).shape == (19, 18)
    assert sum(counts) < len(lon) * len(lat) / 10


def test_an_overview_is_built_once_for_each_file_and_setting(large, builds):
    first = seabed(large, memory=BUDGET).heights
    assert np.array_equal(seabed(large, memory=BUDGET).heights, first, equal_nan=True)
    assert len(builds) == 1
    assert seabed(large, memory=BUDGET, vertical_offset=10).heights[9, 9] == pytest.approx(first[9, 9] + 10)
    seabed(large, memory=BUDGET, region=(10, 16, 50, 55))
    os.utime(large, ns=(0, 0))
    seabed(large, memory=BUDGET)
    assert len(builds) == 4


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:-900], lambda b: b[:5000] + b"oops" + b[5004:]]
)
def test_a_damaged_cache_is_rebuilt(large, builds, damage):
    first = seabed(large, memory=BUDGET).heights
    (path,) = cache.cached_overviews()
    path.write_bytes(damage(path.read_bytes()))
    for _ in range(2):
        assert np.array_equal(seabed(large, memory=BUDGET).heights, first, equal_nan=True)
    assert len(builds) == 2


def test_an_interrupted_build_leaves_nothing(large, monkeypatch):
    def interrupt(path, **_):
        path.write_bytes(b"half")
        raise KeyboardInterrupt

    monkeypatch.setattr(np, "savez", interrupt)
    with pytest.raises(KeyboardInterrupt):
        seabed(large, memory=BUDGET)
    assert not list(cache.cache_folder().glob("*/*"))


def test_a_cache_that_cannot_be_written_only_costs_time(large, monkeypatch, caplog):
    monkeypatch.setenv("VTK_OCEAN_CACHE", str(large))
    assert seabed(large, memory=BUDGET).shape == (101, 141)
    assert "VTK_OCEAN_CACHE" in caplog.text


def test_the_cache_keeps_to_its_limit(large, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 130_000)
    for offset in range(4):
        seabed(large, memory=BUDGET, vertical_offset=offset)
    assert len(cache.cached_overviews()) == 2


def test_clearing_removes_only_overviews(large, command):
    seabed(large, memory=BUDGET)
    (cache.cache_folder() / "notes.txt").write_text("mine")
    assert command("cache").out.startswith("1 overview and 0 tiles (")
    assert command("cache", "clear").out.startswith("Removed 1 overview")
    assert [path.name for path in cache.cache_folder().iterdir()] == ["notes.txt"]


def test_an_overview_image_leads_back_to_every_sample(large):
    image = vo.read_bathymetry(large, memory=BUDGET, exaggeration=7, region=(11, 17, 50, 55)).copy()
    source = full_resolution(image)
    assert source.shape == (501, 601)
    assert_allclose(source.bounds, image.bounds[:4])
    assert source.frame.exaggeration == 7
    with xr.open_dataset(large) as data:
        assert min(full_resolution(vo.read_bathymetry(data, memory=BUDGET)).shape) > 500


def test_a_mosaics_overview_does_not_outlive_a_changed_tile(tmp_path):
    def mosaic(name, source):
        (tmp_path / name).write_text(
            '<VRTDataset rasterXSize="300" rasterYSize="300"><SRS>EPSG:32610</SRS>'
            "<GeoTransform>500000, 10, 0, 4000000, 0, -10</GeoTransform>"
            '<VRTRasterBand dataType="Float32" band="1"><SimpleSource>'
            f'<SourceFilename relativeToVRT="1">{source}</SourceFilename><SourceBand>1</SourceBand>'
            "</SimpleSource></VRTRasterBand></VRTDataset>"
        )
        return tmp_path / name

    path = mosaic("all.vrt", mosaic("part.vrt", "tile.tif").name)
    for z in (-50, -70):
        write_tiff(tmp_path / "tile.tif", np.full((300, 300), z, np.float32))
        assert seabed(path, memory=0.001).height_range == (z, z)

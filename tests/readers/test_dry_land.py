"""Land that is not above sea level."""

import json

import numpy as np
import pytest

import vtk_ocean as vo
from tests.readers.irregular import HOME, irregular
from tests.readers.writing import METRES, axes, flow, north_up, seabed, write, write_tiff
from vtk_ocean.readers import open_bathymetry
from vtk_ocean.readers.bathymetry import dry_land

QATTARA, BLACK_SEA, CASPIAN, DEAD_SEA = (27.5, 29.6), (34, 43), (51, 42), (35.5, 31.5)


def bowl(path, centre, bottom, radius=0.3, step=0.02, **others):
    """A round basin in land 50 m high."""
    offsets = np.arange(-2 * radius, 2 * radius, step)
    heights = np.minimum(bottom * (1 - (offsets**2 + offsets[:, None] ** 2) / radius**2), 50)
    return write(path, axes(centre[0] + offsets, centre[1] + offsets), others, z=("lat lon", heights, METRES))


def is_land(dem, lon, lat):
    return bool(dem.emerged.height_at(*dem.frame.to_scene(lon, lat)) > 0)


@pytest.mark.parametrize("crs", [None, "EPSG:32635"])
def test_a_depression_keeps_its_heights_and_takes_no_route_or_current(tmp_path, command, crs):
    path = bowl(tmp_path / "qattara.nc", QATTARA, -130)
    image = vo.read_bathymetry(path, crs=crs)
    assert np.nanmin(image["elevation"]) == pytest.approx(-130, abs=1)
    assert image["dry_land"][image["elevation"] < -20].mean() > 0.99
    with pytest.raises(vo.RouteError, match="meets land"):
        vo.plan_route(image, [(27.45, 29.6, 20), (27.55, 29.6, 20)])
    currents = write(tmp_path / "currents.nc", axes(np.arange(25.0, 30), np.arange(28.0, 33)), flow())
    (point,) = json.loads(command("probe", path, currents, "--at", "27.5,29.6", "--json").out)
    assert (point["elevation"], point["east"]) == (pytest.approx(-130), None)


@pytest.mark.parametrize(("centre", "bottom"), [(BLACK_SEA, -2000), (BLACK_SEA, -5), (CASPIAN, -100)])
def test_a_sea_that_the_grid_cuts_off_stays_a_sea(tmp_path, centre, bottom):
    assert seabed(bowl(tmp_path / "sea.nc", centre, bottom)).dry is None


def test_the_shore_of_a_lake_below_sea_level_is_dry(tmp_path):
    dem = seabed(bowl(tmp_path / "rift.nc", DEAD_SEA, -420))
    assert (is_land(dem, *DEAD_SEA), is_land(dem, 35.3, 31.5)) == (False, True)


def test_a_rift_is_dry_beyond_its_lake_however_deep_some_of_it_is(tmp_path):
    dem = seabed(bowl(tmp_path / "rift.nc", DEAD_SEA, -800, radius=0.45))
    assert (is_land(dem, *DEAD_SEA), is_land(dem, 35.55, 31.88)) == (False, True)


@pytest.mark.parametrize(("centre", "is_lake"), [(CASPIAN, True), (BLACK_SEA, False), (QATTARA, False)])
def test_a_lake_is_said_to_be_filled_to_sea_level(tmp_path, caplog, centre, is_lake):
    seabed(path := bowl(tmp_path / "sea.nc", centre, -100), vertical_offset=28)
    assert "is a lake" not in caplog.text
    seabed(path)
    assert ("is a lake" in caplog.text) == is_lake


@pytest.mark.parametrize(("centre", "is_ice"), [((-110, -80), True), ((-42, 73), True), ((-40, -70), False)])
def test_bedrock_under_an_ice_sheet_is_no_sea(tmp_path, centre, is_ice):
    assert is_land(seabed(bowl(tmp_path / "bed.nc", centre, -1500)), *centre) == is_ice


def test_a_polder_is_dry_although_the_grid_shows_no_dyke(tmp_path):
    lon, lat = np.arange(3.5, 6.5, 0.02), np.arange(52, 53, 0.02)
    dem = seabed(write(tmp_path / "nl.nc", axes(lon, lat), z=("lat lon", np.where(lon < 6, -4.0, 9), METRES)))
    assert (is_land(dem, 4, 52.5), is_land(dem, 4.7, 52.2)) == (False, True)


def test_an_inlet_that_is_too_narrow_for_the_mask_stays_water(tmp_path):
    lon, lat = np.arange(3.5, 6.5, 0.005), np.arange(52, 52.3, 0.005)
    heights = np.where((lon < 4.2) | (np.abs(lat[:, None] - 52.1) < 0.006), -15.0, 9)
    assert not is_land(
        seabed(write(tmp_path / "in.nc", axes(lon, lat), z=("lat lon", heights, METRES))), 6, 52.1
    )


def test_a_fine_survey_a_models_mask_and_a_lakes_level_outrank_the_mask(tmp_path):
    assert seabed(bowl(tmp_path / "fine.nc", QATTARA, -30, radius=0.02, step=0.001)).dry is None
    assert seabed(bowl(tmp_path / "model.nc", QATTARA, -30, mask_rho=("lat lon", 1))).dry is None
    assert seabed(bowl(tmp_path / "lake.nc", QATTARA, -30), vertical_offset=-20).dry is None
    assert seabed(tmp_path / "lake.nc", dry_land=False).dry is None


def test_every_window_and_an_overview_agree(tmp_path, monkeypatch):
    monkeypatch.setattr(dry_land, "_BLOCK", 16)
    path = bowl(tmp_path / "qattara.nc", QATTARA, -130, step=0.01)
    whole, source = seabed(path), open_bathymetry(path)
    for part in (np.s_[40:77, 33:35], np.s_[59:61, 20:100]):
        assert np.array_equal(source.window(*part).dry, whole.dry[part])
    assert is_land(seabed(path, memory=0.001), *QATTARA)


@pytest.mark.parametrize("offset", [0, -1.5])
def test_land_that_is_stored_as_zero(tmp_path, offset):
    heights = np.pad(np.full((10, 10), -8, np.float32), 5)
    dem = seabed(write_tiff(tmp_path / "lake.tif", heights, north_up(5e5, 4e6, 10)), vertical_offset=offset)
    assert np.array_equal(dem.dry, heights == 0)
    assert dem.height_range[1] == offset


def test_an_island_in_a_mesh_of_heights_is_land(tmp_path):
    import xarray as xr

    mesh = xr.load_dataset(irregular("triangular", tmp_path / "mesh.nc", 0).path)
    centres = (mesh.lon.values + 1j * mesh.lat.values)[mesh.nv.values - 1].mean(axis=0)
    mesh = mesh.isel(nele=np.abs(centres - HOME) > 0.02).rename(h="elevation")
    mesh["elevation"] = ("node", -mesh.elevation.values, METRES)
    assert is_land(seabed(mesh), HOME.real, HOME.imag)

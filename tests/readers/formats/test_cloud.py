"""Zarr, GRIB and addresses give what a NetCDF file gives, and a server that fails gives an error."""

import gc
import pickle
import shutil
import sys

import netCDF4
import numpy as np
import pytest
import xarray as xr
from numpy.testing import assert_array_equal

from tests.readers.formats.server import Server
from tests.readers.writing import (
    METRES,
    axes,
    current,
    flow,
    hours,
    north_up,
    seabed,
    write,
    write_tiff,
)
from vtk_ocean.errors import FileError
from vtk_ocean.readers import open_bathymetry
from vtk_ocean.readers.formats import http
from vtk_ocean.settings.files import BathymetrySettings

SIDE = 1000
HEIGHTS = np.random.default_rng(0).uniform(-900, -100, (SIDE, SIDE)).astype(np.float32)
AXIS = np.arange(SIDE) / 100
REGION = (3.0, 3.2, 6.0, 6.1)
SEABEDS = ["classic.nc", "four.nc", "tiled.tif", "v2.zarr", "v3.zarr", "dap/classic.nc"]

pytestmark = [
    pytest.mark.needs_extras,
    pytest.mark.filterwarnings("ignore:Consolidated metadata", "ignore::ResourceWarning"),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    write(folder / "classic.nc", axes(AXIS, AXIS), z=("lat lon", HEIGHTS, METRES), form="NETCDF3_CLASSIC")
    data = xr.load_dataset(folder / "classic.nc")
    data.to_netcdf(folder / "four.nc", encoding={"z": {"chunksizes": (100, 100)}})
    for version in (2, 3):
        data.to_zarr(folder / f"v{version}.zarr", zarr_format=version, encoding={"z": {"chunks": (100, 100)}})
    corner = north_up(-0.005, AXIS[-1] + 0.005, 0.01)
    write_tiff(
        folder / "tiled.tif", HEIGHTS[::-1], corner, "EPSG:4326", tiled=True, blockxsize=64, blockysize=64
    )
    return folder


@pytest.fixture
def server(folder):
    gc.disable()  # in the server's thread, freeing an HDF5 file would wait for the lock that its client holds
    with Server(folder) as server:
        yield server
    gc.enable()


@pytest.mark.parametrize("name", SEABEDS)
def test_only_the_window_in_use_is_fetched(server, name):
    assert_array_equal(seabed(f"{server.url}/{name}", region=REGION).heights, HEIGHTS[600:611, 300:321])
    assert server.sent < HEIGHTS.nbytes / 8


@pytest.mark.parametrize("fault", ["stall", "cut", "error"])
@pytest.mark.parametrize("name", [name for name in SEABEDS if name != "v2.zarr"])
def test_a_server_that_fails_in_a_read_gives_an_error_and_no_data(server, name, fault, monkeypatch):
    monkeypatch.setattr(http, "PATIENCE", 1.0 if fault == "stall" else 30.0)
    source = open_bathymetry(f"{server.url}/{name}", BathymetrySettings(region=(3.0, 3.2, 0.0, 9.9)))
    part = slice(210, 230), slice(None)
    server.fault = fault
    with pytest.raises(FileError, match=f"Cannot read {server.url}/{name}"):
        source.read(*part)
    server.fault = None
    assert_array_equal(source.read(*part), HEIGHTS[210:230, 300:321])


def test_a_server_that_stalls_at_once(server, command, monkeypatch):
    monkeypatch.setattr(http, "PATIENCE", 0.2)
    server.fault = "stall"
    result = command("info", f"{server.url}/classic.nc")
    assert (result.status, "sent nothing for 0.2 s" in result.err) == (1, True)


def test_a_wrong_address_is_told_without_its_secrets(server, command):
    result = command("info", server.url.replace("//", "//me:hush@") + "/none.nc?signature=hush")
    assert (result.status, "404" in result.err, "hush" in result.err) == (1, True, False)


def test_a_file_that_changes_on_its_server_is_refused(server, folder):
    shutil.copy(folder / "classic.nc", folder / "changing.nc")
    source = open_bathymetry(f"{server.url}/changing.nc", BathymetrySettings(region=REGION))
    whole = pickle.loads(pickle.dumps(source.whole.heights.variable))
    shutil.copy(folder / "classic.nc", folder / "changing.nc")
    with pytest.raises(FileError, match="has changed"):
        whole.read({"lat": 900})


@pytest.mark.parametrize("name", ["classic.nc", "tiled.tif"])
def test_a_server_with_no_ranges_gives_the_whole_file(server, name):
    server.gives_ranges = False
    assert_array_equal(seabed(f"{server.url}/{name}", region=REGION).heights, HEIGHTS[600:611, 300:321])


@pytest.mark.parametrize("name", ["run.nc", "run.zarr", "dap/run.nc"])
def test_currents_in_records_and_packed(server, folder, name):
    with netCDF4.Dataset(folder / "run.nc", "w", format="NETCDF3_64BIT_OFFSET") as file:
        for dim, size in (("time", None), ("lat", 5), ("lon", 6)):
            file.createDimension(dim, size)
        variables = (
            axes() | hours(0, 1) | flow(np.arange(60).reshape(2, 5, 6), np.zeros((2, 5, 6)), "time lat lon")
        )
        for key, (dims, values, attrs) in variables.items():
            variable = file.createVariable(key, "i4" if key in "uv" else "f8", dims.split())
            variable[:] = values
            variable.setncatts(attrs | ({"scale_factor": 0.01} if key in "uv" else {}))
    xr.load_dataset(folder / "run.nc", decode_cf=False).to_zarr(folder / "run.zarr", mode="w")
    assert current(f"{server.url}/{name}", 10.4, 50.2, time="2020-01-01T01:00") == pytest.approx(0.38)


def test_commands_take_addresses_and_stores(server, folder, command, tmp_path):
    for source in (f"{server.url}/v3.zarr/", f"{folder}/v2.zarr/", f"{server.url}/dap/classic.nc.html"):
        assert f"{HEIGHTS[600, 300]:.2f}" in command("probe", "--at", "3,6", source).out
    result = command("mesh", f"{server.url}/four.nc", "--region", "3,3.2,6,6.1", "-o", tmp_path / "a.vtp")
    assert (result.status, (tmp_path / "a.vtp").exists()) == (0, True)


def test_a_damaged_store(folder, tmp_path):
    store = shutil.copytree(folder / "v2.zarr", tmp_path / "a.zarr")
    (store / "z/6.3").write_bytes(b"junk" * 9)
    with pytest.raises(FileError, match="damaged"):
        seabed(store, region=REGION)


def test_a_missing_library_is_named(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "zarr", None)
    with pytest.raises(FileError, match=r"needs zarr.*\[formats\]"):
        seabed(folder / "v2.zarr")

"""Bad files get one message that names the cause and the cure, and exit status 1."""

import gzip

import netCDF4
import numpy as np
import pytest

from tests.readers.writing import (
    DEGREES_EAST,
    DEGREES_NORTH,
    METRES,
    axes,
    field,
    flow,
    hours,
    seabed,
    write_tiff,
)
from vtk_ocean.errors import FileError


def refusal(command, *arguments):
    result = command("info", *arguments)
    assert (result.status, result.out) == (1, "")
    assert len(result.err.splitlines()) == 1
    assert arguments[-1].name in result.err
    return result.err


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b"", "is empty"),
        (b"\n<!DOCTYPE html>\n<html><title>Log in</title>", "web page"),
        (b"\xef\xbb\xbf<HTML>Moved</HTML>", "web page"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (gzip.compress(b"CDF", mtime=0), "Unpack it"),
        (b"1" * 2000, "not NetCDF"),
        (b"CDF\x01\x00", "truncated"),
        (b"II*\x00 and no more", "damaged"),
        (b"ncols 3\nnrows 3\nxllcorner 0\nyllcorner 0\ncellsize 1\n-1 -2 -3\n-4", "truncated"),
    ],
)
def test_what_is_not_data(command, tmp_path, content, cause):
    path = tmp_path / "bathymetry.nc"
    if content is not None:
        path.write_bytes(content)
    assert cause in refusal(command, path)


def test_a_folder(command, tmp_path):
    assert "folder" in refusal(command, tmp_path)


@pytest.mark.parametrize("form", ["NETCDF3_CLASSIC", "NETCDF3_64BIT_OFFSET", "NETCDF3_64BIT_DATA", "NETCDF4"])
@pytest.mark.parametrize("kept", [-1, 5000, 40])
def test_truncated_netcdf(command, nc, form, kept):
    path = nc(axes(np.linspace(0, 1, 400)), z=("lat lon", -5.0, METRES), form=form)
    path.write_bytes(path.read_bytes()[:kept])
    assert "truncated" in refusal(command, path)


@pytest.mark.parametrize("names", [["u"], ["u", "v"]])
def test_classic_records_are_counted_to_the_byte(nc, names):
    path = nc(axes(np.linspace(0, 1, 401)), form="NETCDF3_CLASSIC")
    with netCDF4.Dataset(path, "a") as file:
        file.createDimension("time", None)
        for name in names:
            file.createVariable(name, "i2", ("time", "lat", "lon"))[:3] = 1
    whole = path.read_bytes()
    with pytest.raises(FileError, match="No bathymetry"):
        seabed(path)
    path.write_bytes(whole[:-3])
    with pytest.raises(FileError, match="truncated"):
        seabed(path)


def test_a_truncated_tiff(command, tmp_path):
    path = write_tiff(tmp_path / "a.tif", np.full((200, 200), -5, np.float32))
    path.write_bytes(path.read_bytes()[:50_000])
    assert "truncated" in refusal(command, path)


def test_a_file_that_goes_missing_after_it_was_opened(nc):
    path = nc(axes(), flow())
    opened = field(path)
    path.unlink()
    with pytest.raises(FileError, match="Cannot read"):
        opened.read(0)


def test_no_usable_variable_alone_or_beside_a_good_file(command, nc, sample):
    path = nc(axes(), noise=("lat lon", 12.0, {"units": "dB"}))
    for good in ([], [sample.bathymetry], [sample.currents]):
        assert "holds noise" in command("probe", *good, path, "--at", "10,50").err


def test_no_usable_variable_on_the_seabeds_own_grid(command, nc):
    dem, path = nc(axes(), z=("lat lon", -5.0, METRES)), nc(axes(), noise=("lat lon", 12.0))
    assert "holds noise" in command("probe", dem, path, "--at", "10,50").err


def test_a_seabed_with_no_data(nc):
    with pytest.raises(FileError, match="no data at all"):
        seabed(nc(axes(), z=("lat lon", np.nan)))


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"z": ("y x", -np.ones((3, 3)))}, "no longitude and latitude"),
        (axes(lat=[50.0]) | {"z": ("lat lon", -1.0)}, "2 x 2"),
        (axes(np.full(6, np.nan)) | {"z": ("lat lon", -1.0)}, "covers no area"),
        (axes([10.0], [50.0]) | hours(0, 1) | flow(dims="time lat lon"), "2 x 2"),
    ],
)
def test_a_grid_that_cannot_be_placed(command, nc, variables, cause):
    assert cause in refusal(command, nc(variables))


def test_a_seabed_with_no_place_on_earth_beside_currents_that_have_one(command, nc):
    local = nc(x=("x", [0.0, 500]), y=("y", [0.0, 500]), z=("y x", -5.0))
    assert "--crs" in refusal(command, local, nc(axes(), flow()))


@pytest.mark.parametrize(("rows", "columns"), [(3_000_000_000, 2), (500_000, 500_000)])
def test_a_grid_beyond_the_limits_is_refused_before_it_is_read(command, tmp_path, rows, columns):
    path = tmp_path / "vast.nc"
    with netCDF4.Dataset(path, "w") as file:
        for name, size, attrs in (("lat", rows, DEGREES_NORTH), ("lon", columns, DEGREES_EAST)):
            file.createDimension(name, size)
            file.createVariable(name, "f8", (name,), zlib=True).setncatts(attrs)
            if size < 1e6:
                file[name][:] = np.linspace(0, 1, size)
        file.createVariable("z", "f4", ("lat", "lon"), zlib=True)
    assert "The limit is" in refusal(command, path)

"""The table of formats: how each is told from its content, and what opens it."""

import codecs
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from vtk_ocean.errors import FileError
from vtk_ocean.readers.dataset import Dataset
from vtk_ocean.readers.formats import bag, grib, netcdf, opendap, raster, s100, s102, s111, zarr
from vtk_ocean.readers.formats.http import Address
from vtk_ocean.readers.formats.inputs import Input
from vtk_ocean.readers.formats.tables import point_table
from vtk_ocean.readers.formats.tables.log_lines import open_geojson_log, open_gpx_log
from vtk_ocean.readers.formats.tables.log_table import find_header, open_log_table
from vtk_ocean.readers.formats.tables.parquet import open_parquet
from vtk_ocean.support.addresses import without_secrets


class Opener(NamedTuple):
    name: str
    suffixes: str  # only for dialogs that list files
    recognises: Callable[[Input], object]
    open: Callable[[Input], Dataset]
    by_ranges: bool = False  # whether it can read a part of a file on a server. If not, all is downloaded.
    holds_currents: bool = False


def _starts(pattern: bytes) -> Callable[[Input], object]:
    return lambda file: re.match(pattern, file.start)


def _has_group(name: str) -> Callable[[Input], object]:
    return lambda file: name in file.hdf5_groups


def _gdal(driver: str) -> Callable[[Input], Dataset]:
    return partial(raster.open_raster, driver=driver)


def _log(open_path: Callable[[Path], Dataset]) -> Callable[[Input], Dataset]:
    """Logs are read whole, from a path."""

    def open_log(file: Input) -> Dataset:
        dataset = open_path(file.path if file.is_download else Path(file.name))
        dataset.name = file.name
        return dataset

    return open_log


def _is_log_table(file: Input) -> bool:
    is_text = b"\0" not in file.start or file.start.startswith((codecs.BOM_LE, codecs.BOM_BE))
    may_be_table = is_text or isinstance(file.place, Path)  # nothing else is worth a download
    return may_be_table and find_header(file.on_disk.path) is not None


def _open_log_table(path: Path) -> Dataset:
    header = find_header(path)
    assert header is not None
    return open_log_table(path, header)


OPENERS = (  # the first that recognises a file opens it
    Opener("BAG", "bag", _has_group("BAG_root"), bag.open_bag, by_ranges=True),
    Opener("S-102", "h5", _has_group("BathymetryCoverage"), s102.open_s102, by_ranges=True),
    Opener("S-111", "h5", _has_group("SurfaceCurrent"), s111.open_s111, by_ranges=True, holds_currents=True),
    Opener("another S-100 product", "", _has_group("Group_F"), s100.refuse_product, by_ranges=True),
    Opener(
        "NetCDF",
        "nc nc4 cdf grd",
        _starts(rb"CDF|\x89HDF"),
        netcdf.open_netcdf,
        by_ranges=True,
        holds_currents=True,
    ),
    Opener("GeoTIFF", "tif tiff", _starts(rb"II[*+]\0|MM\0[*+]"), _gdal("GTiff"), by_ranges=True),
    Opener("ESRI ASCII", "asc", _starts(rb"(?i)\s*(ncols|nrows)\s"), _gdal("AAIGrid")),
    Opener("VRT", "vrt", _starts(rb"\s*<VRTDataset"), _gdal("VRT")),
    Opener("Surfer", "grd", _starts(rb"DSAA"), _gdal("GSAG")),
    Opener("Surfer", "grd", _starts(rb"DSBB"), _gdal("GSBG")),
    Opener("Surfer", "grd", _starts(rb"DSRB"), _gdal("GS7BG")),
    # A bulletin's heading may come before the first message.
    Opener(
        "GRIB",
        "grb grib grb2 grib2",
        _starts(rb"(?s).{0,128}?GRIB...[\x01\x02]"),
        grib.open_grib,
        by_ranges=True,
        holds_currents=True,
    ),
    Opener("Parquet", "", _starts(rb"PAR1"), _log(open_parquet)),
    Opener("GeoJSON", "", _starts(rb'(?s)\W*\{.{0,1000}"type"\s*:\s*"Feature'), _log(open_geojson_log)),
    Opener("GPX", "", _starts(rb"(?s).{0,1000}?<gpx\b"), _log(open_gpx_log)),
    Opener("a log as a table", "", _is_log_table, _log(_open_log_table)),
    Opener("a table of points", "xyz csv txt", point_table.is_point_table, point_table.open_point_table),
)
NOT_READ = {
    rb"\Z": "is empty. Download or copy it again.",
    rb"(?i)\s*(<!doctype html|<html|<head|<\?xml|\{|error\b)": (
        "is a web page, perhaps a login form or an error, not data. Download the file again."
    ),
    rb"version https://git-lfs": "is a Git LFS pointer, not the data. Run git lfs pull.",
    rb"PK\x03\x04|\x1f\x8b|BZh": "is a compressed archive. Unpack it first.",
    rb"(?i)\xef\xbb\xbf\s*(ncols|nrows)\s": "starts with a byte order mark. Save it again as plain ASCII.",
    rb"LASF": "is a LAS point cloud. Save its ground points as x, y, z text first, as with las2txt.",
}


def suffixes(of_currents: bool = False) -> str:
    """Those of every format, or of the formats that can hold currents, with spaces between."""
    listed = " ".join(each.suffixes for each in OPENERS if each.holds_currents or not of_currents)
    return " ".join(dict.fromkeys(listed.split()))


def format_of(path: Path) -> str | None:
    """The name of the opener that recognises a file. Only its start is read."""
    with suppress(FileError):
        file = Input.of_path(path)
        return next((opener.name for opener in OPENERS if opener.recognises(file)), None)
    return None


def open_named(name: Path | str) -> Dataset:
    """A file, a Zarr store or an OPeNDAP dataset, by its path or by its address."""
    if isinstance(name, Path):
        return zarr.open_zarr(name) if zarr.is_store(name) else _open_file(Input.of_path(name))
    if not name.lower().startswith(("http://", "https://")):
        raise FileError(f"Cannot open {without_secrets(name)}. Give an address that starts with https://.")
    if dataset_address := opendap.dataset_address(name):
        return opendap.open_opendap(dataset_address)
    return zarr.open_zarr(name) if zarr.is_store(name) else _open_file(Input.of_address(name))


def _open_file(file: Input) -> Dataset:
    if isinstance(file.place, Address) and file.place.size is None:
        file = file.on_disk
    for opener in OPENERS:
        if opener.recognises(file):
            return opener.open(file if opener.by_ranges else file.on_disk)
    for pattern, complaint in NOT_READ.items():
        if re.match(pattern, file.start) or re.match(pattern, file.start.removeprefix(codecs.BOM_UTF8)):
            raise FileError(f"{file.name} {complaint}")
    raise FileError(
        f"{file.name} is not NetCDF, GeoTIFF, BAG, S-102, S-111, GRIB, an ESRI ASCII or Surfer grid, or a "
        "table of x, y and z. Convert it to one of those."
    )

"""Which CRS some coordinates are in: the user's, the file's, or the likeliest."""

import re
from dataclasses import dataclass

import numpy as np
from pyproj import CRS

from vtk_ocean.errors import FileError
from vtk_ocean.readers.cf import units
from vtk_ocean.readers.cf.coordinates import direction_of
from vtk_ocean.readers.cf.crs import CODES, WGS84, given_crs, grid_mapping, has_own_datum, is_map, stated_crs
from vtk_ocean.readers.dataset import Variable
from vtk_ocean.readers.report import ReadReport
from vtk_ocean.support.arrays import Floats


@dataclass(frozen=True)
class CrsResolver:
    report: ReadReport
    option: str  # the setting that gives `forced`
    forced: str | None = None
    default: str | None = None  # for coordinates that state none, and do not look like degrees

    def applied(
        self, variable: Variable, along: Variable, x: Floats, y: Floats
    ) -> tuple[Floats, Floats, CRS | None]:
        """A variable's x and y in the unit of their CRS, and that CRS. `along` is where x was read from."""
        if not all(np.isfinite(values).any() and np.nanmin(values) < np.nanmax(values) for values in (x, y)):
            raise FileError(f"{variable} covers no area: its grid needs at least 2 x 2 distinct places.")
        if units.alteration_in(along.units):
            units.require_plain(along)
        metres = units.factor(units.stated(along) or units.in_long_name(along, "m"), "m")
        crs = given_crs(self.forced, self.option) if self.forced else self._crs(variable, along, x, y, metres)
        if crs is None or not crs.is_geographic:
            scale = metres / (crs.axis_info[0].unit_conversion_factor if crs else 1.0) if metres else 1.0
            return x * scale, y * scale, crs
        if along.units.lower().startswith("rad"):
            x, y = np.degrees(x), np.degrees(y)
        if np.mean(np.abs(y) > 90.01) > 0.25:
            raise FileError(
                f"The latitudes of {variable} run from {np.nanmin(y):g} to {np.nanmax(y):g}. Longitude and "
                f"latitude are swapped, or they are not degrees: mend the file, or give {self.option}."
            )
        return x, y, crs

    def _crs(
        self, variable: Variable, along: Variable, x: Floats, y: Floats, metres: float | None
    ) -> CRS | None:
        stated = stated_crs(variable, metres or 1.0, along)
        in_degrees = along.units.lower().startswith("deg")
        if direction_of(along) == "lon":
            is_theirs = stated and not is_map(stated) and (stated.is_compound or has_own_datum(stated))
            return stated if is_theirs else WGS84
        if stated and not (metres if stated.is_geographic else in_degrees):
            return stated
        mapping = grid_mapping(variable, along)
        kind = mapping.text("grid_mapping_name") if mapping else ""
        if along.standard_name == "grid_longitude" or (in_degrees and kind.startswith("rotated")):
            raise FileError(
                f"{variable} is on a rotated sphere, whose pole the file does not give. Give its CRS "
                f"with {self.option}."
            )
        if in_degrees:
            return WGS84
        if mapping and re.fullmatch(r"[a-z_]+", kind) and kind != "latitude_longitude":
            raise FileError(
                f"{variable} is on the map {kind}, which cannot be made from the attributes of "
                f"{mapping.name}. Give its CRS with {self.option}."
            )
        if metres is None and _look_like_degrees(x, y):
            self._assume(variable, "look like longitude and latitude, so WGS 84 is assumed")
            return WGS84
        if self.default:
            return given_crs(self.default, "`crs`")
        self._assume(variable, "are taken as local metres")
        return None

    def _assume(self, variable: Variable, what: str) -> None:
        mapping = grid_mapping(variable)
        code = mapping.text(*CODES) if mapping else ""
        fault = f"states the CRS {code!r}, which is not known" if code else "states no CRS"
        self.report.assume(f"{variable} {fault}, and its x and y {what} ({self.option} sets it).")


def _look_like_degrees(x: Floats, y: Floats) -> bool:
    """A local grid of small numbers has cells of a metre or more, or starts at its own origin."""
    west, east, south, north = np.nanmin(x), np.nanmax(x), np.nanmin(y), np.nanmax(y)
    if max(-west, east) > 400 or max(-south, north) > 90.01:
        return False
    if east - west > 350 and south < -60:
        return True
    cell = (north - south) / (len(y) - 1)
    at_origin = 0 <= west <= cell and 0 <= south <= cell
    return bool(cell < 0.999 and not (at_origin and cell >= 0.1))

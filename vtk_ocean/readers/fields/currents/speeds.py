"""Stored speeds in metres a second, checked against what water can do."""

import re

import numpy as np

from vtk_ocean.errors import FileError
from vtk_ocean.readers.cf import units
from vtk_ocean.readers.dataset import Variable
from vtk_ocean.readers.packing import unpack
from vtk_ocean.readers.report import ReadReport
from vtk_ocean.support.arrays import Floats

FASTEST = 15.0  # m/s: half as fast again as any tidal race
FASTEST_WITH_NO_UNIT = 6.0  # beyond this, cm/s is the likelier unit
SURELY_FILL = 90.0  # m/s
USUAL_FILLS = np.array([-999.0, -999.9, -9999.0, 9999.0, -10000.0, -99999.0, -32767.0, -32768.0], np.float32)


def scale_of(variable: Variable, given: str | None, report: ReadReport) -> float:
    return units.scale_of(variable, "m/s", given, "`current_units`", report)


def in_metres_a_second(values: Floats, variable: Variable, given: str | None) -> Floats:
    """Convert in place. Fills that the file does not declare become NaN, and a wrong unit is refused."""
    doubts = ReadReport()
    scale, sizes = scale_of(variable, given, doubts), np.abs(values)
    if packed := _packed_fills(variable, scale):
        values[np.isin(values, packed)] = np.nan
        sizes = np.abs(values)
    fastest = FASTEST_WITH_NO_UNIT if doubts.assumed else FASTEST
    if (sizes > min(fastest / scale, 998)).any():
        fills = np.isin(values, USUAL_FILLS) | (sizes * scale > 10 * SURELY_FILL)
        too_fast = (sizes * scale > fastest) & ~fills
        if not given and too_fast.sum() > 0.1 * ((sizes > 0) & ~fills).sum():
            raise FileError(
                f"{variable} would reach {sizes[too_fast].max() * scale:.3g} m/s, which no current does. It "
                "may be in cm/s: give its true unit with `current_units`."
            )
        values[fills | (sizes * scale > SURELY_FILL)] = np.nan
    values *= -scale if _is_backwards(variable) else scale
    return values


def _is_backwards(variable: Variable) -> bool:
    """Whether a component is positive towards the west or the south."""
    for text in (
        variable.standard_name,
        f"{variable.long_name} positive {variable.text('positive').lower()}",
    ):
        if ways := re.findall(r"(east|north|west|south)ward|positive\W+(?:to \w* ?)?(west|south)", text):
            return not any(way in ("east", "north") for way, _ in ways)
    return False


def _packed_fills(variable: Variable, scale: float) -> list[float]:
    """What the usual fills become if they were stored in packed numbers, where no likely current does."""
    packing: dict[str, object] = {
        name: variable.attrs[name] for name in ("scale_factor", "add_offset") if name in variable.attrs
    }
    fills = unpack(USUAL_FILLS[USUAL_FILLS < 0], packing, np.float32)
    return list(fills[np.abs(fills) * scale > FASTEST_WITH_NO_UNIT]) if packing else []

"""Places that were logged while the receiver had no fix. Rows are sorted by track and then by time.

A receiver then repeats its last fix, or gives a wrong one. But a vehicle that dives logs the same status
beside the places that it works out by dead reckoning, and those are the only record of its path:

    depth     0   0   0   0   9  30   9   0   0   9  30   9   0
    status    A   V   A   A   V   V   V   A   A   V   V   V   A
    place     1   7   2   3   4   5   6   7   8   8   8   8   9
                  ^           -----------         ^   ^   ^
               left out      dead reckoned         left out
"""

import numpy as np

from vtk_ocean.model.track import INTERPOLATED
from vtk_ocean.readers.cf.fix_codes import Verdict
from vtk_ocean.readers.report import ReadReport
from vtk_ocean.readers.tracks import cleaning
from vtk_ocean.support.arrays import Bools, Floats, Ints

DIVE = 0.5  # m below the depth at which the vehicle usually gets its fixes
OUT_OF_REACH = 2.0  # m; a receiver that works when the log is so far below the surface is on a ship
LARGEST_OFFSET = 12.0  # m that a depth may read at the surface: an atmosphere, and the sensor's own error
COASTING = 60.0, 0.05  # a receiver may carry its last speed on for so many seconds, or that share of a dive


def drop_void_fixes(
    columns: dict[str, Floats], times: Floats, codes: Ints, verdicts: Ints, flags: str, report: ReadReport
) -> None:
    """Those that are dead reckoned stay, and are marked. `flags` names the columns that call them void."""
    lon, lat, depth = columns["lon"], columns["lat"], columns["depth_m"]
    depth = np.where(np.isnan(depth), columns.get("pressure", np.nan), depth)  # a dbar is about a metre
    void = (verdicts == Verdict.VOID) & np.isfinite(lon + lat)
    good_lon = np.where(cleaning.wild_fixes(lon, lat, times, codes), np.nan, lon)
    depth, altitude = cleaning.between(depth, times, codes), columns.get("altitude_m", np.zeros(len(depth)))
    kept = void & _dead_reckoned(good_lon, lat, depth, altitude, times, verdicts, codes)
    lon[void & ~kept] = np.nan
    if dropped := int((void & ~kept).sum()):
        report.assume(f"By {flags}, {dropped:,} of the fixes are void. They are left out.")
    if kept.any():
        columns[INTERPOLATED][kept] = 1.0
        report.assume(
            f"By {flags}, {kept.sum():,} places have no fix, but they move under water. They are kept as "
            f"dead reckoned, and marked in {INTERPOLATED}."
        )


def _dead_reckoned(
    lon: Floats, lat: Floats, depth: Floats, altitude: Floats, times: Floats, verdicts: Ints, codes: Ints
) -> Bools:
    """The rows of each span between two fixes in which the place goes on changing under water."""
    reckoned = np.zeros(len(codes), bool)
    for code in np.unique(codes[verdicts == Verdict.VOID]):
        track = slice(*np.searchsorted(codes, [code, code + 1]))
        # With no depths, only an altitude shows that the vehicle dives.
        under = _under_water(depth[track], verdicts[track]) if depth[track].any() else altitude[track] > 0
        reckoned[track] = _moving(lon[track], lat[track], under, times[track], verdicts[track])
    return reckoned


def _under_water(depth: Floats, verdicts: Ints) -> Bools:
    """The rows in which the receiver is under water. The surface is where it gets its fixes."""
    at_fixes = depth[(verdicts == Verdict.FIX) & np.isfinite(depth)]
    surface = np.percentile(at_fixes, 25) if len(at_fixes) else 0.0
    reach = OUT_OF_REACH + (surface if 0 < surface <= LARGEST_OFFSET else 0.0)
    afloat, void_deep = at_fixes[at_fixes <= reach], (verdicts == Verdict.VOID) & (depth > reach)
    if len(at_fixes) - len(afloat) > min(void_deep.sum(), len(afloat)):
        return np.zeros(len(depth), bool)
    return depth > (np.median(afloat) if len(afloat) else 0.0) + DIVE


def _moving(lon: Floats, lat: Floats, is_under: Bools, times: Floats, verdicts: Ints) -> Bools:
    fix, void = verdicts == Verdict.FIX, verdicts == Verdict.VOID
    rows, spans = np.flatnonzero(void & is_under & np.isfinite(lon + lat)), np.cumsum(fix)
    took = np.diff(times[rows]) * (np.diff(spans[rows]) == 0)
    moves = (np.diff(lon[rows]) != 0) | (np.diff(lat[rows]) != 0)
    under, moving = (np.bincount(spans[rows[1:]], each, spans[-1] + 1) for each in (took, took * moves))
    return np.asarray(moving > np.minimum(COASTING[0], COASTING[1] * under))[spans]

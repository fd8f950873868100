r"""The depths of the events in an Argo trajectory, which their measurement codes tell (reference table 15).

An event has a time and often no pressure, and many a float reports its pressures with no time:

     100                   600 - 800     at the surface
         \                /
       200 - 300         /               at the cycle's park pressure
                \       /
                400 - 500                at the pressure of its profile's deepest bin
"""

import numpy as np

from vtk_ocean.readers.tracks.layout import Rows
from vtk_ocean.support.arrays import Bools, Floats, Ints

# The launch, a cycle's and a descent's start, and all from the ascent's end to the transmission's.
AT_THE_SURFACE = (0, 89, 100, *range(600, 801))
# The sensor's offset and the standard deviations, which are no values at any place.
NO_MEASUREMENTS = (101, 294, 494)
_DESCENT_START = 100
_PARKED, _DEEPEST = (200, 250, 290, 300), (400, 450, 500, 501, 502)
# The codes whose pressures those events share, the best first.
_PARK_PRESSURES, _DEEPEST_PRESSURES = (301, 296, 290, 250, 300), (503, 500, 450)


def is_under_water(codes: Floats) -> Bools:
    return np.isin(codes, _PARKED + _DEEPEST)


def event_pressures(rows: Rows, codes: Floats, dbar: Floats) -> Floats:
    """For each event under water, the pressure that its cycle reports for that stage; NaN in other rows."""
    stated = rows.dataset.named("cycle_number")
    numbered = rows.distinct(stated) if stated else None
    cycles, index = numbered or np.unique(np.cumsum(codes == _DESCENT_START), return_inverse=True)

    def filled(by_cycle: Floats, sources: tuple[int, ...]) -> Floats:
        for source in sources:
            mean = _means(dbar, (codes == source) & np.isfinite(dbar), index, len(cycles))
            by_cycle = np.where(np.isnan(by_cycle), mean, by_cycle)
        return by_cycle[index]

    parked = filled(_representative(rows, cycles), _PARK_PRESSURES)
    deepest = filled(np.full(len(cycles), np.nan), _DEEPEST_PRESSURES)
    return np.select([np.isin(codes, _PARKED), np.isin(codes, _DEEPEST)], [parked, deepest], np.nan)


def _representative(rows: Rows, cycles: Floats) -> Floats:
    """Each cycle's park pressure, as the file sums it up."""
    dbar, numbers = map(rows.dataset.named, ("representative_park_pressure", "cycle_number_index"))
    if not (dbar and numbers and dbar.sizes == numbers.sizes and rows.dataset.named("cycle_number")):
        return np.full(len(cycles), np.nan)
    by_number = dict(zip(numbers.values().ravel().tolist(), dbar.values().ravel().tolist(), strict=True))
    return np.array([by_number.get(cycle, np.nan) for cycle in cycles.tolist()])


def _means(values: Floats, chosen: Bools, groups: Ints, count: int) -> Floats:
    sums, sizes = (np.bincount(groups[chosen], each, count) for each in (values[chosen], None))
    return np.divide(sums, sizes, out=np.full(count, np.nan), where=sizes > 0)

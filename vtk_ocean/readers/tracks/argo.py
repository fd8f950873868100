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
# The codes whose mean pressure those events share, the best first. 297 and 298, and 497 and 498, are a
# drift's least and greatest.
_PARK_PRESSURES = (301,), (296,), (290,), (250,), (300,), (297, 298), (289,)
_DEEPEST_PRESSURES = (503,), (500,), (450,), (400,), (497, 498), (489,), (398,)
_DRIFTING, _ASCENDING = 290, 590  # series of measurements
_DIVED = 20.0  # dbar


def is_under_water(codes: Floats) -> Bools:
    return np.isin(codes, _PARKED + _DEEPEST)


class Cycles:
    """A float's rows, with their measurement codes, pressures and times, by the cycle that they are in."""

    def __init__(self, rows: Rows, codes: Floats, dbar: Floats, times: Floats) -> None:
        self._rows, self._codes, self._dbar, self._times = rows, codes, dbar, times
        stated = rows.dataset.named("cycle_number")
        numbered = rows.distinct(stated) if stated else None
        self._index: Ints  # of each row's cycle
        self._numbers, self._index = numbered or np.unique(
            np.cumsum(codes == _DESCENT_START), return_inverse=True
        )

    def event_pressures(self) -> Floats:
        """For each event under water, the pressure that its cycle reports for that stage; else NaN."""
        codes, ascending = self._codes, self._codes == _ASCENDING
        parked = _first_known(self._representative(), *map(self._means, _PARK_PRESSURES))[self._index]
        bottom = np.full(len(self._numbers), np.nan)
        np.fmax.at(bottom, self._index[ascending], self._dbar[ascending])
        deepest = _first_known(*map(self._means, _DEEPEST_PRESSURES), bottom)[self._index]
        parked = _first_known(self._nearest_in_drift(), parked)
        return np.select([np.isin(codes, _PARKED), np.isin(codes, _DEEPEST)], [parked, deepest], np.nan)

    def undated_dives(self) -> int:
        """How many cycles have pressures from under water, and no time for anything there."""
        deep = self._dbar > _DIVED
        dated = (deep | is_under_water(self._codes)) & np.isfinite(self._times)
        return len(np.setdiff1d(self._index[deep], self._index[dated]))

    def _nearest_in_drift(self) -> Floats:
        """For each row, the pressure that was measured nearest in time during its cycle's drift."""
        times, found = self._times, np.full(len(self._codes), np.nan)
        series = np.flatnonzero((self._codes == _DRIFTING) & np.isfinite(self._dbar + times))
        if len(series):
            series, gap = series[np.argsort(times[series])], np.full(len(times), np.inf)
            after = np.searchsorted(times[series], times)
            for side in (series.take(after - 1, mode="clip"), series.take(after, mode="clip")):
                apart = np.abs(times[side] - times)
                is_nearer = (self._index[side] == self._index) & (apart < gap)
                found[is_nearer], gap[is_nearer] = self._dbar[side[is_nearer]], apart[is_nearer]
        return found

    def _representative(self) -> Floats:
        """Each cycle's park pressure, as the file sums it up."""
        named = self._rows.dataset.named
        dbar, numbers = named("representative_park_pressure"), named("cycle_number_index")
        if not (dbar and numbers and dbar.sizes == numbers.sizes and named("cycle_number")):
            return np.full(len(self._numbers), np.nan)
        by_number = dict(zip(numbers.values().ravel().tolist(), dbar.values().ravel().tolist(), strict=True))
        return np.array([by_number.get(cycle, np.nan) for cycle in self._numbers.tolist()])

    def _means(self, sources: tuple[int, ...]) -> Floats:
        chosen, count = np.isin(self._codes, sources) & np.isfinite(self._dbar), len(self._numbers)
        sums, sizes = (np.bincount(self._index[chosen], each, count) for each in (self._dbar[chosen], None))
        return np.divide(sums, sizes, out=np.full(count, np.nan), where=sizes > 0)


def _first_known(*choices: Floats) -> Floats:
    return np.select([np.isfinite(each) for each in choices], list(choices), np.nan)

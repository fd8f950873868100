"""Fills that a file does not declare, such as -9999. They are looked for in every read.

In a trench -9999 is a true depth, and on any slope so is -999. A true depth fits in with its neighbours.
"""

import itertools
from dataclasses import fields

import numpy as np

from vtk_ocean.readers.cf import names
from vtk_ocean.readers.dataset import Selection, Variable
from vtk_ocean.readers.packing import USUAL_FILLS
from vtk_ocean.readers.report import ReadReport
from vtk_ocean.support.arrays import Bools, Floats

REACH = 2  # samples, within which others are neighbours
# A true value lies beyond its neighbours' range by half of that range at most, or by this share of itself.
LEAST_LEEWAY = 0.05
MOST_LEEWAY = 500.0


class WithoutFills(Variable):
    """A variable that reads as NaN where it holds an undeclared fill. `sample` is from all over it."""

    def __init__(self, variable: Variable, sample: Floats, report: ReadReport) -> None:
        super().__init__(**{each.name: getattr(variable, each.name) for each in fields(variable)})
        self._report = report
        is_grid = sum(not names.is_time(dim) for dim in self.long_dims) > 1
        # A mesh's nodes are in no order, so all of them are neighbours.
        self._range = None if is_grid else _range_of(_unsuspected(sample))

    def read(self, at: Selection, dtype: type = np.float32) -> Floats:
        values = super().read(at, dtype)
        if not self._fills(values):
            return values
        # The neighbours that would clear a suspect may lie beyond the window.
        kept = [dim for dim in at if dim in self.sizes and not isinstance(at[dim], int | np.integer)]
        wanted = {dim: np.arange(self.sizes[dim])[at[dim]] for dim in kept}
        steps = np.arange(-REACH, REACH + 1)
        wider = {d: np.unique(np.clip(wanted[d][:, None] + steps, 0, self.sizes[d] - 1)) for d in kept}
        inner = np.ix_(*(wider[dim].searchsorted(wanted[dim]) for dim in kept))
        for fill, where in self._fills(super().read({**at, **wider}, dtype)).items():
            if where[inner].any():
                values[where[inner]] = np.nan
                self._report.assume(
                    f"{self} holds {fill} far from its other values, which is taken as no data."
                )
        return values

    def _fills(self, values: Floats) -> dict[int, Bools]:
        """Where each fill stands that does not fit in."""
        found, (lowest, highest) = {}, _range_of(values)
        for fill in USUAL_FILLS:
            if lowest <= fill <= highest and (suspects := values == fill).any():
                low, high = self._range or _range_around(values, suspects)
                leeway = np.minimum(np.maximum(LEAST_LEEWAY * abs(fill), (high - low) / 2), MOST_LEEWAY)
                suspects[suspects] = ~((low - leeway < fill) & (fill < high + leeway))
                if suspects.any():
                    found[fill] = suspects
        return found


def _unsuspected(values: Floats) -> Floats:
    return np.where(np.isin(values, USUAL_FILLS), np.nan, values)


def _range_of(values: Floats) -> tuple[Floats, Floats]:
    return np.fmin.reduce(values, None, initial=np.nan), np.fmax.reduce(values, None, initial=np.nan)


def _range_around(values: Floats, suspects: Bools) -> tuple[Floats, Floats]:
    """The lowest and the highest neighbour of each suspect; NaN if it has none."""
    places = np.nonzero(suspects)
    if len(places[0]) > values.size / 100:  # a sweep along each axis is then the quicker way
        others = _unsuspected(values)
        return _swept(others, np.fmin)[places], _swept(others, np.fmax)[places]
    steps = np.transpose(list(itertools.product(range(-REACH, REACH + 1), repeat=values.ndim)))
    along = zip(places, steps, values.shape, strict=True)
    others = _unsuspected(values[tuple(np.clip(i + step[:, None], 0, size - 1) for i, step, size in along)])
    return np.fmin.reduce(others), np.fmax.reduce(others)


def _swept(values: Floats, extreme: np.ufunc) -> Floats:
    values = values.copy()
    for axis, _ in itertools.product(range(values.ndim), range(REACH)):
        lines = np.moveaxis(values, axis, 0)
        pairs = extreme(lines[1:], lines[:-1])
        lines[1:] = pairs
        extreme(lines[:-1], pairs, out=lines[:-1])
    return values

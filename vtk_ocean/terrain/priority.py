"""Which diamonds split: their priorities, against a threshold.

Cells of one level are judged in batches, one of their eight diamonds at a time. Each step is then a loop with
no branch: its reads from the tables overlap, and its arithmetic vectorises.
"""

from typing import Any, NamedTuple

import numpy as np

from vtk_ocean.support.arrays import Ints
from vtk_ocean.support.jit import bare_inline
from vtk_ocean.terrain.diamonds import QUARTERS, SIDES, Table
from vtk_ocean.terrain.frustum import Frustum, depth_of
from vtk_ocean.terrain.instructions import larger
from vtk_ocean.terrain.tables import COAST, RIM, SURVEYED

# A cell's four sides and four quarters, in half sides: their midpoints, half their hypotenuses, and how far
# their descendants reach (2 and 1.5; a little more, so that rounding never puts a child outside a parent).
_MIDPOINTS = np.concatenate([SIDES, QUARTERS / 2])
_RADII = np.repeat([1.0, 0.5**0.5], 4)
_REACHES = np.repeat([2.008, 1.505], 4)
# Raising a vertex moves all its triangles. They differ by three splits at most, so they lie within this.
_RAISED_REACHES = 5.0

BATCH_SIZE = 256  # cells
Batch = Any  # a record of `_BATCH`, which kernels pass as one pointer
_BATCH = np.dtype(
    [
        ("column", np.int64, BATCH_SIZE),
        ("row", np.int64, BATCH_SIZE),
        ("splits", np.int64, BATCH_SIZE),  # a bit for each of a cell's diamonds
        ("holes", np.int64, BATCH_SIZE),  # and for each with nothing surveyed in it
        ("diamond", np.int64, BATCH_SIZE),  # the one being judged: its place in the tables, and its entries
        ("mark", np.int64, BATCH_SIZE),
        ("below", np.int64, BATCH_SIZE),
        ("above", np.int64, BATCH_SIZE),
        ("error", np.float64, BATCH_SIZE),
        ("depth", np.float64, BATCH_SIZE),
        ("worst_error", np.float64, BATCH_SIZE),  # of the diamonds left unsplit, in all batches so far
        ("worst_pixels", np.float64, BATCH_SIZE),
    ]
)


class Scales(NamedTuple):
    """What gives a diamond its priority, which is 1 where it just meets all that was asked.

    Its size is its pixels at depth 1. A flat island has no error in height, so rims and coasts count by their
    radius across the ground. Every term is nested, so a child never outranks its parents, and no threshold
    leaves a crack.
    """

    size_per_metre: float  # of error
    size_per_rim_cell: float
    size_per_coast_cell: float
    priority_per_metre: float
    priority_per_pixel: float


class Sight(NamedTuple):
    """What gives a diamond its depth. With no camera, the tables are empty, and every depth is 1."""

    frustum: Frustum
    below: Table  # the bounds of `Tables`
    above: Table
    lowest: float
    highest: float
    height_step: float
    raised: bool  # vertices will be raised, to be shoal-safe


class Rule(NamedTuple):
    errors: Table
    marks: Table  # empty if neither holes nor the coast matter
    sight: Sight
    scales: Scales


class Threshold(NamedTuple):
    """A diamond splits if its priority is over `high`; or over `low`, for the `first` in the tables."""

    high: float = 1.0
    low: float = 1.0
    first: int = 0


def empty_batch() -> Batch:
    batch = np.zeros(1, _BATCH)[0]
    batch["mark"], batch["depth"] = SURVEYED, 1.0
    return batch


@bare_inline
def judge(batch: Batch, level: int, widths: Ints, neighbours: Ints, rule: Rule, threshold: Threshold) -> None:
    """Fill in the `splits` and the `holes` of a batch of cells."""
    errors, marks, sight, scales = rule
    columns, rows, diamonds = batch["column"], batch["row"], batch["diamond"]
    for k in range(8):
        finer = k // 4  # the quarters are cells of the next level
        first, width = neighbours[level, k], widths[level - finer]
        for i in range(BATCH_SIZE):
            diamonds[i] = first + ((rows[i] * width + columns[i]) << finer)
        if len(marks):
            for i in range(BATCH_SIZE):
                batch["mark"][i] = mark = marks[np.uint64(diamonds[i])]
                batch["holes"][i] |= (mark & SURVEYED == 0) << k
        if level > finer:  # the grid's own cells never split
            for i in range(BATCH_SIZE):
                batch["error"][i] = errors[np.uint64(diamonds[i])]
            if len(sight.below):
                _find_depths(batch, k, 1 << (level - 1), sight)
            _decide(batch, k, 1 << (level - 1), scales, threshold)


@bare_inline
def _find_depths(batch: Batch, k: int, half: int, sight: Sight) -> None:
    """The least depth at which any eye may see into the box round each diamond and all its descendants."""
    frustum, all_below, all_above, lowest, highest, height_step, raised = sight
    below, above, depths = batch["below"], batch["above"], batch["depth"]
    for i in range(BATCH_SIZE):
        diamond = np.uint64(batch["diamond"][i])
        below[i], above[i], depths[i] = all_below[diamond], all_above[diamond], np.inf
    x, y = 1 + _MIDPOINTS[k, 0], 1 + _MIDPOINTS[k, 1]
    reach = half * _REACHES[k] * (_RAISED_REACHES if raised else 1.0)
    for eye in range(len(frustum.planes)):
        for i in range(BATCH_SIZE):
            low, high = highest - below[i] * height_step, lowest + above[i] * height_step
            if raised:
                low, high = lowest, highest + batch["error"][i]
            box = (2 * batch["column"][i] + x) * half, (2 * batch["row"][i] + y) * half, reach, low, high
            depths[i] = min(depths[i], depth_of(frustum, eye, box))


@bare_inline
def _decide(batch: Batch, k: int, half: int, scales: Scales, threshold: Threshold) -> None:
    """Whether each cell's k-th diamond splits. Of those that do not, the worst errors are kept."""
    worst_errors, worst_pixels, radius = batch["worst_error"], batch["worst_pixels"], half * _RADII[k]
    for i in range(BATCH_SIZE):
        mark, error = batch["mark"][i], batch["error"][i]
        if not mark & SURVEYED:
            mark, error = 0, 0.0
        per_cell = scales.size_per_coast_cell if mark & COAST else 0.0
        per_cell = scales.size_per_rim_cell if mark & RIM == RIM else per_cell
        pixels = larger(error * scales.size_per_metre, radius * per_cell) / batch["depth"][i]
        priority = larger(error * scales.priority_per_metre, pixels * scales.priority_per_pixel)
        if priority > (threshold.low if batch["diamond"][i] < threshold.first else threshold.high):
            batch["splits"][i] |= 1 << k
        else:
            worst_errors[i] = larger(worst_errors[i], error)
            worst_pixels[i] = larger(worst_pixels[i], pixels)

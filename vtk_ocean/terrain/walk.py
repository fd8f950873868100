"""The walk down the trees that decides which diamonds split. Its cost follows the output, not the DEM."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vtk_ocean.support.arrays import Ints
from vtk_ocean.support.jit import THREADS, bare_inline, bare_kernel, in_threads
from vtk_ocean.terrain.cells import CELL, shape_of
from vtk_ocean.terrain.diamonds import QUARTERS, SIDES, Diamonds, Table
from vtk_ocean.terrain.frustum import Frustum, depth_of
from vtk_ocean.terrain.instructions import bit_count, larger
from vtk_ocean.terrain.tables import COAST, RIM, SURVEYED

UNLIMITED = 2**62
_SHARE_AT = 2048  # waiting cells: enough to be worth other threads, and to deal out evenly

# A cell's four sides and four quarters, in half sides: their midpoints, half their hypotenuses, and how far
# their descendants reach (2 and 1.5; a little more, so that rounding never puts a child outside a parent).
_MIDPOINTS = np.concatenate([SIDES, QUARTERS / 2])
_RADII = np.repeat([1.0, 0.5**0.5], 4)
_REACHES = np.repeat([2.008, 1.505], 4)
# Raising a vertex moves all its triangles. They differ by three splits at most, so they lie within this.
_RAISED_REACHES = 5.0

# Cells of one level are judged in batches, one of their eight diamonds at a time. Each step is then a loop
# with no branch: its reads from the tables overlap, and its arithmetic vectorises.
_CELLS = 256
_BATCH = np.dtype(
    [
        (name, np.int64, _CELLS) for name in ("column", "row", "splits", "holes")
    ]  # the last two: a bit a diamond
    + [(name, np.int64, _CELLS) for name in ("diamond", "mark", "below", "above")]
    + [(name, np.float64, _CELLS) for name in ("error", "depth", "worst_error", "worst_pixels")]
)


class Rule(NamedTuple):
    """What gives a diamond its priority, which is 1 where it just meets all that was asked.

    Every term is nested, so a child never outranks its parents, and no threshold leaves a crack.
    """

    errors: Table
    marks: Table  # empty if neither holes nor the coast matter
    below: Table  # the bounds of `Tables`; empty with no camera
    above: Table
    lowest: float
    highest: float
    height_step: float
    frustum: Frustum
    per_metre: float  # priority of an error of one metre
    per_pixel: float
    per_coast_cell: float  # with no camera; with one, anything but 0 counts the coast's size on screen
    raised: bool  # vertices will be raised, to be shoal-safe


class _Scales(NamedTuple):
    """From a diamond's error and radius to its size, which is its pixels at depth 1, and to its priority.

    A flat island has no error in height, so rims and coasts count by their size across the ground.
    """

    size_per_metre: float
    size_per_rim_cell: float
    size_per_coast_cell: float
    per_metre: float
    per_pixel: float

    @classmethod
    def of(cls, rule: Rule) -> "_Scales":
        """With no camera, all is at depth 1, and the rims of holes are always exact."""
        planes, per_metre, per_cell, _ = rule.frustum
        if not len(planes):
            return cls(0.0, np.inf, float(rule.per_coast_cell), rule.per_metre, 1.0)
        return cls(
            per_metre, 2 * per_cell, per_cell * bool(rule.per_coast_cell), rule.per_metre, rule.per_pixel
        )


class Threshold(NamedTuple):
    """A diamond splits if its priority is over `high`; or over `low`, for the `first` in the tables."""

    high: float = 1.0
    low: float = 1.0
    first: int = 0


@dataclass(frozen=True)
class Selection:
    """The cells that split, in batches with their counts of triangles, and bounds on the errors left."""

    batches: list[tuple[Table, int]]
    error: float
    pixel_error: float

    @property
    def count(self) -> int:
        return sum(count for _, count in self.batches)


def select(
    diamonds: Diamonds, roots: Table, rule: Rule, threshold: Threshold, most: int = UNLIMITED
) -> Selection:
    """Split the roots, and whatever else passes the threshold. Gives up soon after `most` triangles."""
    layout = diamonds.widths, diamonds.neighbours, (diamonds.last_column, diamonds.last_row)
    scales = _Scales.of(rule)

    def walk(cells: Table, pause_at: int = UNLIMITED) -> tuple[Selection, Table]:
        # Room for the worst case costs nothing, as long as its pages are not touched.
        queue, batch = np.empty(diamonds.count // 3 + 4, CELL), np.zeros(1, _BATCH)[0]
        queue[: len(cells)], batch["mark"], batch["depth"] = cells, SURVEYED, 1.0
        done, end, count = _walk(queue, len(cells), batch, *layout, rule, scales, threshold, pause_at, most)
        pixels = float(batch["worst_pixels"].max()) if len(rule.frustum.planes) else 0.0
        return Selection([(queue[:done], count)], float(batch["worst_error"].max()), pixels), queue[done:end]

    top, waiting = walk(roots, _SHARE_AT)
    parts = [top]
    if len(waiting) and top.count <= most:
        runs = np.arange(len(waiting)) // 32 % THREADS  # neighbours stay together, for the cache
        parts += in_threads(lambda thread: walk(waiting[runs == thread])[0], range(THREADS))
    batches = [batch for part in parts for batch in part.batches]
    return Selection(batches, max(part.error for part in parts), max(part.pixel_error for part in parts))


@bare_kernel
def _walk(
    queue: Table,
    end: int,
    batch: Table,
    widths: Ints,
    neighbours: Ints,
    border: tuple[int, int],
    rule: Rule,
    scales: _Scales,
    threshold: Threshold,
    pause_at: int,
    most: int,
) -> tuple[int, int, int]:
    """Give each cell in the queue its shape, and add those of its quarters that split."""
    done = count = np.int64(0)
    while done < end and end - done < pause_at and count <= most:
        level, cells = _take_cells(queue, done, end, batch)
        for k in range(8):
            _find_diamonds(batch, k, neighbours[level, k], widths[level - (k >= 4)], rule.marks)
            if k < 4 or level > 1:
                _look_up(rule.errors, batch["diamond"], batch["error"])
                if len(rule.frustum.planes):
                    _find_depths(batch, k, level, rule)
                _judge(batch, k, level, scales, threshold)
        triangles, end = _split(batch, cells, level, border, queue, done, end)
        done, count = done + cells, count + triangles
    return done, end, count


@bare_inline
def _take_cells(queue: Table, start: int, end: int, batch: Table) -> tuple[int, int]:
    """Start a batch. Gives its level and its number of cells, the last of which is repeated to fill it."""
    columns, rows, splits, holes = batch["column"], batch["row"], batch["splits"], batch["holes"]
    level, stop = np.int64(queue[start]["level"]), start
    while stop < min(end, start + _CELLS) and queue[np.uint64(stop)]["level"] == level:
        stop += 1
    for i in range(_CELLS):
        cell = queue[np.uint64(min(start + i, stop - 1))]
        columns[i], rows[i], splits[i], holes[i] = cell["column"], cell["row"], 0, 0
    return level, stop - start


@bare_inline
def _find_diamonds(batch: Table, k: int, first: int, width: int, table_of_marks: Table) -> None:
    """Where each cell's k-th diamond is in the tables, and its mark."""
    columns, rows, diamonds, marks, holes = (
        batch["column"],
        batch["row"],
        batch["diamond"],
        batch["mark"],
        batch["holes"],
    )
    for i in range(_CELLS):
        diamonds[i] = first + ((rows[i] * width + columns[i]) << (k >= 4))
    if len(table_of_marks):
        for i in range(_CELLS):
            marks[i] = table_of_marks[np.uint64(diamonds[i])]
            holes[i] |= (~marks[i] & SURVEYED) << k


@bare_inline
def _look_up(table: Table, diamonds: Ints, entries: Table) -> None:
    for i in range(_CELLS):
        entries[i] = table[np.uint64(diamonds[i])]


@bare_inline
def _find_depths(batch: Table, k: int, level: int, rule: Rule) -> None:
    """The least depth at which any eye may see into the box round each diamond and all its descendants."""
    columns, rows, errors, depths = batch["column"], batch["row"], batch["error"], batch["depth"]
    below, above, half = batch["below"], batch["above"], 1 << (level - 1)
    _look_up(rule.below, batch["diamond"], below)
    _look_up(rule.above, batch["diamond"], above)
    x, y = 1 + _MIDPOINTS[k, 0], 1 + _MIDPOINTS[k, 1]
    reach = half * _REACHES[k] * (_RAISED_REACHES if rule.raised else 1.0)
    for eye in range(len(rule.frustum.planes)):
        for i in range(_CELLS):
            low, high = rule.highest - below[i] * rule.height_step, rule.lowest + above[i] * rule.height_step
            if rule.raised:
                low, high = rule.lowest, rule.highest + errors[i]
            box = (2 * columns[i] + x) * half, (2 * rows[i] + y) * half, reach, low, high
            depth = depth_of(rule.frustum, eye, box)
            depths[i] = depth if (eye == 0) | (depth < depths[i]) else depths[i]


@bare_inline
def _judge(batch: Table, k: int, level: int, scales: _Scales, threshold: Threshold) -> None:
    """Decide whether each cell's k-th diamond splits, and keep the worst errors of those that do not."""
    diamonds, marks, errors, depths = batch["diamond"], batch["mark"], batch["error"], batch["depth"]
    splits, worst_errors, worst_pixels = batch["splits"], batch["worst_error"], batch["worst_pixels"]
    radius = (1 << (level - 1)) * _RADII[k]
    for i in range(_CELLS):
        mark = marks[i] if marks[i] & SURVEYED else 0
        error = errors[i] if mark else 0.0
        per_cell = scales.size_per_coast_cell if mark & COAST else 0.0
        per_cell = scales.size_per_rim_cell if mark & RIM == RIM else per_cell
        pixels = larger(error * scales.size_per_metre, radius * per_cell) / depths[i]
        priority = larger(error * scales.per_metre, pixels * scales.per_pixel)
        if priority > (threshold.low if diamonds[i] < threshold.first else threshold.high):
            splits[i] |= 1 << k
        else:
            worst_errors[i], worst_pixels[i] = larger(worst_errors[i], error), larger(worst_pixels[i], pixels)


@bare_inline
def _split(
    batch: Table, cells: int, level: int, border: tuple[int, int], queue: Table, start: int, end: int
) -> tuple[int, int]:
    """Write the cells' shapes, and queue their quarters. Gives the count of triangles, and the new end."""
    columns, rows, splits, holes = batch["column"], batch["row"], batch["splits"], batch["holes"]
    half, count = 1 << (level - 1), 0
    for i in range(cells):
        column, row, split = columns[i], rows[i], splits[i]
        shape = shape_of(
            split, ~holes[i], (2 * column + 1) * half >= border[0], (2 * row + 1) * half >= border[1]
        )
        queue[np.uint64(start + i)]["shape"] = shape
        count += bit_count(shape)
        if level > 1:
            end = _add_quarters(queue, end, column, row, level, split >> 4)
    return count, end


@bare_inline
def _add_quarters(queue: Table, end: int, column: int, row: int, level: int, split: int) -> int:
    """Each is written, and kept only if it splits: a branch here would be mispredicted half of the time."""
    for k in range(4):
        quarter = queue[np.uint64(end)]
        quarter["column"], quarter["row"] = 2 * column + (QUARTERS[k, 0] > 0), 2 * row + (QUARTERS[k, 1] > 0)
        quarter["level"] = level - 1
        end += split >> k & 1
    return end

"""The walk down the trees that decides which diamonds split. Its cost follows the output, not the DEM."""

from dataclasses import dataclass

import numpy as np

from vtk_ocean.support.arrays import Ints
from vtk_ocean.support.jit import THREADS, bare_inline, bare_kernel, in_threads
from vtk_ocean.terrain.cells import CELL, shape_of
from vtk_ocean.terrain.diamonds import QUARTERS, Diamonds, Table
from vtk_ocean.terrain.instructions import bit_count
from vtk_ocean.terrain.priority import BATCH_SIZE, Batch, Rule, Threshold, empty_batch, judge

UNLIMITED = 2**62
_SHARE_AT = 2048  # waiting cells: enough to be worth other threads, and to deal out evenly


@dataclass(frozen=True)
class Selection:
    """The cells that split, in parts with their counts of triangles, and bounds on the errors left."""

    parts: list[tuple[Table, int]]
    error: float
    pixel_error: float  # if there is a camera

    @property
    def count(self) -> int:
        return sum(count for _, count in self.parts)


def select(
    diamonds: Diamonds, roots: Table, rule: Rule, threshold: Threshold, most: int = UNLIMITED
) -> Selection:
    """Split the roots, and whatever else passes the threshold. Gives up soon after `most` triangles."""
    layout = diamonds.widths, diamonds.neighbours, (diamonds.last_column, diamonds.last_row)

    def walk(cells: Table, pause_at: int = UNLIMITED) -> tuple[Selection, Table]:
        # Room for the worst case costs nothing, as long as its pages are not touched.
        queue, batch = np.empty(diamonds.count // 3 + 4, CELL), empty_batch()
        queue[: len(cells)] = cells
        done, end, count = _walk(queue, len(cells), batch, *layout, rule, threshold, pause_at, most)
        error, pixels = float(batch["worst_error"].max()), float(batch["worst_pixels"].max())
        return Selection([(queue[:done], count)], error, pixels), queue[done:end]

    top, waiting = walk(roots, _SHARE_AT)
    walks = [top]
    if len(waiting) and top.count <= most:
        runs = np.arange(len(waiting)) // 32 % THREADS  # neighbours stay together, for the cache
        walks += in_threads(lambda thread: walk(waiting[runs == thread])[0], range(THREADS))
    parts = [part for each in walks for part in each.parts]
    return Selection(parts, max(each.error for each in walks), max(each.pixel_error for each in walks))


@bare_kernel
def _walk(
    queue: Table,
    end: int,
    batch: Batch,
    widths: Ints,
    neighbours: Ints,
    border: tuple[int, int],
    rule: Rule,
    threshold: Threshold,
    pause_at: int,
    most: int,
) -> tuple[int, int, int]:
    """Give each cell in the queue its shape, and add those of its quarters that split."""
    done = count = 0
    while done < end and end - done < pause_at and count <= most:
        level, cells = _take_cells(queue, done, end, batch)
        judge(batch, level, widths, neighbours, rule, threshold)
        triangles, end = _split(batch, cells, level, border, queue, done, end)
        done, count = done + cells, count + triangles
    return done, end, count


@bare_inline
def _take_cells(queue: Table, start: int, end: int, batch: Batch) -> tuple[int, int]:
    """Start a batch. Gives its level and its number of cells, the last of which is repeated to fill it."""
    columns, rows, splits, holes = batch["column"], batch["row"], batch["splits"], batch["holes"]
    level, stop = queue[start]["level"], start
    while stop < min(end, start + BATCH_SIZE) and queue[np.uint64(stop)]["level"] == level:
        stop += 1
    for i in range(BATCH_SIZE):
        cell = queue[np.uint64(min(start + i, stop - 1))]
        columns[i], rows[i], splits[i], holes[i] = cell["column"], cell["row"], 0, 0
    return level, stop - start


@bare_inline
def _split(
    batch: Batch, cells: int, level: int, border: tuple[int, int], queue: Table, start: int, end: int
) -> tuple[int, int]:
    """Write the cells' shapes, and queue their quarters. Gives the count of triangles, and the new end."""
    columns, rows, splits, holes = batch["column"], batch["row"], batch["splits"], batch["holes"]
    half, count = 1 << (level - 1), 0
    for i in range(cells):
        column, row, split = columns[i], rows[i], splits[i]
        x, y = (2 * column + 1) * half, (2 * row + 1) * half
        shape = shape_of(split, ~holes[i], x >= border[0], y >= border[1])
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

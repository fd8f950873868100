"""ROAM's variance tree, made exact: each diamond's worst error over all of its samples.

The textbook variance looks only at the midpoint, and breaks the asked error by up to 2.2 times.
"""

from collections.abc import Sequence

import numpy as np

from vtk_ocean.support.arrays import Floats
from vtk_ocean.support.jit import bare_inline, bare_kernel, in_threads
from vtk_ocean.terrain.between_samples import rise_along
from vtk_ocean.terrain.deviation import Corner, sample
from vtk_ocean.terrain.diamonds import CENTRE, SOUTH, WEST, Diamonds, Table
from vtk_ocean.terrain.instructions import larger, prefetch

CellErrors = tuple[float, float, float, float, float]  # unsplit; then split: south, east, north and west
_FINE = 2  # levels
_LINE = 16  # samples in a line of the cache
_ROWS_AHEAD = 4  # about as long as memory takes to answer


def error_table(heights: Floats, diamonds: Diamonds) -> Table:
    """The nested errors in metres, of heights that have no holes."""
    table = np.zeros(diamonds.count, np.float32)
    # The top cell's triangles are those of its one real quarter, whose error it takes in.
    fine, coarse = diamonds.levels[:-1][:_FINE], diamonds.levels[_FINE:-1]

    def measure(levels: Sequence[int]) -> None:
        for level in levels:
            _measure(heights, level, diamonds.planes(table, level))
        if levels is fine:  # they are most of the table, so they are nested while the others are measured
            diamonds.nest(table, np.maximum, levels=slice(_FINE))

    in_threads(measure, [fine, *([level] for level in coarse)])
    return diamonds.nest(table, np.maximum, levels=slice(_FINE, None))


def with_rises_between_samples(errors: Table, heights: Floats, diamonds: Diamonds) -> Table:
    """The nested errors, where each is also at least the rise of the bilinear seabed above its triangles."""
    table = errors.copy()
    in_threads(lambda level: _measure_edges(heights, level, diamonds.planes(table, level)), diamonds.levels)
    return diamonds.nest(table, np.maximum)


@bare_kernel
def _measure_edges(heights: Floats, level: int, planes: Table) -> None:
    half = 1 << (level - 1)
    for row in range(planes.shape[1] - 1):
        for column in range(planes.shape[2] - 1):
            x, y = (2 * column + 1) * half, (2 * row + 1) * half
            centre = _within(heights, x, y)
            sw, se = _within(heights, x - half, y - half), _within(heights, x + half, y - half)
            nw, ne = _within(heights, x - half, y + half), _within(heights, x + half, y + half)
            diagonal = rise_along(heights, sw, ne) if (row + column) % 2 == 0 else rise_along(heights, se, nw)
            to_sw, to_se = rise_along(heights, centre, sw), rise_along(heights, centre, se)
            to_nw, to_ne = rise_along(heights, centre, nw), rise_along(heights, centre, ne)
            planes[CENTRE, row, column] = max(planes[CENTRE, row, column], diagonal)
            planes[SOUTH, row, column] = max(planes[SOUTH, row, column], to_sw, to_se)
            planes[SOUTH, row + 1, column] = max(planes[SOUTH, row + 1, column], to_nw, to_ne)
            planes[WEST, row, column] = max(planes[WEST, row, column], to_sw, to_nw)
            planes[WEST, row, column + 1] = max(planes[WEST, row, column + 1], to_se, to_ne)


@bare_inline
def _within(heights: Floats, x: int, y: int) -> Corner:
    x, y = min(x, heights.shape[1] - 1), min(y, heights.shape[0] - 1)
    return x, y, sample(heights, x, y)


@bare_kernel
def _measure(heights: Floats, level: int, planes: Table) -> None:
    """Fill one level with its diamonds' own errors."""
    half, one = 1 << (level - 1), np.uint64(1)
    for row in range(planes.shape[1] - 1):
        y, done, from_the_west = 2 * row * half, 0, 0.0
        to_north = heights.shape[0] - 1 - y
        if level == 1 and to_north > 2:
            done = _measure_smallest(heights, row, planes)
        for column in range(done, planes.shape[2] - 1):
            x, rising = 2 * column * half, (row + column) % 2 == 0  # a diagonal runs to the parent's centre
            to_east = heights.shape[1] - 1 - x
            if half == 2 and min(to_east, to_north) > 4:  # with constant sizes, the scan is unrolled
                unsplit, south, east, north, west = _scan(heights, x, y, 2, 5, 5, rising)
            else:
                unsplit, south, east, north, west = _scan(heights, x, y, half, to_east, to_north, rising)
            j, i = np.uint64(row), np.uint64(column)
            planes[CENTRE, j, i] = unsplit
            planes[SOUTH, j, i], planes[SOUTH, j + one, i] = larger(planes[SOUTH, j, i], south), north
            planes[WEST, j, i], from_the_west = larger(from_the_west, west), east
        planes[WEST, row, -1] = from_the_west


@bare_inline
def _measure_smallest(heights: Floats, row: int, planes: Table) -> int:
    """Fill a row of level 1 but for its last cell, and give their number. Each diamond has one sample."""
    count, y = planes.shape[2] - 2, 2 * row
    for column in range(count):
        x = 2 * column
        sw, se = sample(heights, x, y), sample(heights, x + 2, y)
        nw, ne = sample(heights, x, y + 2), sample(heights, x + 2, y + 2)
        diagonal = sw + ne if (row + column) % 2 == 0 else se + nw
        planes[CENTRE, row, column] = abs(sample(heights, x + 1, y + 1) - diagonal / 2)
        planes[SOUTH, row, column] = abs(sample(heights, x + 1, y) - (sw + se) / 2)
        planes[WEST, row, column] = abs(sample(heights, x, y + 1) - (sw + nw) / 2)
    return count


@bare_inline
def _scan(
    heights: Floats, x: int, y: int, half: int, to_east: int, to_north: int, rising: bool
) -> CellErrors:
    """The errors of the cell whose south-west corner is (x, y), so many samples from the DEM's borders.

    It leaves the northern and eastern edges to the neighbours, if there are any. A sample on a diagonal is
    counted for one side only, since the quarter beneath counts it for both.
    """
    width, height = min(2 * half, to_east), min(2 * half, to_north)
    cx, cy = min(half, to_east), min(half, to_north)
    base = sample(heights, x, y)
    se, nw = sample(heights, x + width, y) - base, sample(heights, x, y + height) - base
    ne, centre = sample(heights, x + width, y + height) - base, sample(heights, x + cx, y + cy) - base

    # Every triangle stands on a side. These are the slopes along the sides, and from them to the centre.
    along_south, along_north = se / width, (ne - nw) / width
    along_west, along_east = nw / height, (ne - se) / height
    from_south, from_west = (centre - along_south * cx) / cy, (centre - along_west * cy) / cx
    from_north = (centre - nw - along_north * cx) / min(cy - height, -1)
    from_east = (centre - se - along_east * cy) / min(cx - width, -1)
    left_slope, right_slope = (along_north, along_south) if rising else (along_south, along_north)

    unsplit = south = east = north = west = 0.0
    for v in range(height + (height == to_north)):
        # Unsplit, a row crosses a left and a right triangle. Split, a western, a middle and an eastern one.
        at_west, at_east = along_west * v, se + along_east * v
        if v <= cy:
            level, slope, inward = from_south * v, along_south, v / cy
        else:
            level, slope, inward = nw + from_north * (v - height), along_north, (height - v) / (height - cy)
        west_ends, east_starts = inward * cx, width - inward * (width - cx)
        left_ends = (v if rising else height - v) * width / height
        if width > _LINE:  # the processor does not foresee the jump from row to row
            for u in range(0, width + _LINE, _LINE):
                prefetch(heights, (y + v + _ROWS_AHEAD) * heights.shape[1] + x + u)
        middle = 0.0
        for u in range(width + (width == to_east)):
            z, back = sample(heights, x + u, y + v) - base, u - width
            left, right = at_west + left_slope * u, at_east + right_slope * back
            unsplit = larger(unsplit, abs(z - (left if u < left_ends else right)))
            if u < west_ends:
                west = larger(west, abs(z - at_west - from_west * u))
            elif u > east_starts:
                east = larger(east, abs(z - at_east - from_east * back))
            else:
                middle = larger(middle, abs(z - level - slope * u))
        south, north = (larger(south, middle), north) if v <= cy else (south, larger(north, middle))
    return unsplit, south, east, north, west

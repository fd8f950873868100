"""How far the samples under any triangle lie from it."""

import numpy as np

from vtk_ocean.support.arrays import Floats, Ints
from vtk_ocean.support.jit import bare_inline, bare_kernel
from vtk_ocean.terrain.instructions import larger

Corner = tuple[int, int, float]  # column, row and height


@bare_inline
def sample(heights: Floats, column: int, row: int) -> float:
    """Unsigned indices spare numba its test for negative ones, which would stop loops from vectorising."""
    return float(np.float64(heights[np.uint64(row), np.uint64(column)]))


@bare_inline
def double_area(a: Corner, b: Corner, c: Corner) -> int:
    """Positive if the corners run anticlockwise."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


@bare_inline
def _crossing(start: Corner, end: Corner, row: int) -> float:
    """The column at which an edge crosses a row. One division of whole numbers, so exact on a sample."""
    return start[0] + (end[0] - start[0]) * (row - start[1]) / (end[1] - start[1])


@bare_kernel
def deviation(heights: Floats, a: Corner, b: Corner, c: Corner, enough: float) -> tuple[float, float]:
    """How far the samples in and on a triangle rise above it, and sink below it. Stops past `enough`."""
    if a[1] > b[1]:
        a, b = b, a
    if b[1] > c[1]:
        b, c = c, b
    if a[1] > b[1]:
        a, b = b, a
    area = double_area(a, b, c)
    if area == 0:
        return 0.0, 0.0
    rise = sink = 0.0
    per_column = ((b[2] - a[2]) * (c[1] - a[1]) - (c[2] - a[2]) * (b[1] - a[1])) / area
    per_row = ((c[2] - a[2]) * (b[0] - a[0]) - (b[2] - a[2]) * (c[0] - a[0])) / area
    for row in range(a[1], c[1] + 1):
        long = _crossing(a, c, row)
        short = _crossing(a, b, row) if row < b[1] or b[1] == c[1] else _crossing(b, c, row)
        level = a[2] + per_row * (row - a[1])
        for column in range(int(np.ceil(min(long, short))), int(max(long, short)) + 1):
            above = sample(heights, column, row) - level - per_column * (column - a[0])
            rise, sink = larger(rise, above), larger(sink, -above)
        if max(rise, sink) > enough:
            break
    return rise, sink


@bare_inline
def corner(places: Ints, heights: Floats, vertex: int) -> Corner:
    return int(np.int64(places[vertex, 0])), int(np.int64(places[vertex, 1])), heights[vertex]


@bare_kernel
def worst_deviation(
    dem: Floats, places: Ints, heights: Floats, triangles: Ints, enough: float, rises: Floats
) -> float:
    """A mesh's worst error, or the first found past `enough`.

    `rises`, unless it is empty, gets for each vertex the most that a sample rises above its triangles.
    """
    worst = 0.0
    for index in range(len(triangles)):
        a, b, c = triangles[index, 0], triangles[index, 1], triangles[index, 2]
        rise, sink = deviation(
            dem, corner(places, heights, a), corner(places, heights, b), corner(places, heights, c), enough
        )
        if len(rises):
            rises[a], rises[b], rises[c] = max(rises[a], rise), max(rises[b], rise), max(rises[c], rise)
        worst = max(worst, rise, sink)
        if worst > enough:
            break
    return worst

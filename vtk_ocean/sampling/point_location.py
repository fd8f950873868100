"""Point location: the cell that holds each point, and the weights of its corners.

Here and in the kernels that build on it, each stage runs over a block of points before the next starts.
One point's stages wait on each other, but a block's points don't, so the processor overlaps them.
"""

import math
from typing import NamedTuple, TypeAlias

import numpy as np

from vtk_ocean.support.arrays import Floats, Ints
from vtk_ocean.support.jit import bare_inline, bare_kernel

BLOCK = 96  # points; not a power of two, so that a block's rows don't compete for cache sets
TILE = 4  # nodes along a side of the squares in which open water is marked
_SLACK = 1e-3  # of a cell: float32 coordinates must not put an edge's nodes outside


class Axes(NamedTuple):
    """A grid whose nodes are every pair of an x and a y."""

    x: Floats
    y: Floats
    even: tuple[bool, bool]  # whether each is evenly spaced
    gaps: tuple[Ints, Ints]  # along each, the cells that are holes


class Bins(NamedTuple):
    """Any other grid's cells, listed by the bins that they touch."""

    x_edges: Floats
    y_edges: Floats
    starts: Ints  # where each bin's list begins in `listed`
    listed: Ints
    cells: Ints  # (cells, 4) node numbers; a triangle repeats its last
    points: Floats  # (nodes, 2)


class CellIndex(NamedTuple):
    """One of the first two is None, and the code for it is not compiled."""

    axes: Axes | None
    bins: Bins | None
    columns: int = 0  # nodes in a row of the axes
    in_degrees: bool = False  # x and y are longitude and latitude, and vectors are in m/s
    tile: tuple[float, float] = (0.0, 0.0)  # the least extent of a tile's nodes along each axis, with no gaps


# Where a block's points are in the mesh.
Places: TypeAlias = np.record
PLACES = np.dtype(
    [
        ("cell", np.int32, BLOCK),  # each point's last cell, which is tried first
        ("corners", np.uint32, (4, BLOCK)),
        ("weights", float, (4, BLOCK)),  # the first is NaN outside the mesh
        ("spare", float, (2, BLOCK)),
        ("spare_levels", np.uint32, (2, BLOCK)),
    ],
    align=True,
)


@bare_inline
def _clamped(value: float, high: float) -> float:
    """Between 0 and `high`; 0 for NaN."""
    value = value if value > 0 else 0.0
    return value if value < high else high


@bare_inline
def _bisect(edges: Floats, value: float) -> int:
    low, high = 0, len(edges) - 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if edges[middle] <= value else (low, middle)
    return low


@bare_kernel
def to_index(edges: Floats, even: bool, values: Floats) -> None:
    """Turn values into fractional indices on an axis. If it is uneven, the even guess is checked."""
    last, start = len(edges) - 1, edges[0]
    per_unit = last / (edges[last] - start)
    if even:
        for p in range(len(values)):
            values[p] = (values[p] - start) * per_unit
        return
    for p in range(len(values)):
        i = int(_clamped((values[p] - start) * per_unit, last - 1.0))
        if not edges[i] <= values[p] <= edges[i + 1]:
            i = _bisect(edges, values[p])
        values[p] = i + (values[p] - edges[i]) / (edges[i + 1] - edges[i])


@bare_kernel
def _blank_gaps(gaps: Ints, indices: Floats) -> None:
    for cell in gaps:
        for p in range(len(indices)):
            if abs(indices[p] - cell - 0.5) < 0.5 - _SLACK / 10:
                indices[p] = np.nan


@bare_inline
def _inside(s: float, t: float) -> bool:
    return (abs(s - 0.5) <= 0.5 + _SLACK) & (abs(t - 0.5) <= 0.5 + _SLACK)


@bare_inline
def _corner_weights(s: float, t: float) -> tuple[float, float, float, float]:
    s, t = _clamped(s, 1.0), _clamped(t, 1.0)
    return (1 - s) * (1 - t), s * (1 - t), s * t, (1 - s) * t


@bare_kernel
def _locate_on_axes(axes: Axes | None, index: CellIndex, x: Floats, y: Floats, places: Places) -> None:
    """In short loops over few arrays, which the compiler can vectorise."""
    if axes is None:
        return
    n, columns, corners, weights = len(x), np.uint32(index.columns), places.corners, places.weights
    s, t = places.spare[0, :n], places.spare[1, :n]
    last_column, last_row = len(axes.x) - 2.0, len(axes.y) - 2.0
    middle, turns = (axes.x[0] + axes.x[-1]) / 2, 1 / 360 if index.in_degrees else 0.0
    for p in range(n):
        s[p], t[p] = x[p] - 360 * np.rint((x[p] - middle) * turns), y[p]
    to_index(axes.x, axes.even[0], s)
    to_index(axes.y, axes.even[1], t)
    _blank_gaps(axes.gaps[0], s)
    _blank_gaps(axes.gaps[1], t)
    for p in range(n):
        i, j = np.floor(_clamped(s[p], last_column)), np.floor(_clamped(t[p], last_row))
        s[p], t[p] = s[p] - i, t[p] - j
        corners[0, p] = j * columns + i
        corners[1, p] = j * columns + (i + 1 if i + 1 < columns else 0.0)  # a cyclic axis closes here
    for p in range(n):
        corners[2, p], corners[3, p] = corners[1, p] + columns, corners[0, p] + columns
    for p in range(n):
        a, b, c, d = _corner_weights(s[p], t[p])
        a = a if _inside(s[p], t[p]) else np.nan
        weights[0, p], weights[1, p], weights[2, p], weights[3, p] = a, b, c, d


@bare_inline
def _in_cell(points: Floats, cells: Ints, cell: int, x: float, y: float) -> tuple[float, float, float, float]:
    """The corners' weights at a point, the first NaN if it is outside. The point is a + s e + t f + s t g.

    d --- c
    | f   |
    a -e- b
    """
    a, b, c, d = cells[cell, 0], cells[cell, 1], cells[cell, 2], cells[cell, 3]
    hx, hy = x - points[a, 0], y - points[a, 1]
    ex, ey = points[b, 0] - points[a, 0], points[b, 1] - points[a, 1]
    fx, fy = points[d, 0] - points[a, 0], points[d, 1] - points[a, 1]
    area, past_e = ex * fy - ey * fx, ex * hy - ey * hx
    if c == d:
        s, t = (hx * fy - hy * fx) / area, past_e / area
        return (1 - s - t if _inside(s, t) and s + t <= 1 + _SLACK else np.nan), s, t, 0.0
    gx, gy = points[c, 0] - points[b, 0] - fx, points[c, 1] - points[b, 1] - fy
    # Eliminating s leaves a quadratic in t. This form of its root holds for a parallelogram too.
    square, linear = gx * fy - gy * fx, area + hx * gy - hy * gx
    t = 2 * past_e / (linear + math.copysign(np.sqrt(linear * linear + 4 * square * past_e), area + square))
    wx, wy = ex + t * gx, ey + t * gy
    s = ((hx - t * fx) * wx + (hy - t * fy) * wy) / (wx * wx + wy * wy)
    return _corner_weights(s, t) if _inside(s, t) else (np.nan, 0.0, 0.0, 0.0)


@bare_kernel
def _locate_in_cells(bins: Bins | None, x: Floats, y: Floats, places: Places) -> None:
    if bins is None:
        return
    xs, ys, starts, listed, cells, points = bins
    last, corners, weights = places.cell, places.corners, places.weights
    for p in range(len(x)):
        found = _in_cell(points, cells, last[p], x[p], y[p])
        if math.isnan(found[0]) and xs[0] <= x[p] <= xs[-1] and ys[0] <= y[p] <= ys[-1]:
            box = _bisect(ys, y[p]) * (len(xs) - 1) + _bisect(xs, x[p])
            for entry in range(starts[box], starts[box + 1]):
                found = _in_cell(points, cells, listed[entry], x[p], y[p])
                if not math.isnan(found[0]):
                    last[p] = listed[entry]
                    break
        for corner in range(4):
            corners[corner, p], weights[corner, p] = cells[last[p], corner], found[corner]


@bare_inline
def locate(index: CellIndex, x: Floats, y: Floats, places: Places) -> None:
    _locate_on_axes(index.axes, index, x, y, places)
    _locate_in_cells(index.bins, x, y, places)


@bare_inline
def nearest_corner(places: Places, p: int) -> int:
    """The corner with the greatest weight, found with no branch."""
    a, b, c, d = places.weights[0, p], places.weights[1, p], places.weights[2, p], places.weights[3, p]
    is_upper = max(c, d) > max(a, b)
    return is_upper * (2 + (d > c)) + (not is_upper) * (b > a)

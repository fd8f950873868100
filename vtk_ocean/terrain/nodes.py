"""How far a file's nodes or samples lie from a mesh of its even copy, in whose columns and rows they are."""

import math
from typing import NamedTuple, Self

import numpy as np

from vtk_ocean.model.dem import DemSource
from vtk_ocean.support.arrays import Floats, Ints
from vtk_ocean.support.jit import bare_inline, bare_kernel
from vtk_ocean.terrain.half_edges import NONE

SAME_PLACE = 1e-4  # of a cell
ON_EDGE = 1e-7  # of a cell
_NARROW = 8  # cells: of a triangle that is no wider, the whole box is searched

Point = tuple[float, float, float]  # column, row and height


class Nodes(NamedTuple):
    """A file's nodes, in the order of the copy's cells that hold them."""

    points: Floats  # (nodes, 3)
    starts: Ints  # where each cell's nodes begin, row by row, and where the last end
    shape: tuple[int, int]  # of the copy
    height_range: tuple[float, float]
    on_samples: Ints  # the nodes that lie on a sample of the copy

    @classmethod
    def of(cls, copy: DemSource, x: Floats, y: Floats, heights: Floats) -> Self:
        """From scene points and true heights. Those outside the copy are left out."""
        points, last = np.column_stack([*copy.to_index(x, y), heights]), np.subtract(copy.shape[::-1], 1)
        places = np.clip(points[:, :2], 0, last)
        is_inside = (np.abs(places - points[:, :2]) < SAME_PLACE).all(axis=1) & np.isfinite(heights)
        points[:, :2] = places
        points = points[is_inside]
        cells = points[:, :2].astype(np.int64) @ (1, copy.shape[1])
        points = points[np.argsort(cells, kind="stable")]
        starts = np.zeros(math.prod(copy.shape) + 1, np.int32)
        np.cumsum(np.bincount(cells, minlength=len(starts) - 1), out=starts[1:])
        on_samples = np.flatnonzero((np.abs(points[:, :2] - points[:, :2].round()) < SAME_PLACE).all(axis=1))
        height_range = (float(points[:, 2].min()), float(points[:, 2].max())) if len(points) else (0.0, 0.0)
        return cls(points, starts, copy.shape, height_range, on_samples)


@bare_inline
def point(points: Floats, number: int) -> Point:
    return points[number, 0], points[number, 1], points[number, 2]


@bare_inline
def double_area(a: Point, b: Point, c: Point) -> float:
    """Positive if the corners run anticlockwise."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


@bare_inline
def _slopes(a: Point, b: Point, c: Point) -> tuple[float, float]:
    """A triangle's rise for each column, and for each row."""
    area = double_area(a, b, c)
    per_column = (b[2] - a[2]) * (c[1] - a[1]) - (c[2] - a[2]) * (b[1] - a[1])
    per_row = (c[2] - a[2]) * (b[0] - a[0]) - (b[2] - a[2]) * (c[0] - a[0])
    return per_column / area, per_row / area


@bare_inline
def _columns_between(a: Point, b: Point, c: Point, south: float, north: float) -> tuple[float, float]:
    """How far west and east an anticlockwise triangle may reach between two rows."""
    west, east = min(a[0], b[0], c[0]), max(a[0], b[0], c[0])
    for p, q in ((a, b), (b, c), (c, a)):
        if p[1] != q[1]:
            slope = (q[0] - p[0]) / (q[1] - p[1])
            first, last = p[0] + slope * (south - p[1]), p[0] + slope * (north - p[1])
            if q[1] > p[1]:
                east = min(east, max(first, last))
            else:
                west = max(west, min(first, last))
    return west - ON_EDGE, east + ON_EDGE


@bare_inline
def is_left_of(p: Point, q: Point, other: Point, margin: float) -> bool:
    """Whether a point lies further than a margin to the left of an edge."""
    return double_area(p, q, other) > margin * (abs(q[0] - p[0]) + abs(q[1] - p[1]))


@bare_inline
def _is_within(a: Point, b: Point, c: Point, node: Point) -> bool:
    """In the triangle or on its edges, but at no corner."""
    for p, q in ((a, b), (b, c), (c, a)):
        if not is_left_of(p, q, node, -ON_EDGE) or max(abs(node[0] - p[0]), abs(node[1] - p[1])) < SAME_PLACE:
            return False
    return True


@bare_inline
def furthest_node(nodes: Nodes, a: Point, b: Point, c: Point) -> tuple[int, float]:
    """The node that is furthest above or below a triangle, or NONE; and how far, in metres."""
    (rows, columns), (per_column, per_row) = nodes.shape, _slopes(a, b, c)
    furthest, worst = NONE, 0.0
    west, east = min(a[0], b[0], c[0]), max(a[0], b[0], c[0])
    is_wide = east - west > _NARROW
    for row in range(max(int(min(a[1], b[1], c[1])), 0), min(int(max(a[1], b[1], c[1])) + 1, rows)):
        if is_wide:
            west, east = _columns_between(a, b, c, float(row), row + 1.0)
        first, last = int(min(max(west, 0.0), columns - 1.0)), int(min(max(east, 0.0), columns - 1.0))
        for number in range(nodes.starts[row * columns + first], nodes.starts[row * columns + last + 1]):
            node = point(nodes.points, number)
            gap = abs(node[2] - a[2] - per_column * (node[0] - a[0]) - per_row * (node[1] - a[1]))
            if gap > worst and _is_within(a, b, c, node):
                furthest, worst = number, gap
    return furthest, worst


@bare_kernel
def furthest_of(nodes: Nodes, points: Floats, triangles: Ints) -> float:
    """How far any node is above or below a mesh."""
    worst = 0.0
    for index in range(len(triangles)):
        a, b, c = triangles[index, 0], triangles[index, 1], triangles[index, 2]
        worst = max(worst, furthest_node(nodes, point(points, a), point(points, b), point(points, c))[1])
    return worst


@bare_kernel
def furthest_sample(heights: Floats, points: Floats, triangles: Ints) -> float:
    """How far any known sample is above or below a mesh, whose points are in their columns and rows."""
    (rows, columns), worst = heights.shape, 0.0
    for index in range(len(triangles)):
        a, b = point(points, triangles[index, 0]), point(points, triangles[index, 1])
        c = point(points, triangles[index, 2])
        per_column, per_row = _slopes(a, b, c)
        south, north = min(a[1], b[1], c[1]) - ON_EDGE, max(a[1], b[1], c[1]) + ON_EDGE
        for row in range(max(math.ceil(south), 0), min(math.floor(north) + 1, rows)):
            west, east = _columns_between(a, b, c, float(row), float(row))
            for column in range(max(math.ceil(west), 0), min(math.floor(east) + 1, columns)):
                gap = abs(heights[row, column] - a[2] - per_column * (column - a[0]) - per_row * (row - a[1]))
                worst = gap if gap > worst else worst
    return worst

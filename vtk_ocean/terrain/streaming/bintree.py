"""One tile as a sparse ROAM tree: only the diamonds with the largest errors, whatever the tile's size.

Each node is a diamond, and stands for the sample that splits it. Errors are measured against all of the
tile's samples, so the tree is as exact as the full tables, down to the largest error that was left out.
"""

from typing import NamedTuple, Self

import numpy as np

from vtk_ocean.support.arrays import Bools, Floats, Ints
from vtk_ocean.support.jit import bare_inline, bare_kernel
from vtk_ocean.terrain.diamonds import CENTRE, QUARTERS, SIDES, SOUTH, WEST, Diamonds, Table
from vtk_ocean.terrain.streaming.limits import Limits, pixels_for
from vtk_ocean.terrain.tables import COAST, RIM, SURVEYED, Tables

NODE = np.dtype(
    [
        ("x", np.uint16),  # column and row in the tile's square, which may reach beyond its samples
        ("y", np.uint16),
        ("height", np.float32),
        ("error", np.float32),  # m
        ("across", np.float32),  # cells: the size of a coast or of a hole's rim in it; else 0
        ("reach", np.float32),  # cells: half the side of the box that holds it and its descendants
        ("low", np.float32),
        ("high", np.float32),
        ("children", np.int16, 4),  # in the order of SIDES for a cell's centre, and of QUARTERS for an edge
    ]
)
LEFT_OUT, UNSURVEYED = -1, -2  # in place of a child's number
_UNTRIED, _SPLIT, _UNSPLIT = -1, -2, -3  # in place of a node's vertex
ROOT = 4  # the corners come first: south-west, south-east, north-east, north-west

_SLOTS = np.zeros((3, 3), np.int64)  # of a child, by the signs of the way to it
for _ways in (SIDES, QUARTERS):
    _SLOTS[tuple((_ways + 1).T)] = range(4)


class Tree(NamedTuple):
    nodes: Table
    error: float  # the largest that is left out, in metres
    across: float  # and the same for coasts and rims, in cells


def trees_of(tables: Tables, misfits: Floats | None, counts: tuple[int, ...]) -> list[Tree]:
    """Trees of the so many largest errors and half as many widest coasts and rims, from few to many.

    `misfits` is how far the user's own samples may lie off each cell's triangles, if they are others.
    """
    side = 1 << max(tables.diamonds.top - 1, 1)
    lookup = _Lookup(tables, misfits, side)
    # Both sizes are nested, so all that pass a cut are a whole tree. It is grown one level at a time.
    newest = np.array([[side], [side]])  # in half cells, so that the cells' centres are whole too
    places, sizes = newest, lookup.sizes(newest)[0]
    while newest.size:
        numbers = np.sort(_number(_children(newest).reshape(2, -1), side))
        newest = np.array(np.divmod(numbers[np.diff(numbers, prepend=-1) > 0], 2 * side + 1)[::-1])
        if np.any(newest & 1):
            break
        found, surveyed = lookup.sizes(newest)
        old, places, sizes = (
            places.shape[1],
            np.hstack([places, newest]),
            np.hstack([sizes, found * surveyed]),
        )
        chosen = _largest(sizes, counts[-1])
        newest, places, sizes = newest[:, chosen[old:]], places[:, chosen], sizes[:, chosen]
    return [_linked(lookup, places[:, _largest(sizes, count)], side) for count in counts]


def _largest(sizes: Floats, count: int) -> Bools:
    """Which diamonds are kept, by their errors and their sizes across. The first always is."""
    chosen = np.arange(sizes.shape[1]) == 0
    for values, most in zip(sizes, (count, count // 2), strict=True):
        chosen |= values > (np.partition(values, -most - 1)[-most - 1] if len(values) > most else 0)
    return chosen


def _number(places: Ints, side: int) -> Ints:
    """One number for each place in half cells; -1 outside the square."""
    inside = ((places >= 0) & (places <= 2 * side)).all(axis=0)
    return np.where(inside, places[1] * (2 * side + 1) + places[0], -1)


def _half_sides(places: Ints) -> tuple[Ints, Table]:
    """Of the cells that diamonds belong to, and whether each diamond is its cell's centre."""
    half = (places[0] | places[1]) & -(places[0] | places[1])
    return half, (places[0] & places[1] & half) > 0


def _children(places: Ints) -> Ints:
    """(2, diamonds, 4)."""
    half, is_centre = _half_sides(places)
    ways = np.where(is_centre[:, None], 2 * SIDES.T[:, None], QUARTERS.T[:, None])
    return places[..., None] + ways * half[:, None] // 2


def _linked(lookup: "_Lookup", places: Ints, side: int) -> Tree:
    children = _children(places).reshape(2, -1)
    numbers, wanted = _number(places, side), _number(children, side)
    order = np.argsort(numbers)
    links = order[np.minimum(np.searchsorted(numbers, wanted, sorter=order), len(order) - 1)]
    missing = numbers[links] != wanted
    left, surveyed = lookup.sizes(children[:, missing])
    links += ROOT
    links[missing] = np.where(surveyed, LEFT_OUT, UNSURVEYED)
    nodes = np.concatenate([np.zeros(ROOT, NODE), lookup.nodes(places)])
    nodes["children"][ROOT:] = links.reshape(-1, 4)
    nodes["x"][:ROOT], nodes["y"][:ROOT] = (0, side, side, 0), (0, 0, side, side)
    nodes["height"] = lookup.heights_at(nodes["x"], nodes["y"])
    return Tree(nodes, *(left * surveyed).max(axis=1, initial=0).tolist())


class _Lookup:
    """The full tables' entries for diamonds that are named by their places, in half cells."""

    def __init__(self, tables: Tables, misfits: Floats | None, side: int) -> None:
        self._tables, self._side, diamonds = tables, side, tables.diamonds
        self._misfits, self._errors = misfits, tables.errors
        if misfits is not None:
            self._errors = self._errors + diamonds.nest(np.zeros_like(self._errors), np.maximum, misfits)
        self._starts = _starts_of(diamonds)

    def heights_at(self, x: Ints, y: Ints) -> Floats:
        rows, columns = self._tables.heights.shape
        return self._tables.heights[np.minimum(y, rows - 1), np.minimum(x, columns - 1)]

    def sizes(self, places: Ints) -> tuple[Floats, Bools]:
        """Their errors and their sizes across (2, diamonds), and whether anything is surveyed in each."""
        index, inside = self._index(places)
        half, is_centre = _half_sides(places)
        marks, is_cell = self._tables.marks[index] * inside, half == 1  # the grid's own cells never split
        errors = self._errors[index * ~is_cell] * ~is_cell
        if self._misfits is not None:
            errors[is_cell & inside] = self._misfits[tuple(places[::-1, is_cell & inside] >> 1)]
        radius = half * np.where(is_centre, 0.5**0.5, 0.5) * ~is_cell
        across = radius * np.where(marks & RIM == RIM, 2, marks & COAST > 0)
        return np.array([errors, across], np.float32), marks & SURVEYED > 0

    def nodes(self, places: Ints) -> Table:
        """With no heights or children yet."""
        tables, nodes, (index, _) = self._tables, np.zeros(places.shape[1], NODE), self._index(places)
        half, is_centre = _half_sides(places)
        nodes["x"], nodes["y"] = places >> 1
        nodes["error"], nodes["across"] = self.sizes(places)[0]
        nodes["reach"] = half / 2 * np.where(is_centre, 3.01, 2.008)  # as in priority.py
        below, above = tables.bounds
        nodes["low"] = tables.highest - below[index] * tables.height_step
        nodes["high"] = tables.lowest + above[index] * tables.height_step
        return nodes

    def _index(self, places: Ints) -> tuple[Ints, Bools]:
        """Where in the tables each is, and whether it is there at all."""
        diamonds, (x, y), (half, is_centre) = self._tables.diamonds, places, _half_sides(places)
        level = np.maximum(np.frexp(half.astype(np.float32))[1] - 1, 0)
        row, column = y >> (level + 1), x >> (level + 1)
        heights, widths = diamonds.heights[level], diamonds.widths[level]
        inside = (
            (np.minimum(x, y) >= 0)
            & (np.maximum(x, y) <= 2 * self._side)
            & (row < heights)
            & (column < widths)
        )
        plane = np.where(is_centre, CENTRE, np.where(x & half, SOUTH, WEST))
        return (self._starts[level] + (plane * heights + row) * widths + column) * inside, inside


def _starts_of(diamonds: Diamonds) -> Ints:
    sizes = diamonds.heights * diamonds.widths * np.where(np.arange(diamonds.top + 1) > 0, 3, 1)
    return np.asarray(sizes.sum() - sizes.cumsum())


class Output(NamedTuple):
    """Room for the triangles of many tiles."""

    points: Floats  # (vertices, 3): the lattice's column and row, and the true height
    triangles: Ints
    borders: Ints  # (edges, 2): the triangles' edges that lie on a tile's border, anticlockwise
    counts: Ints  # of each of those three, so far
    worst: Floats  # the largest error that is left: in metres, and in pixels
    numbers: Ints  # scratch: each node's vertex
    stack: Ints  # scratch

    @classmethod
    def with_room(cls, nodes: int, in_a_tile: int) -> Self:
        """For so many nodes in all. Room that is never touched costs nothing."""
        pairs, threes = np.empty((nodes, 2), np.int32), np.empty((2 * nodes, 3), np.int32)
        scratch = np.empty(2 * in_a_tile, np.int32), np.empty((64, 4), np.int32)
        return cls(np.empty((nodes, 3)), threes, pairs, np.zeros(3, np.int64), np.zeros(2), *scratch)


@bare_kernel
def add_triangles(nodes: Table, place: Floats, limits: Limits, out: Output) -> None:
    """Split a tile's triangles until they meet both errors, or the tree ends.

    `place` is the tile's first column and row, its step, and its last sample along x and y.
    """
    numbers, stack = out.numbers, out.stack
    for node in range(len(nodes)):
        numbers[node] = _UNTRIED
    # Each row is a triangle: its right angle, the next two corners anticlockwise, and its diamond.
    stack[0, 0], stack[0, 1], stack[0, 2], stack[0, 3] = 1, 2, 0, ROOT
    stack[1, 0], stack[1, 1], stack[1, 2], stack[1, 3] = 3, 0, 2, ROOT
    depth = 2
    while depth:
        depth -= 1
        apex, left, right, middle = stack[depth, 0], stack[depth, 1], stack[depth, 2], stack[depth, 3]
        if middle >= 0 and numbers[middle] == _UNTRIED:  # a diamond is two triangles, and is tried once
            numbers[middle] = _SPLIT if _splits(nodes[middle], place, limits, out.worst) else _UNSPLIT
        if middle < 0 or numbers[middle] == _UNSPLIT:
            _add_triangle(nodes, apex, left, right, place, out)
            continue
        for a, b in ((apex, left), (right, apex)):
            way_x = np.sign(
                np.int64(nodes[a]["x"]) + np.int64(nodes[b]["x"]) - 2 * np.int64(nodes[middle]["x"])
            )
            way_y = np.sign(
                np.int64(nodes[a]["y"]) + np.int64(nodes[b]["y"]) - 2 * np.int64(nodes[middle]["y"])
            )
            child = nodes[middle]["children"][_SLOTS[way_x + 1, way_y + 1]]
            stack[depth, 0], stack[depth, 1], stack[depth, 2], stack[depth, 3] = middle, a, b, child
            depth += child != UNSURVEYED


@bare_inline
def _splits(node: Table, place: Floats, limits: Limits, worst: Floats) -> bool:
    step, error = place[2], 1.0 * node["error"]
    x, y = place[0] + node["x"] * step, place[1] + node["y"] * step
    box = x, y, node["reach"] * step, 1.0 * node["low"], 1.0 * node["high"]
    pixels = pixels_for(limits, box, error, node["across"] * step)
    if pixels > limits.pixel_error or error > limits.max_error:
        return True
    worst[0], worst[1] = max(worst[0], error), max(worst[1], pixels)
    return False


@bare_inline
def _add_triangle(nodes: Table, a: int, b: int, c: int, place: Floats, out: Output) -> None:
    """A corner beyond the samples is moved back onto their border, and a triangle with no area is dropped."""
    last_x, last_y = place[3], place[4]
    ax, bx, cx = min(nodes[a]["x"], last_x), min(nodes[b]["x"], last_x), min(nodes[c]["x"], last_x)
    ay, by, cy = min(nodes[a]["y"], last_y), min(nodes[b]["y"], last_y), min(nodes[c]["y"], last_y)
    if (bx - ax) * (cy - ay) <= (by - ay) * (cx - ax):
        return
    numbers, counts = out.numbers, out.counts
    for node, x, y in ((a, ax, ay), (b, bx, by), (c, cx, cy)):
        if numbers[node] < 0:
            vertex = numbers[node] = counts[0]
            out.points[vertex, 0], out.points[vertex, 1] = place[0] + x * place[2], place[1] + y * place[2]
            out.points[vertex, 2] = nodes[node]["height"]
            counts[0] += 1
    triangle = counts[1]
    out.triangles[triangle, 0], out.triangles[triangle, 1] = numbers[a], numbers[b]
    out.triangles[triangle, 2] = numbers[c]
    counts[1] += 1
    for start, end, x0, x1, y0, y1 in (
        (a, b, ax, bx, ay, by),
        (b, c, bx, cx, by, cy),
        (c, a, cx, ax, cy, ay),
    ):
        if (x0 == x1 and (x0 == 0 or x0 == last_x)) or (y0 == y1 and (y0 == 0 or y0 == last_y)):
            out.borders[counts[2], 0], out.borders[counts[2], 1] = numbers[start], numbers[end]
            counts[2] += 1

"""Triangles whose vertices stand on a DEM's samples, or on the nodes of the file that it is a copy of."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from vtk_ocean.support.arrays import Bools, Floats, Ints
from vtk_ocean.support.jit import bare_kernel, in_threads, shares
from vtk_ocean.terrain.between_samples import raise_edges
from vtk_ocean.terrain.deviation import worst_deviation
from vtk_ocean.terrain.instructions import bit_count, lowest_bit

_WORTH_A_THREAD = 200_000  # corners or vertices: about half a millisecond of work
_CLOSE_ENOUGH = 0.999  # of a bound, for the bound itself to be reported as the error


@dataclass(frozen=True)
class Mesh:
    places: NDArray[Any]  # (vertices, 2): column and row, which are fractions for a file's nodes
    heights: Floats  # true metres, as float64
    triangles: Ints  # (triangles, 3), anticlockwise in columns and rows
    error: float  # no sample is further above or below it, in metres
    pixel_error: float | None = None  # nor further on screen, if there is a camera
    seams: Bools | None = None  # the vertices that other tiles may share, if their places do not tell

    @classmethod
    def on(cls, dem: Floats, corners: Ints, error: float, pixel_error: float | None = None) -> Self:
        """The mesh of triangles of sample numbers. They are replaced by vertex numbers in place.

        A bit for each sample says whether it is used, and a vertex's number is the count of bits before its
        own. That is small enough to stay in the cache, which a number for each sample would not.
        """
        parts = [corners.reshape(-1)[a:b] for a, b in shares(corners.size, _WORTH_A_THREAD)]
        found = np.zeros((len(parts), dem.size // 64 + 1), np.int64)
        in_threads(lambda thread: _mark_used(parts[thread], found[thread]), range(len(parts)))
        used, before = np.bitwise_or.reduce(found), np.zeros(found.shape[1] + 1, np.int32)
        _count_before(used, before)
        places, heights = np.empty((before[-1], 2), np.int32), np.empty(before[-1])

        def finish(thread: int) -> None:
            _renumber(parts[thread], used, before)
            start, stop = (len(used) * end // len(parts) for end in (thread, thread + 1))
            _list_vertices(dem, used, start, stop, places[before[start] :], heights[before[start] :])

        in_threads(finish, range(len(parts)))
        return cls(places, heights, corners, error, pixel_error)

    def measured(self, dem: Floats) -> Self:
        """With its true error in place of a bound. On a large mesh, a few triangles show the bound tight."""
        enough = self.error * _CLOSE_ENOUGH
        worst = (
            worst_deviation(dem, self.places, self.heights, self.triangles, enough, np.empty(0))
            if enough
            else 0.0
        )
        return self if worst > enough else replace(self, error=worst)

    def shortfalls(self, dem: Floats) -> Floats:
        """How far to raise each vertex, for the bilinear seabed to stand nowhere above the mesh."""
        rises = np.zeros(len(self.places))
        worst_deviation(dem, self.places, self.heights, self.triangles, np.inf, rises)
        raise_edges(dem, self.places, self.heights, self.triangles, rises)
        return rises

    def in_scene(self, placement: Floats) -> tuple[Floats, Ints]:
        """Points, and triangles that face up. The 3 x 4 `placement` maps (column, row, height, 1)."""
        points = np.empty((len(self.places), 3))
        parts = [slice(*share) for share in shares(len(points), _WORTH_A_THREAD)]
        in_threads(lambda part: _place(self.places[part], self.heights[part], placement, points[part]), parts)
        mirrored = placement[0, 0] * placement[1, 1] < placement[0, 1] * placement[1, 0]
        return points, np.ascontiguousarray(self.triangles[:, ::-1]) if mirrored else self.triangles


@bare_kernel
def _mark_used(corners: Ints, used: Ints) -> None:
    for index in range(len(corners)):
        used[np.uint32(corners[index] >> 6)] |= 1 << np.int64(corners[index] & 63)


@bare_kernel
def _count_before(used: Ints, before: Ints) -> None:
    for word in range(len(used)):
        before[word + 1] = before[word] + bit_count(used[word])


@bare_kernel
def _renumber(corners: Ints, used: Ints, before: Ints) -> None:
    for index in range(len(corners)):
        word, bit = np.uint32(corners[index] >> 6), np.int64(corners[index] & 63)
        corners[index] = before[word] + bit_count(used[word] & ((1 << bit) - 1))


@bare_kernel
def _list_vertices(dem: Floats, used: Ints, start: int, stop: int, places: Ints, heights: Floats) -> None:
    columns = dem.shape[1]
    vertex, row = 0, 64 * start // columns
    for word in range(start, stop):
        bits = used[word]
        while bits:
            number = 64 * word + lowest_bit(bits)
            while number >= (row + 1) * columns:
                row += 1
            column = number - row * columns
            places[vertex, 0], places[vertex, 1], heights[vertex] = column, row, dem[row, column]
            vertex += 1
            bits &= bits - 1


@bare_kernel
def _place(places: Ints, heights: Floats, placement: Floats, points: Floats) -> None:
    for vertex in range(len(places)):
        column, row = places[vertex, 0], places[vertex, 1]
        for axis in range(2):
            points[vertex, axis] = placement[axis, 0] * column + placement[axis, 1] * row + placement[axis, 3]
        points[vertex, 2] = placement[2, 2] * heights[vertex]

"""The triangles of many tiles, made on all cores and joined into one sheet."""

from collections.abc import Sequence

import numpy as np

from vtk_ocean.support.arrays import Floats, Ints
from vtk_ocean.support.jit import THREADS, in_threads
from vtk_ocean.terrain.diamonds import Table
from vtk_ocean.terrain.streaming.bintree import Output, add_triangles
from vtk_ocean.terrain.streaming.limits import Limits
from vtk_ocean.terrain.streaming.seams import joined

Part = tuple[Table, Floats, Limits]  # a tile's nodes, its place and its limits, as `add_triangles` takes them


class Triangulator:
    """It keeps its room from one mesh to the next, or each would touch other memory."""

    def __init__(self, most_in_a_tile: int) -> None:
        self._most_in_a_tile = most_in_a_tile
        self._outputs = [Output.with_room(0, most_in_a_tile) for _ in range(THREADS)]

    def mesh(self, parts: Sequence[Part]) -> tuple[Floats, Ints, Floats]:
        """Points, triangles, and the largest error that is left: in metres and in pixels."""
        ends = np.cumsum([0, *(len(nodes) for nodes, *_ in parts)])
        cuts = np.searchsorted(ends, np.linspace(0, ends[-1], THREADS + 1))
        outputs = in_threads(lambda at: self._filled(at, parts[cuts[at] : cuts[at + 1]]), range(THREADS))
        first = 0
        for out in outputs:
            out.triangles[: out.counts[1]] += first
            out.borders[: out.counts[2]] += first
            first += int(out.counts[0])
        points = np.concatenate([out.points[: out.counts[0]] for out in outputs])
        triangles = np.concatenate([out.triangles[: out.counts[1]] for out in outputs])
        borders = np.concatenate([out.borders[: out.counts[2]] for out in outputs])
        return points, joined(points, triangles, borders), np.max([out.worst for out in outputs], axis=0)

    def _filled(self, thread: int, parts: Sequence[Part]) -> Output:
        if (count := sum(len(nodes) for nodes, *_ in parts)) > len(self._outputs[thread].points):
            self._outputs[thread] = Output.with_room(2 * count, self._most_in_a_tile)
        out = self._outputs[thread]
        out.counts[:] = out.worst[:] = 0
        for part in parts:
            if len(part[0]):
                add_triangles(*part, out)
        return out

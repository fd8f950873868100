"""Triangles as half-edges: number 3 t + k leaves corner k of triangle t, anticlockwise."""

from typing import NamedTuple

import numpy as np

from vtk_ocean.support.arrays import Ints
from vtk_ocean.support.jit import bare_inline, bare_kernel

NONE = -1
_CORNERS = np.uint64(3)  # an unsigned remainder takes half as long


class Net(NamedTuple):
    starts: Ints  # each half-edge's first vertex; NONE once its triangle is gone
    twins: Ints  # the half-edge that runs the other way; NONE on the border and on the rims of holes
    leaving: Ints  # a half-edge from each vertex; NONE once it is gone

    @classmethod
    def of(cls, triangles: Ints, vertices: int) -> "Net":
        """It shares the triangles' memory."""
        starts = triangles.reshape(-1)
        net = cls(starts, np.full_like(starts, NONE), np.full(vertices, NONE, np.int32))
        _link(net, np.empty_like(starts))
        return net


@bare_inline
def next_edge(edge: int) -> int:
    return edge - 2 if np.uint64(edge) % _CORNERS == 2 else edge + 1


@bare_inline
def previous_edge(edge: int) -> int:
    return edge + 2 if np.uint64(edge) % _CORNERS == 0 else edge - 1


@bare_inline
def join(twins: Ints, edge: int, twin: int) -> None:
    twins[edge] = twin
    if twin != NONE:
        twins[twin] = edge


def by_first_corner(triangles: Ints) -> Ints:
    """The triangles in the order of their vertices, so that neighbours lie close in memory."""
    counts, ordered = np.bincount(triangles[:, 0]), np.empty_like(triangles)
    _counting_sort(triangles, np.cumsum(counts) - counts, ordered)
    return ordered


@bare_kernel
def _counting_sort(triangles: Ints, slots: Ints, ordered: Ints) -> None:
    for index in range(len(triangles)):
        first = triangles[index, 0]
        for k in range(3):
            ordered[slots[first], k] = triangles[index, k]
        slots[first] += 1


@bare_kernel
def _link(net: Net, chain: Ints) -> None:
    """Find the twins. Meanwhile, `leaving` and `chain` list the unmatched half-edges from each vertex."""
    for edge in range(len(net.starts)):
        start, other = net.starts[edge], net.leaving[net.starts[next_edge(edge)]]
        while other != NONE and (net.starts[next_edge(other)] != start or net.twins[other] != NONE):
            other = chain[other]
        if other == NONE:
            chain[edge], net.leaving[start] = net.leaving[start], edge
        else:
            net.twins[edge], net.twins[other] = other, edge
    for edge in range(len(net.starts)):
        net.leaving[net.starts[edge]] = edge

r"""The ring of a vertex's neighbours, and the patch of triangles that closes the ring without the vertex.

      2-----1          2-----1
     / \   / \        / \    |\
    3----v----0  ->  3   \   | 0      the ring of v, and one of its patches
     \ /   \ /        \   \  |/
      4-----5          4-----5
"""

from typing import Any

import numpy as np

from vtk_ocean.support.arrays import Floats, Ints
from vtk_ocean.support.jit import bare_inline
from vtk_ocean.terrain.deviation import Corner, corner
from vtk_ocean.terrain.half_edges import NONE, Net, join, next_edge, previous_edge

_LONGEST = 12  # triangles: longer rings are slow to patch, and seldom can be
ROOM = 16

Ring = Any  # a record of `_RING`, which kernels pass as one pointer
_RING = np.dtype(
    [
        ("vertex", np.int64, ROOM),  # anticlockwise
        ("x", np.int64, ROOM),
        ("y", np.int64, ROOM),
        ("z", np.float64, ROOM),
        ("outside", np.int64, ROOM),  # the twin of the edge from each vertex to the next
        ("triangle", np.int64, ROOM),
        ("apex", np.int8, (ROOM, ROOM)),  # [i, j]: the third corner of the patch's triangle on that chord
        ("stack", np.int64, (ROOM, 3)),
    ]
)


def empty_ring() -> Ring:
    return np.zeros(1, _RING)[0]


@bare_inline
def gather(net: Net, places: Ints, heights: Floats, vertex: int, ring: Ring) -> tuple[int, int]:
    """Fill the ring. Gives its size, and its number of triangles, which is one less on a border or a rim."""
    starts, twins, leaving = net
    vertices, outside, triangles = ring["vertex"], ring["outside"], ring["triangle"]
    first = edge = int(np.int64(leaving[vertex]))
    size = fan = 0
    while not size and fan < _LONGEST:
        far, back = np.uint64(next_edge(edge)), np.uint64(previous_edge(edge))
        vertices[fan], outside[fan], triangles[fan] = starts[far], twins[far], np.uint32(edge) // 3
        edge, fan = twins[back], fan + 1
        if edge == first:
            size = fan
        elif edge == NONE and twins[first] == NONE:
            vertices[fan], outside[fan], size = starts[back], NONE, fan + 1
        elif edge == NONE:  # the ring is open, so start again from its clockwise end
            while twins[first] != NONE:
                first = next_edge(twins[first])
            edge, fan = first, 0
    for i in range(size):
        ring["x"][i], ring["y"][i], ring["z"][i] = corner(places, heights, vertices[i])
    return size, fan


@bare_inline
def neighbour(ring: Ring, i: int) -> Corner:
    at = np.uint64(i)
    return ring["x"][at], ring["y"][at], ring["z"][at]


@bare_inline
def patch(net: Net, ring: Ring, size: int, fan: int) -> None:
    """Write the triangles of the ring's apexes over the old ones."""
    starts, twins, leaving = net
    vertices, outside, triangles, stack = ring["vertex"], ring["outside"], ring["triangle"], ring["stack"]
    waiting, written = push(ring, 0, 0, size - 1, outside[size - 1]), 0
    while waiting:
        waiting -= 1
        i, j, facing = (
            stack[waiting, 0],
            stack[waiting, 1],
            stack[waiting, 2],
        )  # a chord, and a half-edge on it
        if j == i + 1:
            join(twins, facing, outside[i])
            continue
        k, edge = int(np.int64(ring["apex"][i, j])), 3 * triangles[written]
        written += 1
        for side, at in enumerate((i, k, j)):
            starts[edge + side], leaving[vertices[at]] = vertices[at], edge + side
        join(twins, edge + 2, facing)
        waiting = push(ring, push(ring, waiting, i, k, edge), k, j, edge + 1)
    for unused in range(written, fan):
        starts[3 * triangles[unused]] = NONE


@bare_inline
def push(ring: Ring, waiting: int, first: int, second: int, third: int) -> int:
    """Put three numbers on the ring's stack, and give its new depth."""
    stack, at = ring["stack"], np.uint64(waiting)
    stack[at, 0], stack[at, 1], stack[at, 2] = first, second, third
    return waiting + 1

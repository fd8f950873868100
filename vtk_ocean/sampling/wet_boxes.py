"""A quick test for data all over small boxes on a grid with axes."""

import math

import numpy as np

from vtk_ocean.sampling.point_location import Axes, CellIndex, to_index
from vtk_ocean.support.arrays import Bools, Floats
from vtk_ocean.support.jit import bare_kernel

_SMALL_BOX = 6  # cells along a side: the nodes of a larger box cost more to visit than its corners to sample


def among_wet_nodes(
    index: CellIndex, before: Floats, after: Floats, x: Floats, y: Floats, half: Floats
) -> Bools:
    """Which boxes, with `half` sides (2, n), have only wet nodes in two steps' values (nodes, components)."""
    axes, wet = index.axes, np.zeros(len(x), bool)
    if axes is None or any(map(len, axes.gaps)):
        return wet
    if index.in_degrees:
        x = x - 360 * np.rint((x - (axes.x[0] + axes.x[-1]) / 2) / 360)
    sides = np.concatenate([x - half[0], x + half[0], y - half[1], y + half[1]])
    _mark_wet(axes, index.columns, before, after, sides, wet)
    return wet


@bare_kernel
def _mark_wet(axes: Axes, columns: int, before: Floats, after: Floats, sides: Floats, wet: Bools) -> None:
    """`sides` has all the boxes' west sides, then the east, the south and the north."""
    n = len(wet)
    to_index(axes.x, axes.even[0], sides[: 2 * n])
    to_index(axes.y, axes.even[1], sides[2 * n :])
    for p in range(n):
        west, east, south, north = sides[p], sides[n + p], sides[2 * n + p], sides[3 * n + p]
        inside = 0 <= west <= east < columns - 1 and 0 <= south <= north < len(axes.y) - 1
        if inside and east - west < _SMALL_BOX and north - south < _SMALL_BOX:
            total = np.float32(0)  # one dry node makes it NaN
            for row in range(int(south), int(north) + 2):
                start = row * columns
                for node in range(np.uint64(start + int(west)), np.uint64(start + int(east) + 2)):
                    total += before[node, 0] + after[node, 0]
            wet[p] = not math.isnan(total)

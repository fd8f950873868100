"""Where a straight step first leaves the water, however long the step and however thin the land.

A node stands for the water nearest to it. So a step is clear if the nodes nearest to its points are all wet,
and each is the neighbour of the one before. A short step in open water is clear at once. Any other is probed
at its end first. Where a probe is dry, or its node is no neighbour of the last, the stride is halved.

    o     x     o       o wet, x dry
      a ------> b       b's cell has not a's node for a corner, so the middle is probed too
    o     x     o
"""

import math
from typing import TypeAlias

import numpy as np

from vtk_ocean.sampling.interpolation import TOP, StepValues, is_wet
from vtk_ocean.sampling.point_location import (
    BLOCK,
    PLACES,
    TILE,
    Axes,
    CellIndex,
    Places,
    locate,
    nearest_corner,
)
from vtk_ocean.support.arrays import Floats
from vtk_ocean.support.jit import bare_inline, bare_kernel

CLEAR, OFF_GRID = -2, -1  # as obstacles; any other is the number of a dry node
_SHORTEST = 2.0**-20  # of a step: nodes this near along it are neighbours, as at a seam between cells


# The progress along each of a block's steps.
Walk: TypeAlias = np.record
WALK = np.dtype(
    [
        ("node", np.int64, BLOCK),  # nearest to where it has got; OFF_GRID if the step starts there
        ("cell", np.int64, BLOCK),  # the cell that is tried first
        ("obstacle", np.int64, BLOCK),
        ("reached", float, BLOCK),  # the share of the step that is clear
        ("stride", float, BLOCK),  # from there to the next probe or, in the end, to the obstacle
        ("unsettled", np.int64, BLOCK),
        ("x", float, BLOCK),  # of the probes
        ("y", float, BLOCK),
        ("probes", PLACES),
    ],
    align=True,
)


@bare_kernel
def start_walk(places: Places, count: int, walk: Walk) -> None:
    """Take the steps' first nodes from where their starts were located."""
    for p in range(count):
        node = np.int64(places.corners[nearest_corner(places, p), p])
        walk.node[p] = OFF_GRID if math.isnan(places.weights[0, p]) else node
        walk.cell[p] = places.cell[p]


@bare_inline
def is_water(before: StepValues, after: StepValues, node: int, depth: float) -> bool:
    return is_wet(before, node, depth) and is_wet(after, node, depth)


@bare_inline
def _is_open(data: StepValues, row: np.uint32, column: np.uint32, depth: float, sinking: float) -> bool:
    least, greatest = data.open_water[row, column, 0], data.open_water[row, column, 1]
    return (depth + abs(sinking) < greatest) & ((depth >= least) | (depth == TOP))


@bare_inline
def _stays_open(
    axes: Axes | None, index: CellIndex, before: StepValues, after: StepValues,
    node: int, dx: float, dy: float, depth: float, sinking: float,
) -> bool:  # fmt: skip
    """Whether a step from a node is short, and in open water. Only a grid with axes has that marked."""
    if axes is None:
        return False
    if not (abs(dx) < index.tile[0]) & (abs(dy) < index.tile[1]) & (node != OFF_GRID):
        return False
    row = int((node + 0.5) * (1 / index.columns))  # far quicker than a division
    i, j = np.uint32(row // TILE), np.uint32((node - row * index.columns) // TILE)
    return _is_open(before, i, j, depth, sinking) & _is_open(after, i, j, depth, sinking)


@bare_inline
def _ways_round(
    before: StepValues, after: StepValues, probes: Places, k: int, corner: int, last: int, depth: float
) -> tuple[int, int]:
    """Of the two ways round a probe's cell from the node `last` to a corner, how many are wet; and a node
    beside them. Along an edge both count. It is -1 if `last` is no corner of the cell."""
    corners = probes.corners
    left, right = int(np.int64(corners[(corner + 1) & 3, k])), int(np.int64(corners[(corner + 3) & 3, k]))
    opposite = corners[corner ^ 2, k]
    if last in (left, right) or (last == opposite and corners[2, k] == corners[3, k]):
        return 2, left
    if last != opposite:
        return -1, left
    return is_water(before, after, left, depth) + is_water(before, after, right, depth), left


@bare_kernel
def walk_steps(
    index: CellIndex, before: StepValues, after: StepValues,
    start: Floats, move: Floats, depth: Floats, precision: float, walk: Walk,
) -> None:  # fmt: skip
    """Fill the walk's `obstacle`, `reached` and `stride`, the last to within `precision` of a step."""
    node, cell, obstacle, reached, stride = walk.node, walk.cell, walk.obstacle, walk.reached, walk.stride
    unsettled, at_x, at_y, probes = walk.unsettled, walk.x, walk.y, walk.probes
    x, y, dx, dy, dz, count = start[0], start[1], move[0], move[1], move[2], 0
    for p in range(len(depth)):
        is_clear = (dx[p] == 0) & (dy[p] == 0)
        is_clear |= _stays_open(index.axes, index, before, after, node[p], dx[p], dy[p], depth[p], dz[p])
        obstacle[p], reached[p], stride[p], unsettled[count] = CLEAR, is_clear, 1.0, p
        count += not is_clear
    while count:
        for k in range(count):
            p = unsettled[k]
            share = reached[p] + stride[p]
            at_x[k], at_y[k], probes.cell[k] = x[p] + share * dx[p], y[p] + share * dy[p], cell[p]
        locate(index, at_x[:count], at_y[:count], probes)
        probed, count = count, 0
        for k in range(probed):
            p, corner = unsettled[k], nearest_corner(probes, k)
            found, met, ways = int(np.int64(probes.corners[corner, k])), CLEAR, 2
            if math.isnan(probes.weights[0, k]):
                met = OFF_GRID
            elif found != node[p]:
                if is_water(before, after, found, depth[p]):
                    ways, beside = _ways_round(before, after, probes, k, corner, node[p], depth[p])
                    met = beside if ways == 0 and stride[p] <= _SHORTEST else CLEAR
                else:
                    met = found
            if met != CLEAR and stride[p] <= precision:
                obstacle[p] = met
                continue
            if met == CLEAR and (ways == 2 or stride[p] <= _SHORTEST):
                node[p], cell[p], reached[p] = found, probes.cell[k], reached[p] + stride[p]
                stride[p] = min(2 * stride[p], 1 - reached[p])
            else:
                stride[p] /= 2
            unsettled[count] = p
            count += reached[p] < 1

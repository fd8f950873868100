"""The usual step, made quick: a short one in open water, on axes, between two fixed levels.

A step of under half a cell is nearest to no node but the corners of the cell that it starts in. If those are
wet at the levels above and below it, it meets no land, and needs no walk. And as most of its RK4 stages fall
in one cell, that cell's values are copied side by side once, so that stages are vectorised over particles.

Any other step is left to `take_step`. Which it is depends on the particle alone, and not on its batch.
"""

import math
from typing import NamedTuple

import numpy as np

from vtk_ocean.sampling.advection import RK4, Flow, Upward, to_degrees, weight_of_later
from vtk_ocean.sampling.drift.particles import Drifters, Motion, add_random_walk, next_time
from vtk_ocean.sampling.intervals import Interval
from vtk_ocean.sampling.point_location import BLOCK, PLACES, TILE, CellIndex, Places, locate
from vtk_ocean.support.arrays import Floats, Ints
from vtk_ocean.support.jit import bare_inline, bare_kernel, kernel
from vtk_ocean.support.records import new_record

_NO_NODE = 2**32 - 1


class FixedLevels(NamedTuple):
    """A field on both sides of an interval, on the same levels."""

    before: Floats  # (levels, nodes, components)
    after: Floats
    depths: Floats
    shallowest: float  # the least depth with data
    components: tuple[int, ...]  # as in `StepValues`


class FixedFlow(NamedTuple):
    cells: CellIndex
    currents: FixedLevels
    upward: FixedLevels


class _Around(NamedTuple):
    """For each particle of a block, one field's values round it."""

    node: Ints  # the first corner of the cell that they are from
    level: Ints  # the one above the particle
    limits: Floats  # (4, particles): the least and greatest depth in reach, that level's, and 1 / the spacing
    values: Floats  # (components, corners, 4, particles): above and below, before and then after


def fixed_flow(flow: Flow, upward: Upward | None) -> FixedFlow | None:
    """None if a flow has no short steps."""
    if upward is None or upward.has_own_grid or flow.before.has_floor or min(flow.cells.tile) == 0:
        return None
    currents, vertical = _fixed_levels(flow), _fixed_levels(upward.flow)
    return FixedFlow(flow.cells, currents, vertical) if currents and vertical else None


def _fixed_levels(flow: Flow) -> FixedLevels | None:
    """One of the two time steps may have been read with more levels."""
    _, before, after = flow
    if before.depths.shape[1] > 1 or after.depths.shape[1] > 1:
        return None
    depths, early, late = np.intersect1d(before.depths, after.depths, return_indices=True)
    if len(depths) < 2 or (np.diff([early, late]) != 1).any():
        return None
    shallowest = float(max(before.reach[0, 0], after.reach[0, 0]))
    values = before.values[early[0] :], after.values[late[0] :]
    return FixedLevels(*values, depths.astype(float), shallowest, before.components)


@bare_kernel
def _find_levels(depths: Floats, shallowest: float, depth: Floats, around: _Around) -> None:
    node, level, limits, _ = around
    for p in range(len(depth)):
        node[p], level[p] = _NO_NODE, 0
    for k in range(1, len(depths) - 1):
        here = depths[k]
        for p in range(len(depth)):
            level[p] += here <= depth[p]
    for p in range(len(depth)):
        above, below = depths[level[p]], depths[np.uint32(level[p] + 1)]
        limits[0, p], limits[1, p] = above if level[p] else shallowest, below
        limits[2, p], limits[3, p] = above, 1 / (below - above)


@bare_inline
def _is_between(limits: Floats, p: int, depth: float) -> bool:
    return (limits[0, p] <= depth) & (depth < limits[1, p])


@bare_kernel
def _interpolate(
    field: FixedLevels, around: _Around, places: Places, depth: Floats, later: Floats, out: Floats
) -> None:
    """Fill `out` (components, particles). It is NaN beside a dry corner, and beyond the two levels."""
    (node, level, limits, values), (before, after) = around, field[:2]
    corners, lower = places.corners, places.spare[0]
    for p in range(len(depth)):
        if corners[0, p] != node[p]:
            node[p], above, below = corners[0, p], level[p], np.uint32(level[p] + 1)
            for corner in range(4):
                at = corners[corner, p]
                for k in range(len(field.components)):
                    four = (
                        before[above, at, k],
                        before[below, at, k],
                        after[above, at, k],
                        after[below, at, k],
                    )
                    for row in range(4):
                        values[k, corner, row, p] = four[row]
    for p in range(len(depth)):
        share = max((depth[p] - limits[2, p]) * limits[3, p], 0.0)
        lower[p] = share if _is_between(limits, p, depth[p]) else np.nan
    for k in range(len(field.components)):
        total = out[k]
        for p in range(len(depth)):
            total[p] = 0.0
        for corner in range(4):
            weight, rows = places.weights[corner], values[k, corner]
            a, b, c, d = rows[0], rows[1], rows[2], rows[3]
            for p in range(len(depth)):
                early, late = a[p] + lower[p] * (b[p] - a[p]), c[p] + lower[p] * (d[p] - c[p])
                total[p] += weight[p] * (early + later[p] * (late - early))


@bare_kernel
def _advance(start: Floats, share: float, dt: Floats, velocity: Floats, at: Floats) -> None:
    """Where a share of their steps takes particles, never above the surface. The velocity is upward."""
    for axis in range(2):
        for p in range(len(dt)):
            at[axis, p] = start[axis, p] + share * dt[p] * velocity[axis, p]
    for p in range(len(dt)):
        at[2, p] = max(start[2, p] - share * dt[p] * velocity[2, p], min(start[2, p], 0.0))


def take_short_steps(
    flow: FixedFlow, interval: Interval, motion: Motion, drifters: Drifters, due: Ints
) -> Ints:
    """Move those of some particles whose step is short and in open water, in place. Gives the others."""
    return _by_blocks(flow, interval, motion, drifters, due, new_record(PLACES))


@kernel
def _by_blocks(
    flow: FixedFlow, interval: Interval, motion: Motion, drifters: Drifters, due: Ints, places: Places
) -> Ints:
    vectors, numbers, whole = np.zeros((4, 3, BLOCK)), np.zeros((12, BLOCK)), np.zeros((4, BLOCK), np.uint32)
    values = np.zeros((3, 4, 4, BLOCK), np.float32)
    start, at, velocity, mean = vectors[0], vectors[1], vectors[2], vectors[3]
    time, goal, later = numbers[0], numbers[1], numbers[2]
    around = _Around(whole[0], whole[1], numbers[4:8], values[:2])
    around_upward = _Around(whole[2], whole[3], numbers[8:], values[2:])
    half_x, half_y = flow.cells.tile[0] / (2 * (TILE - 1)), flow.cells.tile[1] / (2 * (TILE - 1))
    others, left = np.empty(len(due), np.int64), 0
    for first in range(0, len(due), BLOCK):
        chosen = due[first : first + BLOCK]
        n = len(chosen)
        x, y, depth, dt = at[0, :n], at[1, :n], at[2, :n], numbers[3, :n]
        for lane in range(n):
            own = np.uint64(chosen[lane])
            start[0, lane], start[1, lane], start[2, lane] = (
                drifters.x[own],
                drifters.y[own],
                drifters.depth[own],
            )
            time[lane] = drifters.time[own]
            goal[lane] = next_time(interval, motion, time[lane], drifters.until[own])
            dt[lane] = goal[lane] - time[lane]
        _find_levels(flow.currents.depths, flow.currents.shallowest, start[2, :n], around)
        _find_levels(flow.upward.depths, flow.upward.shallowest, start[2, :n], around_upward)
        for axis in range(3):
            for p in range(n):
                velocity[axis, p] = mean[axis, p] = 0.0
        for ahead, weight in RK4:
            _advance(start, ahead, dt, velocity, at)
            for p in range(n):
                later[p] = weight_of_later(interval, time[p] + ahead * dt[p])
            locate(flow.cells, x, y, places)
            _interpolate(flow.currents, around, places, depth, later, velocity)
            _interpolate(flow.upward, around_upward, places, depth, later, velocity[2:])
            if motion.in_degrees:
                to_degrees(y, velocity[0], velocity[1])
            for axis in range(3):
                for p in range(n):
                    mean[axis, p] += weight * velocity[axis, p]
        _advance(start, 1.0, dt, mean, at)
        if motion.diffusivity > 0:
            add_random_walk(motion, drifters, chosen, start, dt, at, velocity)
        locate(flow.cells, x, y, places)
        for lane in range(n):
            own = np.uint64(chosen[lane])
            is_short = (abs(x[lane] - start[0, lane]) < half_x) & (abs(y[lane] - start[1, lane]) < half_y)
            has_data = not math.isnan(places.weights[0, lane] + mean[2, lane])
            if is_short & has_data & _is_between(around.limits, lane, depth[lane]):
                drifters.x[own], drifters.y[own], drifters.depth[own] = x[lane], y[lane], depth[lane]
                drifters.time[own], drifters.steps[own] = goal[lane], drifters.steps[own] + 1
            else:
                others[left], left = own, left + 1
    return others[:left]

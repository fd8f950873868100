"""One step of drifting particles: RK4, then a random walk, then the land, the surface and the seabed."""

import math

from vtk_ocean.sampling.advection import (
    FIRST_STAGE,
    ONLY_UPWARD,
    STAGES,
    Flow,
    Stages,
    Upward,
    rk4,
    weight_of_later,
)
from vtk_ocean.sampling.drift.floor import SEABED, floors, stop_at_floor
from vtk_ocean.sampling.drift.particles import Drifters, Motion, add_random_walk, next_time
from vtk_ocean.sampling.interpolation import TOP
from vtk_ocean.sampling.intervals import Interval
from vtk_ocean.sampling.landfall import CLEAR, OFF_GRID, is_water, start_walk, walk_steps
from vtk_ocean.sampling.point_location import BLOCK, locate
from vtk_ocean.support.arrays import Floats, Ints
from vtk_ocean.support.jit import bare_inline, bare_kernel
from vtk_ocean.support.records import new_record

NO_VELOCITY, NO_UPWARD = -3, -5  # obstacles, besides those of a walk and the seabed
_PRECISION = 2.0**-12  # of a step: how near to land a particle stops
_ROUNDING = 1e-3  # m: a release on the seabed may lie this far below the model's float32 depth


@bare_inline
def _obstacle_at_start(flow: Flow, node: int, depth: float, missed: int) -> int:
    if node == OFF_GRID or not is_water(flow.before, flow.after, node, depth):
        return node
    return NO_UPWARD if missed & ONLY_UPWARD else NO_VELOCITY if missed & FIRST_STAGE else CLEAR


@bare_kernel
def _keep_in_water(flow: Flow, interval: Interval, drifters: Drifters, chosen: Ints, stages: Stages) -> None:
    """Stop the vertical motion at the surface and at the seabed.

    Depths count from the surface, so they grow as that rises.
    """
    n, at, places, walk = len(chosen), stages.at, stages.walk.probes, stages.walk
    if flow.before.has_floor:
        for lane, p in enumerate(chosen):
            at[0, lane], at[1, lane], places.cell[lane] = drifters.x[p], drifters.y[p], walk.cell[lane]
        locate(flow.cells, at[0, :n], at[1, :n], places)
    for lane, p in enumerate(chosen):
        if walk.reached[lane] == 0:
            continue
        depth = drifters.depth[p]
        if flow.before.has_floor:
            bed, _, _, deepening = floors(flow, places, lane, weight_of_later(interval, drifters.time[p]))
            tide = deepening * interval.rate * (drifters.time[p] - stages.time[lane])
            depth += 0.0 if math.isnan(tide) else tide
        else:
            bed = min(flow.before.reach[walk.node[lane], 2], flow.after.reach[walk.node[lane], 2])
        drifters.depth[p] = max(bed if depth > bed else depth, min(stages.start[2, lane], 0.0))


@bare_kernel
def _stop_buried(flow: Flow, interval: Interval, drifters: Drifters, chosen: Ints, stages: Stages) -> None:
    """Stop the particles that are released below a model's own seabed."""
    n, start, places, any_new = len(chosen), stages.start, stages.walk.probes, False
    for lane, p in enumerate(chosen):
        places.cell[lane], any_new = stages.walk.cell[lane], any_new | (drifters.steps[p] == 0)
    if not any_new:
        return
    locate(flow.cells, start[0, :n], start[1, :n], places)
    for lane, p in enumerate(chosen):
        bed = floors(flow, places, lane, weight_of_later(interval, stages.time[lane]))[0]
        if drifters.steps[p] == 0 and start[2, lane] > bed + _ROUNDING:
            drifters.obstacle[p] = SEABED


@bare_kernel
def _take_random_steps(
    flow: Flow, interval: Interval, drifters: Drifters, chosen: Ints, move: Floats, stages: Stages
) -> None:
    """Move particles on from where the water has left them, in no time and at their depths."""
    n, start, walk, level = len(chosen), stages.start, stages.walk, stages.at[2]
    for lane, p in enumerate(chosen):
        start[0, lane], start[1, lane], start[2, lane] = drifters.x[p], drifters.y[p], drifters.depth[p]
        stages.time[lane], stages.dt[lane], level[lane] = drifters.time[p], 0.0, TOP
        stages.places.cell[lane] = walk.cell[lane]
    locate(flow.cells, start[0, :n], start[1, :n], stages.places)
    start_walk(stages.places, n, walk)
    walk_steps(flow.cells, flow.before, flow.after, start, move, level[:n], _PRECISION, walk)
    stop_at_floor(flow, interval, stages, move, n, False, _PRECISION)
    for lane, p in enumerate(chosen):
        if drifters.obstacle[p] == CLEAR:
            drifters.x[p] += walk.reached[lane] * move[0, lane]
            drifters.y[p] += walk.reached[lane] * move[1, lane]
            drifters.obstacle[p], drifters.cells[p, 0] = walk.obstacle[lane], walk.cell[lane]


@bare_kernel
def _step_block(
    flow: Flow, upward: Upward | None, interval: Interval, motion: Motion, drifters: Drifters,
    chosen: Ints, goal: Floats, stages: Stages,
) -> None:  # fmt: skip
    n, start, move, walk, level = len(chosen), stages.start, stages.move, stages.walk, stages.at[2]
    # Over a model's own seabed, water that moves vertically follows it. Elsewhere a seabed is a wall, as it
    # always is to a random step. So there, that step is taken apart from the water's.
    has_floor = flow.before.has_floor
    follows_bed = upward is not None and has_floor
    rk4(flow, upward, upward is not None or has_floor, interval, stages, n)
    random = stages.last if follows_bed else move
    if motion.diffusivity > 0:
        for axis in range(3 if follows_bed else 0):
            for lane in range(n):
                random[axis, lane] = 0.0
        add_random_walk(motion, drifters, chosen, start, stages.dt, random, stages.at)
    for lane, p in enumerate(chosen):
        depth = start[2, lane]
        level[lane] = TOP if has_floor else max(depth + min(move[2, lane], 0.0), min(depth, 0.0))
        if stages.missed[lane] or drifters.steps[p] == 0:
            checked = depth if drifters.steps[p] == 0 and not has_floor else level[lane]
            drifters.obstacle[p] = _obstacle_at_start(flow, walk.node[lane], checked, stages.missed[lane])
            if drifters.obstacle[p] != CLEAR:
                move[0, lane] = move[1, lane] = 0.0
    walk_steps(flow.cells, flow.before, flow.after, start, move, level[:n], _PRECISION, walk)
    if has_floor:
        _stop_buried(flow, interval, drifters, chosen, stages)
        stop_at_floor(flow, interval, stages, move, n, follows_bed, _PRECISION)
    for lane, p in enumerate(chosen):
        if drifters.obstacle[p] != CLEAR:
            walk.reached[lane] = 0.0
            continue
        share, dt = walk.reached[lane], stages.dt[lane]
        drifters.x[p] += share * move[0, lane]
        drifters.y[p] += share * move[1, lane]
        drifters.depth[p] += share * move[2, lane]
        drifters.time[p] = goal[lane] if share == 1 else stages.time[lane] + share * dt
        drifters.obstacle[p], drifters.steps[p] = walk.obstacle[lane], drifters.steps[p] + 1
        drifters.cells[p, 0], drifters.cells[p, 1] = walk.cell[lane], stages.upward_places.cell[lane]
    if upward is not None:
        _keep_in_water(flow, interval, drifters, chosen, stages)
    if follows_bed and motion.diffusivity > 0:
        _take_random_steps(flow, interval, drifters, chosen, random, stages)


def take_step(
    flow: Flow, upward: Upward | None, interval: Interval, motion: Motion, drifters: Drifters, due: Ints
) -> None:
    """Move some particles by one step, in place."""
    _by_blocks(flow, upward, interval, motion, drifters, due, new_record(STAGES))


@bare_kernel
def _by_blocks(
    flow: Flow, upward: Upward | None, interval: Interval, motion: Motion, drifters: Drifters,
    due: Ints, stages: Stages,
) -> None:  # fmt: skip
    x, y, depth, time, until, _, _, _, cells = drifters
    goal = stages.goal
    for first in range(0, len(due), BLOCK):
        chosen = due[first : first + BLOCK]
        for lane, p in enumerate(chosen):
            stages.start[0, lane], stages.start[1, lane], stages.start[2, lane] = x[p], y[p], depth[p]
            stages.places.cell[lane], stages.upward_places.cell[lane] = cells[p, 0], cells[p, 1]
            stages.time[lane], goal[lane] = time[p], next_time(interval, motion, time[p], until[p])
            stages.dt[lane] = goal[lane] - time[p]
        _step_block(flow, upward, interval, motion, drifters, chosen, goal, stages)

"""One step of drifting particles: RK4, then a random walk, then the land, the surface and the seabed."""

import math

from vtk_ocean.sampling.advection import FIRST_STAGE, STAGES, Flow, Stages, Upward, rk4, weight_of_later
from vtk_ocean.sampling.drift.particles import Drifters, Motion, add_random_walk, next_time
from vtk_ocean.sampling.interpolation import TOP, StepValues
from vtk_ocean.sampling.intervals import Interval
from vtk_ocean.sampling.landfall import CLEAR, OFF_GRID, is_water, walk_steps
from vtk_ocean.sampling.point_location import BLOCK, Places, locate
from vtk_ocean.support.arrays import Floats, Ints
from vtk_ocean.support.jit import bare_inline, bare_kernel
from vtk_ocean.support.records import new_record

NO_VELOCITY, SEABED = -3, -4  # obstacles, besides those of a walk
_PRECISION = 2.0**-12  # of a step: how near to land a particle stops


@bare_inline
def _obstacle_at_start(flow: Flow, node: int, depth: float, missed: int) -> int:
    if node == OFF_GRID or not is_water(flow.before, flow.after, node, depth):
        return node
    return NO_VELOCITY if missed & FIRST_STAGE else CLEAR


@bare_inline
def _floor(data: StepValues, places: Places, lane: int) -> float:
    """The model's water depth at a point, among its wet corners."""
    total = wet = 0.0
    for corner in range(4):
        node, weight = places.corners[corner, lane], places.weights[corner, lane]
        if not math.isnan(data.values[0, node, 0] + data.reach[node, 2]):
            total, wet = total + weight * data.reach[node, 2], wet + weight
    return total / wet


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
            early, late = _floor(flow.before, places, lane), _floor(flow.after, places, lane)
            bed = early + weight_of_later(interval, drifters.time[p]) * (late - early)
            tide = (late - early) * interval.rate * (drifters.time[p] - stages.time[lane])
            depth += 0.0 if math.isnan(tide) else tide
        else:
            bed = min(flow.before.reach[walk.node[lane], 2], flow.after.reach[walk.node[lane], 2])
        drifters.depth[p] = max(bed if depth > bed else depth, min(stages.start[2, lane], 0.0))


@bare_kernel
def _step_block(
    flow: Flow, upward: Upward | None, interval: Interval, motion: Motion, drifters: Drifters,
    chosen: Ints, goal: Floats, stages: Stages,
) -> None:  # fmt: skip
    n, start, move, walk, level = len(chosen), stages.start, stages.move, stages.walk, stages.at[2]
    rk4(flow, upward, interval, stages, n)
    if motion.diffusivity > 0:
        add_random_walk(motion, drifters, chosen, start, stages.dt, move, stages.at)
    # Over a model's own seabed, water that moves vertically follows it. Elsewhere a seabed is a wall.
    follows_bed = upward is not None and flow.before.has_floor
    for lane, p in enumerate(chosen):
        depth = start[2, lane]
        level[lane] = TOP if follows_bed else max(depth + min(move[2, lane], 0.0), min(depth, 0.0))
        if stages.missed[lane] or drifters.steps[p] == 0:
            checked = depth if drifters.steps[p] == 0 else level[lane]
            drifters.obstacle[p] = _obstacle_at_start(flow, walk.node[lane], checked, stages.missed[lane])
            if drifters.obstacle[p] != CLEAR:
                move[0, lane] = move[1, lane] = 0.0
    walk_steps(flow.cells, flow.before, flow.after, start, move, level[:n], _PRECISION, walk)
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

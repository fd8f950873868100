"""Advection of particles by fourth-order Runge-Kutta (RK4), between two of the data's time steps."""

import math
from typing import NamedTuple, TypeAlias

import numpy as np

from vtk_ocean.geo.frame import GEOD
from vtk_ocean.sampling.interpolation import StepValues, fill_among_wet, hold_to_seabed, interpolate_at
from vtk_ocean.sampling.intervals import Interval
from vtk_ocean.sampling.landfall import CLEAR, WALK, start_walk, walk_steps
from vtk_ocean.sampling.outer_cells import depth_with_upward
from vtk_ocean.sampling.point_location import BLOCK, PLACES, Axes, CellIndex, Places, locate, nearest_corner
from vtk_ocean.support.arrays import Bools, Floats
from vtk_ocean.support.jit import bare_inline, bare_kernel
from vtk_ocean.support.records import new_record

_RADIANS = math.pi / 180
_EQUATOR_DEGREE, _ECCENTRICITY_SQUARED = GEOD.a * _RADIANS, GEOD.es
_COSINE_SERIES = tuple((-1) ** n / math.factorial(2 * n) for n in range(9, -1, -1))
RK4 = ((0.0, 1 / 6), (0.5, 1 / 3), (0.5, 1 / 3), (1.0, 1 / 6))  # how far ahead each stage is, and its weight
FIRST_STAGE = 1  # its bit in `Stages.missed`
ONLY_UPWARD = 1 << len(RK4)  # another bit: that stage lacked the vertical velocity alone


class Flow(NamedTuple):
    """A field on both sides of an interval."""

    cells: CellIndex
    before: StepValues
    after: StepValues


class Upward(NamedTuple):
    flow: Flow
    has_own_grid: bool  # else points are located once, for all three components


class Particles(NamedTuple):
    x: Floats
    y: Floats
    depth: Floats
    time: Floats
    end: Floats  # the time to reach
    step: Floats  # the longest RK4 step
    lost: Bools  # whether it has ever been without data


# The working arrays of a block's RK4 step. A vector's rows are along x, y and depth.
Stages: TypeAlias = np.record
STAGES = np.dtype(
    [
        ("particle", np.uint32, BLOCK),  # which one is in each lane
        ("goal", float, BLOCK),  # the time that its step must not pass
        ("start", float, (3, BLOCK)),
        ("time", float, BLOCK),
        ("dt", float, BLOCK),
        ("move", float, (3, BLOCK)),  # the result
        ("missed", np.int64, BLOCK),  # a bit for each stage that found no data
        ("at", float, (3, BLOCK)),
        ("later", float, BLOCK),
        ("velocity", float, (3, BLOCK)),
        ("last", float, (3, BLOCK)),  # the velocity of the stage before
        ("places", PLACES),
        ("upward_places", PLACES),
        ("walk", WALK),
    ],
    align=True,
)


@bare_kernel
def to_degrees(lat: Floats, u: Floats, v: Floats) -> None:
    """Metres to degrees on the ellipsoid. Unlike a call to cos, its series lets the loop be vectorised."""
    for p in range(len(lat)):
        square, cos = (lat[p] * _RADIANS) ** 2, 0.0
        for term in _COSINE_SERIES:
            cos = cos * square + term
        w = np.sqrt(1 - _ECCENTRICITY_SQUARED * (1 - cos * cos))
        u[p] *= w / (_EQUATOR_DEGREE * cos)
        v[p] *= w * w * w * (1 / (_EQUATOR_DEGREE * (1 - _ECCENTRICITY_SQUARED)))


@bare_inline
def weight_of_later(interval: Interval, time: float) -> float:
    """Rounding must not give any weight to a step that may have a gap here."""
    share = (time - interval.zero) * interval.rate
    return 0.0 if share < 1e-9 else 1.0 if share > 1 - 1e-9 else share


@bare_inline
def _to_grid_units(axes: Axes | None, in_degrees: bool, y: Floats, velocity: Floats) -> None:
    if axes is None:
        return
    if in_degrees:
        to_degrees(y, velocity[0], velocity[1])


@bare_kernel
def _fill_outer_cells(flow: Flow, upward: Flow, places: Places, stages: Stages, n: int) -> None:
    """Carry the vertical velocity, whose `places` these are, to points that have only currents."""
    held, any_held = places.spare[0, :n], False
    for p in range(n):
        held[p] = depth = stages.at[2, p]
        if math.isnan(stages.velocity[2, p]) and not math.isnan(stages.velocity[0, p]):
            node = int(stages.places.corners[nearest_corner(stages.places, p), p])
            own = int(places.corners[nearest_corner(places, p), p])
            early = depth_with_upward(flow.before, node, upward.before, own, depth)
            late = depth_with_upward(flow.after, node, upward.after, own, depth)
            held[p], any_held = early if abs(early - depth) > abs(late - depth) else late, True
    if any_held:
        fill_among_wet(upward.before, upward.after, places, held, stages.later[:n], stages.velocity[2:])


@bare_kernel
def _velocity(flow: Flow, upward: Upward | None, to_seabed: bool | None, stages: Stages, n: int) -> None:
    """Fill `stages.velocity` for the points `stages.at`."""
    x, y, depth, later = stages.at[0, :n], stages.at[1, :n], stages.at[2, :n], stages.later[:n]
    places, horizontal, sinking = stages.places, stages.velocity[:2], stages.velocity[2:]
    locate(flow.cells, x, y, places)
    interpolate_at(flow.before, flow.after, places, depth, later, horizontal)
    if to_seabed is not None and to_seabed:
        hold_to_seabed(flow.before, flow.after, places, depth, later, horizontal)
    if upward is not None:
        if upward.has_own_grid:
            places = stages.upward_places
            locate(upward.flow.cells, x, y, places)
        interpolate_at(upward.flow.before, upward.flow.after, places, depth, later, sinking)
        hold_to_seabed(upward.flow.before, upward.flow.after, places, depth, later, sinking)
        _fill_outer_cells(flow, upward.flow, places, stages, n)
        for p in range(n):
            sinking[0, p] = -sinking[0, p]
    _to_grid_units(flow.cells.axes, flow.cells.in_degrees, y, horizontal)


@bare_kernel
def rk4(
    flow: Flow, upward: Upward | None, to_seabed: bool | None, interval: Interval, stages: Stages, n: int
) -> None:
    """Work out the `move` of one step, and start its walk. A stage that finds no data repeats the stage
    before it, so a particle runs out of the data rather than gathering at its edge.

    With `to_seabed`, a point below its nearest column's seabed has the currents at that seabed. If it
    is None, the code for that is not compiled.
    """
    start, time, dt, move, missed = stages.start, stages.time, stages.dt, stages.move, stages.missed
    at, later, velocity, last = stages.at, stages.later, stages.velocity, stages.last
    axes = 2 if upward is None else 3
    for axis in range(3):
        for p in range(n):
            last[axis, p] = move[axis, p] = 0.0
    for p in range(n):
        at[2, p], missed[p] = start[2, p], 0
    for stage, (ahead, weight) in enumerate(RK4):
        for axis in range(axes):
            for p in range(n):
                at[axis, p] = start[axis, p] + ahead * interval.pace * dt[p] * last[axis, p]
        if upward is not None:
            for p in range(n):
                at[2, p] = max(at[2, p], min(start[2, p], 0.0))
        for p in range(n):
            later[p] = weight_of_later(interval, time[p] + ahead * dt[p])
        _velocity(flow, upward, to_seabed, stages, n)
        if stage == 0:
            start_walk(stages.places, n, stages.walk)
        for p in range(n):
            if math.isnan(velocity[0, p] + velocity[2, p]):
                missed[p] |= 1 << stage
                if stage == 0 and not math.isnan(velocity[0, p]):
                    missed[p] |= ONLY_UPWARD
                for axis in range(axes):
                    velocity[axis, p] = last[axis, p]
        for axis in range(axes):
            for p in range(n):
                last[axis, p] = velocity[axis, p]
                move[axis, p] += weight * velocity[axis, p]
    for axis in range(axes):
        for p in range(n):
            move[axis, p] *= interval.pace * dt[p]


def advect_rk4(flow: Flow, interval: Interval, particles: Particles) -> None:
    """Move particles, in place, to their end or the interval's exit.

    One that meets land goes just into it, and waits there.
    """
    _advect(flow, interval, particles, new_record(STAGES))


@bare_kernel
def _advect(flow: Flow, interval: Interval, particles: Particles, stages: Stages) -> None:
    """A block is refilled as its particles arrive."""
    x, y, depth, time, end, longest, lost = particles
    particle_of, goal = stages.particle, stages.goal
    start, move, dt, walk = stages.start, stages.move, stages.dt, stages.walk
    way, waiting, n = 1.0 if interval.exit > interval.entry else -1.0, 0, 0
    while True:
        while n < BLOCK and waiting < len(x):
            particle_of[n], now = waiting, way * time[waiting]
            # Unlike `and`, `&` makes no branch for the processor to mispredict.
            n += (way * interval.entry <= now) & (now < way * interval.exit) & (now < way * end[waiting])
            waiting += 1
        if n == 0:
            return
        for lane in range(n):
            p = particle_of[lane]
            start[0, lane], start[1, lane], start[2, lane], stages.time[lane] = x[p], y[p], depth[p], time[p]
            goal[lane] = way * min(way * end[p], way * interval.exit)
            dt[lane] = way * min(way * (goal[lane] - time[p]), longest[p])
        rk4(flow, None, None, interval, stages, n)
        walk_steps(flow.cells, flow.before, flow.after, start, move, start[2, :n], 1.0, walk)
        stepped, n = n, 0
        for lane in range(stepped):
            p, arrived = particle_of[lane], dt[lane] == goal[lane] - stages.time[lane]
            is_blocked = walk.obstacle[lane] != CLEAR
            share = walk.reached[lane] + walk.stride[lane] if is_blocked else 1.0
            x[p], y[p] = x[p] + share * move[0, lane], y[p] + share * move[1, lane]
            lost[p] |= is_blocked | (stages.missed[lane] > 0)
            time[p] = goal[lane] if arrived else time[p] + dt[lane]
            particle_of[n], stages.places.cell[n] = p, walk.cell[lane]
            n += (not arrived) & (time[p] != stages.time[lane])  # a step too short to count must not loop

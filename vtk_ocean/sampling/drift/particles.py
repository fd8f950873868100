"""The state of drifting particles as kernels take it, and their random walk."""

import math
from typing import NamedTuple

import numpy as np

from vtk_ocean.sampling.advection import to_degrees
from vtk_ocean.sampling.intervals import Interval
from vtk_ocean.support.arrays import Floats, Ints
from vtk_ocean.support.jit import bare_inline, bare_kernel
from vtk_ocean.support.splitmix import splitmix64


class Drifters(NamedTuple):
    x: Floats  # in the search plane
    y: Floats
    depth: Floats
    time: Floats
    until: Floats  # the time of its next row, which no step passes
    obstacle: Ints  # CLEAR while it drifts
    number: Ints  # in the whole release. Its random walk depends on that, and not on its batch.
    steps: Ints  # that it has taken
    cells: Ints  # (particles, 2): where it was last found, in the currents' grid and in that of `Upward`


class Motion(NamedTuple):
    step: float  # s, at most
    diffusivity: float  # m²/s
    seed: int
    curvature: float  # the search plane's scale is 1 + this × the squared distance from its centre
    in_degrees: bool  # that plane is longitude and latitude


@bare_inline
def next_time(interval: Interval, motion: Motion, time: float, until: float) -> float:
    """When a step ends: after its full length, at the particle's next row, or at the interval's exit."""
    way = 1.0 if interval.exit > interval.entry else -1.0
    return way * min(way * time + motion.step, way * until, way * interval.exit)


@bare_kernel
def add_random_walk(
    motion: Motion, drifters: Drifters, chosen: Ints, start: Floats, dt: Floats, move: Floats, spare: Floats
) -> None:
    """Add a normal step of variance 2 K dt each way to a block's `move`, by the Box-Muller transform."""
    east, north = spare[0], spare[1]
    for lane, p in enumerate(chosen):
        key = splitmix64(splitmix64(np.uint64(motion.seed), drifters.number[p] + 1), drifters.steps[p] + 1)
        first, second = (key >> np.uint64(32)) + 0.5, (key & np.uint64(0xFFFFFFFF)) + 0.5
        length = math.sqrt(-4 * motion.diffusivity * abs(dt[lane]) * math.log(first / 2**32))
        length *= 1 + motion.curvature * (start[0, lane] ** 2 + start[1, lane] ** 2)
        angle = 2 * math.pi * second / 2**32
        east[lane], north[lane] = length * math.cos(angle), length * math.sin(angle)
    if motion.in_degrees:
        to_degrees(start[1, : len(chosen)], east, north)
    for lane in range(len(chosen)):
        move[0, lane] += east[lane]
        move[1, lane] += north[lane]

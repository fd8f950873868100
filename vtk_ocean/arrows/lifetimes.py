"""Arrows' lifetimes. A seed point emits one arrow after another; the time alone gives which, and its age."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from vtk_ocean.arrows.arrays import SMALLEST
from vtk_ocean.arrows.seeding import SeedPoints, one_uniform
from vtk_ocean.support.arrays import Floats, Ints
from vtk_ocean.support.jit import bare_kernel
from vtk_ocean.support.splitmix import splitmix64

_GROWING = 0.15  # the part of a life spent growing in, and again shrinking out


@dataclass(frozen=True)
class LiveArrows:
    """The arrows that are alive at one time, at the places that they pass in mid-life."""

    x: Floats
    y: Floats
    key: Ints
    lifetime: Floats  # data seconds
    lived: Floats  # the part of it that is over
    size: Floats

    @classmethod
    def still(cls, seeds: SeedPoints) -> Self:
        ones = np.ones(len(seeds.x))
        return cls(seeds.x, seeds.y, seeds.key, 0 * ones, ones / 2, ones)


@dataclass(frozen=True)
class Lifetimes:
    """The seed points that a view needs, with the lifetime of their arrows in data seconds."""

    seeds: SeedPoints
    lifetime: Floats
    jitter: Floats  # the side of the square round a seed point through which its arrows pass
    size: Floats  # below 1 where the view only just needs the seed point

    def at(self, time: float) -> LiveArrows:
        """Those that have grown large enough to see."""
        rows, key = np.empty((5, len(self.size))), np.empty(len(self.size), np.uint64)
        count = _fill_alive(self.seeds, self.lifetime, self.jitter, self.size, float(time), key, *rows)
        x, y, lifetime, lived, size = rows[:, :count]
        return LiveArrows(x, y, key[:count], lifetime, lived, size)


@bare_kernel
def _fill_alive(
    seeds: SeedPoints, lifetimes: Floats, jitter: Floats, sizes: Floats, time: float,
    key: Ints, x: Floats, y: Floats, lifetime: Floats, lived: Floats, size: Floats,
) -> int:  # fmt: skip
    n = 0
    for seed in range(len(lifetimes)):
        generations = time / lifetimes[seed] + one_uniform(seeds.key[seed], 1)
        number = np.floor(generations)
        over, name = generations - number, splitmix64(seeds.key[seed], int(number))
        growing = min((0.5 - abs(over - 0.5)) * (1 / _GROWING), 1.0)
        grown = min(sizes[seed], growing * (2 - growing))
        x[n] = seeds.x[seed] + (one_uniform(name, 0) - 0.5) * jitter[seed]
        y[n] = seeds.y[seed] + (one_uniform(name, 1) - 0.5) * jitter[seed]
        key[n], lifetime[n], lived[n], size[n] = name, lifetimes[seed], over, grown
        n += grown > SMALLEST
    return n

"""Seed points for arrows: a jittered quadtree lattice, refined near the camera.

Each halving of the lattice keeps the old points (o) and adds first the diagonal ones (1), then the rest (2).
So the points are even at any density, and a camera that draws near keeps the arrows that it had.

    o 2 o
    2 1 2
    o 2 o
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from vtk_ocean.geo.regions import Bounds
from vtk_ocean.support.arrays import Floats, Ints
from vtk_ocean.support.jit import bare_inline, bare_kernel
from vtk_ocean.support.splitmix import splitmix64

_MAX_HALVINGS = 26
_NEW_SEEDS = ((1, 1), (1, 0), (0, 1))
_QUARTERS = np.array([[[0, 1, 0, 1]], [[0, 0, 1, 1]]])  # in Z order


class SeedPoints(NamedTuple):
    x: Floats
    y: Floats
    key: Ints  # names the seed point, whatever the camera
    pitch: Floats  # of the first lattice that holds the seed point
    due: Floats  # the seed point is taken where the wanted spacing is less than this


@bare_inline
def one_uniform(key: np.uint64, which: int) -> float:
    """`uniform` of a single key, for kernels."""
    return (np.uint16(key >> np.uint64(16 * which)) + 0.5) / 2**16


def uniform(key: Ints, which: int) -> Floats:
    """Uniform random numbers between 0 and 1. Each 64-bit key gives four, and `which` picks one."""
    return (key.view(np.uint16)[which::4] + 0.5) / 2**16


def seed_points_in(
    bounds: Bounds, unit: float, key: np.uint64, finest: Callable[[Floats, Floats, float], Floats], most: int
) -> SeedPoints:
    """The seed points that may be due, on lattices whose pitches are `unit` times powers of two.

    `finest(x, y, side)` is the least spacing that is wanted in squares of that side; infinite if unseen.
    Seed points come in Z order, so that neighbours share what they read of the currents.
    Halving ends at `most` squares, which only a parallel view along the surface comes to.
    """
    low, high = np.array(bounds[::2])[:, None], np.array(bounds[1::2])[:, None]
    side = unit * 2.0 ** np.ceil(np.log2((high - low).max() / unit))
    origin = (low + high - side) / 2
    squares: Ints = np.zeros((2, 1), np.int64)
    found = []
    for halving in range(_MAX_HALVINGS):
        corner = origin + squares * side
        within = ((corner <= high) & (corner + side >= low)).all(axis=0)
        x, y = corner + side / 2
        wanted = np.where(within, finest(x, y, side), np.inf)
        found.append(_new_seeds(squares.compress(wanted < side, axis=1), origin, side / 2, key, halving))
        side /= 2
        squares = (2 * squares.compress(wanted < side, axis=1)[..., None] + _QUARTERS).reshape(2, -1)
        if not 0 < squares.shape[1] <= most:
            break
    return SeedPoints(*map(np.concatenate, zip(*found, strict=True)))


def _new_seeds(squares: Ints, origin: Floats, pitch: float, key: np.uint64, halving: int) -> SeedPoints:
    """The three seed points that halving adds to each square."""
    count = 3 * squares.shape[1]
    (x, y, due), keys = np.empty((3, count)), np.empty(count, np.uint64)
    _fill_seeds(squares, origin, pitch, key, halving, x, y, keys, due)
    return SeedPoints(x, y, keys, np.full(count, pitch), due)


@bare_kernel
def _fill_seeds(
    squares: Ints, origin: Floats, pitch: float, key: np.uint64, halving: int,
    x: Floats, y: Floats, keys: Ints, due: Floats,
) -> None:  # fmt: skip
    for square in range(squares.shape[1]):
        for k in range(3):
            right, up = _NEW_SEEDS[k]
            n, i, j = 3 * square + k, 2 * squares[0, square] + right, 2 * squares[1, square] + up
            x[n], y[n] = origin[0, 0] + i * pitch, origin[1, 0] + j * pitch
            keys[n] = splitmix64(splitmix64(key, halving), (i << _MAX_HALVINGS + 1) + j)
            due[n] = pitch * np.exp2((one_uniform(keys[n], 0) + (right & up)) / 2)

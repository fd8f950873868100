"""Random numbers that depend on a key and a counter alone, so that they can be drawn in any order."""

from typing import Any

import numpy as np

from vtk_ocean.support.arrays import Ints
from vtk_ocean.support.jit import bare_inline


def _mixed(key: np.uint64, value: Any) -> Any:
    """A 64-bit hash of a key and a whole number: the finaliser of the SplitMix64 generator."""
    z = np.uint64(value) * np.uint64(0x9E3779B97F4A7C15) + key
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


splitmix64 = bare_inline(_mixed)


def keys_for(key: np.uint64, numbers: Ints) -> Ints:
    """A new key for each of some whole numbers."""
    keys: Ints = _mixed(key, numbers.astype(np.uint64))
    return keys

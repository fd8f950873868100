"""A seabed's heights at each level of its pyramid, for shading and for statistics.

A sample of level n stands for a square of 2**n of the lattice's own. Above level 0 it is their mean. Below,
it is interpolated.
"""

from itertools import product

import numpy as np

from vtk_ocean.model.dem import DemSource
from vtk_ocean.readers.bathymetry.cache import Arrays
from vtk_ocean.readers.bathymetry.sources import FileDem
from vtk_ocean.support.arrays import Bools, Floats
from vtk_ocean.support.jit import kernel
from vtk_ocean.terrain.streaming.lattice import Lattice, Samples
from vtk_ocean.terrain.streaming.store import Key, Store

SIDE = 256  # samples of a tile of means
_FROM_THE_FILE = 3  # levels up to this are made from the lattice itself, and the others from the one below


class Level(DemSource):
    """A grid in the lattice's frame."""

    def __init__(self, lattice: Lattice, store: Store, number: int, below: "Level | None") -> None:
        self._lattice, self._store, self.number, self._below = lattice, store, number, below
        self.step = 2.0**number
        self.frame, self.datum = lattice.frame, lattice.source.datum
        x, y = np.add(lattice.origin, np.multiply(lattice.spacing, (self.step - 1) / 2)).tolist()
        self.origin, self.spacing = (x, y), (lattice.spacing[0] * self.step, lattice.spacing[1] * self.step)
        widest = lattice.seabeds[lattice.aligned]
        self._dry_land = widest.dry_land_for(self) if number > 0 and isinstance(widest, FileDem) else None

    @property
    def shape(self) -> tuple[int, int]:
        rows, columns = (int(np.ceil(size / self.step)) for size in self._lattice.shape)
        return rows, columns

    def read(self, rows: slice, columns: slice) -> Floats:
        return self.samples(rows, columns).heights

    def dry_land(self, rows: slice, columns: slice) -> Bools | None:
        if self.number <= 0:
            return self.samples(rows, columns, with_dry=True).dry
        return None if self._dry_land is None else self._dry_land.within(rows, columns)

    def samples(self, rows: slice, columns: slice, with_dry: bool = False) -> Samples:
        j, i = range(self.shape[0])[rows], range(self.shape[1])[columns]
        if self.number > 0:
            return Samples(self._means(j, i), self.dry_land(rows, columns) if with_dry else None)
        # The outermost half cell lies beyond the lattice's samples, and takes its edge's heights.
        margin = int(np.ceil((1 / self.step - 1) / 2))
        y, x = (
            np.clip(np.array(part), margin, size - 1 - margin)
            for part, size in zip((j, i), self.shape, strict=True)
        )
        across, up = ((np.arange(each[0], each[-1] + 1) + 0.5) * self.step - 0.5 for each in (x, y))
        found, at = self._lattice.sample(across, up, with_dry), np.ix_(y - y[0], x - x[0])
        if found.heights.shape == (len(j), len(i)):
            return found
        return Samples(
            found.heights[at], *(None if each is None else each[at] for each in (found.dry, found.owners))
        )

    def _means(self, j: range, i: range) -> Floats:
        heights = np.empty((len(j), len(i)), np.float32)
        for row, column in product(*(range(k.start // SIDE, (k.stop - 1) // SIDE + 1) for k in (j, i))):
            tile = self._store.load(Key("means", self.number, row, column), self._build)["heights"]
            down, across = row * SIDE - j.start, column * SIDE - i.start
            part = tile[max(-down, 0) : len(j) - down, max(-across, 0) : len(i) - across]
            heights[max(down, 0) :, max(across, 0) :][: part.shape[0], : part.shape[1]] = part
        return heights

    def _build(self, key: Key) -> Arrays:
        assert self._below is not None
        side = SIDE << (self.number - self._below.number)
        finer = self._below.read(*(slice(first * side, (first + 1) * side) for first in key[2:]))
        return {"heights": _block_means(finer, side // SIDE)}


def levels_of(lattice: Lattice, store: Store) -> dict[int, Level]:
    """By their numbers: from that of the finest seabed, to one that is a single sample."""
    levels = {number: Level(lattice, store, number, None) for number in range(int(lattice.levels.min()), 1)}
    for number in range(1, lattice.top + 2):
        levels[number] = Level(lattice, store, number, levels[number - 1 if number > _FROM_THE_FILE else 0])
    return levels


@kernel
def _block_means(heights: Floats, side: int) -> Floats:
    """Of the known samples; NaN where a block has none."""
    rows, columns = heights.shape
    means = np.empty((-(-rows // side), -(-columns // side)), np.float32)
    sums, counts = np.empty(columns, np.float32), np.empty(columns, np.float32)
    for j in range(means.shape[0]):
        for column in range(columns):
            sums[column] = counts[column] = 0
        for row in range(j * side, min((j + 1) * side, rows)):
            for column in range(columns):
                is_known = not np.isnan(heights[row, column])
                sums[column] += heights[row, column] if is_known else np.float32(0)
                counts[column] += is_known
        for i in range(means.shape[1]):
            total = count = 0.0
            for column in range(i * side, min((i + 1) * side, columns)):
                total, count = total + sums[column], count + counts[column]
            means[j, i] = total / count
    return means

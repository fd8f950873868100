"""Land that is not above sea level: depressions, polders, and land that a file stores as 0.

Heights alone cannot tell it from sea, and connectedness alone would drain the Black Sea on a coarse grid. So
a patch below sea level is dry where GSHHG's mask has no water near it, unless the file speaks against that:

- it is deeper than any dry land that is joined to what it is joined to: the ocean, a lake, or nothing;
- it is so narrow that the mask may have missed it, and lies by the ocean, as a fjord or a river does.

Inland in Antarctica and Greenland, ground of any depth lies under ice, and is dry.
"""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from vtk_ocean.model.dem import Dem, DemSource
from vtk_ocean.readers.bathymetry.land_mask import COARSE, FINE, LAKE, LAND, OCEAN, LandMask, is_polar
from vtk_ocean.support.arrays import Bools, Floats
from vtk_ocean.support.notices import warn

FINE_SURVEY = FINE.cell / 10  # m between samples. Anything finer knows its water better than the mask does.
# m: below the lowest polder, the lowest basin with no lake (Turpan), and the Dead Sea's shore
LOWEST_BY_OCEAN, LOWEST_ENCLOSED, LOWEST_BY_LAKE = -30.0, -200.0, -450.0
LOWEST_HOLLOW = -10.0  # m: anything shallower that is joined to no water is no inlet, however narrow
COASTAL = 25_000.0  # m from the ocean
_MOST_TOO_DEEP = 0.1  # of a dry patch
_BLOCK, _HALO = 512, 64  # samples. Fixed blocks give every window the same answer.
_warns_of_lakes = ContextVar("warns_of_lakes", default=True)


@contextmanager
def lakes_unremarked() -> Iterator[None]:
    """For windows that nobody chose, such as the tiles of a picture of the world."""
    before = _warns_of_lakes.set(False)
    try:
        yield
    finally:
        _warns_of_lakes.reset(before)


@dataclass(eq=False)
class DryLand:
    """The dry land of one grid, found block by block as it is asked for."""

    source: DemSource
    stored_as: float | None  # the height that the file gives all its land; None to ask the mask
    _blocks: dict[tuple[int, ...], NDArray[np.uint8] | None] = field(default_factory=dict)  # packed bits
    _with_lakes: set[tuple[int, ...]] = field(default_factory=set)  # the blocks in which the mask has one

    def in_all_of(self, dem: Dem) -> Dem:
        """A copy of the source that is in memory, perhaps coarser, with its dry land."""
        return replace(dem, dry=DryLand(dem, self.stored_as).within(slice(None), slice(None)))

    def within(self, rows: slice, columns: slice) -> Bools | None:
        if self.stored_as is not None:
            heights = self.source.read(rows, columns)
            dry = (heights > self.stored_as - 1e-3) & (heights <= 0)
            return dry if dry.any() else None
        j, i = range(self.source.shape[0])[rows], range(self.source.shape[1])[columns]
        dry, may_be_lake = np.zeros((len(j), len(i)), bool), False
        for corner in itertools.product(*(range(k.start // _BLOCK * _BLOCK, k.stop, _BLOCK) for k in (j, i))):
            if corner not in self._blocks:
                found = self._block(*corner)
                self._blocks[corner] = None if found is None else np.packbits(found, axis=1)
            may_be_lake |= corner in self._with_lakes
            if (packed := self._blocks[corner]) is not None:
                block = np.unpackbits(packed, axis=1).view(bool)
                down, across = corner[0] - j.start, corner[1] - i.start
                part = block[max(-down, 0) : len(j) - down, max(-across, 0) : len(i) - across]
                dry[max(down, 0) :, max(across, 0) :][: part.shape[0], : part.shape[1]] = part
        if may_be_lake and _warns_of_lakes.get() and self._is_inland_water(j, i, dry):
            warn(
                "This water is a lake, but its depths count from sea level. For true depths give "
                "`vertical_offset`: minus the height of the lake's surface.",
                once_for=self,
            )
        return dry if dry.any() else None

    def _is_inland_water(self, rows: range, columns: range, dry: Bools) -> bool:
        """Whether a window has water, and no ocean near it."""
        (x, y), (dx, dy) = self.source.origin, self.source.spacing
        bounds = np.array(
            [x + dx * columns.start, x + dx * columns.stop, y + dy * rows.start, y + dy * rows.stop]
        )
        region = self.source.frame.region(tuple(bounds + COASTAL * np.array([-1, 1, -1, 1])))
        if COARSE.has(OCEAN, region) or not COARSE.has(LAKE, region):
            return False
        heights = self.source.read(slice(rows.start, rows.stop), slice(columns.start, columns.stop))
        return bool(((heights < 0) & ~dry).any())

    def _block(self, row: int, column: int) -> Bools | None:
        source = self.source
        (x, y), (dx, dy) = source.origin, source.spacing
        j, i = (
            range(max(first - _HALO, 0), min(first + _BLOCK + _HALO, size))
            for first, size in zip((row, column), source.shape, strict=True)
        )
        east, north = x + dx * np.array(i), y + dy * np.array(j)
        region = source.frame.region((east[0], east[-1], north[0], north[-1]))
        if COARSE.has(LAKE, region):
            self._with_lakes.add((row, column))
        if not COARSE.has(LAND, region):
            return None
        heights = source.read(slice(j.start, j.stop), slice(i.start, i.stop))
        if not (heights <= 0).any():
            return None
        if source.frame.is_lonlat:
            places = source.frame.to_native(east, 0.0)[0], source.frame.to_native(0.0, north)[1][:, None]
        else:
            places = source.frame.to_lonlat(east, north[:, None])
        dry = _weighed(heights, (dy, dx), COARSE, places)
        if dry.any() and min(dx, dy) < COARSE.cell:
            dry = _weighed(heights, (dy, dx), FINE, places)
        dry = dry[row - j.start :, column - i.start :][:_BLOCK, :_BLOCK]
        return dry if dry.any() else None


def _weighed(
    heights: Floats, spacing: tuple[float, float], mask: LandMask, places: tuple[Floats, Floats]
) -> Bools:
    """Which samples are dry, by the rules above."""
    from scipy import ndimage

    def near(marked: Bools, metres: float, at_least: int = 1) -> Bools:
        sides = [2 * max(round(metres / step), at_least) + 1 for step in spacing]
        return np.asarray(ndimage.maximum_filter(marked, sides))

    classes, low = mask.at(*places), heights <= 0
    doubtful = np.nonzero(low & (classes == LAND))
    inland = low & ~near(classes != LAND, mask.cell)
    basins, patches = (ndimage.label(marked, np.ones((3, 3)))[0] for marked in (low, inland))
    basin, patch, height = basins[doubtful], patches[doubtful], heights[doubtful]

    def basin_has(marked: Bools) -> Bools:
        return np.bincount(basins[marked], minlength=basin.max(initial=0) + 1)[basin] > 0

    def patch_share(marked: Bools) -> Floats:
        return np.bincount(patch, marked)[patch] / np.bincount(patch)[patch]

    by_ocean, by_lake = basin_has(classes == OCEAN), basin_has(classes == LAKE)
    too_deep = height < np.select([by_ocean, by_lake], [LOWEST_BY_OCEAN, LOWEST_BY_LAKE], LOWEST_ENCLOSED)
    coastal = near(classes == OCEAN, COASTAL)
    coastal[[0, -1]] = coastal[:, [0, -1]] = True  # the ocean may lie just beyond
    is_wide = patch_share(~near(~low, mask.cell, at_least=0)[doubtful]) > 0
    is_hollow = ~(by_ocean | by_lake | np.isin(basin, basin[height < LOWEST_HOLLOW]))
    is_inlet = ~is_wide & basin_has(coastal)
    dry = np.zeros_like(low)
    is_shallow = (patch_share(too_deep) < _MOST_TOO_DEEP) | (by_lake & ~by_ocean)
    dry[doubtful] = is_hollow | ((patch > 0) & ~is_inlet & is_shallow)
    dry[doubtful] = near(dry, 2 * mask.cell)[doubtful] & ~too_deep  # out to the mask's own shore
    if (polar := is_polar(*places)).any():
        dry |= low & polar & ~near(classes != LAND, COASTAL)
    return dry

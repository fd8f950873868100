"""The vertical velocity at the surface and the seabed, for models on fixed levels that give none there.

It is zero. NEMO and MITgcm write that, but they write land as zero too.
"""

from dataclasses import dataclass, replace

import numpy as np

from vtk_ocean.geo.frame import wrap_longitude
from vtk_ocean.geo.regions import Region
from vtk_ocean.model.field import FieldSource, Levels
from vtk_ocean.model.grid import Grid
from vtk_ocean.readers.fields.levels import FixedLevels
from vtk_ocean.readers.fields.scalars.source import FileScalar
from vtk_ocean.readers.fields.source import FileField
from vtk_ocean.sampling.derived import DerivedSource
from vtk_ocean.support.arrays import Floats

_OFF_CENTRE = 0.25  # of a cell's thickness or width: how far from its middle a value may lie


def with_boundaries(upward: FileScalar, currents: FileField) -> FieldSource:
    """MOM's levels are the cells' bottoms. Those of NEMO, MITgcm and POP are their tops."""
    faces, middles = upward.vertical, currents.vertical
    if not (isinstance(faces, FixedLevels) and isinstance(middles, FixedLevels)):
        return upward
    if min(upward.level_count, currents.level_count) < 2:
        return upward
    if _are_tops(faces.depth, middles.depth) and _has_same_cells(upward.grid, currents.grid):
        return OnCellTops(upward, currents)
    first = faces.depth[0]
    if first == 0:
        return ZeroAtSurface(upward, 0) if upward.zero_is_land else upward
    is_bottom = first < middles.depth[1] and abs(middles.depth[0] / first - 0.5) < _OFF_CENTRE
    return ZeroAtSurface(upward, 1) if is_bottom else upward


def _are_tops(faces: Floats, middles: Floats) -> bool:
    """Whether each level lies just above the currents' of the same number. One more may lie under all."""
    count = len(faces)
    if count > len(middles) + 1:
        return False
    below, above = np.append(middles, np.inf)[:count], np.append(-np.inf, middles)[:count]
    return bool(((above < faces) & (faces < below)).all())


def _has_same_cells(grid: Grid, other: Grid) -> bool:
    """A C grid's centres may have been found from its faces, so the places need not be quite the same."""
    if grid.shape != other.shape:
        return False
    (lon, lat), (other_lon, other_lat) = grid.places(), other.places()
    apart = np.hypot(wrap_longitude(lon - other_lon) if grid.geographic else lon - other_lon, lat - other_lat)
    return bool(np.nanmedian(apart) <= _OFF_CENTRE * np.nanmedian(np.hypot(np.diff(lon), np.diff(lat))))


@dataclass(eq=False)
class OnCellTops(DerivedSource):
    """A zero counts as a value on any face of a cell with currents. A column's lowest face is given one."""

    basis: FileScalar
    currents: FileField

    def __post_init__(self) -> None:
        super().__post_init__()
        self.name, self.label, self.units = self.basis.name, self.basis.label, self.basis.units
        self._with_zeros = replace(self.basis, zero_is_land=False)

    def cropped(self, region: Region) -> FieldSource:  # type: ignore[override]
        return with_boundaries(self.basis.cropped(region), self.currents.cropped(region))

    def read(self, step: int, levels: slice = slice(None)) -> Levels:
        start, stop, _ = levels.indices(self.level_count)
        first = max(start - 1, 0)
        (values,), depth, floor = self._with_zeros.read(step, slice(first, stop))
        cells = self.currents.read(step, slice(first, stop)).components[0]
        is_wet = np.zeros((len(values) + 1, *values.shape[1:]), bool)
        is_wet[1 : len(cells) + 1] = np.isfinite(cells)
        above, below = is_wet[:-1], is_wet[1:]
        values[(values == 0) & ~above & ~below] = np.nan
        values[1:][(above & ~below)[1:] & np.isnan(values[1:]) & np.isfinite(values[:-1])] = 0
        return Levels((values[start - first :],), depth[start - first :], floor)


@dataclass(eq=False)
class ZeroAtSurface(DerivedSource):
    """A top level at depth 0, which is zero wherever it has no value and the next level has one."""

    added: int  # 1 if the basis lacks that level, or else 0

    def __post_init__(self) -> None:
        super().__post_init__()
        self.name, self.label, self.units = self.basis.name, self.basis.label, self.basis.units
        self.level_count += self.added

    def levels_between(self, shallowest: float, deepest: float) -> slice:
        start, stop, _ = self.basis.levels_between(shallowest, deepest).indices(self.basis.level_count)
        return slice(start and start + self.added, stop + self.added)

    def read(self, step: int, levels: slice = slice(None)) -> Levels:
        start, stop, _ = levels.indices(self.level_count)
        if start > 0:
            return self.basis.read(step, slice(start - self.added, stop - self.added))
        (values,), depth, floor = self.basis.read(step, slice(max(stop, 2) - self.added))
        if self.added:
            values, depth = np.insert(values, 0, np.nan, axis=0), np.append(0.0, depth)
        values[0][np.isnan(values[0]) & np.isfinite(values[1])] = 0
        return Levels((values[:stop],), depth[:stop], floor)

"""The vertical velocity at the surface, for models on fixed levels that give none there. It is zero."""

from dataclasses import dataclass

import numpy as np

from vtk_ocean.model.field import FieldSource, Levels
from vtk_ocean.readers.fields.levels import FixedLevels
from vtk_ocean.readers.fields.scalars.source import FileScalar
from vtk_ocean.readers.fields.source import FileField
from vtk_ocean.sampling.derived import DerivedSource

_OFF_CENTRE = 0.25  # of the top cell's thickness: how far from its middle the currents' level may lie


def up_to_surface(upward: FileScalar, currents: FileField) -> FieldSource:
    """MOM's first level is the top cell's bottom. In NEMO and MITgcm, a rigid lid's zero looks like land."""
    faces, middles = upward.vertical, currents.vertical
    if not (isinstance(faces, FixedLevels) and isinstance(middles, FixedLevels)):
        return upward
    if min(upward.level_count, currents.level_count) < 2:
        return upward
    first = faces.depth[0]
    if first == 0:
        return ZeroAtSurface(upward, 0) if upward.zero_is_land else upward
    is_bottom = first < middles.depth[1] and abs(middles.depth[0] / first - 0.5) < _OFF_CENTRE
    return ZeroAtSurface(upward, 1) if is_bottom else upward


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

"""What every gridded variable looks like to the rest of the package, whatever its model or file."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Literal, NamedTuple

from vtk_ocean.geo.regions import Region
from vtk_ocean.geo.timeline import Timeline
from vtk_ocean.model.grid import Grid
from vtk_ocean.support.arrays import Floats

# What a lone level is the value of: its own depth; the water above it too, as in a surface product whose
# nominal depth is 15 m; or the whole water column, as a depth average is.
StandsFor = Literal["level", "surface", "column"]


class Levels(NamedTuple):
    """Some levels of one time step, top first."""

    components: tuple[Floats, ...]  # each float32 (levels, *grid.shape); NaN on land and in gaps
    depth: Floats  # true metres below the surface: (levels,), or like a component if they follow the seabed
    floor: Floats | None = None  # the model's own water depth (*grid.shape), where it has one


class FieldSource(ABC):
    """A variable of one or more components, read on demand. `sampling.field.Field` interpolates it.

    A surface-only variable has one level, at depth 0.
    """

    grid: Grid
    timeline: Timeline
    level_count: int
    name = "field"
    label = "Field"  # for a legend
    units = ""
    component_count = 1
    is_vector = False  # its first two components point to true east and north
    stands_for: StandsFor = "level"
    shows_land: bool | None = None  # whether nodes that never have data are land; None if it does not say

    @property
    def paths(self) -> list[Path]:
        """The files that it is read from."""
        return []

    @abstractmethod
    def read(self, step: int, levels: slice = slice(None)) -> Levels:
        """Read one time step. Nothing is cached here."""

    @abstractmethod
    def levels_between(self, shallowest: float, deepest: float) -> slice:
        """The levels that are needed to interpolate anywhere between two depths."""

    @abstractmethod
    def cropped(self, region: Region) -> "FieldSource":
        """The part that covers a region. If there is none, the error gives both extents."""


class CurrentSource(FieldSource):
    """The horizontal current, towards true east and north."""

    name = "current"
    label = "Current"
    units = "m/s"
    component_count = 2
    is_vector = True

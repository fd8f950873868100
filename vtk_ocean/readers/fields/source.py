"""A field that is read from files, one time step at a time."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from vtk_ocean.errors import FileError
from vtk_ocean.geo.regions import Region
from vtk_ocean.model.field import FieldSource, Levels
from vtk_ocean.model.grid import Grid
from vtk_ocean.readers.cf import names
from vtk_ocean.readers.cf.flags import BAD, meanings, quality_flags
from vtk_ocean.readers.cf.masks import is_land, left_dry, still_side
from vtk_ocean.readers.dataset import Selection, Variable
from vtk_ocean.readers.fields.layers.columns import top_first
from vtk_ocean.readers.fields.levels import Vertical
from vtk_ocean.readers.fields.lone_level import stands_for
from vtk_ocean.readers.fields.series import Series, StoredStep
from vtk_ocean.readers.formats.handles import files_kept_open
from vtk_ocean.readers.grids.base import FileGrid
from vtk_ocean.readers.report import ReadReport
from vtk_ocean.support.arrays import Bools, Floats

_RADAR = re.compile(r"\b(hf|high.frequency)[ _-]?radar|\b(codar|wera|seasonde|hfr(net)?)\b", re.IGNORECASE)


@dataclass(eq=False)
class FileField(FieldSource):
    """Variables on one grid, each a component. A subclass may say how stored values become true ones."""

    file_grid: FileGrid
    series: Series
    vertical: Vertical
    level_dims: tuple[str | None, ...]  # of each variable
    mask: Variable | None
    report: ReadReport

    def __post_init__(self) -> None:
        self.timeline, self.level_count = self.series.timeline, len(self.vertical.order)
        self.component_count = len(self.series.models)
        self.stands_for = stands_for(self.series.models[0], self.vertical)
        if flags := quality_flags(self.series.models[0]):
            self.report.facts["quality_flags"] = [flag.name for flag in flags]
        about = self.series.models[0].dataset.text
        if self.mask is not None or any(_RADAR.search(about(name)) for name in ("title", "source")):
            self.shows_land = self.mask is not None

    @property
    def grid(self) -> Grid:  # type: ignore[override]
        return self.file_grid.nodes

    @property
    def paths(self) -> list[Path]:
        datasets = (step.variable.dataset for steps in self.series.steps for step in steps)
        return list(dict.fromkeys(dataset.path for dataset in datasets if dataset.path))

    def cropped(self, region: Region) -> Self:
        part = self.file_grid.require_part(region, f"The {self.name} {self.series.models[0]}")
        return replace(self, file_grid=part)

    def levels_between(self, shallowest: float, deepest: float) -> slice:
        least, greatest = self._level_ranges
        above, below = np.flatnonzero(greatest <= shallowest), np.flatnonzero(least >= deepest)
        stop = int(below[0]) + 1 if below.size else self.level_count
        return slice(min(int(above[-1]), stop - 1) if above.size else 0, stop)

    @cached_property
    def _level_ranges(self) -> tuple[Floats, Floats]:
        with files_kept_open():
            return self.vertical.ranges(self.file_grid)

    def read(self, step: int, levels: slice = slice(None)) -> Levels:
        with files_kept_open():
            stored = self.series.checked(step)
            needed = slice(None) if self.vertical.moves else levels
            components = self.true_values(stored, needed)
            depth, floor = self.vertical.depths(self.file_grid, stored[0], needed)
            dry = ~np.isfinite(sum(components)) | self._land(stored[0], components, needed)
            dry |= self._flagged_as_bad(stored, needed)
        for component in components:
            component[dry] = np.nan
        found = Levels(components, depth, floor)
        return top_first(found, levels) if self.vertical.moves else found

    def true_values(self, stored: tuple[StoredStep, ...], levels: slice) -> tuple[Floats, ...]:
        """Each component as (levels, *nodes), in the field's units."""
        return tuple(
            self.file_grid.read(step.variable, self.selection(step, number, levels)).reshape(
                -1, *self.grid.shape
            )
            for number, step in enumerate(stored)
        )

    def selection(self, step: StoredStep, number: int, levels: slice) -> Selection:
        """Where one of the variables keeps a time step's levels."""
        dim = self.level_dims[number]
        return {**step.at, dim: self.vertical.order[levels]} if dim else step.at

    def _flagged_as_bad(self, stored: tuple[StoredStep, ...], levels: slice) -> Bools:
        bad = np.zeros((), bool)
        for number, step in enumerate(stored):
            for flag in quality_flags(step.variable):
                if not flag.spans(self.file_grid.sizes) and len(self.file_grid.node_sizes) > 1:
                    raise FileError(f"{flag} flags values on a C grid's faces. Apply it, and remove it.")
                values = self.file_grid.read(flag, self.selection(step, number, levels))
                for meaning, where in meanings(flag, values.reshape(-1, *self.grid.shape), {}):
                    bad = bad | where if BAD.search(meaning) else bad
        return bad

    def _land(self, step: StoredStep, components: tuple[Floats, ...], levels: slice) -> Bools:
        """The model's land, the nodes that have no place, and what the tide has left dry."""
        land = np.zeros(self.grid.shape, bool) if self.grid.on_axes else np.isnan(self.grid.lon)
        if self.mask is not None:
            land = land | is_land(self.mask, self.file_grid.read(self.mask, self._mask_levels(step, levels)))
        elif (unexplained := step.variable.dataset.named("mask")) and unexplained.spans(self.file_grid.sizes):
            in_use = np.logical_or.reduce(sum(map(np.abs, components)) > 0)
            land |= still_side(self.file_grid.read(unexplained), in_use)
        return land | left_dry(step.variable.dataset, self.file_grid, step.at)

    def _mask_levels(self, step: StoredStep, levels: slice) -> Selection:
        """NEMO's and MITgcm's masks have levels too. Of one that has other levels, only the top is used."""
        assert self.mask is not None
        count = step.variable.sizes.get(self.level_dims[0] or "")
        dims = [dim for dim in self.mask.long_dims if dim not in self.file_grid.sizes]
        is_alike = len(dims) == 1 and self.mask.sizes[dims[0]] == count and not names.is_time(dims[0])
        is_top_first = self.vertical.order[0] == 0 or dims == [self.vertical.dim]
        return {dims[0]: self.vertical.order[levels]} if is_alike and is_top_first else {}

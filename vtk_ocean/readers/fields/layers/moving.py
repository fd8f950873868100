"""Layers that move, and may be empty in places: by their heights, their thicknesses or their interfaces."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from vtk_ocean.readers.fields.layers.companions import Companion, Water, tide_at
from vtk_ocean.readers.fields.layers.following import HIGHEST_TIDE, upright
from vtk_ocean.readers.fields.levels import Vertical
from vtk_ocean.readers.fields.series import StoredStep
from vtk_ocean.readers.grids.base import FileGrid
from vtk_ocean.support.arrays import Floats, Ints

THINNEST = 0.005  # m. MOM6 and HYCOM keep a vanished layer a millimetre thick, with any current in it.


@dataclass(frozen=True)
class MovingLevels(Vertical):
    """Whole columns are read, in the file's order, and an empty layer's depth is NaN."""

    moves: ClassVar[bool] = True

    def ranges(self, grid: FileGrid) -> tuple[Floats, Floats]:
        return np.zeros(len(self.order)), np.full(len(self.order), np.inf)


@dataclass(frozen=True)
class DatumLevels(MovingLevels):
    """Levels at fixed heights, which the tide may leave dry. CF's sigma over z has sigma layers on top."""

    height: Floats  # NaN for a sigma layer
    sigma: Floats
    critical_depth: float
    surface: Companion | None
    water: Water | None

    def depths(self, grid: FileGrid, step: StoredStep, levels: slice) -> tuple[Floats, Floats | None]:
        if self.water:
            floor, tide = self.water.read(grid, step)
        else:
            floor, tide = np.full(grid.nodes.shape, np.inf, np.float32), tide_at(self.surface, grid, step)
        height, sigma = upright(self.height, floor), upright(np.abs(self.sigma), floor)
        depth = np.where(
            np.isnan(height), sigma * (np.minimum(floor, self.critical_depth) + tide), tide - height
        )
        # A level stands for the water halfway to its neighbours, so it is wet if any of that is.
        apart = np.abs(np.diff(depth, axis=0))
        half = np.fmax(*(np.insert(apart, end, 0, axis=0) for end in (0, len(apart)))) / 2
        is_wet = (depth + half >= 0) & (depth - half <= floor + tide) & (floor + tide > THINNEST)
        if not np.isnan(self.height).any() and len(depth) > 1:
            top, second = np.argsort(-self.height)[:2]
            reaches_datum = 1.5 * self.height[top] - 0.5 * self.height[second] > -1
            if reaches_datum:  # it is the model's top layer, which rises with the tide
                depth[top] = np.minimum(depth[top], depth[second] / 2)
        return np.where(is_wet, np.maximum(depth, 0), np.nan), floor + tide if self.water else None

    def describe(self) -> str:
        count = int(np.isnan(self.height).sum())
        heights = f"{len(self.order) - count} levels at fixed heights"
        return f"{count} sigma layers over {heights}" if count else heights


@dataclass(frozen=True)
class StoredLevels(MovingLevels):
    source: Companion
    source_dim: str | None
    picks: Ints  # the source's index of each of the field's levels

    def column(self, grid: FileGrid, step: StoredStep | None) -> Floats:
        """All of the source's levels, in its own unit."""
        values = self.source.read(grid, step, {self.source_dim or "": slice(None)})
        return values.reshape(-1, *grid.nodes.shape)


@dataclass(frozen=True)
class HeightLevels(StoredLevels):
    """A variable holds each level's height, or its depth."""

    is_height: bool  # above a datum. A depth is below the surface already.
    ends_at_surface: bool
    is_halfway: bool  # whether each value lies between its level and the one before, as in SCHISM's prisms
    surface: Companion | None
    water: Water | None

    def depths(self, grid: FileGrid, step: StoredStep, levels: slice) -> tuple[Floats, Floats | None]:
        depth = self.column(grid, step) * self.source.metres
        if self.is_height or (depth < 0).sum() > (depth > 0).sum():
            depth = -depth
        depth = _steadily_deeper(depth)
        if self.is_height and self.surface:
            depth += tide_at(self.surface, grid, step)
        elif self.ends_at_surface and len(depth) > 1:
            top = np.fmin.reduce(depth)
            depth -= np.where(top < HIGHEST_TIDE, top, 0)
        floor = np.maximum(np.add(*self.water.read(grid, step)), 0) if self.water else None
        if floor is not None:  # a dry node, or what a model has left under its seabed
            depth[(floor <= THINNEST) | (depth > 2 * floor + HIGHEST_TIDE)] = np.nan
        if self.ends_at_surface and len(depth) > 1:
            depth[:, np.isfinite(depth).sum(axis=0) < 2] = np.nan
        if self.is_halfway:
            depth = (depth + np.insert(depth[:-1], 0, np.nan, axis=0)) / 2
        return np.maximum(depth[self.picks], 0), floor

    def describe(self) -> str:
        what = "heights" if self.is_height else "depths"
        return f"{len(self.order)} levels, at the {what} in {self.source.name}"


@dataclass(frozen=True)
class ThicknessLevels(StoredLevels):
    """Each value lies in the middle of its layer or, as NEMO's upward velocity does, at the top."""

    metres: float  # in the source's unit
    is_top_first: bool
    share: float  # of its layer that is above a value
    mask: Companion | None  # for a model that gives thicknesses under its seabed too

    def depths(self, grid: FileGrid, step: StoredStep, levels: slice) -> tuple[Floats, Floats]:
        down = slice(None, None, 1 if self.is_top_first else -1)
        thickness = np.nan_to_num(self.column(grid, step)) * self.metres
        bottom = np.cumsum(thickness[down], axis=0)[down]
        is_wet = thickness > THINNEST
        if self.mask:
            is_wet &= self.mask.read(grid, step, {self.source_dim or "": slice(None)}) > 0.5
        depth = np.where(is_wet, bottom - (1 - self.share) * thickness, np.nan)
        return depth[self.picks], np.where(is_wet, bottom, 0).max(axis=0)

    def describe(self) -> str:
        return f"{len(self.order)} layers, of the thicknesses in {self.source.name}"


@dataclass(frozen=True)
class InterfaceLevels(StoredLevels):
    """Each value lies halfway between two interfaces."""

    lacks_surface: bool  # HYCOM gives only the depth of each layer's bottom

    def depths(self, grid: FileGrid, step: StoredStep, levels: slice) -> tuple[Floats, Floats]:
        interfaces = self.column(grid, step) * self.source.metres
        if self.lacks_surface:
            depth = np.insert(np.abs(interfaces), 0, 0, axis=0)
        else:
            is_up = is_stated_up(self.source) or (interfaces < 0).sum() > (interfaces > 0).sum()
            depth = -interfaces if is_up else interfaces
            depth = depth - np.fmin.reduce(depth)
        above, below = depth[self.picks], depth[self.picks + 1]
        # A top layer that has been picked out stands for the surface.
        middle = (above + below) / 2 if len(self.picks) > 1 else np.where(above > 0, (above + below) / 2, 0)
        return np.where(np.abs(below - above) > THINNEST, middle, np.nan), np.fmax.reduce(depth)

    def describe(self) -> str:
        return f"{len(self.order)} layers, between the interfaces in {self.source.name}"


def is_stated_up(source: Companion) -> bool:
    model = source.model
    return model.text("positive") == "up" or "altitude" in model.standard_name or "height" in model.long_name


def _steadily_deeper(depth: Floats) -> Floats:
    """NaN for the levels that are no deeper than one above them, as those under a model's seabed may be."""
    steps = np.diff(depth, axis=0)
    top_first = depth if (steps > 0).sum() >= (steps < 0).sum() else depth[::-1]
    top_first[1:][top_first[1:] <= np.fmax.accumulate(top_first[:-1], axis=0)] = np.nan
    return depth

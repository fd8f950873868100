"""Heights on an even grid in the scene: in memory (`Dem`), or read by windows (`DemSource`)."""

from abc import ABC, abstractmethod
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from vtk_ocean.geo.between_frames import moved_grid
from vtk_ocean.geo.frame import Frame
from vtk_ocean.model.bilinear import bilinear
from vtk_ocean.model.cells import Cells
from vtk_ocean.model.exaggeration import MOST_SUGGESTED, nearest_round_factor
from vtk_ocean.support.arrays import Bools, Floats

DRY_HEIGHT = 1.0  # m: what dry land below sea level counts as, wherever the question is "land or water?"


class DemSource(ABC):
    """A grid of heights that may be larger than memory. Rows go up the scene's y, columns along its x."""

    origin: tuple[float, float]  # scene x and y of the first sample, m
    spacing: tuple[float, float]  # both positive, m
    frame: Frame
    datum: str | None  # what the heights are measured from, with any offset given; None if not stated
    is_resampled: ClassVar[bool] = False  # the samples are only a copy for pictures, and `cells` is the truth

    @property
    @abstractmethod
    def shape(self) -> tuple[int, int]:
        """Rows and columns."""

    @abstractmethod
    def read(self, rows: slice, columns: slice) -> Floats:
        """True heights in metres, up from sea level, NaN where unsurveyed. The slices have no step."""

    def cells(self, bounds: tuple[float, float, float, float]) -> Cells:
        """The file's own nodes and cells: at least all that reach into scene bounds (x0, x1, y0, y1).

        A source that `is_resampled` gives them, and routes, probes and meshes are then held to them.
        `Cells.between` makes them of scattered soundings.
        """
        raise NotImplementedError

    @property
    def cell_window(self) -> float:
        """Under how many samples to ask for `cells` at once, where only some of those are needed."""
        return 1024 * 1024

    def dry_land(self, rows: slice, columns: slice) -> Bools | None:
        """The samples that are land although they are not above sea level; None if there is none."""
        return None

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """Scene x0, x1, y0, y1 of the outermost samples."""
        (x, y), (dx, dy), (rows, columns) = self.origin, self.spacing, self.shape
        return x, x + dx * (columns - 1), y, y + dy * (rows - 1)

    @property
    def width(self) -> float:
        """The longer side, in scene metres."""
        x0, x1, y0, y1 = self.bounds
        return max(x1 - x0, y1 - y0)

    @property
    def columns_round_the_world(self) -> int:
        """After how many columns a global grid repeats itself; 0 for any other grid."""
        period = self.frame.period / self.spacing[0]
        return round(period) if abs(period - round(period)) < 0.1 and round(period) <= self.shape[1] else 0

    def in_frame(self, frame: Frame) -> Self:
        """The same samples in another frame of the same map."""
        other = copy(self)
        other.origin, other.spacing = moved_grid(self.frame, frame, self.origin, self.spacing)
        other.frame = frame
        for placed in (
            "_lifted",
            "member_bounds",
            "_all_cells",
            "_shore",
        ):  # what subclasses have worked out in the old one
            vars(other).pop(placed, None)
        return other

    def window(self, rows: slice = slice(None), columns: slice = slice(None)) -> "Dem":
        """A part at full resolution, in the same frame."""
        row, column = rows.indices(self.shape[0])[0], columns.indices(self.shape[1])[0]
        origin = (self.origin[0] + column * self.spacing[0], self.origin[1] + row * self.spacing[1])
        heights, dry = self.read(rows, columns), self.dry_land(rows, columns)
        return Dem(heights, origin, self.spacing, self.frame, self.datum, dry)

    def to_index(self, x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
        """The fractional column and row of scene points."""
        return (
            (np.asarray(x, float) - self.origin[0]) / self.spacing[0],
            (np.asarray(y, float) - self.origin[1]) / self.spacing[1],
        )


@dataclass(eq=False)
class Dem(DemSource):
    """Heights in memory. Between its samples the seabed is bilinear."""

    heights: Floats
    origin: tuple[float, float] = (0.0, 0.0)
    spacing: tuple[float, float] = (1.0, 1.0)
    frame: Frame = field(default_factory=Frame)
    datum: str | None = None
    dry: Bools | None = None  # the samples that are land although they are not above sea level

    @property
    def shape(self) -> tuple[int, int]:
        return self.heights.shape[0], self.heights.shape[1]

    def read(self, rows: slice, columns: slice) -> Floats:
        return self.heights[rows, columns]

    def dry_land(self, rows: slice, columns: slice) -> Bools | None:
        return None if self.dry is None else self.dry[rows, columns]

    @property
    def emerged(self) -> "Dem":
        """The same with its dry land lifted out of the water, so that all below zero is sea."""
        return self if self.dry is None else self._lifted

    @cached_property
    def _lifted(self) -> "Dem":
        assert self.dry is not None
        return replace(self, heights=np.where(self.dry, np.float32(DRY_HEIGHT), self.heights), dry=None)

    @cached_property
    def height_range(self) -> tuple[float, float]:
        """The lowest and the highest sample; NaN if there is none."""
        return float(np.fmin.reduce(self.heights, axis=None)), float(np.fmax.reduce(self.heights, axis=None))

    def height_at(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """True heights at scene points; NaN outside the grid, and where a sample that counts is a hole."""
        return np.asarray(bilinear(self.heights, *self.to_index(x, y)))

    def suggested_exaggeration(self) -> float:
        """A round factor from 1 up that makes the relief about a twelfth of the scene's width.

        It is less where the scene would be taller than a third of its width, or much of it steeper than 45°.
        """
        stride = max(1, max(self.shape) // 512)
        heights = self.heights[::stride, ::stride]
        slopes = np.abs(np.diff(heights, axis=1)) / (stride * self.spacing[0])
        if not np.isfinite(slopes).any():
            return 1.0
        low, high = np.nanpercentile(heights, [0.5, 99.5])
        from_sea_level = max(high, 0) - min(low, 0)
        inverse = max(
            12 * (high - low) / self.width, 3 * from_sea_level / self.width, np.nanpercentile(slopes, 95)
        )
        return nearest_round_factor(min(1 / inverse, MOST_SUGGESTED)) if high > low else 1.0

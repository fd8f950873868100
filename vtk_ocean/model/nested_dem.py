"""A DEM with finer grids inset in it, as surveys lie in a regional grid."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from vtk_ocean.geo.frame import Frame
from vtk_ocean.model.dem import Dem
from vtk_ocean.support.arrays import Floats


@dataclass(eq=False, kw_only=True)
class NestedDem(Dem):
    """Its `heights` are the outer grid's, but `height_at` is that of the finest inset that has data."""

    insets: tuple[Dem, ...]  # finest last
    _shared: dict[str, Floats] = field(default_factory=dict)  # with its copies in other frames

    @property
    def stacked(self) -> Floats:
        """All the insets' rows in one array, for kernels: finest first, and padded with NaN."""
        if "stacked" not in self._shared:
            width = max((inset.shape[1] for inset in self.insets), default=0)
            padded = [
                np.pad(each.heights, [(0, 0), (0, width - each.shape[1])], constant_values=np.nan)
                for each in self.insets[::-1]
            ]
            self._shared["stacked"] = np.vstack([np.empty((0, width), np.float32), *padded])
        return self._shared["stacked"]

    def height_at(self, x: ArrayLike, y: ArrayLike) -> Floats:
        x, y = np.broadcast_arrays(x, y)
        heights = np.array(super().height_at(x, y))
        for inset in self.insets:
            x0, x1, y0, y1 = inset.bounds
            if (inside := (x0 <= x) & (x <= x1) & (y0 <= y) & (y <= y1)).any():
                finer = inset.height_at(x[inside], y[inside])
                heights[inside] = np.where(np.isnan(finer), heights[inside], finer)
        return heights

    def in_frame(self, frame: Frame) -> Self:
        other = super().in_frame(frame)
        other.insets = tuple(inset.in_frame(frame) for inset in self.insets)
        return other


def insets_of(dem: Dem) -> tuple[Dem, ...]:
    return dem.insets if isinstance(dem, NestedDem) else ()

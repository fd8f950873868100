"""A streamed seabed's heights as the last picture had them, for what is placed on it or hidden by it."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from vtk_ocean.geo.frame import Frame
from vtk_ocean.model.dem import Dem
from vtk_ocean.support.arrays import Floats


@dataclass(eq=False, kw_only=True)
class DrawnDem(Dem):
    """Its `heights` are those of a coarse copy, but `height_at` is as fine as the picture."""

    drawn_at: Callable[[Frame, Floats, Floats], Floats]  # at points (n,) of a frame; NaN where none was drawn

    @classmethod
    def of(cls, copy: Dem, drawn_at: Callable[[Frame, Floats, Floats], Floats]) -> Self:
        return cls(**{each.name: getattr(copy, each.name) for each in fields(copy)}, drawn_at=drawn_at)

    def height_at(self, x: ArrayLike, y: ArrayLike) -> Floats:
        heights = super().height_at(x, y)
        drawn = self.drawn_at(self.frame, *(np.ravel(at) for at in np.broadcast_arrays(x, y)))
        return np.where(np.isnan(drawn), heights.ravel(), drawn).reshape(heights.shape)

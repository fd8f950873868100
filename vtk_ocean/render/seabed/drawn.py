"""A streamed seabed's heights as the last picture had them, for what is placed on it or hidden by it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from vtk_ocean.model.dem import Dem
from vtk_ocean.render.seabed.dem_textures import DemTextures
from vtk_ocean.support.arrays import Floats


@dataclass(eq=False, kw_only=True)
class DrawnDem(Dem):
    """Its `heights` are those of the copy, but `height_at` gives those of the pages in view."""

    textures: DemTextures

    def height_at(self, x: ArrayLike, y: ArrayLike) -> Floats:
        heights = super().height_at(x, y)
        if (atlas := vars(self.textures).get("atlas")) is None:  # nothing has been drawn
            return heights
        placement = self.textures.pages.pyramid.placement(self.frame)
        places = ((np.asarray(at, float) - placement[k, 3]) / placement[k, k] for k, at in enumerate((x, y)))
        columns, rows = np.broadcast_arrays(*places)
        drawn = atlas.heights_at(columns.ravel(), rows.ravel()).reshape(heights.shape)
        return np.where(np.isnan(drawn), heights, drawn)

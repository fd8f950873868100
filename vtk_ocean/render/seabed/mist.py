"""What to draw where nothing is surveyed: in the DEM's holes, and past its rim.

Next to open water the sea goes on. Next to land, or to a shore that a land mask has cut off, there is mist.
"""

import numpy as np
from numpy.typing import NDArray

from vtk_ocean.model.dem import Dem
from vtk_ocean.render.textures import as_bytes
from vtk_ocean.support.arrays import Floats

_TEXELS = 144
_SAMPLES = 128  # along each side of the DEM
_MOST_EDGE_SAMPLES = 512
_SHORE_DEPTH, _SHORE_SHARE = 15.0, 0.08  # a hole next to water shallower than both may be masked land


def mist_texels(dem: Dem) -> NDArray[np.uint8]:
    """Over the whole plane, with a place `p` half sizes from the centre at `p / (1 + |p|)`.

    Red is how much of the survey's nearest edge is land or shore, and green how much is land.
    Blue is the root of half the distance to that edge, in halves of the DEM's width.
    """
    rows, columns = (np.linspace(0, side - 1, _SAMPLES).round().astype(int) for side in dem.shape)
    heights = dem.heights[np.ix_(rows, columns)]
    holes = np.pad(np.isnan(heights), 1)
    by_hole = holes[:-2, 1:-1] | holes[2:, 1:-1] | holes[1:-1, :-2] | holes[1:-1, 2:]
    on_rim = np.pad(np.zeros((_SAMPLES - 2, _SAMPLES - 2), bool), 1, constant_values=True)
    edge = np.argwhere((by_hole | on_rim) & ~np.isnan(heights))
    if not len(edge):
        return np.zeros((2, 2, 4), np.uint8)
    j, i = np.random.default_rng(0).permutation(edge)[:_MOST_EDGE_SAMPLES].T
    land = heights[j, i] > 0
    shore = by_hole[j, i] & (heights[j, i] > max(-_SHORE_DEPTH, _SHORE_SHARE * dem.height_range[0]))

    squeezed = (np.arange(_TEXELS) + 0.5) / _TEXELS * 2 - 1
    places, along = squeezed / (1 - np.abs(squeezed)), np.linspace(-1, 1, _SAMPLES)
    across, up = np.ptp(np.reshape(dem.bounds, (2, 2)), axis=1) / dem.width
    dx, dy = (((places[:, None] - along[n]) * side).astype(np.float32) for n, side in ((i, across), (j, up)))
    kinds = np.c_[land | shore, land, np.ones_like(land)].astype(np.float32)
    return as_bytes([_row_of_texels(np.sqrt(dx**2 + row**2), kinds) for row in dy])


def _row_of_texels(distances: Floats, kinds: Floats) -> Floats:
    """From the distances (texels, edge samples). A row at a time stays in the processor's cache."""
    nearest = distances.min(axis=-1, keepdims=True)
    sums = np.exp((nearest - distances) / (0.025 + np.minimum(0.1 * nearest, 0.12))) @ kinds
    return np.hstack([sums[:, :2] / sums[:, 2:], np.sqrt(nearest / 2), np.ones_like(nearest)])

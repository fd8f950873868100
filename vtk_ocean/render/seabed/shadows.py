"""Cast shadows, as a texture whose rows run away from the light.

Along a row, a point is in shadow if it lies under the ray that grazes some point before it. So one running
maximum finds them all.

    light  .
            ' .
          /\\    ' .
    _____/  \\ shadow ' ._____
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from vtk_ocean.model.dem import Dem
from vtk_ocean.render.textures import ByteTexture, as_bytes
from vtk_ocean.support.arrays import Floats
from vtk_ocean.support.jit import in_threads

_TEXELS = 640  # along a side
_BANDS = 32  # of rows, each of which stays in the processor's cache
_ELEVATIONS = np.radians([14, 20, 27])  # of the light: their shadows together have a soft edge
_SOFTNESS = 0.6  # texels below the grazing ray at which a shadow is full


def shadow_uniforms(dem: Dem, light: Floats, seabed_gain: float) -> dict[str, Any]:
    """What `seabed.glsl` reads. The seabed casts shadows as if it were as steep as it is shaded."""
    away = -light[:2] / np.hypot(*light[:2])
    axes = np.array([away, (-away[1], away[0])])
    bounds = np.reshape(dem.bounds, (2, 2))
    sides = np.abs(axes) @ np.ptp(bounds, axis=1)
    along, across = np.outer(sides, (np.arange(_TEXELS) + 0.5) / _TEXELS - 0.5)
    x, y = (
        middle + along * step + across[:, None] * aside
        for middle, step, aside in zip(bounds.mean(axis=1), *axes, strict=True)
    )
    rays = np.tan(_ELEVATIONS)[:, None, None] * along

    def band(places: Floats) -> NDArray[np.uint8]:
        heights = dem.height_at(*places) * dem.frame.exaggeration
        raised = np.where(heights < 0, seabed_gain * heights, heights) + rays
        below = np.fmax.accumulate(raised, axis=-1) - raised
        return as_bytes(np.fmin(np.fmax(below * _TEXELS / (_SOFTNESS * sides[0]), 0), 1).mean(axis=0))

    texels = np.concatenate(in_threads(band, np.split(np.array([x, y]), _BANDS, axis=1)))
    return {"shadowMap": ByteTexture(texels, mipmaps=False), "toShadow": (axes / sides[:, None]).T.ravel()}

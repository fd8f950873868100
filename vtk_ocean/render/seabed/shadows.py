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

from vtk_ocean.model.dem import Dem
from vtk_ocean.render.textures import ByteTexture, as_bytes
from vtk_ocean.support.arrays import Floats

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
    bands = map(dem.height_at, np.split(x, _BANDS), np.split(y, _BANDS))
    heights = np.concatenate(list(bands)) * dem.frame.exaggeration
    z = np.where(heights < 0, seabed_gain * heights, heights)
    shadow = np.zeros(z.shape)
    for slope in np.tan(_ELEVATIONS):
        raised = z + slope * along
        below = np.fmax.accumulate(raised, axis=1) - raised
        shadow += np.fmin(np.fmax(below * _TEXELS / (_SOFTNESS * sides[0]), 0), 1)
    to_texture = axes / sides[:, None]
    return {
        "shadowMap": ByteTexture(as_bytes(shadow / len(_ELEVATIONS)), mipmaps=False),
        "toShadow": to_texture.T.ravel(),
    }

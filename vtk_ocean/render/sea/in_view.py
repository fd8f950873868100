"""What a camera can see, so that the sea's shaders leave out the rest.

`from_clip` is the matrix from clip coordinates to points that are measured from the eye.
"""

from typing import Any

import numpy as np

from vtk_ocean.model.waves import Waves
from vtk_ocean.render.lighting import WATER_INDEX
from vtk_ocean.support.arrays import Floats

WHOLE_SCREEN = (0.0, 1.0, 2.0)  # an `upperEdge` for `screen_vertex.glsl`
_OVERLAP = 0.01  # of half the screen
_RIPPLE_SLOPE = 0.1  # its standard deviation, for `ripples=1`
_STEEPEST = 3.0  # standard deviations
_ON_NEAR_PLANE = np.array([(x, y, -1, 1) for x in np.linspace(-1, 1, 9) for y in np.linspace(-1, 1, 9)])


def horizon_line(from_clip: Floats) -> tuple[float, float, float]:
    """The `upperEdge` just above which every ray rises, and so meets the surface."""
    across, up, rise = from_clip[2, 0], from_clip[2, 1], from_clip[2, 3] - from_clip[2, 2]
    angle, gradient = np.arctan2(up, across), max(np.hypot(across, up), 1e-6 * abs(rise))
    return np.cos(angle), np.sin(angle), _OVERLAP - rise / gradient


def sees_snells_window(from_clip: Floats, waves: Waves, ripples: float) -> bool:
    """Whether the steepest facet would let the highest ray in the picture out into the air."""
    rays = _ON_NEAR_PLANE @ from_clip[:3].T
    from_zenith = np.arctan2(np.hypot(rays[:, 0], rays[:, 1]), rays[:, 2]).min()
    tilt = np.arctan(_STEEPEST * np.sqrt(np.sum(slopes_of(waves) ** 2) / 2 + (_RIPPLE_SLOPE * ripples) ** 2))
    return bool(from_zenith - tilt < np.arcsin(1 / WATER_INDEX))


def sees_past_rim(uniforms: dict[str, Any], reach: float) -> bool:
    """Whether a ray of a perspective view may meet the waves anywhere but over the DEM."""
    rays, eye = _ON_NEAR_PLANE @ uniforms["fromClip"][:3].T, uniforms["eye"]
    if rays[:, 2].max() >= 0 or eye[2] <= reach:
        return True
    places = eye[:2] - np.multiply.outer([eye[2] - reach, eye[2] + reach], rays[:, :2] / rays[:, 2:])
    return bool((np.abs(places - uniforms["middle"]) >= uniforms["halfSize"]).any())


def slopes_of(waves: Waves) -> Floats:
    """Each wave's greatest slope, before exaggeration."""
    return waves.amplitudes * np.linalg.norm(waves.wavenumbers, axis=1)

"""What a camera under water can see, so that the sea's shaders leave out the rest.

`from_clip` is the matrix from clip coordinates to points that are measured from the eye.
"""

import numpy as np

from vtk_ocean.model.waves import Waves
from vtk_ocean.render.lighting import WATER_INDEX
from vtk_ocean.support.arrays import Floats

WHOLE_SCREEN = (0.0, 1.0, 2.0)  # an `upperEdge` for `screen_vertex.glsl`
_OVERLAP = 0.01  # of half the screen
_STEEPEST_RIPPLE = 0.3  # for `ripples=1`: about three standard deviations of their slope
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
    tilt = np.arctan(slopes_of(waves).sum() + _STEEPEST_RIPPLE * ripples)
    return bool(from_zenith - tilt < np.arcsin(1 / WATER_INDEX))


def slopes_of(waves: Waves) -> Floats:
    """Each wave's greatest slope, before exaggeration."""
    return waves.amplitudes * np.linalg.norm(waves.wavenumbers, axis=1)

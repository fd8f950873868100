"""What a streamed mesh is held to, and how many pixels an error covers.

Seen from above, a height hardly moves a point on screen where the camera looks straight down on it. So the
bound for the picture's corners is tightened for each box, which spares most of a map-like view's triangles.
"""

from typing import NamedTuple, Self

import numpy as np

from vtk_ocean.geo.view import View
from vtk_ocean.settings.terrain import TerrainSettings
from vtk_ocean.support.arrays import Floats
from vtk_ocean.support.jit import bare_inline, bare_kernel
from vtk_ocean.terrain.frustum import Box, Frustum, frustum_of, pixels_in


class Limits(NamedTuple):
    frustum: Frustum
    # (2, 3), of (column, row, 1): the pixels right and up that a metre of height moves a point, times the
    # square of its depth. That does not depend on the point's own height.
    sway: Floats
    pixel_error: float
    max_error: float
    coast: bool

    @classmethod
    def of(cls, view: View, placement: Floats, mirrored: bool, settings: TerrainSettings) -> Self:
        """`placement` is the 3 x 4 matrix from (column, row, true height, 1) to the scene."""
        frustum, axes = frustum_of(view, placement, mirrored), view.basis @ placement
        axes[:, 3] -= view.basis @ view.eye
        depth = axes[2] if view.parallel_scale is None else np.array([0.0, 0.0, 0.0, 1.0])
        sway = view.focal_length * (axes[:2, 2:3] * depth - axes[:2] * depth[2])
        max_error = np.inf if settings.max_error is None else float(settings.max_error)
        coast = settings.keep_coastline is not False
        return cls(frustum, np.delete(sway, 2, axis=1), float(settings.pixel_error), max_error, coast)


@bare_inline
def pixels_for(limits: Limits, box: Box, error: float, across: float) -> float:
    """The most that an error in metres, or a coast so many cells across, covers in a box; -1 out of sight."""
    frustum, sway, (x, y, reach, _, _) = limits.frustum, limits.sway, box
    per_depth = pixels_in(frustum, box, 1.0, 0.0)
    right = abs(sway[0, 0] * x + sway[0, 1] * y + sway[0, 2]) + (abs(sway[0, 0]) + abs(sway[0, 1])) * reach
    up = abs(sway[1, 0] * x + sway[1, 1] * y + sway[1, 2]) + (abs(sway[1, 0]) + abs(sway[1, 1])) * reach
    per_metre = min(frustum.per_metre, np.sqrt(right * right + up * up) * per_depth)
    return per_depth * max(error * per_metre, limits.coast * across * frustum.per_cell) if per_depth else -1.0


@bare_kernel
def pixels_for_tile(limits: Limits, box: Box, error: float, across: float) -> float:
    return pixels_for(limits, box, error, across)

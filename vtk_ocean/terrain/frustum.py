"""A view in the DEM's own columns, rows and true heights, and how large things there are on screen."""

from typing import NamedTuple

import numpy as np

from vtk_ocean.errors import SettingError
from vtk_ocean.geo.view import View
from vtk_ocean.support.arrays import Floats
from vtk_ocean.support.jit import bare_inline
from vtk_ocean.terrain.instructions import larger

_NEARNESS = 4  # an eye's last plane, after its frustum's four sides: minus the depth
_NEAREST = 1e-9  # a depth for what touches the eye: finite, so that a budget can still rank it

Box = tuple[float, float, float, float, float]  # its middle column and row, half its side, its bottom and top


class Frustum(NamedTuple):
    """Plain numbers for a kernel. With no planes, there is no camera."""

    planes: Floats = np.empty((0, 5, 4))  # (eye, plane, coefficient): positive on the side that is seen
    per_metre: float = 0.0  # the most pixels that a metre of height covers, at depth 1
    per_cell: float = 0.0  # and that a cell covers across the ground
    side: float = 0.0  # of the water that the camera is on: 1 above, -1 below


def frustum_of(view: View, placement: Floats, mirrored: bool) -> Frustum:
    """`placement` is the 3 x 4 matrix from (column, row, true height, 1) to the scene."""
    if not np.linalg.norm(np.cross(np.subtract(view.focus, view.eye), view.up)) > 0:
        raise SettingError("The camera looks nowhere, or along its own view-up. Give it another view-up.")
    axes = view.basis @ placement  # to right, up and depth
    axes[:, 3] -= view.basis @ view.eye
    perspective = view.parallel_scale is None
    depth = axes[2] if perspective else np.array([0.0, 0.0, 0.0, 1.0])
    half = np.array(view.size) / 2 / view.focal_length
    low, high = half * np.subtract(view.centre, 1), half * np.add(view.centre, 1)
    sides = [*(axes[:2] - np.outer(low, depth)), *(np.outer(high, depth) - axes[:2])]
    planes = np.array([*sides, -depth])
    eyes = [planes, planes * (1, 1, -1, 1)] if mirrored else [planes]

    # A step moves a point by (right - u * depth, up - v * depth) / its new depth, where (u, v) is the
    # point's place on screen. That is largest in a corner.
    corners = np.array([(u, v) for u in (low[0], high[0]) for v in (low[1], high[1])])
    moves = view.focal_length * (axes[:2, :3] - corners[:, :, None] * depth[:3])
    per_metre = np.linalg.norm(moves[:, :, 2], axis=1).max()
    per_cell = np.linalg.norm(moves[:, :, :2], ord=2, axis=(1, 2)).max()
    return Frustum(np.array(eyes), float(per_metre), float(per_cell), float(np.sign(view.eye[2])))


@bare_inline
def pixels_in(frustum: Frustum, box: Box, size: float, negligible: float) -> float:
    """The most pixels that something in a box covers, for any eye that may see it; 0 if that is negligible.

    `size` is its pixels at depth 1.
    """
    pixels = 0.0
    for eye in range(len(frustum.planes)):
        pixels = larger(pixels, size / depth_of(frustum, eye, box))
    return pixels if pixels > negligible else 0.0


@bare_inline
def depth_of(frustum: Frustum, eye: int, box: Box) -> float:
    """The least depth at which one of a frustum's eyes may see into a box; infinite if it cannot.

    Depth along the line of sight is what perspective divides by; distance from the eye would break the bound
    near the picture's edges.
    """
    (planes, _, _, side), (x, y, reach, low, high) = frustum, box
    # The surface reflects only what is on the camera's side of it.
    seen, furthest = (eye == 0) | (larger(side * low, side * high) >= 0), 0.0
    for plane in range(_NEARNESS + 1):
        seen &= furthest >= 0
        a, b = planes[eye, plane, 0], planes[eye, plane, 1]
        c, d = planes[eye, plane, 2], planes[eye, plane, 3]
        furthest = a * x + b * y + (abs(a) + abs(b)) * reach + larger(c * low, c * high) + d
    return larger(-furthest, _NEAREST) if seen else np.inf

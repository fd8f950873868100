"""Between a renderer's pixels and the scene. Picks are made on the DEM, so they never depend on the mesh."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from vtkmodules.vtkRenderingCore import vtkRenderer

from vtk_ocean.convert.cameras import view_of
from vtk_ocean.geo.view import View
from vtk_ocean.model.dem import Dem
from vtk_ocean.model.drawn_dem import DrawnDem
from vtk_ocean.route.seabed_profile import SeabedProfile
from vtk_ocean.support.arrays import Floats

_STEPS = 128  # of each search along the ray; three searches narrow it two million times


def point_under(renderer: vtkRenderer, dem: Dem | None, position: ArrayLike) -> Floats | None:
    """Scene x, y and exaggerated z of the seabed or land at a pixel of the window; None if there is none.

    With no DEM, it is the point at sea level.
    """
    start, direction = _ray(renderer, position)
    if dem is None:
        return start - direction * start[2] / direction[2] if direction[2] * start[2] < 0 else None
    dem, exaggeration = replace(dem, dry=None), dem.frame.exaggeration  # dry land at its true height
    low, high = np.multiply(dem.height_range, exaggeration)
    box = np.reshape([*dem.bounds, low - 1e-3, high + 1e-3], (3, 2))
    walls = np.sort((box - start[:, None]) / np.where(direction == 0, 1e-30, direction)[:, None])
    near = (
        walls[:, 0].max() if renderer.GetActiveCamera().GetParallelProjection() else max(walls[:, 0].max(), 0)
    )
    far = walls[:, 1].min()
    for _ in range(3):
        if not near < far:
            return None
        reach = np.linspace(near, far, _STEPS + 1)
        if isinstance(dem, DrawnDem):  # its detail is finest near the eye, and may be a world deep
            reach = near + (far - near) * np.append(0, np.geomspace(1e-7, 1, 32 * _STEPS))
        x, y, z = (start + reach[:, None] * direction).T
        if isinstance(dem, DrawnDem):
            hits = np.flatnonzero((dem.height_at(x, y) * exaggeration >= z)[1:])
        else:
            hits = np.flatnonzero(SeabedProfile(dem, x, y).rise_above(z / exaggeration) >= 0)
        if not len(hits):
            return None
        near, far = reach[hits[0] : hits[0] + 2]
    x, y, _ = start + far * direction
    return np.array([x, y, dem.height_at(x, y) * exaggeration])


def point_in_focus(renderer: vtkRenderer, position: ArrayLike) -> Floats:
    """What a pixel of the window shows at the distance of the camera's focus."""
    start, direction = _ray(renderer, position)
    return start + direction * renderer.GetActiveCamera().GetDistance()


def pixels_of(renderer: vtkRenderer, points: ArrayLike) -> Floats:
    """Where scene points (n, 3) are in the window, from its bottom left; NaN for those behind the camera."""
    view = _view(renderer)
    seen = (np.reshape(points, (-1, 3)) - view.eye) @ view.basis.T
    depth = 1.0 if view.parallel_scale else np.where(seen[:, 2:] > 0, seen[:, 2:], np.nan)
    return _axis_pixel(renderer, view) + view.focal_length * seen[:, :2] / depth


def _ray(renderer: vtkRenderer, position: ArrayLike) -> tuple[Floats, Floats]:
    view = _view(renderer)
    aside = (np.asarray(position, float) - _axis_pixel(renderer, view)) / view.focal_length @ view.basis[:2]
    eye, forward = np.array(view.eye), view.basis[2]
    return (eye + aside, forward) if view.parallel_scale else (eye, forward + aside)


def _view(renderer: vtkRenderer) -> View:
    return view_of(renderer.GetActiveCamera(), renderer.GetSize())


def _axis_pixel(renderer: vtkRenderer, view: View) -> Floats:
    return renderer.GetOrigin() + np.multiply(view.size, np.subtract(1, view.centre)) / 2

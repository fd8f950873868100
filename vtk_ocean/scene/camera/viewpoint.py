"""A camera as people describe it: the point that it looks at, and its heading, tilt and distance."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from vtk_ocean.errors import SettingError
from vtk_ocean.geo.frame import Frame
from vtk_ocean.geo.view import View
from vtk_ocean.model.dem import Dem
from vtk_ocean.render.framing import basis_of, up_of
from vtk_ocean.support.arrays import Floats


@dataclass(frozen=True)
class Lens:
    """A parallel view at some distance shows as much as a perspective one shows there."""

    size: tuple[int, int]
    view_angle: float
    is_parallel: bool
    standoff: float  # scene metres that a parallel camera stands back, to be outside the scene

    @property
    def tangent(self) -> float:
        return float(np.tan(np.radians(self.view_angle / 2)))


@dataclass(frozen=True, eq=False)
class Viewpoint:
    focus: Floats  # scene x, y and z
    heading: float  # a true bearing, at the focus
    tilt: float  # degrees below the horizontal
    distance: float  # scene metres

    @classmethod
    def of(cls, view: View, frame: Frame) -> Self:
        """That of any level camera."""
        right, _, forward = view.basis
        east, north = np.linalg.solve(_jacobian(frame, view.focus), (-right[1], right[0]))
        distance = float(np.linalg.norm(np.subtract(view.focus, view.eye)))
        if view.parallel_scale is not None:
            distance = view.parallel_scale / float(np.tan(np.radians(view.view_angle / 2)))
        heading, tilt = np.degrees([np.arctan2(east, north), np.arctan2(-forward[2], np.hypot(*forward[:2]))])
        return cls(np.array(view.focus), float(heading), float(tilt), distance)

    def view(self, frame: Frame, lens: Lens) -> View:
        basis = basis_of(facing(frame, self.focus, self.heading), self.tilt)
        eye = self.focus - basis[2] * (self.distance + lens.standoff * lens.is_parallel)
        scale = self.distance * lens.tangent if lens.is_parallel else None
        return View(tuple(eye), tuple(self.focus), up_of(basis), lens.size, lens.view_angle, scale)

    def keywords(self, frame: Frame) -> dict[str, Any]:
        """As `set_camera` takes it. Rounding drops only the noise of the arithmetic."""
        lon, lat = frame.to_lonlat(*self.focus[:2])
        look_at = round(float(lon), 12), round(float(lat), 12), round(-self.focus[2] / frame.exaggeration, 7)
        return {
            "look_at": tuple(float(each) + 0.0 for each in look_at),
            "heading": round(self.heading, 9) % 360,
            "tilt": round(self.tilt, 9),
            "distance": round(self.distance, 6),
        }


def facing(frame: Frame, place: Floats, heading: float) -> Floats:
    """The unit x and y of a true bearing at a place."""
    direction = _jacobian(frame, place) @ (np.sin(np.radians(heading)), np.cos(np.radians(heading)))
    return direction / np.hypot(*direction)


def target_in(extent: Dem, look_at: Sequence[float], named: str = "`look_at`") -> Floats:
    """The scene point at a longitude, a latitude and perhaps a depth. One far from the data is refused."""
    lon, lat, depth = [*look_at, 0.0][:3]
    frame, (low, high) = extent.frame, np.reshape(extent.bounds, (2, 2)).T
    place = np.array(frame.to_scene(lon, lat))
    if not np.all((low - extent.width <= place) & (place <= high + extent.width)):
        west, east, south, north = frame.region(extent.bounds)
        raise SettingError(
            f"{named} {lon:g}, {lat:g} is far from the data, which spans {west:.5g} to {east:.5g} and "
            f"{south:.5g} to {north:.5g}. Give the longitude first."
        )
    return np.append(place, 0.0 - depth * frame.exaggeration)


def _jacobian(frame: Frame, place: Sequence[float] | Floats) -> Floats:
    jacobian = frame.jacobian(place[0], place[1])
    return jacobian if np.isfinite(jacobian).all() and np.linalg.det(jacobian) else np.eye(2)

"""Between the scene and an overlay's points, for what is drawn flat but belongs to a place."""

from collections.abc import Sequence
from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from vtk_ocean.geo.regions import Bounds
from vtk_ocean.geo.view import View
from vtk_ocean.model.dem import Dem
from vtk_ocean.support.arrays import Bools, Floats

_SIGHT_STEPS = np.linspace(0, 1, 33)[1:] ** 2  # along a line of sight, closest near the point
_SLACK = 3.0  # points by which the ground must cover a thing to hide it
_FAR = 5000.0  # points: a length that spans all that is in the picture


class Projection:
    """A view on a canvas of this width, of which only the `room` is drawn in.

    `surfaces` are a field's layers, which hide what is behind them as the ground does.
    """

    def __init__(self, view: View, width: float, room: Bounds, surfaces: Sequence[Any] = ()) -> None:
        self.view, self.room, self._surfaces = view, room, surfaces
        point = view.size[0] / width
        self._focal_length = view.focal_length / point
        right, up, ahead = np.c_[view.basis, -view.basis @ view.eye]
        w = np.array([0.0, 0.0, 0.0, 1.0]) if view.parallel_scale else ahead
        middle = np.multiply(view.size, np.subtract(1, view.centre)) / 2 / point
        # Scene points (x, y, z, 1) become (x w, y w, w) on the canvas.
        self._matrix = np.vstack([self._focal_length * np.array([right, up]) + np.outer(middle, w), w])
        x0, x1, y0, y1 = room
        self.sides = np.array([(1, 0, -x0), (-1, 0, x1), (0, 1, -y0), (0, -1, y1)]) @ self._matrix

    def narrowed(self, sides: Floats) -> Self:
        """With its room cut down to the scene points where each row . (x, y, z, 1) is positive."""
        narrower = copy(self)
        narrower.sides = np.vstack([self.sides, sides])
        return narrower

    def on_canvas(self, points: ArrayLike) -> Floats:
        """x and y of scene points (..., 3); NaN behind the camera."""
        mapped = _applied(self._matrix, points)
        return mapped[..., :2] / np.where(mapped[..., 2:] > 0, mapped[..., 2:], np.nan)

    def on_level(self, places: Floats, z: float) -> Floats:
        """The scene's x and y at which places on the canvas (n, 2) meet a level."""
        homography = np.c_[self._matrix[:, :2], self._matrix[:, 2:] @ (z, 1)]
        met = _applied(np.linalg.inv(homography), places)
        return met[:, :2] / met[:, 2:]

    def point_at(self, points: ArrayLike) -> Floats:
        """Scene metres to a point of the canvas, at scene points."""
        return _applied(self._matrix[2:], points)[..., 0] / self._focal_length

    def in_room(self, points: ArrayLike) -> Bools:
        return _applied(self.sides, points).min(axis=-1) >= -1e-6

    def clipped(self, segments: Floats) -> Floats:
        """The parts of scene segments (n, 2, 3) that are in the room, on the canvas (Liang and Barsky)."""
        start, end = _applied(self.sides, segments[:, 0]), _applied(self.sides, segments[:, 1])
        crossing = start / np.where(start == end, np.nan, start - end)
        first = np.where(start < 0, crossing, 0).max(axis=1)
        last = np.where(end < 0, crossing, 1).min(axis=1)
        kept = (first < last) & ((start >= 0) | (end >= 0)).all(axis=1) & np.isfinite(start + end).all(axis=1)
        shares = np.c_[first, last][kept, :, None]
        return self.on_canvas(segments[kept, :1] + shares * np.diff(segments[kept], axis=1))

    def hidden(self, points: Floats, dem: Dem | None) -> Bools:
        """Which scene points (n, 3) the ground or a field's surface hides from the camera."""
        covered = self._on_sight_line(points, self._surfaces, _SLACK * self.point_at(points))
        if dem is None:
            return covered
        view, exaggeration = self.view, dem.frame.exaggeration
        to_eye = -view.basis[2] * 3 * dem.width if view.parallel_scale else view.eye - points
        to_eye = np.broadcast_to(to_eye, points.shape)
        # A line of sight that has risen above the highest ground is clear from there on.
        rise = np.maximum(dem.height_range[1] * exaggeration - points[:, 2], 0)
        reach = np.minimum(rise / np.maximum(to_eye[:, 2], 1e-9), 1)
        x, y, z = points.T[..., None] + (to_eye.T * reach)[..., None] * _SIGHT_STEPS
        is_buried = dem.height_at(x, y) * exaggeration > z + _SLACK * self.point_at(points)[:, None]
        return covered | is_buried.any(axis=1)

    def on_section(self, points: Floats) -> Bools:
        """Which scene points (n, 3) fall on a section in the picture, before it or behind it."""
        upright = [surface for surface in self._surfaces if surface.is_upright]
        return self._on_sight_line(points, upright, -_FAR * self.point_at(points))

    def _on_sight_line(self, points: Floats, surfaces: Sequence[Any], nearer: Floats) -> Bools:
        """Whether a surface lies between the eye and the places that are some metres nearer than points."""
        view, found = self.view, np.zeros(len(points), bool)
        far = _FAR * self.point_at(points)[:, None]
        sight = -view.basis[2] * far if view.parallel_scale else view.eye - points
        for surface in surfaces:
            starts = points + sight * (nearer / np.linalg.norm(sight, axis=1))[:, None]
            asked = np.isfinite(starts).all(axis=1) & ~found
            found[asked] = surface.crosses(starts[asked], (points + sight)[asked])
        return found

    def visible_lines(self, line: Floats, dem: Dem | None) -> tuple[Floats, Floats]:
        """A scene line (n, 3), which NaN breaks, as segments on the canvas: those seen, and the hidden."""
        segments = np.stack([line[:-1], line[1:]], axis=1)
        hidden = self.hidden(segments.mean(axis=1), dem)
        return self.clipped(segments[~hidden]), self.clipped(segments[hidden])


def _applied(matrix: Floats, points: ArrayLike) -> Floats:
    """An affine map of points."""
    return np.asarray(points, float) @ matrix[:, :-1].T + matrix[:, -1]

"""A moving camera: a Bézier path through key views, lifted clear of the ground.

Each of the focus, heading, tilt and log distance follows a cubic Bézier curve from key to key. The tangents
are Fritsch and Carlson's, so nothing overshoots. They are level at both ends, which eases the speed.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from vtk_ocean.geo.frame import Frame
from vtk_ocean.geo.view import View
from vtk_ocean.model.dem import Dem
from vtk_ocean.scene.camera.viewpoint import Lens, Viewpoint, ground_under
from vtk_ocean.support.arrays import Floats

Course = Callable[[float], Viewpoint]  # of the progress, from 0 to 1

_CLEARANCE = 0.02  # of the distance to the focus: how far above the ground a moving camera stays
_SAMPLES = 401  # along the course
_RISE = 21  # samples over which the camera rises for a hill


def through_keys(progress: Floats, keys: Sequence[Viewpoint]) -> Course:
    """A course that has each key view at its progress. The heading turns the short way."""
    from scipy.interpolate import CubicHermiteSpline, PchipInterpolator  # slow to import

    values = np.array([(*key.focus, key.heading, key.tilt, np.log(key.distance)) for key in keys])
    values[:, 3] = np.unwrap(values[:, 3], period=360)
    tangents = PchipInterpolator(progress, values).derivative()(progress)
    tangents[[0, -1]] = 0
    curve = CubicHermiteSpline(progress, values, tangents)

    def course(share: float) -> Viewpoint:
        *focus, heading, tilt, log_distance = curve(share).tolist()
        return Viewpoint(np.array(focus), heading, min(max(tilt, -90), 90), float(np.exp(log_distance)))

    return course


def orbiting(start: Viewpoint, degrees: float) -> Course:
    """At an even rate, so that a whole turn loops."""
    return lambda share: replace(start, heading=start.heading + degrees * share)


class Motion:
    """The views along a course. Between two `keys` in the air it stays in the air, and else it may dive."""

    def __init__(self, course: Course, keys: Floats, frame: Frame, dem: Dem | None, lens: Lens) -> None:
        from scipy.ndimage import maximum_filter1d, uniform_filter1d  # slow to import

        self._course, self._keys, self._frame, self._dem, self._lens = course, keys, frame, dem, lens
        in_air = np.array([self._unlifted(key).eye[2] > 0 for key in keys])
        self._stays_in_air = in_air[:-1] & in_air[1:]
        self._shares = np.linspace(0, 1, _SAMPLES)
        needed = [self._needed_lift(self._unlifted(share), share) for share in self._shares]
        # Each mean is of values that are all at least what is needed at its middle.
        widened = maximum_filter1d(needed, 2 * _RISE - 1)
        self._lifts = uniform_filter1d(uniform_filter1d(widened, _RISE), _RISE)

    def view(self, progress: float) -> View:
        view = self._unlifted(progress)
        lift = max(float(np.interp(progress, self._shares, self._lifts)), self._needed_lift(view, progress))
        return replace(view, eye=(view.eye[0], view.eye[1], view.eye[2] + lift))

    def _unlifted(self, progress: float) -> View:
        return self._course(progress).view(self._frame, self._lens)

    def _needed_lift(self, view: View, progress: float) -> float:
        floor = float(ground_under(self._dem, np.array(view.eye)))
        if self._stays_in_air[np.searchsorted(self._keys[1:-1], progress)]:
            floor = max(floor, 0.0)
        distance = float(np.linalg.norm(np.subtract(view.eye, view.focus)))
        return 0.0 if view.parallel_scale else max(floor + _CLEARANCE * distance - view.eye[2], 0.0)

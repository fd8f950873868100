"""A moving camera: a Bézier path through key views, lifted clear of the ground.

Each of the focus, heading, tilt and log distance follows a cubic Bézier curve from key to key. The tangents
are Fritsch and Carlson's, so nothing overshoots. They are level at both ends, which eases the speed.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from vtk_ocean.geo.view import View
from vtk_ocean.scene.camera.scaling import Scaling, carried
from vtk_ocean.scene.camera.viewpoint import Lens, Viewpoint
from vtk_ocean.support.arrays import Floats

Course = Callable[[float], Viewpoint]  # of the progress, from 0 to 1

_CLEARANCE = 0.02  # of the distance to the focus: how far above the ground a moving camera stays
_LONG_ZOOM = np.log(8)  # between two keys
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
        leg = min(int(np.searchsorted(progress, share, "right")), len(keys) - 1) - 1
        if abs(zoom := values[leg + 1, 5] - values[leg, 5]) > _LONG_ZOOM:
            # The focus keeps pace with the distance, or the ground would rush by at the close end.
            way = np.expm1(log_distance - values[leg, 5]) / np.expm1(zoom)
            focus = (values[leg, :3] + way * (values[leg + 1, :3] - values[leg, :3])).tolist()
        return Viewpoint(np.array(focus), heading, min(max(tilt, -90), 90), float(np.exp(log_distance)))

    return course


def orbiting(start: Viewpoint, degrees: float) -> Course:
    """At an even rate, so that a whole turn loops."""
    return lambda share: replace(start, heading=start.heading + degrees * share)


class Motion:
    """The views along a course, each with its frame. The course is in the frame of the whole seabed.

    Between two `keys` in the air it stays in the air, and else it may dive.
    """

    def __init__(self, course: Course, keys: Floats, scaling: Scaling, lens: Lens) -> None:
        from scipy.ndimage import maximum_filter1d, uniform_filter1d  # slow to import

        self._course, self._keys, self._scaling, self._lens = course, keys, scaling, lens
        self._shares, whole = np.linspace(0, 1, _SAMPLES), scaling.frame
        self.frame = scaling.frames_along(lambda share: course(share).view(whole, lens), self._shares)
        in_air = np.array([self._unlifted(key).eye[2] > 0 for key in keys])
        self._stays_in_air = in_air[:-1] & in_air[1:]
        views = [self._unlifted(share) for share in self._shares]
        needed = [self._needed_lift(view, share) for view, share in zip(views, self._shares, strict=True)]
        # Each mean is of values that are all at least what is needed at its middle.
        widened = maximum_filter1d(needed, 2 * _RISE - 1)
        self._lifts = uniform_filter1d(uniform_filter1d(widened, _RISE), _RISE)

    def view(self, progress: float) -> View:
        view = self._unlifted(progress)
        lift = max(float(np.interp(progress, self._shares, self._lifts)), self._needed_lift(view, progress))
        return replace(view, eye=(view.eye[0], view.eye[1], view.eye[2] + lift * view.distance))

    def _unlifted(self, progress: float) -> View:
        viewpoint, frame = self._course(progress), self.frame(progress)
        return replace(viewpoint, focus=carried(viewpoint.focus, self._scaling.frame, frame)).view(
            frame, self._lens
        )

    def _needed_lift(self, view: View, progress: float) -> float:
        """As a share of the distance to the focus, which a descent shrinks ten thousand times."""
        if view.parallel_scale:
            return 0.0
        floor = self._scaling.ground_under(view, self.frame(progress))
        if self._stays_in_air[np.searchsorted(self._keys[1:-1], progress)]:
            floor = max(floor, 0.0)
        return max((floor - view.eye[2]) / view.distance + _CLEARANCE, 0.0)

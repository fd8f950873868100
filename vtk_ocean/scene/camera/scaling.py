"""The frame that suits a view, on a seabed that spans many scales.

A lon/lat map of the world is true to shape at one latitude only. As the camera comes close, x is stretched
until the map is true where it looks, and the exaggeration becomes that of the ground there.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from vtk_ocean.geo.between_frames import moved_grid
from vtk_ocean.geo.frame import Frame, metres_per_degree
from vtk_ocean.geo.unstretched import HIGHEST_LATITUDE
from vtk_ocean.geo.view import View
from vtk_ocean.model.dem import Dem
from vtk_ocean.model.exaggeration import nearest_round_factor
from vtk_ocean.render.seabed.dem_textures import DemTextures
from vtk_ocean.render.seabed.surroundings import nearness, width_in
from vtk_ocean.support.arrays import Floats

_LOOKS = 81  # along a tour
_GROUND_SAMPLES = 200  # in the distance to the focus, for keeping a camera above the ground


@dataclass(frozen=True)
class Scaling:
    """Views are given in `frame`, which is the one for all of the seabed, and that of `dem`."""

    frame: Frame
    dem: Dem | None = None
    textures: DemTextures | None = None
    may_move: bool = False  # nothing of the user's own has been placed in the frame
    may_exaggerate: bool = False  # nor has anybody chosen the exaggeration

    def nearness(self, view: View) -> float:
        """From 0 where the frame stays as it is, to 1 where it is all that of the place in view."""
        return nearness(width_in(view), self.dem.width) if self.dem and self.may_move else 0.0

    def stretch(self, view: View) -> float:
        """The factor on x."""
        frame = self.frame
        if not frame.is_lonlat:
            return 1.0
        latitude = np.clip(frame.to_native(*view.focus[:2])[1], -HIGHEST_LATITUDE, HIGHEST_LATITUDE)
        east, north = np.diag(frame.axes) / metres_per_degree(latitude)
        return float((north / east) ** self.nearness(view))

    def exaggeration(self, view: View, waits: bool = True) -> float:
        """From the frame's own afar, which water may have raised, to that of the ground in view."""
        if not (self.may_exaggerate and self.dem and self.textures):
            return self.frame.exaggeration
        if (look := self.textures.look(self.dem, view, waits)) is None:
            return self.frame.exaggeration
        raised = self.frame.exaggeration / self.textures.whole_look.exaggeration
        return float(look.exaggeration * raised ** (1 - self.nearness(view)))

    def frame_for(self, view: View) -> Frame:
        """For a still view. A close one looks at the scene's origin, where 32 bits are enough."""
        frame, (x, y, _) = self.frame, view.focus
        if not self.nearness(view):
            return frame
        x, y = (x, y) if frame.crs else (0, 0)
        exaggeration = (
            nearest_round_factor(self.exaggeration(view)) if self.may_exaggerate else frame.exaggeration
        )
        return frame.stretched(self.stretch(view), x).centred(x, y).exaggerated(exaggeration)

    def frames_along(self, view_at: Callable[[float], View], shares: Floats) -> Callable[[float], Frame]:
        """For a moving camera. Each stretch is about the focus, so that the sea there does not slide."""
        from scipy.ndimage import gaussian_filter1d  # slow to import

        base, views = self.frame, [view_at(share) for share in shares.tolist()]
        closest = min(range(len(views)), key=lambda number: width_in(views[number]))
        if not self.nearness(views[closest]):
            return lambda _: base
        stretches, x = np.array([self.stretch(view) for view in views]), np.array([v.focus[0] for v in views])
        shifts = np.append(0, np.cumsum(-x[:-1] * np.diff(stretches)))
        shifts -= shifts[closest] + x[closest] * stretches[closest]
        some = np.linspace(0, 1, _LOOKS)
        logs = gaussian_filter1d(
            np.log([self.exaggeration(view_at(s)) for s in some.tolist()]), 2, mode="nearest"
        )

        def frame_at(share: float) -> Frame:
            stretch, shift = (float(np.interp(share, shares, each)) for each in (stretches, shifts))
            frame = base.stretched(stretch, 0.0).centred(
                *((-shift, views[closest].focus[1]) if base.crs else (0, 0))
            )
            return frame.exaggerated(np.exp(np.interp(share, some, logs))) if self.may_exaggerate else frame

        return frame_at

    def ground_under(self, view: View, frame: Frame) -> float:
        """The z of the ground under the eye of a view in another frame; -inf where there is none."""
        x, y = view.eye[:2]
        if self.dem is None:
            return -np.inf
        if self.textures is None or not self.textures.is_copy:
            origin, spacing = moved_grid(self.frame, frame, self.dem.origin, self.dem.spacing)
            height = replace(self.dem, origin=origin, spacing=spacing).height_at(x, y)
        else:
            placement = self.textures.pages.pyramid.placement(frame)
            column, row = (np.array([x, y]) - placement[:2, 3]) / np.diag(placement)[:2]
            step = view.distance / _GROUND_SAMPLES / placement[1, 1]
            height = self.textures.pages.heights(int(np.floor(np.log2(step))), column, row)  # type: ignore[assignment]
        return float(np.nan_to_num(height * frame.exaggeration, nan=-np.inf))


def carried(point: Floats, old: Frame, new: Frame) -> Floats:
    """The same place and true height, in another frame of the same map."""
    if old == new:
        return point
    x, y = new.from_native(*old.to_native(point[0], point[1]))
    return np.array([x, y, point[2] * new.exaggeration / old.exaggeration])

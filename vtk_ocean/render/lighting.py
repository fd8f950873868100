"""The lighting: sun, haze and the water around the eye. The sea sets it, and the seabed is drawn in it."""

from dataclasses import dataclass
from typing import Any, Self
from weakref import WeakKeyDictionary

import numpy as np
from vtkmodules.vtkRenderingCore import vtkRenderer

from vtk_ocean.geo.view import View
from vtk_ocean.render.shader import ShadedActor
from vtk_ocean.support.arrays import Floats

WATER_INDEX = 1.333
_AROUND_THE_PART = 6.0  # widths, so that what the camera looks at is not lost in the water
_NO_HORIZON = 1e30
_SINKING = np.radians(4)  # the dip at which the sun is drawn at half its elevation


@dataclass
class Lighting:
    """Lengths are scene metres."""

    sun: Floats  # a unit vector towards it
    horizon: float  # its distance across the ground, where haze has hidden all
    dip: float  # radians that it lies below the level
    visibility: float  # how much water hides most of what is behind it
    submerged: bool  # the eye is
    painted_over: bool = False  # the sea is going to cover what is now being drawn under water
    seabed: ShadedActor | None = None  # its layer names it, so that the sea can draw a part of it

    @classmethod
    def of(
        cls, view: View, box: Floats, sun: Floats, clarity: float, submerged: bool, near: Floats | None = None
    ) -> Self:
        """For a scene whose water fills a `box`: the lowest and the highest x, y and z, as (3, 2).

        The horizon lies just past the scene, and dips as it does from a height above a round Earth. So a
        view can be steep enough to read the seabed, and still hold some sky. Where the view is of a small
        part, that part's width and depth are `near`, and they set the visibility.
        """
        eye, sides = np.array(view.eye), np.ptp(box, axis=1)
        farthest = np.linalg.norm(np.abs(box[:2] - eye[:2, None]).max(axis=1))
        horizon = max(1.25 * farthest, 1.2 * sides[:2].max(), 4 * abs(eye[2]))
        horizon = horizon if view.parallel_scale is None else _NO_HORIZON
        # An eye that has dipped under the sea far from the scene must still see it.
        outside = np.linalg.norm(eye - np.clip(eye, *box.T))
        width, depth = (sides[:2].max(), sides[2]) if near is None else near
        width = min(_AROUND_THE_PART * width, sides[:2].max())
        visibility = clarity * max(width / 9, 1.5 * depth) + 2 * outside
        return cls(sun, float(horizon), np.arctan(max(eye[2], 0) / horizon), float(visibility), submerged)

    def uniforms(self) -> dict[str, Any]:
        azimuth, elevation = np.arctan2(self.sun[0], self.sun[1]), np.arcsin(self.sun[2])
        return {
            "sun": self.sun,
            # The sky is drawn from the dipped horizon up. The sun sinks with it, to stay in the picture.
            "sunInSky": towards(azimuth, elevation / (1 + self.dip / _SINKING)),
            "sunInWater": towards(azimuth, np.arccos(np.cos(elevation) / WATER_INDEX)),
            "horizon": self.horizon,
            "visibility": self.visibility,
        }


def towards(azimuth: float, elevation: float) -> Floats:
    """The unit vector at these radians, clockwise from y and up from the level."""
    level = np.cos(elevation)
    return np.array([level * np.sin(azimuth), level * np.cos(azimuth), np.sin(elevation)])


# A renderer has an entry only during a frame with a sea in it.
LIGHTING: WeakKeyDictionary[vtkRenderer, Lighting] = WeakKeyDictionary()

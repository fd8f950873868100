"""A map's frame as it is before any camera has moved it. What is made in that serves every view."""

from dataclasses import replace

import numpy as np

from vtk_ocean.geo.frame import Frame, metres_per_degree

HIGHEST_LATITUDE = 85.0  # beyond it, a map is stretched no further


def unstretched(frame: Frame) -> Frame:
    """With no stretch, offset or exaggeration."""
    (along_x, skew), along_y = frame.axes
    if frame.is_lonlat:
        along_x = float(metres_per_degree(frame.origin[1])[0])
    return replace(frame, axes=((along_x, skew), along_y), exaggeration=1.0, offset=(0.0, 0.0))


def nearly_true_at(frame: Frame, y: float) -> Frame:
    """A lon/lat frame, stretched by the power of two that leaves shapes most nearly true at a scene's y."""
    if not frame.is_lonlat:
        return frame
    latitude = np.clip(frame.to_native(0.0, y)[1], -HIGHEST_LATITUDE, HIGHEST_LATITUDE)
    east, north = np.diag(frame.axes) / metres_per_degree(latitude)
    return frame.stretched(2.0 ** round(np.log2(north / east)), 0.0)


def at_rest(frame: Frame) -> Frame:
    """The one frame for all those that a camera makes of this. With no CRS, only the exaggeration varies."""
    return unstretched(frame) if frame.crs else frame.exaggerated(1)

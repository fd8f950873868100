"""A map's frame as it is before any camera has moved it. What is made in that serves every view."""

from dataclasses import replace

from vtk_ocean.geo.frame import Frame, metres_per_degree


def unstretched(frame: Frame) -> Frame:
    """With no stretch, offset or exaggeration."""
    (along_x, skew), along_y = frame.axes
    if frame.is_lonlat:
        along_x = float(metres_per_degree(frame.origin[1])[0])
    return replace(frame, axes=((along_x, skew), along_y), exaggeration=1.0, offset=(0.0, 0.0))

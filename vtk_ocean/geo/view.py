"""A camera and its viewport as plain numbers, for the kernels that depend on what is seen."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vtk_ocean.support.arrays import Floats

Point = tuple[float, float, float]
_SMALLEST_POINT = 0.8  # pixels: smaller text cannot be read


@dataclass(frozen=True)
class View:
    """In scene coordinates, exaggeration included. Equal views give equal pictures."""

    eye: Point
    focus: Point
    up: Point
    size: tuple[int, int] = (1280, 720)  # pixels
    view_angle: float = 30.0  # vertical, degrees
    parallel_scale: float | None = None  # half the height in view; None for perspective
    centre: tuple[float, float] = (0.0, 0.0)  # of an off-axis window, as in vtkCamera

    @cached_property
    def basis(self) -> Floats:
        """Unit rows: right, up and forward."""
        forward = np.subtract(self.focus, self.eye)
        right = np.cross(forward, self.up)
        rows = np.array([right, np.cross(right, forward), forward])
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)

    @property
    def distance(self) -> float:
        return math.dist(self.eye, self.focus)

    @property
    def focal_length(self) -> float:
        """Pixels across one metre that is one metre ahead, or at any distance in a parallel view."""
        return self.size[1] / 2 / (self.parallel_scale or float(np.tan(np.radians(self.view_angle / 2))))


def point_size(width: int, height: int) -> float:
    """Pixels to a point, the unit of text and line widths, in a viewport of this size."""
    return max(min(height / 720, width / 960), _SMALLEST_POINT)

"""A canvas's shapes, colour bars and lines as coloured triangles, for VTK to paint."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np

from vtk_ocean.render.overlays.canvas import Lines, Ramp, Shape
from vtk_ocean.support.arrays import Floats


def triangles_of(marks: Sequence[Shape | Ramp | Lines], point: float) -> Floats:
    """Three rows of x, y, r, g, b and a for each triangle, in pixels of which `point` make a point."""
    parts: list[Floats] = [np.empty((0, 6))]
    for kind, group in groupby(marks, type):
        alike: list[Any] = list(group)
        if kind is Shape:
            parts.append(_fans(alike, point))
        else:
            parts += [_strips((_ramp_rungs if kind is Ramp else _line_rungs)(mark, point)) for mark in alike]
    return np.concatenate(parts)


def _fans(shapes: list[Shape], point: float) -> Floats:
    """Each shape as a fan about its first corner."""
    corners, colours = (np.concatenate(each) for each in zip(*shapes, strict=True))
    counts = np.array([len(shape.corners) for shape in shapes])
    firsts, numbers = np.repeat(np.cumsum(counts) - counts, counts), np.arange(len(corners))
    fans = np.column_stack([firsts, numbers - 1, numbers])[numbers - firsts >= 2]
    return np.hstack([np.round(corners * point, 2), colours])[fans.ravel()]


def _ramp_rungs(ramp: Ramp, point: float) -> Floats:
    x0, x1, y0, y1 = np.multiply(ramp.box, point)
    ends = [[(x0, y0), (x0, y1)], [(x1, y0), (x1, y1)]]
    first, last = np.array(ends) if ramp.is_lying else np.swapaxes(ends, 0, 1)
    rungs = np.empty((1, len(ramp.colours), 2, 6))
    rungs[..., :2], rungs[..., 2:] = np.linspace(first, last, len(ramp.colours)), ramp.colours[:, None]
    return rungs


def _line_rungs(lines: Lines, point: float) -> Floats:
    """Each side of a line fades over a pixel, since no anti-aliasing reaches the overlays."""
    ends, pixels = lines.segments * point, lines.width * point
    along = ends[:, 1] - ends[:, 0]
    across = along[:, ::-1] * (-1, 1) / np.maximum(np.hypot(*along.T), 1e-9)[:, None]
    core = max(pixels - 1, 0) / 2
    offsets = np.array([-core - 1, -core, core, core + 1])
    rungs = np.empty((len(ends), 4, 2, 6))
    rungs[..., :2] = ends[:, None] + offsets[:, None, None] * across[:, None, None]
    rungs[..., 2:] = lines.colour
    rungs[..., 5] *= np.array([0, 1, 1, 0])[:, None] * min(pixels, 1)
    return rungs


def _strips(rungs: Floats) -> Floats:
    """Fill the space between each rung and the next, given as (strips, rungs, 2 ends, 6)."""
    quads = np.concatenate([rungs[:, :-1], rungs[:, 1:]], axis=2)
    return quads[:, :, [0, 1, 3, 0, 3, 2]].reshape(-1, 6)

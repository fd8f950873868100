"""A seabed as its file has it, where that is no even grid: heights at nodes, and the cells between them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from vtk_ocean.geo.frame import Frame
from vtk_ocean.support.arrays import Bools, Floats, Ints

LAND_HEIGHT = 5.0  # m: a model knows where land is, but not how high
_SLACK = 1e-6  # of a cell, so that a point that rounding has moved off a side still lies on it
_NEWTON_STEPS = 8


class Cuts(NamedTuple):
    """The parts of segments that lie in cells, each from a share `start` of its segment to a share `end`."""

    segment: Ints
    cell: Ints
    start: Floats
    end: Floats


@dataclass(frozen=True, eq=False)
class Cells:
    """The seabed is linear in a triangle, bilinear in a quadrilateral, and unknown where there is no cell."""

    frame: Frame  # the map that `x` and `y` are on, and on which the cells' sides are straight
    x: Floats
    y: Floats
    heights: Floats  # true metres, up from sea level
    corners: Ints  # (cells, 4) nodes, in order round each cell. A triangle repeats its last.
    land: Bools | None = None  # the nodes that a model masks. They are `LAND_HEIGHT` high.

    @classmethod
    def of(
        cls, frame: Frame, x: Floats, y: Floats, heights: Floats, corners: Ints, land: Bools | None = None
    ) -> Self:
        """From triangles (cells, 3) or quadrilaterals. Those with an unknown corner are left out."""
        x, y, heights = (np.ravel(values).astype(float) for values in (x, y, heights))
        if land is not None:
            land = land.ravel()
            heights[land] = LAND_HEIGHT
        corners = corners[np.isfinite(x + y + heights)[corners].all(axis=1)]
        return cls(frame, x, y, heights, corners[:, [0, 1, 2, -1]], land)

    @classmethod
    def between(cls, frame: Frame, x: Floats, y: Floats, heights: Floats, longest: float = np.inf) -> Self:
        """Delaunay triangles between soundings, with no side over `longest`. The shoalest at a place wins."""
        from scipy.spatial import Delaunay

        kept = shoalest_at_each_place(x, y, heights)
        points = np.column_stack([x[kept], y[kept]])
        triangles = Delaunay(points - points.mean(axis=0)).simplices
        sides = np.linalg.norm(points[triangles] - points[np.roll(triangles, 1, axis=1)], axis=-1)
        return cls.of(frame, x[kept], y[kept], heights[kept], triangles[sides.max(axis=1) <= longest])

    def only(self, cells: Bools | Ints) -> Self:
        """Some of the cells, with no other nodes than theirs."""
        corners = self.corners[cells]
        used = np.zeros(len(self.x), bool)
        used[corners] = True
        land = None if self.land is None else self.land[used]
        numbers = np.cumsum(used) - 1
        return type(self)(self.frame, self.x[used], self.y[used], self.heights[used], numbers[corners], land)

    def on(self, frame: Frame) -> Self:
        """The same nodes and cells on another map. A node with no place there is at NaN."""
        if frame.exaggerated(1) == self.frame.exaggerated(1):
            return self
        x, y = frame.to_scene(*self.frame.to_lonlat(self.x, self.y))
        return replace(self, frame=frame, x=x, y=y)

    def outlines(self, cells: Ints | slice = slice(None)) -> tuple[Floats, Floats]:
        """The x and y (4, cells) of corners. A cell on the map's seam is whole on one side of it."""
        corners = self.corners[cells].T
        x = self.x[corners]
        if period := self.frame.period:
            x -= period * np.round((x - x[0]) / period)
        return x, self.y[corners]

    @cached_property
    def boxes(self) -> Floats:
        """The x0, x1, y0 and y1 (4, cells) round each cell."""
        x, y = self.outlines()
        x0, x1, y0, y1 = x.min(axis=0), x.max(axis=0), y.min(axis=0), y.max(axis=0)
        slack = _SLACK * (x1 - x0 + y1 - y0)
        return np.array([x0 - slack, x1 + slack, y0 - slack, y1 + slack])

    def height_at(self, x: Floats, y: Floats) -> Floats:
        """True heights at points (n,) of this map; NaN where there is no cell."""
        cuts = self.cuts(np.array([x, x]), np.array([y, y]))
        heights = np.full(len(x), np.nan)
        np.fmax.at(heights, cuts.segment, self.heights_in(cuts.cell, x[cuts.segment], y[cuts.segment]))
        return heights

    def heights_in(self, cells: Ints, x: Floats, y: Floats) -> Floats:
        """True heights at points (..., n) that lie in `cells` (n,)."""
        cx, cy = self.outlines(cells)
        if period := self.frame.period:
            x = x - period * np.round((x - cx[0]) / period)
        corners = self.corners[cells].T
        places = (cx - cx[0]) + 1j * (cy - cy[0])
        weights = _weights(places, (x - cx[0]) + 1j * (y - cy[0]), corners[2] == corners[3])
        heights = (weights * self.heights[corners]).sum(axis=-2)
        if self.land is None:
            return heights
        dry = (weights * self.land[corners]).sum(axis=-2)
        return with_coast(heights - LAND_HEIGHT * dry, 1 - dry)

    def cuts(self, x: Floats, y: Floats) -> Cuts:
        """Where segments cross cells, by Cyrus-Beck clipping. `x` and `y` are (2, segments): start, end."""
        segment, cell = self._near(x, y)
        (cx, cy), x, y = self.outlines(cell), x[:, segment], y[:, segment]
        if period := self.frame.period:
            x = x - period * np.round((x.mean(axis=0) - cx[0]) / period)
        dx, dy = np.roll(cx, -1, axis=0) - cx, np.roll(cy, -1, axis=0) - cy
        area = ((cx - cx[0]) * dy - (cy - cy[0]) * dx).sum(axis=0)
        with np.errstate(divide="ignore", invalid="ignore"):
            # How far inside each side the segment's two ends are, in cells.
            first, last = ((dx * (y[k] - cy) - dy * (x[k] - cx)) / area + _SLACK for k in (0, 1))
            crossing = first / (first - last)
        start = np.where(first < 0, crossing, 0.0).max(axis=0)
        end = np.where(last < 0, crossing, 1.0).min(axis=0)
        kept = ((first >= 0) | (last >= 0)).all(axis=0) & (start <= end) & (area != 0)
        return Cuts(segment[kept], cell[kept], start[kept], end[kept])

    def _near(self, x: Floats, y: Floats) -> tuple[Ints, Ints]:
        """The segments and cells whose boxes overlap. Cells descend a binary tree of runs of segments."""
        tree = [np.array([x.min(axis=0), x.max(axis=0), y.min(axis=0), y.max(axis=0)])]
        while tree[-1].shape[1] > 1:
            finer = tree[-1] = np.pad(tree[-1], ((0, 0), (0, tree[-1].shape[1] % 2)), constant_values=np.nan)
            left, right = finer[:, ::2], finer[:, 1::2]
            tree.append(np.where([[True], [False]] * 2, np.fmin(left, right), np.fmax(left, right)))
        cell = np.flatnonzero(self._overlap(self.boxes, tree.pop()))
        run = np.zeros_like(cell)
        for level in reversed(tree):
            cell, run = np.repeat(cell, 2), (2 * run[:, None] + (0, 1)).ravel()
            kept = self._overlap(self.boxes[:, cell], level[:, run])
            cell, run = cell[kept], run[kept]
        return run, cell

    def reaching(self, bounds: tuple[float, float, float, float]) -> Bools:
        """Which cells' boxes reach into x0, x1, y0, y1."""
        return self._overlap(self.boxes, np.array(bounds)[:, None])

    def _overlap(self, a: Floats, b: Floats) -> Bools:
        shift: Floats | float = 0.0
        if period := self.frame.period:
            shift = period * np.round((a[0] + a[1] - b[0] - b[1]) / (2 * period))
        return (a[0] - shift <= b[1]) & (a[1] - shift >= b[0]) & (a[2] <= b[3]) & (a[3] >= b[2])

    def slopes(self) -> Floats:
        """Each cell's steepest slope, which is at a corner."""
        (x, y), z = self.outlines(), self.heights[self.corners.T]
        (ax, ay, az), (bx, by, bz) = ([np.roll(v, way, axis=0) - v for v in (x, y, z)] for way in (1, -1))
        area = np.abs(ax * by - ay * bx)
        rise = np.hypot(az * by - bz * ay, bz * ax - az * bx)
        return np.divide(rise, area, out=np.zeros_like(area), where=area > 0).max(axis=0)


def shoalest_at_each_place(x: Floats, y: Floats, heights: Floats) -> Ints:
    """The soundings that count: those with a height, and one of several at one place."""
    shoalest_first = np.argsort(-heights)[: np.count_nonzero(~np.isnan(heights))]
    return shoalest_first[np.unique((x + 1j * y)[shoalest_first], return_index=True)[1]]


def with_coast(weighted: Floats, wet: Floats) -> Floats:
    """Heights from interpolated wet heights, with 0 for land, and the interpolated share of water.

    The coast lies halfway between a wet and a dry node, and the seabed keeps its depth up to near it.
    """
    rise = np.clip(4 * wet - 2, -1, 1)
    return np.where(rise > 0, rise * weighted / np.maximum(wet, 0.5), -rise * LAND_HEIGHT)


def _weights(corners: np.ndarray, point: np.ndarray, is_triangle: Bools) -> Floats:
    """The weights (..., 4, n) of corners (4, n) at points (..., n), all complex and from the first corner.

    Newton's method inverts the bilinear map. A triangle is solved as half of a parallelogram.
    """
    _, along, far, across = corners
    twist = np.where(is_triangle, 0, far - along - across)
    u, v = np.full((2, *point.shape), 0.5)
    for _ in range(_NEWTON_STEPS):
        du, dv, miss = along + v * twist, across + u * twist, point - u * along - v * across - u * v * twist
        area = (du.conj() * dv).imag
        area = np.where(area == 0, np.inf, area)
        u = np.clip(u + (miss.conj() * dv).imag / area, 0, 1)
        v = np.clip(v + (du.conj() * miss).imag / area, 0, 1)
    both = np.where(is_triangle, 0, u * v)
    return np.stack([1 - u - v + both, u - both, both, v - both], axis=-2)


NO_CELLS = Cells.of(Frame(), np.empty(0), np.empty(0), np.empty(0), np.empty((0, 4), int))

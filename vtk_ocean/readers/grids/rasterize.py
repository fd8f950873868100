"""Values on triangles and quadrilaterals, rasterized onto an even grid one cell at a time.

Rasterizing needs no search for the cell that holds a sample, and copes with folds, holes and seams.
"""

from dataclasses import dataclass

import numpy as np

from vtk_ocean.geo.frame import Frame
from vtk_ocean.model.grid import Grid
from vtk_ocean.readers.grids.base import blocks_of
from vtk_ocean.support.arrays import Floats, Ints
from vtk_ocean.support.jit import inline, kernel

ON_EDGE = 1e-6  # of a sample's spacing or of a triangle: a sample on an edge belongs to both sides


@dataclass(frozen=True)
class Rasterizer:
    """Even scene axes, of two samples or more."""

    frame: Frame
    x: Floats
    y: Floats

    def triangles(self, nodes: Grid, layers: Floats) -> Floats:
        assert nodes.triangles is not None
        image = self._blank(layers)
        _fill_triangles(image, self._points(nodes, layers), nodes.triangles.astype(np.int64), self._period())
        return image

    def quadrilaterals(self, nodes: Grid, layers: Floats) -> Floats:
        image, points = self._blank(layers), self._points(nodes, layers)
        for block in blocks_of(nodes):
            _fill_quadrilaterals(image, np.ascontiguousarray(points[block]), self._period())
        return image

    def _blank(self, layers: Floats) -> Floats:
        return np.full((len(layers), len(self.y), len(self.x)), np.nan, np.float32)

    def _points(self, nodes: Grid, layers: Floats) -> Floats:
        """For each node: its fractional column, its fractional row, then its values."""
        x, y = self.frame.to_scene(nodes.lon, nodes.lat)
        column, row = (x - self.x[0]) / (self.x[1] - self.x[0]), (y - self.y[0]) / (self.y[1] - self.y[0])
        return np.stack([column, row, *layers], axis=-1)

    def _period(self) -> float:
        """The columns in 360 degrees, or 0 if the map has no seam."""
        return float(self.frame.period / (self.x[1] - self.x[0]))


@kernel
def _fill_triangles(image: Floats, points: Floats, triangles: Ints, period: float) -> None:
    for corners in triangles:
        _fill_across_seam(image, points[corners[0]], points[corners[1]], points[corners[2]], period)


@kernel
def _fill_quadrilaterals(image: Floats, points: Floats, period: float) -> None:
    """Each is four triangles about its centre, since a diagonal would favour one direction of the axes."""
    centre = np.empty(points.shape[2])
    for j in range(points.shape[0] - 1):
        for i in range(points.shape[1] - 1):
            corners = (points[j, i], points[j, i + 1], points[j + 1, i + 1], points[j + 1, i])
            centre[:] = 0.0
            for corner in corners:
                centre[0] += _nearest_copy(corner[0], corners[0][0], period) / 4
                for k in range(1, len(centre)):
                    centre[k] += corner[k] / 4
            for side in range(4):
                _fill_across_seam(image, centre, corners[side], corners[(side + 1) % 4], period)


@inline
def _nearest_copy(column: float, near: float, period: float) -> float:
    return column - period * np.rint((column - near) / period) if period else column


@kernel
def _fill_across_seam(image: Floats, a: Floats, b: Floats, c: Floats, period: float) -> None:
    """Rasterize a triangle whole on each side of the map's seam."""
    xa, xb, xc = a[0], _nearest_copy(b[0], a[0], period), _nearest_copy(c[0], a[0], period)
    area = (xb - xa) * (c[1] - a[1]) - (xc - xa) * (b[1] - a[1])
    if not abs(area) > 0:  # flat, or with a corner that has no place
        return
    first_row, stop_row = _samples_between(a[1], b[1], c[1], image.shape[1])
    for turn in range(-1, 2) if period else range(1):
        shift = turn * period
        first_column, stop_column = _samples_between(xa + shift, xb + shift, xc + shift, image.shape[2])
        for row in range(first_row, stop_row):
            for column in range(first_column, stop_column):
                dx, dy = column - shift - xa, row - a[1]
                share_b = (dx * (c[1] - a[1]) - dy * (xc - xa)) / area
                share_c = (dy * (xb - xa) - dx * (b[1] - a[1])) / area
                share_a = 1 - share_b - share_c
                if min(share_a, share_b, share_c) >= -ON_EDGE:
                    for layer in range(image.shape[0]):
                        k = layer + 2
                        image[layer, row, column] = share_a * a[k] + share_b * b[k] + share_c * c[k]


@inline
def _samples_between(a: float, b: float, c: float, count: int) -> tuple[int, int]:
    first, last = np.ceil(min(a, b, c) - ON_EDGE), np.floor(max(a, b, c) + ON_EDGE)
    return int(min(max(first, 0.0), count)), int(min(max(last + 1, 0.0), count))

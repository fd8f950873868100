"""A horizontal grid: where a field has its values."""

from dataclasses import dataclass

import numpy as np

from vtk_ocean.geo.frame import wrap_longitude
from vtk_ocean.geo.gaps import gaps_in
from vtk_ocean.support.arrays import Floats, Ints

GAP = 4.5  # times the steps beside it: four missing rows or more
_LINES = 32  # of a curvilinear grid, along which its steps are measured


@dataclass(frozen=True, eq=False)
class Grid:
    """The places of a field's nodes, in float64 degrees. There are three layouts:

    - axes: `lon` (nx,) and `lat` (ny,), both rising, perhaps unevenly. `lon` does not jump at a seam.
    - quadrilaterals: `lon` and `lat` (ny, nx), in any range, and NaN where a node has no place.
    - triangles: `lon` and `lat` (n,), with `triangles` (m, 3).
    """

    lon: Floats
    lat: Floats
    triangles: Ints | None = None
    geographic: bool = True  # False: `lon` and `lat` are x and y in metres, with no place on Earth
    gaps: tuple[Ints, Ints] | None = None  # as `gaps_of` gives them, if they were found before a crop
    on_faces: bool = False  # whether each triangle's first node is a face's centre, and the others are means

    @property
    def on_axes(self) -> bool:
        return self.lon.ndim == 1 and self.triangles is None

    @property
    def shape(self) -> tuple[int, ...]:
        return (len(self.lat), len(self.lon)) if self.on_axes else self.lon.shape

    def places(self, at_most: int | None = None) -> tuple[Floats, Floats]:
        """The longitude and latitude of every node or, on axes, of `at_most` along each, ends included."""
        if not self.on_axes:
            return self.lon, self.lat
        axes = [np.linspace(axis[0], axis[-1], at_most) if at_most else axis for axis in (self.lon, self.lat)]
        lon, lat = np.meshgrid(*axes)
        return lon, lat


def quadrilaterals_of(numbers: Ints) -> Ints:
    """The corners (cells, 4) of the cells between rows and columns of node numbers, anticlockwise."""
    corners = numbers[:-1, :-1], numbers[:-1, 1:], numbers[1:, 1:], numbers[1:, :-1]
    return np.stack(corners, axis=-1).reshape(-1, 4)


def gaps_of(grid: Grid) -> tuple[Ints, Ints]:
    """The columns and the rows of nodes that are followed by a hole, and not by cells."""
    if grid.gaps is not None:
        return grid.gaps
    if grid.triangles is not None:
        return np.empty(0, np.int64), np.empty(0, np.int64)
    x, y = grid.lon, grid.lat
    if not grid.on_axes:
        x, y = _along_rows(x, y, grid.geographic), _along_rows(x.T, y.T, grid.geographic)
    return np.flatnonzero(gaps_in(x, GAP)), np.flatnonzero(gaps_in(y, GAP))


def _along_rows(x: Floats, y: Floats, geographic: bool) -> Floats:
    """The distance of each column from the first, by the median step of some rows."""
    x, y = (nodes[:: -(-len(nodes) // _LINES)] for nodes in (x, y))
    dx = wrap_longitude(np.diff(x)) * np.cos(np.radians(y[:, 1:])) if geographic else np.diff(x)
    steps = np.ma.median(np.ma.masked_less_equal(np.nan_to_num(np.hypot(dx, np.diff(y))), 0), axis=0)
    known = np.flatnonzero(~np.ma.getmaskarray(steps))
    filled = np.interp(np.arange(len(steps)), known, steps.data[known]) if known.size else np.ones(len(steps))
    return np.append(0, np.cumsum(filled))

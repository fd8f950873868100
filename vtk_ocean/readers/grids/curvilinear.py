"""Grids of quadrilaterals with a longitude and a latitude at each node, as ROMS and NEMO have."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from pyproj import CRS

from vtk_ocean.geo.frame import Frame
from vtk_ocean.geo.regions import Region, cells_in
from vtk_ocean.model.grid import Grid, gaps_of
from vtk_ocean.readers.grids.base import StructuredGrid
from vtk_ocean.support.arrays import Bools, Floats, Ints

CORNERS = (np.s_[:-1, :-1], np.s_[:-1, 1:], np.s_[1:, 1:], np.s_[1:, :-1])


@dataclass(eq=False)
class CurvilinearGrid(StructuredGrid):
    sizes: dict[str, int]
    lon: Floats  # NaN where a node has no place, which is how models leave out blocks of land
    lat: Floats
    crs: CRS | None
    rows: Ints
    columns: Ints
    before_gaps: tuple[Ints, Ints] | None = None  # the file's columns and rows, once a crop could hide them

    @property
    def kind(self) -> str:
        return f"curvilinear, {len(self.columns)} x {len(self.rows)}"

    @property
    def gaps(self) -> list[str]:
        names = zip(("columns", "rows"), self._before_gaps(), strict=True)
        return [f"between {name} {first} and {first + 1}" for name, firsts in names for first in firsts]

    def _before_gaps(self) -> tuple[Ints, Ints]:
        columns, rows = gaps_of(self.nodes)
        return self.columns[columns], self.rows[rows]

    def place_nodes(self) -> Grid:
        if self.before_gaps is None:
            return Grid(self.lon, self.lat, geographic=self.geographic)
        pairs = zip((self.columns, self.rows), self.before_gaps, strict=True)
        columns, rows = (np.flatnonzero(np.isin(index[:-1], firsts)) for index, firsts in pairs)
        return Grid(self.lon, self.lat, geographic=self.geographic, gaps=(columns, rows))

    def is_mirrored(self) -> bool:
        """Whether its y lies clockwise of its x. A model's never does, until a user reverses an axis."""
        stride = max(min(self.lon.shape) // 64, 1)  # a sample of the cells is enough
        here, ahead = slice(0, -1, stride), slice(1, None, stride)
        places = self.lon[here, here], self.lat[here, here]
        along_x = self.lon[here, ahead] - places[0], self.lat[here, ahead] - places[1]
        along_y = self.lon[ahead, here] - places[0], self.lat[ahead, here] - places[1]
        area = along_x[0] * along_y[1] - along_y[0] * along_x[1]
        return bool((area < 0).sum() > (area > 0).sum())

    def cropped(self, region: Region) -> Self | None:
        lon, lat = ([nodes[corner] for corner in CORNERS] for nodes in (self.lon, self.lat))
        j, i = np.nonzero(cells_in(region, lon, lat, self.geographic))
        if not j.size:
            return None
        rows, columns = slice(j.min(), j.max() + 2), slice(i.min(), i.max() + 2)
        part = replace(self, lon=self.lon[rows, columns], lat=self.lat[rows, columns])
        return replace(
            part, rows=self.rows[rows], columns=self.columns[columns], before_gaps=self._before_gaps()
        )

    def interpolate(self, layers: Floats, frame: Frame, x: Floats, y: Floats) -> Floats:
        from vtk_ocean.readers.grids.rasterize import Rasterizer

        return Rasterizer(frame, x, y).quadrilaterals(self.nodes, layers)

    def rim(self, heights: Floats) -> tuple[Bools, Bools] | None:
        placed = np.isfinite(self.lon)
        if placed.all():
            return None
        shore = placed & beside(~placed)
        rim = shore.copy()
        rim[[0, -1]] = rim[:, [0, -1]] = True
        return rim & placed, shore


def beside(marked: Bools) -> Bools:
    """The nodes that have a marked one next to them in their row or their column."""
    padded = np.pad(marked, 1)
    return padded[:-2, 1:-1] | padded[2:, 1:-1] | padded[1:-1, :-2] | padded[1:-1, 2:]


def without_placeholders(lon: Floats, lat: Floats) -> tuple[Floats, Floats]:
    """NaN for the zeros or other constants that a model writes where it has dropped a block of land."""
    missing = ~np.isfinite(lon + lat)
    constant = np.where(lon == lat, lon, np.nan)
    for first, second in ((np.s_[1:], np.s_[:-1]), (np.s_[:, 1:], np.s_[:, :-1])):
        repeated = constant[first] == constant[second]
        missing[first] |= repeated
        missing[second] |= repeated
    for degrees in (lon, lat):
        missing |= _false_zeros(np.where(missing, np.nan, degrees))
    return np.where(missing, np.nan, lon), np.where(missing, np.nan, lat)


def _false_zeros(degrees: Floats) -> Bools:
    """The equator and the Greenwich meridian are true zeros, and have small values beside them."""
    zero = degrees == 0
    if not zero.any():
        return zero
    known = np.where(zero, np.nan, degrees)
    steps = np.abs(np.concatenate([np.diff(known, axis=axis).ravel() for axis in (0, 1)]))
    if not (steps > 0).any():
        return np.zeros_like(zero)
    return zero & ~beside(np.abs(known) <= 3 * np.percentile(steps[steps > 0], 95))

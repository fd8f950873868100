"""Grids with an x axis and a y axis: longitude and latitude, a projection's, or local metres."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from pyproj import CRS

from vtk_ocean.geo.frame import Frame
from vtk_ocean.geo.regions import Region, extent_of, shared
from vtk_ocean.model.bilinear import bilinear
from vtk_ocean.model.cells import Cells
from vtk_ocean.model.grid import Grid, quadrilaterals_of
from vtk_ocean.readers.grids.axis import Axis
from vtk_ocean.readers.grids.base import StructuredGrid, native_frame
from vtk_ocean.support.arrays import Bools, Floats


@dataclass(eq=False)
class RectilinearGrid(StructuredGrid):
    sizes: dict[str, int]
    x: Axis
    y: Axis
    crs: CRS | None

    def __post_init__(self) -> None:
        self.rows, self.columns = self.y.index, self.x.index

    @property
    def is_projected(self) -> bool:
        return self.geographic and not self.x.is_longitude

    @property
    def is_even(self) -> bool:
        return self.x.is_even and self.y.is_even

    @property
    def kind(self) -> str:
        axes = "projected" if self.is_projected else "lon/lat" if self.geographic else "local"
        return f"{'even' if self.is_even else 'uneven'} {axes} axes, {len(self.columns)} x {len(self.rows)}"

    @property
    def gaps(self) -> list[str]:
        names = ("lon", "lat") if self.x.is_longitude else ("x", "y")
        axes = zip(names, (self.x, self.y), strict=True)
        return [f"{name} {low:.10g} to {high:.10g}" for name, axis in axes for low, high in axis.gaps]

    @cached_property
    def _native(self) -> Frame:
        return native_frame(self.crs)

    def place_nodes(self) -> Grid:
        x, y = (np.flatnonzero(a.in_gap((a.values[1:] + a.values[:-1]) / 2)) for a in (self.x, self.y))
        if self.is_projected:
            return Grid(*self._native.to_lonlat(*np.meshgrid(self.x.values, self.y.values)), gaps=(x, y))
        return Grid(self.x.values, self.y.values, geographic=self.geographic, gaps=(x, y))

    @cached_property
    def extent(self) -> Region:
        bounds = (*self.x.ends, *self.y.ends)
        if self.is_projected and self._native.is_lonlat:  # degrees on another datum
            return extent_of(*self.outline(), geographic=True)
        return self._native.region(bounds) if self.is_projected else bounds

    def outline(self) -> tuple[Floats, Floats]:
        x, y = lattice((*self.x.ends, *self.y.ends))
        return self._native.to_lonlat(x, y) if self.is_projected else (x, y)

    def cropped(self, region: Region) -> Self | None:
        if self.is_projected:
            # Far from its home a projection gives nonsense, so only what the grid can hold is projected.
            near = shared(region, self.extent, geographic=True)
            if near is None:
                return None
            region = extent_of(*self._native.to_scene(*lattice(near)), geographic=False)
        x, y = self.x.between(*region[:2]), self.y.between(*region[2:])
        return replace(self, x=x, y=y) if x and y else None

    def cells(self, heights: Floats, land: Bools | None, frame: Frame) -> Cells:
        x, y, rows = self.x.values, self.y.values, np.arange(len(self.rows))
        if self.x.is_longitude and not frame.is_lonlat:  # as in `interpolate`, the last row reaches the pole
            poles = [pole for pole in (-90, 90) if 0 < np.abs(y - pole).min() < self.y.spacing]
            y = np.sort(np.append(y, poles))
            rows = np.minimum(self.y.values.searchsorted(y), rows[-1])
        corners = quadrilaterals_of(np.arange(len(y) * len(self.columns)).reshape(len(y), -1))
        in_gap = self.y.in_gap((y[1:] + y[:-1]) / 2)[:, None] | self.x.in_gap((x[1:] + x[:-1]) / 2)
        land = None if land is None else land[rows]
        nodes = np.meshgrid(x, y)
        return Cells.of(self._native, nodes[0], nodes[1], heights[rows], corners[~in_gap.ravel()], land)

    def interpolate(self, layers: Floats, frame: Frame, x: Floats, y: Floats) -> Floats:
        px, py = frame.to_lonlat(*np.meshgrid(x, y))
        if self.is_projected:
            px, py = self._native.to_scene(px, py)
        elif self.geographic:
            # The last row of a global grid stops half a cell short of the pole, and must reach it.
            at_pole = 90 - np.abs(py) < self.y.spacing
            nearest = np.clip(py, *self.y.ends)
            py = np.where(at_pole & (np.abs(nearest - py) < self.y.spacing), nearest, py)
        column, row = self.x.place(px), self.y.place(py)
        return np.array([bilinear(layer, column, row) for layer in layers], np.float32)


def lattice(box: Region) -> tuple[Floats, Floats]:
    """Points all over a box, its edges included."""
    x, y = np.meshgrid(np.linspace(*box[:2], 129), np.linspace(*box[2:], 129))
    return x, y

"""Even samples of an uneven, curvilinear or triangular grid, or of any grid in another CRS."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from pyproj import CRS

from vtk_ocean.errors import SettingError
from vtk_ocean.geo import regions
from vtk_ocean.geo.frame import Frame
from vtk_ocean.geo.regions import Bounds, Region, polar_crs
from vtk_ocean.model.cells import LAND_HEIGHT, NO_CELLS, Cells, with_coast
from vtk_ocean.readers.bathymetry.sources import FileDem
from vtk_ocean.readers.cf.crs import WGS84
from vtk_ocean.readers.formats.handles import files_kept_open
from vtk_ocean.readers.grids.base import FileGrid, native_frame
from vtk_ocean.readers.grids.rectilinear import RectilinearGrid, lattice
from vtk_ocean.readers.grids.triangles import TriangleGrid
from vtk_ocean.support.arrays import Bools, Floats

FEWEST_SAMPLES, ENOUGH_SAMPLES = 512**2, 2048**2  # of a regridded seabed
MOST_AT_ONCE = 1 << 21  # samples that are regridded in one piece
MOST_NODES_AT_ONCE = 1 << 24
NO_LAND_NORTH_OF = 84.0  # degrees
MOST_NODES_KEPT = 1 << 20  # of a grid whose cells are all read once, since cropping it would take as long


class RegriddedDem(FileDem):
    """Its cells are square, and finer than the file's, so that a picture loses little."""

    is_resampled = True

    def _layout(self) -> tuple[CRS | None, Region, tuple[int, int]]:
        crs, nodes = self.whole.crs or _natural_crs(self.grid), self.grid.node_count
        x0, x1, y0, y1 = box = box_in(self.grid, crs, self.region)
        width, height = np.diag(Frame.about(crs, x0, (y0 + y1) / 2).axes) * (x1 - x0, y1 - y0)
        if not width * height > 0:
            raise SettingError(
                f"The `region` only touches the edge of {self.whole.heights.variable}. Widen it."
            )
        count = np.clip(self.grid.oversampling * nodes, FEWEST_SAMPLES, max(ENOUGH_SAMPLES, 2 * nodes))
        spacing = np.sqrt(width * height / count)
        return crs, box, (round(height / spacing) + 2, round(width / spacing) + 2)

    def read(self, rows: slice, columns: slice) -> Floats:
        j, i = range(self.shape[0])[rows], range(self.shape[1])[columns]
        if not (i and j):
            return np.empty((len(j), len(i)), np.float32)
        # One more sample each way, since even axes need two.
        x = self.origin[0] + self.spacing[0] * np.arange(i.start, i.stop + 1)
        y = self.origin[1] + self.spacing[1] * np.arange(j.start, j.stop + 1)
        with files_kept_open():
            return np.ascontiguousarray(self._on_axes(x, y)[:-1, :-1])

    def cells(self, bounds: Bounds) -> Cells:
        if not isinstance(self.grid, RectilinearGrid) and self.grid.node_count <= MOST_NODES_KEPT:
            return self._all_cells
        (x0, x1, y0, y1), (dx, dy) = bounds, self.spacing
        part = self.whole.grid.cropped(self.frame.region((x0 - dx, x1 + dx, y0 - dy, y1 + dy)))
        if part is None:
            return replace(NO_CELLS, frame=self.frame)
        return self._cells_of(part)

    def nodes(self) -> tuple[Floats, Floats, Floats]:
        """The scene's x and y, and the true height, of each of the file's nodes that has one."""
        with files_kept_open():
            heights, land = self.whole.heights.read(self.grid)
        known = np.isfinite(heights) if land is None else np.isfinite(heights) & ~land
        nodes = self.grid.place_nodes()
        if nodes.triangles is not None:
            known &= np.bincount(nodes.triangles.ravel(), minlength=len(known)) > 0
        lon, lat = nodes.places()
        return *self.frame.to_scene(lon[known], lat[known]), heights[known]

    @cached_property
    def _all_cells(self) -> Cells:
        return self._cells_of(self.grid)

    def _cells_of(self, part: FileGrid) -> Cells:
        with files_kept_open():
            return part.cells(*self.whole.heights.read(part), self.frame)

    def _on_axes(self, x: Floats, y: Floats) -> Floats:
        """Heights on some of the scene's axes, which are halved until they and their source are small."""
        dx, dy = self.spacing
        part = self.whole.grid.cropped(self.frame.region((x[0] - dx, x[-1] + dx, y[0] - dy, y[-1] + dy)))
        too_large = len(x) * len(y) > MOST_AT_ONCE or (part and part.node_count > MOST_NODES_AT_ONCE)
        if too_large and len(y) > max(len(x), 4):
            return np.vstack([self._on_axes(x, half) for half in np.array_split(y, 2)])
        if too_large and len(x) > 4:
            return np.hstack([self._on_axes(half, y) for half in np.array_split(x, 2)])

        heights = np.full((len(y), len(x)), np.nan, np.float32)
        if part is not None:
            known, land = self.whole.heights.read(part)
            layers = known[None] if land is None else np.stack([np.where(land, 0, known), ~land])
            image = part.interpolate(layers, self.frame, x, y)
            heights = image[0] if land is None else with_coast(*image)
        if np.isnan(heights).any() and self._shore is not None:
            j, i = np.nonzero(np.isnan(heights))
            tree, is_shore = self._shore
            nearest = tree.query(np.column_stack([x[i], y[j]]), workers=-1)[1]
            is_land = is_shore[nearest]
            if _is_global(self.whole.grid):  # it has no open boundary, but a map leaves out its polar cells
                is_land = self.frame.to_lonlat(x[i], y[j])[1] < NO_LAND_NORTH_OF
            heights[j, i] = np.where(is_land, LAND_HEIGHT, np.nan)
        return heights

    @cached_property
    def _shore(self) -> tuple[Any, Bools] | None:
        """A search tree of the nodes where a model's grid ends, and which of them have land beyond."""
        grid, heights = self.whole.grid, self.whole.heights
        if isinstance(grid, RectilinearGrid) or not (heights.has_land_mask or isinstance(grid, TriangleGrid)):
            return None
        found = grid.rim(heights.read(grid)[0])
        if found is None:
            return None
        from scipy.spatial import KDTree

        rim, shore = found
        points = np.column_stack(self.frame.to_scene(grid.nodes.lon[rim], grid.nodes.lat[rim]))
        on_map = np.isfinite(points).all(axis=1)
        return KDTree(points[on_map]), shore[rim][on_map]


def _is_global(grid: FileGrid) -> bool:
    west, east, south, north = grid.extent
    return grid.geographic and east - west >= 360 and south < -70 and north > 70


def _natural_crs(grid: FileGrid) -> CRS | None:
    """The grid's own, but a polar map for a grid that lies round a pole."""
    if grid.crs is None or not grid.crs.is_geographic or isinstance(grid, RectilinearGrid):
        return grid.crs
    return CRS(polar_crs(grid.extent) or WGS84)


def box_in(grid: FileGrid, crs: CRS | None, region: Region | None) -> Region:
    """What the grid has of the region, in a CRS's coordinates."""
    extent = grid.extent
    near = (region and regions.shared(region, extent, grid.geographic)) or extent
    if crs is None or crs.is_geographic:
        return near
    native = native_frame(crs)
    boxes = [
        regions.extent_of(*native.to_scene(*points), False) for points in (grid.outline(), lattice(near))
    ]
    x0, x1, y0, y1 = box = regions.shared(boxes[0], boxes[1], False) or boxes[0]
    if max(x1 - x0, y1 - y0) * crs.axis_info[0].unit_conversion_factor > 45e6:
        raise SettingError(
            f"The seabed covers {regions.spell(near, True)}, too much for that `crs`. Give a `region`."
        )
    return box

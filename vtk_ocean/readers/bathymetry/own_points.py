"""Seabeds whose samples we made: of soundings, of a BAG's refinements, or of a rotated raster."""

from dataclasses import replace
from typing import cast

import numpy as np

from vtk_ocean.geo.between_frames import moved
from vtk_ocean.geo.frame import Frame
from vtk_ocean.geo.regions import Bounds
from vtk_ocean.model.cells import NO_CELLS, Cells, shoalest_at_each_place
from vtk_ocean.readers.bathymetry.heights import HIGHEST
from vtk_ocean.readers.bathymetry.regridded import RegriddedDem
from vtk_ocean.readers.bathymetry.sources import FileDem, StoredDem
from vtk_ocean.readers.formats.handles import files_kept_open
from vtk_ocean.readers.grids.base import native_frame
from vtk_ocean.readers.grids.rectilinear import RectilinearGrid
from vtk_ocean.readers.resampled import Points, Resampled
from vtk_ocean.support.arrays import Floats

POINTS_AT_ONCE = 10_000  # that are triangulated along a route


class _WithOwnPoints(FileDem):
    is_resampled = True

    @property
    def node_count(self) -> int:
        return round(self.grid.node_count * cast(Resampled, self.whole.heights.variable.store).density)

    @property
    def cell_window(self) -> float:
        return POINTS_AT_ONCE * self.shape[0] * self.shape[1] / self.node_count

    def cells(self, bounds: Bounds) -> Cells:
        grid, (x0, x1, y0, y1), (dx, dy) = cast(RectilinearGrid, self.whole.grid), bounds, self.spacing
        part = grid.cropped(self.frame.region((x0 - dx, x1 + dx, y0 - dy, y1 + dy)))
        if part is None:
            return NO_CELLS
        with files_kept_open():
            cells = self._in_window(*_window_of(part))
        x, y = self._native(cells.x, cells.y)
        return replace(cells, frame=native_frame(grid.crs), x=x, y=y)

    def nodes(self) -> tuple[Floats, Floats, Floats]:
        """As `RegriddedDem.nodes`. The shoalest at a place wins."""
        with files_kept_open():
            points = self._points(*_window_of(cast(RectilinearGrid, self.grid)))
        kept = shoalest_at_each_place(points.column, points.row, points.values)
        places = self._native(points.column[kept].astype(float), points.row[kept].astype(float))
        return *moved(native_frame(self.grid.crs), self.frame, *places), points.values[kept]

    def _native(self, column: Floats, row: Floats) -> tuple[Floats, Floats]:
        grid = cast(RectilinearGrid, self.whole.grid)
        return grid.x.ends[0] + column * grid.x.spacing, grid.y.ends[0] + row * grid.y.spacing

    def _points(self, rows: slice, columns: slice) -> Points:
        """With true heights."""
        meaning = self.whole.heights
        points = cast(Resampled, meaning.variable.store).points(rows, columns)
        heights = points.values * meaning.scale
        return points._replace(values=np.where(np.abs(heights) > HIGHEST, np.nan, heights + meaning.offset))

    def _in_window(self, rows: slice, columns: slice) -> Cells:
        """With columns and rows for x and y."""
        meaning, store = self.whole.heights, cast(Resampled, self.whole.heights.variable.store)
        points = self._points(rows, columns)
        if points.corners is not None:
            return Cells.of(Frame(), points.column, points.row, points.values, points.corners)
        cells = _triangles(points)
        cells = cells.only(cells.reaching((columns.start - 1, columns.stop, rows.start - 1, rows.stop)))
        if not len(cells.corners):
            return cells
        # A triangle does not bridge what the picture leaves as a hole.
        j, i = (
            np.clip(np.rint(along[cells.corners[:, :3]].mean(axis=1)).astype(int), 0, size - 1)
            for along, size in zip((cells.y, cells.x), meaning.variable.sizes.values(), strict=True)
        )
        samples = store[slice(j.min(), j.max() + 1), slice(i.min(), i.max() + 1)]
        return cells.only(np.isfinite(samples[j - j.min(), i - i.min()]))


class StoredFromPoints(_WithOwnPoints, StoredDem):
    """On the grid that was made for them."""


class RegriddedFromPoints(_WithOwnPoints, RegriddedDem):
    """In another CRS."""


def _window_of(part: RectilinearGrid) -> tuple[slice, slice]:
    rows, columns = (slice(int(at.min()), int(at.max()) + 1) for at in (part.rows, part.columns))
    return rows, columns


def _triangles(points: Points) -> Cells:
    from scipy.spatial import QhullError

    known = np.isfinite(points.values)
    x, y, heights = (values[known].astype(float) for values in (points.column, points.row, points.values))
    try:
        return Cells.between(Frame(), x, y, heights, points.longest) if len(x) > 2 else NO_CELLS
    except QhullError:  # they are in one line, and cover no ground
        return NO_CELLS

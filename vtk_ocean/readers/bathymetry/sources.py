"""A file's heights as a `DemSource`, which is read by windows."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from pyproj import CRS

from vtk_ocean.geo.frame import Frame
from vtk_ocean.geo.regions import Region
from vtk_ocean.model.cells import LAND_HEIGHT
from vtk_ocean.model.dem import Dem, DemSource
from vtk_ocean.readers.bathymetry.dry_land import DryLand
from vtk_ocean.readers.bathymetry.heights import Heights
from vtk_ocean.readers.dataset import Dataset
from vtk_ocean.readers.formats.handles import files_kept_open
from vtk_ocean.readers.grids.base import FileGrid
from vtk_ocean.readers.grids.rectilinear import RectilinearGrid
from vtk_ocean.readers.report import ReadReport
from vtk_ocean.support.arrays import Bools, Floats


@dataclass(frozen=True)
class Bathymetry:
    """All of a file's seabed, before a region is chosen."""

    heights: Heights
    grid: FileGrid
    crs: CRS | None  # of the scene, if the user gave one
    report: ReadReport
    datasets: tuple[Dataset, ...]  # its own, and those that may hold its grid


class FileDem(DemSource):
    """A window of a file's seabed, which is read on demand."""

    def __init__(self, whole: Bathymetry, grid: FileGrid, region: Region | None) -> None:
        self.whole, self.grid, self.region = whole, grid, region
        self.crs, (x0, x1, y0, y1), self._shape = self._layout()
        self.frame = Frame.about(self.crs, (x0 + x1) / 2, (y0 + y1) / 2)
        x, y = self.frame.from_native([x0, x1], [y0, y1])
        self.origin = (float(x[0]), float(y[0]))
        self.spacing = (float(x[1] - x[0]) / (self.shape[1] - 1), float(y[1] - y[0]) / (self.shape[0] - 1))
        self.datum = whole.heights.datum
        self._dry_land = None
        if whole.heights.zero_is_land or whole.heights.needs_world_mask:
            self._dry_land = DryLand(self, whole.heights.offset if whole.heights.zero_is_land else None)

    @abstractmethod
    def _layout(self) -> tuple[CRS | None, Region, tuple[int, int]]:
        """The scene's CRS, the bounds of the samples in it, and their rows and columns."""

    @property
    def shape(self) -> tuple[int, int]:
        return self._shape

    def dry_land(self, rows: slice, columns: slice) -> Bools | None:
        return None if self._dry_land is None else self._dry_land.within(rows, columns)

    def with_dry_land(self, dem: Dem) -> Dem:
        """A copy of all of it that is in memory, perhaps coarser, with its dry land marked."""
        return dem if self._dry_land is None else self._dry_land.in_all_of(dem)

    def dry_land_for(self, copy: DemSource) -> DryLand | None:
        """The same rule for dry land, on a coarser copy."""
        return self._dry_land and DryLand(copy, self._dry_land.stored_as)

    @property
    def block(self) -> tuple[int, int]:
        """The rows and columns of a piece that is cheap to read."""
        return 1, 1

    @property
    def node_count(self) -> int:
        """About how many of the file's own nodes it holds."""
        return self.grid.node_count

    @property
    def files(self) -> list[Path]:
        """The files that it is read from; none if any part of it is an xarray object."""
        paths = [dataset.path for dataset in self.whole.datasets]
        return sorted(filter(None, paths)) if all(paths) else []

    @property
    def cache_key(self) -> str:
        """All that decides its heights, besides those files."""
        heights = self.whole.heights
        return repr(
            (
                heights.variable.name,
                heights.meaning,
                self.whole.grid.extent,
                self.frame,
                self.bounds,
                self.shape,
            )
        )


class StoredDem(FileDem):
    """The file's own samples."""

    grid: RectilinearGrid

    def _layout(self) -> tuple[CRS | None, Region, tuple[int, int]]:
        grid = self.grid
        return grid.crs, (*grid.x.ends, *grid.y.ends), (len(grid.rows), len(grid.columns))

    @property
    def block(self) -> tuple[int, int]:
        variable = self.whole.heights.variable
        chunks = variable.chunks or {variable.dims[-1]: variable.sizes[variable.dims[-1]]}
        y, x = self.grid.sizes
        return chunks.get(y, 1), chunks.get(x, 1)

    def read(self, rows: slice, columns: slice) -> Floats:
        part = replace(self.grid, x=self.grid.x[columns], y=self.grid.y[rows])
        if not part.node_count:
            return np.empty((len(part.rows), len(part.columns)), np.float32)
        with files_kept_open():
            heights, land = self.whole.heights.read(part)
        return heights if land is None else np.where(land, np.float32(LAND_HEIGHT), heights)

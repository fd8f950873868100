"""What the readers need of a horizontal grid. A new kind of grid implements this, in one new module."""

import itertools
from abc import ABC, abstractmethod
from functools import cached_property, lru_cache
from typing import ClassVar, Self

import numpy as np
from pyproj import CRS

from vtk_ocean.geo.frame import GEOD, Frame, wrap_longitude
from vtk_ocean.geo.regions import Region, checked, extent_of, outside
from vtk_ocean.model.cells import Cells
from vtk_ocean.model.grid import Grid, gaps_of, quadrilaterals_of
from vtk_ocean.readers.dataset import FIRST, Selection, Variable
from vtk_ocean.support.arrays import Bools, Floats, Ints


class FileGrid(ABC):
    """A file's grid, or a part of it."""

    oversampling: ClassVar[int] = 16  # even samples for each node, when heights must be regridded

    crs: CRS | None
    sizes: dict[str, int]  # the file's horizontal dimensions

    @property
    def geographic(self) -> bool:
        return self.crs is not None

    @property
    def node_sizes(self) -> dict[str, int]:
        """The dimensions of a variable that has a value at each of the file's nodes."""
        return self.sizes

    @property
    @abstractmethod
    def kind(self) -> str:
        """In words, with its size."""

    @property
    @abstractmethod
    def node_count(self) -> int: ...

    @property
    def gaps(self) -> list[str]:
        """In words: where a step far wider than its neighbours is a hole."""
        return []

    @abstractmethod
    def place_nodes(self) -> Grid: ...

    @cached_property
    def nodes(self) -> Grid:
        return self.place_nodes()

    @cached_property
    def extent(self) -> Region:
        return extent_of(*self.outline(), self.geographic)

    def outline(self) -> tuple[Floats, Floats]:
        """The longitudes and latitudes of enough points to show how far the grid reaches."""
        return self.nodes.lon, self.nodes.lat

    @abstractmethod
    def read(self, variable: Variable, at: Selection = FIRST) -> Floats:
        """A variable at the nodes. Dimensions that `at` selects several entries of come first."""

    @abstractmethod
    def cropped(self, region: Region) -> Self | None:
        """The smallest part that covers what the grid has of a region, or None if it has nothing."""

    def require_part(self, region: Region, what: str) -> Self:
        """As `cropped`, but a region that misses the grid is an error, which gives both extents."""
        part = self.cropped(checked(region, self.geographic))
        if part is None:
            raise outside(what, self.extent, region, self.geographic)
        return part

    @abstractmethod
    def x_angle(self) -> Floats | float:
        """At the nodes, the angle in radians from true east to the grid's x axis, anticlockwise."""

    @abstractmethod
    def interpolate(self, layers: Floats, frame: Frame, x: Floats, y: Floats) -> Floats:
        """Values (layers, *nodes) on even scene axes, as (layers, y, x). They are NaN off the grid."""

    def cells(self, heights: Floats, land: Bools | None, frame: Frame) -> Cells:
        """The seabed of heights at the nodes. Unless the grid has a map of its own, it is on the scene's."""
        nodes, corners = self.nodes, self.nodes.triangles
        if corners is None:
            numbers = np.arange(heights.size).reshape(heights.shape)
            corners = np.vstack([quadrilaterals_of(numbers[block]) for block in blocks_of(nodes)])
        return Cells.of(frame, *frame.to_scene(*nodes.places()), heights, corners, land)

    def rim(self, heights: Floats) -> tuple[Bools, Bools] | None:
        """The nodes where the grid ends, and those of them that have land beyond; None if none has."""
        return None


class StructuredGrid(FileGrid):
    """A grid of rows and columns, which are `rows` and `columns` of the file."""

    rows: Ints
    columns: Ints

    @property
    def node_count(self) -> int:
        return len(self.rows) * len(self.columns)

    def read(self, variable: Variable, at: Selection = FIRST) -> Floats:
        y, x = self.sizes
        return variable.read({**at, y: self.rows, x: self.columns})

    def x_angle(self) -> Floats | float:
        nodes = self.nodes
        if nodes.on_axes:
            return 0.0
        if not self.geographic:
            return np.arctan2(np.gradient(nodes.lat, axis=1), np.gradient(nodes.lon, axis=1))
        return row_angle(nodes.lon, nodes.lat)


def blocks_of(nodes: Grid) -> list[tuple[slice, slice]]:
    """The rows and columns of each part of a grid that has no gap in it."""
    columns, rows = (
        [slice(*ends) for ends in itertools.pairwise([0, *(gaps + 1), None])] for gaps in gaps_of(nodes)
    )
    return list(itertools.product(rows, columns))


def row_angle(lon: Floats, lat: Floats) -> Floats:
    """The angle from east to the rows of a grid. Chords through the Earth stay right at poles and seams."""
    lam, phi = np.radians(wrap_longitude(lon)), np.radians(lat)
    radius = 1 / np.sqrt(1 - GEOD.es * np.sin(phi) ** 2)
    x, y = radius * np.cos(phi) * np.cos(lam), radius * np.cos(phi) * np.sin(lam)
    chords = np.nan_to_num(np.diff([x, y, radius * (1 - GEOD.es) * np.sin(phi)], axis=-1))
    chords = np.pad(chords, ((0, 0), (0, 0), (1, 1)))
    dx, dy, dz = chords[..., 1:] + chords[..., :-1]
    east = dy * np.cos(lam) - dx * np.sin(lam)
    north = dz * np.cos(phi) - (dx * np.cos(lam) + dy * np.sin(lam)) * np.sin(phi)
    return np.arctan2(north, east)


@lru_cache(maxsize=16)  # a frame takes 13 ms to make its transformer
def native_frame(crs: CRS | None) -> Frame:
    """The frame whose scene coordinates are the CRS's own."""
    return Frame(None if crs is None else crs.to_2d().to_wkt())

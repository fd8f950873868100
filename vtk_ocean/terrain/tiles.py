"""A DEM meshed in tiles that join exactly, although each is made alone.

Every cell of `ROOT` samples a side is split. Whether a smaller diamond splits depends on no sample further
than `ROOT` from it. So two tiles that each read that much beyond their seam agree on every vertex along it,
and together they are one ROAM mesh, whatever their size.

Of a file's own cells, each tile takes those whose middle it holds, and keeps every node on their outline.
"""

from dataclasses import dataclass, replace
from itertools import product
from math import isqrt

import numpy as np

from vtk_ocean.model.dem import DemSource
from vtk_ocean.settings.terrain import TerrainSettings
from vtk_ocean.support.arrays import Bools, Floats, Ints
from vtk_ocean.terrain.cells import CELL
from vtk_ocean.terrain.diamonds import Table
from vtk_ocean.terrain.irregular import mesh_of_cells
from vtk_ocean.terrain.mesh import Mesh
from vtk_ocean.terrain.nodes import Nodes, furthest_of, furthest_sample
from vtk_ocean.terrain.roam import Roam
from vtk_ocean.terrain.tables import Tables

_ROOT_LEVEL = 7
ROOT = 1 << _ROOT_LEVEL
_DECIMALS = 7  # of a column or a row, to which two tiles agree on a node's place


@dataclass(frozen=True)
class Tile:
    """Its first and last samples, which it shares with its neighbours."""

    west: int
    east: int
    south: int
    north: int

    def on_seams(self, places: Ints, shape: tuple[int, int]) -> Bools:
        columns = [column for column in (self.west, self.east) if 0 < column < shape[1] - 1]
        rows = [row for row in (self.south, self.north) if 0 < row < shape[0] - 1]
        return np.isin(places[:, 0], columns) | np.isin(places[:, 1], rows)


def tiles_of(shape: tuple[int, int], side: int) -> list[Tile]:
    """Row by row from the south-west. `side` is a multiple of `ROOT`."""
    rows, columns = shape[0] - 1, shape[1] - 1
    return [
        Tile(west, min(west + side, columns), south, min(south + side, rows))
        for south, west in product(range(0, rows, side), range(0, columns, side))
    ]


def placement_of(dem: DemSource, exaggeration: float) -> Floats:
    """The 3 x 4 matrix from (column, row, true height, 1) to the scene."""
    (x, y), (dx, dy) = dem.origin, dem.spacing
    return np.array([[dx, 0, 0, x], [0, dy, 0, y], [0, 0, exaggeration, 0]], float)


def largest_side(samples: int) -> int:
    """Of a tile that reads no more samples than this."""
    return max(isqrt(samples) // ROOT - 2, 1) * ROOT


def mesh_tile(dem: DemSource, settings: TerrainSettings, tile: Tile) -> Mesh | None:
    """The tile's mesh, in the whole DEM's columns and rows; None if it is all hole."""
    if dem.is_resampled:
        (x, y), (dx, dy) = dem.origin, dem.spacing
        part = x + dx * tile.west, x + dx * tile.east, y + dy * tile.south, y + dy * tile.north
        return mesh_of_cells(dem, settings, None if part == dem.bounds else part)
    west, south = max(tile.west - ROOT, 0), max(tile.south - ROOT, 0)
    east, north = min(tile.east + ROOT, dem.shape[1] - 1), min(tile.north + ROOT, dem.shape[0] - 1)
    tables = Tables(dem.read(slice(south, north + 1), slice(west, east + 1)))
    if tables.is_empty:
        return None
    if tables.heights.shape == dem.shape == (tile.north - tile.south + 1, tile.east - tile.west + 1):
        return Roam(tables, settings).mesh()
    inner = Tile(tile.west - west, tile.east - west, tile.south - south, tile.north - south)
    mesh = _TileRoam(tables, settings, tile=inner).mesh()
    return replace(mesh, places=mesh.places + np.array([west, south], np.int32)) if len(mesh.places) else None


def mesh_in_tiles(dem: DemSource, settings: TerrainSettings, side: int) -> Mesh | None:
    """One mesh in memory, of a DEM that is too large to be there itself."""
    welder, parts = Welder(dem.shape), []
    for tile in tiles_of(dem.shape, side):
        if (mesh := mesh_tile(dem, settings, tile)) is not None:
            numbers, new = welder.weld(tile, mesh)
            parts.append((mesh.places[new], mesh.heights[new], numbers[mesh.triangles], [mesh.error]))
    if not parts:
        return None
    places, heights, triangles, errors = map(np.concatenate, zip(*parts, strict=True))
    return Mesh(places, heights, triangles, float(errors.max()))


def error_in_tiles(dem: DemSource, points: Floats, triangles: Ints, side: int) -> float:
    """How far any sample or node of a DEM lies from a mesh, with points of column, row and height."""
    corners, worst = points[triangles, :2], 0.0
    low, high = corners.min(axis=1), corners.max(axis=1)
    for tile in tiles_of(dem.shape, side):
        is_near = (high >= (tile.west, tile.south)).all(axis=1) & (low <= (tile.east, tile.north)).all(axis=1)
        window = dem.window(slice(tile.south, tile.north + 1), slice(tile.west, tile.east + 1))
        in_tile = points - (tile.west, tile.south, 0)
        if dem.is_resampled:
            cells = dem.cells(window.bounds).on(dem.frame)
            gap = furthest_of(Nodes.of(window, cells.x, cells.y, cells.heights), in_tile, triangles[is_near])
        else:
            gap = furthest_sample(np.asarray(window.heights, np.float32), in_tile, triangles[is_near])
        worst = max(worst, gap)
    return worst


@dataclass(frozen=True, kw_only=True)
class _TileRoam(Roam):
    tile: Tile  # within the tables' window

    def roots(self) -> Table:
        rows, columns = (
            range(self.tile.south, self.tile.north, ROOT),
            range(self.tile.west, self.tile.east, ROOT),
        )
        return np.array([(x // ROOT, y // ROOT, _ROOT_LEVEL, 0) for y, x in product(rows, columns)], CELL)

    def on_seams(self, mesh: Mesh) -> Bools:
        return self.tile.on_seams(mesh.places, self.tables.heights.shape)


class Welder:
    """Numbers the vertices of tiles, taken in their order, as those of one mesh. It remembers only seams."""

    def __init__(self, shape: tuple[int, int]) -> None:
        self._shape = shape
        self._count = 0
        self._seams: dict[tuple[float, float], int] = {}

    def weld(self, tile: Tile, mesh: Mesh) -> tuple[Ints, Bools]:
        """Each vertex's number, and whether it is new. New ones are numbered in their order."""
        if tile.west == 0 and mesh.seams is None:
            self._seams = {place: number for place, number in self._seams.items() if place[1] >= tile.south}
        shared = np.flatnonzero(tile.on_seams(mesh.places, self._shape) if mesh.seams is None else mesh.seams)
        places = [(column, row) for column, row in mesh.places[shared].round(_DECIMALS).tolist()]
        numbers = np.full(len(mesh.places), -1)
        numbers[shared] = [self._seams.get(place, -1) for place in places]
        new = numbers < 0
        numbers[new] = self._count + np.arange(np.count_nonzero(new))
        self._count += int(np.count_nonzero(new))
        self._seams.update(zip(places, numbers[shared].tolist(), strict=True))
        return numbers, new

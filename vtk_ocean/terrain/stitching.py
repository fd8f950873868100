r"""One triangulation of several seabeds, in which every triangle but a wall's lies in one of a file's own.

Each seabed is cut back to just outside the finer ones, and a wall closes the slit. So a step between two
files stays a step, and no height is a blend.

    o--o--o--o
             |          o  the finer file's nodes
             +----x     +  a new node, on a triangle of the coarser file
                   \    x  the coarser file's nodes
                    x
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from vtk_ocean.geo.regions import Bounds
from vtk_ocean.model.cells import NO_CELLS, Cells
from vtk_ocean.model.dem import DemSource
from vtk_ocean.readers.bathymetry.mosaic.member import Member
from vtk_ocean.readers.bathymetry.mosaic.source import MosaicDem
from vtk_ocean.readers.grids.base import FileGrid
from vtk_ocean.support.arrays import Floats
from vtk_ocean.terrain.outlines import Lattice, only, outside, widened, with_walls
from vtk_ocean.terrain.triangulation import Triangulation

BYTES_A_NODE = 600  # while it is meshed
_MOST_NODES = 1 << 19  # in a piece. Larger ones are no faster.
_FEWEST_NODES = 256
_LEAST_SIDE = 8  # cells
_NOTHING = Triangulation(
    np.empty((0, 3)), np.empty((0, 2), np.int32), np.empty((0, 3), np.int32), np.empty(0)
)

Thin = Callable[[Triangulation], Triangulation]


def node_count(dem: MosaicDem) -> int:
    return sum(member.dem.node_count for member in dem.reaching(dem.bounds))


def stitched(dem: MosaicDem, with_slack: bool, thin: Thin | None = None) -> Triangulation:
    """With `thin`, each seabed is read in pieces, which it thins within their outlines."""
    import shapely

    members = list(dem.reaching(dem.bounds))
    lattice, room = _lattice_of(dem, members), dem.whole.memory * 1e9 / BYTES_A_NODE / 2
    pieces, covered = [], shapely.Polygon()
    for member in members:
        in_scene, grounds = _InScene(dem, member), []
        for part in in_scene.parts(dem.bounds, np.clip(room, _FEWEST_NODES, _MOST_NODES)) if thin else [None]:
            own = lattice.holding(Triangulation.of(in_scene, part, with_slack))
            if len(own.triangles) and member is not members[-1]:
                grounds.append(widened(own, member.cell, lattice))
            if len(own.triangles) and len((own := outside(own, covered, lattice)).triangles):
                pieces.append(thin(own) if thin else own)
        covered = shapely.union_all([covered, *grounds], grid_size=1)
    return with_walls(pieces, covered) if pieces else _NOTHING


def part_of(whole: Triangulation, dem: DemSource, part: Bounds) -> Triangulation:
    """The triangles whose middle is in a part of a seabed's bounds."""
    (x0, x1, y0, y1), inset = dem.bounds, min(dem.spacing) / 2
    x, y = whole.points[whole.triangles, :2].mean(axis=1).T
    x, y = np.clip(x, x0 + inset, x1 - inset), np.clip(y, y0 + inset, y1 - inset)
    return only(whole, (part[0] <= x) & (x < part[1]) & (part[2] <= y) & (y < part[3]))


def _lattice_of(dem: MosaicDem, members: list[Member]) -> Lattice:
    """It has room for the cells that reach over the bounds."""
    outlines = [np.reshape(dem.frame.to_scene(*member.dem.grid.outline()), (2, -1)).T for member in members]
    points, cell = np.vstack([*outlines, np.reshape(dem.bounds, (2, 2)).T]), members[-1].cell
    return Lattice.round(np.array([np.nanmin(points, axis=0) - cell, np.nanmax(points, axis=0) + cell]))


class _InScene(DemSource):
    """One member's cells, with the bounds and the frame of them all."""

    def __init__(self, mosaic: MosaicDem, member: Member) -> None:
        self.origin, self.spacing, self.frame = mosaic.origin, mosaic.spacing, mosaic.frame
        self._mosaic, self._member = mosaic, member

    @property
    def shape(self) -> tuple[int, int]:
        return self._mosaic.shape

    def read(self, rows: slice, columns: slice) -> Floats:
        return self._mosaic.read(rows, columns)

    def cells(self, bounds: Bounds) -> Cells:
        grid = self._member.dem.grid if bounds == self.bounds else self._grid_in(bounds)
        return replace(NO_CELLS, frame=self.frame) if grid is None else self._member.cells(grid, self.frame)

    def parts(self, bounds: Bounds, most_nodes: float) -> Iterator[Bounds]:
        """Bounds are halved until each holds few of the nodes. Those that hold none are left out."""
        (x0, x1, y0, y1), grid = bounds, self._grid_in(bounds)
        if grid is None:
            return
        density = self._member.dem.node_count / self._member.dem.grid.node_count
        if grid.node_count * density <= most_nodes or max(x1 - x0, y1 - y0) < _LEAST_SIDE * self._member.cell:
            yield bounds
            return
        x, y = (x0 + x1) / 2, (y0 + y1) / 2
        halves = (
            ((x0, x, y0, y1), (x, x1, y0, y1)) if x1 - x0 > y1 - y0 else ((x0, x1, y0, y), (x0, x1, y, y1))
        )
        for half in halves:
            yield from self.parts(half, most_nodes)

    def _grid_in(self, bounds: Bounds) -> FileGrid | None:
        (x0, x1, y0, y1), cell = bounds, self._member.cell
        return self._member.part_in(self.frame.region((x0 - cell, x1 + cell, y0 - cell, y1 + cell)))

"""One tile of a file's seabed in memory: its samples, or its own cells. Places are in the file's scene."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vtk_ocean.geo.between_frames import moved
from vtk_ocean.geo.frame import Frame
from vtk_ocean.model.cells import LAND_HEIGHT, Cells, with_coast
from vtk_ocean.model.dem import DRY_HEIGHT, Dem, DemSource
from vtk_ocean.sampling.cell_index import index_of_bins
from vtk_ocean.sampling.point_location import BLOCK, PLACES, Bins, CellIndex, Places, locate
from vtk_ocean.support.arrays import Bools, Floats, Ints
from vtk_ocean.support.jit import bare_kernel, kernel
from vtk_ocean.support.records import new_record

Breaks = tuple[Ints, Floats]  # segments, and the shares of them at which the seabed bends or ends
_NEARLY_ROUND = 0.95  # of the world


def is_global(file: DemSource) -> bool:
    """Whether it may have a cell between its last column and its first."""
    if not file.is_resampled:
        return file.columns_round_the_world > 0
    return 0 < _NEARLY_ROUND * file.frame.period < file.bounds[1] - file.bounds[0]


def both_sides(frame: Frame, x: Floats, y: Floats) -> tuple[Ints, Floats, Floats]:
    """Segments (2, n) and their numbers. One that crosses the map's seam comes whole on each side of it."""
    numbers = np.arange(x.shape[1])
    if not frame.period or not (crossing := np.flatnonzero(np.abs(x[1] - x[0]) > frame.period / 2)).size:
        return numbers, x, y
    numbers = np.append(numbers, crossing)
    x, y, turn = x[:, numbers], y[:, numbers], frame.period * np.sign(x[1, crossing] - x[0, crossing])
    x[1, crossing] -= turn
    x[0, -len(crossing) :] += turn
    return numbers, x, y


@dataclass(frozen=True, eq=False)
class SampleTile:
    samples: Dem

    @property
    def nbytes(self) -> int:
        return self.samples.heights.nbytes

    def height_at(self, x: Floats, y: Floats) -> Floats:
        return self.samples.height_at(x, y)

    def breaks(self, x: Floats, y: Floats, level: Floats) -> Breaks:
        """Where segments (2, n) enter and leave the holes, and the cells that reach above their levels."""
        return _sample_breaks(
            np.asarray(self.samples.heights, np.float32), *self.samples.to_index(x, y), level
        )


class CellTile:
    """The even copy is read only for what no cell knows: dry land, and the land beyond a model's grid."""

    def __init__(self, source: DemSource, rows: slice, columns: slice, emerged: bool) -> None:
        self._source, self._window = source, (rows, columns)
        (x, y), (dx, dy) = source.origin, source.spacing
        self._origin = x + dx * columns.start, y + dy * rows.start
        is_on_seam = columns.stop == source.shape[1] and is_global(source)
        east = x + (source.frame.period if is_on_seam else dx * columns.stop)
        bounds = self._origin[0], east, self._origin[1], y + dy * rows.stop
        cells = source.cells(bounds)
        is_in_scene = cells.frame == source.frame.exaggerated(cells.frame.exaggeration)
        cells = _off_the_seam(cells.only(cells.reaching(bounds)) if is_in_scene else cells)
        self._frame, self._heights, self._land = cells.frame, cells.heights, cells.land
        points = np.column_stack([cells.x, cells.y])
        self._index = index_of_bins(points, cells.corners) if len(cells.corners) else None
        self._dry = source.dry_land(rows, columns) if emerged else None
        self.nbytes = 4 * points.nbytes + cells.corners.nbytes

    def height_at(self, x: Floats, y: Floats) -> Floats:
        heights, dry = np.full(len(x), np.nan), np.zeros(len(x))
        if self._index is not None:
            land = np.zeros(0, bool) if self._land is None else self._land
            places = moved(self._source.frame, self._frame, x, y)
            _interpolate(self._index, self._heights, land, *places, new_record(PLACES), heights, dry)
        if self._land is not None:
            heights = with_coast(heights - LAND_HEIGHT * dry, 1 - dry)
        if self._dry is not None:
            heights[(self._share_of(self._dry, x, y) > 0.5) & (heights < DRY_HEIGHT)] = DRY_HEIGHT
        if (unknown := np.flatnonzero(np.isnan(heights))).size:
            heights[unknown[self._share_of(self._copys_land, x[unknown], y[unknown]) > 0]] = LAND_HEIGHT
        return heights

    def breaks(self, x: Floats, y: Floats, level: Floats) -> Breaks:
        """Where segments (2, n) start, and where they cross the cells' sides."""
        if self._index is None or self._index.bins is None:
            return np.arange(len(level)), np.zeros(len(level))
        numbers, x, y = both_sides(self._frame, *moved(self._source.frame, self._frame, x, y))
        segment, share = _cell_breaks(self._index.bins, x, y)
        return numbers[segment], share

    @cached_property
    def _copys_land(self) -> Bools:
        return np.asarray(self._source.read(*self._window) == LAND_HEIGHT)

    def _share_of(self, marked: Bools, x: Floats, y: Floats) -> Floats:
        return Dem(marked.view(np.uint8), self._origin, self._source.spacing).height_at(x, y)


def _off_the_seam(cells: Cells) -> Cells:
    """On a map with a seam, the cells that touch it get nodes of their own, on each side."""
    if not (period := cells.frame.period):
        return cells
    x = cells.outlines()[0] - (middle := cells.frame.offset[0])
    touching = np.flatnonzero((np.abs(x) >= period / 2).any(axis=0))
    if not touching.size:
        return cells
    x = x[:, touching].T
    x = x - period * np.round(x[:, :1] / period)
    x = middle + np.vstack([x, x - np.copysign(period, x[:, :1])])
    nodes = np.append(np.arange(len(cells.x)), np.tile(cells.corners[touching], (2, 1)))
    corners = len(cells.x) + np.arange(x.size).reshape(-1, 4)
    corners[:, 3] -= nodes[corners[:, 2]] == nodes[corners[:, 3]]
    land = None if cells.land is None else cells.land[nodes]
    corners = np.vstack([np.delete(cells.corners, touching, axis=0), corners])
    return Cells(cells.frame, np.append(cells.x, x), cells.y[nodes], cells.heights[nodes], corners, land)


@bare_kernel
def _interpolate(
    index: CellIndex, at_nodes: Floats, land: Bools, x: Floats, y: Floats, places: Places,
    heights: Floats, dry: Floats,
) -> None:  # fmt: skip
    """Fill in the heights and the shares of land at points."""
    for first in range(0, len(x), BLOCK):
        stop = min(first + BLOCK, len(x))
        locate(index, x[first:stop], y[first:stop], places)
        for lane in range(stop - first):
            heights[first + lane] = 0.0
            places.cell[lane] = 0  # so that a point on a side does not take the cell of another
            for corner in range(4):
                node, weight = places.corners[corner, lane], places.weights[corner, lane]
                heights[first + lane] += weight * at_nodes[node]
                dry[first + lane] += weight if len(land) and land[node] else 0.0


@kernel
def _sample_breaks(heights: Floats, column: Floats, row: Floats, level: Floats) -> Breaks:
    found = [(0, 0.0) for _ in range(0)]
    for segment in range(len(level)):
        x, y = column[0, segment], row[0, segment]
        dx, dy = column[1, segment] - x, row[1, segment] - y
        start, was_listed = 0.0, False
        while start < 1:
            end = min(max(min(_next_line(x, dx, start), _next_line(y, dy, start)), start + 1e-9), 1.0)
            i, j = math.floor(x + dx * (start + end) / 2), math.floor(y + dy * (start + end) / 2)
            is_listed = 0 <= i < heights.shape[1] - 1 and 0 <= j < heights.shape[0] - 1
            if is_listed:
                below = level[segment]
                is_listed = not (
                    (heights[j, i] < below) & (heights[j, i + 1] < below)
                    & (heights[j + 1, i] < below) & (heights[j + 1, i + 1] < below)
                )  # fmt: skip
            if is_listed or was_listed:
                found.append((segment, start))
            start, was_listed = end, is_listed
    return np.array([each[0] for each in found]), np.array([each[1] for each in found])


@bare_kernel
def _next_line(start: float, change: float, share: float) -> float:
    """The share of a segment at which it next crosses a whole index."""
    way = math.copysign(1.0, change)
    return ((math.floor(way * (start + share * change) + 1e-9) + 1) * way - start) / change if change else 1.0


@kernel
def _cell_breaks(bins: Bins, x: Floats, y: Floats) -> Breaks:
    x_edges, y_edges, starts, listed, cells, points = bins
    found = [(0, 0.0) for _ in range(0)]
    for segment in range(x.shape[1]):
        x0, y0, dx, dy = (
            x[0, segment],
            y[0, segment],
            x[1, segment] - x[0, segment],
            y[1, segment] - y[0, segment],
        )
        found.append((segment, 0.0))
        west, east = _bins_between(x_edges, x0, x0 + dx)
        south, north = _bins_between(y_edges, y0, y0 + dy)
        for first in range(south * (len(x_edges) - 1), north * (len(x_edges) - 1), len(x_edges) - 1):
            for entry in range(starts[first + west], starts[first + max(east, west)]):
                for side in range(4):
                    a, b = cells[listed[entry], side], cells[listed[entry], (side + 1) % 4]
                    ax, ay, bx, by = (
                        points[a, 0] - x0,
                        points[a, 1] - y0,
                        points[b, 0] - x0,
                        points[b, 1] - y0,
                    )
                    left_a, left_b = dx * ay - dy * ax, dx * by - dy * bx
                    share = (ax * by - ay * bx) / (left_b - left_a)
                    if left_a * left_b <= 0 and 0 < share < 1:
                        found.append((segment, share))
    return np.array([each[0] for each in found]), np.array([each[1] for each in found])


@bare_kernel
def _bins_between(edges: Floats, a: float, b: float) -> tuple[int, int]:
    """The first bin that a span touches, and the one after the last."""
    first, stop = np.searchsorted(edges, min(a, b), "right") - 1, np.searchsorted(edges, max(a, b), "right")
    return min(max(int(first), 0), len(edges) - 1), min(int(stop), len(edges) - 1)

"""A level sheet over a seabed with finer insets: a quadtree, refined to each grid's cells along its isobath.

Summed-area tables tell whether a square is all wet or all dry on a grid, so no channel or reef is missed.
"""

import numpy as np

from vtk_ocean.model.dem import Dem
from vtk_ocean.model.nested_dem import NestedDem
from vtk_ocean.support.arrays import Bools, Floats, Ints
from vtk_ocean.water.sheets import Sheet, triangles_of

_CORNERS = np.array([[0, 1, 1, 0], [0, 0, 1, 1]])
_ROUNDING = 1e-6  # of a cell


def nested_sheet(dem: NestedDem, x: Floats, y: Floats, depth: float) -> Sheet:
    """The cells between even axes, split where the seabed crosses a depth."""
    grids = [_WetSamples(grid, depth) for grid in (dem, *dem.insets)]
    origin, size = np.array([[x[0]], [y[0]]]), np.array([[x[1] - x[0]], [y[1] - y[0]]])
    halvings = max(*(grid.halvings(size) for grid in grids), 0)
    squares, leaves = np.indices((len(x) - 1, len(y) - 1)).reshape(2, -1), []
    for halving in range(halvings + 1):
        side = size / 2**halving
        corner = origin + squares * side
        is_wet = ~(dem.height_at(*corner) >= -depth)
        is_split = np.zeros(len(is_wet), bool)
        for grid in grids:
            if grid.halvings(side) > 0:
                is_split |= grid.differs(corner, side, is_wet)
        leaves.append((squares[:, ~is_split, None] + _CORNERS[:, None]) << (halvings - halving))
        squares = (2 * squares[:, is_split, None] + _CORNERS[:, None]).reshape(2, -1)
    column, row = np.concatenate(leaves, axis=1).reshape(2, -1)
    columns = ((len(x) - 1) << halvings) + 1
    nodes, corners = np.unique(row * columns + column, return_inverse=True)
    places = origin + np.array([nodes % columns, nodes // columns]) * size / 2**halvings
    return Sheet(np.column_stack([*places, np.full(len(nodes), depth)]), triangles_of(corners.reshape(-1, 4)))


class _WetSamples:
    """Those of one grid that are not known to reach up to a depth."""

    def __init__(self, grid: Dem, depth: float) -> None:
        self._grid, self._sums = grid, np.zeros(np.add(grid.shape, 1), np.int32)
        np.cumsum(~(grid.heights >= -depth), axis=1, out=self._sums[1:, 1:])
        np.cumsum(self._sums, axis=0, out=self._sums)

    def halvings(self, side: Floats) -> int:
        """After how many a square is no larger than its cells."""
        return int(np.ceil(np.log2(side.max() / max(self._grid.spacing)) - _ROUNDING))

    def differs(self, corner: Floats, side: Floats, is_wet: Bools) -> Bools:
        """Which squares have a sample round them that is not as their first corner is."""
        (west, south), (east, north) = (self._grid.to_index(*each) for each in (corner, corner + side))
        rows, columns = self._grid.shape
        near = np.flatnonzero((east > 0) & (west < columns - 1) & (north > 0) & (south < rows - 1))
        (i0, i1), (j0, j1) = _span(west[near], east[near], columns), _span(south[near], north[near], rows)
        wet = self._sums[j1, i1] - self._sums[j0, i1] - self._sums[j1, i0] + self._sums[j0, i0]
        differs = np.zeros(len(is_wet), bool)
        differs[near] = wet != is_wet[near] * (j1 - j0) * (i1 - i0)
        return differs


def _span(low: Floats, high: Floats, size: int) -> Ints:
    """The first sample round each interval, and the one after the last."""
    return np.clip([np.floor(low + _ROUNDING), np.ceil(high - _ROUNDING) + 1], 0, size).astype(np.int64)

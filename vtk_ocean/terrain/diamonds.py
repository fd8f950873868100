r"""ROAM's binary triangle trees, laid out as flat tables with one entry for each diamond.

A diamond is two right triangles that share a hypotenuse, and split together at its midpoint. Each square
cell of side 2**level is one diamond, and each edge between two such cells is another:

    +-------+      +-------+      +---+---+
    |     / |      | \   / |      | \ | / |
    |   /   |  ->  |   o   |  ->  o---+---o  ->  the four quarters, as cells of the next level
    | /     |      | /   \ |      | / | \ |
    +-------+      +-------+      +---o---+
    the cell       split          its edges split

A table is nested when each entry has taken in its children's. Whatever splits a diamond then splits its
parents too, so ROAM's forced splits need neither queues nor neighbour pointers.

The trees cover a square whose side is a power of two. A vertex beyond the DEM is moved straight back onto
its border, which flips no triangle, and those left with no area are dropped. So nothing is padded or
resampled, and two triangles can cover a DEM of any size.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

CENTRE, SOUTH, WEST = range(3)  # a level's planes: each cell's own diamond, and two of its edges'

# Around a cell's centre, anticlockwise, in half sides. Quarter k lies between sides k and k + 1.
SIDES = np.array([(0, -1), (1, 0), (0, 1), (-1, 0)])
QUARTERS = np.array([(1, -1), (1, 1), (-1, 1), (-1, -1)])

Table = NDArray[Any]


class Diamonds:
    """Where each diamond of a grid is kept. Parents come before their children.

    Level 0 holds the grid's own cells, which never split. The `top` level is one cell that is always split,
    with the whole DEM in its south-west quarter.
    """

    def __init__(self, rows: int, columns: int) -> None:
        self.last_row, self.last_column = rows - 1, columns - 1
        self.top = (max(rows, columns) - 2).bit_length() + 1
        self.levels = range(1, self.top + 1)
        # A spare row and column hold the northern and eastern edges, and quarters beyond the DEM.
        sides = 2 ** np.arange(self.top + 1)
        self.heights, self.widths = -(-self.last_row // sides) + 1, -(-self.last_column // sides) + 1
        self._sizes = self.heights * self.widths * np.where(sides > 1, 3, 1)
        self._starts = self._sizes.sum() - self._sizes.cumsum()
        self.count = int(self._starts[0])  # without level 0
        self.neighbours = np.array([self._neighbours(max(level, 1)) for level in range(self.top + 1)])

    def _neighbours(self, level: int) -> list[int]:
        """Where the four sides and the four quarters of a level's first cell are kept."""
        width, finer_width = self.widths[level], self.widths[level - 1]
        south, west = self._starts[level] + np.array([SOUTH, WEST]) * self.heights[level] * width
        quarters = self._starts[level - 1] + (QUARTERS > 0) @ (1, finer_width)
        return [south, west + 1, south + width, west, *quarters]

    def planes(self, table: Table, level: int) -> Table:
        """One level of a table, as (plane, row, column)."""
        start = self._starts[level]
        return table[start : start + self._sizes[level]].reshape(-1, self.heights[level], self.widths[level])

    def nest(
        self, table: Table, combine: np.ufunc, cells: Table | None = None, levels: slice = slice(None)
    ) -> Table:
        """Combine each entry with its children's, in place. `cells` is level 0, if that has values.

        It may be done some `levels` at a time, from the finest on.
        """
        for level in self.levels[levels]:
            centres, south, west = self.planes(table, level)
            if level > 1:
                cells = self.planes(table, level - 1)[CENTRE]
            if cells is not None:
                _take_quarters(south, cells, combine)
                _take_quarters(west.T, cells.T, combine)
            inner = centres[:-1, :-1]
            for edges in (south[:-1, :-1], south[1:, :-1], west[:-1, :-1], west[:-1, 1:]):
                combine(inner, edges, out=inner)
        return table


def _take_quarters(edges: Table, quarters: Table, combine: np.ufunc) -> None:
    """Combine each southern edge with the two quarters north of it and the two south of it."""
    columns = edges.shape[1] - 1
    for side, touching in ((edges, quarters[::2]), (edges[1:], quarters[1::2])):
        side, touching = side[: len(touching), :columns], touching[: len(side), : 2 * columns]
        combine(side, combine(touching[:, ::2], touching[:, 1::2]), out=side)

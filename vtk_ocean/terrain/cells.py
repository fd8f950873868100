r"""From split cells to triangles.

A split cell keeps some of twelve triangles about its centre: one for each side that is not split, and
one for each half of a split side whose quarter is not split. Its `shape` has a bit for each.

    +---+---+
    | \ | /#|       north and east are split, and so is the quarter between them (#),
    |   o---+       which is a cell of the next level
    | /   \ |
    +-------+
"""

import numpy as np

from vtk_ocean.support.arrays import Ints
from vtk_ocean.support.jit import bare_inline, bare_kernel, in_threads
from vtk_ocean.terrain.diamonds import QUARTERS, SIDES, Diamonds, Table
from vtk_ocean.terrain.instructions import lowest_bit

CELL = np.dtype([("column", np.int32), ("row", np.int32), ("level", np.int16), ("shape", np.int16)])

# Each triangle's two outer corners, anticlockwise; the diamond that it is half of, as a bit (sides 0-3,
# quarters 4-7); and the side that must be split for it to exist.
_TRIANGLES = [
    *(((QUARTERS[k - 1], QUARTERS[k]), 1 << k, 0) for k in range(4)),
    *(((SIDES[k], QUARTERS[k]), 16 << k, 1 << k) for k in range(4)),
    *(((QUARTERS[k - 1], SIDES[k]), 16 << (k - 1) % 4, 1 << k) for k in range(4)),
]
_CORNERS, _DIAMOND, _PARENT = (np.array(column) for column in zip(*_TRIANGLES, strict=True))
_SAMPLES = np.array([(4, *pair) for pair in (_CORNERS + 1) @ (1, 3)], np.uint8)  # of a cell's three by three
_SETS, _BITS = np.arange(256)[:, None], 1 << np.arange(12)
_LEFT_BY_SPLITS = ((_SETS & _DIAMOND == 0) & (_SETS & _PARENT == _PARENT)) @ _BITS
_IN_DIAMONDS = (_SETS & _DIAMOND != 0) @ _BITS


def _with_area(cut_in_x: bool, cut_in_y: bool) -> int:
    (ax, ay), (bx, by) = np.minimum(_CORNERS, (1 - cut_in_x, 1 - cut_in_y)).transpose(1, 2, 0)
    return int((ax * by > ay * bx) @ _BITS)


_WITH_AREA = np.array([_with_area(x, y) for y in (False, True) for x in (False, True)])


@bare_inline
def shape_of(split: int, surveyed: int, cut_in_x: bool, cut_in_y: bool) -> int:
    """The triangles that are left, given a bit for each diamond that is split, and each that is no hole.

    A cell is cut if its centre is on the DEM's border or beyond it, which leaves some triangles no area.
    """
    with_area = _WITH_AREA[np.uint8(cut_in_x + 2 * cut_in_y)]
    return _LEFT_BY_SPLITS[np.uint8(split)] & _IN_DIAMONDS[np.uint8(surveyed)] & with_area


def triangles_of(parts: list[tuple[Table, int]], diamonds: Diamonds) -> Ints:
    """Anticlockwise triangles of sample numbers, from lists of cells, each with its count of triangles."""
    ends = np.cumsum([count for _, count in parts])
    triangles = np.empty((ends[-1], 3), np.int32)
    jobs = zip(parts, np.split(triangles, ends[:-1]), strict=True)
    border = diamonds.last_column, diamonds.last_row
    in_threads(lambda job: _write(job[0][0], *border, np.empty(9, np.int32), job[1]), jobs)
    return triangles


@bare_kernel
def _write(cells: Table, last_column: int, last_row: int, samples: Ints, triangles: Ints) -> None:
    """`samples` is room for the numbers of a cell's three by three."""
    written = np.uint64(0)
    for index in range(len(cells)):
        cell = cells[index]
        half = 1 << (cell["level"] - 1)
        x, y, shape = 2 * cell["column"] * half, 2 * cell["row"] * half, cell["shape"]
        for j in range(3):
            first = min(y + j * half, last_row) * (last_column + 1)
            for i in range(3):
                samples[3 * j + i] = first + min(x + i * half, last_column)
        while shape:
            triangle = np.uint8(lowest_bit(shape))
            for k in range(3):
                triangles[written, k] = samples[_SAMPLES[triangle, k]]
            written += np.uint64(1)
            shape &= shape - 1

"""Gridding scattered soundings, a window at a time, by moving least squares on block means.

The soundings of each block become their centroid. A node takes the height of a plane that is fitted to the
centroids round it, the nearest weighing most, and kept within their range. So a slope is reproduced exactly.

The first blocks are the grid's cells, and they serve the nodes beside a sounding. Blocks of twice the size,
and so on, serve the nodes that have soundings on all sides, as between two survey lines. The rest are holes.
Where a part of the survey is sparser, the blocks near its soundings grow larger than elsewhere.
"""

import math
from bisect import bisect_left
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from vtk_ocean.readers.bathymetry.soundings.spacing import Spacing
from vtk_ocean.readers.bathymetry.soundings.sparseness import doublings_of
from vtk_ocean.readers.resampled import Points, Resampled
from vtk_ocean.support.arrays import Floats, Ints
from vtk_ocean.support.jit import bare_inline, bare_kernel, in_threads, kernel

REACH = 2  # blocks on each side of a node's own
RADIUS = 2.2  # blocks. A sounding's centroid lies within this of the four nodes round the sounding.
LARGEST_BLOCK = 1.5  # times the spacing at which the soundings cover their ground
BAND = 1 << 19  # nodes that are gridded in one piece


@dataclass(frozen=True, eq=False)
class Scattered(Resampled):
    """The store of the grid. Soundings are kept by rising row, so that a window's are found at once."""

    row: Floats
    column: Floats
    heights: Floats
    parts: Any  # of each sounding, by the survey's density there
    shape: tuple[int, int]
    largest_blocks: list[float]  # of each part, in cells, rising

    @classmethod
    def of(cls, x: Floats, y: Floats, heights: Floats, spacing: Spacing) -> Self:
        """From points in metres from the grid's first node."""
        size = LARGEST_BLOCK * spacing.cover
        parts = doublings_of(x, y, size)
        blocks = [max(1.0, size * 2**times / spacing.cell) for times in range(int(parts.max()) + 1)]
        row = (y / spacing.cell).astype(np.float32)
        order = np.argsort(row)
        row, column = row[order], (x / spacing.cell).astype(np.float32)[order]
        shape = max(2, math.ceil(row[-1]) + 1), max(2, math.ceil(column.max()) + 1)
        return cls(row, column, heights[order], parts[order], shape, blocks)

    @property
    def density(self) -> float:
        return max(1.0, len(self.heights) / math.prod(self.shape))

    def __getitem__(self, index: tuple[slice, ...]) -> Any:
        rows, columns = index
        step = max(1, BAND // (columns.stop - columns.start))
        bands = [slice(first, min(first + step, rows.stop)) for first in range(rows.start, rows.stop, step)]
        return np.vstack(in_threads(lambda band: self._gridded(band, columns), bands))

    def points(self, rows: slice, columns: slice) -> Points:
        sides = [1.5 * RADIUS * block for block in self.largest_blocks]
        near = [self._near(rows, columns, side + 1) for side in sides]
        own = [indices[self.parts[indices] == part] for part, indices in enumerate(near)]
        longest = max((side for side, indices in zip(sides, own, strict=True) if len(indices)), default=0.0)
        return Points(*self._taken(np.concatenate(own)), longest=longest)

    def _near(self, rows: slice, columns: slice, margin: float) -> Ints:
        first, stop = self.row.searchsorted(np.array([rows.start - margin, rows.stop + margin], np.float32))
        strip = self.column[first:stop]
        return first + np.flatnonzero((strip >= columns.start - margin) & (strip <= columns.stop + margin))

    def _taken(self, indices: Ints) -> tuple[Floats, Floats, Floats]:
        return self.row[indices], self.column[indices], self.heights[indices]

    def _gridded(self, rows: slice, columns: slice) -> Floats:
        window = np.full((rows.stop - rows.start, columns.stop - columns.start), np.nan, np.float32)
        doublings = (2.0**times for times in range(math.ceil(math.log2(self.largest_blocks[0]))))
        for block in sorted({*doublings, *self.largest_blocks}):
            near = self._near(rows, columns, (REACH + 1) * block)
            sparse = near[self.parts[near] >= bisect_left(self.largest_blocks, block)]
            if len(sparse):
                first = math.floor(rows.start / block) - REACH, math.floor(columns.start / block) - REACH
                shape = tuple(math.ceil(side / block) + 2 * REACH + 2 for side in window.shape)
                every = _block_means(*self._taken(near), block, first, shape)
                is_of_all = block <= self.largest_blocks[0]
                some = every[:0] if is_of_all else _block_means(*self._taken(sparse), block, first, shape)
                origin = rows.start / block - first[0], columns.start / block - first[1]
                _fill(window, every, some, origin, block)
            if not np.isnan(window).any():
                break
        return window


@kernel
def _block_means(
    row: Floats, column: Floats, heights: Floats, block: float, first: tuple[int, int], shape: tuple[int, ...]
) -> Floats:
    """For each block, the mean row, column and height of its soundings, and their number.

    Rows and columns are counted in blocks from the `first`, whose middle is at 0.
    """
    sums = np.zeros((shape[0], shape[1], 4))
    for k in range(len(heights)):
        y, x = row[k] / block - first[0], column[k] / block - first[1]
        j, i = math.floor(y + 0.5), math.floor(x + 0.5)
        if 0 <= j < shape[0] and 0 <= i < shape[1]:
            count = sums[j, i, 3] = sums[j, i, 3] + 1
            sums[j, i, 0] += (y - sums[j, i, 0]) / count
            sums[j, i, 1] += (x - sums[j, i, 1]) / count
            sums[j, i, 2] += (heights[k] - sums[j, i, 2]) / count
    return sums


@bare_kernel
def _fill(
    window: Floats, centroids: Floats, sparse: Floats, origin: tuple[float, float], block: float
) -> None:
    """Give a height to each node that has none yet, and that these blocks serve.

    If they are too large for the densest part, `sparse` holds the centroids of the parts that they suit.
    """
    for j in range(window.shape[0]):
        for i in range(window.shape[1]):
            y, x = origin[0] + j / block, origin[1] + i / block
            if not np.isnan(window[j, i]) or (len(sparse) and _nearest(sparse, y, x) > 1):
                continue
            if (block == 1 and _nearest(centroids, y, x) < np.inf) or _is_surrounded(centroids, y, x):
                window[j, i] = _plane_at(centroids, y, x)


@bare_inline
def _nearest(centroids: Floats, y: float, x: float) -> float:
    """The squared distance to a centroid in the node's own block or one beside it; infinite for none."""
    row, column, least = int(y + 0.5), int(x + 0.5), np.inf
    for j in range(row - 1, row + 2):
        for i in range(column - 1, column + 2):
            if centroids[j, i, 3]:
                least = min(least, (centroids[j, i, 0] - y) ** 2 + (centroids[j, i, 1] - x) ** 2)
    return least


@bare_inline
def _is_surrounded(centroids: Floats, y: float, x: float) -> bool:
    """Whether no three octants in a row are empty, so that the centroids leave no half circle open."""
    row, column, empty = int(y + 0.5), int(x + 0.5), 0xFF
    for j in range(row - REACH, row + REACH + 1):
        for i in range(column - REACH, column + REACH + 1):
            dy, dx = centroids[j, i, 0] - y, centroids[j, i, 1] - x
            if centroids[j, i, 3] and dx * dx + dy * dy < RADIUS * RADIUS:
                octant = int(abs(dy) > abs(dx))
                octant = 3 - octant if dx < 0 else octant
                empty &= ~(1 << (7 - octant if dy < 0 else octant))
    twice_round = empty | empty << 8
    return not twice_round & twice_round >> 1 & twice_round >> 2


@bare_inline
def _plane_at(centroids: Floats, y: float, x: float) -> float:
    """Weighted least squares, with the weights of Franke and Little."""
    row, column, low, high = int(y + 0.5), int(x + 0.5), np.inf, -np.inf
    total = sx = sy = sz = sxx = sxy = syy = sxz = syz = 0.0
    for j in range(row - REACH, row + REACH + 1):
        for i in range(column - REACH, column + REACH + 1):
            dy, dx, z = centroids[j, i, 0] - y, centroids[j, i, 1] - x, centroids[j, i, 2]
            if centroids[j, i, 3] and dx * dx + dy * dy < RADIUS * RADIUS:
                w = (RADIUS / (math.sqrt(dx * dx + dy * dy) + 1e-3) - 0.999) ** 2
                total, sx, sy, sz = total + w, sx + w * dx, sy + w * dy, sz + w * z
                sxx, sxy, syy = sxx + w * dx * dx, sxy + w * dx * dy, syy + w * dy * dy
                sxz, syz, low, high = sxz + w * dx * z, syz + w * dy * z, min(low, z), max(high, z)
    mx, my, mz = sx / total, sy / total, sz / total
    slope_x, slope_y = _slopes(sxx - sx * mx, sxy - sx * my, syy - sy * my, sxz - sx * mz, syz - sy * mz)
    return min(max(mz - slope_x * mx - slope_y * my, low), high)


@bare_inline
def _slopes(xx: float, xy: float, yy: float, xz: float, yz: float) -> tuple[float, float]:
    """From the covariances. Points in a line show only the slope along it."""
    trace, determinant = xx + yy, xx * yy - xy * xy
    if trace < 1e-9:
        return 0.0, 0.0
    if determinant < 0.01 * trace * trace:
        return (xx * xz + xy * yz) / trace**2, (xy * xz + yy * yz) / trace**2
    return (yy * xz - xy * yz) / determinant, (xx * yz - xy * xz) / determinant

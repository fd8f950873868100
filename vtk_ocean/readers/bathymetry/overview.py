"""A coarser copy of a seabed that is too large for memory, in which every sample counts.

Each sample of the overview stands for the block of samples nearest to it. It is their mean, so that slopes
stay smooth, except where the mean would lose a feature:

- a block that holds a summit, higher than all the blocks round it, keeps its highest sample;
- so does one with an island that would otherwise sink;
- a block that holds a deep, lower than all the blocks round it, keeps its lowest.
"""

import itertools
from collections.abc import Iterator

import numpy as np

from vtk_ocean.model.dem import Dem, DemSource
from vtk_ocean.readers.bathymetry.cache import cached
from vtk_ocean.readers.bathymetry.sources import FileDem
from vtk_ocean.readers.formats.handles import files_kept_open
from vtk_ocean.support.arrays import Floats, Ints
from vtk_ocean.support.jit import inline, kernel
from vtk_ocean.support.progress import progress

Shape = tuple[int, int]
METHOD = 2  # raise this when the rules change, so that cached overviews are rebuilt
BYTES_A_READ_SAMPLE = 64  # a tile's copies, while it is read and unpacked, may take a quarter of the budget
SMALL_TILE = 1 << 21  # samples. The allocator reuses blocks this small, where it maps larger ones afresh.
CHUNKS_A_TILE = 9  # so that few of a compressed file's chunks are unpacked twice


def overview(source: DemSource, shape: Shape, gigabytes: float) -> Dem:
    """The seabed on fewer rows and columns, with the same bounds."""
    chunk = source.block if isinstance(source, FileDem) else (1, 1)
    samples = min(max(SMALL_TILE, CHUNKS_A_TILE * chunk[0] * chunk[1]), gigabytes * 1e9 / BYTES_A_READ_SAMPLE)
    tiles = list(_tiles(source.shape, shape, samples, chunk))
    if isinstance(source, FileDem) and (files := source.files):
        heights = cached(
            files, f"{METHOD} {shape} {source.cache_key}", lambda: _reduced(source, shape, tiles)
        )
    else:
        heights = _reduced(source, shape, tiles)
    x0, x1, y0, y1 = source.bounds
    spacing = ((x1 - x0) / (shape[1] - 1), (y1 - y0) / (shape[0] - 1))
    dem = Dem(heights, source.origin, spacing, source.frame, source.datum)
    return source.with_dry_land(dem) if isinstance(source, FileDem) else dem


def _reduced(source: DemSource, shape: Shape, tiles: list[tuple[slice, slice]]) -> Floats:
    row_edges, column_edges = map(_block_edges, source.shape, shape)
    mean, low, high = (np.empty(shape, np.float32) for _ in range(3))
    with files_kept_open():
        for rows, columns in progress(tiles, "Building an overview", len(tiles)):
            j, i = row_edges[rows.start : rows.stop + 1], column_edges[columns.start : columns.stop + 1]
            heights = np.ascontiguousarray(source.read(slice(j[0], j[-1]), slice(i[0], i[-1])), np.float32)
            part = np.s_[rows, columns]
            mean[part], low[part], high[part] = _summarise(heights, j - j[0], i - i[0])
    return _keep_features(mean, low, high)


def _block_edges(size: int, count: int) -> Ints:
    """Where each block starts, and where the last ends, when `count` even places share `size` samples."""
    halfway = (np.arange(count - 1) + 0.5) * (size - 1) / (count - 1)
    return np.concatenate([[0], np.floor(halfway).astype(np.int64) + 1, [size]])


def _tiles(whole: Shape, shape: Shape, samples: float, chunk: Shape) -> Iterator[tuple[slice, slice]]:
    """Parts of the overview that each stand for so many samples. They are shaped like the file's chunks."""
    width = min(np.sqrt(samples * chunk[1] / chunk[0]), whole[1])
    rows = max(1, int(samples / width * shape[0] / whole[0]))
    columns = max(1, round(width * shape[1] / whole[1]))
    for j, i in itertools.product(range(0, shape[0], rows), range(0, shape[1], columns)):
        yield slice(j, j + rows), slice(i, i + columns)


@kernel
def _summarise(heights: Floats, row_edges: Ints, column_edges: Ints) -> Floats:
    """The mean, the lowest and the highest known sample of each block; NaN if it has none."""
    summary = np.full((3, len(row_edges) - 1, len(column_edges) - 1), np.nan, np.float32)
    for j in range(summary.shape[1]):
        for i in range(summary.shape[2]):
            total, count, low, high = 0.0, 0, np.inf, -np.inf
            for row in range(row_edges[j], row_edges[j + 1]):
                for height in heights[row, column_edges[i] : column_edges[i + 1]]:
                    if not np.isnan(height):
                        total, count = total + height, count + 1
                        low, high = min(low, height), max(high, height)
            if count:
                summary[0, j, i], summary[1, j, i], summary[2, j, i] = total / count, low, high
    return summary


@kernel
def _keep_features(mean: Floats, low: Floats, high: Floats) -> Floats:
    heights = mean.copy()
    for j in range(mean.shape[0]):
        for i in range(mean.shape[1]):
            is_sunken_island = high[j, i] > 0 and _greatest_around(mean, j, i, 1) <= 0
            is_summit = high[j, i] >= _greatest_around(high, j, i, 1)
            is_deep = -low[j, i] >= _greatest_around(low, j, i, -1)
            # A block on a plain is both. The extreme that stands out more is then the feature.
            rises_more = high[j, i] - mean[j, i] >= mean[j, i] - low[j, i]
            if is_sunken_island or (is_summit and (rises_more or not is_deep)):
                heights[j, i] = high[j, i]
            elif is_deep:
                heights[j, i] = low[j, i]
    return heights


@inline
def _greatest_around(values: Floats, j: int, i: int, sign: int) -> float:
    """The greatest of sign * values in a block and its eight neighbours."""
    greatest = -np.inf
    for row in range(max(j - 1, 0), min(j + 2, values.shape[0])):
        for column in range(max(i - 1, 0), min(i + 2, values.shape[1])):
            if sign * values[row, column] > greatest:
                greatest = sign * values[row, column]
    return greatest

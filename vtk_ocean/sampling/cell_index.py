"""A field's cells, indexed so that the kernels find the one that holds a point."""

import numpy as np

from vtk_ocean.errors import FileError
from vtk_ocean.geo.frame import GEOD
from vtk_ocean.geo.regions import circles_globe
from vtk_ocean.model.grid import Grid, gaps_of, quadrilaterals_of
from vtk_ocean.sampling.point_location import TILE, Axes, Bins, CellIndex
from vtk_ocean.sampling.search_plane import SearchPlane
from vtk_ocean.support.arrays import Floats, Ints

_SEAM = 1.5  # a gap of up to this many cells between two edges of a grid is a cell too


def index_cells(grid: Grid, plane: SearchPlane) -> CellIndex:
    if grid.on_axes:
        return _on_axes(grid)
    points = np.column_stack(plane.place(grid.lon.ravel(), grid.lat.ravel())).astype(float)
    if grid.triangles is not None:
        cells = grid.triangles[:, [0, 1, 2, 2]]
    else:
        cells = _quadrilaterals(points.reshape(*grid.shape, 2), gaps_of(grid))
    x, y = points[cells.T, 0], points[cells.T, 1]
    boxes = np.array([x.min(axis=0), x.max(axis=0), y.min(axis=0), y.max(axis=0)])
    usable = np.isfinite(boxes).all(axis=0)
    if grid.geographic:  # a cell round the projection's antipode is inside out, and would cover all others
        usable &= np.hypot(boxes[1] - boxes[0], boxes[3] - boxes[2]) < 2 * GEOD.a + np.hypot(x[0], y[0])
    _require_cells(grid, int(usable.sum()))
    cells = np.ascontiguousarray(cells[usable], np.int32)
    return CellIndex(None, Bins(*_binned(boxes[:, usable]), cells, points))


def index_of_bins(points: Floats, cells: Ints) -> CellIndex:
    """Any cells (n, 4) between points (nodes, 2) that all have a place."""
    x, y = points[cells.T, 0], points[cells.T, 1]
    boxes = np.array([x.min(axis=0), x.max(axis=0), y.min(axis=0), y.max(axis=0)])
    return CellIndex(None, Bins(*_binned(boxes), np.ascontiguousarray(cells, np.int32), points))


def _require_cells(grid: Grid, count: int) -> None:
    if count == 0:
        raise FileError(
            f"The data's {' x '.join(map(str, grid.shape))} nodes make no cell to interpolate in. "
            "Give a grid of 2 x 2 or more, or a larger `region`."
        )


def _on_axes(grid: Grid) -> CellIndex:
    x, y = np.array(grid.lon, float), np.array(grid.lat, float)
    _require_cells(grid, (len(x) - 1) * (len(y) - 1))
    gaps = gaps_of(grid)
    widest = np.delete(np.diff(x), gaps[0]).max(initial=0)
    if grid.geographic and x[-1] - x[0] < 360 and circles_globe(x[-1] - x[0], widest):
        x = np.append(x, x[0] + 360)
    axes = Axes(x, y, (_is_even(x), _is_even(y)), gaps)
    width, height = (
        0.0 if any(map(len, gaps)) else (TILE - 1) * float(np.diff(axis).min()) for axis in (x, y)
    )
    return CellIndex(axes, None, len(grid.lon), bool(grid.geographic), (width, height))


def _is_even(axis: Floats) -> bool:
    return bool(np.abs(axis - np.linspace(axis[0], axis[-1], len(axis))).max() < 1e-7 * (axis[1] - axis[0]))


def _quadrilaterals(points: Floats, gaps: tuple[Ints, Ints]) -> Ints:
    """The corners of a grid's cells, with those that close a cyclic grid and a tripolar grid's fold."""
    rows, columns, _ = points.shape
    number = np.arange(rows * columns).reshape(rows, columns)
    grids = [block for band in np.split(number, gaps[1] + 1) for block in np.split(band, gaps[0] + 1, axis=1)]
    if columns >= 8 and rows >= 2 and _adjoin(points[:, -2], points[:, -1], points[:, 0]):
        grids += np.split(number[:, [-1, 0]], gaps[1] + 1)
        if _adjoin(points[-2], points[-1], points[-1, ::-1]):
            grids.append(np.array([number[-1], number[-1, ::-1]])[:, : columns // 2 + 1])
    return np.concatenate([quadrilaterals_of(numbers) for numbers in grids])


def _adjoin(inner: Floats, edge: Floats, beyond: Floats) -> bool:
    """Whether the line of nodes `beyond` follows `edge` about as closely as that follows `inner`."""
    gap, cell = np.linalg.norm(beyond - edge, axis=1), np.linalg.norm(edge - inner, axis=1)
    return bool((gap <= _SEAM * cell).sum() > (gap > _SEAM * cell).sum())


def _binned(boxes: Floats) -> tuple[Floats, Floats, Ints, Ints]:
    """Bin edges along x and y, where each bin's list starts, and the lists of the cells that touch them."""
    sides = max(1, int(np.sqrt(boxes.shape[1] / 2)))
    x_edges, column, width = _spans(boxes[0], boxes[1], sides)
    y_edges, row, height = _spans(boxes[2], boxes[3], sides)
    counts = width * height
    cell = np.repeat(np.arange(len(counts)), counts)
    up, across = np.divmod(np.arange(len(cell)) - (np.cumsum(counts) - counts)[cell], width[cell])
    bins = (row[cell] + up) * (len(x_edges) - 1) + column[cell] + across
    sizes = np.bincount(bins, minlength=(len(x_edges) - 1) * (len(y_edges) - 1))
    starts = np.append(0, np.cumsum(sizes))
    listed = np.sort(bins * len(counts) + cell) % len(counts)  # far quicker than a stable argsort
    return x_edges, y_edges, starts.astype(np.int32), listed.astype(np.int32)


def _spans(low: Floats, high: Floats, bins: int) -> tuple[Floats, Ints, Ints]:
    """Edges that are close where cells are many, and each cell's first bin and number of bins."""
    margin = 0.01 * (high - low)  # more than the kernels' slack
    low, high = low - margin, high + margin
    quantiles = np.sort(low)[np.arange(bins) * len(low) // bins]
    edges = np.unique(np.append(quantiles, np.nextafter(high.max(), np.inf)))
    first, last = (np.searchsorted(edges, ends, "right") - 1 for ends in (low, high))
    return edges, first, last - first + 1

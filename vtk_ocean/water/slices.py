"""Level sheets, and those that follow the seabed.

A slice is as fine as the field. Where it meets a finer seabed, a quadtree refines it to the seabed's cells.
"""

import numpy as np

from vtk_ocean.errors import SettingError
from vtk_ocean.model.nested_dem import NestedDem
from vtk_ocean.support.arrays import Bools, Floats, Ints
from vtk_ocean.water.body import WaterBody
from vtk_ocean.water.nested import nested_sheet
from vtk_ocean.water.sheets import Sheet, lattice_sheet, triangles_of

_MOST_CELLS = 200_000


def top_depth(body: WaterBody) -> float:
    """The surface, unless the field's top level is too deep to stand for it."""
    if body.field.top_is_surface:
        return 0.0
    return float(np.nanmedian(body.field.source.read(0, slice(1)).depth))


def level_sheet(body: WaterBody, depth: float) -> Sheet:
    spacing = body.spacing(_MOST_CELLS)
    if body.dem is None:
        x, y = even_axes(body, spacing)
        return lattice_sheet(x, y[:, None], np.array(depth))
    if isinstance(body.dem, NestedDem):
        return nested_sheet(body.dem, *even_axes(body, spacing), depth)
    doublings = round(np.log2(spacing / max(body.dem.spacing)))
    if doublings <= 0:
        x, y = _seabeds_axes(body, 2.0**doublings)
        return lattice_sheet(x, y[:, None], np.array(depth))

    x, y = _seabeds_axes(body, 1.0)
    column, row = (round(float(index)) for index in body.dem.to_index(x[0], y[0]))
    wet = ~(body.dem.heights[row : row + len(y), column : column + len(x)] >= -depth)
    nodes, corners = np.unique(_quadtree_leaves(wet, doublings), return_inverse=True)
    points = np.column_stack([x[nodes % len(x)], y[nodes // len(x)], np.full(len(nodes), depth)])
    return Sheet(points, triangles_of(corners.reshape(-1, 4)))


def draped_sheet(body: WaterBody, height: float) -> Sheet:
    """At a height above the seabed or, with none, above the model's own."""
    if body.dem is not None:
        x0, x1, y0, y1 = body.bounds
        finest = np.sqrt((x1 - x0) * (y1 - y0) / (2 * _MOST_CELLS))
        spacing = max(min(body.spacing(_MOST_CELLS), *body.dem.spacing), finest)
        x, y = np.meshgrid(*_seabeds_axes(body, 2.0 ** round(np.log2(spacing / max(body.dem.spacing)))))
        bed = body.bed(x, y)
    elif (floor := body.field.source.read(0, slice(1)).floor) is not None:
        x, y = np.meshgrid(*even_axes(body, body.spacing(_MOST_CELLS)))
        bed = body.field.between_nodes(floor, *body.frame.to_lonlat(x, y))
    else:
        raise SettingError("`slice_above_bed` needs a seabed. Give a bathymetry file too.")
    sheet = lattice_sheet(x, y, bed - height)
    return sheet._replace(triangles=sheet.triangles[np.isfinite(bed.ravel())[sheet.triangles].all(axis=1)])


def even_axes(body: WaterBody, spacing: float) -> tuple[Floats, Floats]:
    x0, x1, y0, y1 = body.bounds
    x, y = (np.linspace(a, b, int(np.ceil((b - a) / spacing)) + 1) for a, b in ((x0, x1), (y0, y1)))
    return x, y


def _seabeds_axes(body: WaterBody, stride: float) -> tuple[Floats, Floats]:
    """Axes through every `stride`-th sample of the seabed, which just cover the body."""
    assert body.dem is not None
    axes = []
    for ends, origin, cell in zip(
        np.reshape(body.bounds, (2, 2)), body.dem.origin, body.dem.spacing, strict=True
    ):
        first, last = (ends - origin) / (stride * cell)
        axis = origin + stride * cell * np.arange(np.floor(first + 1e-6), np.ceil(last - 1e-6) + 1)
        axes.append(axis if stride == 1 else np.clip(axis, *ends))
    return axes[0], axes[1]


def _quadtree_leaves(wet: Bools, doublings: int) -> Ints:
    """The corners (cells, 4) of the largest blocks that are all wet, and of cells that are partly so."""
    columns = wet.shape[1]
    corners = wet[:-1, :-1], wet[:-1, 1:], wet[1:, 1:], wet[1:, :-1]
    padding = [(0, (1 - size) % 2**doublings) for size in wet.shape]
    wanted = np.pad(corners[0] | corners[1] | corners[2] | corners[3], padding)
    whole = np.pad(corners[0] & corners[1] & corners[2] & corners[3], padding)
    leaves = []
    for level in range(doublings + 1):
        if level < doublings:
            whole = whole[::2, ::2] & whole[::2, 1::2] & whole[1::2, ::2] & whole[1::2, 1::2]
            wanted = wanted & ~whole.repeat(2, axis=0).repeat(2, axis=1)
        row, column = np.nonzero(wanted)
        leaves.append(2**level * ((row * columns + column)[:, None] + [0, 1, columns + 1, columns]))
        wanted = whole
    return np.concatenate(leaves)

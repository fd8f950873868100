"""The depths for which each column of a field has data."""

import numpy as np

from vtk_ocean.model.field import Levels, StandsFor
from vtk_ocean.sampling.point_location import TILE
from vtk_ocean.support.arrays import Bools, Floats

SURFACE_LAYER = 10.0  # m: a fixed top level that is no deeper stands for the surface too
LEVEL_SLACK = 1.0  # m: how far beyond the first and the last level their values hold
_SURFACE_SHARE = 0.1  # of the water's depth: the same, for a level that follows the seabed
NO_OPEN_WATER = np.empty((0, 0, 2), np.float32)


def reaches_surface(depths: Floats, floor: Floats | None, stands_for: StandsFor) -> Bools:
    """Whether the top of some levels (levels, nodes or 1) holds up to the surface.

    Layers that follow the seabed lie metres down in shallow water even if they are the deepest. The top one
    is nearer to the surface than to the next.
    """
    top = depths[0]
    if stands_for != "level":
        return np.ones(top.shape, bool)
    if depths.shape[1] == 1:
        return top <= SURFACE_LAYER
    spacing = depths[min(1, len(depths) - 1)] - top
    return top <= np.fmax(spacing, LEVEL_SLACK if floor is None else 1.001 * _SURFACE_SHARE * floor.ravel())


def top_is_surface(levels: Levels, stands_for: StandsFor) -> bool:
    """Whether the first of a field's top two levels may be called the surface. A lone one must lie there."""
    depths = np.reshape(levels.depth, (len(levels.components[0]), -1))
    if depths.shape == (1, 1) and stands_for == "level":
        return bool(depths[0, 0] <= LEVEL_SLACK)
    known = np.isfinite(depths[0])
    return bool(2 * (reaches_surface(depths, levels.floor, stands_for) & known).sum() > known.sum())


def reach_of(depths: Floats, wet: Bools, floor: Floats | None, stands_for: StandsFor) -> Floats:
    """For each column, the least and the greatest depth with data, and the seabed's; inf if that is unknown.

    The last wet level holds down to the model's seabed, if that is within a level's spacing. Otherwise
    it holds half-way to the dry level below it, and the file's deepest level holds no further.
    """
    count, nodes = wet.shape
    least = np.where(reaches_surface(depths, floor, stands_for), np.minimum(depths[0], 0), depths[0])

    last = (wet * np.arange(count, dtype=np.uint16)[:, None]).max(axis=0)  # argmax is slow across rows
    last = np.where(wet[0] | (last > 0), last.astype(int), count - 1)
    column = np.arange(nodes) if depths.shape[1] > 1 else 0
    rows = np.maximum(last - 1, 0), last, np.minimum(last + 1, count - 1)
    above, level, below = (depths.ravel().take(row * depths.shape[1] + column) for row in rows)
    greatest = np.where(below > level, np.nextafter((level + below) / 2, level), level + LEVEL_SLACK)
    bed = np.where(below > level, greatest, np.inf) if floor is None else floor.ravel()
    if stands_for == "column":
        greatest = np.fmax(bed, level)
    elif floor is not None:
        within = bed <= np.fmax(np.fmax(below, 2 * level - above), greatest)
        greatest = np.where(within, np.maximum(bed, level), greatest)
    return np.stack(np.broadcast_arrays(least - LEVEL_SLACK, greatest, bed), axis=-1, dtype=np.float32)


def open_water_of(reach: Floats, wet: Bools, shape: tuple[int, ...]) -> Floats:
    """For each tile of a grid, the depths between which it and the eight round it are all water.

    Those depths are (tile rows, tile columns, 2). Beside land and the grid's edge, the second is -inf.
    """
    is_whole = wet[0] & (wet[1:] <= wet[:-1]).all(axis=0)
    rows, columns = (-(-side // TILE) + 2 for side in shape)
    limits = np.full((2, rows * TILE, columns * TILE), -np.inf, np.float32)
    inner = limits[:, TILE : TILE + shape[0], TILE : TILE + shape[1]]
    inner[0], inner[1] = -reach[:, 0].reshape(shape), np.where(is_whole, reach[:, 1], -np.inf).reshape(shape)
    for _ in range(2):  # along each axis in turn
        tiles = limits.reshape(2, -1, TILE, limits.shape[2]).min(axis=2)
        limits = np.minimum(np.minimum(tiles[:, :-2], tiles[:, 1:-1]), tiles[:, 2:]).swapaxes(1, 2).copy()
    return np.stack([-limits[0], limits[1]], axis=-1)

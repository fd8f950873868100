"""A scene opens on its data, if the seabed is far larger: a regional model on a global DEM."""

from dataclasses import replace

import numpy as np

from vtk_ocean.geo.regions import Bounds
from vtk_ocean.model.dem import Dem, DemSource
from vtk_ocean.model.grid import Grid
from vtk_ocean.readers import crop
from vtk_ocean.support.arrays import Floats
from vtk_ocean.support.notices import warn

_FAR_SMALLER = 0.25  # of the seabed's width
_FEW_NODES = 500
_MARGIN = 0.05  # of the data's extent, on each side
_LEAST_MARGIN = 1  # samples of the seabed


def part_under(seabed: DemSource, grid: Grid) -> DemSource:
    """What to load of a seabed's file."""
    if (bounds := bounds_round(seabed, grid)) is None:
        return seabed
    warn("Only the seabed round the data is shown. For another part, give a `region`.")
    return crop(seabed, seabed.frame.region(bounds))


def part_in_view(dem: Dem, grid: Grid) -> Dem:
    """What a camera should take in of a seabed that has been loaded whole."""
    if (bounds := bounds_round(dem, grid)) is None:
        return dem
    columns, rows = (
        slice(max(int(low), 0), int(high) + 2) for low, high in dem.to_index(bounds[:2], bounds[2:])
    )
    part = dem.window(rows, columns)
    return replace(part, heights=np.maximum(part.heights, 0))  # the arrows lie far above a world's seabed


def bounds_round(seabed: DemSource, grid: Grid) -> Bounds | None:
    """The part of the scene to show; None if that is all of the seabed. It may pass a global one's seam."""
    if grid.geographic != (seabed.frame.crs is not None):
        return None
    lon, lat = (each.ravel() for each in grid.places(65))
    some = slice(None, None, len(lon) // _FEW_NODES + 1)
    if not seabed.columns_round_the_world and _is_wide(seabed, *seabed.frame.to_scene(lon[some], lat[some])):
        return None  # as is usual, and then the others need not be projected
    x, y = seabed.frame.to_scene(lon, lat)
    x, y = (along[np.isfinite(x + y)] for along in (x, y))
    west, east, south, north = seabed.bounds
    if not np.any((west <= x) & (x <= east) & (south <= y) & (y <= north)):
        return None
    if seabed.columns_round_the_world:
        x, west, east = x - seabed.frame.period * np.round((x - x[0]) / seabed.frame.period), -np.inf, np.inf
    if _is_wide(seabed, x, y):
        return None
    dx, dy = np.maximum(_MARGIN * np.ptp([x, y], axis=1), _LEAST_MARGIN * np.array(seabed.spacing))
    x0, x1 = np.clip([x.min() - dx, x.max() + dx], west, east).tolist()
    y0, y1 = np.clip([y.min() - dy, y.max() + dy], south, north).tolist()
    return x0, x1, y0, y1


def _is_wide(seabed: DemSource, x: Floats, y: Floats) -> bool:
    known = np.isfinite(x + y)
    return bool(known.any() and max(np.ptp(x[known]), np.ptp(y[known])) > _FAR_SMALLER * seabed.width)

"""A scene opens on its data, if the seabed is far larger: a regional model on a global DEM."""

from dataclasses import replace

import numpy as np

from vtk_ocean.geo.regions import Bounds
from vtk_ocean.model.dem import Dem, DemSource
from vtk_ocean.model.grid import Grid
from vtk_ocean.readers import crop
from vtk_ocean.support.arrays import Bools, Floats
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
    for stride in (len(lon) // _FEW_NODES + 1, 1):  # a few nodes usually show that the data is too wide
        x, y = seabed.frame.to_scene(lon[::stride], lat[::stride])
        x, y = (along[np.isfinite(x + y)] for along in (x, y))
        if len(x):
            x = on_one_side(seabed, x)
            sides = np.ptp([x, y], axis=1)
            if sides.max() > _FAR_SMALLER * seabed.width:
                return None
    if not is_over(seabed, x, y).any():
        return None
    return box_round(seabed, x, y, np.maximum(_MARGIN * sides, _LEAST_MARGIN * np.array(seabed.spacing)))


def is_over(seabed: DemSource, x: Floats, y: Floats) -> Bools:
    """Whether each scene point lies within a seabed's bounds."""
    west, east, south, north = seabed.bounds
    is_between = (west <= x) & (x <= east) | bool(seabed.columns_round_the_world)
    return is_between & (south <= y) & (y <= north)


def on_one_side(seabed: DemSource, x: Floats) -> Floats:
    """Scene x, all on the first's side of a global seabed's seam."""
    period = seabed.frame.period
    return x - period * np.round((x - x[0]) / period) if seabed.columns_round_the_world else x


def box_round(seabed: DemSource, x: Floats, y: Floats, margin: Floats | float) -> Bounds:
    """Scene points with a margin in metres, within the seabed. The box may pass a global one's seam."""
    (west, east, south, north), (dx, dy) = seabed.bounds, np.broadcast_to(margin, 2)
    if seabed.columns_round_the_world:
        west, east = -np.inf, np.inf
    x0, x1 = np.clip([x.min() - dx, x.max() + dx], west, east).tolist()
    y0, y1 = np.clip([y.min() - dy, y.max() + dy], south, north).tolist()
    return x0, x1, y0, y1

"""Points of one frame in another."""

import numpy as np

from vtk_ocean.geo.frame import Frame, wrap_longitude
from vtk_ocean.geo.regions import Bounds
from vtk_ocean.support.arrays import Floats

Pair = tuple[float, float]

KNOT_STEP = 16  # nodes between those that are projected exactly


def moved(old: Frame, new: Frame, x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Points of one frame in another. On the same map, each of x and y keeps its own shape."""
    if old.crs == new.crs:
        x, y = old.to_native(x, 0.0)[0], old.to_native(0.0, y)[1]
    else:
        x, y = Frame(new.crs).to_scene(*Frame(old.crs).to_lonlat(*old.to_native(x, y)))
    if Frame(new.crs).is_lonlat:
        x = wrap_longitude(x, new.origin[0])
    return new.from_native(x, new.origin[1])[0], new.from_native(new.origin[0], y)[1]


def on_same_map(old: Frame, new: Frame, x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Points of one frame in another of the same map. None is wrapped round its seam."""
    is_same = (old.origin, old.axes, old.offset) == (new.origin, new.axes, new.offset)
    return (x, y) if is_same else new.from_native(*old.to_native(x, y))


def moved_bounds(old: Frame, new: Frame, bounds: Bounds) -> Bounds:
    """A box in another frame of the same map."""
    x0, x1, y0, y1 = np.ravel(on_same_map(old, new, np.array(bounds[:2]), np.array(bounds[2:]))).tolist()
    return x0, x1, y0, y1


def moved_grid(old: Frame, new: Frame, origin: Pair, spacing: Pair) -> tuple[Pair, Pair]:
    """The origin and the spacing of an even grid, in another frame of the same map."""
    if (old.origin, old.axes, old.offset) == (new.origin, new.axes, new.offset):
        return origin, spacing
    x, y = new.from_native(*old.to_native(*origin))
    dx, dy = (np.multiply(spacing, np.diag(new.axes)) / np.diag(old.axes)).tolist()
    return (float(x), float(y)), (dx, dy)


def moved_lattice(old: Frame, new: Frame, x: Floats, y: Floats, tolerance: float) -> tuple[Floats, Floats]:
    """The nodes of even axes, as arrays that broadcast to (y, x), within so many metres.

    Projecting is slow, so where the map bends little, most nodes are interpolated between others.
    """
    if old.crs != new.crs and min(len(x), len(y)) > 2 * KNOT_STEP:
        across, up = (np.linspace(axis[0], axis[-1], len(axis) // KNOT_STEP + 1) for axis in (x, y))
        knots = np.array(moved(old, new, across[None], up[:, None]))
        if np.max([np.abs(np.diff(knots, 2, axis)).max() for axis in (1, 2)]) / 4 < tolerance:
            nodes = _spread(_spread(knots, len(x), 2), len(y), 1)
            return nodes[0], nodes[1]
    return moved(old, new, x[None], y[:, None])


def _spread(knots: Floats, count: int, axis: int) -> Floats:
    """So many even values from the first knot to the last, along an axis of three."""
    places = np.linspace(0, knots.shape[axis] - 1, count)
    before = np.minimum(places.astype(int), knots.shape[axis] - 2)
    share = (places - before).reshape(-1, *[1] * (2 - axis))
    return (1 - share) * knots.take(before, axis) + share * knots.take(before + 1, axis)

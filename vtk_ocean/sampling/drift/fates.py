"""Why each track ends, from what its particle met."""

import numpy as np

from vtk_ocean.geo.timeline import representative_steps
from vtk_ocean.sampling.advection import Flow
from vtk_ocean.sampling.drift.floor import SEABED
from vtk_ocean.sampling.drift.particles import Drifters
from vtk_ocean.sampling.field import Field
from vtk_ocean.sampling.landfall import OFF_GRID
from vtk_ocean.support.arrays import Bools, Floats, Ints

FATES = ("adrift", "aground", "outside", "no-data")
ADRIFT, AGROUND, OUTSIDE, NO_DATA = range(4)
_NEAR_EDGE = 1e-3  # of the grid's size
_CHANGING_COVER = 0.1  # if this share of the nodes with data lack it at times, no data does not mean land


def land_of(field: Field) -> Bools:
    """Which nodes are land if they have no data.

    A model lacks data on land alone. A radar's cover comes and goes, and ends in open water too.
    """
    source, nodes = field.source, int(np.prod(field.source.grid.shape))
    if source.level_count > 1:
        return np.ones(nodes, bool)
    tops = [source.read(int(step), slice(1)) for step in representative_steps(field.timeline)]
    wet = np.array([np.isfinite(top.components[0]).ravel() for top in tops])
    ever, always, shows_land = wet.any(axis=0), wet.all(axis=0), source.shows_land
    if shows_land is None:
        shows_land = source.grid.triangles is not None or always.sum() >= (1 - _CHANGING_COVER) * ever.sum()
    return np.asarray(~ever & shows_land)


def fates_of(field: Field, land: Bools, flow: Flow, stopped: Drifters) -> Ints:
    """The fates of particles that have just met an obstacle, between two time steps."""
    fates, obstacle = np.full(len(stopped.x), NO_DATA), stopped.obstacle
    fates[obstacle == SEABED] = AGROUND
    if (off := obstacle == OFF_GRID).any():
        fates[off] = _off_grid(field, stopped.x[off], stopped.y[off], stopped.steps[off] > 0)
    if (dry := obstacle >= 0).any():
        fates[dry] = np.where(_is_ground(land, flow, obstacle[dry], stopped.depth[dry]), AGROUND, NO_DATA)
    return fates


def _is_ground(land: Bools, flow: Flow, node: Ints, depth: Floats) -> Bools:
    """Whether it is land or the seabed that leaves some nodes with no data."""
    steps = flow.before, flow.after
    is_dry = [np.isnan(step.values[:, node, 0]).all(axis=0) for step in steps]
    is_ground = (is_dry[0] & is_dry[1]) | (depth > np.minimum(*(step.reach[node, 2] for step in steps)))
    if steps[0].has_floor:  # the tide has left it dry
        return is_ground | is_dry[0] | is_dry[1]
    return is_ground & land[node]


def _off_grid(field: Field, x: Floats, y: Floats, has_moved: Bools) -> Ints:
    """Axes may have holes. A mesh of triangles ends at the coast, and on its convex hull at open sea."""
    index = field.prepared.cells
    if index.bins and field.source.grid.triangles is not None:
        from scipy.spatial import ConvexHull  # slow to import

        points = index.bins.points[np.isfinite(index.bins.points).all(axis=1)]
        beyond = np.full(len(x), -np.inf)
        for a, b, c in ConvexHull(points).equations:
            beyond = np.maximum(beyond, a * x + b * y + c)
        return np.where(beyond > -_NEAR_EDGE * np.ptp(points, axis=0).max(), OUTSIDE, AGROUND)
    if (axes := index.axes) is None:
        return np.full(len(x), OUTSIDE)
    in_hole = np.zeros(len(x), bool)
    if index.in_degrees:
        x = axes.x[0] + (x - axes.x[0]) % 360
    for edges, gaps, along in zip((axes.x, axes.y), axes.gaps, (x, y), strict=True):
        for low, high in edges[np.add.outer(gaps, [0, 1])]:
            in_hole |= np.abs(along - (low + high) / 2) < (high - low) * np.where(has_moved, 0.51, 0.5)
    return np.where(in_hole, NO_DATA, OUTSIDE)

"""Why each track ends, from what its particle met."""

import numpy as np

from vtk_ocean.sampling.drift.step import SEABED, Drifters
from vtk_ocean.sampling.field import Field
from vtk_ocean.sampling.interpolation import StepValues
from vtk_ocean.sampling.landfall import OFF_GRID
from vtk_ocean.support.arrays import Bools, Floats, Ints

FATES = ("adrift", "aground", "outside", "no-data")
ADRIFT, AGROUND, OUTSIDE, NO_DATA = range(4)
_NEAR_EDGE = 1e-3  # of the grid's size


def fates_of(field: Field, steps: tuple[StepValues, StepValues], stopped: Drifters) -> Ints:
    """The fates of particles that have just met an obstacle, between two time steps."""
    fates, obstacle = np.full(len(stopped.x), NO_DATA), stopped.obstacle
    fates[obstacle == SEABED] = AGROUND
    if (off := obstacle == OFF_GRID).any():
        fates[off] = _off_grid(field, stopped.x[off], stopped.y[off], stopped.steps[off] > 0)
    if (dry := obstacle >= 0).any():
        fates[dry] = np.where(_is_ground(field, steps, obstacle[dry], stopped.depth[dry]), AGROUND, NO_DATA)
    return fates


def _is_ground(field: Field, steps: tuple[StepValues, StepValues], node: Ints, depth: Floats) -> Bools:
    """Whether land or the seabed leaves nodes with no data. A radar's cover comes and goes; land stays."""
    is_dry = [np.isnan(step.values[:, node, 0]).all(axis=0) for step in steps]
    is_ground = (is_dry[0] & is_dry[1]) | (depth > np.minimum(*(step.reach[node, 2] for step in steps)))
    if steps[0].has_floor:  # the tide has left it dry
        return is_ground | is_dry[0] | is_dry[1]
    return is_ground & ~field.ever_wet[node] if field.source.level_count == 1 else is_ground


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

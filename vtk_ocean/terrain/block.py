"""A model's triangles as a scene shows them: cut to the seabed's bounds, with the land beyond the grid."""

import numpy as np

from vtk_ocean.model.cells import LAND_HEIGHT
from vtk_ocean.model.dem import DemSource
from vtk_ocean.terrain.outlines import (
    FRAME,
    Geometry,
    Lattice,
    outside,
    triangles_in,
    welded,
    widened,
    with_walls,
)
from vtk_ocean.terrain.triangulation import Triangulation

_OVERHANG = 1e-3  # of a sample's spacing: less is not cut off


def as_block(own: Triangulation, dem: DemSource) -> Triangulation:
    """The land is where the even copy has it, and a wall joins it to the triangles."""
    import shapely

    corners = np.reshape(dem.bounds, (2, 2)).T
    points = np.vstack([own.points[:, :2], corners])
    lattice = Lattice.round(points)
    own, box = lattice.holding(own), shapely.box(*np.rint((corners - lattice.low) / lattice.step).ravel())
    if (np.ptp(points, axis=0) - np.ptp(corners, axis=0)).max() > _OVERHANG * min(dem.spacing):
        own = outside(own, shapely.difference(shapely.box(*FRAME), box), lattice)
    covered = widened(own, min(dem.spacing), lattice)
    land = shapely.difference(shapely.intersection(_land_of(dem, lattice), box), covered, grid_size=1)
    places = triangles_in(shapely.get_parts(land))[0].reshape(-1, 2)
    points = np.column_stack([lattice.low + lattice.step * places, np.full(len(places), LAND_HEIGHT)])
    flat = Triangulation(points, places, np.arange(len(places)).reshape(-1, 3), np.zeros(len(places)))
    return with_walls([own, welded(flat)], covered)


def _land_of(dem: DemSource, lattice: Lattice) -> Geometry:
    """The ground round the samples of a copy that are a model's land."""
    import shapely
    from rasterio import Affine, features
    from scipy.ndimage import maximum_filter

    heights = dem.read(slice(None), slice(None))
    is_land = maximum_filter(heights == LAND_HEIGHT, 3) & ~maximum_filter(np.isnan(heights), 3)
    (x, y), (dx, dy) = (dem.origin - lattice.low) / lattice.step, np.divide(dem.spacing, lattice.step)
    to_lattice = Affine(dx, 0, x - dx / 2, 0, dy, y - dy / 2)
    outlines = features.shapes(is_land.view(np.uint8), is_land, transform=to_lattice)
    return shapely.MultiPolygon([shapely.geometry.shape(outline) for outline, _ in outlines])

"""The skirt: walls under a DEM's rim, which make the seabed a solid block.

ground ____              Under a sea they step out as an apron. It has no shading, so it shows no relief:
           |______       over it, the water's colour fades to the open sea's.
            apron |
                  | foot
"""

import itertools

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkPolyData

from vtk_ocean.convert.datasets import cells_of, points_of
from vtk_ocean.model.dem import Dem
from vtk_ocean.support.arrays import Bools, Floats

APRON = 0.3  # half sizes of the DEM, as in dem_textures.glsl
_APRON_DEPTH = 0.001  # of its width, at least: clear of the waves
_ON_THE_RIM = 1e-3  # of a cell
_NARROWEST = 0.1  # of a side: a survey that only touches it has no wall there, which would be a streak
_PLINTH = 0.012  # of its width: how far the walls reach below its lowest point


def foot_of(dem: Dem) -> float:
    """The scene's z of the walls' lower edge."""
    return float(np.fmin(dem.height_range[0], 0.0)) * dem.frame.exaggeration - _PLINTH * dem.width


def skirt_of(mesh: vtkPolyData, dem: Dem, with_apron: bool, centre: Floats | None = None) -> vtkPolyData:
    """Walls down from the mesh's own points, so that no gap opens as it refines.

    Both are measured from a `centre`: by default, the DEM's own.
    """
    sides = vtkPolyData()
    if not mesh.GetNumberOfPoints():
        return sides
    own = np.reshape(dem.bounds, (2, 2)).mean(axis=1)
    middle = np.append(own - (own if centre is None else centre), 0)
    profile = [_rim(vtk_to_numpy(mesh.GetPoints().GetData()), dem, middle)]
    if with_apron:
        inner = np.minimum(profile[0], (np.inf, np.inf, -_APRON_DEPTH * dem.width))
        profile += [inner, inner + (inner - middle) * (APRON, APRON, 0)]
    profile.append(np.minimum(profile[-1], (np.inf, np.inf, foot_of(dem))))
    quads = np.concatenate(
        [np.hstack([upper, lower[:, ::-1]]) for upper, lower in itertools.pairwise(profile)]
    )
    sides.SetPoints(points_of(quads.reshape(-1, 3)))
    sides.SetPolys(cells_of(np.arange(4 * len(quads)).reshape(-1, 4)))
    return sides


def _rim(points: Floats, dem: Dem, middle: Floats) -> Floats:
    """The mesh's edges (count, 2, 3) along the DEM's four sides, except where those are not surveyed."""
    rims = dem.heights[:, 0], dem.heights[:, -1], dem.heights[0], dem.heights[-1]
    edges, half_size = [], np.ptp(np.reshape(dem.bounds, (2, 2)), axis=1) / 2
    for (across, sign), heights in zip(itertools.product((0, 1), (-1, 1)), rims, strict=True):
        along, outward = 1 - across, sign * points[:, across]
        near = sign * middle[across] + half_size[across] - dem.spacing[across] / 2
        # A streamed mesh is far finer than its DEM, and only its outermost points are on the rim.
        top = points[outward >= max(near, outward.max() - _ON_THE_RIM * dem.spacing[across])]
        top = top[np.argsort(top[:, along])]
        samples = np.round((top[:, along] - middle[along] + half_size[along]) / dem.spacing[along]).astype(
            int
        )
        holes_passed = np.cumsum(_without_wall(heights))[np.clip(samples, 0, len(heights) - 1)]
        edges.append(np.stack([top[:-1], top[1:]], axis=1)[np.diff(holes_passed) == 0])
    return np.concatenate(edges)


def _without_wall(heights: Floats) -> Bools:
    """The samples of a side that are not surveyed; all of them, if few are."""
    holes = np.isnan(heights)
    return holes | (holes.mean() > 1 - _NARROWEST)

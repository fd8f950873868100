"""The grid or the mesh that a field lies on."""

from dataclasses import replace

import numpy as np

from vtk_ocean.errors import FileError
from vtk_ocean.readers.cf.find_coordinates import CoordinateFinder
from vtk_ocean.readers.cf.meshes import find_mesh
from vtk_ocean.readers.dataset import Variable
from vtk_ocean.readers.fields.currents.faces import Faces
from vtk_ocean.readers.fields.currents.staggering import arrange
from vtk_ocean.readers.grids.base import FileGrid
from vtk_ocean.readers.grids.rectilinear import RectilinearGrid
from vtk_ocean.readers.report import ReadReport

TRIPOLAR_FROM = 65.0  # degrees north, where MOM's global grids leave their nominal axes


def place(u: Variable, v: Variable, finder: CoordinateFinder) -> tuple[FileGrid, tuple[Faces, Faces] | None]:
    """The grid of two components, and their faces on a C grid. A scalar is given as both."""
    if mesh := find_mesh(u, finder):
        return mesh, None
    if u is v and finder.locate(u) is None:
        raise finder.missing(u)
    centres, faces = arrange(u, v, finder)
    grid = centres.grid()
    if isinstance(grid, RectilinearGrid) and grid.x.is_longitude:
        if centres.x.ndim == 1 and _has_nominal_axes(u, grid) and not finder.crs_resolver.forced:
            grid = _south_of_the_fold(u, grid, finder.crs_resolver.report)
        if grid.x.circles_globe:  # repeat the first column, so that the seam has a cell too
            grid = replace(grid, x=grid.x.between(grid.x.ends[0], grid.x.ends[0] + 360) or grid.x)
    if faces and not all(one.reach for one in faces):
        finder.crs_resolver.report.assume(
            f"{u} is cut with a stride, so each cell takes the value of its one remaining face."
        )
    return grid, faces


def _has_nominal_axes(u: Variable, grid: RectilinearGrid) -> bool:
    """MOM gives axes even for a curvilinear grid, and keeps the true coordinates in another file."""
    axes = [axis for axis in map(u.dataset.named, grid.sizes) if axis]
    return "geolon" in u.text("coordinates") or any("nominal" in axis.long_name for axis in axes)


def _south_of_the_fold(u: Variable, grid: RectilinearGrid, report: ReadReport) -> RectilinearGrid:
    """Nominal axes are true south of the Arctic, in MOM's global grids."""
    rows = int(np.searchsorted(grid.y.values, TRIPOLAR_FROM))
    problem = f"{u} has only nominal axes"
    cure = "name the model's grid file too, or give `current_crs='EPSG:4326'` if they are true"
    if rows < 2:
        raise FileError(f"{problem}, which may be far off in the Arctic: {cure}.")
    if rows < len(grid.rows):
        report.assume(f"{problem}, so what lies north of {TRIPOLAR_FROM:g} degrees is left out: {cure}.")
    else:
        report.assume(f"{problem}, which are taken as true. If its grid is turned, name its grid file too.")
    return replace(grid, y=grid.y[:rows])

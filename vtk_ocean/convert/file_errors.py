"""ROAM's mesh of an image that is only a copy, with errors that hold against the image's file."""

from dataclasses import replace

import numpy as np
from vtkmodules.vtkCommonDataModel import vtkImageData

from vtk_ocean.convert.datasets import dem_of, text_of
from vtk_ocean.convert.full_resolution import OVERVIEW_OF, file_of, is_overview, is_regridded
from vtk_ocean.readers.bathymetry.own_points import StoredFromPoints
from vtk_ocean.readers.bathymetry.regridded import RegriddedDem
from vtk_ocean.settings.terrain import TerrainSettings
from vtk_ocean.terrain.frustum import Frustum
from vtk_ocean.terrain.insertion import with_nodes
from vtk_ocean.terrain.mesh import Mesh
from vtk_ocean.terrain.nodes import Nodes
from vtk_ocean.terrain.tiles import error_in_tiles

_TILE = 2048  # cells


class FileNodes:
    """The nodes of a regridded image's file. They are kept, since a camera needs them in every frame."""

    def __init__(self) -> None:
        self._stamp: int | None = None
        self._key: object = None
        self._nodes: Nodes | None = None

    def added_to(self, mesh: Mesh, image: vtkImageData, settings: TerrainSettings, frustum: Frustum) -> Mesh:
        """A camera's mesh with the nodes that its errors need. That of any other image stays as it is."""
        if image.GetMTime() != self._stamp:
            source = file_of(image) if is_regridded(image) else None
            self._stamp, key = image.GetMTime(), (text_of(image, OVERVIEW_OF), image.GetExtent())
            if not isinstance(source, RegriddedDem | StoredFromPoints):
                self._key = self._nodes = None
            elif key != self._key:  # a new frame leaves them in the same columns and rows
                self._key, self._nodes = key, Nodes.of(dem_of(image), *source.nodes())
        return mesh if self._nodes is None else with_nodes(mesh, self._nodes, settings, frustum)


def with_error_of_file(mesh: Mesh, image: vtkImageData) -> Mesh:
    """An overview's mesh with its true error, from one pass over the file. Others stay as they are."""
    if not is_overview(image) or (source := file_of(image)) is None:
        return mesh
    overview = dem_of(image)
    places = source.to_index(*(overview.origin + mesh.places * overview.spacing).T)
    points = np.column_stack([*places, mesh.heights])
    return replace(mesh, error=error_in_tiles(source, points, mesh.triangles, _TILE))

"""The seabed as triangles: ROAM on image data, within an error in metres or in pixels."""

from typing import Any, Unpack

import numpy as np
from vtkmodules.vtkCommonDataModel import vtkImageData, vtkPolyData
from vtkmodules.vtkRenderingCore import vtkCamera

from vtk_ocean.algorithms.base import Port
from vtk_ocean.algorithms.viewing import ViewAlgorithm
from vtk_ocean.convert.datasets import (
    ERROR,
    cells_of,
    dem_of,
    frame_of,
    heights_of,
    named_array,
    points_of,
    set_frame,
)
from vtk_ocean.convert.file_errors import FileNodes, with_error_of_file
from vtk_ocean.convert.full_resolution import (
    OVERVIEW_OF,
    full_resolution,
    is_changed,
    is_overview,
    is_regridded,
)
from vtk_ocean.convert.streamed import HeightsWatch, pyramid_of
from vtk_ocean.errors import SettingError
from vtk_ocean.geo.view import View
from vtk_ocean.settings.describe import lists_settings
from vtk_ocean.settings.keywords import TerrainKeywords, TerrainProperties
from vtk_ocean.settings.terrain import MOST_TRIANGLES, TerrainSettings
from vtk_ocean.support.arrays import Floats
from vtk_ocean.terrain.frustum import frustum_of
from vtk_ocean.terrain.irregular import mesh_of_cells
from vtk_ocean.terrain.mesh import Mesh
from vtk_ocean.terrain.roam import DEFAULT_SHARE, NO_SEABED, Roam
from vtk_ocean.terrain.streaming.limits import Limits
from vtk_ocean.terrain.streaming.meshing import StreamedMesh
from vtk_ocean.terrain.tables import Tables
from vtk_ocean.terrain.tiles import mesh_in_tiles, placement_of

PIXEL_ERROR = "pixel_error_reached"
_TILE = 1024  # cells


class RoamTerrainArguments(TerrainKeywords, total=False):
    camera: vtkCamera | None
    viewport: tuple[int, int]
    view: View | None
    mirrored: bool


@lists_settings(TerrainSettings)
class RoamTerrainFilter(ViewAlgorithm[TerrainSettings], TerrainProperties):
    """Triangles at (x, y, height * exaggeration), from any image whose active point scalars are heights.

    Give `max_error`, or a `camera`, a `viewport` and `pixel_error`, or both. The output has true heights in
    the point array `elevation`. Its field data has the frame, `error_reached` in metres and, with a camera,
    `pixel_error_reached`. For an image that is only a copy of its file, the errors hold against the file.
    With a camera, an overview and a copy of several seabeds are streamed: the files are read where it looks.

    Parameters
    ----------
    camera : vtkCamera, optional
        The camera to follow, in the scene's exaggerated coordinates.
    viewport : (int, int), default (1280, 720)
        The size of its picture, in pixels.
    view : View, optional
        Both of those as plain numbers.
    mirrored : bool, default True
        Refine also for what the camera sees reflected in the sea's surface.

    Examples
    --------
    >>> dem = vo.read_bathymetry("data/more_bathymetry.nc")
    >>> mesh = pv.wrap(vo.RoamTerrainFilter(max_error=5)(dem))
    >>> bool(mesh.field_data["error_reached"][0] <= 5)
    True
    """

    ports = (Port("DEM", "vtkImageData"),)
    follows = ("view", "waits")
    defaults = TerrainSettings()

    def __init__(self, **keywords: Unpack[RoamTerrainArguments]) -> None:
        self._mirrored = True
        self._tables: Tables | None = None
        self._watch = HeightsWatch()
        self._streamed: StreamedMesh | None = None
        self._waits = self.is_whole = True
        self._of_file: tuple[Any, tuple[Mesh, Floats] | None] = None, None
        self._nodes = FileNodes()
        super().__init__(**keywords)

    @property
    def mirrored(self) -> bool:
        """Whether to refine also for what the camera sees reflected in the sea's surface."""
        return self._mirrored

    @mirrored.setter
    def mirrored(self, mirrored: bool) -> None:
        if bool(mirrored) != self._mirrored:
            self._mirrored = bool(mirrored)
            self.Modified()

    @property
    def waits(self) -> bool:
        """Whether to wait for a streamed seabed's tiles. If not, `is_whole` says whether it had them all.

        Setting it makes a mesh that was not whole again.
        """
        return self._waits

    @waits.setter
    def waits(self, waits: bool) -> None:
        self._waits = bool(waits)
        if not self.is_whole:
            self.Modified()

    def execute(self, inputs: list[Any], output: vtkPolyData) -> None:
        (image,) = inputs
        frame = frame_of(image)
        output.GetFieldData().ShallowCopy(image.GetFieldData())
        output.GetFieldData().RemoveArray(OVERVIEW_OF)
        set_frame(output, frame)
        if self._stream(image, output):
            return
        as_drawn = self.view is not None or self._awaits_view()
        if (settings := self._asked_of_file(image)) is not None:
            if (key := (image.GetMTime(), settings, as_drawn)) != self._of_file[0]:
                self._of_file = key, _mesh_of_file(image, settings, as_drawn)
            if self._of_file[1] is not None:
                fill_surface(output, *self._of_file[1])
                return
        placement = _placement(image, frame.exaggeration)
        frustum = None if self.view is None else frustum_of(self.view, placement, self._mirrored)
        mesh = Roam(self._tables_of(image), self.settings, frustum).mesh()
        if frustum is not None:
            mesh = self._nodes.added_to(mesh, image, self.settings, frustum)
        fill_surface(output, mesh if as_drawn else with_error_of_file(mesh, image), placement)

    def _asked_of_file(self, image: vtkImageData) -> TerrainSettings | None:
        """What to mesh the image's file with; None if the image itself will do."""
        settings = self.settings
        is_promise = settings.shoal_safe or (settings.max_error is not None and not settings.max_triangles)
        if is_regridded(image) and self.view is None and (is_promise or not self._awaits_view()):
            return settings
        if is_regridded(image) and is_promise:  # with no error, one mesh serves every view
            return settings.changed(max_error=None, max_triangles=settings.max_triangles or MOST_TRIANGLES)
        return settings if is_overview(image) and is_promise else None

    def _awaits_view(self) -> bool:
        """Whether a mesh that is made with no view only stands in until there is one."""
        return False

    def _tables_of(self, image: vtkImageData) -> Tables:
        self._tables = self._tables or Tables(heights_of(image))
        return self._tables

    def _stream(self, image: vtkImageData, output: vtkPolyData) -> bool:
        """Mesh the tiles in view, if there is a view and the image stands for a pyramid."""
        if self._watch.finds_new(image):
            self._tables, pyramid = None, pyramid_of(image)
            if pyramid is not (self._streamed and self._streamed.pyramid):
                self._streamed = None if pyramid is None else StreamedMesh(pyramid, dem_of(image))
        self.is_whole = True
        if self._streamed is None or self.view is None or self.settings.shoal_safe:
            return False
        placement = self._streamed.pyramid.placement(frame_of(image))
        limits = Limits.of(self.view, placement, self._mirrored, self.settings)
        fill_surface(output, self._streamed.mesh(limits, self.settings.max_triangles, self._waits), placement)
        self.is_whole = self._streamed.is_whole
        return True


def _mesh_of_file(
    image: vtkImageData, settings: TerrainSettings, as_drawn: bool
) -> tuple[Mesh, Floats] | None:
    """A mesh and its placement; None if the image has been changed, and so is a seabed of its own."""
    if is_overview(image) and is_changed(image):
        return None
    dem = full_resolution(image)
    if is_overview(image):
        if settings.max_triangles:
            raise SettingError(
                "This seabed is an overview, so `shoal_safe` meshes its file in tiles, which cannot share "
                "`max_triangles`. Give `max_error`, or read a smaller `region`."
            )
        if settings.max_error is None:
            low, high = dem_of(image).height_range
            settings = settings.changed(max_error=DEFAULT_SHARE * (high - low))
        mesh = mesh_in_tiles(dem, settings, _TILE)
    elif dem.is_resampled:
        mesh = mesh_of_cells(dem, settings, as_drawn=as_drawn)
    else:
        return None
    if mesh is None:
        raise SettingError(f"The DEM {NO_SEABED}")
    return mesh, placement_of(dem, dem.frame.exaggeration)


def _placement(image: vtkImageData, exaggeration: float) -> Floats:
    """The 3 x 4 matrix from (column, row, true height, 1) to the scene."""
    matrix = image.GetIndexToPhysicalMatrix()
    placement = np.array([[matrix.GetElement(row, column) for column in range(4)] for row in range(3)])
    placement[:, 3] = placement @ (*image.GetExtent()[::2], 1)
    placement[:2, 2], placement[2] = 0, (0, 0, exaggeration, 0)
    across = placement[:2, :2]
    if not np.isfinite(placement).all() or abs(np.linalg.det(across)) <= 1e-9 * np.hypot(*across).prod():
        raise SettingError("The image covers no area in x and y. Check its spacing and its direction matrix.")
    return placement


def fill_surface(surface: vtkPolyData, mesh: Mesh, placement: Floats) -> None:
    """Make a dataset hold a mesh, with its true heights and its errors."""
    points, triangles = mesh.in_scene(placement)
    surface.SetPoints(points_of(points))
    surface.SetPolys(cells_of(triangles))
    surface.GetPointData().SetScalars(named_array("elevation", mesh.heights))
    for name, error in ((ERROR, mesh.error), (PIXEL_ERROR, mesh.pixel_error)):
        if error is not None:
            surface.GetFieldData().AddArray(named_array(name, [error]))

"""Logs and drifts in a renderer."""

from vtkmodules.vtkCommonDataModel import vtkPolyData
from vtkmodules.vtkRenderingCore import vtkRenderer

from vtk_ocean.algorithms.track_lines import TrackLineFilter
from vtk_ocean.geo.timeline import Timeline
from vtk_ocean.geo.view import point_size
from vtk_ocean.render.data import DataLayer
from vtk_ocean.render.layer import Stage

NO_DATA = (0.62, 0.66, 0.7, 1.0)
_DOT = 2.2  # line widths
_MANY = 200  # lines, which are drawn thinner


class TrackLayer(DataLayer):
    """Where a track has no value of the chosen column, it is grey."""

    def __init__(self, renderer: vtkRenderer, algorithm: TrackLineFilter) -> None:
        super().__init__(renderer, algorithm)
        self._filter = algorithm
        self.before_frame(Stage.DATA, self._fit_to_view)

    @property
    def hugs_seabed(self) -> bool:
        return True

    def take(self, output: vtkPolyData) -> None:
        super().take(output)
        self.mapper.GetLookupTable().SetNanColor(NO_DATA)

    def moment(self) -> tuple[Timeline, float] | None:
        return super().moment() if self.state.is_timed else None

    def _fit_to_view(self) -> None:
        view, tiles = self.view(), max(self.renderer.GetRenderWindow().GetTileScale())
        width = self._filter.settings.track_width * point_size(*view.size) * tiles
        self.actor.GetProperty().SetLineWidth(width / 2 if self._filter.particle_count > _MANY else width)
        self.actor.GetProperty().SetPointSize(_DOT * self.actor.GetProperty().GetLineWidth())

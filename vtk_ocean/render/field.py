"""Slices, sections and isosurfaces in a renderer."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np
from vtkmodules.vtkCommonCore import reference
from vtkmodules.vtkCommonDataModel import vtkPolyData, vtkStaticCellLocator
from vtkmodules.vtkRenderingCore import vtkActor, vtkRenderer
from vtkmodules.vtkRenderingOpenGL2 import vtkOpenGLPolyDataMapper

from vtk_ocean.algorithms.field_section import SectionFilter
from vtk_ocean.algorithms.field_surface import FieldSurfaceFilter
from vtk_ocean.convert.datasets import cells_of
from vtk_ocean.geo.view import point_size
from vtk_ocean.model.legend import LegendEntry
from vtk_ocean.render.data import DataLayer
from vtk_ocean.render.layer import Stage, mark_as_data
from vtk_ocean.render.overlays.figure import figure_of
from vtk_ocean.support.arrays import Bools, Floats
from vtk_ocean.water.sheets import Sheet, rim_of

_RIM_COLOUR, _RIM_WIDTH = (0.86, 0.91, 0.94), 1.2  # points
_RIM_LIFT = 0.004  # of its distance, or the drawn seabed would break it into dashes


class FieldLayer(DataLayer):
    """Those that have the same colours share one colour bar."""

    recession = 3e-4  # so that arrows at a slice's depth are drawn on it

    def __init__(self, renderer: vtkRenderer, algorithm: FieldSurfaceFilter) -> None:
        super().__init__(renderer, algorithm)
        self.surface = algorithm
        self.neighbours: Sequence[FieldLayer] = (self,)  # all that the scene has, with this one
        self._locator = vtkStaticCellLocator()
        self._locator.SetDataSet(self.mesh)
        figure_of(renderer).surfaces.append(self)

    @property
    def is_upright(self) -> bool:
        """Whether its height in the picture is depth."""
        return False

    def crosses(self, starts: Floats, ends: Floats) -> Bools:
        """Which scene segments (n, 3) pass through it."""
        if not (self.visible and len(starts) and self.mesh.GetNumberOfCells()):
            return np.zeros(len(starts), bool)
        self._locator.Update()
        found = reference(0.0), [0.0] * 3, [0.0] * 3, reference(0)
        segments = zip(starts.tolist(), ends.tolist(), strict=True)
        return np.array([self._locator.IntersectWithLine(*each, 0.0, *found) for each in segments], bool)

    def remove(self) -> None:
        super().remove()
        figure = figure_of(self.renderer)
        figure.surfaces = [surface for surface in figure.surfaces if surface is not self]

    @property
    def hugs_seabed(self) -> bool:
        return self.surface.settings.values().get("slice_above_bed") is not None

    def legend(self) -> list[LegendEntry]:
        if (own := self.surface.colour_bar) is None:
            return []
        bars = [
            (layer, layer.surface.colour_bar) for layer in self.neighbours if layer.visible or layer is self
        ]
        alike = [(layer, bar) for layer, bar in bars if bar and bar.means_the_same(own)]
        notes = list(dict.fromkeys(note for _, bar in alike for note in bar.notes))
        return [replace(own, notes=notes)] if alike[0][0] is self else []


class SectionLayer(FieldLayer):
    """With a pale rim, which sets the dark end of its colours off from the deep sea."""

    recession = 1e-3  # behind its rim

    def __init__(self, renderer: vtkRenderer, algorithm: FieldSurfaceFilter) -> None:
        super().__init__(renderer, algorithm)
        self._rim, mapper, actor = vtkPolyData(), vtkOpenGLPolyDataMapper(), vtkActor()
        self._rimmed: Sheet | None = None
        mapper.SetInputData(self._rim)
        # ParaView draws all lines nearer, by enough to bring the rim through a slice that covers it.
        mapper.GetResolveCoincidentTopologyLineOffsetParameters(*(offset := [reference(0.0), reference(0.0)]))
        mapper.SetRelativeCoincidentTopologyLineOffsetParameters(*(-float(part) for part in offset))
        actor.SetMapper(mapper)
        actor.GetProperty().SetColor(_RIM_COLOUR)
        actor.GetProperty().LightingOff()
        actor.PickableOff()
        mark_as_data(actor)
        self.add(actor)
        self.before_frame(Stage.DATA, lambda: self._fit_rim(actor))

    @property
    def is_upright(self) -> bool:
        return cast(SectionFilter, self.surface).chord is not None

    def _fit_rim(self, rim: vtkActor) -> None:
        """A cutaway's walls are low, and its top sets them off, so its rim is finer."""
        point = point_size(*self.view().size) * max(self.renderer.GetRenderWindow().GetTileScale())
        rim.GetProperty().SetLineWidth(max(_RIM_WIDTH * point, 1) if self.is_upright else 1)
        self.push_back(rim, -_RIM_LIFT * self.is_upright)

    def take(self, output: vtkPolyData) -> None:
        super().take(output)
        self._rim.SetPoints(output.GetPoints())
        sheet, last = self.surface.sheet, self._rimmed
        if not (
            last
            and np.array_equal(sheet.triangles, last.triangles)
            and np.array_equal(sheet.points[:, 2], last.points[:, 2])
        ):
            self._rim.SetLines(cells_of(rim_of(sheet)))
        self._rimmed = sheet

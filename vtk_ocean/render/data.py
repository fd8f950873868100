"""Any algorithm's polygons in the exact colours of its legend. A new kind of layer starts with this."""

from typing import Any
from weakref import WeakSet

import numpy as np
from vtkmodules.vtkCommonCore import vtkLookupTable
from vtkmodules.vtkCommonDataModel import vtkPolyData
from vtkmodules.vtkCommonMath import vtkMatrix4x4
from vtkmodules.vtkRenderingCore import vtkActor, vtkRenderer
from vtkmodules.vtkRenderingOpenGL2 import vtkOpenGLPolyDataMapper

from vtk_ocean.algorithms.base import OceanAlgorithm
from vtk_ocean.model.legend import ColourBar, LegendEntry, colours_at
from vtk_ocean.render.layer import Layer, Stage, mark_as_data
from vtk_ocean.support.arrays import Floats

# The drawn seabed strays from the true one by a pixel or so. Data that lies on it is drawn this share of its
# distance nearer to the eye, which moves it in the depth buffer and not in the picture.
_LIFT = 0.012
_LAYERS: "WeakSet[DataLayer]" = WeakSet()


class DataLayer(Layer):
    """Draws the output unlit, coloured by its active scalars. The seabed hides it; water never tints it."""

    recession = 0.0  # the share of its distance by which it gives way to other data in the same place

    def __init__(self, renderer: vtkRenderer, algorithm: OceanAlgorithm[Any]) -> None:
        super().__init__(renderer, algorithm)
        self.mesh, self._table = vtkPolyData(), vtkLookupTable()
        self._drawn = 0  # the time stamp of the output that was drawn last
        self.mapper = vtkOpenGLPolyDataMapper()
        self.mapper.SetInputData(self.mesh)
        self.mapper.SetLookupTable(self._table)
        self.mapper.UseLookupTableScalarRangeOn()
        self.actor = vtkActor()
        self.actor.SetMapper(self.mapper)
        self.actor.GetProperty().LightingOff()
        self.actor.PickableOff()
        mark_as_data(self.actor)
        self.add(self.actor)
        self.before_frame(Stage.DATA, self._update)
        self.before_frame(Stage.DATA, self._settle_in_depth)
        _LAYERS.add(self)

    @property
    def hugs_seabed(self) -> bool:
        """Whether it lies so close over the seabed that the seabed's triangles might show through."""
        return False

    def nudge(self) -> Floats:
        moved = self.actor.GetUserMatrix()
        return np.eye(4) if moved is None else np.reshape(moved.GetData(), (4, 4))

    def remove(self) -> None:
        super().remove()
        _LAYERS.discard(self)

    def colouring(self) -> list[LegendEntry]:
        """The first entry colours the active scalars. Unlike `legend`, it is never left to another layer."""
        return self.algorithm.legend() if self.algorithm else []

    def take(self, output: vtkPolyData) -> None:
        """Draw a new output from now on."""
        self.mesh.ShallowCopy(output)
        for entry in self.colouring()[:1]:
            _fill_table(self._table, entry)
            self.mapper.SetInterpolateScalarsBeforeMapping(isinstance(entry, ColourBar))

    def _settle_in_depth(self) -> None:
        """All the renderer's data is lifted together, so that it keeps its order."""
        is_lifted = any(
            each.hugs_seabed for each in _LAYERS if each.renderer is self.renderer and each.visible
        )
        self.push_back(self.actor, self.recession - _LIFT * is_lifted)

    def push_back(self, actor: vtkActor, share: float) -> None:
        """Move an actor away by a share of its distance: in the depth buffer, and not in the picture."""
        matrix = np.eye(4)
        camera = self.renderer.GetActiveCamera()
        if camera.GetParallelProjection():
            matrix[:3, 3] = (
                share * 4 * camera.GetParallelScale() * np.array(camera.GetDirectionOfProjection())
            )
        else:
            matrix[:3] *= 1 + share
            matrix[:3, 3] = -share * np.array(camera.GetPosition())
        moved = vtkMatrix4x4()
        moved.DeepCopy(matrix.ravel())
        actor.SetUserMatrix(moved if share else None)

    def _update(self) -> None:
        output = self.update_algorithm()
        if output.GetMTime() != self._drawn:
            self._drawn = output.GetMTime()
            self.take(output)


def _fill_table(table: vtkLookupTable, entry: LegendEntry) -> None:
    if isinstance(entry, ColourBar):
        colours, ends = colours_at(entry.colours, (np.arange(256) + 0.5) / 256), (entry.low, entry.high)
    else:
        colours, ends = entry.colours, (-0.5, len(entry.colours) - 0.5)
    table.SetNumberOfTableValues(len(colours))
    table.SetTableRange(*ends)
    for number, colour in enumerate(colours):
        table.SetTableValue(number, *colour, 1.0)

"""The scenery: the props that the sea refracts and mirrors, and how little of them the main pass needs."""

from collections.abc import Collection
from contextlib import ExitStack
from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkPolyData
from vtkmodules.vtkRenderingCore import vtkActor, vtkProp, vtkProp3D, vtkRenderer, vtkVolume

from vtk_ocean.convert.datasets import cells_of
from vtk_ocean.geo.view import View
from vtk_ocean.render.layer import is_data
from vtk_ocean.render.lighting import Lighting
from vtk_ocean.render.sea.passes import ReflectionPass, RefractionPass, is_opaque_actor
from vtk_ocean.render.shader import ShadedActor

_RUN = 32  # triangles that follow one another in the mesh lie together, and are sorted as one


class Scenery:
    """For each frame: `find` it, `draw` it, `leave_out` what the sea paints over, and then `restore` that."""

    def __init__(self, renderer: vtkRenderer) -> None:
        self._renderer = renderer
        self.refraction, self.reflection = RefractionPass(renderer), ReflectionPass(renderer)
        self.props: list[vtkProp] = []
        self._painted_over: list[vtkProp] = []  # they show through the passes alone
        self._seabed: ShadedActor | None = None  # if the main pass needs only its land
        self._part = vtkPolyData()
        self._left_out = ExitStack()

    def find(self, seas_own: Collection[vtkProp]) -> None:
        self.props = [p for p in self._renderer.GetViewProps() if _is_scenery(p) and p not in seas_own]

    def draw(
        self, lighting: Lighting, view: View, reach: float, level: float, ripples: float, draft: bool
    ) -> dict[str, Any]:
        """Both passes, for waves that `reach` so high, and have this `level` at the eye."""
        self._place_lights()
        height, from_air = view.eye[2], view.parallel_scale is None and not lighting.submerged
        sunk = [prop for prop in self.props if from_air and _is_sunk_and_translucent(prop)]
        refracted = [prop for prop in self.props if prop.HasOpaqueGeometry() or prop in sunk]
        self._painted_over = list(filter(is_opaque_actor, self.props)) if lighting.submerged else sunk
        # Among the waves, the mirror moves to the surface under the eye, to keep the eye on its own side.
        mirror = level * np.clip(2 - abs(height) / reach, 0, 1) if reach else 0.0
        blur = 1 + min(ripples, 1) * lighting.submerged  # from below it sways far, and is dim
        with ExitStack() as undo:
            if lighting.submerged and lighting.seabed is not None:
                undo.enter_context(lighting.seabed.drawing(self._part_of(lighting.seabed, view, -1, reach)))
            uniforms = self.refraction.draw(refracted, reach, is_swayed=not lighting.submerged)
            if height > 2 * reach and lighting.seabed is not None:
                self._seabed = lighting.seabed
                undo.enter_context(self._seabed.drawing(self._part_of(self._seabed, view, 1, reach)))
            uniforms |= self.reflection.draw([] if draft else self.props, mirror, lighting.submerged, blur)
        lighting.painted_over = True
        return uniforms

    def leave_out(self) -> None:
        for prop in self._painted_over:
            prop.VisibilityOff()
            self._left_out.callback(prop.VisibilityOn)
        if self._seabed is not None:
            self._left_out.enter_context(self._seabed.drawing(self._part))

    def restore(self) -> None:
        self._left_out.close()
        self.props, self._painted_over, self._seabed = [], [], None

    def release(self) -> None:
        self.refraction.release()
        self.reflection.release()

    def _part_of(self, seabed: ShadedActor, view: View, side: int, reach: float) -> vtkPolyData:
        """The triangles that reach among the waves or past them: upwards for a `side` of 1, or downwards.

        The nearest come first, so that what they hide is not shaded. The points are shared, and loaded once.
        """
        mesh = seabed.mapper.GetInput()
        self._part.Initialize()
        if mesh.GetNumberOfPolys():
            points = vtk_to_numpy(mesh.GetPoints().GetData())
            triangles = vtk_to_numpy(mesh.GetPolys().GetConnectivityArray()).reshape(-1, 3)
            a, b, c = (side * points[:, 2] >= -reach)[triangles].T
            kept = np.flatnonzero(a | b | c)
            eye = np.subtract(view.eye, seabed.actor.GetPosition())
            ranges = np.linalg.norm(points[triangles[kept[::_RUN], 0]] - eye, axis=1)
            order = np.add.outer(_RUN * np.argsort(ranges, kind="stable"), np.arange(_RUN)).ravel()
            self._part.SetPoints(mesh.GetPoints())
            self._part.SetPolys(cells_of(triangles.take(kept[order[order < len(kept)]], axis=0)))
        return self._part

    def _place_lights(self) -> None:
        """As the renderer is about to do."""
        renderer = self._renderer
        if renderer.GetAutomaticLightCreation() and not renderer.GetLights().GetNumberOfItems():
            renderer.CreateLight()
        if renderer.GetLightFollowCamera():
            renderer.UpdateLightsGeometryToFollowCamera()


def _is_scenery(prop: vtkProp) -> bool:
    is_geometry = isinstance(prop, vtkProp3D) and not isinstance(prop, vtkVolume)
    return is_geometry and prop.GetVisibility() and not is_data(prop)


def _is_sunk_and_translucent(prop: vtkProp) -> bool:
    """It leaves no depth for the sea to cover, so it is refracted only if the pass can draw all of it."""
    return isinstance(prop, vtkActor) and prop.HasTranslucentPolygonalGeometry() and prop.GetBounds()[5] < 0

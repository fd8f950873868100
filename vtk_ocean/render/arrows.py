"""The currents' arrows in a renderer: unlit, so that each has exactly its class's colour."""

from functools import partial

import numpy as np
from vtkmodules.vtkCommonDataModel import vtkDataObject, vtkPolyData
from vtkmodules.vtkRenderingCore import vtkRenderer
from vtkmodules.vtkRenderingOpenGL2 import vtkOpenGLPolyDataMapper

from vtk_ocean.algorithms.current_glyphs import CurrentGlyphFilter
from vtk_ocean.arrows.outline import OUTLINE
from vtk_ocean.arrows.speed_classes import class_colours
from vtk_ocean.convert.datasets import named_array, points_in
from vtk_ocean.model.legend import ArrowScale, ColourClasses, LegendEntry
from vtk_ocean.render.data import DataLayer
from vtk_ocean.render.layer import Stage
from vtk_ocean.render.shader import glsl
from vtk_ocean.support.arrays import Floats

# The shaders paint a little outside the filter's polygons, so they are drawn this much larger.
_ARROW_MARGIN = 0.1  # lengths
_TRAIL_MARGIN = 1.0  # half widths

_VERTEX_INPUTS = "in vec2 place; in vec3 margin; out vec2 onGlyph;"
_VERTEX = "onGlyph = place; gl_Position += MCDCMatrix * vec4(margin, 0.0);"
_FRAGMENT = "gl_FragData[0] = painted(vertexColorVSOutput.rgb); if (!(gl_FragData[0].a > 0.04)) discard;"
_CONSTANTS = (
    f"const int CORNERS = {len(OUTLINE)};\n"
    f"const vec2 OUTLINE[CORNERS] = vec2[]({', '.join(f'vec2({x}, {y})' for x, y in OUTLINE)});\n"
)


class ArrowLayer(DataLayer):
    """Draws a glyph filter's polygons with a shader that gives them soft, outlined edges."""

    def __init__(self, renderer: vtkRenderer, glyphs: CurrentGlyphFilter) -> None:
        super().__init__(renderer, glyphs)
        self.glyphs, self._shader, mapper = glyphs, "", self.mapper
        mapper.SetVBOShiftScaleMethod(mapper.AUTO_SHIFT)  # precise far from the origin, and margins unscaled
        for name in ("place", "margin"):
            mapper.MapDataArrayToVertexAttribute(name, name, vtkDataObject.FIELD_ASSOCIATION_POINTS)
        mapper.AddObserver("StartEvent", partial(_see_through_trails, renderer))
        self.before_frame(Stage.GEOMETRY, self._draw_last)

    def remove(self) -> None:
        super().remove()
        self.actor.GetMapper().RemoveAllObservers()

    def legend(self) -> list[LegendEntry]:
        if not self._is_coloured_by_depth:
            return super().legend()
        names = [name for name, _ in self.glyphs.surfaces]
        colours = class_colours(len(names), self.glyphs.settings.arrow_cmap)[::-1]
        return [ColourClasses("Current", colours, (), names)]

    colouring = legend

    def arrow_scale(self) -> ArrowScale | None:
        return self.glyphs.arrow_scale

    @property
    def _is_coloured_by_depth(self) -> bool:
        """Where length tells the speed, colour is free to tell depths apart. ParaView has no key arrow."""
        return self.drives_algorithm and self.arrow_scale() is not None and len(self.glyphs.surfaces) > 1

    def take(self, output: vtkPolyData) -> None:
        super().take(output)
        if count := output.GetNumberOfCells():
            trails = output.GetNumberOfStrips() > 0
            place, margin = (_trail_margins if trails else _arrow_margins)(
                points_in(output).reshape(count, -1, 3)
            )
            self.mesh.GetPointData().AddArray(named_array("place", np.tile(place.astype("f4"), (count, 1))))
            self.mesh.GetPointData().AddArray(named_array("margin", margin.astype("f4").reshape(-1, 3)))
            if self._is_coloured_by_depth:
                corners = [len(OUTLINE) * arrows for _, arrows in self.glyphs.surfaces]
                self.mesh.GetPointData().SetScalars(
                    named_array("level", np.repeat(np.arange(len(corners)), corners))
                )
            self._use("trail" if trails else "arrow")

    def _draw_last(self) -> None:
        """Soft edges blend with what is already drawn, so the arrows come after every other actor."""
        if self.renderer.GetActors().GetLastActor() is not self.actor:
            props = self.renderer.GetViewProps()
            props.RemoveItem(self.actor)
            props.AddItem(self.actor)

    def _use(self, shader: str) -> None:
        if shader == self._shader:
            return
        self._shader, shaders = shader, self.actor.GetShaderProperty()
        for add, tag, code in (
            (shaders.AddVertexShaderReplacement, "PositionVC::Dec", _VERTEX_INPUTS),
            (shaders.AddVertexShaderReplacement, "PositionVC::Impl", _VERTEX),
            (shaders.AddFragmentShaderReplacement, "Output::Dec", _CONSTANTS + glsl(shader)),
            (shaders.AddFragmentShaderReplacement, "Light::Impl", _FRAGMENT),
        ):
            add(f"//VTK::{tag}", True, f"//VTK::{tag}\n{code}\n", False)


def _see_through_trails(renderer: vtkRenderer, mapper: vtkOpenGLPolyDataMapper, _event: str) -> None:
    """A faded tail must not hide the trails under it, so trails leave no depth. VTK resets this after."""
    if mapper.GetInput().GetNumberOfStrips():
        renderer.GetRenderWindow().GetState().vtkglDepthMask(False)


def _arrow_margins(points: Floats) -> tuple[Floats, Floats]:
    """The corners of a grown arrow in its own coordinates, and how far each moves in the scene."""
    edges = np.roll(OUTLINE, -1, axis=0) - OUTLINE
    normals = edges[:, ::-1] * [1, -1] / np.linalg.norm(edges, axis=1, keepdims=True)
    before = np.roll(normals, 1, axis=0)
    mitres = _ARROW_MARGIN * (normals + before) / (1 + (normals * before).sum(axis=1, keepdims=True))
    to_axes = np.linalg.pinv(OUTLINE - OUTLINE.mean(axis=0))  # from the corners to along and across
    return OUTLINE + mitres, mitres @ to_axes @ points


def _trail_margins(points: Floats) -> tuple[Floats, Floats]:
    """The same for ribbons, whose points come in pairs, left and right, from the head."""
    pairs = points.reshape(len(points), -1, 2, 3)
    along, across = np.meshgrid(np.linspace(0, 1, pairs.shape[1]), [1, -1], indexing="ij")
    place = np.c_[along.ravel(), across.ravel() * (1 + _TRAIL_MARGIN)]
    return place, _TRAIL_MARGIN * (pairs - pairs[:, :, ::-1]) / 2

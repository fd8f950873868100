"""Actors that are drawn by the GLSL in `glsl/`."""

import gc
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from vtkmodules.util.misc import calldata_type
from vtkmodules.vtkCommonCore import VTK_OBJECT
from vtkmodules.vtkCommonDataModel import vtkPolyData
from vtkmodules.vtkCommonMath import vtkMatrix4x4
from vtkmodules.vtkRenderingCore import vtkActor, vtkRenderer
from vtkmodules.vtkRenderingOpenGL2 import (
    vtkOpenGLPolyDataMapper,
    vtkShaderProgram,
    vtkTextureObject,
)

from vtk_ocean.algorithms.base import OceanAlgorithm
from vtk_ocean.algorithms.failures import reporting
from vtk_ocean.errors import RenderError
from vtk_ocean.render.layer import Layer, Stage
from vtk_ocean.render.llvmpipe import Stages, is_llvmpipe, with_flat_varyings
from vtk_ocean.render.textures import ByteTexture, FloatTexture, SlotTexture

GLSL = Path(__file__).with_name("glsl")
_INCLUDE = re.compile(r'#include (?:(\w+) \? "(\w+)\.glsl" : )?"(\w+)\.glsl"')


@cache
def glsl(name: str, switched_on: tuple[str, ...] = ()) -> str:
    """The code of a file in `glsl/`, with each `#include "other.glsl"` filled in.

    `#include SWITCH ? "one.glsl" : "other.glsl"` chooses between two.
    """
    text = (GLSL / f"{name}.glsl").read_text(encoding="utf-8")
    return _INCLUDE.sub(lambda found: glsl(found[2 if found[1] in switched_on else 3], switched_on), text)


def vtk_matrix(matrix: ArrayLike) -> vtkMatrix4x4:
    result = vtkMatrix4x4()
    result.DeepCopy(np.ravel(matrix))
    return result


class ShadedActor:
    """An actor whose shaders call `placeVertex()` and `shade()` of two GLSL files.

    Before a frame, choose the files with `use`, and fill `uniforms` with numbers, vectors, 4 x 4 matrices and
    textures by their GLSL names, or with functions that give them at each draw. After it, call `finish`.
    Say that it has `large_triangles` if each covers many pixels, so that work is best done at the vertices.
    """

    def __init__(self, renderer: vtkRenderer, mesh: vtkPolyData, large_triangles: bool = False) -> None:
        self.uniforms: Mapping[str, Any] = {}
        self._renderer, self._large_triangles = renderer, large_triangles
        self._program: tuple[str, ...] = ()
        self._written: tuple[str, ...] = ()
        self._bound: list[vtkTextureObject] = []
        self._awaited = False
        self.mapper = vtkOpenGLPolyDataMapper()
        self.mapper.SetInputData(mesh)
        self.mapper.ScalarVisibilityOff()
        self.mapper.SetVBOShiftScaleMethod(0)  # or vertexMC is not the point
        self.actor = vtkActor()
        self.actor.SetMapper(self.mapper)
        self.actor.ForceOpaqueOn()
        self.actor.GetProperty().LightingOff()

        @calldata_type(VTK_OBJECT)
        def compiled(_mapper: object, _event: str, program: vtkShaderProgram) -> None:
            with reporting():
                self._send(program)

        self.mapper.AddObserver("StartEvent", self._await_program)
        self.mapper.AddObserver("UpdateShaderEvent", compiled)

    def use(self, vertex: str, fragment: str, **switches: bool) -> None:
        """Switches are compiled in, because without a GPU both sides of an `if` are paid for."""
        self._program = (
            vertex,
            fragment,
            "".join(f"#define {name} {int(on)}\n" for name, on in switches.items()),
        )

    def finish(self) -> None:
        """Free the texture units, and raise if the actor was due to be drawn but had no program."""
        while self._bound:
            self._bound.pop().Deactivate()
        failed, self._awaited = self._awaited, False
        if failed:
            raise RenderError(
                f"This OpenGL driver could not compile the shaders {' and '.join(self._program[:2])}. "
                "Update the driver, or set LIBGL_ALWAYS_SOFTWARE=1 to draw with Mesa."
            )

    def release(self) -> None:
        """The observers hold this object, and VTK holds them."""
        self.mapper.RemoveAllObservers()
        self.uniforms = {}

    def _await_program(self, *_: object) -> None:
        self._awaited = self.mapper.GetInput().GetNumberOfCells() > 0
        if self._program != self._written:
            self._written = self._program
            self._write(*self._program)

    def _write(self, vertex: str, fragment: str, defines: str) -> None:
        hands_on = self._large_triangles and is_llvmpipe(self._renderer.GetRenderWindow())
        arrange = with_flat_varyings if hands_on else Stages
        switched_on = tuple(re.findall(r"#define (\w+) 1", defines))
        stages, shaders = arrange(glsl(vertex), glsl(fragment, switched_on)), self.actor.GetShaderProperty()
        placing, shading = "placeVertex();", "gl_FragData[0] = vec4(shade(), opacity);"
        for add, tag, code in (
            (shaders.AddVertexShaderReplacement, "PositionVC::Dec", defines + stages.vertex),
            (shaders.AddVertexShaderReplacement, "Picking::Impl", stages.in_vertex_main + placing),
            (shaders.AddFragmentShaderReplacement, "Output::Dec", defines + stages.fragment),
            (shaders.AddFragmentShaderReplacement, "Light::Impl", stages.in_fragment_main + shading),
        ):
            add(f"//VTK::{tag}", True, f"//VTK::{tag}\n{code}\n", False)
        # VTK's own write of the depth would overwrite ours, or stop hidden pixels from being skipped.
        shaders.AddFragmentShaderReplacement("//VTK::Depth::Impl", True, "", False)

    def _send(self, program: vtkShaderProgram) -> None:
        self._awaited = False
        for name, value in self.uniforms.items():
            if not program.IsUniformUsed(name):
                continue
            value = value() if callable(value) else value
            if isinstance(value, ByteTexture | FloatTexture | SlotTexture):
                value = value.loaded(self._renderer)
            if isinstance(value, vtkTextureObject):
                value.Activate()
                self._bound.append(value)
                program.SetUniformi(name, value.GetTextureUnit())
            elif np.ndim(value) == 2:
                program.SetUniformMatrix(name, vtk_matrix(value.T))
            elif np.ndim(value) == 1:
                getattr(program, f"SetUniform{len(value)}f")(name, [float(part) for part in value])
            else:
                program.SetUniformf(name, float(value))


class ShadedLayer(Layer):
    """A layer with shaded actors, which it tidies after each frame."""

    def __init__(self, renderer: vtkRenderer, algorithm: OceanAlgorithm[Any] | None = None) -> None:
        super().__init__(renderer, algorithm)
        self._shaded: list[ShadedActor] = []
        self._paused_collector = False
        self.before_frame(Stage.CLOCKS, self._pause_collector)
        self._observers.append(renderer.AddObserver("EndEvent", self._end_frame))

    def add_shaded(self, mesh: vtkPolyData, large_triangles: bool = False) -> ShadedActor:
        self._shaded.append(ShadedActor(self.renderer, mesh, large_triangles))
        self.add(self._shaded[-1].actor)
        return self._shaded[-1]

    def after_frame(self) -> None:
        """Undo what a hook did for one frame."""

    def remove(self) -> None:
        super().remove()
        self._resume_collector()
        while self._shaded:
            self._shaded.pop().release()

    def _end_frame(self, *_: object) -> None:
        self.after_frame()
        for shaded in self._shaded:
            with reporting():
                shaded.finish()
        self._resume_collector()

    def _pause_collector(self) -> None:
        """If Python freed another window in the middle of this frame, that would take the OpenGL context."""
        self._paused_collector |= gc.isenabled()
        gc.disable()

    def _resume_collector(self) -> None:
        if self._paused_collector:
            gc.enable()
        self._paused_collector = False

"""Actors that are drawn by the GLSL in `glsl/`."""

import gc
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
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
from vtk_ocean.render.textures import ByteTexture, FloatTexture, SlotTexture, free_orphaned_textures

GLSL = Path(__file__).with_name("glsl")
_LARGE_TRIANGLE = 35  # pixels, on average: for smaller ones, flat varyings cost more than they save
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
    A mesh that is `mostly_unseen` counts as one of large triangles, however many it has.
    """

    def __init__(self, renderer: vtkRenderer, mesh: vtkPolyData, mostly_unseen: bool = False) -> None:
        self.uniforms: Mapping[str, Any] = {}
        self._renderer, self._mostly_unseen = renderer, mostly_unseen
        self._program: tuple[str, str, dict[str, bool]] = ("", "", {})
        self._written: object = None
        self._bound: list[vtkTextureObject] = []
        self._awaited = False
        self.mapper, self._other_mapper = self._new_mapper(), self._new_mapper()
        self.mapper.SetInputData(mesh)
        self.actor = vtkActor()
        self.actor.SetMapper(self.mapper)
        self.actor.ForceOpaqueOn()
        self.actor.GetProperty().LightingOff()

    def use(self, vertex: str, fragment: str, **switches: bool) -> None:
        """Switches are compiled in, because without a GPU both sides of an `if` are paid for."""
        self._program = vertex, fragment, switches

    @contextmanager
    def drawing(self, mesh: vtkPolyData) -> Iterator[None]:
        """Draw another mesh meanwhile. Its own stays loaded."""
        self._other_mapper.SetInputData(mesh)
        self.actor.SetMapper(self._other_mapper)
        try:
            yield
        finally:
            self.actor.SetMapper(self.mapper)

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
        self._other_mapper.RemoveAllObservers()
        if (window := self._renderer.GetRenderWindow()) is not None:
            self._other_mapper.ReleaseGraphicsResources(window)
        self.uniforms = {}

    def _new_mapper(self) -> vtkOpenGLPolyDataMapper:
        @calldata_type(VTK_OBJECT)
        def compiled(_mapper: object, _event: str, program: vtkShaderProgram) -> None:
            with reporting():
                self._send(program)

        mapper = vtkOpenGLPolyDataMapper()
        mapper.ScalarVisibilityOff()
        mapper.SetVBOShiftScaleMethod(0)  # or vertexMC is not the point
        mapper.AddObserver("StartEvent", self._await_program)
        mapper.AddObserver("UpdateShaderEvent", compiled)
        return mapper

    def _await_program(self, mapper: vtkOpenGLPolyDataMapper, _event: str) -> None:
        self._awaited = mapper.GetInput().GetNumberOfCells() > 0
        on_llvmpipe, pixels = is_llvmpipe(self._renderer.GetRenderWindow()), np.prod(self._renderer.GetSize())
        are_large = (
            self._mostly_unseen or _LARGE_TRIANGLE * self.mapper.GetInput().GetNumberOfCells() < pixels
        )
        vertex, fragment, switches = self._program
        wanted = vertex, fragment, switches | {"LLVMPIPE": on_llvmpipe}, bool(on_llvmpipe and are_large)
        if wanted != self._written:
            self._written = wanted
            self._write(*wanted)

    def _write(self, vertex: str, fragment: str, switches: dict[str, bool], flat_varyings: bool) -> None:
        defines = "".join(f"#define {name} {int(on)}\n" for name, on in switches.items())
        switched_on = tuple(name for name, on in switches.items() if on)
        arrange = with_flat_varyings if flat_varyings else Stages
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
        self.before_frame(Stage.CLOCKS, lambda: free_orphaned_textures(renderer))
        self._observers.append(renderer.AddObserver("EndEvent", self._end_frame))

    def add_shaded(self, mesh: vtkPolyData, mostly_unseen: bool = False) -> ShadedActor:
        self._shaded.append(ShadedActor(self.renderer, mesh, mostly_unseen))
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

"""NumPy arrays as textures. Each belongs to one window, and is loaded when it is first drawn with."""

import threading
import weakref
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray
from vtkmodules.vtkCommonCore import VTK_FLOAT
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkRenderingCore import vtkRenderer
from vtkmodules.vtkRenderingOpenGL2 import vtkOpenGLFramebufferObject, vtkOpenGLTexture, vtkTextureObject

from vtk_ocean.convert.datasets import named_array
from vtk_ocean.errors import RenderError
from vtk_ocean.support.arrays import Floats

_COLOUR, _NEAREST = 0x4000, 0x2600  # GL_COLOR_BUFFER_BIT and GL_NEAREST
_ROOM_TO_GROW = 1.3
_AT_ONCE = 16  # squares
_ORPHANS: list[object] = []  # textures whose owners were collected in another thread


class ByteTexture:
    """Bytes (rows, columns[, channels]), with mipmaps unless they are not wanted."""

    def __init__(self, texels: NDArray[np.uint8], repeat: bool = False, mipmaps: bool = True) -> None:
        rows, columns = texels.shape[:2]
        image = vtkImageData()
        image.SetDimensions(columns, rows, 1)
        image.GetPointData().SetScalars(named_array("texels", texels.reshape(rows * columns, -1)))
        self._texture = texture = vtkOpenGLTexture()
        _keep_to_this_thread(self, texture)
        texture.SetInputData(image)
        texture.InterpolateOn()
        texture.SetMipmap(mipmaps)
        texture.SetMaximumAnisotropicFiltering(1)  # more is very slow without a GPU
        texture.SetWrap(texture.Repeat if repeat else texture.ClampToEdge)

    def loaded(self, renderer: vtkRenderer) -> vtkTextureObject:
        self._texture.Render(renderer)
        return self._texture.GetTextureObject()


class FloatTexture:
    """Floats (rows, columns[, channels]), which vtkTexture would round to bytes."""

    def __init__(self, texels: Floats) -> None:
        self._texture = plain_texture(vtkTextureObject.Linear)
        _keep_to_this_thread(self, self._texture)
        self.set(texels)

    def set(self, texels: Floats) -> None:
        self._texels, self._is_new = np.ascontiguousarray(np.atleast_3d(texels), np.float32), True

    def loaded(self, renderer: vtkRenderer) -> vtkTextureObject:
        if self._is_new or not self._texture.GetHandle():
            rows, columns, channels = self._texels.shape
            self._texture.SetContext(renderer.GetRenderWindow())
            self._texture.Create2DFromRaw(columns, rows, channels, VTK_FLOAT, self._texels)
            self._is_new = False
        return self._texture


class SlotTexture:
    """Squares of floats that come and go, side by side in one texture.

    VTK gives Python no call that updates part of a texture. So new squares are loaded as a small texture of
    their own, and copied from one framebuffer to another.
    """

    def __init__(self, side: int, channels: int) -> None:
        self._side, self._channels = side, channels
        self._texture = plain_texture(vtkTextureObject.Nearest)
        _keep_to_this_thread(self, self._texture)
        self._held: dict[int, tuple[int, Floats]] = {}  # by name: the slot, and the square that has the name
        self._across = 0  # slots

    @property
    def is_loaded(self) -> bool:
        return bool(self._texture.GetHandle())

    def loaded(self, renderer: vtkRenderer) -> vtkTextureObject:
        return self._texture

    def hold(self, renderer: vtkRenderer, squares: Mapping[int, Floats]) -> dict[int, tuple[int, int]]:
        """Have these squares and no others. It gives the column and row of each one's slot."""
        window = renderer.GetRenderWindow()
        window.MakeCurrent()
        if len(squares) > self._across**2 or not self.is_loaded:
            most = vtkTextureObject.GetMaximumTextureSize(window) // self._side
            if len(squares) > most**2:
                raise RenderError("This OpenGL's textures are too small for a picture of this size.")
            self._across, self._held = min(int(np.sqrt(_ROOM_TO_GROW * len(squares))) + 1, most), {}
            self._texture.SetContext(window)
            self._texture.Allocate2D(*2 * [self._across * self._side], self._channels, VTK_FLOAT)
        self._held = {name: held for name, held in self._held.items() if name in squares}
        free = sorted(set(range(self._across**2)) - {slot for slot, _ in self._held.values()})
        new = [name for name in squares if name not in self._held]
        self._held |= {name: (slot, squares[name]) for name, slot in zip(new, free, strict=False)}
        for first in range(0, len(new), _AT_ONCE):
            self._copy_in(renderer, [self._held[name] for name in new[first : first + _AT_ONCE]])
        return {name: divmod(slot, self._across)[::-1] for name, (slot, _) in self._held.items()}

    def _copy_in(self, renderer: vtkRenderer, held: list[tuple[int, Floats]]) -> None:
        window, side = renderer.GetRenderWindow(), self._side
        staged = FloatTexture(np.concatenate([square for _, square in held])).loaded(renderer)
        state, buffers = window.GetState(), [vtkOpenGLFramebufferObject() for _ in range(2)]
        state.PushFramebufferBindings()
        for buffer, texture in zip(buffers, (staged, self._texture), strict=True):
            buffer.SetContext(window)
            buffer.Bind()
            buffer.AddColorAttachment(0, texture)
            buffer.ActivateBuffer(0)
        buffers[0].Bind(buffers[0].GetReadMode())
        buffers[0].ActivateReadBuffer(0)
        for number, (slot, _) in enumerate(held):
            x, y, row = slot % self._across * side, slot // self._across * side, number * side
            state.vtkglBlitFramebuffer(0, row, side, row + side, x, y, x + side, y + side, _COLOUR, _NEAREST)
        for buffer in buffers:
            buffer.Bind()
            buffer.RemoveColorAttachment(0)
        state.PopFramebufferBindings()


def _keep_to_this_thread(owner: object, texture: object) -> None:
    """Python collects garbage in any thread, and one that freed a texture would keep the OpenGL context."""
    home = threading.get_ident()

    def hand_over() -> None:
        if threading.get_ident() != home:
            _ORPHANS.append(texture)

    weakref.finalize(owner, hand_over)


def free_orphaned_textures(renderer: vtkRenderer) -> None:
    """At the start of a frame. They may be another window's, whose context that makes current."""
    if _ORPHANS:
        _ORPHANS.clear()
        renderer.GetRenderWindow().MakeCurrent()


def plain_texture(filtering: int) -> vtkTextureObject:
    """An empty texture with no mipmaps, which does not repeat."""
    texture = vtkTextureObject()
    texture.SetMinificationFilter(filtering)
    texture.SetMagnificationFilter(filtering)
    texture.SetWrapS(texture.ClampToEdge)
    texture.SetWrapT(texture.ClampToEdge)
    return texture


def as_bytes(fractions: ArrayLike) -> NDArray[np.uint8]:
    return (np.clip(fractions, 0, 1) * 255 + 0.5).astype(np.uint8)

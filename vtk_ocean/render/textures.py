"""NumPy arrays as textures. Each belongs to one window, and is loaded when it is first drawn with."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from vtkmodules.vtkCommonCore import VTK_FLOAT
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkRenderingCore import vtkRenderer
from vtkmodules.vtkRenderingOpenGL2 import vtkOpenGLTexture, vtkTextureObject

from vtk_ocean.convert.datasets import named_array
from vtk_ocean.support.arrays import Floats


class ByteTexture:
    """Bytes (rows, columns[, channels]), with mipmaps unless they are not wanted."""

    def __init__(self, texels: NDArray[np.uint8], repeat: bool = False, mipmaps: bool = True) -> None:
        rows, columns = texels.shape[:2]
        image = vtkImageData()
        image.SetDimensions(columns, rows, 1)
        image.GetPointData().SetScalars(named_array("texels", texels.reshape(rows * columns, -1)))
        self._texture = texture = vtkOpenGLTexture()
        texture.SetInputData(image)
        texture.InterpolateOn()
        texture.SetMipmap(mipmaps)
        texture.SetMaximumAnisotropicFiltering(1)  # more is very slow without a GPU
        texture.SetWrap(texture.Repeat if repeat else texture.ClampToEdge)

    def loaded(self, renderer: vtkRenderer) -> vtkTextureObject:
        self._texture.Render(renderer)
        return self._texture.GetTextureObject()


class FloatTexture:
    """Floats (rows, columns), which vtkTexture would round to bytes. They are not filtered."""

    def __init__(self, texels: Floats) -> None:
        self._texels = np.ascontiguousarray(texels, np.float32)
        self._texture = plain_texture(vtkTextureObject.Nearest)

    def loaded(self, renderer: vtkRenderer) -> vtkTextureObject:
        if not self._texture.GetHandle():
            self._texture.SetContext(renderer.GetRenderWindow())
            self._texture.Create2DFromRaw(*self._texels.shape[::-1], 1, VTK_FLOAT, self._texels)
        return self._texture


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

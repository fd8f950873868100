"""The meshes that the sea's shaders place: discs about the eye, and a triangle over the whole screen."""

import numpy as np
from vtkmodules.vtkCommonDataModel import vtkPolyData

from vtk_ocean.convert.datasets import cells_of, points_of
from vtk_ocean.support.arrays import Floats, Ints

_SECTORS = (20, 40, 80, 160)
_RADIANS_CARRIED = 1.6  # of a wave in one cell: about here `sea_vertex.glsl` lets it die out
_LOST_PIXELS = 0.75
_LEAST_STEP = 0.02  # wavelengths between two rings


def sectors_for(steepness: float, focal_length: float) -> int:
    """The fewest for which a wave is carried until it is lower than a pixel. `steepness` is its slope."""
    needed = 2 * np.pi * steepness * focal_length / (_RADIANS_CARRIED * _LOST_PIXELS)
    return next((sectors for sectors in _SECTORS if sectors >= needed), _SECTORS[-1])


def wavy_disc(sectors: int) -> vtkPolyData:
    """In wavelengths. Its cells grow with distance, as the picture's pixels do, until they span a wave."""
    cell = 2 * np.pi / sectors  # its side, as a share of its distance from the centre
    first, last = min(_LEAST_STEP / cell, 0.25), sectors / 16
    inner, growing = np.arange(0.01, first, _LEAST_STEP), np.exp(np.arange(np.log(first), np.log(last), cell))
    return _disc(np.r_[0.001, inner, growing, np.geomspace(1.2 * last, 1e6, 12)], sectors)


def flat_disc() -> vtkPolyData:
    """In heights of the eye. Without a GPU, large triangles are much the fastest to fill."""
    return _disc(np.geomspace(1, 1e5, 8), 12)


def screen_triangle() -> vtkPolyData:
    return _mesh(np.array([[-1, -1, 0], [3, -1, 0], [-1, 3, 0]]), np.array([[0, 1, 2]]))


def _disc(radii: Floats, sectors: int) -> vtkPolyData:
    """The outermost ring comes first, so that near waves are painted over far ones."""
    rings = np.outer(np.r_[radii[::-1], 0], np.exp(2j * np.pi * np.arange(sectors) / sectors))
    here = np.arange(rings.size).reshape(rings.shape)
    beside = np.roll(here, -1, axis=1)
    quads = np.dstack([here[:-1], beside[:-1], beside[1:], here[1:]]).reshape(-1, 4)
    points = np.dstack([rings.real, rings.imag, np.zeros(rings.shape)]).reshape(-1, 3)
    return _mesh(points, quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3))


def _mesh(points: Floats, triangles: Ints) -> vtkPolyData:
    mesh = vtkPolyData()
    mesh.SetPoints(points_of(points.astype(np.float32)))
    mesh.SetPolys(cells_of(triangles))
    return mesh

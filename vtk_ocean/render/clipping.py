"""Near and far planes that suit both a whole ocean and a vehicle just above the seabed."""

import itertools
from collections.abc import Iterable

import numpy as np
from vtkmodules.vtkCommonDataModel import vtkBoundingBox
from vtkmodules.vtkRenderingCore import vtkProp, vtkRenderer

from vtk_ocean.model.dem import Dem
from vtk_ocean.render.skirt import APRON, foot_of

_USUAL_RATIO = 3e3  # of far to near
_FARTHEST = 5e4  # times the distance to the focus, which is then never cut away on a whole world
_GREATEST_RATIO = 1e6  # beyond it, 24 bits of depth no longer sort what is far


def fit_clipping_range(
    renderer: vtkRenderer, dem: Dem | None, props: Iterable[vtkProp] | None = None
) -> None:
    """VTK's near plane is a thousandth of the far one, which cuts away the seabed under a diving camera.

    The range takes in the DEM and these `props`: by default, all that are visible.
    """
    camera = renderer.GetActiveCamera()
    eye, distance = np.array(camera.GetPosition()), camera.GetDistance()
    bounds = np.reshape(renderer.ComputeVisiblePropBounds() if props is None else _bounds_of(props), (3, 2))
    if bounds[0, 0] > bounds[0, 1]:
        bounds = np.repeat(camera.GetFocalPoint(), 2).reshape(3, 2)
    if dem is not None:  # the seabed's walls do not count among the bounds
        rim = np.reshape(dem.bounds, (2, 2))
        walls = np.vstack([rim + APRON * (rim - rim.mean(axis=1, keepdims=True)), (foot_of(dem), 0)])
        bounds = np.c_[np.minimum(bounds, walls)[:, 0], np.maximum(bounds, walls)[:, 1]]
    corners, forward = np.array(list(itertools.product(*bounds))), camera.GetDirectionOfProjection()
    depths, mirrored = (corners - eye) @ forward, (corners * (1, 1, -1) - eye) @ forward
    far = 1.05 * max(depths.max(), mirrored.max(), distance)
    if camera.GetParallelProjection():
        camera.SetClippingRange(min(depths.min(), 0.0) - 0.05 * far, far)
        return
    near = min(far / _USUAL_RATIO, distance / 20)
    if dem is not None:
        near = np.fmin(near, abs(eye[2] - dem.height_at(eye[0], eye[1]) * dem.frame.exaggeration) / 10)
    far = min(far, _FARTHEST * distance)
    camera.SetClippingRange(max(near, 0.9 * depths.min(), far / _GREATEST_RATIO), far)


def _bounds_of(props: Iterable[vtkProp]) -> list[float]:
    box, bounds = vtkBoundingBox(), [0.0] * 6
    for prop in props:
        if prop.GetUseBounds() and (own := prop.GetBounds()):
            box.AddBounds(own)
    box.GetBounds(bounds)
    return bounds

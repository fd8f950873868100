"""A dive that crosses a global map's seam goes on beyond the map's edge, so the seabed is repeated there."""

from dataclasses import replace

import numpy as np
from vtkmodules.vtkCommonDataModel import vtkImageData

from vtk_ocean.convert.datasets import dem_of, fill_image
from vtk_ocean.convert.full_resolution import is_overview, is_regridded
from vtk_ocean.scene.scene import Scene
from vtk_ocean.support.notices import warn

_MARGIN = 0.02  # of the world's width


def extend_under_dive(scene: Scene) -> None:
    """The frame stays as it is, so nothing else moves."""
    flight = scene.flight_layer and scene.flight_layer.animator.flight
    if (
        not flight
        or scene.image is None
        or scene.dem is None
        or not (period := scene.dem.columns_round_the_world)
    ):
        return
    columns, last = scene.dem.to_index(flight.points[:, 0], 0.0)[0], scene.dem.shape[1] - 1
    if columns.min() >= 0 and columns.max() <= last:
        return
    if is_overview(scene.image) or is_regridded(scene.image):
        warn(
            "The dive crosses the map's seam, and is drawn beyond its edge. Read a `region` round it.", scene
        )
        return
    margin = _MARGIN * period
    first = int(columns.min() - margin) - 1 if columns.min() < 0 else 0
    stop = int(columns.max() + margin) + 2 if columns.max() > last else last + 1
    dem, repeated = dem_of(scene.image), np.arange(first, stop) % period
    heights, dry = dem.heights.take(repeated, axis=1), None if dem.dry is None else dem.dry[:, repeated]
    origin = dem.origin[0] + first * dem.spacing[0], dem.origin[1]
    scene.image = fill_image(vtkImageData(), replace(dem, heights=heights, origin=origin, dry=dry))
    scene.align()

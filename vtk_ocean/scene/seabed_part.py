"""The part of a large seabed that `view` and `render` show, if they are given no region."""

from pathlib import Path

import numpy as np
import pyvista as pv

from vtk_ocean.convert.datasets import fill_image
from vtk_ocean.convert.full_resolution import mark_as_copy
from vtk_ocean.geo.regions import Bounds
from vtk_ocean.model.dem import DemSource
from vtk_ocean.model.tracks import Tracks
from vtk_ocean.readers import Files, crop
from vtk_ocean.readers.bathymetry.loading import load_dem, shape_within
from vtk_ocean.readers.bathymetry.mosaic.source import MosaicDem
from vtk_ocean.render.regional import part_under
from vtk_ocean.route.waypoints import read_waypoints
from vtk_ocean.scene_settings import VEHICLE_CAMERAS, SceneSettings
from vtk_ocean.settings.files import BathymetrySettings
from vtk_ocean.support.arrays import Bools, Floats
from vtk_ocean.support.notices import warn

_SMALL_COPY = 0.15  # GB, as a budget: about 600,000 samples
_ROUTE_MARGIN = 150  # samples round a route, however short it is
_WORTH_CUTTING = 0.5  # the share of the seabed's area below which the rest is left out of a dive
_TOO_SMALL = 0.15  # of the seabed's width: tracks that span less would be lost in a picture of all of it


def part_to_show(files: Files, settings: SceneSettings) -> DemSource | None:
    """The part round a route that is ridden or crosses the map's seam, or else round tracks or currents."""
    seabed, route = files.bathymetry, settings.layers.route
    if seabed is None or settings.reading.region:
        return seabed
    if route.file:
        is_ridden = settings.picture.camera in VEHICLE_CAMERAS
        return _round_route(seabed, route.waypoints, is_ridden) if route.waypoints else seabed
    if files.logs and files.logs.tracks:
        return _round_tracks(seabed, files.logs.tracks)
    return part_under(seabed, files.currents.grid) if files.currents else seabed


def _round_route(seabed: DemSource, path: Path, is_ridden: bool) -> DemSource:
    """With the route's own size to spare on each side."""
    if not (is_ridden or seabed.columns_round_the_world):
        return seabed
    x, y = seabed.frame.to_scene(*np.transpose([(point.lon, point.lat) for point in read_waypoints(path)]))
    if not _is_over(seabed, x, y).all():
        return seabed  # the planner says what is wrong
    if seabed.columns_round_the_world:
        on_the_map, x = x, seabed.frame.unwrapped(x)
        if not is_ridden and np.array_equal(x, on_the_map):
            return seabed
    margin = max(np.ptp(x), np.ptp(y), _ROUTE_MARGIN * max(seabed.spacing))
    x0, x1, y0, y1 = bounds = _bounds_round(seabed, x, y, margin)
    if (x1 - x0) * (y1 - y0) > _WORTH_CUTTING * np.prod(seabed.shape) * np.prod(seabed.spacing):
        return seabed
    return crop(seabed, seabed.frame.region(bounds))


def _round_tracks(seabed: DemSource, tracks: Tracks) -> DemSource:
    if seabed.frame.crs is None:
        return seabed
    x, y = seabed.frame.to_scene(tracks.column("lon"), tracks.column("lat"))
    if not _is_over(seabed, x, y).any():
        warn("The tracks lie outside the seabed, so they may be out of the picture.")
        return seabed
    if seabed.columns_round_the_world:
        x = x - seabed.frame.period * np.round((x - x[0]) / seabed.frame.period)
    size = max(np.ptp(x), np.ptp(y))
    if not size < _TOO_SMALL * seabed.width:
        return seabed
    warn("Only the seabed round the tracks is shown. For another part, give a `region`.")
    return crop(seabed, seabed.frame.region(_bounds_round(seabed, x, y, max(size / 3, *seabed.spacing))))


def _is_over(seabed: DemSource, x: Floats, y: Floats) -> Bools:
    west, east, south, north = seabed.bounds
    is_between = (west <= x) & (x <= east) | bool(seabed.columns_round_the_world)
    return is_between & (south <= y) & (y <= north)


def _bounds_round(seabed: DemSource, x: Floats, y: Floats, margin: float) -> Bounds:
    """They keep within the seabed, but may pass a global one's seam."""
    west, east, south, north = seabed.bounds
    if seabed.columns_round_the_world:
        west, east = -np.inf, np.inf
    x0, x1 = np.clip([x.min() - margin, x.max() + margin], west, east).tolist()
    y0, y1 = np.clip([y.min() - margin, y.max() + margin], south, north).tolist()
    return x0, x1, y0, y1


def image_to_show(seabed: DemSource, reading: BathymetrySettings, is_alone: bool) -> pv.ImageData:
    """All of a seabed that fits in memory. One that is streamed, with no data to cut, needs only a small copy."""
    is_streamed = isinstance(seabed, MosaicDem) or shape_within(seabed.shape, reading.memory) != seabed.shape
    small = reading.changed(memory=min(reading.memory, _SMALL_COPY)) if is_streamed and is_alone else reading
    if isinstance(seabed, MosaicDem):
        seabed = seabed.on_fewer(*shape_within(seabed.shape, small.memory))
    dem = load_dem(seabed, small, quiet=True)
    image = fill_image(pv.ImageData(), dem)
    if is_streamed or seabed.is_resampled:
        mark_as_copy(image, seabed, reading)
    return image

"""The part of a large seabed that `view` and `render` show, if they are given no region."""

from pathlib import Path

import numpy as np
import pyvista as pv

from vtk_ocean.convert.datasets import fill_image
from vtk_ocean.convert.full_resolution import mark_as_copy
from vtk_ocean.errors import FileError
from vtk_ocean.geo.regions import Bounds
from vtk_ocean.model.dem import DemSource
from vtk_ocean.model.field import FieldSource
from vtk_ocean.model.tracks import Tracks
from vtk_ocean.readers import Files, crop
from vtk_ocean.readers.bathymetry.loading import load_dem, shape_within
from vtk_ocean.readers.bathymetry.mosaic.source import MosaicDem
from vtk_ocean.render.framing import TILT, VIEW_ANGLE, basis_of, is_wide
from vtk_ocean.render.regional import part_under
from vtk_ocean.route.waypoints import read_waypoints
from vtk_ocean.scene_settings import VEHICLE_CAMERAS, PictureSettings, SceneSettings
from vtk_ocean.settings.files import BathymetrySettings
from vtk_ocean.support.arrays import Bools, Floats
from vtk_ocean.support.notices import warn

_SMALL_COPY = 0.15  # GB, as a budget: about 600,000 samples
_LEAST_DIP = 0.05  # a ray that falls more slowly reaches the horizon
_SIGHT_MARGIN, _DEEPER = 1.15, 1.5  # round the ground in sight, and below the lowest of its middle
_ROUTE_MARGIN = 150  # samples round a route, however short it is
_WORTH_CUTTING = 0.5  # the share of the seabed's area below which the rest is left out of a dive
_TOO_SMALL = 0.15  # of the seabed's width: tracks that span less would be lost in a picture of all of it


def part_to_show(files: Files, settings: SceneSettings, field: FieldSource | None) -> DemSource | None:
    """The part round a route that is ridden or crosses the map's seam, or else round the other data."""
    seabed, route = files.bathymetry, settings.layers.route
    if seabed is None or settings.reading.region:
        return seabed
    if settings.view.tour or (settings.view.look_at and settings.view.distance):
        return seabed
    if route.file:
        is_ridden = settings.picture.camera in VEHICLE_CAMERAS
        return _round_route(seabed, route.waypoints, is_ridden) if route.waypoints else seabed
    if files.logs and files.logs.tracks:
        return _round_tracks(seabed, files.logs.tracks)
    shown = files.currents or field
    return part_under(seabed, shown.grid) if shown else seabed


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
    """All of a seabed that fits in memory. One that is streamed, and is alone, needs only a small copy."""
    is_streamed = isinstance(seabed, MosaicDem) or _is_large(seabed, reading)
    small = reading.changed(memory=min(reading.memory, _SMALL_COPY)) if is_streamed and is_alone else reading
    if isinstance(seabed, MosaicDem):
        seabed = seabed.on_fewer(*shape_within(seabed.shape, small.memory))
    dem = load_dem(seabed, small, quiet=True)
    image = fill_image(pv.ImageData(), dem)
    if is_streamed or seabed.is_resampled:
        mark_as_copy(image, seabed, reading)
    return image


def part_in_sight(seabed: DemSource, settings: SceneSettings) -> tuple[DemSource, PictureSettings]:
    """Of a seabed that is larger than memory, the ground that a fixed camera can see, and how to show that.

    So a close picture needs no overview, which takes a pass over the whole file.
    """
    view, picture, reading = settings.view, settings.picture, settings.reading
    whole = seabed, picture
    if not (view.look_at and view.distance) or view.orbit or view.tour or not _is_large(seabed, reading):
        return whole
    is_map = picture.camera == "map" or (not picture.camera and view.tilt in (None, 90) and is_wide(seabed))
    tilt = (90.0 if is_map else TILT) if view.tilt is None else view.tilt
    x, y = seabed.frame.to_scene(*view.look_at[:2])
    tangent = np.tan(np.radians(VIEW_ANGLE / 2))
    right, up, forward = basis_of(np.array([0.0, 1.0]), tilt)
    across = tangent * picture.size[0] / picture.size[1]
    rays = np.array([forward + a * across * right + b * tangent * up for a in (-1, 1) for b in (-1, 1)])
    if rays[:, 2].max() > -_LEAST_DIP or not _is_over(seabed, x, y):
        return whole

    def part_down_to(z: float, focus_z: float) -> DemSource | None:
        eye = (0, 0, focus_z) - view.distance * forward
        if eye[2] <= 0:
            return None
        ground = np.vstack([eye, eye + rays * ((min(z, 0) - eye[2]) / rays[:, 2:])])
        places = (ground[:, 0] + 1j * ground[:, 1]) * _SIGHT_MARGIN
        if view.heading is None and tilt < 90:  # it may face any way
            places = np.abs(places).max() * np.array([1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j])
        places = np.append(places * np.exp(-1j * np.radians(view.heading or 0)), 0)
        dx, dy = seabed.frame.jacobian(x, y) @ (places.real, places.imag)
        x0, x1, y0, y1 = bounds = _bounds_round(seabed, x + dx, y + dy, 2 * max(seabed.spacing))
        is_small = (x1 - x0) * (y1 - y0) < _WORTH_CUTTING * np.prod(seabed.shape) * np.prod(seabed.spacing)
        return crop(seabed, seabed.frame.region(bounds)) if is_small else None

    if (part := part_down_to(0, 0)) is None:
        return whole
    try:
        first = load_dem(part, reading.changed(memory=min(reading.memory, _SMALL_COPY)), quiet=True)
    except FileError:  # nothing is surveyed there
        return whole
    exaggeration = picture.exaggeration or first.suggested_exaggeration()
    focus_z = -exaggeration * [*view.look_at, 0.0][2]
    part = part_down_to(_DEEPER * exaggeration * first.height_range[0], focus_z)
    camera = "map" if is_map else picture.camera or "overview"
    return whole if part is None else (part, picture.changed(exaggeration=exaggeration, camera=camera))


def _is_large(seabed: DemSource, reading: BathymetrySettings) -> bool:
    parts = [member.dem for member in seabed.members] if isinstance(seabed, MosaicDem) else [seabed]
    return any(shape_within(part.shape, reading.memory) != part.shape for part in parts)

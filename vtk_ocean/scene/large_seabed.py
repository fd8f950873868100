"""What `view` and `render` load of a seabed that is global, is larger than memory, or is made of several."""

import numpy as np
import pyvista as pv

from vtk_ocean.convert.datasets import fill_image
from vtk_ocean.convert.full_resolution import mark_as_copy
from vtk_ocean.errors import FileError
from vtk_ocean.geo.frame import metres_per_degree, wrap_longitude
from vtk_ocean.model.dem import DemSource
from vtk_ocean.readers.bathymetry.loading import crop, load_dem, shape_within
from vtk_ocean.readers.bathymetry.mosaic.source import MosaicDem
from vtk_ocean.readers.bathymetry.own.tiles import is_global
from vtk_ocean.render.framing import TILT, VIEW_ANGLE, basis_of, is_wide
from vtk_ocean.render.regional import box_round, is_over
from vtk_ocean.scene.camera.tour import read_tour
from vtk_ocean.scene_settings import PictureSettings, SceneSettings
from vtk_ocean.settings.files import BathymetrySettings

_SMALL_COPY = 0.15  # GB, as a budget: about 600,000 samples
_LEAST_DIP = 0.05  # a ray that falls more slowly reaches the horizon
_SIGHT_MARGIN, _DEEPER = 1.15, 1.5  # round the ground in sight, and below the lowest of its middle
_WORTH_CUTTING = 0.5  # the share of the seabed's area below which the rest is left out
_REACH, _WIDEST_REACH = 3, 90.0  # of a close view: in its distances, and at most in degrees of longitude


def image_to_show(seabed: DemSource, reading: BathymetrySettings, is_covered: bool) -> pv.ImageData:
    """All of a seabed that fits in memory. A streamed one needs only a small copy, unless data covers it."""
    is_streamed = isinstance(seabed, MosaicDem) or _is_large(seabed, reading)
    small = (
        reading.changed(memory=min(reading.memory, _SMALL_COPY))
        if is_streamed and not is_covered
        else reading
    )
    if isinstance(seabed, MosaicDem):
        seabed = seabed.on_fewer(*shape_within(seabed.shape, small.memory))
    dem = load_dem(seabed, small, quiet=True)
    image = fill_image(pv.ImageData(), dem)
    if is_streamed or seabed.is_resampled:
        mark_as_copy(image, seabed, reading)
    return image


def with_seam_out_of_sight(seabed: DemSource, settings: SceneSettings) -> DemSource:
    """A global map is cut at the opposite meridian, if close views would else see or cross its edge."""
    view = settings.view
    if settings.reading.region or not is_global(seabed):
        return seabed
    cameras = [key.camera for key in read_tour(view.tour, view)] if view.tour else [view]
    places = [(*each.look_at[:2], each.distance) for each in cameras if each.look_at and each.distance]
    lon, lat, distance = np.reshape(places, (-1, 3)).T
    reach = _REACH * distance / metres_per_degree(lat)[0]
    lon, reach = lon[reach < _WIDEST_REACH], reach[reach < _WIDEST_REACH]

    def faults(middle: float) -> int:
        east = wrap_longitude(lon - middle)
        return int(np.sum(np.abs(east) + reach > 180) + np.sum(np.abs(np.diff(east)) > 180))

    west, _, south, north = seabed.frame.region(seabed.bounds)
    middle = float(wrap_longitude(round(west), 90))
    if faults(middle) >= faults(middle + 180):
        return seabed
    return crop(seabed, (middle - 180, middle + 180, south, north))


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
    if rays[:, 2].max() > -_LEAST_DIP or not is_over(seabed, x, y):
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
        x0, x1, y0, y1 = bounds = box_round(seabed, x + dx, y + dy, 2 * max(seabed.spacing))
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

"""From files and settings to a scene, as `view` and `render` make it."""

from collections.abc import Sequence

import numpy as np
import pyvista as pv

from vtk_ocean.convert.datasets import fill_image
from vtk_ocean.convert.full_resolution import mark_as_copy
from vtk_ocean.errors import SettingError
from vtk_ocean.layers import LAYERS, Inputs
from vtk_ocean.model.dem import DemSource
from vtk_ocean.readers import crop, load_dem, open_files
from vtk_ocean.render.regional import part_under
from vtk_ocean.route.waypoints import read_waypoints
from vtk_ocean.sampling.currents import Currents
from vtk_ocean.scene.component import Ocean
from vtk_ocean.scene.opengl import require_opengl
from vtk_ocean.scene.tracks import part_round
from vtk_ocean.scene.water import named_fields, water_inputs
from vtk_ocean.scene_settings import VEHICLE_CAMERAS, SceneSettings
from vtk_ocean.support.addresses import FileName

_LEAST_MARGIN = 150  # samples round a route, however short it is
_WORTH_CUTTING = 0.5  # the share of the seabed below which the rest is left out


def assemble(
    files: Sequence[FileName], scene_settings: SceneSettings, *, on_screen: bool = False
) -> tuple[pv.Plotter, DemSource | None]:
    """A plotter that holds the scene, and the seabed at full resolution."""
    picture = scene_settings.picture
    opened = open_files(files, scene_settings.reading, fields=named_fields(scene_settings.layers))
    water = water_inputs(opened, scene_settings.layers)
    tracks, waypoints = opened.logs and opened.logs.tracks, scene_settings.layers.route.file
    if picture.camera in VEHICLE_CAMERAS and waypoints is None and not tracks:
        raise SettingError(f"The {picture.camera} camera rides along a route or a log. Give `waypoints`.")
    full_seabed = _part_to_show(opened.bathymetry, scene_settings) if opened.bathymetry else None
    if full_seabed and tracks and not (scene_settings.reading.region or waypoints):
        full_seabed = part_round(full_seabed, tracks)
    elif full_seabed and opened.currents and not (scene_settings.reading.region or waypoints):
        full_seabed = part_under(full_seabed, opened.currents.grid)
    dem = load_dem(full_seabed, scene_settings.reading) if full_seabed else None
    currents = Currents(opened.currents) if opened.currents else None

    require_opengl(on_screen=on_screen)
    plotter = pv.Plotter(off_screen=not on_screen, window_size=list(picture.size), title="vtk-ocean")
    ocean: Ocean = plotter.ocean
    ocean.scene.fields = opened.fields
    image = None if dem is None else fill_image(pv.ImageData(), dem)
    if dem and full_seabed and full_seabed.is_resampled and dem.shape == full_seabed.shape:
        mark_as_copy(image, full_seabed, scene_settings.reading)
    inputs = Inputs(image, picture.exaggeration, full_seabed, currents, tracks, **water)
    if dem is None and picture.exaggeration is not None:
        ocean.exaggeration = picture.exaggeration
    flags = {
        name: value for each in vars(scene_settings.layers).values() for name, value in each.values().items()
    }
    for kind in LAYERS:
        settings = getattr(scene_settings.layers, kind.name)
        shared = {name: flags.get(name) or flags[flag] for name, flag in kind.shares.items()}
        # A hidden layer that brings data is still added, since the scene needs that data.
        is_left_out = kind.name in picture.hide and all(getattr(inputs, name) is None for name in kind.takes)
        if kind.is_wanted(inputs, settings) and not is_left_out:
            ocean.add(
                kind.name,
                **{name: getattr(inputs, name) for name in kind.takes},
                **settings.values() | shared,
            )

    ocean.set_figure(**scene_settings.figure.values())
    for markers in picture.markers:
        ocean.add_markers(markers)
    for name in ocean.layers.keys() & picture.hide:
        ocean.layers[name].visible = False
    ocean.set_camera(picture.camera, **scene_settings.view.values())
    ocean.time = ocean.playback.start if picture.time is None else picture.time
    ocean.is_timed = picture.time is not None
    return plotter, full_seabed


def _part_to_show(seabed: DemSource, scene_settings: SceneSettings) -> DemSource:
    """A fly-through with no region shows its route, with the route's own size to spare on each side."""
    if (
        scene_settings.picture.camera not in VEHICLE_CAMERAS
        or scene_settings.reading.region
        or scene_settings.layers.route.waypoints is None
    ):
        return seabed
    lon, lat = np.reshape(
        [(point.lon, point.lat) for point in read_waypoints(scene_settings.layers.route.waypoints)], (-1, 2)
    ).T
    frame, (west, east, south, north) = seabed.frame, seabed.bounds
    x, y = frame.to_scene(lon, lat)
    if len(x) < 2 or not np.all((west <= x) & (x <= east) & (south <= y) & (y <= north)):
        return seabed  # the planner says what is wrong
    if seabed.columns_round_the_world:  # a route may cross the world's seam
        x, west, east = frame.unwrapped(x), -np.inf, np.inf
    margin = max(np.ptp(x), np.ptp(y), _LEAST_MARGIN * max(seabed.spacing))
    x0, x1 = np.clip([x.min() - margin, x.max() + margin], west, east)
    y0, y1 = np.clip([y.min() - margin, y.max() + margin], south, north)
    if (x1 - x0) * (y1 - y0) > _WORTH_CUTTING * np.prod(np.multiply(seabed.shape[::-1], seabed.spacing)):
        return seabed
    return crop(seabed, frame.region((x0, x1, y0, y1)))

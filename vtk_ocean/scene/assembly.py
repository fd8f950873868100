"""From files and settings to a scene, as `view` and `render` make it."""

from collections.abc import Sequence

import pyvista as pv

from vtk_ocean.algorithms.precompile import compile_own_share
from vtk_ocean.errors import SettingError
from vtk_ocean.layers import LAYERS, Inputs
from vtk_ocean.model.dem import DemSource
from vtk_ocean.readers import open_files
from vtk_ocean.sampling.currents import Currents
from vtk_ocean.scene.component import Ocean
from vtk_ocean.scene.large_seabed import image_to_show, part_in_sight, with_seam_out_of_sight
from vtk_ocean.scene.opengl import require_opengl
from vtk_ocean.scene.seabed_part import is_covered, part_to_show
from vtk_ocean.scene.water import named_fields, water_inputs
from vtk_ocean.scene_settings import VEHICLE_CAMERAS, SceneSettings
from vtk_ocean.support.addresses import FileName


def assemble(
    files: Sequence[FileName],
    scene_settings: SceneSettings,
    *,
    on_screen: bool = False,
    is_picture: bool = False,
) -> tuple[pv.Plotter, DemSource | None]:
    """A plotter that holds the scene, and the seabed at full resolution.

    If it `is_picture`, nobody is going to move the camera.
    """
    picture = scene_settings.picture
    opened = open_files(files, scene_settings.reading, fields=named_fields(scene_settings.layers))
    water = water_inputs(opened, scene_settings.layers)
    tracks, waypoints = opened.logs.tracks if opened.logs else None, scene_settings.layers.route.file
    if picture.camera in VEHICLE_CAMERAS and waypoints is None and not tracks:
        raise SettingError(f"The {picture.camera} camera rides along a route or a log. Give `waypoints`.")
    field = water["water"].source if "water" in water else water["wave_model"]
    full_seabed = part_to_show(opened, scene_settings, field)
    full_seabed = full_seabed and with_seam_out_of_sight(full_seabed, scene_settings)
    if full_seabed and is_picture and not scene_settings.layers.route.file:
        full_seabed, picture = part_in_sight(full_seabed, scene_settings)
    grids = [source.grid for source in (opened.currents, field) if source]
    image = full_seabed and image_to_show(
        full_seabed, scene_settings.reading, is_covered(full_seabed, grids, tracks)
    )
    currents = Currents(opened.currents) if opened.currents else None

    require_opengl(on_screen=on_screen)
    if currents:
        compile_own_share(currents.source.grid, scene_settings.layers.currents)
    plotter = pv.Plotter(off_screen=not on_screen, window_size=list(picture.size), title="vtk-ocean")
    ocean: Ocean = plotter.ocean
    ocean.scene.fields = opened.fields
    inputs = Inputs(image, picture.exaggeration, full_seabed, currents, tracks, **water)
    if image is None and picture.exaggeration is not None:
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

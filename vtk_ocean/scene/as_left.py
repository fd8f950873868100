"""A viewer's scene as the user left it, for a scene file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from vtk_ocean.layers import LAYERS
from vtk_ocean.render.overlays.figure import figure_of
from vtk_ocean.route.waypoints import Waypoint, write_waypoints
from vtk_ocean.scene.component import Ocean
from vtk_ocean.scene.live_settings import shared_values, values_of
from vtk_ocean.scene.scene_file import Input, write_scene
from vtk_ocean.scene_settings import VEHICLE_CAMERAS, SceneSettings
from vtk_ocean.settings.figure import CameraSettings
from vtk_ocean.support.output import unused_name


@dataclass(frozen=True)
class AsLeft:
    """It outlives the window, which can tell nothing once it has been closed."""

    settings: SceneSettings
    drawn_route: Sequence[Waypoint] = ()  # one that has no file

    def write(self, path: Path, files: Sequence[Input], route_beside: Path | None = None) -> list[Path]:
        """Write the scene file, and before it a route that was drawn. Gives the further files.

        With `route_beside`, the scene file is to be moved: the route goes there, and all paths are absolute.
        """
        settings, further = self.settings, []
        if self.drawn_route:
            further.append(unused_name((route_beside or path.parent) / f"{path.stem}-route.csv"))
            write_waypoints(further[0], self.drawn_route)
            route = settings.layers.route.changed(waypoints=further[0])
            settings = replace(settings, layers=replace(settings.layers, route=route))
        write_scene(path, files, settings, is_movable=route_beside is not None)
        return further


def as_left(ocean: Ocean, opened: SceneSettings) -> AsLeft:
    """The settings that it was opened with, and what the mouse and the controls have changed."""
    scene, view = ocean.scene, ocean.scene.cameras.settings
    camera: Any = scene.cameras.asked
    if camera not in VEHICLE_CAMERAS and not scene.cameras.is_in_charge:
        keywords = ocean.get_camera()
        camera, view = keywords.pop("camera"), CameraSettings(**keywords)
    switched_off = [name for name, layer in scene.layers.items() if not layer.visible]
    picture = opened.picture.changed(
        camera=camera,
        size=[min(max(side, 64), 8192) for side in scene.renderer.GetSize()],
        exaggeration=None if scene.scaling().may_exaggerate and view.tour else ocean.exaggeration,
        time=repr(float(ocean.time)),
        hide=[*(name for name in opened.picture.hide if name not in scene.layers), *switched_off],
    )
    layers = {}
    for kind in LAYERS:
        flags = getattr(opened.layers, kind.name)
        now = (values_of(scene, kind.name) if kind.name in scene.layers else {}) | shared_values(scene)
        layers[kind.name] = flags.changed(**{name: now[name] for name in flags.values().keys() & now})
    figure = figure_of(scene.renderer).settings
    settings = replace(
        opened, picture=picture, view=view, figure=figure, layers=replace(opened.layers, **layers)
    )
    is_drawn = scene.path is not None and layers["route"].waypoints is None
    return AsLeft(settings, scene.path.key_points if is_drawn else ())

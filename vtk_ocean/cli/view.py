"""`vtk-ocean view`"""

from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated

from vtk_ocean.cli.options import Files, flags
from vtk_ocean.cli.scene_files import SaveScene, checked_inputs
from vtk_ocean.cli.start_up import importing_scene
from vtk_ocean.scene_settings import SceneSettings, WebSettings


def view(
    files: Files,
    /,
    *,
    save_scene: SaveScene = None,
    scene_settings: SceneSettings = SceneSettings(),
    web: Annotated[WebSettings, flags("Browser")] = WebSettings(),
) -> None:
    """Open the scene in a window or a browser. Press h there for help.

    ```
    vtk-ocean view bathymetry.nc currents.nc --waypoints route.csv
    vtk-ocean view gebco.nc --region -123,-121,36,38 --web
    vtk-ocean view bathymetry.nc --save-scene found.toml
    ```
    """
    data = checked_inputs(files, scene_settings, save_scene)

    with importing_scene():
        from vtk_ocean.algorithms.failures import raising
        from vtk_ocean.scene.as_left import as_left
        from vtk_ocean.scene.assembly import assemble
        from vtk_ocean.scene.viewer import Viewer

    if web.web:
        from vtk_ocean.scene.viewer.page.server import serve

    plotter, full_seabed = assemble(data, scene_settings, on_screen=not web.web)
    shown = [as_left(plotter.ocean, scene_settings)]

    def note(*_: object) -> None:
        shown[0] = as_left(plotter.ocean, scene_settings)

    def write_scene(path: Path, route_beside: Path | None = None) -> list[Path]:
        return as_left(plotter.ocean, scene_settings).write(path, data, route_beside)

    with closing(plotter), ExitStack() as at_end:
        plotter.ocean.waits = False
        with raising():  # whatever cannot be drawn is an error now, and not a broken window
            plotter.show(interactive=False, auto_close=False)
        plotter.ocean.waits = True
        viewer = Viewer(plotter.ocean, full_seabed, write_scene)
        if save_scene is not None:
            plotter.renderer.AddObserver("EndEvent", note)
            at_end.callback(lambda: shown[0].write(save_scene, data))
        if web.web:
            serve(viewer, web)
        else:
            plotter.show()

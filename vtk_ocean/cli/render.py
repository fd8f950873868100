"""`vtk-ocean render`"""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from vtk_ocean.cli.options import Files, flags
from vtk_ocean.cli.scene_files import SaveScene, checked_inputs
from vtk_ocean.cli.start_up import importing_scene
from vtk_ocean.errors import SettingError
from vtk_ocean.scene_settings import MOVIES, STILLS, MovieSettings, SceneSettings
from vtk_ocean.settings.cluster import ClusterSettings

_OUTPUT = "A picture (.png, .jpg, .tif, .pdf), a movie (.mp4, .gif), or a model to turn (.glb, .html)."


def render(
    files: Files,
    /,
    *,
    output: Annotated[Path | None, Parameter(alias="-o", help=_OUTPUT)] = None,
    save_scene: SaveScene = None,
    scene_settings: SceneSettings = SceneSettings(),
    movie: Annotated[MovieSettings, flags("Movie")] = MovieSettings(),
    cluster: Annotated[ClusterSettings, flags("Movie")] = ClusterSettings(),
) -> None:
    """Draw the scene to a picture, a movie or a model.

    ```
    vtk-ocean render bathymetry.nc currents.nc -o ocean.png
    vtk-ocean render bathymetry.nc --style paper --camera map --save-scene map.toml -o map.pdf
    vtk-ocean render map.toml --title "The shelf" -o map.png
    vtk-ocean render bathymetry.nc currents.nc --waypoints route.csv --camera outside -o dive.mp4
    ```
    """
    if output is None and save_scene is None:
        raise SettingError("Name the output with -o, as in -o ocean.png.")
    data = checked_inputs(files, scene_settings, save_scene, output, (*STILLS, *MOVIES))
    is_still = output is not None and output.suffix.lower() in STILLS
    if output and is_still and (movie.until is not None or (movie.frames or 1) > 1):
        raise SettingError(
            f"A {output.suffix} is one picture. For `frames` or `until`, write an .mp4 or a .gif."
        )

    with importing_scene():
        from vtk_ocean.scene.movie import render_movie, render_still
        from vtk_ocean.scene.scene_file import write_scene

    if output is None or is_still:
        render_still(data, scene_settings, output)
    else:
        render_movie(data, scene_settings, output, movie, cluster)
    if save_scene is not None:
        write_scene(save_scene, data, scene_settings, movie)

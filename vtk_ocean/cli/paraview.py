"""`vtk-ocean paraview install` and `vtk-ocean paraview open`."""

import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from cyclopts import App, Parameter

from vtk_ocean.cli.options import Files, flags
from vtk_ocean.errors import RenderError, SettingError
from vtk_ocean.installer import folder, host
from vtk_ocean.installer.needs import PLUGIN, dotted
from vtk_ocean.settings.declare import Settings
from vtk_ocean.settings.files import BathymetrySettings, CurrentsSettings, FileSettings
from vtk_ocean.settings.route import PathSettings
from vtk_ocean.support.addresses import FileName, is_address

paraview = App(name="paraview", help="Install the ParaView plugin, or open files in ParaView.")

PvPython = Annotated[
    Path | None,
    Parameter(help="ParaView's bin/pvpython. By default, the one on the PATH or in the usual places."),
]
Dest = Annotated[Path | None, Parameter(help="The plugin's folder. By default, one in your data folder.")]

HOW_TO_LOAD = """\
The plugin is {plugin}
  In ParaView   Tools > Manage Plugins > Load New, choose that file, and tick Auto Load.
  In pvpython   LoadPlugin({plugin!r}, ns=globals())
  Or just       vtk-ocean paraview open FILE..."""
OPENING = """\
import sys
from paraview import simple
if "vtk_ocean_link" not in sys.modules:  # with Auto Load it is there, and a second load is an error
    simple.LoadPlugin({plugin!a})
from vtk_ocean_link.opening import open_scene
open_scene(**{scene!a})
"""


@paraview.command
def install(*, pvpython: PvPython = None, dest: Dest = None) -> None:
    """Build or upgrade the plugin's folder. ParaView itself and its settings are left as they are."""
    dest = dest or folder.default_folder()
    _install(host.ParaView.at(host.find_pvpython(pvpython)), dest)
    print(HOW_TO_LOAD.format(plugin=str(dest.absolute() / PLUGIN)))


@paraview.command(name="open")
def open_(
    files: Files,
    /,
    *,
    pvpython: PvPython = None,
    dest: Dest = None,
    reading: Annotated[FileSettings, flags("Files")] = FileSettings(),
    route: Annotated[PathSettings, flags("Route")] = PathSettings(),
) -> None:
    """Start ParaView with the whole scene built. The plugin is installed first if need be."""
    scene = _scene(files, reading, route)
    dest = dest or folder.default_folder()
    found = host.ParaView.at(host.find_pvpython(pvpython))
    gui = host.find_gui(found.pvpython)
    if not folder.is_current(found, dest):
        _install(found, dest)
    with tempfile.TemporaryDirectory() as scripts:
        script = Path(scripts, "open_scene.py")
        script.write_text(OPENING.format(plugin=str(dest.absolute() / PLUGIN), scene=scene), encoding="utf-8")
        status = subprocess.run([gui, f"--script={script}"], env=host.environment(found.pvpython)).returncode
    if status != 0:
        raise RenderError(f"{gui} ended with status {status}. It needs a display; its own words are above.")


def _install(found: host.ParaView, dest: Path) -> None:
    version, python = dotted(found.version), dotted(found.python)
    print(f"Building the plugin for ParaView {version} (Python {python}), {found.pvpython} ...", flush=True)
    packages = folder.install(found, dest)
    print(f"It holds what ParaView lacks: {', '.join(packages) or 'nothing'}.", flush=True)


def _scene(paths: Sequence[FileName], reading: FileSettings, route: PathSettings) -> dict[str, Any]:
    """The files and settings of each pipeline object. Bad files are refused here, and not in a window."""
    from vtk_ocean.readers import open_files
    from vtk_ocean.route.survey.area import as_area
    from vtk_ocean.route.waypoints import read_waypoints
    from vtk_ocean.scene.seabed_part import part_to_show
    from vtk_ocean.scene_settings import LayerSettings, SceneSettings

    files = open_files(paths, reading)
    scene: dict[str, Any] = {}
    if files.bathymetry:
        shown = SceneSettings(reading=reading, layers=LayerSettings(route=route))
        part = part_to_show(files, shown, files.fields.open(files.lone_field) if files.lone_field else None)
        scene["bathymetry"] = {
            "file_name": _names(files.bathymetry.files or paths),
            **_part(reading, BathymetrySettings),
            "region": getattr(part, "region", None) or reading.region,
        }
    if files.logs:
        if files.currents and not files.bathymetry:
            raise SettingError("In ParaView, logs and currents need a seabed to line them up. Name one too.")
        scene["tracks"] = {"file_names": _names(files.logs.files)}
        paths = [path for path in paths if Path(path).resolve() not in files.logs.files]
    if files.currents:
        scene["currents"] = {"file_names": _names(paths), **_part(reading, CurrentsSettings)}
    if name := files.lone_field:
        is_flat = files.fields.open(name).level_count == 1
        scene["field"] = {"file_names": _names(paths), **_part(reading, CurrentsSettings)}
        scene["field_filter"] = "OceanSlice" if is_flat else "OceanSection"
    if files.bathymetry and files.fields.waves():
        scene["sea"] = {"wave_files": _names(paths)}
    if route.file:
        if not files.bathymetry:
            raise SettingError("In ParaView a route needs a seabed. Name a bathymetry file too.")
        (read_waypoints if route.waypoints else as_area)(route.file)
        scene["route"] = {
            **route.values(),
            "waypoints" if route.waypoints else "area": str(route.file.absolute()),
        }
    return scene


def _names(paths: Sequence[FileName]) -> list[str]:
    return [str(path if is_address(path) else Path(path).absolute()) for path in paths]


def _part(settings: Settings, group: type[Settings]) -> dict[str, Any]:
    return {declared.name: getattr(settings, declared.name) for declared in group.declarations()}

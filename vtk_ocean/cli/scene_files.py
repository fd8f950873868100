"""A scene file among the FILEs of `view` or `render` gives every flag that the command line does not."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Annotated, Any

from cyclopts import ArgumentCollection, Parameter, Token

from vtk_ocean.cli.start_up import quick_imports
from vtk_ocean.errors import FileError
from vtk_ocean.scene_settings import MOVIES, SceneSettings
from vtk_ocean.support.output import check_output

SaveScene = Annotated[
    Path | None,
    Parameter(
        help="Write the files, the settings and the camera to this .toml, to be given as a FILE later."
    ),
]


def fill_flags(_app: Any, commands: Sequence[str], arguments: ArgumentCollection) -> None:
    """The parser calls this, as its source of configuration, once it has read the command line."""
    if not {"view", "render"} & set(commands):
        return
    with quick_imports():
        from vtk_ocean.scene.scene_file import MOVIE, Tables, is_scene_file, read_scene

    typed = {each.name: [token.value for token in each.tokens] for each in arguments if each.tokens}
    tables: Tables = {}
    for name in filter(is_scene_file, typed.get("FILE", [])):
        for title, table in read_scene(Path(name)).tables.items():
            tables.setdefault(title, {}).update(table)
    if not any(name.lower().endswith(MOVIES) for name in typed.get("--output", [])):
        tables.pop(MOVIE, None)
    stored_camera = tables.get("picture", {}).get("camera")
    if typed.get("--camera", [stored_camera]) != [stored_camera] or "--tour" in typed:
        tables.pop("view", None)  # another camera does not start from the stored one's view
    if typed.keys() & {"--look-at", "--heading", "--tilt", "--distance", "--orbit"}:
        tables.get("view", {}).pop("tour", None)

    for argument in arguments:
        # A setting's keys lead to it from the command's parameter. The movie's are directly in theirs.
        title, key = ("", MOVIE, *argument.keys)[-2:]
        if not argument.tokens and key in tables.get(title, ()):
            value = tables[title][key]
            for index, item in enumerate(value if isinstance(value, tuple) else [value]):
                argument.append(
                    Token(keyword=argument.name, value=str(item), source="the scene", index=index)
                )


def checked_inputs(
    names: Sequence[Path | str],
    scene_settings: SceneSettings,
    save_scene: Path | None,
    output: Path | None = None,
    suffixes: Collection[str] = (),
) -> list[Path | str]:
    """The data files, with each scene's own in its place. An output that is also an input is refused."""
    from vtk_ocean.scene.scene_file import is_scene_file, paths_in, read_scene

    files = [
        file for name in names for file in (read_scene(Path(name)).files if is_scene_file(name) else [name])
    ]
    if not files:
        raise FileError(f"{names[0]} lists no files. Name the data files after it.")
    for path, allowed in ((output, suffixes), (save_scene, (".toml",))):
        if path is not None:
            check_output(path, allowed, [*names, *files, *paths_in(scene_settings)])
    return list({file if isinstance(file, str) else file.resolve(): file for file in files}.values())

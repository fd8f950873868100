"""A scene's inputs and settings as TOML. Each group is a table, so a new setting needs nothing here."""

import difflib
import os
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

import tomli_w

from vtk_ocean.errors import FileError, SettingError
from vtk_ocean.scene_settings import MovieSettings, SceneSettings
from vtk_ocean.settings.declare import Setting, Settings
from vtk_ocean.support.addresses import is_address
from vtk_ocean.support.notices import warn
from vtk_ocean.support.output import atomic_write

T = TypeVar("T")
Input = Path | str  # text is an address
Tables = dict[str, dict[str, Any]]

VERSION = 1
MOVIE = "movie"
_MAX_BYTES = 4 * 2**20
_NUMBERS = re.compile(r"\[\n((?: +[-+.e\d]+,\n)+)\]")  # a list of them reads better on one line
_HEAD = """\
# A scene of vtk-ocean: `vtk-ocean render THIS.toml -o picture.png`, or `vtk-ocean view THIS.toml`.
# Each key is a flag of those commands, and paths are relative to this file.

"""


@dataclass(frozen=True)
class SceneFile:
    """What a file holds, with its paths made usable from the working folder."""

    files: list[Input] = field(default_factory=list)
    tables: Tables = field(default_factory=dict)

    def scene_settings(self) -> SceneSettings:
        return mapped(SceneSettings(), lambda name, group: group.changed(**self.tables.get(name, {})))


def is_scene_file(name: Input) -> bool:
    return not is_address(name) and Path(name).suffix.lower() == ".toml"


def groups_of(nested: Any) -> Iterator[tuple[str, Settings]]:
    """Each group of settings within a scene's, by the name of its field."""
    for each in fields(nested):
        value = getattr(nested, each.name)
        yield from [(each.name, value)] if isinstance(value, Settings) else groups_of(value)


def mapped(nested: T, change: Callable[[str, Any], Settings]) -> T:
    """A copy with each group of settings changed."""
    parts = {each.name: getattr(nested, each.name) for each in fields(nested)}  # type: ignore[arg-type]
    changed = {
        name: change(name, part) if isinstance(part, Settings) else mapped(part, change)
        for name, part in parts.items()
    }
    return replace(nested, **changed)  # type: ignore[type-var]


def paths_in(scene_settings: SceneSettings) -> list[Path]:
    """The files that the settings name, such as waypoints and markers."""
    values = (value for _, group in groups_of(scene_settings) for value in group.values().values())
    items = (item for value in values for item in (value if isinstance(value, tuple) else [value]))
    return [item for item in items if isinstance(item, Path)]


def with_absolute_paths(scene_settings: SceneSettings) -> SceneSettings:
    return mapped(scene_settings, lambda _, group: group.changed(**_with_paths(group.values(), Path.resolve)))


def write_scene(
    path: Path,
    files: Sequence[Input],
    scene_settings: SceneSettings,
    movie: MovieSettings = MovieSettings(),
    is_movable: bool = False,
) -> None:
    """Defaults are written too, so that the scene outlives a change in them.

    A file that `is_movable`, as a download must be, holds absolute paths.
    """
    folder = path.resolve().parent

    def relative(file: Path) -> str:
        absolute = file.parent.resolve() / file.name
        return Path(
            os.path.relpath(absolute, folder)
            if absolute.anchor == folder.anchor and not is_movable
            else absolute
        ).as_posix()

    names = [_shareable(str(file)) if is_address(file) else relative(Path(file)) for file in files]
    document: dict[str, Any] = {"version": VERSION, "files": names}
    for name, group in [*groups_of(scene_settings), (MOVIE, movie)]:
        values = _with_paths(group.values(), relative)
        if table := {key: value for key, value in values.items() if value not in (None, ())}:
            document[name] = table
    text = _NUMBERS.sub(lambda found: f"[{' '.join(found[1].split()).rstrip(',')}]", tomli_w.dumps(document))
    with atomic_write(path) as temporary:
        temporary.write_text(_HEAD + text, encoding="utf-8")


def read_scene(path: Path) -> SceneFile:
    try:
        with path.open("rb") as file:
            content = file.read(_MAX_BYTES + 1)
        if len(content) > _MAX_BYTES:
            raise SettingError(f"it is larger than the limit of {_MAX_BYTES // 2**20} MB.")
        return _scene_in(tomllib.loads(content.decode("utf-8-sig")), path.resolve().parent)
    except OSError as error:
        raise FileError(f"Cannot read the scene {path}: {error.strerror}. Check the name.") from error
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise FileError(f"Cannot read the scene {path}: it is not TOML in UTF-8 ({error}).") from error
    except SettingError as error:
        raise FileError(f"Cannot read the scene {path}: {str(error).replace('`', '')}") from error


def _scene_in(document: dict[str, Any], folder: Path) -> SceneFile:
    version, names = document.pop("version", None), document.pop("files", [])
    if type(version) is not int or version < 1:
        raise SettingError(f"it does not start with version = {VERSION}, so it is no scene of vtk-ocean.")
    if version > VERSION:
        raise SettingError(f"it has version {version}, and this vtk-ocean reads up to {VERSION}. Upgrade it.")
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise SettingError('files must be a list of names, such as ["bathymetry.nc"].')
    groups = dict([*groups_of(SceneSettings()), (MOVIE, MovieSettings())])
    declared = {name: {each.name: each for each in group.declarations()} for name, group in groups.items()}
    tables: Tables = {}
    for title, table in document.items():
        for key, value in table.items() if isinstance(table, dict) else [(title, table)]:
            group, setting = _declaration(declared, title, key.replace("-", "_"))
            # TOML has dates of its own, and a time may be a number of seconds.
            is_time = setting.kind is str and setting.count == 1 and not isinstance(value, list | dict | bool)
            checked = {setting.name: setting.checked(str(value) if is_time else value)}
            tables.setdefault(group, {}).update(_with_paths(checked, lambda file: _beside(folder, file)))
    return SceneFile([name if is_address(name) else _beside(folder, Path(name)) for name in names], tables)


def _declaration(declared: Mapping[str, Mapping[str, Setting]], title: str, key: str) -> tuple[str, Setting]:
    """A key belongs to its own table or, failing that, to the only one that has it."""
    owners = (
        [title] if key in declared.get(title, ()) else [name for name in declared if key in declared[name]]
    )
    if len(owners) == 1:
        return owners[0], declared[owners[0]][key]
    if owners:
        raise SettingError(f"{key} must stand under [{'] or ['.join(owners)}].")
    near = difflib.get_close_matches(key, [name for group in declared.values() for name in group], n=1)
    raise SettingError(
        f"there is no setting {key}. " + (f"Did you mean {near[0]}?" if near else "Remove it.")
    )


def _beside(folder: Path, file: Path) -> Path:
    return Path(os.path.normpath(folder / file))


def _with_paths(values: dict[str, Any], change: Callable[[Path], Any]) -> dict[str, Any]:
    def changed(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(changed, value))
        return change(value) if isinstance(value, Path) else value

    return {name: changed(value) for name, value in values.items()}


def _shareable(address: str) -> str:
    """A scene is passed on, so it holds no password, and no query, which may be a signature."""
    parts = urlsplit(address)
    bare = parts._replace(netloc=parts.netloc.rpartition("@")[2], query="").geturl()
    if bare != parts.geturl():
        warn(f"The scene names {bare} without its password or query. Add those there, if they are needed.")
    return bare

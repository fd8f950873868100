"""A tour's file: a CSV table of key views, with the second of the movie at which each is reached."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from vtk_ocean.route.formats.reading import content_of, located
from vtk_ocean.route.formats.values import Unreadable, meaning, measure
from vtk_ocean.scene.places import Row, rows_of
from vtk_ocean.settings.figure import CameraSettings

MAX_KEYS = 1000
_LONGEST = 4000.0  # s
_UNITS = {
    "time": ("", "s", "sec", "seconds"),
    "heading": ("", "deg", "degrees"),
    "tilt": ("", "deg", "degrees"),
    "distance": ("", "m", "metres", "meters", "km", "ft", "feet"),
}


class Key(NamedTuple):
    seconds: float  # of the movie
    camera: CameraSettings


def read_tour(path: Path, first: CameraSettings) -> list[Key]:
    """A blank heading, tilt or distance is as in the row before, or in the `first` settings."""
    keys: list[Key] = []
    with content_of(path, "tour") as content:
        for row in rows_of(content):
            with located(row.where):
                keys.append(_key(row, keys[-1] if keys else Key(-1.0, first.changed(tour=None))))
            if len(keys) > MAX_KEYS:
                raise Unreadable(f"it has more than the limit of {MAX_KEYS:,} key views.")
        if len(keys) < 2:
            raise Unreadable("it needs two key views or more, as time,lon,lat,depth,heading,tilt,distance.")
    return keys


def _key(row: Row, before: Key) -> Key:
    values, place = dict(_values(row)), row.place
    seconds = values.pop("time", None)
    if seconds is None or not max(before.seconds, -1e-9) < seconds <= _LONGEST:
        raise Unreadable(f"time must be the movie's seconds, rising from row to row up to {_LONGEST:,g}.")
    if "altitude" in place:
        raise Unreadable("a key view takes a depth, and no altitude.")
    return Key(
        seconds, before.camera.changed(look_at=(place["lon"], place["lat"], place.get("depth", 0)), **values)
    )


def _values(row: Row) -> Iterator[tuple[str, float]]:
    for label, cell in row.cells.items():
        name, *unit = re.findall(r"[^\W_]+", label) or [""]
        if " ".join(unit) in _UNITS.get(name, ()):
            yield (
                name,
                measure(name, cell.rstrip("°s "), " ".join(unit) * (name == "distance"), row.decimal_mark),
            )
        elif meaning(label)[0] in ("", "speed") and name.rstrip("s") not in ("note", "comment", "remark"):
            raise Unreadable(f"the column {label[:40]!r} is none of lon, lat, depth, {', '.join(_UNITS)}.")

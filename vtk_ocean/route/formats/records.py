"""What the formats share: a waypoint as labelled values."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from vtk_ocean.model.track import Track
from vtk_ocean.route.formats.values import Unreadable, angle, is_blank, meaning, measure, twice, yes_or_no
from vtk_ocean.route.timing import share_without_current

NO_CURRENT = "no_current_data_percent"
NOTICE = "A planning aid, not for navigation."


@dataclass
class Record:
    """One waypoint as a file has it."""

    where: str
    values: list[tuple[str, Any]]
    decimal_mark: str = "."

    def has(self, *names: str) -> bool:
        return any(meaning(label)[0] in names and not is_blank(value) for label, value in self.values)

    def place(self) -> tuple[float, float]:
        """Its longitude and latitude alone."""
        angles = [item for item in self.values if meaning(item[0])[0] in ("lon", "lat")]
        keywords = Record(self.where, angles).keywords()
        return keywords["lon"], keywords["lat"]

    def keywords(self) -> dict[str, Any]:
        """The arguments of a `Waypoint`."""
        found: dict[str, list[tuple[str, str]]] = {}
        for label, value in self.values:
            name, unit = meaning(label)
            if name and not (value is None if name == "name" else is_blank(value)):
                found.setdefault(name, []).append((unit, str(value).strip()))
        keywords: dict[str, Any] = {name: angle(name, found.pop(name, [])) for name in ("lon", "lat")}
        keywords["name"] = found.pop("name", [("", "")])[0][1]
        if "depth" in found or "altitude" in found:
            found.pop("height", None)
        for name, ((unit, text), *others) in found.items():
            if others:
                raise twice(name, text, others[0][1])
            is_switch = name in ("through", "exact")
            keywords[name] = (
                yes_or_no(name, text) if is_switch else measure(name, text, unit, self.decimal_mark)
            )
        if (height := keywords.pop("height", None)) is not None:
            if height > 0:
                raise Unreadable(f"height {height:g} is above the sea. Make it negative, or give a depth.")
            keywords["depth"] = abs(height)
        return keywords


def with_heights(records: list[Record], heights: Iterable[Any]) -> list[Record]:
    """Add the third coordinates, unless all are 0, which is how map programs write "none"."""
    heights = list(heights)
    if not all(is_blank(height) or re.fullmatch(r"-?0+(\.0*)?", str(height)) for height in heights):
        for record, height in zip(records, heights, strict=True):
            record.values.append(("z", height))
    return records


def points_or_line(points: list[Record], lines: list[list[Record]]) -> list[Record]:
    """A file's route: its points if they say how deep they are, or else its one line, or else its points."""
    if not lines or (len(points) > 1 and any(point.has("depth", "altitude") for point in points)):
        return points
    if len(lines) > 1:
        raise Unreadable(f"it has {len(lines)} lines, and a route is one. Join them, or keep only one.")
    return lines[0]


def extras(waypoint: dict[str, Any]) -> dict[str, Any]:
    """What a waypoint has beside its place and its name."""
    stated = {name: waypoint[name] for name in ("depth", "altitude", "speed") if waypoint[name] is not None}
    return stated | {name: True for name in ("through", "exact") if waypoint[name]}


def height_of(number: int, waypoint: dict[str, Any], track: Track | None) -> float | None:
    """Where to draw a waypoint: None if that depends on a seabed that is not known here."""
    if waypoint["depth"] is not None:
        return 0.0 - waypoint["depth"]
    return None if track is None else 0.0 - float(track.depth[track.waypoint_rows[number]])


def described(properties: Iterable[tuple[str, Any]]) -> list[tuple[str, Any]]:
    """A feature's properties, less any that repeat its coordinates: those go stale when a point is moved."""
    return [item for item in properties if meaning(item[0])[0] not in ("lon", "lat", "height")]


def percent_without_current(track: Track) -> float:
    """Of the track's duration."""
    return round(100 * share_without_current(track), 2)


def description(track: Track) -> str:
    lacking = percent_without_current(track)
    if not lacking:
        return NOTICE
    return f"{NOTICE} {lacking:g}% of its duration had no current data, and is timed as still water."


def stated_datum(track: Track) -> str:
    return track.datum or "not stated"

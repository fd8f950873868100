"""Logs as the lines of map formats: GeoJSON and GPX, with a time at each point."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import parse
from pyproj import CRS
from pyproj.exceptions import CRSError

from vtk_ocean.errors import FileError
from vtk_ocean.geo.frame import LONLAT
from vtk_ocean.readers.cf.log_names import meaning
from vtk_ocean.readers.dataset import Dataset
from vtk_ocean.readers.formats.tables.log_columns import Column, dataset_of

Line = dict[str, list[Any]]  # cells by the name of their column
_TIMES = {"times": "time", "coordTimes": "time"}  # as togeojson calls them


def open_geojson_log(path: Path) -> Dataset:
    """Each line is a track. A property with a value for each point is a column, also inside another."""
    try:
        document = json.loads(path.read_bytes())
        named = document["crs"]["properties"]["name"] if document.get("crs") else LONLAT
        if not CRS(named).to_2d().equals(LONLAT, ignore_axis_order=True):
            raise FileError(f"{path} is in the CRS {named[:80]!r}. Export it in WGS 84 degrees.")
        return _joined(path, _geojson_lines(document.get("features", [document])))
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError, CRSError) as error:
        raise FileError(f"{path} is not whole GeoJSON ({error}). Export it again.") from error


def open_gpx_log(path: Path) -> Dataset:
    """Each <trk> is a track."""
    try:
        return _joined(path, map(_gpx_line, parse(path).getroot().iterfind("{*}trk")))
    except (ParseError, DefusedXmlException, LookupError) as error:
        raise FileError(f"{path} is not plain, well-formed GPX ({error}). Export it again.") from error


def _geojson_lines(features: list[Any]) -> Iterator[Line]:
    for feature in features:
        geometry, properties = feature["geometry"] or {}, feature.get("properties") or {}
        kind, coordinates = geometry.get("type"), geometry.get("coordinates", [])
        if kind not in ("LineString", "MultiLineString", "Point"):
            continue
        points = [coordinates] if kind == "Point" else _flat(coordinates, kind == "MultiLineString")
        if kind == "MultiLineString":
            points = _uncut(coordinates) if _time_count(properties) < len(points) else points
        line: Line = {"lon": [point[0] for point in points], "lat": [point[1] for point in points]}
        for name, value in _items(properties):
            if isinstance(value, list) and len(cells := _flat(value, any(map(_is_list, value)))) == len(
                points
            ):
                line[name] = cells
            elif isinstance(value, str | int) and (name in ("name", "fate") or meaning(name).role == "id"):
                line["fate" if name == "fate" else "track"] = [value] * len(points)
        if _time_count(properties) not in (0, len(points)):
            raise ValueError(f"a line has {len(points)} points and {_time_count(properties)} times")
        yield _with_heights(line, [point[2] if len(point) > 2 else None for point in points])


def _items(properties: dict[str, Any]) -> list[tuple[str, Any]]:
    inner = (item for value in properties.values() if isinstance(value, dict) for item in value.items())
    return [(_TIMES.get(name, name), value) for name, value in (*properties.items(), *inner)]


def _time_count(properties: dict[str, Any]) -> int:
    lists = (value for name, value in _items(properties) if meaning(name).role == "time" and _is_list(value))
    return max((len(_flat(times, any(map(_is_list, times)))) for times in lists), default=0)


def _uncut(parts: list[list[Any]]) -> list[Any]:
    """Without the points that were added to cut a line at the antimeridian, which have no times."""
    last = len(parts) - 1
    return [point for n, part in enumerate(parts) for point in part[n > 0 : len(part) - (n < last)]]


def _gpx_line(track: Any) -> Line:
    points = track.findall("{*}trkseg/{*}trkpt")
    line: Line = {name: [point.get(name) for point in points] for name in ("lon", "lat")}
    line["time"] = [point.findtext("{*}time") for point in points]
    line["fix"] = [point.findtext("{*}fix") for point in points]
    if name := track.findtext("{*}name"):
        line["track"] = [name] * len(points)
    return _with_heights(line, [point.findtext("{*}ele") for point in points])


def _with_heights(line: Line, heights: list[Any]) -> Line:
    """A receiver on deck logs heights above the sea, which say nothing of a dive."""
    known = [str(height).strip() for height in heights if height is not None]
    is_dive = 2 * sum(height.startswith("-") or not height.strip("0.") for height in known) > len(known)
    has_depths = any(meaning(name).role == "depth" for name in line)
    return line | {"z (m)": heights} if is_dive and not has_depths else line


def _is_list(value: object) -> bool:
    return isinstance(value, list)


def _flat(values: list[Any], is_nested: bool) -> list[Any]:
    return [value for part in values for value in part] if is_nested else values


def _joined(path: Path, lines: Iterable[Line]) -> Dataset:
    timed = [line for line in lines if any(meaning(name).role == "time" and any(line[name]) for name in line)]
    if not timed:
        raise FileError(f"{path} has no line with times, so it is no log. Give a route with `waypoints`.")
    names = [line.pop("track", [""])[0] for line in timed]
    are_own = len(set(names)) == len(names) and "" not in names
    for number, (line, name) in enumerate(zip(timed, names, strict=True)):
        line["track"] = [name if are_own else number] * len(line["lon"])
    columns = [Column(name) for name in dict.fromkeys(name for line in timed for name in line)]
    for column in columns:
        cells = (cell for line in timed for cell in line.get(column.label, [None] * len(line["lon"])))
        column.extend(["" if cell is None else str(cell) for cell in cells])
    return dataset_of(path, columns, lambda row: f"point {row + 1}", [])

"""GeoJSON: Point features with `depth` or `altitude` among their properties, or one LineString."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from pyproj import Transformer
from pyproj.exceptions import ProjError

from vtk_ocean.errors import SettingError
from vtk_ocean.geo.frame import LONLAT, wrap_longitude
from vtk_ocean.model.track import Track
from vtk_ocean.route.formats.records import (
    NO_CURRENT,
    Record,
    described,
    description,
    extras,
    height_of,
    percent_without_current,
    points_or_line,
    stated_datum,
    with_heights,
)
from vtk_ocean.route.formats.values import Unreadable, meaning, text_of
from vtk_ocean.support.arrays import Ints


def read(content: bytes) -> list[Record]:
    points: list[tuple[Any, dict[str, Any]]] = []
    lines = []
    with as_geojson():
        for kind, coordinates, properties in geometries(content):
            if kind == "Point":
                points.append((coordinates, properties))
            elif kind == "MultiPoint":
                points += _shared_out(coordinates, properties)
            elif kind in ("LineString", "MultiLineString"):
                parts = [coordinates] if kind == "LineString" else coordinates
                lines.append(_shared_out([position for part in parts for position in part], properties))
        return points_or_line(_records(points), [_records(line) for line in lines])


def read_polygons(content: bytes) -> list[list[list[Record]]]:
    """Each polygon's outline, and then its holes."""
    with as_geojson():
        return [
            [_records([(position, {}) for position in ring]) for ring in polygon]
            for kind, coordinates, _ in geometries(content)
            if kind in ("Polygon", "MultiPolygon")
            for polygon in ([coordinates] if kind == "Polygon" else coordinates)
        ]


@contextmanager
def as_geojson() -> Iterator[None]:
    """Whatever the block cannot take apart is the file's fault."""
    try:
        yield
    except SettingError:
        raise
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"it is not JSON ({error}). Export it again.") from error
    except (TypeError, LookupError, AttributeError) as error:
        raise Unreadable(
            "it is JSON, but not GeoJSON with points, a line or a polygon. Export it again."
        ) from error


def write(waypoints: list[dict[str, Any]], track: Track | None) -> str:
    features = [] if track is None else [_track_feature(track)]
    for number, point in enumerate(waypoints):
        height = height_of(number, point, track)
        position = [point["lon"], point["lat"], *([] if height is None else [height])]
        features.append(_feature("Point", position, {"name": point["name"], **extras(point)}))
    body = ",\n".join(json.dumps(feature, ensure_ascii=False, allow_nan=False) for feature in features)
    return f'{{"type": "FeatureCollection", "features": [\n{body}\n]}}\n'


def geometries(content: bytes) -> Iterator[tuple[str, Any, dict[str, Any]]]:
    """Each geometry's type, its coordinates in WGS 84 degrees, and its feature's properties."""
    document = json.loads(text_of(content))
    to_lonlat = _from_crs(document["crs"]["properties"]["name"]) if document.get("crs") else None
    for kind, coordinates, properties in _geometries(document, {}):
        yield kind, coordinates if to_lonlat is None else _moved(coordinates, to_lonlat), properties


def _from_crs(name: str) -> Transformer:
    """GeoJSON of 2008 may name another CRS, and GDAL and QGIS still write it so, with x first."""
    try:
        return Transformer.from_crs(name, LONLAT, always_xy=True)
    except ProjError as error:
        raise Unreadable(f"it is in the unknown CRS {name[:80]!r}. Export it in WGS 84 degrees.") from error


def _moved(coordinates: list[Any], to_lonlat: Transformer) -> list[Any]:
    if not coordinates or isinstance(coordinates[0], list):
        return [_moved(part, to_lonlat) for part in coordinates]
    return [*to_lonlat.transform(*coordinates[:2]), *coordinates[2:]]


def _geometries(node: Any, properties: dict[str, Any]) -> Iterator[tuple[str, Any, dict[str, Any]]]:
    if node["type"] == "Feature":
        if node["geometry"] is not None:
            yield from _geometries(node["geometry"], node.get("properties") or {})
    elif node["type"] in ("FeatureCollection", "GeometryCollection"):
        for member in node["features" if node["type"] == "FeatureCollection" else "geometries"]:
            yield from _geometries(member, properties)
    else:
        yield node["type"], node["coordinates"], properties


def _shared_out(positions: list[Any], properties: dict[str, Any]) -> list[tuple[Any, dict[str, Any]]]:
    """A line's property holds for all its points, unless it is a list with a value for each."""
    lists = {}
    for label, value in properties.items():
        if isinstance(value, list) and meaning(label)[0]:
            if len(value) != len(positions):
                raise Unreadable(
                    f"{label} has {len(value)} values for {len(positions)} points. Give one each."
                )
            lists[label] = value
        elif isinstance(value, list) and len(value) == len(positions):
            lists[label] = value
        elif meaning(label)[0] != "name":
            lists[label] = [value] * len(positions)
    return [(at, {label: values[n] for label, values in lists.items()}) for n, at in enumerate(positions)]


def _records(points: list[tuple[Any, dict[str, Any]]]) -> list[Record]:
    records, heights = [], []
    for number, (position, properties) in enumerate(points, start=1):
        if not isinstance(position, list) or len(position) < 2:
            raise Unreadable(f"point {number} has no [lon, lat]. Export the file again.")
        values = [("lon", position[0]), ("lat", position[1]), *described(properties.items())]
        records.append(Record(f"point {number}", values))
        heights.append(position[2] if len(position) > 2 else None)
    return with_heights(records, heights)


def _track_feature(track: Track) -> dict[str, Any]:
    properties: dict[str, Any] = {
        "name": "Track",
        "description": description(track),
        "vertical_datum": stated_datum(track),
    }
    properties |= {NO_CURRENT: percent_without_current(track)}
    track, starts = _cut_at_antimeridian(track)
    columns = dict(track)
    positions = np.column_stack([columns.pop("lon"), columns.pop("lat"), 0.0 - track.depth])
    rows = {name: [None if v != v else v for v in values.tolist()] for name, values in columns.items()}
    parts = [part.tolist() for part in np.split(positions, starts)]
    kind, coordinates = ("LineString", parts[0]) if len(parts) == 1 else ("MultiLineString", parts)
    return _feature(kind, coordinates, {**properties, "rows": {**rows, "time_utc": track.dates()}})


def _cut_at_antimeridian(track: Track) -> tuple[Track, Ints]:
    """RFC 7946, 3.1.9: one part ends on the antimeridian, and the next starts there.

    Gives the track with those two rows added at each crossing, and the rows at which new parts start.
    """
    lon = track.lon
    before = np.flatnonzero(np.abs(np.diff(lon)) > 180)
    side = np.copysign(180.0, lon[before])
    to_cut, from_cut = np.abs(side - lon[before]), np.abs(side + lon[before + 1])
    share = to_cut / np.maximum(to_cut + from_cut, 1e-300)
    columns = {}
    for name, values in track.items():
        change = values[before + 1] - values[before]
        at_cut = values[before] + share * change
        if name in ("heading_deg", "course_deg"):
            at_cut = (values[before] + share * wrap_longitude(change)) % 360
        added = np.column_stack([side, -side]) if name == "lon" else np.repeat(at_cut.round(9), 2)
        columns[name] = np.insert(values, np.repeat(before + 1, 2), added.ravel())
    return track.with_columns(columns), before + 2 * np.arange(1, len(before) + 1)


def _feature(kind: str, coordinates: Any, properties: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "Feature",
        "geometry": {"type": kind, "coordinates": coordinates},
        "properties": properties,
    }

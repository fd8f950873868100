"""Markers, lines and polygons from arrays, CSV or GeoJSON."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.colors import is_color_like, to_rgb
from numpy.typing import ArrayLike

from vtk_ocean.errors import SettingError
from vtk_ocean.model.markers import MAX_VERTICES, Markers, Shape
from vtk_ocean.route.formats.columns import with_units
from vtk_ocean.route.formats.geojson import as_geojson, geometries
from vtk_ocean.route.formats.reading import content_of, located
from vtk_ocean.route.formats.records import Record
from vtk_ocean.route.formats.values import Unreadable, meaning
from vtk_ocean.scene.places import Row, rows_of

MAX_MARKERS = 10_000  # points, lines and polygons
_LONGEST_LABEL = 100  # characters
_LABELS = ("label", "name", "station", "title", "site", "id")  # the first that is given
_COLOURS = ("color", "colour", "marker-color", "stroke")
_GEOMETRIES: dict[str, tuple[Shape, int]] = {  # each with how deeply its runs of positions are nested
    "Point": ("points", -1),
    "MultiPoint": ("points", 0),
    "LineString": ("line", 0),
    "MultiLineString": ("line", 1),
    "Polygon": ("polygon", 1),
    "MultiPolygon": ("polygon", 2),
}


def markers_from(
    lon: ArrayLike | PathLike[str],
    lat: ArrayLike | None,
    depth: ArrayLike,
    labels: str | Sequence[str] | None,
    shape: Shape,
    colour: Any,
) -> list[Markers]:
    """What `add_markers` is given: a file, or arrays."""
    if isinstance(lon, str | PathLike):
        return read_markers(Path(lon))
    try:
        columns = np.broadcast_arrays(*(np.asarray(each, float) for each in (lon, lat, depth, np.nan)))
    except (TypeError, ValueError) as error:
        raise SettingError(f"lon, lat and depth must be numbers, or arrays of one length: {error}") from error
    places = np.column_stack([column.ravel() for column in columns])
    count = len(places) if shape == "points" else 1
    texts = [""] * count if labels is None else np.atleast_1d(labels).tolist()
    if len(texts) != count:
        raise SettingError(
            f"labels must have one text for each point, or one for a line: {count}, not {len(texts)}."
        )
    return _limited([Markers(places, tuple(map(_tidy, texts)), shape, _colour(colour))])


def read_markers(path: Path) -> list[Markers]:
    with content_of(path, "markers") as content:
        is_json = content.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{") or "json" in path.suffix.lower()
        markers = _limited(list(_of_geojson(content) if is_json else _of_table(content)))
        if not markers:
            raise Unreadable("it has no points, lines or polygons.")
        return markers


def _of_table(content: bytes) -> Iterator[Markers]:
    """Rows that follow each other with one name in the column `line` or `polygon` are joined."""

    def joined_by(row: Row) -> tuple[Shape, str, str | None]:
        colour = _first(row.cells, _COLOURS)
        if "polygon" in row.cells:
            return "polygon", row.cells["polygon"], colour
        return ("line", row.cells["line"], colour) if "line" in row.cells else ("points", "", colour)

    for (shape, name, colour), group in groupby(rows_of(content), joined_by):
        rows = list(group)
        places = np.array([_place(row.place) for row in rows])
        labels = [name] if name else [row.place["name"] or _first(row.cells, _LABELS) for row in rows]
        with located(rows[0].where):
            markers = Markers(places, tuple(map(_tidy, labels)), shape, _colour(colour))
        yield markers


def _of_geojson(content: bytes) -> Iterator[Markers]:
    with as_geojson():
        for geometry in geometries(content):
            yield from _of_geometry(*geometry)


def _of_geometry(kind: str, coordinates: Any, given: dict[str, Any]) -> Iterator[Markers]:
    properties = {key.lower(): value for key, value in given.items()}
    shape, nesting = _GEOMETRIES[kind]
    runs = [[coordinates]] if nesting < 0 else [coordinates]
    for _ in range(nesting):
        runs = [part for run in runs for part in run]
    (own,) = with_units([Record("a feature", list(properties.items()))])
    stated = [item for item in own.values if meaning(item[0])[0] in ("depth", "altitude")]
    with located(own.where):
        level = _place(Record(own.where, [("lon", 0), ("lat", 0), *stated]).keywords())[2:]
    label, colour = _tidy(_first(properties, _LABELS)), _colour(_first(properties, _COLOURS))
    for number, run in enumerate(runs):
        # A third coordinate is a height, and a depth among the properties comes before it.
        places = [
            (*at[:2], -at[2], np.nan) if at[2:] and np.isnan(level).all() else (*at[:2], *level) for at in run
        ]
        labels = (label,) * len(run) if shape == "points" else ("" if number else label,)
        yield Markers(np.array(places, float).reshape(len(run), 4), labels, shape, colour)


def _place(keywords: dict[str, Any]) -> list[float]:
    return [keywords.get(name, np.nan) for name in ("lon", "lat", "depth", "altitude")]


def _first(values: dict[str, Any], names: Sequence[str]) -> Any:
    return next((values[name] for name in names if values.get(name) not in (None, "")), None)


def _tidy(label: Any) -> str:
    letters = unicodedata.normalize("NFC", "" if label is None else str(label))
    text = " ".join("".join(letter if letter.isprintable() else " " for letter in letters).split())
    return text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…"


def _colour(colour: Any) -> tuple[float, float, float] | None:
    if colour is not None and not is_color_like(colour):
        raise SettingError(f"{colour!r} is no colour. Name one, such as orange, or write it like #ff8800.")
    return None if colour is None else to_rgb(colour)


def _limited(markers: list[Markers]) -> list[Markers]:
    count, vertices = sum(len(each.labels) for each in markers), sum(len(each.places) for each in markers)
    if count > MAX_MARKERS or vertices > MAX_VERTICES:
        raise SettingError(
            f"There are {count:,} markers with {vertices:,} places, and the limits are {MAX_MARKERS:,} and "
            f"{MAX_VERTICES:,}. Simplify them."
        )
    return markers

"""The area of a survey: polygons, perhaps with holes, from a file or from their corners."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from vtk_ocean.errors import SettingError
from vtk_ocean.route.formats import format_of, geojson, kml
from vtk_ocean.route.formats.columns import interpreted
from vtk_ocean.route.formats.reading import content_of, located
from vtk_ocean.route.formats.records import Record
from vtk_ocean.route.formats.values import Unreadable
from vtk_ocean.route.waypoints import Waypoint
from vtk_ocean.settings.route import MAX_WAYPOINTS
from vtk_ocean.support.arrays import Floats

AreaLike: TypeAlias = str | PathLike[str] | Sequence[Waypoint] | ArrayLike


class Ring(NamedTuple):
    corners: Floats  # rows of lon and lat
    is_hole: bool


def as_area(source: AreaLike) -> list[Ring]:
    """The rings of a GeoJSON, KML or CSV file, or the one ring of some corners."""
    if isinstance(source, str | PathLike):
        path = Path(source)
        with content_of(path, "area") as content:
            polygons = _polygons(path.suffix.lower(), content)
            return _checked(
                [Ring(_corners(ring), n > 0) for rings in polygons for n, ring in enumerate(rings)]
            )
    try:
        items: Any = source
        corners = [(item.lon, item.lat) if isinstance(item, Waypoint) else item[:2] for item in items]
        return _checked([Ring(np.array(corners, float).reshape(len(corners), 2), False)])
    except (TypeError, ValueError, LookupError, Unreadable) as error:
        raise SettingError(f"The area should be a file, or the (lon, lat) of its corners: {error}") from error


def _polygons(suffix: str, content: bytes) -> list[list[list[Record]]]:
    """Each polygon's outline, then its holes. A file with no polygon gives its points or its line."""
    module = format_of(suffix, content)
    polygons = module.read_polygons(content) if module in (geojson, kml) else []
    return polygons or [[interpreted(module.read(content), heights_matter=False)[0]]]


def _corners(ring: list[Record]) -> Floats:
    corners = []
    for record in ring:
        with located(record.where):
            corners.append(record.place())
    return np.reshape(corners, (-1, 2))


def _checked(rings: list[Ring]) -> list[Ring]:
    if sum(len(ring.corners) for ring in rings) > MAX_WAYPOINTS:
        raise Unreadable(f"it has more than the limit of {MAX_WAYPOINTS:,} corners. Simplify it.")
    for corners, _ in rings:
        if not np.isfinite(corners).all():
            raise Unreadable("a corner is not a finite number. Mend it.")
        if (count := len(np.unique(corners, axis=0))) < 3:
            raise Unreadable(f"a polygon needs three corners or more, and it has {count}. Add more.")
    return rings

"""Small files of places, such as markers and a tour's key views, read as people type them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from vtk_ocean.route.formats import table
from vtk_ocean.route.formats.columns import with_units
from vtk_ocean.route.formats.reading import located
from vtk_ocean.route.formats.values import Unreadable, is_blank, meaning
from vtk_ocean.settings.route import MAX_WAYPOINTS

_PLACING = ("lon", "lat", "depth", "altitude", "height", "name")


class Row(NamedTuple):
    where: str
    place: dict[str, Any]  # lon, lat and name, and perhaps depth or altitude
    cells: dict[str, str]  # those that are not blank, by their labels in lower case
    decimal_mark: str


def rows_of(content: bytes) -> Iterator[Row]:
    """The rows of a CSV file with the columns lon and lat."""
    records = table.read(content)
    if len(records) > MAX_WAYPOINTS:
        raise Unreadable(f"it has more than the limit of {MAX_WAYPOINTS:,} rows.")
    for record, own in zip(records, with_units(records), strict=True):
        cells = {label.lower(): cell.strip() for label, cell in record.values if not is_blank(cell)}
        placing = [item for item in own.values if meaning(item[0])[0] in _PLACING]
        with located(record.where):
            place = replace(record, values=placing).keywords()
        yield Row(record.where, place, cells, record.decimal_mark)

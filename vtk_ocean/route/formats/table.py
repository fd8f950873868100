"""CSV, as spreadsheets save it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import numpy as np

from vtk_ocean.model.track import Track
from vtk_ocean.readers.formats.tables import titles
from vtk_ocean.route.formats.columns import HEIGHTS, with_units
from vtk_ocean.route.formats.records import NO_CURRENT, Record, percent_without_current
from vtk_ocean.route.formats.values import Unreadable, as_text, is_blank, meaning, text_of, words_of
from vtk_ocean.settings.route import MAX_WAYPOINTS

COLUMNS = ("lon", "lat", "depth", "altitude", "speed", "through", "name", "exact")
SEPARATORS = ",;\t| "
TITLE_ROWS = 100
ASKED = "waypoint_"  # a track's columns with this prefix hold the waypoints that it was planned from

_COMMENT = re.compile(r"#(?:[-+\s\d]|.*[a-z])")  # and not a spreadsheet's error, such as #REF!
_TOTAL = re.compile("(grand )?totals?|sum|average|mean")
_VERTICAL = re.compile("dept|altitud|height|elev", re.IGNORECASE)

# A spreadsheet runs a cell that starts with = + - or @, and one set to semicolons starts a cell after each.
# An apostrophe before it keeps it text.
_FORMULA = r"""(?=\s*['"=+\-@])"""


def read(content: bytes) -> list[Record]:
    try:
        title, header, rows = _title_header_and_rows(text_of(content))
        records = list(islice(_records(_labels(header), rows), MAX_WAYPOINTS + 1))
    except csv.Error as error:
        raise Unreadable(f"it is not a table ({error}). Save it as CSV.") from error
    _require_as_titled(title, records)
    angles = (cell for each in records for label, cell in each.values if meaning(label)[0] in ("lon", "lat"))
    mark = "," if any("," in angle for angle in angles) else "."
    records = [Record(record.where, record.values, mark) for record in records]
    return records[:-1] if len(records) > 2 and _is_total(records[-1], records[:-1]) else records


def write(waypoints: list[dict[str, Any]], track: Track | None) -> str:
    table = {name: [as_cell(point[name]) for point in waypoints] for name in COLUMNS}
    if track is not None:
        table = _track_table(track, table)
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([list(table), *zip(*table.values(), strict=True)])
    return text.getvalue()


def _track_table(track: Track, asked: dict[str, list[str]]) -> dict[str, list[str]]:
    """The track's columns, and each waypoint as it was asked on the row nearest to it."""
    table = {name: list(map(as_text, values.tolist())) for name, values in track.items()}
    rows = range(len(table["lon"]))
    table["time_utc"] = track.dates() or [""] * len(rows)
    for name, cells in asked.items():
        at_row = dict(zip(track.waypoint_rows, cells, strict=True))
        table[ASKED + name] = [at_row.get(row, "") for row in rows]
    table[NO_CURRENT] = [as_text(percent_without_current(track))] * len(rows)
    return table


def as_cell(value: Any) -> str:
    """A number in plain digits, or text that no spreadsheet will run."""
    return re.sub(f"(^|;){_FORMULA}", r"\1'", value) if isinstance(value, str) else as_text(value)


def _is_total(last: Record, others: list[Record]) -> bool:
    """Whether a row is a spreadsheet's sum or mean of the others. A place may have such a name too."""
    if not any(_TOTAL.fullmatch(words_of(cell)) for _, cell in last.values):
        return False
    try:
        place, sums = np.array(last.place()), np.sum([record.place() for record in others], axis=0)
    except Unreadable:
        return False
    return any(np.allclose(place, sums / count, rtol=0, atol=1e-3) for count in (1, len(others)))


def _require_as_titled(title: str, records: list[Record]) -> None:
    """Refuse a title that gives the numbers another datum, or a unit that their labels do not."""
    if datum := titles.other_datum_in(title):
        raise Unreadable(f"its title names the datum {datum[0]}. Give the places in WGS 84 degrees.")
    if length := titles.length_in(title):
        cells = (item for record in with_units(records) for item in record.values)
        for label, cell in cells:
            name, unit = meaning(label)
            if name in HEIGHTS and not unit and re.search(r"\d\s*$", cell):
                raise Unreadable(
                    f"its title speaks of {length}. Put the unit in the label, as in {label} (ft) or "
                    f"{label} (m)."
                )


def _title_header_and_rows(text: str) -> tuple[str, list[str], Iterator[tuple[int, list[str]]]]:
    """The header is the first row that, with one of the separators, names a longitude and a latitude.

    A title may speak of them too, so a row does not count if another such comes before any numbers.
    """
    lines = io.StringIO(text, newline=None)
    top, found = list(islice(lines, TITLE_ROWS)), None
    for start, line in enumerate(top):
        splits = ((separator, next(_reader([line], separator))) for separator in SEPARATORS)
        if named := next((split for split in splits if _names_a_place(split[1])), None):
            found = start, *named
        elif found and re.search(rf"\d\W*[{re.escape(found[1])}]\W*\w", line) and line[0] != "#":
            break
    if found is None:
        first = next((line.strip()[:60] for line in top if line.strip()), "")
        raise Unreadable(
            f"no row names the columns lon and lat; it starts {first!r}. Add lon,lat,depth,altitude."
        )
    start, separator, header = found
    rows = _reader(chain(top[start + 1 :], lines), separator)
    return "".join(top[:start]), header, ((start + 1 + rows.line_num, row) for row in rows)


def _reader(lines: Iterable[str], separator: str) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _names_a_place(labels: list[str]) -> bool:
    return {"lon", "lat"} <= {meaning(label)[0] for label in labels}


def _labels(header: list[str]) -> list[str]:
    """Of two sets of coordinates, take a track's waypoints over its rows, and lon and lat over x and y.

    A track's own columns get no label. Any other column has one, so that it can be named.
    """
    header = [label.strip() or f"column {number}" for number, label in enumerate(header, start=1)]
    asked = [label[len(ASKED) :] if label.lower().startswith(ASKED) else "" for label in header]
    geographic = [
        f"{label} (beside lon and lat)" if re.match(r"[xyXY](\W|_|$)", label) else label for label in header
    ]
    is_track = _names_a_place(asked) and _names_a_place(header)
    labels = asked if is_track else [short or label for short, label in zip(asked, geographic, strict=True)]
    labels = labels if _names_a_place(labels) else header
    vague = next(filter(_VERTICAL.search, labels), None)
    if vague and not any(meaning(label)[0] in ("depth", "altitude", "height") for label in labels):
        raise Unreadable(
            f"the column {vague[:40]!r} may or may not be the vehicle's. "
            "Name it depth (below the surface) or altitude (above the seabed), or remove it."
        )
    return labels


def _records(header: list[str], rows: Iterator[tuple[int, list[str]]]) -> Iterator[Record]:
    labelled = [(place, label) for place, label in enumerate(header) if label]
    for line, row in rows:
        row += [""] * (len(header) - len(row))
        if _COMMENT.match(row[0]) and (meaning(header[0])[0] in ("lon", "lat") or not any(row[1:])):
            continue
        if any(cell.strip() for cell in row[len(header) :]):
            raise Unreadable(
                f"line {line} has {len(row)} cells, and the header has {len(header)}. "
                "With decimal commas, separate the cells by semicolons."
            )
        if not all(is_blank(row[place]) for place, label in labelled if meaning(label)[0]):
            values = [(label, re.sub(f"(^|;)'{_FORMULA}", r"\1", row[place])) for place, label in labelled]
            yield Record(f"line {line}", values)

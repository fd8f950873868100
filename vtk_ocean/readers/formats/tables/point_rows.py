"""The numbers in a table's columns. NumPy reads the plain parts of it, and the rest is read cell by cell."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np

from vtk_ocean.errors import FileError
from vtk_ocean.readers.formats.tables.cells import BLANK, angle_in, number_in
from vtk_ocean.readers.formats.tables.point_layout import THOUSANDS, Layout, place_columns, role_of, split
from vtk_ocean.readers.formats.tables.status import Status
from vtk_ocean.readers.formats.tables.text import COMMENT
from vtk_ocean.support.arrays import Floats

BLOCK = 1 << 18  # characters that are read at once
MOST_ROWS = 50_000_000
MOST_BYTES = 8_000_000_000
HEMISPHERES = {"lon": "EW", "lat": "NS"}


def read_columns(
    path: Path, name: str, layout: Layout, types: Mapping[int, type], statuses: Mapping[int, Status] = {}
) -> dict[int, Floats]:
    """The columns that `types` names by their places, with NaN for empty cells.

    Those of `statuses` say whether each row is rejected.
    """
    types = {**types, **dict.fromkeys(statuses, bool)}
    parts: dict[int, list[Floats]] = {place: [] for place in types}
    count = 0
    for first, lines in _blocks(path, name, layout):
        block = _plain(lines, layout, types) or _spelt(lines, first, name, layout, types)
        block |= {place: status.are_rejected(block[place]) for place, status in statuses.items()}
        for place, values in block.items():
            with np.errstate(over="ignore"):  # a fill may be too large for single precision
                parts[place].append(values.astype(types[place]))
        if (count := count + len(values)) > MOST_ROWS:
            raise FileError(f"{name} has over {MOST_ROWS:,} points, which is the limit. Split it into areas.")
    return {place: np.concatenate(parts.pop(place) or [np.empty(0)]) for place in types}


def _blocks(path: Path, name: str, layout: Layout) -> Iterator[tuple[int, list[str]]]:
    """Lines of the table, each lot with the number of its first."""
    encoding = "utf_8_sig" if layout.encoding == "utf_8" else layout.encoding
    try:
        if path.stat().st_size > MOST_BYTES:
            raise FileError(f"{name} has over {MOST_BYTES:,} bytes, the limit for text. Split it into areas.")
        with path.open(encoding=encoding, errors="replace") as file:
            for _ in layout.title:
                file.readline()
            first = len(layout.title) + 1
            while lines := file.readlines(BLOCK):
                yield first, lines
                first += len(lines)
    except OSError as error:
        raise FileError(f"Cannot read {name}: {error.strerror}.") from error


def _plain(lines: list[str], layout: Layout, types: Mapping[int, type]) -> dict[int, Floats] | None:
    """None unless every row is as wide as the first, and has plain numbers where they are wanted."""
    text = "".join(lines)
    if layout.decimal_mark == ",":
        if "." in text or layout.separator == ",":
            return None
        lines = text.replace(",", ".").split("\n")
    may_hide_comment = 0 not in types and any(map(COMMENT.match, lines))  # the first cell may be any text
    if text.isspace() or may_hide_comment:
        return None
    kinds = {place: "U24" if kind is bool else "f8" for place, kind in types.items()}
    row = np.dtype([(str(place), kinds.get(place, "U1")) for place in range(layout.width)])
    with suppress(ValueError):
        table = np.loadtxt(lines, row, None, layout.separator.strip(" ") or None, quotechar='"', ndmin=1)
        return {place: table[str(place)] for place in types}
    return None


def _spelt(
    lines: list[str], first: int, name: str, layout: Layout, types: Mapping[int, type]
) -> dict[int, Floats]:
    places = [place for place, kind in types.items() if kind is not bool]
    words: dict[int, list[str]] = {place: [] for place in types if place not in places}
    labels, rows = layout.labels or ["x", "y", "z"], []
    roles = [role_of(labels[place]) if place < len(labels) else ("", "") for place in places]
    for number, line in enumerate(lines, first):
        cells = split(line.strip("\r\n\x1a\ufeff"), layout.separator)
        if (
            not re.search(r"\w", line)
            or COMMENT.match(line)
            or (not re.search(r"\d", line) and place_columns(cells))
        ):
            continue
        is_short = len(cells) <= max(places) or (layout.separator == " " and len(cells) < layout.width)
        if is_short or any(cell.lower() not in BLANK for cell in cells[layout.width :]):
            cure = (
                "Mend it, or remove it." if is_short else "With commas in numbers, part cells by semicolons."
            )
            raise FileError(
                f"Line {number:,} of {name}, {line.strip()[:60]!r}, does not have the table's {layout.width} "
                f"cells. {cure}"
            )
        row = [
            _number(cells[place], *role, layout.decimal_mark)
            for place, role in zip(places, roles, strict=True)
        ]
        if None in row:
            cell = cells[places[row.index(None)]][:40]
            raise FileError(
                f"On line {number:,} of {name}, {cell!r} is no number, or it may be read in two ways. Write "
                "it like -1234.5, with no mark between thousands."
            )
        rows.append(row)
        for place, column in words.items():
            column.append("".join(cells[place : place + 1]))
    numbers = dict(zip(places, np.array(rows, float).reshape(-1, len(places)).T, strict=True))
    return numbers | {place: np.array(column, str) for place, column in words.items()}


def _number(cell: str, role: str, unit: str, decimal_mark: str) -> float | None:
    if decimal_mark != ",":
        with suppress(ValueError):
            return float(cell)
    if role in HEMISPHERES:
        return angle_in(cell, HEMISPHERES[role])
    if not decimal_mark and THOUSANDS.fullmatch(cell):
        return None
    return number_in(cell, decimal_mark or ",", unit or "m")

"""A log as CSV: a table with a time and a place in each row, from a vehicle, a spreadsheet or ERDDAP."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from vtk_ocean.errors import FileError
from vtk_ocean.readers.dataset import Dataset
from vtk_ocean.readers.formats.tables.cells import BLANK
from vtk_ocean.readers.formats.tables.log_columns import DATE_PARTS, Column, dataset_of
from vtk_ocean.readers.formats.tables.log_qualifiers import qualified
from vtk_ocean.readers.formats.tables.text import COMMENT, first_lines
from vtk_ocean.readers.formats.tables.titles import zone_in

SEPARATORS = ",;\t| "
TITLE_ROWS = 200
_START = 2**18  # bytes in which the header must lie
_WIDEST = 130_000  # characters of a header; a Slocum may name thousands of sensors
_FIRST_BLOCK, _BLOCK = 1 << 13, 1 << 17  # characters that are read at once
_OTHER_MARK = str.maketrans(".,", ",.")

Row = tuple[int, list[str]]  # its line, and its cells


class Header(NamedTuple):
    encoding: str
    line: int  # from 1
    separator: str
    labels: list[str]
    title: str  # the lines above it


def find_header(path: Path) -> Header | None:
    """The row that names a time, a longitude and a latitude; None if the file has none."""
    with path.open("rb") as file:
        start = file.read(_START)
    encoding, lines = first_lines(start, len(start) < _START)
    found = None
    for number, line in enumerate(lines[:TITLE_ROWS], start=1):
        line = line[:_WIDEST].lstrip("#%\ufeff ").replace("\0", "")
        splits = ((separator, next(_reader([line], separator))) for separator in SEPARATORS)
        if named := next((split for split in splits if _names_a_log(split[1])), None):
            found = Header(encoding, number, *named, "\n".join(lines[: number - 1]))
            if _is_slocums(found.labels):  # its units, "timestamp lat lon", would pass for a header
                break
        # A title may name them too, so the header is the last such line before any numbers.
        elif found and re.search(rf"\d\W*{re.escape(found.separator)}\W*\d", line):
            break
    return found


def open_log_table(path: Path, header: Header) -> Dataset:
    table = _Table(path, header)
    with path.open(encoding=header.encoding, errors="replace") as file:
        table.read(file)
    if not table.lines:
        raise FileError(f"{path} has a header and no rows. Download or export it again.")
    lines = np.concatenate(table.lines)
    assumed = [f"The last line of {path} is cut short, so it is left out."] * bool(table.short)
    columns = qualified(path, table.columns, header.title, assumed)
    return dataset_of(path, columns, lambda row: f"line {lines[row]}", assumed, zone_in(header.title))


class _Table:
    """NumPy reads the blocks of lines that are plain, and the others are read cell by cell."""

    def __init__(self, path: Path, header: Header) -> None:
        self.path, self.header = path, header
        self.columns = [Column(label) for label in _in_full(header)]
        self.lines: list[Any] = []  # of the rows of each block
        self.short: Row | None = None  # a row that lacks cells, and counts only if another follows
        self._has_empty_cells = False
        self._line, self._mark = header.line, "."  # the last that was read; the mark before the decimals

    def read(self, file: Any) -> None:
        list(islice(file, self.header.line))
        lines = [*islice(file, 2), *file.readlines(_FIRST_BLOCK)]  # with the units, however wide they are
        while lines:
            if self.short or not self.lines or not self._take_plain(lines):
                self._take_rows(list(self._rows(lines, file)))
            lines = file.readlines(_BLOCK)

    def _take_plain(self, lines: list[str]) -> bool:
        """Only if each line is a whole row, with numbers in the columns that had them so far."""
        text, separator = "".join(lines), self.header.separator
        is_swapped = self._mark == ","
        if (is_swapped and separator == ",") or _may_hold_comments(text) or lines[-1].count('"') % 2:
            return False
        if self._has_empty_cells and separator != " ":
            text = _with_nan(text, separator)
        text = text.translate(_OTHER_MARK) if is_swapped else text
        row = np.dtype([(str(at), "O" if each.is_text else "f8") for at, each in enumerate(self.columns)])
        with suppress(ValueError):
            table = np.loadtxt(
                text.split("\n"), row, None, separator.strip(" ") or None, quotechar='"', ndmin=1
            )
            if len(table) == len(lines):
                for name, column in zip(row.names or (), self.columns, strict=True):
                    cells: Any = table[name]
                    if is_swapped and column.is_text:
                        cells = "\n".join(cells).translate(_OTHER_MARK).split("\n")
                    column.extend(cells, self._mark)
                self.lines.append(self._line + 1 + np.arange(len(lines)))
                self._line += len(lines)
                return True
        return False

    def _take_rows(self, rows: list[Row]) -> None:
        if rows and not self.lines and _are_units(rows[0][1], self.columns):
            for column, unit in zip(self.columns, rows.pop(0)[1], strict=True):
                column.unit = column.unit or unit.strip("()[] ")
            if rows and _is_slocums(self.header.labels) and set(rows[0][1]) <= set("1248"):
                rows.pop(0)  # the bytes of each sensor, so it is as dbd2asc wrote it
                for column in (each for each in self.columns if each.unit in ("lon", "lat")):
                    column.unit = "ddmm.mm"
        if not rows:
            return
        cells = dict(zip(self.columns, zip(*(row for _, row in rows), strict=True), strict=True))
        if any("," in "".join(each) for column, each in cells.items() if column.role in ("lon", "lat")):
            self._mark = ","
        self._has_empty_cells |= any("" in each for each in cells.values())
        for column, each in cells.items():
            column.extend(each, self._mark)
        self.lines.append([line for line, _ in rows])

    def _rows(self, lines: list[str], rest: Iterable[str]) -> Iterator[Row]:
        """Those with data, as wide as the header. A quoted cell may run on into the rest of the file."""
        labels, first = self.header.labels, self._line
        named = max(place for place, label in enumerate(labels) if label.strip()) + 1
        reader = _reader(chain(lines, rest), self.header.separator)
        while reader.line_num < len(lines):
            try:
                row, self._line = next(reader), first + reader.line_num
            except csv.Error as error:
                raise FileError(f"{self.path} is not a table ({error}). Save it as CSV.") from error
            if not "".join(row).strip(" \x1a") or COMMENT.match(",".join(row)) or row[1:] == labels[1:]:
                continue
            if any(cell.strip().lower() not in BLANK for cell in row[len(labels) :]):
                raise FileError(
                    f"Line {self._line} of {self.path} has {len(row)} cells, and the header has "
                    f"{len(labels)}. With decimal commas, separate the cells by semicolons."
                )
            if self.short:
                yield self.short
            whole = self._line, (row + [""] * len(labels))[: len(labels)]
            self.short = whole if len(row) < named else None
            if not self.short:
                yield whole


def _may_hold_comments(text: str) -> bool:
    has_marks = any(mark in text for mark in "#%>!*") or ("/" in text and "//" in text)
    return has_marks and any(map(COMMENT.match, text.split("\n")))


def _with_nan(text: str, separator: str) -> str:
    """In its empty cells, which NumPy refuses. Twice, since two that are side by side share a separator."""
    text, inner = f"\n{text}\n", (separator, separator)
    for before, after in (inner, inner, ("\n", separator), (separator, "\n")):
        text = text.replace(before + after, f"{before}nan{after}")
    return text


def _reader(lines: Iterable[str], separator: str) -> "csv._reader":  # type: ignore[name-defined]
    spaced = (" ".join(line.split()) for line in lines) if separator == " " else lines
    return csv.reader(spaced, delimiter=separator, skipinitialspace=True)


def _names_a_log(labels: list[str]) -> bool:
    columns = [Column(label) for label in labels]
    names, roles = {column.name.lower() for column in columns}, {column.role for column in columns}
    has_time = bool(roles & {"time", "date"}) or set(DATE_PARTS) <= names
    return has_time and {"lon", "lat"} <= roles


def _is_slocums(labels: list[str]) -> bool:
    return any(label.strip().endswith("m_present_time") for label in labels)


def _in_full(header: Header) -> list[str]:
    """The labels, with what a SeaExplorer's leave unsaid."""
    if not {"NavState", "SecurityLevel"} <= set(header.labels):
        return header.labels
    meant = {"Temperature": "internal_temperature", "Pa": "internal_pressure (Pa)"}
    if header.separator == ";":  # as the glider wrote it
        meant["Timestamp"] = "Timestamp (dd/mm/yyyy)"
    return [meant.get(label, label) for label in header.labels]


def _are_units(row: list[str], columns: list[Column]) -> bool:
    """ERDDAP puts them under the header. Such a row has words, and no numbers, for its place and depth."""
    cells = [
        cell for cell, column in zip(row, columns, strict=True) if column.role in ("lon", "lat", "depth")
    ]
    has_numbers = any(re.match(r"[NSEW]?\W*\d", cell) for cell in cells)
    return not has_numbers and any(cell.strip().lower() not in BLANK for cell in cells)

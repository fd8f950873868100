"""How a table of points is laid out, from its first lines: its title, header, separator and decimal mark."""

import csv
import re
import unicodedata
from typing import NamedTuple

from vtk_ocean.readers.formats.tables.cells import BLANK, angle_in, number_in
from vtk_ocean.readers.formats.tables.text import COMMENT, first_lines

SEPARATORS = ";\t|, "  # a space stands for any run of white space
ROLES = {  # by a label's first word
    "lon": r"lon|long|longitude|lng|londd|laenge|länge|längengrad|longitud|lengdegrad",
    "lat": r"lat|latitude|latdd|breite|breitengrad|latitud|breddegrad",
    "x": r"x|xcoord|easting|eastings|east|e|utmx|utme|rechtswert|ostwert|øst",
    "y": r"y|ycoord|northing|northings|north|n|utmy|utmn|hochwert|nordwert|nord",
    "depth": r"depths?\d?|soundings?|tiefe|wassertiefe|profondeur|sonde|profundidad|dybde|djup|diepte",
    "elevation": r"elevation|elev|height|altitude|topo|topography|level|höhe|hoehe|høyde",
    "z": r"z|zcoord|bathymetry|bathy",
}
_BEFORE_THE_ROLE = r"((point|utm|gps|coord|decimal|water|bottom|bed|sea ?bed|sea ?floor|corrected|reduced) )*"
_SPACED_LABEL = re.compile(r'"[^"]*"|[^\s(\[]+(?:\s*[(\[][^)\]]*[)\]])?|\S+')
_NO_NAME = re.compile(r"(v|x|var|col|column|field|unnamed)?[ _:]*\d*", re.IGNORECASE)
THOUSANDS = re.compile(r"\W?[1-9]\d{0,2}[.,]\d{3}")  # or a number with three decimals


class Layout(NamedTuple):
    encoding: str
    title: list[str]  # the lines before the first point, the header included
    labels: list[str]  # empty if there is no header
    units: list[str]  # of a row under the header, as ERDDAP writes; else empty
    separator: str
    width: int
    decimal_mark: str


def layout_of(start: bytes, is_whole: bool) -> Layout | None:
    """None if these first bytes of a file are no table of points."""
    encoding, lines = first_lines(start, is_whole)
    filled = [at for at, line in enumerate(lines) if re.search(r"\w", line) and "\0" not in line]
    header = None
    for previous, at in zip([-1, *filled], filled, strict=False):
        if named := _header_in(lines[at]):  # a title may name them too, so the last one counts
            header = at, *named
        elif COMMENT.match(lines[at]) or (at == 0 and lines[at] == "0,1,2"):  # pandas's names for no names
            continue
        elif separator := _separator_of(lines, at, header[1] if header else []):
            if header:
                return _under_header(encoding, lines, header[0], header[1], separator)
            above, cells = split(lines[previous], separator), split(lines[at], separator)
            labels = (
                above if previous >= 0 and len(above) == len(cells) and _are_labels(above, separator) else []
            )
            mark = _decimal_mark(lines[at:], separator, (0, 1))
            return Layout(encoding, lines[:at], labels, [], separator, len(cells), mark)
    # With no sound row, a header of few words still makes it a table, whose reader names the fault.
    return _under_header(encoding, lines, *header) if header and header[2] != " " else None


def _under_header(encoding: str, lines: list[str], at: int, labels: list[str], separator: str) -> Layout:
    """Every line after the header is a row, but for one of units."""
    places, first, units = place_columns(labels) or (0, 1), at + 1, []
    cells = split(lines[first], separator) if first < len(lines) else []
    is_row = len(cells) == len(labels) and not COMMENT.match(cells[0])
    if is_row and not any(
        re.search(r"\d", cells[place]) or cells[place].lower() in BLANK for place in places
    ):
        first, units = first + 1, cells
    mark = _decimal_mark(lines[first:], separator, places)
    return Layout(encoding, lines[:first], labels, units, separator, len(labels), mark)


def split(line: str, separator: str) -> list[str]:
    if separator == " " and '"' not in line:
        return line.split()
    line = " ".join(line.split()) if separator == " " else line
    cells = next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def words_of(label: str) -> str:
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", unicodedata.normalize("NFKC", label))
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def role_of(label: str) -> tuple[str, str]:
    """A key of ROLES or '', and the words that follow: `Depth (ft)` is the depth, and "ft"."""
    for role, spellings in ROLES.items():
        if found := re.fullmatch(rf"{_BEFORE_THE_ROLE}(?:{spellings})(?: (?P<rest>.*))?", words_of(label)):
            return role, found["rest"] or ""
    return "", ""


def place_columns(labels: list[str]) -> tuple[int, int] | None:
    """The columns of longitude and latitude, or else of x and y."""
    roles = [role_of(label)[0] for label in labels]
    pairs = (pair for pair in (("lon", "lat"), ("x", "y")) if set(pair) <= set(roles))
    return next(((roles.index(x), roles.index(y)) for x, y in pairs), None)


def _header_in(line: str) -> tuple[list[str], str] | None:
    """Its labels and their separator, if they name a place."""
    line = re.sub(r"(?i)^[#%/!\ufeff ]*((columns?|fields|format) ?[:=] ?)?", "", line)
    for separator in SEPARATORS if re.search(r"[^\W\d]", line) else "":
        labels = split(line, separator) if separator != " " else _SPACED_LABEL.findall(line)
        if place_columns(labels):
            return [label.strip('"') for label in labels], separator
    return None


def _are_labels(cells: list[str], separator: str) -> bool:
    """Whether the line over the first point is a header, although it names no x and y."""
    if separator == " " or not all(cells[:3]):  # a title may have as many words, or be padded with cells
        return any(role_of(cell)[0] for cell in cells[:2])
    return not all(_NO_NAME.fullmatch(cell) for cell in cells)


def _separator_of(lines: list[str], at: int, labels: list[str]) -> str | None:
    """The one that makes a line a point. With no header to say so, the next must be one too."""
    following = (line for line in lines[at + 1 :] if re.search(r"\d", line) and not COMMENT.match(line))
    rows, places = [lines[at]] if labels else [lines[at], next(following, "")], place_columns(labels)
    for separator in SEPARATORS:
        cells = [split(row, separator) for row in rows]
        if len({len(row) for row in cells}) == 1 and all(_is_point(row, places) for row in cells):
            return separator
    return None


def _is_point(cells: list[str], places: tuple[int, int] | None) -> bool:
    if places is None:
        return (
            len(cells) > 2 and all(map(_is_number, cells[:3])) and all(re.search(r"\d", c) for c in cells[:2])
        )
    return len(cells) > max(places) and all(
        re.search(r"\d", cells[place])
        and (_is_number(cells[place]) or angle_in(cells[place], sides) is not None)
        for place, sides in zip(places, ("EW", "NS"), strict=True)
    )


def _is_number(cell: str) -> bool:
    return any(number_in(cell, mark) is not None for mark in ".,")


def _decimal_mark(lines: list[str], separator: str, places: tuple[int, int]) -> str:
    """By the places, or else by any number. It is '' if every comma could be one between thousands."""
    rows = [split(line, separator) for line in lines[:200] if not COMMENT.match(line)]
    cells = [row[at] for row in rows for at in places if at < len(row)] + [c for row in rows for c in row]
    marked = [cell for cell in cells if re.fullmatch(r"[^a-df-z]*\d[.,]\d+\D*", cell)]
    for cell in marked:
        marks = re.findall("[.,]", cell)
        if len(marks) > 1 and len(set(marks)) == 1 and re.fullmatch(r"\W?\d{1,3}([.,]\d{3})+", cell):
            return "." if marks[0] == "," else ","
        if len(set(marks)) > 1 or (len(marks) == 1 and not THOUSANDS.fullmatch(cell)):
            return marks[-1]
    return "" if any("," in cell for cell in marked) else "."

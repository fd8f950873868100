"""The columns beside a waypoint's own: its units, its hemispheres, its place in the order, and the rest.

What could change a number is honoured or refused. All else is named as unused.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from vtk_ocean.readers.formats.tables.titles import other_datum_in
from vtk_ocean.route.formats.records import Record
from vtk_ocean.route.formats.values import (
    LENGTHS,
    LONGEST,
    SPEEDS,
    Unreadable,
    is_blank,
    meaning,
    measure,
    words_of,
)

Cells = dict[int, str]  # a column's filled cells, by the index of their record

HEIGHTS = ("depth", "altitude", "height")
_UNIT = re.compile(r"(.*?) ?\b(?:units?|uom)")
_HEMISPHERE = re.compile(r"(?:.* )?(?:hem|hemi|hemisphere|n ?s|e ?w)|north south|east west")
_DATUM = re.compile(r"(?:.* )?(?:datum|crs|srs|srid|epsg)")
_ORDER = re.compile(r"(?:\w+ )?(?:order|seq|sequence)(?: no| number)?")
_NUMBERING = re.compile(r"(?:(?:wpt?|waypoint|point) ?)?(?:f?id|no|nr|num|number|index|n)?|column 1")
_NO_HEIGHT = re.compile(  # numbers that programs add, and that say nothing of the dive
    r"(?:[xy]|time|date|heading|course|bearing|easting|northing|stroke|fill|marker|tessellate|extrude|"
    r"visibility|draw order)\b"
)
_ANY_LENGTH = re.compile(r"(?<=\d)\s*(?:m[eè]t\w+|f[eo]+t|fathoms?|fm|cm)$", re.IGNORECASE)
_COMPASS = {"n": "lat", "s": "lat", "e": "lon", "w": "lon"}


def interpreted(records: list[Record], heights_matter: bool = True) -> tuple[list[Record], list[str]]:
    """The records with only their own values, in the order to fly them, and the labels that were not used."""
    own, order, unused = with_units(records), list(range(len(records))), []
    bare = {index for index, record in enumerate(own) if heights_matter and not record.has(*HEIGHTS)}
    for (label, _), cells in _other_columns(records).items():
        words = words_of(label)
        if _unit_for(words) is not None or _HEMISPHERE.fullmatch(words):
            continue
        if _ORDER.fullmatch(words) and not _NO_HEIGHT.match(words):
            order = _order(own, label, cells)
        elif not _NUMBERING.fullmatch(words):
            if not _NO_HEIGHT.match(words):
                _check_harmless(bare, label, cells)
            unused.append(label)
        elif not _counts_the_rows(label, cells):
            unused.append(label)
    return [own[index] for index in order], unused


def with_units(records: list[Record]) -> list[Record]:
    """The records with only their own values, in the units and hemispheres that other columns give."""
    own = [replace(each, values=[item for item in each.values if _is_own(item[0])]) for each in records]
    for (label, _), cells in _other_columns(records).items():
        words = words_of(label)
        if (of := _unit_for(words)) is not None:
            for index, text in cells.items():
                _apply_unit(own[index], label, of, text)
        elif _HEMISPHERE.fullmatch(words):
            for index, text in cells.items():
                own[index].values += _hemispheres(own[index], label, text)
        elif _DATUM.fullmatch(words):
            for name, _ in filter(None, (other_datum_in(f"EPSG {text}") for text in cells.values())):
                raise Unreadable(f"the column {label!r} names the datum {name}. Give WGS 84 degrees.")
    return own


def _unit_for(words: str) -> str | None:
    """The value whose unit a column of this label gives: "" for any, and None if it gives no unit of ours."""
    unit = _UNIT.fullmatch(words)
    return None if unit is None or (unit[1] and not meaning(unit[1])[0]) else meaning(unit[1])[0]


def _is_own(label: str) -> bool:
    name, rest = meaning(label)
    return bool(name) and not (_UNIT.fullmatch(rest) or _HEMISPHERE.fullmatch(rest))


def _other_columns(records: list[Record]) -> dict[tuple[str, int], Cells]:
    """By label and by its count in the row, since two columns may have one label."""
    columns: dict[tuple[str, int], Cells] = {}
    for index, record in enumerate(records):
        seen = Counter[str]()
        for label, value in record.values:
            seen[label] += 1
            if not _is_own(label) and not is_blank(value):
                columns.setdefault((label[:LONGEST], seen[label]), {})[index] = str(value).strip()
    return columns


def _apply_unit(record: Record, label: str, of: str, text: str) -> None:
    """Put the unit in the label of each value that it is for."""
    unit = words_of(text)
    kinds = [(HEIGHTS, LENGTHS), (("speed",), SPEEDS), (("lon", "lat"), {"deg": 1.0, "degrees": 1.0})]
    fitting = [(names, units) for names, units in kinds if unit and unit in units and of in ("", *names)]
    if not fitting and not of and not record.has(*HEIGHTS, "speed"):
        return  # it is the unit of something else, such as a station's measurement
    if not fitting:
        raise Unreadable(
            f"{record.where}: {label} is {text[:LONGEST]!r}, no known unit. Give m, ft or knots."
        )
    names, units = fitting[0]
    for place, (own_label, value) in enumerate(record.values):
        name, stated = meaning(own_label)
        if name not in names or of not in ("", name) or name in ("lon", "lat") or is_blank(value):
            continue
        if stated and units.get(stated) != units[unit]:
            raise Unreadable(f"{record.where}: {own_label} and {label} {text!r} disagree. Keep one unit.")
        record.values[place] = f"{'z' if name == 'height' else name} {unit}", value


def _hemispheres(record: Record, label: str, text: str) -> Iterator[tuple[str, Any]]:
    letters = _compass_letters(text)
    if not letters:
        raise Unreadable(f"{record.where}: {label} must be N, S, E or W, not {text[:LONGEST]!r}.")
    return ((_COMPASS[letter], letter) for letter in letters)


def _compass_letters(text: str) -> str:
    """The text `South-West` gives "sw", and what is no hemisphere gives nothing."""
    letters = re.sub(r"(?<=[ns])(?:or|ou)th|(?<=e)ast|(?<=w)est|ern|\W", "", text.lower())
    return letters if re.fullmatch("[ns][ew]?|[ew][ns]?", letters) else ""


def _order(records: list[Record], label: str, cells: Cells) -> list[int]:
    ranks = [_number(cells.get(index, "")) for index in range(len(records))]
    index_of: dict[float, int] = {}
    for index, rank in enumerate(ranks):
        if rank is None or index_of.setdefault(rank, index) != index:
            raise Unreadable(f"{records[index].where}: {label} needs a number that no other waypoint has.")
    return [index_of[rank] for rank in sorted(index_of)]


def _counts_the_rows(label: str, cells: Cells) -> bool:
    """Whether a column of numbers rises. Numbers that count the waypoints in another order are refused."""
    numbers = [number for number in map(_number, cells.values()) if number is not None]
    rising = sorted(numbers)
    if numbers != rising and rising == [rising[0] + step for step in range(len(rising))]:
        raise Unreadable(
            f"the rows are not in the order of the column {label!r}. "
            "Name it order to fly by it, or name to fly the rows as they stand."
        )
    return len(numbers) == len(cells) and numbers == rising


def _check_harmless(bare: set[int], label: str, cells: Cells) -> None:
    """Refuse an unknown column that looks like heights for the `bare` records, or like any that is known."""
    numeric = {index for index, text in cells.items() if _number(_ANY_LENGTH.sub("", text)) is not None}
    ranks = [_number(text) or 0 for text in cells.values()]
    texts = {words_of(text) for text in cells.values()}
    if 2 * len(numeric) >= len(cells) and numeric <= bare:
        cure = "depth (below the surface) or altitude (above the seabed)"
    elif texts <= LENGTHS.keys() and any(LENGTHS[text] != 1 for text in texts):
        cure = "unit"
    elif all(map(_compass_letters, texts)) and set("sw") & set("".join(map(_compass_letters, texts))):
        cure = "hemisphere"
    elif len(ranks) > 2 and ranks != sorted(ranks) == list(range(1, len(ranks) + 1)):
        cure = "order"
    elif texts <= {"depth", "altitude", "alt"}:
        raise Unreadable(f"the column {label!r} tells depths from altitudes. Give each a column of its own.")
    else:
        return
    raise Unreadable(f"the column {label!r} is not known, and may matter. Name it {cure}, or remove it.")


def _number(text: str) -> float | None:
    try:
        return measure("", text, "", ",") if "," in text else measure("", text, "", ".")
    except Unreadable:
        return None

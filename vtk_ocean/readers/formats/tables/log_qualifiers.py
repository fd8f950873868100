"""A log's columns that complete another: its minutes, its hemisphere, its unit or its datum.

Each is applied, or the table is refused. So is what a title says of units and datums.
"""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from vtk_ocean.errors import FileError
from vtk_ocean.readers.cf.log_names import meaning
from vtk_ocean.readers.formats.tables import titles
from vtk_ocean.readers.formats.tables.log_columns import Column
from vtk_ocean.support.arrays import Floats

_PART = re.compile(r"(lon|lat)[a-z]* (min|sec)(?:ute|ond)?s?(?: 1e(\d))?")  # a Spotter logs "lat(min*1e5)"
_UNIT = re.compile(r"(.*?) ?\b(?:units?|uom)")
_HEMISPHERE = re.compile(r"(?:.* )?(?:hem|hemi|hemisphere|n ?s|e ?w)|(?:lon|lat)[a-z]* (?:dir|direction|ref)")
_DATUM = re.compile(r"(?:.* )?(?:datum|crs|srs|srid|epsg)")
_LENGTHS = ("depth", "height", "altitude")


def qualified(path: Path, columns: Sequence[Column], title: str, assumed: list[str]) -> list[Column]:
    """The columns without those that were applied to others."""
    kept = list(columns)
    for column in sorted(columns, key=lambda each: not _PART.fullmatch(_words(each))):
        words = _words(column)
        if part := _PART.fullmatch(words):
            is_applied = _add_part(path, _best(kept, part[1], besides=column), column, part, assumed)
        elif _HEMISPHERE.fullmatch(words):
            is_applied = _sign(path, kept, column)
        elif unit := _UNIT.fullmatch(words):
            is_applied = _set_unit(path, kept, column, meaning(unit[1]).role if unit[1] else "depth")
        else:
            is_applied = False
        if is_applied:
            kept.remove(column)
    datums = (f"EPSG {cell}" for c in columns if _DATUM.fullmatch(_words(c)) for cell in _distinct(c))
    if datum := next(filter(None, map(titles.other_datum_in, [title, *datums])), None):
        raise FileError(f"{path} names the datum {datum[0]}. Give its places in WGS 84 degrees.")
    bare = [column.name for column in kept if column.role in _LENGTHS and not column.stated_unit]
    if bare and (length := titles.length_in(title)):
        raise FileError(
            f"The title of {path} speaks of {length}. Put the unit in the label, as in {bare[0]} (ft) or "
            f"{bare[0]} (m)."
        )
    return kept


def _words(column: Column) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column.label).lower()))


def _distinct(column: Column) -> list[str]:
    return list(filter(None, np.unique(column.texts()).tolist()))


def _best(columns: list[Column], role: str, besides: Column | None = None) -> Column | None:
    fitting = (c for c in columns if c.role == role and c is not besides and not _PART.fullmatch(_words(c)))
    return min(fitting, key=lambda column: column.rank, default=None)


def _plain(column: Column | None) -> Floats | None:
    """Its numbers, unless some cells are none, which is refused later."""
    values, others = column.numbers() if column else (None, {})
    return None if others else values


def _add_part(
    path: Path, degrees: Column | None, column: Column, part: re.Match[str], assumed: list[str]
) -> bool:
    """Beside degrees that have decimals of their own, a "min" is a minimum."""
    if degrees is None or (values := _plain(degrees)) is None:
        return False
    more, in_a_degree = column.numbers()[0] / 10 ** int(part[3] or 0), 60 if part[2] == "min" else 3600
    known, larger_parts = np.abs(values) <= 360, values * (in_a_degree / 60)  # the others are fills
    is_whole = np.abs(larger_parts - np.round(larger_parts)) <= 1e-9
    if is_whole[known].sum() <= known.sum() / 2:
        return False
    fits = known & is_whole & (np.abs(more) <= 60) & ~((more < 0) & (values > 0))
    if not (fits & (np.abs(more) < 60)).any():
        if (np.abs(more[known]) > 360).any():
            raise FileError(f"In {path}, {column.label} is not from 0 to 60. Give decimal degrees.")
        return False
    if misfits := int((known & ~fits).sum()):
        assumed.append(f"In {path}, {column.label} fits no angle in {misfits:,} rows, which get no fix.")
    whole = values + np.copysign(more / in_a_degree, np.where(more < 0, -1, values))
    degrees.replace(np.where(fits, whole, np.nan))
    return True


def _sign(path: Path, columns: list[Column], column: Column) -> bool:
    cells, index = np.unique(column.texts(), return_inverse=True)
    sides = [re.sub(r"(?<=[ns])(?:or|ou)th|(?<=e)ast|(?<=w)est|ern|\W", "", cell.lower()) for cell in cells]
    if not all(re.fullmatch("[ns]?[ew]?", side) for side in sides):
        return False  # such as a velocity from north to south
    for role, (plus, minus) in (("lon", "ew"), ("lat", "ns")):
        place = _best(columns, role)
        if place is not None and (values := _plain(place)) is not None:
            is_plus, is_minus = (np.array([way in side for side in sides])[index] for way in (plus, minus))
            if (values[is_plus] < 0).any():
                raise FileError(f"In {path}, {place.name} is both negative and {plus.upper()}. Keep one.")
            place.replace(np.where(is_minus, -np.abs(values), values))
    return True


def _set_unit(path: Path, columns: list[Column], column: Column, role: str) -> bool:
    target, stated = _best(columns, role) if role else None, _distinct(column)
    is_anyones = not _UNIT.sub(r"\1", _words(column))
    if target is None or not stated:
        return False
    if is_anyones and not any(re.fullmatch(r"(?i)ft|feet|fathoms?|fm|cm", unit) for unit in stated):
        return False  # it is some measurement's, or the metre
    if len(stated) > 1 or target.stated_unit.lower() not in ("", stated[0].lower()):
        listed = " and ".join(filter(None, [target.stated_unit, *stated[:3]]))
        raise FileError(f"By {column.label}, {target.label} in {path} is in {listed}. Give it one unit.")
    target.unit = stated[0]
    return True

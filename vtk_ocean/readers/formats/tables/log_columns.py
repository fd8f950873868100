"""From columns of text to the variables of a log."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vtk_ocean.errors import FileError
from vtk_ocean.readers.cf.log_names import meaning
from vtk_ocean.readers.dataset import Dataset
from vtk_ocean.readers.formats.tables.cells import BLANK, Texts, angle_in, number_in, plain_numbers
from vtk_ocean.readers.formats.tables.log_times import (
    BadTime,
    are_digits_of_dates,
    seconds_of,
    unit_of_numbers,
)
from vtk_ocean.support.arrays import Floats

ROW = "row"
LONGEST_CELL = 64  # characters that are kept
CALENDAR_PARTS = ("year", "month", "day", "hour", "minute", "second")
FILLS = (-999.0, -999.9, -999.99, -9999.0, -9999.9, -9999.99, -99999.0)
Where = Callable[[int], str]  # a row's place in its file, such as "line 12"


class Column:
    """It keeps as numbers what is plainly that, and the rest as text."""

    def __init__(self, label: str) -> None:
        self.label = label = " ".join(label.split())
        split = re.fullmatch(r"(.+?) ?[(\[](.*)[)\]]|(.+?)(?:, | / | in )(.+)", label[:200])
        self.name, self.unit = (split[1] or split[3], split[2] or split[4] or "") if split else (label, "")
        self.role, self.rank, self._unit_in_name = meaning(self.name)
        if self.name == "T" and re.fullmatch(r"(°|deg\w* ?)?[CFK]", self.unit):
            self.name, self.role = "temperature", "temperature"
        self.is_text = False  # whether the latest cells were no plain numbers
        self._parts: list[Floats | Texts] = []
        self._mark = "."

    def extend(self, cells: Sequence[str] | NDArray[Any], mark: str = ".") -> None:
        """By cells of text, or by an array of their numbers."""
        self._mark = mark
        if isinstance(cells, np.ndarray) and cells.dtype.kind == "f":
            self._parts.append(cells.copy())
            return
        numbers = None if self.role == "id" else plain_numbers(cells, mark)
        self._parts.append(_stripped(cells) if numbers is None else numbers)
        self.is_text = numbers is None

    @property
    def stated_unit(self) -> str:
        return self.unit or self._unit_in_name

    def texts(self) -> Texts:
        """The cells, empty where they say that there is no value."""
        return np.concatenate(list(map(_as_texts, self._parts)))

    def numbers(self) -> tuple[Floats, dict[int, str]]:
        """The values, and by row the cells that are no numbers."""
        parts: list[Any] = list(self._parts)
        others: dict[int, str] = {}
        for at, first in enumerate(accumulate(map(len, parts[:-1]), initial=0)):
            if parts[at].dtype.kind == "U":
                cells = parts[at].tolist()
                parts[at] = plain_numbers(cells, self._mark)
                if parts[at] is None:
                    read = {cell: self._number(cell) for cell in set(cells)}
                    others |= {first + row: cell for row, cell in enumerate(cells) if read[cell] is None}
                    parts[at] = np.array([read[cell] for cell in cells], float)
        return np.concatenate(parts), others

    def first(self) -> str:
        """Its first cell that is not empty, or ''."""
        return next((str(cell) for part in self._parts for cell in _as_texts(part) if cell), "")

    def _number(self, cell: str) -> float | None:
        if self.role in ("lon", "lat"):
            return angle_in(cell, "EW" if self.role == "lon" else "NS")
        return number_in(cell, self._mark, self.stated_unit or ("m" if self.role == "depth" else ""))


def _as_texts(part: Floats | Texts) -> Any:
    return part if part.dtype.kind == "U" else _stripped([f"{number:.15g}" for number in part])


def _stripped(cells: Sequence[str] | NDArray[Any]) -> Texts:
    texts = np.array(cells, f"U{min(max(map(len, cells), default=0), LONGEST_CELL) or 1}")
    texts = np.char.strip(texts)
    short = np.flatnonzero(np.char.str_len(texts) <= max(map(len, BLANK)))
    texts[short[[cell.lower() in BLANK for cell in texts[short].tolist()]]] = ""
    return texts


def dataset_of(path: Path, columns: Sequence[Column], where: Where, assumed: list[str]) -> Dataset:
    """A dataset like a CF trajectory."""
    dataset = Dataset(str(path), path.resolve(), {"featuretype": "trajectory"}, assumed=assumed)
    clock, used = _clock(path, columns)
    seconds, unit = _times(path, clock, where, assumed)
    sizes = {ROW: len(seconds)}
    dataset.add("time", sizes, seconds, {"units": unit, "standard_name": "time"})
    for column in columns:
        if not column.name or column in used or column.role in ("time", "date"):
            continue
        name = column.name if column.name not in dataset.variables else column.label
        if name in dataset.variables:
            raise FileError(f"{path} has two columns called {name}. Rename one, or remove it.")
        values, others = column.numbers()
        row, cell = next(iter(others.items()), (0, ""))
        if column.role == "id" or (others and not column.role and len(others) > np.isfinite(values).sum()):
            dataset.add_text(name, sizes, column.texts(), {})
            continue
        if others and column.role in ("lon", "lat", "depth", "pressure"):
            raise FileError(
                f"On {where(row)} of {path}, {name} is {cell[:40]!r}, which is no number. Mend it."
            )
        if others:
            assumed.append(
                f"{len(others):,} of the cells of {name} in {path} are no numbers, such as {cell[:40]!r} on "
                f"{where(row)}. They are left empty."
            )
        dataset.add(name, sizes, values, {"units": column.stated_unit, "missing_value": FILLS})
    return dataset


def _clock(path: Path, columns: Sequence[Column]) -> tuple[Column, list[Column]]:
    """The best column of times, or one that is joined from a date and a time; and those that it is from."""
    clocks = sorted((c for c in columns if c.role in ("time", "date")), key=lambda column: column.rank)
    firsts = {column: first for column in clocks if (first := column.first())}
    times, days = ([column for column in firsts if column.role == role] for role in ("time", "date"))
    of_day = [time for time in times if re.match(r"\d\d?(:\d\d|\.\d\d\.\d\d(?!\d))", firsts[time])]
    dated = [time for time in times if time not in of_day and _has_date(firsts[time])]
    named = {column.name.lower(): column for column in columns}
    if dated:
        return dated[0], []
    if days and (of_day or times):
        day, time = days[0], (of_day or times)[0]
        if not of_day and not (len(firsts[time]) in (5, 6) and firsts[time].isdigit() and not time.unit):
            raise FileError(f"{path} has a date, and a time of {firsts[time]!r}. Write that like 13:45:00.")
        dates = _each_once(day.texts(), _day_alone)
        clock = time.texts().tolist() if of_day else _each_once(time.texts(), _with_colons)
        cells = [f"{a} {b}" if a and b else "" for a, b in zip(dates, clock, strict=True)]
        return _made(f"{day.label} {time.label}", cells), []
    if not days and set(CALENDAR_PARTS[:3]) <= named.keys():
        parts = [named[name] for name in CALENDAR_PARTS if name in named]
        rows = zip(*(part.texts().tolist() for part in parts), strict=True)
        form = "{}-{}-{} {:0>2}:{:0>2}:{:0>2}"
        cells = [form.format(*row, 0, 0, 0) if all(row) else "" for row in rows]
        if of_day:
            cells = [
                f"{a.split()[0]} {b}" if a and b else ""
                for a, b in zip(cells, of_day[0].texts(), strict=True)
            ]
        return _made("time", cells), parts
    if not firsts:
        raise FileError(f"The times in {path} are all empty. A log needs them.")
    return (days or times)[0], []


def _each_once(cells: Texts, change: Callable[[str], str]) -> Iterator[str]:
    return map(cache(change), cells.tolist())


def _day_alone(text: str) -> str:
    """Without a midnight after it. A spreadsheet may have left its own number of the day."""
    if re.fullmatch(r"[345]\d{4}", text):
        return str(np.datetime64("1899-12-30") + int(text))
    return re.sub(r"[ T]0?0:00(:00)?$", "", text)


def _with_colons(clock: str) -> str:
    return re.sub(r"^(..)(..)(..)$", r"\1:\2:\3", clock.zfill(6)) if clock.isdigit() else clock


def _has_date(cell: str) -> bool:
    number = number_in(cell, "." if "." in cell else ",")
    return number is None or number > 1.9e7


def _made(label: str, cells: list[str]) -> Column:
    column = Column("time")
    column.label = label
    column.extend(cells)
    return column


def _times(path: Path, clock: Column, where: Where, assumed: list[str]) -> tuple[Floats, str]:
    first = clock.first()
    try:
        is_digits = are_digits_of_dates([first]) and are_digits_of_dates(clock.texts())
        if number_in(first, "." if "." in first else ",") is None or is_digits:
            seconds, unit, has_zone = seconds_of(clock.texts(), f"{clock.label} {clock.unit}")
            if not has_zone:
                assumed.append(f"The times in {path} state no time zone, so UTC is assumed.")
            return seconds, unit
        values, others = clock.numbers()
        if others:
            raise BadTime(next(iter(others)), "is no number, as the other times are. Mend it")
        unit = unit_of_numbers(values, clock.name, clock.stated_unit)
    except BadTime as error:
        cell = str(clock.texts()[error.row])
        raise FileError(f"On {where(error.row)} of {path}, {cell!r} {error}.") from error
    if not unit:
        assumed.append(f"The times in {path} state no unit and no date, so they are taken for seconds.")
    if unit.startswith(("us ", "ns ")):  # so large that they would be taken for fill values
        return values / (1e6 if unit[0] == "u" else 1e9), f"s{unit[2:]}"
    return values, unit or "s"

"""From columns of text to the variables of a log."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate, takewhile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vtk_ocean.errors import FileError
from vtk_ocean.readers.cf import units
from vtk_ocean.readers.cf.fix_codes import is_fix_status
from vtk_ocean.readers.cf.log_names import SEA_BIRD_BAD, meaning, sea_bird_meaning
from vtk_ocean.readers.cf.times import SINCE
from vtk_ocean.readers.dataset import Dataset
from vtk_ocean.readers.formats.tables.cells import BLANK, Texts, angle_in, number_in, plain_numbers
from vtk_ocean.readers.formats.tables.log_seconds import part_named, seconds_to_add
from vtk_ocean.readers.formats.tables.log_times import (
    BadTime,
    are_digits_of_dates,
    seconds_of,
    unit_of_numbers,
)
from vtk_ocean.readers.formats.tables.status import Status
from vtk_ocean.support.arrays import Bools, Floats

ROW = "row"
LONGEST_CELL = 64  # characters that are kept
DATE_PARTS = ("year", "month", "day")
CLOCK_PARTS = ("hours?|hrs?|hh", "minutes?|mins?|mn|mm", "seconds?|secs?|ss")
Where = Callable[[int], str]  # a row's place in its file, such as "line 12"


class Column:
    """It keeps as numbers what is plainly that, and the rest as text."""

    def __init__(self, label: str) -> None:
        self.label = label = " ".join(label.split())
        split = re.fullmatch(r"(.+?) ?[(\[](.*)[)\]]|(.+?)(?:, | / | in )(.+)", label[:200])
        self.name, self.unit = (split[1] or split[3], split[2] or split[4] or "") if split else (label, "")
        if sea_bird_meaning(label).role:  # its name holds its unit
            self.name, self.unit = label.partition(":")[0].strip(), ""
        self.role, self.rank, self._unit_in_name = meaning(self.name)
        if self.name == "T" and re.fullmatch(r"(°|deg\w* ?)?[CFK]", self.unit):
            self.name, self.role = "temperature", "temperature"
        self.is_text = False  # whether the latest cells were no plain numbers
        self._parts: list[Floats | Texts] = []
        self._mark = "."
        self._blank = BLANK - {"none"} if is_fix_status(self.name) else BLANK  # "none" is a kind of fix

    def extend(self, cells: Sequence[str] | NDArray[Any], mark: str = ".") -> None:
        """By cells of text, or by an array of their numbers."""
        self._mark = mark
        if isinstance(cells, np.ndarray) and cells.dtype.kind == "f":
            self._parts.append(cells.copy())
            return
        numbers = None if self.role == "id" else plain_numbers(cells, mark)
        self._parts.append(_stripped(cells, self._blank) if numbers is None else numbers)
        self.is_text = numbers is None

    def replace(self, values: Floats) -> None:
        self._parts = [values]

    @property
    def stated_unit(self) -> str:
        has_origin = "since" in self._unit_in_name and "since" not in self.unit
        return self._unit_in_name if has_origin else self.unit or self._unit_in_name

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


def _stripped(cells: Sequence[str] | NDArray[Any], blank: frozenset[str] = BLANK) -> Texts:
    texts = np.array(cells, f"U{min(max(map(len, cells), default=0), LONGEST_CELL) or 1}")
    texts = np.char.strip(texts)
    short = np.flatnonzero(np.char.str_len(texts) <= max(map(len, BLANK)))
    texts[short[[cell.lower() in blank for cell in texts[short].tolist()]]] = ""
    return texts


def dataset_of(
    path: Path, columns: Sequence[Column], where: Where, assumed: list[str], zone: str = ""
) -> Dataset:
    """A dataset like a CF trajectory. `zone` is for times that state none."""
    dataset = Dataset(str(path), path.resolve(), {"featuretype": "trajectory"}, assumed=assumed)
    clock, used = _clock(path, columns)
    seconds, unit = _times(path, clock, _zone(path, columns) or zone, where, assumed)
    seconds, parts = _with_parts(seconds, unit, [c for c in columns if c is not clock and c not in used])
    sizes, used = {ROW: len(seconds)}, used + parts
    seconds[_rejected(path, columns, len(seconds), assumed)] = np.nan
    dataset.add("time", sizes, seconds, {"units": unit, "standard_name": "time"})
    for column in columns:
        if not column.name or column in used or column.role in ("time", "date"):
            continue
        name = column.name if column.name not in dataset.variables else column.label
        if name in dataset.variables:
            raise FileError(f"{path} has two columns called {name}. Rename one, or remove it.")
        values, others = column.numbers()
        row, cell = next(iter(others.items()), (0, ""))
        is_words = bool(others) and not column.role and len(others) > np.isfinite(values).sum()
        is_status = is_fix_status(name) or name.lower() == "quality"  # its codes may be digits and letters
        if column.role == "id" or is_words or (is_status and (others or column.first().lower() == "none")):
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
        dataset.add(name, sizes, values, {"units": column.stated_unit})
    return dataset


def _clock(path: Path, columns: Sequence[Column]) -> tuple[Column, list[Column]]:
    """The best column of times, or one that is joined from a date and a time; and those that it is from."""
    clocks = sorted((c for c in columns if c.role in ("time", "date")), key=lambda column: column.rank)
    firsts = {column: first for column in clocks if (first := column.first())}
    times, days = ([column for column in firsts if column.role == role] for role in ("time", "date"))
    of_day = [time for time in times if re.match(r"\d\d?(:\d\d|\.\d\d\.\d\d(?!\d))", firsts[time])]
    dated = [time for time in times if time not in of_day and _has_date(firsts[time])]
    if dated:
        return dated[0], []
    parts = _named(columns, DATE_PARTS)
    if not days and len(parts) < len(DATE_PARTS):
        if not firsts:
            raise FileError(f"The times in {path} are all empty. A log needs them.")
        return times[0], []
    if days:
        label, used, dates = days[0].label, [], _each_once(days[0].texts(), _day_alone)
    else:
        label, used, dates = "time", parts, _joined(parts, "{}-{}-{}")
    clock: Iterable[str]
    if of_day:
        label, clock = f"{label} {of_day[0].label}", of_day[0].texts().tolist()
    elif _named(columns, CLOCK_PARTS[:1]) and ":" not in firsts.get(days[0] if days else parts[0], ""):
        hours = _named(columns, CLOCK_PARTS)
        label, used, clock = f"{label} {hours[0].label}", used + hours, _clock_of(path, hours)
    elif times:
        first = firsts[times[0]]
        if not (len(first) in (5, 6) and first.isdigit() and not times[0].unit):
            raise FileError(f"{path} has a date, and a time of {first!r}. Write that like 13:45:00.")
        label, clock = f"{label} {times[0].label}", _each_once(times[0].texts(), _with_colons)
    else:
        return (days[0], []) if days else (_made(label, list(dates)), used)
    return _made(label, [f"{a} {b}" if a and b else "" for a, b in zip(dates, clock, strict=True)]), used


def _rejected(path: Path, columns: Sequence[Column], count: int, assumed: list[str]) -> Bools:
    """The rows that a flag of the whole row calls bad. One that may mean something else is only noted."""
    rejected = np.zeros(count, bool)
    for column in columns:
        if (status := Status.of(column.label)) is None or column.label.lower().startswith(("depth", "z")):
            continue
        values, words = column.numbers()
        values[values == SEA_BIRD_BAD] = 0  # that flag is of the CTD alone
        bad = status.are_rejected(column.texts() if words else values)
        if bad.any() and not status.may_be_a_vehicles:
            assumed.append(f"{bad.sum():,} rows of {path} are rejected by {column.label}, and get no time.")
            rejected |= bad
        elif bad.any() or (status.unknown_codes and not status.may_be_a_vehicles):
            assumed.append(
                f"No row of {path} is left out for its {column.label}. If that marks bad rows, call it "
                "rejected, with 1 in those and 0 in the others."
            )
    return rejected


def _with_parts(times: Floats, unit: str, columns: Sequence[Column]) -> tuple[Floats, list[Column]]:
    """The times with what columns of seconds and their fractions add to them; and those columns."""
    length, used = units.factor(SINCE.split(unit.lower())[0], "s") or 1.0, []
    named = [(part, column) for column in columns if (part := part_named(column.label))]
    for part, column in sorted(named, key=lambda pair: -pair[0].whole):
        values, others = column.numbers()
        if not others and (more := seconds_to_add(times * length, values, part)) is not None:
            times = times + more / length
            used.append(column)
    return times, used


def _named(columns: Sequence[Column], spellings: Sequence[str]) -> list[Column]:
    """A column for each spelling, up to the first that has none."""
    found = (next((c for c in columns if re.fullmatch(each, c.name.lower())), None) for each in spellings)
    return list(filter(None, takewhile(bool, found)))


def _joined(parts: Sequence[Column], form: str) -> Iterator[str]:
    rows = zip(*(part.texts().tolist() for part in parts), strict=True)
    return (form.format(*row) if all(row) else "" for row in rows)


def _clock_of(path: Path, parts: Sequence[Column]) -> Iterator[str]:
    """Times of day from hours, minutes and seconds, of which any may have decimals."""
    if ":" in parts[0].first():
        return iter(parts[0].texts().tolist())
    seconds = np.sum([part.numbers()[0] * 60.0 ** (2 - at) for at, part in enumerate(parts)], axis=0).round(3)
    if ((seconds < 0) | (seconds > 86_400)).any():
        raise FileError(
            f"In {path}, {parts[0].name} is not from 0 to 24. Write the time of day like 13:45:00."
        )
    return (
        f"{s // 3600:.0f}:{s // 60 % 60:02.0f}:{s % 60:06.3f}" if s >= 0 else "" for s in seconds.tolist()
    )


def _zone(path: Path, columns: Sequence[Column]) -> str:
    """What a column of time zones says, or ''."""
    named = (c for c in columns if re.fullmatch(r"tz|time.?zone|(utc|gmt|tz).?offset", c.name.lower()))
    zones = sorted({cell for column in named for cell in np.unique(column.texts()).tolist()} - {""})
    if len(zones) > 1:
        raise FileError(f"{path} is in the time zones {zones[0]} and {zones[1]}. Write each after its time.")
    return re.sub(r"^(?=[-+])", "UTC", re.sub(r"^(?=\d)", "+", zones[0].upper())) if zones else ""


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


def _times(path: Path, clock: Column, zone: str, where: Where, assumed: list[str]) -> tuple[Floats, str]:
    if not (first := clock.first()):
        raise FileError(f"No row of {path} has both a date and a time of day. A log needs them.")
    try:
        is_digits = are_digits_of_dates([first]) and are_digits_of_dates(clock.texts())
        if number_in(first, "." if "." in first else ",") is None or is_digits:
            seconds, unit, has_zone = seconds_of(clock.texts(), f"{clock.label} {clock.unit}", zone)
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

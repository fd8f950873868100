"""A table's times, as vehicles, spreadsheets and people write them."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from functools import lru_cache

import numpy as np

from vtk_ocean.readers.cf import units
from vtk_ocean.readers.cf.times import EPOCH
from vtk_ocean.readers.formats.tables.cells import Texts
from vtk_ocean.support.arrays import Floats, Ints

SPREADSHEET_DAYS = "days since 1899-12-30"
_DAY_NUMBERS = {  # from about 1970 to 2080
    (1970, 2080): "a decimal year",
    (7.2e5, 7.6e5): "MATLAB's datenum",
    (2.44e6, 2.48e6): "a Julian date",
}
_NEARLY_A_YEAR = 300  # days
_AT_ONCE = 8192  # rows
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_CLOCK = re.compile(
    r"(?P<date>.*?)(?:^|[\s,T_]+|\sAT\s)(?P<hour>\d\d?)(?P<mark>[:.])(?P<minute>\d\d)"
    r"(?:(?P=mark)(?P<second>\d\d(?:[.,]\d+)?))?\s*(?P<half>[AP](?=\.?M))?(?:\.?M\.?)?\s*"
    r"(?P<zone>[A-Z]{0,5}\s*(?:[-+]\d\d?(?::?\d\d)?)?)"
)
_DIGITS = re.compile(r"((?:19|20)\d\d)([01]\d)([0-3]\d)(?:[T_ ]?([012]\d)([0-5]\d)([0-5]\d(?:\.\d+)?)?)?(Z?)")
_YEAR_LAST = re.compile(r"^(.*[A-Z].*?) (\d\d?:\d\d.*) (\d{4})$")  # as C's ctime and Slocums write it
_CLOCK_FIRST = re.compile(r"^(\d\d?:\d\d[\d:.]*) (\d\d?\W\w+\W\d{4})$")  # as animals' tags write it
_ZONE = re.compile(r"(?:Z|UTC?|GMT)?\s*(?:([-+])(\d\d?):?(\d\d)?)?")


class BadTime(Exception):
    """What is wrong with the time in a row, and the cure."""

    def __init__(self, row: int, complaint: str) -> None:
        super().__init__(complaint)
        self.row = row


def unit_of_numbers(values: Floats, label: str, unit: str) -> str:
    """The CF unit of times that are plain numbers. Those as large as Unix time are that."""
    known = values[np.isfinite(values)]
    usual = float(np.median(known)) if known.size else 0.0
    if "since" in unit.lower():
        return unit
    if re.match(r"gps.?(time|sec)", label.lower()) and usual > 3e8:
        raise BadTime(
            int(np.argmax(np.isfinite(values))),
            "may count from 1970, or from 1980 as GPS does. Call the column 'unix time', or give UTC dates",
        )
    step = unit if units.factor(unit, "s") else ""
    for name in [step] if step else ["s", "ms", "us", "ns"]:
        if 3e8 < usual * (units.factor(name, "s") or 0) < 4.2e9:  # 1979 to 2103
            return f"{name} since 1970-01-01"
    if step:
        return step
    if 7.2e5 < usual < 7.6e5 and "datenum" in label.lower():
        return "days since -0001-12-31"
    for (least, most), kind in _DAY_NUMBERS.items():
        if known.size and least < known.min() and known.max() < most and (known % 1).any():
            raise BadTime(
                int(np.argmax(np.isfinite(values))),
                f"may be seconds or {kind}. Call the column '{label} (s)', or write dates like "
                "2024-01-31T13:45:00Z",
            )
    if 29_000 < usual < 60_000 and known.min() > 20_000 and np.median(np.diff(np.unique(known))) < 0.09:
        if "date" in label.lower():
            return SPREADSHEET_DAYS
        raise BadTime(
            int(np.argmax(np.isfinite(values))),
            f"may be seconds or a spreadsheet's days. Call the column '{label} (s)' or "
            f"'{label} ({SPREADSHEET_DAYS})'",
        )
    return SPREADSHEET_DAYS if "date" in label.lower() and 29_000 < usual < 60_000 else ""


def are_digits_of_dates(cells: Iterable[str]) -> bool:
    """Whether they are like 20240131 or 20240131235959."""
    return all(map(_DIGITS.fullmatch, filter(None, cells)))


def seconds_of(cells: Texts, header: str, other_zone: str = "") -> tuple[Floats, str, bool]:
    """The seconds, their CF unit, and whether their time zone is known. An empty cell is NaN.

    The header may give the zone, and the order of the day and the month, as in "time (dd/mm/yyyy)".
    `other_zone` is for times whose zone neither they nor the header give.
    """
    stated = re.search(r"(?<![A-Z])(?:UTC|GMT)\s*(?:[-+]\d\d?(?::?\d\d)?)?", header.upper())
    named = re.search(r"(?i:local)|\b(?:[ECMP][SD]?T|[CEW]ES?T|[BIJ]ST|A[CEW][SD]T|NZ[SD]T)\b", header)
    usual_zone = stated[0] if stated else named[0].upper() if named else ""
    if not stated and other_zone:
        usual_zone = other_zone.upper()
    filled = np.flatnonzero(cells != "")
    firsts, more, run = _runs(cells[filled])
    parts = {row: _parts(row, str(cells[row])) for row in filled[firsts].tolist()}
    in_day = [clock - _offset(row, zone or usual_zone) for row, (_, clock, zone) in parts.items()]
    seconds = np.full(len(cells), np.nan)
    seconds[filled] = np.take(in_day, run) + more
    first_rows = {day: row for row, (day, *_) in reversed(parts.items())}
    if set(first_rows) <= {""}:  # times of day alone, which may pass midnight
        seconds[filled] = np.unwrap(seconds[filled], period=86_400)
        return seconds, "s", True
    order = _order_of(first_rows, header.lower())
    midnights = {day: _midnight(row, day, order) for day, row in first_rows.items()}
    seconds[filled] += np.take([midnights[day] for day, *_ in parts.values()], run)
    return seconds, EPOCH, bool(usual_zone) or any(zone for *_, zone in parts.values())


def _runs(cells: Texts) -> tuple[Ints, Floats, Ints]:
    """Neighbouring rows mostly differ only in their minutes and seconds, so only the first needs parsing.

    Gives the first row of each such run, each row's seconds after that one, and each row's run.
    """
    letters = cells.view(np.uint32).reshape(len(cells), -1)
    seconds, same = np.zeros(len(cells)), np.zeros(len(cells) - 1, bool)
    colons = (letters == ord(":")).argmax(axis=1)
    for colon in set(np.unique(colons).tolist()) - {0}:
        every = np.flatnonzero(colons == colon)
        for rows in np.array_split(every, len(every) // _AT_ONCE + 1):
            rest, seconds[rows] = _without_minutes(letters[rows], colon)
            same[rows[:-1]] = (np.diff(rows) == 1) & (rest[1:] == rest[:-1]).all(axis=1)
    same &= np.isfinite(seconds[1:] + seconds[:-1])
    firsts, run = np.flatnonzero(np.append(True, ~same)), np.append(0, np.cumsum(~same))
    return firsts, np.nan_to_num(seconds - seconds[firsts[run]]), run


def _without_minutes(letters: Ints, colon: int) -> tuple[Ints, Floats]:
    """Cells with zeros in their ":mm:ss.sss", and the seconds that those held; NaN for no minutes."""
    letters = np.pad(letters, ((0, 0), (0, 7)))
    digits = letters[:, colon + 1 :] - ord("0")  # unsigned, so all else is above 9
    has_minutes = (digits[:, 0] < 6) & (digits[:, 1] < 10)
    has_seconds = (letters[:, colon + 3] == ord(":")) & (digits[:, 3] < 6) & (digits[:, 4] < 10)
    seconds = np.where(has_minutes, 600.0 * digits[:, 0] + 60.0 * digits[:, 1], np.nan)
    seconds += has_seconds * (10.0 * digits[:, 3] + digits[:, 4])
    letters[:, colon + 1 : colon + 3] = letters[has_seconds, colon + 4 : colon + 6] = ord("0")
    goes_on = has_seconds & np.isin(letters[:, colon + 6], (ord("."), ord(",")))
    for place in range(6, digits.shape[1]):
        if not (goes_on := goes_on & (digits[:, place] < 10)).any():
            break
        seconds += goes_on * digits[:, place] * 10.0 ** (5 - place)
        letters[goes_on, colon + 1 + place] = ord("0")
    return letters, seconds


def _parts(row: int, cell: str) -> tuple[str, float, str]:
    """The date's text, the seconds since its midnight, and the zone's text."""
    text = " ".join(unicodedata.normalize("NFKC", cell).upper().replace("\N{MINUS SIGN}", "-").split())
    if digits := _DIGITS.fullmatch(text):
        hour, minute, second = (float(part or 0) for part in digits.groups()[3:6])
        return "-".join(digits.groups()[:3]), 3600 * hour + 60 * minute + second, digits[7]
    clock = _CLOCK.fullmatch(_YEAR_LAST.sub(r"\1 \3 \2", _CLOCK_FIRST.sub(r"\2 \1", text)))
    if clock is None or (clock["mark"] == "." and not clock["date"]):
        if ":" in text:
            raise BadTime(row, "is no date and time. Write it like 2024-01-31T13:45:00Z")
        return text, 0.0, ""
    hour, minute = int(clock["hour"]), int(clock["minute"])
    second = float((clock["second"] or "0").replace(",", "."))
    if minute > 59 or second >= 61 or hour > (12 if clock["half"] else 24):
        raise BadTime(row, "is no time of day. Mend it")
    if clock["half"]:
        hour = hour % 12 + 12 * (clock["half"] == "P")
    return clock["date"].strip(), 3600 * hour + 60 * minute + second, clock["zone"]


def _offset(row: int, zone: str) -> float:
    if (found := _ZONE.fullmatch(zone)) is None:
        raise BadTime(row, f"is in the time zone {zone}. Give UTC, or the zone as an offset such as UTC+02")
    return (-1 if found[1] == "-" else 1) * (3600.0 * int(found[2] or 0) + 60 * int(found[3] or 0))


@lru_cache(maxsize=4096)
def _fields(day: str) -> tuple[list[str], int]:
    """A date's numbers, and its month if that is a word."""
    words = re.findall(r"[a-z]{3,}", day.lower())
    return re.findall(r"\d+", day), next((_MONTHS.index(w[:3]) + 1 for w in words if w[:3] in _MONTHS), 0)


def _order_of(first_rows: dict[str, int], header: str) -> str:
    """ "dm" or "md", for dates of three numbers that end in the year; "ym" if a short year comes first."""
    if re.search(r"\by+\W?m+\W?d", header):
        return "ym"
    if stated := re.search(r"\b(d+\W?m+|m+\W?d+)\W?y", header):
        return "dm" if stated[1][0] == "d" else "md"
    numbers = {day: _fields(day)[0] for day in first_rows}
    pairs = {day: (int(n[0]), int(n[1])) for day, n in numbers.items() if len(n) == 3 and len(n[0]) < 3}
    if _starts_with_year({day: row for day, row in first_rows.items() if day in pairs}):
        return "ym"
    if any(second > 12 for _, second in pairs.values()):
        return "md"
    doubtful = [day for day, (first, second) in pairs.items() if first != second and "." not in day]
    if doubtful and all(first <= 12 for first, _ in pairs.values()):
        raise BadTime(
            min(first_rows[day] for day in doubtful),
            "may have the day or the month first. Add (dd/mm/yyyy) or (mm/dd/yyyy) to the column's name",
        )
    return "dm"


def _starts_with_year(first_rows: dict[str, int]) -> bool:
    """Of dates such as 21/03/14. A wrong reading gives no date, or puts a year between neighbouring days."""
    if not first_rows or any(len(_fields(day)[0][2]) != 2 for day in first_rows):
        return False
    readings = {}
    for order in ("ym", "dm", "md"):
        with suppress(BadTime):
            readings[order] = [_midnight(row, day, order) for day, row in first_rows.items()]
    leading = readings.pop("ym", None)
    if leading is None or leading in readings.values():
        return False
    gaps = [np.diff(np.sort(days)).max(initial=0) / 86_400 for days in (leading, *readings.values())]
    own, other = gaps[0], min(gaps[1:], default=np.inf)
    if not readings or own < _NEARLY_A_YEAR < other:
        return True
    if other < _NEARLY_A_YEAR < own or all("." in day for day in first_rows):
        return False
    raise BadTime(
        min(first_rows.values()),
        "may have the year first or last. Add (yy/mm/dd), (dd/mm/yy) or (mm/dd/yy) to the column's name",
    )


def _midnight(row: int, text: str, order: str) -> float:
    numbers, month = _fields(text)
    try:
        if month:
            year, day = numbers if len(numbers[0]) == 4 or order == "ym" else numbers[::-1]
        elif len(numbers) == 1 and len(digits := numbers[0]) == 8:
            year, month, day = digits[:4], int(digits[4:6]), digits[6:]
        else:
            year, middle, day = numbers if len(numbers[0]) == 4 or order == "ym" else numbers[::-1]
            month, day = (int(day), middle) if order == "md" and len(numbers[0]) < 4 else (int(middle), day)
        century = 0 if len(year) > 2 else 1900 if int(year) > 68 else 2000
        return 86_400.0 * (date(century + int(year), month, int(day)) - date(1970, 1, 1)).days
    except (ValueError, IndexError, OverflowError) as error:
        raise BadTime(row, "is no date and time. Write it like 2024-01-31T13:45:00Z") from error

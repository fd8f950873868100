"""The times of a variable's steps, from any unit and calendar."""

import re
from datetime import timedelta
from functools import lru_cache
from typing import NamedTuple

import cftime
import numpy as np

from vtk_ocean.errors import FileError
from vtk_ocean.readers.cf import names, units
from vtk_ocean.readers.dataset import Dataset, Variable
from vtk_ocean.support.arrays import Floats

EPOCH = "seconds since 1970-01-01"
CALENDARS = {  # as models spell them, "gregorian_proleptic" and "360.0 days in every year" included
    r"360|thirty": "360_day",  # FMS's THIRTY_DAY_MONTHS
    r"366|all.?leap": "all_leap",
    r"365(?!\.2)|no.?leap": "noleap",
    r"proleptic": "proleptic_gregorian",
    r"julian": "julian",
    r"^$|standard|gregorian|365\.2|^utc$|iso.?8601": "standard",
}
NO_CALENDAR = ("none", "no_calendar")
ZONE = re.compile(r"(?:z|utc?|gmt)?\s*(?:([-+])(\d\d?):?(\d\d)?)?\s*(?:z|utc|gmt)?")
ORIGIN = re.compile(r"(-?\d+-\d\d?-\d+)(?:[\s_]+(\d\d?)(?::\s?(\d\d?))?(?::\s?(\d\d?(?:\.\d*)?))?)?(.*)")
MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
AS_DIGITS = "day as %y%m%d.%f"  # CDO's and HYCOM's
SINCE = re.compile(r" (?:since|from|after|ref) | ?@ ?")  # all one to UDUNITS
SHORTEST_MONTH = 27 * 86400.0  # s, where the bounds name the first day and the last
ROUND_SECONDS = (3600, 1800, 900, 600, 300, 60, 1)


class Times(NamedTuple):
    dim: str | None
    seconds: Floats  # since 1970 in the calendar
    calendar: str | None  # None: the seconds have no date
    is_stated: bool = True


def times_of(variable: Variable, horizontal: set[str]) -> Times:
    """By the best of its file's time variables, or else by the file's own date."""
    spare = [dim for dim in variable.dims if dim not in horizontal]
    if clocks := _clocks(variable, horizontal):
        clock = max(clocks, key=_merit)
        values = clock.values().ravel()
        # FVCOM's `time` is in single precision, and its exact time in two integers.
        days, milliseconds = (variable.dataset.variables.get(name) for name in ("Itime", "Itime2"))
        if days and milliseconds and days in clocks and days.sizes == milliseconds.sizes:
            clock, values = days, days.values().ravel() + milliseconds.values().ravel() / 86_400_000
        dim = next((dim for dim in clock.dims if dim in spare), None)
        return Times(dim, *_seconds(clock, values, _spelt_as_cf(clock.units, clock)))

    dim = next(filter(names.is_time, spare), None)
    count = variable.sizes[dim] if dim else 1
    axis = variable.dataset.variables.get(dim or "")
    if count > 1 and axis is not None and units.stated(axis):
        raise FileError(
            f"Cannot read the times of {axis}, in {axis.units!r}. Give it units such as 'days since "
            "2024-01-31'."
        )
    stamp = variable.dataset.text("time_coverage_start")
    if count == 1 and re.match(r"\d{4}", stamp):
        return Times(dim, *_seconds(variable, np.zeros(1), _spelt_as_cf(f"seconds since {stamp}", variable)))
    return Times(dim, 3600.0 * np.arange(count), None, is_stated=False)


def period_of(variable: Variable, horizontal: set[str]) -> float:
    """The seconds that each step stands for by its bounds (CF 7.1), if that is a month or more; else inf."""
    clock = max(_clocks(variable, horizontal), key=_merit, default=None)
    bounds = variable.dataset.variables.get(clock.text("bounds")) if clock else None
    if clock is None or bounds is None or list(bounds.sizes.values())[-1:] != [2]:
        return np.inf
    step = _spelt_as_cf(bounds.units or clock.units, clock).partition("since")[0]
    period = float(np.median(np.abs(np.diff(bounds.values())))) * (units.factor(step, "s") or 0)
    return period if period >= SHORTEST_MONTH else np.inf


def is_time_dim(dataset: Dataset, dim: str) -> bool:
    """By its name, or by the unit of its coordinate."""
    coordinate = dataset.variables.get(dim)
    return names.is_time(dim) or (coordinate is not None and " since " in coordinate.units.lower())


def date_of(seconds: float, calendar: str, variable: Variable) -> cftime.datetime:
    if not -6.3e10 < seconds < 2.5e11:
        raise FileError(f"The times of {variable} are not in the years 0 to 9999. Mend their units.")
    return _epoch(calendar) + timedelta(seconds=seconds)


def _clocks(variable: Variable, horizontal: set[str]) -> list[Variable]:
    spare = [dim for dim in variable.dims if dim not in horizontal]
    listed = variable.text("coordinates").split()
    return [other for other in variable.dataset.variables.values() if _is_clock(other, spare, listed)]


def _is_clock(other: Variable, spare: list[str], listed: list[str]) -> bool:
    unit = SINCE.sub(" since ", other.units.lower())
    if len(other.long_dims) > 1 or not set(other.long_dims) <= set(spare):
        return False
    if names.is_time(other.name):
        return "since" in unit or unit == AS_DIGITS or units.factor(unit, "s") is not None
    is_marked = other.standard_name == "time" or other.text("axis").lower() == "t" or other.name in listed
    return bool(re.search(r"since +\d", unit)) and (is_marked or any(dim in spare for dim in other.dims))


def _merit(clock: Variable) -> tuple[bool, ...]:
    starts_forecast = "reference" in clock.standard_name or re.search("run|ref|analysis", clock.name.lower())
    return (
        bool(clock.long_dims),
        not starts_forecast,
        "since" in clock.units.lower(),
        bool(clock.dims),
        clock.standard_name == "time",
        clock.dims == (clock.name,),
    )


def _spelt_as_cf(unit: str, clock: Variable) -> str:
    unit, origin = (
        SINCE.sub(" since ", unit.lower().replace("/", "-")),
        clock.text("time_origin").lower(),
    )
    if origin and "since" not in unit:
        unit = f"{unit} since {origin}"
    unit = re.sub(r"\b(\d\d?)-([a-z]{3})-(\d{4})", r"\3-\2-\1", unit)  # 01-JAN-1900
    unit = re.sub(r"(?<=\d-)[a-z]{3}(?=-\d)", lambda month: str(MONTHS.find(month[0]) // 4 + 1), unit)
    unit = re.sub(r"since 0?1-0?1-(\d{4})", r"since \1-01-01", unit)
    unit = re.sub(r"since (\d{4})(-\d\d?)?$", lambda date: f"since {date[1]}{date[2] or '-01'}-01", unit)
    unit = re.sub(r"since (\d{4})(\d\d)(\d\d)", r"since \1-\2-\3", unit)  # 20200101T060000Z
    unit = re.sub(r"(?<=\d)t(\d\d):?(\d\d):?(\d\d)", r" \1:\2:\3", unit)
    unit = re.sub(r"(?<=-\d\d)[t ](\d\d)(\d\d)(\d\d)?\b", lambda at: " " + ":".join(at.groups("00")), unit)
    return re.sub(r"(?<=\d)t(?=\d)", " ", unit).removesuffix("z")


def _seconds(clock: Variable, values: Floats, unit: str) -> tuple[Floats, str | None]:
    """Seconds since 1970, and their calendar."""
    calendar = _calendar(clock)
    step, since, origin = (part.strip() for part in unit.partition("since"))
    if calendar == "standard" and re.match(r"0+-", origin):
        calendar = "proleptic_gregorian"  # climatologies count from a year 0, which the standard one lacks
    length = units.factor(step, "s")
    try:
        if unit == AS_DIGITS and calendar:
            days = [
                cftime.datetime(d // 10000, d // 100 % 100, d % 100, calendar=calendar)
                for d in map(int, values)
            ]
            return np.add([_since_epoch(day) for day in days], np.round(values % 1 * 86400)), calendar
        if length is None:
            raise ValueError(f"{step} is no unit of time")
        if not (since and calendar):
            return values * length, None
        start = _origin(origin, calendar, clock.text("time_zone").lower())
        if step.startswith("month"):
            return np.array([_months_later(start, months) for months in values]), calendar
    except (ValueError, TypeError) as error:
        raise FileError(
            f"Cannot read the times of {clock}, in {unit!r} ({error}). Mend its units."
        ) from error
    return _since_epoch(start) + _rounded(values, length), calendar


def _calendar(clock: Variable) -> str | None:
    """None for a run whose times have no dates."""
    stated = clock.text("calendar", "calendar_type")
    if stated.lower() in NO_CALENDAR:
        return None
    calendar = next((name for pattern, name in CALENDARS.items() if re.search(pattern, stated.lower())), None)
    if calendar is None or "month_lengths" in clock.attrs:
        what = "month_lengths of its own" if calendar else f"the calendar {stated!r}"
        raise FileError(f"{clock} has {what}, so its dates are not known. Give it one of CF's calendars.")
    return calendar


@lru_cache(maxsize=64)
def _origin(text: str, calendar: str, other_zone: str = "") -> cftime.datetime:
    """In UTC. The zone is read here, since cftime passes over those that it does not know."""
    if re.match(r"\d\d?-\d\d?-\d{4}", text):
        raise ValueError("the year must come first, since days and months may be swapped")
    parts = ORIGIN.fullmatch(text)
    if parts is None:
        raise ValueError(f"{text} is no date")
    date, hours, minutes, seconds, zone = parts.groups("0")
    zone = zone.strip(" ()") or other_zone.replace("none", "")
    ahead = ZONE.fullmatch(re.sub(r"^(?=\d\d?:\d\d$|0+$)", "+", zone))
    if ahead is None:
        raise ValueError(f"{zone.upper()} is no offset from UTC, such as -06:00")
    offset = timedelta(hours=int(ahead[2] or 0), minutes=int(ahead[3] or 0)) * (-1 if ahead[1] == "-" else 1)
    since_midnight = timedelta(hours=int(hours), minutes=int(minutes), seconds=float(seconds))
    return cftime.num2date(0, f"seconds since {date}", calendar) + since_midnight - offset


def _epoch(calendar: str) -> cftime.datetime:
    return _origin("1970-01-01", calendar)


def _since_epoch(date: cftime.datetime) -> float:
    return float((date - _epoch(date.calendar)).total_seconds())


def _months_later(start: cftime.datetime, months: float) -> float:
    """Calendar months, which is what producers mean, although to UDUNITS a month is a twelfth of a year."""
    years, month = divmod(start.month - 1 + int(months // 1), 12)
    first = start.replace(year=start.year + years, month=month + 1, day=1)
    return _since_epoch(first) + 86400 * (start.day - 1 + months % 1 * first.daysinmonth)


def _rounded(values: Floats, length: float) -> Floats:
    """In seconds. Days in single precision are minutes off, so the roundest times that fit are taken."""
    seconds, single = values * length, values.astype(np.float32)
    error = np.spacing(np.abs(single)) * length if np.array_equal(single, values, equal_nan=True) else 0.1
    for size in ROUND_SECONDS:
        rounded = np.round(seconds / size) * size
        if not (np.abs(rounded - seconds) > error).any():
            return rounded
    return seconds

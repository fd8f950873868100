"""Data time: seconds from a dataset's first step, and the dates that they stand for."""

import re
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import TypeAlias

import cftime
import numpy as np
from numpy.typing import ArrayLike

from vtk_ocean.errors import SettingError
from vtk_ocean.geo.gaps import gaps_in
from vtk_ocean.support.arrays import Bools, Floats, Ints
from vtk_ocean.support.notices import warn

When: TypeAlias = float | timedelta | np.timedelta64 | str | date | np.datetime64 | cftime.datetime

_FEW_HOURS = 4 * 3600.0  # a wait this short is no gap, unless it lacks more than so many steps:
_FEW_HOURS_STEPS = 48
MONTH = 32 * 86400.0  # a longer wait is a gap as soon as it lacks one step, which makes it this much wider:
_LACKS_A_STEP = 1.6
_ROUNDING = 1e-3  # s


@dataclass(frozen=True, eq=False)
class Timeline:
    """The steps of a dataset, in rising seconds from `start`, which is UTC in any CF calendar or unknown."""

    steps: Floats = field(default_factory=lambda: np.zeros(1))
    start: cftime.datetime | None = None
    period: float = np.inf  # the seconds that each step is the mean of, if that is a month or more

    def seconds(self, when: When | None) -> float:
        """Seconds from the start to a date or an ISO text. A number is seconds already; None is the start."""
        if when is None:
            return 0.0
        if isinstance(when, timedelta | np.timedelta64):  # before the numbers: NumPy's is an integer too
            when = float(np.timedelta64(when, "us") / np.timedelta64(1, "s"))
        if isinstance(when, int | float | np.integer | np.floating):
            if not np.isfinite(when):
                raise SettingError(f"A time must be a finite number of seconds, not {when}.")
            return float(when)
        if re.fullmatch(
            r"[-+]?(\d{1,7}|\d{9,}|\d+\.\d*|\d+(\.\d*)?e[-+]?\d\d?)", str(when).strip()
        ):  # eight digits are a date
            return float(str(when))
        if self.start is None:
            raise SettingError(f"The data has no dates, so {when} cannot be placed. Give seconds instead.")
        try:
            return float((_in_calendar(when, self.start) - self.start).total_seconds())
        except ValueError as error:
            raise SettingError(
                f"Cannot read the time {when!r} ({error}). Write it like {self.start.isoformat()}."
            ) from error

    def date_at(self, seconds: float) -> cftime.datetime | None:
        return None if self.start is None else self.start + timedelta(seconds=round(seconds))

    def label(self, seconds: float) -> str:
        """A time as people read it."""
        moment = self.date_at(seconds)
        return f"{seconds:g} s" if moment is None else moment.strftime("%Y-%m-%d %H:%M UTC")

    @property
    def is_steady(self) -> bool:
        """One step with no date stands for all time."""
        return len(self.steps) == 1 and self.start is None

    @cached_property
    def gaps(self) -> Ints:
        """The steps that are followed by a gap: a wait far longer than those round it, or a lost month."""
        waits = np.diff(self.steps)
        is_long = (waits > _FEW_HOURS) | gaps_in(self.steps, _FEW_HOURS_STEPS)
        lacks_a_step = gaps_in(self.steps, _LACKS_A_STEP) | (waits > _LACKS_A_STEP * self.period)
        return np.flatnonzero((gaps_in(self.steps) & is_long) | (lacks_a_step & (waits > MONTH)))

    @cached_property
    def spans(self) -> Floats:
        """Rows of the first and last second with data: each run of steps, and half a step at its ends."""
        if len(self.steps) == 1:
            return np.array([[-np.inf, np.inf]])
        halves = np.diff(self.steps) / 2
        halves[self.gaps] = min(halves.min(), self.period / 2)  # for a lone step between gaps
        first, last = np.append(0, self.gaps + 1), np.append(self.gaps, len(halves))
        early, late = np.append(halves, halves[-1])[first], halves[np.maximum(last - 1, 0)]
        return np.column_stack([self.steps[first] - early, self.steps[last] + late])

    def span_at(self, seconds: ArrayLike) -> Floats:
        """The row of `spans` that holds each time, or NaNs."""
        seconds = np.asarray(seconds, float)
        first, last = self.spans.T
        row = np.maximum(np.searchsorted(first, seconds + _ROUNDING, "right") - 1, 0)
        is_within = (first[row] - _ROUNDING <= seconds) & (seconds <= last[row] + _ROUNDING)
        return np.where(is_within[..., None], self.spans[row], np.nan)

    def last_with_data(self, start: ArrayLike, end: ArrayLike) -> Floats:
        """How far there is data on the way from some times to others; NaN if there is none at the start."""
        first, last = np.moveaxis(self.span_at(start), -1, 0)
        within = np.clip(end, np.minimum(first, start), np.maximum(last, start))
        return np.where(np.abs(within - end) <= _ROUNDING, end, within)

    def has_data(self, seconds: ArrayLike) -> Bools:
        """Which times the data stands for. One step stands for all time."""
        return ~np.isnan(self.span_at(seconds)[..., 0])

    def held(self, seconds: ArrayLike) -> Floats:
        """The times whose values stand in for these: outside the steps and in a gap, the nearest step."""
        seconds = np.clip(np.asarray(seconds, float), self.steps[0], self.steps[-1])
        if not self.gaps.size:
            return seconds
        gap = self.gaps[np.maximum(np.searchsorted(self.steps[self.gaps], seconds) - 1, 0)]
        before, after = self.steps[gap], self.steps[gap + 1]
        nearest = np.where(seconds < (before + after) / 2, before, after)
        return np.where((before < seconds) & (seconds < after), nearest, seconds)

    def covers(self, seconds: float) -> bool:
        """Whether a picture at this time needs no step to be held."""
        return bool(abs(self.held(seconds) - seconds) <= _ROUNDING)

    def around(self, seconds: float) -> tuple[int, int, float]:
        """The steps before and after a time, and the second one's weight. A step may be `held`."""
        if not self.has_data(seconds):
            warn(f"{self.lack_at(seconds)}, so the nearest step is held.", once_for=self)
        place = float(np.interp(self.held(seconds), self.steps, np.arange(len(self.steps))))
        before = int(place)
        return before, before + (place > before), place - before

    def lack_at(self, seconds: float) -> str:
        """Words for a time that has no data."""
        after = int(np.searchsorted(self.steps, seconds))
        if 0 < after < len(self.steps):
            return (
                f"Between {' and '.join(map(self.label, self.steps[after - 1 : after + 1]))} there is no data"
            )
        side = f"After {self.label(self.steps[-1])}" if after else f"Before {self.label(self.steps[0])}"
        return f"{side} there is no data"


def _in_calendar(when: When, like: cftime.datetime) -> cftime.datetime:
    text = str(when).upper().removesuffix("UTC").strip().replace("/", "-")
    # 30 February is a date in a 360-day calendar, so February's day goes round Python's parser.
    february = text[4:8] == "-02-"
    parsed = datetime.fromisoformat(f"{text[:8]}01{text[10:]}" if february else text)
    local = like.replace(
        year=parsed.year,
        month=parsed.month,
        day=int(text[8:10]) if february else parsed.day,
        hour=parsed.hour,
        minute=parsed.minute,
        second=parsed.second,
        microsecond=parsed.microsecond,
    )
    return local - (parsed.utcoffset() or timedelta())


def representative_steps(timeline: Timeline) -> Ints:
    """A few time steps, spread by the golden ratio so that they do not alias a tide."""
    return np.unique((np.arange(7) * (5**0.5 - 1) / 2 % 1 * len(timeline.steps)).astype(int))


def duration_in_words(seconds: float) -> str:
    """A duration as people say it."""
    minutes, seconds = divmod(round(seconds), 60)
    return f"{minutes} min {seconds:02} s" if minutes < 60 else f"{minutes // 60} h {minutes % 60:02} min"

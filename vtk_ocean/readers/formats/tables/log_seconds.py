"""Columns that hold the seconds of a log's times, or the fraction of a second, apart from the rest."""

import re
from typing import NamedTuple

import numpy as np

from vtk_ocean.support.arrays import Floats


class Part(NamedTuple):
    spelling: str
    step: float  # s
    whole: float  # s: what it is a part of


PARTS = (
    Part(r"s|ss|secs?|seconds?", 1.0, 60.0),
    Part(r"frac(tion(al)?)?(ofa?)?(s|secs?|seconds?)?|(secs?|seconds?)frac(tion)?|subsec(ond)?s?", 1.0, 1.0),
    Part(r"tenths(ofa?sec(ond)?)?", 0.1, 1.0),
    Part(r"hundredths(ofa?sec(ond)?)?|(c|centi|h|hun)sec(ond)?s?|sec100", 0.01, 1.0),
    Part(r"ms|millis?|(m|milli)sec(ond)?s?", 1e-3, 1.0),
    Part(r"[uμ]s|micros|(u|μ|micro)sec(ond)?s?", 1e-6, 1.0),
    Part(r"ns|nanos|(n|nano)sec(ond)?s?", 1e-9, 1.0),
)


def part_named(label: str) -> Part | None:
    """The part that a label such as "msec" or "time (ms)" names. S is the salinity, and ns a count."""
    name = "".join(re.findall(r"[^\W_]", re.sub(r"/.*", "per", label).casefold()))
    name = "" if name in ("s", "ns", "fraction", "frac") else re.sub(r"^(utc|gps|time|stamp)+", "", name)
    return next((part for part in PARTS if re.fullmatch(f"({part.spelling})+", name)), None)


def seconds_to_add(times: Floats, values: Floats, part: Part) -> Floats | None:
    """None if the times, in seconds, have that part already, or if the values count something else."""
    known, more = values[np.isfinite(values)], np.nan_to_num(values) * part.step
    is_part = (more >= 0).all() and (more < part.whole).all() and (part.step == 1 or not (known % 1).any())
    rest = np.abs(times - np.round(times / part.whole) * part.whole)
    return more if is_part and not (rest > 1e-5).any() else None

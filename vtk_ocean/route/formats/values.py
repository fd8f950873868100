"""Labels, numbers and angles as people type them."""

import re
import unicodedata
from functools import lru_cache
from typing import Any

import numpy as np

from vtk_ocean.readers.formats.tables.text import decoded

LABELS = {
    "lon": ("lon", "long", "longitude", "lng", "x"),
    "lat": ("lat", "latitude", "y"),
    "depth": ("depth below surface", "depth"),
    "altitude": ("altitude above seabed", "height above seabed", "altitude", "alt"),
    "height": ("z", "ele", "elevation"),
    "speed": ("speed",),
    "through": ("through", "pass through", "passthrough", "pass"),
    "exact": ("exact", "exactly"),
    "name": ("name", "label"),
}
LENGTHS = dict.fromkeys(("", "m", "metres", "meters"), 1.0) | {"km": 1000.0, "ft": 0.3048, "feet": 0.3048}
SPEEDS = dict.fromkeys(("", "m s", "m s 1", "ms", "mps"), 1.0) | {"cm s": 0.01, "km h": 1 / 3.6}
SPEEDS |= dict.fromkeys(("kn", "kt", "kts", "knot", "knots"), 1852 / 3600)
YES, NO = ("1", "true", "yes", "y", "x"), ("0", "false", "no", "n")
BLANK = ("", "-", "na", "n/a", "nan", "null", "none")
LONGEST = 64  # characters of a number or an angle

_TO_ASCII = {code + 0xFEE0: code for code in range(33, 127)} | dict.fromkeys(map(ord, "−–"), ord("-"))
_ANGLE = re.compile(
    r"""(?P<before>[NSEW]?) \s* (?P<sign>[-+]?) \s* (?P<degrees>[\d.,]+ (?:E[-+]?\d+)?)
    (?: (?:\s*[°º˚D:-]\s*|\s+) (?P<minutes>[\d.,]+)
        (?: (?:\s*['′’:-]\s*|\s+) (?P<seconds>[\d.,]+) )? )?
    [\s°º˚'′’"″”]* (?P<after>[NSEW]?)""",
    re.VERBOSE,
)


class Unreadable(Exception):
    """What is wrong with a file's content, and the cure. The caller adds the file's name."""


@lru_cache(maxsize=1024)
def meaning(label: str) -> tuple[str, str]:
    """The field that a label stands for, or "", and the words after it: `Depth (ft)` is depth and "ft"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label)  # DepthM, LonDeg
    return _meaning_of(label if _meaning_of(label)[0] else spaced)


def words_of(text: str) -> str:
    """In lower case, with one space between them and no other marks."""
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).lower()))


def text_of(content: bytes) -> str:
    return decoded(content)[1]


def _meaning_of(label: str) -> tuple[str, str]:
    words = re.sub(r"^(target|vehicle|auv|leg|dive|planned) ?|\b(the|in) ", "", words_of(label))
    words = re.sub(r"above (sea ?floor|sea bed|bottom)", "above seabed", words)
    for name, spellings in LABELS.items():
        for spelling in spellings:
            unit = words.removeprefix(spelling).strip()
            # A "depth" with unknown words after it is refused later: to pass it over would lose the depth.
            exact = name in ("height", "through", "exact", "name") or len(spelling) == 1 or unit == "name"
            if f"{words} ".startswith(f"{spelling} ") and (unit in LENGTHS or not exact):
                return name, unit
    return "", ""


def is_blank(value: Any) -> bool:
    return str(value).strip().lower() in BLANK


def yes_or_no(name: str, text: str) -> bool:
    if text.lower() not in YES + NO:
        raise Unreadable(f"{name} must be yes or no, not {text[:LONGEST]!r}.")
    return text.lower() in YES


def measure(name: str, text: str, unit: str, decimal_mark: str) -> float:
    """Metres, or metres a second. A unit after the number comes before the label's."""
    digits = _plain(name, text)
    if typed := re.fullmatch(r"(.*\d)\s*([a-z/]+)", digits):
        digits, unit = typed[1], typed[2].replace("/", " ")
    units = SPEEDS if name == "speed" else LENGTHS
    if unit not in units:
        cure = "m/s or knots" if name == "speed" else "m or ft"
        raise Unreadable(f"{name} {text!r} has the unknown unit {unit[:LONGEST]!r}. Give it in {cure}.")
    return _float(name, _ungrouped(name, digits, decimal_mark), text) * units[unit]


def angle(name: str, parts: list[tuple[str, str]]) -> float:
    """Degrees, with perhaps minutes, seconds and a hemisphere, in one (unit, text) or in one each."""
    if not parts:
        raise Unreadable(f"it has no {name}. Fill it in, or remove the point.")
    (unit, text), *others = sorted(parts, key=_rank)
    if re.match("rad|grad|gon", unit):
        raise Unreadable(f"{name} is in {unit[:LONGEST]!r}. Give it in degrees.")
    for other in others:
        if _rank(other) == 0:
            raise twice(name, text, other[1])
    text = " ".join([text, *(more for _, more in others)])
    match = _ANGLE.fullmatch(_plain(name, text).upper())
    if match is None or (match["before"] and match["after"]):
        raise Unreadable(f"{name} {text!r} is no angle. Write it like -121.84 or 121° 50.4' W.")
    labelled = re.fullmatch(r"(?:deg\w* )?(?:(w)(?:est)?|(s)(?:outh)?)", unit)
    hemisphere = (
        match["before"] or match["after"] or ((labelled[1] or labelled[2]).upper() if labelled else "")
    )
    if hemisphere not in ("EW" if name == "lon" else "NS"):
        raise Unreadable(f"{name} is {text!r}, so longitude and latitude look swapped. Swap them back.")
    if match["sign"] == "-" and hemisphere in ("E", "N"):
        raise Unreadable(f"{name} {text!r} is both negative and {hemisphere}. Keep one of the two.")
    numbers = [_float(name, match[part], text) for part in ("degrees", "minutes", "seconds") if match[part]]
    if any(n >= 60 for n in numbers[1:]) or not all(n.is_integer() for n in numbers[:-1]):
        raise Unreadable(f"{name} {text!r} needs whole degrees, and minutes and seconds below 60.")
    size = sum(number / 60**place for place, number in enumerate(numbers))
    return -size if match["sign"] == "-" or hemisphere in ("W", "S") else size


def twice(name: str, first: str, second: str) -> Unreadable:
    return Unreadable(f"{name} is given twice, as {first[:LONGEST]!r} and {second[:LONGEST]!r}. Keep one.")


def as_text(value: Any) -> str:
    """Plain digits that read back as the same number; nothing for no data."""
    if isinstance(value, bool):
        return str(value).lower()
    if value is None or np.isnan(value):
        return ""
    return np.format_float_positional(value + 0.0, trim="-")


def _rank(part: tuple[str, str]) -> int:
    """Degrees, minutes, seconds, hemisphere."""
    unit, text = part
    return 3 if text.isalpha() else 2 if unit.startswith("sec") else int(unit.startswith("min"))


def _plain(name: str, text: str) -> str:
    if len(text) > LONGEST:
        raise Unreadable(
            f"{name} {text[:LONGEST]!r}... is too long for a number. Look for an unclosed quote."
        )
    return text.translate(_TO_ASCII).lower()


def _ungrouped(name: str, digits: str, decimal_mark: str) -> str:
    """Without the marks between thousands. The file's coordinates have shown its decimal mark."""
    digits = re.sub(r"(?<=\d)[\s'’](?=\d{3}(?!\d))", "", digits)
    other = "," if decimal_mark == "." else "."
    if re.fullmatch(rf"[-+]?[1-9]\d{{0,2}}[{other}]\d{{3}}", digits):
        whole = digits.replace(other, "")
        raise Unreadable(
            f"{name} {digits!r} may be {whole} or a thousandth of that. Write it with no {other!r}."
        )
    grouped = re.fullmatch(r"[-+]?\d{1,3}([.,])\d{3}(?!\1)[.,]\d+", digits)
    return digits.replace(grouped[1], "") if grouped else digits


def _float(name: str, digits: str, text: str) -> float:
    if not re.fullmatch(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?", digits, re.IGNORECASE):
        raise Unreadable(f"{name} {text!r} is not a number. Write it like 12.5.")
    return float(digits.replace(",", "."))

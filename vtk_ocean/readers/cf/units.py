"""Units, through UDUNITS, and the ways that producers misspell or misplace them."""

import re
import unicodedata
from functools import lru_cache

import cf_units
import numpy as np

from vtk_ocean.errors import FileError, SettingError
from vtk_ocean.readers.dataset import Variable
from vtk_ocean.readers.report import ReadReport

PLACEHOLDER = re.compile(r"|1|-|[xyz]|none|unknown|n/?a|unitless|user_[xyz]_unit", re.IGNORECASE)
IN_BRACKETS = re.compile(r"[(\[]([^)\]]+)[)\]]")
MISSPELT = {
    r"[{}]": "",
    r"_": " ",
    r" ?[-\N{MINUS SIGN}]1": "-1",
    r"\b([cm]?m)s(\^|\*\*)?-1": r"\1 s-1",  # to UDUNITS, ms-1 is "per millisecond"
    r"\bus survey f(oo|ee)t\b|\bftus\b|\bus-ft\b": "US_survey_foot",
    r"\bnautical mile": "nautical_mile",
    r"\bhrs\b": "hours",
    r"\bmps\b": "m/s",
    r"\bkn\b": "knot",
    r"\bfm\b": "fathom",  # no chart is in femtometres
    r"^deg(ree)?s?\b.*": "degree",
    r",? (above|below|relative to|positive) (?!-?[1-9][\d.]* ?k?m$|[1-9]\d?\d?$).*": "",
    r"(?<=\w) ?(a\.?s\.?l\.?|msl|mll?w|mhh?w|navd ?88|nap|lat|ahd)$": "",  # a datum after the unit
}
_LOGARITHM = r"(?<![a-z])(log ?_?(10|2)(?!\d)|logarithm of|(log|ln|lg|sqrt)\(|log[ -](scale|transform))"
# To UDUNITS, "m*10" is ten metres. Most who write it mean that the values were multiplied by ten.
_MULTIPLE = r"((?<![a-z])x|\N{MULTIPLICATION SIGN}|(?<!\*)\*|\btimes|(scaled|multiplied|divided) by) ?10+\b"
_POWER = r"\) ?(\^|\*\*)|1 ?/ ?\("
_ALTERED = re.compile(rf"{_LOGARITHM}|^(log|ln)\b|\((log|ln)\)|{_POWER}|{_MULTIPLE}", re.IGNORECASE)


def alteration_in(text: str) -> str:
    """The words of a unit or a label that speak of a logarithm, a power or a multiple, or ''."""
    found = _ALTERED.search(text)
    return found[0] if found else ""


@lru_cache(maxsize=256)
def factor(text: str, target: str) -> float | None:
    """How many of `target` one of a unit is, or None if the text names no plain multiple of it."""
    if alteration_in(text):
        return None
    for spelling in (text, *IN_BRACKETS.findall(text), IN_BRACKETS.sub("", text)):
        spelling = unicodedata.normalize("NFKC", spelling).lower().strip()
        for wrong, right in MISSPELT.items():
            spelling = re.sub(wrong, right, spelling)
        try:
            with cf_units.suppress_errors():
                zero, one = cf_units.Unit(spelling).convert(np.array([0.0, 1.0]), target).tolist()
        except ValueError:
            continue
        return float(one) if zero == 0 and one > 0 else None  # UDUNITS also converts offsets and reciprocals
    return None


def stated(variable: Variable) -> str:
    """The variable's units, or '' if it has none or only a placeholder."""
    return "" if PLACEHOLDER.fullmatch(variable.units) else variable.units


def in_long_name(variable: Variable, target: str) -> str:
    """The unit in a label such as "Depth (ft)", or ''."""
    return next((unit for unit in IN_BRACKETS.findall(variable.long_name) if factor(unit, target)), "")


def is_classes(variable: Variable) -> bool:
    """Whether its numbers stand for classes. A flag that only repeats the fill value marks no class."""
    flags = np.ravel(variable.attrs.get("flag_values", variable.attrs.get("flag_masks", ())))
    fills = [
        fill for name in ("_fillvalue", "missing_value") for fill in np.ravel(variable.attrs.get(name, ()))
    ]
    return not set(flags.tolist()) <= set(fills)


def require_quantity(variable: Variable) -> None:
    if is_classes(variable):
        raise FileError(
            f"{variable} holds class numbers (flag_values), not measured values. Name the file that has the "
            "values themselves, such as a model's map file in place of its class map."
        )


def require_plain(variable: Variable) -> None:
    """Refuse values that are a logarithm, a power or a multiple of their quantity."""
    labels = [text for text in (variable.long_name, variable.name) if re.search(_LOGARITHM, text.lower())]
    bracketed = [] if stated(variable) else IN_BRACKETS.findall(variable.long_name)
    if words := next(filter(alteration_in, [variable.units, *labels, *bracketed]), ""):
        raise FileError(
            f"{variable} is labelled {words!r}: a logarithm, a power or a multiple. Store the values "
            "themselves, in a plain unit."
        )


def scale_of(variable: Variable, target: str, given: str | None, option: str, report: ReadReport) -> float:
    """The factor that brings a variable to `target`. An unknown unit is an error, and no unit is noted."""
    require_quantity(variable)
    text = given or stated(variable) or in_long_name(variable, target)
    if not given:
        require_plain(variable)
    if not text:
        report.assume(f"{variable} states no unit, so {target} is assumed ({option} sets it).")
        text = target
    scale = factor(text, target)
    if scale is None and given:
        raise SettingError(f"{option} must be a unit that converts to {target}, not {given!r}.")
    if scale is None:
        raise FileError(f"{variable} is in {text!r}, which does not convert to {target}. Give {option}.")
    report.facts["units"] = text
    return scale

"""What the words round a table say about its numbers: their unit, their datum and their time zone."""

import re

DATUMS = {  # that lie tens of metres or more from WGS 84, with the CRS of their degrees
    r"NAD[ _-]?(19)?27": 4267,
    r"ED[ _-]?(19)?50": 4230,
    r"OSGB[ _-]?(19)?36": 4277,
    r"Tokyo datum|datum\W+Tokyo": 4301,
    r"AGD[ _-]?(19)?66": 4202,
    r"AGD[ _-]?(19)?84": 4203,
    r"Pulkovo[ _-]?(19)?42": 4284,
}
_LENGTH = re.compile(
    r"\b(?:feet|fathoms?|centimet(?:re|er)s)\b|(?<=[(\[])(?:ft|cm)(?=[)\]])|(?<=\bin )(?:ft|cm)\b",
    re.IGNORECASE,
)
# After a time of day, it is only that of the export.
_OFFSET = re.compile(r"(?<!:\d\d )\b(?:UTC|GMT) ?[-+] ?\d\d?(?::?\d\d)?\b", re.IGNORECASE)
_LOCAL = re.compile(r"\blocal time|\btimes?\W+(?:are |is |in )*local\b", re.IGNORECASE)


def length_in(title: str) -> str:
    """A unit of depth other than the metre, or ''."""
    return found[0] if (found := _LENGTH.search(title)) else ""


def other_datum_in(text: str) -> tuple[str, str] | None:
    """The words that name a datum other than WGS 84, and the CRS of degrees on it."""
    for spelling, code in DATUMS.items():
        if found := re.search(rf"\b(?:{spelling}|EPSG\W*{code})\b", text, re.IGNORECASE):
            return found[0], f"EPSG:{code}"
    return None


def zone_in(title: str) -> str:
    """An offset such as "UTC+10", or "local" for one that it does not give, or ''."""
    offsets = {offset.replace(" ", "") for offset in _OFFSET.findall(title)}
    return offsets.pop() if len(offsets) == 1 else "local" * bool(offsets or _LOCAL.search(title))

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
_MODERN = re.compile(r"\b(?:WGS|NAD[ _-]?(?:19)?83|ETRS|GDA|JGD)", re.IGNORECASE)  # as in "converted to"
_LENGTH = re.compile(  # neither a measure, as in "50 feet", nor a speed
    r"(?:(?<!\d )\b(?:feet|fathoms?|(?:centi)?met(?:re|er)s)|"
    r"(?:(?<=[(\[])|(?<=\bin ))(?:ft|c?m))\b(?!/| per )",
    re.IGNORECASE,
)
_OF_DEPTHS = re.compile(r"\b(?:depth|sounding|elevation|height|altitude|vertical|z\b)", re.IGNORECASE)
_OF_ERRORS = re.compile(r"accura|uncertain|error|resolution|precision", re.IGNORECASE)
_UTC = re.compile(r"\b(?:UTC|GMT)\b(?! ?[-+] ?\d)", re.IGNORECASE)
# After a time of day, it is only that of the export.
_OFFSET = re.compile(r"(?<!:\d\d )\b(?:UTC|GMT) ?[-+] ?\d\d?(?::?\d\d)?\b", re.IGNORECASE)
_LOCAL = re.compile(r"\blocal time|\btimes?\W+(?:are |is |in )*local\b", re.IGNORECASE)


def length_in(title: str) -> str:
    """A unit of depth other than the metre, or ''. One that is named with the depths comes first."""
    clauses = [clause for clause in re.split(r"[\n;]|[,.] | and ", title) if not _OF_ERRORS.search(clause)]
    own = (unit for clause in clauses if _OF_DEPTHS.search(clause) for unit in _LENGTH.findall(clause))
    others = (unit for clause in clauses for unit in _LENGTH.findall(clause) if unit[0] in "fF")
    unit: str = next(own, "") or next(others, "")
    return "" if unit.lower().startswith("m") else unit


def other_datum_in(text: str) -> tuple[str, str] | None:
    """The words that name a datum other than WGS 84, and the CRS of degrees on it."""
    if _MODERN.search(text):
        return None
    for spelling, code in DATUMS.items():
        if found := re.search(rf"\b(?:{spelling}|EPSG\W*{code})\b", text, re.IGNORECASE):
            return found[0], f"EPSG:{code}"
    return None


def zone_in(title: str) -> str:
    """An offset such as "UTC+10", or "local" for one that it does not give, or ''."""
    if _UTC.search(title):  # any offset is then the ship's, and not the table's
        return ""
    offsets = {offset.replace(" ", "") for offset in _OFFSET.findall(title)}
    return offsets.pop() if len(offsets) == 1 else "local" * bool(offsets or _LOCAL.search(title))

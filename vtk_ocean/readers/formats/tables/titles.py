"""What the words round a table say about its numbers: their unit, their datum and their time zone."""

import re
from functools import cache, lru_cache

from pyproj import Transformer
from pyproj.database import CRSInfo, query_crs_info
from pyproj.enums import PJType

from vtk_ocean.geo.frame import GEOD

DATUMS = {  # that lie tens of metres or more from WGS 84, with the CRS of their degrees
    r"NAD[ _-]?(19)?27": 4267,
    r"ED[ _-]?(19)?50": 4230,
    r"OSGB[ _-]?(19)?36": 4277,
    r"Tokyo datum|datum\W+Tokyo": 4301,
    r"AGD[ _-]?(19)?66": 4202,
    r"AGD[ _-]?(19)?84": 4203,
    r"Pulkovo[ _-]?(19)?42": 4284,
}
_NEAR = 3.0  # m from WGS 84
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
    return _registered_datum_in(text) if re.search(r"(?i)datum|crs|epsg", text) else None


@lru_cache(maxsize=64)
def _registered_datum_in(text: str) -> tuple[str, str] | None:
    words = _spaced(text)
    for entry, spellings in _registered():
        if (area := entry.area_of_use) and any(spelling in words for spelling in spellings):
            lon, lat = area.west + (area.east - area.west) % 360 / 2, (area.south + area.north) / 2
            moved = Transformer.from_crs(int(entry.code), 4326, always_xy=True).transform(lon, lat)
            if GEOD.inv(lon, lat, *moved)[2] > _NEAR:
                return entry.name, f"EPSG:{entry.code}"
    return None


@cache
def _registered() -> list[tuple[CRSInfo, list[str]]]:
    """EPSG's datums, known by their code, by a name after "datum", or by a name that is a word and a year."""
    found = []
    for entry in query_crs_info("EPSG", PJType.GEOGRAPHIC_2D_CRS):
        name = _spaced(entry.name)
        alone = re.findall(r"^ [a-z]{3}.*\d\d $", name)
        found.append((entry, [f" epsg {entry.code} ", f" datum{name}", f" epsg{name}", *alone]))
    return found


def _spaced(text: str) -> str:
    return f" {' '.join(re.findall(r'[a-z]+|[0-9]+', text.lower()))} "


def zone_in(title: str) -> str:
    """An offset such as "UTC+10", or "local" for one that it does not give, or ''."""
    if _UTC.search(title):  # any offset is then the ship's, and not the table's
        return ""
    offsets = {offset.replace(" ", "") for offset in _OFFSET.findall(title)}
    return offsets.pop() if len(offsets) == 1 else "local" * bool(offsets or _LOCAL.search(title))

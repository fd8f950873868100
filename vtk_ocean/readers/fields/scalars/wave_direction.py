"""Which convention a wave model's direction is in. Ours is where waves come from, clockwise from north."""

import re

from vtk_ocean.errors import FileError
from vtk_ocean.readers.dataset import Variable

_ORIGIN = re.compile(r"\b(from|to) (the )?(true |due |geographic )?(north|east)\b|(due|relative|respect) to")
_COMES = re.compile(r"\bfrom\b|\bcoming|meteorolog|nautical")
_GOES = re.compile(r"\bto(wards?)?\b(?! the)|\bgoing|oceanographic|of propagation|propagation dir")
_NOT_A_BEARING = re.compile(r"cartesian|(counter|anti)[ -]?clockwise|clockwise from (the )?east")
_CARTESIAN = re.compile(r"cartesian|(counter|anti)[ -]?clockwise from (the )?(east|(positive )?x.axis)")
_COME_FROM = ("mwd", "vmdr", "vped", "dwave", "dirpw", "tdir")  # ECMWF, Copernicus, ROMS and NOAA


def _labels(variable: Variable) -> list[str]:
    texts = variable.standard_name, variable.long_name, variable.units, variable.name
    return [text.lower().replace("_", " ") for text in (*texts, variable.text("convention"))]


def comes_from(variable: Variable) -> bool | None:
    """By the first label that says one or the other; None if neither they nor a usual name do."""
    comment = re.sub(r"\b(from|to)\b(?=.)", "", variable.text("comment").lower())  # as prose has them
    for text in (*_labels(variable), comment):
        text = _ORIGIN.sub("", text)
        if (comes := bool(_COMES.search(text))) != bool(_GOES.search(text)):
            return comes
        if "cartesian" in text:  # SWAN's
            return False
    return True if variable.name.lower().startswith(_COME_FROM) and _is_bearing(variable) else None


def _is_bearing(variable: Variable) -> bool:
    return not any(map(_NOT_A_BEARING.search, _labels(variable)))


def sign_and_offset(variable: Variable) -> tuple[float, float]:
    """What brings its degrees to our convention."""
    comes = comes_from(variable)
    if _is_bearing(variable):
        return 1.0, 180.0 * (comes is False)
    if comes is None or not any(map(_CARTESIAN.search, _labels(variable))):
        raise FileError(
            f"{variable} does not count clockwise from north, and its labels leave its convention open. "
            "Give it as sea_surface_wave_from_direction."
        )
    return -1.0, 90.0 if comes else 270.0

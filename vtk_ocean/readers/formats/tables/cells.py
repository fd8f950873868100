"""The numbers in a table's cells: with decimal commas, words for "no data", or degrees and minutes."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from vtk_ocean.support.arrays import Floats

Texts = NDArray[np.str_]

BLANK = frozenset(("", "-", "--", "\N{EN DASH}", "?", "na", "n/a", "#n/a", "nan", "nat", "null", "none"))
_LONGEST = 64  # characters of a number
_ANGLE = re.compile(
    r"([NSEW]?)\s*([-+]?)([\d.]+)(?:[\s°º˚:D]+([\d.]+)(?:[\s'′’:]+([\d.]+))?)?[\s°º˚'′’\"″”]*([NSEW]?)"
)


def plain_numbers(cells: Iterable[str], mark: str) -> Floats | None:
    """The quick way, for cells that are all plain numbers or empty; None for any others."""
    if mark == ",":
        if any("." in cell for cell in cells):
            return None
        cells = [cell.replace(",", ".") for cell in cells]
    with suppress(ValueError):
        return np.array([float(cell) if cell else np.nan for cell in cells])
    return None


def number_in(cell: str, mark: str, unit: str = "") -> float | None:
    """A cell's number, NaN if it says that there is none, and None if it is something else."""
    text = (
        unicodedata.normalize("NFKC", cell).strip().lower().replace("\N{MINUS SIGN}", "-").removeprefix("'")
    )
    if text in BLANK:
        return np.nan
    text = re.sub(r"(?<=\d)[\s'’](?=\d{3}(?!\d))", "", text[:_LONGEST].removesuffix(unit.lower()))
    other = "." if mark == "," else ","
    if re.fullmatch(rf"[-+]?[1-9]\d{{0,2}}(\{other}\d{{3}})+(\{mark}\d*)?", text):
        text = text.replace(other, "")  # between thousands
    with suppress(ValueError):
        return float(text.replace(",", "."))
    return None


def angle_in(cell: str, hemispheres: str) -> float | None:
    """Degrees, perhaps with minutes and seconds. `hemispheres` is "EW" or "NS"."""
    text = cell[:_LONGEST].strip().upper().replace(",", ".").replace("\N{MINUS SIGN}", "-")
    if (found := _ANGLE.fullmatch(text)) is None:
        return number_in(text, ".")
    before, sign, *parts, after = found.groups()
    with suppress(ValueError):
        numbers = [float(part) for part in parts if part]
        if before + after in ("", *hemispheres) and all(number < 60 for number in numbers[1:]):
            size = sum(number / 60**place for place, number in enumerate(numbers))
            return -size if sign == "-" or before + after == hemispheres[1] else size
    return None

"""Quality flags: CF's (3.5), and those of Argo, OceanGliders, IMOS and QARTOD."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vtk_ocean.readers.cf.fix_codes import is_fix_status
from vtk_ocean.readers.cf.flags import BAD, ancillaries, meanings
from vtk_ocean.readers.cf.log_names import SEA_BIRD_BAD, sea_bird_meaning
from vtk_ocean.readers.dataset import Variable
from vtk_ocean.readers.tracks.layout import Rows
from vtk_ocean.support.arrays import Bools

_IS_FLAG = re.compile(r"(^|_)(qc|qartod|quality|flags?)(_|$)", re.IGNORECASE)
_SUFFIX = r"[_ ](qc|qc_agg|qc_flag|quality_control|quality[_ ]flag|flag|qartod\w*)"
_INTERPOLATED = re.compile(r"interpolated|estimated", re.IGNORECASE)
# Argo's reference table 2, which the others took over. In QARTOD, 3 is only "suspect".
_USUAL: dict[float, str] = {3: "probably_bad", 4: "bad", 8: "interpolated"}
_OF_A_CTD = ("temperature", "salinity")
_QARTOD: dict[float, str] = {4: "fail"}


class Flagged(NamedTuple):
    bad: Bools
    interpolated: Bools


def is_flag(variable: Variable) -> bool:
    """Whether it tells how good another variable is."""
    return bool(_IS_FLAG.search(variable.name.replace(" ", "_"))) or variable.standard_name.endswith("_flag")


def flagged(rows: Rows, variable: Variable, *, is_position: bool = False) -> Flagged:
    bad, interpolated = np.zeros((2, len(rows)), bool)
    for flag in _flags_of(variable, is_position):
        for meaning, where in _meanings(rows, flag):
            if BAD.search(meaning):
                bad |= where
            elif _INTERPOLATED.search(meaning):
                interpolated |= where
    scans = variable.dataset.named("flag") if sea_bird_meaning(variable.name).role in _OF_A_CTD else None
    if scans is not None and scans.sizes == variable.sizes:
        bad |= rows.numbers(scans).astype(np.float32) == np.float32(SEA_BIRD_BAD)
    return Flagged(bad, interpolated)


def _flags_of(variable: Variable, is_position: bool) -> list[Variable]:
    name, listed = re.escape(variable.name), ancillaries(variable)
    pattern = rf"{name}({_SUFFIX}|[_ ]quality)|(qc|flag)[_ ]{name}|qartod_{name}_\w+"
    if is_position:  # a position's "quality" has codes of its own, where 3 or 4 may be the best
        pattern += rf"|(position|location|pos){_SUFFIX}|qc[_ ]pos(ition)?|qartod_location_test_flag"
    flags = [
        other
        for other in variable.dataset.variables.values()
        if (other.name in listed and is_flag(other) and not (is_position and is_fix_status(other.name)))
        or re.fullmatch(pattern, other.name, re.IGNORECASE)
    ]
    if any(flag.name.endswith("primary_flag") for flag in flags):  # it sums up QARTOD's single tests
        return [flag for flag in flags if "qartod" not in flag.name or flag.name.endswith("primary_flag")]
    return flags


def _meanings(rows: Rows, flag: Variable) -> Iterator[tuple[str, Bools]]:
    """Each thing that a flag can say, and the rows of which it says it."""
    if flag.name in flag.dataset.texts and (distinct := rows.distinct(flag)) is not None:
        words, index = distinct
        for number, word in enumerate(words):
            if BAD.search(word) or _INTERPOLATED.search(word):
                yield word, index == number
        values = np.array([float(word) if word.isdecimal() else np.nan for word in words])[index]
    elif flag.name not in flag.dataset.texts and rows.reaches(flag.sizes):
        values = rows.numbers(flag)
    else:
        return
    is_qartod = re.search("qartod|_agg", flag.name.lower())
    yield from meanings(flag, values, _QARTOD if is_qartod else _USUAL)

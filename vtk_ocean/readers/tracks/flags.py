"""Quality flags: CF's (3.5), and those of Argo, OceanGliders, IMOS and QARTOD."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from vtk_ocean.readers.cf.fix_codes import is_fix_status
from vtk_ocean.readers.cf.flags import BAD, ancillaries, meanings
from vtk_ocean.readers.cf.log_names import SEA_BIRD_BAD, meaning, sea_bird_meaning
from vtk_ocean.readers.dataset import Variable
from vtk_ocean.readers.tracks.choice import AXES, role_of
from vtk_ocean.readers.tracks.layout import Rows
from vtk_ocean.support.arrays import Bools

_IS_FLAG = re.compile(r"(^|_)(qc|qartod|quality|flags?)(_|$)", re.IGNORECASE)
_SUFFIX = r"_(?:qc|qc_agg|qc_flag|quality_control|quality_flag|flag|qartod\w*)"
_OF_SOMETHING = re.compile(rf"(?:qc|flag|qartod)_(.+)|(.+?){_SUFFIX}")
_CODE = re.compile(r"(?:b')?(\d+)'?")  # as pandas writes NetCDF's letters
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
    return bool(_IS_FLAG.search(_snake(variable.name))) or variable.standard_name.endswith("_flag")


class Flags:
    """Those of one file."""

    def __init__(self, rows: Rows) -> None:
        self._rows, self._all = rows, list(filter(is_flag, rows.dataset.variables.values()))

    def of(self, variable: Variable) -> Flagged:
        rows = self._rows
        bad, interpolated = np.zeros((2, len(rows)), bool)
        for flag in _flags_of(variable, self._all):
            for said, where in _meanings(rows, flag):
                if BAD.search(said):
                    bad |= where
                elif _INTERPOLATED.search(said):
                    interpolated |= where
        scans = variable.dataset.named("flag") if sea_bird_meaning(variable.name).role in _OF_A_CTD else None
        if scans is not None and scans.sizes == variable.sizes:
            bad |= rows.numbers(scans).astype(np.float32) == np.float32(SEA_BIRD_BAD)
        return Flagged(bad, interpolated)


def _flags_of(variable: Variable, others: list[Variable]) -> list[Variable]:
    is_position = role_of(variable) in AXES
    name, listed = re.escape(_snake(variable.name)), ancillaries(variable)
    own = re.compile(rf"{name}({_SUFFIX}|_quality)|(qc|flag|qartod)_{name}|qartod_{name}_\w+")
    flags = [
        other
        for other in others
        if (other.name in listed and not (is_position and is_fix_status(other.name)))
        or own.fullmatch(_snake(other.name))
    ] or [other for other in others if _is_of(other, variable)]
    if is_position:  # a position's "quality" has codes of its own, where 3 or 4 may be the best
        pattern = rf"(position|location|pos){_SUFFIX}|qc_pos(ition)?|qartod_location_test_flag"
        flags += [other for other in others if re.fullmatch(pattern, _snake(other.name))]
    if any(flag.name.endswith("primary_flag") for flag in flags):  # it sums up QARTOD's single tests
        return [flag for flag in flags if "qartod" not in flag.name or flag.name.endswith("primary_flag")]
    return flags


def _is_of(flag: Variable, variable: Variable) -> bool:
    """Whether it spells its name in another way: `temp_qc` for `temperature`, `oxygen_qc` for `oxygen_ml`."""
    name = _snake(flag.name)
    if (found := _OF_SOMETHING.fullmatch(name)) is None or is_fix_status(flag.name):
        return False
    judged, role = found[1] or found[2], role_of(variable)
    is_shortened = _snake(variable.name).startswith(f"{judged}_") and bool(re.search("qc|qartod", name))
    fits = meaning(judged).role == role if role else is_shortened
    return fits and judged not in map(_snake, flag.dataset.variables)


@lru_cache(maxsize=8192)
def _snake(name: str) -> str:
    return re.sub(r"[\W_]+|(?<=[a-z0-9])(?=QC|QARTOD|Qc|Flag)", "_", name).lower()


def _meanings(rows: Rows, flag: Variable) -> Iterator[tuple[str, Bools]]:
    """Each thing that a flag can say, and the rows of which it says it."""
    if flag.name in flag.dataset.texts and (distinct := rows.distinct(flag)) is not None:
        words, index = distinct
        for number, word in enumerate(words):
            if BAD.search(word) or _INTERPOLATED.search(word):
                yield word, index == number
        values = np.array([float(code[1]) if code else np.nan for code in map(_CODE.fullmatch, words)])[index]
    elif flag.name not in flag.dataset.texts and rows.reaches(flag.sizes):
        values = rows.numbers(flag)
    else:
        return
    is_qartod = re.search("qartod|_agg", flag.name.lower())
    yield from meanings(flag, values, _QARTOD if is_qartod else _USUAL)

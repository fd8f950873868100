"""What a log says of each row's position, in columns such as `gps_status` or `location_class`."""

import re
from dataclasses import dataclass, field

import numpy as np

from vtk_ocean.readers.cf.fix_codes import OF_THE_SOURCE, RECEIVER, StatusName, Verdict, status_name, verdicts
from vtk_ocean.readers.cf.flags import meanings
from vtk_ocean.readers.dataset import Variable
from vtk_ocean.readers.report import ReadReport
from vtk_ocean.readers.tracks.layout import Rows
from vtk_ocean.support.arrays import Ints

_OF_A_RECEIVER = re.compile(r"hdop|satellites|(\b|_|num|n)sats\b", re.IGNORECASE)
_FILL = -99  # and below
_MOST_CODES = 1000  # a column with more holds measurements or remarks


@dataclass
class FixStatus:
    """A `Verdict` for each row. The position's is a fix where it is from another source than the receiver."""

    receiver: Ints
    position: Ints
    names: list[str] = field(default_factory=list)  # of the columns that call a row void

    @classmethod
    def silent(cls, rows: Rows) -> "FixStatus":
        return cls(*np.zeros((2, len(rows)), np.int8))


def fix_status(rows: Rows, report: ReadReport) -> FixStatus:
    status = FixStatus.silent(rows)
    for variable in rows.dataset.variables.values():
        name = status_name(variable.name)
        if name is None and variable.name in rows.dataset.texts and RECEIVER.search(variable.name):
            name = StatusName("", "flag")
        if name is None or (cells := _cells(rows, variable, name)) is None:
            continue
        words, index = cells
        if (name := _with_subject(name, words, rows)) is None or _counts_fixes(variable, words, index):
            continue
        known = verdicts(name, words)
        said = np.array([known.get(word, Verdict.SILENT) for word in words], np.int8)[index]
        if name.subject == "position" and name.kind not in OF_THE_SOURCE:
            said[said == Verdict.FIX] = Verdict.SILENT
        judged = status.receiver if name.subject == "receiver" else status.position
        np.maximum(judged, said, out=judged)
        status.names += [variable.name] * bool((said == Verdict.VOID).any())
        if (unknown := [word for word in words if word not in known]) and len(set(words) - {""}) > 1:
            report.assume(
                f"{variable} holds {', '.join(word[:20] for word in unknown[:4])}, and does not say what "
                "that means, so those rows keep their places. If it marks bad fixes, call it gps_valid, with "
                "0 for those and 1 for the others."
            )
    return status


def _with_subject(name: StatusName, words: list[str], rows: Rows) -> StatusName | None:
    """A bare `status` or `quality` may be any instrument's, unless its letters or its neighbours tell."""
    if name.subject:
        return name
    letters = set(words) - {""}
    if name.kind == "quality" and "z" in letters and letters <= set("0123abgz"):
        return StatusName("position", "argos")
    has_receiver = any(map(_OF_A_RECEIVER.search, rows.dataset.variables))
    if letters == {"a", "v"} or (has_receiver and letters == {"v"}):
        return StatusName("receiver", "status")
    if not has_receiver:
        return None
    if name.kind in ("quality", "valid"):
        return name._replace(subject="receiver")
    is_coded = name.kind in ("status", "type") and all(map(str.isdecimal, letters))
    return StatusName("receiver", "status") if is_coded else None  # perhaps the vehicle's, so only noted


def _counts_fixes(variable: Variable, words: list[str], index: Ints) -> bool:
    """Surveyors number their fixes, in a column of that name."""
    if variable.name.lower() != "fix" or not all(word.isdecimal() for word in words if word):
        return False
    numbers = np.array([float(word or "nan") for word in words])[index]
    numbers = numbers[np.isfinite(numbers)]
    return bool((numbers > 9).any() or (len(numbers) > 2 and (np.diff(numbers) == 1).all()))


def _cells(rows: Rows, variable: Variable, name: StatusName) -> tuple[list[str], Ints] | None:
    """Its distinct words and codes, and which of them each row has. A CF flag gives its meanings."""
    if (found := rows.distinct(variable)) is None or len(found[0]) > _MOST_CODES:
        return None
    distinct, index = found
    words = [_spelt(cell) for cell in distinct.tolist()]
    if distinct.dtype.kind == "f" and name.kind != "slocum":  # whose numbers say more
        stated = list(meanings(variable, distinct, {}))
        for at in range(len(words)):
            words[at] = " ".join(_spelt(meaning) for meaning, where in stated if where[at]) or words[at]
    return words, index


def _spelt(cell: str | float) -> str:
    """In lower case, with spaces between its words. A whole number has no decimals, and a fill is empty."""
    try:
        number = float(cell)
    except ValueError:
        return " ".join(re.findall(r"[^\W_]+", str(cell).lower()))
    return f"{number:g}" if number > _FILL else ""

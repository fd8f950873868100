"""A column that says which rows of a table were rejected in cleaning."""

import re

import numpy as np

from vtk_ocean.errors import FileError
from vtk_ocean.readers.formats.tables.cells import BLANK
from vtk_ocean.readers.formats.tables.point_layout import words_of

_BAD = r"reject(ed)?|deleted?|invalid|bad|fail(ed)?|outlier|spike|withheld|excluded?|disabled|flagged"
_GOOD = r"accept(ed)?|valid|good|ok|pass(ed)?|keep|kept|used?|included?|enabled|active|validity"
_KEPT = rf"{_GOOD}|a|probably good|designated|examined|outstanding"  # the last three are CARIS's
_YES, _NO = r"1(\.0*)?|t(rue)?|y(es)?|x", r"0(\.0*)?|f(alse)?|no?"
_LABEL = re.compile(
    rf"(is |(?:depth|sounding|beam|point|data|z|cleaning|edit|filter) ?)?"
    rf"(?:(?P<bad>{_BAD})|(?P<good>{_GOOD})|"
    r"(?P<grade>quality|class|classification)|(?P<status>status)|flags?|qc|qf)"
    r"( (?P<code>flags?|status|code)| by \w+)?"
)


class Status:
    """Codes are not guessed: 0 is good in MB-System, and 1 in Argo's table."""

    def __init__(self, label: str, kind: re.Match[str]) -> None:
        self.label, self._kind = label, kind
        self._codes: set[str] = set()
        self._has_verdicts = False

    @classmethod
    def of(cls, label: str) -> "Status | None":
        kind = _LABEL.fullmatch(words_of(label))
        return cls(label, kind) if kind else None

    def is_rejected(self, cell: str) -> bool:
        cell = cell.strip().lower().replace("_", " ")
        if cell in BLANK:
            self._has_verdicts = True
            return False
        is_bad = bool(re.fullmatch(rf"r|(probably )?({_BAD})\b.*", cell))
        if (self._kind["bad"] or self._kind["good"]) and re.fullmatch(f"{_YES}|{_NO}", cell):
            is_bad = bool(re.fullmatch(_YES if self._kind["bad"] else _NO, cell))
        elif not is_bad and not re.fullmatch(_KEPT, cell):
            self._codes |= {re.sub(r"\.0*$", "", cell)} if len(self._codes) < 4 else set()
            return False
        self._has_verdicts = True
        return is_bad

    @property
    def unknown_codes(self) -> str:
        """Of the cells seen so far. One code for all the rows singles none out, and a grade is no verdict."""
        is_grade = self._kind["grade"] and not self._kind["code"]
        return ", ".join(sorted(self._codes)) * (len(self._codes) + self._has_verdicts > 1 and not is_grade)

    def require_understood(self, file_name: str) -> None:
        if self.unknown_codes:
            raise FileError(
                f"{self.label} in {file_name} holds {self.unknown_codes}, and does not say which soundings "
                "are bad. Call it rejected, with 1 for those and 0 for the others, or remove it."
            )

    @property
    def may_be_a_vehicles(self) -> bool:
        """Whether, in a log, it may tell the state of the vehicle or of one instrument."""
        return bool(self._kind["status"] or self._kind["good"] or self._kind["grade"])

    def are_rejected(self, cells: np.ndarray) -> np.ndarray:
        distinct, index = np.unique(cells, return_inverse=True)
        return np.array([self.is_rejected(str(cell)) for cell in distinct.tolist()], bool)[index]

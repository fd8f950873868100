"""The good values of a log's variables, one for each row."""

import re
from dataclasses import dataclass, field

import numpy as np

from vtk_ocean.errors import FileError
from vtk_ocean.readers.cf import units
from vtk_ocean.readers.cf.fix_codes import RECEIVER, Verdict
from vtk_ocean.readers.cf.log_names import SEA_BIRD_BAD
from vtk_ocean.readers.dataset import Variable
from vtk_ocean.readers.tracks.choice import AXES, Candidates, role_of
from vtk_ocean.readers.tracks.fix_status import FixStatus
from vtk_ocean.readers.tracks.flags import Flags
from vtk_ocean.readers.tracks.layout import Rows
from vtk_ocean.support.arrays import Bools, Floats

# Declared or not. The last is a Slocum's.
FILLS = (-999.0, -999.9, -999.99, -9999.0, -9999.9, -9999.99, -10000.0, -99999.0, SEA_BIRD_BAD, 69696969.0)


class NoSamples(FileError):
    """A file has no times or no places at all."""


@dataclass
class Tally:
    """Counts of what was left out, by column."""

    flagged: dict[str, int] = field(default_factory=dict)
    impossible: dict[str, int] = field(default_factory=dict)


def count(counts: dict[str, int], variable: Variable, where: Bools) -> None:
    if where.any():
        counts[variable.name] = counts.get(variable.name, 0) + int(where.sum())


class Values:
    def __init__(
        self, rows: Rows, found: Candidates, status: FixStatus, tally: Tally, *, is_log: bool
    ) -> None:
        self._rows, self._found, self._status, self._tally, self._is_log = rows, found, status, tally, is_log
        self.flags = Flags(rows)
        self.used: set[str] = set()  # the variables that have a part in the standard columns
        self.bad: dict[str, Bools] = {}  # the rows in which each that was read is flagged

    def require(self, role: str) -> tuple[Floats, Variable]:
        if (best := self.best(role)) is None:
            names = " or ".join(variable.name for variable in self._found[role])
            raise NoSamples(f"In {self._rows.dataset.name}, no sample has a good value of {names}.")
        return best

    def best(self, role: str) -> tuple[Floats, Variable] | None:
        """The first variable of that role that has values and is not yet used."""
        for variable in self._found[role]:
            if variable.name not in self.used and self._rows.reaches(variable.sizes):
                values = self.measured(variable)
                if np.isfinite(values).any() or (self.bad[variable.name].any() and role != "time"):
                    if role != "time":
                        units.require_plain(variable)
                    self.used.add(variable.name)
                    return values, variable
        return None

    def unused(self, role: str, name: re.Pattern[str], like: Variable) -> Variable | None:
        """The first variable of that role and of such a name that is shaped like another."""
        named = (each for each in self._found[role] if name.search(each.name))
        return next((each for each in named if each.sizes == like.sizes and each.name not in self.used), None)

    def measured(self, variable: Variable) -> Floats:
        """Its good values. Argo's adjusted ones come first, also where those are flagged as bad."""
        values, adjusted = self.checked(variable), self._rows.dataset.named(f"{variable.name}_adjusted")
        if adjusted is not None and adjusted.sizes == variable.sizes:
            better = self.checked(adjusted)
            is_adjusted = np.isfinite(better) | self.bad[adjusted.name]
            values = np.where(is_adjusted, better, values)
            self.bad[variable.name] = np.where(is_adjusted, self.bad[adjusted.name], self.bad[variable.name])
        return values

    def checked(self, variable: Variable) -> Floats:
        """NaN in place of fills, and of what a flag calls bad."""
        values = self._rows.numbers(variable)
        role = role_of(variable)
        if self._is_log and role != "time":
            fills = np.array([*FILLS, *[9999.0] * (role in ("depth", "pressure"))], np.float32)
            values[np.isin(values.astype(np.float32), fills)] = np.nan
        bad = self.flags.of(variable).bad
        if role in AXES:
            bad |= self._status.position == Verdict.VOID
            bad |= (self._status.receiver == Verdict.VOID) & bool(RECEIVER.search(variable.name))
        count(self._tally.flagged, variable, bad & np.isfinite(values))
        values[bad], self.bad[variable.name] = np.nan, bad
        return values

"""What a reader understood of a file, and what it had to assume."""

from dataclasses import dataclass, field
from typing import Any

from vtk_ocean.support.notices import warn


@dataclass
class ReadReport:
    facts: dict[str, Any] = field(default_factory=dict)
    assumed: list[str] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # the other candidates, and why not
    _is_told: bool = False  # once it is, what a later read finds is told at once

    def assume(self, sentence: str) -> None:
        if sentence not in self.assumed:
            self.assumed.append(sentence)
            if self._is_told:
                warn(sentence)

    def warn(self) -> None:
        self._is_told = True
        for sentence in self.assumed:
            warn(sentence)

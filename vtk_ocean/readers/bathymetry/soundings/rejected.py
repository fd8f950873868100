"""The soundings that a variable beside them flags as bad."""

import numpy as np

from vtk_ocean.readers.cf import flags
from vtk_ocean.readers.dataset import Variable
from vtk_ocean.readers.formats.tables.status import Status
from vtk_ocean.readers.report import ReadReport
from vtk_ocean.support.arrays import Bools


def rejected(variable: Variable, dim: str, report: ReadReport) -> Bools:
    found, listed = np.zeros(variable.sizes[dim], bool), flags.quality_flags(variable)
    for flag in variable.dataset.variables.values():
        status, bad = Status.of(flag.name), np.zeros_like(found)
        if flag.long_dims != (dim,) or flag is variable:
            continue
        if flag in listed or (status and flag.text("flag_meanings")):
            for meaning, where in flags.meanings(flag, flag.values(dim), {}):
                bad |= where & bool(flags.BAD.search(meaning))
        elif status:
            bad = status.are_rejected(flag.values(dim))
            status.require_understood(variable.dataset.name)
        if bad.any():
            report.assume(f"{bad.sum():,} points of {variable} are rejected by {flag.name}, and left out.")
            found |= bad
    return found

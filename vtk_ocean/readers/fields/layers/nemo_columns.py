"""Telling NEMO's s-levels from its z levels where no file gives thicknesses, by which of its cells are wet.

z levels                      s-levels
~~~~~~~~~~~~~~~~~~####        ~~~~~~~~~~~~~~~~~~####       Both have the same axis of depths, and a last
. . . . . . . . ######        . . . . . . . ::######       level that is dry. But z levels end where the
. . . . . ############        . . . . .::###########       seabed meets them, while s-levels are all wet,
. . ##################        . .::#################       even beside the coast.
"""

import numpy as np

from vtk_ocean.errors import FileError
from vtk_ocean.readers.dataset import Variable
from vtk_ocean.readers.fields.layers.companions import Surroundings
from vtk_ocean.readers.grids.base import StructuredGrid
from vtk_ocean.readers.report import ReadReport
from vtk_ocean.support.arrays import Bools, Floats, Ints

FEWEST_LEVELS = 10  # of a whole model
FEWEST_COAST_CELLS = 10
DEEPEST_COAST = 150.0  # m: a model on z levels has no coast that is deeper than this all along
SAMPLED_ROWS = 7
RIM = 2  # cells of land that close a model's domain


def require_z_levels(around: Surroundings, dim: str, axis: Variable, report: ReadReport) -> None:
    """Refuse a variable whose axis holds only reference depths, as far as its files show that."""
    variable, depths = around.variable, np.abs(axis.values().ravel())
    is_known = any(around.named("e3t_1d", "gdept_1d"))  # a grid file with no other thicknesses has z levels
    if is_known or not isinstance(around.grid, StructuredGrid) or variable.dims[-3] != dim:
        return
    rows = np.arange(variable.sizes[variable.dims[-2]])
    some = np.unique(rows[np.linspace(0, len(rows) - 1, SAMPLED_ROWS + 2)[1:-1].astype(int)])
    is_whole = not _wet(variable, len(depths) - 1, some).any()
    level = len(depths) - 1 - is_whole
    if not 0 < _wet(variable, 0, some).sum() < 5 * _wet(variable, level, some).sum():
        return  # few columns reach that level, as with z levels; or the water is at rest
    top, deep = _wet(variable, 0, rows), _wet(variable, level, rows)
    sign = f"its level of {depths[level]:g} m has water"
    if (floor := around.floor()) and (bed := _bed(floor.model, top.shape)) is not None:
        if np.mean((bed[deep] > 0) & (bed[deep] < depths[level] / 2)) > 0.2:
            raise _s_levels(variable, f"{sign} where {floor.name} is far shallower")
    elif len(depths) < FEWEST_LEVELS:
        return
    elif (coast := _coast(top)).sum() >= FEWEST_COAST_CELLS:
        share = deep[coast].mean()
        if share > 0.5 if is_whole else share > 0.9 and depths[level] > DEEPEST_COAST:
            raise _s_levels(variable, f"{sign} all along the coast")
    elif is_whole and deep[top].mean() > 0.99:
        if top[[0, -1]].any() and top[:, [0, -1]].any():
            raise _s_levels(variable, f"{sign} everywhere")
        report.assume(
            f"Every column of {variable} has all its levels, so it is taken for a basin with a flat bed. "
            "If it is on s-levels, name the mesh_mask file too."
        )


def _wet(variable: Variable, level: int, rows: Ints) -> Bools:
    """NEMO writes a dry cell as 0, or as a fill."""
    return np.abs(variable.read(dict(zip(variable.dims[-3:], (level, rows, slice(None)), strict=True)))) > 0


def _bed(floor: Variable, shape: tuple[int, ...]) -> Floats | None:
    depth = np.abs(floor.read(dict.fromkeys(floor.dims[-2:], slice(None))))
    return depth if depth.shape == shape else None


def _coast(wet: Bools) -> Bools:
    """The wet cells beside land, but for the walls round the domain."""
    land = np.pad(~wet[RIM:-RIM, RIM:-RIM], RIM) if min(wet.shape) > 2 * RIM else np.zeros_like(wet)
    beside = [np.roll(land, step, axis) for step in (-1, 1) for axis in (0, 1)]
    return wet & np.logical_or.reduce(beside)


def _s_levels(variable: Variable, sign: str) -> FileError:
    return FileError(
        f"{variable} seems to be on s-levels, whose axis holds only reference depths: {sign}. Name the "
        "model's mesh_mask or domain_cfg file too, or write e3u and e3t with the output."
    )

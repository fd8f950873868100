"""Where a variable's levels lie. An axis that gives no true depths is never taken for one that does."""

import re

import numpy as np

from vtk_ocean.errors import FileError
from vtk_ocean.readers.catalog import Catalog
from vtk_ocean.readers.cf import units
from vtk_ocean.readers.cf.vertical import (
    axes_along,
    counts_from_bed,
    is_depth,
    is_height,
    is_nominal,
    is_only_layer,
    is_parametric,
    is_z,
    lone_axes,
    metres_down,
)
from vtk_ocean.readers.dataset import Variable
from vtk_ocean.readers.fields.layers.companions import ReadOnGrid, Surroundings, Water
from vtk_ocean.readers.fields.layers.find_nemo import NemoLevelFinder, is_nemos
from vtk_ocean.readers.fields.layers.find_stored import StoredLevelFinder
from vtk_ocean.readers.fields.layers.formula import Formula
from vtk_ocean.readers.fields.layers.moving import DatumLevels
from vtk_ocean.readers.fields.layers.nemo_columns import require_z_levels
from vtk_ocean.readers.fields.levels import FixedLevels, Vertical
from vtk_ocean.readers.grids.base import FileGrid
from vtk_ocean.readers.report import ReadReport

NEMO_DEPTHS = ("gdept_1d", "nav_lev")
TOP_SHARE = 0.1  # of the water's depth: a lone layer that is no deeper stands for the surface
TOP_LAYER = 10.0  # m: so does one whose nominal depth is no greater
SURFACE = FixedLevels(None, np.zeros(1, int), np.zeros(1))


def find_vertical(
    variable: Variable,
    spare: dict[str, int],
    grid: FileGrid,
    catalog: Catalog,
    report: ReadReport,
    on_faces: ReadOnGrid | None = None,
) -> Vertical:
    """The levels of a variable, whose dimensions other than time and the grid's are `spare`.

    If it lies on the faces of a C grid, `on_faces` brings another variable from there to the grid's nodes.
    """
    long = [dim for dim, size in spare.items() if size > 1]
    if len(long) > 1:
        raise FileError(f"{variable} varies along {' and '.join(long)}, besides time and place. Cut one out.")
    around = Surroundings(variable, grid, catalog)
    dim, axis = (long[0], _axis(around, long[0])) if long else _lone_level(around, spare)
    if not long and is_only_layer(variable):
        return SURFACE
    finder = NemoLevelFinder if is_nemos(axis) else StoredLevelFinder
    if stored := finder(around, dim, axis, on_faces).levels():
        return stored
    if axis is not None and counts_from_bed(axis) and units.factor(units.stated(axis), "m"):
        raise FileError(
            f"The levels of {variable} are heights above the seabed ({axis.name}). Give it a variable of "
            "their depths below the surface."
        )
    if not long and _stands_for_surface(dim, axis):
        return SURFACE
    name = dim or (axis.name if axis else "")
    if following := Formula(around, name, axis, report).levels():
        return following
    if axis is None or not is_depth(axis) or set(axis.long_dims) != set(long) or is_nominal(axis):
        raise _no_depths(variable, name, axis)
    if long and is_nemos(axis):
        require_z_levels(around, long[0], axis, report)
    if long and (fixed_heights := _fixed_heights(around, long[0], axis)):
        return fixed_heights
    depth = metres_down(axis, report)
    order = np.argsort(depth)[: np.isfinite(depth).sum()]
    return FixedLevels(dim if long else None, order, depth[order])


def _axis(around: Surroundings, dim: str) -> Variable | None:
    """A parametric coordinate, or else depths, or else whatever labels the levels."""
    variable = around.variable
    sizes = {dim: variable.sizes[dim]}
    elsewhere = filter(None, (around.catalog.find([name], variable, sizes) for name in (dim, *NEMO_DEPTHS)))
    axes = [*axes_along(variable, dim), *elsewhere]
    return max(
        (axis for axis in axes if is_parametric(axis) or is_depth(axis) or axis.name.lower() == dim.lower()),
        key=lambda axis: (bool(axis.text("formula_terms")), is_parametric(axis), is_depth(axis)),
        default=None,
    )


def _lone_level(around: Surroundings, spare: dict[str, int]) -> tuple[str | None, Variable | None]:
    """Its dimension, unless that has been dropped, and its coordinate."""
    for dim in spare:
        if (axis := _axis(around, dim)) and (is_parametric(axis) or is_depth(axis) or is_z(axis)):
            return dim, axis
    return None, next(iter(lone_axes(around.variable)), None)


def _stands_for_surface(dim: str | None, axis: Variable | None) -> bool:
    if axis is None:
        return True
    value = abs(axis.values(dim or "").item())
    if is_depth(axis) and not is_parametric(axis):
        return np.isnan(value) or (is_nominal(axis) and value <= TOP_LAYER)
    if is_parametric(axis) or (re.match("s_rho|s_w|sig", axis.name.lower()) and value <= 1):
        return value <= TOP_SHARE
    return not value > 1  # the number of the top layer


def _fixed_heights(around: Surroundings, dim: str, axis: Variable) -> DatumLevels | None:
    """Levels that count up from a datum, if the water's level is known or some lie above the datum."""
    height = axis.values().ravel() * (units.factor(axis.units, "m") or 1.0)
    surface = around.surface() if is_height(axis) else None
    if surface is None:
        if (height > 0.5).any() and (height < -0.5).any():
            raise FileError(
                f"The levels of {around.variable} lie on both sides of the zero of {axis.name}, so their "
                "depths need the height of the sea's surface. Keep that variable in the file."
            )
        return None
    floor = around.floor()
    water = Water.between(floor, surface, around.grid, is_term=False) if floor else None
    height *= -1 if axis.text("positive") == "down" else 1
    return DatumLevels(dim, np.arange(len(height)), height, np.zeros_like(height), 0.0, surface, water)


def _no_depths(variable: Variable, dim: str, axis: Variable | None) -> FileError:
    count = variable.sizes.get(dim, 1)
    if re.search("member|ens|realization|number|tile|face|run|step|period", dim.lower()):
        return FileError(
            f"{variable} also varies along {dim}, which is no depth. Cut one of its {count} out."
        )
    levels = f"{count} levels along {dim}" if count > 1 else f"one level of {dim}"
    fault = "no depths for them"
    if axis and is_nominal(axis) and is_depth(axis):
        fault = f"only nominal depths for them ({axis.text('long_name')})"
    elif axis and units.stated(axis):
        fault = f"no depths for them: {axis.name} is in {axis.units}"
    cure = "name the file that holds their depths, thicknesses or interfaces too"
    if "SCHISM" in dim:
        cure = "name the zCoordinates files too, or write zcor"
    elif axis is None:
        cure += ", or cut the top one out"
    elif count == 1:
        cure = f"keep all of its layers or, if this is the top one, drop the coordinate {axis.name}"
    return FileError(f"{variable} has {levels}, and {fault}. {cure[0].upper()}{cure[1:]}.")

"""What a vertical coordinate says that it is: a depth, a height, a formula's parameter, or a mere label."""

import re

import numpy as np

from vtk_ocean.readers.cf import names, units
from vtk_ocean.readers.dataset import Variable
from vtk_ocean.readers.report import ReadReport
from vtk_ocean.support.arrays import Floats

HEIGHT = re.compile(r"altitude|height(_above_\w+)?")  # standard names
# MOM6 calls its layers "Layer z-rho" and so on. Only its z* keeps near the depths that it is given.
NOMINAL = re.compile(
    r"(nominal|target).*layer|^(layer|interface) .*(nominal|target|rho|hybrid|adaptive|sigma)"
)
_ABOVE_BED = re.compile(r"(above|from|off)[ _](the )?(sea[ _]?)?(floor|bed|bottom)")


def formula_terms(axis: Variable | None) -> dict[str, str]:
    terms = re.findall(r"(\w+)\s*:\s*(\S+)", axis.text("formula_terms") if axis else "")
    return {term.lower(): name for term, name in terms}


def is_parametric(axis: Variable) -> bool:
    return bool(
        formula_terms(axis) or re.match(r"(ocean|atmosphere)_.*(coordinate|sigma)", axis.standard_name)
    )


def is_nominal(axis: Variable) -> bool:
    """Whether its numbers only name layers that truly lie elsewhere."""
    return bool(NOMINAL.search(axis.long_name))


def is_height(axis: Variable) -> bool:
    """Whether it counts up from a datum, and not down from the sea's surface."""
    return bool(HEIGHT.fullmatch(axis.standard_name))


def counts_from_bed(variable: Variable) -> bool:
    described = f"{variable.standard_name} {variable.long_name} {variable.units.lower()}"
    return bool(_ABOVE_BED.search(described)) and not is_parametric(variable)


def is_depth(axis: Variable) -> bool:
    """Whether it gives a place in the vertical, as a length or a pressure."""
    unit, name = units.stated(axis), axis.name.lower()
    if not unit:
        return axis.standard_name == "depth" or bool(re.fullmatch(r"depth\w?|z|z_slice|gdept_1d", name))
    is_marked = axis.standard_name in ("depth", "altitude") or "positive" in axis.attrs or is_z(axis)
    return bool(is_marked or name == "nav_lev") and bool(
        units.factor(unit, "m") or units.factor(unit, "dbar")
    )


def is_z(axis: Variable) -> bool:
    """Whether it is called a vertical axis, whatever its unit."""
    name = axis.name.lower()
    return axis.text("axis", "cartesian_axis").lower() == "z" or bool(names.Z_AXIS.fullmatch(name))


def metres_down(axis: Variable, report: ReadReport) -> Floats:
    """Levels lie under water, so their sign says nothing, whichever way the file counts."""
    if decibars := units.factor(axis.units, "dbar"):
        report.assume(f"{axis} is a pressure, and a decibar is taken as a metre.")
    return np.abs(axis.values().ravel()) * (decibars or units.factor(axis.units, "m") or 1.0)


def is_only_layer(variable: Variable) -> bool:
    """Whether it is in a model's one layer, which lies halfway down or has just two interfaces."""
    dims = [dim for dim, size in variable.sizes.items() if size == 1]
    interfaces = variable.dataset.named("zi", "Interface")
    if interfaces and list(interfaces.sizes.values()) == [2] and {"zl", "Layer"} & set(dims):
        return True
    axes = (axis for dim in dims for axis in axes_along(variable, dim))
    shares = (axis for axis in axes if is_parametric(axis) or re.match("s_rho|sig", axis.name.lower()))
    return any(abs(axis.read({}).item()) == 0.5 for axis in shares)


def axes_along(variable: Variable, dim: str) -> list[Variable]:
    """The file's variables that have one value for each of a dimension's levels, the likeliest axis first."""
    listed = variable.text("coordinates").split()
    found = [
        other
        for other in variable.dataset.variables.values()
        if dim in other.sizes and (set(other.long_dims) <= {dim} or other.name == dim or is_parametric(other))
    ]
    return sorted(found, key=lambda other: (other.name != dim, other.name not in listed))


def lone_axes(variable: Variable) -> list[Variable]:
    """The vertical coordinates that picking one level has left as scalars.

    Not every tool adds those to the variable's `coordinates`. One that only others list is theirs.
    """
    if has_no_level(variable):
        return []
    dataset, listed = variable.dataset, variable.text("coordinates").split()
    found = [axis for axis in filter(None, map(dataset.variables.get, listed)) if _is_one_level(axis)]
    if not found and not names.is_at_surface(variable.name, variable.standard_name):
        others = dataset.variables.values()
        taken = {name for other in others for name in other.text("coordinates").split()}
        taken |= {name for other in others for name in formula_terms(other).values() if name != other.name}
        scalars = (axis for axis in others if not axis.dims and axis.name not in taken)
        found = [axis for axis in scalars if is_parametric(axis) or _is_plainly_vertical(axis)]
    is_upward = variable.name.lower() in ("w", "wo", "omega")

    def doubts(axis: Variable) -> tuple[bool, bool]:
        is_a_number = not (is_parametric(axis) or is_depth(axis))
        return axis.name.endswith("w") != is_upward, is_a_number

    return sorted((axis for axis in found if not _is_in_the_air(axis)), key=doubts)


def has_no_level(variable: Variable) -> bool:
    """The tide and a mean over depth belong to no level, though xarray gives every variable each scalar."""
    is_mean = variable.name.lower() in sum(names.DEPTH_MEANS, ()) or "barotropic" in variable.standard_name
    is_tide = variable.name.lower() in names.SURFACES or variable.standard_name.startswith("sea_surface_")
    return is_mean or is_tide


def _is_one_level(axis: Variable) -> bool:
    """FVCOM's sigma keeps a value for each node."""
    if is_parametric(axis):
        return all(names.MESH_DIM.fullmatch(dim.lower()) for dim in axis.long_dims)
    return not axis.long_dims and (is_depth(axis) or is_z(axis))


def _is_in_the_air(axis: Variable) -> bool:
    return axis.standard_name == "height" and bool(axis.values() > 0)


def _is_plainly_vertical(scalar: Variable) -> bool:
    is_marked = scalar.standard_name == "depth" or scalar.text("axis", "cartesian_axis").lower() == "z"
    is_named = re.fullmatch(r"depth[tuvw]?|zl?|lev(el)?|layer|s_rho|s_w", scalar.name.lower())
    return is_marked or bool(is_named) or ("positive" in scalar.attrs and is_depth(scalar))

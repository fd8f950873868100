"""Putting a scalar field together: its grid, times, levels, mask and unit."""

import re

from vtk_ocean.errors import FileError
from vtk_ocean.readers.catalog import Catalog
from vtk_ocean.readers.cf import units
from vtk_ocean.readers.cf.crs import crs_name
from vtk_ocean.readers.cf.crs_resolver import CrsResolver
from vtk_ocean.readers.cf.find_coordinates import CoordinateFinder
from vtk_ocean.readers.cf.masks import find_mask
from vtk_ocean.readers.dataset import Variable
from vtk_ocean.readers.fields.currents.placing import place
from vtk_ocean.readers.fields.find_levels import find_vertical
from vtk_ocean.readers.fields.scalars.choice import quantity_of
from vtk_ocean.readers.fields.scalars.source import UNITS, FileScalar, conversion
from vtk_ocean.readers.fields.scalars.wave_direction import comes_from
from vtk_ocean.readers.fields.series import Series
from vtk_ocean.readers.report import ReadReport

_WRITES_LAND_AS_ZERO = re.compile(r"time_counter|depth[tw]|Z(l|md\d+)?")  # dimensions of NEMO and MITgcm
_KINDS = {
    "temperature": {
        "potential": "potential|^pot_?temp",
        "conservative": "conservative|_con$",
        "in-situ": "situ",
    },
    "salinity": {
        "practical": "practical",
        "absolute": "absolute|_abs$",
        "preformed": "preformed",
        "reference": "reference[ _-](comp|sal)",
    },
}
_USUAL_KINDS = {
    "thetao": "potential",
    "theta": "potential",
    "bigthetao": "conservative",
    "water_temp": "in-situ",
}
_LONGEST_LABEL = 40  # characters


def open_scalar(
    variable: Variable, name: str, catalog: Catalog, crs: str | None = None, default_crs: str | None = None
) -> FileScalar:
    """A variable as the field `name`. `crs` overrules the file, and `default_crs` fills in for it."""
    units.require_quantity(variable)
    report = ReadReport({"variables": [variable.name]})
    finder = CoordinateFinder(catalog, CrsResolver(report, "`current_crs`", crs, default_crs))
    if not variable.dims:
        raise FileError(f"{variable} is one number, not a field.")
    grid, _ = place(variable, variable, finder)
    report.facts |= {"grid": grid.kind, "crs": crs_name(grid.crs)}

    series = Series.of((variable,), set(grid.sizes), catalog, report)
    taken = grid.sizes.keys() | series.steps[0][0].at.keys()
    spare = {dim: size for dim, size in series.steps[0][0].variable.sizes.items() if dim not in taken}
    vertical = find_vertical(variable, spare, grid, catalog, report)
    mask = next(filter(None, (find_mask(catalog, variable, grid.sizes, point) for point in "tuv")), None)

    quantity = quantity_of(variable)
    if quantity:
        conversion(variable, quantity)  # refuses an unknown unit now
        if quantity != "salinity" and not variable.units:
            report.assume(f"{variable} states no unit, so {UNITS[quantity]} is assumed.")
    if quantity == "wave_direction" and comes_from(variable) is None:
        report.assume(
            f"{variable} does not say whether the waves come from it or go to it. It is taken as from."
        )
    has_zeros = quantity in ("temperature", "salinity", "upward")
    return FileScalar(
        grid, series, vertical, (vertical.dim,), mask, report,
        name=name,
        label=_label(variable, quantity),
        units=_unit(variable, quantity),
        quantity=quantity,
        zero_is_land=has_zeros and any(map(_WRITES_LAND_AS_ZERO.fullmatch, variable.dims)),
    )  # fmt: skip


def kind_of(variable: Variable) -> str | None:
    """Which kind of temperature or salinity a variable is, if its attributes or its name say."""
    kinds = _KINDS.get(quantity_of(variable) or "", {})
    for text in (variable.standard_name, variable.long_name, variable.name.lower()):
        if kind := next((kind for kind, spelling in kinds.items() if re.search(spelling, text)), None):
            return kind
    if variable.standard_name in ("sea_water_temperature", "sea_surface_temperature"):
        return "in-situ"
    return _USUAL_KINDS.get(variable.name.lower())


def _label(variable: Variable, quantity: str | None) -> str:
    if quantity in ("temperature", "salinity"):
        kind = kind_of(variable)
        label = quantity if kind in (None, "in-situ", "practical") else f"{kind} {quantity}"
    elif quantity:
        label = {"upward": "upward velocity", "wave_height": "significant wave height"}.get(
            quantity, quantity
        )
    else:
        texts = variable.text("long_name", "description"), variable.standard_name
        label = next((text for text in texts if 0 < len(text) <= _LONGEST_LABEL), variable.name)
    label = label.replace("_", " ")
    return label[0].upper() + label[1:]


def _unit(variable: Variable, quantity: str | None) -> str:
    if quantity == "salinity":
        return "g/kg" if kind_of(variable) in ("absolute", "preformed", "reference") else "psu"
    return UNITS[quantity] if quantity else units.stated(variable)

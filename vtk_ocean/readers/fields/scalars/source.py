"""One variable of a file as a field, in the unit that oceanographers use for it."""

import re
from dataclasses import dataclass

import numpy as np

from vtk_ocean.errors import FileError
from vtk_ocean.readers.cf import units
from vtk_ocean.readers.dataset import Variable
from vtk_ocean.readers.fields.scalars.wave_direction import sign_and_offset
from vtk_ocean.readers.fields.series import StoredStep
from vtk_ocean.readers.fields.source import FileField
from vtk_ocean.readers.fills import WithoutFills
from vtk_ocean.support.arrays import Floats

# The unit of each recognised quantity, and the values outside which it is an undeclared fill.
UNITS = {"temperature": "°C", "upward": "m/s", "wave_height": "m", "wave_period": "s", "wave_direction": "°"}
POSSIBLE = {
    "temperature": (-6.0, 98.0),
    "salinity": (-0.9, 500.0),
    "upward": (-9.0, 9.0),
    "wave_height": (0.0, 50.0),
    "wave_period": (0.0, 90.0),
    "wave_direction": (-361.0, 631.0),
}
_CELSIUS = re.compile(r"(deg(ree)?s?\.?|°|º|o)?[ _-]*(c|cel[sc]ius|centigrade)")
_KELVIN = re.compile(r"(deg(ree)?s?\.?|°)?[ _-]*(k|kelvins?)")
_FAHRENHEIT = re.compile(r"(deg(ree)?s?\.?|°)?[ _-]*(f|fahrenheit)")
_MASS_FRACTION = re.compile(r"(kg|g|gram)[ .]?(/ ?\1|\1(\^|\*\*)?-1)|msu")
_SCALED = re.compile(  # any number but 1 and a thousandth, or a sum
    r"(?!0?\.0010*\b|0/00|1(\.0*)?(e-0*3|$|[ /])|10(\^|\*\*)?-3)[\d.]+|.*(psu|ppt) ?[-+/] ?(?!(19)?78)\d\d"
)
_REMARKS = ("description", "comment", "comments", "note", "notes", "direction", "sign_convention")
_LINK = r"[ :=(-]+((is|are|for|when|if|means?|indicates?|values?|velocit(y|ies)|direction|in|the)[ :=]+)*"
_SIGN, _WAY = r"\b(posi|nega)tive", r"\b(up|down)(wards?|welling)?\b"
_SENSE = re.compile(f"{_SIGN}{_LINK}{_WAY}|{_WAY}{_LINK}{_SIGN}")
_ABOUT_AXIS = re.compile(r"^\W*(the |with |while )?(depths?|z|(vertical |z.)?(axis|coordinate))\b")
_SEA_SALT = 0.025, 0.042  # kg/kg
_ZERO_CELSIUS = 273.15  # K


@dataclass(eq=False, kw_only=True)
class FileScalar(FileField):
    name: str
    label: str
    units: str
    quantity: str | None  # the name of one of `choice.QUANTITIES`
    zero_is_land: bool

    @property
    def variable(self) -> Variable:
        return self.series.models[0]

    def true_values(self, stored: tuple[StoredStep, ...], levels: slice) -> tuple[Floats]:
        variable, at = stored[0]
        cleaned = variable if self.quantity else WithoutFills(variable, np.zeros(0), self.report)
        (values,) = super().true_values((StoredStep(cleaned, at),), levels)
        if self.zero_is_land:
            values[values == 0] = np.nan
        if self.quantity is None:
            if variable.units != self.variable.units:
                values *= _factor_between(variable, self.variable)
            return (values,)
        scale, offset = conversion(variable, self.quantity)
        if (scale, offset) != (1, 0):
            values = values * np.float32(scale) + np.float32(offset)
        if self.quantity == "salinity" and not units.stated(variable):
            _refuse_mass_fraction(variable, values)
        least, greatest = POSSIBLE[self.quantity]
        if (impossible := (values < least) | (values > greatest)).any():
            _refuse_wrong_unit(variable, values, impossible, self.units)
            values[impossible] = np.nan
        return (values,)


def conversion(variable: Variable, quantity: str) -> tuple[float, float]:
    """The scale and the offset that bring a recognised variable to its quantity's unit."""
    units.require_plain(variable)
    unit = units.stated(variable).lower()
    if quantity == "salinity":
        if not _SCALED.match(unit):
            return (1000.0 if _MASS_FRACTION.fullmatch(unit) else 1.0), 0.0
    elif quantity == "temperature":
        if not unit or _CELSIUS.fullmatch(unit):
            return 1.0, 0.0
        if _KELVIN.fullmatch(unit):
            return 1.0, -_ZERO_CELSIUS
        if _FAHRENHEIT.fullmatch(unit):
            return 5 / 9, -32 * 5 / 9
    elif scale := units.factor(unit, UNITS[quantity].replace("°", "degree")) if unit else 1.0:
        if quantity == "wave_direction":
            sign, offset = sign_and_offset(variable)
            return sign * scale, offset
        return (-scale if quantity == "upward" and _counts_down(variable) else scale), 0.0
    raise FileError(
        f"{variable} is in {variable.units!r}, which does not convert to {UNITS.get(quantity, 'psu')}."
    )


def _counts_down(variable: Variable) -> bool:
    """Whether a vertical velocity is positive downwards. The first attribute that tells decides."""
    told = [(text, True) for text in (variable.standard_name, variable.long_name)]
    told.append((f"positive {variable.text('positive')}", False))
    told += [(variable.text(name), False) for name in _REMARKS]
    for text, is_name in told:
        for clause in re.split(r"[.,;]", text.lower().replace("_", " ")):
            if not is_name and _ABOUT_AXIS.search(clause):
                continue
            if sense := _SENSE.search(clause):
                return ("down" in sense[0]) != ("negative" in sense[0])
        if is_name and (way := re.search(r"(up|down)(ward|\))", text)):
            return way[1] == "down"
    return False


def _factor_between(variable: Variable, model: Variable) -> float:
    """The files of a series may state different units."""
    scale = units.factor(variable.units, model.units) if variable.units and model.units else None
    if scale is None or not np.isclose(scale * (units.factor(model.units, variable.units) or 0), 1):
        raise FileError(f"{variable} is in {variable.units!r}, but {model} is in {model.units!r}.")
    return scale


def _refuse_mass_fraction(variable: Variable, values: Floats) -> None:
    some = values.ravel()[:: values.size // 1000 + 1]
    if (some > 0).any() and _SEA_SALT[0] < np.median(some[some > 0]) and np.nanmax(some) < _SEA_SALT[1]:
        raise FileError(
            f"{variable} is about {np.median(some[some > 0]):.3g}, which may be sea water in kg/kg or fresh "
            "water in psu. Give it one of those as its units."
        )


def _refuse_wrong_unit(variable: Variable, values: Floats, impossible: np.ndarray, unit: str) -> None:
    """A fill is one value, or a few. Many different ones, and hardly any that are possible, are no fills."""
    odd = values[impossible]
    if odd.size > 0.9 * np.isfinite(values).sum() and len(np.unique(odd[:: odd.size // 1000 + 1])) > 3:
        raise FileError(
            f"{variable} would be about {np.median(odd):.4g} {unit}, which no sea is. Its units attribute "
            f"is {variable.units!r}: mend that in the file."
        )

"""Coordinates that CF would write otherwise: times as text, colatitudes, and degrees west or south."""

import re

import numpy as np

from vtk_ocean.errors import FileError
from vtk_ocean.readers.cf import names, units
from vtk_ocean.readers.cf.coordinates import direction_of
from vtk_ocean.readers.cf.times import EPOCH
from vtk_ocean.readers.dataset import Dataset, Variable
from vtk_ocean.readers.packing import number

_BACKWARDS = {
    "degrees_east": re.compile(r"(deg(ree)?s?[ _]?|° ?)w(est)?"),
    "degrees_north": re.compile(r"(deg(ree)?s?[ _]|degrees|° ?)s(outh)?"),
}
_COLATITUDE = re.compile(r"((geographic|grid|cell) )?(co[ _-]?lat(itude)?s?|polar[ _]angle)(?![a-z])")
_OTHER_LATITUDE = re.compile(r"(geocentric|(geo)?magnetic|sine?( of)?( the)?|authalic|reduced)[ _(]lat")
_CLOCK = re.compile(r"x?times?|date_?time|timestamp", re.IGNORECASE)  # WRF's and FVCOM's Times, MPAS's xtime
_ISO = re.compile(r"(\d{4}-\d\d-\d\d)(?:[T_ ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?))? ?(?:Z|UTC|\+00:?00)?")


def with_plain_coordinates(dataset: Dataset) -> Dataset:
    for variable in dataset.variables.values():
        if variable.dims and _is_colatitude(variable):
            _from_colatitude(variable)
        for unit, spelling in _BACKWARDS.items():
            if spelling.fullmatch(variable.units.lower()) and variable.long_dims:
                _turn(variable, unit)
    _require_geographic(dataset)
    clocks = [name for name in dataset.texts if _CLOCK.fullmatch(name)]
    numbers = (each for each in dataset.variables.values() if each.dims and each.units)
    if clocks and not any(names.is_time(each.name) or "since" in each.units.lower() for each in numbers):
        _as_seconds(dataset, clocks[0])
    return dataset


def _labels(variable: Variable) -> tuple[str, ...]:
    return variable.name.lower(), variable.standard_name, variable.long_name, variable.units.lower()


def _is_colatitude(variable: Variable) -> bool:
    is_angle = not units.stated(variable) or re.match("deg|rad|°|co", variable.units.lower())
    return bool(is_angle) and any(map(_COLATITUDE.match, _labels(variable)))


def _from_colatitude(axis: Variable) -> None:
    values, in_radians = axis.values(), axis.units.lower().startswith("rad")
    pole = np.pi / 2 if in_radians else 90.0
    if ((values < 0) | (values > 2.0001 * pole)).any():
        raise FileError(
            f"{axis} is called a colatitude, but runs from {np.nanmin(values):g} to {np.nanmax(values):g}. "
            "Give it as a latitude in degrees_north."
        )
    kept = {name: axis.attrs[name] for name in ("axis", "grid_mapping") if name in axis.attrs}
    axis.store = pole - values
    axis.attrs = kept | {"standard_name": "latitude", "units": axis.units if in_radians else "degrees_north"}


def _require_geographic(dataset: Dataset) -> None:
    latitudes = [
        each for each in dataset.variables.values() if each.long_dims and direction_of(each) == "lat"
    ]
    kinds = [next(filter(_OTHER_LATITUDE.match, _labels(each)), "") for each in latitudes]
    if kinds and all(kinds):
        raise FileError(f"{latitudes[0]} is the {kinds[0]}. Give geodetic latitudes, as WGS 84 has them.")


def _turn(axis: Variable, unit: str) -> None:
    """Negative values have their sign already, and the label only repeats it."""
    values = axis.values()
    if (values > 180).any() or ((values < 0).any() and (values > 0).any()):
        raise FileError(
            f"{axis} is in {axis.units} and runs from {np.nanmin(values):g} to {np.nanmax(values):g}, so it "
            f"may count either way. Give it in {unit}."
        )
    if (values > 0).any():
        axis.attrs["scale_factor"] = -number(axis.attrs.get("scale_factor"), 1.0)
        axis.attrs["add_offset"] = -number(axis.attrs.get("add_offset"), 0.0)
    axis.attrs["units"] = unit


def _as_seconds(dataset: Dataset, name: str) -> None:
    texts, dims = dataset.read_text(name, keep=())
    found = [_ISO.fullmatch(text) for text in texts.ravel().tolist()]
    try:
        dates = np.array([f"{each[1]}T{each[2] or '00:00'}" if each else "?" for each in found], "M8[ms]")
    except ValueError as error:
        if texts.size == 1:  # it may be a mere label, and one step is steady
            return
        raise FileError(
            f"The times of {name} in {dataset.name} are text, such as {str(texts.flat[0])[:40]!r}. Write "
            "them like 2024-01-31T13:45:00Z, or as numbers with a unit."
        ) from error
    seconds = dates.astype(np.int64).reshape(texts.shape) / 1000
    attrs = {"units": EPOCH, "calendar": "proleptic_gregorian", "standard_name": "time"}
    del dataset.texts[name]
    dataset.add(name, dict(zip(dims, texts.shape, strict=True)), seconds, attrs)

"""Coordinates that CF would write otherwise: times as text, and degrees that count west or south."""

import re

import numpy as np

from vtk_ocean.errors import FileError
from vtk_ocean.readers.cf import names
from vtk_ocean.readers.cf.times import EPOCH
from vtk_ocean.readers.dataset import Dataset, Variable
from vtk_ocean.readers.packing import number

_BACKWARDS = {
    "degrees_east": re.compile(r"(deg(ree)?s?[ _]?|° ?)w(est)?"),
    "degrees_north": re.compile(r"(deg(ree)?s?[ _]|degrees|° ?)s(outh)?"),
}
_CLOCK = re.compile(r"x?times?|date_?time|timestamp", re.IGNORECASE)  # WRF's and FVCOM's Times, MPAS's xtime
_ISO = re.compile(r"(\d{4}-\d\d-\d\d)(?:[T_ ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?))? ?(?:Z|UTC|\+00:?00)?")


def with_plain_coordinates(dataset: Dataset) -> Dataset:
    for variable in dataset.variables.values():
        for unit, spelling in _BACKWARDS.items():
            if spelling.fullmatch(variable.units.lower()) and variable.long_dims:
                _turn(variable, unit)
    clocks = [name for name in dataset.texts if _CLOCK.fullmatch(name)]
    numbers = (each for each in dataset.variables.values() if each.dims and each.units)
    if clocks and not any(names.is_time(each.name) or "since" in each.units.lower() for each in numbers):
        _as_seconds(dataset, clocks[0])
    return dataset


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

"""GRIB, editions 1 and 2, through xarray and cfgrib. A field is read when its time and its level are used."""

import atexit
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any

import numpy as np

from vtk_ocean.errors import FileError
from vtk_ocean.readers.dataset import Dataset
from vtk_ocean.readers.formats.extra import needed
from vtk_ocean.readers.formats.grib_fields import StoredField, stored_fields
from vtk_ocean.readers.formats.inputs import Input
from vtk_ocean.readers.formats.xarray import add_variables, quietly, reading

# The sea's parameters are found by WMO's numbers, since ecCodes names only some centres' editions of them.
PARAMETER_KEYS = {1: ("indicatorOfParameter",), 2: ("discipline", "parameterCategory", "parameterNumber")}
FIRST_LOCAL_TABLE = 128  # of edition 1
PARAMETERS = {  # by the numbers of code tables 2 and 4.2: a name, a unit and a standard name
    ((47,), (10, 1, 0)): ("current_direction", "degree", ""),  # the tables do not say if it is to or from
    ((48,), (10, 1, 1)): ("current_speed", "m s-1", "sea_water_speed"),
    ((49,), (10, 1, 2)): ("u", "m s-1", "eastward_sea_water_velocity"),
    ((50,), (10, 1, 3)): ("v", "m s-1", "northward_sea_water_velocity"),
    ((80,), (10, 3, 0), (10, 4, 15)): ("temperature", "K", "sea_water_temperature"),
    ((88,), (10, 4, 3)): ("salinity", "kg kg-1", "sea_water_salinity"),
}
ALONG_THE_GRID = {"u": "sea_water_x_velocity", "v": "sea_water_y_velocity"}
RELATIVE_TO_GRID = 8  # the flag, which ecCodes names only for some grids
ON_LONLAT_AXES = ("regular_ll", "regular_gg", "mercator")
VARIABLE_KEYS = ("cfVarName", "paramId", "typeOfLevel", "stepType", "md5GridSection")
PLACE_KEYS = ("validityDate", "validityTime", "level:float", "number", "directionNumber", "frequencyNumber")
OF_THE_DATA = ("values", "latitudes", "longitudes", "distinctLatitudes", "distinctLongitudes")
NO_DATA = float(np.finfo(np.float32).max)


def open_grib(file: Input) -> Dataset:
    xarray, guard = needed("xarray", file.name), partial(reading, file.name)
    needed("cfgrib", file.name)
    dataset = file.dataset({})
    with guard(), quietly():
        groups = _grouped(stored_fields(file.place), file.name)
        for number, fields in enumerate(groups, start=1):
            part = xarray.open_dataset(
                fields, engine="cfgrib", time_dims=["valid_time"], decode_cf=False, cache=False
            )
            part = _described(part)
            taken = [name for name in part.variables if _is_another(dataset, name, part)]
            part = part.rename({name: f"{name}_{number}" for name in taken})
            for variable in part.data_vars.values():
                variable.attrs["coordinates"] = " ".join(part.coords)
            add_variables(dataset, part, guard)
    if not groups:
        raise FileError(
            f"{file.name} holds no named field, nor a current at a depth. Choose another product."
        )
    return dataset


@dataclass(frozen=True, eq=False)
class _Field(Mapping[str, Any]):
    """What cfgrib takes for a message: ecCodes's keys, and some of ours in their place."""

    stored: StoredField
    ours: dict[str, Any] = field(default_factory=dict)

    def __getitem__(self, key: str) -> Any:
        if key in self.ours:
            return self.ours[key]
        if key not in OF_THE_DATA:
            return _header(self.stored)[key]
        message = _parsed(self.stored.message())
        message["missingValue"] = NO_DATA
        if key == "distinctLongitudes":  # which ecCodes sorts, whichever way the rows run
            return np.ravel(message["longitudes"])[: self["Nx"]]
        return message[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self.ours)

    def __len__(self) -> int:
        return len(self.ours)


@lru_cache(maxsize=4)
def _header(stored: StoredField) -> Any:
    return _parsed(stored.without_data())


atexit.register(_header.cache_clear)  # a message cannot be freed once its library has gone


def _parsed(content: bytes) -> Any:
    import cfgrib
    import eccodes

    return cfgrib.Message(eccodes.codes_new_from_message(content))


def _grouped(stored: list[StoredField], name: str) -> list[list[_Field]]:
    """The fields of each variable. Of two for one time and level, the later forecast's is kept."""
    groups: dict[tuple[Any, ...], dict[tuple[Any, ...], _Field]] = defaultdict(dict)
    for each in map(_Field, stored):
        each.ours.update(_parameter(each), missingValue=NO_DATA, dataType="fc", stepUnits=1)
        if each["typeOfLevel"] == "oceanSurface":  # ecCodes takes the depth 0 for a kind of level of its own
            each.ours.update({"typeOfLevel": "depthBelowSea", "level:float": 0.0})
        is_mean = each["cfVarName"] in ("u", "v") and "Layer" in each["typeOfLevel"]  # so at no one depth
        if each["paramId"] and not is_mean:
            _require_rows(each, name)
            group = groups["name" not in each.ours, *map(each.get, VARIABLE_KEYS)]
            place = tuple(map(each.get, PLACE_KEYS))
            group[place] = max(each, group.get(place, each), key=lambda f: (f["dataDate"], f["dataTime"]))
    return [list(groups[kind].values()) for kind in sorted(groups)]


def _parameter(field: _Field) -> dict[str, Any]:
    """Our keys for one of the sea's parameters. A flag of the grid says which way components point."""
    if field["edition"] == 1 and field["table2Version"] >= FIRST_LOCAL_TABLE:
        return {}
    numbers = tuple(field[f"{key}:int"] for key in PARAMETER_KEYS[field["edition"]])
    for known, (name, units, standard_name) in PARAMETERS.items():
        if numbers in known:
            follows_grid = field.get("resolutionAndComponentFlags", 0) & RELATIVE_TO_GRID
            if follows_grid and field["gridType"] not in ON_LONLAT_AXES:
                standard_name = ALONG_THE_GRID.get(name, standard_name)
            names = dict.fromkeys(("name", "shortName", "cfVarName"), name)
            return names | {"paramId": -1, "units": units, "cfName": standard_name}
    return {}


def _require_rows(field: _Field, name: str) -> None:
    """The orders of points that cfgrib or ecCodes would put in the wrong places."""
    is_turned = field.get("iScansNegatively") or not field.get("jScansPositively")
    if field.get("jPointsAreConsecutive") or (is_turned and field["gridType"] in ("lambert", "mercator")):
        raise FileError(
            f"{name} stores its points in the scanningMode {field['scanningMode']}, which is not read on a "
            f"{field['gridType']} grid. Convert it, as with wgrib2 -netcdf."
        )


def _described(part: Any) -> Any:
    """cfgrib marks only the atmosphere's levels as vertical."""
    part = part.set_coords([name for name in part.data_vars if "GRIB_paramId" not in part[name].attrs])
    (variable,) = part.data_vars.values()
    variable.attrs = {name: value for name, value in variable.attrs.items() if str(value) != "unknown"}
    kind = variable.attrs.get("GRIB_typeOfLevel", "")
    if kind == "depthBelowSea":
        part[kind].attrs = {"standard_name": "depth", "units": "m", "positive": "down"}
    elif kind in part.coords and part[kind].attrs["units"] == "1" and part[kind].values.any():
        part[kind].attrs = {"axis": "Z"}
    return part


def _is_another(dataset: Dataset, name: str, part: Any) -> bool:
    """Whether a name is taken by anything but the same coordinate."""
    known = dataset.variables.get(name)
    return known is not None and not (
        name in part.coords and np.array_equal(known.values(), part[name].values)
    )

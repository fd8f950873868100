"""A model's values and a log's, as the same quantity in the same unit.

A CTD measures in-situ temperature and practical salinity, and a model holds potential or conservative
temperature and perhaps absolute salinity. At 1,000 m that is a tenth of a degree, which is no model's error.
"""

from typing import NamedTuple

import numpy as np

from vtk_ocean.errors import SettingError
from vtk_ocean.model.tracks import Tracks
from vtk_ocean.readers.cf import units
from vtk_ocean.readers.fields.scalars.opening import kind_of
from vtk_ocean.readers.fields.scalars.source import FileScalar
from vtk_ocean.sampling.derived import DensitySource
from vtk_ocean.sampling.field import Field
from vtk_ocean.support.arrays import Floats
from vtk_ocean.tracks.columns import column_named

_USUAL_SALINITY = 35.16504  # g/kg. Being 5 off changes a temperature at 1,000 m by 0.003 degrees.


class Pair(NamedTuple):
    name: str
    unit: str
    observed: Floats | None  # None if the tracks do not have it
    modelled: Floats
    note: str = ""  # what was converted


def like_for_like(tracks: Tracks, field: Field, modelled: Floats, column: str | None) -> Pair:
    source = field.source
    quantity = source.quantity if isinstance(source, FileScalar) else None
    if column is None and isinstance(source, DensitySource):
        return _density(tracks, source, modelled)
    own = quantity if quantity in ("temperature", "salinity") else field.name
    name = own if column is None else column_named(tracks.columns, column, "column")
    if name not in tracks.columns:
        return Pair(name, field.units, None, modelled)
    pair = Pair(name, tracks.units[name], tracks.columns[name], modelled)
    if isinstance(source, FileScalar) and name == quantity == "temperature":
        return _temperature(tracks, pair, kind_of(source.variable))
    if isinstance(source, FileScalar) and name == quantity == "salinity":
        return _salinity(tracks, pair, kind_of(source.variable))
    if quantity in ("temperature", "salinity") or pair.unit == field.units:
        return pair
    if not (pair.unit and field.units):
        unstated = "The field" if pair.unit else f"The column {name}"
        return pair._replace(note=f"{unstated} states no unit, so {pair.unit or field.units} is assumed.")
    if (factor := units.factor(field.units, pair.unit)) is None:
        raise SettingError(
            f"The field is in {field.units}, and {name} in {pair.unit}, which do not convert. Choose another "
            "`column`."
        )
    return pair._replace(modelled=modelled * factor)


def _temperature(tracks: Tracks, pair: Pair, kind: str | None) -> Pair:
    if kind == "in-situ":
        return pair
    import gsw

    pressure, salinity = _pressure_and_salinity(tracks)
    salinity = np.where(np.isnan(salinity), _USUAL_SALINITY, salinity)
    conservative = pair.modelled if kind == "conservative" else gsw.CT_from_pt(salinity, pair.modelled)
    stated = f"{kind} temperature" if kind else "temperature, taken as potential,"
    return pair._replace(
        modelled=gsw.t_from_CT(salinity, conservative, pressure),
        note=f"The model's {stated} is converted to in-situ temperature, as it is measured.",
    )


def _salinity(tracks: Tracks, pair: Pair, kind: str | None) -> Pair:
    is_absolute = pair.unit == "g/kg"
    if (kind or "practical") == ("absolute" if is_absolute else "practical"):
        return pair
    import gsw

    where = _pressure_and_salinity(tracks)[0], tracks.column("lon"), tracks.column("lat")
    modelled = pair.modelled
    if kind == "reference":
        modelled = gsw.SP_from_SR(modelled)
    elif kind in ("absolute", "preformed"):
        modelled = (gsw.SP_from_SA if kind == "absolute" else gsw.SP_from_Sstar)(modelled, *where)
    return pair._replace(
        modelled=gsw.SA_from_SP(modelled, *where) if is_absolute else modelled,
        note=f"The model's salinity is converted to {'absolute' if is_absolute else 'practical'}, as logged.",
    )


def _density(tracks: Tracks, source: DensitySource, modelled: Floats) -> Pair:
    """A log's own density is usually in situ, and the field is potential density."""
    name = "sigma0" if source.is_anomaly else "potential_density"
    if not {"temperature", "salinity"} <= tracks.columns.keys():
        return Pair(name, source.units, None, modelled)
    import gsw

    pressure, salinity = _pressure_and_salinity(tracks)
    sigma = gsw.sigma0(salinity, gsw.CT_from_t(salinity, tracks.columns["temperature"], pressure))
    note = "The observed density is worked out from the logged temperature and salinity."
    return Pair(name, source.units, sigma + (0 if source.is_anomaly else 1000), modelled, note)


def _pressure_and_salinity(tracks: Tracks) -> tuple[Floats, Floats]:
    """In dbar, and as absolute salinity."""
    import gsw

    lon, lat, salinity = (tracks.column(name) for name in ("lon", "lat", "salinity"))
    pressure = gsw.p_from_z(-np.maximum(tracks.column("depth_m"), 0), lat)
    is_absolute = tracks.units.get("salinity") == "g/kg"
    return pressure, salinity if is_absolute else gsw.SA_from_SP(salinity, pressure, lon, lat)

"""Fields that are calculated from others, a time step at a time: the speed, and the density by TEOS-10."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from vtk_ocean.geo.regions import Region
from vtk_ocean.model.field import FieldSource, Levels
from vtk_ocean.model.grid import Grid
from vtk_ocean.sampling.field import Field
from vtk_ocean.sampling.level import Level

_LATITUDE_IF_NONE = 45.0  # for gravity, in data with no place on Earth


@dataclass(eq=False)
class DerivedSource(FieldSource):
    """It has the grid, levels and times of its `basis`."""

    basis: FieldSource

    def __post_init__(self) -> None:
        self.timeline, self.level_count = self.basis.timeline, self.basis.level_count
        self.stands_for = self.basis.stands_for

    @property
    def grid(self) -> Grid:  # type: ignore[override]
        return self.basis.grid

    @property
    def paths(self) -> list[Path]:
        parts = (part for part in vars(self).values() if isinstance(part, FieldSource))
        return list(dict.fromkeys(path for part in parts for path in part.paths))

    def levels_between(self, shallowest: float, deepest: float) -> slice:
        return self.basis.levels_between(shallowest, deepest)

    def cropped(self, region: Region) -> Self:
        return replace(self, basis=self.basis.cropped(region))


class SpeedSource(DerivedSource):
    """The size of a horizontal current."""

    name, label, units = "speed", "Speed", "m/s"

    def read(self, step: int, levels: slice = slice(None)) -> Levels:
        current = self.basis.read(step, levels)
        return current._replace(components=(np.hypot(*current.components),))


class BearingSource(DerivedSource):
    """A direction in degrees, as a sine and a cosine."""

    component_count = 2

    def read(self, step: int, levels: slice = slice(None)) -> Levels:
        stored = self.basis.read(step, levels)
        angle = np.radians(stored.components[0])
        return stored._replace(components=(np.sin(angle), np.cos(angle)))


class OfVector(Field, ABC):
    """A field that is found from an interpolated vector, since its own values do not interpolate."""

    @abstractmethod
    def _vector_source(self) -> FieldSource: ...

    @abstractmethod
    def _of(self, first: Any, second: Any) -> Any: ...

    def sample(self, *args: Any, **kwargs: Any) -> Any:
        return self._of(*self._vector.sample(*args, **kwargs))

    def at_depth(self, *args: Any, **kwargs: Any) -> Level:
        level = self._vector.at_depth(*args, **kwargs)
        return level._replace(values=self._of(*level.values))

    def under_columns(self, *args: Any, **kwargs: Any) -> Any:
        values, ends = self._vector.under_columns(*args, **kwargs)
        return self._of(*values)[None], ends

    def preload(self, *args: Any, **kwargs: Any) -> None:
        self._vector.preload(*args, **kwargs)

    @cached_property
    def _vector(self) -> Field:
        return Field(self._vector_source(), self._keep)


class Speed(OfVector):
    """It agrees with the arrows, also as a tide turns."""

    source: SpeedSource

    def _vector_source(self) -> FieldSource:
        return self.source.basis

    def _of(self, first: Any, second: Any) -> Any:
        return np.hypot(first, second)


class Bearing(OfVector):
    """Halfway from 350° to 10° is north, not south."""

    def _vector_source(self) -> FieldSource:
        return BearingSource(self.source)

    def _of(self, first: Any, second: Any) -> Any:
        return np.degrees(np.arctan2(first, second)) % 360


def field_of(source: FieldSource) -> Field:
    """What samples a source of one component."""
    if re.search(
        r"direction|heading|bearing|phase", f"{source.name} {source.label}", re.IGNORECASE
    ) and re.match(r"°$|deg(ree)?s?([ _]t(rue)?)?$", source.units, re.IGNORECASE):
        return Bearing(source)
    return Speed(source) if isinstance(source, SpeedSource) else Field(source)


@dataclass(eq=False)
class DensitySource(DerivedSource):
    """Potential density at the surface's pressure. The basis is the temperature."""

    salinity: FieldSource
    temperature_kind: str  # potential, conservative or in-situ
    salinity_kind: str  # practical, absolute, preformed or reference
    is_anomaly: bool = False  # less 1000 kg/m³

    units = "kg/m³"

    def __post_init__(self) -> None:
        super().__post_init__()
        self.name = "sigma0" if self.is_anomaly else "density"
        self.label = "Potential density" + " anomaly" * self.is_anomaly

    def cropped(self, region: Region) -> Self:
        return replace(self, basis=self.basis.cropped(region), salinity=self.salinity.cropped(region))

    def read(self, step: int, levels: slice = slice(None)) -> Levels:
        warmth, (salt,) = self.basis.read(step, levels), self.salinity.read(step, levels).components
        lon, lat = self.grid.places()
        density = np.full(salt.shape, np.nan, np.float32)
        for level, temperature in enumerate(warmth.components[0]):
            wet = np.isfinite(temperature + salt[level])
            depth = np.broadcast_to(warmth.depth[level], wet.shape)[wet]
            density[level][wet] = self._at(temperature[wet], salt[level][wet], depth, lon[wet], lat[wet])
        return warmth._replace(components=(density,))

    def _at(self, temperature: Any, salinity: Any, depth: Any, lon: Any, lat: Any) -> Any:
        import gsw

        on_earth, salinity = self.grid.geographic, np.maximum(salinity, 0)
        pressure = gsw.p_from_z(-np.maximum(depth, 0), lat if on_earth else _LATITUDE_IF_NONE)
        if self.salinity_kind == "practical":
            salinity = gsw.SA_from_SP(salinity, pressure, lon, lat) if on_earth else gsw.SR_from_SP(salinity)
        elif self.salinity_kind == "reference" and on_earth:
            salinity = gsw.SA_from_SP(gsw.SP_from_SR(salinity), pressure, lon, lat)
        elif self.salinity_kind == "preformed" and on_earth:
            salinity = gsw.SA_from_Sstar(salinity, pressure, lon, lat)
        if self.temperature_kind == "potential":
            temperature = gsw.CT_from_pt(salinity, temperature)
        elif self.temperature_kind == "in-situ":
            temperature = gsw.CT_from_t(salinity, temperature, pressure)
        return gsw.sigma0(salinity, temperature) + (0 if self.is_anomaly else 1000)

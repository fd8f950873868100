"""A section's numbers, as its files and its figure take them."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vtk_ocean.geo.frame import wrap_longitude
from vtk_ocean.geo.timeline import Timeline
from vtk_ocean.sampling.sections.line import Line
from vtk_ocean.support.arrays import Floats

Elevations = Callable[[Floats, Floats], Floats]  # metres up from sea level, of longitudes and latitudes


@dataclass(frozen=True, eq=False, repr=False)
class SectionTable:
    name: str
    label: str
    units: str
    timeline: Timeline
    time: float  # seconds on it
    line: Line
    depth: Floats
    values: Floats
    seabed: Floats
    area: float
    along: Floats | None
    transport: float | None
    surroundings: Elevations  # for the map. With no seabed, land is inf, and sea of unknown depth -inf.
    inputs: tuple[Path, ...]  # the files that an output must not replace

    @property
    def distance(self) -> Floats:
        return self.line.distance

    @property
    def lon(self) -> Floats:
        return wrap_longitude(self.line.lon) if self.line.geographic else self.line.lon

    @property
    def lat(self) -> Floats:
        return self.line.lat

    @property
    def across(self) -> Floats | None:
        return None if self.along is None else self.values

    @property
    def coverage(self) -> float:
        """The share of the water down to the seabed for which there is data; NaN if that is not known."""
        water = np.maximum(self.seabed, 0)
        return min(self.area / float(np.diff(self.distance) @ (water[1:] + water[:-1]) / 2), 1.0)

    @property
    def date(self) -> str:
        return "" if self.timeline.is_steady else self.timeline.label(self.time)

    def transport_in_words(self) -> str:
        assert self.transport is not None
        is_large = abs(self.transport) >= 1e4
        amount = f"{self.transport / 1e6:.3g} Sv" if is_large else f"{self.transport:.4g} m³/s"
        part = f", in the {self.coverage:.0%} of the section that has data" if self.coverage < 0.98 else ""
        part = f", down to {self.depth[-1]:.4g} m at most" if np.isnan(self.coverage) else part
        return f"Transport to the right: {amount}{part}"

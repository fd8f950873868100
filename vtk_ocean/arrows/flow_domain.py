"""The currents and the seabed in one scene: where an arrow may be, and what the flow is there."""

from copy import copy
from functools import cached_property
from typing import Self

import numpy as np

from vtk_ocean.errors import SettingError
from vtk_ocean.geo.between_frames import moved_bounds, on_same_map
from vtk_ocean.geo.frame import Frame
from vtk_ocean.model.alignment import bounds_in, shared_bounds
from vtk_ocean.model.dem import Dem
from vtk_ocean.model.field import Levels
from vtk_ocean.sampling.currents import Currents
from vtk_ocean.support.arrays import Floats

_SPREAD_SIDE = 128


class FlowDomain:
    """The water that has both currents and, if there is a `dem`, a seabed. `frame` is the scene's."""

    def __init__(self, currents: Currents, frame: Frame, dem: Dem | None) -> None:
        self.currents, self.frame, self.dem = currents, frame, dem
        self._source: FlowDomain | None = None  # the one that this was moved from
        self.bounds = bounds_in(frame, currents.source.grid)
        if dem is not None:
            self.bounds = shared_bounds(frame, self.bounds, dem.bounds)
            if currents.source.grid.geographic and not dem.height_range[0] < 0:
                raise SettingError(
                    "The bathymetry has no water for the currents to flow in. Choose a `region` with some "
                    "sea or, if the file holds depths, give `positive='down'`."
                )

    def in_frame(self, frame: Frame) -> Self:
        """The same water in another frame of its map. Nothing is read or projected again."""
        if frame == self.frame:
            return self
        other = copy(self)
        other.frame, other.dem = frame, self.dem and self.dem.in_frame(frame)
        other.bounds = moved_bounds(self.frame, frame, self.bounds)
        other.spread, other.top, other.cell = (
            on_same_map(self.frame, frame, *self.spread),
            self.top,
            self.cell,
        )
        other._source = self._source or self
        return other

    @cached_property
    def top(self) -> Levels:
        """The top level at the first time."""
        return self.currents.source.read(0, slice(0, 1))

    @cached_property
    def spread(self) -> tuple[Floats, Floats]:
        """Scene x and y of an even spread of places, from which defaults are chosen."""
        x0, x1, y0, y1 = self.bounds
        along = (np.arange(_SPREAD_SIDE) + 0.5) / _SPREAD_SIDE
        x, y = np.meshgrid(x0 + along * (x1 - x0), y0 + along * (y1 - y0))
        return x.ravel(), y.ravel()

    @property
    def area(self) -> float:
        """Of the bounds, in the scene."""
        x0, x1, y0, y1 = self.bounds
        return (x1 - x0) * (y1 - y0)

    @cached_property
    def cell(self) -> float:
        """About the size of the currents' cells, in the scene."""
        x0, x1, y0, y1 = bounds_in(self.frame, self.currents.source.grid)
        return float(np.sqrt((x1 - x0) * (y1 - y0) / np.prod(self.currents.source.grid.shape)))

    @cached_property
    def deepest(self) -> float:
        """The depth to which the data reaches."""
        if self._source is not None:
            return self._source.deepest
        source = self.currents.source
        return float(np.nanmax(source.read(0, slice(source.level_count - 1, None)).depth))

    @property
    def is_sea(self) -> bool:
        """Whether z = 0 is a sea's surface, which plain vectors don't have."""
        return self.dem is not None or self.currents.source.grid.geographic

    @cached_property
    def typical_depth(self) -> float:
        """The median depth to which there is both water and data."""
        bed = self.bed_depth(*self.spread) if self.has_bed else np.empty(0)
        return min(self.deepest, float(np.median(bed[bed > 0]))) if (bed > 0).any() else self.deepest

    @property
    def has_bed(self) -> bool:
        return self.dem is not None or self.top.floor is not None

    def bed_depth(self, x: Floats, y: Floats) -> Floats:
        """By the DEM or, with none, by the model's own seabed."""
        if self.dem is not None:
            return -self.dem.height_at(x, y)
        if self.top.floor is None:
            raise SettingError(
                "`above_bed` needs a seabed, and these currents have none. Give the bathymetry too."
            )
        return self.currents.between_nodes(self.top.floor, *self.frame.to_lonlat(x, y))

    def velocity(self, lon: Floats, lat: Floats, depth: Floats | None, time: float) -> Floats:
        """Rows of true east, north and up in m/s; NaN where there is no data.

        Files and VTK's pipeline belong to one thread, which must `preload` the currents before others ask.
        """
        east, north = self.currents.sample(lon, lat, depth, time, hold=True)
        upward = self.currents.upward
        up = np.zeros_like(east) if upward is None else upward.sample(lon, lat, depth, time, hold=True)
        return np.array([east, north, np.nan_to_num(up)])

"""Any variable at any place, depth and time."""

from collections.abc import Iterator
from functools import cached_property, partial
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from vtk_ocean.errors import SettingError
from vtk_ocean.geo.regions import Region
from vtk_ocean.geo.timeline import Timeline, When
from vtk_ocean.model.field import FieldSource
from vtk_ocean.sampling.arguments import depth_or_top, flattened, seconds_on
from vtk_ocean.sampling.cell_index import index_cells
from vtk_ocean.sampling.interpolation import TOP, StepValues, interpolate
from vtk_ocean.sampling.level import Level, on_nodes
from vtk_ocean.sampling.point_location import CellIndex
from vtk_ocean.sampling.reach import NO_OPEN_WATER, top_is_surface
from vtk_ocean.sampling.search_plane import SearchPlane, search_plane_for
from vtk_ocean.sampling.sections.held import held_values
from vtk_ocean.sampling.sections.sampling import sample_section
from vtk_ocean.sampling.sections.section import Section
from vtk_ocean.sampling.step_cache import StepCache
from vtk_ocean.support.arrays import Bools, Floats, Ints
from vtk_ocean.support.chunks import parts
from vtk_ocean.support.jit import in_threads
from vtk_ocean.support.notices import warn


class Prepared(NamedTuple):
    """What kernels need of a field."""

    plane: SearchPlane
    cells: CellIndex
    cache: StepCache


class Field:
    """A variable of one or more components, on any grid, levels and times, read on demand.

    It is linear between nodes, levels and time steps. Places are WGS 84 degrees or, for data with no
    geographic reference, its own x and y in metres.

    Parameters
    ----------
    source
        What reads its time steps.
    keep
        How many of the time steps that were used last stay in memory.

    Examples
    --------
    >>> currents = vo.read_currents("data/more_currents.nc")
    >>> isinstance(currents, vo.Field), currents.units
    (True, 'm/s')
    """

    def __init__(self, source: FieldSource, keep: int = 3) -> None:
        self.source = source
        self._keep = keep

    def __repr__(self) -> str:
        steps, nodes = self.timeline.steps, " x ".join(map(str, self.source.grid.shape))
        times = f"{len(steps)} steps from {self.timeline.label(steps[0])} to {self.timeline.label(steps[-1])}"
        return f"<{type(self).__name__}: {nodes} nodes, {self.source.level_count} levels, {times}>"

    @property
    def name(self) -> str:
        """What the variable is called."""
        return self.source.name

    @property
    def units(self) -> str:
        """The unit of what `sample` gives."""
        return self.source.units

    @property
    def timeline(self) -> Timeline:
        """The time steps, in seconds from the first, and their dates."""
        return self.source.timeline

    @cached_property
    def top_is_surface(self) -> bool:
        """Whether the top level stands for the surface. It does not if the file holds only deeper ones."""
        return top_is_surface(self.source.read(0, slice(0, 2)), self.source.stands_for)

    def cropped(self, region: Region, keep: int | None = None) -> Self:
        """The part that covers a region.

        Parameters
        ----------
        region : (west, east, south, north)
            In degrees. It may cross the date line.
        keep : int, optional
            How many time steps it keeps in memory. By default, as many as this one.

        Returns
        -------
        Field
            Of the same kind.

        Examples
        --------
        >>> currents = vo.read_currents("data/more_currents.nc")
        >>> part = currents.cropped((4.5, 5.2, 62.6, 63.1))
        >>> bool(np.isnan(part.sample(3.0, 62.9)[0]))
        True
        """
        return type(self)(self.source.cropped(region), keep or self._keep)

    def sample(
        self,
        lon: ArrayLike,
        lat: ArrayLike,
        depth: ArrayLike | None = None,
        time: When | ArrayLike | None = None,
        hold: bool = False,
    ) -> Any:
        """The values at some places, depths and times.

        Parameters
        ----------
        lon, lat : array_like
            WGS 84 degrees.
        depth : array_like, optional
            Metres below the surface. By default, the top level.
        time : array_like of float, str or date, optional
            Seconds from the first step, which is the default, or dates in UTC. All four are broadcast.
        hold : bool, default False
            Outside the data's times, and in a gap between them, use the nearest step. Otherwise there is no
            data from half a step on. Data with one step is steady.

        Returns
        -------
        ndarray, or a tuple of one for each component
            In `units`, and of currents towards the east and the north; NaN where there is no data.

        Examples
        --------
        >>> currents = vo.read_currents("data/more_currents.nc")
        >>> east, north = currents.sample([4.8, 4.9], 62.9, depth=50)
        >>> east.shape
        (2,)
        """
        seconds = seconds_on(self.timeline, time)
        shape, (lon, lat, depths, times) = flattened(lon, lat, depth_or_top(depth), seconds)
        x, y = self._plane.place(lon, lat)
        values = np.full((self.source.component_count, len(x)), np.nan)
        levels = self._levels_for(depth)
        for before, after, later, these in self._by_interval(times, hold):
            steps = self._steps(before, after, levels)
            values[:, these] = self._interpolated(*steps, x[these], y[these], depths[these], later)
        components: list[Floats] = list(values)
        if self.source.is_vector:
            components[:2] = self._plane.true_vectors(lon, lat, *components[:2])
        shaped = tuple(component.reshape(shape)[()] for component in components)
        return shaped[0] if len(shaped) == 1 else shaped

    def at_depth(self, depth: float, time: When | None = None, hold: bool = False) -> Level:
        """A slice on the field's own nodes, as for a map.

        Parameters
        ----------
        depth : float
            Metres below the surface.
        time : float, str or date, optional
            Seconds from the first step, which is the default, or a date in UTC.
        hold : bool, default False
            At a time that has no data, use the nearest step.

        Returns
        -------
        lon, lat, values : ndarray
            In the grid's shape. The values are those that `sample` gives there.

        Examples
        --------
        >>> lon, lat, warmth = vo.read_field("data/more_water.nc", "temperature").at_depth(120)
        >>> warmth.shape
        (251, 401)
        """
        if np.ndim(depth) or not np.isfinite(flattened(depth)[1][0][0]):
            raise SettingError(f"depth must be one finite number of metres, not {depth!r}.")
        (lon, lat), levels = self.source.grid.places(), self._cache.levels_for(np.array([depth], float))
        values = np.full((self.source.component_count, lon.size), np.nan)
        for before, after, later, _ in self._by_interval(np.array([self.timeline.seconds(time)]), hold):
            steps = self._cache.get(before, levels), self._cache.get(after, levels)
            values = on_nodes(*steps, later[0], float(depth))
        if self.source.is_vector:
            values[:2] = self._plane.true_vectors(lon.ravel(), lat.ravel(), *values[:2])
        shaped = tuple(values.reshape(-1, *lon.shape))
        return Level(lon.copy(), lat.copy(), shaped[0] if len(shaped) == 1 else shaped)

    def section(
        self, points: Any, time: When | None = None, seabed: Any = None, hold: bool = False
    ) -> Section:
        """The values under a line, from the surface down. Of currents, the flow through it and the transport.

        Parameters
        ----------
        points : sequence of (lon, lat), Route or Track
            WGS 84 degrees, which geodesics join.
        time : float, str or date, optional
            Seconds from the first step, which is the default, or a date in UTC.
        seabed : pyvista.ImageData, optional
            What `read_bathymetry` gives. The section ends at it; by default, at the model's own seabed.
        hold : bool, default False
            At a time that has no data, use the nearest step.

        Returns
        -------
        Section

        Examples
        --------
        >>> water = vo.read_field("data/more_water.nc", "temperature")
        >>> water.section([(4.0, 63.2), (5.2, 62.5)])
        <Section of temperature: 99.11 km, to 300 m>
        """
        return sample_section(self, points, time, seabed, hold)

    def preload(self, depth: Floats | None, time: float) -> None:
        """Read what `sample` needs for some depths at one time, so that other threads can then call it."""
        self._steps(*self.timeline.around(time)[:2], self._levels_for(depth))

    def between_nodes(self, values: Floats, lon: ArrayLike, lat: ArrayLike) -> Floats:
        """Interpolate a quantity that has one value at each node, such as the model's water depth."""
        shape, (lon, lat, depth, later) = flattened(lon, lat, TOP, 0.0)
        nodes, unused = values.astype(np.float32).reshape(1, -1, 1), np.empty(0)
        data = StepValues(nodes, unused, unused, (0,), NO_OPEN_WATER, False).on_top()
        return self._interpolated(data, data, *self._plane.place(lon, lat), depth, later).reshape(shape)

    def under_columns(self, lon: Floats, lat: Floats, depth: Floats, time: float) -> tuple[Floats, Floats]:
        """Values (components, points) with each column's last held downwards, and where the data ends."""
        return held_values(self, lon, lat, depth, time)

    def top_depth(self, lon: Floats, lat: Floats) -> Floats:
        """The depth that the top level stands for at some places: 0, or where it lies at the first time."""
        depth = np.zeros(1) if self.top_is_surface else self._top_depths
        return (
            np.full(len(lon), depth.item())
            if depth.size == 1
            else np.nan_to_num(self.between_nodes(depth, lon, lat))
        )

    def within_times(self, start: Floats, end: Floats, hold: bool) -> Bools:
        """Whether there is data all the way between pairs of times. If not, the user is told."""
        reached = self.timeline.last_with_data(start, end)
        if not (within := reached == end).all():
            self._tell_lack(np.where(np.isnan(reached), start, reached)[~within][0], hold)
        return within

    @property
    def prepared(self) -> Prepared:
        """Its grid and its time steps, for kernels."""
        return Prepared(self._plane, self._index, self._cache)

    @cached_property
    def _top_depths(self) -> Floats:
        return self.source.read(0, slice(1)).depth

    @cached_property
    def _plane(self) -> SearchPlane:
        return search_plane_for(self.source.grid)

    @cached_property
    def _index(self) -> CellIndex:
        return index_cells(self.source.grid, self._plane)

    @cached_property
    def _cache(self) -> StepCache:
        return StepCache(self.source, self._plane if self.source.is_vector else None, self._keep)

    def _levels_for(self, depth: ArrayLike | None) -> range | None:
        return None if depth is None else self._cache.levels_for(np.asarray(depth, float))

    def _steps(self, before: int, after: int, levels: range | None) -> tuple[StepValues, StepValues]:
        """Two time steps, with some levels or else with the top one alone."""
        if levels is None:
            return self._cache.get(before, range(1)).on_top(), self._cache.get(after, range(1)).on_top()
        return self._cache.get(before, levels), self._cache.get(after, levels)

    def _interpolated(
        self, before: StepValues, after: StepValues, x: Floats, y: Floats, depth: Floats, later: Floats
    ) -> Floats:
        """Values (components, points) at places in the search plane. `later` is the weight of `after`."""
        index, values = self._index, np.empty((len(before.components), len(x)))
        in_threads(partial(interpolate, index, before, after, x, y, depth, later, values), parts(len(x)))
        return values

    def _tell_lack(self, time: float, hold: bool) -> None:
        outcome = (
            "so the nearest step is held."
            if hold
            else "so there are no values. `hold=True` uses the nearest step."
        )
        warn(f"{self.timeline.lack_at(time)}, {outcome}", once_for=self.timeline)

    def _by_interval(self, time: Floats, hold: bool) -> Iterator[tuple[int, int, Floats, slice | Ints]]:
        """Group points by the steps around their time. Gives those, the second's weights, and the points."""
        if not time.size:
            return
        timeline, is_one_time = self.timeline, time.min() == time.max()
        asked = time[:1] if is_one_time else time
        known = timeline.has_data(asked)
        if not known.all():
            self._tell_lack(asked[~known][0], hold)
        place = np.interp(timeline.held(asked), timeline.steps, np.arange(len(timeline.steps)))
        chosen = np.flatnonzero(known | hold)
        if not chosen.size:
            return
        order = chosen[np.argsort(place[chosen])]
        for these in np.split(order, np.flatnonzero(np.diff(np.floor(place[order]))) + 1):
            before, after = int(place[these[0]]), int(np.ceil(place[these[-1]]))
            if is_one_time:
                yield before, after, np.full(len(time), place[0] - before), slice(None)
            else:
                yield before, after, place[these] - before, these

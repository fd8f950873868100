"""Currents at any place, depth and time, and where they carry things."""

from functools import partial
from typing import Self, Unpack

import numpy as np
from numpy.typing import ArrayLike

from vtk_ocean.errors import SettingError
from vtk_ocean.geo.regions import Region
from vtk_ocean.geo.timeline import When
from vtk_ocean.model.field import FieldSource
from vtk_ocean.sampling.advection import Flow, Particles, advect_rk4
from vtk_ocean.sampling.arguments import MAX_STEPS, Span, depth_or_top, flattened, seconds_on, span_in_seconds
from vtk_ocean.sampling.drift.job import DriftJob, DriftTracks
from vtk_ocean.sampling.field import Field
from vtk_ocean.sampling.intervals import intervals
from vtk_ocean.sampling.wet_boxes import among_wet_nodes
from vtk_ocean.settings.cluster import ClusterSettings
from vtk_ocean.settings.describe import lists_settings
from vtk_ocean.settings.drift import ParticleDriftSettings, ParticleSettings
from vtk_ocean.settings.keywords import ParticleKeywords
from vtk_ocean.support.arrays import Bools, Floats
from vtk_ocean.support.chunks import parts
from vtk_ocean.support.jit import in_threads


class Currents(Field):
    """A field of two components: the current towards true east and north, in m/s. `read_currents` gives it.

    Parameters
    ----------
    source, keep
        As for `Field`.
    upward : Field, optional
        The vertical velocity, in m/s.

    Examples
    --------
    >>> currents = vo.read_currents("data/more_currents.nc")
    >>> currents.timeline.steps.tolist()
    [0.0, 3600.0, 7200.0]
    """

    def __init__(self, source: FieldSource, keep: int = 3, upward: Field | None = None) -> None:
        super().__init__(source, keep)
        self.upward = upward

    def cropped(self, region: Region, keep: int | None = None) -> Self:
        part = super().cropped(region, keep)
        part.upward = self.upward and self.upward.cropped(region, keep)
        return part

    def advect(
        self,
        lon: ArrayLike,
        lat: ArrayLike,
        duration: Span,
        step: Span = 600.0,
        depth: ArrayLike | None = None,
        start: When | ArrayLike | None = None,
        hold: bool = False,
    ) -> tuple[Floats, Floats]:
        """Where the water carries particles, by RK4. They keep their depth.

        Parameters
        ----------
        lon, lat : array_like
            Where they start, in WGS 84 degrees.
        duration : float or timedelta
            Seconds; negative to go back in time.
        step : float or timedelta, default 600
            Seconds of an RK4 step. Steps are cut at the data's own time steps too.
        depth : array_like, optional
            Metres below the surface. By default, the top level.
        start : array_like of float, str or date, optional
            Seconds from the first step, which is the default, or dates in UTC.
        hold : bool, default False
            As for `sample`.

        Returns
        -------
        lon, lat : ndarray
            NaN for one that meets land, a gap or the data's edge, in space or in time. Longitudes do not
            jump at the date line.

        Examples
        --------
        >>> currents = vo.read_currents("data/more_currents.nc")
        >>> lon, lat = currents.advect(4.8, 62.9, duration=7200, depth=30)
        >>> print(f"{lon:.3f} {lat:.3f}")
        4.827 62.912
        """
        duration, step = span_in_seconds("duration", duration), span_in_seconds("step", step)
        if step <= 0 or abs(duration) > MAX_STEPS * step:
            raise SettingError(
                f"step must be positive seconds, and give at most {MAX_STEPS:,} steps, not {step!r}."
            )
        begin = seconds_on(self.timeline, start)
        end = begin + duration
        in_time = self.within_times(begin, end, hold)
        lon, lat, lost = self.carried(lon, lat, depth, begin, np.where(in_time | hold, end, begin), step)
        lat = np.clip(lat, -90, 90) if self.source.grid.geographic else lat
        lost = lost | ~(in_time | hold)
        return np.where(lost, np.nan, lon)[()], np.where(lost, np.nan, lat)[()]

    @lists_settings(ParticleSettings)
    def drift(
        self,
        lon: ArrayLike,
        lat: ArrayLike,
        duration: Span,
        depth: ArrayLike | None = None,
        start: When | ArrayLike | None = None,
        step: Span = 600.0,
        every: Span = 3600.0,
        memory: float = 2.0,
        scheduler: str | None = None,
        workers: int | None = None,
        **settings: Unpack[ParticleKeywords],
    ) -> DriftTracks:
        """The tracks of particles that the water carries, up and down too if there is an `upward` velocity.

        Parameters
        ----------
        lon, lat : array_like
            Where they start, in WGS 84 degrees. They are broadcast with `depth` and `start`.
        duration : float or timedelta
            Seconds; negative to go back in time.
        depth : array_like, optional
            Metres below the surface. By default, the top level.
        start : array_like of float, str or date, optional
            Seconds from the first step, or dates in UTC. By default the first step or, backwards, the last.
        step : float or timedelta, default 600
            Seconds of an RK4 step. Steps are cut at the data's time steps and at the rows too.
        every : float or timedelta, default 3600
            Seconds between a track's rows. Its end is a row too.
        memory : float, default 2
            The budget in GB. Tracks that would not fit are refused.
        scheduler : str, optional
            The address of a Dask scheduler, whose workers share the particles.
        workers : int, optional
            Or a number of processes on this machine.

        Returns
        -------
        Tracks
            A `Track` for each particle, with `time_s` from its release, `lon`, `lat`, `depth_m` and a `fate`.
            The sequence also has `fates`, `ends` and `save(path)`.

        Examples
        --------
        >>> currents = vo.read_currents("data/more_currents.nc")
        >>> track = currents.drift(4.8, 62.9, duration=7200, depth=30)[0]
        >>> print(track.fate, track["time_s"], f"{track.lon[-1]:.3f} {track.lat[-1]:.3f}")
        adrift [   0. 3600. 7200.] 4.827 62.912
        """
        step, every = span_in_seconds("step", step), span_in_seconds("every", every)
        particles = ParticleSettings().changed(**settings).values()
        chosen = ParticleDriftSettings(step=step, every=every, memory=memory, **particles)
        job = DriftJob(
            self, self.upward, lon, lat, depth, start, span_in_seconds("duration", duration), chosen
        )
        return job.tracks(chosen.memory, ClusterSettings(scheduler=scheduler, workers=workers))

    def carried(
        self, lon: ArrayLike, lat: ArrayLike, depth: ArrayLike | None, start: ArrayLike, end: ArrayLike,
        step: ArrayLike, pace: float = 1.0,
    ) -> tuple[Floats, Floats, Bools]:  # fmt: skip
        """What `advect` and the arrows share. Each particle has its own start, end and step, in seconds.

        Gives the places, and which particles were ever without data. Those wait until there is some again.
        At times with no data, the nearest step is held.
        """
        shape, (lon, lat, at, time, end, step) = flattened(lon, lat, depth_or_top(depth), start, end, step)
        x, y = self._plane.place(lon.copy(), lat.copy())
        lost, levels = np.zeros(len(x), bool), self._levels_for(depth)
        particles = x, y, at, time.copy(), end, step, lost
        chunks = [Particles._make(array[part] for array in particles) for part in parts(len(x))]
        for before, after, interval in intervals(self.timeline, time, end, float(pace)):
            steps = self._steps(before, after, levels)
            in_threads(partial(advect_rk4, Flow(self._index, *steps), interval), chunks)
        lon, lat = self._plane.lonlat(x, y, lon)
        return lon.reshape(shape), lat.reshape(shape), lost.reshape(shape)

    def preload(self, depth: Floats | None, time: float) -> None:
        super().preload(depth, time)
        if self.upward is not None:
            self.upward.preload(depth, time)

    def surely_covers(
        self, lon: Floats, lat: Floats, half: Floats, depth: Floats | None, time: float
    ) -> Bools:
        """A quick test for data all over boxes with `half` sides (2, n). Where it is False, ask `sample`."""
        if depth is not None:
            return np.zeros(len(lon), bool)
        before, after = self._steps(*self.timeline.around(time)[:2], None)
        return among_wet_nodes(self._index, before.values[0], after.values[0], lon, lat, half)

"""The tracks of one batch of particles. A particle's track does not depend on which others are in it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vtk_ocean.model.tracks import Tracks
from vtk_ocean.sampling.advection import Flow, Upward
from vtk_ocean.sampling.drift.fates import ADRIFT, FATES, NO_DATA, fates_of, land_of
from vtk_ocean.sampling.drift.floor import SEABED
from vtk_ocean.sampling.drift.flows import Flows
from vtk_ocean.sampling.drift.particles import Drifters, Motion
from vtk_ocean.sampling.drift.release import Release
from vtk_ocean.sampling.drift.seabed import Seabed
from vtk_ocean.sampling.drift.short_step import fixed_flow, take_short_steps
from vtk_ocean.sampling.drift.step import NO_UPWARD, take_step
from vtk_ocean.sampling.field import Field
from vtk_ocean.sampling.interpolation import TOP
from vtk_ocean.sampling.intervals import Interval, intervals
from vtk_ocean.sampling.landfall import CLEAR
from vtk_ocean.settings.drift import DriftSettings
from vtk_ocean.support.arrays import Bools, Floats, Ints
from vtk_ocean.support.chunks import parts
from vtk_ocean.support.jit import in_threads
from vtk_ocean.support.notices import warn

COLUMNS = {"time_s": np.float64, "lon": np.float64, "lat": np.float64, "depth_m": np.float32}
_LACKS_UPWARD = (
    "Some tracks end as no-data where there are currents, but no vertical velocity. Give `keep_depth` to "
    "drift without it."
)


@dataclass(frozen=True)
class Drift:
    """What all particles of a release share."""

    currents: Field
    upward: Field | None  # None if they keep their depth
    seabed: Seabed | None
    duration: float
    settings: DriftSettings

    @property
    def most_rows(self) -> int:
        return int(np.ceil(abs(self.duration) / self.settings.every - 1e-9)) + 1

    @cached_property
    def land(self) -> Bools:
        return land_of(self.currents)

    def tracks(self, batch: tuple[int, Release]) -> Tracks:
        """Of some particles, the first of which has this number."""
        return _Batch(self, *batch).run()


class _Batch:
    def __init__(self, drift: Drift, first: int, release: Release) -> None:
        self._drift, self._plane, count = drift, drift.currents.prepared.plane, len(release.lon)
        x, y = self._plane.place(release.lon, release.lat)
        self._order = _neighbours_together(x, y)
        self._release = release = release.part(self._order)
        depth = release.depth.copy()
        if drift.upward is not None:
            depth = self._in_metres(depth, release.lon, release.lat)
        self._drifters = Drifters(
            x[self._order], y[self._order], depth, release.start.copy(), release.start.copy(),
            np.full(count, CLEAR), first + self._order, np.zeros(count, np.int64),
            np.zeros((count, 2), np.int32),
        )  # fmt: skip
        self._way, self._end = np.copysign(1.0, drift.duration), release.start + drift.duration
        self._fates = np.full(count, ADRIFT)
        if not drift.settings.hold:
            within = drift.currents.timeline.last_with_data(release.start, self._end)
            self._fates[within != self._end] = NO_DATA
            self._end = np.where(np.isnan(within), release.start, within)
        self._rows = np.empty((4, drift.most_rows, count))  # x, y, depth and time
        self._counts, self._is_open = np.zeros(count, np.int64), np.ones(count, bool)

    def run(self) -> Tracks:
        drift, drifters = self._drift, self._drifters
        flows = Flows(drift.currents, drift.upward, drift.settings.step)
        self._record(np.arange(len(drifters.x)))
        for before, after, interval in intervals(
            drift.currents.timeline, drifters.time.copy(), self._end, 1.0
        ):
            while (due := self._due(interval)).size:
                flow, upward = flows.between(before, after, drifters.depth[due])
                last = None if drift.seabed is None else [values[due] for values in drifters[:4]]
                self._step(flow, upward, interval, due)
                if drift.seabed is not None and last is not None:
                    self._meet_seabed(drift.seabed, due, *last)
                is_stopped = drifters.obstacle[due] != CLEAR
                if (stopped := due[is_stopped]).size:
                    these = Drifters._make(array[stopped] for array in drifters)
                    self._fates[stopped] = fates_of(drift.currents, drift.land, flow, these)
                    self._is_open[stopped] = False
                    has_moved = these.time != self._rows[3, self._counts[stopped] - 1, stopped]
                    self._record(stopped[has_moved])
                self._record(due[~is_stopped & (drifters.time[due] == drifters.until[due])])
        if (drifters.obstacle == NO_UPWARD).any():
            warn(_LACKS_UPWARD, once_for=drift)
        return self._tracks()

    def _step(self, flow: Flow, upward: Upward | None, interval: Interval, due: Ints) -> None:
        settings, drifters, fixed = self._drift.settings, self._drifters, fixed_flow(flow, upward)
        plane = self._plane.curvature, flow.cells.in_degrees
        motion = Motion(settings.step, settings.diffusivity, settings.seed, *plane)

        def move(part: slice) -> None:
            these = take_short_steps(fixed, interval, motion, drifters, due[part]) if fixed else due[part]
            if these.size:
                take_step(flow, upward, interval, motion, drifters, these)

        in_threads(move, parts(len(due)))

    def _due(self, interval: Interval) -> Ints:
        time = self._way * self._drifters.time
        return np.flatnonzero(self._is_open & (time < self._way * interval.exit))

    def _record(self, which: Ints) -> None:
        """Give some particles a row, and the time of their next."""
        counts, drifters, end = self._counts[which], self._drifters, self._end[which]
        places = counts * len(self._counts) + which
        for rows, values in zip(self._rows, drifters, strict=False):
            rows.ravel()[places] = values[which]
        self._counts[which] = counts = counts + 1
        until = self._release.start[which] + self._way * self._drift.settings.every * counts
        is_last = (counts >= self._drift.most_rows - 1) | (self._way * until >= self._way * end)
        drifters.until[which] = np.where(is_last, end, until)
        self._is_open[which] &= drifters.time[which] != end

    def _meet_seabed(
        self, dem: Seabed, which: Ints, x: Floats, y: Floats, depth: Floats, time: Floats
    ) -> None:
        """Take back what some particles' last steps, from these places, went into the DEM."""
        drifters, near = self._drifters, self._release.lon[which]
        start = self._plane.lonlat(x, y, near)
        end = self._plane.lonlat(drifters.x[which], drifters.y[which], near)
        depths = [self._in_metres(ends, *start) for ends in (depth, drifters.depth[which])]
        share = dem.clear_share(*dem.frame.to_scene(*np.stack([start, end], 1)), np.array(depths))
        met = np.flatnonzero(share < 1)
        drifters.obstacle[which[met]] = SEABED
        moving = (drifters.x, x), (drifters.y, y), (drifters.time, time), (drifters.depth, depth)
        for now, last in moving[: 3 if self._drift.upward is None else 4]:
            now[which[met]] = last[met] + share[met] * (now[which[met]] - last[met])

    def _in_metres(self, depth: Floats, lon: Floats, lat: Floats) -> Floats:
        """Depths with the top level's own in place of TOP."""
        if not (on_top := depth == TOP).any():
            return depth
        depth = depth.copy()
        depth[on_top] = self._drift.currents.top_depth(lon[on_top], lat[on_top])
        return depth

    def _tracks(self) -> Tracks:
        place = np.argsort(self._order)
        counts, start, near = self._counts[place], self._release.start[place], self._release.lon
        offsets = np.append(0, np.cumsum(counts))
        columns = {name: np.empty(offsets[-1], dtype) for name, dtype in COLUMNS.items()}
        first_rows, is_on_earth = offsets[:-1][self._order], self._drift.currents.source.grid.geographic
        for row in range(self._counts.max(initial=0)):
            has = np.flatnonzero(self._counts > row)
            x, y, depth, time = self._rows[:, row].take(has, axis=1)
            lon, lat = self._plane.lonlat(x, y, near[has]) if row else self._release[:2]
            if is_on_earth:  # a grid's last cell reaches a little beyond its edge
                lat = np.clip(lat, -90, 90)
            near[has] = lon  # so that longitudes do not jump, however far a track goes
            values = time - self._release.start[has], lon, lat, self._in_metres(depth, lon, lat)
            for column, part in zip(columns.values(), values, strict=True):
                column[first_rows[has] + row] = part
        fates = np.array(FATES, object)[self._fates[place]]
        timeline = self._drift.currents.timeline
        units = {} if is_on_earth else {"lon": "m", "lat": "m"}
        return Tracks(columns, offsets, units, timeline=timeline, departure=start, kind="drift", fate=fates)


def _neighbours_together(x: Floats, y: Floats) -> Ints:
    """An order in which particles that follow each other mostly read the same part of memory."""
    column, row = (np.nan_to_num(255 * (v - v.min()) / (np.ptp(v) or 1)).astype(np.uint16) for v in (x, y))
    return np.argsort(row << 8 | column, kind="stable")

"""A whole release, in batches that keep to the memory budget, here or on a cluster."""

from collections.abc import Generator
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from vtk_ocean.errors import SettingError
from vtk_ocean.model.tracks import Tracks
from vtk_ocean.sampling.arguments import MAX_STEPS, depth_or_top, flattened, seconds_on
from vtk_ocean.sampling.drift.batch import COLUMNS, Drift
from vtk_ocean.sampling.drift.formats import WRITERS, write_tracks
from vtk_ocean.sampling.drift.release import Release, spread_out
from vtk_ocean.sampling.drift.seabed import Seabed
from vtk_ocean.sampling.field import Field
from vtk_ocean.settings.cluster import ClusterSettings
from vtk_ocean.settings.drift import DriftSettings
from vtk_ocean.support.cluster import connected, in_order
from vtk_ocean.support.notices import warn
from vtk_ocean.support.output import PathLike, check_output

_ROW_BYTES = sum(np.dtype(dtype).itemsize for dtype in COLUMNS.values())
_WORKING_BYTES = 400, 100  # of a batch: for each particle, and for each of its rows
_BATCH_SHARE = 0.25  # of the memory budget
_LEAST_SHARED = 1000  # particles that are worth a worker's reading the files


class DriftTracks(Tracks):
    """The tracks of particles, in the order of their release."""

    inputs: tuple[PathLike, ...] = ()  # the files that `save` must not replace

    @property
    def fates(self) -> np.ndarray:
        """Each track's fate: "adrift", "aground", "outside" or "no-data"."""
        return self.labels("fate")

    @property
    def ends(self) -> dict[str, np.ndarray]:
        """Each track's last row, by column."""
        return {name: values[self.offsets[1:] - 1] for name, values in self.columns.items()}

    def chosen(self, which: Any) -> Self:
        part = super().chosen(which)
        part.inputs = self.inputs
        return part

    def save(self, path: PathLike) -> None:
        """Write CF trajectories (.nc), a table (.csv) or lines (.geojson)."""
        most_rows = int(np.diff(self.offsets).max(initial=1))
        write_tracks(check_output(path, WRITERS, self.inputs), [self], len(self), most_rows)


class DriftJob:
    """Particles that are ready to go. What is wrong with a release is refused here, before any work."""

    def __init__(
        self, currents: Field, upward: Field | None, lon: ArrayLike, lat: ArrayLike, depth: ArrayLike | None,
        start: Any, duration: float, settings: DriftSettings, seabed: Seabed | None = None,
    ) -> None:  # fmt: skip
        if abs(duration) > MAX_STEPS * min(settings.step, settings.every):
            raise SettingError(f"That is more than {MAX_STEPS:,} steps. Give a longer `step` and `every`.")
        timeline = currents.timeline
        start = timeline.steps[-1 if duration < 0 else 0] if start is None else start
        points = Release(*flattened(lon, lat, depth_or_top(depth), seconds_on(timeline, start))[1])
        self.release = spread_out(points, settings, currents.source.grid.geographic)
        if np.abs(points.start).max(initial=0) + abs(duration) > 1e12 * min(settings.step, settings.every):
            raise SettingError(
                "A step is too short to count at such a time. Give a longer `step` and `every`."
            )
        currents.within_times(points.start, points.start + duration, settings.hold)
        has_levels = upward is not None and min(upward.source.level_count, currents.source.level_count) > 1
        if upward is not None and not (has_levels or settings.keep_depth) and currents.source.level_count > 1:
            warn("The upward velocity is left out, as it has only one level. Particles keep their depth.")
        self.drift = Drift(
            currents, upward if has_levels and not settings.keep_depth else None, seabed, duration, settings
        )

    def __len__(self) -> int:
        return len(self.release.lon)

    def batches(
        self, memory: float, cluster: ClusterSettings = ClusterSettings()
    ) -> Generator[Tracks, None, None]:
        """The tracks in order, some at a time. `memory` is in GB."""
        drift = self.drift
        size = int(_BATCH_SHARE * memory * 1e9 / np.dot(_WORKING_BYTES, (1, drift.most_rows)))
        if size == 0:
            raise self._too_large(1, memory)
        with connected(cluster, drift.currents.source.paths) as client:
            if client is not None:  # workers get the files' descriptions, and not what has been read here
                size = min(size, max(-(-len(self) // len(client.nthreads())), _LEAST_SHARED))
                upward = drift.upward and Field(drift.upward.source)
                drift = replace(drift, currents=Field(drift.currents.source), upward=upward)
            firsts = range(0, len(self), size)
            yield from in_order(
                client, drift.tracks, ((k, self.release.part(slice(k, k + size))) for k in firsts)
            )

    def tracks(self, memory: float, cluster: ClusterSettings = ClusterSettings()) -> DriftTracks:
        """All tracks at once."""
        most = len(self) * self.drift.most_rows
        if most * _ROW_BYTES > (1 - _BATCH_SHARE) * memory * 1e9:
            raise self._too_large(len(self), memory)
        columns = {
            name: np.empty(most, dtype) for name, dtype in COLUMNS.items()
        }  # costs only what is filled
        offsets, fates = [np.zeros(1, np.int64)], [np.empty(0, object)]
        for batch in self.batches(memory, cluster):
            filled = offsets[-1][-1]
            for name, column in columns.items():
                column[filled : filled + batch.row_count] = batch.columns[name]
            offsets.append(filled + batch.offsets[1:])
            fates.append(batch.labels("fate"))
        tracks = DriftTracks(
            {name: column[: offsets[-1][-1]] for name, column in columns.items()},
            np.concatenate(offsets),
            {} if self.drift.currents.source.grid.geographic else {"lon": "m", "lat": "m"},
            timeline=self.drift.currents.timeline,
            departure=self.release.start,
            kind="drift",
            fate=np.concatenate(fates),
        )
        tracks.inputs = tuple(self.drift.currents.source.paths)
        return tracks

    def _too_large(self, count: int, memory: float) -> SettingError:
        return SettingError(
            f"{count:,} tracks of {self.drift.most_rows:,} rows do not fit in {memory:g} GB. Give a longer "
            "`every`, or more `memory`."
        )

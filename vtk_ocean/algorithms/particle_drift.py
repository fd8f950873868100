"""Currents in, the tracks of drifting particles out."""

from typing import Any, Unpack

import numpy as np
from vtkmodules.vtkCommonCore import vtkInformation
from vtkmodules.vtkCommonDataModel import vtkPolyData

from vtk_ocean.algorithms.base import OceanAlgorithm, Pipeline, Port
from vtk_ocean.algorithms.state import State
from vtk_ocean.convert.datasets import dem_of
from vtk_ocean.convert.own_seabed import own_seabed
from vtk_ocean.convert.time_steps import Upstream
from vtk_ocean.convert.tracks import fill_tracks
from vtk_ocean.convert.vector_datasets import VectorSource
from vtk_ocean.errors import SettingError
from vtk_ocean.geo.clocks import DAY
from vtk_ocean.geo.frame import Frame
from vtk_ocean.model.alignment import bounds_in, frame_for, require_alike, shared_bounds
from vtk_ocean.model.dem import Dem
from vtk_ocean.readers.bathymetry.own.seabed import OwnSeabed
from vtk_ocean.readers.own_floor import is_floor_of
from vtk_ocean.sampling.currents import Currents
from vtk_ocean.sampling.drift.job import DriftJob, DriftTracks
from vtk_ocean.settings.describe import lists_settings
from vtk_ocean.settings.drift import ParticleDriftSettings
from vtk_ocean.settings.keywords import ParticleDriftKeywords, ParticleDriftProperties
from vtk_ocean.support.arrays import Floats

_USUAL_COUNT = 300  # all over the water
_MOST_TRIES = 20  # to find that many places in it


class ParticleDriftArguments(ParticleDriftKeywords, total=False):
    currents: Currents | None


@lists_settings(ParticleDriftSettings)
class ParticleDrift(OceanAlgorithm[ParticleDriftSettings], ParticleDriftProperties):
    """A polyline for each particle, with the point arrays `time_s`, `lon`, `lat` and `depth_m`.

    The currents are any dataset with vectors on port 0, or else the lazy `currents`. A DEM on port 1 gives
    the frame, and its shore and seabed stop particles too. The output is whole, whatever the time.

    Parameters
    ----------
    currents : Currents, optional
        What `read_currents` gives.

    Examples
    --------
    >>> drift = vo.ParticleDrift(currents=vo.read_currents("data/more_currents.nc"), points=(4.8, 62.9))
    >>> drift.connect(1, vo.read_bathymetry("data/more_bathymetry.nc"))
    >>> pv.wrap(drift())["time_s"].tolist(), drift.tracks[0].fate
    ([0.0, 3600.0, 7200.0], 'adrift')
    """

    ports = (Port("currents", "vtkDataObject", optional=True), Port("seabed", "vtkImageData", optional=True))
    defaults = ParticleDriftSettings()

    currents = State[Currents]("what read_currents gives", lambda value: isinstance(value, Currents))

    def __init__(self, **keywords: Unpack[ParticleDriftArguments]) -> None:
        self._made: tuple[object, DriftTracks, Frame] | None = None
        super().__init__(**keywords)

    @property
    def tracks(self) -> DriftTracks:
        """The output, as `Currents.drift` gives it."""
        self.Update()
        assert self._made is not None
        return self._made[1]

    def describe(self, inputs: list[vtkInformation | None], output: vtkInformation) -> None:
        for key in (Pipeline.WHOLE_EXTENT(), Pipeline.TIME_STEPS(), Pipeline.TIME_RANGE()):
            output.Remove(key)

    def request(self, inputs: list[vtkInformation | None], output: vtkInformation) -> None:
        super().request(inputs, output)
        if inputs[0] is not None:
            Upstream(self, 0).leave_as_it_is()

    def execute(self, inputs: list[Any], output: vtkPolyData) -> None:
        upstream, image = None if inputs[0] is None else Upstream(self, 0), inputs[1]
        key = upstream and upstream.version, self.currents, image and image.GetMTime(), self.settings
        if self._made is None or self._made[0] != key:
            dem, own = (None, None) if image is None else (dem_of(image).emerged, own_seabed(image))
            currents, frame = self._source(upstream, dem)
            self._made = key, self._drift(currents, frame, dem, own), frame
        _, tracks, frame = self._made
        self.timeline = tracks.timeline
        fill_tracks(output, tracks, frame)

    def _source(self, upstream: Upstream | None, dem: Dem | None) -> tuple[Currents, Frame]:
        if upstream is not None:
            source = VectorSource(upstream, self.settings.vectors)
            currents, frame = source.currents(keep=2), source.frame
            if currents is None:
                raise SettingError(
                    "Particles drift in a volume or on a flat surface, not along lines or walls."
                )
        elif self.currents is not None:
            currents, frame = self.currents, frame_for(self.currents.source.grid)
        else:
            raise SettingError("ParticleDrift has no currents. Connect some with >>, or set its currents.")
        if dem is not None:
            require_alike(dem.frame, currents.source.grid.geographic)
        return currents, frame if dem is None else dem.frame

    def _drift(self, currents: Currents, frame: Frame, dem: Dem | None, own: OwnSeabed | None) -> DriftTracks:
        settings, timeline = self.settings, currents.timeline
        if settings.start is not None:
            start = timeline.seconds(settings.start)
        else:
            start = float(timeline.steps[-1 if settings.duration < 0 else 0])
        duration = settings.duration or max(float(timeline.steps[-1]) - start, 0.0) or DAY
        if settings.points:
            lon, lat = np.reshape(settings.points, (-1, 2)).T
        else:
            lon, lat = self._all_over(currents, frame, dem, start)
            settings = settings.changed(count=1, radius=0, line=False)
        own = None if own is None or is_floor_of(own.source, currents.source) else own
        job = DriftJob(currents, currents.upward, lon, lat, settings.depth, start, duration, settings, own)
        return job.tracks(settings.memory)

    def _all_over(self, currents: Currents, frame: Frame, dem: Dem | None, time: float) -> Floats:
        """Random places in the water."""
        count, depth = self.settings.count or _USUAL_COUNT, self.settings.depth
        bounds = bounds_in(frame, currents.source.grid)
        x0, x1, y0, y1 = bounds if dem is None else shared_bounds(frame, bounds, dem.bounds)
        random, found = np.random.default_rng(self.settings.seed), np.empty((2, 0))
        for _ in range(_MOST_TRIES):
            x, y = random.uniform((x0, y0), (x1, y1), (max(count, 10_000), 2)).T
            places = np.array(frame.to_lonlat(x, y))
            is_wet = np.isfinite(currents.sample(places[0], places[1], depth, time, hold=True)[0])
            if dem is not None:
                is_wet &= dem.height_at(x, y) < -(depth or 0)
            if (found := np.hstack([found, places[:, is_wet]])).shape[1] >= count:
                break
        if not found.size:
            raise SettingError(
                "No water with currents was found to release particles in. Give a lesser `depth`."
            )
        return found[:, :count]

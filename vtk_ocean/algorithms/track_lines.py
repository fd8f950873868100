"""Tracks in, their coloured lines and curtains up to a time out."""

import zlib
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Unpack

import numpy as np
from vtkmodules.vtkCommonCore import vtkInformation
from vtkmodules.vtkCommonDataModel import vtkImageData, vtkPolyData

from vtk_ocean.algorithms.base import OceanAlgorithm, Pipeline, Port
from vtk_ocean.algorithms.state import State
from vtk_ocean.convert.datasets import cells_of, frame_of, named_array, points_of, set_frame, set_start
from vtk_ocean.convert.full_resolution import full_resolution
from vtk_ocean.convert.local_seabed import seabed_key
from vtk_ocean.convert.streamed import HeightsWatch
from vtk_ocean.convert.tracks import lines_of, scene_points, tracks_of
from vtk_ocean.errors import SettingError
from vtk_ocean.geo.clocks import Clock
from vtk_ocean.geo.view import View
from vtk_ocean.model.dem import Dem
from vtk_ocean.model.legend import ColourBar, LegendEntry
from vtk_ocean.model.playback import Playback
from vtk_ocean.model.tracks import Tracks
from vtk_ocean.settings.describe import lists_settings
from vtk_ocean.settings.keywords import TrackKeywords, TrackProperties
from vtk_ocean.settings.tracks import TrackSettings
from vtk_ocean.support.notices import warn
from vtk_ocean.tracks.below_seabed import BelowSeabed, below_seabed
from vtk_ocean.tracks.colours import colouring
from vtk_ocean.tracks.curtain import Curtain
from vtk_ocean.tracks.gaps import bridged
from vtk_ocean.tracks.lines import Lines
from vtk_ocean.tracks.placing import drawable, sea_about

VALUE = "track_value"


class TrackLineFilterArguments(TrackKeywords, total=False):
    time: float | None
    view: View | None


@lists_settings(TrackSettings)
class TrackLineFilter(OceanAlgorithm[TrackSettings], TrackProperties):
    """Logs and drifts as they are drawn: lines and curtains, coloured by the point array `track_value`.

    A seabed gives the frame, and a warning says how far a log passes below it.

    Parameters
    ----------
    time : float, optional
        Data time, in seconds, up to which the tracks have grown. By default they are whole.
    view : View, optional
        Leave out the points that would move a line by less than half a pixel in this view.

    Examples
    --------
    >>> reader = vo.TrackReader(file_names="data/more_glider.csv")
    >>> drawn = pv.wrap((reader >> vo.TrackLineFilter(color_by="depth", time=225, curtain=False))())
    >>> round(float(drawn["track_value"][-1]))
    75
    """

    ports = (Port("tracks", "vtkPolyData"), Port("seabed", "vtkImageData", optional=True))
    follows = ("time", "is_timed", "view", "draft", "focus_depth")
    defaults = TrackSettings()

    time = State[float]("a number of seconds", lambda value: bool(np.isfinite(value)))
    view = State[View]("a View", lambda value: isinstance(value, View))
    is_timed = State[bool]("True or False", lambda value: value in (True, False))
    draft = State[bool]("True or False", lambda value: value in (True, False))
    focus_depth = State[float]("a depth", lambda value: bool(np.isfinite(value)))

    def __init__(self, **keywords: Unpack[TrackLineFilterArguments]) -> None:
        self._made: tuple[object, _Prepared] | None = None
        self._watch = HeightsWatch()
        self._below: tuple[object, BelowSeabed | None] = None, None
        super().__init__(**keywords)

    def legend(self) -> list[LegendEntry]:
        return [self._made[1].entry] if self._made else []

    def playback(self) -> Playback | None:
        first, last = self._made[1].span if self._made and self.settings.grow else (0.0, 0.0)
        return Playback.of_dive(first, last) if last > first else None

    @property
    def particle_count(self) -> int:
        """How many of the tracks are drifts."""
        return self._made[1].particle_count if self._made else 0

    @property
    def sea_mask(self) -> Dem | None:
        if self._made is None:
            self.Update()
        return self._made and self._made[1].sea

    def describe(self, inputs: list[vtkInformation | None], output: vtkInformation) -> None:
        """The times are known only once the tracks have been read."""
        output.Remove(Pipeline.TIME_STEPS())
        output.Remove(Pipeline.TIME_RANGE())
        if playback := self.playback():
            output.Set(Pipeline.TIME_RANGE(), playback[:2], 2)

    def execute(self, inputs: list[Any], output: vtkPolyData) -> None:
        lines, image = inputs
        key = lines.GetMTime(), image and image.GetMTime(), self.settings
        if not lines.GetNumberOfPoints():
            self._made = None
            return
        if self._made is None or self._made[0] != key:
            self._made = key, _Prepared(lines, image, self.settings, self._below_seabed)
            self.describe([], self.GetOutputInformation(0))
        made = self._made[1]
        time = self.requested_time(np.inf if self.time is None else self.time)
        time = time if self.settings.grow and self.is_timed is not False else np.inf
        self.timeline = made.clock
        points, values, offsets, dots = made.lines.up_to(
            time, self.view, bool(self.draft), made.particle_count > 0
        )
        is_line = np.diff(offsets) > 1
        through = np.flatnonzero(np.repeat(is_line, np.diff(offsets)))
        output.SetLines(lines_of(np.append(0, np.cumsum(np.diff(offsets)[is_line])), through))
        output.SetVerts(cells_of(dots[:, None]))
        if made.curtain is not None and self.focus_depth is None:  # it would hide a vehicle from its cameras
            corners, corner_values, triangles = made.curtain.up_to(time, self.view)
            output.SetPolys(cells_of(triangles + len(points)))
            points, values = np.concatenate([points, corners]), np.concatenate([values, corner_values])
        output.SetPoints(points_of(points))
        output.GetPointData().SetScalars(named_array(VALUE, values))
        set_frame(output, made.frame)
        set_start(output, made.clock.start)

    def _below_seabed(self, tracks: Tracks, image: vtkImageData) -> BelowSeabed | None:
        """It reads the seabed's file, so the answer is kept while only the frame changes."""
        is_new = self._watch.finds_new(image)
        places = (zlib.crc32(tracks.column(name).tobytes()) for name in ("lon", "lat", "depth_m"))
        if (key := (seabed_key(image), *places)) != self._below[0] or is_new:
            self._below = key, below_seabed(tracks, full_resolution(image))
            if below := self._below[1]:
                warn(below.sentence, once_for=self)
        return self._below[1]


class _Prepared:
    """All that does not change from one frame to the next."""

    def __init__(
        self,
        data: vtkPolyData,
        image: vtkImageData | None,
        settings: TrackSettings,
        below_of: Callable[[Tracks, vtkImageData], BelowSeabed | None],
    ) -> None:
        self.frame, tracks = frame_of(image or data), drawable(tracks_of(data)[1])
        if not tracks.row_count:
            raise SettingError(
                "The lines have no time_s, lon and lat. Give what a track reader or a drift makes."
            )
        if image is not None and frame_of(data).crs is not None:
            self.frame.require_crs("the tracks need")
        points, times = scene_points(tracks, self.frame), tracks.times
        self.clock, self.span = Clock(start=tracks.timeline.start), (float(times.min()), float(times.max()))
        self.sea = sea_about(points, self.frame)
        self.particle_count = int((tracks.labels("kind") == "drift").sum())
        values, self.entry = colouring(tracks, settings)
        values, joined = bridged(tracks, values)
        span = self.entry.high - self.entry.low if isinstance(self.entry, ColourBar) else 1.0
        self.lines = Lines(points, times, values, joined, tracks.offsets, span)
        self.curtain = (
            Curtain(tracks, points, values, joined, self.frame.exaggeration) if settings.curtain else None
        )
        if image is not None and (below := below_of(tracks, image)):
            self.entry = replace(
                self.entry, notes=[*self.entry.notes, f"up to {below.most:.3g} m", "below the seabed"]
            )

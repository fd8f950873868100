"""Logs and trajectories as VTK polylines."""

import os
from collections.abc import Iterable
from typing import Any, Unpack

from vtkmodules.vtkCommonDataModel import vtkPolyData

from vtk_ocean.algorithms.base import OceanAlgorithm
from vtk_ocean.algorithms.state import State
from vtk_ocean.convert.tracks import fill_tracks
from vtk_ocean.errors import FileError
from vtk_ocean.geo.frame import Frame
from vtk_ocean.geo.timeline import Timeline
from vtk_ocean.model.track import Track
from vtk_ocean.model.tracks import Tracks
from vtk_ocean.readers.tracks.opening import open_tracks
from vtk_ocean.settings.describe import lists_settings
from vtk_ocean.settings.keywords import TrackReaderKeywords, TrackReaderProperties
from vtk_ocean.settings.tracks import TrackReaderSettings
from vtk_ocean.support.output import PathLike
from vtk_ocean.tracks.placing import drawable, fitting_exaggeration, frame_about


class TrackReaderArguments(TrackReaderKeywords, total=False):
    file_names: PathLike | Iterable[PathLike]
    tracks: Track | Iterable[Track] | None
    frame: Frame | None


@lists_settings(TrackReaderSettings)
class TrackReader(OceanAlgorithm[TrackReaderSettings], TrackReaderProperties):
    """A polyline for each log or particle, with its columns as point arrays.

    Rows that lack a depth are left out. The cell array `track_number` tells several tracks apart.

    Parameters
    ----------
    file_names : path or several
        Whatever `read_tracks` takes.
    tracks : Track or several, optional
        Tracks that are in memory, in place of files.
    frame : Frame, optional
        The scene's. By default, one about the tracks.

    Examples
    --------
    >>> lines = pv.wrap(vo.TrackReader(file_names="data/more_glider.csv")())
    >>> lines.n_lines, float(lines["depth_m"].max())
    (1, 150.0)
    """

    defaults = TrackReaderSettings()
    frame = State[Frame]("a Frame", lambda value: isinstance(value, Frame))

    def __init__(self, **keywords: Unpack[TrackReaderArguments]) -> None:
        self._file_names: tuple[PathLike, ...] = ()
        self._tracks: Tracks | None = None
        super().__init__(**keywords)

    @property
    def file_names(self) -> tuple[PathLike, ...]:
        """The files. They are read at the next update."""
        return self._file_names

    @file_names.setter
    def file_names(self, names: PathLike | Iterable[PathLike]) -> None:
        self._file_names = (names,) if isinstance(names, str | os.PathLike) else tuple(names)
        self._tracks = None
        self.Modified()

    @property
    def tracks(self) -> Tracks:
        """The tracks that were given, or else those of the files."""
        if self._tracks is None:
            self._tracks = open_tracks(self._file_names)
        return self._tracks

    @tracks.setter
    def tracks(self, tracks: Track | Iterable[Track] | None) -> None:
        self._tracks = None if tracks is None else Tracks.of(tracks)
        self.Modified()

    def execute(self, inputs: list[Any], output: vtkPolyData) -> None:
        tracks = drawable(self.tracks)
        if not tracks.row_count:
            raise FileError(
                "No row of the tracks has a time, a place and a depth, so there is nothing to draw."
            )
        if self.settings.time_origin is not None:
            clock = tracks.timeline
            tracks = tracks.on_clock(Timeline(start=clock.date_at(clock.seconds(self.settings.time_origin))))
        frame = self.frame or frame_about(tracks).exaggerated(
            self.settings.exaggeration or fitting_exaggeration(tracks)
        )
        fill_tracks(output, tracks, frame)

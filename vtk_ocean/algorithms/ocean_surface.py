"""The sea's surface over a DEM."""

from typing import Any, ClassVar, Unpack

import numpy as np
from vtkmodules.vtkCommonCore import vtkInformation
from vtkmodules.vtkCommonDataModel import vtkPolyData

from vtk_ocean.algorithms.base import OceanAlgorithm, Pipeline, Port
from vtk_ocean.algorithms.state import State
from vtk_ocean.convert.datasets import cells_of, dem_of, named_array, points_of, set_frame
from vtk_ocean.errors import FileError, SettingError
from vtk_ocean.geo.frame import Frame
from vtk_ocean.geo.timeline import Timeline, When
from vtk_ocean.model.alignment import frame_for
from vtk_ocean.model.dem import Dem
from vtk_ocean.model.grid import quadrilaterals_of
from vtk_ocean.model.playback import Playback
from vtk_ocean.model.waves import USUAL_SEA, SeaState, Waves
from vtk_ocean.readers.files import open_fields
from vtk_ocean.readers.formats import Sources
from vtk_ocean.sampling.field import Field
from vtk_ocean.sampling.sea_mask import sea_mask
from vtk_ocean.sampling.sea_state import WaveModel, WaveSource
from vtk_ocean.settings.describe import lists_settings
from vtk_ocean.settings.keywords import SurfaceKeywords, SurfaceProperties
from vtk_ocean.settings.sea import SurfaceSettings
from vtk_ocean.support.arrays import Bools, Ints

_OPEN_SEA = (-5000.0, 5000.0, -5000.0, 5000.0)
_ONE_BY_ONE = ("wavelengths", "wave_amplitudes", "wave_speeds", "wave_directions")


class OceanSurfaceSourceArguments(SurfaceKeywords, total=False):
    playback_time: float
    time: When | None
    frame: Frame | None
    wave_model: Sources | WaveSource | None


@lists_settings(SurfaceSettings)
class OceanSurfaceSource(OceanAlgorithm[SurfaceSettings], SurfaceProperties):
    """Triangles at sea level wherever the DEM is not land, with normals and the array `wave_elevation` (m).

    The seabed on its port is optional. `plotter.ocean.add_sea` draws the same waves with a shader.

    Parameters
    ----------
    playback_time : float, default 0
        Seconds, as the viewer lives them. With `displace`, the points ride the waves of this time.
    wave_model : path, xarray object or several, optional
        A wave model's significant height, period and direction, which then set the waves.
    time : float, str or date, optional
        Its time: seconds from its start, which is the default, or a date in UTC. The mesh has the sea state
        of its middle. `UpdateTimeStep` overrides it.
    frame : Frame, optional
        Where the wave model lies if there is no DEM. By default, about its middle.

    Examples
    --------
    >>> sea = vo.OceanSurfaceSource(displace=True, wave_height=3, resolution=8)
    >>> sea().GetNumberOfPoints()
    81
    """

    ports = (Port("seabed", "vtkImageData", optional=True),)
    follows: ClassVar[tuple[str, ...]] = ("playback_time",)
    defaults = SurfaceSettings()

    frame = State[Frame]("a Frame", lambda value: isinstance(value, Frame))
    time = State[When]("seconds or a date", lambda _: True)

    def __init__(self, **keywords: Unpack[OceanSurfaceSourceArguments]) -> None:
        self._playback_time = 0.0
        self._wave_model: WaveSource | None = None
        self._model: tuple[object, WaveModel] | None = None  # its part in the scene
        self._mask: tuple[object, Dem] | None = None
        self._fitted_to: tuple[object, ...] = ()
        self.sea_state: list[str] = []  # in words, as `waves_at` last found it
        super().__init__(**keywords)

    @property
    def playback_time(self) -> float:
        """Seconds as the viewer lives them."""
        return self._playback_time

    @playback_time.setter
    def playback_time(self, seconds: float) -> None:
        if not np.isfinite(seconds):
            raise SettingError(f"playback_time must be a finite number of seconds, not {seconds!r}.")
        if seconds != self._playback_time:
            self._playback_time = float(seconds)
            self.Modified()

    @property
    def wave_model(self) -> WaveSource | None:
        return self._wave_model

    @wave_model.setter
    def wave_model(self, given: Sources | WaveSource | None) -> None:
        if not (given is None or isinstance(given, WaveSource)):
            library = open_fields(given)
            if (given := library.waves()) is None:
                raise FileError(
                    f"A wave model needs a height, a period and a direction: {library.catalog.contents()}."
                )
        self._wave_model, self._model = given, None
        self.timeline = given.timeline if given else Timeline()
        self.Modified()

    @property
    def sea_mask(self) -> Dem | None:
        if self._wave_model is None or self.GetNumberOfInputConnections(0):
            return None
        self.Update()
        key = self._wave_model, self._model_frame.exaggerated(1)
        if self._mask is None or self._mask[0] != key:
            self._mask = key, sea_mask(Field(self._wave_model.basis), self._model_frame)
        return self._mask[1]

    def playback(self) -> Playback | None:
        return Playback.of_steps(float(self.timeline.steps[-1]))

    def waves_at(self, time: float, x: float, y: float, closer: float = 1.0) -> Waves:
        """The waves of the model's sea state at a data time and a scene point; with no model, `waves`.

        For a view that is `closer` times narrower than the scene, waves that were enlarged to suit it shrink.
        """
        self._refresh()
        factor = 1.0 if self.settings.wave_scale else max(min(closer, self._waves.scale), 1.0)
        waves = self._waves_at(time, x, y, factor)
        return waves.shrunk(factor, self._exaggeration) if factor > 1 else waves

    def _waves_at(self, time: float, x: float, y: float, shrunk: float = 1.0) -> Waves:
        if self._model is None:
            self.sea_state = []
            return self._waves
        x0, x1, y0, y1 = self._bounds
        lon, lat = self._model_frame.to_lonlat(np.clip(x, x0, x1), np.clip(y, y0, y1))
        found, is_own = self._model[1].at(float(lon), float(lat), time)
        state = found.overruled(self.settings)
        scale = [f"drawn ×{float(f'{self._waves.scale / shrunk:.3g}'):,.10g}"] * (self._waves.scale != shrunk)
        self.sea_state = [*state.in_words(), *["at the nearest sea"] * (not is_own), *scale]
        return self._waves.in_state(state, self._jacobian)

    def _typical(self, dem: Dem | None) -> SeaState:
        """The model's typical sea state in the scene, by which the ripples are laid."""
        source = self._wave_model
        if source is None:
            return USUAL_SEA
        if given := [name for name in _ONE_BY_ONE if self.settings.values()[name]]:
            raise SettingError(f"A wave model sets the four waves. Leave out its file, or `{given[0]}`.")
        self._model_frame = dem.frame if dem else self.frame or frame_for(source.grid)
        if source.grid.geographic:
            self._model_frame.require_crs("it needs to line up with the wave model")
        region = dem and dem.frame.region(dem.bounds)
        if self._model is None or self._model[0] != region:
            self._model = region, WaveModel(source.cropped(region) if region else source)
        _, period, direction = self._model[1].typical
        return SeaState(USUAL_SEA.height, float(np.clip(period, 0.5, 60)), direction)

    @property
    def waves(self) -> Waves:
        """The waves that the settings, or the wave model at `time`, give in the middle of this scene."""
        self.Update()
        return self._shown

    @property
    def scene_bounds(self) -> tuple[float, float, float, float]:
        """x0, x1, y0 and y1 of the DEM, or of the footprint."""
        self._refresh()
        return self._bounds

    @property
    def longest_wave(self) -> float:
        """In scene metres, as it is drawn for the whole scene."""
        self._refresh()
        return self._waves.longest

    def describe(self, inputs: list[vtkInformation | None], output: vtkInformation) -> None:
        if self._wave_model is not None:  # with no range, VTK would not run us for a new time
            output.Set(Pipeline.TIME_RANGE(), [0.0, float(self.timeline.steps[-1])], 2)

    def _refresh(self) -> None:
        """Bring the waves up to date, but not the mesh, which a shader does without."""
        image = None
        if self.GetNumberOfInputConnections(0):
            self.GetInputAlgorithm(0, 0).Update()
            image = self.GetInputDataObject(0, 0)
        if (stamp := (self.GetMTime(), image and image.GetMTime())) != self._fitted_to:
            self._fit(image and dem_of(image))
            self._fitted_to = stamp

    def _fit(self, dem: Dem | None) -> None:
        """Find the bounds, and the waves that suit them."""
        settings, typical = self.settings, self._typical(dem)
        frame = Frame() if dem is None else dem.frame
        x0, x1, y0, y1 = self._bounds = (settings.footprint or _OPEN_SEA) if dem is None else dem.bounds
        if x1 <= x0 or y1 <= y0:
            raise SettingError(
                f"footprint must be x0, x1, y0, y1 with x0 < x1 and y0 < y1, not {self._bounds}."
            )
        width = max(x1 - x0, y1 - y0)
        middle = (x0 + x1) / 2, (y0 + y1) / 2
        self._jacobian = (self._model_frame if self._model else frame).jacobian(*middle)
        self._exaggeration = frame.exaggeration
        self._waves = Waves.of(settings, width, frame.exaggeration, self._jacobian, typical)

    def execute(self, inputs: list[Any], output: vtkPolyData) -> None:
        self._fit(dem := None if inputs[0] is None else dem_of(inputs[0]))
        settings, (x0, x1, y0, y1) = self.settings, self._bounds
        time, width = self.requested_time(self.timeline.seconds(self.time)), max(x1 - x0, y1 - y0)
        self._shown = waves = self._waves_at(time, (x0 + x1) / 2, (y0 + y1) / 2)

        columns, rows = (max(round(settings.resolution * side / width), 1) + 1 for side in (x1 - x0, y1 - y0))
        x, y = np.meshgrid(np.linspace(x0, x1, columns), np.linspace(y0, y1, rows))
        heights = waves.heights(x, y, self._playback_time)
        z = heights if settings.displace else np.zeros_like(x)
        normals = waves.normals(x, y, self._playback_time) if settings.displace else np.dstack([z, z, z + 1])

        output.SetPoints(points_of(np.dstack([x, y, z]).reshape(-1, 3)))
        output.SetPolys(cells_of(_triangles(_is_land(dem, x, y))))
        output.GetPointData().SetNormals(named_array("Normals", normals.reshape(-1, 3).astype(np.float32)))
        output.GetPointData().AddArray(named_array("wave_elevation", heights.ravel() / waves.exaggeration))
        set_frame(output, Frame() if dem is None else dem.frame)


def _is_land(dem: Dem | None, x: Any, y: Any) -> Bools:
    return np.zeros(x.shape, bool) if dem is None else dem.emerged.height_at(x, y) > 0


def _triangles(land: Bools) -> Ints:
    """Two for each cell of a grid, but none where all four corners are land."""
    quads = quadrilaterals_of(np.arange(land.size).reshape(land.shape))
    return quads[~land.ravel()[quads].all(axis=1)][:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)

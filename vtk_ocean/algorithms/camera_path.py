"""A path in, the vehicle at a time out, and a camera that rides with it."""

from collections.abc import Callable
from typing import Any, Unpack

import numpy as np
from vtkmodules.vtkCommonCore import vtkInformation
from vtkmodules.vtkCommonDataModel import vtkImageData, vtkPolyData
from vtkmodules.vtkRenderingCore import vtkCamera

from vtk_ocean.algorithms.base import OceanAlgorithm, Pipeline, Port
from vtk_ocean.algorithms.bezier_path import BezierPathSource
from vtk_ocean.convert.cameras import aim
from vtk_ocean.convert.datasets import (
    cells_of,
    dem_of,
    frame_of,
    named_array,
    points_of,
    set_frame,
    start_of,
    text_of,
)
from vtk_ocean.convert.full_resolution import OVERVIEW_OF
from vtk_ocean.convert.local_seabed import bounds_round_line, local_seabed, seabed_key
from vtk_ocean.convert.tracks import scene_points, tracks_of
from vtk_ocean.errors import SettingError
from vtk_ocean.geo.between_frames import on_same_map
from vtk_ocean.geo.clocks import Clock
from vtk_ocean.geo.unstretched import at_rest
from vtk_ocean.geo.view import View
from vtk_ocean.model.dem import Dem
from vtk_ocean.model.playback import Playback
from vtk_ocean.model.track import STANDARD_UNITS, Platform
from vtk_ocean.model.tracks import Tracks
from vtk_ocean.settings.describe import lists_settings
from vtk_ocean.settings.keywords import FlightKeywords, FlightProperties
from vtk_ocean.settings.route import FlightSettings
from vtk_ocean.support.arrays import Floats
from vtk_ocean.tracks.columns import column_named, usual_column
from vtk_ocean.tracks.placing import drawable
from vtk_ocean.vehicle.cameras import InsideCamera, OutsideCamera
from vtk_ocean.vehicle.flight import Flight, Pose
from vtk_ocean.vehicle.logged import Logged
from vtk_ocean.vehicle.polyline import flyable
from vtk_ocean.vehicle.replay import Replay
from vtk_ocean.vehicle.riding import ridden
from vtk_ocean.vehicle.shape import vehicle

Camera = InsideCamera | OutsideCamera
CAMERAS: dict[str, type[Camera]] = {"inside": InsideCamera, "outside": OutsideCamera}
_SEABED_MARGIN = 0.25  # of the path's extent


class CameraPathAnimatorArguments(FlightKeywords, total=False):
    time: float
    camera: vtkCamera | None


@lists_settings(FlightSettings)
class CameraPathAnimator(OceanAlgorithm[FlightSettings], FlightProperties):
    """The vehicle's model at `time`, coloured by the point array `colour`, with its readings in field data.

    The path is a `BezierPathSource`'s, which brings its own seabed; a log or a drift; or any polyline in
    the scene. One with the point array `time_s` is a log, and is flown as it is, in its logged attitude. Any
    other that was not planned over a seabed is flown at `speed`, and is lifted clear of the seabed on the
    second port.

    Parameters
    ----------
    time : float, default 0
        Data time, in seconds.
    camera : vtkCamera, optional
        A camera that is moved on every update.

    Examples
    --------
    >>> line = pv.Line((0, 0, -50), (300, 0, -50))
    >>> vehicle = pv.wrap(vo.CameraPathAnimator(time=100, speed=2)(line))
    >>> round(float(vehicle.field_data["distance"][0]))
    200
    """

    ports = (Port("path", "vtkPolyData"), Port("seabed", "vtkImageData", optional=True))
    follows = ("time",)
    defaults = FlightSettings()

    def __init__(self, **keywords: Unpack[CameraPathAnimatorArguments]) -> None:
        self._time = self._shown = 0.0
        self._camera: vtkCamera | None = None
        self._flight: Flight | None = None
        self._made_from: object = None
        self._cameras: dict[str, Camera] = {}
        self._local: tuple[object, Dem | None] = None, None
        super().__init__(**keywords)

    @property
    def time(self) -> float:
        """Data time, in seconds. A time that the pipeline asks for overrules it, until it is set again."""
        return self._time

    @time.setter
    def time(self, time: float) -> None:
        if not np.isfinite(time):
            raise SettingError(f"time must be a finite number of seconds, not {time!r}.")
        if time != self._time or time != self._shown:
            self._time = float(time)
            self.GetOutputInformation(0).Remove(Pipeline.UPDATE_TIME_STEP())
            self.Modified()

    @property
    def camera(self) -> vtkCamera | None:
        """A camera that is moved on every update."""
        return self._camera

    @camera.setter
    def camera(self, camera: vtkCamera | None) -> None:
        self._camera = camera
        self.Modified()

    @property
    def flight(self) -> Flight | None:
        """The whole flight, brought up to date; None while the path is empty."""
        self.Update()
        return self._flight

    def camera_view(self, time: float | None = None, mode: str | None = None) -> View | None:
        """The camera as plain numbers, by default for the present time and mode; None with no path."""
        flight = self.flight
        mode = self.settings.changed(camera_mode=mode or self.settings.camera_mode).camera_mode
        return None if flight is None else self._view(flight, self._shown if time is None else time, mode)

    def playback(self) -> Playback | None:
        if (flight := self.flight) is None:
            return None
        return Playback.of_dive(flight.departure, flight.departure + flight.duration)

    def describe(self, inputs: list[vtkInformation | None], output: vtkInformation) -> None:
        """The times are known only once the path has been planned."""
        output.Remove(Pipeline.TIME_STEPS())
        if self._flight is not None:
            start = self._flight.departure
            output.Set(Pipeline.TIME_RANGE(), (start, start + self._flight.duration), 2)

    def execute(self, inputs: list[Any], output: vtkPolyData) -> None:
        path, image = inputs
        if image is None and isinstance(planner := self.GetInputAlgorithm(0, 0), BezierPathSource):
            image = planner.GetInputDataObject(0, 0)
        made_from = path.GetMTime(), image and image.GetMTime(), self.settings.changed(camera_mode="outside")
        if made_from != self._made_from:
            self._flight = _flight_of(path, image, self.settings, self._seabed_round)
            self._cameras, self._made_from = {}, made_from
            self.timeline = Clock(start=start_of(path))
            self.describe([], self.GetOutputInformation(0))
        self._shown = time = self.requested_time(self._time)
        if (flight := self._flight) is None:
            return
        fill_vehicle(output, flight.pose(time), flight.platform)
        set_frame(output, frame_of(image or path))
        for name, value in flight.readings(time)._asdict().items():
            output.GetFieldData().AddArray(named_array(name, [value]))
        if flight.sensor is not None and flight.sensor.name not in STANDARD_UNITS:
            output.GetFieldData().AddArray(named_array("sensor", [flight.sensor.at(time - flight.departure)]))
        if self._camera is not None:
            aim(self._camera, self._view(flight, time, self.settings.camera_mode))
            reach = np.ptp(np.reshape((image or path).GetBounds(), (3, 2)), axis=1).sum() + 20 * flight.scale
            self._camera.SetClippingRange(flight.pose(time).size / 50, reach)

    def _seabed_round(self, image: vtkImageData, points: Floats) -> Dem:
        """A streamed one is read finely round the path's scene points, as far as its cameras look."""
        frame = frame_of(image)
        if text_of(image, OVERVIEW_OF) is None or not np.isfinite(points).all():
            return dem_of(image)
        places = np.array(on_same_map(frame, at_rest(frame), *points.T[:2]))
        bounds = bounds_round_line(places, _SEABED_MARGIN)
        if self._local[0] != (key := (seabed_key(image), bounds)):
            self._local = key, local_seabed(image, bounds)
        return dem_of(image) if (local := self._local[1]) is None else local.in_frame(frame)

    def _view(self, flight: Flight, time: float, mode: str) -> View:
        if mode not in self._cameras:
            self._cameras[mode] = CAMERAS[mode](flight)
        return self._cameras[mode].camera_view(time)


def fill_vehicle(output: vtkPolyData, pose: Pose, platform: Platform = "auv") -> vtkPolyData:
    model = vehicle(platform)
    output.SetPoints(points_of(pose.position + pose.size * model.points @ pose.axes))
    output.SetPolys(cells_of(model.triangles))
    output.GetPointData().SetNormals(named_array("Normals", (model.normals @ pose.axes).astype(np.float32)))
    output.GetPointData().SetScalars(named_array("colour", model.colours))
    return output


def _flight_of(
    path: vtkPolyData,
    image: vtkImageData | None,
    settings: FlightSettings,
    seabed_round: Callable[[vtkImageData, Floats], Dem],
) -> Flight | None:
    if not path.GetNumberOfPoints():
        return None
    frame = frame_of(image or path)
    points, tracks = tracks_of(path)
    number = ridden(tracks, settings.ride)
    points, track = points[slice(*tracks.offsets[number : number + 2])], tracks[number]
    if track.kind != "plan" and {"time_s", "lon", "lat"} <= track.keys():
        # It may have been read in a frame of its own, or have drifted back in time.
        alone = drawable(Tracks.of(track))
        points = scene_points(alone, frame)
        if not (np.diff(points, axis=0).any() and np.ptp(alone.times) > 0):
            return None
        track = alone[0]
        track.departure, track.time = track.departure + track.time[0], track.time - track.time[0]
    dem = None if image is None else seabed_round(image, points)
    points, track = flyable(points / np.array([1, 1, frame.exaggeration]), track, frame, dem, settings)
    track.platform = settings.platform or track.platform
    if track.kind == "plan":
        flight = Flight(points, track, frame.exaggeration, dem, settings.vehicle_size)
    else:
        flight = Replay(points, track, frame, dem, settings.vehicle_size)
    if (sensor := settings.sensor or usual_column(track)) != "fate":
        flight.sensor = Logged(track, column_named(track.keys(), sensor, "sensor"))
    return flight

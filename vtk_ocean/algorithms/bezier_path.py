"""Key points in, the smooth and safe path out."""

import operator
from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike
from vtkmodules.vtkCommonDataModel import vtkPolyData

from vtk_ocean.algorithms.base import OceanAlgorithm, Port
from vtk_ocean.algorithms.state import State
from vtk_ocean.convert.datasets import frame_of
from vtk_ocean.convert.full_resolution import full_resolution
from vtk_ocean.convert.streamed import HeightsWatch
from vtk_ocean.convert.tracks import fill_track
from vtk_ocean.errors import SettingError
from vtk_ocean.geo.frame import Frame
from vtk_ocean.model.dem import DemSource
from vtk_ocean.route.planning import direct_or_fastest, plan_over, plan_through
from vtk_ocean.route.route import Route
from vtk_ocean.route.waypoints import Waypoint, as_waypoints
from vtk_ocean.sampling.currents import Currents
from vtk_ocean.settings.describe import lists_settings
from vtk_ocean.settings.keywords import PathKeywords, PathProperties
from vtk_ocean.settings.route import PathSettings, RouteSettings
from vtk_ocean.support.arrays import Floats


class BezierPathSourceArguments(PathKeywords, total=False):
    key_points: Sequence[Waypoint] | ArrayLike
    route: Route | None
    currents: Currents | None
    full_seabed: DemSource | None
    frame: Frame | None


@lists_settings(PathSettings)
class BezierPathSource(OceanAlgorithm[PathSettings], PathProperties):
    """One smooth, safe polyline in the seabed's frame, with the track's columns as point arrays.

    It goes through the `waypoints` file or, with none, through the `key_points`. With neither it is empty.
    With a `spacing` and an `altitude` it is a survey, of the `area` file or else of those points' polygon.

    Parameters
    ----------
    key_points : sequence of Waypoint, or array (n, 3), optional
        Waypoints, or scene x, y and z in metres as a widget gives them, with the exaggeration.
    route : Route, optional
        One that is already planned. It is used as it is, until a setting is changed.
    currents : Currents, optional
        To time the route in.
    full_seabed : DemSource, optional
        The seabed at full resolution, to plan on where the input is only a part of it.
    frame : Frame, optional
        The scene's, where there is no seabed to give one. By default, one about the route.

    Examples
    --------
    >>> dem = vo.read_bathymetry("data/more_bathymetry.nc")
    >>> path = vo.BezierPathSource(waypoints="data/more_route.csv", clearance=20)
    >>> path.connect(0, dem)
    >>> path.route.least_clearance >= 20
    True
    """

    ports = (Port("seabed", "vtkImageData", optional=True),)
    defaults = PathSettings()

    currents = State[Currents]("what read_currents gives", lambda value: isinstance(value, Currents))
    full_seabed = State[DemSource]("a DemSource", lambda value: isinstance(value, DemSource))
    frame = State[Frame]("a Frame", lambda value: isinstance(value, Frame))

    def __init__(self, **keywords: Unpack[BezierPathSourceArguments]) -> None:
        self._key_points: tuple[Waypoint, ...] | Floats = ()
        self._given: Route | None = None
        self._route: Route | None = None
        self._watch = HeightsWatch()
        self._last_inputs: tuple[Frame | None, tuple[object, ...]] = None, ()
        super().__init__(**keywords)

    @property
    def key_points(self) -> tuple[Waypoint, ...] | Floats:
        """`Waypoint`s, or scene x, y and z as a widget gives them: exaggerated, in rows or flat."""
        return self._key_points

    @key_points.setter
    def key_points(self, points: Sequence[Waypoint] | ArrayLike) -> None:
        self._key_points, self._given = _checked(points), None
        self.Modified()

    @property
    def route(self) -> Route | None:
        """The route that is output. One that is set is used as it is, until a setting is changed."""
        self.Update()
        return self._route

    @route.setter
    def route(self, route: Route | None) -> None:
        self.key_points = () if route is None else route.waypoints
        self.settings = self.settings.changed(
            waypoints=None, area=None, spacing=None, **({} if route is None else route.settings.values())
        )
        self._given = route

    @property
    def route_settings(self) -> RouteSettings:
        """The settings, less the files and the survey's."""
        return RouteSettings(
            **{each.name: getattr(self.settings, each.name) for each in RouteSettings.declarations()}
        )

    def execute(self, inputs: list[Any], output: vtkPolyData) -> None:
        route, self._route = self._route, None
        frame = self.frame if inputs[0] is None else frame_of(inputs[0])
        if not self._has_only_moved(inputs[0], frame) or route is None:
            route = self._planned(inputs[0], frame)
        self._route = route
        if route is not None:
            fill_track(output, route.track, frame or route.frame)

    def _has_only_moved(self, image: Any, frame: Frame | None) -> bool:
        """Whether the frame is all that is new, as along a descent. A route is the same in any."""
        given = self.settings, self._key_points, self._given, self.currents, self.full_seabed
        (last_frame, last_given), self._last_inputs = self._last_inputs, (frame, given)
        if image is None or self._watch.finds_new(image) or isinstance(self._key_points, np.ndarray):
            return False
        return frame != last_frame and all(map(operator.is_, given, last_given))

    def _planned(self, image: Any, frame: Frame | None) -> Route | None:
        settings, source = self.route_settings, self.settings.waypoints or self._key_points
        is_survey = self.settings.area is not None or self.settings.spacing is not None
        if self.settings.area and self.settings.waypoints:
            raise SettingError("Give `waypoints` for a route or an `area` for a survey, not both.")
        is_as_given = self._given is not None and settings == self._given.settings
        if is_as_given and source is self._key_points and not is_survey:
            return self._given
        dem = self.full_seabed or (None if image is None else full_resolution(image))
        if is_survey and dem is None:
            raise SettingError("A survey is flown above the seabed, so it needs bathymetry. Give some.")
        if isinstance(source, np.ndarray):
            source = _from_scene(source, frame or Frame())
            if dem is None:
                return direct_or_fastest(frame or Frame(), source, settings, self.currents)
        if is_survey and dem is not None:
            return plan_over(dem, self.settings.area or source, self.settings, settings, self.currents)
        return plan_through(dem, source, settings, self.currents) if source else None


def _checked(points: Any) -> tuple[Waypoint, ...] | Floats:
    if all(isinstance(point, Waypoint) for point in points):
        return as_waypoints(points)
    try:
        return np.array(points, float).reshape(-1 if np.ndim(points) == 1 else len(points), 3)
    except (TypeError, ValueError) as error:
        raise SettingError(
            f"key_points must be Waypoints, or scene x, y and z for each point: {error}"
        ) from error


def _from_scene(points: Floats, frame: Frame) -> tuple[Waypoint, ...]:
    """A point above the water is taken to be on it."""
    x, y, z = points.T
    depth = np.maximum(0.0 - z / frame.exaggeration, 0.0)
    return as_waypoints(np.column_stack([*frame.to_lonlat(x, y), depth]).tolist())

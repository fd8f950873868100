"""A route that is being edited: its waypoints, the changes that can be made to them, and their history."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from vtk_ocean.algorithms.bezier_path import BezierPathSource
from vtk_ocean.convert.datasets import dem_of
from vtk_ocean.convert.full_resolution import full_resolution
from vtk_ocean.errors import OceanError, SettingError
from vtk_ocean.geo.timeline import duration_in_words
from vtk_ocean.model.dem import Dem
from vtk_ocean.route.planner import plan
from vtk_ocean.route.planning import direct_or_fastest
from vtk_ocean.route.route import Route
from vtk_ocean.route.seabed_profile import heights_at
from vtk_ocean.route.waypoints import Waypoint, read_waypoints
from vtk_ocean.settings.route import DEEPEST
from vtk_ocean.support.arrays import Floats

HURRIED_ROWS = 3000
Points = tuple[Waypoint, ...]


class EditableRoute:
    """Plans again after each change, and sets the route of `path`. While it is refused, the path is empty."""

    def __init__(self, path: BezierPathSource) -> None:
        if not path.GetNumberOfInputConnections(0):
            raise SettingError("A route can be edited only over a seabed. Add a bathymetry file.")
        self.path = path
        self.chosen: int | None = None
        self.refusal = ""
        self.is_rough = False  # planned in a hurry
        self.bad_place: tuple[float, float] | None = None  # the refusal's lon and lat
        self._earlier: list[Points] = []
        self._undone: list[Points] = []
        try:
            self.route: Route | None = path.route
            self.points: Points = () if self.route is None else self.route.waypoints
        except OceanError as error:  # this is the place to mend it
            self.points = read_waypoints(path.settings.waypoints) if path.settings.waypoints else ()
            self.route = path.route = None
            self.refusal, self.bad_place = str(error), getattr(error, "place", None)

    @property
    def dem(self) -> Dem:
        """The seabed that is shown."""
        return dem_of(self._image())

    def insert(self, index: int, lon: float, lat: float) -> None:
        """A new point takes its depth or altitude, and its speed, from the one before it."""
        like = self._explicit(self.points[index - 1] if index else Waypoint(lon, lat))
        self.chosen = index
        point = replace(like, lon=lon, lat=lat, name="", through=False)
        self.change((*self.points[:index], point, *self.points[index:]))

    def delete(self) -> None:
        if (index := self.chosen) is not None:
            self.chosen = max(index - 1, 0)
            self.change(self.points[:index] + self.points[index + 1 :])

    def drag(self, lon: float, lat: float) -> None:
        """Call `remember` before a drag, and `replan` after it."""
        self.replan(self._with_chosen(lon=lon, lat=lat), hurry=True)

    def lift(self, direction: int) -> None:
        """Up (1) or down (-1), by a round step that suits the value: 1 m at 10 m, and 50 m at 1000 m."""
        if point := self._point:
            name, sign = ("altitude", direction) if point.depth is None else ("depth", -direction)
            value = getattr(point, name)
            step = next((size for size in (50, 10, 5) if value + sign / 2 >= 10 * size), 1)
            self.change(self._with_chosen(**{name: min(max(value + sign * step, 0), DEEPEST)}))

    def switch_reference(self) -> None:
        """Turn a depth into the altitude of the same spot, or back."""
        if point := self._point:
            seabed = self.path.full_seabed or full_resolution(self._image())
            ground = np.nan_to_num(heights_at(seabed, *seabed.frame.to_scene([point.lon], [point.lat])))[0]
            other = round(max(-ground - (point.depth or point.altitude or 0), 0), 1)
            depth, altitude = (other, None) if point.depth is None else (None, other)
            self.change(self._with_chosen(depth=depth, altitude=altitude))

    def switch_through(self) -> None:
        if point := self._point:
            self.change(self._with_chosen(through=not point.through))

    def change(self, points: Sequence[Waypoint]) -> None:
        self.remember()
        self.replan(points)

    def remember(self) -> None:
        self._earlier.append(self.points)
        self._undone.clear()

    def undo(self) -> None:
        self._step(self._earlier, self._undone)

    def redo(self) -> None:
        self._step(self._undone, self._earlier)

    def replan(self, points: Sequence[Waypoint], hurry: bool = False) -> None:
        """With `hurry`, skip currents, searches and fine rows, so that the line keeps up with the pointer."""
        self.points, self.route, self.refusal, self.bad_place = tuple(points), None, "", None
        self.is_rough = hurry
        if self.chosen is not None:
            self.chosen = min(self.chosen, len(points) - 1) if points else None
        if len(points) > 1:
            settings = self.path.route_settings
            seabed = self.path.full_seabed or full_resolution(self._image())
            try:
                if hurry:
                    rough = plan(seabed, points, settings.changed(detour=False), most_rows=HURRIED_ROWS)
                    self.route = replace(rough, settings=settings)
                else:
                    self.route = direct_or_fastest(seabed, points, settings, self.path.currents)
            except OceanError as error:
                self.refusal, self.bad_place = str(error), getattr(error, "place", None)
        self.path.route = self.route

    def heads_and_feet(self) -> tuple[Floats, Floats]:
        """The waypoints in the exaggerated scene, kept in the water, and the seabed below them."""
        points = list(map(self._explicit, self.points))
        depth, altitude = np.array([(p.depth, p.altitude) for p in points], float).reshape(-1, 2).T
        feet = self._ground(points)
        z = np.where(np.isnan(depth), np.minimum(feet[:, 2] + altitude, 0), -depth)
        scale = np.array([1, 1, self.dem.frame.exaggeration])
        return np.column_stack([feet[:, :2], np.maximum(z, feet[:, 2])]) * scale, feet * scale

    def on_ground(self, lon: float, lat: float) -> Floats:
        """A place in the exaggerated scene."""
        return self._ground([Waypoint(lon, lat)])[0] * (1, 1, self.dem.frame.exaggeration)

    def summary(self) -> str:
        said = [] if self.points else ["Click on the sea to set the first point."]
        if self.chosen is not None and (point := self._point):
            through = ", passed through" if point.through else ""
            said.append(f"Point {self.chosen + 1}: {point.asked}{through}")
        if self.route is not None:
            said.append(f"{self.route.length / 1000:.2f} km in {duration_in_words(self.route.duration)}")
            said.append(f"least clearance {self.route.least_clearance:.1f} m")
        return "  ·  ".join(said)

    @property
    def _point(self) -> Waypoint | None:
        return None if self.chosen is None else self._explicit(self.points[self.chosen])

    def _explicit(self, point: Waypoint) -> Waypoint:
        return point.or_altitude(self.path.settings.default_altitude)

    def _with_chosen(self, **values: Any) -> list[Waypoint]:
        return [
            replace(point, **values) if n == self.chosen else point for n, point in enumerate(self.points)
        ]

    def _step(self, source: list[Points], store: list[Points]) -> None:
        if source:
            store.append(self.points)
            self.replan(source.pop())

    def _ground(self, points: Sequence[Waypoint]) -> Floats:
        dem = self.dem
        x, y = dem.frame.to_scene([point.lon for point in points], [point.lat for point in points])
        return np.column_stack([x, y, np.nan_to_num(dem.height_at(x, y))])

    def _image(self) -> Any:
        self.path.GetInputAlgorithm(0, 0).Update()
        return self.path.GetInputDataObject(0, 0)

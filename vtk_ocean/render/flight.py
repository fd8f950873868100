"""A dive in a renderer: the route's line, the vehicle, the riding camera and the instruments."""

import math
from collections.abc import Sequence

import numpy as np
from vtkmodules.vtkCommonDataModel import vtkPolyData
from vtkmodules.vtkRenderingCore import vtkActor, vtkCamera, vtkPolyDataMapper, vtkRenderer

from vtk_ocean.algorithms.camera_path import CameraPathAnimator, fill_vehicle
from vtk_ocean.convert.cameras import aim
from vtk_ocean.convert.datasets import cells_of, points_of
from vtk_ocean.errors import SettingError
from vtk_ocean.geo.view import View, point_size
from vtk_ocean.model.playback import Playback
from vtk_ocean.render.clipping import fit_clipping_range
from vtk_ocean.render.layer import Stage, mark_as_data
from vtk_ocean.render.overlays.hud import HUD_PITCH, HUD_TOP, ROUTE_COLOUR, Hud
from vtk_ocean.render.overlays.overlay import OverlayLayer
from vtk_ocean.render.shader import glsl, vtk_matrix
from vtk_ocean.support.arrays import Floats
from vtk_ocean.vehicle.flight import Flight, Pose
from vtk_ocean.vehicle.replay import Replay
from vtk_ocean.vehicle.shape import GRAPHITE, YELLOW

MODES = ("overview", "inside", "outside")
LINE_WIDTHS = {"overview": 3.5, "inside": 2.0, "outside": 2.0}  # points
RAIL_SPACING = 0.07  # vehicle lengths between the rails that the inside camera sees
LEAST_VEHICLE = 24.0  # points long: one that would be smaller is shown as a flat marker
MARKER = np.array([(-2.5, 0), (-6, 6), (9, 0), (-6, -6)])  # points, heading along x
WAY_AHEAD = 8.0  # vehicle lengths of a log
DASHES, DASH = 48, 3  # in that way, and the segments in each
SHOWN_THROUGH = 0.8  # of its distance, by which a vehicle inside the seabed is brought forward
LIFT = 10.0  # points along the line of sight
SEGMENT = 5.0  # points
_AT_REST = Pose(np.zeros(3), np.eye(3), 1.0)


class FlightLayer(OverlayLayer):
    """Shows an animator's flight at the state's time. While the path is empty, it shows nothing."""

    def __init__(self, renderer: vtkRenderer, animator: CameraPathAnimator) -> None:
        super().__init__(renderer, animator)
        self.animator = animator
        self._mode = "overview"
        self._own_camera = vtkCamera()  # as it was before the flight took it
        self._flight: Flight | None = None
        self._hud = Hud(self)
        self.earlier: Sequence[FlightLayer] = ()  # its display stands on theirs
        self._platform = "auv"
        self._is_marked = False
        self._line = self._add_actor(vtkPolyData())
        self._line.GetProperty().SetColor(ROUTE_COLOUR)
        self._line.GetProperty().LightingOff()
        self.vehicle = self._add_actor(fill_vehicle(vtkPolyData(), _AT_REST))
        shaders = self.vehicle.GetShaderProperty()
        for tag, code in (
            ("Output::Dec", glsl("vehicle")),
            ("Light::Impl", "gl_FragData[0].rgb = paint(diffuseColor, normalVCVSOutput, vertexVC.xyz);"),
        ):
            shaders.AddFragmentShaderReplacement(f"//VTK::{tag}", True, f"//VTK::{tag}\n{code}\n", False)
        self.before_frame(Stage.CAMERA, self._follow)
        self.before_frame(Stage.DATA, self._place)

    @property
    def camera_mode(self) -> str:
        """Inside and outside ride with the vehicle. Overview gives the camera back, as it was."""
        return self._mode

    @camera_mode.setter
    def camera_mode(self, mode: str) -> None:
        if mode not in MODES:
            raise SettingError(f"camera_mode must be one of {', '.join(MODES)}, not {mode!r}.")
        camera = self.renderer.GetActiveCamera()
        if self._mode == "overview":
            self._own_camera.DeepCopy(camera)
        elif mode == "overview":
            camera.DeepCopy(self._own_camera)
            camera.Modified()
        self._mode = mode

    @property
    def camera_depth(self) -> float | None:
        flight = None if self._mode == "overview" else self.animator.flight
        return None if flight is None else flight.readings(self.state.time).depth

    @property
    def claim(self) -> tuple[bool, bool]:
        """Of two vehicles, the cameras follow the one for which this is the greater."""
        return self.animator.flight is not None, self.animator.settings.ride is not None

    def playback(self) -> Playback | None:
        """A log plays as its tracks do, unless the camera rides it."""
        is_idle = self._mode == "overview" and isinstance(self.animator.flight, Replay)
        return None if is_idle else super().playback()

    @property
    def footer(self) -> float:
        return 0.0 if self.animator.flight is None else HUD_TOP + self._rise

    @property
    def _rise(self) -> float:
        """Points by which its display is raised above those of other vehicles."""
        others = sum(other.visible and other._flight is not None for other in self.earlier)
        return 0.0 if self._flight is None else others * HUD_PITCH

    def nudge(self) -> Floats:
        return towards_the_eye(self.view()) if self._mode == "overview" else np.eye(4)

    def draw(self) -> None:
        if self._flight is not None:
            if self._is_marked:
                self._draw_marker(self._flight.pose(self.state.time))
            self._hud.draw(self._flight, self.state.time, self._rise)

    def _draw_marker(self, pose: Pose) -> None:
        """A symbol, as on a chart: a model that could be seen from so far would seem kilometres long."""
        view = self.view()
        seen = (
            pose.position + np.outer([0, 1e-3 * pose.size], pose.axes[0] * (1, 1, 0)) - view.eye
        ) @ view.basis.T
        if view.parallel_scale or seen[:, 2].min() > 0:
            pixels = seen[:, :2] * view.focal_length / (1.0 if view.parallel_scale else seen[:, 2:])
            here, ahead = (
                (pixels + np.multiply(view.size, np.subtract(1, view.centre)) / 2) * self.width / view.size[0]
            )
            angle = np.arctan2(*(ahead - here)[::-1])
            turned = MARKER @ np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
            self.polygon(here + 1.45 * turned, np.divide(GRAPHITE, 255))
            self.polygon(here + turned, np.divide(YELLOW, 255))

    def _add_actor(self, mesh: vtkPolyData) -> vtkActor:
        mapper, actor = vtkPolyDataMapper(), vtkActor()
        mapper.SetInputData(mesh)
        actor.SetMapper(mapper)
        actor.PickableOff()
        mark_as_data(actor)
        self.add(actor)
        return actor

    def _follow(self) -> None:
        self.animator.time = self.state.time
        self._flight = flight = self.animator.flight
        if self._mode == "overview" and isinstance(flight, Replay) and self.drives_algorithm:
            # Unasked, a vehicle is no use in a picture of a whole log, or on one particle among many.
            is_wanted = self.animator.settings.ride is not None or (
                self.state.is_timed and flight.track.kind == "log"
            )
            self._flight = flight if is_wanted else None
        in_tiles = self.renderer.GetRenderWindow().GetTileScale() != (1, 1)  # each tile has its own camera
        if (
            self._mode != "overview"
            and not in_tiles
            and (camera_view := self.animator.camera_view(mode=self._mode))
        ):
            aim(self.renderer.GetActiveCamera(), camera_view)

    def _place(self) -> None:
        flight, is_riding = self._flight, self._mode != "overview"
        self._line.SetVisibility(flight is not None and (is_riding or not isinstance(flight, Replay)))
        self.vehicle.VisibilityOff()
        if flight is not None:
            pose, view = flight.pose(self.state.time), self.view()
            away = 1.0 if view.parallel_scale else math.dist(view.eye, pose.position)
            is_small = pose.size * view.focal_length < LEAST_VEHICLE * point_size(*view.size) * away
            self._is_marked = is_small and not is_riding
            self.vehicle.SetVisibility(self._mode != "inside" and not self._is_marked)
            nearer = np.eye(4) if is_riding else towards_the_eye(view)
            is_buried = is_riding and flight.mount(self.state.time)[2] > pose.position[2]
            self._place_vehicle(flight, pose, towards_the_eye(view, SHOWN_THROUGH) if is_buried else nearer)
            if self._line.GetVisibility():
                self._place_line(flight, pose)
                self._line.SetUserMatrix(vtk_matrix(nearer))
            fit_clipping_range(self.renderer, flight.dem)

    def _place_vehicle(self, flight: Flight, pose: Pose, nearer: Floats) -> None:
        if flight.platform != self._platform:
            self._platform = flight.platform
            fill_vehicle(self.vehicle.GetMapper().GetInput(), _AT_REST, flight.platform)
        matrix = np.eye(4)
        matrix[:3, :3], matrix[:3, 3] = pose.size * pose.axes.T, pose.position
        self.vehicle.SetUserMatrix(vtk_matrix(nearer @ matrix))

    def _place_line(self, flight: Flight, pose: Pose) -> None:
        s = flight.s_at(self.state.time)
        if self._mode == "overview":
            lines: Floats = _thinned(flight.points, self.view())[None]
        else:
            lines = _rails(flight, s) if self._mode == "inside" else _from_the_nose(flight, s, pose)[None]
            if isinstance(flight, Replay):  # dashed, so that it is not read as a colour of the log's bar
                lines = lines.reshape(-1, 2 * DASH, 3)[:, : DASH + 1]
        line = self._line.GetMapper().GetInput()
        line.SetPoints(points_of(lines.reshape(-1, 3) - pose.position))  # or float32 would make it shake
        line.SetLines(cells_of(np.arange(lines.size // 3).reshape(len(lines), -1)))
        self._line.SetPosition(pose.position)
        tiles = max(self.renderer.GetRenderWindow().GetTileScale())
        self._line.GetProperty().SetLineWidth(LINE_WIDTHS[self._mode] * point_size(*self.view().size) * tiles)


def towards_the_eye(view: View, share: float | None = None) -> Floats:
    """It moves nothing in the picture. From afar, the coarse seabed would eat a line just above it."""
    share = share or LIFT * point_size(*view.size) / view.focal_length
    matrix = np.eye(4)
    if view.parallel_scale:
        matrix[:3, 3] = -share * view.basis[2]
    else:
        matrix[:3] = np.c_[(1 - share) * np.eye(3), share * np.array(view.eye)]
    return matrix


def _thinned(points: Floats, view: View) -> Floats:
    """OpenGL draws a wide line ragged where its segments are shorter than it is wide."""
    away = 1.0 if view.parallel_scale else np.linalg.norm(points[1:] - view.eye, axis=1)
    pixels = np.linalg.norm(np.diff(points, axis=0), axis=1) * view.focal_length / away
    _, kept = np.unique(np.cumsum(pixels) // (SEGMENT * point_size(*view.size)), return_index=True)
    return points[np.append(kept, -1)]


def _from_the_nose(flight: Flight, s: float, pose: Pose) -> Floats:
    """The way ahead, bent at first to meet the model where that is lifted. The wake would hit the camera."""
    if isinstance(flight, Replay):
        return flight.path_at(_rows_from(flight, s))
    beyond = _rows_from(flight, s + pose.size / 2)
    points, nose = flight.path_at(beyond), pose.position + 0.48 * pose.size * pose.axes[0]
    return points + np.exp(-(((beyond - beyond[0]) / (2 * pose.size)) ** 2))[:, None] * (nose - points[0])


def _rails(flight: Flight, s: float) -> Floats:
    """A line on either side of the way ahead. Seen end on, a single one would look like a pole."""
    beyond = _rows_from(flight, s)
    yaw, size = (np.interp(beyond, flight.s, values) for values in (flight.yaw, flight.sizes))
    aside = (
        RAIL_SPACING / 2 * size[:, None] * np.column_stack([-np.sin(yaw), np.cos(yaw), np.zeros_like(yaw)])
    )
    return flight.path_at(beyond) + np.array([aside, -aside])


def _rows_from(flight: Flight, s: float) -> Floats:
    if isinstance(flight, Replay):
        step = WAY_AHEAD * flight.scale / (2 * DASH * DASHES)  # the dashes stay where they are in the water
        return np.maximum(step * (s // (2 * DASH * step) * 2 * DASH + np.arange(2 * DASH * DASHES)), s)
    return np.concatenate([[s], flight.row_s[flight.row_s > s], [max(s, flight.s[-1])]])

"""From the camera's settings to a renderer's camera. What they leave open is fitted to the data."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Protocol

import numpy as np
from vtkmodules.vtkRenderingCore import vtkRenderer

from vtk_ocean.convert.cameras import aim, view_of
from vtk_ocean.errors import SettingError
from vtk_ocean.geo.frame import Frame
from vtk_ocean.geo.view import Point, View
from vtk_ocean.model.dem import Dem
from vtk_ocean.model.playback import Playback
from vtk_ocean.render import framing
from vtk_ocean.render.overlays.figure import figure_of
from vtk_ocean.render.overlays.subject import Subject
from vtk_ocean.scene.camera.motion import Motion, orbiting, through_keys
from vtk_ocean.scene.camera.scaling import Scaling, carried
from vtk_ocean.scene.camera.tour import Key, read_tour
from vtk_ocean.scene.camera.viewpoint import Lens, Viewpoint, facing, target_in
from vtk_ocean.scene_settings import VEHICLE_CAMERAS, Camera
from vtk_ocean.settings.figure import CameraSettings
from vtk_ocean.support.arrays import Floats
from vtk_ocean.support.notices import warn

_PAPER_VIEW_ANGLE, _PAPER_TILT = 25.0, 35.0  # degrees: a block diagram has little perspective
_LEAST_CHANGE = 0.005  # of the frame, that is worth making


class _Subject(Subject, Protocol):
    @property
    def opening_extent(self) -> Dem | None:
        """The part of the extent that a camera takes in, unless it is told where to look."""

    def scaling(self) -> Scaling: ...
    def move_to(self, frame: Frame) -> None: ...


class CameraControl:
    """It keeps the camera as the settings ask, until somebody else moves it."""

    def __init__(self, renderer: vtkRenderer, subject: _Subject) -> None:
        self._renderer, self._subject, self._figure = renderer, subject, figure_of(renderer)
        self.asked: Camera | None = None
        self.settings = CameraSettings()
        self.span: tuple[float, float] | None = None  # the data times of a motion; by default, the playback's
        self.ahead: Floats | None = None  # the overview's unit x and y, if not towards the land
        self.pivot: float | None = None  # the scene's x that the next `suit_frame` keeps in its place
        self._keys: list[Key] = []
        self._motion: Motion | None = None
        self._placed: tuple[Point, Point] | None = None  # the eye and the focus, as they were last set here
        self._aspect = 0.0
        self._scaling = Scaling(Frame())

    @property
    def name(self) -> Camera:
        """The camera that was asked for. With none, a wide scene is a map, unless it is tilted or toured."""
        extent, tilt = self._subject.opening_extent, self.settings.tilt
        is_map = extent is not None and framing.is_wide(extent) and tilt in (None, 90) and not self._keys
        return self.asked or ("map" if is_map else "overview")

    @property
    def is_in_charge(self) -> bool:
        """Whether the camera is still where it was put for the user."""
        camera = self._renderer.GetActiveCamera()
        return (camera.GetPosition(), camera.GetFocalPoint()) == self._placed

    @property
    def tour_seconds(self) -> float | None:
        return self._keys[-1].seconds if self._keys else None

    @contextmanager
    def choosing(self, camera: Camera | None, settings: CameraSettings) -> Iterator[None]:
        """Take other settings, and aim the camera after the block. A refusal comes before it."""
        if camera in VEHICLE_CAMERAS and settings != CameraSettings():
            given = next(name for name, value in settings.values().items() if value is not None)
            raise SettingError(f"The {camera} camera rides with the vehicle, so it takes no `{given}`.")
        keys = [] if settings.tour is None else read_tour(settings.tour, settings)
        if (extent := self._subject.extent) is not None:
            for look_at in filter(None, (each.look_at for each in (settings, *(key.camera for key in keys)))):
                target_in(extent, look_at, "The tour's place" if keys else "`look_at`")
        yield
        self.asked, self.settings, self._keys = camera, settings, keys
        self.compose()

    def compose(self) -> None:
        """Aim the camera for the scene as it is now."""
        self._scaling = self._subject.scaling()
        self._subject.move_to(self._scaling.frame)
        extent = self._subject.opening_extent
        if self.asked in VEHICLE_CAMERAS:
            self._motion = self._placed = None
        elif extent is None:  # it is aimed when there is something to see
            self._aim(None)
        else:
            lens = self._lens(self._subject.extent or extent)
            self._motion, self._aspect = self._motion_in(extent, lens), lens.size[0] / lens.size[1]
            if self._motion:
                self._move_on(self._motion, 0.0)
            else:
                self._aim(self._still_view(extent, lens))

    def follow(self, time: float, playback: Callable[[], Playback]) -> None:
        """Before a frame: move on along an orbit or a tour, and fit a picture whose shape has changed."""
        if not self.is_in_charge or self._renderer.GetRenderWindow().GetTileScale() != (1, 1):
            return
        width, height = self._renderer.GetSize()
        if abs(width - self._aspect * height) > 0.02 * width or self._has_lost_freedom():
            self.compose()
        if self._motion is not None:
            start, end = self.span or playback()[:2]
            self._move_on(self._motion, float(np.clip((time - start) / ((end - start) or 1), 0, 1)))

    def suit_frame(self, waits: bool) -> None:
        """Give the scene the frame that suits a camera that the user has moved.

        The focus stays put in the picture, or else the `pivot`.
        """
        pivot, self.pivot = self.pivot, None
        if self.is_in_charge or self.asked in VEHICLE_CAMERAS:
            return
        scaling, old, camera = self._subject.scaling(), self._subject.frame, self._renderer.GetActiveCamera()
        if not scaling.may_move:
            return
        view = view_of(camera, self._renderer.GetSize())
        seen = _with_focus(view, carried(np.array(view.focus), old, scaling.frame))
        stretch = scaling.stretch(seen) * scaling.frame.axes[0][0] / old.axes[0][0]
        pivot = view.focus[0] if pivot is None else pivot
        new = old.stretched(stretch, pivot) if abs(stretch - 1) > _LEAST_CHANGE else old
        if scaling.may_exaggerate:
            wanted = scaling.exaggeration(seen, waits)
            if abs(wanted / old.exaggeration - 1) > 4 * _LEAST_CHANGE:
                new = new.exaggerated(float(f"{wanted:.2g}"))
        if new != old:
            self._subject.move_to(new)
            aim(
                camera,
                _with_focus(view, np.multiply(view.focus, (1, 1, new.exaggeration / old.exaggeration))),
            )

    def paced(self, playback: Playback) -> Playback:
        """A playback that lasts as long as the tour."""
        if (seconds := self.tour_seconds) is None:
            return playback
        start, end, speedup, is_dive = playback
        return (
            Playback(start, end, (end - start) / seconds, True)
            if is_dive
            else playback._replace(end=start + seconds * speedup)
        )

    def keywords(self) -> dict[str, Any]:
        """What `set_camera` takes to give the present view again."""
        view = view_of(self._renderer.GetActiveCamera(), self._renderer.GetSize())
        frame, angle = self._subject.frame, _view_angle(self._figure.settings.is_paper)
        viewpoint = Viewpoint.of(replace(view, view_angle=angle), frame)
        if view.parallel_scale is None:  # a zoom by the lens's angle becomes a distance
            zoom = np.tan(np.radians(view.view_angle / 2)) / np.tan(np.radians(angle / 2))
            viewpoint = replace(viewpoint, distance=viewpoint.distance * float(zoom))
        return {"camera": "overview" if view.parallel_scale is None else "map", **viewpoint.keywords(frame)}

    def _has_lost_freedom(self) -> bool:
        """Whether the user has fixed the frame or the exaggeration that a motion was going to change."""
        if self._motion is None or not self._scaling.may_move:
            return False
        now = self._subject.scaling()
        is_exaggerated_anew = now.frame.exaggeration != self._scaling.frame.exaggeration
        return not now.may_move or now.may_exaggerate != self._scaling.may_exaggerate or is_exaggerated_anew

    def _move_on(self, motion: Motion, progress: float) -> None:
        if self._scaling.may_move:
            self._subject.move_to(motion.frame(progress))
        self._aim(motion.view(progress))

    def _aim(self, view: View | None) -> None:
        camera = self._renderer.GetActiveCamera()
        if view is not None:
            aim(camera, view)
        self._placed = camera.GetPosition(), camera.GetFocalPoint()

    def _lens(self, extent: Dem) -> Lens:
        width, height = (max(side, 1) for side in self._renderer.GetSize())
        standoff = (
            2 * extent.width + np.nan_to_num(np.abs(extent.height_range).max()) * extent.frame.exaggeration
        )
        return Lens(
            (width, height), _view_angle(self._figure.settings.is_paper), self.name == "map", standoff
        )

    def _still_view(self, extent: Dem, lens: Lens) -> View:
        if self.settings == CameraSettings():
            return self._whole_view(extent, lens, self.settings)
        viewpoint = self._viewpoint(extent, lens, self.settings)
        frame = self._scaling.frame_for(viewpoint.view(extent.frame, lens))
        self._subject.move_to(frame)
        view = replace(viewpoint, focus=carried(viewpoint.focus, extent.frame, frame)).view(frame, lens)
        if (ground := self._scaling.ground_under(view, frame)) <= view.eye[2]:
            return view
        warn(
            "The camera would be underground, so it is lifted. Give a steeper `tilt` or more `distance`.",
            self,
        )
        return replace(view, eye=(view.eye[0], view.eye[1], ground + 0.02 * viewpoint.distance))

    def _whole_view(self, extent: Dem, lens: Lens, settings: CameraSettings) -> View:
        """All of the data, from the settings' heading and tilt."""
        is_paper, room = self._figure.settings.is_paper, self._figure.room()
        if settings.heading is not None:
            ahead = facing(extent.frame, np.reshape(extent.bounds, (2, 2)).mean(axis=1), settings.heading)
        else:
            is_plan = lens.is_parallel or settings.tilt == 90
            ahead = framing.north(extent) if is_plan else framing.landward(extent)
            ahead = ahead if is_plan or self.ahead is None else self.ahead
        tilt = 90.0 if lens.is_parallel else _PAPER_TILT if is_paper else framing.TILT
        if settings.tilt is None and not (is_paper or lens.is_parallel):
            return framing.overview(extent, lens.size, room, ahead)
        points = framing.outline(extent, as_block=is_paper or lens.is_parallel)
        basis = framing.basis_of(ahead, tilt if settings.tilt is None else settings.tilt)
        return framing.fitted(points, basis, lens.size, room, lens.view_angle, lens.is_parallel)

    def _viewpoint(self, extent: Dem, lens: Lens, settings: CameraSettings) -> Viewpoint:
        whole = Viewpoint.of(self._whole_view(extent, lens, settings), extent.frame)
        given = {name: getattr(settings, name) for name in ("heading", "tilt", "distance")}
        if settings.look_at is not None:
            whole = replace(whole, focus=target_in(self._subject.extent or extent, settings.look_at))
            if settings.heading is None and (lens.is_parallel or settings.tilt == 90):
                given["heading"] = 0.0
        elif settings.distance is not None or settings.orbit is not None:
            whole = replace(whole, focus=np.append(np.reshape(extent.bounds, (2, 2)).mean(axis=1), 0))
        else:
            return whole
        return replace(whole, **{name: value for name, value in given.items() if value is not None})

    def _motion_in(self, extent: Dem, lens: Lens) -> Motion | None:
        settings, progress = self.settings, np.array([0.0, 1.0])
        if keys := self._keys:
            keys = [keys[0]._replace(seconds=0.0)] * (keys[0].seconds > 0) + keys  # it waits at the first
            first = self._viewpoint(extent, lens, keys[0].camera)
            progress = np.array([key.seconds for key in keys]) / keys[-1].seconds
            course = through_keys(
                progress, [_key_viewpoint(self._subject.extent or extent, key.camera, first) for key in keys]
            )
        elif settings.orbit is not None:
            start = self._viewpoint(extent, lens, settings)
            if settings.distance is None and settings.look_at is None:
                start = replace(start, distance=self._orbit_distance(extent, lens, start, settings.orbit))
            course = orbiting(start, settings.orbit)
        else:
            return None
        return Motion(course, progress, self._scaling, lens)

    def _orbit_distance(self, extent: Dem, lens: Lens, start: Viewpoint, orbit: float) -> float:
        """The least at which all of the data stays in the room, all the way round."""
        points = framing.outline(extent, self._figure.settings.is_paper or lens.is_parallel) - start.focus
        slopes = (2 * np.reshape(self._figure.room(), (2, 2)) - 1) * lens.tangent
        slopes = np.maximum(slopes * (-1, 1), 0.05 * lens.tangent) * [[lens.size[0] / lens.size[1]], [1]]
        distances = []
        for heading in start.heading + np.linspace(0, np.clip(orbit, -360, 360), 25):
            *across, depth = (
                points @ framing.basis_of(facing(extent.frame, start.focus, heading), start.tilt).T
            ).T
            for each, (low, high) in zip(across, slopes, strict=True):
                distances.append(
                    (np.maximum(-each / low, each / high) - depth * (not lens.is_parallel)).max()
                )
        return float(max(distances))


def _with_focus(view: View, focus: Floats) -> View:
    return replace(view, eye=tuple((focus + view.eye - view.focus).tolist()), focus=tuple(focus.tolist()))


def _view_angle(is_paper: bool) -> float:
    return _PAPER_VIEW_ANGLE if is_paper else framing.VIEW_ANGLE


def _key_viewpoint(extent: Dem, camera: CameraSettings, first: Viewpoint) -> Viewpoint:
    given = {name: getattr(camera, name) for name in ("heading", "tilt", "distance")}
    focus = target_in(extent, camera.look_at or (), "The tour's place")
    return replace(first, focus=focus, **{name: value for name, value in given.items() if value is not None})

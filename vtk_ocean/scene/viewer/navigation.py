"""The camera under the mouse. Up stays up, and a map stays a map."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from vtkmodules.vtkRenderingCore import vtkInteractorStyle, vtkRenderer

from vtk_ocean.scene.events import SLOP, Pixel, Turn, observe
from vtk_ocean.scene.picking import point_in_focus
from vtk_ocean.scene.viewer.controlled import Controlled

WHEEL = 1.2  # the zoom of one notch
_ACROSS = 180.0  # degrees of turn for a drag across the window
_STEEPEST = 89.5  # degrees


class Navigation:
    """It only moves the camera, and calls `moved`: the viewer draws when it is ready.

    `clicked` is called for a press of the left button that turned out to be no drag.
    """

    def __init__(self, ocean: Controlled, moved: Callable[[], None]) -> None:
        self.clicked: Callable[[Pixel], None] = lambda _: None
        self._moved_camera, self._interactor = moved, ocean.plotter.iren.interactor
        self._scene, self._renderer = ocean.scene, ocean.scene.renderer
        self._drag: Callable[[vtkRenderer, float, float], None] | None = None
        self._last, self._is_click = (0, 0), False
        ocean.plotter.iren.style = vtkInteractorStyle()  # it heeds no mouse
        handlers: dict[str, Callable[[Pixel], bool]] = {"MouseMoveEvent": self._moved}
        for button in ("Left", "Middle", "Right"):
            handlers[f"{button}ButtonPressEvent"] = partial(self._pressed, button)
            handlers[f"{button}ButtonDoubleClickEvent"] = partial(self._pressed, button)
            handlers[f"{button}ButtonReleaseEvent"] = self._released
        handlers["MouseWheelForwardEvent"] = partial(self._wheeled, WHEEL)
        handlers["MouseWheelBackwardEvent"] = partial(self._wheeled, 1 / WHEEL)
        for event, handler in handlers.items():
            observe(self._interactor, event, handler, Turn.CAMERA)

    @property
    def is_dragging(self) -> bool:
        return self._drag is not None

    def _pressed(self, button: str, pixel: Pixel) -> bool:
        self._renderer = self._interactor.FindPokedRenderer(*pixel)
        is_map = self._renderer.GetActiveCamera().GetParallelProjection()
        pans = button == "Middle" or is_map or self._interactor.GetShiftKey()
        self._drag = _dolly if button == "Right" else pan if pans else turn
        self._last, self._is_click = pixel, button == "Left"
        return True

    def _moved(self, pixel: Pixel) -> bool:
        if self._drag is not None and not (self._is_click and math.dist(pixel, self._last) <= SLOP):
            self._drag(self._renderer, pixel[0] - self._last[0], pixel[1] - self._last[1])
            self._last, self._is_click = pixel, False
            self._moved_camera()
        return self.is_dragging

    def _released(self, _: Pixel) -> bool:
        was_click, self._is_click, self._drag = self._is_click, False, None
        if was_click:
            self.clicked(self._last)
        return True

    def _wheeled(self, factor: float, pixel: Pixel) -> bool:
        zoom(renderer := self._interactor.FindPokedRenderer(*pixel), factor, pixel)
        if renderer is self._scene.renderer and renderer.GetActiveCamera().GetParallelProjection():
            self._scene.cameras.pivot = float(point_in_focus(renderer, pixel)[0])
        self._moved_camera()
        return True


def turn(renderer: vtkRenderer, across: float, up: float) -> None:
    """About the focus, by a drag of so many pixels."""
    camera, (width, height) = renderer.GetActiveCamera(), renderer.GetSize()
    focus = np.array(camera.GetFocalPoint())
    east, north, above = np.subtract(camera.GetPosition(), focus)
    if math.hypot(east, north) < 1e-6 * abs(above):  # straight down: the picture's top is ahead
        east, north = -1e-6 * abs(above) * np.array(camera.GetViewUp()[:2])
    azimuth = math.atan2(north, east) - math.radians(_ACROSS * across / width)
    tilt = math.degrees(math.atan2(above, math.hypot(east, north))) - _ACROSS * up / height
    tilt = math.radians(min(max(tilt, -_STEEPEST), _STEEPEST))
    back = math.cos(tilt) * math.cos(azimuth), math.cos(tilt) * math.sin(azimuth), math.sin(tilt)
    camera.SetPosition(focus + camera.GetDistance() * np.array(back))
    camera.SetViewUp(0, 0, 1)


def pan(renderer: vtkRenderer, across: float, up: float) -> None:
    """So that what is as far away as the focus follows a drag of so many pixels."""
    _shift(renderer, point_in_focus(renderer, (0, 0)) - point_in_focus(renderer, (across, up)))


def zoom(renderer: vtkRenderer, factor: float, about: Pixel | None = None) -> None:
    """Towards the focus or, in a map, about a pixel."""
    camera = renderer.GetActiveCamera()
    if not camera.GetParallelProjection():
        camera.Dolly(factor)
        return
    before = point_in_focus(renderer, about or renderer.GetCenter())
    camera.SetParallelScale(camera.GetParallelScale() / factor)
    # The least shift counts as the user's own camera, which a resize leaves alone.
    _shift(renderer, before - point_in_focus(renderer, about or renderer.GetCenter()) + (0, 0, 1e-6))


def _dolly(renderer: vtkRenderer, _: float, up: float) -> None:
    zoom(renderer, WHEEL ** (10 * up / renderer.GetSize()[1]))


def _shift(renderer: vtkRenderer, offset: np.ndarray) -> None:
    camera = renderer.GetActiveCamera()
    camera.SetPosition(camera.GetPosition() + offset)
    camera.SetFocalPoint(camera.GetFocalPoint() + offset)

"""The contract of a layer: one part of the picture in a renderer, the same in PyVista and in ParaView."""

from collections.abc import Callable
from dataclasses import replace
from enum import IntEnum
from typing import Any

import numpy as np
from vtkmodules.vtkRenderingCore import vtkProp, vtkRenderer

from vtk_ocean.algorithms.base import OceanAlgorithm
from vtk_ocean.algorithms.failures import reporting
from vtk_ocean.convert.cameras import view_of
from vtk_ocean.geo.timeline import Timeline
from vtk_ocean.geo.view import View
from vtk_ocean.model.dem import Dem
from vtk_ocean.model.frame_state import FrameState
from vtk_ocean.model.legend import ArrowScale, LegendEntry
from vtk_ocean.model.playback import Playback
from vtk_ocean.settings.declare import Settings
from vtk_ocean.support.arrays import Floats

_DATA = "vtk-ocean data"


class Stage(IntEnum):
    """The steps before a frame is drawn. They are observer priorities, so the highest runs first."""

    QUALITY = 60
    CLOCKS = 50
    CAMERA = 40
    GEOMETRY = 30
    SHADING = 25
    PASSES = 20  # the driver draws them during the stages that follow
    DATA = 15
    CLIPPING = 10
    OVERLAYS = 6
    LABELS = 4  # those that find a place for themselves
    LAST = 1


def mark_as_data(prop: vtkProp) -> None:
    """A prop whose colour is data may be hidden by the seabed, but water never tints or hides it."""
    prop.SetObjectName(_DATA)


def is_data(prop: vtkProp) -> bool:
    return bool(prop.GetObjectName() == _DATA)


class Layer:
    """A subclass adds its props and its hooks in `__init__`. The hooks read `state`, `view()` and lighting.

    One that is in the table of layers is made as `Layer(renderer, algorithm)`.
    """

    settings: Any = Settings()  # how it looks, beyond its algorithm's settings

    def __init__(self, renderer: vtkRenderer, algorithm: OceanAlgorithm[Any] | None = None) -> None:
        self.renderer, self.algorithm = renderer, algorithm
        self.state = FrameState()  # the host sets it before each frame
        self.drives_algorithm = True  # off in ParaView, whose own pipeline gives the algorithm its state
        self.props: list[vtkProp] = []
        self._visible = True
        self._observers: list[int] = []
        self._view: View | None = None

    @classmethod
    def check(cls, algorithm: Any, dem: Dem | None, size: tuple[int, int]) -> None:
        """Raise now, before the layer is added, what would otherwise go wrong while drawing."""
        algorithm.Update()

    @classmethod
    def check_look(cls, settings: Any) -> None:
        """The same for its own `settings`."""

    @classmethod
    def check_fit(cls, settings: Any, dem: Dem | None) -> None:
        """The same for what those settings ask of the scene's seabed."""

    def legend(self) -> list[LegendEntry]:
        """What its colours mean."""
        return self.algorithm.legend() if self.algorithm else []

    def remarks(self) -> list[str]:
        """Lines that go under the date."""
        return []

    def arrow_scale(self) -> ArrowScale | None:
        """What the length of its arrows means; None if it means nothing."""
        return None

    def playback(self) -> Playback | None:
        """The data times over which it changes; None if it does not."""
        return self.algorithm.playback() if self.algorithm else None

    def moment(self) -> tuple[Timeline, float] | None:
        """Its data's clock, and the time on it that is shown; None if it shows no one time."""
        timeline = self.algorithm.timeline if self.algorithm else Timeline()
        return None if timeline.is_steady else (timeline, self.state.time)

    @property
    def camera_depth(self) -> float | None:
        """The true depth of what this layer makes the camera follow; None if it leaves the camera alone."""
        return None

    def nudge(self) -> Floats:
        """The 4 x 4 part of its actors' user matrices that draws them off their places, towards the eye."""
        return np.eye(4)

    def use_sea_mask(self, mask: Dem | None) -> None:
        """Learn where the sea is from another layer's data, in a scene with no seabed."""

    def update_algorithm(self, view: View | None = None) -> Any:
        """Give the algorithm what it `follows` of this frame's state, and return its output."""
        assert self.algorithm is not None
        if self.drives_algorithm:
            state = replace(self.state, view=view or self.view())
            for name in self.algorithm.follows:
                setattr(self.algorithm, name, getattr(state, name))
        self.algorithm.Update()
        return self.algorithm.GetOutputDataObject(0)

    def add(self, prop: vtkProp) -> None:
        self.props.append(prop)
        prop.SetVisibility(self._visible)
        self.renderer.AddViewProp(prop)

    def before_frame(self, stage: Stage, hook: Callable[[], None]) -> None:
        """Call `hook` before each frame in which the layer is visible, except those drawn for picking."""

        def observer(*_: object) -> None:
            if self._visible and self.renderer.GetSelector() is None:
                with reporting():
                    hook()

        self._observers.append(self.renderer.AddObserver("StartEvent", observer, float(stage)))

    def view(self) -> View:
        """The whole picture's view. The tiles of a large screenshot all get the same one, so they join."""
        if self._view is None or self.renderer.GetRenderWindow().GetTileScale() == (1, 1):
            width, height = self.renderer.GetSize()
            self._view = view_of(self.renderer.GetActiveCamera(), (max(width, 1), max(height, 1)))
        return self._view

    @property
    def visible(self) -> bool:
        return self._visible

    @visible.setter
    def visible(self, visible: bool) -> None:
        self.show(bool(visible))

    def show(self, visible: bool) -> None:
        self._visible = visible
        for prop in self.props:
            prop.SetVisibility(visible)

    def remove(self) -> None:
        """Leave the renderer as it was."""
        for observer in self._observers:
            self.renderer.RemoveObserver(observer)
        for prop in self.props:
            self.renderer.RemoveViewProp(prop)
        self._observers, self.props = [], []

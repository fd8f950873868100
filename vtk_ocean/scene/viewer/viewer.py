"""What the viewer's buttons and keys do, and how events reach them. The window and the page share it."""

import asyncio
import textwrap
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Protocol

from vtk_ocean.algorithms.failures import raising
from vtk_ocean.errors import OceanError, as_flag, respelt
from vtk_ocean.model.dem import DemSource
from vtk_ocean.render.layer import Layer
from vtk_ocean.scene.editor import route_editor
from vtk_ocean.scene.events import Pixel, Turn, key_of, observe
from vtk_ocean.scene.viewer.controlled import Controlled
from vtk_ocean.scene.viewer.navigation import Navigation
from vtk_ocean.scene.viewer.panel import Button, Panel, Slider
from vtk_ocean.scene.viewer.player import TICK, Player, keep_ticking
from vtk_ocean.scene.viewer.readout import readout
from vtk_ocean.scene.viewer.sliders import sliders_for
from vtk_ocean.scene_settings import VEHICLE_CAMERAS
from vtk_ocean.support.output import unused_name

MOUSE_HELP = ("drag: turn    shift + drag: pan    wheel: zoom", "Left, Right: step through time    q: quit")
_STEPS = 50  # presses of Left or Right that span the times
_SWITCHES_IN_A_ROW = 7


class SceneWriter(Protocol):
    def __call__(self, path: Path, route_beside: Path | None = None) -> list[Path]:
        """Write the scene as it is now, as `AsLeft.write` does."""


class Viewer:
    """Controls for the active subplot. Numbers about the seabed come from `full_seabed`, if given."""

    def __init__(
        self,
        ocean: Controlled,
        full_seabed: DemSource | None = None,
        write_scene: SceneWriter | None = None,
    ) -> None:
        self.ocean, self.scene, self.plotter = ocean, ocean.scene, ocean.plotter
        self.full_seabed, self.write_scene = full_seabed, write_scene
        self.interactor = self.plotter.iren.interactor
        self._held: Button | Slider | None = None
        self._pointer: Pixel | None = None
        self._read: object = None  # what the readout was made for
        self._helping = False
        self.complain: Callable[[str], None] = lambda error: self.say(respelt(error, as_flag))
        self.editor: route_editor.RouteEditor | None = None
        self.player = Player(ocean)
        self.navigation = Navigation(ocean, self.player.stir)
        switches = list(self._switches())
        starts = range(0, len(switches), _SWITCHES_IN_A_ROW)
        rows = [list(self._actions()), *(switches[at : at + _SWITCHES_IN_A_ROW] for at in starts)]
        self.panel = Panel(self.scene.renderer, rows, list(sliders_for(ocean)))
        self.aids: list[Layer] = [self.panel]  # drawn over the scene, but no part of its picture
        self._buttons = [button for row in rows for button in row if button.key]
        self._keys = {button.key: button.press for button in self._buttons}
        self._keys |= {"left": partial(self.step, -1), "right": partial(self.step, 1)}
        self._listen()

    def tick(self) -> None:
        """Draw a frame if one is due. A window's timer calls this, or `keep_ticking`."""
        with self.showing_errors():
            self._read_under_pointer()
            self.player.tick()

    def run_in_background(self, tick: Callable[[], None]) -> asyncio.Task[None]:
        """Where there is no window but an event loop, as in a notebook."""
        self._task = asyncio.ensure_future(keep_ticking(self.plotter, tick))
        return self._task

    def say(self, message: str) -> None:
        self._show("status", message)

    @contextmanager
    def showing_errors(self) -> Iterator[None]:
        """What the user can mend is said in the viewer, which stays open."""
        try:
            with raising():
                yield
        except OceanError as error:
            self.player.playing = False
            self.complain(str(error))

    @contextmanager
    def clean(self) -> Iterator[None]:
        """For a picture: at full quality, with no controls, handles or messages."""
        with ExitStack() as undo:
            for aid in self.aids:
                undo.callback(setattr, aid, "visible", aid.visible)
                aid.visible = False
            self.player.settle()
            yield

    # Actions

    @property
    def cameras(self) -> list[str]:
        flight_layer = self.scene.flight_layer
        can_ride = flight_layer is not None and flight_layer.animator.flight is not None
        return ["overview", "map", *(reversed(VEHICLE_CAMERAS) if can_ride else ())]

    @property
    def can_edit(self) -> bool:
        return self.scene.path is not None and self.scene.dem is not None

    @property
    def is_editing(self) -> bool:
        return self.editor is not None and self.editor.enabled

    def step(self, steps: int) -> None:
        start, end = self.ocean.time_range
        self.ocean.go_to(min(max(self.ocean.time + steps * (end - start) / _STEPS, start), end))

    def edit_route(self, is_editing: bool) -> None:
        if self.editor is None and is_editing:
            self.editor = route_editor.RouteEditor(
                self.plotter, self.scene.path, save_to="route.csv", on_drag=self.player.stir
            )
            self.aids.append(self.editor.handles)
        if self.editor is not None:
            self.editor.enabled = is_editing
        if is_editing and self.scene.camera in VEHICLE_CAMERAS:
            self.ocean.set_camera("overview")
        self._write_help()

    def _actions(self) -> Iterator[Button]:
        yield Button("Play", self.player.toggle, lambda: self.player.playing, "space")
        yield Button("Camera", self._next_camera, key="c")
        if seabed := self.scene.layers.get("seabed"):
            yield Button("Wireframe", partial(_flip, seabed, "wireframe"), lambda: seabed.wireframe, "w")
        if self.can_edit:
            yield Button(
                "Edit route", lambda: self.edit_route(not self.is_editing), lambda: self.is_editing, "e"
            )
        yield Button("Screenshot", self._screenshot, key="s")
        if self.write_scene is not None:
            yield Button("Save scene", partial(self._save_scene, self.write_scene), key="f")
        yield Button("Help", self._toggle_help, lambda: self._helping, "h")

    def _switches(self) -> Iterator[Button]:
        for number, (name, layer) in enumerate(self.scene.layers.items(), 1):
            label, key = name.replace("-", " ").capitalize(), str(number) if number < 10 else ""
            yield Button(label, partial(_flip, layer, "visible"), partial(getattr, layer, "visible"), key)

    def _next_camera(self) -> None:
        cameras = self.cameras
        camera = cameras[(cameras.index(self.scene.camera) + 1) % len(cameras)]
        self.ocean.set_camera(camera)
        self.say(f"Camera: {camera}")

    def _toggle_help(self) -> None:
        self._helping = not self._helping
        self._write_help()

    def _write_help(self) -> None:
        keys = [f"{button.key}: {button.label.lower()}" for button in self._buttons]
        general = [*MOUSE_HELP, *("    ".join(keys[start : start + 4]) for start in range(0, len(keys), 4))]
        editing = route_editor.HELP.splitlines() if self.is_editing else []
        self.panel.help = [*(general if self._helping else []), *editing]

    def _screenshot(self) -> None:
        with self.clean():
            self.ocean.save(path := unused_name("ocean.png"))
        self.say(f"Saved {path}")

    def _save_scene(self, write_scene: SceneWriter) -> None:
        further = write_scene(path := unused_name("scene.toml"))
        self.say(f"Saved {' and '.join(map(str, [path, *further]))}")

    def _read_under_pointer(self) -> None:
        arrows = self.scene.layers.get("currents")
        now = self._pointer, self.ocean.time, arrows and arrows.glyphs.settings, self.player.view()
        if self._pointer is not None and now != self._read and not self.navigation.is_dragging:
            self._read = now
            self._show("readout", readout(self.scene, self._pointer, self.ocean.time))

    def _show(self, line: str, text: str) -> None:
        text = textwrap.fill(text, 110, break_long_words=False, break_on_hyphens=False)
        self.player.wanted |= self.panel.visible and text != getattr(self.panel, line)
        setattr(self.panel, line, text)

    # Events

    def _listen(self) -> None:
        self.plotter.iren.clear_key_event_callbacks()
        handlers: dict[str, Callable[[Pixel], bool]] = {
            "LeftButtonPressEvent": self._pressed,
            "LeftButtonDoubleClickEvent": self._pressed,
            "MouseMoveEvent": self._moved,
            "LeftButtonReleaseEvent": self._released,
            "KeyPressEvent": self._typed,
            "CharEvent": lambda _: key_of(self.interactor) != "q",  # VTK's own keys: its "e" would quit
        }
        for event, handler in handlers.items():
            observe(self.interactor, event, partial(self._guarded, handler), Turn.PANEL)
        if not self.plotter.off_screen and not self.plotter.notebook:
            self.interactor.Initialize()
            self.interactor.AddObserver("TimerEvent", lambda *_: self.tick())
            self.interactor.CreateRepeatingTimer(round(1000 * TICK))

    def _guarded(self, handler: Callable[[Pixel], bool], pixel: Pixel) -> bool:
        with self.showing_errors():
            return handler(pixel)
        return True

    def _pressed(self, pixel: Pixel) -> bool:
        self._held = self.panel.control_at(pixel)
        self.say("")
        if isinstance(self._held, Button):
            self.player.wanted = True
            self._held.press()
        return self._moved(pixel)

    def _moved(self, pixel: Pixel) -> bool:
        if isinstance(self._held, Slider):
            self._held.slide(self.panel.share_at(self._held, pixel))
            self.player.stir()
        elif not self.panel.figure.is_covered(pixel):
            self._pointer = pixel
        return self._held is not None

    def _released(self, _: Pixel) -> bool:
        held, self._held = self._held, None
        return held is not None

    def _typed(self, _: Pixel) -> bool:
        if action := self._keys.get(key_of(self.interactor)):
            self.player.wanted = True
            action()
        return action is not None


def _flip(owner: object, name: str) -> None:
    setattr(owner, name, not getattr(owner, name))

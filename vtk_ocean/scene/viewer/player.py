"""When the viewer draws, and how well."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

import pyvista as pv

from vtk_ocean.algorithms.failures import raising
from vtk_ocean.render.layer import Layer, Stage
from vtk_ocean.scene.viewer.controlled import Controlled

TICK = 0.015  # seconds between looks at the clock
_SLOW = 0.05  # seconds: a machine that needs longer for a frame gets drafts while things move
_LOOK_AGAIN = 0.25  # seconds between frames while tiles arrive
_SETTLED = 0.3  # seconds of stillness before the full picture is drawn


class Player(Layer):
    """Events only ask for a frame, and `tick` draws it, so that they never queue up behind slow frames."""

    def __init__(self, ocean: Controlled) -> None:
        super().__init__(ocean.scene.renderer)
        self.ocean = ocean
        self.playing = False
        self.wanted = False  # a frame, at the next tick
        self._ticked = self._started = self._moved = self._drawn = monotonic()
        self._slow = self._in_motion = False
        self._last_view = self.view()
        self.before_frame(Stage.QUALITY, self._choose_quality)
        self._observers.append(self.renderer.AddObserver("EndEvent", self._time_frame))

    def toggle(self) -> None:
        self.playing = not self.playing

    def settle(self) -> None:
        """Let the next frame be a full one."""
        self._last_view, self._in_motion, self.wanted = self.view(), False, True

    def stir(self) -> None:
        """Ask for a frame that is one of many, as while a slider is dragged."""
        self.wanted = self._in_motion = True

    def tick(self) -> None:
        now = monotonic()
        if self.playing:
            start, end, *_ = self.ocean.playback
            if not start <= self.ocean.time <= end:  # such as after a dive, while the data goes on
                start, end = self.ocean.time_range
            later = self.ocean.time + (now - self._ticked) * self.ocean.speedup
            self.ocean.go_to(later if start <= later <= end else start)
            self.stir()
        self._ticked = now
        seabed = self.ocean.scene.layers.get("seabed")
        awaits_tiles = seabed is not None and seabed.is_loading and now - self._drawn > _LOOK_AGAIN
        if self.wanted or awaits_tiles or (self.ocean.draft and now - self._moved > _SETTLED):
            self.wanted = False
            with raising(), self.without_waiting():
                self.ocean.scene.cameras.suit_frame(waits=False)
                self.ocean.plotter.render()

    @contextmanager
    def without_waiting(self) -> Iterator[None]:
        """Frames in the block make do with the tiles at hand. Any other, such as a screenshot, waits."""
        self.ocean.waits = False
        try:
            yield
        finally:
            self.ocean.waits = True

    def _choose_quality(self) -> None:
        self._started, view = monotonic(), self.view()
        self._in_motion |= view != self._last_view
        self.ocean.draft = self._slow and self._in_motion

    def _time_frame(self, *_: object) -> None:
        self._last_view, now = self.view(), monotonic()
        self._drawn = now
        if self._in_motion:
            self._moved, self._in_motion = now, False
        if not self.ocean.draft:
            self.renderer.GetRenderWindow().WaitForCompletion()
            self._slow = monotonic() - self._started > _SLOW


async def keep_ticking(plotter: pv.Plotter, tick: Callable[[], None]) -> None:
    """In place of a window's timer, until the plotter closes."""
    while plotter.render_window is not None:
        started = monotonic()
        tick()
        await asyncio.sleep(max(TICK, (monotonic() - started) / 4))  # the server shares this loop

"""The half of `plotter.ocean` that keeps time and draws: a scene for each subplot, and their one clock."""

from importlib.util import find_spec
from weakref import proxy

import numpy as np
import pyvista as pv
from numpy.typing import NDArray
from vtkmodules.vtkRenderingCore import vtkRenderer

from vtk_ocean.algorithms.failures import raising
from vtk_ocean.errors import SettingError
from vtk_ocean.geo.timeline import Timeline, When
from vtk_ocean.model.frame_state import FrameState
from vtk_ocean.model.playback import Playback
from vtk_ocean.render.layer import Layer, Stage
from vtk_ocean.render.overlays.figure import figure_of
from vtk_ocean.scene.clock import clock_of, playback_of, time_range_of
from vtk_ocean.scene.opengl import require_opengl
from vtk_ocean.scene.scene import Scene
from vtk_ocean.scene.shared_colours import share_speed_classes
from vtk_ocean.scene.supersampling import supersampled
from vtk_ocean.support.interrupts import interrupts_deferred


class Drawing:
    """All that the writers of pictures, movies and models need."""

    def __init__(self, plotter: pv.Plotter) -> None:
        if plotter.render_window.IsA("vtkOSOpenGLRenderWindow"):  # VTK's last resort, which may be missing
            require_opengl()
        if (
            plotter.notebook
            and plotter.theme.jupyter_backend in (None, "trame")
            and find_spec("trame_pyvista")
        ):
            plotter.theme.jupyter_backend = "server"  # a browser cannot run the shaders
        self.plotter: pv.Plotter = proxy(plotter)
        self.draft = False  # trade quality for speed, as while the camera is dragged
        self.waits = True  # for a streamed seabed's tiles. The viewer's own frames do not.
        self._scenes: dict[vtkRenderer, Scene] = {}
        self.is_timed = False  # until a time is set, tracks are drawn whole
        self._time = 0.0
        self._speedup: float | None = None
        plotter.render_window.SetMultiSamples(0)  # it doubles a frame's cost, and misses the water's passes

    def go_to(self, time: When) -> None:
        """Set the time, and leave the drawing for later.

        Parameters
        ----------
        time : float, str or date
            Seconds from the data's start, or a date in UTC.

        Examples
        --------
        >>> currents = vo.read_currents("data/more_currents.nc")
        >>> ocean = pv.Plotter(off_screen=True, window_size=[320, 180]).ocean
        >>> _ = ocean.add_currents(currents)
        >>> ocean.go_to("2016-01-14 00:30")
        >>> ocean.time
        1800.0
        """
        self._time, self.is_timed = self.timeline.seconds(time), True

    def draw(self, time: When | None = None, *, fine: bool = False) -> NDArray[np.uint8]:
        """Draw the picture. Unlike `screenshot`, this raises what goes wrong.

        Parameters
        ----------
        time : float, str or date, optional
            Seconds from the data's start, or a date in UTC. By default, the present time.
        fine : bool, default False
            Take the mean of four samples a pixel, for smoother edges.

        Returns
        -------
        ndarray of uint8
            Rows from the top, columns, and RGB.

        Examples
        --------
        >>> ocean = pv.Plotter(off_screen=True, window_size=[320, 180]).ocean
        >>> _ = ocean.add_sea()
        >>> ocean.draw(time=2.5).shape
        (180, 320, 3)
        """
        if time is not None:
            self.go_to(time)
        with interrupts_deferred(), raising():
            self.plotter.render()
            if not fine:
                return np.ascontiguousarray(self.plotter.screenshot())
            layers = self._all_layers()
            layers += [overlay for renderer in self._scenes for overlay in figure_of(renderer).overlays]
            return supersampled(self.plotter, {prop for layer in layers for prop in layer.props})

    @property
    def time(self) -> float:
        """Data time, in seconds from the start of `timeline`. It can be set to a date too."""
        return self._time

    @time.setter
    def time(self, time: When) -> None:
        self.go_to(time)
        with raising():
            self.plotter.render()

    @property
    def speedup(self) -> float:
        """Data seconds to a second of playback, on which the waves run. By default it suits the scene."""
        return self._speedup or self.playback.speedup

    @speedup.setter
    def speedup(self, speedup: float | None) -> None:
        if speedup is not None and not 0 < speedup < np.inf:
            raise SettingError(f"speedup must be a finite number above 0, not {speedup!r}.")
        self._speedup = speedup

    @property
    def timeline(self) -> Timeline:
        """The clock that all layers share by their dates: the currents', or else the first with dates."""
        return clock_of(self._all_layers())

    @property
    def playback(self) -> Playback:
        """The times that are worth playing, and how fast."""
        return self.scene.cameras.paced(playback_of(self._all_layers(), self.timeline))

    @property
    def time_range(self) -> tuple[float, float]:
        """The first and the last time of all the data and dives; with neither, of the playback."""
        return time_range_of(self._all_layers(), self.timeline) or self.playback[:2]

    @property
    def scene(self) -> Scene:
        """The active subplot's scene."""
        renderer = self.plotter.renderer
        self._forget_if_cleared(renderer)
        if renderer not in self._scenes:
            scene = self._scenes[renderer] = Scene(renderer)
            renderer.UseFXAAOn()
            scene.clock_layer.before_frame(Stage.QUALITY, lambda: self._forget_if_cleared(renderer))
            scene.clock_layer.before_frame(Stage.CLOCKS, lambda: self._prepare_frame(scene))
        return self._scenes[renderer]

    def __plotter_close__(self) -> None:
        while self._scenes:
            self._scenes.popitem()[1].remove()

    __plotter_deep_clean__ = __plotter_close__

    def _forget_if_cleared(self, renderer: pv.Renderer) -> None:
        """`plotter.clear()` takes the props away, and tells nobody."""
        if (scene := self._scenes.get(renderer)) and scene.is_cleared:
            renderer.camera_set = renderer.camera_set and not scene.cameras.is_in_charge
            self._scenes.pop(renderer).remove()

    def _prepare_frame(self, scene: Scene) -> None:
        share_speed_classes(self._scenes.values())
        speedup = self.speedup
        state = FrameState(
            self._time,
            self._time / speedup,
            speedup,
            draft=self.draft,
            waits=self.waits,
            is_timed=self.is_timed,
        )
        scene.prepare_frame(state, self.timeline, lambda: self.playback)

    def _all_layers(self) -> list[Layer]:
        return [layer for scene in self._scenes.values() for layer in scene.layers.values()]

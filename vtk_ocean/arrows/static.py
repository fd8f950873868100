"""Static arrows at a dataset's own points, for data with no area to drift in: a section, line or cloud.

They are not `arrow_style='still'`, which `moving` draws.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from vtk_ocean.arrows.arrays import LONGEST, Arrows, Glyphs, pixels_apart, relative_length
from vtk_ocean.arrows.geometry import outlined
from vtk_ocean.arrows.outline import sides_facing
from vtk_ocean.arrows.screen_scale import ScreenScale
from vtk_ocean.arrows.seeding import uniform
from vtk_ocean.arrows.speed_classes import SpeedSample
from vtk_ocean.arrows.speed_statistics import speed_p80_of
from vtk_ocean.geo.frame import Frame
from vtk_ocean.geo.timeline import Timeline, representative_steps
from vtk_ocean.geo.view import View
from vtk_ocean.model.dem import Dem
from vtk_ocean.model.frame_state import FrameState
from vtk_ocean.settings.currents import ArrowSettings
from vtk_ocean.support.arrays import Bools, Floats
from vtk_ocean.support.splitmix import keys_for


class Samples(NamedTuple):
    """The flow at some points."""

    lon: Floats
    lat: Floats
    depth: Floats
    flow: Floats  # rows of true east, north and up


class StaticArrows:
    """Draws as `MovingArrows` does. `read` gives a time step's samples."""

    suggested_speedup = 1.0
    arrow_scale = None

    def __init__(
        self,
        read: Callable[[int], Samples],
        timeline: Timeline,
        frame: Frame,
        dem: Dem | None,
        settings: ArrowSettings,
    ) -> None:
        self._read, self._timeline = lru_cache(2)(read), timeline
        self._frame, self._dem, self._settings = frame, dem, settings
        speeds = np.concatenate(
            [np.linalg.norm(read(step).flow, axis=0) for step in representative_steps(timeline)]
        )
        self.speed_sample, self._speed_p80 = SpeedSample(speeds), speed_p80_of(speeds)

    def draw(self, state: FrameState) -> list[Glyphs]:
        lon, lat, depth, flow = self._at(state.time)
        key = keys_for(np.uint64(self._settings.seed), np.arange(len(lon)))
        arrows = Arrows.placed(self._frame, key, uniform(key, 0), np.ones(len(lon)), lon, lat, depth, flow)
        view = state.view or _square_on(arrows.centre)
        arrows = arrows.only(arrows.in_water(self._dem))
        distance = float(np.linalg.norm(np.subtract(view.focus, view.eye)))
        scale = ScreenScale(view, pixels_apart(view.size, self._settings.arrow_count), thickness=distance)
        arrows = arrows.only(
            _spread(scale.on_screen(arrows.centre), arrows.age) & scale.sees(arrows.centre, 0.0)
        )
        room = scale.measure(arrows.centre).length * relative_length(arrows.speed, self._speed_p80)
        arrows.length = room * self._settings.arrow_size
        arrows = arrows.decluttered(scale, room, LONGEST)
        side = sides_facing(arrows.axis, scale.towards_eye(arrows.centre))
        return [outlined("", arrows, arrows.length * arrows.size, side, self._dem, afloat=False)]

    def _at(self, time: float) -> Samples:
        """Between two steps with the same points the flow is interpolated; else the nearer one is shown."""
        before, after, later = self._timeline.around(time)
        first, second = self._read(before), self._read(after)
        if all(np.array_equal(a, b) for a, b in zip(first[:3], second[:3], strict=True)):
            return first._replace(flow=first.flow + later * (second.flow - first.flow))
        return first if later < 0.5 else second


def _spread(on_screen: Floats, age: Floats) -> Bools:
    """The oldest arrow in each square of half a spacing, since a dataset may have millions of points."""
    order = np.argsort(-age, kind="stable")
    column, row = np.floor(2 * on_screen[:, order])
    chosen = np.zeros(len(age), bool)
    chosen[order[np.unique(column + 1j * row, return_index=True)[1]]] = True
    return chosen


def _square_on(points: Floats) -> View:
    """A parallel view of some points, from the side on which they spread widest."""
    middle = points.mean(axis=1)
    offsets = points - middle[:, None]
    normal, up, _ = np.linalg.eigh(offsets @ offsets.T)[1].T
    reach = float(np.linalg.norm(offsets, axis=0).max()) or 1.0
    return View(
        tuple(middle + reach * normal), tuple(middle), tuple(up), (1000, 1000), parallel_scale=1.05 * reach
    )

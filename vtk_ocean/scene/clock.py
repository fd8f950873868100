"""One clock for layers whose data each count time from a start of their own. Their dates line them up."""

from collections.abc import Iterable
from dataclasses import replace

from vtk_ocean.geo.clocks import Clock, shared_clock, time_on
from vtk_ocean.geo.timeline import Timeline
from vtk_ocean.model.frame_state import FrameState
from vtk_ocean.model.playback import Playback, leading
from vtk_ocean.render.arrows import ArrowLayer
from vtk_ocean.render.layer import Layer


def clock_of(layers: Iterable[Layer]) -> Timeline:
    """That of the currents, or else of the first layer that has dates."""
    return shared_clock(map(_timeline, sorted(layers, key=lambda layer: not isinstance(layer, ArrowLayer))))


def state_for(layer: Layer, state: FrameState, clock: Timeline) -> FrameState:
    """The same moment on the layer's own clock."""
    return replace(state, time=time_on(_timeline(layer), state.time, clock))


def playback_of(layers: Iterable[Layer], clock: Timeline) -> Playback:
    """What is worth playing, on the shared clock. The vehicle that the camera follows comes first."""
    playbacks = []
    for layer in sorted(layers, key=lambda layer: layer.camera_depth is None):
        if own := layer.playback():
            start, end = (time_on(clock, time, _timeline(layer)) for time in own[:2])
            playbacks.append(own._replace(start=start, end=end))
    return leading(playbacks)


def time_range_of(layers: Iterable[Layer], clock: Timeline) -> tuple[float, float] | None:
    """From the first to the last time of any layer's data or dive, on the shared clock."""
    times = []
    for layer in layers:
        if own := layer.playback():
            steps = _timeline(layer).steps
            ends = own[:2] if own.is_dive or isinstance(_timeline(layer), Clock) else (steps[0], steps[-1])
            times += [time_on(clock, time, _timeline(layer)) for time in ends if ends[0] < ends[1]]
    return (min(times), max(times)) if times else None


def _timeline(layer: Layer) -> Timeline:
    return layer.algorithm.timeline if layer.algorithm else Timeline()

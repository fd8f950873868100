"""The stretches of time between the data's steps, in the order in which particles pass them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vtk_ocean.geo.timeline import Timeline
from vtk_ocean.support.arrays import Floats


class Interval(NamedTuple):
    """The time between two of the data's steps, in the direction of travel."""

    entry: float  # infinite where the first or the last step is held
    exit: float
    zero: float  # when the later step has no weight
    rate: float  # how much weight it gains in a second
    pace: float  # particles move this many times faster than the water


def intervals(
    timeline: Timeline, start: Floats, end: Floats, pace: float
) -> Iterator[tuple[int, int, Interval]]:
    """The pairs of steps that particles pass between, forwards and then back, each with its interval.

    Before the first step, after the last, and in each half of a gap, a pair is the nearest step twice.
    """
    steps, gaps = timeline.steps, timeline.gaps
    limits = np.insert(
        np.concatenate([[-np.inf], steps, [np.inf]]), gaps + 2, (steps[gaps] + steps[gaps + 1]) / 2
    )
    for way, early, late in ((1, start, end), (-1, end, start)):
        if not (moving := early < late).any():
            continue
        first = np.searchsorted(limits, early[moving].min(), "right") - 1
        last = np.searchsorted(limits, late[moving].max(), "left") - 1
        for k in range(first, last + 1)[::way]:
            entry, exit_ = limits[k : k + 2][::way].tolist()
            middle = timeline.held(
                (entry + exit_) / 2 if np.isfinite(entry + exit_) else steps[0 if k == 0 else -1]
            )
            after = int(np.searchsorted(steps, middle))
            before = after - int(steps[after] > middle)
            rate = 1 / float(steps[after] - steps[before]) if after > before else 0.0
            yield before, after, Interval(entry, exit_, float(steps[before]), rate, pace)

"""The threshold that spends a budget of triangles best."""

from collections.abc import Callable
from math import sqrt

from vtk_ocean.errors import SettingError
from vtk_ocean.terrain.priority import Threshold
from vtk_ocean.terrain.walk import UNLIMITED, Selection

_HIGHEST = 1e150  # only what must split has more: the rims of holes, when there is no camera
_FULL = 0.98  # of the budget: close enough to stop looking


def within_budget(select: Callable[[Threshold, int], Selection], budget: int, diamonds: int) -> Selection:
    """The fullest selection within a budget that a threshold of 1 breaks."""
    low, high = 1.0, _HIGHEST
    best = select(Threshold(high, high), UNLIMITED)
    if best.count > budget:
        raise SettingError(
            f"max_triangles is {budget}, but it takes {best.count} triangles to cover this DEM. "
            "Allow at least that many."
        )
    while best.count < _FULL * budget and high > low * (1 + 1e-4):
        # Gallop up from 1 before halving the gap, since most budgets call for a threshold near it.
        middle = min(2 * low * low, sqrt(low * high))
        trial = select(Threshold(middle, middle), budget)
        best, low, high = (trial, low, middle) if trial.count <= budget else (best, middle, high)

    # Many diamonds can tie, as on terraces. Let in as many of them as fit, parents first.
    first, too_many = 0, diamonds
    while best.count < _FULL * budget and too_many - first > 1:
        cut = (first + too_many) // 2
        trial = select(Threshold(high, low, cut), budget)
        best, first, too_many = (trial, cut, too_many) if trial.count <= budget else (best, first, cut)
    return best

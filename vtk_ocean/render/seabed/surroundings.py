"""The look that suits the ground round a view, on a seabed that spans many scales.

It is a smooth function of the place and the width in view: statistics are weighted towards the middle, and
those of two levels are blended. From afar it is the look of the whole seabed.
"""

from dataclasses import astuple, dataclass, replace
from typing import Self

import numpy as np

from vtk_ocean.geo.frame import Frame
from vtk_ocean.geo.view import View
from vtk_ocean.model.exaggeration import MOST_SUGGESTED
from vtk_ocean.render.seabed.pages import Pages
from vtk_ocean.render.seabed.palette import LOWEST_SUMMIT, Palette, power_for
from vtk_ocean.support.arrays import Floats

_FAR, _NEAR = 0.5, 0.1  # of the seabed's width: where the look starts to be local, and where it all is
_ACROSS = 48  # samples in the width, at least
_LEAST_WIDTH = 96  # of the finest cells
_LEAST_DEPTH = 0.5  # m
_REACH = 0.9  # widths from the middle, at which a sample no longer counts


@dataclass(frozen=True)
class Look:
    """Each is positive, so that looks blend by ratios."""

    exaggeration: float
    steepness: float  # a true slope that is steep here
    deepest: float
    shallow_share: float  # one less the share of that depth at which the colours start
    power: float
    highest: float

    @classmethod
    def of(cls, palette: Palette, exaggeration: float, steepness: float) -> Self:
        share = 1 - palette.shallowest / palette.deepest
        return cls(exaggeration, steepness, palette.deepest, share, palette.power, palette.highest)

    def towards(self, other: Self, share: float) -> Self:
        own, others = np.array(astuple(self)), np.array(astuple(other))
        return type(self)(*(own * (others / own) ** share).tolist())

    @property
    def palette(self) -> Palette:
        return Palette(self.deepest * (1 - self.shallow_share), self.deepest, self.power, self.highest)


def width_in(view: View) -> float:
    """About how much ground a view is about, in scene metres."""
    if view.parallel_scale is not None:
        return 4 * view.parallel_scale
    return 2 * view.distance * view.size[1] / view.focal_length


def nearness(width: float, whole_width: float) -> float:
    """From 0 for a view of all the seabed, to 1 for one of a small part."""
    share = np.clip(np.log(_FAR * whole_width / width) / np.log(_FAR / _NEAR), 0, 1)
    return float(share * share * (3 - 2 * share))


def least_width(pages: Pages) -> float:
    """A closer view has the look of this one."""
    return _LEAST_WIDTH * min(pages.pyramid.lattice.spacing) * 2.0**pages.finest


def look_round(
    pages: Pages, frame: Frame, place: Floats, width: float, whole: Look, waits: bool
) -> Look | None:
    """At a scene x and y. None if it does not wait, and the pages are still being loaded."""
    placement = pages.pyramid.placement(frame)
    spacing, width = np.diag(placement)[:2], max(width, least_width(pages))
    middle = (place - placement[:2, 3]) / spacing
    level, share = divmod(float(np.log2(width / _ACROSS / np.sqrt(spacing.prod()))), 1)
    looks = []
    for number in (int(level), int(level) - 1):
        reach, step = _REACH * width / spacing, 2.0**number
        first, last = (np.round((middle + 0.5 + way * reach) / step - 0.5) for way in (-1, 1))
        columns, rows = ((np.arange(a, b + 1) + 0.5) * step - 0.5 for a, b in zip(first, last, strict=True))
        if (heights := pages.heights(number, columns, rows[:, None], waits)) is None:
            return None
        away = np.hypot((columns - middle[0]) / reach[0], (rows[:, None] - middle[1]) / reach[1])
        looks.append(_look_of(heights, away, step * spacing, width, whole))
    return looks[1].towards(looks[0], share)


def _look_of(heights: Floats, away: Floats, spacing: Floats, width: float, whole: Look) -> Look:
    """After the rules of `Dem.suggested_exaggeration` and `Palette.of`. Where little is known, the whole's.

    `away` is 0 in the middle, and 1 where a sample stops counting. Percentiles would jump, so none is used.
    """
    slopes = np.hypot(*np.gradient(heights, spacing[1], spacing[0]))
    weights, known = (
        np.cos(np.pi / 2 * np.minimum(away, 1)) ** 2,
        np.isfinite(slopes + heights) & (away < 0.999),
    )
    if not known.any():
        return whole
    surveyed = weights[known].sum() / weights.sum()
    heights, slopes, weights = heights[known], slopes[known], weights[known] / weights[known].sum()
    counts = np.minimum(2 * weights / weights.max(), 1)

    def extremes(sizes: Floats) -> tuple[float, float]:
        """The least and the greatest, where those near the edge are drawn towards the usual size."""
        logs = np.log(np.maximum(sizes, _LEAST_DEPTH))
        drawn = np.exp((usual := weights @ logs) + counts * (logs - usual))
        return float(drawn.min()), float(drawn.max())

    (shallowest, deepest), (lowest, highest) = extremes(-heights), extremes(heights)
    steep = max(1.5 * float(weights @ slopes**2) ** 0.5, 1e-6)
    relief = deepest - shallowest + highest - lowest
    inverse = max(10 * relief / width, 3 * (deepest + highest) / width, steep)
    shallowest *= 0.9 * float(np.clip((shallowest / deepest - 0.15) / 0.2, 0, 1))
    wet = float(weights @ (heights < 0))
    mean = float(weights @ np.maximum(-heights, 0)) / max(wet, 1e-9)
    power = power_for((mean - shallowest) / (deepest - shallowest))
    exaggeration, highest = float(np.clip(1 / inverse, 1, MOST_SUGGESTED)), max(highest, LOWEST_SUMMIT)
    on_land = replace(whole, exaggeration=exaggeration, steepness=1.5 * steep, highest=highest)
    in_water = replace(on_land, deepest=deepest, shallow_share=1 - shallowest / deepest, power=power)
    return whole.towards(on_land.towards(in_water, min(10 * wet, 1)), min(10 * surveyed, 1))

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
from vtk_ocean.render.seabed.pages import SIDE, Pages
from vtk_ocean.render.seabed.palette import LOWEST_SUMMIT, Palette, power_for
from vtk_ocean.support.arrays import Floats
from vtk_ocean.terrain.streaming.store import Key

_FAR, _NEAR = 0.5, 0.1  # of the seabed's width: where the look starts to be local, and where it all is
_ACROSS = 32  # samples in the width, at least
_FINER_FOR_SLOPES, _SLOPES_REACH = 3, 0.3  # levels, and widths
_STEEPER = 1.5  # slopes between single samples, over those between a page's means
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
    middle, cells = (place - placement[:2, 3]) / spacing, width / spacing
    level, share = divmod(float(np.log2(np.sqrt(cells.prod()) / _ACROSS)), 1)
    looks = []
    for number in (int(level) - 1, int(level)):
        columns, rows, away = _samples_round(middle, _REACH * cells, 2.0**number)
        heights = pages.heights(number, columns, rows, waits)
        steep = _steepness(pages, middle, cells, number - _FINER_FOR_SLOPES, waits)
        if heights is None or steep is None:
            return None
        looks.append(_look_of(heights, away, steep, width, whole))
    return looks[0].towards(looks[1], share)


def _samples_round(middle: Floats, reach: Floats, step: float) -> tuple[Floats, Floats, Floats]:
    """The lattice's columns and rows of a level's samples, and how far each is: 1 at the `reach`."""
    first, last = (np.round((middle + 0.5 + way * reach) / step - 0.5) for way in (-1, 1))
    columns, rows = ((np.arange(a, b + 1) + 0.5) * step - 0.5 for a, b in zip(first, last, strict=True))
    columns, rows = np.meshgrid(columns, rows)
    return columns, rows, np.hypot((columns - middle[0]) / reach[0], (rows - middle[1]) / reach[1])


def _weights(away: Floats) -> Floats:
    return np.cos(np.pi / 2 * np.minimum(away, 1)) ** 2


def _steepness(pages: Pages, middle: Floats, cells: Floats, level: int, waits: bool) -> Floats | None:
    """The two steep slopes of the pages round the middle, which are about as fine as the picture."""
    level = int(np.clip(level, pages.finest, pages.top))
    side, last = SIDE * 2.0**level, np.array(pages.pyramid.lattice.shape[::-1]) - 1
    columns, rows, away = _samples_round(
        np.clip(middle, 0, last), np.maximum(_SLOPES_REACH * cells, side), side
    )
    counts = (
        (away < 1)
        & (np.fmin(columns, rows) > 0)
        & (columns - side / 2 < last[0])
        & (rows - side / 2 < last[1])
    )
    keys = [
        Key("page", level, int(j // side), int(i // side))
        for j, i in zip(rows[counts], columns[counts], strict=True)
    ]
    slopes = [page["about"][2:] for page in pages.get(keys, waits) if page is not None]
    if len(slopes) < len(keys):
        return None
    return np.asarray(np.average(np.square(slopes), 0, _weights(away[counts]) + 1e-12) ** 0.5)


def _look_of(heights: Floats, away: Floats, steep: Floats, width: float, whole: Look) -> Look:
    """After the rules of `Dem.suggested_exaggeration` and `Palette.of`. Where little is known, the whole's.

    `away` is 0 in the middle, and 1 where a sample stops counting. Percentiles would jump, so none is used.
    """
    weights, known = _weights(away), np.isfinite(heights) & (away < 0.999)
    if not known.any():
        return whole
    surveyed = weights[known].sum() / weights.sum()
    heights, weights = heights[known], weights[known] / weights[known].sum()
    counts = np.minimum(2 * weights / weights.max(), 1)

    def extremes(sizes: Floats) -> tuple[float, float]:
        """The least and the greatest, where those near the edge are drawn towards the usual size."""
        logs = np.log(np.maximum(sizes, _LEAST_DEPTH))
        drawn = np.exp((usual := weights @ logs) + counts * (logs - usual))
        return float(drawn.min()), float(drawn.max())

    (shallowest, deepest), (lowest, highest) = extremes(-heights), extremes(heights)
    relief = deepest - shallowest + highest - lowest
    inverse = max(10 * relief / width, 3 * (deepest + highest) / width, _STEEPER * steep[1])
    shallowest *= 0.9 * float(np.clip((shallowest / deepest - 0.15) / 0.2, 0, 1))
    wet = float(weights @ (heights < 0))
    mean = float(weights @ np.maximum(-heights, 0)) / max(wet, 1e-9)
    power = power_for((mean - shallowest) / (deepest - shallowest))
    exaggeration, highest = float(np.clip(1 / inverse, 1, MOST_SUGGESTED)), max(highest, LOWEST_SUMMIT)
    on_land = replace(whole, exaggeration=exaggeration, steepness=float(steep[0]), highest=highest)
    in_water = replace(on_land, deepest=deepest, shallow_share=1 - shallowest / deepest, power=power)
    return whole.towards(on_land.towards(in_water, min(10 * wet, 1)), min(10 * surveyed, 1))

"""The colours of depth and of land, spread to suit a DEM."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Self

import numpy as np
from matplotlib.colors import to_rgba_array
from numpy.typing import ArrayLike

from vtk_ocean.model.colour_maps import colour_map
from vtk_ocean.model.dem import Dem
from vtk_ocean.model.legend import colours_at, round_step
from vtk_ocean.render.textures import ByteTexture, as_bytes
from vtk_ocean.settings.sea import SeabedSettings
from vtk_ocean.support.arrays import Floats

# These are the colours of clear water over sand, so the sea need not tint the seabed and the depth bar stays
# true. Lightness falls all the way, so their order also holds in grey and for colour-blind readers.
SEA = to_rgba_array(["#9fe3cf", "#3fbfb9", "#1a9aae", "#10759f", "#0f558c", "#113a72", "#112352"])[:, :3]
LAND = to_rgba_array(["#628546", "#3d6935", "#436735", "#657240", "#857a58", "#938468", "#a69c8c"])[:, :3]
PAPER_LAND = to_rgba_array(["#d3cfc1", "#c9c3b2", "#e2dfd8"])[:, :3]

Colours = tuple[tuple[float, ...], ...]

_TEXELS = 1009  # as in palette.glsl: each of seven colours falls on one
_HOST_COLOURS = 253  # that are asked of a host's colour map
_MEDIAN_POSITION = 0.6  # along the sea's colours, for the median depth
_LABEL_GAP = 0.125  # of the depth bar's length
_LEAST_POWER = 0.45
LOWEST_SUMMIT = 600.0  # m: lower land does not reach the colours of bare rock


@dataclass(frozen=True)
class Palette:
    """The sea's colours run from `shallowest` to `deepest`, and the land's up to `highest`, in metres."""

    shallowest: float = 0.0
    deepest: float = 100.0
    power: float = 1.0  # of the depth; under 1 it gives more of the colours to the shallows
    highest: float = LOWEST_SUMMIT
    cmap: str | None = None
    is_paper: bool = False
    # The sea's and the land's colours, where a host has a colour map of its own.
    sampled: tuple[Colours, Colours] | None = None

    @classmethod
    def of(cls, dem: Dem) -> Self:
        low, high = dem.height_range
        sample = dem.heights[:: dem.shape[0] // 512 + 1, :: dem.shape[1] // 512 + 1]
        highest = max(float(np.percentile(np.append(sample[sample > 0], 0), 99.8)), LOWEST_SUMMIT)
        if not low < 0:
            return cls(highest=highest)
        shallowest = -high if low < high < 0.25 * low else 0.0  # a survey far from any shore
        middle = (np.median(np.append(-sample[sample < 0], -low)) - shallowest) / (-low - shallowest)
        return cls(shallowest, -low, power_for(middle), highest)

    def styled(self, settings: SeabedSettings, is_paper: bool = False) -> Self:
        """With the colours and the depths that the user has chosen."""
        chosen = replace(self, cmap=settings.cmap, is_paper=is_paper)
        if settings.depth_range is None:
            return chosen
        return replace(chosen, shallowest=settings.depth_range[0], deepest=settings.depth_range[1], power=1.0)

    @classmethod
    def from_colour_map(cls, colour_at: Callable[[float], Sequence[float]], low: float, high: float) -> Self:
        """That of any function from an elevation to RGB, which changes only between `low` and `high`."""
        shallowest, highest = max(-high, 0.0), max(high, 1e-3)
        deepest = max(-low, shallowest + 1e-3)
        sea, land = (
            tuple(tuple(colour_at(elevation)) for elevation in np.linspace(*ends, _HOST_COLOURS).tolist())
            for ends in ((-shallowest - 1e-6, -deepest), (1e-3, highest))
        )
        return cls(shallowest, deepest, 1.0, highest, sampled=(sea, land))

    @property
    def sea(self) -> Floats:
        """Evenly spaced colours, from the shallowest."""
        if self.sampled:
            return np.array(self.sampled[0])
        return SEA if self.cmap is None else _named(self.cmap)

    @property
    def land(self) -> Floats:
        if self.sampled:
            return np.array(self.sampled[1])
        return PAPER_LAND if self.is_paper else LAND

    def position(self, depth: ArrayLike) -> Floats:
        """Where depths lie along the sea's colours, from 0 to 1."""
        fraction = (np.asarray(depth, float) - self.shallowest) / (self.deepest - self.shallowest)
        return np.clip(fraction, 0, 1) ** self.power

    def ticks(self) -> list[float]:
        """Round depths that do not crowd on the depth bar. The roundest are placed first."""
        ticks: list[float] = []
        step = round_step((self.deepest - self.shallowest) / 6)
        wanted = np.arange(np.ceil(self.shallowest / step), np.floor(self.deepest / step) + 1) * step
        if self.power < 1:  # the shallows are stretched, and have room for more
            wanted = np.r_[wanted, [round_step(step / share) for share in (2.6, 5.1, 10.1, 26, 51)]]
        finest = round_step(step / 50)
        wanted = np.r_[np.ceil(self.shallowest / finest) * finest, wanted]  # the bar's top always has one
        for depth in wanted[wanted >= wanted[0]]:
            if np.all(np.abs(self.position(ticks) - self.position(depth)) >= _LABEL_GAP):
                ticks.append(float(depth) + 0.0)
        return sorted(ticks)

    def table(self) -> tuple[Floats, Floats]:
        """Rising elevations in metres, and their RGB colours, for a lookup table that interpolates."""
        steps = np.linspace(0, 1, 4 * (len(SEA) - 1) + 1)
        depths = self.shallowest + (self.deepest - self.shallowest) * steps[::-1] ** (1 / self.power)
        elevations = np.r_[-depths, np.maximum(self.highest * steps, 1e-3)]
        colours = np.r_[colours_at(self.sea, steps[::-1]), colours_at(self.land, steps)]
        if self.shallowest > 0:  # the shallowest colour holds up to the coast
            at = len(steps)
            return np.insert(elevations, at, 0.0), np.insert(colours, at, colours[at - 1], axis=0)
        return elevations, colours

    def uniforms(self) -> dict[str, Any]:
        """What `palette.glsl` reads."""
        places = np.linspace(0, 1, _TEXELS)
        return {
            **self.range_uniforms(),
            "colourMap": ByteTexture(
                as_bytes([colours_at(each, places) for each in (self.sea, self.land)]), mipmaps=False
            ),
            "shoreWater": self.sea[0],
            "lowLand": self.land[0],
        }

    def range_uniforms(self) -> dict[str, Any]:
        return {
            "depthScale": (self.shallowest, 1 / (self.deepest - self.shallowest), self.power),
            "highest": self.highest,
        }

    @property
    def colours(self) -> tuple[Any, ...]:
        """What its colours depend on, whatever depths they span."""
        return self.cmap, self.is_paper, self.sampled


def power_for(median: float) -> float:
    """The power that gives the shallower half enough colours, if the median lies so far down the range."""
    power = np.log(_MEDIAN_POSITION) / np.log(np.clip(median, 1e-6, _MEDIAN_POSITION))
    return float(max(power, _LEAST_POWER))


_named = lru_cache(maxsize=8)(colour_map)

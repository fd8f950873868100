"""Segments over several seabeds. Each is cut on its own cells, and the finest with data counts."""

from collections.abc import Callable

import numpy as np

from vtk_ocean.geo.between_frames import moved
from vtk_ocean.model.dem import DemSource
from vtk_ocean.readers.bathymetry.mosaic.source import MosaicDem
from vtk_ocean.route.cell_cuts import CutHeights
from vtk_ocean.support.arrays import Floats, Ints


def cut_by_members(
    dem: MosaicDem, x: Floats, y: Floats, cut: Callable[[DemSource, Floats, Floats], CutHeights]
) -> tuple[CutHeights, Floats]:
    """The cuts of a polyline, and the step up to another seabed at the ends of each.

    `cut` gives the cuts over one seabed, from points in its frame.
    """
    x, count, layers = dem.frame.unwrapped(x), len(x) - 1, []
    boxes = [extreme(along[:-1], along[1:]) for along in (x, y) for extreme in (np.minimum, np.maximum)]
    for number, member in enumerate(dem.members):
        near = np.flatnonzero(dem.reaches(number, *boxes))
        for run in np.split(near, np.flatnonzero(np.diff(near) > 1) + 1) if len(near) else ():
            points = slice(run[0], run[-1] + 2)
            cuts = cut(member.dem, *moved(dem.frame, member.dem.frame, x[points], y[points]))
            known = np.isfinite(cuts.heights).all(axis=1) & (cuts.shares[:, 2] > cuts.shares[:, 0])
            if known.any():
                rest = (each[known] for each in (cuts.shares, cuts.heights, cuts.slope, cuts.relief))
                layers.append(CutHeights(cuts.segment[known] + run[0], *rest))
    return _overlaid(layers, count)


def heights_of_members(
    dem: MosaicDem, x: Floats, y: Floats, heights_at: Callable[[DemSource, Floats, Floats], Floats]
) -> Floats:
    """Heights at scattered points. `heights_at` gives those of one seabed, at points in its frame."""
    heights = np.full(len(x), np.nan)
    for number, member in enumerate(dem.members):
        if (wanted := np.isnan(heights) & dem.reaches(number, x, x, y, y)).any():
            heights[wanted] = heights_at(
                member.dem, *moved(dem.frame, member.dem.frame, x[wanted], y[wanted])
            )
    return heights


def _along(segment: Ints, shares: Floats) -> Floats:
    """Places on one line, on which segment k runs from 2k to 2k + 1."""
    return 2 * segment[:, None] + shares


def _overlaid(layers: list[CutHeights], count: int) -> tuple[CutHeights, Floats]:
    """Cut the line wherever any layer does, and give each piece to the first layer that covers it."""
    places = [_along(layer.segment, layer.shares) for layer in layers]
    breaks = np.unique(np.concatenate([np.arange(2.0 * count), *(along[:, ::2].ravel() for along in places)]))
    pieces = np.column_stack([breaks[:-1], (breaks[:-1] + breaks[1:]) / 2, breaks[1:]])
    pieces = pieces[pieces[:, 0] % 2 < 1]
    heights, owner = np.full(pieces.shape, np.nan), np.full(len(pieces), -1)
    slope, relief = np.zeros((2, len(pieces)))
    for number, (layer, along) in enumerate(zip(layers, places, strict=True)):
        # Cuts along a side that two cells share overlap, so take the one that reaches furthest.
        reach = np.maximum.accumulate(along[:, 2])
        furthest = np.maximum.accumulate(np.where(along[:, 2] == reach, np.arange(len(along)), 0))
        started = np.searchsorted(along[:, 0], pieces[:, 0], side="right") - 1
        taken = (owner < 0) & (started >= 0) & (reach[started] >= pieces[:, 2])
        cut = furthest[started[taken]]
        share = (pieces[taken] - along[cut, :1]) / (along[cut, 2:] - along[cut, :1])
        start, middle, end = layer.heights[cut].T[..., None]
        heights[taken] = start + share * (
            4 * middle - 3 * start - end + share * (2 * (start + end) - 4 * middle)
        )
        owner[taken], slope[taken], relief[taken] = number, layer.slope[cut], layer.relief[cut]

    before = np.flatnonzero((owner[1:] != owner[:-1]) & (owner[1:] >= 0) & (owner[:-1] >= 0))
    step = heights[before + 1, 0] - heights[before, 2]
    lower = np.where(step > 0, before, before + 1)
    upper, steps = 2 * before + 1 - lower, np.zeros(len(pieces))
    np.maximum.at(steps, lower, np.abs(step))
    np.maximum.at(slope, lower, slope[upper])  # beyond the step, the other seabed rises too
    np.add.at(relief, lower, relief[upper])
    segment = (pieces[:, 0] // 2).astype(int)
    return CutHeights(segment, pieces - 2 * segment[:, None], heights, slope, relief), steps

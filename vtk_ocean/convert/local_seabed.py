"""The part of a streamed seabed that lies under a layer, as finely as the memory budget allows."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from vtkmodules.vtkCommonDataModel import vtkImageData

from vtk_ocean.convert.datasets import dem_of, frame_of, text_of
from vtk_ocean.convert.full_resolution import OVERVIEW_OF
from vtk_ocean.convert.streamed import pyramid_of
from vtk_ocean.geo.between_frames import moved_bounds
from vtk_ocean.geo.regions import Bounds
from vtk_ocean.geo.unstretched import at_rest
from vtk_ocean.model.dem import Dem
from vtk_ocean.model.nested_dem import NestedDem
from vtk_ocean.readers.bathymetry.budget import most_samples
from vtk_ocean.readers.bathymetry.dry_land import lakes_unremarked
from vtk_ocean.readers.bathymetry.mosaic.source import MosaicDem
from vtk_ocean.support.arrays import Floats
from vtk_ocean.terrain.streaming.pyramid import Pyramid

MOST_SAMPLES = 1 << 22  # in the outer grid, and again in all its insets
_PER_DRAWN_SAMPLE = 8  # these have no error table and no textures, so more of them fit a budget
_LEAST_MARGIN = 10.0  # m
_ROUNDING = 1e-6  # of a cell


class _Window(NamedTuple):
    level: int
    rows: range
    columns: range


_LAST_READ: WeakKeyDictionary[Pyramid, dict[_Window, Dem]] = WeakKeyDictionary()  # layers share these


def seabed_key(image: vtkImageData) -> tuple[Any, ...]:
    """What changes with an image's heights and their place on the map, but not with its frame."""
    frame, heights = frame_of(image), image.GetPointData().GetScalars()
    bounds = moved_bounds(frame, at_rest(frame), image.GetBounds()[:4])
    return at_rest(frame), np.round(bounds, 3).tolist(), image.GetDimensions(), (heights or image).GetMTime()


def bounds_round_line(places: Floats, share: float) -> Bounds:
    """Round scene x and y (2, n), with a share of their extent to spare.

    The sides are rounded outwards, so that a line that is moved a little keeps its seabed.
    """
    low, high = np.fmin.reduce(places, axis=1), np.fmax.reduce(places, axis=1)
    margin = np.fmax(share * max(high - low), _LEAST_MARGIN)
    step = 2.0 ** np.floor(np.log2(margin))
    sides = np.c_[np.floor((low - margin) / step), np.ceil((high + margin) / step)]
    x0, x1, y0, y1 = (step * sides).ravel().tolist()
    return x0, x1, y0, y1


def local_seabed(image: vtkImageData, bounds: Bounds) -> Dem | None:
    """The heights that cover some bounds, with dry land lifted; None unless the seabed is streamed there.

    Both are in the image's frame at rest. Surveys that are finer than the budget allows for all of the
    bounds are insets.
    """
    if (pyramid := pyramid_of(image)) is None:
        return None
    frame, own_frame = at_rest(frame_of(image)), pyramid.lattice.frame
    copy = dem_of(image).in_frame(own_frame)
    if (box := _overlap(moved_bounds(frame, own_frame, bounds), copy.bounds)) is None:
        return None
    memory = json.loads(text_of(image, OVERVIEW_OF) or "")["settings"]["memory"]
    most = min(_PER_DRAWN_SAMPLE * most_samples(memory), MOST_SAMPLES)

    def cell_area(window: _Window) -> float:
        return float(np.prod(pyramid.levels[window.level].spacing))

    seabeds = list(_seabeds_in(pyramid, box))
    outer = _finest_window(pyramid, box, _outer_level(box, seabeds), most)
    is_finer = cell_area(outer) < np.prod(copy.spacing) * (1 - _ROUNDING)
    surveys = [(level, part) for level, part in seabeds if level < outer.level]
    insets = {_finest_window(pyramid, part, level, most / len(surveys)) for level, part in surveys}
    coarsest = min(cell_area(outer), float(np.prod(copy.spacing)))
    insets = {window for window in insets if cell_area(window) < coarsest}
    ordered = sorted(insets, key=lambda each: (-each.level, each.rows.start, each.columns.start))
    grids = [grid.in_frame(frame) for grid in _read(pyramid, [outer] * bool(is_finer) + ordered)]
    dem = grids.pop(0) if is_finer else copy.emerged.in_frame(frame)
    return NestedDem(dem.heights, dem.origin, dem.spacing, frame, dem.datum, insets=tuple(grids))


def _overlap(one: Bounds | Floats, other: Bounds) -> Bounds | None:
    (x0, y0), (x1, y1) = np.maximum(one, other)[::2].tolist(), np.minimum(one, other)[1::2].tolist()
    return (x0, x1, y0, y1) if x0 <= x1 and y0 <= y1 else None


def _seabeds_in(pyramid: Pyramid, box: Bounds) -> Iterator[tuple[int, Bounds]]:
    """The level that each file needs, and the part of a box that it may cover."""
    lattice, period = pyramid.lattice, pyramid.lattice.frame.period
    source = lattice.source
    boxes = source.member_bounds if isinstance(source, MosaicDem) else np.array([source.bounds])
    for level, own in zip(lattice.levels.tolist(), boxes, strict=True):
        turns = round((box[0] + box[1] - own[0] - own[1]) / 2 / period) if period else 0
        if (part := _overlap(own + turns * period * np.array([1, 1, 0, 0]), box)) is not None:
            yield level, part


def _outer_level(box: Bounds, seabeds: list[tuple[int, Bounds]]) -> int:
    """That of the finest file that covers much of the box. A small survey is cheaper as an inset."""
    area = (box[1] - box[0]) * (box[3] - box[2])
    return min((level for level, (x0, x1, y0, y1) in seabeds if 4 * (x1 - x0) * (y1 - y0) >= area), default=0)


def _finest_window(pyramid: Pyramid, box: Bounds, finest: int, most: float) -> _Window:
    """The samples round a box, at the finest level from one up that has no more than `most` of them."""
    for number in range(finest, max(pyramid.levels) + 1):
        level = pyramid.levels[number]
        columns, rows = map(_covering, level.to_index(box[:2], box[2:]), level.shape[::-1])
        if len(rows) * len(columns) <= most or min(level.shape) <= 2:
            break
    return _Window(number, rows, columns)


def _covering(ends: Floats, size: int) -> range:
    first = int(np.clip(np.floor(ends[0] + _ROUNDING), 0, size - 2))
    return range(first, int(np.clip(np.ceil(ends[1] - _ROUNDING), first + 1, size - 1)) + 1)


def _read(pyramid: Pyramid, windows: list[_Window]) -> list[Dem]:
    last = _LAST_READ.get(pyramid, {})
    read = _LAST_READ[pyramid] = {each: last.get(each) or _samples(pyramid, each) for each in windows}
    return list(read.values())


def _samples(pyramid: Pyramid, window: _Window) -> Dem:
    level, (rows, columns) = pyramid.levels[window.level], window[1:]
    with lakes_unremarked():
        found = level.samples(slice(rows.start, rows.stop), slice(columns.start, columns.stop), with_dry=True)
    (x, y), (dx, dy) = level.origin, level.spacing
    origin = x + columns.start * dx, y + rows.start * dy
    return Dem(found.heights, origin, level.spacing, level.frame, level.datum, found.dry).emerged

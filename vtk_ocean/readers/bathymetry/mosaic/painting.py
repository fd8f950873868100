"""The even copy of several seabeds. Each sample is that of the finest that has data there."""

import itertools
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import numpy as np

from vtk_ocean.geo.between_frames import moved_lattice
from vtk_ocean.geo.frame import Frame
from vtk_ocean.geo.regions import Bounds
from vtk_ocean.model.bilinear import bilinear
from vtk_ocean.model.dem import Dem, DemSource
from vtk_ocean.readers.bathymetry.budget import most_samples
from vtk_ocean.readers.bathymetry.mosaic.member import Member
from vtk_ocean.readers.formats.handles import files_kept_open
from vtk_ocean.support.arrays import Bools, Floats, Ints

Painted = tuple[Floats, Bools | None]  # heights, and dry land
BLOCK = 512  # samples a side
MOST_READ = 1 << 22  # of a member's samples, for one block
MOST_BEND = 0.02  # of a sample, by which it may be misplaced on another map


@dataclass
class Painter:
    copy: DemSource
    reaching: Callable[[Bounds], Iterable[Member]]
    memory: float  # GB
    _sources: dict[Member, DemSource] = field(default_factory=dict)
    _last: tuple[tuple[range, range], Painted] | None = (
        None  # a window's dry land is asked for after its heights
    )

    def painted(self, rows: slice, columns: slice) -> Painted:
        j, i = window = range(self.copy.shape[0])[rows], range(self.copy.shape[1])[columns]
        if (last := self._last) is not None and last[0] == window:
            return last[1]
        (x0, y0), (dx, dy) = self.copy.origin, self.copy.spacing
        x, y = x0 + dx * np.array(i), y0 + dy * np.array(j)
        heights, dry, _ = painted(self.copy.frame, x, y, self._sources_in, min(dx, dy))
        self._last = window, (heights, dry if dry.any() else None)
        return self._last[1]

    def _source(self, member: Member) -> DemSource:
        """A seabed that is much finer than the copy gives its overview, which loses no summit."""
        if member not in self._sources:
            dem = self._sources[member] = member.dem
            step = int(min(self.copy.spacing) / max(dem.spacing))
            rows, columns = (max(2, -(-(size - 1) // max(step, 1)) + 1) for size in dem.shape)
            if step > 1 and not member.is_strip and rows * columns <= most_samples(self.memory):
                from vtk_ocean.readers.bathymetry.overview import overview

                self._sources[member] = overview(dem, (rows, columns), self.memory)
        return self._sources[member]

    def _sources_in(self, bounds: Bounds) -> Iterable[tuple[int, DemSource]]:
        return enumerate(map(self._source, self.reaching(bounds)))


def painted(
    frame: Frame,
    x: Floats,
    y: Floats,
    sources_in: Callable[[Bounds], Iterable[tuple[int, DemSource]]],
    step: float,
    with_dry: bool = True,
) -> tuple[Floats, Bools, Ints]:
    """Heights on even axes about `step` metres apart, their dry land, and the number of each one's source.

    `sources_in` gives the numbered sources that may have something in some bounds, finest first.
    """
    heights, dry = np.full((len(y), len(x)), np.nan, np.float32), np.zeros((len(y), len(x)), bool)
    owners = np.full(heights.shape, -1, np.int16)
    with files_kept_open():
        for row, column in itertools.product(range(0, len(y), BLOCK), range(0, len(x), BLOCK)):
            up, across = block = np.s_[row : row + BLOCK, column : column + BLOCK]
            for number, source in sources_in((x[column], x[across][-1], y[row], y[up][-1])):
                if not (holes := np.isnan(heights[block])).any():
                    break
                places = moved_lattice(frame, source.frame, x[across], y[up], MOST_BEND * step)
                _paint(source, with_dry, *source.to_index(*places), heights[block], dry[block])
                owners[block][holes & ~np.isnan(heights[block])] = number
    return heights, dry, owners


def _paint(
    source: DemSource, with_dry: bool, column: Floats, row: Floats, heights: Floats, dry: Bools
) -> None:
    """Fill the holes of a block from a source. The block is halved until its part of the source is small."""
    spans = [
        places[(places > -0.5) & (places < size - 0.5)]
        for places, size in zip((row, column), source.shape, strict=True)
    ]
    if not (spans[0].size and spans[1].size):
        return
    rows, columns = (
        slice(min(int(span.min()), size - 2), min(int(span.max()) + 2, size))
        for span, size in zip(spans, source.shape, strict=True)
    )
    if (rows.stop - rows.start) * (columns.stop - columns.start) > MOST_READ:
        axis = int(np.argmax(heights.shape))
        whole = (*np.broadcast_arrays(column, row), heights, dry)
        for half in zip(*(np.array_split(values, 2, axis) for values in whole), strict=True):
            _paint(source, with_dry, *half)
        return
    window = source.window(rows, columns) if with_dry else Dem(source.read(rows, columns))
    column, row = column - columns.start, row - rows.start
    values = bilinear(window.heights, column, row)
    is_new = np.isnan(heights) & ~np.isnan(values)
    np.copyto(heights, values, where=is_new, casting="same_kind")
    if window.dry is not None:
        dry |= is_new & (values <= 0) & (bilinear(window.emerged.heights, column, row) > 0)

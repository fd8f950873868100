"""The even grid that a pyramid is laid on.

Level 0 is the widest seabed's own grid wherever that is even on the scene's map. Each level below halves the
step, and is used only where a finer seabed lies. Places are columns and rows of level 0.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from vtk_ocean.geo.between_frames import moved, moved_lattice
from vtk_ocean.geo.regions import Bounds
from vtk_ocean.model.bilinear import bilinear
from vtk_ocean.model.dem import DemSource
from vtk_ocean.readers.bathymetry.mosaic.member import Member
from vtk_ocean.readers.bathymetry.mosaic.painting import MOST_BEND, painted
from vtk_ocean.readers.bathymetry.mosaic.source import MosaicDem
from vtk_ocean.readers.bathymetry.sources import FileDem
from vtk_ocean.support.arrays import Bools, Floats, Ints

ANY_HEIGHT = (-11_000.0, 9_000.0)  # m
_FEW_SAMPLES = 8
_ROUNDING = 1e-6  # of a step


@dataclass(frozen=True)
class Samples:
    heights: Floats
    dry: Bools | None = None
    owners: Ints | None = (
        None  # the number of the seabed that each is from; None if all are the aligned one's
    )


class Lattice:
    def __init__(self, source: DemSource) -> None:
        self.source, self.frame = source, source.frame
        self.origin, self.spacing, self.shape = source.origin, source.spacing, source.shape
        self.seabeds, self.aligned = [source], 0  # finest first, and the one whose samples are level 0
        self._first = (0, 0)  # the aligned one's first row and column
        boxes = [source.bounds]
        if isinstance(source, MosaicDem):
            self.seabeds, boxes = [member.dem for member in source.members], list(source.member_bounds)
            self._lay_on(source.members.index(max(source.members, key=Member.area)))
        elif isinstance(source, FileDem) and source.is_resampled:
            own = Member.of(source.whole, source.region, source.whole).dem
            if not own.is_resampled:  # even on another map
                self.seabeds, self.aligned = [own], -1
        self.levels = np.array([self._level_for(number) for number in range(len(self.seabeds))])
        self._boxes = np.hstack(
            [(np.array(boxes)[:, 2 * k : 2 * k + 2] - self.origin[k]) / self.spacing[k] for k in (0, 1)]
        )

    def _lay_on(self, number: int) -> None:
        widest, (x0, x1, y0, y1) = self.seabeds[number], self.source.bounds
        if widest.frame.crs == self.frame.crs:
            self.aligned = number
            spacing = np.diag(self.frame.axes) / np.diag(widest.frame.axes) * widest.spacing
            middle = np.array(
                moved(widest.frame, self.frame, *np.reshape(widest.bounds, (2, 2)).mean(axis=1))
            )
            start = middle - spacing * (np.array(widest.shape[::-1]) - 1) / 2
            before = np.ceil((start - (x0, y0)) / spacing - 1e-3).astype(int)
            origin, self._first = start - before * spacing, (int(before[1]), int(before[0]))
        else:
            self.aligned, spacing, origin = -1, np.repeat(min(widest.spacing), 2), np.array([x0, y0])
        columns, rows = np.ceil(((x1, y1) - origin) / spacing - 1e-3).astype(int).tolist()
        self.origin, self.spacing = tuple(origin.tolist()), tuple(spacing.tolist())
        self.shape = rows + 1, columns + 1

    def _level_for(self, number: int) -> int:
        """The coarsest whose step is no longer than a seabed's own."""
        ratio = min(self.seabeds[number].spacing) / float(np.sqrt(np.prod(self.spacing)))
        return 0 if number == self.aligned else min(int(np.floor(np.log2(ratio) + 0.05)), 0)

    @property
    def top(self) -> int:
        """The level at which one cell covers all."""
        return (max(self.shape) - 2).bit_length()

    def reaching(
        self, x0: Floats | float, x1: Floats | float, y0: Floats | float, y1: Floats | float
    ) -> Bools:
        """Which seabeds (..., seabeds) may have something in each of some boxes."""
        west, east, south, north = self._boxes.T
        x0, x1, y0, y1 = (np.asarray(side)[..., None] for side in (x0, x1, y0, y1))
        apart = (x0 + x1 - west - east) / 2
        if period := self.frame.period / self.spacing[0]:
            apart = apart - period * np.round(apart / period)
        return np.asarray((np.abs(apart) <= (x1 - x0 + east - west) / 2) & (y1 >= south) & (y0 <= north))

    def hides_a_seabed(self, level: int, x0: Floats, x1: Floats, y0: Floats, y1: Floats) -> Bools:
        """Which of some boxes hold a seabed so small that the samples of a level may miss it."""
        is_small = np.diff(self._boxes)[:, ::2].min(axis=1) < _FEW_SAMPLES * 2.0**level
        return np.asarray((self.reaching(x0, x1, y0, y1) & is_small & (self.levels < 0)).any(axis=-1))

    def is_aligned(self, box: Bounds) -> bool:
        """Whether all that there is in a box is the aligned seabed's."""
        return np.flatnonzero(self.reaching(*box)).tolist() in ([], [self.aligned])

    def sample(self, columns: Floats, rows: Floats, with_dry: bool = False) -> Samples:
        """At the nodes of two even axes. With a step of 1, they must be whole numbers."""
        step = max(np.ptp(columns) / max(len(columns) - 1, 1), np.ptp(rows) / max(len(rows) - 1, 1)) or 1.0
        box = columns[0], columns[-1], rows[0], rows[-1]
        if step == 1 and self.aligned >= 0 and self.is_aligned(box):
            seabed = self.seabeds[self.aligned]
            j, i = (
                slice(int(places[0]) - first, int(places[-1]) - first + 1)
                for places, first in zip((rows, columns), self._first, strict=True)
            )
            if min(j.start, i.start) >= 0 and j.stop <= seabed.shape[0] and i.stop <= seabed.shape[1]:
                heights = np.ascontiguousarray(seabed.read(j, i), np.float32)
                return Samples(heights, seabed.dry_land(j, i) if with_dry else None)
        x, y = self.origin[0] + columns * self.spacing[0], self.origin[1] + rows * self.spacing[1]
        return Samples(*painted(self.frame, x, y, self._seabeds_in, step * min(self.spacing), with_dry))

    def _seabeds_in(self, bounds: Bounds) -> Iterator[tuple[int, DemSource]]:
        box = (np.reshape(bounds, (2, 2)).T - self.origin) / self.spacing
        for number in np.flatnonzero(self.reaching(*box.T.ravel())):
            yield int(number), self.seabeds[number]

    def misfits(self, samples: Samples, columns: Floats, rows: Floats) -> Floats:
        """For each cell, the most by which a file's own sample in it may miss the cell's two triangles.

        A cell whose corners are from different seabeds holds the step between those, and counts as exact.
        """
        heights, owners = samples.heights, samples.owners
        misfits = np.zeros(heights.shape, np.float32)
        if owners is None:
            return misfits
        corners = [np.s_[:-1, :-1], np.s_[1:, 1:], np.s_[1:, :-1], np.s_[:-1, 1:]]
        twists = np.abs(heights[corners[0]] + heights[corners[1]] - heights[corners[2]] - heights[corners[3]])
        is_inner = np.all([owners[corner] == owners[corners[0]] for corner in corners[1:]], axis=0)
        owner = np.where(is_inner, owners[corners[0]], -1)
        for number in set(np.unique(owner).tolist()) - {-1, self.aligned}:
            column, row, own = self._own_samples(self.seabeds[number], columns, rows)
            j, i = (
                np.minimum(row.astype(int), len(rows) - 2),
                np.minimum(column.astype(int), len(columns) - 2),
            )
            missed = np.abs(own - bilinear(heights, column, row)) + twists[j, i] / 4
            counts = (owner[j, i] == number) & np.isfinite(missed)
            np.maximum.at(misfits, (j[counts], i[counts]), missed[counts].astype(np.float32))
        return misfits

    def _own_samples(self, seabed: DemSource, columns: Floats, rows: Floats) -> tuple[Floats, Floats, Floats]:
        """Those among the nodes of two axes: their fractional places along each, and their heights."""
        axes = [self.origin[k] + places * self.spacing[k] for k, places in enumerate((columns, rows))]
        x, y = (np.linspace(axis[0], axis[-1], 17) for axis in axes)
        i, j = (
            slice(max(int(np.nanmin(places)) - 1, 0), max(int(np.nanmax(places)) + 3, 0))
            for places in seabed.to_index(*moved(self.frame, seabed.frame, x[None], y[:, None]))
        )
        window, steps = seabed.read(j, i), [axis[1] - axis[0] for axis in axes]
        x, y = (
            seabed.origin[k] + (part.start + np.arange(window.shape[1 - k])) * seabed.spacing[k]
            for k, part in enumerate((i, j))
        )
        places = moved_lattice(seabed.frame, self.frame, x, y, MOST_BEND * min(steps))
        column, row = np.broadcast_arrays(*((places[k] - axes[k][0]) / steps[k] for k in (0, 1)))
        inside = (column > -_ROUNDING) & (column < len(columns) - 1 + _ROUNDING)
        inside &= (row > -_ROUNDING) & (row < len(rows) - 1 + _ROUNDING)
        return column[inside], row[inside], window[inside]

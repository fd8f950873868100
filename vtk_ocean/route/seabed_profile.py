"""The seabed under a polyline, exactly.

Along a straight line, a bilinear cell is a parabola. So the line is cut wherever it crosses a row or a
column of the grid, and three heights describe each cut with no error. No ridge can hide between samples.
Where the grid is only a copy, the line is cut at the sides of the file's own cells instead.

Dry land below sea level counts as land.
"""

import itertools
from collections.abc import Callable, Iterator

import numpy as np

from vtk_ocean.geo.regions import Bounds
from vtk_ocean.model.dem import DRY_HEIGHT, Dem, DemSource
from vtk_ocean.readers.bathymetry.mosaic.source import MosaicDem
from vtk_ocean.route.cell_cuts import CutHeights, cut_by_cells
from vtk_ocean.route.mosaic_cuts import cut_by_members, heights_of_members
from vtk_ocean.support.arrays import Floats, Ints

WINDOW = 256 * 256  # samples that are read at once

Read = Callable[[DemSource, slice, slice], Floats]


class SeabedProfile:
    """The heights under the segments between scene points. They are NaN off the grid and over holes."""

    def __init__(self, dem: DemSource, x: Floats, y: Floats) -> None:
        self._steps: Floats | float  # up to another seabed, at the ends of each cut
        cuts, self._steps = (
            cut_by_members(dem, x, y, _under) if isinstance(dem, MosaicDem) else (_under(dem, x, y), 0.0)
        )
        self._segment, self._shares, self._heights, self._slope, self._relief = cuts
        self._first_cut = np.searchsorted(self._segment, np.arange(len(x) - 1))
        last = -1 - np.argmax(self._shares[self._first_cut[-1] :, 2][::-1])
        self.ground = np.append(self._heights[self._first_cut, 0], self._heights[last, 2])  # at the points

    def rise_above(self, z: Floats) -> Floats:
        """For each segment, the most that the seabed rises above the straight line between heights `z`."""
        start, middle, end = (self._heights - _at_cuts(z, self._segment, self._shares)).T
        bend, slope = 2 * (start + end) - 4 * middle, 4 * middle - 3 * start - end
        crest = np.clip(np.divide(slope, -2 * bend, out=np.zeros_like(slope), where=bend < 0), 0, 1)
        highest = np.maximum(np.maximum(start, end), start + crest * (slope + crest * bend))
        return np.maximum.reduceat(highest, self._first_cut)

    def tops(self) -> Floats:
        """The highest seabed under each segment."""
        return self.rise_above(np.zeros(len(self.ground)))

    def rise_beside(self, distance: Floats) -> Floats:
        """For each segment, a bound on how much higher the seabed is within a small distance of it."""
        rise = np.minimum(
            self._slope * np.broadcast_to(distance, self._first_cut.shape)[self._segment], self._relief
        )
        return np.maximum.reduceat(rise + self._steps, self._first_cut)


def _under(dem: DemSource, x: Floats, y: Floats) -> CutHeights:
    if dem.is_resampled:
        return _on_own_cells(dem, *(np.array([v[:-1], v[1:]]) for v in (dem.frame.unwrapped(x), y)))
    return _on_samples(dem, x, y)


def heights_at(dem: DemSource, x: Floats, y: Floats) -> Floats:
    """Heights at scattered scene points, from small windows."""
    if isinstance(dem, MosaicDem):
        return heights_of_members(dem, x, y, heights_at)
    if dem.is_resampled:
        cuts = _on_own_cells(dem, np.array([x, x]), np.array([y, y]))
        return np.maximum.reduceat(cuts.heights[:, 0], np.searchsorted(cuts.segment, np.arange(len(x))))
    column, row = dem.to_index(x, y)
    return _heights_in_cells(dem, column[:, None], row[:, None])[0][:, 0]


def read_window(dem: DemSource, rows: range, columns: range) -> Floats:
    """Heights of any rows and columns: NaN off the grid, and across the seam of a global one.

    In a copy, the samples round each of the file's nodes are at least as high as it, so no shoal is lost.
    """
    heights = _window(dem, rows, columns, _emerged)
    if dem.is_resampled:
        cells = dem.cells(_bounds(dem, rows, columns)).on(dem.frame)
        column, row = dem.to_index(cells.x, cells.y)
        column, row = column - columns.start, row - rows.start
        if period := dem.frame.period / dem.spacing[0]:
            column = (column + 1) % period - 1
        for i, j in itertools.product(*((np.floor(index), np.ceil(index)) for index in (column, row))):
            inside = (i >= 0) & (i < len(columns)) & (j >= 0) & (j < len(rows)) & ~np.isnan(cells.heights)
            with np.errstate(invalid="ignore"):  # holes stay holes
                np.maximum.at(heights, (j[inside].astype(int), i[inside].astype(int)), cells.heights[inside])
    return heights


def _emerged(dem: DemSource, rows: slice, columns: slice) -> Floats:
    return dem.window(rows, columns).emerged.heights


def _dryness(dem: DemSource, rows: slice, columns: slice) -> Floats:
    dry = dem.dry_land(rows, columns)
    return np.zeros(()) if dry is None else dry.astype(float)


def _window(dem: DemSource, rows: range, columns: range, read: Read) -> Floats:
    heights = np.full((len(rows), len(columns)), np.nan)
    period = dem.columns_round_the_world
    south, north = max(rows.start, 0), min(rows.stop, dem.shape[0])
    shifts = range(columns.start // period * period, columns.stop, period) if period else [0]
    for shift in shifts:
        west, east = max(columns.start - shift, 0), min(columns.stop - shift, period or dem.shape[1])
        if south < north and west < east:
            left = west + shift - columns.start
            part = read(dem, slice(south, north), slice(west, east))
            heights[south - rows.start : north - rows.start, left : left + east - west] = part
    return heights


def _bounds(dem: DemSource, rows: range, columns: range) -> Bounds:
    (x, y), (dx, dy) = dem.origin, dem.spacing
    return x + dx * columns[0], x + dx * columns[-1], y + dy * rows[0], y + dy * rows[-1]


def _at_cuts(values: Floats, segment: Ints, shares: Floats) -> Floats:
    """Values at the points, interpolated to the start, middle and end of each cut."""
    return values[segment, None] + shares * np.diff(values)[segment, None]


def _on_own_cells(dem: DemSource, x: Floats, y: Floats) -> CutHeights:
    """Only the copy knows dry land below sea level, and the land beyond a model's cells."""
    cuts = cut_by_cells(dem, x, y)
    middles = [
        ends[0, cuts.segment] + cuts.shares[:, 1] * (ends[1] - ends[0])[cuts.segment] for ends in (x, y)
    ]
    column, row = (index[:, None] for index in dem.to_index(middles[0], middles[1]))
    is_land = _heights_in_cells(dem, column, row, _dryness)[0][:, 0] > 0.5
    if (unknown := np.isnan(cuts.heights[:, 1])).any():
        is_land[unknown] = _heights_in_cells(dem, column[unknown], row[unknown])[0][:, 0] > 0
    cuts.heights[is_land] = np.fmax(cuts.heights[is_land], DRY_HEIGHT)
    return cuts


def _on_samples(dem: DemSource, x: Floats, y: Floats) -> CutHeights:
    column, row = dem.to_index(x, y)
    if period := dem.columns_round_the_world:
        column = np.unwrap(column, period=period)
    segment, shares = _cuts(column, row, period, dem.shape)
    heights, relief = _heights_in_cells(
        dem, _at_cuts(column, segment, shares), _at_cuts(row, segment, shares)
    )
    return CutHeights(segment, shares, heights, relief * np.sqrt(2) / min(dem.spacing), relief)


def _cuts(column: Floats, row: Floats, period: int, shape: tuple[int, int]) -> tuple[Ints, Floats]:
    """Each cut's segment, and the shares of that segment (cuts, 3) at its start, middle and end."""
    count = len(column) - 1
    segments, shares = [np.arange(count)], [np.zeros(count)]
    for index, size in ((column, 0 if period else shape[1]), (row, shape[0])):
        cell = np.floor(np.clip(index, -1, size) if size else index).astype(int)
        crossings = np.abs(np.diff(cell))
        segment = np.repeat(np.arange(count), crossings)
        nth = np.arange(len(segment)) - np.repeat(np.cumsum(crossings) - crossings, crossings)
        line = np.minimum(cell[:-1], cell[1:])[segment] + 1 + nth
        segments.append(segment)
        shares.append((line - index[segment]) / np.diff(index)[segment])
    segment, start = np.concatenate(segments), np.concatenate(shares)
    order = np.lexsort((start, segment))
    segment, start = segment[order], start[order]
    end = np.where(np.diff(segment, append=count) == 0, np.roll(start, -1), 1.0)
    return segment, np.column_stack([start, (start + end) / 2, end])


def _heights_in_cells(
    dem: DemSource, column: Floats, row: Floats, read: Read = _emerged
) -> tuple[Floats, Floats]:
    """Heights at groups of points (groups, n) that each lie in one cell, and the relief round each cell."""
    if not dem.columns_round_the_world:
        column = np.clip(column, -2, dem.shape[1] + 1)
    row = np.clip(row, -2, dem.shape[0] + 1)
    i, j = (np.floor(index.mean(axis=1)).astype(int) for index in (column, row))
    heights, relief = np.empty(column.shape), np.empty(len(column))
    dj, di = np.mgrid[-1:3, -1:3].reshape(2, 16, 1)
    for run, rows, columns in _windows(i, j, 0, len(i)):
        window = _window(dem, rows, columns, read)
        heights[run] = Dem(window, (columns.start, rows.start)).height_at(column[run], row[run])
        around = window[j[run] - rows.start + dj, i[run] - columns.start + di]
        relief[run] = np.fmax.reduce(around) - np.fmin.reduce(around)
    return heights, relief


def _windows(i: Ints, j: Ints, first: int, stop: int) -> Iterator[tuple[slice, range, range]]:
    """Halve a run of cells until the box round each part, with the cells' neighbours, is small."""
    run = slice(first, stop)
    rows, columns = (range(index[run].min() - 1, index[run].max() + 3) for index in (j, i))
    if len(rows) * len(columns) <= WINDOW:
        yield run, rows, columns
    else:
        yield from _windows(i, j, first, (first + stop) // 2)
        yield from _windows(i, j, (first + stop) // 2, stop)

"""Heights on a file's own samples or cells, and where straight steps meet them. Tiles are read as needed."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from vtk_ocean.geo.between_frames import moved
from vtk_ocean.geo.frame import Frame
from vtk_ocean.model.dem import Dem, DemSource
from vtk_ocean.readers.bathymetry.mosaic.source import MosaicDem
from vtk_ocean.readers.bathymetry.own.tiles import Breaks, CellTile, SampleTile, both_sides, is_global
from vtk_ocean.readers.formats.handles import files_kept_open
from vtk_ocean.support.arrays import Bools, Floats, Ints

TILE = 512  # cells a side
_AT_ONCE = 1 << 15  # steps
_TOUCH = 1e-3  # m: a particle that lies on the seabed is not inside it
_BISECTIONS = 12


@dataclass(eq=False)
class OwnSeabed:
    """Of several seabeds, the finest that has data at a place counts."""

    source: DemSource
    emerged: bool = True  # dry land below sea level counts as land
    memory: float = 0.5  # GB, for the tiles that are kept
    scene: Frame | None = None  # another frame of the source's map, in which places are given
    _tiles: dict[tuple[DemSource, int, int], SampleTile | CellTile] = field(default_factory=dict)

    def __reduce__(self) -> tuple[type, tuple[DemSource, bool, float, Frame | None]]:
        """A worker reads its own tiles."""
        return type(self), (self.source, self.emerged, self.memory, self.scene)

    @property
    def frame(self) -> Frame:
        return self.scene or self.source.frame

    def height_at(self, x: Floats, y: Floats) -> Floats:
        """True heights at scene points; NaN where no file has data."""
        x, y = np.broadcast_arrays(np.asarray(x, float), np.asarray(y, float))
        heights, x, y = np.full(x.shape, np.nan), x.ravel(), y.ravel()
        for file, near in self._files(x, x, y, y):
            wanted = np.flatnonzero(near & np.isnan(heights.ravel()))
            there = moved(self.frame, file.frame, x[wanted], y[wanted])
            x_in, y_in = _from_first_column(file, there[0]), there[1]
            for tile, these in self._tiles_under(file, x_in[None], y_in[None]):
                known = heights.ravel()[wanted[these]]
                heights.ravel()[wanted[these]] = np.fmax(known, tile.height_at(x_in[these], y_in[these]))
        return heights

    def clear_share(self, x: Floats, y: Floats, depth: Floats) -> Floats:
        """How much of each straight step, whose ends are scene points (2, n), is in the water.

        The depths are those of its ends (2, n), or one for each step.
        """
        if period := self.frame.period:
            x = np.array([x[0], x[1] - period * np.round((x[1] - x[0]) / period)])
        level, shares = np.broadcast_to(np.fmin(_TOUCH - depth, 0), x.shape), np.empty(x.shape[1])
        for first in range(0, len(shares), _AT_ONCE):
            part = slice(first, first + _AT_ONCE)
            shares[part] = self._clear_share(x[:, part], y[:, part], level[:, part])
        return shares

    def _clear_share(self, x: Floats, y: Floats, level: Floats) -> Floats:
        def rise(step: Ints, share: Floats) -> Floats:
            *place, z = (ends[0, step] + share * (ends[1, step] - ends[0, step]) for ends in (x, y, level))
            return np.asarray(self.height_at(*place) - z)

        # Between two breaks the seabed is a parabola, or nearly. Its ends and its middle give its crest.
        step, start, end = _pieces(self._breaks(x, y, level.min(axis=0)))
        if not len(step):
            return np.ones(x.shape[1])
        shares = np.column_stack([start, (start + end) / 2, end, end])
        rises = np.full(shares.shape, np.nan)
        rises[:, :3] = rise(step[:, None], shares[:, :3])
        first, middle, last = rises[:, :3].T
        bend, slope = 2 * (first + last) - 4 * middle, 4 * middle - 3 * first - last
        may_reach = slope * slope > 2 * first * bend  # the crest rises half as far as would block
        crested = np.flatnonzero((slope > 0) & (slope < -2 * bend) & may_reach)
        shares[crested, 3] -= (end - start)[crested] * (1 + slope[crested] / (2 * bend[crested]))
        rises[crested, 3] = rise(step[crested], shares[crested, 3])

        blocked = np.where(rises > 0, shares, np.inf).min(axis=1)
        pieces = np.flatnonzero(blocked <= 1)
        met, firsts = np.unique(step[pieces], return_index=True)
        clear, blocked = start[pieces[firsts]], blocked[pieces[firsts]]
        for _ in range(_BISECTIONS if len(met) else 0):
            is_blocked = rise(met, halfway := (clear + blocked) / 2) > 0
            clear, blocked = np.where(is_blocked, (clear, halfway), (halfway, blocked))
        result = np.ones(x.shape[1])
        result[met] = clear
        return result

    def _breaks(self, x: Floats, y: Floats, level: Floats) -> Iterator[Breaks]:
        for file, near in self._files(x.min(axis=0), x.max(axis=0), y.min(axis=0), y.max(axis=0)):
            steps = np.flatnonzero(near)
            there = moved(self.frame, file.frame, x[:, steps], y[:, steps])
            numbers, x_in, y_in = both_sides(file.frame, _from_first_column(file, there[0]), there[1])
            steps = steps[numbers]
            for tile, these in self._tiles_under(file, x_in, y_in):
                ends = x_in.take(these, axis=1), y_in.take(these, axis=1)
                segment, share = tile.breaks(*ends, level[steps[these]])
                yield steps[these[segment]], share

    def _files(self, *boxes: Floats) -> Iterator[tuple[DemSource, Bools]]:
        """Each file, finest first, and which of some boxes x0, x1, y0, y1 may hold a part of it."""
        if not isinstance(source := self.source, MosaicDem):
            yield source, np.isfinite(sum(boxes))
            return
        x0, x1, y0, y1 = boxes
        if self.frame.exaggerated(1) != source.frame.exaggerated(1):
            (x0, x1), (y0, y1) = source.frame.from_native(*self.frame.to_native([x0, x1], [y0, y1]))
        for number, member in enumerate(source.members):
            if (near := source.reaches(number, x0, x1, y0, y1)).any():
                yield member.dem, near

    def _tiles_under(
        self, file: DemSource, x: Floats, y: Floats
    ) -> Iterator[tuple[SampleTile | CellTile, Ints]]:
        """The tiles that the boxes round groups of points (points, groups) reach, each with its groups."""
        side = min(TILE, int(np.sqrt(file.cell_window)) + 1) if file.is_resampled else TILE
        cells = max(file.shape[1] - 1, file.columns_round_the_world), file.shape[0] - 1
        is_inside, spans = np.ones(x.shape[1], bool), []
        for index, count, wraps in zip(file.to_index(x, y), cells, (is_global(file), False), strict=True):
            low, high = index.min(axis=0), index.max(axis=0)
            is_inside &= (high > -1e-6) & ((low < count + 1e-6) | wraps)
            spans += [(np.fmin(np.fmax(end, 0), count - 1) / side).astype(np.int32) for end in (low, high)]
        groups = np.flatnonzero(is_inside)
        west, east, south, north = (span[groups] for span in spans)
        width, height, columns = east - west + 1, north - south + 1, cells[0] // side + 1
        keys, owners = [np.empty(0, np.int32)], [groups[:0]]
        for j, i in itertools.product(range(height.max(initial=0)), range(width.max(initial=0))):
            reaches = (j < height) & (i < width)
            keys.append(((south + j) * columns + west + i)[reaches])
            owners.append(groups[reaches])
        order = np.argsort(key := np.concatenate(keys), kind="stable")
        groups = np.concatenate(owners)
        for part in np.split(order, np.flatnonzero(np.diff(key[order])) + 1) if len(order) else ():
            row, column = divmod(int(key[part[0]]), columns)
            yield self._tile(file, row * side, column * side, side), groups[part]

    def _tile(self, file: DemSource, row: int, column: int, side: int) -> SampleTile | CellTile:
        """Those that were used longest ago make room."""
        if (tile := self._tiles.pop((file, row, column), None)) is None:
            with files_kept_open():
                tile = _read(file, row, column, side, self.emerged)
            while self._tiles and sum(kept.nbytes for kept in self._tiles.values()) > self.memory * 1e9:
                del self._tiles[next(iter(self._tiles))]
        self._tiles[file, row, column] = tile
        return tile


def _from_first_column(file: DemSource, x: Floats) -> Floats:
    """On a global grid, scene x within one turn east of its first column."""
    return file.origin[0] + (x - file.origin[0]) % file.frame.period if is_global(file) else x


def _read(file: DemSource, row: int, column: int, side: int, emerged: bool) -> SampleTile | CellTile:
    rows, columns = (
        slice(first, min(first + side + 1, size))
        for first, size in zip((row, column), file.shape, strict=True)
    )
    if file.is_resampled:
        return CellTile(file, rows, columns, emerged)

    def samples(columns: slice) -> Dem:
        window = file.window(rows, columns)
        return window.emerged if emerged else window

    window = samples(columns)
    if file.columns_round_the_world == file.shape[1] <= column + side:  # the cell on the seam
        window = replace(window, heights=np.hstack([window.heights, samples(slice(1)).heights]), dry=None)
    return SampleTile(window)


def _pieces(breaks: Iterator[Breaks]) -> tuple[Ints, Floats, Floats]:
    """The parts of steps that follow their breaks, in order: the step, and the first and last share."""
    step, share = map(np.concatenate, zip((np.empty(0, int), np.empty(0)), *breaks, strict=True))
    order = np.lexsort((share, step))
    step, start = step[order], share[order]
    end = np.where(np.diff(step, append=-1) == 0, np.roll(start, -1), 1.0)
    kept = end - start > 1e-9
    return step[kept], start[kept], end[kept]

"""Pages: the squares of a pyramid's levels that a streamed seabed is shaded from.

A page has a border of one sample, so that nothing is interpolated across two pages.
"""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from vtk_ocean.model.bilinear import bilinear
from vtk_ocean.model.dem import DRY_HEIGHT, Dem
from vtk_ocean.readers.bathymetry.cache import Arrays
from vtk_ocean.readers.bathymetry.dry_land import lakes_unremarked
from vtk_ocean.render.seabed.relief import filled, slope_bytes, slopes_and_hollows, steep_slope
from vtk_ocean.support.arrays import Bools, Floats
from vtk_ocean.terrain.streaming.lattice import Samples
from vtk_ocean.terrain.streaming.pyramid import Pyramid
from vtk_ocean.terrain.streaming.store import Key, Tile

SIDE = 128  # samples, as in dem_pages.glsl
_MARGIN = 16  # samples round a page that are read for its slopes and hollows
_HOLLOW_LEVELS = 4
_HELD = 96  # pages for numbers that stay in memory: those of one look, at least
_BYTES = np.array([1, 256, 65536])


class Pages:
    """Each has `texels`, which the shader reads, and `about`: its lowest and highest sample,
    its `steep_slope`, and the 95th percentile of its slopes along x and y.

    A texel is the height, and the bytes of `slope_bytes` as one number, which is negative in a hole.
    """

    def __init__(self, pyramid: Pyramid) -> None:
        self.pyramid, self._store = pyramid, pyramid.store
        self.finest = min(pyramid.levels)
        self.top = max((max(pyramid.lattice.shape) - 1).bit_length() - SIDE.bit_length() + 1, self.finest)
        self._latest: deque[Tile] = deque(maxlen=_HELD)
        self._builds = {purpose: partial(self._build) for purpose in ("shading", "numbers")}

    def get(self, keys: Sequence[Key], waits: bool, purpose: str = "numbers") -> list[Tile | None]:
        """Unless it `waits`, missing pages are None, and are ordered in place of the purpose's last ones."""
        build, pages = self._builds[purpose], [self._store.at_hand(key) for key in keys]
        missing = [key for key, page in zip(keys, pages, strict=True) if page is None]
        if waits:
            pages = list(self._store.fetch(keys, build))
        elif missing or purpose == "shading":
            self._store.order(missing, build)
        if purpose == "numbers":
            self._latest.extend(filter(None, pages))
        return pages

    def heights(self, level: int, columns: Floats, rows: Floats, waits: bool = True) -> Floats | None:
        """At the lattice's columns and rows: NaN in holes and outside. None if a page is not at hand."""
        level = int(np.clip(level, self.finest, self.top))
        columns, rows = np.broadcast_arrays(columns, rows)
        last_row, last_column = np.subtract(self.pyramid.lattice.shape, 1)
        inside = (columns >= 0) & (columns <= last_column) & (rows >= 0) & (rows <= last_row)
        x, y = ((places[inside] + 0.5) / 2.0**level for places in (columns, rows))
        numbers = (y // SIDE).astype(np.int64) << 32 | (x // SIDE).astype(np.int64)
        keys = {n: Key("page", level, n >> 32, n & 0xFFFFFFFF) for n in np.unique(numbers).tolist()}
        heights, found = np.full(columns.shape, np.nan), np.empty(len(x))
        for number, page in zip(keys, self.get(list(keys.values()), waits), strict=True):
            if page is None:
                return None
            on = numbers == number
            found[on] = bilinear(known_heights(page), x[on] % SIDE + 0.5, y[on] % SIDE + 0.5)
        heights[inside] = found
        return heights

    def from_copy(self, key: Key, copy: Dem) -> Arrays:
        """A page from a coarse copy in the lattice's frame, which reads no file."""
        level, (x0, x1, y0, y1) = self.pyramid.levels[key.level], copy.bounds

        def sampled(rows: slice, columns: slice) -> Samples:
            x = np.clip(level.origin[0] + level.spacing[0] * np.r_[columns], x0, x1)
            y = np.clip(level.origin[1] + level.spacing[1] * np.r_[rows], y0, y1)
            return Samples(copy.emerged.height_at(x, y[:, None]).astype(np.float32))

        return self._made(key, sampled)

    def _build(self, key: Key) -> Arrays:
        with lakes_unremarked():
            return self._made(key, partial(self.pyramid.levels[key.level].samples, with_dry=True))

    def _made(self, key: Key, read: Callable[[slice, slice], Samples]) -> Arrays:
        level = self.pyramid.levels[key.level]
        rows, columns = (
            np.clip(np.arange(-_MARGIN, SIDE + _MARGIN) + first * SIDE, 0, size - 1)
            for first, size in zip(key[2:], level.shape, strict=True)
        )
        samples = read(slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1))
        at, inner = np.ix_(rows - rows[0], columns - columns[0]), (slice(_MARGIN - 1, 1 - _MARGIN),) * 2
        holes, heights = np.isnan(samples.heights)[at][inner], filled(samples.heights)[at]
        slopes = slopes_and_hollows(heights, level.spacing, _HOLLOW_LEVELS)[:, inner[0], inner[1]]
        heights = heights[inner]
        if key.level < 0 and samples.owners is not None:
            is_coarser = self.pyramid.lattice.levels[samples.owners[at]] > key.level
            self._smooth(slopes, _nearness_to(is_coarser)[inner], key)
        unit, known = steep_slope(slopes, heights), heights[~holes]
        known = known if known.size else heights
        about = [known.min(), known.max(), unit, np.percentile(np.abs(slopes[:2]), 95)]
        packed = np.tensordot(_BYTES, slope_bytes(slopes, unit), 1)
        if samples.dry is not None:  # the mesh and the slopes keep its relief, and this makes it land
            heights = np.where(samples.dry[at][inner], DRY_HEIGHT, heights)
        texels = np.dstack([heights, np.where(holes, -packed, packed)]).astype(np.float32)
        return {"texels": texels, "about": np.array(about, float)}

    def _smooth(self, slopes: Floats, nearness: Floats, key: Key) -> None:
        """A coarser seabed keeps the slopes of its own level, or its cells would show as facets.

        Hollows depend on the level, so a finer seabed's fade into those by its `nearness` to the coarser.
        """
        if not (is_near := nearness > 0).any():
            return
        parent = self._store.load(Key("page", key.level + 1, key.row >> 1, key.column >> 1), self._build)
        squeezed = (np.abs(parent["texels"][..., 1]) // _BYTES[:, None, None] % 256 - 128) / 127.5
        row, column = (
            (places - 0.5 + first % 2 * SIDE) / 2 + 0.5
            for places, first in zip(np.nonzero(is_near), key[2:], strict=True)
        )
        parents, share = parent["about"][2] * squeezed / (1.001 - np.abs(squeezed)), nearness[is_near]
        for own, coarse, weight in zip(slopes, parents, (share == 1, share == 1, share), strict=True):
            own[is_near] += weight * (bilinear(coarse, column, row) - own[is_near])


def _nearness_to(marked: Bools) -> Floats:
    """1 at the marked samples, falling smoothly to 0 within a page's margin."""
    if marked.all() or not marked.any():
        return marked.astype(float)
    from scipy.ndimage import distance_transform_edt  # slow to import

    share = np.clip(1 - distance_transform_edt(~marked) / (_MARGIN - 1), 0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def known_heights(page: Tile) -> Floats:
    return np.where(page["texels"][..., 1] < 0, np.nan, page["texels"][..., 0])

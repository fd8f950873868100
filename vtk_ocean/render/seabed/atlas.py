"""The pages that a view needs, in one texture, with a table that says where each lies.

The level that a point is shaded from depends only on the point and the eye, by the rule of `dem_pages.glsl`,
and two levels are always blended. So nothing pops, and the reflection needs no pages of its own.
"""

from typing import Any

import numpy as np
from vtkmodules.vtkRenderingCore import vtkRenderer

from vtk_ocean.geo.frame import Frame
from vtk_ocean.geo.view import View
from vtk_ocean.model.bilinear import bilinear
from vtk_ocean.model.dem import Dem
from vtk_ocean.render.seabed.pages import SIDE, Pages, known_heights
from vtk_ocean.render.textures import FloatTexture, SlotTexture
from vtk_ocean.support.arrays import Bools, Floats, Ints
from vtk_ocean.terrain.frustum import frustum_of
from vtk_ocean.terrain.streaming.lattice import ANY_HEIGHT
from vtk_ocean.terrain.streaming.store import Key, Tile

# As in dem_pages.glsl.
_BLEND = 0.5  # of a level: a page counts until the next is this far in
_LEAST_SINE = 0.2
_SLOT_BITS = 9  # for each of a slot's column and row. With its level they share one float, and one read.
_ALWAYS = 2  # levels below the top that are kept whole, for the walls and for the sea beyond the rim
_SLACK = 0.3  # of a page's relief: how far the mesh may reach beyond its means
_QUARTERS = np.array([(0, 0), (1, 0), (0, 1), (1, 1)])


class Atlas:
    """`overview` stands in for the coarsest pages until they are loaded."""

    def __init__(self, renderer: vtkRenderer, pages: Pages, overview: Dem) -> None:
        self._renderer, self._pages, self._range = renderer, pages, overview.height_range
        self._overview = overview.in_frame(pages.pyramid.lattice.frame)
        self._texture, self._table = SlotTexture(SIDE + 2, 2), FloatTexture(np.zeros((1, 1, 4)))
        self._in_use: dict[Key, Tile] = {}
        self._stand_ins: dict[Key, Tile] = {}
        self._made_for: tuple[Any, ...] = ()
        self._uniforms: dict[str, Any] = {}
        self.is_whole = True  # the last view had all its pages

    def uniforms(self, view: View, frame: Frame, centre: Floats, waits: bool) -> dict[str, Any]:
        """What `dem_pages.glsl` reads, for places that are measured from a `centre`."""
        if (view, frame, *centre) != self._made_for or not self.is_whole or not self._texture.is_loaded:
            self._made_for = view, frame, *centre
            placement = self._pages.pyramid.placement(frame)
            touched = self._choose(view, placement, waits)
            self._uniforms = self._laid_out(touched, view, placement, centre)
        return self._uniforms

    def heights_at(self, columns: Floats, rows: Floats) -> Floats:
        """From the finest page of the last view at each of the lattice's places; NaN where there is none."""
        heights = np.full(columns.shape, np.nan)
        last_row, last_column = np.subtract(self._pages.pyramid.lattice.shape, 1)
        columns = np.where(
            (np.fmin(columns, rows) < 0) | (columns > last_column) | (rows > last_row), -9e9, columns
        )
        for key, page in self._in_use.items():  # the coarsest come first
            x, y = (
                (at + 0.5) / 2.0**key.level - SIDE * n for at, n in ((columns, key.column), (rows, key.row))
            )
            if (on := (x >= 0) & (x < SIDE) & (y >= 0) & (y < SIDE)).any():
                heights[on] = bilinear(known_heights(page), x[on] + 0.5, y[on] + 0.5)
        return heights

    def _choose(self, view: View, placement: Floats, waits: bool) -> dict[int, Ints]:
        """Load the pages in view. It gives the columns and rows that the shader may ask for, by level."""
        pages, sight = self._pages, _Sight(view, placement)
        places, ranges = np.zeros((1, 2), np.int64), np.array([self._range])  # of one level's candidates
        touched: dict[int, Ints] = {}
        in_use, missing = {}, []
        for level in range(pages.top, pages.finest - 1, -1):
            is_kept = level >= pages.top - _ALWAYS
            is_touched, is_wanted = self._needed(level, places, ranges, None if is_kept else sight)
            if not is_touched.any():
                break
            places, ranges = places[is_touched], ranges[is_touched]
            touched[level], numbers = places, np.flatnonzero(is_wanted[is_touched])
            keys = [Key("page", level, row, column) for column, row in places[numbers].tolist()]
            found = pages.get(keys, True, "shading") if waits else map(pages.pyramid.store.at_hand, keys)
            for number, key, page in zip(numbers, keys, found, strict=True):
                if page is None:
                    missing.append(key)
                    page = self._stand_in(key) if is_kept else None
                if page is not None:
                    in_use[key], ranges[number] = page, page["about"][:2]
            places, ranges = (2 * places[:, None] + _QUARTERS).reshape(-1, 2), np.repeat(ranges, 4, axis=0)
        self._in_use, self.is_whole = in_use, not missing
        if not waits:  # coarse pages take the whole file to build, so they are ordered last
            pages.get(sorted(missing, key=lambda key: max(key.level, 0)), False, "shading")
        return touched

    def _needed(
        self, level: int, places: Ints, ranges: Floats, sight: "_Sight | None"
    ) -> tuple[Bools, Bools]:
        """Which pages the shader may ask for, and which are worth loading. With no `sight`, all are seen.

        `ranges` are the lowest and highest samples of each one's parent.
        """
        lattice, side = self._pages.pyramid.lattice, SIDE * 2.0**level
        corners = places * side - 0.5
        x, y = corners.T
        low, high = (ranges + _SLACK * np.diff(ranges) * (-1, 1)).T
        is_unsure = lattice.hides_a_seabed(level + 1, x, x + side, y, y + side)
        low[is_unsure], high[is_unsure] = ANY_HEIGHT
        is_touched = is_wanted = (corners < np.array(lattice.shape[::-1]) - 0.5).all(axis=1)
        if sight is not None:  # the sea asks for the ground under it too
            is_touched = is_touched & sight.needs(
                level, corners, side, np.minimum(low, 0), np.maximum(high, 0)
            )
            is_wanted = sight.needs(level, corners, side, low, high)
        if level < 0:  # only where a seabed is that fine
            is_wanted = is_wanted & (
                lattice.reaching(x, x + side, y, y + side) & (lattice.levels <= level)
            ).any(axis=1)
        return is_touched, is_wanted

    def _stand_in(self, key: Key) -> Tile:
        if key not in self._stand_ins:
            self._stand_ins[key] = Tile(self._pages.from_copy(key, self._overview))
        return self._stand_ins[key]

    def _laid_out(
        self, touched: dict[int, Ints], view: View, placement: Floats, centre: Floats
    ) -> dict[str, Any]:
        pages, spacing = self._pages, np.diag(placement)[:2]
        squares = {id(page["texels"]): page["texels"] for page in self._in_use.values()}
        slots = self._texture.hold(self._renderer, squares)
        at_centre = (centre - placement[:2, 3]) / spacing + 0.5
        side = 1 << int(max(np.ptp(places, axis=0).max() for places in touched.values()) + 2).bit_length()
        # Each level's table is a window that wraps round. A page that is not loaded has its parent's entry.
        table = np.zeros((pages.top - pages.finest + 2, side, side, 4), np.float32)
        first = np.zeros(2, np.int64)
        for level in range(pages.top, pages.finest - 1, -1):
            own, above = table[level - pages.finest], table[level - pages.finest + 1]
            places = touched.get(level, 2 * (first[None] + side // 2))
            first = (places.min(axis=0) + places.max(axis=0) + 1 - side) // 2
            columns, rows = first[:, None] + (np.arange(side) - first[:, None]) % side
            own[:] = above[(rows >> 1) % side][:, (columns >> 1) % side]
            for key in (key for key in self._in_use if key.level == level):
                page = self._in_use[key]
                start = at_centre * 2.0**-level - (key.column * SIDE, key.row * SIDE) + 0.5
                column, row = slots[id(page["texels"])]
                place = column | row << _SLOT_BITS | level - pages.finest << 2 * _SLOT_BITS
                own[key.row % side, key.column % side] = *start, place, page["about"][2]
        self._table.set(table.reshape(-1, side, 4))
        whole, part = np.divmod(at_centre / (SIDE * 2.0**pages.finest), 1)
        return {
            "pageAtlas": self._texture,
            "pageTable": self._table,
            "pageOfCentre": (*whole, *part),
            "pageLevels": (pages.finest, pages.top, max(pages.top - _ALWAYS, pages.finest), side),
            "cellsInMetre": 2.0**-pages.finest / spacing,
            "cellsInPixel": (_cells_in_pixel(view, placement), view.parallel_scale is None),
            "slopeStretch": pages.pyramid.lattice.spacing / spacing,
        }


def _cells_in_pixel(view: View, placement: Floats) -> float:
    """At a distance of one metre, or at any in a parallel view. Of oblong cells, the mean side counts."""
    return float(1 / (view.focal_length * np.sqrt(placement[0, 0] * placement[1, 1])))


class _Sight:
    def __init__(self, view: View, placement: Floats) -> None:
        self._view, self._placement = view, placement
        self._planes = frustum_of(view, placement, mirrored=True).planes[:, :4]

    def needs(self, level: int, corners: Floats, side: float, low: Floats, high: Floats) -> Bools:
        """Which of some boxes may be in view, and near enough to be shaded from a level."""
        view, placement = self._view, self._placement
        start, stop = np.column_stack([corners, low]), np.column_stack([corners + side, high])
        furthest = np.maximum(*(self._planes[..., None, :3] * end for end in (start, stop))).sum(axis=-1)
        direct, mirrored = (furthest + self._planes[..., 3:] >= 0).all(axis=1)
        is_seen = direct | (mirrored & (high >= 0 if view.eye[2] > 0 else low <= 0))
        cells = np.full(len(low), _cells_in_pixel(view, placement))
        if view.parallel_scale is None:
            start, stop = (end @ placement[:, :3].T + placement[:, 3] - view.eye for end in (start, stop))
            gaps = np.maximum(np.maximum(start, -stop), 0)
            steepest = np.maximum(-start[:, 2], stop[:, 2])
            sine = steepest / np.maximum(np.hypot(steepest, np.hypot(*gaps[:, :2].T)), 1e-9)
            cells *= np.linalg.norm(gaps, axis=1) / np.sqrt(np.maximum(sine, _LEAST_SINE))
        return np.asarray(is_seen & (cells < 2.0 ** (level + _BLEND)))

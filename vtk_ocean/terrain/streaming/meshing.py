"""The tiles that a view needs, as one mesh.

Tiles form a quadtree. One that has no more samples than are read at once is a sparse tree, and knows the
largest error that it leaves out. If that would show, a fuller tree or its four quarters take its place.
"""

from dataclasses import dataclass, field
from functools import cache
from itertools import product

import numpy as np

from vtk_ocean.errors import SettingError
from vtk_ocean.model.bilinear import bilinear
from vtk_ocean.model.dem import Dem
from vtk_ocean.readers.bathymetry.cache import Arrays
from vtk_ocean.support.arrays import Floats
from vtk_ocean.support.memory import release_free_memory
from vtk_ocean.terrain.diamonds import Table
from vtk_ocean.terrain.mesh import Mesh
from vtk_ocean.terrain.streaming.bintree import NODE, trees_of
from vtk_ocean.terrain.streaming.lattice import ANY_HEIGHT
from vtk_ocean.terrain.streaming.limits import Limits, pixels_for_tile
from vtk_ocean.terrain.streaming.pyramid import Pyramid
from vtk_ocean.terrain.streaming.store import Key, Tile
from vtk_ocean.terrain.streaming.triangulator import Triangulator
from vtk_ocean.terrain.tables import Tables

# Sides of tiles, as powers of two of their cells: the smallest, and the largest that is read at once.
SMALLEST, LARGEST, LARGEST_PAINTED = 7, 11, 10
_FULL = (2**SMALLEST + 1) ** 2  # diamonds in a tree
_KINDS = {"mesh-1k": 1024, "mesh-4k": 4096, "mesh": _FULL}
_FIRST_KIND, _QUARTERS_KIND, _ = _KINDS  # quarters are needed only once a full tree is too few
_FULLER = dict(zip(_KINDS, list(_KINDS)[1:], strict=False))
_MOST_OVERSAMPLING = 6  # halvings of the step below a seabed's own
_STAND_IN = 32  # cells along the side of a tile that stands in for one that is not loaded
_STAND_IN_CELL = 4  # times the pixel error, on screen
_MOST_NODES = 20_000_000  # in all the tiles of one mesh
_RANGE_MARGIN = 0.05  # of the overview's relief


@dataclass(eq=False)
class _Square:
    """A node of the quadtree. What it learns of its tile stays known after the tile has left memory."""

    key: Key  # its level is that of its side
    place: Floats  # as `add_triangles` takes it
    is_readable: bool  # at once. If not, it is only ever split.
    is_last: bool  # its quarters would have no more
    low: float
    high: float
    left_out: tuple[float, float] | None = None  # the largest error, and the widest coast or rim
    finer: list["_Square"] = field(default_factory=list)

    def box(self) -> tuple[float, float, float, float, float]:
        half = 2.0 ** (self.key.level - 1)
        return (2 * self.key.column + 1) * half, (2 * self.key.row + 1) * half, half, self.low, self.high


class StreamedMesh:
    """`overview` is a coarse copy of the lattice's seabed, with its summits and deeps."""

    def __init__(self, pyramid: Pyramid, overview: Dem) -> None:
        self.pyramid, self._lattice, self._store = pyramid, pyramid.lattice, pyramid.store
        self._overview = overview.in_frame(self._lattice.frame)
        low, high = overview.height_range
        if len(self._lattice.seabeds) > 1:  # a small one may lie between the overview's samples
            low, high = min(low, ANY_HEIGHT[0]), max(high, ANY_HEIGHT[1])
        margin = _RANGE_MARGIN * (high - low)
        self._root = self._square(max(self._lattice.top, 1), 0, 0, low - margin, high + margin, False)
        self._in_use: list[Tile] = []
        self._stand_ins: dict[_Square, Table] = {}
        self._triangulator = Triangulator(_FULL)
        self.is_whole = True  # the last mesh had all its tiles

    def mesh(self, limits: Limits, budget: int | None, waits: bool) -> Mesh:
        """In the lattice's columns and rows. Unless it `waits`, coarser tiles stand in for missing ones."""
        mesh = self._mesh(limits, waits)
        while budget and len(mesh.triangles) > budget:
            if limits.pixel_error > 1e6:
                raise SettingError(f"This view needs a `max_triangles` of at least {len(mesh.triangles):,}.")
            more = max((len(mesh.triangles) / budget) ** 0.5, 1.1)
            errors = {
                "pixel_error": more * limits.pixel_error,
                "max_error": more * max(limits.max_error, 1e-3),
            }
            mesh = self._mesh(limits := limits._replace(**errors), waits)  # type: ignore[arg-type]
        return mesh

    def _mesh(self, limits: Limits, waits: bool) -> Mesh:
        choice = self._choice(limits, waits)
        release_free_memory(self._store.gigabytes)
        self._stand_ins = {each: self._stand_in(each) for each in choice.stand_ins}
        by_size = limits._replace(max_error=np.inf, coast=True)
        parts = [(tile["nodes"], square.place, limits) for square, tile in choice.tiles]
        parts += [(nodes, _stand_in_place(each), by_size) for each, nodes in self._stand_ins.items()]
        points, triangles, worst = self._triangulator.mesh(parts)
        error, pixels = (np.maximum(worst, choice.worst) if self.is_whole else np.full(2, np.inf)).tolist()
        return Mesh(points[:, :2].copy(), points[:, 2].copy(), triangles, error, pixels)

    def _choice(self, limits: Limits, waits: bool) -> "_Choice":
        """A tile that has been loaded may call for finer ones, so this goes on until none is missing."""
        while True:
            self._choose(self._root, limits, choice := _Choice())
            self._in_use = [tile for _, tile in choice.tiles] + choice.held
            if sum(len(tile["nodes"]) for tile in self._in_use) > _MOST_NODES:
                raise SettingError(
                    "The mesh would not fit in memory. Allow more error, or choose a `region`."
                )
            missing = [square.key for square in choice.missing]
            if not (waits and missing):
                self.is_whole = not missing
                self._store.order(missing, self._build)
                return choice
            self._in_use += self._store.fetch(missing, self._build)

    def _choose(self, square: _Square, limits: Limits, choice: "_Choice") -> bool:
        """Add what covers a square. It says whether all of that is loaded."""
        tile = self._store.at_hand(square.key) if square.is_readable else None
        if square.left_out is None and tile is not None:
            square.low, square.high, *left_out = tile["about"].tolist()
            square.left_out = tuple(left_out)
            self._stand_ins.pop(square, None)
        error, across = square.left_out or (0.0, 0.0)
        pixels = pixels_for_tile(limits, square.box(), error, across)
        if pixels < 0 and limits.max_error == np.inf:
            choice.stand_ins.append(square)  # it is out of sight, and is not read
            choice.worst[0] = max(choice.worst[0], square.high - square.low)
            return True
        if square.is_readable and (
            (square.is_last and square.key.kind not in _FULLER)
            or (pixels <= limits.pixel_error and error <= limits.max_error)
        ):
            return choice.take(square, tile, pixels)
        before = choice.lengths()
        loaded = [self._choose(each, limits, choice) for each in self._finer(square)]
        if not all(loaded) and tile is not None:
            choice.go_back(before)
            return choice.take(square, tile, pixels)
        return all(loaded)

    def _finer(self, square: _Square) -> list[_Square]:
        if not square.finer:
            kind, level, row, column = square.key
            if square.is_readable and kind in _FULLER:
                key = square.key._replace(kind=_FULLER[kind])
                square.finer = [_Square(key, square.place, True, square.is_last, square.low, square.high)]
            else:
                rows, columns = (
                    int(np.ceil((size - 1) / 2.0 ** (level - 1))) for size in self._lattice.shape
                )
                square.finer = [
                    self._square(level - 1, j, i, square.low, square.high, square.is_readable)
                    for j, i in product(range(2 * row, 2 * row + 2), range(2 * column, 2 * column + 2))
                    if j < rows and i < columns
                ]
        return square.finer

    def _square(self, level: int, row: int, column: int, low: float, high: float, is_part: bool) -> _Square:
        place, cells, own_level, is_aligned = self._layout(level, row, column)
        is_readable = cells <= (LARGEST if is_aligned else LARGEST_PAINTED)
        is_last = cells <= SMALLEST and (is_aligned or level - cells <= own_level - _MOST_OVERSAMPLING)
        return _Square(
            Key(_QUARTERS_KIND if is_part else _FIRST_KIND, level, row, column),
            place,
            is_readable,
            is_last,
            low,
            high,
        )

    def _layout(self, level: int, row: int, column: int) -> tuple[Floats, int, int, bool]:
        """A tile's place, its cells as a power of two, its finest seabed's level, and if it is aligned."""
        lattice, side = self._lattice, 2.0**level
        box = column * side, (column + 1) * side, row * side, (row + 1) * side
        own_level, is_aligned = (
            int(lattice.levels[lattice.reaching(*box)].min(initial=0)),
            lattice.is_aligned(box),
        )
        cells = max(level - own_level, 3 if is_aligned and level < 3 else 1 if is_aligned else SMALLEST)
        step = side / 2**cells
        last = np.minimum(np.array(lattice.shape[::-1]) - 1 - box[::2], side) / step
        return np.array([*box[::2], step, *last]), cells, own_level, is_aligned

    def _build(self, key: Key) -> Arrays:
        (x, y, step, last_x, last_y), _, _, is_aligned = self._layout(*key[1:])
        columns, rows = x + step * np.arange(last_x + 1), y + step * np.arange(last_y + 1)
        samples = self._lattice.sample(columns, rows)
        misfits = None if is_aligned else self._lattice.misfits(samples, columns, rows)
        tables = Tables(samples.heights)
        if tables.is_empty:
            return {"nodes": np.empty(0, NODE), "about": np.zeros(4)}
        kinds = list(_KINDS)[list(_KINDS).index(key.kind) :]
        margin = 0.0 if misfits is None else float(misfits.max())
        bounds = tables.lowest - margin, tables.highest + margin
        tiles = {
            kind: {"nodes": tree.nodes, "about": np.array([*bounds, tree.error, tree.across * step])}
            for kind, tree in zip(
                kinds, trees_of(tables, misfits, tuple(_KINDS[kind] for kind in kinds)), strict=True
            )
        }
        for kind in set(kinds) - {key.kind}:
            self._store.keep(key._replace(kind=kind), tiles[kind])
        return tiles[key.kind]

    def _stand_in(self, square: _Square) -> Table:
        """An even tree of the overview's heights, which splits by its size on screen."""
        if (nodes := self._stand_ins.get(square)) is not None:
            return nodes
        lattice, nodes = self._lattice, _even_tree().copy()
        x, y, step, last_x, last_y = _stand_in_place(square)
        column, row = self._overview.to_index(
            lattice.origin[0] + (x + step * np.minimum(nodes["x"], last_x)) * lattice.spacing[0],
            lattice.origin[1] + (y + step * np.minimum(nodes["y"], last_y)) * lattice.spacing[1],
        )
        rows, columns = self._overview.shape
        heights = bilinear(self._overview.heights, np.clip(column, 0, columns - 1), np.clip(row, 0, rows - 1))
        if np.isnan(heights).all():
            return nodes[:0]
        heights = np.clip(heights, square.low, square.high)  # so that what is out of sight stays so
        nodes["height"] = np.where(np.isnan(heights), np.nanmax(heights), heights)
        nodes["low"], nodes["high"] = np.nanmin(heights), np.nanmax(heights)
        return nodes


@dataclass
class _Choice:
    tiles: list[tuple[_Square, Tile]] = field(default_factory=list)
    stand_ins: list[_Square] = field(default_factory=list)
    missing: list[_Square] = field(default_factory=list)
    held: list[Tile] = field(default_factory=list)  # loaded, but waiting for their neighbours
    worst: list[float] = field(default_factory=lambda: [0.0, 0.0])  # metres and pixels

    def take(self, square: _Square, tile: Tile | None, pixels: float) -> bool:
        if tile is None:
            self.missing.append(square)
            self.stand_ins.append(square)
            return False
        self.tiles.append((square, tile))
        self.worst = [max(self.worst[0], tile["about"][2]), max(self.worst[1], pixels)]
        return True

    def lengths(self) -> tuple[int, int]:
        return len(self.tiles), len(self.stand_ins)

    def go_back(self, lengths: tuple[int, int]) -> None:
        self.held += [tile for _, tile in self.tiles[lengths[0] :]]
        del self.tiles[lengths[0] :], self.stand_ins[lengths[1] :]


def _stand_in_place(square: _Square) -> Floats:
    x, y, step, last_x, last_y = square.place
    coarse = 2.0**square.key.level / _STAND_IN
    return np.array([x, y, coarse, last_x * step / coarse, last_y * step / coarse])


@cache
def _even_tree() -> Table:
    bowl = np.add.outer(*2 * [np.arange(_STAND_IN + 1, dtype=np.float32) ** 2]) + 1  # it needs every diamond
    nodes = trees_of(Tables(bowl), None, (_FULL,))[0].nodes
    nodes["error"], nodes["across"] = 0, nodes["reach"] / (2 * _STAND_IN_CELL)
    return nodes

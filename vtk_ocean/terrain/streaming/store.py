"""Tiles in memory and on disk, and the threads that build them."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from numpy.typing import NDArray

from vtk_ocean.readers.bathymetry.cache import Arrays, kept, prune, recalled
from vtk_ocean.readers.formats.handles import files_kept_open
from vtk_ocean.support.jit import THREADS
from vtk_ocean.support.memory import release_free_memory
from vtk_ocean.support.progress import progress

_SPARE_SHARE = 0.03  # of the memory budget, for tiles that no view is using
_GIGABYTES_A_THREAD = 1.0
_PRUNE_AFTER = 200_000_000  # bytes written
_WORTH_A_BAR = 50  # tiles


class Key(NamedTuple):
    kind: str
    level: int
    row: int
    column: int


class Tile(dict[str, NDArray[Any]]):
    """Named arrays. It stays in memory for as long as anybody holds it."""


class _Abandoned(Exception):
    """The program is ending."""


Build = Callable[[Key], Arrays]


class Store:
    """`folder` is its own in the cache; with none, tiles are built again once they have left memory."""

    def __init__(self, folder: Path | None, gigabytes: float) -> None:
        self._folder, self._spare_bytes = folder, _SPARE_SHARE * max(gigabytes, 0.3) * 1e9
        self._most_threads = int(min(max(gigabytes // _GIGABYTES_A_THREAD, 1), THREADS))
        self._in_memory: WeakValueDictionary[Key, Tile] = WeakValueDictionary()
        self._spare: OrderedDict[Key, Tile] = OrderedDict()  # the latest last
        self._spare_size = self._written = self._threads = self._builds = 0
        self._queues: dict[Build, list[Key]] = {}
        self._arrived: dict[Build, dict[Key, Tile]] = {}  # held until they are asked for again
        self._building: set[Key] = set()
        self._failure: BaseException | None = None
        self._changed = threading.Condition()

    def load(self, key: Key, build: Build) -> Tile:
        """From memory, from the cache, or built now."""
        if (tile := self._in_memory.get(key)) is not None:
            return tile
        if not threading.main_thread().is_alive():
            raise _Abandoned
        arrays = self._folder and recalled(self._path(key))
        if not arrays:
            self.keep(key, arrays := build(key))
            self._builds += 1
        tile = Tile(arrays)
        with self._changed:
            self._in_memory[key] = tile
            if key not in self._spare:
                self._spare[key] = tile
                self._spare_size += _size(tile)
            while self._spare_size > self._spare_bytes:
                self._spare_size -= _size(self._spare.popitem(last=False)[1])
        return tile

    def keep(self, key: Key, arrays: Arrays) -> None:
        """Write a tile to the cache."""
        if self._folder is not None and not kept(self._path(key), arrays):
            self._folder = None
        self._written += _size(arrays)
        if self._folder is not None and self._written > _PRUNE_AFTER:
            self._written = 0
            prune()

    def at_hand(self, key: Key) -> Tile | None:
        return self._in_memory.get(key)

    def order(self, keys: Sequence[Key], build: Build) -> None:
        """Have tiles loaded in the background, in this order, in place of those that were still waiting.

        It raises what went wrong with earlier ones.
        """
        with self._changed:
            self._raise_failure()
            self._queues[build] = [key for key in reversed(keys) if key not in self._building]
            self._arrived[build] = {key: tile for key in keys if (tile := self.at_hand(key)) is not None}
            for _ in range(min(self._most_threads - self._threads, len(keys))):
                self._threads += 1
                threading.Thread(target=self._work, name="vtk-ocean tiles").start()

    def fetch(self, keys: Sequence[Key], build: Build) -> list[Tile]:
        """Load tiles on all cores, and wait for them."""
        tiles = [self.at_hand(key) for key in keys]
        if missing := [key for key, tile in zip(keys, tiles, strict=True) if tile is None]:
            builds = self._builds
            self.order(missing, build)
            try:
                is_long = len(missing) > _WORTH_A_BAR
                for key in progress(missing, "Reading the seabed") if is_long else missing:
                    with self._changed:
                        while self.at_hand(key) is None:
                            self._raise_failure()
                            self._changed.wait(0.1)  # in steps, so that Ctrl-C is heard
            except BaseException:
                self._queues.pop(build, None)
                raise
            tiles = [self._in_memory[key] for key in keys]
            if self._builds > builds:
                release_free_memory()
        self._arrived.pop(build, None)
        return [tile for tile in tiles if tile is not None]

    def _path(self, key: Key) -> Path:
        assert self._folder is not None
        return self._folder / f"{key.kind}_{key.level}_{key.row}" / f"tile-{key.column}.npz"

    def _raise_failure(self) -> None:
        failure, self._failure = self._failure, None
        if failure is not None:
            raise failure

    def _work(self) -> None:
        with files_kept_open():
            while (job := self._next_job()) is not None:
                key, build = job
                try:
                    tile = self.load(key, build)
                    with self._changed:
                        self._arrived.setdefault(build, {})[key] = tile
                except BaseException as failure:  # noqa: BLE001 (whoever waits or orders next raises it)
                    with self._changed:
                        self._failure = failure
                        self._queues.clear()
                with self._changed:
                    self._building.discard(key)
                    self._changed.notify_all()

    def _next_job(self) -> tuple[Key, Build] | None:
        """From the shortest queue, so that a few tiles do not wait behind many."""
        with self._changed:
            if waiting := [build for build, queue in self._queues.items() if queue]:
                build = min(waiting, key=lambda each: len(self._queues[each]))
                self._building.add(key := self._queues[build].pop())
                return key, build
            self._queues.clear()
            self._threads -= 1
            return None


def _size(arrays: Arrays) -> int:
    return sum(array.nbytes for array in arrays.values())

"""Tiles in memory and on disk, and the threads that build them.

One thread orders tiles, and workers load them. A build may load other tiles, such as those of the level
below, but never one that leads back to its own. So it is safe to wait for a tile that another is building.
"""

import random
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
        self._spare_size = self._threads = 0
        self._written = random.randrange(_PRUNE_AFTER)  # so that many short runs prune as often as a long one
        self._queues: dict[Build, list[Key]] = {}  # the next last
        self._orders: dict[Build, dict[Key, Tile | None]] = {}  # each holds its tiles as they arrive
        self._building: set[Key] = set()  # taken from a queue
        self._turns: WeakValueDictionary[Key, threading.Lock] = WeakValueDictionary()
        self.gigabytes = gigabytes
        self._failure: BaseException | None = None
        self._changed = threading.Condition()

    def load(self, key: Key, build: Build) -> Tile:
        """From memory, from the cache, or built now. Of threads that want the same tile, one builds it."""
        with self._changed:
            turn = self._turns.setdefault(key, threading.Lock())
        with turn:
            if (tile := self.at_hand(key)) is None:
                tile = Tile(self._recalled_or_built(key, build))
            self._remember(key, tile)
        return tile

    def keep(self, key: Key, arrays: Arrays) -> None:
        """Write a tile to the cache."""
        if (folder := self._folder) is None:
            return
        self._written += _size(arrays)
        if not kept(_path(folder, key), arrays):
            self._folder = None
        elif self._written > _PRUNE_AFTER:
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
            order = {key: self.at_hand(key) for key in keys}
            self._forget(build)
            if keys:
                self._queues[build] = [key for key in reversed(keys) if key not in self._building]
                self._orders[build] = order
            for _ in range(min(self._most_threads - self._threads, len(keys))):
                self._threads += 1
                threading.Thread(target=self._work, name="vtk-ocean tiles").start()

    def fetch(self, keys: Sequence[Key], build: Build) -> list[Tile]:
        """Load tiles on all cores, and wait for them."""
        tiles = {key: tile for key in keys if (tile := self.at_hand(key)) is not None}
        try:
            if missing := [key for key in keys if key not in tiles]:
                self.order(missing, build)
            for key in progress(missing, "Reading the seabed") if len(missing) > _WORTH_A_BAR else missing:
                tiles[key] = self._awaited(key)
        finally:
            self._forget(build)
        return [tiles[key] for key in keys]

    def _awaited(self, key: Key) -> Tile:
        with self._changed:
            while (tile := self.at_hand(key)) is None:
                self._raise_failure()
                self._changed.wait(0.1)  # in steps, so that Ctrl-C is heard
            return tile

    def _forget(self, build: Build) -> None:
        """Drop an order, and with it the last hold on whoever made it."""
        with self._changed:
            self._queues.pop(build, None)
            self._orders.pop(build, None)

    def _recalled_or_built(self, key: Key, build: Build) -> Arrays:
        if not threading.main_thread().is_alive():
            raise _Abandoned
        if (folder := self._folder) and (arrays := recalled(_path(folder, key))):
            return arrays
        release_free_memory(self.gigabytes)
        self.keep(key, arrays := build(key))
        return arrays

    def _remember(self, key: Key, tile: Tile) -> None:
        """The spare tiles that were loaded longest ago make room."""
        with self._changed:
            self._spare_size += 0 if key in self._spare else _size(tile)
            self._in_memory[key] = self._spare[key] = tile
            self._spare.move_to_end(key)
            while self._spare_size > self._spare_bytes:
                self._spare_size -= _size(self._spare.popitem(last=False)[1])

    def _raise_failure(self) -> None:
        failure, self._failure = self._failure, None
        if failure is not None:
            raise failure

    def _work(self) -> None:
        with files_kept_open():
            while (job := self._next_job()) is not None:
                self._do(*job)

    def _do(self, key: Key, build: Build) -> None:
        outcome: Tile | BaseException
        try:
            outcome = self.load(key, build)
        except BaseException as failure:  # noqa: BLE001 (whoever waits or orders next raises it)
            outcome = failure
        with self._changed:  # all at once, or an order in between would wait for this tile for ever
            self._building.discard(key)
            if isinstance(outcome, BaseException):
                self._failure = outcome
                self._queues.clear()
            else:
                for order in self._orders.values():
                    if key in order:
                        order[key] = outcome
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


def _path(folder: Path, key: Key) -> Path:
    return folder / f"{key.kind}_{key.level}_{key.row}" / f"tile-{key.column}.npz"


def _size(arrays: Arrays) -> int:
    return sum(array.nbytes for array in arrays.values())

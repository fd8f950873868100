"""Overviews and tiles on disk, in the user's cache folder, so that each is built once.

A file appears whole or not at all, and its name says what it holds. So a build that was interrupted goes on
where it stopped, and processes share the cache without locks.
"""

import hashlib
import os
import uuid
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

from vtk_ocean.errors import FileError
from vtk_ocean.support.arrays import Floats
from vtk_ocean.support.interrupts import discard
from vtk_ocean.support.notices import warn
from vtk_ocean.support.output import atomic_write

Arrays = dict[str, NDArray[Any]]

MOST_BYTES = 4_000_000_000  # beyond this, what was used longest ago goes


def cache_folder() -> Path:
    return Path(os.environ.get("VTK_OCEAN_CACHE") or user_cache_path("vtk-ocean"))


def cached_overviews() -> list[Path]:
    return list(cache_folder().glob("overviews/overview-*.npz"))


def cached_tiles() -> list[Path]:
    return list(cache_folder().glob("tiles/*/*/tile-*.npz"))


def clear_cache() -> None:
    """Remove the overviews, the tiles, and the temporary files that killed runs left, but nothing else."""
    try:
        for path in (*cached_overviews(), *cached_tiles()):
            path.unlink(missing_ok=True)
        for folder in ("overviews", "tiles/*/*"):
            for temporary in list(cache_folder().glob(f"{folder}/.vtk-ocean-*")):
                discard(temporary)
    except OSError as error:
        raise FileError(f"Cannot clear {cache_folder()}: {error.strerror}.") from error
    _remove_empty_folders()


def digest_of(files: Iterable[Path], cache_key: str) -> str:
    """A name that changes when the files or the key do."""
    stamps = sorted(map(_stamp, _with_tiles(files)))
    return hashlib.sha256(repr((stamps, cache_key)).encode()).hexdigest()[:32]


def cached(files: Iterable[Path], cache_key: str, build: Callable[[], Floats]) -> Floats:
    """An overview: what `build` gives, from the cache if neither the files nor `cache_key` have changed."""
    path = cache_folder() / "overviews" / f"overview-{digest_of(files, cache_key)}.npz"
    if (arrays := recalled(path)) is None:
        arrays = {"heights": build()}
        if kept(path, arrays):
            prune()
    return arrays["heights"]


def recalled(path: Path) -> Arrays | None:
    """None if the file is missing, or if the archive's checksum shows it damaged."""
    try:
        with path.open("rb") as file:
            arrays = dict(np.load(file))
    except Exception:  # noqa: BLE001 (damage to a header raises errors of many kinds)
        return None
    with suppress(OSError):  # the cache may be somebody else's, and read-only
        os.utime(path)
    return arrays


def kept(path: Path, arrays: Arrays) -> bool:
    """Whether they could be written."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path) as temporary:
            np.savez(temporary, **arrays)  # type: ignore[arg-type]
    except (OSError, FileError):
        warn(f"Nothing can be kept in {cache_folder()}. Set VTK_OCEAN_CACHE to a folder with room.")
        return False
    return True


def _with_tiles(files: Iterable[Path]) -> set[Path]:
    """The files and, for each of GDAL's mosaics among them, all that it is made of."""
    found, waiting = set(), list(files)
    while waiting:
        if (file := waiting.pop().resolve()) in found:
            continue
        found.add(file)
        with suppress(OSError), file.open("rb") as opened:
            if b"<VRTDataset" in opened.read(1024):
                import rasterio

                with rasterio.open(file, driver="VRT") as mosaic:
                    waiting += map(Path, mosaic.files)
    return found


def _stamp(file: Path) -> str:
    """What changes when a file does. A copy can keep its size and its date, but not its inode's date."""
    try:
        status = file.stat()
    except OSError:  # a tile that is no plain file cannot be known to be the same
        return uuid.uuid4().hex
    return f"{file} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def prune() -> None:
    """Keep within `MOST_BYTES`. Another process may be doing the same."""
    files = []
    for path in (*cached_overviews(), *cached_tiles()):
        with suppress(OSError):
            status = path.stat()
            files.append((status.st_mtime_ns, status.st_size, path))
    files.sort(reverse=True)
    too_many = np.cumsum([size for _, size, _ in files]) > MOST_BYTES
    for (_, _, path), goes in zip(files[1:], too_many[1:], strict=True):
        if goes:
            discard(path)


def _remove_empty_folders() -> None:
    for pattern in ("tiles/*/*", "tiles/*", "tiles", "overviews"):
        for folder in list(cache_folder().glob(pattern)):
            with suppress(OSError):
                folder.rmdir()

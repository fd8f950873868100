"""Open a file by what it holds, whatever it is called. Each format is one module, listed in `openers.py`."""

import glob
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeAlias

from vtk_ocean.errors import FileError
from vtk_ocean.readers.dataset import Dataset
from vtk_ocean.readers.formats.old_gmt import with_gmt_grid
from vtk_ocean.readers.formats.openers import open_named
from vtk_ocean.readers.formats.respelt import with_plain_coordinates
from vtk_ocean.readers.formats.xarray import from_xarray, is_xarray
from vtk_ocean.support.addresses import absolute, is_address
from vtk_ocean.support.progress import progress

# A path, a pattern such as "run/*.nc", an address, an xarray object, or several of those.
Sources: TypeAlias = Any

MANY = 100  # files, which get a progress bar


def open_datasets(sources: Sources) -> list[Dataset]:
    several = isinstance(sources, Iterable) and not isinstance(sources, str) and not is_xarray(sources)
    datasets: list[Dataset] = []
    names: dict[str, Path | str] = {}
    for source in sources if several else [sources]:
        if is_xarray(source):
            datasets.append(from_xarray(source))
        else:
            names |= {absolute(name): name for name in _names(source)}
    datasets += map(open_named, progress(names.values(), "Opening") if len(names) > MANY else names.values())
    if not datasets:
        raise FileError("No file is named. Give at least one.")
    return [with_plain_coordinates(with_gmt_grid(dataset)) for dataset in datasets]


def _names(source: object) -> list[Path] | list[str]:
    if not isinstance(source, str | os.PathLike):
        raise FileError(
            f"A source must be a path, an address or an xarray object, not {type(source).__name__}."
        )
    if is_address(source):
        return [str(source)]
    path = Path(source).expanduser()
    if os.path.lexists(path):
        return [path]
    return [Path(match) for match in sorted(glob.glob(str(path)))] or [path]  # noqa: PTH207

"""xarray's objects, decoded or not, and the formats that it opens for us. Their values stay unread."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cftime
import numpy as np

from vtk_ocean.errors import FileError
from vtk_ocean.readers.cf.times import EPOCH
from vtk_ocean.readers.dataset import Dataset
from vtk_ocean.readers.formats.extra import needed
from vtk_ocean.readers.packing import LIMITS, as_meant, meant_type, number

Guard = Callable[[], AbstractContextManager[Any]]  # turns what a read raises into a FileError

MOVED_TO_ENCODING = ("coordinates", "grid_mapping", "formula_terms")


def is_xarray(source: object) -> bool:
    return hasattr(source, "coords") and hasattr(source, "attrs")


def from_xarray(source: Any) -> Dataset:
    name = source.encoding.get("source")
    if not hasattr(source, "data_vars"):
        source = source.to_dataset(name=source.name or "z")
    dataset = Dataset(f"xarray's {Path(name).name}" if name else "the xarray object", None, source.attrs)
    add_variables(dataset, source, nullcontext)
    return dataset


def open_with_xarray(dataset: Dataset, place: Any, guard: Guard, **options: Any) -> Dataset:
    """Fill an empty dataset. Nothing is decoded, so that the values mean what a NetCDF file's do."""
    xarray = needed("xarray", dataset.name)
    with guard(), quietly():
        source = xarray.open_dataset(
            place, decode_cf=False, cache=False, create_default_indexes=False, **options
        )
        dataset.attrs |= {str(name).lower(): value for name, value in source.attrs.items()}
        add_variables(dataset, source, guard)
    return dataset


@contextmanager
def reading(name: str) -> Iterator[None]:
    """The guard of a file on this machine."""
    try:
        yield
    except FileError:
        raise
    except Exception as error:  # the engines and their codecs share no narrower class
        cause = " ".join(str(error).split())[:200]
        raise FileError(
            f"Cannot read {name} ({cause}). It may be truncated or damaged: download or copy it again."
        ) from error


def quietly() -> AbstractContextManager[Any]:
    """The engines' warnings advise on keywords, which our users cannot give."""
    return warnings.catch_warnings(action="ignore")


def add_variables(dataset: Dataset, source: Any, guard: Guard) -> None:
    for key, variable in source.variables.items():
        attrs = _attributes(variable)
        if variable.size == 0:
            continue
        if variable.dtype.kind in "iufb":
            chunks = variable.encoding.get("preferred_chunks") or {}
            sizes = [chunks[dim] for dim in variable.dims] if chunks.keys() >= set(variable.dims) else []
            is_plain = all(isinstance(size, int) for size in sizes)
            dataset.add(str(key), variable.sizes, _Store(variable, guard), attrs, sizes if is_plain else [])
        elif variable.dtype.kind == "M":
            seconds = (variable.values - np.datetime64("1970-01-01")) / np.timedelta64(1, "s")
            dataset.add(str(key), variable.sizes, np.asarray(seconds), attrs | {"units": EPOCH})
        elif variable.dtype.kind == "m" and (variable.ndim == 1 or key == "time"):
            seconds = variable.values / np.timedelta64(1, "s")
            dataset.add(str(key), variable.sizes, seconds, attrs | {"units": "seconds"})
        elif (
            variable.ndim <= 1
            and variable.dtype.kind == "O"
            and isinstance(first := variable.values.flat[0], cftime.datetime)
        ):
            seconds = np.asarray(cftime.date2num(variable.values, EPOCH, first.calendar), float)
            dataset.add(
                str(key), variable.sizes, seconds, attrs | {"units": EPOCH, "calendar": first.calendar}
            )
        else:
            dataset.add_text(str(key), variable.sizes, _Store(variable, guard), attrs)


def _attributes(variable: Any) -> dict[str, Any]:
    """Decoding unpacks the values, but leaves their valid range in packed integers."""
    encoding = variable.encoding
    attrs = {name: encoding[name] for name in MOVED_TO_ENCODING if name in encoding} | variable.attrs
    scale, offset = number(encoding.get("scale_factor"), 1.0), number(encoding.get("add_offset"), 0.0)
    packed = [name for name in attrs.keys() & LIMITS if np.asarray(attrs[name]).dtype.kind in "iu"]
    for name in packed:
        limit = np.asarray(attrs[name])
        if "_Unsigned" in encoding:
            stored = np.dtype(encoding.get("dtype", limit.dtype))
            limit = as_meant(limit, meant_type(stored, {"_unsigned": encoding["_Unsigned"]}))
        attrs[name] = limit if (scale, offset) == (1, 0) else limit * scale + offset
    if scale < 0:  # the lowest stored number is then the highest value
        swapped = {"valid_min": "valid_max", "valid_max": "valid_min"}
        attrs = {swapped.get(name, name) if name in packed else name: value for name, value in attrs.items()}
        if "valid_range" in packed:
            attrs["valid_range"] = np.sort(attrs["valid_range"])
    return attrs


@dataclass(frozen=True)
class _Store:
    variable: Any
    guard: Guard

    def __getitem__(self, index: tuple[slice, ...]) -> Any:
        with self.guard():
            return self.variable[index].values

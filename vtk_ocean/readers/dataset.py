"""What every format is turned into: named variables with dimensions and attributes, read on demand."""

import itertools
import math
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from vtk_ocean.errors import FileError
from vtk_ocean.readers.packing import unpack
from vtk_ocean.support.arrays import Floats, Ints
from vtk_ocean.support.stamps import stamp_of, unchanged

Selection = Mapping[str, int | slice | Ints]
FIRST: Selection = MappingProxyType({})  # the first entry along every dimension
LONGEST_SIDE = 2_000_000  # of a grid
MOST_VALUES = 2_000_000_000  # in one read
MOST_RUNS = 8  # scattered indices are cheaper to read as one span than as more runs than this


class Store(Protocol):
    """Where a variable's stored values come from. A NumPy array is one."""

    def __getitem__(self, index: tuple[slice, ...], /) -> Any: ...


class Attributed:
    """Attributes, whose names are kept in lower case because producers spell them in any."""

    attrs: dict[str, Any]

    def __post_init__(self) -> None:
        self.attrs = {str(name).lower(): value for name, value in self.attrs.items()}

    def text(self, *names: str) -> str:
        """The first of these attributes that is not empty, or ''."""
        return next(filter(None, (str(self.attrs.get(name, "")).strip() for name in names)), "")


@dataclass(eq=False)
class Dataset(Attributed):
    """One file, or one xarray object."""

    name: str
    path: Path | None
    attrs: dict[str, Any] = field(default_factory=dict)
    variables: dict[str, "Variable"] = field(default_factory=dict)
    is_remote: bool = False  # whether each read is a transfer from a server
    assumed: list[str] = field(default_factory=list)  # what its opener had to assume, in sentences
    texts: dict[str, tuple[dict[str, int], Store]] = field(default_factory=dict)  # sizes and store, by name

    def __post_init__(self) -> None:
        super().__post_init__()
        self.stamp = stamp_of(self.path)

    def add(
        self,
        name: str,
        sizes: Mapping[str, int],
        store: Store,
        attrs: Mapping[str, Any],
        chunks: Iterable[int] = (),
    ) -> None:
        self.variables[name] = Variable(
            self, name, dict(sizes), store, dict(attrs), dict(zip(sizes, chunks, strict=False))
        )

    def add_label(self, name: str, attrs: Mapping[str, Any]) -> None:
        """Add a variable that matters only for its attributes, as a grid mapping does."""
        self.add(name, {}, np.array(np.nan), attrs)

    def add_text(self, name: str, sizes: Mapping[str, int], store: Store, attrs: Mapping[str, Any]) -> None:
        """Add a variable of text. Among `variables` it is a label, and its values are in `texts`."""
        self.add_label(name, attrs)
        if all(sizes.values()):
            self.texts[name] = dict(sizes), store

    def read_text(self, name: str, keep: Container[str]) -> tuple[NDArray[np.str_], tuple[str, ...]]:
        """A variable of text, and its dimensions. Letters join along the last, unless that is in `keep`."""
        sizes, store = self.texts[name]
        stored, dims = np.asarray(store[tuple(slice(0, size) for size in sizes.values())]), tuple(sizes)
        if stored.dtype == "S1" and dims and dims[-1] not in keep:
            stored = np.ascontiguousarray(stored).view(f"S{stored.shape[-1]}")[..., 0]
        text = np.char.decode(stored, "utf-8", "replace") if stored.dtype.kind == "S" else stored.astype(str)
        return np.asarray(np.char.strip(text)), dims[: stored.ndim]

    def named(self, *names: str) -> "Variable | None":
        """The variable with the first of these names that there is, in any letter case."""
        lowered = {name.lower(): variable for name, variable in self.variables.items()}
        return next(filter(None, (self.variables.get(n) or lowered.get(n.lower()) for n in names)), None)

    def contents(self) -> str:
        """Its variables, for a message."""
        names = [name for name, variable in self.variables.items() if variable.sizes.keys() != {name}]
        return ", ".join(names[:20] + ["..."] * (len(names) > 20)) or "no data variables"


@dataclass(eq=False, repr=False)
class Variable(Attributed):
    dataset: Dataset
    name: str
    sizes: dict[str, int]  # of each dimension, in the stored order
    store: Store
    attrs: dict[str, Any]
    chunks: dict[str, int]  # the size of a stored block, or empty if the values are contiguous
    sample: Floats | None = None  # known values from all over, if patches of it might hold none

    def __repr__(self) -> str:
        return f"{self.name} in {self.dataset.name}"

    @property
    def dims(self) -> tuple[str, ...]:
        return tuple(self.sizes)

    @cached_property
    def long_dims(self) -> tuple[str, ...]:
        """The dimensions with more than one entry."""
        return tuple(dim for dim, size in self.sizes.items() if size > 1)

    @property
    def units(self) -> str:
        return self.text("units", "unit")

    @property
    def standard_name(self) -> str:
        return self.text("standard_name").lower()

    @property
    def long_name(self) -> str:
        return self.text("long_name", "description").lower()

    def spans(self, sizes: Mapping[str, int]) -> bool:
        """Whether it has all these dimensions, at these sizes."""
        return sizes.items() <= self.sizes.items()

    def read(self, at: Selection, dtype: type = np.float32) -> Floats:
        """Unpacked values, NaN where there are none, with their axes in the order of `at`.

        Index arrays select along their own dimension, in any order. A dimension that is not named is
        read at its first entry, and a name that the variable lacks is passed over.
        """
        chosen = [_chosen(at.get(dim, 0), size) for dim, size in self.sizes.items()]
        if math.prod(map(len, chosen)) > MOST_VALUES:
            raise FileError(f"{self} is too large to read at once. Give a smaller `region`.")
        wanted = [np.arange(c.start, c.stop, c.step) if isinstance(c, range) else c for c in chosen]
        with unchanged(self.dataset.stamp):
            values = unpack(self._stored(wanted), self.attrs, dtype)
        kept = [dim for dim in at if dim in self.sizes and not isinstance(at[dim], int | np.integer)]
        order = [self.dims.index(dim) for dim in kept]
        return np.moveaxis(values, order, range(len(order))).reshape([len(wanted[axis]) for axis in order])

    def values(self, *dims: str) -> Floats:
        """All of a small variable, in double precision. By default its axes keep their stored order."""
        return self.read(dict.fromkeys(dims or self.dims, slice(None)), np.float64)

    def _stored(self, wanted: list[Ints]) -> Any:
        """Read runs of neighbouring indices as blocks, so that a window across a seam is two small reads."""
        runs = [_runs(indices) for indices in wanted]
        blocks = np.empty([len(along) for along in runs], object)
        for place, index in zip(np.ndindex(blocks.shape), itertools.product(*runs), strict=True):
            blocks[place] = np.asarray(self.store[index])
        stored = blocks.item() if blocks.size == 1 else np.block(blocks.tolist())
        for axis, (indices, along) in enumerate(zip(wanted, runs, strict=True)):
            held = np.concatenate([np.arange(run.start, run.stop) for run in along])
            if np.array_equal(held, indices):
                continue
            is_reversed = np.array_equal(held[::-1], indices)
            stored = np.flip(stored, axis) if is_reversed else stored.take(held.searchsorted(indices), axis)
        return stored


def _chosen(selection: int | slice | Ints, size: int) -> range | Ints:
    return range(size)[selection] if isinstance(selection, slice) else np.atleast_1d(selection)


def _runs(indices: Ints) -> list[slice]:
    rising = np.sort(indices)
    breaks = np.flatnonzero(np.diff(rising) > 1) + 1
    parts = np.split(rising, breaks if len(breaks) < MOST_RUNS else [])
    return [slice(int(part[0]), int(part[-1]) + 1) for part in parts]

"""One row for each sample, from any layout of CF's discrete sampling geometries (CF 9.3 and appendix H).

    multidimensional    lon(trajectory, obs), with time(trajectory, obs) or time(obs)
    contiguous ragged   lon(obs), and a count for each trajectory, which has `sample_dimension`
    indexed ragged      lon(obs), and a trajectory for each sample, which has `instance_dimension`

Profiles along a trajectory nest two of those. In all of them, a row is an index along each dimension.
"""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vtk_ocean.errors import FileError
from vtk_ocean.readers.dataset import Dataset, Variable
from vtk_ocean.readers.tracks.choice import Candidates
from vtk_ocean.support.arrays import Bools, Floats, Ints

MOST_ROWS = 200_000_000
COUNTS = ("particle_count", "rowsize")  # with no attribute: GNOME's and LADiM's, and CloudDrift's


class Rows:
    def __init__(self, dataset: Dataset, found: Candidates) -> None:
        self.dataset = dataset
        links = list(_links(dataset, found["lon"][0]))
        self.sizes = _sample_sizes(dataset, found, links)
        if (count := math.prod(self.sizes.values())) > MOST_ROWS:
            raise FileError(f"{dataset.name} has {count:,} samples, and {MOST_ROWS:,} is the most. Cut it.")
        indices = np.indices(tuple(self.sizes.values()), np.int32).reshape(len(self.sizes), -1)
        self.index: dict[str, Ints] = dict(zip(self.sizes, indices, strict=True))
        for child, parent, owners in links * 2:  # twice, for a sample's profile and that one's trajectory
            if child in self.index and parent not in self.index:
                self.index[parent] = owners[self.index[child]]
                self.keep(self.index[parent] >= 0)

    def __len__(self) -> int:
        return len(next(iter(self.index.values())))

    def keep(self, chosen: Bools) -> None:
        self.index = {dim: index[chosen] for dim, index in self.index.items()}

    def reaches(self, sizes: Mapping[str, int]) -> bool:
        """Whether a variable of these dimensions has one value for each row."""
        return all(dim in self.index or size == 1 for dim, size in sizes.items())

    def numbers(self, variable: Variable) -> Floats:
        return self.spread(variable.values(), variable.dims)

    def spread(self, values: NDArray[Any], dims: tuple[str, ...]) -> NDArray[Any]:
        return np.broadcast_to(values[tuple(self.index.get(dim, 0) for dim in dims)], len(self)).copy()

    def texts(self, name: str) -> tuple[NDArray[np.str_], tuple[str, ...]] | None:
        """A variable of text as it is stored, and its dimensions; None if the rows do not reach it."""
        if name not in self.dataset.texts:
            return None
        text, dims = self.dataset.read_text(name, keep=self.index)
        return (text, dims) if self.reaches(dict(zip(dims, text.shape, strict=True))) else None

    def stored(self, variable: Variable) -> tuple[NDArray[Any], tuple[str, ...]] | None:
        """As `texts`, for a variable of text or of numbers."""
        if variable.name in self.dataset.texts:
            return self.texts(variable.name)
        return (variable.values(), variable.dims) if self.reaches(variable.sizes) else None

    def distinct(self, variable: Variable) -> tuple[NDArray[Any], Ints] | None:
        """Its distinct texts or numbers, and which of them each row has; None if the rows do not reach it."""
        if (stored := self.stored(variable)) is None:
            return None
        values, index = np.unique(stored[0], return_inverse=True)
        return values, self.spread(index.reshape(stored[0].shape), stored[1])


def _links(dataset: Dataset, lon: Variable) -> Iterator[tuple[str, str, Ints]]:
    """Each ragged dimension, the one that it belongs to, and each entry's owner; -1 where it has none."""
    sizes = {dim: size for variable in dataset.variables.values() for dim, size in variable.sizes.items()}
    sizes |= {dim: size for text_sizes, _ in dataset.texts.values() for dim, size in text_sizes.items()}
    for variable in (each for each in dataset.variables.values() if len(each.dims) == 1):
        child = variable.text("sample_dimension") or (lon.dims[0] if variable.name in COUNTS else "")
        if child in sizes:
            counts = np.nan_to_num(variable.values()).astype(np.int64)
            if counts.min() < 0 or counts.sum() > sizes[child]:
                raise FileError(f"{variable} counts {counts.sum()} samples, but there are {sizes[child]}.")
            owners = np.repeat(np.arange(len(counts)), counts)
            yield child, variable.dims[0], np.pad(owners, (0, sizes[child] - len(owners)), constant_values=-1)
        elif parent := variable.text("instance_dimension"):
            owners = np.nan_to_num(variable.values(), nan=-1).astype(np.int64)
            if owners.max() >= sizes.get(parent, np.inf):
                raise FileError(
                    f"{variable} names entry {owners.max()} of {parent}, which has {sizes[parent]}."
                )
            yield variable.dims[0], parent, owners


def _sample_sizes(dataset: Dataset, found: Candidates, links: list[tuple[str, str, Ints]]) -> dict[str, int]:
    """The dimensions of the finest samples: those of the places, or of the profiles taken at them."""
    lon = found["lon"][0]
    sizes = dict(lon.sizes)
    for child, parent, owners in links * 2:
        if list(sizes) == [parent]:
            sizes = {child: len(owners)}
    vertical = [variable for role in ("depth", "pressure", "height") for variable in found[role]]
    if any(variable.sizes.items() <= sizes.items() and variable.long_dims for variable in vertical):
        return sizes
    for variable in (each for each in vertical if each.dims):
        both = sizes | variable.sizes
        if any(other.sizes == both for other in dataset.variables.values()):
            return both
    return sizes

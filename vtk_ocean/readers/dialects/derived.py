"""Variables that are worked out from others, for just the window that is read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from vtk_ocean.errors import FileError
from vtk_ocean.readers.dataset import Dataset, Selection, Variable
from vtk_ocean.support.arrays import Floats


def derive(
    dataset: Dataset, name: str, sizes: Mapping[str, int], rule: Callable[[Selection], Floats], **attrs: Any
) -> None:
    """Add a variable whose `rule` gives its values in a window, with the axes in the window's order."""
    dataset.add(name, sizes, _Derived(tuple(sizes), rule), attrs)


def split(variable: Variable, dim: str, parts: Mapping[str, Mapping[str, Any]]) -> None:
    """Replace a variable by one for each entry along a dimension. `parts` has their names and attributes."""
    sizes = {other: size for other, size in variable.sizes.items() if other != dim}
    for index, (name, attrs) in enumerate(parts.items()):
        derive(variable.dataset, name, sizes, partial(_entry, variable, dim, index), **attrs)
    del variable.dataset.variables[variable.name]


def _entry(variable: Variable, dim: str, index: int, at: Selection) -> Floats:
    return variable.read({**at, dim: index})


def gathered(levels: Variable, numbers: Variable, first: int) -> Floats:
    """Those of a model's levels that were written, by their numbers, which count from `first`."""
    values, places = levels.values().ravel(), numbers.values() - first
    if not np.isin(places, np.arange(len(values))).all():
        raise FileError(f"{numbers} counts levels that {levels} lacks. Keep all of that in a cut.")
    return values[places.astype(int)]


def label(variable: Variable | None, **attrs: Any) -> None:
    """Set attributes, if the file has that variable."""
    if variable is not None:
        variable.attrs |= attrs


def spread(variable: Variable, at: Selection) -> Floats:
    """A window of a variable, with an axis of length 1 for each of the window's dimensions that it lacks."""
    missing = [axis for axis, dim in enumerate(at) if dim not in variable.sizes]
    return np.expand_dims(variable.read(at, np.float64), missing)


@dataclass(frozen=True)
class _Derived:
    dims: tuple[str, ...]
    rule: Callable[[Selection], Floats]

    def __getitem__(self, index: tuple[slice, ...]) -> Floats:
        return self.rule(dict(zip(self.dims, index, strict=True)))

"""The input files together, since a model may keep u, v and its grid in separate ones."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy

from vtk_ocean.errors import FileError
from vtk_ocean.readers.dataset import Dataset, Variable
from vtk_ocean.readers.dialects import spell_as_cf


class Catalog:
    def __init__(self, datasets: Sequence[Dataset]) -> None:
        spell_as_cf(datasets)
        self._list(datasets)

    def only(self, datasets: Sequence[Dataset]) -> "Catalog":
        """Some of its files."""
        part = copy(self)
        part._list(datasets)
        return part

    def _list(self, datasets: Sequence[Dataset]) -> None:
        self.datasets = datasets
        # The files of a series hold the same variables, so the first speaks for all.
        kinds: dict[frozenset[str], Dataset] = {}
        for dataset in sorted(datasets, key=lambda dataset: dataset.name):
            kinds.setdefault(frozenset(dataset.variables), dataset)
        self.kinds = list(kinds.values())

    def __str__(self) -> str:
        names = [dataset.name for dataset in self.datasets]
        return ", ".join(names) if len(names) <= 4 else f"{names[0]} and {len(names) - 1} more files"

    def contents(self) -> str:
        return "; ".join(f"{dataset.name} holds {dataset.contents()}" for dataset in self.kinds[:4])

    def nearest_first(self, dataset: Dataset) -> list[Dataset]:
        return [dataset, *(other for other in self.kinds if other is not dataset)]

    def variables(self) -> Iterator[Variable]:
        for dataset in self.kinds:
            yield from dataset.variables.values()

    def find(
        self, names: Sequence[str], near: Variable, sizes: Mapping[str, int] | None = None
    ) -> Variable | None:
        """A variable by name that has these dimensions: in the same file as `near`, or else in another."""
        found = (dataset.named(name) for dataset in self.nearest_first(near.dataset) for name in names)
        return next((variable for variable in found if variable and variable.spans(sizes or {})), None)

    def require(self, name: str, option: str) -> Variable:
        """The variable that a user has named."""
        found = next(filter(None, (dataset.named(name) for dataset in self.kinds)), None)
        if found is None:
            raise FileError(
                f"There is no variable {name}: {self.contents()}. Choose among those for {option}."
            )
        return found

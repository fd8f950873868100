"""Finding the variable that holds a field's depths, or the thicknesses or the interfaces of its layers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from vtk_ocean.errors import FileError
from vtk_ocean.readers.cf import names, units
from vtk_ocean.readers.cf.topology import rows_then_columns
from vtk_ocean.readers.cf.vertical import has_no_level, is_depth, is_height, is_nominal, is_parametric
from vtk_ocean.readers.dataset import Variable
from vtk_ocean.readers.fields.layers.companions import Companion, ReadOnGrid, Surroundings, Water
from vtk_ocean.readers.fields.layers.moving import (
    HeightLevels,
    InterfaceLevels,
    StoredLevels,
    ThicknessLevels,
)
from vtk_ocean.support.arrays import Floats, Ints

HYCOM_METRE = 9806.0  # Pa


@dataclass(frozen=True)
class StoredLevelFinder:
    around: Surroundings
    dim: str | None  # None if one level has been picked out
    axis: Variable | None
    on_faces: ReadOnGrid | None

    def levels(self) -> StoredLevels | None:
        """None if no variable places the levels, or if they keep to the depths of their axis."""
        if self.axis and is_depth(self.axis) and not self._is_layers(self.axis):
            return next(self._heights(), None) if is_height(self.axis) or is_parametric(self.axis) else None
        return (
            next(self._heights(), None) or next(self._interfaces(), None) or next(self._thicknesses(), None)
        )

    @staticmethod
    def _is_layers(axis: Variable) -> bool:
        return is_nominal(axis) or axis.name.lower() in ("zl", "zi", "layer")

    @cached_property
    def _order(self) -> Ints:
        return np.arange(self.around.variable.sizes.get(self.dim or "", 1))

    @cached_property
    def _labels(self) -> Floats | None:
        return np.abs(self.axis.values(self.dim or "").ravel()) if self.axis else None

    def _on_same_levels(self, others: Iterator[Variable]) -> Iterator[Companion]:
        for other in others:
            is_beside = other.dataset is self.around.variable.dataset
            source = self._companion(other, by_shape=is_beside or self.dim in other.sizes)
            if source and self.around.level_dims(source) == ([self.dim] if self.dim else []):
                has_all = other.sizes.get(self.dim or "", 1) == len(self._order)
                if has_all and other is not self.around.variable:
                    yield source

    def _companion(self, other: Variable, by_shape: bool) -> Companion | None:
        """On a C grid, what has the dimensions of u in its own file lies on the faces too."""
        variable = self.around.variable
        is_twin = other.dataset is variable.dataset and other.dims == variable.dims
        if self.on_faces and is_twin and not re.fullmatch(r"(e3|gdep)[tw](_0)?|h", other.name.lower()):
            horizontal = rows_then_columns(variable)
            return Companion(
                other, self.around.catalog, dict(zip(horizontal, horizontal, strict=True)), self.on_faces
            )
        return self.around.on_grid(other, by_shape)

    def _heights(self) -> Iterator[HeightLevels]:
        variable = self.around.variable
        others = self.around.named(*names.TO_THE_SURFACE)
        if self.dim:
            listed = filter(None, map(variable.dataset.variables.get, variable.text("coordinates").split()))
            described = (v for v in self.around.variables() if v.standard_name == "depth" or is_height(v))
            others = iter(
                [
                    *others,
                    *filter(is_depth, listed),
                    *self.around.named(*names.LEVEL_HEIGHTS, *names.LEVEL_DEPTHS),
                    *described,
                ]
            )
        elif has_no_level(variable) or names.is_at_surface(variable.name, variable.standard_name):
            return
        for source in self._on_same_levels(others):
            yield self._by_height(source, self.dim, self._order)

    def _by_height(self, source: Companion, dim: str | None, picks: Ints) -> HeightLevels:
        model, around = source.model, self.around
        is_up = (
            is_height(model) or model.text("positive") == "up" or model.name.lower() in names.LEVEL_HEIGHTS
        )
        is_up = is_up and model.text("positive") != "down"
        surface, floor = around.surface() if is_up else None, around.floor()
        water = Water.between(floor, surface, around.grid, is_term=False) if floor else None
        ends_at_surface = model.name.lower() in names.TO_THE_SURFACE
        is_halfway = len(picks) > 1 and around.variable.text("data_vertical_center") == "half"
        return HeightLevels(
            self.dim, self._order, source, dim, picks, is_up, ends_at_surface, is_halfway, surface, water
        )

    def _interfaces(self) -> Iterator[InterfaceLevels]:
        for other in self.around.variables():
            is_named = names.INTERFACES.fullmatch(other.name.lower()) or "interface height" in other.long_name
            source = self.around.on_grid(other, by_shape=True) if is_named else None
            dims = self.around.level_dims(source) if source else []
            if source is None or len(dims) != 1:
                continue
            if dims[0] == self.dim and self._starts_at_top and len(self._order) > 1:
                yield InterfaceLevels(
                    self.dim, self._order, source, self.dim, self._order, lacks_surface=True
                )
            elif dims[0] != self.dim and (picks := self._between(other, dims[0])) is not None:
                yield InterfaceLevels(self.dim, self._order, source, dims[0], picks, lacks_surface=False)

    def _between(self, interfaces: Variable, dim: str) -> Ints | None:
        """The interface above each layer: by their labels, if some layers have been cut out."""
        if self.dim and interfaces.sizes[dim] == len(self._order) + 1:
            return self._order
        axis = interfaces.dataset.variables.get(dim)
        if not (axis and self.axis and self._is_layers(self.axis)) or self._labels is None:
            return None
        bounds = np.abs(axis.values().ravel())
        picks = np.searchsorted(bounds, self._labels) - 1
        return picks if (np.diff(bounds) > 0).all() and np.isin(picks, range(len(bounds) - 1)).all() else None

    def _thicknesses(self) -> Iterator[ThicknessLevels]:
        described = (
            other
            for other in self.around.variables()
            if other.standard_name == "cell_thickness" or re.match("(layer|cell) thickness", other.long_name)
        )
        if self.dim and len(self._order) > 1:
            for source in self._on_same_levels(iter([*self.around.named(*names.THICKNESSES), *described])):
                self._require_top(source)
                yield self._by_thickness(source, self.dim, self._order, self._labels)

    def _by_thickness(
        self, source: Companion, dim: str, picks: Ints, labels: Floats | None
    ) -> ThicknessLevels:
        metres = 1 / HYCOM_METRE if source.model.units.lower() in ("pa", "pascal") else source.metres
        is_top_first = labels is None or labels[0] <= labels[-1]
        share = 0.0 if self.dim == "depthw" else 0.5
        tmask = source.model.dataset.named("tmask")
        mask = replace(source, model=tmask) if tmask and tmask.sizes == source.model.sizes else None
        return ThicknessLevels(self.dim, self._order, source, dim, picks, metres, is_top_first, share, mask)

    @property
    def _starts_at_top(self) -> bool:
        """Whether the labels show no layer to be missing. Densities show nothing."""
        if self.axis is None or self._labels is None:
            return True
        labels = np.sort(self._labels)
        if is_depth(self.axis):
            return len(labels) == 1 or labels[0] <= labels[1] - labels[0]
        are_numbers = not (labels % 1).any() and units.stated(self.axis).lower() in ("", "layer", "level")
        return not are_numbers or (labels[0] <= 1 and bool((np.diff(labels) == 1).all()))

    def _require_top(self, source: Companion) -> None:
        if not self._starts_at_top:
            raise FileError(
                f"The depths of {self.around.variable} are sums of the thicknesses in {source.name}, but "
                "some of the layers above have been cut out. Keep them all."
            )

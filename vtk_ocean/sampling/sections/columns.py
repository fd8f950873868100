"""How deep a field's data reaches under some places, and the depths at which to sample it there."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from vtk_ocean.errors import SettingError
from vtk_ocean.model.field import FieldSource
from vtk_ocean.sampling.reach import reach_of
from vtk_ocean.support.arrays import Bools, Floats

_CROWDING = 1.5  # the power that brings the rows closer together towards the surface
_HALVINGS = 18


class Column(NamedTuple):
    """The vertical build of a field."""

    levels: Floats  # the depths of fixed levels; none if they follow the seabed
    deepest: float  # m: no data lies deeper
    floor: Floats | None  # the model's own water depth at its nodes
    bed: Floats | None = None  # that or, on fixed levels, the depth at which each node's data ends


def column_of(source: FieldSource, step: int = 0) -> Column:
    if source.level_count < 2:
        raise SettingError(
            f"The {source.name} has only one level, so it has no section or isosurface. Show it as a slice."
        )
    components, depth, floor = source.read(step)
    if depth.ndim > 1:
        deepest = np.fmax.reduce(depth if floor is None else floor, None, initial=0)
        return Column(np.empty(0), float(deepest), floor, floor)
    if floor is not None:
        return Column(depth.astype(float), float(np.fmax.reduce(np.append(depth, floor))), floor, floor)
    wet = np.isfinite(components[0]).reshape(len(depth), -1)
    ends = np.where(wet.any(axis=0), reach_of(depth[:, None], wet, None, source.stands_for)[:, 1], np.nan)
    return Column(depth.astype(float), float(depth.max()), None, ends)


def rows_to(deepest: float, levels: Floats, count: int) -> Floats:
    """About `count` round depths from 0 to `deepest`, and the fixed levels among them."""
    spread = deepest * np.linspace(0, 1, count) ** _CROWDING
    rounded = np.array([float(f"{depth:.3g}") for depth in spread[:-1]])
    rows = np.unique(np.round(np.concatenate([rounded, levels]), 4))
    return np.append(rows[rows < deepest - 1e-3], deepest)


def lowest_data(has_data: Callable[[Floats], Bools], rows: Floats, known: Bools) -> Floats:
    """The depth at which each column's data ends, by bisection; NaN if it has none.

    `known` (rows, columns) says where there is data, and `has_data` takes one depth for each column.
    """
    last = len(rows) - 1 - np.argmax(known[::-1], axis=0)
    wet, dry = rows[last], rows[np.minimum(last + 1, len(rows) - 1)]
    for _ in range(_HALVINGS):
        middle = (wet + dry) / 2
        found = has_data(middle)
        wet, dry = np.where(found, middle, wet), np.where(found, dry, middle)
    return np.where(known.any(axis=0), wet, np.nan)


def down_to_bed(
    field: Any, column: Column, lon: Floats, lat: Floats, depth: Floats, bed: Floats, time: float
) -> Floats:
    """A `Field`'s values (components, points), with no steps between its columns and a smooth seabed.

    A column's last value holds down to the seabed: the model's own under levels that follow it, and else one
    at the depths `bed`, if that lies above the next level.
    """
    values = np.reshape(field.sample(lon, lat, depth, time, True), (field.source.component_count, -1))
    levels = column.levels
    gap = np.isnan(values[0]) & (bed <= 1.5 * levels[-1] if len(levels) else column.floor is not None)
    if gap.any() and column.floor is not None and not len(levels):
        gap[gap] = depth[gap] <= field.between_nodes(column.floor, lon[gap], lat[gap])
    if gap.any():
        held, end = field.under_columns(lon[gap], lat[gap], depth[gap], time)
        below = np.append(levels, -np.inf if len(levels) else np.inf)[np.searchsorted(levels, end, "right")]
        # The seabed may pass the next level by a little, where all the nodes round it are dry at that.
        values[:, gap] = np.where((depth[gap] > end) & (bed[gap] > below + (below - end) / 2), np.nan, held)
    return values

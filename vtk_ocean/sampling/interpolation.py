"""Linear interpolation of a field's components between nodes, levels and time steps."""

import math
from typing import Any, NamedTuple

import numpy as np

from vtk_ocean.sampling.point_location import (
    BLOCK,
    PLACES,
    CellIndex,
    Places,
    locate,
    nearest_corner,
)
from vtk_ocean.support.arrays import Floats, Ints
from vtk_ocean.support.jit import bare_inline, bare_kernel
from vtk_ocean.support.records import new_record

TOP = -np.inf  # as a depth: the top level, wherever that lies
_NO_LEVELS: Any = None

# Whether it is wet, its weight, its node, the levels above and below the depth, and the lower one's weight.
_Corner = tuple[bool, float, int, np.uint64, np.uint64, float]
_Four = tuple[Any, Any, Any, Any]  # one for each corner


class StepValues(NamedTuple):
    """Some levels of one time step. An axis of length 1 stands for every node."""

    values: Floats  # (levels, nodes, components); where one component is NaN, all are
    depths: Floats  # (levels, nodes or 1)
    reach: Floats  # (nodes, 3): the least and the greatest depth with data, and the seabed's
    components: tuple[int, ...]  # 0, 1...: a tuple's length is part of its type, so loops over it unroll
    open_water: Floats  # as `open_water_of` gives it; empty if particles do not move in this field
    has_floor: bool  # the model gives its seabed. Otherwise that lies half-way to the first dry level.

    def on_top(self) -> "StepValues":
        """For a job whose depths are all TOP. With no `depths`, the code that reads them is not compiled."""
        return self._replace(depths=_NO_LEVELS, reach=_NO_LEVELS)


@bare_inline
def _level_above(depths: Floats, column: int, depth: float) -> int:
    """The last level that is no deeper than a depth, or else the first. This bisection has no branch."""
    level, count = 0, len(depths)
    while count > 1:
        half = count >> 1
        level += half * (depths[np.uint64(level + half), column] <= depth)
        count -= half
    return level


@bare_inline
def in_column(data: StepValues, node: int, depth: float) -> tuple[int, int, float]:
    """The levels above and below a depth, and the lower one's weight, which is NaN out of the column's reach.

    Beyond the first and the last wet level, both are that level.
    """
    values, depths, reach = data[:3]
    if not reach[node, 0] <= depth <= reach[node, 1]:
        return 0, 0, np.nan
    column = node if depths.shape[1] > 1 else 0
    k = _level_above(depths, column, depth)
    if k + 1 == len(depths) or depth <= depths[k, column] or math.isnan(values[k + 1, node, 0]):
        return k, k, 0.0
    return k, k + 1, (depth - depths[k, column]) / (depths[k + 1, column] - depths[k, column])


@bare_inline
def _levels_round(depths: Floats | None, data: StepValues, node: int, depth: float) -> tuple[int, int, float]:
    """`in_column`, or the top level. Numba leaves out a branch only if it tests an argument for None."""
    if depths is None:
        return 0, 0, 0.0
    return (0, 0, 0.0) if depth == TOP else in_column(data, node, depth)


@bare_inline
def is_wet(data: StepValues, node: int, depth: float) -> bool:
    level, _, lower = _levels_round(data.depths, data, node, depth)
    return not math.isnan(data.values[level, node, 0] + lower)


@bare_inline
def _corner(data: StepValues, places: Places, corner: int, p: int, depth: float) -> _Corner:
    node = places.corners[corner, p]
    above, below, lower = _levels_round(data.depths, data, int(np.int64(node)), depth)
    wet = not math.isnan(data.values[np.uint64(above), node, 0] + lower)
    return wet, places.weights[corner, p], node, np.uint64(above), np.uint64(below), lower


@bare_inline
def _term(values: Floats, corner: _Corner, component: int) -> float:
    """What a corner adds to the weighted sum."""
    wet, weight, node, above, below, lower = corner
    upper = float(values[above, node, component])
    return weight * (upper + lower * (values[below, node, component] - upper)) if wet else 0.0


@bare_kernel
def _add_among_wet(
    data: StepValues, places: Places, points: Ints, depth: Floats, share: Floats, out: Floats
) -> None:
    """Add a `share` of one time step's values at some points to `out`. With no share, it may have a gap.

    A node stands for the water nearest to it, so there is data where the nearest corner is wet. Dry corners
    are left out of the mean, never counted as zero.
    """
    values = data.values
    for n in range(len(points)):
        p = points[n]
        if share[p] <= 0:
            continue
        a, b = _corner(data, places, 0, p, depth[p]), _corner(data, places, 1, p, depth[p])
        c, d = _corner(data, places, 2, p, depth[p]), _corner(data, places, 3, p, depth[p])
        wet = a[0] * a[1] + b[0] * b[1] + c[0] * c[1] + d[0] * d[1]  # NaN off the grid, like the first weight
        nearest_wet = max(a[0] * a[1], b[0] * b[1], c[0] * c[1], d[0] * d[1])
        nearest_dry = max((not a[0]) * a[1], (not b[0]) * b[1], (not c[0]) * c[1], (not d[0]) * d[1])
        scale = share[p] / wet if nearest_wet > nearest_dry else np.nan
        for k in range(len(data.components)):
            out[k, p] += scale * (
                _term(values, a, k) + _term(values, b, k) + _term(values, c, k) + _term(values, d, k)
            )


@bare_kernel
def _in_open_water(before: StepValues, after: StepValues, places: Places, later: Floats, out: Floats) -> None:
    """The common case, the top level with no dry corner, is a plain sum. A dry corner gives NaN."""
    nodes, weights, first, second = places.corners, places.weights, before.values[0], after.values[0]
    for p in range(len(later)):
        a, b, c, d = nodes[0, p], nodes[1, p], nodes[2, p], nodes[3, p]
        wa, wb, wc, wd, share = weights[0, p], weights[1, p], weights[2, p], weights[3, p], later[p]
        for k in range(len(before.components)):
            early = wa * first[a, k] + wb * first[b, k] + wc * first[c, k] + wd * first[d, k]
            late = wa * second[a, k] + wb * second[b, k] + wc * second[c, k] + wd * second[d, k]
            out[k, p] = early + share * (late - early)


@bare_kernel
def _bracket(data: StepValues, depth: Floats, levels: Ints, lowers: Floats) -> None:
    """Find the fixed level above each depth, and the next one's weight; NaN below the last level."""
    depths, last, shallowest = data.depths, len(data.depths) - 1, data.reach[0, 0]
    for p in range(len(depth)):
        levels[p] = 0
    for level in range(1, last):  # level by level, so that the loop over the points is vectorised
        here = depths[level, 0]
        for p in range(len(depth)):
            levels[p] += here <= depth[p]
    for p in range(len(depth)):
        above, below = depths[levels[p], 0], depths[np.uint32(levels[p] + 1), 0]
        lower = (depth[p] - above) / (below - above)
        is_between = (lower < 1) & ((depth[p] >= shallowest) | (depth[p] == TOP))
        lowers[p] = max(lower, 0.0) if is_between else np.nan


@bare_inline
def _on_level(values: Floats, level: np.uint32, nodes: _Four, weights: _Four, k: int) -> float:
    (a, b, c, d), (wa, wb, wc, wd) = nodes, weights
    return (
        wa * values[level, a, k]
        + wb * values[level, b, k]
        + wc * values[level, c, k]
        + wd * values[level, d, k]
    )


@bare_kernel
def _between_fixed_levels(
    before: StepValues, after: StepValues, places: Places, depth: Floats, later: Floats, out: Floats
) -> None:
    """The next most common case, fixed levels with no dry corner, is a plain sum too."""
    nodes, weights, lowers, levels = places.corners, places.weights, places.spare, places.spare_levels
    first, second, side = before.values, after.values, int(not _have_same_levels(before, after))
    _bracket(before, depth, levels[0], lowers[0])
    if side:
        _bracket(after, depth, levels[1], lowers[1])
    for p in range(len(later)):
        at = nodes[0, p], nodes[1, p], nodes[2, p], nodes[3, p]
        by = weights[0, p], weights[1, p], weights[2, p], weights[3, p]
        i, j, share = levels[0, p], levels[side, p], later[p]
        early_lower, late_lower = lowers[0, p], lowers[side, p]
        for k in range(len(before.components)):
            early, late = _on_level(first, i, at, by, k), _on_level(second, j, at, by, k)
            early += early_lower * (_on_level(first, np.uint32(i + 1), at, by, k) - early)
            late += late_lower * (_on_level(second, np.uint32(j + 1), at, by, k) - late)
            out[k, p] = early + share * (late - early)


@bare_inline
def _has_fixed_levels(data: StepValues) -> bool:
    return data.depths.shape[1] == 1 and len(data.depths) > 1


@bare_inline
def _have_same_levels(before: StepValues, after: StepValues) -> bool:
    same = len(before.depths) == len(after.depths)
    for level in range(len(before.depths) if same else 0):
        same &= before.depths[level, 0] == after.depths[level, 0]
    return same


@bare_kernel
def fill_among_wet(
    before: StepValues, after: StepValues, places: Places, depth: Floats, later: Floats, out: Floats
) -> None:
    """The general case, for what is still NaN."""
    points, earlier, count = places.spare_levels[0], places.spare[1], 0
    for p in range(len(later)):
        if math.isnan(out[0, p]):
            points[count], earlier[p], count = p, 1 - later[p], count + 1
            for k in range(len(before.components)):
                out[k, p] = 0.0
    if count:
        _add_among_wet(before, places, points[:count], depth, earlier, out)
        _add_among_wet(after, places, points[:count], depth, later, out)


@bare_inline
def _below_top(
    depths: Floats | None, before: StepValues, after: StepValues,
    places: Places, depth: Floats, later: Floats, out: Floats,
) -> bool:  # fmt: skip
    """Whether any point is below the top level. If so, `out` gets the plain sums, and NaN for the rest."""
    if depths is None:
        return False
    all_on_top = True
    for p in range(len(depth)):
        all_on_top &= depth[p] == TOP
    if all_on_top:
        return False
    if _has_fixed_levels(before) and _has_fixed_levels(after):
        _between_fixed_levels(before, after, places, depth, later, out)
    else:
        for p in range(len(depth)):
            out[0, p] = np.nan
    return True


@bare_kernel
def interpolate_at(
    before: StepValues, after: StepValues, places: Places, depth: Floats, later: Floats, out: Floats
) -> None:
    """Fill `out` (components, points) for a block that has been located."""
    if not _below_top(before.depths, before, after, places, depth, later, out):
        _in_open_water(before, after, places, later, out)
    fill_among_wet(before, after, places, depth, later, out)


@bare_kernel
def hold_to_seabed(
    before: StepValues, after: StepValues, places: Places, depth: Floats, later: Floats, out: Floats
) -> None:
    """Give the points that lie under their nearest column's seabed the values at that seabed."""
    held, any_held = places.spare[0], False
    for p in range(len(depth)):
        held[p] = depth[p]
        if math.isnan(out[0, p]):
            node = places.corners[nearest_corner(places, p), p]
            early, late = before.reach[node], after.reach[node]
            if early[1] >= early[2] and late[1] >= late[2]:
                held[p], any_held = min(depth[p], early[1], late[1]), True
    if any_held:
        fill_among_wet(before, after, places, held, later, out)


def interpolate(
    index: CellIndex, before: StepValues, after: StepValues,
    x: Floats, y: Floats, depth: Floats, later: Floats, out: Floats, part: slice,
) -> None:  # fmt: skip
    """Fill `out` for a part of the points, each `later` of the way from `before` to `after`."""
    places, block = new_record(PLACES), np.empty((len(out), BLOCK))
    _by_blocks(index, before, after, x, y, depth, later, out, part.start, part.stop, places, block)


@bare_kernel
def _by_blocks(
    index: CellIndex, before: StepValues, after: StepValues, x: Floats, y: Floats, depth: Floats,
    later: Floats, out: Floats, first: int, stop: int, places: Places, block: Floats,
) -> None:  # fmt: skip
    for start in range(first, stop, BLOCK):
        part = slice(start, min(start + BLOCK, stop))
        locate(index, x[part], y[part], places)
        interpolate_at(before, after, places, depth[part], later[part], block)
        for k in range(len(out)):
            for p in range(part.stop - start):
                out[k, start + p] = block[k, p]

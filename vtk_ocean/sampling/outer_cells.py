"""The vertical velocity in the top and the bottom cell, where the currents reach further than it does.

Models keep it on the faces between layers, and most files leave out one of the two outer faces.
"""

import math

from vtk_ocean.sampling.interpolation import StepValues, in_column
from vtk_ocean.support.jit import bare_inline

_SAME_LEVEL = 1e-3  # m


@bare_inline
def _level_depth(data: StepValues, level: int, node: int) -> float:
    return float(data.depths[level, node if data.depths.shape[1] > 1 else 0])


@bare_inline
def depth_with_upward(currents: StepValues, node: int, upward: StepValues, own: int, depth: float) -> float:
    """The depth whose vertical velocity holds at `depth`, in the currents' column `node` and its own.

    Its last level holds through the currents' cell that it lies in, or is the top of. Its first holds
    through the cell above it too.
    """
    first, last = 0, len(upward.values) - 1
    while first < last and math.isnan(upward.values[first, own, 0]):
        first += 1
    while first < last and math.isnan(upward.values[last, own, 0]):
        last -= 1
    top, bottom = _level_depth(upward, first, own), _level_depth(upward, last, own)
    above, below, lower = in_column(currents, node, min(depth, currents.reach[node, 1]))
    cell = below if lower > 0.5 else above
    if depth < top:
        is_last = cell + 1 == len(currents.depths)
        return top if is_last or _level_depth(currents, cell + 1, node) > top - _SAME_LEVEL else depth
    if depth > bottom and (cell == 0 or _level_depth(currents, cell - 1, node) < bottom - _SAME_LEVEL):
        return bottom
    return depth

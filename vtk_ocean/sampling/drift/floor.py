"""Where a straight step first meets the seabed of a model whose levels follow it.

That seabed is linear between nodes and time steps. Beside land it shoals to the shore: a particle must be
above both the model's depths, which land nodes have too, and the bank that `model.cells.with_coast` draws.
"""

import math

from vtk_ocean.sampling.advection import Flow, Stages, weight_of_later
from vtk_ocean.sampling.interpolation import TOP, StepValues
from vtk_ocean.sampling.intervals import Interval
from vtk_ocean.sampling.landfall import CLEAR, is_water
from vtk_ocean.sampling.point_location import Places, locate, nearest_corner
from vtk_ocean.support.arrays import Floats
from vtk_ocean.support.jit import bare_inline, bare_kernel

SEABED = -4  # as an obstacle
_TOUCH = 1e-6  # m: a particle that lies on the seabed is not inside it
_OPEN_OVERLAP, _NEAR_OVERLAP = 0.5, 0.9  # of two probes in a row: well above the seabed, and near it


@bare_inline
def _floor_at(data: StepValues, places: Places, k: int) -> tuple[float, float, float]:
    total = wet = whole = known = 0.0
    least = math.inf
    for corner in range(4):
        node, weight = places.corners[corner, k], places.weights[corner, k]
        depth = data.reach[node, 2]
        if not math.isnan(depth):
            whole, known = whole + weight * depth, known + weight
        if math.isnan(data.values[0, node, 0] + depth):
            least = 0.0
        else:
            total, wet, least = total + weight * depth, wet + weight, min(least, depth)
    if wet == 0:
        return math.nan, 0.0, 0.0
    bed = total / wet
    return bed, max(min(whole / known, bed * min(4 * wet - 2, 1.0)), 0.0), least


@bare_inline
def floors(flow: Flow, places: Places, k: int, later: float) -> tuple[float, float, float, float]:
    """At a located point, in metres: the water's depth among the wet corners, the same with the shore's
    bank, the least in its cell, and how much deeper it gets from one time step to the next."""
    early, early_bank, early_least = _floor_at(flow.before, places, k)
    late, late_bank, late_least = _floor_at(flow.after, places, k)
    bed, bank = early + later * (late - early), early_bank + later * (late_bank - early_bank)
    return bed, bank, min(early_least, late_least), late - early


@bare_inline
def _lacks_levels(flow: Flow, node: int, depth: float) -> bool:
    """Whether a column has no data at a depth, for another reason than that its seabed is above that."""
    if is_water(flow.before, flow.after, node, depth):
        return False
    early, late = flow.before.reach[node], flow.after.reach[node]
    return not (early[1] >= early[2] and late[1] >= late[2] and depth > min(early[1], late[1]))


@bare_inline
def _overlap(probes: Places, k: int, last: Places, p: int) -> tuple[float, bool]:
    """The weight that two points give to the same nodes, from 0 to 1, and whether they are in one cell."""
    shared, is_same = 0.0, True
    for a in range(4):
        is_same &= probes.corners[a, k] == last.corners[a, p]
        for b in range(4):
            if probes.corners[a, k] == last.corners[b, p]:
                shared += min(probes.weights[a, k], last.weights[b, p])
    return shared, is_same


@bare_kernel
def stop_at_floor(
    flow: Flow, interval: Interval, stages: Stages, move: Floats, n: int, follows_bed: bool, precision: float
) -> None:
    """Cut short the walks of a block where they meet the seabed, to within `precision` of a step.

    Steps that follow the bed meet only the shore's bank. The first probe of each is at its start.
    """
    start, walk, last, passed, stride = stages.start, stages.walk, stages.places, stages.at[0], stages.at[1]
    unsettled, probes, count = walk.unsettled, walk.probes, 0
    for p in range(n):
        passed[p], stride[p], last.cell[p], unsettled[count] = 0.0, 0.0, walk.cell[p], p
        count += (start[2, p] != TOP) & (walk.reached[p] > 0)
    while count:
        for k in range(count):
            p = unsettled[k]
            share = passed[p] + stride[p]
            walk.x[k], walk.y[k] = start[0, p] + share * move[0, p], start[1, p] + share * move[1, p]
            probes.cell[k] = last.cell[p]
        locate(flow.cells, walk.x[:count], walk.y[:count], probes)
        probed, count = count, 0
        for k in range(probed):
            p = unsettled[k]
            share, is_start = passed[p] + stride[p], stride[p] == 0
            later = weight_of_later(interval, stages.time[p] + share * stages.dt[p])
            bed, bank, least, _ = floors(flow, probes, k, later)
            depth, met = start[2, p] + share * move[2, p], CLEAR
            if (min(depth, bed) if follows_bed else depth) > bank + _TOUCH:
                met = SEABED
            elif not follows_bed:
                node = int(probes.corners[nearest_corner(probes, k), k])
                met = node if _lacks_levels(flow, node, depth) else CLEAR
            if met != CLEAR and stride[p] <= precision:
                walk.obstacle[p], walk.reached[p], walk.cell[p] = met, passed[p], last.cell[p]
                continue
            shared, is_same = _overlap(probes, k, last, p)
            is_open = least > 0 if follows_bed else depth <= least + _TOUCH
            is_near = shared >= _OPEN_OVERLAP if is_open else is_same and shared >= _NEAR_OVERLAP
            if met == CLEAR and (is_near or stride[p] <= precision):
                left = walk.reached[p] - share
                if left < 1e-12:
                    continue
                passed[p], stride[p] = share, left if is_start else min(2 * stride[p], left)
                last.cell[p] = probes.cell[k]
                for corner in range(4):
                    last.corners[corner, p] = probes.corners[corner, k]
                    last.weights[corner, p] = probes.weights[corner, k]
            else:
                stride[p] /= 2
            unsettled[count], count = p, count + 1

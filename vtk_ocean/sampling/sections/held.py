"""A field under the last value of the nearest column, where `sample` has none but a finer seabed has water.

The corners that are still wet at a depth are interpolated, as in `sample`. As their weight falls to nothing,
the others' last values take over. So the field has no jump along a line that passes deep and shallow columns
by turns, and its contours have no streaks.
"""

import math
from typing import Any

import numpy as np

from vtk_ocean.sampling.interpolation import StepValues, in_column
from vtk_ocean.sampling.point_location import BLOCK, PLACES, CellIndex, Places, locate, nearest_corner
from vtk_ocean.support.arrays import Floats
from vtk_ocean.support.jit import bare_kernel
from vtk_ocean.support.records import new_record

_NEAREST = 0.25  # the least weight that a nearest corner can have


def held_values(field: Any, lon: Floats, lat: Floats, depth: Floats, time: float) -> tuple[Floats, Floats]:
    """A `Field`'s values (components, points), and the depth at which the data round each point ends."""
    (plane, cells, cache), (before, after, later) = field.prepared, field.timeline.around(time)
    levels, places = cache.levels_for(np.array([0, depth.max()])), new_record(PLACES)
    values, ends = np.zeros((field.source.component_count, len(lon))), np.zeros(len(lon))
    x, y = plane.place(lon, lat)
    for step, share in ((before, 1 - later), (after, later))[: 1 + (later > 0)]:
        _add_held(cells, cache.get(step, levels), x, y, depth, share, places, values, ends)
    if field.source.is_vector:
        values[:2] = plane.true_vectors(lon, lat, *values[:2])
    return values, ends


@bare_kernel
def _add_held(
    cells: CellIndex, data: StepValues, x: Floats, y: Floats, depth: Floats, share: float, places: Places,
    out: Floats, ends: Floats,
) -> None:  # fmt: skip
    """Add a `share` of one time step. It is NaN where the nearest column has no data at all."""
    for first in range(0, len(x), BLOCK):
        locate(cells, x[first : first + BLOCK], y[first : first + BLOCK], places)
        for lane in range(min(BLOCK, len(x) - first)):
            p, nearest = first + lane, nearest_corner(places, lane)
            for k in range(len(data.components)):
                wet = wet_sum = dry = dry_sum = 0.0
                for corner in range(4):
                    node, weight = int(places.corners[corner, lane]), places.weights[corner, lane]
                    above, below, lower = in_column(data, node, min(depth[p], data.reach[node, 1]))
                    upper = data.values[above, node, k]
                    value = upper + lower * (data.values[below, node, k] - upper)
                    if math.isnan(value) or weight == 0:
                        wet += np.nan if corner == nearest else 0.0
                        continue
                    ends[p] = max(ends[p], data.reach[node, 1])
                    if depth[p] <= data.reach[node, 1]:
                        wet, wet_sum = wet + weight, wet_sum + weight * value
                    else:
                        dry, dry_sum = dry + weight, dry_sum + weight * value
                held = max(_NEAREST - wet, 0.0) if dry else 0.0
                out[k, p] += share * (wet_sum + (held * dry_sum / dry if dry else 0.0)) / (wet + held)

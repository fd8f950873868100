"""A field at one depth on its own nodes, where no point has to be located."""

from typing import NamedTuple

import numpy as np

from vtk_ocean.sampling.interpolation import StepValues, in_column
from vtk_ocean.support.arrays import Floats
from vtk_ocean.support.chunks import parts
from vtk_ocean.support.jit import in_threads, kernel


class Level(NamedTuple):
    """Each has the shape of the field's grid."""

    lon: Floats
    lat: Floats
    values: Floats | tuple[Floats, ...]


def on_nodes(before: StepValues, after: StepValues, later: float, depth: float) -> Floats:
    """Values (components, nodes), `later` of the way from one time step to the next."""
    nodes = before.values.shape[1]
    out = np.zeros((len(before.components), nodes))

    def fill(part: slice) -> None:
        for data, share in ((before, 1 - later), (after, later)):
            if share > 0:
                _add_level(data, depth, float(share), out, part.start, part.stop)

    in_threads(fill, parts(nodes))
    return out


@kernel
def _add_level(data: StepValues, depth: float, share: float, out: Floats, first: int, stop: int) -> None:
    for node in range(first, stop):
        above, below, lower = in_column(data, node, depth)
        for k in range(len(data.components)):
            upper = data.values[above, node, k]
            out[k, node] += share * (upper + lower * (data.values[below, node, k] - upper))

"""Time steps as the kernels take them, and the few that are kept in memory."""

from collections import OrderedDict

import numpy as np

from vtk_ocean.model.field import FieldSource, Levels, StandsFor
from vtk_ocean.sampling.interpolation import StepValues
from vtk_ocean.sampling.reach import NO_OPEN_WATER, open_water_of, reach_of
from vtk_ocean.sampling.search_plane import SearchPlane
from vtk_ocean.support.arrays import Floats

_MEMORY = 512 * 2**20  # bytes, unless two steps need more


class StepCache:
    """The steps that were used last, each with all the levels that have been asked of it."""

    def __init__(self, source: FieldSource, vector_plane: SearchPlane | None, keep: int) -> None:
        self._source, self._vector_plane, self._keep = source, vector_plane, keep
        self._kept: OrderedDict[int, tuple[range, StepValues]] = OrderedDict()

    def levels_for(self, depth: Floats) -> range:
        """The levels that some depths need, and one more each way, since a column's reach depends on it."""
        count, given = self._source.level_count, depth[np.isfinite(depth)]
        if given.size == 0:
            return range(1)
        start, stop, _ = self._source.levels_between(float(given.min()), float(given.max())).indices(count)
        return range(0 if given.size < depth.size else max(start - 1, 0), min(stop + 1, count))

    def get(self, step: int, levels: range) -> StepValues:
        """Threads may ask for what is already kept, but only the caller's thread may cause a read."""
        held, data = self._kept.get(step, (levels, None))
        levels = range(min(held.start, levels.start), max(held.stop, levels.stop))
        if data is None or levels != held:
            read = self._source.read(step, slice(levels.start, levels.stop))
            data = prepared(read, self._vector_plane, self._source.stands_for)
            self._kept[step] = levels, data
        self._kept.move_to_end(step)
        while len(self._kept) > min(self._keep, max(2, _MEMORY // sum(part.nbytes for part in data[:3]))):
            self._kept.popitem(last=False)
        return data


def prepared(levels: Levels, vector_plane: SearchPlane | None, stands_for: StandsFor) -> StepValues:
    """A time step as the kernels take it. A vector's first two components are turned into the plane."""
    count = len(levels.components[0])
    components = [component.reshape(count, -1) for component in levels.components]
    if vector_plane is not None:
        components[:2] = vector_plane.node_vectors(*components[:2])
    values = np.stack(components, axis=-1, dtype=np.float32)
    wet = np.logical_and.reduce([np.isfinite(component) for component in components])
    values[~wet] = np.nan
    depths = np.array(levels.depth, np.float32, order="C").reshape(count, -1)
    reach = reach_of(depths, wet, levels.floor, stands_for)
    shape = levels.components[0].shape[1:]
    open_water = open_water_of(reach, wet, shape) if vector_plane and len(shape) == 2 else NO_OPEN_WATER
    return StepValues(
        values, depths, reach, tuple(range(len(components))), open_water, levels.floor is not None
    )

"""The currents and the vertical velocity as a step takes them, with the levels that particles can reach."""

import numpy as np

from vtk_ocean.model.grid import Grid
from vtk_ocean.sampling.advection import Flow, Upward
from vtk_ocean.sampling.cell_index import index_cells
from vtk_ocean.sampling.field import Field
from vtk_ocean.sampling.interpolation import TOP, StepValues
from vtk_ocean.support.arrays import Floats


class Flows:
    """`step` is the longest RK4 step, in seconds."""

    def __init__(self, currents: Field, upward: Field | None, step: float) -> None:
        self._currents, self._upward, self._step = currents, upward, step
        self._fastest: dict[tuple[int, int], float] = {}  # vertically, by time step and number of levels
        self._upward_index, self._has_floor = currents.prepared.cells, False
        self._has_own_grid = upward is not None and not _is_same(upward.source.grid, currents.source.grid)
        if upward is not None and self._has_own_grid:
            grid = upward.source.grid
            if grid.on_axes and not currents.source.grid.on_axes:
                grid = Grid(*grid.places(), geographic=grid.geographic, gaps=grid.gaps)
            self._upward_index = index_cells(grid, currents.prepared.plane)

    def between(self, before: int, after: int, depth: Floats) -> tuple[Flow, Upward | None]:
        """For one step of particles at these depths."""
        ends, upward = np.array([depth.min(), depth.max()]), None
        if ends[0] == TOP and ends[1] > TOP:
            ends = np.append(ends, depth[depth > TOP].min())
        if self._upward is not None:
            margin = 0.0
            while True:  # more levels may hold faster water
                steps = _steps(self._upward, before, after, ends + np.array([-margin, margin]))
                fastest = max(self._fastest_in(before, steps[0]), self._fastest_in(after, steps[1]))
                if fastest * self._step <= margin:
                    break
                margin = fastest * self._step
            ends += [-margin, margin]
            upward = Upward(Flow(self._upward_index, *steps), self._has_own_grid)
        if not self._has_floor:
            steps = _steps(self._currents, before, after, ends)
            self._has_floor = steps[0].has_floor
        if self._has_floor:  # only the top level tells land from a column that is too shallow
            steps = _steps(self._currents, before, after, np.append(ends, TOP))
        return Flow(self._currents.prepared.cells, *steps), upward

    def _fastest_in(self, step: int, data: StepValues) -> float:
        key = step, len(data.values)
        if key not in self._fastest:
            self._fastest[key] = float(np.fmax.reduce(np.abs(data.values), axis=None, initial=0))
        return self._fastest[key]


def _steps(field: Field, before: int, after: int, depths: Floats) -> tuple[StepValues, StepValues]:
    cache = field.prepared.cache
    levels = cache.levels_for(depths)
    return cache.get(before, levels), cache.get(after, levels)


def _is_same(grid: Grid, other: Grid) -> bool:
    parts = (grid.lon, other.lon), (grid.lat, other.lat), (grid.triangles, other.triangles)
    return all(a is b or (a is not None and b is not None and np.array_equal(a, b, True)) for a, b in parts)

"""Compiling the kernels for some currents ahead of their use, by running them on no points."""

import numpy as np

from vtk_ocean.model.field import Levels
from vtk_ocean.model.grid import Grid
from vtk_ocean.sampling.advection import Flow, Particles, advect_rk4
from vtk_ocean.sampling.cell_index import index_cells
from vtk_ocean.sampling.interpolation import interpolate
from vtk_ocean.sampling.intervals import Interval
from vtk_ocean.sampling.search_plane import SearchPlane
from vtk_ocean.sampling.step_cache import prepared


def compile_sampling(*, on_axes: bool, on_top: bool) -> None:
    """What `sample` and `advect` need for a kind of grid, at the top level or at any depth."""
    sides, still, none = np.arange(2.0), np.zeros((1, 2, 2), np.float32), np.empty(0)
    lon, lat = (sides, sides) if on_axes else np.meshgrid(sides, sides)
    index = index_cells(Grid(lon, lat), SearchPlane())
    step = prepared(Levels((still, still), np.zeros(1)), SearchPlane(), "level")
    step = step.on_top() if on_top else step
    interpolate(index, step, step, none, none, none, none, np.empty((2, 0)), slice(0, 0))
    particles = Particles(none, none, none, none, none, none, np.empty(0, bool))
    advect_rk4(Flow(index, step, step), Interval(0.0, 1.0, 0.0, 1.0, 1.0), particles)

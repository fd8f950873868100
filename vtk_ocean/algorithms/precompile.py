"""The first picture after installing compiles on two cores.

A second process starts on the kernels that are the same for any files: the seabed's, then the arrows'. This
one imports and reads, compiles the kernels that depend on the currents' grid, and finds the others on disk.
"""

import atexit
import gc
import subprocess
import sys

import numpy as np

from vtk_ocean.arrows import outline
from vtk_ocean.arrows.declutter import decluttered_sizes
from vtk_ocean.arrows.lifetimes import Lifetimes
from vtk_ocean.arrows.seeding import seed_points_in
from vtk_ocean.geo.view import View
from vtk_ocean.model.dem import Dem
from vtk_ocean.model.grid import Grid
from vtk_ocean.sampling.precompile import compile_sampling
from vtk_ocean.settings.currents import ArrowSettings
from vtk_ocean.settings.terrain import TerrainSettings
from vtk_ocean.support.jit import awaits_compiling

_second_processes: list["subprocess.Popen[bytes]"] = []


def start_second_process() -> None:
    """Unless its kernels are on disk. It ends with this one, and what it leaves undone is compiled on use."""
    if not awaits_compiling(outline.outlines):
        return
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__], stdin=quiet, stdout=quiet, stderr=quiet
    )
    _second_processes.append(process)
    atexit.register(process.wait)
    atexit.register(process.kill)


def compile_own_share(grid: Grid, settings: ArrowSettings) -> None:
    """Rather than wait for the seabed's kernels, which a scene needs first."""
    if _second_processes and settings.arrow_style != "still":
        compile_sampling(on_axes=grid.on_axes, on_top=not settings.depth and settings.above_bed is None)


def compile_seabed() -> None:
    from vtk_ocean.terrain.frustum import frustum_of
    from vtk_ocean.terrain.roam import Roam
    from vtk_ocean.terrain.tables import Tables

    heights, placement = np.random.default_rng(0).normal(size=(9, 9)).astype(np.float32), np.eye(3, 4)
    frustum = frustum_of(View((4, -9, 9), (4, 4, 0), (0, 0, 1)), placement, mirrored=True)
    Roam(Tables(heights), TerrainSettings(), frustum).mesh().in_scene(placement)


def compile_arrows() -> None:
    one, vector, whole = np.ones(1), np.ones((3, 1)), np.zeros((2, 1), np.int64)
    seeds = seed_points_in((0, 1, 0, 1), 1.0, np.uint64(0), lambda x, y, side: np.full(len(x), np.inf), 1)
    Lifetimes(seeds, one[:0], one[:0], one[:0]).at(0.0)
    seabed = outline.Seabed.of(Dem(np.zeros((2, 2), np.float32)))
    outline.above_bed(seabed, vector)
    decluttered_sizes(whole, vector, vector, one, one, one)
    outline.sides_facing(vector, vector)
    outline.fit_above_bed(seabed, vector, vector, vector, one, False)
    outline.outlines(whole[0], vector, vector, vector, one, False, np.empty((1, len(outline.OUTLINE), 3)))


if __name__ == "__main__":
    gc.set_threshold(50_000)  # compiling makes many small objects
    compile_seabed()
    compile_arrows()

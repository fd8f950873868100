"""Pictures and movies from files and settings, drawn here or on a cluster."""

from collections.abc import Sequence
from contextlib import closing
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

import pyvista as pv

from vtk_ocean.scene.assembly import assemble
from vtk_ocean.scene.component import Ocean
from vtk_ocean.scene.encoding import Image, write_movie
from vtk_ocean.scene.export.movies import frame_times, save_movie
from vtk_ocean.scene.scene_file import paths_in, with_absolute_paths
from vtk_ocean.scene_settings import MovieSettings, SceneSettings
from vtk_ocean.settings.cluster import ClusterSettings
from vtk_ocean.support.addresses import FileName, absolute
from vtk_ocean.support.cluster import connected, in_order
from vtk_ocean.support.progress import progress


class _Job(NamedTuple):
    """All that a worker needs to draw any frame."""

    name: str  # a worker outlives a job, and the files may change before the next
    files: tuple[str, ...]
    scene_settings: SceneSettings
    speedup: float
    span: tuple[float, float]  # the first and the last frame's times


def render_still(files: Sequence[FileName], scene_settings: SceneSettings, output: Path | None) -> None:
    """With no output, it only finds out whether the scene can be drawn."""
    is_model = output is not None and output.suffix.lower() in (".glb", ".html")
    plotter, _ = assemble(files, scene_settings, is_picture=not is_model)
    with closing(plotter):
        if output is not None:
            plotter.ocean.save(output, dpi=scene_settings.picture.dpi)


def render_movie(
    files: Sequence[FileName],
    scene_settings: SceneSettings,
    output: Path,
    movie: MovieSettings,
    cluster: ClusterSettings,
) -> None:
    plotter, _ = assemble(files, scene_settings, is_picture=True)
    with closing(plotter), connected(cluster, [*files, *paths_in(scene_settings)]) as client:
        ocean: Ocean = plotter.ocean
        times, ocean.speedup = frame_times(ocean, movie)
        if client is None:
            save_movie(ocean, output, movie, times)
            return
        anywhere = tuple(map(absolute, files)), with_absolute_paths(scene_settings)
        job = _Job(uuid4().hex, *anywhere, ocean.speedup, (times[0], times[-1]))
        frames = in_order(client, partial(_draw_on_worker, job), times)
        write_movie(progress(frames, "Drawing", len(times)), output, scene_settings.picture.size, movie.fps)


def _draw_on_worker(job: _Job, time: float) -> Image:
    return _plotter_for(job).ocean.draw(time)


@lru_cache(maxsize=1)
def _plotter_for(job: _Job) -> pv.Plotter:
    plotter, _ = assemble(job.files, job.scene_settings, is_picture=True)
    plotter.ocean.speedup, plotter.ocean.scene.cameras.span = job.speedup, job.span
    return plotter

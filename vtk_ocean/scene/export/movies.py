"""A movie of a scene, and the times of its frames."""

from pathlib import Path

import numpy as np

from vtk_ocean.errors import SettingError
from vtk_ocean.model.playback import LONGEST, SHORTEST
from vtk_ocean.scene.drawing import Drawing
from vtk_ocean.scene.encoding import write_movie
from vtk_ocean.scene_settings import MAX_FRAMES, MovieSettings
from vtk_ocean.support.arrays import Floats
from vtk_ocean.support.notices import warn
from vtk_ocean.support.progress import progress


def frame_times(ocean: Drawing, movie: MovieSettings) -> tuple[Floats, float]:
    """Each frame's data time, from the scene's present time on, and the speed-up that they imply."""
    start, (_, end, speedup, is_dive), label = ocean.time, ocean.playback, ocean.timeline.label
    tour_seconds = ocean.scene.cameras.tour_seconds
    if movie.until is not None:
        end = ocean.timeline.seconds(movie.until)
        if end <= start:
            raise SettingError(
                f"`until` must be later than the movie's start, {label(start)}, not {label(end)}."
            )
    elif tour_seconds and not is_dive:
        last = ocean.timeline.steps[-1]
        end = min(start + tour_seconds * speedup, last if last > start else np.inf)
    elif not is_dive:
        seconds = (
            np.clip((end - start) / speedup, SHORTEST, LONGEST)
            if movie.frames is None
            else movie.frames / movie.fps
        )
        end = start + seconds * speedup
        if end < ocean.timeline.steps[-1]:
            warn(f"The movie ends at {label(end)}, before the data does. For more, give `until`.")
    elif end <= start:
        raise SettingError(f"The dive ends at {label(end)}, so a movie cannot start at {label(start)}.")
    length = tour_seconds or np.clip((end - start) / speedup, SHORTEST, LONGEST)
    frames = movie.frames or min(max(round(length * movie.fps), 2), MAX_FRAMES)
    times, interval = np.linspace(start, end, max(frames, 2), retstep=True)
    return times[:frames], float(interval) * movie.fps


def save_movie(ocean: Drawing, path: Path, movie: MovieSettings, times: Floats) -> None:
    """Draw it here, and leave the scene at its first time."""
    cameras, was_timed = ocean.scene.cameras, ocean.is_timed
    try:
        cameras.span = times[0], times[-1]
        frames = progress(map(ocean.draw, times), "Drawing", len(times))
        write_movie(frames, path, tuple(ocean.plotter.window_size), movie.fps)
    finally:
        cameras.span = None
        ocean.go_to(times[0])
        ocean.is_timed = was_timed

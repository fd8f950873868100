"""A frame of the sample's dive at 1280 x 720, beside the release.

Each version draws in a process of its own, and they take turns. The release comes from git, unless a folder
that holds its `vtk_ocean` is given.
"""

import os
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen

import numpy as np
from measure import print_table
from start_up import RELEASE, ROOT, install

PLACES = (np.arange(12) + 0.5) / 12  # along the route
MOVIE_FRAMES, TIMED_FRAMES = 480, 3


def draw_on_request() -> None:
    """For each place that it reads, print the mean seconds of the movie's next frames."""
    import pyvista as pv

    import vtk_ocean as vo

    seabed = vo.read_bathymetry(ROOT / "data/more_bathymetry.nc")
    route = vo.plan_route(seabed, ROOT / "data/more_route.csv")
    plotter = pv.Plotter(off_screen=True, window_size=[1280, 720])
    ocean = plotter.ocean
    ocean.add_seabed(seabed)
    ocean.add_currents(vo.read_currents(ROOT / "data/more_currents.nc"))
    ocean.add_sea()
    ocean.add_route(route, camera="outside")
    for line in sys.stdin:
        first, *following = route.duration * (float(line) + np.arange(TIMED_FRAMES + 1) / MOVIE_FRAMES)
        ocean.draw(first)  # a movie does not jump
        start = time.perf_counter()
        for moment in following:
            ocean.draw(moment)
        print((time.perf_counter() - start) / TIMED_FRAMES, flush=True)


def frame_times(folders: list[Path]) -> np.ndarray:
    """Seconds (places, folders)."""
    with ExitStack() as stack:
        command, pipes = (
            [sys.executable, __file__, "draw"],
            {"stdin": PIPE, "stdout": PIPE, "stderr": DEVNULL},
        )
        drawers = [
            stack.enter_context(Popen(command, env=os.environ | {"PYTHONPATH": folder}, text=True, **pipes))
            for folder in folders
        ]

        def ask(drawer: Popen, place: float) -> float:
            print(place, file=drawer.stdin, flush=True)
            return float(drawer.stdout.readline())

        return np.array([[ask(drawer, place) for drawer in drawers] for place in [0, *PLACES]])[1:]


def compare(release: Path) -> None:
    times = frame_times([ROOT, release])
    (ours, theirs), ratios = 1000 * times.mean(axis=0), times[:, 1] / times[:, 0]
    result = f"{theirs / ours:.1f} times as fast ({ratios.min():.1f} to {ratios.max():.1f})"
    print_table(
        ["Wait", "Now", f"At {RELEASE}", "Result"],
        [["A frame of the dive", f"{ours:.0f} ms", f"{theirs:.0f} ms", result]],
    )


if __name__ == "__main__":
    if sys.argv[1:] == ["draw"]:
        draw_on_request()
    else:
        with tempfile.TemporaryDirectory() as scratch:
            compare(Path(sys.argv[1]) if sys.argv[1:] else install(Path(scratch, "release"), RELEASE))

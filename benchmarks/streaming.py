"""A streamed seabed at GEBCO's size and at a tenth of it: a close view, a descent, and their peak memory.

    python benchmarks/streaming.py [FOLDER]

It needs 25 GB in the folder, by default a temporary one. What a folder already holds is used again: the
files, and the descents' caches. Each case runs in a new process, at 1280 x 720. Peaks are with
`--memory 1`. The timed descent has more, since its process also holds the peer.
"""

import itertools
import os
import shlex
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from drawing import SIZE, ours, pacific, turning
from measure import alone, print_table
from PIL import Image
from scipy.ndimage import uniform_filter
from tiled_dem import GEBCO, write_tiled

import vtk_ocean as vo
from vtk_ocean.cli import main
from vtk_ocean.support.notices import log

CLOSE = shlex.split("--look-at=-122,36.5 --tilt 90 --camera overview --distance 150000 --exaggeration 2")
REGION = "--region=-123.8,-120.2,35.7,37.3"  # what that camera sees, and little more
TOUR = "time,lon,lat,heading,tilt,distance\n0,0,0,0,80,25000000\n20,-122,36.5,40,35,20000\n"
FRAMES, PLACES = 600, 20  # of the movie, and where along it one is timed

log.disabled = True


def picture(cache: Path, *arguments: object) -> None:
    os.environ["VTK_OCEAN_CACHE"] = str(cache)
    assert main(["render", "--memory", "1", *map(str, arguments)]) == 0


def likeness(file: Path, scratch: Path) -> float:
    """The correlation of what is finer than nine pixels in both close views. Ripples would differ."""
    details = []
    for extra in ([], [REGION]):
        picture(scratch, file, *CLOSE, *extra, "--hide", "sea", "-o", scratch / "bare.png")
        grey = np.asarray(Image.open(scratch / "bare.png").convert("L"), float)[:, 300:]  # past the legends
        details.append((grey - uniform_filter(grey, 9)).ravel())
    return np.corrcoef(*details)[0, 1]


def close_view(file: Path) -> tuple[float, float, float, float]:
    """Its seconds and peak bytes, the seconds of the same with a region, and how alike the two are."""
    runs = []
    for _ in range(4):  # the first compiles
        with tempfile.TemporaryDirectory() as name:
            arguments = (empty := Path(name)), file, *CLOSE, "-o", empty / "close.png"
            runs.append((*alone(picture, *arguments)[1:], alone(picture, *arguments, REGION)[1]))
    with tempfile.TemporaryDirectory() as name:
        return *np.median(runs[1:], axis=0), alone(likeness, file, Path(name))[0]


def descent(file: Path, gigabytes: float, beside_a_grid: bool) -> np.ndarray:
    """Seconds (places, 2): of the movie's next frame at each place, and of one of 2049 x 2049 after it."""
    os.environ["VTK_OCEAN_CACHE"] = str(file.with_suffix(".cache"))
    file.with_suffix(".csv").write_text(TOUR)
    scene = file.with_suffix(".toml")
    scene.write_text(
        f'version = 1\nfiles = ["{file.name}"]\nmemory = {gigabytes}\ntour = "{file.stem}.csv"\n'
    )
    plotter = vo.open_scene(scene, off_screen=True)
    plotter.show(auto_close=False)
    peer = turning(ours(dem := pacific(), SIZE, sea=True), dem) if beside_a_grid else lambda: None
    peer()

    def seconds_for(moment: float) -> float:
        start = time.perf_counter()
        plotter.ocean.time = moment
        plotter.render_window.WaitForCompletion()
        return time.perf_counter() - start

    times, (first, last, *_) = [], plotter.ocean.playback
    for moment in np.linspace(first, last, PLACES, endpoint=False):
        seconds_for(moment)
        own, start = seconds_for(moment + (last - first) / FRAMES), time.perf_counter()
        peer()
        times.append((own, time.perf_counter() - start))
    return np.array(times)


def rows(folder: Path) -> Iterator[list[str]]:
    for like_earth, share in itertools.product((True, False), (0.1, 1)):
        height, width = (round(side * share**0.5) for side in GEBCO)
        file = folder / f"{'earth' if like_earth else 'dem'}_{width}.nc"
        size = f"{width:,} x {height:,}, {'like the Earth' if like_earth else 'copies of ETOPO5'}"
        if not file.exists():
            write_tiled(file, height, width, like_earth=like_earth)

        seconds, peak, peers, alike = close_view(file)
        ratio = f"{seconds / peers:.2f} times `--region`; details correlate by {alike:.2f}"
        yield [size, "A close view, empty cache", f"{seconds:.1f} s", ratio, f"{peak / 1e6:,.0f}"]

        if not file.with_suffix(".cache").exists():
            _, seconds, peak = alone(descent, file, 1, False)
            yield [size, "The descent, empty cache", f"{seconds:.0f} s", "", f"{peak / 1e6:,.0f}"]
        peak, times = alone(descent, file, 1, False)[2], alone(descent, file, 4, True)[0]
        (mean, peers), slowest = times.mean(axis=0), np.percentile(times[:, 0] / times[:, 1], 95)
        ratio = f"{mean / peers:.2f} times 2049 x 2049; 95% of frames under {slowest:.1f}"
        yield [size, "A frame of it, warm cache", f"{1000 * mean:.0f} ms", ratio, f"{peak / 1e6:,.0f}"]


if __name__ == "__main__":
    with ExitStack() as stack:
        place = Path(sys.argv[1] if sys.argv[1:] else stack.enter_context(tempfile.TemporaryDirectory()))
        print_table(["Samples", "Job", "Time", "Beside the peer", "Peak MB"], rows(place.resolve()))

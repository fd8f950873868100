"""The wait for a picture of the sample, beside the release: the first after installing, and any later one."""

import compileall
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from measure import print_table

ROOT, RELEASE = Path(__file__).parents[1], "c05c2a4"
FILES = [ROOT / "data/more_bathymetry.nc", ROOT / "data/more_currents.nc"]
COMMAND = "import sys; from vtk_ocean.cli import main; sys.exit(main())"

# Each case's title, the caches that are empty before each run, and its number of runs. Mesa keeps its
# shaders in the last of those, and matplotlib its list of fonts.
CASES = {
    "first": ("The first picture after installing", ["NUMBA_CACHE_DIR"], 3),
    "bare": ("The same, with no shaders or fonts cached either", ["NUMBA_CACHE_DIR", "XDG_CACHE_HOME"], 3),
    "later": ("Any later picture", [], 7),
}


def install(folder: Path, commit: str | None = None) -> Path:
    """A commit's package, or the working tree's, with its bytecode as pip leaves it."""
    folder.mkdir()
    if commit:
        archive = subprocess.check_output(["git", "archive", commit, "vtk_ocean"], cwd=ROOT)
        subprocess.run(["tar", "x"], input=archive, cwd=folder, check=True)
    else:
        shutil.copytree(
            ROOT / "vtk_ocean", folder / "vtk_ocean", ignore=shutil.ignore_patterns("__pycache__")
        )
    compileall.compile_dir(folder, quiet=1)
    return folder


def render(folder: Path, empty: list[str]) -> float:
    """The seconds that the whole process of `vtk-ocean render` takes, at its default of 1280 x 720."""
    caches = {name: folder / name.lower() for name in ("NUMBA_CACHE_DIR", "XDG_CACHE_HOME")}
    for name in empty:
        shutil.rmtree(caches[name], ignore_errors=True)
    for cache in caches.values():
        cache.mkdir(exist_ok=True)
    command = [sys.executable, "-c", COMMAND, "render", *FILES, "-o", "ocean.png"]
    environment = os.environ | caches | {"PYTHONPATH": folder}
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True)
    return time.perf_counter() - start


def rows(scratch: Path, cases: list[str]) -> Iterator[tuple[str, ...]]:
    rivals = install(scratch / "now"), install(scratch / "release", RELEASE)
    for folder in rivals:
        render(folder, [])  # fills the caches
    for title, empty, runs in map(CASES.__getitem__, cases):
        turns = [[render(folder, empty) for folder in rivals] for _ in range(runs)]
        ours, theirs = map(median, zip(*turns, strict=True))
        yield title, f"{ours:.1f} s", f"{theirs:.1f} s", f"{theirs / ours:.1f} times as fast"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print_table(
            ["Wait", "Now", f"At {RELEASE}", "Result"], rows(Path(scratch), sys.argv[1:] or list(CASES))
        )

import gc
import itertools
import os
import shutil
import subprocess
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

import vtk_ocean as vo
from tests.readers.writing import write
from vtk_ocean.cli import main
from vtk_ocean.support.compile_notice import notice

os.environ.setdefault("PYVISTA_OFF_SCREEN", "true")
gc.set_threshold(50_000)  # as the command does: by default, collecting takes a twelfth of the time
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]


@pytest.fixture(autouse=True, scope="session")
def _no_compile_notice():
    """It comes once, and would else land in whichever test is the first to compile."""
    notice.give()


@pytest.fixture(autouse=True)
def _fresh_user(tmp_path_factory, monkeypatch):
    """Each test leaves the user's cache alone."""
    monkeypatch.setenv("VTK_OCEAN_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(scope="session")
def sample():
    data = ROOT / "data"
    return SimpleNamespace(
        bathymetry=data / "more_bathymetry.nc",
        currents=data / "more_currents.nc",
        water=data / "more_water.nc",
        route=data / "more_route.csv",
    )


@pytest.fixture(scope="session")
def real_files():
    """Producers' own files, which the project may not hold."""
    folder = ROOT.parent / "shared" / "ocean-files"
    if not folder.is_dir():
        pytest.skip("the producers' files are not beside this checkout")
    return folder


@pytest.fixture
def command(capfd):
    """Run `vtk-ocean ARGUMENTS...` in this process."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        out, err = capfd.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run


@pytest.fixture(scope="session")
def opengl():
    """For tests that draw: without OpenGL they fail with the cure, and do not crash."""
    from vtk_ocean.scene.opengl import require_opengl

    require_opengl()


def program(name):
    """The path of a program that a test needs. Without it the test is skipped, but never in CI."""
    path = shutil.which(name)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path


@pytest.fixture
def screen():
    """The environment of a program on an X screen of its own, 1600 x 1000, which xdotool can drive."""
    program("xdotool")
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        unwanted = ("VTK_DEFAULT_OPENGL_WINDOW", "PYVISTA_OFF_SCREEN", "WAYLAND_DISPLAY")
        environment = {name: value for name, value in os.environ.items() if name not in unwanted}
        yield environment | {"DISPLAY": f":{server.stdout.readline().strip()}"}
        server.terminate()


def wait_until(condition, seconds=120):
    """Poll until a condition gives something true, and return that."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.1)
    return result


@pytest.fixture
def nc(tmp_path):
    """Write a new NetCDF file, as `writing.write` does."""
    numbers = itertools.count()
    return lambda *groups, **variables: write(tmp_path / f"file{next(numbers)}.nc", *groups, **variables)


@pytest.fixture(scope="module")
def dem(sample):
    return vo.read_bathymetry(sample.bathymetry)


@pytest.fixture(scope="module")
def currents(sample):
    return vo.read_currents(sample.currents)


@pytest.fixture(scope="module")
def route(sample, dem, currents):
    return vo.plan_route(dem, sample.route, currents=currents)


@pytest.fixture
def new_plotter(opengl):
    import pyvista as pv  # after PYVISTA_OFF_SCREEN is set

    made = []

    def make(size=(320, 180), **options):
        made.append(pv.Plotter(off_screen=True, window_size=list(size), **options))
        return made[-1]

    yield make
    for plotter in made:
        plotter.close()


@pytest.fixture
def whole_scene(new_plotter, dem, currents, route):
    def make(size=(320, 180)):
        ocean = new_plotter(size).ocean
        ocean.add_seabed(dem)
        ocean.add_sea()
        ocean.add_currents(currents)
        ocean.add_route(route)
        return ocean

    return make

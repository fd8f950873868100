"""Compiling and caching, in a small copy of the package; and kernels under threads."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from tests.terrain.meshes import hills, roam
from vtk_ocean.support import jit
from vtk_ocean.support.compile_notice import COMPILING, NO_CACHE

PARTS = "from vtk_ocean.support.jit import inline\n@inline\ndef scaled(x):\n    return {} * x\n"
KERNELS = """\
from vtk_ocean.support.jit import kernel
from vtk_ocean.other.folder import (
    parts,
)
@kernel
def answer(x):
    return parts.scaled(x)
"""


@pytest.fixture
def package(tmp_path):
    """An install with no room for a cache. A file in the way stops even root from writing there."""
    package = tmp_path / "vtk_ocean"
    shutil.copytree(
        Path(jit.__file__).parent, package / "support", ignore=shutil.ignore_patterns("__pycache__")
    )
    (package / "other" / "folder").mkdir(parents=True)
    (package / "__init__.py").touch()
    (package / "other/folder/parts.py").write_text(PARTS.format(2))
    (package / "kernels.py").write_text(KERNELS)
    (package / "__pycache__").touch()
    return package


def answer(package, home, first="", **variables):
    """What the kernel gives in a new process, and what the user is told."""
    environment = {**os.environ, "HOME": str(home), "XDG_CACHE_HOME": str(home), "NUMBA_CACHE_DIR": ""}
    environment |= variables
    command = [sys.executable, "-c", f"{first}\nfrom vtk_ocean.kernels import answer; print(answer(21))"]
    run = subprocess.run(command, cwd=package.parent, env=environment, capture_output=True, text=True)
    return run.stdout.strip(), run.stderr.strip()


def test_a_read_only_install_compiles_once_and_again_after_an_upgrade(package, tmp_path):
    assert answer(package, tmp_path) == ("42", COMPILING)
    assert answer(package, tmp_path) == ("42", "")
    (package / "other/folder/parts.py").write_text(PARTS.format(3))
    assert answer(package, tmp_path) == ("63", COMPILING)


def test_kernels_run_with_nowhere_to_cache(package):
    assert answer(package, package / "__pycache__") == ("42", NO_CACHE)


def test_several_threads_may_mesh_at_once():
    heights = hills(300, 300)
    with ThreadPoolExecutor(4) as pool:
        meshes = list(pool.map(lambda _: roam(heights, max_error=0.1), range(8)))
    for mesh in meshes[1:]:
        np.testing.assert_array_equal(mesh.triangles, meshes[0].triangles)


def test_bounds_checks_get_a_cache_of_their_own(package, tmp_path):
    assert answer(package, tmp_path, NUMBA_BOUNDSCHECK="0") == ("42", COMPILING)
    assert answer(package, tmp_path, NUMBA_BOUNDSCHECK="1") == ("42", COMPILING)


def test_a_later_numba_serves_with_nothing_private(package, tmp_path):
    (package / "kernels.py").write_text(KERNELS.replace("kernel", "bare_kernel"))
    (package / "support/dispatchers.py").unlink()
    later = "import numba; numba.version_info = numba.version_info._replace(short=(9, 0))"
    assert answer(package, tmp_path, later) == ("42", COMPILING)


def test_of_two_processes_one_compiles_and_the_other_loads(package, tmp_path):
    count = "from vtk_ocean.kernels import answer; answer(21); print(len(answer.stats.cache_misses), end=' ')"
    with ThreadPoolExecutor(2) as pool:
        runs = sorted(pool.map(lambda _: answer(package, tmp_path, count)[0], range(2)))
    assert runs == ["0 42", "1 42"]


def test_a_kernel_awaits_compiling_until_it_is_on_disk(package, tmp_path):
    ask = "from vtk_ocean import kernels; from vtk_ocean.support import jit\n"
    ask += "print(jit.awaits_compiling(kernels.answer), end=' ')"
    said = [answer(package, tmp_path, ask, NUMBA_NUM_THREADS="2")[0] for _ in range(2)]
    assert said == ["True 42", "False 42"]


def test_other_people_s_numba_functions_still_work(package, tmp_path):
    """They share numba's own `min` with ours, and that has no machine code of its own."""
    (package / "other/folder/parts.py").write_text(PARTS.format("min(x, 2)"))
    theirs = "import numba; from vtk_ocean.kernels import answer; answer(21)\n"
    theirs += "print(numba.njit(lambda x: min(x, 2))(5), end=' ')"
    assert answer(package, tmp_path, theirs)[0] == "2 42"


WITHOUT_COMPILING = """
import sys, vtk_ocean as vo
dem = vo.read_bathymetry(sys.argv[1], region=(4.9, 5.05, 62.9, 62.95))
currents = vo.read_currents(sys.argv[2])
print(dem.ocean.roam(max_error=1, thin=True, shoal_safe=True).n_cells)
camera = __import__("pyvista").Camera(); camera.position = (0, -9000, 5000); camera.up = (0, 0, 1)
print(dem.ocean.roam(camera=camera, viewport=(200, 100)).n_cells)
print(*(f"{degrees:.9f}" for degrees in currents.advect(4.8, 62.9, 3600)))
print(vo.CurrentGlyphFilter(currents=currents, arrow_count=50)().GetNumberOfCells())
"""


def test_the_kernels_give_the_same_as_plain_python(sample):
    command = [sys.executable, "-c", WITHOUT_COMPILING, sample.bathymetry, sample.currents]
    compiled, plain = (
        subprocess.run(
            command, env=os.environ | {"NUMBA_DISABLE_JIT": off}, capture_output=True, text=True, timeout=300
        )
        for off in "01"
    )
    assert (plain.stderr, len(plain.stdout.split())) == ("", 5)
    assert plain.stdout == compiled.stdout

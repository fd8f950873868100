"""What a command imports and compiles before its picture. Each needs a process of its own."""

import subprocess
import sys

import pytest
from PIL import Image

AHEAD_THEN_PICTURE = """
import gc, sys
from vtk_ocean.algorithms import precompile
from vtk_ocean.cli import main
from vtk_ocean.support.dispatchers import Kernel

def compiled():
    kernels = [each for each in gc.get_objects() if type(each) is Kernel]
    return {(each.__name__, types) for each in kernels for types in each.signatures}

precompile.compile_seabed()
precompile.compile_arrows()
precompile.compile_sampling(on_axes=False, on_top="--depth" not in sys.argv)
ahead = compiled()
assert main(sys.argv[1:]) == 0
print(len(ahead) > 10, *sorted(name for name, _ in compiled() - ahead))
"""

PICTURE_THEN_PYPLOT = """
import sys
from vtk_ocean.cli import main

assert main() == 0
print(*[name for name in ("matplotlib.pyplot", "matplotlib.figure", "scipy.spatial") if name in sys.modules])
import pyvista.plotting.colors, matplotlib
print(pyvista.plotting.colors.plt.rcParams is matplotlib.rcParams, "matplotlib.figure" in sys.modules)
"""


def printed(script, sample, output, *flags):
    words = ["render", sample.bathymetry, sample.currents, "--size", "320x180", "-o", output, *flags]
    run = subprocess.run([sys.executable, "-c", script, *words], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return run.stdout.split()


@pytest.mark.parametrize("flags", [(), ("--depth", "50")])
def test_what_is_compiled_ahead_is_all_that_a_picture_needs(sample, opengl, tmp_path, flags):
    assert printed(AHEAD_THEN_PICTURE, sample, tmp_path / "a.png", *flags) == ["True"]


def test_a_picture_imports_no_pyplot_but_pyvista_can_still_use_it(sample, opengl, tmp_path):
    assert printed(PICTURE_THEN_PYPLOT, sample, tmp_path / "a.png") == ["True", "True"]
    with Image.open(tmp_path / "a.png") as picture:
        assert picture.size == (320, 180)

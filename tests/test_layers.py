"""One entry in the table of layers is all that a new kind needs."""

import subprocess
import sys

import imageio.v3 as iio
import numpy as np
import pytest

import vtk_ocean as vo
from tests.conftest import ROOT
from tests.warm_patch import PATCH
from vtk_ocean.layers import LAYERS
from vtk_ocean.scene.picking import pixels_of

WITH_PATCH = "import vtk_ocean.layers as table, tests.warm_patch as patch; table.LAYERS.append(patch.PATCH)\n"
MAGENTA = 255, 0, 255


def share_of(image, colour):
    return (image[..., :3] == colour).all(axis=-1).mean()


@pytest.fixture
def ocean(new_plotter, dem):
    LAYERS.append(PATCH)
    try:
        ocean = new_plotter((640, 360)).ocean
        ocean.add_seabed(dem)
        ocean.add_sea()
        ocean.add("patch", warmth=10)
    finally:
        LAYERS.remove(PATCH)
    return ocean


def test_in_pyvista_it_has_true_colours_a_legend_and_the_scenes_frame(ocean, dem):
    inner = dem.extract_subset((20, 380, 20, 230, 0, 0), rate=(5, 5, 1))
    heights, points = inner["elevation"], inner.points
    points[:, 2] = np.maximum(heights, 0) * ocean.exaggeration

    def colours_where(chosen):
        picture = ocean.draw()[::-1]
        column, row = pixels_of(ocean.scene.renderer, points[chosen]).astype(int).T
        return {*map(tuple, picture[row, column].tolist())}

    off_the_shelf, on_mountains = heights < -750, heights > 1000
    assert colours_where(off_the_shelf) == {MAGENTA}
    assert on_mountains.any() and MAGENTA not in colours_where(on_mountains)
    assert {"Warmth, °C", "0", "10"} <= set(ocean.layers["legend"].texts)
    ocean.layers["patch"].algorithm.warmth = 0
    assert colours_where(off_the_shelf) == {(255, 0, 0)}


def test_in_the_shell_it_has_its_flags_and_can_be_hidden(ocean, sample, tmp_path):
    runs = {
        "shown.png": ["--warmth", "10"],
        "hidden.png": ["--warmth", "10", "--hide", "patch"],
        "plain.png": [],
    }
    words = [
        ["render", str(sample.bathymetry), "--size", "640x360", "-o", str(tmp_path / name), *flags]
        for name, flags in runs.items()
    ]
    script = f"{WITH_PATCH}from vtk_ocean.cli import main; assert not any(map(main, {words}))"
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)
    shown, hidden, plain = (share_of(iio.imread(tmp_path / name), MAGENTA) for name in runs)
    assert (shown, hidden, plain) == (pytest.approx(share_of(ocean.draw(), MAGENTA), rel=0.05), 0, 0)


def test_a_refused_layer_changes_nothing(new_plotter, dem):
    ocean = new_plotter().ocean
    with pytest.raises(vo.SettingError, match="The layers are seabed, currents"):
        ocean.add("seabird")
    with pytest.raises(vo.SettingError):
        ocean.add_seabed(dem, max_triangles=1)
    assert (dict(ocean.layers), ocean.frame, ocean.scene.dem) == ({}, vo.Frame(), None)

"""What is left out of a frame to save time must not be missed."""

import gc

import numpy as np
import pytest
from scipy.ndimage import map_coordinates
from vtkmodules.vtkRenderingCore import vtkRenderWindow

from tests.render.studio import bay, dem_from, sphere
from vtk_ocean.render import shader
from vtk_ocean.render.antialiasing import Antialiasing
from vtk_ocean.render.noise import shaft_texels, stacked_levels
from vtk_ocean.render.overlays.overlay import OverlayLayer
from vtk_ocean.render.sea import layer as sea_layer
from vtk_ocean.render.sea.in_view import WHOLE_SCREEN
from vtk_ocean.render.sea.scenery import Scenery


class Caption(OverlayLayer):
    def draw(self):
        self.text("Sharp text", 100, 100, size=40)


def worst(a, b):
    return np.abs(a.astype(int) - b).max()


@pytest.mark.parametrize("viewport", [(0, 0, 1, 1), (0.103, 0.205, 0.9, 0.97)])
def test_fxaa_through_a_stencil_is_vtks_own(studio, viewport):
    studio.new_renderer(viewport)
    studio.seabed(dem_from(bay), isobaths=True)
    studio.actor(sphere(500, (0, 0, 300)), opacity=0.6)
    studio.put(Caption(studio.renderer))
    studio.look((0, -9000, 3000), (0, 0, 0))
    rough, props = studio.picture(), list(studio.renderer.GetViewProps())
    ours = studio.put(Antialiasing(studio.renderer))
    assert np.array_equal(studio.picture(), rough)
    studio.renderer.UseFXAAOn()
    assert worst(studio.picture(), rough) > 50
    for size, scale in (((320, 200), 1), ((401, 133), 1), ((160, 100), 2)):
        studio.window.SetSize(size)
        ours.visible = True
        through_stencil = studio.picture(scale)
        ours.visible = False
        assert worst(through_stencil, studio.picture(scale)) <= 1
    assert studio.renderer.GetUseFXAA()
    assert list(studio.renderer.GetViewProps()) == props


@pytest.mark.parametrize("eye_z", [2000, -150])
def test_the_shaders_for_a_gpu_draw_the_same(studio, monkeypatch, eye_z):
    pictures = []
    for is_llvmpipe in (True, False):
        monkeypatch.setattr(shader, "is_llvmpipe", lambda _, answer=is_llvmpipe: answer)
        studio.new_renderer()
        studio.seabed(dem_from(bay))
        studio.sea()
        studio.look((0, -4000, eye_z), (0, 0, -100))
        pictures.append(studio.picture())
    assert worst(*pictures) <= 1


def test_under_water_no_pose_misses_the_fog_or_snells_window(studio, monkeypatch):
    studio.window.SetSize(120, 80)
    studio.seabed(dem_from(bay))
    studio.sea()
    studio.renderer.SetBackground(1, 0, 0)

    def pictures():
        random = np.random.default_rng(0)
        for pitch in (-90, -50, -25, -15, -10, -5, 0, 10, 40, 90):
            eye, angle = np.array([0, -4000, -(10 ** random.uniform(0.5, 2))]), np.radians(pitch)
            studio.look(eye, eye + 100 * np.array([0, np.cos(angle), np.sin(angle)]), up=(1, 0, 0))
            studio.camera.Roll(random.uniform(0, 360))
            studio.camera.SetWindowCenter(*random.uniform(-0.3, 0.3, 2))
            yield studio.picture()

    short = np.array(list(pictures()))
    monkeypatch.setattr(sea_layer, "horizon_line", lambda _: WHOLE_SCREEN)
    monkeypatch.setattr(sea_layer, "sees_snells_window", lambda *_: True)
    changed = np.abs(short.astype(int) - list(pictures())).max(axis=-1) > 3
    assert changed.mean(axis=(1, 2)).max() < 0.002


@pytest.mark.parametrize("size", [(320, 200), (1280, 120)])
def test_a_gentle_swell_gets_a_coarse_mesh_that_is_within_a_pixel(studio, monkeypatch, size):
    sea = studio.sea(wave_height=0.3, wave_period=8, wave_scale=1, ripples=0)
    studio.window.SetSize(size)
    studio.actor(sphere(60, (0, 90, 0)))
    studio.look((0, 0, 1), (0, 30, 0), angle=30)
    coarse, cells = (
        (studio.picture() == (255, 0, 0)).all(axis=-1),
        sea._water.mapper.GetInput().GetNumberOfCells(),
    )
    monkeypatch.setattr(sea_layer, "sectors_for", lambda *_: 160)
    fine = (studio.picture() == (255, 0, 0)).all(axis=-1)
    assert cells < sea._water.mapper.GetInput().GetNumberOfCells() / 8
    assert fine.any()
    assert np.abs(coarse.sum(axis=0) - fine.sum(axis=0)).max() <= 1


@pytest.mark.parametrize("level", range(6))
def test_stacked_levels_are_a_mipmap_that_wraps(level):
    random = np.random.default_rng(level)
    tile, side = random.random((256, 256, 2)), 256 >> level
    means = tile.reshape(side, 2**level, side, 2**level, 2).mean(axis=(1, 3))
    x, y = random.uniform(-3, 3, (2, 2000))
    expected = map_coordinates(means[..., 0], [y * side - 0.5, x * side - 0.5], order=1, mode="grid-wrap")
    u, v = x / 2**level, (0.5 + 0.25 * (y % 1)) / 2**level  # as in noise.glsl
    stack = stacked_levels(tile)[..., 0] / 255
    found = map_coordinates(stack, [v * 1024 - 0.5, u * 256 - 0.5], order=1, mode="grid-wrap")
    assert found == pytest.approx(expected, abs=0.6 / 255)


def test_a_window_that_is_garbage_during_a_frame_does_not_spoil_it(studio):
    """Whenever Python frees another window, that takes the OpenGL context away."""
    studio.seabed(dem_from(bay))
    studio.sea()
    studio.put(Antialiasing(studio.renderer))
    studio.renderer.UseFXAAOn()
    studio.look((0, -9000, 3000), (0, 0, 0))
    expected = studio.picture()
    kept = [vtkRenderWindow(off_screen_rendering=True)]
    kept[0].Render()

    def litter(*_):
        cycle = [kept.pop()] if kept else []
        cycle.append(cycle)
        del cycle
        return [[] for _ in range(200_000)]  # enough to set off a collection

    studio.layers[1]._water.mapper.AddObserver("UpdateShaderEvent", litter)
    assert np.array_equal(studio.picture(), expected)
    assert gc.isenabled()
    gc.collect()


@pytest.mark.parametrize("eye", [(0, -3000, 2500), (0, 1000, 900), (1500, 0, 40), (900, -1500, -200)])
def test_the_parts_of_the_seabed_and_of_the_shader_that_are_left_out_are_not_seen(studio, monkeypatch, eye):
    dem = dem_from(lambda x, y: bay(x, y) - 900 * np.exp(-(x**2 + (y - 0.8) ** 2) / 0.01))
    dem.dry = dem_from(bay).heights > 0  # a basin below sea level, among the hills
    studio.seabed(dem)
    studio.sea()
    studio.look(eye, (0, 3500 if eye[1] else 0, 0), angle=35)
    short = studio.picture()
    monkeypatch.setattr(Scenery, "_part_of", lambda _, seabed, *__: seabed.mapper.GetInput())
    monkeypatch.setattr(sea_layer, "sees_past_rim", lambda *_: True)
    assert (np.abs(short.astype(int) - studio.picture()).max(axis=-1) > 2).mean() < 0.001


def test_the_suns_shafts_join_up_all_round_it():
    for time in (0.0, 17.3, 1e7):
        (row,) = shaft_texels(time)
        assert np.ptp(row) > 0.5
        assert np.abs(row - np.roll(row, 1)).max() < 0.05

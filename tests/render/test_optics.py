"""Physics, measured on pixels."""

import itertools

import numpy as np
import pytest
import pyvista as pv

from tests.render.studio import MIRROR, bay, centre_of, dem_from, red_pixels, sphere, square
from vtk_ocean.convert.cameras import aim
from vtk_ocean.geo.frame import Frame
from vtk_ocean.model.frame_state import FrameState
from vtk_ocean.render.framing import overview

INDEX = 1.333
STEEP_WAVES = {
    "wavelengths": (60, 41, 29, 17),
    "wave_amplitudes": (1.5, 0.9, 0.5, 0.3),
    "wave_directions": (250, 300, 200, 330),
}


def light(picture):
    """The shaders' gamma is 2."""
    return (picture / 255.0) ** 2


def fresnel(incidence):
    refracted = np.arcsin(np.sin(incidence) / INDEX)
    less, more = incidence - refracted, incidence + refracted
    return ((np.sin(less) / np.sin(more)) ** 2 + (np.tan(less) / np.tan(more)) ** 2) / 2


def blurred(picture, side=8):
    rows, columns = (length // side for length in picture.shape[:2])
    return picture[: rows * side, : columns * side].reshape(rows, side, columns, side, -1).mean(axis=(1, 3))


@pytest.mark.parametrize("kind", ["plain", "rolled", "off-axis", "parallel", "under water"])
def test_a_reflection_lands_where_optics_puts_it(studio, kind):
    side = -1 if kind == "under water" else 1
    ball = np.array([18.0, 0.0, 12.0 * side])
    studio.sea(**MIRROR)
    actor = studio.actor(sphere(4, ball))
    studio.look((0, -150, 20 * side), (0, 0, 0), parallel_scale=40 if kind == "parallel" else None)
    studio.camera.Roll(25 if kind == "rolled" else 0)
    studio.camera.SetWindowCenter(*((0.3, -0.2) if kind == "off-axis" else (0, 0)))
    picture = studio.picture()
    actor.prop.color = "black"
    changed = picture[..., 0].astype(int) - studio.picture()[..., 0]

    rows, columns = np.indices(changed.shape)
    changed[np.hypot(*(np.array([columns, rows]) - studio.pixel_of(ball)[:, None, None])) < 14] = 0
    assert changed.max() > 40
    assert np.hypot(*centre_of(changed > changed.max() / 2) - studio.pixel_of(ball * (1, 1, -1))) < 1.5


def test_reflectance_follows_fresnel_from_2_per_cent_to_nearly_all(studio):
    studio.sea(**MIRROR)
    studio.window.SetSize(64, 64)
    dome = studio.actor(sphere(3000))
    angles, measured = np.radians([0.5, 30, 60, 75, 85, 89]), []
    for incidence in angles:
        studio.look((0, -100 * np.sin(incidence), 100 * np.cos(incidence)), (0, 0, 0), angle=0.5)
        seen = []
        for grey in (200, 0):  # only the dome's upper half changes, and the water mirrors that
            dome.mapper.dataset = pv.Sphere(radius=3000, end_phi=89.99)
            dome.prop.color = (grey,) * 3
            seen.append(light(studio.picture())[28:36, 28:36, 0].mean())
        measured.append((seen[0] - seen[1]) / light(np.array(200)))
    assert measured == pytest.approx(fresnel(angles), rel=0.06, abs=0.002)
    assert measured[0] == pytest.approx(0.02, abs=0.002)
    assert measured[-1] > 0.85


def test_nothing_under_water_is_in_the_reflection(studio):
    studio.sea(**MIRROR)
    studio.look((0, -150, 30), (0, 0, 0))
    empty = studio.picture()
    ball = (0, 0, -10)
    studio.actor(sphere(4, ball))
    changed = np.abs(studio.picture().astype(int) - empty).max(axis=-1) > 5  # a cloud may round otherwise
    # It is seen once, through the water. An unclipped mirror pass would show it again, 20 m higher.
    assert changed.any()
    assert np.hypot(*(np.argwhere(changed)[:, ::-1] - studio.pixel_of(ball)).T).max() < 10


def test_nothing_above_water_is_in_the_refraction(studio):
    sea = studio.sea(**MIRROR)
    studio.actor(sphere(4, (0, 0, 10)))
    studio.look((0, -150, 60), (0, 0, 0))
    assert red_pixels(studio.picture()).any()
    assert not downloaded(sea._scenery.refraction.colour).any()
    assert red_pixels(downloaded(sea._scenery.reflection.colour)[..., :3]).any()


def downloaded(texture):
    texels = np.zeros((texture.GetHeight(), texture.GetWidth(), 4), np.uint8)
    buffer = texture.Download()
    assert buffer.Download2D(3, texels, [texture.GetWidth(), texture.GetHeight()], 4, [0, 0])
    return texels


@pytest.mark.parametrize(("time", "offset"), [(0.0, 0.0), (3.7, 0.0), (1e7, 6e6)])
def test_the_drawn_waves_are_the_numpy_ones(studio, time, offset):
    """The waterline on a wall is the surface's height, also months on and far from the origin."""
    sea = studio.sea(**STEEP_WAVES, ripples=0, footprint=(offset - 500, offset + 500, -500, 500))
    sea.state = FrameState(playback_time=time)
    studio.window.SetSize(400, 200)
    wall = square(100, (0, 0, 0), (0, 1, 0))
    studio.actor(wall).position = (offset, 0, 0)
    studio.look((offset, -40, 14), (offset, 0, 0), angle=25)
    dry = (studio.picture() == (255, 0, 0)).all(axis=-1)
    x = offset + np.linspace(-16, 16, 33)
    heights = sea.surface.waves.heights(x, 0, time)
    columns, rows = np.transpose([studio.pixel_of((a, 0, z)) for a, z in zip(x, heights, strict=True)])
    assert np.ptp(rows) > 15
    assert dry.sum(axis=0)[columns.astype(int)] == pytest.approx(rows, abs=1.5)


def test_snells_window_is_97_degrees_wide_and_beyond_it_the_surface_mirrors_the_depths(studio):
    studio.sea(**MIRROR)
    studio.window.SetSize(240, 240)
    floor = studio.actor(square(500, (0, 0, -20), (0, 0, 1)))
    studio.look((0, 0, -5), (0, 0, 0), angle=120, up=(0, 1, 0))
    over_red = light(studio.picture())[120, :, 0]
    floor.prop.color = "black"
    mirrored = over_red - light(studio.picture())[120, :, 0]
    degrees = np.degrees(np.arctan(np.abs(np.arange(240) - 119.5) / 120 * np.tan(np.radians(60))))
    total = mirrored[degrees > 52].mean()
    assert total > 0.1
    assert mirrored[degrees < 30].mean() < 0.06 * total
    assert degrees[mirrored < 0.9 * total].max() == pytest.approx(np.degrees(np.arcsin(1 / INDEX)), abs=1)


def test_fog_grows_with_distance_and_the_water_darkens_with_depth(studio):
    studio.sea(**MIRROR)
    ball = studio.actor(sphere(1), (255, 255, 255))
    studio.look((0, 0, -50), (0, 100, -50))
    reds = []
    for distance in (30, 200, 600, 3000):
        ball.position, ball.scale = (0, distance, -50), (min(distance / 20, 45),) * 3
        reds.append(studio.picture()[100, 160, 0])
    assert reds[0] > 200
    assert reds[-1] < 30
    assert reds == sorted(reds, reverse=True)
    ball.visibility, water = False, []
    for depth in (50, 500, 3000):
        studio.look((0, 0, -depth), (0, 100, -depth))
        water.append(studio.picture()[100:].mean())
    assert water[0] > 1.15 * water[1] > 1.15**2 * water[2]


@pytest.mark.parametrize(("depth", "expected"), [(10, True), (60, False)])
def test_caustics_move_over_the_shallows_only(studio, depth, expected):
    studio.seabed(dem_from(lambda x, y: -depth, 2000, frame=Frame(exaggeration=4)))
    sea = studio.sea()
    studio.look((0, 0, 25 - 4 * depth), (0, 5, -4 * depth))
    before = studio.picture().astype(int)
    sea.state = FrameState(playback_time=2.0)
    assert (np.abs(studio.picture() - before).mean() > 3) == expected


def test_at_2000_m_the_seabed_is_lit_and_its_relief_shows(studio):
    studio.seabed(dem_from(lambda x, y: -2100 + 90 * np.sin(14 * x) * np.cos(11 * y), side=129))
    studio.sea()
    studio.look((0, -2000, -1900), (0, 0, -2400), angle=55)
    seabed = blurred(studio.picture()[90:]).max(axis=-1)
    assert np.median(seabed) > 90
    assert np.ptp(np.percentile(seabed, [5, 95])) > 30


def test_crossing_the_surface_shows_sky_or_water_in_every_pixel_and_changes_sides_once(studio):
    studio.seabed(dem_from(bay))
    sea = studio.sea(**STEEP_WAVES)
    studio.renderer.SetBackground(1, 0, 0)
    studio.window.SetSize(160, 96)
    level = float(sea.surface.waves.heights(2000, 0, 0))
    pictures = []
    for above in (3, 1, 0.1, 1e-3, 1e-6, 0, -1e-6, -1e-3, -0.1, -1, -3):
        studio.look((2000, 0, level + above), (1000, -1000, level + above), angle=60)
        pictures.append(studio.picture())
        assert not red_pixels(pictures[-1]).any()
        assert pictures[-1].max(axis=-1).min() > 30
    steps = [np.abs(a.astype(int) - b).mean() for a, b in itertools.pairwise(pictures)]
    assert np.argmax(steps) == 5
    assert max(steps[3:5] + steps[6:7]) < 2


@pytest.mark.parametrize("width", [1e3, 1e5, 1e7])
def test_the_sea_does_not_shimmer_at_any_scale(studio, width):
    """Aliasing is what remains when a picture differs from the same one drawn with more samples."""
    dem = dem_from(lambda x, y: bay(x, y) * width / 2e4, width)
    studio.seabed(dem)
    studio.sea()
    view = overview(dem, (320, 200))
    aim(studio.camera, view)
    before = studio.picture().astype(int)
    studio.camera.SetWindowCenter(0.2 / 160, 0.2 / 100)  # a fifth of a pixel
    flicker = np.abs(studio.picture() - before)[110:]
    assert flicker.mean() < 0.8
    assert (flicker > 25).mean() < 0.003

"""The sea and the seabed among other props, and in other kinds of window."""

import numpy as np
import pytest
import pyvista as pv
from vtkmodules.vtkRenderingCore import vtkCellPicker, vtkLight, vtkPropPicker, vtkWorldPointPicker

from tests.render.studio import MIRROR, bay, dem_from, red_pixels, sphere, square
from vtk_ocean.convert.cameras import aim
from vtk_ocean.convert.datasets import set_frame
from vtk_ocean.geo.frame import Frame
from vtk_ocean.model.frame_state import FrameState
from vtk_ocean.model.legend import colours_at
from vtk_ocean.render.framing import map_view, overview
from vtk_ocean.render.layer import mark_as_data
from vtk_ocean.render.seabed import dem_textures
from vtk_ocean.render.seabed.palette import SEA, Palette

ORANGE = (255, 140, 20)


def difference(a, b):
    return np.abs(a.astype(int) - b).mean()


def whole_bay(studio, **sea):
    dem = dem_from(bay)
    layers = studio.seabed(dem), studio.sea(**sea)
    aim(studio.camera, overview(dem, (320, 200)))
    return layers


@pytest.mark.parametrize("eye_z", [900, 30, -60])
@pytest.mark.parametrize("prop_z", [0, -90])
def test_data_keeps_its_exact_colour_and_no_wave_swallows_it(studio, eye_z, prop_z):
    studio.seabed(dem_from(lambda x, y: -100))
    sea = studio.sea(wave_height=12, wave_scale=1)
    mark_as_data(studio.actor(pv.Disc(center=(0, 0, prop_z), inner=0, outer=150, c_res=30), ORANGE))
    studio.look((0, -600, eye_z), (0, 0, prop_z))
    with_sea = (studio.picture() == ORANGE).all(axis=-1)
    sea.visible = False
    assert with_sea.sum() > 100
    assert np.array_equal(with_sea, (studio.picture() == ORANGE).all(axis=-1))


@pytest.mark.parametrize("eye_z", [150, -200])
def test_the_seabed_hides_data(studio, eye_z):
    studio.seabed(dem_from(lambda x, y: -500 + 480 * np.exp(-((y / 0.08) ** 2))))
    studio.sea()
    ball = studio.actor(sphere(30, (0, 900, -400)))
    mark_as_data(ball)
    studio.look((0, -1500, eye_z), (0, 0, -200))
    assert not red_pixels(studio.picture()).any()
    ball.position = (0, -1500, 200)
    assert red_pixels(studio.picture()).any()


def test_data_just_above_a_far_seabed_shows(studio):
    studio.seabed(dem_from(lambda x, y: -500, 100_000))
    studio.sea()
    mark_as_data(studio.actor(pv.Disc(center=(0, 0, -480), inner=0, outer=9000, c_res=30)))
    studio.look((0, -70_000, 35_000), (0, 0, 0))
    assert tuple(studio.colour_at(studio.picture(), (0, 0, -480))) == (255, 0, 0)


def test_a_users_actor_is_tinted_under_water_and_untouched_above(studio):
    studio.seabed(dem_from(lambda x, y: -300))
    sea = studio.sea()
    studio.renderer.AddLight(vtkLight(position=(900, -500, 900)))
    wet, dry = (-200, 0, -150), (200, 0, 150)
    for centre in (wet, dry):
        studio.actor(sphere(80, centre), lighting=True)
    studio.look((0, -1200, 700), (0, 0, 0))
    with_sea = studio.picture()
    sea.visible = False
    without = studio.picture()
    assert np.array_equal(studio.colour_at(with_sea, dry), studio.colour_at(without, dry))
    tinted, plain = studio.colour_at(with_sea, wet), studio.colour_at(without, wet)
    assert 0.7 * plain[0] < tinted[0] < plain[0]
    assert tinted[2] > plain[2] + 30


def test_a_sunken_translucent_actor_gives_half_the_light_of_an_opaque_one(studio):
    studio.sea(**MIRROR)
    studio.look((0, -600, 100), (0, 0, -150))
    actor, light = studio.actor(square(200, (0, 0, -150), (0, 1, 0))), {}
    for opacity in (0.0, 0.5, 1.0):
        actor.prop.opacity = opacity
        light[opacity] = studio.colour_at(studio.picture(), (0, 0, -150)) ** 2
    assert np.sqrt(light[0.5]) == pytest.approx(np.sqrt((light[0.0] + light[1.0]) / 2), abs=3)
    assert actor.visibility


@pytest.mark.parametrize(("eye_z", "side"), [(700, 400), (-100, 200)])  # the first breaks the surface
def test_a_translucent_actor_is_blended_once(studio, eye_z, side):
    studio.sea(**MIRROR)
    studio.look((0, -600, eye_z), (0, 0, -150))
    behind = studio.colour_at(studio.picture(), (0, 0, -150))
    studio.actor(square(side, (0, 0, -150), (0, 1, 0)), opacity=0.5)
    seen = studio.colour_at(studio.picture(), (0, 0, -150))
    assert seen == pytest.approx((behind + np.array([255, 0, 0])) / 2, abs=3)


@pytest.mark.parametrize("eye_z", [700, -100])
def test_pickers_find_the_seabed_and_users_actors_through_the_water(studio, eye_z):
    seabed = studio.seabed(dem_from(lambda x, y: -300))
    studio.sea()
    ball = studio.actor(sphere(40, (150, 0, -200)))
    studio.look((0, -1000, eye_z), (0, 0, -300))
    before = studio.picture()

    def pick(picker, point):
        column, row = studio.pixel_of(point)
        picker.Pick(column, 200 - row, 0, studio.renderer)
        return picker

    studio.window.Render()
    assert pick(vtkWorldPointPicker(), (0, 0, -300)).GetPickPosition()[2] == pytest.approx(-300, abs=5)
    for kind in (vtkCellPicker, vtkPropPicker):
        assert pick(kind(), (150, 0, -200)).GetActor() is ball
        assert pick(kind(), (0, 0, -300)).GetActor() is seabed.actor
    assert np.array_equal(studio.picture(), before)


def test_a_picture_depends_on_its_time_camera_and_size_alone(studio):
    seabed, sea = whole_bay(studio)
    sea.state = FrameState(playback_time=5.0)
    first = studio.picture()
    studio.window.SetSize(133, 301)
    sea.state = seabed.state = FrameState(playback_time=9.0, draft=True)
    studio.look((0, 0, -100), (0, 100, -120))
    studio.picture()
    studio.window.SetSize(320, 200)
    sea.state = seabed.state = FrameState(playback_time=9.0)
    aim(studio.camera, overview(dem_from(bay), (320, 200)))
    assert difference(studio.picture(), first) > 0.1
    sea.state = FrameState(playback_time=5.0)
    assert np.array_equal(studio.picture(), first)


def test_each_subplot_is_the_picture_that_it_would_be_alone(studio):
    whole_bay(studio)
    alone = studio.picture()
    studio.window.SetSize(640, 400)
    studio.renderer.SetViewport(0.5, 0.5, 1, 1)
    studio.new_renderer((0, 0, 0.5, 1))
    whole_bay(studio)
    studio.look((0, 0, -100), (0, 100, -120))
    assert difference(studio.picture()[:200, 320:], alone) < 0.5


@pytest.mark.parametrize("eye", [(0, -6000, 2000), (0, -2000, -200)])
def test_a_large_screenshot_matches_a_large_window(studio, eye):
    whole_bay(studio)
    studio.look(eye, (0, 1000, 0), angle=50)
    studio.renderer.SetViewport(0.1, 0.2, 0.9, 1)
    studio.window.SetSize(160, 100)
    studio.picture()
    tiled = studio.picture(scale=3)
    studio.window.SetSize(480, 300)
    assert difference(tiled[:240, 48:432], studio.picture()[:240, 48:432]) < 1.5


@pytest.mark.parametrize("option", ["draft", "multisampling", "fxaa", "depth peeling"])
def test_other_qualities_give_nearly_the_same_picture(studio, option):
    seabed, sea = whole_bay(studio)
    usual, triangles = studio.picture(), studio.terrain.GetOutputDataObject(0).GetNumberOfCells()
    seabed.state = sea.state = FrameState(draft=option == "draft")
    studio.window.SetMultiSamples(4 if option == "multisampling" else 0)
    studio.renderer.SetUseFXAA(option == "fxaa")
    studio.renderer.SetUseDepthPeeling(option == "depth peeling")
    assert difference(studio.picture(), usual) < (12 if option == "draft" else 2)
    assert (studio.terrain.GetOutputDataObject(0).GetNumberOfCells() < 0.6 * triangles) == (option == "draft")


def test_the_seabed_has_its_bounds_before_and_after_the_first_frame(studio):
    dem = dem_from(lambda x, y: 100 * x - 50, frame=Frame(exaggeration=3))
    dem.origin = (0, 0)
    studio.seabed(dem)
    studio.sea()
    for _ in range(2):
        assert studio.renderer.ComputeVisiblePropBounds() == pytest.approx((0, 1e4, 0, 1e4, -450, 150))
        studio.picture()


def test_hidden_and_removed_layers_leave_nothing(studio):
    layers = whole_bay(studio)
    ball = studio.actor(sphere(50, (0, 100, -120)))
    studio.look((0, -300, -100), (0, 100, -120))
    studio.picture()
    for layer in layers:
        layer.visible = False
    hidden = studio.picture()
    assert {tuple(colour) for colour in hidden.reshape(-1, 3)} == {(0, 0, 0), (255, 0, 0)}
    for layer in layers:
        layer.remove()
    assert list(studio.renderer.GetViewProps()) == [ball]
    assert not studio.renderer.HasObserver("StartEvent")
    assert not studio.renderer.HasObserver("EndEvent")


@pytest.mark.parametrize("with_sea", [False, True])
def test_level_seabed_has_the_depth_bars_colour(studio, with_sea):
    dem = dem_from(lambda x, y: np.select([x < -0.5, x < 0, x < 0.5], [-10, -100, -400], -1000), side=257)
    studio.seabed(dem)
    if with_sea:
        studio.sea(**MIRROR)
    aim(studio.camera, map_view(dem, (320, 200)))
    picture = studio.picture()
    for x in (-3750, -1250, 1250, 3750):
        expected = colours_at(SEA, Palette.of(dem).position(-dem.height_at(x, 0)))
        assert studio.colour_at(picture, (x, 0, 0)) == pytest.approx(255 * expected, abs=6)


def test_shading_comes_from_the_dem_however_coarse_the_mesh(studio):
    dem = dem_from(lambda x, y: bay(x, y) + 15 * np.sin(40 * x), side=257)
    studio.seabed(dem)
    aim(studio.camera, map_view(dem, (320, 200)))
    studio.terrain.max_error = 0
    fine = studio.picture()
    studio.terrain.max_triangles = 50
    assert difference(studio.picture(), fine) < 0.2


def test_isobaths_lie_at_their_true_depths(studio):
    dem = dem_from(lambda x, y: -550 - 500 * x, frame=Frame(exaggeration=3))
    seabed = studio.seabed(dem)
    aim(studio.camera, map_view(dem, (320, 200)))
    plain = studio.picture()[100].astype(int)
    seabed.settings = seabed.settings.changed(isobath_interval=200)
    lines = np.flatnonzero(np.abs(studio.picture()[100] - plain).max(axis=-1) > 8) + 0.5
    expected = [studio.pixel_of((10 * (depth - 550), 0, 0))[0] for depth in range(200, 1001, 200)]
    misses = np.abs(lines[:, None] - expected)
    assert misses.min(axis=0).max() < 1
    assert misses.min(axis=1).max() < 1.5


def test_a_hole_stays_open_and_spoils_nothing_around_it(studio):
    dem = dem_from(lambda x, y: np.where(np.hypot(x, y) < 0.3, np.nan, -100))
    studio.seabed(dem)
    studio.renderer.SetBackground(1, 0, 0)
    aim(studio.camera, map_view(dem, (320, 200)))
    picture = studio.picture()
    assert tuple(studio.colour_at(picture, (1200, 0, 0))) == (255, 0, 0)
    assert studio.colour_at(picture, (1900, 0, 0)) == pytest.approx(
        studio.colour_at(picture, (4000, 0, 0)), abs=1
    )


def test_no_sea_is_invented_behind_land_but_it_goes_on_past_open_water(studio):
    whole_bay(studio, sun_elevation=5)
    studio.look((0, 0, 30_000), (0, 0, 0), up=(0, 1, 0), angle=60)
    picture = studio.picture()

    def is_sea(x, y):
        red, _, blue = studio.colour_at(picture, (x, y, 0))
        return blue > 2 * red

    assert not any(is_sea(x, y) for x in (-4000, 0, 4000) for y in (5400, 7000, 14_000))
    assert all(is_sea(x, y) for x in (-9000, 0, 9000) for y in (-5400, -14_000))
    assert all(is_sea(x, y) for x in (-5600, 5600) for y in (-3000, 0))


@pytest.mark.parametrize(("edge", "expected"), [(50, "land"), (-2, "mist"), (-300, "sea")])
def test_a_hole_is_drawn_as_what_borders_it(studio, edge, expected):
    studio.seabed(dem_from(lambda x, y: np.select([y > 0.3, y > 0], [np.nan, edge], -300)))
    studio.sea(sun_elevation=5)
    studio.look((0, 0, 20_000), (0, 0, 0), up=(0, 1, 0))
    red, green, blue = studio.colour_at(studio.picture(), (0, 1900, 0))
    assert ("sea" if blue > 2 * red else "land" if green > blue else "mist") == expected


def test_waves_do_not_flood_low_land(studio):
    studio.seabed(dem_from(lambda x, y: np.clip(200 * y, -50, 0.2), 1000))
    sea = studio.sea(wave_height=6, wave_scale=1)
    studio.look((0, 0, 200), (0, 200, 0))
    with_sea = studio.picture()
    sea.visible = False
    assert np.abs(with_sea.astype(int) - studio.picture())[80:160, 100:220].max() < 15


def test_a_new_exaggeration_keeps_the_textures_and_edited_heights_renew_them(studio):
    seabed, sea = whole_bay(studio)
    first = studio.picture()
    shared = seabed.input.textures
    assert sea._input.textures is shared
    set_frame(studio.image, Frame(exaggeration=2))
    studio.image.Modified()
    assert difference(studio.picture(), first) > 1
    assert seabed.input.textures is shared
    seabed.input.dem.heights[:] -= 2000
    studio.image.Modified()
    studio.picture()
    assert sea._input.textures is seabed.input.textures
    assert sea._input.textures.palette.deepest > 2000


def test_a_dem_beyond_the_texture_limits_is_shaded_from_pages(studio, monkeypatch, caplog):
    dem, pictures = dem_from(bay, side=300), []
    for most in (90_000, 30_000):
        monkeypatch.setattr(dem_textures, "MOST_TEXELS", most)
        studio.new_renderer()
        seabed = studio.seabed(dem)
        aim(studio.camera, map_view(dem, (320, 200)))
        pictures.append(studio.picture())
    assert seabed.input.textures.atlas is not None
    assert difference(*pictures) < 1
    assert not caplog.text


def test_a_strip_longer_than_any_texture_is_drawn(studio):
    dem = dem_from(bay)
    dem.heights, dem.spacing = np.tile(np.linspace(-100, 100, 70_001, dtype="f4"), (2, 1)), (1 / 7, 10_000)
    studio.seabed(dem)
    aim(studio.camera, map_view(dem, (320, 200)))
    picture = studio.picture()
    assert (
        studio.colour_at(picture, (-300, 0, 0)).argmax()
        != 0
        < studio.colour_at(picture, (-300, 0, 0))[2] - 150
    )
    assert studio.colour_at(picture, (3000, 0, 0))[2] < 100


def test_the_wireframe_shows_through_the_water(studio):
    seabed, _ = whole_bay(studio)
    plain = studio.picture().astype(int)
    seabed.wireframe = True
    assert 0.03 < ((studio.picture() - plain)[120:, :, 0] > 60).mean() < 0.8


def test_the_near_plane_leaves_the_seabed_under_a_low_camera(studio):
    studio.seabed(dem_from(lambda x, y: -100, 300_000))
    studio.renderer.SetBackground(1, 0, 0)
    studio.look((0, 0, -97), (0, 5000, -1000))
    assert not red_pixels(studio.picture()[100:]).any()


@pytest.mark.parametrize(
    "heights",
    [[[0, 0], [0, 0]], [[5, 9], [7, 3]], [[-5, -5], [-5, -5]], [[-5, 0], [-3, 2]]],
)
def test_the_least_seabeds_are_drawn_from_any_side(studio, heights):
    dem = dem_from(lambda x, y: np.array(heights), side=2)
    studio.window.SetSize(64, 40)
    studio.seabed(dem, isobaths=True)
    studio.sea()
    studio.renderer.SetBackground(1, 0, 0)
    for eye in ((0, -9000, 4000), (0, -9000, 0), (0, -9000, -4000), (0, -1, 1e7)):
        for parallel_scale in (None, 6000):
            studio.look(eye, (0, 0, 0), parallel_scale=parallel_scale)
            assert not red_pixels(studio.picture()).any()


def test_a_seabed_far_from_the_origin_looks_the_same(studio):
    pictures = []
    for offset in (0, 5e6):  # as plain image data in UTM coordinates is
        dem = dem_from(lambda x, y: bay(x, y) / 10, 1000)
        dem.origin = (offset, offset)
        layers = studio.seabed(dem), studio.sea(wave_height=0, ripples=0)
        aim(studio.camera, overview(dem, (320, 200)))
        pictures.append(studio.picture()[90:])
        for layer in layers:
            layer.remove()
    assert difference(*pictures) < 2

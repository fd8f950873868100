import re
import subprocess
import sys

import imageio.v3 as iio
import numpy as np
import pytest

import vtk_ocean as vo
from tests.conftest import wait_until
from vtk_ocean.readers import open_bathymetry
from vtk_ocean.scene.picking import pixels_of
from vtk_ocean.scene.viewer import Viewer, player

VIEW = (sys.executable, "-m", "vtk_ocean", "view")


class Hands:
    """Sends a viewer the events that a window would."""

    def __init__(self, viewer):
        self.viewer, self.interactor = viewer, viewer.plotter.iren.interactor
        viewer.ocean.draw()

    def send(self, event, pixel=None):
        if pixel is not None:
            self.interactor.SetEventPosition(*map(round, pixel))
        self.interactor.InvokeEvent(event)
        self.viewer.tick()

    def type(self, key, ctrl=False):
        self.interactor.SetControlKey(ctrl)
        self.interactor.SetKeySym(key)
        self.send("KeyPressEvent")

    def pixel_of(self, lon, lat):
        scene = self.viewer.scene
        x, y = scene.frame.to_scene(lon, lat)
        return pixels_of(scene.renderer, (x, y, scene.dem.height_at(x, y) * scene.frame.exaggeration))[0]

    def click_at(self, pixel):
        self.send("LeftButtonPressEvent", pixel)
        self.send("LeftButtonReleaseEvent")

    def drag(self, start, end, shift=False):
        """Shift is let go before the button, as people do."""
        self.interactor.SetShiftKey(shift)
        self.send("LeftButtonPressEvent", start)
        self.send("MouseMoveEvent", end)
        self.interactor.SetShiftKey(False)
        self.send("LeftButtonReleaseEvent")

    def click(self, name, share=0.5):
        panel = self.viewer.panel
        named = {getattr(c, "label", None) or c.name: place for c, place in panel.places.items()}
        x, y, width, height = named[name]
        pixel = (x + share * width) * panel.point, (y + height / 2) * panel.point
        self.click_at(pixel)


@pytest.fixture
def hands(whole_scene, sample):
    return Hands(Viewer(whole_scene((640, 360)), open_bathymetry(sample.bathymetry)))


@pytest.fixture
def clock(monkeypatch):
    now = [1e9]
    monkeypatch.setattr(player, "monotonic", lambda: now[0])
    return now


def test_sliders_and_switches(hands, route):
    ocean, camera = hands.viewer.ocean, hands.viewer.plotter.camera.position
    hands.click("Time", 0.25)
    assert ocean.time == pytest.approx(route.duration / 4, rel=0.03)
    hands.click("Exaggeration", 0)
    assert ocean.exaggeration == 1
    hands.click("Current depth", 0.7)
    (depth,) = ocean.layers["currents"].glyphs.depth
    assert ocean.layers["currents"].glyphs.shown_depths == [f"{depth:g} m deep"]
    hands.click("Sea")
    assert not ocean.layers["sea"].visible
    hands.type("w")
    assert ocean.layers["seabed"].wireframe
    hands.type("h")
    assert any("wireframe" in text and "w:" in text for text in hands.viewer.panel.texts)
    assert hands.viewer.plotter.camera.position == camera


def test_playing_follows_the_wall_clock_and_loops(clock, hands):
    ocean = hands.viewer.ocean
    hands.type("space")
    clock[0] += 2
    hands.viewer.tick()
    assert ocean.time == pytest.approx(2 * ocean.speedup)
    clock[0] += 19
    hands.viewer.tick()
    assert ocean.time == 0
    hands.type("space")
    clock[0] += 2
    hands.viewer.tick()
    assert ocean.time == 0


def test_a_slow_machine_gets_drafts_only_while_the_camera_moves(clock, hands):
    ocean, plotter = hands.viewer.ocean, hands.viewer.plotter
    plotter.camera.Azimuth(5)
    plotter.render()
    assert not ocean.draft
    plotter.renderer.AddObserver("StartEvent", lambda *_: clock.__setitem__(0, clock[0] + 0.2))
    plotter.render()
    plotter.camera.Azimuth(5)
    plotter.render()
    assert ocean.layers["sea"].state.draft
    clock[0] += 1
    hands.viewer.tick()
    assert not ocean.layers["sea"].state.draft


def test_the_pointer_reads_what_probe_reads(hands, currents):
    scene = hands.viewer.scene
    hands.send("MouseMoveEvent", hands.pixel_of(5.0, 62.8))
    lat, lon, depth, speed, bearing = map(float, re.findall(r"\d+\.?\d*", hands.viewer.panel.readout))
    assert (lon, lat) == pytest.approx((5.0, 62.8), abs=0.03)
    assert depth == pytest.approx(-scene.dem.height_at(*scene.frame.to_scene(lon, lat)), abs=0.5)
    east, north = currents.sample(lon, lat)
    assert speed == pytest.approx(np.hypot(east, north), abs=0.01)
    assert bearing == pytest.approx(np.degrees(np.arctan2(east, north)) % 360, abs=1)


def test_the_readout_follows_the_time(hands, currents):
    hands.send("MouseMoveEvent", hands.pixel_of(4.15, 62.67))
    lat, lon, *_ = map(float, re.findall(r"\d+\.?\d*", hands.viewer.panel.readout))
    for time in (0, 7200):
        hands.viewer.ocean.go_to(time)
        hands.viewer.tick()
        assert f"{np.hypot(*currents.sample(lon, lat, time=time)):.2f} m/s" in hands.viewer.panel.readout
    hands.viewer.ocean.go_to(50_000)
    hands.viewer.tick()
    assert hands.viewer.panel.readout.endswith("no current data at this time")


def test_the_time_slider_spans_the_data_and_the_route(new_plotter, dem, currents, route):
    ocean = new_plotter().ocean
    ocean.add_seabed(dem)
    ocean.add_currents(currents)
    assert ocean.time_range == (0, 7200)
    ocean.add_route(vo.plan_route(dem, [(4.8, 62.9, 20), (4.81, 62.9, 20)]))
    assert ocean.playback.end < 1000
    assert ocean.time_range == (0, 7200)
    ocean.add_route(route)
    assert ocean.time_range == (0, route.duration)


def test_screenshots_replace_nothing_and_leave_out_the_controls(hands, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ocean-001.png").write_text("precious")
    hands.type("s")
    hands.type("e")
    hands.type("s")
    assert (tmp_path / "ocean-001.png").read_text() == "precious"
    assert str(tmp_path / "ocean-003.png") in hands.viewer.panel.status
    assert np.array_equal(iio.imread("ocean-002.png"), iio.imread("ocean-003.png"))
    hands.type("e")
    hands.viewer.panel.visible = False
    hands.viewer.ocean.save("plain.png")
    assert np.array_equal(iio.imread("ocean-002.png"), iio.imread("plain.png"))


def test_no_saved_route_is_lost_and_a_bad_one_is_marked(hands, route, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    hands.type("e")
    hands.type("Return")
    editor, hands.viewer.panel.visible = hands.viewer.editor, False  # it covers most of so small a window
    hands.click_at(hands.pixel_of(6.6, 62.25))
    hands.type("Return")
    assert len(vo.read_waypoints("route-001.csv")) == len(route.waypoints)
    assert vo.read_waypoints("route-002.csv") == editor.waypoints != route.waypoints
    said = " ".join(editor.handles.texts)
    assert str(tmp_path / "route-002.csv") in said
    assert "No safe path" in said
    scene, place = hands.viewer.scene, editor.editable.bad_place
    assert scene.dem.height_at(*scene.frame.to_scene(*place)) > -10
    x, y = np.round(hands.pixel_of(*place)).astype(int)
    red, green, _ = hands.viewer.ocean.draw()[::-1][y - 6 : y + 7, x - 6 : x + 7].T.astype(int)
    assert ((red > 180) & (green < 60)).sum() > 20


def test_a_click_and_the_readout_work_after_a_pan(hands):
    camera = hands.viewer.plotter.camera
    hands.type("e")
    hands.viewer.panel.visible = False
    count, direction, focus = len(hands.viewer.editor.waypoints), camera.direction, camera.focal_point
    hands.drag((450, 130), (420, 140), shift=True)
    assert camera.direction == pytest.approx(direction)
    assert camera.focal_point != focus
    hands.send("MouseMoveEvent", hands.pixel_of(4.2, 62.6))
    assert hands.viewer.panel.readout.startswith("62.")
    hands.click_at(hands.pixel_of(4.2, 62.6))
    assert len(hands.viewer.editor.waypoints) == count + 1


def test_a_map_zooms_about_the_pointer_and_follows_a_drag(hands):
    hands.type("c")
    camera = hands.viewer.plotter.camera
    scale, pixel = camera.parallel_scale, hands.pixel_of(4.2, 62.6)
    hands.send("MouseWheelForwardEvent", pixel)
    assert camera.parallel_scale == pytest.approx(scale / 1.2)
    assert hands.pixel_of(4.2, 62.6) == pytest.approx(pixel, abs=0.2)
    hands.drag((400, 130), (430, 110))
    assert hands.pixel_of(4.2, 62.6) == pytest.approx(pixel + np.array([30, -20]), abs=0.2)
    assert camera.direction == pytest.approx((0, 0, -1))


def test_keys_with_ctrl_and_clicks_on_a_legend_do_nothing(hands, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    viewer = hands.viewer
    viewer.ocean.set_camera("map", distance=60_000)
    hands.type("e")
    viewer.editor.editable.chosen, before = 1, viewer.editor.waypoints
    for key in "sca":
        hands.type(key, ctrl=True)
    legend = viewer.scene.layers["legend"]
    (x, y), *_ = (legend.figure.layout.corners[card] for card in legend.figure.cards_of(legend))
    hands.click_at(((x + 10) * legend.point, (y + 10) * legend.point))
    assert (viewer.editor.waypoints, viewer.scene.camera, list(tmp_path.iterdir())) == (before, "map", [])


def test_without_a_display_it_suggests_the_browser(sample, screen):
    run = subprocess.run(
        [*VIEW, sample.bathymetry], capture_output=True, text=True, env=screen | {"DISPLAY": ""}
    )
    assert (run.returncode, "--web" in run.stderr) == (1, True)


def turn_and_shoot(folder, drag, press):
    """Take a screenshot by its key before and after a drag, and give how much they differ."""

    def shoot(name):
        press("s")
        wait_until((folder / name).exists)
        return iio.imread(folder / name).astype(int)

    before = shoot("ocean-001.png")
    drag()
    return np.abs(shoot("ocean-002.png") - before).mean()


def test_in_a_real_window(sample, screen, tmp_path):
    def xdotool(*words):
        return subprocess.run(
            ["xdotool", *map(str, words)], env=screen, capture_output=True, text=True
        ).stdout

    command = [*VIEW, sample.bathymetry, sample.currents, "--size", "640x360"]
    with subprocess.Popen(command, env=screen, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as viewer:
        try:
            window = wait_until(lambda: xdotool("search", "--name", "^vtk-ocean$").strip())
            at = "mousemove", "--window", window
            xdotool(*at, 320, 250)
            difference = turn_and_shoot(
                tmp_path,
                lambda: xdotool("mousedown", 1, "sleep", 0.2, *at, 400, 270, "sleep", 0.2, "mouseup", 1),
                lambda key: xdotool("key", key),
            )
            xdotool("key", "ctrl+s", "key", "f", "key", "e", "key", "q")
            assert viewer.wait(60) == 0
        finally:
            viewer.kill()
        assert [line for line in viewer.stderr if not line.startswith("note: ")] == []
    assert difference > 5
    assert sorted(file.name for file in tmp_path.iterdir()) == [
        "ocean-001.png",
        "ocean-002.png",
        "scene-001.toml",
    ]
    assert "heading" in (tmp_path / "scene-001.toml").read_text()

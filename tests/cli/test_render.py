import os
import shutil
import signal
import subprocess
import sys
from contextlib import closing

import imageio.v3 as iio
import imageio_ffmpeg
import numpy as np
import pytest

from tests.conftest import wait_until
from tests.readers.writing import axes
from vtk_ocean.errors import FileError
from vtk_ocean.readers import open_files
from vtk_ocean.scene.assembly import assemble
from vtk_ocean.scene.encoding import write_movie
from vtk_ocean.scene.export.movies import frame_times
from vtk_ocean.scene.seabed_part import part_to_show
from vtk_ocean.scene_settings import LayerSettings, MovieSettings, PictureSettings, SceneSettings
from vtk_ocean.settings.route import RouteLayerSettings

SMALL = ("--size", "320x180")
VTK_OCEAN = (sys.executable, "-m", "vtk_ocean")


def decoded(path):
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-i", path, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    return np.frombuffer(subprocess.run(command, capture_output=True, check=True).stdout, np.uint8)


def is_sea(picture):
    red, _, blue = np.moveaxis(picture[len(picture) // 2 :].astype(int), -1, 0)
    return np.mean(blue > red + 25) > 0.4


def test_a_run_that_succeeds_is_silent(sample, tmp_path):
    arguments = [*VTK_OCEAN, "render", sample.currents, sample.bathymetry, *SMALL, "-o", tmp_path / "a.png"]
    fresh = {name: value for name, value in os.environ.items() if name != "VTK_DEFAULT_OPENGL_WINDOW"}
    run = subprocess.run(arguments, capture_output=True, text=True, env=fresh)
    assert (run.returncode, run.stdout) == (0, "")
    assert [line for line in run.stderr.splitlines() if not line.startswith("note: ")] == []
    picture = iio.imread(tmp_path / "a.png")
    assert picture.shape == (180, 320, 3)
    assert is_sea(picture)


@pytest.mark.parametrize("camera", ["overview", "map"])
@pytest.mark.parametrize("alone", ["bathymetry", "currents"])
def test_either_file_alone_gives_a_scene(command, sample, tmp_path, alone, camera):
    flags = "--camera", camera, "--hide", "legend", "depth-bar", "scale"
    run = command("render", getattr(sample, alone), *SMALL, *flags, "-o", tmp_path / "a.png")
    assert run.status == 0, run.err
    red, green, blue = np.moveaxis(iio.imread(tmp_path / "a.png").astype(int), -1, 0)
    land, arrows = np.sum(green > np.maximum(red + 10, blue + 25)), np.sum(np.minimum(red, blue) > green + 30)
    own, other = (land, arrows) if alone == "bathymetry" else (arrows, land)
    assert own > 100 and other == 0  # green land or violet arrows, and none of what was not given


@pytest.mark.parametrize(("suffix", "camera"), [(".mp4", "outside"), (".GIF", "inside")])
def test_a_dive_has_its_frames_and_moves(command, sample, tmp_path, suffix, camera):
    output = tmp_path / f"dive{suffix}"
    files = sample.bathymetry, sample.currents, "--waypoints", sample.route
    run = command("render", *files, "--camera", camera, *SMALL, "--frames", 4, "-o", output)
    assert run.status == 0, run.err
    frames = (iio.imread(output) if suffix == ".GIF" else decoded(output)).reshape(4, 180, 320, 3).astype(int)
    assert np.abs(np.diff(frames, axis=0)).mean(axis=(1, 2, 3)).min() > 1
    assert list(tmp_path.iterdir()) == [output]


def test_a_cluster_draws_the_same_movie(command, sample, tmp_path, monkeypatch):
    monkeypatch.chdir(sample.route.parent)
    files = sample.bathymetry.name, sample.currents.name, "--waypoints", sample.route.name
    for name, cluster in (("here.mp4", ()), ("there.mp4", ("--workers", 2))):
        run = command(
            "render", *files, "--camera", "outside", *SMALL, "--frames", 6, *cluster, "-o", tmp_path / name
        )
        assert run.status == 0, run.err
    assert (tmp_path / "here.mp4").read_bytes() == (tmp_path / "there.mp4").read_bytes()


def test_an_mp4_keeps_the_colours_of_an_odd_sized_picture(tmp_path):
    frame = np.full((65, 67, 3), (240, 70, 120), np.uint8)
    write_movie([frame] * 2, tmp_path / "a.mp4", (67, 65), 24)
    assert decoded(tmp_path / "a.mp4").reshape(2, 66, 68, 3)[0, 30, 30] == pytest.approx(frame[0, 0], abs=4)


def test_frame_times(opengl, sample):
    scene_settings = SceneSettings(picture=PictureSettings(size=(64, 64), time="2016-01-14 00:30"))
    plotter, _ = assemble([sample.currents], scene_settings)
    with closing(plotter):
        times, speedup = frame_times(plotter.ocean, MovieSettings(until="2016-01-14T01:30Z", frames=5, fps=2))
        assert times.tolist() == [1800, 2700, 3600, 4500, 5400]
        assert speedup == 1800
        times, speedup = frame_times(plotter.ocean, MovieSettings())
        assert len(times) == 8 * 24
        assert speedup == pytest.approx(plotter.ocean.speedup, rel=0.01)


def test_a_short_dive_picks_the_region_around_it(opengl, sample, tmp_path, monkeypatch):
    monkeypatch.setattr("vtk_ocean.scene.seabed_part._ROUTE_MARGIN", 20)
    (tmp_path / "w.csv").write_text("lon,lat,depth\n4.69,63.00,50\n4.72,62.95,50\n")
    scene_settings = SceneSettings(
        picture=PictureSettings(size=(64, 64), camera="outside"),
        layers=LayerSettings(route=RouteLayerSettings(waypoints=tmp_path / "w.csv")),
    )
    plotter, full_seabed = assemble([sample.bathymetry], scene_settings)
    with closing(plotter):
        assert 40 < min(full_seabed.shape) <= max(full_seabed.shape) < 110
        assert plotter.ocean.scene.path.route.length == pytest.approx(5780, rel=0.01)


@pytest.mark.parametrize(("ends", "is_cut"), [((179.5, -179.5), True), ((10, 11), False)])
def test_a_global_seabed_is_cut_round_a_route_over_its_seam(nc, tmp_path, ends, is_cut):
    lon, lat = np.arange(-179.75, 180, 0.5), np.arange(-60, 60.1, 0.5)
    world = nc(axes(lon, lat), elevation=("lat lon", -900.0, {"units": "m"}))
    (tmp_path / "w.csv").write_text("lon,lat,depth\n{},0,50\n{},0,50".format(*ends))
    settings = SceneSettings(layers=LayerSettings(route=RouteLayerSettings(waypoints=tmp_path / "w.csv")))
    part = part_to_show(open_files([world]), settings, None)
    assert (part.shape[1] < len(lon)) == is_cut
    assert np.ptp(part.frame.to_scene(ends, [0, 0])[0]) == pytest.approx(111_300, rel=0.01)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--size 0x0", "size must be at least"),
        ("--size 99999x720", "size must be at most"),
        ("--size large", "--size"),
        ("--exaggeration -2", "exaggeration must be more than 0"),
        ("--exaggeration nan", "exaggeration must be a finite"),
        ("--frames 1000000000", "frames must be at most"),
        ("--fps 0", "fps must be at least"),
        ("--camera inside", "--waypoints"),
        ("--time soon", "Cannot read the time"),
        ("--time 2016-01-14T01:00 --until 2016-01-14T00:30", "--until must be later"),
        ("--region 20,21,-5,-4", "20"),
        ("--waypoints missing.csv", "missing.csv"),
        ("missing.nc", "missing.nc"),
        ("--colour red", "--colour"),
    ],
)
def test_bad_input_gets_a_short_message_and_changes_nothing(command, sample, tmp_path, arguments, cause):
    output = tmp_path / "old.mp4"
    output.write_text("precious")
    run = command("render", sample.bathymetry, sample.currents, *arguments.split(), "-o", output)
    assert run.status in (1, 2)
    assert cause in run.err
    assert len(run.err.splitlines()) <= 4
    assert list(tmp_path.iterdir()) == [output]
    assert output.read_text() == "precious"


def test_bad_outputs_are_refused(command, sample, tmp_path):
    disguised = shutil.copy(sample.bathymetry, tmp_path / "seabed.png")
    (tmp_path / "folder.png").mkdir()
    causes = {
        "seabed.png": "also an input",
        "a.bmp": ".html, .mp4, .gif",
        "no/a.png": "no folder",
        "folder.png": "a folder",
    }
    for name, cause in causes.items():
        run = command("render", disguised, "-o", tmp_path / name)
        assert (run.status, cause in run.err) == (1, True), run.err
    assert disguised.read_bytes() == sample.bathymetry.read_bytes()


@pytest.mark.parametrize("suffix", [".mp4", ".gif"])
def test_a_movie_that_does_not_fit_on_the_disk_leaves_the_old_one(tmp_path, suffix):
    resource = pytest.importorskip("resource")
    output = tmp_path / f"old{suffix}"
    output.write_text("precious")
    noise = np.random.default_rng(0).integers(0, 256, (30, 128, 128, 3), np.uint8)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(FileError, match="Cannot write"):
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limits[1]))
        try:
            write_movie(noise, output, (128, 128), 24)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert list(tmp_path.iterdir()) == [output]
    assert output.read_text() == "precious"


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_movie_leaves_nothing(sample, tmp_path, interruption):
    arguments = [
        *VTK_OCEAN,
        "render",
        sample.bathymetry,
        "--size",
        "160x90",
        "--frames",
        "90000",
        "-o",
        tmp_path / "a.mp4",
    ]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as run:
        wait_until(lambda: any(tmp_path.glob(".*/a.mp4")))
        run.send_signal(interruption)
        assert "Traceback" not in run.stderr.read()
    assert run.returncode == 130
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(sys.platform != "linux", reason="hides Linux's drivers")
def test_without_opengl_it_says_what_to_install(sample, tmp_path):
    blind = os.environ | {"__EGL_VENDOR_LIBRARY_FILENAMES": "none", "GALLIUM_DRIVER": "none", "DISPLAY": ""}
    arguments = [*VTK_OCEAN, "render", sample.bathymetry, "-o", tmp_path / "a.png"]
    run = subprocess.run(arguments, capture_output=True, text=True, env=blind)
    assert run.returncode == 1
    assert "apt-get install libegl1" in run.stderr
    assert list(tmp_path.iterdir()) == []

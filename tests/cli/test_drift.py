import csv
import json

import numpy as np
import pytest
import xarray as xr

import vtk_ocean as vo
from tests.readers.writing import SPEED, axes, flow, hours, write

DIMS = "time depth lat lon"
RELEASE = "--from", "4.8,62.9,30", "--count", "20", "--radius", "3000", "--duration", "7200"


@pytest.fixture
def upwelling(tmp_path):
    """Water that flows east over the date line, and rises by a millimetre a second."""
    levels = {"depth": ("depth", [0.0, 50, 100], {"units": "m", "positive": "down"})}
    up = (DIMS, 1e-3, SPEED | {"standard_name": "upward_sea_water_velocity"})
    nodes = axes(np.linspace(179, 181, 9))
    return write(tmp_path / "up.nc", nodes, levels, hours(0, 6, calendar="noleap"), flow(dims=DIMS), w=up)


@pytest.mark.parametrize("suffix", [".nc", ".csv"])
def test_the_command_writes_the_tracks_that_python_gives(command, sample, tmp_path, suffix):
    run = command("drift", sample.currents, sample.bathymetry, *RELEASE, "-o", tmp_path / f"a{suffix}")
    assert (run.status, run.err) == (0, "")
    assert "20 tracks, at a fixed depth: 20 adrift" in run.out
    expected = vo.read_currents(sample.currents).drift(4.8, 62.9, 7200, 30, count=20, radius=3000)
    expected.save(tmp_path / f"b{suffix}")
    for name in "ab":
        read = vo.read_tracks(tmp_path / f"{name}{suffix}")
        assert [(track.fate, track.kind) for track in read] == [("adrift", "drift")] * 20
        assert read[7].dates() == expected[7].dates()
        for column in ("lon", "lat", "depth_m"):
            np.testing.assert_allclose(read[7][column], expected[7][column], atol=1e-7)


def test_cf_trajectories_of_a_backward_drift_with_the_files_vertical_velocity(command, upwelling, tmp_path):
    points = "--from", "-179.9,50.4,20", "--from", "179.1,50.4", "--depth", "10"
    run = command("drift", upwelling, *points, "--duration", "-14400", "-o", tmp_path / "a.nc")
    assert "with the vertical velocity: 1 adrift, 1 outside" in run.out
    data = xr.load_dataset(tmp_path / "a.nc")
    assert (data.featureType, data.trajectory.cf_role, data.fate.values.tolist()) == (
        "trajectory",
        "trajectory_id",
        [0, 2],
    )
    assert [time.isoformat()[11:] for time in data.time.values[0, ::4]] == ["06:00:00", "02:00:00"]
    np.testing.assert_allclose(data.depth[0], 20 + 3.6 * np.arange(5), atol=1e-4)
    assert np.isfinite(data.lon[1]).values.tolist() == [True] * 3 + [False] * 2
    assert data.depth[1, 0] == 10


def test_trajan_opens_the_tracks(sample, tmp_path):
    pytest.importorskip("trajan")
    tracks = vo.read_currents(sample.currents).drift([4.8, 4.9], 62.9, 7200)
    tracks.save(tmp_path / "a.nc")
    speeds = xr.load_dataset(tmp_path / "a.nc").traj.speed()
    first = np.hypot(*vo.read_currents(sample.currents).sample(4.8, 62.9, time=1800))
    assert speeds[0, 0] == pytest.approx(first, rel=0.1)


def test_geojson_is_cut_at_the_date_line(command, upwelling, tmp_path):
    points = "--from", "179.98,50.4,50", "--from", "170,50.4"
    command("drift", upwelling, *points, "--duration", "3600", "-o", tmp_path / "a.geojson")
    crossing, beyond = json.loads((tmp_path / "a.geojson").read_text())["features"]
    (first, west), (east, last) = crossing["geometry"]["coordinates"]
    assert (first, west[0], east[0], last[2]) == ([179.98, 50.4, -50], 180, -180, -46.4)
    assert crossing["properties"]["rows"]["time_utc"][1] == "2020-01-01T01:00:00.000Z"
    assert (beyond["geometry"]["type"], beyond["properties"]["fate"]) == ("Point", "outside")


def test_a_cluster_gives_the_same_tracks(command, upwelling, tmp_path):
    distributed = pytest.importorskip("distributed")
    release = "--from", "179.5,50.4,20", "--count", "2500", "--diffusivity", "50", "--duration", "7200"
    command("drift", upwelling, *release, "-o", tmp_path / "here.csv")
    local = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}
    with distributed.LocalCluster(n_workers=2, processes=False, **local) as cluster:
        command(
            "drift",
            upwelling,
            *release,
            "-o",
            tmp_path / "there.csv",
            "--scheduler",
            cluster.scheduler_address,
        )
        assert cluster.scheduler.n_tasks == 2
    assert (tmp_path / "here.csv").read_bytes() == (tmp_path / "there.csv").read_bytes()
    with (tmp_path / "here.csv").open() as file:
        assert len({row["lon"] for row in csv.DictReader(file)}) > 4900


def test_what_cannot_drift_is_refused_and_no_input_is_lost(command, sample, upwelling, tmp_path):
    output = "-o", tmp_path / "a.nc"
    assert "currents" in command("drift", sample.bathymetry, *RELEASE, *output).err
    assert "LON,LAT" in command("drift", upwelling, "--from", "1", "--duration", "1", *output).err
    assert "also an input" in command("drift", tmp_path / "u*.nc", *RELEASE, "-o", upwelling).err
    with pytest.raises(vo.FileError, match="also an input"):
        vo.read_currents(upwelling).drift(180, 50.4, 60)[:1].save(upwelling)
    assert list(tmp_path.iterdir()) == [upwelling]

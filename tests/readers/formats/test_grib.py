"""GRIB as ecCodes writes it, on a disk and on a server."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose

import vtk_ocean as vo
from tests.readers.formats.server import Server
from tests.readers.writing import current, field
from vtk_ocean.errors import FileError

pytestmark = [pytest.mark.needs_extras, pytest.mark.filterwarnings("ignore::ResourceWarning")]

NUMBERS = {"u": (49, 10, 1, 2), "v": (50, 10, 1, 3), "wind": (33, 0, 2, 2), "temperature": (80, 10, 4, 15)}
EASTWARDS = np.tile([0.0, 0.1, 0.2], (2, 1))


def message(name, values, edition=2, depth=None, **keys):
    """On a grid from 51 N, 10 W to 50 N, 8 W, at noon on 1 January 2020. NaN is land."""
    import eccodes

    rows, columns = np.shape(values)
    old, *new = NUMBERS[name]
    kind = {"table2Version": 2, "indicatorOfParameter": old}
    if edition == 2:
        kind = dict(zip(("discipline", "parameterCategory", "parameterNumber"), new, strict=True))
    if depth is not None:
        kind |= {"typeOfFirstFixedSurface": 160, "scaleFactorOfFirstFixedSurface": 1}
        kind |= {"scaledValueOfFirstFixedSurface": round(10 * depth)}
    grid = {"Ni": columns, "Nj": rows}
    grid |= {
        "iDirectionIncrementInDegrees": 2 / (columns - 1),
        "jDirectionIncrementInDegrees": 1 / (rows - 1),
    }
    grid |= {"latitudeOfFirstGridPointInDegrees": 51, "latitudeOfLastGridPointInDegrees": 50}
    grid |= {"longitudeOfFirstGridPointInDegrees": 350, "longitudeOfLastGridPointInDegrees": 352}
    when = {"dataDate": 20200101, "dataTime": 1200, "bitmapPresent": 1}
    handle = eccodes.codes_grib_new_from_samples(f"regular_ll_sfc_grib{edition}")
    for key, value in ({"centre": 7} | grid | kind | when | keys).items():
        eccodes.codes_set(handle, key, value)
    eccodes.codes_set_values(handle, np.nan_to_num(np.ravel(values), nan=9999))
    content = eccodes.codes_get_message(handle)
    eccodes.codes_release(handle)
    return content


def pair(u, **keys):
    return message("u", u, **keys) + message("v", 0 * u - 0.5, **keys)


@pytest.fixture
def grib(tmp_path):
    def grib(*messages):
        (tmp_path / "forecast").write_bytes(b"".join(messages))
        return tmp_path / "forecast"

    return grib


@pytest.mark.parametrize("edition", [1, 2])
def test_a_forecast_with_wind_and_land(grib, tmp_path, edition):
    u = np.array([[0, 0.1, 0.2], [0.3, 0.4, np.nan]])
    wind = message("wind", u + 9, edition, typeOfLevel="heightAboveGround", level=10)
    steps = (pair(u + step / 6, edition=edition, step=step) for step in (0, 6))
    path = grib(b"HTXA01 KWBC 011200\r\r\n", wind, bytes(2000), *steps)
    flow = current(path, [-9, -10, -8], [51, 50, 50], depth=0, time="2020-01-01T18:00")
    assert_allclose(flow, [1.1 - 0.5j, 1.3 - 0.5j, np.nan], atol=1e-3)
    assert [each.name for each in tmp_path.iterdir()] == ["forecast"]
    with pytest.raises(FileError, match="truncated"):
        field(grib(path.read_bytes()[:-20]))


@pytest.mark.parametrize("depths", [(0, 100), (0, 0.5, 100), (10, 100)])
def test_levels(grib, depths):
    flows = (pair(EASTWARDS + depth / 100, depth=depth) for depth in depths)
    warmths = (message("temperature", EASTWARDS + 293.15 - depth / 10, depth=depth) for depth in depths)
    path = grib(*flows, *warmths)
    assert_allclose(field(path).read(0).depth, depths)
    assert current(path, -10, 50, depth=25) == pytest.approx(0.25 - 0.5j, abs=1e-4)
    assert vo.read_field(path, "temperature").sample(-10, 50, depth=25) == pytest.approx(17.5, abs=1e-3)


def test_a_models_deep_level_is_not_the_surface(grib):
    level = {"typeOfFirstFixedSurface": 168, "scaleFactorOfFirstFixedSurface": 0}
    with pytest.raises(FileError, match="no depths"):
        field(grib(pair(EASTWARDS, **level, scaledValueOfFirstFixedSurface=20)))


def test_the_later_forecast_of_a_time_is_used(grib):
    path = grib(pair(EASTWARDS, step=6, typeOfProcessedData=1), pair(EASTWARDS + 1, dataTime=1800))
    assert current(path, -10, 50) == pytest.approx(1 - 0.5j, abs=1e-4)


def test_rows_that_run_west_or_north_and_columns(grib):
    west = {"longitudeOfFirstGridPointInDegrees": 352, "longitudeOfLastGridPointInDegrees": 350}
    north = {"latitudeOfFirstGridPointInDegrees": 50, "latitudeOfLastGridPointInDegrees": 51}
    u = EASTWARDS + np.array([[1], [0]])
    for stored, keys in (
        (u[:, ::-1], west | {"iScansNegatively": 1}),
        (u[::-1], north | {"jScansPositively": 1}),
    ):
        assert current(grib(pair(stored, **keys)), -8, 51).real == pytest.approx(1.2, abs=1e-4)
    with pytest.raises(FileError, match="scanningMode 32"):
        field(grib(pair(u, jPointsAreConsecutive=1)))


def test_two_fields_in_one_message_that_share_a_bitmap(grib):
    u = np.where([[1, 1, 1], [1, 1, 0]], EASTWARDS, np.nan)
    first, second, at, sections = message("u", u), message("v", 0 * u - 0.5), 16, {}
    while at < len(second) - 4:
        length = int.from_bytes(second[at : at + 4])
        sections[second[at + 4]], at = second[at : at + length], at + length
    body = first[16:-4] + sections[4] + sections[5] + bytes([0, 0, 0, 6, 6, 254]) + sections[7] + b"7777"
    path = grib(first[:8], (16 + len(body)).to_bytes(8), body)
    assert_allclose(current(path, [-9, -8], [51, 50]), [0.1 - 0.5j, np.nan], atol=1e-4)


@pytest.mark.parametrize("edition", [1, 2])
def test_only_the_fields_in_use_are_fetched(grib, tmp_path, edition):
    u = np.random.default_rng(0).uniform(0, 1, (251, 1001))
    steps = [message(name, u + step, edition, step=step) for step in range(8) for name in "uv"]
    path = grib(*steps)
    with Server(tmp_path) as server:
        source = pickle.loads(pickle.dumps(field(f"{server.url}/forecast")))
        assert_allclose(source.read(3).components[0][0], u[::-1] + 3, atol=1e-3)
        assert server.sent < path.stat().st_size / 2.5
        server.fault = "cut"
        with pytest.raises(FileError, match=f"Cannot read {server.url}/forecast: the transfer failed"):
            source.read(5)


@pytest.mark.parametrize("follows_grid", [0, 1])
def test_a_polar_map_whose_components_may_follow_its_axes(grib, follows_grid):
    """Its y points north along 0 E, so at 45 E its x points 45 degrees south of east."""
    import eccodes

    def polar(number, value):
        handle = eccodes.codes_grib_new_from_samples("polar_stereographic_sfc_grib2")
        keys = {"discipline": 10, "parameterCategory": 1, "parameterNumber": number, "Nx": 9, "Ny": 9}
        keys |= {"latitudeOfFirstGridPointInDegrees": 70, "longitudeOfFirstGridPointInDegrees": 44}
        keys |= {"orientationOfTheGridInDegrees": 0, "LaDInDegrees": 60, "jScansPositively": 1}
        keys |= {"DxInMetres": 20_000, "DyInMetres": 20_000, "resolutionAndComponentFlags": 8 * follows_grid}
        for key, each in (keys | {"numberOfDataPoints": 81}).items():
            eccodes.codes_set(handle, key, each)
        eccodes.codes_set_values(handle, np.full(81, value))
        content = eccodes.codes_get_message(handle)
        eccodes.codes_release(handle)
        return content

    expected = np.exp(-1j * np.pi / 4 * follows_grid)
    assert current(grib(polar(2, 1.0), polar(3, 0.0)), 45, 70) == pytest.approx(expected, abs=0.01)

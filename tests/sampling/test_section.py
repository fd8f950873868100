"""Sections and transports, against analytic flows."""

import numpy as np
import pytest
import xarray
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.integrate import trapezoid

import vtk_ocean as vo
from tests.readers.writing import LAT, LON, METRES, axes, flow, hours
from vtk_ocean.geo.frame import GEOD
from vtk_ocean.sampling.sections.line import line_through

DEPTH = np.array([0.0, 20, 50, 100])
LEVELS, VOLUME = {"depth": ("depth", DEPTH, METRES)}, "depth lat lon"
NORTHWARD = [(10.5, 50.1), (10.5, 50.7)]
LENGTH = GEOD.inv(10.5, 50.1, 10.5, 50.7)[2]


def test_a_sheared_flow_to_the_east_is_to_the_right_of_a_line_to_the_north(nc):
    currents = vo.read_currents(nc(axes(), LEVELS, flow((1 - DEPTH / 200)[:, None, None], 0.2, VOLUME)))
    section = currents.section(NORTHWARD)
    assert section.transport == pytest.approx(75 * LENGTH, rel=1e-6) and section.distance[
        -1
    ] == pytest.approx(LENGTH)
    np.testing.assert_allclose(section.across[:, 7], 1 - section.depth / 200, atol=1e-6)
    np.testing.assert_allclose(section.along, 0.2, atol=1e-6)
    assert currents.section(NORTHWARD[::-1]).transport == pytest.approx(-section.transport)
    detour = currents.section([(10.5, 50.1), (10.9, 50.2), (10.1, 50.5), (10.5, 50.7)])
    assert detour.transport == pytest.approx(section.transport, rel=2e-3)


def test_the_transport_between_two_points_is_the_difference_of_the_stream_function(nc):
    lon, lat = np.linspace(179, 181, 81), np.linspace(-1, 1, 81)[:, None]
    east, north = np.radians(GEOD.a), np.radians(GEOD.a * (1 - GEOD.es))
    u, v = 1e5 * np.sin(lon) * np.cos(lat) / north, -1e5 * np.cos(lon) * np.sin(lat) / east
    currents = vo.read_currents(nc(axes(lon, lat.ravel()), LEVELS, flow(u, v, VOLUME)))
    wanted = 100 * 1e5 * (np.sin(180.7) * np.sin(0.8) - np.sin(179.2) * np.sin(-0.6))
    section = currents.section([(179.2, -0.6), (179.9, 0.5), (-179.3, 0.8)])
    assert section.transport == pytest.approx(wanted, rel=1e-3) and section.lon[-1] == pytest.approx(-179.3)


def test_the_transport_ends_at_a_sloping_seabed(nc):
    floor = np.broadcast_to(20 + 100 * (LAT[:, None] - 50), (5, 6))
    sigma = {"standard_name": "ocean_sigma_coordinate", "formula_terms": "sigma: s eta: zeta depth: h"}
    levels = {"s": ("s", -np.linspace(0.1, 0.9, 5), sigma), "h": ("lat lon", floor, METRES)}
    own = vo.read_currents(nc(axes(), levels, flow(dims="s lat lon")))
    seabed = vo.read_bathymetry(nc(axes(), elevation=("lat lon", -floor, METRES)))
    fixed = vo.read_currents(nc(axes(), LEVELS, flow(dims=VOLUME)))
    assert fixed.section(NORTHWARD, seabed=seabed).transport == pytest.approx(60 * LENGTH, rel=1e-4)
    assert own.section(NORTHWARD).transport == pytest.approx(60 * LENGTH, rel=1e-4)


def test_between_deep_and_shallow_columns_there_is_no_hole_and_no_jump(nc):
    lon, lat = np.linspace(10, 10.1, 12), np.linspace(50, 50.1, 12)
    is_dry = (DEPTH[:, None, None] == 100) & (np.random.default_rng(0).random((12, 12)) < 0.6)
    warmth = VOLUME, np.where(is_dry, np.nan, 10 - DEPTH[:, None, None] / 10), {"units": "degC"}
    water = vo.read_field(nc(axes(lon, lat), LEVELS, thetao=warmth), "temperature")
    seabed = vo.read_bathymetry(nc(axes(lon, lat), elevation=("lat lon", -95.0, METRES)))
    line = [(10.003, 50.01), (10.097, 50.08)]
    section = water.section(line, seabed=seabed)
    assert section.depth[-1] == pytest.approx(95, abs=0.01) and np.isfinite(section.values).all()
    assert np.ptp(section.values[-1]) == pytest.approx(4.5, abs=0.05)  # from 50 m's value to 95 m's
    assert np.abs(np.diff(section.values[-1])).max() < 1
    assert np.nanmax(np.abs(np.diff(water.section(line).seabed))) < 2  # the model's own has no step


def test_on_a_real_models_triangles_the_data_reaches_its_seabed(real_files):
    water = vo.read_field(real_files / "fvcom_san_francisco_unstructured.nc", "temperature")
    lon, lat = water.source.grid.places()
    section = water.section(np.c_[lon, lat][[len(lon) // 7, -len(lon) // 7]])
    in_water = section.depth[:, None] < section.seabed
    assert in_water.sum() > 5000 and np.isfinite(section.values[in_water]).all()


def test_a_direction_that_is_held_down_to_the_seabed_turns_the_short_way(nc):
    turning = np.where(DEPTH[:, None, None] == 100, np.nan, np.where(LON < 10.5, 350, 10))
    water = vo.read_field(nc(axes(), LEVELS, heading=(VOLUME, turning, {"units": "degree"})), "heading")
    seabed = vo.read_bathymetry(nc(axes(), elevation=("lat lon", -95.0, METRES)))
    section = water.section([(10.1, 50.4), (10.9, 50.4)], seabed=seabed)
    assert section.depth[-1] > 94 and np.abs(section.values - 180).min() > 169.9


def test_a_derived_fields_section_never_replaces_its_files(nc):
    files = [
        nc(axes(), LEVELS, **{name: (VOLUME, 10.0, {"units": unit})})
        for name, unit in (("thetao", "degC"), ("so", "1e-3"))
    ]
    for path in files:
        with pytest.raises(vo.OceanError, match="input"):
            vo.read_field(files, "density").section(NORTHWARD).save(path)


def test_it_says_how_much_of_the_water_has_data(nc, command):
    seabed = nc(axes(), elevation=("lat lon", -200.0, METRES))
    said = command("section", seabed, nc(axes(), LEVELS, flow(dims=VOLUME)), "--along", "10.5,50.1,10.5,50.7")
    assert said.out == "Transport to the right: 6.67 Sv, in the 50% of the section that has data\n"


@pytest.fixture
def water(nc):
    warmth = 10 - DEPTH[:, None, None] / 20 + (LON - 10) + np.reshape([0, 2], (2, 1, 1, 1))
    return nc(axes(), hours(0, 2), LEVELS, thetao=(f"time {VOLUME}", warmth, {"units": "degC"}))


@pytest.mark.needs_extras  # its figure needs a newer matplotlib, and ParaView never draws one
def test_the_files_hold_the_numbers(water, command, tmp_path):
    for suffix in ("nc", "csv", "pdf"):
        flags = "--along", "10.1,50.4,10.9,50.4", "--time", "2020-01-01 01:00", "-o", tmp_path / f"s.{suffix}"
        assert command("section", water, *flags).status == 0
    with xarray.open_dataset(tmp_path / "s.nc") as stored:
        warmth = stored["temperature"]
        assert abs(warmth - (1 - warmth.depth / 20 + warmth.lon)).max() < 1e-5
        assert str(warmth.time.values)[:16] == "2020-01-01T01:00"
        assert (warmth.standard_name, warmth.units) == ("sea_water_potential_temperature", "degree_Celsius")
    assert (tmp_path / "s.csv").read_text().startswith("distance_m,lon,lat,depth_m,temperature (degC)\n")
    _, lon, _, depth, values = np.loadtxt(tmp_path / "s.csv", delimiter=",", skiprows=1).T
    np.testing.assert_allclose(values, 1 - depth / 20 + lon, atol=1e-5)
    assert (tmp_path / "s.pdf").read_bytes().startswith(b"%PDF")


def test_refusals(water, nc):
    field = vo.read_field(water, "temperature")
    for points, words in (
        ([(10.5, 50.1)], "two or more different points"),
        ([(50.1, 10.5), (50.7, 10.5)], "swapped"),
        ("north", "pairs of finite"),
    ):
        with pytest.raises(vo.SettingError, match=words):
            field.section(points)
    with pytest.raises(vo.SettingError, match="there is no data"):
        field.section(NORTHWARD, time=1e5)
    with pytest.raises(vo.SettingError, match="only one level"):
        vo.read_currents(nc(axes(), flow())).section(NORTHWARD)
    with pytest.raises(vo.FileError, match="also an input"):
        field.section(NORTHWARD).save(water)


@settings(max_examples=30)
@given(st.lists(st.tuples(st.integers(-180, 360), st.integers(-85, 85)), min_size=2, max_size=5))
def test_stations_are_as_far_apart_as_their_distances_say(points):
    line = line_through(np.array([*points, (0.5, 0.5)]), 5e4)
    steps = GEOD.inv(line.lon[:-1], line.lat[:-1], line.lon[1:], line.lat[1:])[2]
    np.testing.assert_allclose(steps, np.diff(line.distance), atol=1e-3)


@pytest.fixture
def nordic(real_files):
    with xarray.open_dataset(real_files / "nordic4km_slevels.nc") as file:
        yield real_files / "nordic4km_slevels.nc", file.isel(ocean_time=0)


def test_the_transport_is_that_of_romss_own_depth_mean(nordic):
    (path, file), rows = nordic, slice(22, 78)
    water, mean = (file.h + file.zeta.fillna(0)).values[rows], file.ubar.fillna(0).values[rows]
    faces = [mean[:, i] * (water[:, i] + water[:, i + 1]) / 2 for i in (59, 60)]
    section = vo.read_currents(path).section(np.c_[file.lon_rho[rows, 60], file.lat_rho[rows, 60]])
    wanted = trapezoid(np.mean(faces, axis=0), section.distance[section.line.corners])
    assert section.transport == pytest.approx(wanted, rel=5e-3)


def test_a_slice_on_the_nodes_is_what_sample_gives(currents):
    lon, lat, values = currents.at_depth(60, 1000)
    inner = np.s_[..., 1:-1:7, 1:-1:7]
    np.testing.assert_allclose(
        np.array(values)[inner], currents.sample(lon[inner], lat[inner], 60, 1000), atol=1e-4
    )

"""Scalar fields: which variable a name means, its unit, and what is derived."""

import json

import gsw
import netCDF4
import numpy as np
import pytest

import vtk_ocean as vo
from tests.readers.writing import LAT, LON, METRES, SPEED, axes, flow, hours, roms_faces, roms_grid, turned
from vtk_ocean.geo.frame import GEOD
from vtk_ocean.model.colour_maps import colour_bar, colour_map, round_limits

CELSIUS = {"units": "degC"}
DEPTHS = {"depth": ("depth", [0.0, 100.0, 4000.0], METRES)}
VOLUME = "depth lat lon"


@pytest.mark.parametrize(
    ("name", "value", "attrs"),
    [
        ("thetao", 10.0, CELSIUS),
        ("x1", 283.15, {"standard_name": "sea_water_temperature", "units": "K"}),
        ("analysed_sst", 283.15, {"units": "kelvin"}),
        ("x2", 50.0, {"long_name": "Water Temperature", "units": "degF"}),
        ("TEMP", 10.0, {"units": "DEG C"}),
    ],
)
def test_the_temperature_is_recognised_and_in_celsius(nc, name, value, attrs):
    decoys = {
        "Tair": ("lat lon", -3.0, {"long_name": "surface air temperature", **CELSIUS}),
        "bottomT": ("lat lon", 2.0, {"standard_name": "sea_water_potential_temperature_at_sea_floor"}),
    }
    water = vo.read_field(nc(axes(), decoys, {name: ("lat lon", value, attrs)}), "temperature")
    assert (water.sample(10.5, 50.4), water.units) == (pytest.approx(10, abs=1e-4), "°C")


def test_doubts_are_refused(nc):
    two = nc(axes(), temp=("lat lon", 1.0, CELSIUS), thetao=("lat lon", 2.0, CELSIUS))
    with pytest.raises(vo.FileError, match="could be temp or thetao"):
        vo.read_field(two, "temperature")
    assert vo.read_field(two, "thetao").sample(10.5, 50.4) == 2
    with pytest.raises(vo.FileError, match=r"no field oxygen.*temp, thetao"):
        vo.read_field(two, "oxygen")
    with pytest.raises(vo.FileError, match="calculated from currents"):
        vo.read_field(two, "vorticity")
    with pytest.raises(vo.FileError, match="which no sea is"):
        vo.read_field(nc(axes(), temp=("lat lon", 280 + LON, CELSIUS)), "temperature").sample(10.5, 50.4)


def test_fills_and_nemos_zeros_are_no_data(nc):
    filled = nc(axes(), temp=("lat lon", np.where(LON > 10.5, -999.0, 0.0), CELSIUS))
    np.testing.assert_equal(vo.read_field(filled, "temperature").sample([10.45, 10.9], 50.4), [0, np.nan])
    nemo = nc(axes(), deptht=("deptht", [5.0, 15.0], METRES), so=("deptht lat lon", [[[35.0]], [[0.0]]]))
    np.testing.assert_equal(vo.read_field(nemo, "salinity").sample(10.5, 50.4, [8, 14]), [35, np.nan])


def test_any_variable_keeps_its_unit_and_is_linear_in_time(nc, command):
    path = nc(axes(), hours(0, 2), chl=("time lat lon", [[[1.0]], [[3.0]]], {"units": "mg m-3"}))
    assert vo.read_field(path, "chl").units == "mg m-3"
    said = command("probe", path, "--at", "10.5,50.4", "--field", "chl", "--time", 3600, "--json")
    assert json.loads(said.out)[0]["chl"] == 2
    assert "chl" in command("info", path).out


def test_files_with_other_starts_are_probed_at_one_moment(nc, command):
    water = nc(axes(), hours(0, 4), temp=("time lat lon", [[[0.0]], [[4.0]]], CELSIUS))
    currents = nc(axes(), hours(1, 3), flow(dims="time lat lon"))
    said = command("probe", water, currents, "--at", "10.5,50.4", "--field", "temperature", "speed", "--json")
    assert [json.loads(said.out)[0][name] for name in ("temperature", "speed")] == [1, 1]


@pytest.mark.parametrize("temperature", ["potential_", "conservative_", ""])
@pytest.mark.parametrize("salinity", ["practical", "absolute"])
def test_the_same_water_has_the_same_density_however_it_is_stored(nc, temperature, salinity):
    pressure = gsw.p_from_z(-4000, 50.4)
    kinds = {"absolute": 35.0, "practical": gsw.SP_from_SA(35, pressure, 10.4, 50.4), "conservative_": 12.0}
    kinds |= {"potential_": gsw.pt_from_CT(35, 12), "": gsw.t_from_CT(35, 12, pressure)}
    path = nc(
        axes(),
        DEPTHS,
        a=(VOLUME, kinds[temperature], {"standard_name": f"sea_water_{temperature}temperature", **CELSIUS}),
        b=(VOLUME, kinds[salinity], {"standard_name": f"sea_water_{salinity}_salinity"}),
    )
    density = vo.read_field(path, "density").sample(10.4, 50.4, 4000)
    assert density == pytest.approx(gsw.rho(35, 12, 0), abs=2e-4)


def _spinning(lat):
    """Water that turns with the Earth once a day: its eastward speed, and its vorticity."""
    rate, phi = 2 * np.pi / 86400e3, np.radians(lat)
    return rate * GEOD.a * np.cos(phi) / np.sqrt(1 - GEOD.es * np.sin(phi) ** 2), 2 * rate * np.sin(phi)


@pytest.mark.parametrize("layout", ["axes", "turned", "triangles"])
def test_the_vorticity_of_a_spinning_shell(nc, layout):
    lon, lat = turned(35, 9, 9, home=(179.95, 50), cell=0.1)
    if layout == "axes":
        lon, lat = np.meshgrid(LON, LAT)
        path = nc(axes(), flow(_spinning(lat)[0]))
    elif layout == "turned":
        path = nc(flow(_spinning(lat)[0], dims="j i"), lon=("j i", lon), lat=("j i", lat))
    else:
        from scipy.spatial import Delaunay

        corners = Delaunay(np.column_stack([lon.ravel(), lat.ravel()])).simplices + 1
        mesh = {"lon": ("node", lon.ravel()), "lat": ("node", lat.ravel()), "nv": ("nele three", corners)}
        path = nc(mesh, flow(_spinning(lat.ravel())[0], dims="node"))
    got = vo.read_field(path, "vorticity").sample(lon[2, 3], lat[2, 3])
    assert got == pytest.approx(_spinning(lat[2, 3])[1], rel=2e-3)


def test_a_sheared_current_over_a_slope_has_no_vorticity(nc):
    floor, sigma = np.broadcast_to(100 + 500 * (LAT[:, None] - 50), (5, 6)), -np.linspace(0.05, 0.95, 10)
    levels = {"standard_name": "ocean_sigma_coordinate", "formula_terms": "sigma: s eta: zeta depth: h"}
    east = flow(-sigma[:, None, None] * floor / 500, dims="s lat lon")
    path = nc(axes(), east, s=("s", sigma, levels), h=("lat lon", floor, METRES))
    assert abs(vo.read_field(path, "vorticity").sample(10.4, 50.4, 150)) < 1e-7  # along a level it is 4.5e-6


def test_the_speed_is_that_of_the_interpolated_current(nc):
    path = nc(axes(), hours(0, 2), flow([[[1.0]], [[-1.0]]], dims="time lat lon"))
    assert vo.read_field(path, "speed").sample(10.5, 50.4, time=[0, 3600]).tolist() == [1, 0]


def test_roms_keeps_w_between_its_layers(nc):
    s = np.linspace(-1, 0, 5)
    middles = (s[1:] + s[:-1]) / 2
    levels = {"s_w": ("s_w", s), "Cs_w": ("s_w", -(s**2)), "hc": ("", 0.0), "Vtransform": ("", 2)}
    levels |= {"s_rho": ("s_rho", middles), "Cs_r": ("s_rho", -(middles**2))}
    w = ("s_w eta_rho xi_rho", 1e-3 * s[:, None, None] ** 2, SPEED)
    currents = vo.read_currents(nc(roms_grid(), roms_faces(before="s_rho"), levels, w=w))
    lon, lat = (along[3, 3] for along in turned(30, 6, 7))
    np.testing.assert_allclose(currents.upward.sample(lon, lat, [0, 25, 80]), [0, 2.5e-4, 8e-4], atol=1e-9)


@pytest.mark.parametrize(
    ("name", "long_name"),
    [
        ("WVELMASS", "Vertical Mass-Weighted Comp of Velocity"),
        (
            "vertVelocityTop",
            "vertical velocity defined at center (horizontally) and top (vertically) of cell",
        ),
        ("timeMonthly_avg_vertVelocityTop", ""),
    ],
)
def test_mitgcms_and_mpass_vertical_velocities(nc, name, long_name):
    w = {name: (VOLUME, 0.5, {"units": "m s^{-1}", "long_name": long_name})}
    assert vo.read_currents(nc(axes(), DEPTHS, flow(dims=VOLUME), w)).upward.sample(10.5, 50.4, 50) == 0.5


def test_mitgcms_plain_vertical_velocity_comes_before_the_weighted_one(nc):
    path = nc(axes(), DEPTHS, WVELMASS=(VOLUME, 0.25, SPEED), WVEL=(VOLUME, 0.5, SPEED))
    assert vo.read_field(path, "upward").sample(10.5, 50.4) == 0.5


@pytest.mark.parametrize("standard_name", ["", "upward_sea_water_velocity"])
def test_omega_is_left_out_with_a_warning(nc, caplog, standard_name):
    attrs = SPEED | {"long_name": "S-coordinate vertical momentum component", "standard_name": standard_name}
    parts = axes(), DEPTHS, flow(dims=VOLUME), {"omega": (VOLUME, 0.25, attrs)}
    assert vo.read_currents(nc(*parts, w=(VOLUME, 0.5, SPEED))).upward.sample(10.5, 50.4) == 0.5
    assert "omega" not in caplog.text
    assert vo.read_currents(nc(*parts)).upward is None
    assert "omega" in caplog.text and "keep their depth" in caplog.text


def test_the_sample_has_the_files_own_values(sample):
    with netCDF4.Dataset(sample.water) as file:
        stored, depth = file["salinity"][1, 4, 200, 100], file["depth"][4]
        water = vo.read_field(sample.water, "salinity")
    lon, lat = (along[200, 100] for along in water.source.grid.places())
    assert water.sample(lon, lat, depth, 3600) == pytest.approx(stored, abs=1e-4)


def test_colours_and_round_limits():
    assert round_limits(np.linspace(6.13, 8.87, 100)) == (6, 9)
    assert round_limits([np.nan]) == (0, 1) and round_limits([35.0, 35.0]) == (34.5, 35.5)
    bar = colour_bar("vorticity", "", [-1e-5, 2.9e-5])
    assert (bar.low, bar.high) == (-3e-5, 3e-5) and (bar.colours == colour_map("curl")).all()
    assert colour_bar("sigma0 Potential density anomaly", "", [27, 28]).low == 27
    np.testing.assert_allclose(colour_map("Thermal_r"), colour_map("cmo.thermal")[::-1])
    with pytest.raises(vo.SettingError, match="Did you mean viridis"):
        colour_map("veridis")


def test_the_vorticity_of_values_on_an_irregular_meshs_faces(nc):
    from scipy.spatial import Delaunay

    points = np.random.default_rng(0).uniform([10, 50], [11, 51], (150, 2))
    corners = Delaunay(points).simplices
    lat, on = (
        np.radians(points[corners, 1].mean(axis=1)),
        {"units": "m/s", "mesh": "mesh", "location": "face"},
    )
    topology = {
        "cf_role": "mesh_topology",
        "node_coordinates": "lon lat",
        "face_node_connectivity": "corners",
    }
    path = nc(
        mesh=("", 0, topology),
        corners=("face three", corners.astype(np.int32)),
        lon=("node", points[:, 0], {"units": "degrees_east"}),
        lat=("node", points[:, 1], {"units": "degrees_north"}),
        u=("face", np.cos(lat), on | {"standard_name": "eastward_sea_water_velocity"}),
        v=("face", 0.0, on | {"standard_name": "northward_sea_water_velocity"}),
    )
    along = np.linspace(0.2, 0.8, 30)
    got = vo.read_field(path, "vorticity").sample(10 + along, 50 + along)
    np.testing.assert_allclose(got, 2 * np.sin(np.radians(50 + along)) / 6.385e6, rtol=5e-3)


@pytest.mark.parametrize(
    ("attrs", "comes_from"),
    [
        ({"long_name": "Mean wave direction (to)"}, 210),
        ({"long_name": "Mean wave direction, relative to true north"}, 30),
        ({"comment": "Oceanographic convention"}, 210),
        ({"long_name": "Mean wave direction, 90 is from east"}, 30),
        ({"comment": "Converted to degrees"}, 30),
        ({"long_name": "Mean wave direction, Cartesian convention"}, 240),
        ({"standard_name": "sea_surface_wave_from_direction", "long_name": "not where they are going"}, 30),
        ({"long_name": "Mean wave direction, anticlockwise"}, None),
    ],
)
def test_the_convention_of_a_wave_direction(nc, attrs, comes_from):
    path = nc(axes(), mwd=("lat lon", 30.0, {"units": "degree"} | attrs))
    if comes_from is None:
        with pytest.raises(vo.FileError, match="clockwise from north"):
            vo.read_field(path, "wave_direction")
    else:
        assert vo.read_field(path, "wave_direction").sample(10.5, 50.4) == pytest.approx(comes_from, abs=1e-3)


@pytest.mark.parametrize(
    ("unit", "stored", "found"),
    [("kg kg**-1", 0.035, 35), ("0.001", 35, 35), ("1.e-3", 35, 35), ("psu", 0.035, 0.035),
     ("0.0010", 35, 35), ("0/00", 35, 35), ("PSU-78", 35, 35),
     ("1", 0.035, "kg/kg or fresh"), ("0.1 psu", 350, "not convert"), ("(psu-35)/1000", 0, "not convert")],
)  # fmt: skip
def test_the_unit_of_a_salinity(nc, unit, stored, found):
    path = nc(axes(), salt=("lat lon", float(stored), {"units": unit}))
    if isinstance(found, str):
        with pytest.raises(vo.FileError, match=found):
            vo.read_field(path, "salinity").sample(10.5, 50.4)
    else:
        assert vo.read_field(path, "salinity").sample(10.5, 50.4) == pytest.approx(found)


@pytest.mark.parametrize(
    ("temperature", "salinity", "kinds"),
    [
        (("thetao_con", ""), ("so_abs", ""), ("conservative", "absolute")),
        (("temp", "at reference level"), ("salt", "conservative tracer"), ("potential", "practical")),
    ],
)  # fmt: skip
def test_a_kind_is_one_that_the_quantity_can_have(nc, temperature, salinity, kinds):
    water = {name: ("lat lon", 30.0, {"long_name": label}) for name, label in (temperature, salinity)}
    source = vo.read_field(nc(axes(), water), "sigma0").source
    assert (source.temperature_kind, source.salinity_kind) == kinds

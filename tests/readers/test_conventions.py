"""What CF lets a file say of its places, times and numbers is used, or refused by name."""

import json

import numpy as np
import pytest
import xarray
from numpy.testing import assert_allclose
from pyproj import CRS, Transformer

import vtk_ocean as vo
from tests.readers.writing import (
    ALONG_X,
    ALONG_Y,
    DEGREES_EAST,
    DEGREES_NORTH,
    EAST,
    LAT,
    LON,
    METRES,
    NORTH,
    SPEED,
    axes,
    current,
    field,
    flow,
    height,
    hours,
    seabed,
    top,
    turned,
)
from vtk_ocean.errors import FileError
from vtk_ocean.readers import open_bathymetry
from vtk_ocean.readers.cf.crs import crs_name

GRID, TIMED = "lat lon", "time lat lon"


def test_axis_says_which_dimension_is_x(nc):
    lon, lat = turned(30, 6, 7)
    numbers = {"m": ("m", np.arange(7), {"axis": "X"}), "n": ("n", np.arange(6), {"axis": "Y"})}
    places = {"lon": ("m n", lon.T, DEGREES_EAST), "lat": ("m n", lat.T, DEGREES_NORTH)}
    path = nc(numbers, places, u=("m n", 1.0, ALONG_X), v=("m n", 0.0, ALONG_Y))
    assert_allclose(top(path), np.exp(1j * np.radians(30)), atol=3e-3)


@pytest.mark.parametrize(
    ("since", "attrs", "start"),
    [
        ("1992-10-8 15:15:42.5 -6:00", {}, "1992-10-08T21:15:42.500000"),
        ("2020-01-01 00:00:00 +8", {}, "2019-12-31T16:00:00"),
        ("2020-01-01T00:00:00+0530", {}, "2019-12-31T18:30:00"),
        ("2020-01-01 00:00 UTC-3", {}, "2020-01-01T03:00:00"),
        ("2020-01-01 00:00:00 0:00", {}, "2020-01-01T00:00:00"),
        ("2020-01-01 12", {}, "2020-01-01T12:00:00"),
        ("2020-01-01 00:00:00", {"time_zone": "-05:00"}, "2020-01-01T05:00:00"),
        ("0001-02-30", {"calendar": "THIRTY_DAY_MONTHS"}, "0001-02-30T00:00:00"),
    ],
)
def test_zones_and_calendars(nc, since, attrs, start):
    path = nc(axes(), flow(dims=TIMED), hours(0, since=since, **attrs))
    assert field(path).timeline.start.isoformat() == start


@pytest.mark.parametrize(
    ("since", "attrs", "cause"),
    [
        ("2020-01-01", {"calendar": "martian"}, "calendar 'martian'"),
        ("2020-01-01", {"month_lengths": [34] * 12}, "month_lengths"),
        ("2020-01-01 00:00:00 EST", {}, "EST is no offset"),
    ],
)
def test_times_that_cannot_be_dated_are_refused(nc, since, attrs, cause):
    with pytest.raises(FileError, match=cause):
        field(nc(axes(), flow(dims=TIMED), hours(0, since=since, **attrs)))


def test_a_run_with_no_calendar_has_no_dates(nc):
    timeline = field(nc(axes(), flow(dims=TIMED), hours(0, 2, calendar="NO_CALENDAR"))).timeline
    assert (timeline.start, timeline.steps.tolist()) == (None, [0, 7200])


@pytest.mark.parametrize("lon", [LON, LON + np.array([0, 0.05, 0, 0, 0, 0])])
@pytest.mark.parametrize(
    "mapping", [CRS(4230).to_cf(), {"grid_mapping_name": "latitude_longitude", "epsg": 4230}]
)
def test_degrees_on_another_datum_are_moved(nc, lon, mapping):
    slope = 1000 * (lon - 10) + 1000 * (LAT[:, None] - 50)
    path = nc(axes(lon), flow(slope / 1000), crs=("", 0, mapping), z=(GRID, -1 - slope, METRES))
    place = Transformer.from_crs(4230, 4326, always_xy=True).transform(10.5, 50.3)
    assert height(seabed(path), *place) == pytest.approx(-801, abs=0.02)
    assert current(path, *place) == pytest.approx(0.8, abs=3e-4)


def test_a_sphere_is_no_datum(nc):
    mapping = {"grid_mapping_name": "latitude_longitude", "earth_radius": 6371229.0}
    assert open_bathymetry(nc(axes(), crs=("", 0, mapping), z=(GRID, -5.0, METRES))).crs == CRS(4326)


@pytest.mark.parametrize("pairs", ["wgs: lat lon utm: x y", "utm: x y wgs: lat lon"])
def test_the_long_form_pairs_each_mapping_with_its_coordinates(nc, pairs):
    x, y = 5e5 + 100 * np.arange(4), 6e6 + 100 * np.arange(3)
    lon, lat = Transformer.from_crs(32632, 4326, always_xy=True).transform(*np.meshgrid(x, y))
    path = nc(
        {"wgs": ("", 0, CRS(4326).to_cf()), "utm": ("", 0, CRS(32632).to_cf())},
        {"x": ("x", x, METRES), "y": ("y", y, METRES), "lon": ("y x", lon), "lat": ("y x", lat)},
        z=("y x", -5.0, METRES | {"grid_mapping": pairs}),
    )
    assert seabed(path).shape == (3, 4)


@pytest.mark.parametrize(
    ("kind", "attrs", "cause"),
    [
        ("rotated_latitude_longitude", {"units": "degrees"}, "rotated"),
        ("lambert_conformal_conic", METRES, "lambert"),
    ],
)
def test_a_mapping_without_its_parameters_is_refused(nc, kind, attrs, cause):
    places = {"x": ("x", LON, attrs), "y": ("y", LAT, attrs)}
    with pytest.raises(FileError, match=f"{cause}.*`source_crs`"):
        seabed(nc(places, crs=("", 0, {"grid_mapping_name": kind}), z=("y x", -5.0, METRES)))


@pytest.mark.parametrize(
    ("crs", "name"),
    [
        ("EPSG:28992", "Amersfoort / RD New"),
        ("+proj=utm +zone=33 +ellps=intl +towgs84=-87,-98,-121", "UTM zone 33N on International 1924"),
        ("+proj=longlat +ellps=bessel", "longitude and latitude on Bessel 1841"),
    ],
)
def test_a_crs_is_called_by_its_name(crs, name):
    assert crs_name(CRS(crs)).startswith(name)


@pytest.fixture
def deep(nc):
    depth = ("depth", [0.0, 1062], METRES | {"positive": "down"})
    with xarray.open_dataset(nc(axes(), flow([[[0.5]], [[0.1]]], dims=f"depth {GRID}"), depth=depth)) as file:
        return file.load()


def test_a_level_that_xarray_has_picked_keeps_its_depth(deep, tmp_path):
    picked = deep.sel(depth=1000, method="nearest")
    picked.to_netcdf(tmp_path / "picked.nc")
    for source in (picked, [picked.u, picked.v], tmp_path / "picked.nc"):
        assert_allclose(current(source, depth=[1062, 0]), [0.1, np.nan])


def test_scalar_coordinates_are_known_by_their_attributes(nc):
    listed = {"coordinates": "parking date"}
    opened = field(
        nc(
            axes(),
            parking=("", 1000.0, METRES | {"standard_name": "depth"}),
            date=("", 1.0, {"units": "days since 2020-01-01", "axis": "T"}),
            u=(GRID, 0.1, EAST | listed),
            v=(GRID, 0.0, NORTH | listed),
        )
    )
    assert (opened.read(0).depth.tolist(), opened.timeline.start.day) == ([1000], 2)


def test_the_tide_takes_no_depth_from_a_picked_level(deep):
    deep["zeta"] = deep.u.isel(depth=0, drop=True).assign_attrs(standard_name="sea_surface_height", units="m")
    assert vo.read_field(deep.isel(depth=1), "zeta").source.read(0).depth == [0]


def test_a_listed_axis_that_the_variable_lacks_is_no_level(nc):
    listed = {"coordinates": "s_rho"}
    s = ("s_rho", [-0.75, -0.25], {"standard_name": "ocean_s_coordinate_g2"})
    path = nc(axes(), s_rho=s, u=(GRID, 0.1, EAST | listed), v=(GRID, 0.0, NORTH | listed))
    assert field(path).read(0).depth == [0]


def test_another_variables_scalar_is_not_taken(nc):
    other = {"depth": ("", 200.0, METRES), "oxygen": (GRID, 1.0, {"coordinates": "depth"})}
    assert field(nc(axes(), flow(), other)).read(0).depth == [0]


def test_class_numbers_are_no_speeds(nc, command):
    classes = {"flag_values": [1, 2, 3]}
    path = nc(axes(), u=(TIMED, 2, EAST | classes), v=(TIMED, 1, NORTH | classes), z=(GRID, -5.0, METRES))
    with pytest.raises(FileError, match="class numbers"):
        vo.read_field(path, "u")
    with pytest.raises(FileError, match="class numbers"):
        field(path)
    summary = json.loads(command("info", path, "--json").out)
    assert summary["bathymetry"]["variable"] == "z"
    assert "class numbers" in summary["currents"]["not_read"]
    assert summary["fields"]["left_out"] == ["u: holds class numbers", "v: holds class numbers"]


WATER = METRES | {"standard_name": "sea_floor_depth_below_sea_surface"}


@pytest.mark.parametrize(
    "other",
    [
        {"bathymetry": (GRID, 20.0, METRES)},
        {"tide": (TIMED, [[[-4.0]], [[4.0]]], METRES | {"standard_name": "sea_surface_height"})},
    ],
)
def test_a_depth_that_holds_the_tide_is_not_the_seabed(nc, other):
    path = nc(axes(), hours(0, 1), other, water=(TIMED, [[[16.0]], [[24.0]]], WATER))
    assert_allclose(seabed(path).heights, -20)


def parts(kind, speed, dims):
    ways = (("u", "eastward", speed), ("v", "northward", 0.0))
    return {
        f"{half}_{kind}_velocity": (
            dims,
            value,
            SPEED | {"standard_name": f"{kind}_{way}_sea_water_velocity"},
        )
        for half, way, value in ways
    }


def test_a_baroclinic_current_is_added_to_its_mean_or_refused(nc):
    layers = (
        axes() | parts("baroclinic", [[[0.2]], [[-0.2]]], f"depth {GRID}") | {"depth": ("depth", [0.0, 9])}
    )
    assert_allclose(current(nc(layers, parts("barotropic", 0.5, GRID)), depth=[0, 9]), [0.7, 0.3], atol=1e-6)
    with pytest.raises(FileError, match="called baroclinic"):
        field(nc(layers))


def test_info_says_what_was_left_out_and_why(nc, command):
    bed = {"bathymetry": (GRID, 20.0, METRES), "water": (TIMED, 21.0, WATER)}
    out = command("info", nc(axes(), hours(0), flow(), parts("barotropic", 0.5, GRID), bed)).out
    out = " ".join(out.split())
    assert "holds the tide" in out
    assert "u_barotropic_velocity,v_barotropic_velocity: is a part of the current" in out


@pytest.mark.parametrize(
    ("lon", "lat", "place"),
    [
        ((LON, "degrees_west"), (LAT, "degrees"), (-10.2, 50.2)),
        ((-LON, "degrees_W"), (LAT, "degrees_south"), (-10.2, -50.2)),
    ],
)
def test_degrees_west_and_south(nc, lon, lat, place):
    given = {"lon": ("lon", lon[0], {"units": lon[1]}), "lat": ("lat", lat[0], {"units": lat[1]})}
    assert_allclose(current(nc(given, flow(LON - 10, LAT[:, None] - 50)), *place), 0.2 + 0.2j, rtol=1e-5)


@pytest.mark.parametrize(
    ("u", "v", "found"),
    [
        ("westward current", "current, positive south", -1 - 2j),
        ("West-east current component", "northward/southward current", 1 + 2j),
        ("alongshore current", "cross-shore current", "called alongshore"),
        ("eastward current at sea floor", "northward current at sea floor", "at the seabed"),
    ],
)
def test_a_label_that_changes_what_u_and_v_are(nc, u, v, found):
    path = nc(axes(), u=(GRID, 1.0, SPEED | {"long_name": u}), v=(GRID, 2.0, SPEED | {"long_name": v}))
    if isinstance(found, str):
        with pytest.raises(FileError, match=found):
            field(path)
        assert current(path, current_variables=("u", "v")) == 1 + 2j
    else:
        assert current(path) == found


@pytest.mark.parametrize("heights", [[1.0], [1.0, 5.0]])
def test_heights_above_the_seabed_are_no_depths(nc, heights):
    z = ("z", heights, METRES | {"positive": "up", "standard_name": "height_above_sea_floor"})
    with pytest.raises(FileError, match="heights above the seabed"):
        field(nc(axes(), flow(dims="z lat lon"), z=z))


def test_currents_that_are_flagged_as_bad_are_no_data(nc):
    table = {"flag_values": np.int8([1, 2, 4]), "flag_meanings": "good_data probably_good_data bad_data"}
    flags = np.int8([[[1, 1, 2, 4, 4, 1]], [[1, 1, 1, 1, 1, 4]]])
    u = (TIMED, 1.0, EAST | {"ancillary_variables": "QCflag, GDOP"})
    source = field(nc(axes(), hours(0, 1), flow(dims=TIMED), u=u, QCflag=(TIMED, flags, table)))
    for step in range(2):
        assert (np.isnan(source.read(step).components[1][0]) == (flags[step] == 4)).all()


@pytest.mark.parametrize(
    ("name", "attrs", "upward"),
    [
        ("w", {"long_name": "vertical velocity (positive down)"}, -0.5),
        ("w", {"positive": "Down"}, -0.5),
        ("w", {"standard_name": "upward_sea_water_velocity", "positive": "down"}, 0.5),
        ("w", {"long_name": "vertical velocity", "comment": "Positive downward"}, -0.5),
        ("w", {"long_name": "vertical velocity", "description": "Mean. Downwards is positive"}, -0.5),
        ("w", {"comment": "negative values indicate upwelling"}, -0.5),
        ("w", {"long_name": "Vertical velocity (down)"}, -0.5),
        ("w", {"long_name": "vertical velocity (negative downward)"}, 0.5),
        ("w", {"comment": "negative downward, positive upward"}, 0.5),
        ("w", {"comment": "On cell faces; depth is positive downward"}, 0.5),
        ("w", {"comment": "Integrated downward from the surface"}, 0.5),
        ("w", {"long_name": "upward velocity", "comment": "positive downward"}, 0.5),
        ("wt", {"long_name": "dia-surface velocity T-points"}, 0.5),
    ],
)
def test_the_sign_of_a_vertical_velocity(nc, name, attrs, upward):
    path = nc(axes(), {name: (GRID, 0.5, SPEED | attrs)})
    assert vo.read_field(path, "upward").sample(10.5, 50.4) == upward


def test_an_undeclared_fill_in_any_field(nc):
    path = nc(axes(), chl=(GRID, np.where(LON > 10.9, -9999.0, 2.0)))
    assert_allclose(vo.read_field(path, "chl").sample([10.85, 11.0], 50.4), [2.0, np.nan])


def test_the_extent_of_degrees_on_another_datum_is_in_wgs_84(nc):
    crs = ("", 0, {"grid_mapping_name": "latitude_longitude", "longitude_of_prime_meridian": 2.0})
    path = nc(axes(), crs=crs, elevation=(GRID, -50.0, METRES | {"grid_mapping": "crs"}))
    assert_allclose(open_bathymetry(path).grid.extent, (12, 13, 50, 50.8), atol=1e-6)


@pytest.mark.parametrize(
    "unit",
    ["log10({})", "lg(re 1 {})", "{} (log scale)", "{} @ 10", "{} from 10", "{}*10", "{} (x100)", "1/({})"],
)
def test_a_unit_that_is_no_plain_multiple_is_refused(nc, unit):
    cause = "logarithm|does not convert"
    with pytest.raises(FileError, match=cause):
        seabed(nc(axes(), elevation=(GRID, -2.0, {"units": unit.format("m")})))
    with pytest.raises(FileError, match=cause):
        current(nc(axes(), flow(), u=(GRID, 1.0, EAST | {"units": unit.format("m/s")})))
    with pytest.raises(FileError, match=r"depth is in|depth in .* Mend its units"):
        field(
            nc(axes(), flow(dims="depth lat lon"), depth=("depth", [1.0, 2.0], {"units": unit.format("m")}))
        )


def test_a_label_can_say_that_values_are_logarithms(nc):
    with pytest.raises(FileError, match="log10 of depth"):
        seabed(nc(axes(), depth=(GRID, 2.0, METRES | {"long_name": "log10 of depth"})))


@pytest.mark.parametrize("unit", ["degrees", "degrees_north", "radians"])
def test_a_colatitude_counts_from_the_north_pole(nc, unit):
    scale, lon_unit = (np.pi / 180, unit) if unit == "radians" else (1, "degrees_east")
    lat = ("lat", (90 - LAT) * scale, {"units": unit, "long_name": "Colatitude"})
    path = nc(
        {"lon": ("lon", LON * scale, {"units": lon_unit}), "lat": lat}, flow(LON - 10, LAT[:, None] - 50)
    )
    assert_allclose(current(path, 10.2, 50.3), 0.2 + 0.3j, rtol=1e-5)


def test_a_latitude_that_is_not_geodetic_is_refused(nc):
    with pytest.raises(FileError, match="geocentric latitude"):
        field(nc(axes(), flow(), lat=("lat", LAT, DEGREES_NORTH | {"long_name": "geocentric latitude"})))

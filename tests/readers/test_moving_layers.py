"""The true depths of layers: by CF's formulas, and from MOM6's, HYCOM's and NEMO's own variables."""

import numpy as np
import pytest
import xarray
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import vtk_ocean as vo
from tests.readers.test_coastal_models import column
from tests.readers.writing import (
    DEGREES_EAST,
    DEGREES_NORTH,
    METRES,
    SPEED,
    axes,
    current,
    field,
    flow,
    height,
    hours,
    seabed,
    turned,
    write,
)
from vtk_ocean.errors import FileError
from vtk_ocean.readers import open_files

GRID, LAYERS = "lat lon", "time k lat lon"
NAN = np.nan


def parametric(standard_name, values, **terms):
    """100 m of water under a tide of 2 m. No variable has a model's usual name."""
    own = "s" if "ocean_s_" in standard_name else "sigma"
    listed = " ".join(f"{term}: my_{term}" for term in ({"eta", "depth"} | terms.keys()))
    attrs = {"standard_name": standard_name, "formula_terms": listed + f" {own}: level" * (own not in terms)}
    variables = {f"my_{term}": ("k" * np.ndim(value), value) for term, value in terms.items()}
    variables |= {"my_eta": (f"time {GRID}", 2.0), "my_depth": (GRID, 100.0), "level": ("k", values, attrs)}
    return axes() | hours(0) | flow(dims=LAYERS) | variables


def song_haidvogel(s, a=5.0, b=0.4):
    return (1 - b) * np.sinh(a * s) / np.sinh(a) + b * (np.tanh(a * (s + 0.5)) / (2 * np.tanh(0.5 * a)) - 0.5)


S, C = np.array([-0.25, -0.75]), np.array([-0.1, -0.5])
DIVIDING = 0.5 * (20 + 40) + 0.5 * (20 - 40) * np.tanh(2 * 0.5 / (20 - 40) * (100 - 90))


@pytest.mark.parametrize(
    ("variables", "heights"),
    [
        (parametric("ocean_sigma_coordinate", S), 2 + S * 102),
        (
            parametric("ocean_s_coordinate", S, a=5.0, b=0.4, depth_c=20.0),
            2 * (1 + S) + 20 * S + 80 * song_haidvogel(S),
        ),
        (parametric("ocean_s_coordinate_g1", S, C=C, depth_c=20.0), (20 * S + 80 * C) * 1.02 + 2),
        (parametric("ocean_s_coordinate_g2", S, C=C, depth_c=20.0), 2 + 102 * (20 * S + 100 * C) / 120),
        (
            parametric(
                "ocean_sigma_z_coordinate",
                [-5.0, -15, -60, -200],
                sigma=[*S, NAN, NAN],
                zlev=[NAN, NAN, -60, -200],
                depth_c=20.0,
            ),
            [*(2 + S * 22), -60],
        ),
        (
            parametric(
                "ocean_sigma_z_coordinate",
                [1.0, 2, 3],
                sigma=[*S, 0],
                zlev=[0.0, 0, -60],
                depth_c=20.0,
                nsigma=2,
            ),
            [*(2 + S * 22), -60],
        ),
        (
            parametric(
                "ocean_double_sigma_coordinate", [0.5, 1.5], z1=20.0, z2=40.0, a=0.5, href=90.0, k_c=1
            ),
            2 - np.array([DIVIDING / 2, (DIVIDING + 100) / 2]),
        ),
    ],
)
def test_every_ocean_coordinate_of_appendix_d(nc, variables, heights):
    path = nc(variables)
    assert_allclose(column(path)[0], 2 - np.array(heights), rtol=1e-5)
    assert open_files(path, quiet=True).bathymetry.whole.heights.variable.name == "my_depth"


def test_an_unknown_formula_is_refused_though_its_axis_is_in_metres(nc):
    variables = parametric("ocean_new_coordinate", [5.0, 50])
    variables["level"][2].update(METRES, positive="down")
    with pytest.raises(FileError, match=r"ocean_new_coordinate.*not known"):
        field(nc(variables))
    true = {"zz": (LAYERS, [[[7.0]], [[70.0]]], METRES | {"standard_name": "depth"})}
    assert_allclose(column(nc(variables, true))[0], [7, 70])


def test_a_river_far_above_the_datum(nc):
    variables = parametric("ocean_sigma_coordinate", [-0.1, -0.5, -0.9])
    variables |= flow([[[0.9]], [[0.5]], [[0.1]]], dims=LAYERS)
    path = nc(variables, my_eta=(f"time {GRID}", 60.0), my_depth=(GRID, -50.0))
    assert_allclose(current(path, depth=[1, 3, 9]), [0.9, 0.7, 0.1], rtol=1e-5)


def test_a_deep_sigma_layer_that_was_picked_out_keeps_its_depth(nc):
    with xarray.open_dataset(nc(parametric("ocean_sigma_coordinate", [-0.05, -0.5, -0.9]))) as file:
        file = file.set_coords("level")
        assert [column(file.isel(k=k))[0] for k in range(3)] == pytest.approx([0, 51, 91.8])


def mom6(thickness, u, name="h", label="Layer z-rho"):
    thickness, dims = np.array(thickness, float), "time zl lat lon"
    nominal = METRES | {"long_name": label, "positive": "down"}
    interfaces = 1 - np.append(0, np.cumsum(thickness))
    stored = {
        "h": (dims, thickness[:, None, None], METRES | {"long_name": "Layer Thickness"}),
        "e": ("time zi lat lon", interfaces[:, None, None], METRES | {"long_name": "Interface Height"}),
    }
    levels = {
        "zl": ("zl", 5 + 10.0 * np.arange(len(u)), nominal),
        "zi": ("zi", 10.0 * np.arange(len(u) + 1), nominal),
    }
    return axes() | hours(0) | flow(np.reshape(u, (-1, 1, 1)), dims=dims) | levels | {name: stored.get(name)}


@settings(max_examples=20)
@given(st.lists(st.sampled_from([1e-3, 2.0, 30.0, 500.0]), min_size=2, max_size=5), st.sampled_from("he"))
def test_each_layer_that_has_water_is_at_its_middle(tmp_path_factory, thickness, name):
    thickness = np.array([*thickness, 10.0])
    middle, is_wet = np.cumsum(thickness) - thickness / 2, thickness > 1
    u = np.where(is_wet, middle / 2000, 3.0)  # a vanished layer may hold anything
    path = write(tmp_path_factory.mktemp("mom6") / "a.nc", mom6(thickness, u, name))
    assert_allclose(current(path, depth=middle[is_wet]), u[is_wet], atol=1e-5)
    assert current(path) == pytest.approx(u[is_wet][0])
    assert_allclose(current(path, depth=thickness.sum() + np.array([-0.1, 2])), [u[-1], NAN], atol=1e-5)


def test_a_models_only_layer_is_all_the_water(nc):
    for variables in (mom6([100], [1.0]), parametric("ocean_sigma_coordinate", [-0.5])):
        assert_allclose(current(nc(variables), depth=[0, 90]), 1)


def test_nominal_depths_are_refused_unless_they_are_z_star(nc):
    with pytest.raises(FileError, match=r"only nominal depths.*z-rho.*thicknesses"):
        field(nc(mom6([10, 390], [0.1, 0.2], "none")))
    assert_allclose(column(nc(mom6([10, 10], [0.1, 0.2], "none", "Layer pseudo-depth, -z*")))[0], [5, 15])


def test_thicknesses_in_a_file_of_their_own(nc):
    variables = mom6([10, 390], [0.1, 0.2])
    paths = [nc(variables, h=None), nc(variables, u=None, v=None)]
    assert open_files(paths).bathymetry is None
    assert_allclose(column(paths)[0], [5, 205])


def test_a_cut_of_layers_keeps_their_depths_or_is_refused(nc):
    with xarray.open_dataset(nc(mom6([10, 390, 100], [0.1, 0.2, 0.3], "e"))) as file:
        assert_allclose(column(file.isel(zl=[1, 2]))[0], [205, 450])
        assert_allclose(column(file.isel(zl=2))[0], [450])
        assert current(file.isel(zl=0), depth=0) == pytest.approx(0.1)
    with xarray.open_dataset(nc(mom6([10, 390, 100], [0.1, 0.2, 0.3]))) as file:
        for cut, cause in (([1, 2], "layers above have been cut out"), (2, "nominal")):
            with pytest.raises(FileError, match=cause):
                field(file.isel(zl=cut))


@pytest.mark.parametrize(
    "stored",
    [
        {"layer_thickness": ([4, 0, 36, NAN], METRES)},
        {"thknss": ([4 * 9806, 0, 36 * 9806, 0], {"units": "Pa"})},
        {"interface_depth": ([4, 4, 40, 40], METRES)},
    ],
)
def test_hycoms_own_layers(nc, stored):
    dims = "MT Layer lat lon"
    stored = {
        name: (dims, np.reshape(values, (-1, 1, 1)) * 1.0, attrs) for name, (values, attrs) in stored.items()
    }
    layer = ("Layer", [1, 2, 3, 4], {"units": "layer", "positive": "down", "axis": "Z"})
    path = nc(axes(), stored, flow(np.reshape([0.5, NAN, 0.1, NAN], (-1, 1, 1)), dims=dims), Layer=layer)
    assert_allclose(current(path, depth=[0, 12, 39, 42]), [0.5, 0.3, 0.1, NAN], rtol=1e-6)
    with xarray.open_dataset(path) as file:
        assert current(file.isel(Layer=[0])) == 0.5
        with pytest.raises(FileError, match="one level of Layer"):
            field(file.isel(Layer=[2]))


REFERENCE = 10 + 20.0 * np.arange(8)
BED = 30 + 10.0 * np.arange(7)  # along x


def nemo(point, values, **others):
    shift = {"u": (0, 0.5), "v": (0.5, 0), "t": (0, 0)}[point]
    (lon, lat), dims = turned(0, 6, 7, shift), f"time_counter depth{point} y x"
    name, attrs = {"u": ("uo", SPEED), "v": ("vo", SPEED), "t": ("thetao", {"units": "degC"})}[point]
    return {
        "nav_lon": ("y x", lon, DEGREES_EAST),
        "nav_lat": ("y x", lat, DEGREES_NORTH),
        f"depth{point}": (f"depth{point}", REFERENCE, METRES),
        name: (dims, values, attrs),
    } | {name: (dims, thickness, METRES) for name, thickness in others.items()}


def mesh_mask(thickness, wet, *names):
    lon, lat = turned(0, 6, 7)
    thickness, is_wet = np.broadcast_to(thickness, (8, 6, 7)), np.arange(8)[:, None, None] < wet
    variables = {
        "e3t_0": ("t z y x", thickness),
        "gdept_0": ("t z y x", np.cumsum(thickness, axis=0) - thickness / 2),
        "tmask": ("t z y x", is_wet * np.ones((8, 6, 7), np.int8)),
        "mbathy": ("t y x", wet),
        "bottom_level": ("t y x", wet),
        "e3t_1d": ("t z", np.full(8, 20.0)),
        "e3t_ps": ("t y x", 5.0),
    }
    places = {"glamt": ("t y x", lon), "gphit": ("t y x", lat), "gdept_1d": ("t z", REFERENCE)}
    return places | {name: variables[name] for name in names}


SHEARED = np.append(np.linspace(0.7, 0.1, 7), 0)[:, None, None]  # NEMO's last level is always dry


@pytest.mark.parametrize("names", [(), ("gdept_0", "tmask"), ("e3t_0", "tmask")])
def test_nemos_s_levels(nc, names):
    paths = [nc(nemo("u", SHEARED, **({} if names else {"e3u": (BED + 5) / 7}))), nc(nemo("v", 0.0))]
    paths += [nc(mesh_mask(BED / 7, 7, *names))] * bool(names)
    lon, lat = (along[3, 4] for along in turned(0, 6, 7))  # 70 m deep
    assert_allclose(current(paths, lon, lat, depth=[5, 35, 65, 100]), [0.7, 0.4, 0.1, NAN], atol=1e-4)


def test_nemos_temperature_on_some_of_its_s_levels(nc):
    with xarray.open_dataset(nc(nemo("t", 10 * SHEARED))) as file:
        sources = [file.isel(deptht=slice(2, 5)), nc(mesh_mask(BED / 7, 7, "e3t_0", "tmask"))]
        water = vo.read_field(sources, "temperature")
        assert water.sample(*(along[3, 4] for along in turned(0, 6, 7)), depth=35.0) == pytest.approx(
            4, abs=1e-3
        )


def test_nemos_levels_on_a_flat_bed_are_told_by_their_thicknesses(nc):
    def files(thickness):
        reference = ("depthu", 10 + 100.0 * np.arange(8), METRES)
        return [nc(nemo("u", 1.0, e3u=thickness), depthu=reference), nc(nemo("v", 0.0))]

    assert_allclose(column(files(20.0))[0], REFERENCE)
    with pytest.raises(FileError, match="s-levels or some levels have been cut out"):
        field(files(20.0 + np.arange(8)[:, None, None]))


def test_a_critical_depth_may_differ_from_node_to_node(nc):
    variables = parametric("ocean_s_coordinate_g2", S, C=C, depth_c=0.0)
    path = nc(variables, my_depth_c=(GRID, np.linspace(0, 20, 6)))
    assert_allclose(column(path)[0], -102 * (20 * S + 100 * C) / 120, rtol=1e-5)


def test_nemos_z_levels_stay_fixed(nc):
    wet = np.arange(7) + 1
    thickness = np.where(np.arange(8)[:, None, None] - wet == -1, 5.0, 20.0)  # with partial cells
    paths = [
        nc(nemo("u", 1.0)),
        nc(nemo("v", 0.0)),
        nc(mesh_mask(thickness, wet, "e3t_0", "tmask")),
    ]
    levels = field(paths).read(0)
    assert_allclose(levels.depth, REFERENCE)
    assert np.isfinite(levels.components[0]).sum(axis=0)[0].tolist() == wet.tolist()


@pytest.mark.parametrize(
    ("names", "depth"),
    [
        (("e3t_0", "tmask"), 36),
        (("e3t_0", "mbathy", "tmask"), 36),
        (("e3t_0", "bottom_level"), 36),
        (("e3t_1d", "e3t_ps", "mbathy"), 45),
    ],
)
def test_a_seabed_from_nemos_grid_file(nc, names, depth):
    dem, (lon, lat) = seabed(nc(mesh_mask(12.0, np.arange(7), *names))), turned(0, 6, 7)
    assert height(dem, lon[2, 3], lat[2, 3]) == pytest.approx(-depth, abs=1e-3)
    assert height(dem, lon[2, 0], lat[2, 0]) > 0


def test_the_deepest_layers_of_lake_erie_are_deep(real_files):
    levels = field(real_files / "noaa_leofs_fvcom.nc").read(0)
    assert_allclose(np.median(levels.depth / levels.floor, axis=1), [0.925, 0.975], atol=1e-3)


def nemo_without_thicknesses(nc, wet, levels=slice(None)):
    """12 levels to 1,150 m, of which the first `wet` have water. The last is always dry."""
    values = (np.arange(12)[:, None, None] < wet * np.ones((20, 24)))[levels] * 0.25
    depths = (50 + 100.0 * np.arange(12))[levels]
    return [
        nc(
            nav_lon=("y x", turned(0, 20, 24, shift)[0], DEGREES_EAST),
            nav_lat=("y x", turned(0, 20, 24, shift)[1], DEGREES_NORTH),
            **{dim: (dim, depths, METRES), name: (f"time_counter {dim} y x", values, SPEED)},
        )
        for name, dim, shift in (("uo", "depthu", (0, 0.5)), ("vo", "depthv", (0.5, 0)))
    ]


OFFSHORE = np.clip(np.add.outer(np.arange(20), np.arange(24)) - 15, 0, 11)  # cells from a coast


@pytest.mark.parametrize(
    ("wet", "levels", "sign"),
    [
        (11 * (OFFSHORE > 0), slice(None), "1050 m has water all along the coast"),
        (11 * (OFFSHORE > 0), slice(10), "950 m has water all along the coast"),
        (11, slice(None), "1050 m has water everywhere"),
    ],
)
def test_nemos_s_levels_with_no_thicknesses_are_refused(nc, wet, levels, sign):
    with pytest.raises(FileError, match=f"s-levels.*{sign}.*mesh_mask"):
        field(nemo_without_thicknesses(nc, wet, levels))


def test_nemos_bathymetry_file_tells_a_few_s_levels_from_z_levels(nc):
    def files(depth):
        return [*nemo_without_thicknesses(nc, 11, slice(3)), nc(Bathymetry=("y x", np.full((20, 24), depth)))]

    assert_allclose(field(files(2000.0)).read(0).depth, [50, 150, 250])
    with pytest.raises(FileError, match="250 m has water where Bathymetry is far shallower"):
        field(files(30.0))


@pytest.mark.parametrize("levels", [slice(None), slice(10), slice(2)])
def test_nemos_z_levels_need_no_thicknesses(nc, levels):
    assert field(nemo_without_thicknesses(nc, OFFSHORE, levels)).read(0).depth[1] == 150


def test_nemos_idealised_basin_is_taken_to_be_flat(nc):
    source = field(nemo_without_thicknesses(nc, np.pad(np.full((18, 22), 11), 1)))
    assert source.read(0).depth[1] == 150
    assert any("flat bed" in sentence for sentence in source.report.assumed)


def test_nemos_thicknesses_under_its_seabed_are_no_water(nc):
    """Under a steep slope, its hybrid levels run into the seabed."""
    u = np.where(np.arange(8) < 4, 0.5, 0)[:, None, None]
    paths = [nc(nemo("u", u, e3u=(BED + 5) / 7)), nc(nemo("v", 0.0))]
    lon, lat = (along[3, 4] for along in turned(0, 6, 7))  # four layers of 10 m
    assert_allclose(current(paths, lon, lat, depth=[39, 55]), [0.5, NAN], atol=1e-4)

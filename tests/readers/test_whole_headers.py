"""Models' files with the names, attributes and padding that their source gives them, and their by-products.

Each builder names the routine that writes its layout.
"""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pyproj import Transformer

import vtk_ocean as vo
from tests.readers.test_coastal_models import ALTITUDE, LAYERS, NODES, TURN, dflow, schism_mesh
from tests.readers.test_meshes import LAT, LON, TRIANGLES
from tests.readers.writing import (
    DEGREES_EAST,
    DEGREES_NORTH,
    EAST,
    METRES,
    NORTH,
    SPEED,
    current,
    field,
    height,
    hours,
    seabed,
    turned,
)
from vtk_ocean.errors import FileError
from vtk_ocean.readers import open_files

NAN = np.nan
UNWRITTEN = 9.969209968386869e36


def scalar(sources, name, lon, lat, depth, **settings):
    return vo.read_field(sources, name, **settings).sample(lon, lat, depth=depth)


def called(long_name, units="", **attrs):
    return {"long_name": long_name, **({"units": units} if units else {}), **attrs}


def delft3d(is_spherical, has_z_layers, count=3):
    """wrimap.f90 and wrtmap.f90. 9 m of water under a tide of 1 m, with dummy rows and a corner of land."""
    lon, lat = (along.T for along in turned(30, 8, 9))
    corner_lon, corner_lat = (along.T for along in turned(30, 8, 9, (0.5, 0.5)))
    kinds = [{"standard_name": "longitude"} | DEGREES_EAST, {"standard_name": "latitude"} | DEGREES_NORTH]
    if not is_spherical:
        to_map = Transformer.from_crs(4326, 32632, always_xy=True).transform
        (lon, lat), (corner_lon, corner_lat) = to_map(lon, lat), to_map(corner_lon, corner_lat)
        kinds = [METRES | {"standard_name": f"projection_{axis}_coordinate"} for axis in "xy"]
    wet = np.pad(np.ones((7, 6), int), 1)
    wet[:3, :3] = 0
    open_u, open_v = wet * np.roll(wet, -1, 0), wet * np.roll(wet, -1, 1)
    has_corner = (wet + np.roll(wet, -1, 0) + np.roll(wet, -1, 1) + np.roll(wet, (-1, -1), (0, 1))) > 0
    topology = {"cf_role": "grid_topology", "node_dimensions": "MC NC", "topology_dimension": 2}
    topology |= {"face_dimensions": "M:MC (padding: low) N:NC (padding: low)"}
    topology |= {"face_coordinates": "XZ YZ", "node_coordinates": "XCOR YCOR"}
    centre = {"coordinates": "XZ YZ", "grid": "grid", "location": "face"}
    layered = np.array([0.6, 0.4, 0.2])[:count, None, None]
    if has_z_layers:  # from the bed up, and -999 under it
        layered, missing = layered[::-1], np.array([-999, 0, 0])[:, None, None]
        up = called("Vertical coordinates of layer centres", "m", positive="up")
        levels = {"ZK_LYR": ("K_LYR", [-12.0, -6.5, -1.5], up), "ZK": ("K_INTF", [-15.0, -9, -4, 1], up)}
    else:
        terms = {"formula_terms": "sigma: SIG_LYR eta: S1 depth: DPS0"}
        sigma = [-0.25, -0.75, -0.95] if count > 1 else [-0.5]
        levels, missing = (
            {"SIG_LYR": ("SIG_LYR", sigma, terms | {"standard_name": "ocean_sigma_coordinate"})},
            0,
        )

    def stored(values):
        return np.where(missing, missing, values)

    each, bottom = "time KMAXOUT_RESTR", "Initial bottom depth {}(positive down)"
    names = np.array([list("Salinity".ljust(20)), list("Temperature".ljust(20))], "S1")
    constituents = np.array([stored(wet * (30 + layered)), stored(wet * (8 + layered))])
    return levels | {
        "grid": ("", 0, topology),
        "XCOR": ("MC NC", np.where(has_corner, corner_lon, -999.999), kinds[0]),
        "YCOR": ("MC NC", np.where(has_corner, corner_lat, -999.999), kinds[1]),
        "XZ": ("M N", lon * wet, kinds[0]),
        "YZ": ("M N", lat * wet, kinds[1]),
        "ALFAS": ("M N", 30.0, called("Orientation ksi-axis w.r.t. pos.x-axis", "arc_degrees", **centre)),
        "KCS": ("M N", wet, called("Non-active/active water-level point", "1", **centre)),
        "KCU": ("MC N", open_u, called("Mask array for U-velocity points", "1")),
        "KCV": ("M NC", open_v, called("Mask array for V-velocity points", "1")),
        "DP0": ("MC NC", 9.0 * has_corner, called(bottom.format(""), "m")),
        "DPS0": ("M N", 9.0 * wet, called(bottom.format("at zeta points "), "m", **centre)),
        "DPU0": ("MC N", 9.0 * open_u, called(bottom.format("at u points "), "m")),
        "NAMCON": ("LSTSCI strlen20", names, called("Name of constituent quantity")),
        "KMAXOUT_RESTR": (
            "KMAXOUT_RESTR",
            np.arange(count),
            called("User selected output layer centres", "1", compress=next(iter(levels))),
        ),
        "S1": ("time M N", 1.0 * wet, called("Water-level in zeta point", "m", **centre)),
        "KFU": ("time MC N", open_u, called("Non-active/active in U-point", "1")),
        "U1": (f"{each} MC N", stored(layered * open_u), called("U-velocity per layer in U-point", "m/s")),
        "V1": (
            f"{each} M NC",
            stored(0 * layered * open_v),
            called("V-velocity per layer in V-point", "m/s"),
        ),
        "W": (
            "time KMAXOUT M N",
            np.ones((count + 1, 1, 1)),
            called("W-omega per layer in zeta point", "m/s"),
        ),
        "WPHY": (f"{each} M N", stored(layered / 100), called("W-velocity per layer in zeta point", "m/s")),
        "R1": (
            "time LSTSCI KMAXOUT_RESTR M N",
            constituents,
            called("Concentrations per layer in zeta point", "1", **centre),
        ),
        "UMNLDF": ("time MC N", 0.0, called("Filtered U-velocity", "m/s")),
        "VMNLDF": ("time M NC", 0.0, called("Filtered V-velocity", "m/s")),
    }


@pytest.mark.parametrize(("is_spherical", "has_z_layers"), [(True, False), (False, False), (False, True)])
def test_delft3d_flow(nc, is_spherical, has_z_layers):
    path, (lon, lat) = nc(hours(0), delft3d(is_spherical, has_z_layers)), turned(30, 8, 9)
    crs, place = {} if is_spherical else {"current_crs": "EPSG:32632"}, (lon[4, 5], lat[4, 5])
    assert_allclose(current(path, *place, [2.5, 7.5, 12], **crs), np.array([0.6, 0.4, NAN]) * TURN, atol=5e-3)
    assert np.isnan(current(path, lon[1, 1], lat[1, 1], **crs))
    for name, values in {"temperature": [8.6, 8.4], "salinity": [30.6, 30.4], "upward": [6e-3, 4e-3]}.items():
        assert_allclose(scalar(path, name, *place, [2.5, 7.5], **crs), values, rtol=1e-4)
    dem = seabed(path, **({} if is_spherical else {"source_crs": "EPSG:32632"}))
    assert height(dem, *place) == pytest.approx(-9, abs=1e-3)


def test_delft3d_flow_with_one_layer(nc):
    path, (lon, lat) = nc(hours(0), delft3d(True, False, count=1)), turned(30, 8, 9)
    assert_allclose(current(path, lon[4, 5], lat[4, 5], [0, 8]), 0.6 * TURN, atol=5e-3)


def mitgcm(is_curvilinear):
    """pkg/mnc's state, diagnostics and grid. The sea is 100 m deep, and 30 m in the east, beside land."""
    degrees = 30 * is_curvilinear
    (lon, lat), corners = turned(degrees, 6, 8), turned(degrees, 7, 9, (-0.5, -0.5))
    values = {"X": lon[0], "Y": lat[:, 0], "Xp1": corners[0][0], "Yp1": corners[1][:, 0]}
    axes = {
        dim: (dim, np.arange(len(along)) + 1.0, called(f"{'ij'[dim[0] == 'Y']}-index of cell", "none"))
        if is_curvilinear
        else (dim, along, DEGREES_EAST if dim[0] == "X" else DEGREES_NORTH)
        for dim, along in values.items()
    }
    levels = {
        "Z": ("Z", [-5.0, -20, -65], called("vertical coordinate of cell center", "meters", positive="up"))
    }
    depth = np.tile([100.0, 100, 100, 100, 30, 30, 0, 0], (6, 1))
    wet = 1.0 * (np.array([5, 20, 65])[:, None, None] < depth)
    u = (
        np.pad(wet, ((0, 0), (0, 0), (1, 0)))
        * np.pad(wet, ((0, 0), (0, 0), (0, 1)))
        * [[[0.3]], [[0.2]], [[0.1]]]
    )
    time = {
        "T": ("T", [0.0, 60], called("model_time", "s")),
        "iter": ("T", [0, 1], called("iteration_count")),
    }
    state = {
        "U": ("T Z Y Xp1", u, SPEED | {"coordinates": "XU YU RC iter"}),
        "V": ("T Z Yp1 X", 0.0, SPEED | {"coordinates": "XV YV RC iter"}),
        "Temp": ("T Z Y X", 8 * wet, called("potential_temperature", "degC", coordinates="XC YC RC iter")),
        "Eta": ("T Y X", 0.0, called("free-surface_r-anomaly", "m")),
    }
    diagnostics = {
        "diag_levels": ("Zmd000002", [1.0, 3], {"description": "Idicies of vertical levels"}),
        "UVEL": ("T Zmd000002 Y Xp1", u[::2], SPEED | {"description": "Zonal Component of Velocity (m/s)"}),
        "VVEL": ("T Zmd000002 Yp1 X", 0.0, SPEED | {"description": "Meridional Component of Velocity (m/s)"}),
    }
    grid = {
        "RC": ("Z", levels["Z"][1], METRES | {"description": "R coordinate of cell center"}),
        "XC": (
            "Y X",
            lon,
            {"description": "X coordinate of cell center (T-P point)", "units": "degree_east"},
        ),
        "YC": (
            "Y X",
            lat,
            {"description": "Y coordinate of cell center (T-P point)", "units": "degree_north"},
        ),
        "XG": ("Yp1 Xp1", corners[0], {"units": "degree_east"}),
        "YG": ("Yp1 Xp1", corners[1], {"units": "degree_north"}),
        "dxC": ("Y Xp1", 700.0, {"description": "x cell center separation"}),
        "R_low": ("Y X", -depth, {"description": "base of fluid in r-units"}),
        "Depth": ("Y X", depth, {"description": "fluid thickness in r coordinates (at rest)"}),
        "HFacC": ("Z Y X", wet, {"description": "vertical fraction of open cell at cell center"}),
    }
    return axes | time | levels | state, axes | time | diagnostics, axes | levels | grid, (lon, lat)


@pytest.mark.parametrize("is_curvilinear", [False, True])
def test_mitgcms_own_netcdf(nc, is_curvilinear):
    *files, (lon, lat) = mitgcm(is_curvilinear)
    state, diagnostics, grid = (nc(each, attrs={"MITgcm_version": "checkpoint68i"}) for each in files)
    deep, shallow, land = ((lon[3, i], lat[3, i]) for i in (2, 4, 6))
    turn = TURN if is_curvilinear else 1
    assert_allclose(current([state, grid], *deep, [5, 20, 65]), np.array([0.3, 0.2, 0.1]) * turn, atol=2e-3)
    assert_allclose(current([diagnostics, grid], *deep, [5, 65]), np.array([0.3, 0.1]) * turn, atol=2e-3)
    assert_allclose(scalar([state, grid], "temperature", *shallow, [5, 65]), [8, NAN], rtol=1e-6)
    dem = open_files([state, grid], quiet=True).bathymetry.window()
    assert height(dem, *deep) == pytest.approx(-100, abs=0.01)
    assert height(dem, *land) > 0
    with pytest.raises(FileError, match=r"(?i)name (the|that) file"):
        field(diagnostics)


@pytest.mark.parametrize("is_baroclinic", [False, True])
def test_hycoms_layers_by_density(nc, is_baroclinic):
    """archv2data2d.f and horout_nc.f. The third layer is empty, and the last lies on the seabed."""
    (lon, lat), void = turned(30, 6, 7), np.float32(2.0**100)

    def layers(*values, **attrs):
        stored = np.nan_to_num(np.float32(values), nan=void)[:, None, None]
        return "MT Layer Y X", stored, attrs | {"coordinates": "Longitude Latitude Date", "_FillValue": void}

    def flat(value, standard_name, long_name, units="m/s"):
        return "MT Y X", value, called(long_name, units, standard_name=standard_name)

    part, name = ("baroclinic_", "baroclinic_velocity") if is_baroclinic else ("", "velocity")
    u = np.array([0.5, 0.3, 0.9, 0.1, NAN]) - 0.05 * is_baroclinic
    path = nc(
        {
            "MT": ("MT", [43464.25], called("time", "days since 1900-12-31 00:00:00", axis="T")),
            "Date": ("MT", [20191231.25], called("date", "day as %Y%m%d.%f")),
            "Layer": ("Layer", [17.0, 18, 19, 20, 21], {"units": "SigmaTheta", "axis": "Z"}),
            "Y": ("Y", np.arange(1, 7), {"point_spacing": "even", "axis": "Y"}),
            "X": ("X", np.arange(1, 8), {"point_spacing": "even", "axis": "X"}),
            "Longitude": ("Y X", lon, DEGREES_EAST),
            "Latitude": ("Y X", lat, DEGREES_NORTH),
            "ssh": flat(0.4, "sea_surface_elevation", " sea surf. height ", "m"),
            "mixed_layer_thickness": flat(9.0, "ocean_mixed_layer_thickness", "mix.layr.thickness", "m"),
            "mixed_layer_u_velocity": flat(0.4, "", "mix.l. u-velocity"),
            "mixed_layer_v_velocity": flat(0.4, "", " mixl. v-velocity"),
            "u_barotropic_velocity": flat(0.05, "barotropic_eastward_sea_water_velocity", " baro. u-vel. "),
            "v_barotropic_velocity": flat(0.0, "barotropic_northward_sea_water_velocity", " baro. v-vel. "),
            f"u_{name}": layers(*u, **EAST | {"standard_name": part + EAST["standard_name"], "units": "m/s"}),
            f"v_{name}": layers(*0 * u, standard_name=part + NORTH["standard_name"], units="m/s"),
            "layer_thickness": layers(4, 16, 0, 80, 0, **called(" thknss ", "m")),
            "layer_temperature": layers(
                9, 8, 0, 5, NAN, standard_name="sea_water_potential_temperature", units="degC"
            ),
        }
    )
    place, depths = (lon[3, 3], lat[3, 3]), [2, 12, 36, 60, 99, 104]
    assert_allclose(current(path, *place, depths), [0.5, 0.3, 0.2, 0.1, 0.1, NAN], rtol=1e-5)
    assert_allclose(scalar(path, "temperature", *place, depths), [9, 8, 6.5, 5, 5, NAN], rtol=1e-5)
    assert field(path).timeline.start.isoformat() == "2019-12-31T06:00:00"


def test_dflows_sigma_over_z_layers(nc):
    """io_ugrid.F90. Each list of levels is unwritten where the other applies."""
    terms = "sigma: mesh2d_layer_sigma eta: mesh2d_s1 depth: mesh2d_bldepth depth_c: mesh2d_sigmazdepth"
    both = {"standard_name": "ocean_sigma_z_coordinate", "formula_terms": f"{terms} zlev: mesh2d_layer_z"}
    transition = {"standard_name": "Transition depth from sigma above to z below", "positive": "down"}
    upward = SPEED | {"standard_name": "upward_sea_water_velocity"}
    path = nc(
        dflow([NAN, 0.1, 0.2, 0.3]),
        mesh2d_sigmazdepth=("", 10.0, METRES | transition),
        mesh2d_layer_sigma=(
            "nLayers",
            [UNWRITTEN, UNWRITTEN, -0.75, -0.25],
            {"standard_name": "ocean_sigma_coordinate"},
        ),
        mesh2d_layer_z=("nLayers", [-25, -15, UNWRITTEN, UNWRITTEN], ALTITUDE),
        mesh2d_layer_sigma_z=("nLayers", [-25, -15, -7.5, -2.5], both | METRES),
        mesh2d_ucz=("time face nLayers", [NAN, 0.01, 0.02, 0.03], upward),
        mesh2d_ww1=("time face nInterfaces", np.zeros(5), upward),
    )
    depths = [3, 9, 17, 21.5, 23]
    assert_allclose(current(path, 10.5, 50.5, depths), [0.3, 0.2, 0.1, 0.1, NAN], rtol=1e-5)
    assert_allclose(scalar(path, "upward", 10.5, 50.5, depths[:3]), [0.03, 0.02, 0.01], rtol=1e-5)


def test_schisms_values_in_its_prisms_lie_between_its_levels(nc):
    """scribe_io.F90. Each is numbered as the level above it, and the lowest repeats."""
    heights = np.tile([UNWRITTEN, -20, -8, 0], (121, 1))
    paths = [
        nc(hours(0), schism_mesh(-1), elevation=(f"time {NODES}", 0.0, {"i23d": 1})),
        nc(hours(0), zCoordinates=(f"time {LAYERS}", heights, {"i23d": 2})),
        nc(
            hours(0),
            temperatureAtElement=(
                "time nSCHISM_hgrid_face nSCHISM_vgrid_layers",
                np.tile([5.0, 5, 5, 9], (200, 1)),
                {"i23d": 6},
            ),
        ),
    ]
    assert_allclose(scalar(paths, "temperature", 10.5, 50.5, [4, 9, 14, 19]), [9, 7, 5, 5], rtol=1e-5)


def test_fvcoms_true_mean_over_depth(nc):
    """mod_ncdio.F, built with PROJ and run in metres."""
    mesh = {"x": ("node", 3e5 + 1e4 * (LON - 10), METRES), "y": ("node", 7.8e6 + 1e4 * (LAT - 50), METRES)}
    means = {
        name: ("time nele", value, called(f"Vertically Averaged {words}", "meters s-1"))
        for name, value, words in (
            ("ua", 1.0, "x-velocity"),
            ("va", 0.0, "y-velocity"),
            ("ua_EAST", 0.3, "Eastward Velocity"),
            ("va_NORTH", 0.4, "Northward Velocity"),
        )
    }
    attrs = {"CoordinateSystem": "Cartesian", "CoordinateProjection": "init=epsg:32633"}
    path = nc(hours(0), mesh, means, nv=("three nele", TRIANGLES.T + 1), attrs=attrs)
    place = Transformer.from_crs(32633, 4326, always_xy=True).transform(3.05e5, 7.805e6)
    assert current(path, *place, depth=5) == pytest.approx(0.3 + 0.4j, abs=1e-5)

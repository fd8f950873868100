"""Logs and trajectories in NetCDF, Parquet and xarray. Each file is laid out as its specification says."""

import json

import numpy as np
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st
from pyproj import Transformer

import vtk_ocean as vo
from vtk_ocean.readers import open_files

HOURS = {"units": "hours since 2020-01-01", "standard_name": "time"}
LON, LAT = {"standard_name": "longitude"}, {"units": "degrees_north"}
NAN = np.nan


@pytest.fixture
def saved(tmp_path):
    def save(variables, name="log.nc", **attrs):
        xr.Dataset(variables, attrs=attrs).to_netcdf(tmp_path / name)
        return tmp_path / name

    return save


def dive(count=5, dim="obs", **others):
    """An hour to a row. Each of the others is values, or values and attributes."""
    rows = np.arange(count, dtype=float)
    columns = {"time": (rows, HOURS), "lon": 4 + rows / 100, "lat": np.full(count, 60.0)} | others
    return {name: (dim, *each) if isinstance(each, tuple) else (dim, each) for name, each in columns.items()}


def laid_out(layout, counts):
    """Track k has counts[k] rows, from the hour k on, at lon = k + row / 100 and depth = 10 row."""
    owner, row = np.repeat(range(len(counts)), counts), np.concatenate([np.arange(n) for n in counts])
    columns = {
        "t": (owner + row + 0.0, HOURS),
        "x": (owner + row / 100, LON),
        "y": (np.full(len(row), 60.0), LAT),
        "z": (-10.0 * row, {"positive": "up", "units": "m"}),
    }
    ids = {"id": ("trajectory", [f"auv{9 - k}" for k in range(len(counts))], {"cf_role": "trajectory_id"})}
    if layout == "contiguous":
        ids["n"] = ("trajectory", counts, {"sample_dimension": "obs"})
        return ids | {name: ("obs", *each) for name, each in columns.items()}
    if layout == "indexed":
        order = np.argsort(owner + row, kind="stable")
        ids["i"] = ("obs", owner[order], {"instance_dimension": "trajectory"})
        return ids | {name: ("obs", values[order], attrs) for name, (values, attrs) in columns.items()}
    place = owner + row if layout == "orthogonal" else row
    for name, (values, attrs) in columns.items():
        table = np.full((len(counts), place.max() + 1), NAN)
        table[owner, place] = values
        ids[name] = (
            (("obs", "trajectory"), table.T, attrs)
            if layout == "turned"
            else (("trajectory", "obs"), table, attrs)
        )
    return ids | ({"t": ("obs", np.arange(place.max() + 1.0), HOURS)} if layout == "orthogonal" else {})


@settings(max_examples=25)
@given(
    st.sampled_from(["contiguous", "indexed", "orthogonal", "incomplete", "turned"]),
    st.lists(st.integers(1, 5), min_size=1, max_size=4),
)
def test_every_layout_gives_the_same_tracks(layout, counts):
    tracks = vo.read_tracks(xr.Dataset(laid_out(layout, counts), attrs={"featureType": "trajectory"}))
    assert [track.row_count for track in tracks] == counts
    for k, track in enumerate(tracks):
        rows = np.arange(counts[k])
        assert (track.name, track.dates()[0]) == (f"auv{9 - k}", f"2020-01-01T0{k}:00:00.000Z")
        np.testing.assert_allclose(
            [track.time, track.lon, track.depth], [3600 * rows, k + rows / 100, 10 * rows]
        )


def test_profiles_along_trajectories_in_nested_ragged_arrays(saved):
    path = saved(
        {
            "trajectory": ("trajectory", np.array([b"ru1", b"ru22"]), {"cf_role": "trajectory_id"}),
            "owner": ("profile", [0, 1, 0], {"instance_dimension": "trajectory"}),
            "size": ("profile", [2, 1, 2], {"sample_dimension": "obs"}),
            **dive(3, "profile"),
            "depth": ("obs", [1.0, 2, 7, 4, 3]),
        },
        featureType="trajectoryProfile",
    )
    first, second = vo.read_tracks(path)
    assert (first.name, first.depth.tolist(), first.time.tolist()) == (
        "ru1",
        [1, 2, 4, 3],
        [0, 0, 7200, 7200],
    )
    assert (second.name, second.lon.tolist()) == ("ru22", [4.01])


def test_profiles_along_a_trajectory_on_common_levels(saved):
    water = {"depth": ("z", [5.0, 10.0]), "temp": (("profile", "z"), [[9.0, 8], [7, 6]])}
    (track,) = vo.read_tracks(saved(dive(2, "profile") | water, featureType="trajectoryProfile"))
    assert (track["temperature"].tolist(), track.depth.tolist()) == ([9, 8, 7, 6], [5, 10, 5, 10])


def test_a_gliders_profile_files_make_one_track_and_other_gliders_do_not_join(saved):
    def profile(number, name):
        variables = dive(3, "time", depth=[1.0, 20, 40], temperature=[9.0, 8, 7 - number])
        variables["time"] = ("time", np.arange(3.0) + 3 * number, HOURS)
        variables["trajectory"] = ((), np.bytes_(name), {"cf_role": "trajectory_id"})
        return saved(variables | {"profile_id": ((), number)}, f"{name}{number}.nc")

    one, other = vo.read_tracks(
        [profile(2, "ru29"), profile(0, "sp11"), profile(0, "ru29"), profile(1, "ru29")]
    )
    assert (one.name, one.platform, other.name) == ("ru29", "glider", "sp11")
    assert one["temperature"][2::3].tolist() == [7, 6, 5] and one.time.tolist() == list(range(0, 32400, 3600))


@pytest.mark.parametrize(
    ("name", "attrs", "kept"),
    [
        ("TEMP_QC", {}, [1, 2, 5]),
        (
            "TEMP_quality_control",
            {"flag_values": [1, 2, 3, 4], "flag_meanings": "bad good good fine"},
            [2, 3, 4, 5],
        ),
        ("QC_TEMP", {}, [1, 2, 5]),
        ("qartod_TEMP_primary_flag", {}, [1, 2, 3, 5]),
        ("TEMP_qartod", {}, [1, 2, 3, 5]),
        (
            "state",
            {"standard_name": "status_flag", "flag_masks": [1, 4], "flag_meanings": "hot failed"},
            [1, 2, 3],
        ),
    ],
)
def test_values_that_are_flagged_as_bad_are_dropped(name, attrs, kept):
    temp = np.arange(1.0, 6), {"ancillary_variables": "state"}
    (track,) = vo.read_tracks(xr.Dataset(dive(TEMP=temp, **{name: (np.arange(1, 6), attrs)})))
    assert track["temperature"][np.isfinite(track["temperature"])].tolist() == kept and name not in track


def test_places_between_fixes_are_interpolated_and_marked_but_never_extended(caplog):
    lon, lat = [NAN, 179.99, NAN, 0, 50.0, -179.97, NAN], [NAN, 10, NAN, 0, 10, 10.04, NAN]
    flags = [1, 1, 1, 1, 4, 1, 1]
    (track,) = vo.read_tracks(xr.Dataset(dive(7, lon=lon, lat=lat, POSITION_QC=flags, depth=np.arange(7.0))))
    np.testing.assert_allclose(track.lon % 360, [179.99, 180, 180.01, 180.02, 180.03])
    assert (track["position_interpolated"].tolist(), track.depth.tolist()) == (
        [0, 1, 1, 1, 0],
        [1, 2, 3, 4, 5],
    )
    assert "2 rows before a track's first fix or after its last" in caplog.text


def test_spikes_go_and_nothing_else_moves(caplog):
    rows = np.arange(9.0)
    lon, depth = 4 + rows / 1e5, 10 + np.sin(rows)
    wild = {"lon": np.where(rows == 2, 4.5, lon), "depth": np.where(rows == 6, 900, depth)}
    (track,) = vo.read_tracks(xr.Dataset(dive(9, time=(rows, {"units": "seconds"}), **wild)))
    np.testing.assert_allclose(track.lon, lon)
    assert np.delete(track.depth, 6).tolist() == np.delete(depth, 6).tolist() and track.depth[6] < 11
    assert np.flatnonzero(track["depth_interpolated"]).tolist() == [6] and "spikes" in caplog.text


@pytest.mark.parametrize(
    ("values", "attrs"),
    [
        ([0, 10_000.0], {"units": "decibar"}),
        ([0, 1000.0], {"units": "bar"}),
        ([0, 10_000.0], {"units": "bar"}),
        ([1013.25, 1_001_013.25], {"units": "hPa"}),
    ],
)
def test_depth_from_pressure_agrees_with_unescos_check_value(values, attrs):
    pressure = np.repeat(values, 2), attrs
    (track,) = vo.read_tracks(xr.Dataset(dive(4, lat=[30.0] * 4, pressure=pressure)))
    # Fofonoff and Millard (1983), whose standard ocean is not quite that of TEOS-10.
    assert track.depth[[0, -1]] == pytest.approx([0, 9712.653], rel=2e-4, abs=1e-6)


def test_drifters_that_share_a_wmo_number_stay_apart(nc):
    """The Global Drifter Program, as CloudDrift saves it."""
    path = nc(
        ID=("traj", [101, 102]),
        WMO=("traj", [0, 0]),
        rowsize=("traj", [3, 2]),
        lon=("obs", [10, 10.1, 10.2, 30, 30.1]),
        lat=("obs", 5.0),
        time=("obs", [0.0, 6, 12, 0, 6], {"units": "hours since 2020-01-01"}),
    )
    assert [(track.name, track.row_count) for track in vo.read_tracks(path)] == [("101", 3), ("102", 2)]


def test_the_first_format_of_the_glider_dac_is_joined_by_its_platform(nc):
    paths = [
        nc(
            trajectory=("trajectory", [1], {"cf_role": "trajectory_id"}),
            platform=("", 0, {"id": "ru07"}),
            time=("time", [hour, hour + 0.5], {"units": "hours since 2013-08-24"}),
            **{name: ("time", value) for name, value in (("lon", -70.0), ("lat", 40.0), ("depth", 9.0))},
        )
        for hour in (1.0, 0.0)
    ]
    assert [(track.name, track.row_count) for track in vo.read_tracks(paths)] == [("ru07", 4)]


def test_parcels_output(tmp_path):
    pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    columns = {
        "t": ([0.0, 0, 60, 60, 120], {"standard_name": "time", "units": "seconds since 2020-01-01 00:00:00"}),
        "z": ([1.0, 2, 3, 4, 5], {"standard_name": "vertical coordinate", "units": "m", "positive": "down"}),
        "y": ([60.0] * 5, {"standard_name": "latitude", "units": "degrees_north"}),
        "x": ([4.0, 5, 4.1, 5.1, 5.2], {"standard_name": "longitude", "units": "degrees_east"}),
        "particle_id": ([0, 1, 0, 1, 1], {"cf_role": "trajectory_id"}),
    }
    fields = [
        pa.field(name, pa.array(values).type, metadata=attrs) for name, (values, attrs) in columns.items()
    ]
    for mesh in ("Spherical", "Flat"):
        schema = pa.schema(fields, metadata={"parcels_grid_mesh": f"{mesh}Mesh()"})
        pq.write_table(pa.table([values for values, _ in columns.values()], schema=schema), tmp_path / mesh)
    tracks = vo.read_tracks(tmp_path / "Spherical")
    assert [(track.kind, track.depth.tolist()) for track in tracks] == [
        ("drift", [1, 3]),
        ("drift", [2, 4, 5]),
    ]
    with pytest.raises(vo.FileError, match="flat mesh"):
        vo.read_tracks(tmp_path / "Flat")


def test_logs_are_taken_beside_other_files_and_info_says_how_far_they_pass_below_the_seabed(
    saved, sample, command
):
    seabed = json.loads(command("probe", sample.bathymetry, "--at", "4.8,62.9", "--json").out)[0]["elevation"]
    log = saved(dive(2, lon=[4.8, 4.8], lat=[62.9, 62.9], depth=[10, 12.5 - seabed]))
    said = json.loads(command("info", log, sample.currents, sample.bathymetry, "--json").out)
    assert "1 of 2 rows lie below the seabed, by up to 12.5 m" in said["tracks"]["below_seabed"]
    assert said["currents"] and open_files([sample.currents, sample.bathymetry]).logs is None
    with pytest.raises(vo.FileError, match="No log was recognised"):
        vo.read_tracks(sample.currents)


def test_producers_logs_have_their_known_values(real_files):
    for case in json.loads((real_files / "tracks.json").read_text()):
        tracks = vo.read_tracks(real_files / case["file"])
        lon = tracks.column("lon")
        assert len(tracks) == case["tracks"]
        assert (lon.min(), lon.max()) == pytest.approx((case["west"], case["east"]), abs=6e-5)
        assert np.nanmax(tracks.column("depth_m")) == pytest.approx(case.get("deepest", 0), abs=0.06)
        if "median_temperature" in case:
            median = np.nanmedian(tracks.column("temperature"))
            assert median == pytest.approx(case["median_temperature"], abs=0.006)


@pytest.mark.parametrize("suffix", ["nc", "csv", "geojson"])
def test_a_saved_drift_reads_back_also_across_the_antimeridian(suffix, tmp_path):
    flow = {
        "u": (
            ("lat", "lon"),
            np.ones((2, 3)),
            {"standard_name": "eastward_sea_water_velocity", "units": "m/s"},
        )
    }
    flow["v"] = (
        ("lat", "lon"),
        np.zeros((2, 3)),
        {"standard_name": "northward_sea_water_velocity", "units": "m/s"},
    )
    currents = vo.read_currents(xr.Dataset(flow, {"lon": [179.0, 180, 181], "lat": [-1.0, 1]}))
    drifted = currents.drift([179.95, 180.9], 0.0, duration=6 * 3600.0)
    drifted.save(tmp_path / f"drift.{suffix}")
    for was, now in zip(drifted, vo.read_tracks(tmp_path / f"drift.{suffix}"), strict=True):
        assert (now.kind, now.fate) == ("drift", was.fate)
        np.testing.assert_allclose([now.time, now.lon % 360], [was.time, was.lon % 360], atol=1e-3)
    assert [track.fate for track in drifted] == ["adrift", "outside"]


@pytest.mark.parametrize("suffix", ["nc", "zarr"])
def test_the_output_of_parcels_3(suffix, tmp_path):
    pytest.importorskip("zarr")
    rows = ("trajectory", "obs")
    variables = {
        "time": (
            rows,
            [[0, 60.0], [60, NAN]],
            {"units": "seconds since 2020-01-01T00:00:00", "standard_name": "time"},
        ),
        "lon": (rows, [[4, 4.1], [5, NAN]], LON),
        "lat": (rows, [[60, 60.0], [61, NAN]], LAT),
        "z": (rows, [[1, 2.0], [3, NAN]], {"standard_name": "depth", "units": "m", "positive": "down"}),
    }
    attrs = {"feature_type": "trajectory", "parcels_version": "3.1.2", "parcels_mesh": "spherical"}
    data, path = (
        xr.Dataset(variables, {"trajectory": [7, 8], "obs": [0, 1]}, attrs),
        tmp_path / f"out.{suffix}",
    )
    data.to_netcdf(path) if suffix == "nc" else data.to_zarr(path, zarr_format=2)
    for source in (path, xr.decode_cf(data)):
        found = [(each.name, each.departure, each.depth.tolist()) for each in vo.read_tracks(source)]
        assert found == [("7", 0, [1, 2]), ("8", 60, [3])]


@pytest.mark.parametrize(
    "vertical",
    [
        {"depth": ((), 15.0, {"units": "m", "standard_name": "depth"})},
        {"level": ("obs", [15.0] * 3, {"units": "m", "axis": "Z", "positive": "down"})},
        {"depth": ((), 200.0), "z": ("obs", [-15.0] * 3)},
        {"depth": ("obs", [15.0, -9999.0, 15.0])},
        {"depth": ("obs", [500.0] * 3, {"long_name": "bottom depth"}), "z": ("obs", [-15.0] * 3)},
        {"z": ("obs", [2.0] * 3, {"long_name": "height above seabed"}), "ele": ("obs", [-15.0] * 3)},
    ],
)
def test_which_variable_is_the_vehicles_depth(saved, vertical):
    assert vo.read_tracks(saved(dive(3) | vertical))[0].depth.tolist() == [15] * 3


@pytest.mark.parametrize(
    "time",
    [([2.0, 3.0], HOURS | {"time_zone": "+02:00"}), (["2020-01-01T00:00:00Z", "2020-01-01 01:00"], {})],
)
def test_times_in_a_zone_or_as_text(saved, time):
    assert vo.read_tracks(saved(dive(2, time=time)))[0].dates()[1] == "2020-01-01T01:00:00.000Z"


def test_a_logs_other_datum_and_undeclared_fills(saved):
    crs = {"crs": ((), 0, {"grid_mapping_name": "latitude_longitude", "epsg_code": "EPSG:4230"})}
    (track,) = vo.read_tracks(saved(dive(2, oxygen=([200.0, -9999.0], {"grid_mapping": "crs"})) | crs))
    expected = Transformer.from_crs(4230, 4326, always_xy=True).transform([4.0, 4.01], [60.0, 60.0])
    np.testing.assert_allclose([track.lon, track.lat, track["oxygen"]], [*expected, [200, NAN]], atol=2e-5)


@pytest.mark.parametrize("has_empty_places", [False, True])
def test_fixes_on_a_clock_of_their_own_place_the_samples(saved, has_empty_places):
    variables = {
        "TIME": ("TIME", [1.0, 2.0, 3.0], HOURS),
        "DEPTH": ("TIME", [10.0, 90.0, 10.0]),
        "TEMP": ("TIME", [5.0, 50.0, 7.0]),
        "TEMP_QC": ("TIME", np.array([b"1", b"4", b"1"])),
        "TIME_GPS": ("TIME_GPS", [0.0, 120.0, 240.0], HOURS | {"units": "minutes since 2020-01-01"}),
        "LONGITUDE_GPS": ("TIME_GPS", [4.0, 4.1, 4.04], LON),
        "LONGITUDE_GPS_QC": ("TIME_GPS", [1, 4, 1]),
        "LATITUDE_GPS": ("TIME_GPS", [60.0] * 3, LAT),
    }
    empty = dict.fromkeys(["LONGITUDE", "LATITUDE"] * has_empty_places, ("TIME", [NAN] * 3))
    (track,) = vo.read_tracks(saved(variables | empty))
    np.testing.assert_allclose(track.lon, 4 + track["time_s"] / 360_000)
    np.testing.assert_allclose(track.depth[[1, 2, 4]], [10, 90, 10])
    np.testing.assert_allclose(track["temperature"][[1, 2, 4]], [5, NAN, 7])
    assert track["position_interpolated"].tolist() == [0, 1, 1, 1, 1, 0]


def test_tracks_in_metres_are_no_seabed(saved):
    columns = {
        name: (("trajectory", "obs"), np.arange(6.0).reshape(2, 3)) for name in ("x", "y", "depth", "time")
    }
    path = saved(columns | {"trajectory": [0, 1]}, featureType="trajectory")
    for read in (vo.read_tracks, open_files):
        with pytest.raises(vo.FileError, match="holds tracks in x and y"):
            read([path])


@pytest.mark.parametrize(
    ("ids", "count"), [([9999, 10000, 10001], 6), ([-999], 2), ([99999], 2), ([6901032, 6901033], 2)]
)
def test_only_a_vehicles_own_number_joins_files(nc, ids, count):
    paths = [
        nc(
            trajectory=("trajectory", ids, {"cf_role": "trajectory_id"}),
            time=("obs", [hour, hour + 1.0], HOURS),
            **{name: ("trajectory obs", np.full((len(ids), 2), 40.0)) for name in ("lon", "lat")},
        )
        for hour in (0, 2)
    ]
    assert len(vo.read_tracks(paths)) == count


def test_a_glider_dac_profile_whose_samples_have_no_place_has_the_profiles():
    variables = dive(2, "time", lon=[NAN, NAN], lat=[NAN, NAN], depth=[0.0, 9])
    (track,) = vo.read_tracks(xr.Dataset(variables | {"profile_lon": 4.0, "profile_lat": 60.0}))
    assert (track.lat.tolist(), track["position_interpolated"].tolist()) == ([60, 60], [1, 1])

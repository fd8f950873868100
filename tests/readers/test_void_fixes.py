"""Fixes that a log calls void are left out, and a dive's dead reckoning is not."""

import numpy as np
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st

import vtk_ocean as vo

STRAIGHT = [60.0, 60.001, 60.002, 60.003, 60.004]
ASTRAY = [60.0, 60.001, 60.005, 60.003, 60.004]  # too slow a jump to be a spike


@pytest.fixture
def read(tmp_path):
    def read(**columns):
        """Ten minutes to a row. Words are cells."""
        columns = {name: each.split() if isinstance(each, str) else each for name, each in columns.items()}
        count = len(next(iter(columns.values())))
        places = {name.replace("lat", "lon"): [4] * count for name in columns if name.endswith("lat")}
        columns = {"time (s)": range(0, 600 * count, 600)} | places | columns
        rows = [columns, *zip(*columns.values(), strict=True)]
        (tmp_path / "log.csv").write_text("\n".join(",".join(map(str, row)) for row in rows), "utf-8")
        return vo.read_tracks(tmp_path / "log.csv")[0]

    return read


@pytest.mark.parametrize("depth", ["0 0 0 0 0", "10 20 30 20 10"], ids=["afloat", "towed"])
@pytest.mark.parametrize(
    ("label", "cells"),
    [
        ("gps_status", "A A V A A"),
        ("GPS Status", "active active Void active active"),
        ("Status", "a a v a a"),
        ("rmc_mode", "A D N F R"),
        ("gnssFix", "3D_FIX 2D_FIX NO_FIX RTK_FLOAT DGPS"),
        ("fix", "3d 3d none 2d dgps"),
        ("fix", "1 1 0 1 1"),
        ("Valid GPS Fix", "True True False True True"),
        ("gps_ok", "T T F T T"),
        ("has_fix", "1.0 1.0 0.0 1.0 1.0"),
        ("gps_invalid", "0 0 1 0 0"),
        ("position_valid", "yes yes no yes yes"),
        ("nav_valid", "1 1 0 1 1"),
        ("gps_quality", "1 2 0 4 5"),
        ("Fix Quality", "1 1 0 -999 1"),
        ("fix_type", "3 4 1 6 2"),
        ("gps_status", "0 0 -1 0 0"),
        ("gps_fix", "0 0 -1 0 0"),
        ("gps_flag", "none none bad none none"),
        ("position_accuracy", "G 1 Z I 2"),
        ("m_gps_status", "0 0 2 0 0"),
        ("gps_qc", "1 0 4 2 1"),
        ("qc_position", "1 1 4 1 1"),
        ("GPS_RAW_INT.fix_type", "3 3 1 3 3"),
        ("gps1_pos_valid", "1 1 0 1 1"),
        ("gps_signal", "A A V A A"),
        *(("gps_state", f"OK OK {word} OK OK") for word in ("inactive", "No_3D_fix", "GPS_off", "last_fix")),
        ("location_class", "3 0 Z B 1"),
        ("lc", "3 0 -9 -2 1"),
        ("location_quality", "3 3 Z 2 1"),
        ("Quality", "3 A Z 2 1"),
    ],
)
def test_a_void_fix_is_replaced_and_its_measurements_stay(read, label, cells, depth):
    track = read(lat=ASTRAY, depth=depth, temp="1 2 3 4 5", **{label: cells})
    np.testing.assert_allclose(track.lat, STRAIGHT, rtol=1e-12)
    assert track["position_interpolated"].tolist() == [0, 0, 1, 0, 0]
    assert track["temperature"].tolist() == [1, 2, 3, 4, 5]


def test_a_bare_quality_is_the_receivers_only_beside_its_other_columns(read):
    assert read(lat=ASTRAY, quality="1 1 0 1 1", HDOP="1 1 99 1 1").lat == pytest.approx(STRAIGHT, rel=1e-12)
    assert read(lat=ASTRAY, quality="1 1 0 1 1").lat.tolist() == ASTRAY


@pytest.mark.parametrize(
    ("label", "cells"),
    [
        ("gps_quality", "1 1 6 1 1"),
        ("gps_mode", "A A E A A"),
        ("position_source", "GPS USBL DR GPS GPS"),
        ("position_flag", "good good estimated good good"),
        ("DeadReckoning", "0 0 1 0 -1"),
    ],
)
def test_an_estimated_place_stays_and_is_marked(read, label, cells):
    track = read(lat=ASTRAY, **{label: cells})
    assert (track.lat.tolist(), track["position_interpolated"].tolist()) == (ASTRAY, [0, 0, 1, 0, 0])


@pytest.mark.parametrize(
    ("label", "cells", "is_noted"),
    [
        ("gps_status", "0 0 1 0 0", True),
        ("fix_type", "2 2 1 2 2", True),
        ("gps_flag", "false false true false false", True),
        ("gps_quality", "80 90 0 70 80", True),
        ("position_quality", "1 4 3 4 4", True),
        ("gps_status", "OK OK fix_pending OK OK", True),
        ("position_mode", "hold hold off hold hold", True),
        ("position_lock", "0 0 1 1 0", True),
        ("status", "V V V V V", False),
        ("gps_status", "0 0 0 0 0", False),
        ("location_type", "False False True False False", False),
        ("gps_quality", "1 1 None 1 1", False),
        ("Fix", "0 1 2 3 4", False),
        ("nav_mode", "auto auto off auto auto", False),
        ("status", "OK OK FAILED OK OK", False),
    ],
)
def test_codes_that_may_mean_something_else_move_nothing(read, caplog, label, cells, is_noted):
    track = read(lat=ASTRAY, **{label: cells})
    assert (track.lat.tolist(), track["position_interpolated"].sum()) == (ASTRAY, 0)
    assert ("call it gps_valid" in caplog.text) == is_noted


@pytest.mark.parametrize("vertical", ["depth", "pressure"])
def test_dead_reckoning_stays_and_a_fix_that_is_held_through_a_dive_does_not(read, caplog, vertical):
    logged = np.array([1, 7, 2, 3, 4, 5, 6, 7, 8, 8, 8, 8, 12])
    track = read(
        lat=60 + logged / 1000,
        gps_status="A V A A V V V A A V V V A",
        **{vertical: "0 0 0 0 9 30 9 0 0 9 30 9 0"},
    )
    assert (track.lat - 60) * 1000 == pytest.approx([1, 1.5, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12])
    assert track["position_interpolated"].tolist() == [0, 1, 0, 0, 1, 1, 1, 0, 0, 1, 1, 1, 0]
    assert "By gps_status, 4 of the fixes are void" in caplog.text and "3 places have no fix" in caplog.text


@pytest.mark.parametrize(
    "vertical",
    [{"depth": "2.3 9 30 9 2.3"}, {"pressure (dbar)": "10.2 19 40 19 10.2"}, {"altitude": "50 40 20 40 50"}],
)
def test_dead_reckoning_stays_whatever_the_depth_reads_at_the_surface(read, vertical):
    track = read(lat=ASTRAY, gps_status="A V V V A", **vertical)
    assert (track.lat.tolist(), track["position_interpolated"].tolist()) == (ASTRAY, [0, 1, 1, 1, 0])


@pytest.mark.parametrize(
    ("lat", "lon", "void"), [("60 60.004", "4", "999"), ("6000 6000.24", "400", "9999.9999")]
)
def test_placeholders_in_void_rows_do_not_decide_how_places_are_written(read, lat, lon, void):
    first, last = lat.split()
    track = read(lat=[first, *[void] * 3, last], lon=[lon, *[void] * 3, lon], gps_status="A V V V A")
    assert (track.lon, track.lat) == (pytest.approx([4] * 5), pytest.approx(STRAIGHT, rel=1e-12))


def test_a_dive_that_never_gets_a_fix_is_whole(read):
    track = read(lat=ASTRAY, depth="0 5 9 9 9", gps_status="V V V V V")
    assert (track.lat.tolist(), track["position_interpolated"].sum()) == (ASTRAY, 5)


def test_a_receiver_that_coasts_and_then_holds_does_no_dead_reckoning(read):
    second = np.arange(601)
    track = read(
        **{"time (s)": second},
        lat=np.where(second < 600, 60 + np.minimum(second, 8) * 1e-5, 60.006),
        depth=np.minimum(second, 600 - second) / 2,
        gps_status=np.where(second % 600, "V", "A"),
    )
    assert track.lat == pytest.approx(60 + second * 1e-5, rel=1e-12)


def test_a_receiver_that_works_at_depth_is_on_a_ship(read):
    track = read(lat=ASTRAY, depth="15 16 17 16 15", gps_status="A V V V A")
    assert track.lat == pytest.approx(STRAIGHT, rel=1e-12)


@pytest.mark.parametrize(
    ("label", "cells", "expected"),
    [
        ("position_source", "GPS GPS Argos GPS GPS", ASTRAY),
        ("position_source", "GPS GPS DR GPS GPS", ASTRAY),
        ("location_class", "- - 3 - -", ASTRAY),
        ("position_source", "GPS GPS GPS GPS GPS", STRAIGHT),
        ("position_source", "RTK RTK RTK RTK RTK", STRAIGHT),
        ("position_accuracy", "2.5 3 3 2 1", STRAIGHT),
    ],
)
def test_a_place_from_another_source_needs_no_fix(read, label, cells, expected):
    assert read(lat=ASTRAY, gps_status="A A V A A", **{label: cells}).lat == pytest.approx(
        expected, rel=1e-12
    )


def test_zeros_among_held_fixes_are_no_dead_reckoning(read):
    track = read(lat=[60, 60, 0, 60, 60.004], lon="4 4 0 4 4", depth="0 5 9 5 0", gps_status="A V V V A")
    assert track.lat == pytest.approx(STRAIGHT, rel=1e-12)


@pytest.mark.parametrize(("place", "status"), [("gps_lat", "gps_valid"), ("lat", "position_valid")])
def test_places_that_are_themselves_called_void_go_also_under_water(read, place, status):
    track = read(**{place: ASTRAY, status: "1 0 0 0 1"}, depth="0 5 9 5 0")
    assert track.lat == pytest.approx(STRAIGHT, rel=1e-12)


@pytest.mark.parametrize("names", [("gps_lat", "nav_lat"), ("nav_lat", "gps_lat"), ("m_gps_lat", "m_lat")])
def test_a_receivers_status_is_of_its_own_columns(read, names):
    places = {name: [60, 60, 60, 60, 60.004] if "gps" in name else ASTRAY for name in names}
    track = read(**places, m_gps_status="0 2 2 2 0")
    assert (track.lat.tolist(), track["position_interpolated"].tolist()) == (ASTRAY, [0, 1, 1, 1, 0])


def test_a_log_of_void_fixes_alone_is_refused_with_the_cause(read):
    with pytest.raises(vo.OceanError, match="By gps_status, its fixes are void"):
        read(lat=ASTRAY, gps_status="V V V V V")


def coded(good, void, meanings):
    codes = np.array([good, good, void, good, good], "i1")
    return codes, {"flag_values": [void, good], "flag_meanings": meanings}


@pytest.mark.parametrize(
    ("label", "status"),
    [
        ("gps_status", (np.array(list("AAVAA"), "S1"), {})),
        ("gps_status", coded(7, 5, "no_fix gps_fix")),
        ("gps_quality", coded(1, 0, "fix_not_available_or_invalid gps_fix")),
        ("location_class", coded(3, -9, "class_Z class_3")),
        ("m_gps_status", coded(0, 1, "first_ignored_fix valid_fix")),
    ],
)
def test_a_status_in_netcdf(tmp_path, label, status):
    time = np.arange(5.0), {"units": "hours since 2020-01-01"}
    columns = {"time": time, "lon": (np.full(5, 4.0),), "lat": (ASTRAY,), label: status}
    xr.Dataset({name: ("obs", *each) for name, each in columns.items()}).to_netcdf(tmp_path / "log.nc")
    assert vo.read_tracks(tmp_path / "log.nc")[0].lat == pytest.approx(STRAIGHT, rel=1e-12)


def test_a_gpx_point_with_no_fix(tmp_path):
    points = "".join(
        f'<trkpt lon="4" lat="{lat}"><time>2020-01-01T0{hour}:00:00Z</time>{fix}</trkpt>'
        for hour, (lat, fix) in enumerate(zip(ASTRAY, ["", "", "<fix>none</fix>", "", ""], strict=True))
    )
    text = f'<gpx xmlns="http://www.topografix.com/GPX/1/1"><trk><trkseg>{points}</trkseg></trk></gpx>'
    (tmp_path / "log.gpx").write_text(text, "utf-8")
    assert vo.read_tracks(tmp_path / "log.gpx")[0].lat == pytest.approx(STRAIGHT, rel=1e-12)


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.lists(st.booleans(), min_size=1, max_size=20), st.integers(0, 999))
def test_void_places_of_a_drifter_never_show_in_any_order_of_rows(void, seed):
    rng, void = np.random.default_rng(seed), np.tile([False, *void, False], 2)
    hours = np.tile(np.arange(len(void) // 2, dtype=float), 2)
    buoy = np.repeat([0, 1], len(void) // 2)
    true = 60 + buoy + hours / 100
    columns = {"id": buoy, "lon": 4 + 0 * true, "lat": true + void * rng.normal(0, 0.01, len(void))}
    log = xr.Dataset({name: ("obs", each) for name, each in (columns | {"gps_valid": 1 - void}).items()})
    log["time"] = "obs", hours, {"units": "hours since 2020-01-01"}
    tracks = vo.read_tracks(log.isel(obs=rng.permutation(len(void))))
    np.testing.assert_allclose(np.concatenate([track.lat for track in tracks]), true, rtol=1e-12)
    assert np.concatenate([track["position_interpolated"] for track in tracks]).tolist() == void.tolist()

"""Logs as text. However a table is saved, it gives the same track or a message that names the cause."""
# ruff: noqa: E501

import json
from datetime import datetime, timedelta

import numpy as np
import pytest

import vtk_ocean as vo
from tests.conftest import ROOT

DATES = ["2024-01-31T13:45:00.000Z", "2024-02-01T00:00:30.000Z"]
CLEAN = "time,lon,lat,depth,temperature\n2024-01-31T13:45:00Z,-4.5,60.25,3.048,8.5\n2024-02-01T00:00:30Z,-4.75,60.5,30.48,\n"


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "log.csv").write_bytes(text.encode(encoding))
        return vo.read_tracks(tmp_path / "log.csv")

    return read


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "Times in UTC (the ship kept UTC+2). Currents in feet per second\n" + CLEAN.replace("Z", ""),
        "\ufeffDive 7: time, lon, lat\r\n\r\n" + CLEAN.replace("\n", "\r\n,,,,\r\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        "# " + CLEAN.replace(",\n", ",NaN\n").replace(",", "   ") + "2024-02-01T00:01:00Z -4.",
        CLEAN.replace("temperature\n", "temperature\nUTC,degrees_east,degrees_north,m,Deg C\n"),
        "Date\tTime\tLongitude\tLatitude\tDFS Depth (ft)\tTemp (°F)\n"
        "1/31/2024\t1:45:00 PM\t4° 30' W\t60°15'00\"N\t10\t47.3\n2/1/2024\t12:00:30 AM\t4 45 W\t60 30 N\t100\t-999\n",
        "Date Time (UTC+1);Lon;Lat;z;T (°C)\n31.01.2024 14:45;-4,5;60,25;-3,048;8,5\n01.02.2024 01:00:30;-4,75;60,5;-30,48;#N/A\n",
        "timestamp,gps_lon,gps_lat,depth_m,temp_c\n1706745630000,-4.75,60.5,-30.48,\n1706708700000,355.5,60.25,-3.048,8.5\n",
        "m_present_time,m_gps_lon,m_gps_lat,m_depth,sci_water_temp\n1706708700,-430,6015,3.048,8.5\n1706745630,-445,6030,30.48,nan\n",
        "year,month,day,hour,minute,second,lon,lat,depth,temp\n2024,1,31,13,45,0,-4.5,60.25,3.048,8.5\n2024,2,1,0,0,30,-4.75,60.5,30.48,\n",
        CLEAN.replace("2024-01-31T13:45:00Z", "31-Jan-2024 13:45").replace("2024-02-01T00:00:30Z", "20240201000030"),
        CLEAN.replace("2024-01-31T13:45:00Z", "Wed Jan 31 13:45:00 2024").replace("2024-02-01T00:00:30Z", "Thu Feb  1 00:00:30 UTC 2024"),
        CLEAN.replace("2024-01-31T13:45:00Z", "13:45:00 31-Jan-2024").replace("2024-02-01T00:00:30Z", "00:00:30 01-Feb-2024"),
        "note,date,time,lon,lat,depth,temp\n*a*,45322,13:45,\uff0d4\uff0e5,60.25,3.048,8.5\n>b,45323,00:00:30,-4.75,60.5,30.48,\n",
        CLEAN.replace("time", "date").replace("2024-01-31T13:45:00Z", "45322.572916666667").replace("2024-02-01T00:00:30Z", "45323.000347222222"),
        "time,tz,lon_deg,lon_min,E/W,lat (deg),lat (min),N/S,depth,depth unit,temp\n"
        "2024-01-31 15:45,+02:00,4,30,W,60,15,N,10,ft,8.5\n2024-02-01 02:00:30,+02:00,4,45,West,60,30,N,100,ft,\n",
        "year,month,day,hr,min,sec,lon,lat,depth,ROV depth,temp\n2024,1,31,13,45,0,-4.5,60.25,90,3.048,8.5\n2024,2,1,0,0,30,-4.75,60.5,95,30.48,\n",
        "mm/dd/yyyy,hh:mm:ss,Longitude,Latitude,DepSM,T190C,T090C,Flag\n01/31/2024,13:45:00,-4.5,60.25,3.048,1,8.5,0\n02/01/2024,00:00:30,-4.75,60.5,30.48,1,7,-9.990e-29\n",
        'timeQ,longitude,latitude,"depSF: Depth [salt water, ft]",t068C\n760023900,-4.5,60.25,10,8.50204\n760060830,-4.75,60.5,100,-9.990e-29\n',
        "Times are UTC+1\ndate (yy/mm/dd),hour,lon,lat,depth,temp\n24/01/31,14.75,-4.5,60.25,3.048,8.5\n24/02/01,1.0083333333,-4.75,60.5,30.48,\n",
    ],
)  # fmt: skip
def test_every_spelling_gives_the_same_track(read, text):
    (track,) = read(text)
    assert track.dates() == DATES
    expected = [[-4.5, -4.75], [60.25, 60.5], [3.048, 30.48], [8.5, np.nan]]
    np.testing.assert_allclose([track.lon, track.lat, track.depth, track["temperature"]], expected)


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_column_of_names_makes_several_tracks(read, encoding):
    tracks = read("buoy,time (s),lon,lat\nÆgir,0,4,60\nRán,0,5,60\nÆgir,600,4.01,60\n", encoding)
    assert [(track.name, track.row_count, track.dates()) for track in tracks] == [
        ("Ægir", 2, None),
        ("Rán", 1, None),
    ]


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        (
            "2024-01-31T13:45:00Z",
            "01/02/2024 13:45",
            r"line 2 .* the day or the month first. Add \(dd/mm/yyyy\)",
        ),
        ("13:45:00Z", "13:45:00 CET", "line 2 .* time zone CET"),
        ("2024-02-01", "2024-02-30", "line 3 .* no date"),
        ("30.48", "deep", "line 3 .* depth is 'deep'"),
        ("-4.5,60.25", "-4,5,60,25", "Line 2 .* 7 cells"),
        ("depth", "depth (kg)", "no length"),
        ("60.", "6712367.", "no angle"),
        ("time,", "# Datum: NZGD49\ntime,", "datum NZGD49"),
        ("time,", "# EPSG:4807\ntime,", "datum NTF"),
        ("time,", "Depths in feet\ntime,", "speaks of feet"),
        ("time,", "# Datum: ED50\ntime,", "datum ED50"),
        (CLEAN, "All in local time\n" + CLEAN.replace("Z", ""), "time zone LOCAL"),
        (CLEAN, "date,time,lon,lat\n2024-01-31,,4,60\n,13:45,4,60\n", "both a date and a time"),
        (CLEAN, "time,lon,lat\n21/03/14 10:00,4,60\n21/03/14 11:00,4,60\n", r"year first or last. Add \(yy"),
        ("depth", "depth (log10(m))", "logarithm"),
        ("temperature", "temperature (degC x10)", "multiple"),
        ("temperature", "temperature (0.1 degC)", "Give it in °C"),
    ],
)
def test_a_doubtful_table_is_refused_with_its_cause(read, old, new, complaint):
    with pytest.raises(vo.FileError, match=complaint):
        read(CLEAN.replace(old, new))


def test_the_header_can_say_which_of_day_and_month_is_first(read):
    text = "time ({}),lon,lat\n01/02/2024 13:45,4,60\n"
    assert read(text.format("dd/mm/yyyy"))[0].dates()[0].startswith("2024-02-01")
    assert read(text.format("mm/dd/yyyy"))[0].dates()[0].startswith("2024-01-02")


def test_the_airs_pressure_is_no_depth(read):
    (track,) = read("time,lon,lat,pressure (hPa)\n23:59:30,4,60,1002\n00:00:30,4,60,1003\n")
    assert (track.depth.tolist(), track.duration) == ([0, 0], 60)


@pytest.mark.parametrize("form", ["{:%Y-%m-%dT%H:%M:%S.%fZ}", "{:%d.%m.%Y %I:%M:%S,%f %p} UTC"])
@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ",")])
def test_a_long_table_is_read_alike_in_its_plain_blocks_and_its_others(read, form, separator, mark):
    random, start = np.random.default_rng(0), datetime(2024, 2, 28, 22)
    seconds = np.cumsum(random.exponential(9, 9000)).round(3)
    warmth = np.where(random.random(9000) < 0.3, np.nan, random.uniform(4, 9, 9000).round(2))
    lines = [separator.join(("time", "lon", "lat", "depth", "state", "temp"))]
    for row, (second, value) in enumerate(zip(seconds, warmth, strict=True)):
        numbers = [f"{each}".replace(".", mark).replace("nan", "") for each in (4.5, 60.25, row % 9, value)]
        time, state = form.format(start + timedelta(seconds=second)), "up,\nfast" if row == 8000 else "up"
        lines.append(separator.join([f'"{time}"', *numbers[:3], f'"{state}"', numbers[3]]))
    lines.insert(5000, "# " + lines[1])
    (track,) = read("\n".join(lines))
    np.testing.assert_allclose(track.time, seconds - seconds[0], atol=1e-5)
    np.testing.assert_array_equal(track["temperature"], warmth)
    lines[7000] = lines[7000].replace(f"{separator}60", f"{separator}north")
    with pytest.raises(vo.FileError, match="On line 7001 "):
        read("\n".join(lines))


@pytest.mark.parametrize("suffix", ["csv", "geojson", "gpx"])
def test_a_route_that_was_saved_reads_as_a_track(suffix):
    saved = ROOT / "tests/released/files/track.csv"
    expected = np.loadtxt(saved, delimiter=",", skiprows=1, usecols=(0, 2, 3, 4), encoding="utf-8")
    (track,) = vo.read_tracks(saved.with_suffix(f".{suffix}"))
    assert track.time == pytest.approx(expected[:, 0], abs=1e-3)
    np.testing.assert_allclose(np.column_stack([track.lon, track.lat, track.depth]), expected[:, 1:])


def test_a_geojson_log_in_another_crs_is_refused(tmp_path):
    document = json.loads((ROOT / "tests/released/files/track.geojson").read_text(encoding="utf-8"))
    for name in ("urn:ogc:def:crs:OGC:1.3:CRS84", "EPSG:4230"):
        named = document | {"crs": {"type": "name", "properties": {"name": name}}}
        (tmp_path / f"{name[-4:]}.geojson").write_text(json.dumps(named), encoding="utf-8")
    assert len(vo.read_tracks(tmp_path / "RS84.geojson")) == 1
    with pytest.raises(vo.FileError, match=r"EPSG:4230.*WGS 84"):
        vo.read_tracks(tmp_path / "4230.geojson")


@pytest.mark.parametrize(
    ("label", "first", "doubt"),
    [("time", 2460311.5, "Julian date"), ("time", 739252.5, "datenum"), ("date", 2024.5, "decimal year"), ("gps_time", 1.4e9, "from 1980")],
)  # fmt: skip
def test_numbers_that_may_be_dates_are_not_taken_for_seconds(read, label, first, doubt):
    rows = f",lon,lat\n{first},4,60\n{first + 0.25},4,60\n"
    with pytest.raises(vo.FileError, match=doubt):
        read(label + rows)
    assert read("time (s)" + rows)[0]["time_s"].tolist() == [0, 0.25]


@pytest.mark.parametrize(
    ("days", "first"),
    [("21/03/14 22/03/14", "2014-03-21"), ("21-03-14 21-03-15", "2021-03-14"), ("31/12/14 01/01/15", "2014-12-31"),
     ("21/03/98", "1998-03-21"), ("98/03/21", "1998-03-21"), ("03/21/14", "2014-03-21"), ("21.03.14", "2014-03-21"),
     ("21-Mar-14", "2014-03-21"), ("14/03/14", "2014-03-14")],
)  # fmt: skip
def test_a_short_year_is_found_where_one_reading_fits(read, days, first):
    (track,) = read("time,lon,lat\n" + "".join(f"{day} 10:00Z,4,60\n" for day in days.split()))
    assert track.dates()[0].startswith(first)


@pytest.mark.parametrize(
    ("labels", "cells", "second"),
    [
        ("time,ms", "2024-01-31T13:45:07Z,250", "07.250"),
        ("time,time (ms)", "1706708707,50", "07.050"),
        ("time,nanosec", "1706708707,250000000", "07.250"),
        ("time,fraction of second", "1706708707,0.25", "07.250"),
        ("date,time,msec,sec", "2024-01-31,13:45,250,7", "07.250"),
        ("year,month,day,hour,min,sec,hundredths", "2024,1,31,13,45,7,25", "07.250"),
        ("time,ms", "2024-01-31T13:45:07.250Z,250", "07.250"),
        ("time,millis", "2024-01-31T13:45:07Z,81250", "07.000"),
        ("time,S,m/s", "2024-01-31T13:45:00Z,35,2", "00.000"),
    ],
)
def test_a_column_of_seconds_or_their_fraction_is_added_once(read, labels, cells, second):
    assert read(f"{labels},lon,lat\n{cells},4,60\n")[0].dates() == [f"2024-01-31T13:45:{second}Z"]


def test_sea_birds_pressure_gives_the_depth(read):
    (track,) = read("timeS,latitude,longitude,prDM,tv290C,sal00\n0,30,4,10000,2.5,34.7\n")
    assert track.depth[0] == pytest.approx(9712.653, rel=2e-4)  # UNESCO's check value
    assert (track["temperature"][0], track["salinity"][0]) == (2.5, 34.7)


@pytest.mark.parametrize(
    ("label", "cells", "depths"),
    [("rejected", "0 1 0", [1, 3]), ("qc", "good bad good", [1, 3]), ("status", "OK FAILED ABORT", [1, 2, 3]),
     ("flag", "0 1 2", [1, 2, 3]), ("datum", "NAD83 ETRS89 EPSG:4326", [1, 2, 3])],
)  # fmt: skip
def test_only_a_flag_of_the_whole_row_leaves_it_out(read, label, cells, depths):
    rows = "".join(f"{row},4,60,{row},{cell}\n" for row, cell in enumerate(cells.split(), 1))
    assert read(f"time (s),lon,lat,depth,{label}\n{rows}")[0].depth.tolist() == depths


@pytest.mark.parametrize(
    ("header", "cells", "place"),
    [
        ("lon,lat", "201.500,7001.290", (2 + 1.5 / 60, 70 + 1.29 / 60)),
        ("lat,ns,lon,ew", "5021.900,N,00108.500,W", (-1 - 8.5 / 60, 50 + 21.9 / 60)),
        ("lon,lat", "-14001.500,0045.000", (-140 - 1.5 / 60, 0.75)),
        ("lon (deg W),lat", "7030,4030", (-70.5, 40.5)),
        ("lon (dddmm.mm),lat (ddmm.mm)", "00230.000,0045.000", (2.5, 0.75)),
        ("m_lon,m_lat", "-30.5,40.5", (-30.5, 40.5)),  # as dbdreader gives them
        ("lat(deg),lat(min*1e5),long(deg),long(min*1e5)", "37,4500000,-122,-3000000", (-122.5, 37.75)),
        ("lat(deg),lat(min*1e5),long(deg),long(min*1e5)", "50,1500000,0,-3000000", (-0.5, 50.25)),
    ],
)
def test_degrees_and_minutes_near_greenwich_and_the_equator(read, header, cells, place):
    (track,) = read(f"time (s),{header}\n0,{cells}\n")
    assert (track.lon[0], track.lat[0]) == pytest.approx(place, abs=1e-9)


@pytest.mark.parametrize("cells", ["59,60.00", "-999,-999", "59,5917000175", "59,x", "59,", "59.7,30"])
def test_one_odd_cell_of_minutes_costs_the_other_rows_nothing(read, cells):
    (track,) = read(f"time (h),lon,lat_deg,lat_min\n0,4,59,57\n1,4,{cells}\n2,4,60,3\n")
    assert track.lat == pytest.approx([59.95, 60, 60.05])


def test_minutes_in_an_unknown_unit_are_refused(read):
    with pytest.raises(vo.FileError, match="lat_min is not from 0 to 60"):
        read("time (h),lon,lat_deg,lat_min\n0,4,59,57000\n")


@pytest.mark.parametrize("cell", ["5960.000", "5999.999"])
def test_one_odd_ddmm_costs_the_other_rows_nothing(read, cell):
    (track,) = read(f"time (h),lon,lat\n0,400,5954\n1,400,5957\n2,400,{cell}\n3,400,6003\n")
    assert track.lat == pytest.approx([59.9, 59.95, 60, 60.05])


def test_a_slocum_with_thousands_of_sensors_in_the_gulf_of_guinea(read, caplog):
    more = range(2400)
    names = "m_present_time m_lat m_lon m_depth " + " ".join(f"u_a_long_sensor_name_{at}" for at in more)
    rows = ["timestamp lat lon m" + " nodim" * len(more), "8 8 8 4" + " 4" * len(more)]
    (track,) = read("\n".join([names, *rows, "1706708700 45 230 3" + " NaN" * len(more)]))
    assert (track.lon.tolist(), track.lat.tolist(), caplog.text) == ([2.5], [0.75], "")


def test_a_seaexplorers_day_comes_first_and_its_temperature_is_the_hulls(read):
    (track,) = read(
        "Timestamp;NavState;SecurityLevel;Depth;Temperature;Pa;Lat;Lon;\n"
        "04/11/2022 06:23:20;117;0;5;16.5;72000;7030;230;\n"
    )
    assert (track.dates(), track.platform) == (["2022-11-04T06:23:20.000Z"], "glider")
    assert "temperature" not in track and track["internal_temperature"].tolist() == [16.5]


@pytest.mark.parametrize("bad", ["4", "b'4'", "fail"])
@pytest.mark.parametrize(
    ("label", "flag", "column"),
    [
        ("temperature_C", "temperature_qc", "temperature"),
        ("temperature", "temp_qc", "temperature"),
        ("temp", "qartod_temperature", "temperature"),
        ("Temperature", "TemperatureQC", "temperature"),
        ("oxygen_umol", "Oxygen-QC", "oxygen_umol"),
    ],
)
def test_a_flag_need_not_repeat_its_columns_spelling(read, label, flag, column, bad):
    (track,) = read(f"time (h),lon,lat,{label},{flag}\n0,4,60,10,1\n1,4,60,35,{bad}\n2,4,60,11,no_failure\n")
    np.testing.assert_equal(track[column], [10, np.nan, 11])


@pytest.mark.parametrize("others", ["temp_qc,temp", "water_quality,turbidity", "salinity_qc,turbidity"])
def test_a_flag_of_something_else_drops_no_value(read, others):
    (track,) = read(f"time (h),lon,lat,water_temperature,{others}\n0,4,60,10,1,7\n1,4,60,35,4,7\n")
    assert [10, 35] in [
        track[name].tolist() for name in ("temperature", "water_temperature") if name in track
    ]


def test_zeros_do_not_hide_degrees_and_minutes(read):
    (track,) = read("time (s),lon,lat\n0,1030,6300\n9e4,0,0\n18e4,0,0\n27e4,0,0\n36e4,1030,6324\n")
    assert (track.lon, track.lat) == (pytest.approx([10.5] * 5), pytest.approx([63, 63.1, 63.2, 63.3, 63.4]))


def test_swapped_degrees_are_not_taken_for_degrees_and_minutes(read):
    with pytest.raises(vo.FileError, match="not swapped"):
        read("time (s),lon,lat\n0,30.5,120.5\n")


def test_a_slocums_text(read):
    (track,) = read(
        "dbd_label: DBD_ASC(dinkum_binary_data_ascii)file\nencoding_ver: 2\n"
        "m_present_time m_lat m_lon m_gps_lat m_gps_lon m_depth m_heading \ntimestamp lat lon lat lon m rad \n"
        "8 8 8 8 8 4 4 \n1706708700 6015 -430 69696969 69696969 3 0 \n1706745630 6030 -445 NaN NaN 50 3.14159265 \n"
    )
    assert track.dates() == DATES
    found = [track.lon, track.lat, track.depth, track["heading_deg"]]
    np.testing.assert_allclose(found, [[-4.5, -4.75], [60.25, 60.5], [3, 50], [0, 180]])


@pytest.mark.parametrize(
    ("ids", "wmos", "lons", "names"),
    [
        ("101 101 202 202", "0 0 0 0", "4 5 60 61", ["101", "202"]),
        ("101 101 202 202", "4400501 4400501 4400501 4400501", "4 5 60 61", ["101", "202"]),
        ("1 1 2 2", "6901032 6901032 6901032 6901032", "4 4 5 5", ["6901032"]),  # of profiles
        ("1 2 3 4", "6901032 6901032 6901033 6901033", "4 5 6 7", ["6901032", "6901033"]),  # of rows
    ],
)
def test_a_wmo_number_that_is_missing_or_used_again_joins_no_drifters(read, ids, wmos, lons, names):
    rows = enumerate(zip(ids.split(), wmos.split(), lons.split(), strict=True))
    text = "ID,WMO,lon,lat,time (days)\n" + "".join(f"{','.join(cells)},60,{day}\n" for day, cells in rows)
    assert [track.name for track in read(text)] == names


def test_particles_of_one_row_each_stay_apart(read):
    tracks = read("trajectory,time_s,lon,lat,depth_m,fate\n0,0,4,60,0,outside\n1,0,5,60,0,aground\n")
    assert [track.fate for track in tracks] == ["outside", "aground"]


def test_a_profile_with_no_precise_place_has_its_coarse_one(read):
    (track,) = read(
        "time (h),latitude,precise_lat,longitude,precise_lon,depth\n0,60,,4,,0\n1,60,,4,,50\n"
        "2,60.1,60.05,4,4,0\n3,60.1,,4,,50\n4,60.2,60.25,4,4,0\n"
    )
    assert track.lat == pytest.approx([60, 60, 60.05, 60.15, 60.25])
    assert track["position_interpolated"].tolist() == [1, 1, 0, 1, 0]

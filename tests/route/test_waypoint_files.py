import csv
import json
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import vtk_ocean as vo
from tests.route.seas import on_earth, uniform_currents
from vtk_ocean.route.waypoints import Waypoint, read_waypoints, write_waypoints

SUFFIXES = (".csv", ".geojson", ".gpx", ".kml")
CLEAN = (Waypoint(-121.84, 36.8, depth=30.5), Waypoint(-121.9, 36.75, altitude=40))
SEA = on_earth(np.full((21, 21), -100.0), -1, -1, 0.1)
NAMES = ["=1+1", "@SUM(A1)", "-2", "+x;=cmd|a", "'quoted", '<b>&"x",y</b>', "$x_$ Møre 海", "]]>", "None"]
GPX = '<gpx xmlns="http://www.topografix.com/GPX/1/1">{}</gpx>'
KML = '<kml xmlns="http://www.opengis.net/kml/2.2" xmlns:gx="http://www.google.com/kml/ext/2.2">{}</kml>'
LINE = KML.format("<Placemark><LineString>{}<coordinates>{}</coordinates></LineString></Placemark>")


@pytest.fixture
def read(tmp_path):
    def read(content, suffix=".csv"):
        path = tmp_path / f"route{suffix}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_waypoints(path)

    return read


def numbers(points):
    return np.array([(p.lon, p.lat, p.depth, p.altitude) for p in points], float)


@pytest.mark.parametrize(
    "content",
    [
        "lon,lat,depth,altitude\n-121.84,36.8,30.5,\n-121.9,36.75,,40",
        "\ufeffLongitude;LATITUDE;Depth (m);Altitude [m]\r\n"
        "-121,84;36,8;30,5;\r\n;;;\r\n\r\n-121,9;36,75;;40\r\n",
        "Dive plan: lon, lat and depth,,,\n,,,\nLat,Long,alt_m,depth_m,\n"
        "36.8,-121.84,,30.5,\n36.75,-121.9,40,,\n",
        "lon\tlat\tdepth\taltitude\n-121.84\t36.8\t30.5\t\n-121.9\t36.75\t\t40\n".encode("utf-16"),
        "sep=;\nlon;lat;depth;altitude\n121° 50,4' W;36° 48' N;30,5;\n121°54’W;36°45’N;;40\n".encode(
            "cp1252"
        ),
        "lon,lat,depth,altitude\r-121 50.4,N36 48.0,30.5 m,NA\rW121-54,36°45'00\",-,40\r",
        'lon,lat,depth,altitude\n"−121,84","36,8","30,5"\n# a comment\n -121.9 , 36.75 , , 4e1\n',
        "lat_deg,lat_min,lon_deg,lon_min,depth_km,altitude\n36,48,-121,50.4,0.0305,\n36,45,-121,54,,40\n",
        "id,lon,lat,z,altitude,remarks\n1,-121.84,36.8,-30.5,,start\n2,-121.9,36.75,,40,\n",
        "X,Y,lon,lat,Target depth,Altitude above the sea floor (m)\n"
        "1,2,-121.84,36.8,30.5,\n3,4,-121.9,36.75,,40\n",
        "LonDeg,LatDeg,DiveDepth,altitudeM\n-121.84,36.8,30.5,\n-121.9,36.75,,40\n",
        "LoN,lAt,DePtH,ALTitude,Water depth\n-121.84,36.8,30.5,,90\n-121.9,36.75,,40,90\n",
        "Longitude (°W),Latitude (°N),depth,altitude\n121.84,36.8,30.5,\n121.9,36.75,,40\n",
    ],
)
def test_a_spreadsheet_reads_as_it_is_saved(read, content):
    assert numbers(read(content)) == pytest.approx(numbers(CLEAN), nan_ok=True)


def test_units_signs_and_optional_columns(read):
    first, second = read(
        "name,lon,lat,Depth (ft),Speed (kn),Through\nA,-0 30,0 30 S,100,2,\nB,1,2,1 000,,Yes\n"
    )
    assert (first.lon, first.lat, first.depth, first.speed) == pytest.approx(
        (-0.5, -0.5, 30.48, 1.02889), rel=1e-5
    )
    assert second == Waypoint(1, 2, depth=304.8, through=True, name="B")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "it is empty"),
        ("<html><body>Sign in</body></html>", "no row names the columns lon and lat"),
        ("5.1,62.1,30\n5.2,62.2,30", "no row names"),
        ("lon,lat,depth\n5,62,30", "two waypoints or more, and it has 1"),
        ("lon,lat,depth\n5,62,30\n5,1,62,1,30", "line 3 has 5 cells.*semicolons"),
        ("lon,lat,depth\n5,62,30\n5.1,,30", "line 3: it has no lat"),
        ("lon,lat,depth\n4,61,30\n#REF!,62,30\n5,63,1", "line 3: lon '#REF!' is no angle"),
        ("lon,lat,depth\n5,62,#N/A\n5,63,1", "line 2: depth '#N/A' is not a number"),
        ("lon,lat,depth\n5,62,deep\n5,63,1", "line 2: depth 'deep' is not a number"),
        ("lon,lat,depth\n5,62,-30\n5,63,1", "line 2.*count down"),
        ("lon,lat,depth,altitude\n5,62,30,10\n5,63,1,", "line 2: it has both"),
        ("lon;lat;depth\n5,1;62,1;1.350\n5,2;62,2;30", "may be 1350"),
        ('lon,lat,depth\n5.1,62.1,"1,350"\n5.2,62.2,30', "may be 1350"),
        ("lon,lat,depth\n62 N,5 E,30\n63 N,5 E,30", "look swapped"),
        ("lon,lat,depth\n5 75,62,30\n5,63,1", "below 60"),
        ("lon,lat,depth (cubits)\n5,62,30\n5,63,1", "unknown unit 'cubits'"),
        ("lon,lat,depth,depth\n5,62,30,40\n5,63,1,1", "given twice"),
        ("lon,lat,z\n5,62,30\n5,63,1", "above the sea"),
        ("lon,lat,Max depth\n5,62,30\n5,63,1", "column 'Max depth' may or may not"),
        ("lon,lat,depth\n", "no points and no line"),
        (b"PK\x03\x04", "Save it as CSV"),
        pytest.param("lon,lat\n" + "5,62\n" * 10_001, "limit of 10,000 waypoints", id="too many"),
    ],
)
def test_a_bad_or_ambiguous_table_is_refused_with_its_cause(read, content, words):
    with pytest.raises(vo.FileError, match=f"route.csv: .*{words}"):
        read(content)


@pytest.mark.parametrize(
    ("suffix", "content", "depth", "altitude"),
    [
        (".geojson", '{"type": "LineString", "coordinates": [[5, 62, -30], [6, 63, -30]]}', 30, None),
        (".geojson", '{"type": "LineString", "coordinates": [[5, 62, 0], [6, 63, 0]]}', None, None),
        (
            ".json",
            '{"type": "Feature", "properties": {"Altitude": 8}, '
            '"geometry": {"type": "MultiLineString", "coordinates": [[[5, 62], [6, 63]]]}}',
            None,
            8,
        ),
        (".gpx", GPX.format('<wpt lon="5" lat="62"/><wpt lon="6" lat="63"/>'), None, None),
        (
            ".gpx",
            GPX.format('<rte><rtept lon="5" lat="62"><ele>2</ele></rtept><rtept lon="6" lat="63"/></rte>'),
            None,
            None,
        ),
        (
            ".GPX",
            GPX.format(
                '<wpt lon="1" lat="1"/><trk><trkseg><trkpt lon="5" lat="62"><ele>-30</ele></trkpt></trkseg>'
                '<trkseg><trkpt lon="6" lat="63"><ele>-30</ele></trkpt></trkseg></trk>'
            ),
            30,
            None,
        ),
        (".kml", LINE.format("<tessellate>1</tessellate>", "\n\t5,62,0 6,63,0 \n"), None, None),
        (".kml", LINE.format("<altitudeMode>absolute</altitudeMode>", "5, 62, -30\n6, 63, -30"), 30, None),
        (
            ".kml",
            LINE.format("<gx:altitudeMode>relativeToSeaFloor</gx:altitudeMode>", "5,62,8 6,63,8"),
            None,
            8,
        ),
    ],
)
def test_files_from_map_programs(read, suffix, content, depth, altitude):
    assert read(content, suffix) == (Waypoint(5, 62, depth, altitude), Waypoint(6, 63, depth, altitude))


def test_a_total_row_is_no_waypoint_but_a_place_of_that_name_is(read):
    table = "name,lon,lat,depth\nA,1,2,10\nB,3,5,20\n"
    assert [len(read(table + last)) for last in ("Sum,4,7,30", "Mean,2,3.5,15", "Total,3,6,9")] == [2, 2, 3]


def test_geojson_on_another_datum_is_moved_to_wgs_84(read):
    crs = {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::4230"}}
    line = {"type": "LineString", "coordinates": [[3, 56, -10], [3.1, 56, -20]], "crs": crs}
    first, _ = read(json.dumps(line), ".geojson")
    east, north = (first.lon - 3) * 62_400, (first.lat - 56) * 111_300
    assert (east, north, first.depth) == pytest.approx((-90, -78, 10), abs=8)  # ED50 in the North Sea


def test_two_lines_are_ambiguous(read):
    with pytest.raises(vo.FileError, match="it has 2 lines"):
        read(GPX.format('<rte><rtept lon="5" lat="62"/><rtept lon="6" lat="63"/></rte>' * 2), ".gpx")


@pytest.mark.parametrize("suffix", [".gpx", ".kml"])
def test_xml_entities_are_never_expanded(read, tmp_path, suffix):
    (tmp_path / "private.txt").write_text("private words")
    for entity in ('"many words"', f'SYSTEM "{(tmp_path / "private.txt").as_uri()}"'):
        with pytest.raises(vo.FileError, match="entities, which are never expanded") as refusal:
            read(f"<!DOCTYPE x [<!ENTITY e {entity}>]><{suffix[1:]}><name>&e;</name></{suffix[1:]}>", suffix)
        assert "words" not in str(refusal.value)


@pytest.fixture(scope="module")
def dive():
    points = [
        Waypoint(0.002 * n, 0.001 * (n % 2), **{("depth", "altitude")[n % 2]: 10}, name=name)
        for n, name in enumerate(NAMES)
    ]
    points += [
        Waypoint(0.02, 0, depth=500, speed=0.7, through=True),
        Waypoint(0.03, 0, 20),
        Waypoint(0.03, 0, 25),
    ]
    return vo.plan_route(SEA, points, currents=uniform_currents(0.1, 0.2, lon=(-1, 0.01)))


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_waypoints_keep_their_meaning_through_export_and_import(dive, tmp_path, suffix):
    dive.save(tmp_path / f"track{suffix}")
    assert read_waypoints(tmp_path / f"track{suffix}") == dive.waypoints
    points = (*dive.waypoints, Waypoint(0.1234567890123, 0.5), Waypoint(1, 1, depth=0))
    write_waypoints(tmp_path / f"points{suffix}", points)
    assert read_waypoints(tmp_path / f"points{suffix}") == points


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_default_altitude_stays_an_altitude_in_a_track(tmp_path, suffix):
    vo.plan_route(SEA, [(0, 0), (0.01, 0, 20)], default_altitude=30).save(tmp_path / f"track{suffix}")
    assert read_waypoints(tmp_path / f"track{suffix}") == (Waypoint(0, 0, altitude=30), Waypoint(0.01, 0, 20))


def test_a_track_csv_is_plain_and_no_name_in_it_is_a_formula(dive, tmp_path):
    dive.save(tmp_path / "track.csv")
    text = (tmp_path / "track.csv").read_text(encoding="utf-8")
    assert text.startswith(
        "time_s,distance_m,lon,lat,depth_m,altitude_m,heading_deg,pitch_deg,roll_deg,current_east_m_s,current_north_m_s,"
    )
    rows = list(csv.DictReader(text.splitlines()))
    assert [float(row["lat"]) for row in rows] == pytest.approx(dive.track["lat"], abs=1e-9)
    assert (rows[0]["current_east_m_s"], rows[-1]["current_east_m_s"]) == ("0.1", "")
    assert rows[0]["time_utc"] == "2020-01-01T00:00:00.000Z"
    cells = [cell for row in rows for cell in row["waypoint_name"].split(";") if cell]
    assert len(cells) > len(NAMES)
    assert not any(cell[0] in "=+-@" for cell in cells)


def test_a_dive_in_kml_has_negative_absolute_heights(dive, tmp_path):
    dive.save(tmp_path / "track.kml")
    root = ElementTree.parse(tmp_path / "track.kml")
    assert {mode.text for mode in root.iterfind(".//{*}altitudeMode")} == {"absolute"}
    heights = [float(row.split(",")[2]) for row in root.findtext(".//{*}LineString/{*}coordinates").split()]
    assert heights == pytest.approx(-dive.track["depth_m"], abs=1e-4)
    assert [name.text for name in root.iterfind(".//{*}name")][1 : len(NAMES) + 1] == NAMES


def test_gpx_and_geojson_hold_the_track(dive, tmp_path):
    dive.save(tmp_path / "track.gpx")
    heights = [
        float(ele.text) for ele in ElementTree.parse(tmp_path / "track.gpx").iterfind(".//{*}trkpt/{*}ele")
    ]
    assert heights == pytest.approx(-dive.track["depth_m"], abs=1e-4)
    dive.save(tmp_path / "track.geojson")
    line = json.loads((tmp_path / "track.geojson").read_text(encoding="utf-8"), parse_constant=pytest.fail)[
        "features"
    ][0]
    assert [position[2] for position in line["geometry"]["coordinates"]] == heights
    assert line["properties"]["rows"]["current_east_m_s"][-1] is None


def test_geojson_is_cut_at_the_date_line(tmp_path):
    vo.plan_route(None, [(179.5, 0, 20), (180.5, 0, 20)]).save(tmp_path / "track.geojson")
    line, *points = (f["geometry"] for f in json.loads((tmp_path / "track.geojson").read_text())["features"])
    assert line["type"] == "MultiLineString"
    assert (line["coordinates"][0][-1], line["coordinates"][1][0]) == ([180, 0, -20], [-180, 0, -20])
    assert [point["coordinates"][0] for point in points] == [179.5, -179.5]


@settings(max_examples=60)
@given(name=st.text(max_size=12), suffix=st.sampled_from(SUFFIXES))
def test_any_name_comes_back_as_the_same_text(tmp_path, name, suffix):
    points = (Waypoint(5, 62, 30, name=name), Waypoint(6, 63, altitude=8))
    write_waypoints(tmp_path / f"named{suffix}", points)
    assert read_waypoints(tmp_path / f"named{suffix}") == points


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_damaged_file_gives_waypoints_or_a_clear_refusal(read, tmp_path, suffix):
    write_waypoints(tmp_path / f"good{suffix}", [*CLEAN, Waypoint(1, 2, 3, speed=1, through=True, name="é")])
    good, rng = (tmp_path / f"good{suffix}").read_bytes(), np.random.default_rng(1)
    scraps = [
        *b'" , ; [ ] { } null [] {} "" < > & - . e999 nan inf true \x00 \xff \xb0 99999999999'.split(),
        b"\n",
        b"",
    ]
    outcomes = set()
    for _ in range(500):
        content = good
        for _ in range(rng.integers(1, 4)):
            at = rng.integers(len(content))
            content = content[:at] + scraps[rng.integers(len(scraps))] + content[at + rng.integers(5) :]
        try:
            outcomes.add(bool(np.isfinite(numbers(read(content, suffix))[:, :2]).all()))
        except vo.FileError as error:
            outcomes.add("refused" if len(str(error)) < 500 else "too long")
    assert outcomes == {True, "refused"}


JSON = st.recursive(
    st.none() | st.floats() | st.integers() | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["depth", "name", "type"]), inner)
    ),
    max_leaves=12,
)


@settings(max_examples=150)
@given(st.sampled_from(["Point", "MultiPoint", "LineString", "MultiLineString"]), JSON, JSON)
def test_any_json_gives_waypoints_or_a_clear_refusal(read, kind, coordinates, properties):
    feature = {
        "type": "Feature",
        "geometry": {"type": kind, "coordinates": coordinates},
        "properties": properties,
    }
    try:
        assert len(read(json.dumps(feature), ".geojson")) > 1
    except vo.FileError as error:
        assert "route.geojson" in str(error)


@pytest.mark.parametrize(
    ("above", "label", "cells", "words"),
    [
        ("Depths in feet\n", "depth", ["10"] * 3, "speaks of feet"),
        ("Datum: NAD 27\n", "depth", ["10"] * 3, "datum NAD 27"),
        ("", "depth,epsg", ["10,4230"] * 3, "datum EPSG 4230"),
        ("", "Tiefe", ["10 Meter"] * 3, "'Tiefe' is not known"),
        ("", "depth,Folge", ["10,2", "10,1", "10,3"], "Name it order"),
        ("", "depth,mode", ["10,depth", "10,altitude", "10,depth"], "depths from altitudes"),
    ],
)
def test_a_title_or_a_column_that_changes_the_numbers_is_refused(tmp_path, above, label, cells, words):
    rows = "".join(f"4.{number},62,{cell}\n" for number, cell in enumerate(cells))
    (tmp_path / "a.csv").write_text(f"{above}lon,lat,{label}\n{rows}")
    with pytest.raises(vo.FileError, match=words):
        vo.read_waypoints(tmp_path / "a.csv")

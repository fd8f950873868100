"""Tables of points: a lattice is read exactly, and scattered points are gridded without inventing ground."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pyproj import CRS

import vtk_ocean as vo
from tests.readers.writing import METRES, height, seabed
from vtk_ocean.errors import FileError, SettingError
from vtk_ocean.readers import open_bathymetry
from vtk_ocean.readers.formats.tables import point_rows
from vtk_ocean.readers.points import elevation_at
from vtk_ocean.settings.files import BathymetrySettings

RANDOM = np.random.default_rng
DEPTHS = np.array([[10.5, 1234.5, 12], [13, -1.25, 15.5]])
POINTS = [
    (lon, lat, DEPTHS[j, i]) for j, lat in enumerate((62.1, 62.2)) for i, lon in enumerate((-5.3, -5.2, -5.1))
]


def table(header, form="{},{},{}", end="\n"):
    return header + "".join(form.format(*point) + end for point in POINTS)


def text_file(tmp_path, text, encoding="utf-8"):
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    return tmp_path / "a.txt"


def xyz(tmp_path, x, y, z, form="%.3f"):
    np.savetxt(tmp_path / "a.xyz", np.column_stack([np.ravel(each) for each in (x, y, z)]), form)
    return tmp_path / "a.xyz"


def slope(x, y):
    return -100 + x / 50 - y / 80


@pytest.mark.parametrize(
    "text",
    [
        table("lon,lat,depth\n"),
        table('"Latitude","Longitude","Depth (m)"\r\n', '"{1}","{0}","{2}"', "\r\n"),
        table("Survey of 12 March 2020, with 6 points\n\nLONG\tLAT\tDEPTH_M\n", "{}\t{}\t{}", "\n\n"),
        table("# lon, lat, depth\n> line 1\n", "  {}   {}  {}") + "# end\n",
        table("Länge;Breite;Tiefe\n", "{};{};{}").replace(".", ",") + ";;\n",
        table("lon lat depth\n", "{} {} {}", "\r").replace(".", ","),
        table("lon,lat,depth\n", '"{}","{}","{}"').replace(".", ","),
        table("lon,lat,depth\n", '{},{},"{:,}"').replace("-", "\N{MINUS SIGN}"),
        table("id,name,lon,lat,depth,depth_uncertainty\n", '7,"Bay, north",{},{},{},0.3'),
        table("longitude,latitude,depth\ndegrees_east,degrees_north,m\n"),
        table("lon,lat,depth\n", "{} W,{}°N,{} m").replace("-5", "5"),
        table("lon,lat,depth\n") + "lon,lat,depth\n-5.3,62.1,\n-5.2,62.1,N/A\n-5.1,62.1,-9999\n0,0,7\n",
        table("lon,lat,depth\n,62.1,5\nNaN,NaN,5\n-----\n"),
        table("# Columns: lat lon depth\n", "{1} {0} {2}"),
        table("# z is positive down\n", "{}, {}, {}, 55"),
    ],
)
def test_a_table_as_people_save_it(tmp_path, text):
    dem = seabed(text_file(tmp_path, text))
    assert_array_equal(dem.heights, -DEPTHS)
    assert height(dem, -5.2, 62.1) == pytest.approx(-1234.5)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_any_encoding(tmp_path, encoding):
    assert_array_equal(
        seabed(text_file(tmp_path, table("lon (°),lat (°),depth\n"), encoding)).heights, -DEPTHS
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (table("", "{} {} {}").replace("-1.25", "1.25"), "`positive"),
        (table("lon,lat,depth\n", "{},{},{:,}"), "Line 3 .* 3 cells"),
        (table("lon,lat,depth\n") + "-5.3,62", "Line 8 "),
        (table("lon,lat,depth\n") + "-5.3,62.3,deep\n", "line 8 .*'deep'"),
        ("x;y;depth\n0;0;1,250\n0;9;1,300\n9;0;1,350\n", "two ways"),
        (table("lon,lat,depth\n", "({}),{},{}"), "line 2 "),
        (table("lon,lat,depth\nabout 5,62,3\n"), "line 2 "),
        ("lon,lat,depth\n", "no points"),
        (table("lon,lat,depth (Faden)\n"), "'Faden'.*`units"),
        (table("a,b,c\n"), "columns a, b, c"),
        (table("x,y,depth,time\n", "{},{},{},12:00"), "vehicle's log"),
        (table("lon,lat,depth,altitude\n", "{},{},{},"), "waypoints"),
        (table("lon,lat,depth,unit\n", "{},{},{},ft"), "column unit"),
        (table("lon (W),lat,depth\n"), "degrees east"),
        (table("lon,lat,depth1,depth2\n", "{0},{1},{2},{2}"), "depth1 or depth2"),
        ("".join(f"{n} 5.{n % 2} 62.{n % 3} -9\n" for n in range(6)), "counts up"),
        ("".join(f"36.{n % 2} -122.{n % 3} -9\n" for n in range(6)), "latitude, then longitude"),
    ],
)
def test_what_is_ambiguous_or_broken_is_refused(tmp_path, text, cause):
    with pytest.raises(FileError, match=cause):
        seabed(text_file(tmp_path, text))


def test_a_label_a_title_and_a_prj_file_are_heeded(tmp_path):
    rows = "".join(f"{500_000 + x},{y},100\n" for x in (0, 10) for y in (0, 10))
    dem = seabed(text_file(tmp_path, "CRS: EPSG:32610\nEasting,Northing,Depth_MLLW (ft)\n" + rows))
    assert (dem.heights[0, 0], dem.datum) == (pytest.approx(-30.48), "MLLW")
    assert dem.frame.to_lonlat(*dem.origin)[0] == pytest.approx(-123)
    (tmp_path / "a.prj").write_text(CRS("EPSG:32631").to_wkt("WKT1_ESRI"))
    dem = seabed(text_file(tmp_path, "Soundings in fathoms\nx,y,depth\n" + rows))
    assert (dem.heights[0, 0], dem.frame.to_lonlat(*dem.origin)[0]) == pytest.approx((-182.88, 3), 1e-5)


def test_any_column_can_be_named(tmp_path):
    path = text_file(tmp_path, table("lon,lat,depth,firm bed\n", "{},{},{},-77"))
    assert (seabed(path, variable="firm_bed").heights == -77).all()


def test_a_table_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(point_rows, "MOST_ROWS", 5)
    with pytest.raises(FileError, match="the limit"):
        seabed(text_file(tmp_path, table("lon,lat,depth\n")))


@pytest.mark.parametrize("seed", range(3))
def test_a_lattice_in_any_order_with_holes_and_rounded_places_is_exact(tmp_path, seed):
    heights = RANDOM(seed).integers(-999, -1, (30, 40)).astype(float)
    heights[RANDOM(seed).random(heights.shape) < 0.2] = heights[:, 7:15] = np.nan
    lon, lat = np.meshgrid(179.9 + np.arange(40) / 240, -17 + np.arange(30) / 240)
    kept = RANDOM(seed).permutation(np.flatnonzero(np.isfinite(heights)))
    path = xyz(tmp_path, (lon.flat[kept] + 180) % 360 - 180, lat.flat[kept], heights.flat[kept], "%.5f")
    assert_array_equal(seabed(path).heights, heights)


@pytest.mark.parametrize("form", ["%.3f", ["%.0f", "%.0f", "%.3f"]], ids=["exact", "whole metres"])
def test_scattered_points_give_their_slope_and_leave_an_unsurveyed_patch_a_hole(tmp_path, form):
    x, y = RANDOM(0).uniform(0, 1000, (2, 8000)).round(3 if isinstance(form, str) else 0)
    x, y = (along[np.hypot(x - 600, y - 500) > 150] for along in (x, y))
    dem = seabed(xyz(tmp_path, x, y, slope(x, y), form))
    assert 4 <= dem.spacing[0] <= 12
    px, py = RANDOM(1).uniform(40, 960, (2, 5000))
    from_patch, heights = np.hypot(px - 600, py - 500), height(dem, px, py)
    assert_allclose(heights[from_patch > 180], slope(px, py)[from_patch > 180], atol=0.3)
    assert np.isnan(heights[from_patch < 120]).all()


@pytest.mark.parametrize("cell_size", [None, 1.0, 30.0])
def test_the_ground_between_survey_lines_is_filled_but_not_that_beyond_them(tmp_path, cell_size):
    x, y = np.meshgrid(np.arange(0, 600, 2.0), np.r_[0:401:40, 900])
    x, y = x + RANDOM(0).normal(0, 0.5, x.shape), y + RANDOM(1).normal(0, 0.5, x.shape)
    source = open_bathymetry(xyz(tmp_path, x, y, slope(x, y)), BathymetrySettings(cell_size=cell_size))
    dem, (px, py) = source.window(), RANDOM(2).uniform(40, 360, (2, 500))
    assert dem.spacing[0] == pytest.approx(cell_size or 2.5, rel=0.01 if cell_size else 0.6)
    assert_allclose(height(dem, px, py), slope(px, py), atol=0.3)
    assert np.isnan(height(dem, px, 650 + 0 * px)).all()
    assert_allclose(source.read(slice(5, 14), slice(3, 17)), dem.heights[5:14, 3:17], atol=1e-4)


@pytest.mark.parametrize("is_in_lines", [False, True])
def test_a_sparse_part_of_a_survey_is_closed_and_a_gap_in_its_dense_part_stays(tmp_path, is_in_lines):
    dense = RANDOM(0).uniform(0, 400, (2, 40_000))
    dense = dense[:, np.hypot(dense[0] - 100, dense[1] - 200) > 40]
    sparse = RANDOM(1).uniform([[400], [0]], [[1600], [1200]], (2, 1500))
    if is_in_lines:
        sparse[1] = np.round(sparse[1] / 100) * 100 + RANDOM(2).normal(0, 1, 1500)
    x, y = np.hstack([dense, sparse])
    source = open_bathymetry(xyz(tmp_path, x, y, slope(x, y)))
    dem, (px, py) = source.window(), RANDOM(3).uniform([[520], [120]], [[1480], [1080]], (2, 500))
    assert dem.spacing[0] < 5
    assert np.mean(np.abs(height(dem, px, py) - slope(px, py)) < 0.5) > 0.98
    assert height(dem, 410, 250) == pytest.approx(slope(410, 250), abs=0.5)
    assert np.isnan(height(dem, [100, 100], [200, 900])).all()
    assert_allclose(
        [elevation_at(source, 900, 650), elevation_at(source, 100, 200)], [slope(900, 650), np.nan], atol=0.01
    )


@pytest.mark.parametrize("settings", [{}, {"cell_size": 100.0}, {"crs": "EPSG:32631"}])
def test_every_sounding_is_in_the_seabeds_own_cells(nc, settings):
    lon, lat, depth = RANDOM(0).uniform([[4], [60], [5]], [[4.02], [60.01], [50]], (3, 400))
    path = nc(lon=("n", lon), lat=("n", lat), depth=("n", depth, METRES))
    source = open_bathymetry(path, BathymetrySettings(**settings))
    cells = source.cells(source.bounds)
    assert_allclose(cells.height_at(*cells.frame.to_scene(lon, lat)), -depth, atol=0.05)


def test_a_route_clears_every_sounding_whatever_the_cell_size(tmp_path):
    lon, lat = RANDOM(0).uniform([[4], [60]], [[4.04], [60.02]], (2, 3000))
    path = xyz(
        tmp_path, np.append(lon, 4.02), np.append(lat, 60.01), np.append(np.full(3000, -80), -25), "%.7f"
    )
    dem = vo.read_bathymetry(path, cell_size=150)
    assert np.nanmax(dem["elevation"]) < -60
    waypoints = text_file(tmp_path, "lon,lat,depth\n4.005,60.01,65\n4.035,60.01,65\n")
    track = vo.plan_route(dem, waypoints, clearance=10).track
    assert np.interp(4.02, track["lon"], track["depth_m"]) <= 15.05


def test_a_cell_size_that_is_far_too_fine_is_refused(tmp_path):
    with pytest.raises(SettingError, match="`cell_size`"):
        seabed(xyz(tmp_path, *RANDOM(0).uniform(-9000, 0, (3, 50))), cell_size=0.001)


@pytest.mark.parametrize(
    ("text", "crs", "deepest"),
    [
        (table("Datum: ED50\nlon,lat,depth\n"), "ED50", -1234.5),
        (table("lon,lat,depth,datum\n", "{},{},{},ED-50"), "ED50", -1234.5),
        (table("Depths in centimetres\nlon,lat,depth\n"), "WGS 84", -12.345),
        (table("Lines in feet, depths in metres\nlon,lat,depth\n"), "WGS 84", -1234.5),
        (table("Depth accuracy (cm): 5\nEvery 50 feet\nlon,lat,depth\n"), "WGS 84", -1234.5),
        (table("Converted from ED50 to WGS84\nlon,lat,depth\n"), "WGS 84", -1234.5),
    ],
)
def test_a_title_or_a_column_gives_the_datum_or_the_unit(tmp_path, text, crs, deepest):
    source = open_bathymetry(text_file(tmp_path, text))
    assert source.grid.crs.name == crs
    assert_allclose(source.window().heights.min(), deepest, rtol=1e-6)


@pytest.mark.parametrize("end", ["", "# end\n"])
@pytest.mark.parametrize(
    ("label", "good", "bad"),
    [("Rejected", "0", "1"), ("is_valid", "TRUE", "FALSE"), ("Status", "A", "R"), ("flag", "", "rejected")],
)  # fmt: skip
def test_rejected_soundings_are_left_out(tmp_path, label, good, bad, end):
    text = table(f"lon,lat,depth,{label}\n", "{},{},{}," + good) + f"-5.3,62.1,0.5,{bad}\n{end}"
    assert_array_equal(open_bathymetry(text_file(tmp_path, text)).window().heights, -DEPTHS)


def test_a_flags_codes_are_not_guessed(tmp_path):
    text = table("lon,lat,depth,flag\n", "{},{},{},1")
    assert_array_equal(open_bathymetry(text_file(tmp_path, text)).window().heights, -DEPTHS)
    with pytest.raises(FileError, match=r"flag .* holds 0, 1, and does not say"):
        open_bathymetry(text_file(tmp_path, text + "-5.3,62.1,0.5,0\n"))


def test_flagged_points_in_netcdf_are_left_out(nc):
    lon, lat, depth = np.array([*POINTS, (-5.3, 62.1, 0.5)]).T
    flag = ("n", np.int8([0] * 6 + [1]), {"flag_values": np.int8([0, 1]), "flag_meanings": "kept rejected"})
    path = nc(
        lon=("n", lon), lat=("n", lat), depth=("n", depth, METRES | {"ancillary_variables": "f"}), f=flag
    )
    assert_array_equal(open_bathymetry(path).window().heights, -DEPTHS)


@pytest.mark.parametrize("label", ["depth (log10(m))", "depth_m_x100"])
def test_a_column_of_altered_depths_is_refused(tmp_path, label):
    with pytest.raises(FileError, match="a logarithm, a power or a multiple"):
        open_bathymetry(text_file(tmp_path, table(f"lon,lat,{label}\n")))


def test_a_netcdf_variable_called_rejected_needs_no_attributes(nc):
    lon, lat, depth = np.array([*POINTS, (-5.3, 62.1, 0.5)]).T
    path = nc(lon=("n", lon), lat=("n", lat), depth=("n", depth, METRES), rejected=("n", np.arange(7) // 6))
    assert_array_equal(open_bathymetry(path).window().heights, -DEPTHS)

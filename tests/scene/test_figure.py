"""What is written on a figure stands where it is true, and hides no data."""

import json
import re

import numpy as np
import pytest
import pyvista as pv
from matplotlib import colormaps

import vtk_ocean as vo
from tests.render.studio import bay, dem_from
from vtk_ocean.convert.datasets import fill_image
from vtk_ocean.geo.frame import Frame
from vtk_ocean.render.overlays.canvas import Lines, Text
from vtk_ocean.render.overlays.figure import figure_of
from vtk_ocean.render.seabed.shadows import shadow_uniforms
from vtk_ocean.scene.markers import read_markers

POLAR = Frame.about("EPSG:3413", 1.2e6, -1.9e6)
PACIFIC = Frame.about("EPSG:4326", 180, -17)


@pytest.fixture(scope="module")
def plotter(opengl):
    """One window for all, so that each shader is compiled once."""
    plotter = pv.Plotter(off_screen=True)
    yield plotter
    plotter.close()


@pytest.fixture
def paper(plotter):
    def make(heights=bay, frame=POLAR, width=1e5, size=(640, 360), **look):
        plotter.clear()
        plotter.window_size, ocean = size, plotter.ocean
        ocean.add_seabed(fill_image(pv.ImageData(), dem_from(heights, width, frame=frame)), 10, **look)
        ocean.add_sea()
        ocean.set_figure(style="paper", legends="auto", title=None, graticule=None)
        return ocean

    return make


def pixel_of(ocean, point):
    """From the bottom left, by VTK's own projection."""
    ocean.plotter.renderer.SetWorldPoint(*point, 1)
    ocean.plotter.renderer.WorldToDisplay()
    return np.array(ocean.plotter.renderer.GetDisplayPoint()[:2])


def point_under(ocean, pixel, z=0.0):
    renderer, ends = ocean.plotter.renderer, []
    for depth in (0.0, 1.0):
        renderer.SetDisplayPoint(*pixel, depth)
        renderer.DisplayToWorld()
        ends.append(np.array(renderer.GetWorldPoint()[:3]))
    return ends[0] + (ends[1] - ends[0]) * (z - ends[0][2]) / (ends[1][2] - ends[0][2])


def colour_at(ocean, picture, point):
    column, row = pixel_of(ocean, point).astype(int)
    return picture[-1 - row, column].astype(int)


def ticks_of(layer):
    """Each label, and the pixel at which its tick starts."""
    for tick, _, label in zip(layer.marks, layer.marks[1:], layer.marks[2:], strict=False):
        if isinstance(tick, Lines) and isinstance(label, Text):
            yield label.text, tick.segments[0, 0] * layer.point


@pytest.mark.parametrize("frame", [POLAR, PACIFIC], ids=["turned", "antimeridian"])
@pytest.mark.parametrize(
    "view", [{"camera": "map"}, {"heading": 200, "tilt": 55, "distance": 9e4}], ids=["map", "close"]
)
def test_ticks_stand_at_their_degrees(paper, frame, view):
    ocean = paper(frame=frame)
    ocean.set_camera(**view)
    ocean.draw()
    sides = set()
    for label, pixel in ticks_of(ocean.layers["axes"]):
        number, side = re.fullmatch(r"([\d.]+)°([NSEW]?)", label).groups()
        found = ocean.frame.to_lonlat(*point_under(ocean, pixel)[:2])[side in ("N", "S")]
        assert (found - float(number) * (-1 if side in ("S", "W") else 1) + 180) % 360 == pytest.approx(
            180, abs=2e-3
        )
        sides.add(side in ("N", "S"))
    assert sides == {True, False}


def test_a_block_seen_square_on_has_ticks_along_its_foot(paper):
    ocean = paper(frame=Frame())
    ocean.draw()
    lowest = min(pixel[1] for _, pixel in ticks_of(ocean.layers["axes"]))
    front = [label for label, pixel in ticks_of(ocean.layers["axes"]) if pixel[1] < lowest + 1]
    assert front[:3] == ["-40000", "-20000", "0"]


def test_a_section_leaves_the_whole_block_in_the_figure(plotter, dem, sample):
    plotter.clear()
    plotter.window_size, ocean = (640, 360), plotter.ocean
    ocean.add_seabed(dem)
    ocean.add_field(vo.read_field(sample.water, "temperature"), section=[(4.4, 63.0), (4.8, 62.8)])
    ocean.set_figure(style="paper", legends="auto", title=None, graticule=None)
    ocean.draw()
    corners = np.array([pixel_of(ocean, (x, y, 0)) for x in dem.bounds[:2] for y in dem.bounds[2:4]])
    assert ((corners > 0) & (corners < (640, 360))).all()


def test_the_depth_axis_follows_the_exaggeration(paper):
    ocean = paper()
    ocean.exaggeration = 40
    ocean.set_camera(heading=30, tilt=25)
    picture = ocean.draw()
    ticks = {
        float(label[:-2]): pixel for label, pixel in ticks_of(ocean.layers["axes"]) if label.endswith(" m")
    }
    x, y, _ = point_under(ocean, ticks[0])
    assert len(ticks) > 2 and np.abs([x, y]) == pytest.approx(5e4, rel=1e-3)
    for depth, pixel in ticks.items():
        assert pixel == pytest.approx(pixel_of(ocean, (x, y, -40 * depth)), abs=0.1)
    assert (picture[:3] == 255).all()


def test_a_colour_map_and_range_colour_the_seabed_and_leave_the_coast(paper):
    def terraces(x, y):
        return np.select([x < -0.5, x < 0, x < 0.5], [-900, -250, -50], 20)

    ocean = paper(terraces, cmap="plasma", depth_range=(100, 400))
    ocean.set_camera("map")
    picture = ocean.draw()
    for x, share in ((-0.8, 1.0), (-0.25, 0.5), (0.25, 0.0)):
        colour = colour_at(ocean, picture, (5e4 * x, 0, 0))
        assert colour == pytest.approx(255 * np.array(colormaps["plasma"](share)[:3]), abs=3)
    assert np.ptp(colour_at(ocean, picture, (4e4, 0, 0))) < 50  # land is pale grey
    assert {"≤100", "≥400"} <= set(ocean.layers["depth-bar"].texts)
    with pytest.raises(vo.SettingError, match="viridis"):
        paper(cmap="viridian")


def test_listed_isobaths_are_drawn_and_labelled_where_they_are(paper):
    ocean = paper(lambda x, y: -500 * np.hypot(x, y) - 1, isobath_depths=[130, 370])
    ocean.set_camera("map")
    picture, labels = ocean.draw(), ocean.layers["seabed"].labels
    assert set(labels.texts) == {"130 m", "370 m"}
    for label in (mark for mark in labels.marks if isinstance(mark, Text)):
        x, y, _ = point_under(ocean, np.array([label.x, label.y]) * labels.point)
        assert np.hypot(x, y) / 100 + 1 == pytest.approx(float(label.text[:-2]), abs=1)
    ocean.layers["seabed"].settings = ocean.layers["seabed"].settings.changed(isobath_depths=[5000])
    changed = np.abs(ocean.draw().astype(int) - picture).max(axis=-1) > 15
    for depth, is_drawn in ((130, True), (250, False), (370, True)):
        ring = [
            pixel_of(ocean, (*(100 * (depth - 1) * np.array([np.cos(a), np.sin(a)])), 0)) for a in range(40)
        ]
        assert (np.mean([changed[-1 - int(y), int(x)] for x, y in ring]) > 0.6) == is_drawn


def test_markers_follow_the_exaggeration_and_keep_their_text(paper):
    ocean = paper()
    lon, lat = ocean.frame.to_lonlat(0, -2e4)
    markers = ocean.add_markers(lon, lat, depth=60, labels="$5 | $6", color="magenta")
    for exaggeration in (10, 60):
        ocean.exaggeration = exaggeration
        assert colour_at(ocean, ocean.draw(), (0, -2e4, -60 * exaggeration)).tolist() == [255, 0, 255]
    assert markers.texts == ["$5 | $6"]
    with pytest.raises(vo.SettingError, match="swapped"):
        ocean.add_markers(36.7, -122.0)


def test_csv_and_geojson_give_the_same_markers(tmp_path):
    (tmp_path / "a.csv").write_bytes(
        "Moorings\n\nStation;Latitude;Longitude;Depth (m);Polygon\nMøre 1;62,5;5,25;100;\n"
        ";62;5;20;Box\n;62;6;20;Box\n;63;6;20;Box\n".encode("cp1252")
    )
    point = {"type": "Point", "coordinates": [5.25, 62.5, -100]}
    polygon = {"type": "Polygon", "coordinates": [[[5, 62], [6, 62], [6, 63]]]}
    features = [(point, {"Name": "Møre 1"}), (polygon, {"label": "Box", "depth": 20})]
    features = [{"type": "Feature", "geometry": shape, "properties": said} for shape, said in features]
    (tmp_path / "a.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    for name in ("a.csv", "a.geojson"):
        assert [
            (each.shape, each.labels, each.places[:, :3].tolist()) for each in read_markers(tmp_path / name)
        ] == [
            ("points", ("Møre 1",), [[5.25, 62.5, 100]]),
            ("polygon", ("Box",), [[5, 62, 20], [6, 62, 20], [6, 63, 20]]),
        ]


@pytest.mark.parametrize(
    "content",
    [
        "lon,E/W,lat,N/S,depth,unit\n3,W,60,S,100,ft",
        "lon,lat,depth,depth unit\n-3,-60,100,feet",
        '{"type": "Feature", "properties": {"depth": 100, "unit": "ft"}, "crs": {"properties": {"name": '
        '"EPSG:32730"}}, "geometry": {"type": "Point", "coordinates": [500000, 3348588.81]}}',
    ],
)
def test_markers_heed_their_units_hemispheres_and_crs(tmp_path, content):
    (tmp_path / "a.txt").write_text(content)
    (markers,) = read_markers(tmp_path / "a.txt")
    assert markers.places[0, :3] == pytest.approx([-3, -60, 30.48])


def test_a_stations_own_unit_and_a_spreadsheets_total_are_passed_over(tmp_path):
    (tmp_path / "a.csv").write_text("name,lon,lat,unit\nA,1,2,mg/L\nTotal,3,5,mg/L\nTotal,4,7,")
    assert read_markers(tmp_path / "a.csv")[0].labels == ("A", "Total")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a,b\n1,2", "lon and lat"),
        ("lon,lat\n5,north", "line 2"),
        ("lon,lat,line\n5,62,A", "2 to"),
        ('{"type": "Circle"}', "not GeoJSON"),
        ('{"type": "Point", "coordinates": [1, 2], "crs": {"properties": {"name": "Ours"}}}', "Ours"),
        ("lon,lat,depth,unit\n5,62,10,furlongs", "furlongs"),
    ],
)
def test_bad_markers_are_refused(tmp_path, content, cause):
    (tmp_path / "a.txt").write_text(content)
    with pytest.raises(vo.FileError, match=cause):
        read_markers(tmp_path / "a.txt")


@pytest.mark.parametrize("style", ["scenic", "paper"])
@pytest.mark.parametrize("size", [(1280, 720), (640, 360), (320, 240), (300, 500)])
def test_no_card_covers_another_or_the_data(plotter, dem, currents, style, size):
    plotter.clear()
    plotter.window_size, ocean = size, plotter.ocean
    ocean.add_seabed(dem), ocean.add_currents(currents, arrow_style="still")
    surveyed, figure = ocean.scene.dem, figure_of(plotter.renderer)
    x, y = (each.ravel() for each in np.meshgrid(*np.linspace(*np.reshape(surveyed.bounds, (2, 2)).T, 9).T))
    points = np.c_[x, y, np.nan_to_num(surveyed.height_at(x, y)) * ocean.exaggeration]
    for place in ("auto", "left", "bottom"):
        ocean.set_figure(style=style, legends=place, title="A title")
        layout, canvas = figure.layout, ocean.layers["legend"]
        canvas.point = figure.point
        boxes = np.array(
            [(*at, *np.add(at, card.size(canvas, layout.shape))) for card, at in layout.corners.items()]
        )
        boxes *= figure.point * layout.shrink
        pixels = np.array([pixel_of(ocean, point) for point in points])
        assert len(boxes) == 6 and (boxes >= 0).all() and (boxes[:, 2:] <= size).all()
        assert (pixels > 0).all() and (pixels < size).all()
        assert not ((boxes[:, None, :2] < pixels) & (pixels < boxes[:, None, 2:])).all(axis=-1).any()
        overlaps = ((boxes[:, None, :2] < boxes[:, 2:]) & (boxes[:, :2] < boxes[:, None, 2:])).all(axis=-1)
        assert overlaps.sum() == len(boxes)


def test_still_arrows_are_as_long_as_the_key_says_and_depths_differ(plotter, dem, currents):
    plotter.clear()
    plotter.window_size, ocean = (640, 360), plotter.ocean
    ocean.add_seabed(dem)
    arrows = ocean.add_currents(
        currents, arrow_style="still", depth=[0, 100], speed_unit="cm/s", key_speed=40
    )
    ocean.set_figure(style="paper", legends="auto")
    ocean.set_camera("map")
    picture, legend = ocean.draw(), ocean.layers["legend"]
    assert {"40 cm/s", "surface", "100 m deep"} <= set(legend.texts)
    key = next(mark.corners for mark in legend.marks if len(getattr(mark, "corners", ())) == 7)
    mesh = pv.wrap(arrows.mesh)
    corners, speeds = mesh.points.reshape(-1, 7, 3), mesh["speed"][::7]
    pixels = [
        np.hypot(*pixel_of(ocean, each[0]) - pixel_of(ocean, each[3:5].mean(axis=0))) for each in corners
    ]
    assert len(speeds) > 50
    assert pixels / speeds == pytest.approx(np.ptp(key[:, 0]) * legend.point / 0.4, rel=0.02)
    for depth, (x, y) in zip((0, 100), legend.swatches, strict=True):
        fastest = np.argmax(speeds * (mesh["depth"][::7] == depth))
        head = corners[fastest, [0, 1, 6]].mean(axis=0)
        assert colour_at(ocean, picture, head) == pytest.approx(picture[-1 - y, x], abs=40)


def test_a_wall_casts_a_shadow_as_long_as_geometry_says():
    dem = dem_from(lambda x, y: np.where(np.abs(x) < 0.01, 501.0, 1.0), side=257)
    texture = shadow_uniforms(dem, np.array([-1.0, 0.0, 0.5]), 1.0)["shadowMap"]._texture.GetInput()
    row = pv.wrap(texture)["texels"].reshape(640, 640)[320]
    x = np.linspace(-5000, 5000, 640)
    assert not row[x < 0].any()
    assert x[row == 255].max() == pytest.approx(500 / np.tan(np.radians(27)), abs=70)
    assert x[row > 0].max() == pytest.approx(500 / np.tan(np.radians(14)), abs=70)


def test_the_sun_glitters_beside_the_data_and_not_on_it(paper):
    ocean = paper(lambda x, y: -300 + 0 * x)
    ocean.set_figure(style="scenic")
    ocean.add_sea(sun_azimuth=0, sun_elevation=30, wave_height=0, ripples=0)
    for y, glitters in ((0, False), (9e4, True)):
        ocean.set_camera(look_at=ocean.frame.to_lonlat(0, y), heading=0, tilt=30, distance=3e4)
        assert (ocean.draw()[170:190, 300:340, 0].max() > 200) == glitters

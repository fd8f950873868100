"""Slices, sections and isosurfaces of an analytic field, over a seabed that is far finer than its grid."""

import numpy as np
import pytest
import pyvista as pv
from hypothesis import given, settings
from hypothesis import strategies as st

import vtk_ocean as vo
from tests.readers.writing import METRES, axes, hours, write
from vtk_ocean.convert.datasets import dem_of
from vtk_ocean.model.legend import colours_at
from vtk_ocean.render.overlays.projection import Projection
from vtk_ocean.water.sheets import cut, lattice_sheet

LON, LAT, DEPTH = np.linspace(9.9, 11.1, 13), np.linspace(49.9, 50.9, 11), np.arange(0, 401.0, 50)
LINE = [(10.05, 50.1), (10.5, 50.5), (10.95, 50.4)]


def warmth(lon, depth, time=0.0):
    return 20 - depth / 20 + 4 * (lon - 10) + time / 3600


def elevation(lon, lat):
    return 400 * (lon - 10.8) + 25 * np.sin(90 * lat)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder, volume = tmp_path_factory.mktemp("water"), "time depth lat lon"
    lon, lat = np.linspace(10, 11, 701), np.linspace(50, 50.8, 801)
    values = warmth(LON, DEPTH[:, None, None], np.array([0, 7200])[:, None, None, None])
    water = {"temp": (volume, values, {"units": "degC"}), "salt": (volume, LAT[:, None] - 15)}
    return (
        write(
            folder / "seabed.nc", axes(lon, lat), elevation=("lat lon", elevation(lon, lat[:, None]), METRES)
        ),
        write(folder / "water.nc", axes(LON, LAT), hours(0, 2), water, depth=("depth", DEPTH, METRES)),
    )


@pytest.fixture(scope="module")
def seabed(files):
    return vo.read_bathymetry(files[0], exaggeration=30)


@pytest.fixture(scope="module")
def water(files):
    return vo.read_field(files[1], "temperature")


def run(algorithm, seabed):
    """The output, with its points' longitude, latitude and the seabed's depth under them."""
    algorithm.connect(1, seabed)
    mesh, dem = pv.wrap(algorithm()), dem_of(seabed)
    x, y, z = mesh.points.T
    np.testing.assert_allclose(z, -30 * mesh["depth"], atol=1e-2)
    return mesh, *dem.frame.to_lonlat(x, y), -dem.height_at(x, y)


@pytest.mark.parametrize("depth", [0, 120])
def test_a_slice_has_the_fields_values_and_ends_at_the_fine_seabed(water, seabed, depth):
    mesh, lon, _, bed = run(vo.SliceFilter(water=water, slice=depth, time=1800), seabed)
    np.testing.assert_allclose(mesh["temperature"], warmth(lon, depth, 1800), atol=1e-4)
    assert depth <= bed.min() < depth + 0.01
    dem = dem_of(seabed)
    share = mesh.area / np.prod(np.ptp(np.reshape(dem.bounds, (2, 2)), axis=1))
    assert share == pytest.approx((dem.heights < -depth).mean(), abs=1e-3)
    assert mesh.n_cells < 0.3 * 2 * share * dem.heights.size


def test_a_slice_follows_the_seabed(water, seabed):
    mesh, lon, _, bed = run(vo.SliceFilter(water=water, slice_above_bed=5), seabed)
    assert np.percentile(np.abs(bed - 5 - mesh["depth"]), 99) < 1e-3 and mesh["depth"].min() >= 0
    np.testing.assert_allclose(mesh["values"], warmth(lon, mesh["depth"]), atol=1e-4)


def test_a_section_runs_from_the_surface_to_the_seabed(water, seabed):
    mesh, lon, lat, bed = run(vo.SectionFilter(water=water, section=np.ravel(LINE)), seabed)
    np.testing.assert_allclose(mesh["values"], warmth(lon, mesh["depth"]), atol=1e-4)
    assert np.hypot(lon - 10.5, lat - 50.5).min() < 1e-9
    assert (mesh["depth"] <= bed + 1e-3).all() and (bed - mesh["depth"] < 0.01).sum() > 300


def test_an_isosurface_lies_where_the_field_has_its_value(files, water, seabed):
    salinity = vo.read_field(files[1], "salinity")
    surface = vo.IsosurfaceFilter(water=water, isosurface=(15, 18), colour_field=salinity, time=3600)
    mesh, lon, lat, bed = run(surface, seabed)
    np.testing.assert_allclose(warmth(lon, mesh["depth"], 3600), mesh["temperature"], atol=1e-3)
    np.testing.assert_allclose(mesh["values"], lat - 15, atol=1e-4)
    assert -1e-3 < (bed - mesh["depth"]).min() < 0.1 and surface.legend()[0].title == "Salinity, psu"


def test_what_cannot_be_shown_is_refused(water, seabed):
    for algorithm, words in (
        (vo.SliceFilter(water=water, slice=(50, 900)), "no data in the scene's water at 900 m"),
        (vo.IsosurfaceFilter(water=water, isosurface=80), "no `isosurface` at 80: the temperature runs from"),
        (vo.SectionFilter(water=water, section=(50.1, 10.1, 50.5, 10.5)), "no data in the scene's water"),
        (vo.SliceFilter(water=water, field_cmap="termal"), "Did you mean thermal"),
    ):
        with pytest.raises(vo.SettingError, match=words):
            run(algorithm, seabed)


def test_any_dataset_will_do():
    grid = pv.ImageData(dimensions=(5, 5, 5), spacing=(100, 100, 10), origin=(0, 0, -40))
    grid["age"] = -grid.points[:, 2]
    np.testing.assert_allclose(pv.wrap(vo.SliceFilter(slice=25)(grid))["age"], 25)


@settings(max_examples=25)
@given(st.floats(0, 2 * np.pi), st.floats(-0.9, 0.9))
def test_the_two_sides_of_a_cut_make_the_whole(angle, offset):
    sheet = lattice_sheet(np.linspace(-1, 1, 6), np.linspace(-1, 1, 5)[:, None], np.array(0.0))
    area = 0.0
    for side in (True, False):

        def is_inside(points, side=side):
            return (points[:, :2] @ (np.cos(angle), np.sin(angle)) > offset) == side

        part = cut(sheet, is_inside(sheet.points), is_inside)
        a, b, c = part.points[part.triangles.T]
        areas = np.cross(b - a, c - a)[:, 2] / 2
        assert is_inside(part.points).all() and (areas >= -1e-12).all()
        area += areas.sum()
    assert area == pytest.approx(4, abs=2e-3)


@pytest.mark.parametrize("where", [{"depth": 0}, {"depth": 150}, {"above_bed": 1}])
def test_the_sea_leaves_the_colours_true(new_plotter, water, seabed, where):
    ocean = new_plotter().ocean
    ocean.add_seabed(seabed)
    ocean.add_sea()
    bar = ocean.add_field(water, **where).legend()[0]
    ocean.layers["legend"].visible = ocean.layers["depth-bar"].visible = ocean.layers["scale"].visible = False
    x, y = ocean.frame.to_scene(10.15, 50.4)
    depth = where.get("depth", -elevation(10.15, 50.4) - 1)
    ocean.plotter.camera_position = [(x - 2e4, y, 4e4), (x, y, -30 * depth), (0, 0, 1)]
    for time in (0, 7200):
        wanted = 255 * colours_at(bar.colours, (warmth(10.15, depth, time) - bar.low) / (bar.high - bar.low))
        assert np.abs(ocean.draw(time)[90, 160] - wanted).max() <= 4
    assert ocean.layers["slice"].legend()[0].means_the_same(bar)


def test_layers_of_one_field_share_a_bar_and_the_water_gets_room(new_plotter, files, water):
    ocean = new_plotter().ocean
    ocean.add_field(water, depth=10, section=LINE)
    ocean.add_field(water, section=[(10.1, 50.7), (10.7, 50.7)])
    ocean.add_seabed(vo.read_bathymetry(files[0]))
    layers = [ocean.layers[name] for name in ("slice", "section", "section-2")]
    (bar,) = (entry for layer in layers for entry in layer.legend())
    assert bar.low < 8 and bar.high >= 25 and bar.notes == ["at 10 m"]
    layers[0].visible = False
    assert len(layers[1].legend()) == 1 and ocean.exaggeration >= 10
    assert abs(ocean.get_camera()["heading"] - 90) > 20  # not towards the land, along the section
    ocean.exaggeration = 2
    ocean.add_sea()
    assert ocean.exaggeration == 2


def test_a_camera_opens_on_a_section_which_hides_what_is_behind_it(new_plotter, water, seabed):
    ocean = new_plotter().ocean
    ocean.add_seabed(seabed)
    ocean.add_field(water, section=[(10.1, 50.35), (10.1, 50.45)])
    ocean.draw()
    assert ocean.get_camera()["distance"] < 0.4 * dem_of(seabed).width

    ocean.set_camera(look_at=(10.1, 50.4, 100), heading=90, tilt=10, distance=20_000)
    ocean.draw()
    projection = Projection(ocean.layers["section"].view(), 320, (0, 320, 0, 180), [ocean.layers["section"]])
    places = ([10.09, 10.1, 10.11, 10.11], [50.4, 50.4, 50.4, 50.5])  # before, on, behind, beside
    points = np.transpose(ocean.to_scene(*places, np.full(4, 100)))
    assert projection.hidden(points, None).tolist() == [False, False, True, False]
    assert projection.on_section(points).tolist() == [True, True, True, False]


def test_a_mesh_of_your_own_keeps_its_colour(new_plotter, seabed):
    ocean = new_plotter().ocean
    ocean.add_seabed(seabed)
    ocean.add_sea()
    ocean.add_mesh(pv.Sphere(radius=3000, center=(*ocean.frame.to_scene(10.3, 50.4), -3500)), color="#ff8000")
    assert (ocean.draw() == (255, 128, 0)).all(axis=-1).sum() > 30


def test_in_the_shell(command, opengl, files, tmp_path):
    route = tmp_path / "route.csv"
    route.write_text("lon,lat,depth\n10.1,50.2,20\n10.4,50.5,20\n")
    picture = ("--size", "320x180", "-o", tmp_path / "water.png")
    flags = ("--slice", 50, 100, "--isosurface", 15, "--isosurface-by", "salinity", "--section-on-route")
    assert command("render", *files, *flags, "--waypoints", route, *picture).status == 0
    assert command("render", files[1], "--field", "density", *picture).status == 0
    assert "--waypoints" in command("render", *files, "--section-on-route", *picture).err
    assert "--field" in command("render", files[0], "--slice", 5, *picture).err

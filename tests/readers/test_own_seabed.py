"""Drift, slices and `elevation_at` meet the file's own seabed, and not our copy of it."""

import pickle

import numpy as np
import pytest
import pyvista as pv

import vtk_ocean as vo
from tests.readers.irregular import HOME, KINDS, SIDE, irregular
from tests.readers.writing import DEGREES_EAST, DEGREES_NORTH, METRES, axes, flow, write
from vtk_ocean.readers import open_bathymetry
from vtk_ocean.readers.bathymetry.own import seabed as own
from vtk_ocean.settings.files import BathymetrySettings

DEPTHS = {"depth": ("depth", [0.0, 500.0], METRES | {"positive": "down"})}


def places(count, seed=0):
    return np.random.default_rng(seed).uniform(-SIDE, SIDE, (2, count)) + np.c_[[HOME.real, HOME.imag]]


def currents_over(path, u=0.5, v=0.2):
    grid = axes(HOME.real + np.linspace(-1, 1, 5), HOME.imag + np.linspace(-1, 1, 5))
    warmth = ("depth lat lon", 8.0, {"units": "degC"})
    return write(path, grid, DEPTHS, flow(u, v, "depth lat lon"), temperature=warmth)


@pytest.mark.parametrize("kind", KINDS)
def test_no_step_passes_the_seabed_and_none_stops_short_of_it(tmp_path, monkeypatch, kind):
    monkeypatch.setattr(own, "TILE", 200)
    sea = irregular(kind, tmp_path / "sea.nc", 0)
    seabed = pickle.loads(
        pickle.dumps(own.OwnSeabed(open_bathymetry(sea.path, BathymetrySettings(**sea.settings))))
    )
    x, y = seabed.frame.to_scene(*np.stack([places(300, 1), places(300, 2)], 1))
    depth = np.linspace(150, 300, 300)
    share = seabed.clear_share(x, y, depth)

    along = np.linspace(0, 1, 1001)[:, None] * share
    rise = sea.truth(
        *seabed.frame.to_lonlat(x[0] + along * np.diff(x, axis=0), y[0] + along * np.diff(y, axis=0))
    )
    rise += depth
    assert 0.2 < np.mean(share < 1) < 0.9
    assert rise[:, share > 0].max() < 0.2
    assert rise[-1, share < 1].min() > -0.2


@pytest.mark.parametrize("kind", KINDS)
def test_elevations_and_a_drifts_ends_lie_on_the_files_cells(tmp_path, command, kind):
    sea, currents = irregular(kind, tmp_path / "sea.nc", 1), currents_over(tmp_path / "currents.nc")
    dem, (lon, lat) = vo.read_bathymetry(sea.path, **sea.settings), places(200)
    inner = sea.lon[1:-1, 1:-1], sea.lat[1:-1, 1:-1]
    np.testing.assert_allclose(dem.ocean.elevation_at(*inner), sea.heights[1:-1, 1:-1], atol=0.01)
    np.testing.assert_allclose(dem.ocean.elevation_at(lon, lat), sea.truth(lon, lat), atol=0.1)

    release = {"depth": 280, "duration": 3000.0}
    drift = vo.ParticleDrift(currents=vo.read_currents(currents), points=np.c_[lon, lat].ravel(), **release)
    drift.connect(1, dem)
    flags = [f"--{name}={value}" for name, value in (sea.settings | release).items()]
    starts = [f"--from={a},{b}" for a, b in zip(lon, lat, strict=True)]
    assert command("drift", sea.path, currents, *starts, *flags, "-o", tmp_path / "a.nc").status == 0
    for tracks in (drift.tracks, vo.read_tracks(tmp_path / "a.nc")):
        ends = [(t["lon"][-1], t["lat"][-1]) for t in tracks if t.fate == "aground" and len(t["lon"]) > 1]
        assert len(ends) > 20
        np.testing.assert_allclose(sea.truth(*np.transpose(ends)), -280, atol=0.2)


@pytest.mark.parametrize("kind", KINDS)
def test_an_island_stops_particles_at_the_surface(tmp_path, kind):
    sea = irregular(kind, tmp_path / "sea.nc", 2, island=True)
    seabed = own.OwnSeabed(open_bathymetry(sea.path, BathymetrySettings(**sea.settings)))
    x, y = seabed.frame.to_scene(HOME.real + np.c_[[-SIDE, SIDE]], HOME.imag + np.array([0, 0.9 * SIDE]))
    np.testing.assert_allclose(seabed.clear_share(x, y, np.zeros(2)), [0.23, 1], atol=0.07)


def test_copies_of_an_image_in_other_frames_share_its_file(tmp_path, new_plotter):
    sea, (lon, lat) = irregular("uneven", tmp_path / "sea.nc", 4), places(50)
    dem, ocean = vo.read_bathymetry(sea.path), new_plotter().ocean
    expected = dem.ocean.elevation_at(lon, lat)
    ocean.add_seabed(dem)
    ocean.scene.frame = ocean.scene.frame.stretched(0.7, 500).centred(900, -300)
    ocean.scene.align()
    moved = pv.wrap(ocean.layers["seabed"].terrain.GetInputDataObject(0, 0))
    assert moved.origin != dem.origin
    np.testing.assert_allclose(moved.ocean.elevation_at(lon, lat), expected, atol=1e-6)


def test_a_slice_above_the_bed_follows_the_files_cells(tmp_path):
    sea = irregular("curvilinear", tmp_path / "sea.nc", 3)
    water = vo.read_field(currents_over(tmp_path / "currents.nc"), "temperature")
    near_bed, dem = vo.SliceFilter(water=water, slice_above_bed=5.0), vo.read_bathymetry(sea.path)
    near_bed.connect(1, dem)
    sheet = pv.wrap(near_bed())
    lon, lat = vo.Frame.from_json(dem.field_data["ocean_frame"][0]).to_lonlat(*sheet.points[:, :2].T)
    assert np.nanmax(np.abs(sheet.points[:, 2] - sea.truth(lon, lat) - 5)) < 0.2


def test_a_thin_dyke_stops_a_step_although_an_overview_or_a_coarser_seabed_has_none(nc):
    lon, lat = np.linspace(10, 10.1, 301), np.linspace(50, 50.1, 301)
    survey = nc(axes(lon, lat), z=("lat lon", np.where(np.eye(301), -10.0, -50.0), METRES))
    coarse = nc(axes(np.arange(9.0, 12), np.arange(49.0, 52)), z=("lat lon", -22.0, METRES))
    for files, beyond in ([survey], 1), ([survey, coarse], 0.5):
        seabed = own.OwnSeabed(open_bathymetry(files))
        ends = [[10.0401, 10.095], [10.0601, 10.105]], [[50.0601, 50.02], [50.0401, 50.02]]
        share = seabed.clear_share(*seabed.frame.to_scene(*ends), np.full(2, 31))
        np.testing.assert_allclose(share, [0.5, beyond], atol=0.02)
    overview = vo.read_bathymetry(survey, memory=0.001)
    np.testing.assert_allclose(overview.ocean.elevation_at(lon, lat), -10, atol=1e-3)


@pytest.mark.parametrize("uneven", [0, 0.3])
def test_a_ridge_on_a_worlds_seam_is_met_from_both_sides(nc, uneven):
    lon, lat = np.arange(0.0, 360, 2), np.array([-4, -2, uneven, 2, 4])
    seabed = own.OwnSeabed(
        open_bathymetry(nc(axes(lon, lat), z=("lat lon", -100 + 80.0 * (lon == 0), METRES)))
    )
    x, y = seabed.frame.to_scene([[357, 3], [3, 357]], np.ones((2, 2)))
    np.testing.assert_allclose(seabed.clear_share(x, y, np.full(2, 60)), 1 / 3, atol=0.001)


@pytest.mark.parametrize("region", [None, (-29.65, -29.5, 45.2, 45.35)])
def test_a_gap_in_a_curvilinear_seabed_is_a_hole(nc, command, region):
    def place(x, y):
        at = HOME + (x + 1j * y) * np.exp(0.4j)
        return at.real, at.imag

    lon, lat = place(np.r_[:0.2:0.01, 0.8:1:0.01], np.c_[:0.2:0.01])
    nodes = {"lon": ("j i", lon, DEGREES_EAST), "lat": ("j i", lat, DEGREES_NORTH)}
    path = nc(nodes, elevation=("j i", -100.0, METRES | {"coordinates": "lon lat"}))
    assert "between columns 19 and 20" in command("info", path).out
    if region:
        with pytest.raises(vo.FileError, match="no data at all"):
            vo.read_bathymetry(path, region=region)
        return
    dem = vo.read_bathymetry(path)
    np.testing.assert_allclose(dem.ocean.elevation_at(*place(np.array([0.1, 0.5]), 0.1)), [-100, np.nan])
    assert len(dem.ocean.roam(max_error=1).split_bodies()) == 2
    with pytest.raises(vo.RouteError, match="unsurveyed"):
        vo.plan_route(dem, [(*place(x, 0.1), 50) for x in (0.1, 0.9)])

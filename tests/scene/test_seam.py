"""A dive across a global map's seam has its seabed under it all the way."""

import numpy as np
import pytest

import vtk_ocean as vo
from tests.readers.writing import METRES, axes


@pytest.fixture
def world(nc):
    lon = np.arange(-179.0, 180, 2)
    return nc(
        axes(lon, np.arange(-59.0, 60, 2)),
        elevation=("lat lon", -3000 + 900 * np.sin(np.radians(9 * lon)), METRES),
    )


def assert_over_its_seabed(ocean):
    flight = ocean.scene.flight_layer.animator.flight
    under = ocean.scene.dem.height_at(*flight.points[:, :2].T)
    np.testing.assert_allclose(under, -flight.track["depth_m"] - flight.track["altitude_m"], atol=0.1)


@pytest.mark.parametrize("way", [1, -1])
def test_in_python_the_seabed_is_repeated(world, new_plotter, way):
    dem, ocean = vo.read_bathymetry(world), new_plotter().ocean
    ocean.add_seabed(dem)
    ocean.add_route(vo.plan_route(dem, [(172, 0, 100), (-170, 3, 100)][::way]))
    assert_over_its_seabed(ocean)


def test_the_command_moves_the_seam(world, tmp_path, opengl):
    (tmp_path / "route.csv").write_text("lon,lat,depth\n172,0,100\n-170,3,100\n")
    (tmp_path / "scene.toml").write_text(f'version = 1\nfiles = ["{world.name}"]\nwaypoints = "route.csv"')
    plotter = vo.open_scene(tmp_path / "scene.toml")
    assert_over_its_seabed(plotter.ocean)
    assert plotter.ocean.scene.dem.shape[1] <= 182
    plotter.close()

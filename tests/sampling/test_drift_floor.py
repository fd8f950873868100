"""Particles over a model whose levels follow its seabed."""

import numpy as np
import pytest

import vtk_ocean as vo
from tests.sampling.fields import LAYOUTS, Formula, as_layout, axes
from vtk_ocean.model.field import Levels
from vtk_ocean.sampling.currents import Currents
from vtk_ocean.sampling.field import Field

HOUR = 3600.0
BASIN = axes((-5000, 5000), (-5000, 5000), geographic=False)
SHARES = (0.125, 0.375, 0.625, 0.875)


class Layers(Formula):
    """A uniform flow over `floor(x, t)`. Nodes from `shore` on are land."""

    shore = np.inf

    def read(self, step, levels=slice(None)):
        x = self.grid.places()[0]
        floor = self.floor(x, self.timeline.steps[step]) + 0 * x
        depth = np.multiply.outer(self.depths[levels], floor).astype(np.float32)
        return Levels(tuple(np.where(x < self.shore, 0 * depth + u, np.nan) for u in self.flow), depth, floor)


def model(floor, east, layout="axes", shore=np.inf, shares=SHARES):
    grid = as_layout(layout, BASIN)
    flow, upward = (Layers(grid, speeds, (0, 4 * HOUR), shares, floor) for speeds in ((east, 0.0), (0.0,)))
    upward.component_count, upward.is_vector = 1, False
    flow.shore = upward.shore = shore
    return Currents(flow, upward=Field(upward))


def slope(x, t):
    return 100 - x / 100


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("step", [60, 4 * HOUR])
def test_at_a_fixed_depth_a_particle_is_aground_where_the_floor_reaches_it(layout, step):
    """Before half-way to the first node that is too shallow, and after; and from just above the floor."""
    field, depth = model(slope, 0.3, layout), np.array([89, 86, 85.5, 20])
    tracks = field.drift([0, 0, 1400, 0], 100, 4 * HOUR, depth, step=step, every=4 * HOUR, keep_depth=True)
    assert tracks.fates.tolist() == ["aground"] * 3 + ["adrift"]
    np.testing.assert_allclose(tracks.ends["lon"], [1100, 1400, 1450, 4320], atol=1.2)
    np.testing.assert_array_equal(tracks.ends["depth_m"], depth)


def test_no_step_passes_a_ridge_and_a_falling_tide_grounds_a_particle():
    ridge = model(lambda x, t: np.where(x == 1000, 49.9, 100), 0.3)
    track = ridge.drift(0, 100, 4 * HOUR, 50, step=4 * HOUR, every=4 * HOUR, keep_depth=True)[0]
    assert (track.fate, track.lon[-1]) == ("aground", pytest.approx(999, abs=1.2))
    track = model(lambda x, t: 10 - t / HOUR, 0).drift(0, 0, 4 * HOUR, 8.5, keep_depth=True)[0]
    assert (track.fate, track.duration) == ("aground", pytest.approx(1.5 * HOUR, abs=5))


@pytest.mark.parametrize("keep_depth", [False, True])
def test_beside_land_the_floor_shoals_to_the_shore(keep_depth):
    """The model's depth falls from 100 to 20 m over the cell, and the bank from 100 to 0 m over a quarter."""
    field = model(lambda x, t: np.where(x < 1000, 100, 20), 0.3, shore=1000)
    tracks = field.drift(0, 100, HOUR, [92, 50, 0], keep_depth=keep_depth)
    assert set(tracks.fates) == {"aground"}
    np.testing.assert_allclose(tracks.ends["lon"], [550, 687.5, 750], atol=0.1)
    np.testing.assert_allclose(tracks.ends["depth_m"], [92, 50, 0])


def test_water_below_the_files_layers_is_no_seabed():
    field = model(lambda x, t: 100 - x / 100, 0.3, shares=(0.1, 0.2, 0.3))
    track = field.drift(0, 100, 4 * HOUR, 28, keep_depth=True)[0]
    assert (track.fate, track.lon[-1]) == ("no-data", pytest.approx(1250, abs=0.1))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_random_step_keeps_its_depth_and_runs_aground_on_a_slope(layout):
    """By the reflection principle, twice the share that would end beyond the isobath has met it."""
    field, spread = model(slope, 0, layout), np.sqrt(2 * 10 * 4 * HOUR)
    cloud = field.drift(1000 - spread, 0, 4 * HOUR, 90, step=60, diffusivity=10, count=3000)
    is_aground = cloud.fates == "aground"
    assert (cloud.column("depth_m") == 90).all()
    assert is_aground.mean() == pytest.approx(0.3, abs=0.03)  # 0.317, less what passes between two steps
    np.testing.assert_allclose(cloud.ends["lon"][is_aground], 1000, atol=0.6)


def test_in_a_roms_model_a_particle_stops_at_its_isobath(real_files):
    path = real_files / "nordic4km_slevels.nc"
    field = vo.read_currents(path)
    floor = field.source.read(0, slice(1)).floor
    track = field.drift(15.197163, 67.524409, 48 * HOUR, 150)[0]
    assert track.fate == "aground"
    assert field.between_nodes(floor, track.lon, track.lat)[-1] == pytest.approx(150, abs=0.5)


def test_a_models_own_seabed_on_the_second_port_changes_no_track(real_files):
    path = real_files / "ladim_egg_forcing.nc"
    field = vo.read_currents(path)
    drift = vo.ParticleDrift(currents=field, depth=55, count=300, duration=6 * HOUR)
    drift.connect(1, vo.read_bathymetry(path))
    lon, lat = (drift.tracks.column(name)[drift.tracks.offsets[:-1]] for name in ("lon", "lat"))
    alone = field.drift(lon, lat, 6 * HOUR, 55)
    assert drift.tracks.fates.tolist() == alone.fates.tolist()
    np.testing.assert_array_equal(drift.tracks.column("depth_m"), alone.column("depth_m"))

"""The sea from a wave model."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import vtk_ocean as vo
from tests.readers.writing import LON, METRES, axes, hours
from vtk_ocean.convert.datasets import frame_of
from vtk_ocean.model.waves import SeaState, Waves
from vtk_ocean.settings.sea import WaveSettings

TRUE_SIZE, NO_TURN = Waves.of(WaveSettings(wave_scale=1), 1e4), np.eye(2)
PLAN = "time lat lon"


@pytest.fixture
def storm(nc):
    """It grows with time and to the east, where the last column is land, and veers through north."""
    height = np.where(LON < 10.9, np.reshape([1.0, 5.0], (2, 1, 1)) + 5 * (LON - 10), np.nan)
    return nc(
        axes(),
        hours(0, 2),
        VHM0=(PLAN, height, METRES),
        VTPK=(PLAN, [[[6.0]], [[10.0]]], {"units": "s"}),
        VMDR=(PLAN, [[[340.0]], [[20.0]]], {"units": "degree"}),
    )


@given(st.floats(0.1, 15), st.floats(2, 20), st.floats(0, 360))
def test_the_four_waves_have_the_sea_states_height_period_and_direction(height, period, direction):
    waves = TRUE_SIZE.in_state(SeaState(height, period, direction), NO_TURN)
    energy = waves.amplitudes**2 / 2
    assert 4 * np.sqrt(energy.sum()) == pytest.approx(height)
    assert np.average(2 * np.pi / waves.frequencies, weights=energy) == pytest.approx(period, rel=3e-3)
    off = np.degrees(np.arctan2(*-waves.wavenumbers.T)) - direction
    assert np.average((off + 180) % 360 - 180, weights=energy) == pytest.approx(0, abs=1e-6)


def test_no_phase_jumps_however_late_and_far_out():
    states = np.linspace((2, 5, 300), (6, 13, 420), 4000)
    heights = [
        TRUE_SIZE.in_state(SeaState(h, t, d % 360), NO_TURN).heights(3e6, 1e6, 1e7) for h, t, d in states
    ]
    assert np.abs(np.diff(heights)).max() < 0.1 * np.ptp(heights)


def test_whitecaps_grow_with_steepness():
    shares = [Waves.of(WaveSettings(wave_height=height), 1e4).whitecaps for height in (1, 2, 3, 4)]
    assert shares[0] == shares[1] == 0 < shares[2] < shares[3]


def test_a_direction_is_interpolated_the_short_way_round(storm):
    direction = vo.read_field(storm, "wave_direction").sample(10.3, 50.4, time=5400)
    assert direction == pytest.approx(10, abs=0.5)


def test_the_sea_state_is_that_of_a_place_and_a_time(nc, storm):
    seabed = vo.read_bathymetry(nc(axes(), elevation=("lat lon", -50.0, METRES)))
    sea = vo.OceanSurfaceSource(wave_model=storm, wave_scale=1)
    sea.connect(0, seabed)
    sea.waves_at(3600, *frame_of(seabed).to_scene(10.3, 50.4))
    assert sea.sea_state == ["Sea state 6: very rough", "4.5 m, 8.0 s, from 0°"]
    sea.wave_height, sea.wave_period, sea.wave_direction = 2, 7, 290  # those of a sea with no model
    sea.waves_at(3600, *frame_of(seabed).to_scene(10.3, 50.4))
    assert sea.sea_state[1] == "2.0 m, 7.0 s, from 290°"
    sea.wave_height, sea.wave_period, sea.wave_direction = None, 12, None
    sea.waves_at(0, *frame_of(seabed).to_scene(10.99, 50.4))
    assert sea.sea_state[1:] == ["5.0 m, 12.0 s, from 340°", "at the nearest sea"]
    with pytest.raises(vo.FileError, match="needs a height, a period and a direction"):
        sea.wave_model = nc(axes(), VHM0=("lat lon", 1.0, METRES))


def test_in_the_scene_it_follows_the_camera_and_the_legend_says_so(new_plotter, nc, storm):
    ocean = new_plotter().ocean
    ocean.add_seabed(vo.read_bathymetry(nc(axes(), elevation=("lat lon", -50.0, METRES))))
    ocean.add_sea(storm)
    for lon, words in ((10.1, "5.5 m, 10.0 s, from 20°"), (10.7, "8.5 m, 10.0 s, from 20°")):
        ocean.set_camera(look_at=(lon, 50.4), distance=5000)
        ocean.draw("2020-01-01 02:00")
        assert words in ocean.layers["legend"].texts

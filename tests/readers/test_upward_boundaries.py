"""The vertical velocity at the surface and the seabed of models on fixed levels."""

from itertools import combinations

import numpy as np
import pytest

import vtk_ocean as vo
from tests.readers.writing import DEGREES_EAST, DEGREES_NORTH, LON, METRES, SPEED, axes, flow, turned

VOLUME = "depth lat lon"


@pytest.mark.parametrize(
    ("dim", "faces"), [("sw_ocean", [20.0, 40, 80, 120]), ("depthw", [0.0, 20, 40, 80])], ids=["MOM", "NEMO"]
)
def test_the_vertical_velocity_falls_to_zero_at_a_surface_that_has_none(nc, dim, faces):
    levels = {
        "depth": ("depth", [10.0, 30, 60, 100], METRES),
        dim: (dim, faces, METRES | {"positive": "down"}),
    }
    w = (f"{dim} lat lon", -1e-6 * np.reshape(faces, (-1, 1, 1)), SPEED)
    currents = vo.read_currents(nc(axes(), levels, flow(0.01, dims=VOLUME), w=w))
    for depth in (70, 15, 0):
        track = currents.drift(10.5, 50.4, 86400, depth)[0]
        assert (track.fate, track.depth[-1]) == ("adrift", pytest.approx(depth * np.exp(0.0864)))


def nemo_shelf(nc, w, land=0.0):
    """The sea is 40 m deep, in two of four cells, and its last column is land. w is on the cells' tops."""
    levels = {
        "depth": ("depth", [10.0, 30, 50, 70], METRES),
        "depthw": ("depthw", [0.0, 20, 40, 60], METRES | {"positive": "down"}),
    }
    wet = (np.arange(4)[:, None, None] < 2) & (LON[-1] > LON)
    tops = np.where(wet, np.reshape([*w, 0, 0], (-1, 1, 1)), land)
    currents = flow(np.where(wet, 0.01, np.nan), dims=VOLUME)
    return nc(axes(), levels, currents, wo=("depthw lat lon", tops, SPEED))


@pytest.mark.parametrize("region", [None, (10.3, 10.7, 50.2, 50.6)])
@pytest.mark.parametrize("land", [0.0, np.nan])
def test_nemos_vertical_velocity_falls_to_zero_at_the_seabed(nc, land, region):
    currents = vo.read_currents(nemo_shelf(nc, [0, -2e-4], land))
    track = (currents.cropped(region) if region else currents).drift(10.5, 50.4, 86400, 25)[0]
    assert (track.fate, track.depth[-1]) == ("adrift", pytest.approx(40 - 15 * np.exp(-0.864)))


def test_nemos_water_may_have_no_vertical_motion(nc):
    currents = vo.read_currents(nemo_shelf(nc, [0, 0]))
    tracks = currents.drift(10.5, 50.4, 86400, [0, 25])
    assert (list(tracks.fates), list(tracks.ends["depth_m"])) == (["adrift"] * 2, [0, 25])
    sampled = currents.upward.sample([10.5, 10.5, LON[-1]], 50.4, [25, 60, 25])
    np.testing.assert_array_equal(sampled, [0, np.nan, np.nan])


def test_a_gap_in_nemos_vertical_velocity_is_not_filled(nc):
    currents = vo.read_currents(nemo_shelf(nc, [1e-4, np.nan], np.nan))
    assert np.isnan(currents.upward.source.read(0).components[0][1]).all()


@pytest.mark.parametrize("with_grid_file", [False, True])
def test_nemos_three_files_give_zero_under_each_column_whichever_levels_are_read(nc, with_grid_file):
    cells = np.random.default_rng(0).integers(0, 4, (6, 7)).repeat(2, 0).repeat(2, 1)
    level = np.arange(4)[:, None, None]
    wet = level < cells

    def file(point, name, shift, values):
        (lon, lat), dim = turned(30, *cells.shape, shift), f"depth{point}"
        return nc(
            {dim: (dim, np.arange(4) * 20.0 + 10 * (point != "w"), METRES)},
            {"nav_lon": ("y x", lon, DEGREES_EAST), "nav_lat": ("y x", lat, DEGREES_NORTH)},
            {name: (f"{dim} y x", values, SPEED)},
        )

    lon, lat = turned(30, *cells.shape)
    paths = [
        file("u", "uo", (0, 0.5), 0.1 * (wet & np.roll(wet, -1, 2))),
        file("v", "vo", (0.5, 0), 0.1 * (wet & np.roll(wet, -1, 1))),
        file("w", "wo", (0, 0), 0.5 * wet),
    ] + [nc(glamt=("t y x", lon), gphit=("t y x", lat))] * with_grid_file
    source = vo.read_currents(paths).upward.source
    expected = np.select([wet, (level == cells) & (cells > 0)], [0.5, 0], np.nan)
    for levels in (slice(*ends) for ends in combinations(range(5), 2)):
        found = source.read(0, levels)
        np.testing.assert_array_equal(found.components[0], expected[levels])
        np.testing.assert_array_equal(found.depth, [0, 20, 40, 60][levels])

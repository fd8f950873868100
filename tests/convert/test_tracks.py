import cftime
import numpy as np
import pytest
import pyvista as pv

import vtk_ocean as vo
from vtk_ocean.convert.tracks import fill_tracks, tracks_of
from vtk_ocean.geo.clocks import converted, time_on
from vtk_ocean.geo.timeline import Timeline


def clock(*date, calendar="standard"):
    return Timeline(start=cftime.datetime(*date, calendar=calendar))


@pytest.fixture
def tracks():
    first = {"time_s": [0, 60, 90], "lon": [179.9, -179.9, -179.8], "lat": [1, 1, 2], "depth_m": [0, 5, 9]}
    second = {"time_s": [0, 10], "lon": [3, 4], "lat": [0, 0], "depth_m": [1, 2], "oxygen": [7, 8]}
    return vo.Tracks.of(
        [
            vo.Track(first, name="a b", timeline=clock(2020, 1, 2), platform="glider"),
            vo.Track(second, {"oxygen": "ml/l"}, kind="drift", fate="aground", timeline=clock(2020, 1, 1)),
        ]
    )


def test_tracks_share_one_clock_by_their_dates(tracks):
    assert tracks.times.tolist() == [0, 60, 90, -86400, -86390]
    assert tracks[1].dates()[1] == "2020-01-01T00:00:10.000Z"
    assert tracks[::-1][0].fate == "aground" and tracks[-2].name == "a b"


def test_each_track_is_a_line_that_reads_back(tracks):
    data, frame = pv.PolyData(), vo.Frame.about("EPSG:4326", 0, 0).exaggerated(10)
    fill_tracks(data, tracks, frame)
    points, back = tracks_of(data)
    assert data.n_lines == 2 and points[:, 2].tolist() == [0, -50, -90, -10, -20]
    np.testing.assert_allclose(points[:, 0] / frame.axes[0][0], [179.9, 180.1, 180.2, 3, 4])
    for was, now in zip(tracks, back, strict=True):
        np.testing.assert_equal(dict(now), dict(was))
        assert now.dates() == was.dates() and vars(now) | {"timeline": 0} == vars(was) | {"timeline": 0}


def test_a_line_that_a_filter_kept_is_still_its_track(tracks):
    data = pv.PolyData()
    fill_tracks(data, tracks, vo.Frame.about("EPSG:4326", 0, 0))
    data.BuildCells(), data.DeleteCell(0), data.RemoveDeletedCells()
    _, (track,) = tracks_of(data)
    assert (track.fate, track.departure, track["oxygen"].tolist()) == ("aground", -86400, [7, 8])


def test_clocks_of_other_calendars_meet_by_date():
    real, model = clock(2020, 2, 28, 12), clock(2020, 2, 1, calendar="noleap")
    np.testing.assert_equal(converted(86400 * np.arange(3), real, model) / 86400, [27.5, np.nan, 28.5])
    assert time_on(model, 86400, real) == 28 * 86400

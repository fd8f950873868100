from datetime import datetime, timedelta

import cftime
import numpy as np
import pytest

from vtk_ocean.errors import SettingError
from vtk_ocean.geo.timeline import Timeline

HOURS = Timeline(np.array([0.0, 3600, 10800]), cftime.datetime(2016, 1, 14))


@pytest.mark.parametrize(
    "when",
    [
        1800,
        "1800",
        timedelta(minutes=30),
        np.timedelta64(1800 * 10**9, "ns"),
        "2016-01-14T00:30",
        "2016-01-14 00:30:00 UTC",
        "2016/01/14 00:30",
        "2016-01-14t00:30z",
        "2016-01-14T02:30+02:00",
        "20160114T0030",
        datetime(2016, 1, 14, 0, 30),
        np.datetime64("2016-01-14T00:30:00.000000000"),
        cftime.datetime(2016, 1, 14, 0, 30),
    ],
)
def test_spellings_of_one_time(when):
    assert HOURS.seconds(when) == 1800


@pytest.mark.parametrize("when", ["01/02/2016", "2016-02-30", "noon", float("nan")])
def test_what_is_no_time_is_refused(when):
    with pytest.raises(SettingError):
        HOURS.seconds(when)


def test_dates_are_counted_in_the_datas_calendar():
    days = {"360_day": 30, "noleap": 28, "standard": 29}
    for calendar, february in days.items():
        timeline = Timeline(start=cftime.datetime(2016, 2, 1, calendar=calendar))
        assert timeline.seconds("2016-03-01") == february * 86400
        assert timeline.seconds(f"2016-02-{february}") == (february - 1) * 86400


def test_outside_the_data_the_nearest_step_is_held_and_told_once(caplog):
    assert HOURS.around(5400) == (1, 2, 0.25)
    assert not caplog.messages
    assert HOURS.around(20000) == HOURS.around(30000) == (2, 2, 0)
    assert len(caplog.messages) == 1


@pytest.mark.parametrize(
    ("hours", "gaps"),
    [
        ([0, 1, 2, 720, 721], [2]),
        ([0, 1, 720], [1]),
        ([0, 1, 2, 3, 400, 800, 801, 802, 803], [3, 4]),  # a lone step hides no gap
        (24 * np.array([0, 1, 2, 10, 11]), [2]),
        ([0, 1, 2, 8, 9], []),  # a few missing hours
        ([0, 0.25, 0.5, 3.5, 3.75], []),
        (24 * np.cumsum([31, 28, 31, 30, 31, 30, 31]), []),
        (24 * np.cumsum([31, 28, 31, 30, 31, 61, 31]), [4]),  # one missing month
        (24 * np.cumsum([31, 28, 61]), [1]),
        (24 * np.cumsum([7, 7, 7, 35, 7, 14, 7]), [2]),  # in weekly means
        (24 * np.cumsum([31, 28, 31, 91, 92, 92]), []),  # monthly, then seasonal
        ([0, 1, 2, 3, 27, 51, 75], []),  # a forecast that turns from hourly to daily
        ([0, 9000], []),
    ],
)
def test_a_gap_is_a_wait_far_longer_than_its_neighbours(hours, gaps):
    timeline = Timeline(3600.0 * np.array(hours))
    assert timeline.gaps.tolist() == gaps
    middles = (timeline.steps[1:] + timeline.steps[:-1]) / 2
    assert np.flatnonzero(~timeline.has_data(middles)).tolist() == gaps
    assert [k for k, time in enumerate(middles) if not timeline.covers(time)] == gaps
    assert timeline.has_data(timeline.steps).all()

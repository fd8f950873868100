"""Times, calendars and series of files."""

import os

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.readers.writing import LON, axes, current, field, flow, hours
from vtk_ocean.errors import FileError
from vtk_ocean.readers.formats import netcdf

DIMS = "time lat lon"


def at_hours(*values):
    """A current whose speed is a hundredth of its hour."""
    return axes() | hours(*values) | flow(np.reshape(values, (-1, 1, 1)) / 100, dims=DIMS)


@pytest.mark.parametrize(
    ("values", "attrs", "first"),
    [
        ([6, 7], {"units": "hours since 2020-03-01T00:00:00Z"}, "2020-03-01 06:00"),
        ([6, 7], {"units": "Hours Since 2020-3-1 00:00:00.000 UTC"}, "2020-03-01 06:00"),
        ([6, 7], {"units": "hours since 2020-03-01T02:00:00+02:00"}, "2020-03-01 06:00"),
        ([6, 7], {"units": "hour since 2020/03/01"}, "2020-03-01 06:00"),
        ([6, 7], {"units": "hours", "time_origin": "01-MAR-2020 00:00:00"}, "2020-03-01 06:00"),
        ([17702430, 17702431], {"units": "hours since 1-1-1 00:00:0.0"}, "2020-06-24 06:00"),
        ([20200301.25, 20200301 + 7 / 24], {"units": "day as %Y%m%d.%f"}, "2020-03-01 06:00"),
        (np.float32([58909.25, 58909 + 7 / 24]), {"units": "days since 1858-11-17"}, "2020-03-01 06:00"),
        ([1416, 1417], {"units": "hours since 2020-01-01", "calendar": "NOLEAP"}, "2020-03-01 00:00"),
        (
            [1416, 1417],
            {"units": "hours since 2020-01-01", "calendar": "360.0 days in every year"},
            "2020-02-30 00:00",
        ),
        (
            [1416, 1417],
            {"units": "hours since 2020-01-01", "calendar": "gregorian_proleptic"},
            "2020-02-29 00:00",
        ),
        ([24, 25], {"units": "hours since 0000-01-01 00:00:00"}, "0000-01-02 00:00"),
    ],
)
def test_any_spelling_of_time(nc, values, attrs, first):
    timeline = field(nc(axes(), flow(dims=DIMS), time=("time", values, attrs))).timeline
    assert timeline.label(0) == f"{first} UTC"
    assert timeline.steps.tolist() == [0, 3600]


def test_months_are_calendar_months(nc):
    timeline = field(
        nc(axes(), flow(dims=DIMS), time=("time", [1, 2], {"units": "months since 2021-01-01"}))
    ).timeline
    assert [timeline.label(step)[:10] for step in timeline.steps] == ["2021-02-01", "2021-03-01"]


def test_fvcoms_integer_times_beat_its_single_precision_ones(nc):
    minutes, days = np.array([0, 3, 6]), {"units": "days since 1858-11-17 00:00:00"}
    times = {
        "time": ("time", np.float32(58909 + minutes / 1440), days),
        "Itime": ("time", 58909, days),
        "Itime2": ("time", minutes * 60_000, {"units": "msec since 00:00:00"}),
    }
    assert field(nc(axes(), flow(dims=DIMS), times)).timeline.steps.tolist() == [0, 180, 360]


def test_seconds_with_no_date_stay_seconds(nc):
    timeline = field(nc(axes(), flow(dims=DIMS), time=("time", [600.0, 900], {"units": "second"}))).timeline
    assert (timeline.start, timeline.steps.tolist()) == (None, [0, 300])


def test_an_unreadable_time_is_refused(nc):
    with pytest.raises(FileError, match="Cannot read the times of time"):
        field(nc(axes(), flow(dims=DIMS), hours(0, 1, since="the start")))


def test_files_come_in_any_order_each_with_its_own_origin_and_packing(nc):
    packed = {
        "u": (DIMS, np.int16(4), {"units": "cm/s", "scale_factor": 0.5}),
        "v": (DIMS, 0.0, {"units": "m/s"}),
    }
    paths = [nc(at_hours(4, 3)), nc(axes(), hours(0, since="2020-01-01 02:00"), packed), nc(at_hours(0, 1))]
    assert_allclose(current(paths, time=np.arange(9) * 1800).real, np.arange(9) / 200, atol=1e-7)


def test_a_pattern_names_a_series_and_a_repeated_name_counts_once(nc, tmp_path, caplog):
    first, _ = nc(at_hours(0)), nc(at_hours(1))
    assert len(field([first, str(tmp_path / "*.nc")]).timeline.steps) == 2
    assert not caplog.text


def test_files_that_keep_their_time_in_a_scalar_or_an_attribute(nc):
    scalars = [
        nc(axes(), flow(), time=("", hour, {"units": "hours since 2020-01-01"})) for hour in (1.0, 0.0)
    ]
    stamps = [nc(axes(), flow(), attrs={"time_coverage_start": f"20200101T0{hour}0000Z"}) for hour in (1, 0)]
    for paths in (scalars, stamps):
        assert field(paths).timeline.label(field(paths).timeline.steps[1]) == "2020-01-01 01:00 UTC"


@pytest.mark.parametrize("order", [1, -1])
def test_the_later_forecast_wins_where_two_overlap(nc, order):
    paths = [nc(axes(), hours(*times), flow(u, dims=DIMS)) for times, u in (((0, 1, 2), 1.0), ((1, 2), 2.0))]
    assert current(paths[::order], time=[0, 3600, 7200]).tolist() == [1, 2, 2]


def test_u_and_v_in_separate_files_are_matched_by_time(nc, caplog):
    paths = [nc(at_hours(0, 1, 2), v=None), nc(at_hours(2), u=None), nc(at_hours(1), u=None)]
    assert_allclose(current(paths, time=[0, 3600]).real, [0.01, 0.02], rtol=1e-6)
    assert "left out" in caplog.text


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (at_hours(1) | axes(LON + 1), "differ in lon"),
        (at_hours(1) | axes(LON[1:]), "different grids"),
        (at_hours(1) | hours(1, calendar="noleap"), "calendars"),
        (at_hours(1) | {"time": None}, "give their time"),
    ],
)
def test_files_that_are_no_series_are_refused(nc, other, message):
    with pytest.raises(FileError, match=message):
        field([nc(at_hours(0)), nc(other)])


@pytest.mark.parametrize("name", ["depth", "nz"])
@pytest.mark.parametrize(("first", "second"), [((0, 10, 50), (0, 20, 50)), ((5,), (500,))])
def test_files_whose_levels_differ_anywhere_are_refused(nc, name, first, second):
    def file(hour, depths):
        levels = {name: (name, np.array(depths, float), {"units": "m", "positive": "down"})}
        return nc(axes(), hours(hour), levels, flow(dims=f"time {name} lat lon"))

    assert len(field([file(0, first), file(1, first)]).timeline.steps) == 2
    with pytest.raises(FileError, match=f"differ in {name}"):
        field([file(0, first), file(1, second)])


def test_a_file_that_is_replaced_is_not_read_under_the_old_dates(nc):
    path = nc(at_hours(0, 1))
    opened = field(path)
    os.utime(newer := nc(at_hours(24, 25)), (2e9, 2e9))
    newer.replace(path)
    with pytest.raises(FileError, match="has changed since it was opened"):
        opened.read(1)
    assert current(path, time="2020-01-02 01:00") == pytest.approx(0.25)


def test_a_long_series_opens_without_reading_a_field(nc, monkeypatch):
    paths = [nc(at_hours(hour) | axes(LON + (hour == 30))) for hour in range(40)]
    reads, fetch = [], netcdf._Store.__getitem__
    monkeypatch.setattr(netcdf._Store, "__getitem__", lambda s, i: reads.append((s, i)) or fetch(s, i))
    opened = field(paths, region=(10, 10.2, 50, 50.2))
    assert {store.name for store, _ in reads} <= {"time", "lon", "lat"}

    assert opened.read(7).components[0][0, 0, 0] == pytest.approx(0.07)
    window = (slice(0, 1), slice(0, 2), slice(0, 2))
    assert [(store.path, index) for store, index in reads if store.name == "u"] == [(paths[7], window)]
    with pytest.raises(FileError, match="differ in lon"):
        opened.read(30)


@pytest.mark.parametrize("second", [(31, 60), (60, 91)])
def test_the_bounds_of_two_monthly_means_show_a_missing_month(nc, second):
    def month(first, last):
        time = ("time", [(first + last) / 2], {"units": "days since 2020-01-01", "bounds": "limits"})
        return nc(axes(), flow(dims=DIMS), time=time, limits=("time nv", [[first, last]]))

    found = current([month(0, 31), month(*second)], time=["2020-01-30", "2020-02-15"])
    assert_allclose(found.real, [1, 1 if second[0] == 31 else np.nan])


@pytest.mark.parametrize("word", ["after", "ref", "@"])
def test_udunits_other_words_for_since(nc, word):
    time = ("time", [0, 2], {"units": f"days {word} 2020-03-01"})
    timeline = field(nc(axes(), flow(dims=DIMS), time=time)).timeline
    assert timeline.label(timeline.steps[1]) == "2020-03-03 00:00 UTC"


def test_times_as_text_are_read_or_refused(nc):
    def texts(*cells):
        return nc(axes(), flow(dims=DIMS), Times=("time letter", np.array([[*cell] for cell in cells], "S1")))

    timeline = field(texts("2020-03-01_06:00:00", "2020-03-03_06:30:00")).timeline
    assert list(map(timeline.label, timeline.steps)) == ["2020-03-01 06:00 UTC", "2020-03-03 06:30 UTC"]
    with pytest.raises(FileError, match="are text, such as '01/03/2020'"):
        field(texts("01/03/2020", "02/03/2020"))


def test_steps_in_an_unknown_unit_are_not_put_an_hour_apart(nc):
    with pytest.raises(FileError, match="in 'Julian days'"):
        field(nc(axes(), flow(dims=DIMS), time=("time", [60, 61], {"units": "Julian days"})))


def test_files_whose_levels_differ_in_their_unit_are_refused(nc):
    def at(hour, unit):
        return nc(axes(), hours(hour), flow(dims="time z lat lon"), z=("z", [0, 10], {"units": unit}))

    with pytest.raises(FileError, match="differ in z"):
        field([at(0, "m"), at(1, "ft")])

"""Argo trajectories: their adjusted values, their flags, and the depths of their events."""

import gsw
import netCDF4
import numpy as np
import pytest
import xarray as xr

import vtk_ocean as vo

NAN = np.nan


def test_an_argo_trajectory(tmp_path):
    """Fixes only at the surface, flags as letters, adjusted values, and a standard deviation (294)."""
    with netCDF4.Dataset(path := tmp_path / "6901032_Rtraj.nc", "w", format="NETCDF3_CLASSIC") as file:
        file.setncatts({"featureType": "trajectory", "source": "Argo float"})
        file.createDimension("N_MEASUREMENT", None), file.createDimension("STRING8", 8)
        file.createVariable("PLATFORM_NUMBER", "S1", "STRING8")[:] = list("6901032 ")
        for name, values in {
            "JULD": [0, NAN, 5, 6, 9, 10, 10.1],
            "JULD_ADJUSTED": [NAN, 1, NAN, NAN, NAN, NAN, NAN],
            "LONGITUDE": [-20, NAN, NAN, NAN, NAN, -19, 30],
            "LATITUDE": [40, NAN, NAN, NAN, NAN, 40, 40],
            "MEASUREMENT_CODE": [703, 100, 290, 294, 503, 703, 703],
            "PRES": [NAN, NAN, 1005, 12, 2000, NAN, NAN],
            "PRES_ADJUSTED": [NAN, NAN, 1000, NAN, NAN, NAN, NAN],
            "TEMP": [NAN, NAN, 7, 7, 3, NAN, NAN],
            "TEMP_ADJUSTED": [NAN] * 7,
        }.items():
            variable = file.createVariable(name, "f8", "N_MEASUREMENT", fill_value=99999.0)
            variable[:] = np.nan_to_num(values, nan=99999.0)
            variable.units = {"JULD": "days since 1950-01-01 00:00:00 UTC", "PRES": "decibar"}.get(
                name[:4], ""
            )
        for name, flags in {"POSITION_QC": "1    14", "TEMP_ADJUSTED_QC": "    4  "}.items():
            file.createVariable(name, "S1", "N_MEASUREMENT")[:] = list(flags)
    (track,) = vo.read_tracks(path)
    assert (track.name, track.platform, (track.time / 86400).tolist()) == (
        "6901032",
        "float",
        [0, 1, 5, 9, 10],
    )
    assert track.lon == pytest.approx([-20, -19.9, -19.5, -19.1, -19])
    assert track.depth == pytest.approx([0, 0, 990, 1975, 0], abs=1)
    np.testing.assert_equal(track["temperature"], [NAN, NAN, 7, NAN, NAN])


def apex(park_rows, **others):
    """Two cycles at 30 N, whose events have times and whose pressures have none."""
    events = [(100, 0.1), (250, 1), *park_rows, (300, 8), (500, 9), (503, NAN, 2000), (600, 9.5), (703, 10)]
    rows = [(0, 703, 0, NAN)] + [
        (cycle, code, day + 10 * (cycle - 1), *(dbar or [NAN]))
        for cycle in (1, 2)
        for code, day, *dbar in events
    ]
    cycle, code, day, dbar = np.array(rows, float).T
    columns = {"CYCLE_NUMBER": cycle, "MEASUREMENT_CODE": code, "LONGITUDE": np.where(code == 703, -20, NAN)}
    log = xr.Dataset({name: ("N_MEASUREMENT", values) for name, values in columns.items()} | others)
    log["LATITUDE"] = log["LONGITUDE"] + 50
    log["JULD"] = "N_MEASUREMENT", day, {"units": "days since 1950-01-01"}
    log["PRES"] = "N_MEASUREMENT", dbar, {"units": "decibar"}
    return log


@pytest.mark.parametrize(
    ("log", "parks"),
    [
        (apex([(290, NAN, 900), (290, NAN, 1100)]), [1000, 1000]),
        (apex([(297, NAN, 990), (298, NAN, 1010)]), [1000, 1000]),
        (apex([(290, NAN, 500), (301, NAN, 1000)]), [1000, 1000]),
        (
            apex([], REPRESENTATIVE_PARK_PRESSURE=("c", [500, 1000]), CYCLE_NUMBER_INDEX=("c", [2, 1])),
            [1000, 500],
        ),
    ],
)
def test_a_floats_events_are_at_the_pressures_of_their_cycle(caplog, log, parks):
    (track,) = vo.read_tracks(log)
    expected = [0, *(dbar for park in parks for dbar in (0, park, park, 2000, 0, 0))]
    assert track.depth == pytest.approx(-gsw.z_from_p(expected, 30))
    assert track["depth_interpolated"].tolist() == [dbar > 0 for dbar in expected]
    assert "rows have no time" in caplog.text


def test_events_with_no_pressure_in_their_cycle_are_told(caplog):
    vo.read_tracks(apex([]))
    assert "no pressure for 4 of its events under water" in caplog.text


def test_the_parks_start_and_end_are_at_the_pressures_measured_nearest_in_time():
    (track,) = vo.read_tracks(apex([(290, 1.1, 700), (290, 7.9, 1010)]))
    ends = np.isin(track["MEASUREMENT_CODE"], (250, 300))
    assert track.depth[ends] == pytest.approx(-gsw.z_from_p([700, 1010] * 2, 30))


@pytest.mark.parametrize(("code", "dbar"), [(590, 2000), (497, 1500), (398, 1500)])
def test_an_ascent_with_no_deepest_bin_starts_at_another_pressure_from_there(code, dbar):
    log = apex([(296, NAN, 1000), (code, NAN, 1000)])
    log["MEASUREMENT_CODE"] = log["MEASUREMENT_CODE"].where(log["MEASUREMENT_CODE"] != 503, code)
    (track,) = vo.read_tracks(log)
    assert track.depth[track["MEASUREMENT_CODE"] == 500] == pytest.approx(-gsw.z_from_p([dbar] * 2, 30))


def test_dives_with_no_times_are_told(caplog):
    log = apex([(296, NAN, 1000)])
    log["JULD"].values[log["MEASUREMENT_CODE"] != 703] = NAN
    assert vo.read_tracks(log)[0].depth.tolist() == [0, 0, 0]
    assert "In 2 cycles" in caplog.text and "the float dived" in caplog.text

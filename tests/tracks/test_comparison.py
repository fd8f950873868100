import gsw
import imageio.v3 as iio
import numpy as np
import pytest
import xarray as xr

import vtk_ocean as vo
from tests.conftest import ROOT
from tests.tracks.logs import sawtooth


def model(standard_name, units, values):
    """It starts an hour before the sawtooth, and is linear in time, depth and longitude."""
    axes = {"time": [0.0, 3, 6], "depth": [0.0, 500, 1000], "lat": [62.0, 64], "lon": [4.0, 6]}
    hours, depth, _, lon = np.meshgrid(*axes.values(), indexing="ij")
    variable = list(axes), values(hours, depth, lon), {"standard_name": standard_name, "units": units}
    data = xr.Dataset({"value": variable}, axes)
    data["time"].attrs["units"], data["depth"].attrs["units"] = "hours since 2016-01-13 23:00", "m"
    return data


def test_the_model_is_sampled_at_each_rows_place_depth_and_date():
    water = model("sea_water_temperature", "K", lambda hours, depth, lon: 280 + hours - depth / 100 + lon)
    log = sawtooth()
    compared = vo.compare(log, vo.read_field(water, "temperature"))
    expected = 6.85 + 1 + log.time / 3600 - log.depth / 100 + log.lon
    np.testing.assert_allclose(compared.modelled, expected, atol=1e-4)
    assert compared.bias == pytest.approx(np.mean(expected - log["temperature"]), abs=1e-4)


def test_a_perfect_model_of_potential_temperature_has_no_bias():
    log = sawtooth()
    log.depth = 10 * log.depth
    log.add("salinity", np.full(log.row_count, 35.0))
    pressure = gsw.p_from_z(-log.depth, 62.9)
    log["temperature"] = gsw.pt_from_t(gsw.SA_from_SP(35, pressure, 4.8, 62.9), 8.0, 0, pressure)
    water = model("sea_water_potential_temperature", "degC", lambda hours, *_: 8 + 0 * hours)
    assert log["temperature"].max() > 8.1 and vo.compare(log, vo.read_field(water, "temperature")).rms < 1e-3


def test_a_model_of_other_dates_is_refused_unless_it_is_held():
    water = vo.read_field(model("sea_water_salinity", "1", lambda hours, *_: 30 + hours), "salinity")
    with pytest.raises(vo.SettingError, match=r"tracks are from 2020-01-01 .* and the model from 2016-01-13"):
        vo.compare(sawtooth(start=(2020, 1, 1)), water)
    held = vo.compare(sawtooth(start=(2020, 1, 1)), water, hold=True)
    assert held.modelled == pytest.approx(36) and held.count == 0 and "no salinity" in held.report()


def test_the_command_writes_both_columns_and_a_plot(command, tmp_path):
    files = ROOT / "data/more_water.nc", ROOT / "data/more_glider.csv"
    run = command("compare", *files, "-o", tmp_path / "both.csv", "--plot", tmp_path / "both.png")
    assert run.status == 0 and "721 rows of temperature" in run.out, run.err
    (both,), (log,) = vo.read_tracks(tmp_path / "both.csv"), vo.read_tracks(files[1])
    assert both.dates() == log.dates() and both["temperature"].tolist() == log["temperature"].tolist()
    assert both["temperature_difference"] == pytest.approx(
        both["temperature_model"] - log["temperature"], abs=1e-8
    )
    assert iio.imread(tmp_path / "both.png").std() > 20
    assert "There is no log" in command("compare", files[0]).err


def test_a_column_with_no_unit_is_told():
    water = model("", "mmol m-3", lambda hours, *_: 200 + 0 * hours)
    log = sawtooth()
    log.add("oxygen", np.full(log.row_count, 5.0))
    report = vo.compare(log, vo.read_field(water, "value"), "oxygen").report()
    assert "The column oxygen states no unit, so mmol m-3 is assumed." in report

"""A message names a setting once, and each front end spells it."""

import pytest

import vtk_ocean as vo
from vtk_ocean.errors import as_flag, as_label, respelt


def test_each_front_end_spells_a_setting_its_own_way():
    error = vo.FileError("Give `source_crs='none'` or `detour=True`, or a `region`. See `dask scheduler`.")
    assert error.settings == ("source_crs", "detour", "region")
    assert (
        respelt(str(error), as_flag)
        == "Give --source-crs none or --detour, or a --region. See `dask scheduler`."
    )
    assert respelt(str(error), as_label).startswith('Give Source Crs "none" or Detour, or a Region.')
    assert [respelt("`dry_land=False`", way) for way in (as_flag, as_label)] == [
        "--no-dry-land",
        "Dry Land off",
    ]


def test_the_shell_and_python_name_the_same_setting(command, sample):
    with pytest.raises(vo.FileError) as raised:
        vo.read_currents(sample.currents, current_variables=("a", "b"))
    assert raised.value.settings == ("current_variables",)
    assert "--current-variables" in command("info", sample.currents, "--current-variables", "a", "b").err


def test_a_warning_is_given_each_time_that_it_is_earned(sample, dem, caplog):
    for _ in range(2):
        vo.plan_route(dem, [(point.lon, point.lat) for point in vo.read_waypoints(sample.route)[:2]])
    assert caplog.text.count("`default_altitude`") == 2

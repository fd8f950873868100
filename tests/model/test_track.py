import pickle

import numpy as np
import pandas as pd
import pytest
import pyvista as pv

import vtk_ocean as vo
from tests.route.seas import image_of, with_ridge
from vtk_ocean.convert.tracks import fill_track, tracks_of


def log():
    columns = {"time_s": [0, 50, 900], "lon": [100, 1000, 1900], "lat": [1000] * 3, "depth_m": [80] * 3}
    return vo.Track(columns | {"salinity": [35, 34, 33]}, {"salinity": "psu"}, name="Unit 7", departure=60)


def test_a_track_is_a_table_that_keeps_its_units():
    track = pickle.loads(pickle.dumps(log())).rows(slice(1, None))
    assert pd.DataFrame(track).shape == (2, 5)
    assert (track.name, track.units["salinity"], track.units["depth_m"]) == ("Unit 7", "psu", "m")
    assert np.isnan(track.pitch).all() and "pitch_deg" not in track
    with pytest.raises(vo.SettingError, match="each of the track's rows"):
        track.depth = [1, 2, 3]


def test_a_track_survives_a_legacy_vtk_file(tmp_path):
    line = pv.PolyData()
    fill_track(line, log(), vo.Frame())
    line.save(tmp_path / "line.vtk")
    _, (track,) = tracks_of(pv.read(tmp_path / "line.vtk"))
    assert (track.name, track.kind, track.departure, track.units) == ("Unit 7", "log", 60, log().units)
    assert track["salinity"].tolist() == [35, 34, 33]


def test_a_log_is_neither_timed_again_nor_lifted_over_a_ridge():
    line, animator = pv.PolyData(), vo.CameraPathAnimator()
    fill_track(line, log(), vo.Frame())
    animator.connect(0, line)
    animator.connect(1, image_of(with_ridge(-40)))
    readings = animator.flight.readings(60 + 50)
    assert (animator.flight.duration, readings.distance, readings.depth) == (900, 900, 80)
    assert readings.altitude < 0

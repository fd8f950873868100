"""The walls under a seabed's rim."""

import numpy as np
import pyvista as pv

import vtk_ocean.scene.accessor  # noqa: F401
from vtk_ocean.convert.datasets import fill_image
from vtk_ocean.model.dem import Dem
from vtk_ocean.render.skirt import skirt_of


def test_a_survey_has_a_wall_where_a_side_cuts_it_and_none_where_it_only_touches_one():
    x, y = np.mgrid[-50:51, -50:51]
    dem = Dem(np.where((np.abs(x) + np.abs(y) <= 52) | (y < 0), -20.0, np.nan).T.copy(), (-50, -50))
    walls = pv.wrap(skirt_of(fill_image(pv.ImageData(), dem).ocean.roam(), dem, with_apron=False))
    assert walls.bounds[2:4] == (-50, 2)

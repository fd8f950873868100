"""The diamonds' tables, against the independent checker and against the samples themselves."""

import numba
import numpy as np
import pytest
from hypothesis import given, settings

from tests.terrain import meshcheck
from tests.terrain.meshes import dems, hills, with_holes
from vtk_ocean.terrain.diamonds import CENTRE
from vtk_ocean.terrain.instructions import bit_count, larger, lowest_bit
from vtk_ocean.terrain.tables import COAST, HOLE, SURVEYED, Tables


def worst_error_of_cell(heights, level, row, column):
    """Of its two triangles, with the corners moved back onto the DEM."""
    side = 1 << level
    part = heights[row * side : (row + 1) * side + 1, column * side : (column + 1) * side + 1]
    x, y = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]).T * (np.array(part.shape[::-1])[:, None] - 1)
    triangles = [(0, 1, 2), (0, 2, 3)] if (row + column) % 2 == 0 else [(0, 1, 3), (1, 2, 3)]
    return meshcheck.sample_errors(part, np.column_stack([x, y, part[y, x]]), np.array(triangles))[0].max()


@pytest.mark.parametrize("shape", [(17, 17), (18, 23), (12, 34), (2, 7)])
def test_in_a_bowl_a_cells_error_is_that_of_its_own_triangles(shape):
    rows, columns = np.indices(shape)
    heights = rows**2 + 2.0 * columns**2 + np.random.default_rng(0).uniform(0, 0.1, shape)  # a rough bowl
    tables = Tables(heights)
    for level in tables.diamonds.levels[:-1]:
        errors = tables.diamonds.planes(tables.errors, level)[CENTRE, :-1, :-1]
        wanted = [worst_error_of_cell(heights, level, *cell) for cell in np.ndindex(errors.shape)]
        excess = errors - np.reshape(wanted, errors.shape)
        assert excess.min() > -1e-4
        # A cell that the border cuts thin may take in more, from the quarters of its neighbour.
        assert excess[: (shape[0] - 1) >> level, : (shape[1] - 1) >> level].max(initial=0) < 1e-4


@settings(max_examples=40)
@given(dems())
def test_bounds_hold_every_sample_of_a_cell(heights):
    tables = Tables(heights)
    for level in tables.diamonds.levels:
        below, above = (tables.diamonds.planes(table, level)[CENTRE] for table in tables.bounds)
        for j, i in ((0, 0), (len(below) - 2, below.shape[1] - 2)):
            part = tables.heights[j << level : (j + 1 << level) + 1, i << level : (i + 1 << level) + 1]
            assert tables.highest - below[j, i] * tables.height_step <= part.min()
            assert tables.lowest + above[j, i] * tables.height_step >= part.max()


def test_marks_have_no_seam_between_strips(monkeypatch):
    monkeypatch.setattr("vtk_ocean.terrain.tables._STRIP", 100)
    heights = with_holes(hills(41, 30).round(-1))
    tables = Tables(heights)
    corners = np.lib.stride_tricks.sliding_window_view(np.sign(heights), (2, 2))
    sides = np.ptp(corners, axis=(2, 3))
    wanted = np.where(np.isnan(sides), HOLE, SURVEYED + COAST * (sides > 0))
    np.testing.assert_array_equal(tables.diamonds.planes(tables.marks, 0)[0, :-1, :-1], wanted)


def test_the_instructions_do_what_their_python_does():
    def all_three(bits):
        return bit_count(bits), lowest_bit(bits), larger(bits / 2, -1.5)

    compiled = numba.njit(all_three)
    for bits in (0, 1, 0b1011000, -8, -(2**63), 2**62):
        assert compiled(bits) == all_three(bits)

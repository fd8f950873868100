"""What a mesh without a camera is held to."""

import re

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy import ndimage

from tests.terrain import meshcheck
from tests.terrain.meshes import (
    ROUNDING,
    assert_sound,
    dems,
    hills,
    rise_between_samples,
    roam,
    surface_at_samples,
    with_holes,
)
from vtk_ocean import SettingError

errors = st.sampled_from([0.0, 0.3, 2.0, 10.0, 40.0, 1000.0])


@settings(max_examples=400)
@given(dems(), errors, st.booleans(), st.booleans(), st.booleans())
def test_every_guarantee_holds_in_every_combination(heights, max_error, thin, keep_coastline, shoal_safe):
    mesh = roam(heights, max_error=max_error, thin=thin, keep_coastline=keep_coastline, shoal_safe=shoal_safe)
    report = assert_sound(heights, mesh, max_error)
    assert mesh.error == pytest.approx(report["max_error"], rel=2e-3, abs=ROUNDING)
    counts = meshcheck.meshable(heights)
    surface, worst_deviation = surface_at_samples(heights, mesh)[counts], heights[counts]
    if shoal_safe:
        assert (surface >= worst_deviation - ROUNDING).all()
        assert rise_between_samples(heights, mesh) <= ROUNDING
    else:
        columns, rows = mesh.vertices[:, :2].astype(int).T
        np.testing.assert_array_equal(mesh.vertices[:, 2], heights[rows, columns])
    if keep_coastline:
        np.testing.assert_array_equal(np.sign(surface.round(9)), np.sign(worst_deviation))


@settings(max_examples=200)
@given(dems(), st.none() | errors, st.floats(0, 1), st.booleans(), st.booleans(), st.booleans())
@example(np.indices((65, 65)).sum(axis=0) % 2 * 2.0 - 1, 0.0, 0.3, False, True, False)  # all errors tie
def test_the_budget_is_hard_and_well_spent(heights, max_error, share, thin, keep_coastline, shoal_safe):
    asked = {"thin": thin, "keep_coastline": keep_coastline, "shoal_safe": shoal_safe}
    wanted = len(roam(heights, max_error=max_error or 0.0, **asked).triangles)
    fewest = len(roam(heights, max_error=1e9).triangles)
    budget = max(fewest, round(share * wanted))
    mesh = roam(heights, max_error=max_error, max_triangles=budget, **asked)
    report = assert_sound(heights, mesh, max_error if max_error is not None and wanted <= budget else np.inf)
    assert mesh.error == pytest.approx(report["max_error"], rel=2e-3, abs=ROUNDING)
    assert len(mesh.triangles) <= budget
    if wanted > budget:  # a split adds two triangles
        assert len(mesh.triangles) >= min(0.8 * budget, budget - 1)
    if shoal_safe:
        assert not (surface_at_samples(heights, mesh) < heights - ROUNDING).any()
        assert rise_between_samples(heights, mesh) <= ROUNDING


def test_a_larger_budget_buys_a_smaller_error():
    heights = hills(150, 200)
    reached = [roam(heights, max_triangles=budget).error for budget in (100, 1000, 10_000)]
    assert reached[0] > 2 * reached[1] > 4 * reached[2]


def test_too_small_a_budget_is_refused_with_the_number_that_works():
    heights = with_holes(hills(60, 75))
    with pytest.raises(SettingError, match="max_triangles is 20") as refusal:
        roam(heights, max_triangles=20)
    fewest = int(re.search(r"takes (\d+)", str(refusal.value))[1])
    assert len(roam(heights, max_triangles=fewest).triangles) == fewest
    with pytest.raises(SettingError, match=f"takes {fewest} "):
        roam(heights, max_triangles=fewest - 1)


@pytest.mark.parametrize("shape", [(2, 2), (2, 9), (700, 901), (513, 513), (514, 3)])
def test_two_triangles_cover_a_plane_of_any_size(shape):
    rows, columns = np.indices(shape, np.float32)
    assert len(roam(3 * rows - columns, max_error=0).triangles) == 2


@pytest.mark.parametrize("thin", [False, True])
@pytest.mark.parametrize("shape", [(3, 70_001), (66_000, 2)])
def test_sides_may_pass_65536(shape, thin):
    heights = np.random.default_rng(1).normal(size=shape).cumsum(axis=np.argmax(shape)).astype(np.float32)
    assert_sound(heights, roam(heights, max_error=6, thin=thin), 6)


@pytest.mark.parametrize("thin", [False, True])
def test_a_mesh_large_enough_for_threads_is_as_sound(thin, monkeypatch):
    monkeypatch.setattr("vtk_ocean.terrain.mesh._WORTH_A_THREAD", 10_000)
    heights = with_holes(hills(420, 513))
    mesh = roam(heights, max_error=0.2, thin=thin)
    assert len(mesh.triangles) > 70_000
    assert_sound(heights, mesh, 0.2)


def test_a_thinned_mesh_is_the_same_on_any_number_of_cores(monkeypatch):
    heights, meshes = with_holes(hills(400, 200)), []
    for threads in (1, 3):
        for module in ("support.jit", "terrain.walk"):
            monkeypatch.setattr(f"vtk_ocean.{module}.THREADS", threads)
        meshes.append(roam(heights, max_error=0.3, thin=True))
    np.testing.assert_array_equal(meshes[0].vertices, meshes[1].vertices)
    np.testing.assert_array_equal(meshes[0].triangles, meshes[1].triangles)


def test_one_spike_is_found_wherever_it_stands():
    for row, column in np.ndindex(19, 33):
        heights = np.zeros((19, 33), np.float32)
        heights[row, column] = 1
        assert_sound(heights, roam(heights, max_error=0.9), 0.9)


def test_a_small_error_holds_in_deep_water():
    heights = hills(90, 90) / 2000 - 10_000
    assert_sound(heights, roam(heights, max_error=0.002), 0.002)


@pytest.mark.parametrize("thin", [False, True])
@pytest.mark.parametrize(("sea", "land"), [(-0.5, 0.5), (-0.5, 0.0), (0.0, 0.5)])
def test_low_islands_and_shallow_channels_are_kept_when_asked(sea, land, thin):
    heights = np.full((80, 90), sea, np.float32)
    heights[:, 60:], heights[37, 60:], heights[21, 13] = land, sea, land

    def parts(**asked):
        surface = surface_at_samples(heights, roam(heights, max_error=5, thin=thin, **asked))
        return ndimage.label(surface > (sea + land) / 2)[1]

    assert parts(keep_coastline=True) == 3
    assert parts() == 1


def test_a_budget_keeps_the_coast_while_it_can():
    heights = hills(129, 129)
    budget = int(0.7 * len(roam(heights, max_error=0.5, keep_coastline=True).triangles))
    mesh = roam(heights, max_error=0.5, keep_coastline=True, max_triangles=budget)
    np.testing.assert_array_equal(surface_at_samples(heights, mesh) > 0, heights > 0)


def test_shoal_safe_raises_only_what_it_must():
    rows, columns = np.indices((65, 65), np.float32)
    bowl = ((rows - 32) ** 2 + (columns - 32) ** 2) / 10 - 300
    mesh = roam(bowl, max_error=4, shoal_safe=True)
    assert mesh.vertices[:, 2].min() == pytest.approx(-300)


def test_thinning_saves_over_a_third():
    heights = with_holes(hills(200, 200))
    assert len(roam(heights, max_error=1, thin=True).triangles) < 0.65 * len(
        roam(heights, max_error=1).triangles
    )


def test_with_nothing_asked_the_error_is_a_thousandth_of_the_relief():
    heights = hills(200, 200)
    assert roam(heights).error == pytest.approx(np.ptp(heights) / 1000, rel=0.01)

"""A mesh of a seabed that is no even grid in the scene: the file's own triangles, thinned.

Its vertices are nodes of the file, so no summit is lost between the samples of a copy.
"""

import numpy as np

from vtk_ocean.errors import SettingError
from vtk_ocean.geo.regions import Bounds
from vtk_ocean.model.dem import DemSource
from vtk_ocean.readers.bathymetry.mosaic.source import MosaicDem
from vtk_ocean.settings.terrain import TerrainSettings
from vtk_ocean.terrain.half_edges import NONE
from vtk_ocean.terrain.mesh import Mesh
from vtk_ocean.terrain.overlay import Original, measure
from vtk_ocean.terrain.roam import COAST_OUTLASTS, DEFAULT_SHARE, seam_rises
from vtk_ocean.terrain.stitching import as_block, stitched
from vtk_ocean.terrain.thinning import FLATTEST, Thinning, Truth
from vtk_ocean.terrain.triangulation import Triangulation

_GROWTH = 1.4  # of the tolerance, each time that a budget is not met
_SLACK_SHARE = 1 / 3  # of the error, which tiles keep for a bent map, since they must agree on the rest
_ANY_SHAPE = 1e-6  # as `FLATTEST`


def mesh_of_cells(
    dem: DemSource, settings: TerrainSettings, part: Bounds | None = None, as_drawn: bool = False
) -> Mesh | None:
    """In the fractional columns and rows of `dem`; None if it has no cell. A part keeps its whole outline.

    A mesh that is `as_drawn` has the coast, the land and the bounds of the copy that a scene shades it from.
    """
    if isinstance(dem, MosaicDem):
        whole = stitched(dem, part, with_slack=settings.shoal_safe)
    else:
        whole = Triangulation.of(dem, part, with_slack=settings.shoal_safe, with_coast=as_drawn)
        if as_drawn and len(whole.triangles):
            whole = as_block(whole, dem)
    if not len(whole.triangles):
        return None
    points, slack = whole.points + np.outer(whole.slack, (0, 0, 1)), float(whole.slack.max())
    heights, original = points[:, 2].copy(), Original.of(points, whole.triangles)
    relief, coast = float(np.ptp(heights)), bool(settings.keep_coastline)
    tolerance = _tolerance(settings, relief, slack, is_part=part is not None)

    open_edges = np.bincount(original.net.starts[original.net.twins == NONE], minlength=len(points))
    seams = open_edges > 0 if part else np.zeros(len(points), bool)
    truth = Truth(np.empty((0, 0), np.float32), original, _flattest(whole), settings.shoal_safe)
    # Where two corners of the outline meet at one node, it is on two fans of triangles, and must stay.
    thinning = Thinning(whole.places, heights, whole.triangles, truth, pinned=seams | (open_edges > 1))
    thinning.thin(tolerance, coast)
    if settings.max_triangles:
        _meet_budget(
            thinning, settings.max_triangles, max(tolerance, DEFAULT_SHARE * relief / 10), relief, coast
        )

    rise, sink = np.empty((2, len(triangles := thinning.triangles)))
    measure(original, triangles, rise, sink)
    rises = np.zeros(len(points))
    if settings.shoal_safe:
        np.maximum.at(rises, triangles, rise[:, None])
        rises[seams] = seam_rises(heights[seams], tolerance, coast)
        rise, sink = np.zeros(1), sink + rises[triangles].max(axis=1) + whole.slack[triangles].max(axis=1)
    kept = thinning.kept
    return Mesh(
        np.column_stack(dem.to_index(*points[kept, :2].T)),
        (heights + rises)[kept],
        (np.cumsum(kept, dtype=np.int32) - 1)[triangles],
        float(max(rise.max(), sink.max())),
        seams=seams[kept],
    )


def _tolerance(settings: TerrainSettings, relief: float, slack: float, is_part: bool) -> float:
    """What the triangles may use of the error. Raising them to be shoal-safe can add as much again."""
    share = 0.5 if settings.shoal_safe else 1.0
    if settings.max_error is None:
        return 0.0 if settings.max_triangles else share * max(DEFAULT_SHARE * relief - slack, 0)
    if not settings.shoal_safe:
        return settings.max_error
    kept_back = _SLACK_SHARE * settings.max_error if is_part else min(slack, settings.max_error)
    if slack > kept_back and not settings.max_triangles:
        least = 1.01 * slack / (_SLACK_SHARE if is_part else 1)
        raise SettingError(
            f"The map bends the file's cells, so `shoal_safe` needs a `max_error` of {least:.3g} m or more. "
            "Allow that, or leave out `crs`."
        )
    return share * (settings.max_error - kept_back)


def _flattest(whole: Triangulation) -> float:
    """New triangles may be as flat as the file's own usually are."""
    some = whole.triangles[:: len(whole.triangles) // 1000 + 1]
    corners = whole.points[some, :2] @ (1, 1j)
    sides = corners - np.roll(corners, 1, axis=1)
    flatness = np.abs((sides[:, 0].conj() * sides[:, 1]).imag) / np.abs(sides).max(axis=1) ** 2
    return max(min(FLATTEST, float(np.median(flatness)) / 2), _ANY_SHAPE)


def _meet_budget(thinning: Thinning, budget: int, tolerance: float, relief: float, coast: bool) -> None:
    """Allow ever more error. At last the triangles' shapes give way too."""
    keeps_coast_until = COAST_OUTLASTS * max(tolerance, DEFAULT_SHARE * relief)
    while thinning.count > budget and tolerance < relief:
        tolerance *= _GROWTH
        thinning.thin(tolerance, coast and tolerance < keeps_coast_until, budget)
    thinning.truth = thinning.truth._replace(flattest=_ANY_SHAPE)
    thinning.thin(2 * relief, False, budget)
    if thinning.count > budget:
        raise SettingError(
            f"max_triangles is {budget}, but it takes {thinning.count} triangles to cover this DEM. "
            "Allow at least that many."
        )

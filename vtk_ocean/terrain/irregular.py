"""A mesh of a seabed that is no even grid in the scene: the file's own triangles, thinned.

Its vertices are nodes of the file, so no summit is lost between the samples of a copy.
"""

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from vtk_ocean.errors import SettingError
from vtk_ocean.geo.regions import Bounds
from vtk_ocean.model.dem import DemSource
from vtk_ocean.readers.bathymetry.mosaic.source import MosaicDem
from vtk_ocean.settings.terrain import TerrainSettings
from vtk_ocean.support.arrays import Ints
from vtk_ocean.terrain.block import as_block
from vtk_ocean.terrain.half_edges import NONE, Net
from vtk_ocean.terrain.mesh import Mesh
from vtk_ocean.terrain.overlay import Original, measure
from vtk_ocean.terrain.roam import COAST_OUTLASTS, DEFAULT_SHARE, seam_rises
from vtk_ocean.terrain.stitching import BYTES_A_NODE, node_count, part_of, stitched
from vtk_ocean.terrain.thinning import FLATTEST, Thinning, Truth
from vtk_ocean.terrain.triangulation import Triangulation

_GROWTH = 1.4  # of the tolerance, each time that a budget is not met
_SLACK_SHARE = 1 / 3  # of the error, which tiles keep for a bent map, since they must agree on the rest
_ANY_SHAPE = 1e-6  # as `FLATTEST`
_BYTES_A_VERTEX = 300  # while thinned pieces are joined

# For a mesh's other tiles.
_STITCHED: WeakKeyDictionary[MosaicDem, tuple[TerrainSettings, Triangulation, float | None]] = (
    WeakKeyDictionary()
)


def mesh_of_cells(
    dem: DemSource, settings: TerrainSettings, part: Bounds | None = None, as_drawn: bool = False
) -> Mesh | None:
    """In the fractional columns and rows of `dem`; None if it has no cell. A part keeps its whole outline.

    A mesh that is `as_drawn` has the coast, the land and the bounds of the copy that a scene shades it from.
    """
    if isinstance(dem, MosaicDem):
        whole, error = _stitched(dem, settings, keep=part is not None)
        whole = whole if part is None else part_of(whole, dem, part)
        if error is not None:
            return _mesh_of(dem, whole, error, part is not None)
    else:
        whole = Triangulation.of(dem, part, with_slack=settings.shoal_safe, with_coast=as_drawn)
        if as_drawn and len(whole.triangles):
            whole = as_block(whole, dem)
    if not len(whole.triangles):
        return None
    return _mesh_of(dem, *_thinned(whole, settings, part is not None), part is not None)


def _mesh_of(dem: DemSource, own: Triangulation, error: float, is_part: bool) -> Mesh | None:
    if not len(own.triangles):
        return None
    places, seams = np.column_stack(dem.to_index(*own.points[:, :2].T)), np.zeros(len(own.points), bool)
    if is_part:
        seams = _open_edges(Net.of(own.triangles, len(own.points))) > 0
    return Mesh(places, own.points[:, 2].copy(), own.triangles, error, seams=seams)


def _open_edges(net: Net) -> Ints:
    """How many edges of the outline leave each vertex."""
    return np.bincount(net.starts[net.twins == NONE], minlength=len(net.leaving))


def _stitched(dem: MosaicDem, settings: TerrainSettings, keep: bool) -> tuple[Triangulation, float | None]:
    """All triangles of several seabeds. If they do not fit in memory they come thinned, with their error."""
    if (made := _STITCHED.get(dem)) is not None and made[0] == settings:
        return made[1:]
    room, nodes, errors, kept = dem.whole.memory * 1e9, node_count(dem), [0.0], 0

    def thin(piece: Triangulation) -> Triangulation:
        nonlocal kept
        piece, error = _thinned(replace(piece, places=piece.places.astype(np.int32)), settings, is_part=True)
        errors.append(error)
        if (kept := kept + len(piece.points)) * _BYTES_A_VERTEX > room:
            raise SettingError(
                f"The mesh of these seabeds does not fit in {dem.whole.memory:g} GB. Give a larger "
                "`max_error`, a smaller `region` or more `memory`."
            )
        return replace(piece, places=piece.places.astype(np.int64))

    if nodes * BYTES_A_NODE <= room:
        made = settings, stitched(dem, settings.shoal_safe), None
    elif settings.max_error is not None and not settings.max_triangles:
        made = settings, stitched(dem, settings.shoal_safe, thin), max(errors)
    else:
        raise SettingError(
            f"These seabeds have {nodes:,} samples and are meshed in pieces, which needs `max_error` and "
            "cannot share `max_triangles`. To mesh them whole, give a smaller `region`, or "
            f"`memory={np.ceil(nodes * BYTES_A_NODE / 1e8) / 10:g}`."
        )
    if keep:
        _STITCHED[dem] = made
    return made[1:]


def _thinned(whole: Triangulation, settings: TerrainSettings, is_part: bool) -> tuple[Triangulation, float]:
    """The triangles that the settings need, raised if those ask for it, and their error."""
    points, slack = whole.points + np.outer(whole.slack, (0, 0, 1)), float(whole.slack.max())
    heights, original = points[:, 2].copy(), Original.of(points, whole.triangles.astype(np.int32, copy=False))
    relief, coast = float(np.ptp(heights)), bool(settings.keep_coastline)
    tolerance = _tolerance(settings, relief, slack, is_part)

    open_edges = _open_edges(original.net)
    seams = (open_edges > 0) & is_part
    truth = Truth(np.empty((0, 0), np.float32), original, _flattest(whole), settings.shoal_safe)
    # Where two corners of the outline meet at one node, it is on two fans of triangles, and must stay.
    thinning = Thinning(
        whole.places, heights, whole.triangles.astype(np.int32), truth, pinned=seams | (open_edges > 1)
    )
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
    kept, points = thinning.kept, np.column_stack([points[:, :2], heights + rises])
    triangles = (np.cumsum(kept, dtype=np.int32) - 1)[triangles]
    thin = Triangulation(points[kept], whole.places[kept], triangles, np.zeros(np.count_nonzero(kept)))
    return thin, float(max(rise.max(), sink.max()))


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

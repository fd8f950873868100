"""A file's own cells as triangles in the scene."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from vtk_ocean.geo.regions import Bounds
from vtk_ocean.model.cells import Cells
from vtk_ocean.model.dem import DemSource
from vtk_ocean.support.arrays import Bools, Floats, Ints
from vtk_ocean.terrain.coast import cut_at_coast

LATTICE = 2**30  # steps across a seabed: the most whose areas are exact in 64 bits
_TOUCHING = 1e-3  # of a sample's spacing: a cell that reaches no further into the bounds is outside


@dataclass(frozen=True)
class Triangulation:
    points: Floats  # (nodes, 3): scene x and y, and true height
    places: Ints  # (nodes, 2) on a fine lattice, for exact tests of which way three nodes turn
    triangles: Ints  # anticlockwise. A quadrilateral is split on its higher diagonal.
    slack: Floats  # at each node, how far the seabed may stand above them because the map bends their edges

    @classmethod
    def of(
        cls, dem: DemSource, part: Bounds | None = None, with_slack: bool = False, with_coast: bool = False
    ) -> Self:
        """All the cells that reach into a seabed's bounds, or those whose middle is in a part of them."""
        own = dem.cells(dem.bounds if part is None else _with_neighbours(dem, part))
        cells = own.on(dem.frame)
        slack = (
            _slack(own, cells) if with_slack and own.frame.crs != dem.frame.crs else np.zeros(len(cells.x))
        )
        nodes, x, corners = _cut_at_seam(cells, _chosen(dem, cells, part), sum(dem.bounds[:2]) / 2)
        points = np.column_stack([x, cells.y[nodes], cells.heights[nodes]])
        if not len(points):
            return cls(points, np.empty((0, 2), np.int32), np.empty((0, 3), np.int32), np.empty(0))

        split, slack = _split(points, corners), slack[nodes]
        if (with_coast or with_slack) and cells.land is not None:
            new, between, split = cut_at_coast(points, cells.land[nodes], corners, split, with_slack)
            points, slack = np.vstack([points, new]), np.append(slack, slack[between].max(axis=1))
        low = points[:, :2].min(axis=0)
        places = np.rint((points[:, :2] - low) * LATTICE / (points[:, :2] - low).max()).astype(np.int64)
        same = _highest_at_each_place(places, points[:, 2])
        triangles = anticlockwise(places, same[split])
        if (same != np.arange(len(same))).any():  # a global grid may repeat some of its cells
            triangles = triangles[np.sort(np.unique(np.sort(triangles), axis=0, return_index=True)[1])]
        used, triangles = _renumbered(triangles, len(points))
        return cls(points[used], places[used].astype(np.int32), triangles.astype(np.int32), slack[used])


def _with_neighbours(dem: DemSource, part: Bounds) -> Bounds:
    """Bounds that the part's cells, and all that touch them, reach into."""
    cells = dem.cells(part).on(dem.frame)
    width = np.fmax.reduce(np.diff(cells.boxes[:, cells.reaching(part)], axis=0)[::2], None, initial=0)
    return part[0] - width, part[1] + width, part[2] - width, part[3] + width


def _chosen(dem: DemSource, cells: Cells, part: Bounds | None) -> Bools:
    (x0, x1, y0, y1), inset = dem.bounds, _TOUCHING * min(dem.spacing)
    x0, x1, y0, y1 = x0 + inset, x1 - inset, y0 + inset, y1 - inset
    chosen = cells.reaching((x0, x1, y0, y1))
    if part is None:
        return chosen
    x, y = (cells.boxes[::2] + cells.boxes[1::2]) / 2
    if period := dem.frame.period:
        x = x - period * np.round((x - (x0 + x1) / 2) / period)
    x, y = np.clip(x, x0, x1), np.clip(y, y0, y1)
    return chosen & (part[0] <= x) & (x < part[1]) & (part[2] <= y) & (y < part[3])


def _cut_at_seam(cells: Cells, chosen: Bools, middle: float) -> tuple[Ints, Floats, Ints]:
    """The nodes of some cells, their x, and the corners. A node that both ends of a world use comes twice."""
    corners, count, period = cells.corners[chosen], len(cells.x), cells.frame.period
    if period:
        x = cells.outlines(np.flatnonzero(chosen))[0]
        x -= period * np.round((x.mean(axis=0) - middle) / period)
        corners = corners + count * (1 + np.round((x.T - cells.x[corners]) / period).astype(int))
    used, corners = _renumbered(corners, 3 * count)
    turns, nodes = np.divmod(np.flatnonzero(used), max(count, 1))
    return nodes, cells.x[nodes] + period * (turns - 1), corners


def _renumbered(corners: Ints, count: int) -> tuple[Bools, Ints]:
    used = np.zeros(count, bool)
    used[corners] = True
    return used, (np.cumsum(used) - 1)[corners]


def _highest_at_each_place(places: Ints, heights: Floats) -> Ints:
    """For each node, the one that stands for it. Several share a pole, or a column that a grid repeats."""
    order = np.argsort(-heights, kind="stable")
    keys = places[order, 0] * 2 * LATTICE + places[order, 1]
    _, first, group = np.unique(keys, return_index=True, return_inverse=True)
    same = np.empty(len(order), np.int64)
    same[order] = order[first[group]]
    return same


def _split(points: Floats, corners: Ints) -> Ints:
    """The top of a quadrilateral's convex hull lies above the seabed. A dart has only one diagonal."""
    a, b, c, d = (points[corners[:, k]] for k in range(4))
    first, second = np.cross(b - a, c - a), np.cross(c - a, d - a)
    is_under = ((d - a) * first).sum(axis=1) * first[:, 2] > 0  # d is above the plane of a, b and c
    has_second = np.cross(c - b, d - b)[:, 2] * np.cross(d - b, a - b)[:, 2] > 0
    at_second = has_second & (is_under | (first[:, 2] * second[:, 2] <= 0))
    turned = np.where(at_second[:, None], np.roll(corners, -1, axis=1), corners)
    return turned[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def anticlockwise(places: Ints, triangles: Ints) -> Ints:
    (bx, by), (cx, cy) = ((places[triangles[:, k]] - places[triangles[:, 0]]).T for k in (1, 2))
    area = bx * cy - by * cx
    return np.where(area[:, None] > 0, triangles, triangles[:, ::-1])[area != 0]


def _slack(own: Cells, cells: Cells) -> Floats:
    """At each node, the steepest slope round it, times how far the sides there bow on the scene's map."""
    (x, y), (scene_x, scene_y) = own.outlines(), cells.outlines()
    middles = [(v + np.roll(v, 1, axis=0)) / 2 for v in (x, y, scene_x, scene_y)]
    true_x, true_y = cells.frame.to_scene(*own.frame.to_lonlat(middles[0], middles[1]))
    across = true_x - middles[2]
    if period := cells.frame.period:
        across -= period * np.round(across / period)
    bows = np.hypot(across, true_y - middles[3])
    bow = np.maximum(bows[0], bows[2]) + np.maximum(bows[1], bows[3])
    at_nodes = np.zeros((3, len(cells.x)))
    relief = np.ptp(cells.heights[cells.corners], axis=1)
    for greatest, values in zip(at_nodes, (cells.slopes(), bow, relief), strict=True):
        np.fmax.at(greatest, cells.corners, values[:, None])
    return np.minimum(at_nodes[0] * at_nodes[1], at_nodes[2])

"""Triangles cut along an outline, and pieces joined by walls, on a lattice where they fit exactly."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from vtk_ocean.support.arrays import Bools, Floats, Ints
from vtk_ocean.terrain.half_edges import NONE, Net
from vtk_ocean.terrain.triangulation import LATTICE, Triangulation, anticlockwise

Geometry = Any  # shapely's
FRAME = (-LATTICE, -LATTICE, 2 * LATTICE, 2 * LATTICE)  # a box round the lattice
_SLIT = 0.01  # of a cell: the width of a wall
_LEAST_SLIT = 8  # steps of the lattice


@dataclass(frozen=True)
class Lattice:
    low: Floats  # scene x and y
    step: float  # m

    @classmethod
    def round(cls, points: Floats) -> Self:
        """The finest that holds some points (n, 2)."""
        low = np.nanmin(points, axis=0)
        return cls(low, float(np.nanmax(points - low)) / LATTICE)

    def holding(self, own: Triangulation) -> Triangulation:
        places = np.rint((own.points[:, :2] - self.low) / self.step).astype(np.int64)
        return welded(replace(own, places=places))


def widened(own: Triangulation, cell: float, lattice: Lattice) -> Geometry:
    """The ground that triangles cover, with room for a wall round it. `cell` is their size in metres."""
    import shapely

    slit = max(_SLIT * cell / lattice.step, _LEAST_SLIT)
    return shapely.buffer(shapely.multipolygons(_faces(own)[0]), slit, join_style="mitre")


def with_walls(pieces: list[Triangulation], covered: Geometry) -> Triangulation:
    """One sheet of pieces that have slits between them, within the ground that is `covered`."""
    whole = _joined(pieces)
    owners = np.repeat(np.arange(len(pieces)), [len(piece.points) for piece in pieces])
    whole = welded(replace(whole, triangles=np.vstack([whole.triangles, _walls(whole, owners, covered)])))
    return replace(whole, places=whole.places.astype(np.int32))


def outside(own: Triangulation, covered: Geometry, lattice: Lattice) -> Triangulation:
    """What lies outside an area. The triangles that its outline crosses are cut."""
    import shapely

    if covered.is_empty:
        return own
    shapely.prepare(covered)
    corners, (west, south, east, north) = own.places[own.triangles], covered.bounds
    is_near = (corners.max(axis=1) >= (west, south)) & (corners.min(axis=1) <= (east, north))
    near = np.flatnonzero(is_near.all(axis=1))
    shapes = shapely.polygons(corners[near])
    is_touched = shapely.intersects(covered, shapes)
    is_crossed = is_touched & ~shapely.covers(covered, shapes)
    kept = only(own, ~np.isin(np.arange(len(corners)), near[is_touched]))
    if not is_crossed.any():
        return kept

    crossed = only(own, np.isin(np.arange(len(corners)), near[is_crossed]))
    sides = np.unique(np.sort(crossed.triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)), axis=0)
    lines = shapely.union(shapely.multilinestrings(crossed.places[sides]), covered.boundary, grid_size=1)
    faces = shapely.get_parts(shapely.polygonize([lines]))
    inner = shapely.point_on_surface(faces)
    face, parent = shapely.STRtree(shapes[is_crossed]).query(inner, predicate="intersects")
    face, first = np.unique(face, return_index=True)
    is_outside = ~shapely.intersects(covered, inner[face])
    places, of_face = triangles_in(faces[face[is_outside]])
    parents = np.repeat(crossed.triangles[parent[first][is_outside][of_face]], 3, axis=0)
    return welded(_joined([kept, _on_triangles(crossed, parents, places.reshape(-1, 2), lattice)]))


def _on_triangles(own: Triangulation, parents: Ints, places: Ints, lattice: Lattice) -> Triangulation:
    """New triangles, with three nodes each. A node takes its height from the triangle that it lies on."""
    (ax, bx, cx), (ay, by, cy) = (own.places[parents] - places[:, None]).T
    weights = np.column_stack([bx * cy - by * cx, cx * ay - cy * ax, ax * by - ay * bx]).clip(0).astype(float)
    weights /= weights.sum(axis=1, keepdims=True)
    points = (weights[..., None] * own.points[parents]).sum(axis=1)
    is_new = weights.max(axis=1) < 1
    points[is_new, :2] = lattice.low + lattice.step * places[is_new]
    return Triangulation(
        points, places, np.arange(len(places)).reshape(-1, 3), own.slack[parents].max(axis=1)
    )


def _walls(whole: Triangulation, owners: Ints, covered: Geometry) -> Ints:
    """The triangles that close the slits between seabeds."""
    import shapely

    keys = whole.places @ (4 * LATTICE, 1)
    order = np.argsort(keys)

    def nodes_at(places: Ints) -> Ints:
        wanted = places @ (4 * LATTICE, 1)
        nodes = order[np.minimum(np.searchsorted(keys, wanted, sorter=order), len(keys) - 1)]
        return np.where(keys[nodes] == wanted, nodes, -1)

    places = triangles_in(_faces(whole)[1])[0]
    corners = nodes_at(places)
    is_between = (corners >= 0).all(axis=1) & (np.ptp(owners[corners], axis=1) > 0)
    return corners[is_between & shapely.intersects_xy(covered, *places.mean(axis=1).T)]


def triangles_in(polygons: Geometry) -> tuple[Ints, Ints]:
    """The corners (n, 3, 2) of constrained Delaunay triangles, and which polygon each is in."""
    import shapely

    triangles, polygon = shapely.get_parts(
        shapely.constrained_delaunay_triangles(polygons), return_index=True
    )
    return np.rint(shapely.get_coordinates(triangles)).astype(np.int64).reshape(-1, 4, 2)[:, :3], polygon


def _faces(own: Triangulation) -> tuple[Geometry, Geometry]:
    """The polygons that triangles cover, and those that they leave in a frame round the lattice.

    A hole may touch the outline at several nodes, so nesting does not tell which is which.
    """
    import shapely

    is_open = Net.of(own.triangles.astype(np.int32), len(own.points)).twins == NONE
    sides = np.column_stack([own.triangles.ravel(), np.roll(own.triangles, -1, axis=1).ravel()])[is_open]
    frame = shapely.box(*FRAME).boundary
    faces = shapely.get_parts(
        shapely.polygonize([shapely.node(shapely.multilinestrings(own.places[sides])), frame])
    )
    middles = shapely.points(own.places[own.triangles[np.flatnonzero(is_open) // 3]].mean(axis=1))
    is_covered = np.isin(
        np.arange(len(faces)), shapely.STRtree(middles).query(faces, predicate="contains")[0]
    )
    return faces[is_covered], faces[~is_covered]


def _joined(pieces: list[Triangulation]) -> Triangulation:
    firsts = np.cumsum([0, *(len(piece.points) for piece in pieces)])
    return Triangulation(
        np.vstack([piece.points for piece in pieces]),
        np.vstack([piece.places for piece in pieces]),
        np.vstack([piece.triangles + first for piece, first in zip(pieces, firsts, strict=False)]),
        np.concatenate([piece.slack for piece in pieces]),
    )


def welded(own: Triangulation) -> Triangulation:
    """With one node at each place, and no triangle that is flat or clockwise."""
    _, first, same = np.unique(own.places @ (4 * LATTICE, 1), return_index=True, return_inverse=True)
    triangles = anticlockwise(own.places, first[same][own.triangles])
    return only(replace(own, triangles=triangles), np.ones(len(triangles), bool))


def only(own: Triangulation, chosen: Bools) -> Triangulation:
    """Some of the triangles, with no other nodes than theirs."""
    used = np.zeros(len(own.points), bool)
    used[own.triangles[chosen]] = True
    triangles = (np.cumsum(used, dtype=np.int32) - 1)[own.triangles[chosen]]
    return Triangulation(own.points[used], own.places[used], triangles, own.slack[used])

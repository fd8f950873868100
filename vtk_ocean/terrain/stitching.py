r"""One triangulation of several seabeds, in which every triangle but a wall's lies in one of a file's own.

Each seabed is cut back to just outside the finer ones, and a wall closes the slit. So a step between two
files stays a step, and no height is a blend.

    o--o--o--o
             |          o  the finer file's nodes
             +----x     +  a new node, on a triangle of the coarser file
                   \    x  the coarser file's nodes
                    x

All of this is done on the lattice of `Triangulation.places`, where the pieces fit exactly.
"""

from dataclasses import dataclass, replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from vtk_ocean.errors import SettingError
from vtk_ocean.geo.regions import Bounds
from vtk_ocean.model.cells import LAND_HEIGHT, Cells
from vtk_ocean.model.dem import DemSource
from vtk_ocean.readers.bathymetry.mosaic.member import Member
from vtk_ocean.readers.bathymetry.mosaic.source import MosaicDem
from vtk_ocean.support.arrays import Bools, Floats, Ints
from vtk_ocean.terrain.half_edges import NONE, Net
from vtk_ocean.terrain.triangulation import LATTICE, Triangulation, anticlockwise

Geometry = Any  # shapely's
BYTES_A_NODE = 600
SLIT = 0.01  # of the finer seabed's cell
LEAST_SLIT = 8  # steps of the lattice
_FRAME = (-LATTICE, -LATTICE, 2 * LATTICE, 2 * LATTICE)  # a box round the lattice

_STITCHED: WeakKeyDictionary[MosaicDem, dict[bool, Triangulation]] = (
    WeakKeyDictionary()
)  # for its other tiles


def stitched(dem: MosaicDem, part: Bounds | None, with_slack: bool) -> Triangulation:
    """As `Triangulation.of`: all the triangles, or those whose middle is in a part of the bounds."""
    if part is None:
        return _whole(dem, with_slack)
    made = _STITCHED.setdefault(dem, {})
    if with_slack not in made:
        made[with_slack] = _whole(dem, with_slack)
    whole, (x0, x1, y0, y1), inset = made[with_slack], dem.bounds, min(dem.spacing) / 2
    x, y = whole.points[whole.triangles, :2].mean(axis=1).T
    x, y = np.clip(x, x0 + inset, x1 - inset), np.clip(y, y0 + inset, y1 - inset)
    return _only(whole, (part[0] <= x) & (x < part[1]) & (part[2] <= y) & (y < part[3]))


class _InScene(DemSource):
    """One member's cells, with the bounds and the frame of them all."""

    def __init__(self, mosaic: MosaicDem, member: Member) -> None:
        self.origin, self.spacing, self.frame = mosaic.origin, mosaic.spacing, mosaic.frame
        self._mosaic, self._member = mosaic, member

    @property
    def shape(self) -> tuple[int, int]:
        return self._mosaic.shape

    def read(self, rows: slice, columns: slice) -> Floats:
        return self._mosaic.read(rows, columns)

    def cells(self, bounds: Bounds) -> Cells:
        return self._member.cells(self._member.dem.grid, self.frame)


@dataclass(frozen=True)
class _Lattice:
    low: Floats  # scene x and y
    step: float  # m

    def holding(self, own: Triangulation) -> Triangulation:
        places = np.rint((own.points[:, :2] - self.low) / self.step).astype(np.int64)
        return _welded(replace(own, places=places))


def _whole(dem: MosaicDem, with_slack: bool) -> Triangulation:
    import shapely

    members = list(dem.reaching(dem.bounds))
    _require_room(members, dem.whole.memory)
    every = {member: Triangulation.of(_InScene(dem, member), None, with_slack) for member in members}
    points = np.vstack([own.points[:, :2] for own in every.values()])
    if not len(points):
        return every[members[0]]
    lattice = _Lattice(points.min(axis=0), float(np.ptp(points, axis=0).max()) / LATTICE)

    pieces, covered = [], shapely.Polygon()
    for member, own in every.items():
        own = lattice.holding(own)
        if len(own.triangles):
            pieces.append(_outside(own, covered, lattice))
        if len(own.triangles) and member is not members[-1]:
            slit = max(SLIT * member.cell / lattice.step, LEAST_SLIT)
            covered = shapely.union(covered, _widened(own, slit), grid_size=1)
    return _with_walls(pieces, covered)


def as_block(own: Triangulation, dem: DemSource) -> Triangulation:
    """A model's triangles as a scene shows them: cut to the bounds, with the land beyond its grid."""
    import shapely

    corners = np.reshape(dem.bounds, (2, 2)).T
    points = np.vstack([own.points[:, :2], corners])
    lattice = _Lattice(points.min(axis=0), float(np.ptp(points, axis=0).max()) / LATTICE)
    own, box = lattice.holding(own), shapely.box(*np.rint((corners - lattice.low) / lattice.step).ravel())
    if (np.ptp(points, axis=0) - np.ptp(corners, axis=0) > dem.spacing).any():
        own = _outside(own, shapely.difference(shapely.box(*_FRAME), box), lattice)
    slit = max(SLIT * min(dem.spacing) / lattice.step, LEAST_SLIT)
    covered = _widened(own, slit)
    land = shapely.intersection(_land_of(dem, lattice), box, grid_size=1)
    places = _triangles_in(shapely.get_parts(shapely.difference(land, covered, grid_size=1)))[0].reshape(
        -1, 2
    )
    points = np.column_stack([lattice.low + lattice.step * places, np.full(len(places), LAND_HEIGHT)])
    flat = Triangulation(points, places, np.arange(len(places)).reshape(-1, 3), np.zeros(len(places)))
    return _with_walls([own, _welded(flat)], covered)


def _land_of(dem: DemSource, lattice: _Lattice) -> Geometry:
    """The ground round the samples of a copy that are a model's land."""
    import shapely
    from rasterio import Affine, features
    from scipy import ndimage

    heights = dem.read(slice(None), slice(None))
    is_land = ndimage.maximum_filter(heights == LAND_HEIGHT, 3) & ~ndimage.maximum_filter(
        np.isnan(heights), 3
    )
    (x, y), (dx, dy) = (dem.origin - lattice.low) / lattice.step, np.divide(dem.spacing, lattice.step)
    to_lattice = Affine(dx, 0, x - dx / 2, 0, dy, y - dy / 2)
    outlines = features.shapes(is_land.view(np.uint8), is_land, transform=to_lattice)
    return shapely.MultiPolygon([shapely.geometry.shape(outline) for outline, _ in outlines])


def _widened(own: Triangulation, slit: float) -> Geometry:
    import shapely

    return shapely.buffer(shapely.multipolygons(_faces(own)[0]), slit, join_style="mitre")


def _with_walls(pieces: list[Triangulation], covered: Geometry) -> Triangulation:
    whole = _joined(pieces)
    owners = np.repeat(np.arange(len(pieces)), [len(piece.points) for piece in pieces])
    whole = _welded(replace(whole, triangles=np.vstack([whole.triangles, _walls(whole, owners, covered)])))
    return replace(whole, places=whole.places.astype(np.int32))


def _require_room(members: list[Member], gigabytes: float) -> None:
    nodes = sum(member.dem.grid.node_count for member in members)
    if nodes * BYTES_A_NODE > gigabytes * 1e9:
        raise SettingError(
            f"Seabeds on different grids are meshed whole, and these have {nodes:,} samples. Give a smaller "
            f"`region`, or `memory={np.ceil(nodes * BYTES_A_NODE / 1e8) / 10:g}`."
        )


def _outside(own: Triangulation, covered: Geometry, lattice: _Lattice) -> Triangulation:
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
    kept = _only(own, ~np.isin(np.arange(len(corners)), near[is_touched]))
    if not is_crossed.any():
        return kept

    crossed = _only(own, np.isin(np.arange(len(corners)), near[is_crossed]))
    sides = np.unique(np.sort(crossed.triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)), axis=0)
    lines = shapely.union(shapely.multilinestrings(crossed.places[sides]), covered.boundary, grid_size=1)
    faces = shapely.get_parts(shapely.polygonize([lines]))
    inner = shapely.point_on_surface(faces)
    face, parent = shapely.STRtree(shapes[is_crossed]).query(inner, predicate="intersects")
    face, first = np.unique(face, return_index=True)
    is_outside = ~shapely.intersects(covered, inner[face])
    places, of_face = _triangles_in(faces[face[is_outside]])
    parents = np.repeat(crossed.triangles[parent[first][is_outside][of_face]], 3, axis=0)
    return _welded(_joined([kept, _on_triangles(crossed, parents, places.reshape(-1, 2), lattice)]))


def _on_triangles(own: Triangulation, parents: Ints, places: Ints, lattice: _Lattice) -> Triangulation:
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

    places = _triangles_in(_faces(whole)[1])[0]
    corners = nodes_at(places)
    is_between = (corners >= 0).all(axis=1) & (np.ptp(owners[corners], axis=1) > 0)
    return corners[is_between & shapely.intersects_xy(covered, *places.mean(axis=1).T)]


def _triangles_in(polygons: Geometry) -> tuple[Ints, Ints]:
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
    frame = shapely.box(*_FRAME).boundary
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


def _welded(own: Triangulation) -> Triangulation:
    """With one node at each place, and no triangle that is flat or clockwise."""
    _, first, same = np.unique(own.places @ (4 * LATTICE, 1), return_index=True, return_inverse=True)
    triangles = anticlockwise(own.places, first[same][own.triangles])
    return _only(replace(own, triangles=triangles), np.ones(len(triangles), bool))


def _only(own: Triangulation, chosen: Bools) -> Triangulation:
    """Some of the triangles, with no other nodes than theirs."""
    used = np.zeros(len(own.points), bool)
    used[own.triangles[chosen]] = True
    triangles = (np.cumsum(used, dtype=np.int32) - 1)[own.triangles[chosen]]
    return Triangulation(own.points[used], own.places[used], triangles, own.slack[used])

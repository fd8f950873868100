r"""Greedy insertion (Garland and Heckbert): a mesh of an even copy takes in the file's nodes that it misses.

+-------+      +-------+      +-------+
|\      |      |\      |      |\     /|      A triangle's furthest node splits it in three.
|  \    |  ->  | \ \   |  ->  |  \  / |      Each old edge is then flipped, if Delaunay's rule asks.
|  o \  |      |  o--\ |      |  o__  |
+------\+      +/------+      +/----\-+
"""

from typing import NamedTuple

import numpy as np

from vtk_ocean.settings.terrain import MOST_TRIANGLES, TerrainSettings
from vtk_ocean.support.arrays import Bools, Floats, Ints
from vtk_ocean.support.jit import bare_inline, bare_kernel, in_threads, shares
from vtk_ocean.terrain.frustum import Frustum, pixels_in
from vtk_ocean.terrain.half_edges import NONE, Net, join, next_edge, previous_edge
from vtk_ocean.terrain.mesh import Mesh
from vtk_ocean.terrain.nodes import ON_EDGE, Nodes, Point, double_area, furthest_node, is_left_of, point

_ROUNDING = 1e-6  # m
_WORTH_A_THREAD = 5000  # triangles
_WORTH_CULLING = 64  # half cells: a smaller triangle is searched sooner than it is found to be out of view


class _Growing(NamedTuple):
    """A mesh with room for every node. Room costs nothing until it is used."""

    points: Floats  # (vertices, 3)
    starts: Ints  # of the half-edges, as in `Net`
    twins: Ints
    furthest: Ints  # of each triangle: its furthest node,
    errors: Floats  # that node's error in metres and in pixels,
    changed: Bools  # and whether those are out of date


def with_nodes(mesh: Mesh, nodes: Nodes, settings: TerrainSettings, frustum: Frustum) -> Mesh:
    """A camera's mesh whose errors hold at the nodes too, as far as `max_triangles` allows."""
    vertices, count = len(mesh.places), len(mesh.triangles)
    most = max(min(count + 2 * len(nodes.points), settings.max_triangles or MOST_TRIANGLES), count)
    growing = _Growing(
        points=np.empty((vertices + (most - count) // 2, 3)),
        starts=np.empty(3 * most, np.int32),
        twins=np.empty(3 * most, np.int32),
        furthest=np.empty(most, np.int64),
        errors=np.empty((2, most)),
        changed=np.zeros(most, bool),
    )
    growing.points[:vertices, :2], growing.points[:vertices, 2] = mesh.places, _heights_on_nodes(mesh, nodes)
    growing.starts[: 3 * count] = mesh.triangles.reshape(-1)
    max_error = np.inf if settings.max_error is None else max(settings.max_error, _ROUNDING)

    def missing(triangles: Ints) -> Ints:
        """Those of some triangles that miss a node, the worst first."""
        parts = (triangles[first:stop] for first, stop in shares(len(triangles), _WORTH_A_THREAD))
        in_threads(lambda part: _measure(growing, nodes, frustum, max_error < np.inf, part), parts)
        metres, pixels = (errors.take(triangles) for errors in growing.errors)
        excess = np.maximum(metres / max_error, pixels / settings.pixel_error)
        return triangles[excess > 1][np.argsort(-excess[excess > 1], kind="stable")]

    if len(waiting := missing(np.arange(count))):
        growing.twins[: 3 * count] = Net.of(mesh.triangles, vertices).twins
    while len(waiting) and count + 2 <= most:
        vertices, count = _insert(growing, nodes, waiting, vertices, count)
        waiting = missing(np.flatnonzero(growing.changed[:count]))
    triangles, points = growing.starts[: 3 * count].reshape(-1, 3), growing.points[:vertices]
    error, pixels = growing.errors[:, :count].max(axis=1, initial=0).tolist()
    return Mesh(
        points[:, :2].copy(),
        points[:, 2].copy(),
        triangles.compress(triangles[:, 0] != NONE, axis=0),
        max(error, mesh.error),
        max(pixels, mesh.pixel_error or 0),
    )


def _heights_on_nodes(mesh: Mesh, nodes: Nodes) -> Floats:
    """A vertex that lies on a node takes its height."""
    on_samples, heights = nodes.points[nodes.on_samples], mesh.heights.copy()
    if len(on_samples):
        samples = mesh.places[:, 1] * nodes.shape[1] + mesh.places[:, 0]
        order = np.argsort(samples, kind="stable")
        wanted = on_samples[:, :2].round().astype(samples.dtype) @ (1, nodes.shape[1])
        vertices = order[np.minimum(samples[order].searchsorted(wanted), len(samples) - 1)]
        is_vertex = samples[vertices] == wanted
        heights[vertices[is_vertex]] = on_samples[is_vertex, 2]
    return heights


@bare_kernel
def _measure(mesh: _Growing, nodes: Nodes, frustum: Frustum, out_of_view: bool, triangles: Ints) -> None:
    """Find each triangle's furthest node. Without `out_of_view`, one that is not seen gets only a bound."""
    for triangle in triangles:
        mesh.changed[triangle], edge = False, 3 * triangle
        mesh.errors[0, triangle] = mesh.errors[1, triangle] = 0.0
        if mesh.starts[edge] == NONE:
            continue
        a, b = point(mesh.points, mesh.starts[edge]), point(mesh.points, mesh.starts[edge + 1])
        c = point(mesh.points, mesh.starts[edge + 2])
        gap = max(
            nodes.height_range[1] - min(a[2], b[2], c[2]), max(a[2], b[2], c[2]) - nodes.height_range[0]
        )
        if out_of_view or double_area(a, b, c) < _WORTH_CULLING or _pixels(frustum, a, b, c, gap) > 0:
            mesh.furthest[triangle], gap = furthest_node(nodes, a, b, c)
        if gap > 0:
            mesh.errors[0, triangle], mesh.errors[1, triangle] = gap, _pixels(frustum, a, b, c, gap)


@bare_inline
def _pixels(frustum: Frustum, a: Point, b: Point, c: Point, gap: float) -> float:
    """The most that a gap in height covers on screen, anywhere in a triangle."""
    west, east = min(a[0], b[0], c[0]), max(a[0], b[0], c[0])
    south, north = min(a[1], b[1], c[1]), max(a[1], b[1], c[1])
    low, high = min(a[2], b[2], c[2]) - gap, max(a[2], b[2], c[2]) + gap
    box = (west + east) / 2, (south + north) / 2, max(east - west, north - south) / 2, low, high
    return pixels_in(frustum, box, gap * frustum.per_metre, 0.0)


@bare_kernel
def _insert(mesh: _Growing, nodes: Nodes, triangles: Ints, vertices: int, count: int) -> tuple[int, int]:
    """Split each triangle that no other's split has changed. Gives the counts of vertices and triangles."""
    for triangle in triangles:
        if mesh.changed[triangle] or count + 2 > len(mesh.changed):
            continue
        for axis in range(3):
            mesh.points[vertices, axis] = nodes.points[mesh.furthest[triangle], axis]
        edge, parts = 3 * triangle, (triangle, count, count + 1)
        corners = mesh.starts[edge], mesh.starts[edge + 1], mesh.starts[edge + 2]
        outside = mesh.twins[edge], mesh.twins[edge + 1], mesh.twins[edge + 2]
        for k in range(3):
            _write(mesh, parts[k], corners[k], corners[(k + 1) % 3], vertices, outside[k])
            join(mesh.twins, 3 * parts[k] + 1, 3 * parts[(k + 1) % 3] + 2)
        for k in range(3):
            _flip(mesh, parts[k])
        vertices, count = vertices + 1, count + 2
    return vertices, count


@bare_inline
def _flip(mesh: _Growing, triangle: int) -> None:
    """Turn a new triangle's old edge, if it should be. One with no area is turned, or dropped at a border."""
    edge, twin = 3 * triangle, mesh.twins[3 * triangle]
    first, second, new = mesh.starts[edge], mesh.starts[edge + 1], mesh.starts[edge + 2]
    p, q, node = point(mesh.points, first), point(mesh.points, second), point(mesh.points, new)
    is_flat = not is_left_of(p, q, node, ON_EDGE)
    if twin == NONE:
        if is_flat:
            mesh.starts[edge] = NONE
            for inner in (mesh.twins[edge + 1], mesh.twins[edge + 2]):
                if inner != NONE:
                    mesh.twins[inner] = NONE
        return
    beyond = mesh.starts[previous_edge(twin)]
    r = point(mesh.points, beyond)
    is_convex = is_left_of(p, r, node, ON_EDGE) and is_left_of(r, q, node, ON_EDGE)
    if is_convex and (is_flat or _in_circle(p, r, q, node)):
        outside = mesh.twins[next_edge(twin)], mesh.twins[previous_edge(twin)]
        other, inner = twin // 3, mesh.twins[edge + 1]
        _write(mesh, triangle, first, beyond, new, outside[0])
        _write(mesh, other, beyond, second, new, outside[1])
        join(mesh.twins, 3 * other + 1, inner)
        join(mesh.twins, 3 * other + 2, edge + 1)


@bare_inline
def _in_circle(a: Point, b: Point, c: Point, node: Point) -> bool:
    """Whether a node lies within the circle through three anticlockwise points."""
    total = 0.0
    for p, q, r in ((a, b, c), (b, c, a), (c, a, b)):
        cross = (q[0] - node[0]) * (r[1] - node[1]) - (q[1] - node[1]) * (r[0] - node[0])
        total += ((p[0] - node[0]) ** 2 + (p[1] - node[1]) ** 2) * cross
    return total > 0


@bare_inline
def _write(mesh: _Growing, triangle: int, a: int, b: int, c: int, twin_of_first: int) -> None:
    edge, mesh.changed[triangle] = 3 * triangle, True
    mesh.starts[edge], mesh.starts[edge + 1], mesh.starts[edge + 2] = a, b, c
    join(mesh.twins, edge, twin_of_first)

"""Fewer triangles for export: remove each vertex whose ring can be patched within the tolerance."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from vtk_ocean.support.arrays import Bools, Floats, Ints
from vtk_ocean.support.jit import bare_inline, bare_kernel, in_threads
from vtk_ocean.terrain.between_samples import rise_along
from vtk_ocean.terrain.deviation import Corner, corner, deviation, double_area
from vtk_ocean.terrain.half_edges import NONE, Net, by_first_corner
from vtk_ocean.terrain.mesh import Mesh
from vtk_ocean.terrain.overlay import Original, overlay
from vtk_ocean.terrain.rings import ROOM, Ring, empty_ring, gather, neighbour, patch, push
from vtk_ocean.terrain.tables import SHOAL_SHARE

FLATTEST = 0.15  # a new triangle's height over its longest side, so that no angle is under 8.5 degrees
_BAND = 128  # rows of a grid, for one thread: the same on any machine, and so is the mesh
_UNTRIED = 0  # in place of a chord's apex; NONE if it has none


class Truth(NamedTuple):
    """What a new triangle is held to: a grid's samples or, if there are none, a file's own triangles."""

    dem: Floats
    original: Original
    flattest: float
    raised: bool  # vertices will be raised, to be shoal-safe


def thinned(
    mesh: Mesh, dem: Floats, tolerance: float, *, pinned: Bools, coast: bool, raised: bool, stop_at: int = 0
) -> Mesh:
    """A mesh with the same outline and holes, and no more error than the tolerance.

    With `coast`, the zero contour stays as it is, even after vertices are `raised` by their errors.
    """
    truth = Truth(dem, Original.of(np.empty((0, 3)), np.empty((0, 3), np.int32)), FLATTEST, raised)
    thinning = Thinning(mesh.places, mesh.heights, by_first_corner(mesh.triangles), truth, pinned)
    thinning.thin(tolerance, coast, stop_at)
    kept = thinning.kept
    triangles = (np.cumsum(kept, dtype=np.int32) - 1).take(thinning.triangles)
    return Mesh(mesh.places.compress(kept, axis=0), mesh.heights[kept], triangles, max(tolerance, mesh.error))


class Thinning:
    """A mesh that loses vertices. The array of triangles that it is given is used up."""

    def __init__(self, places: Ints, heights: Floats, triangles: Ints, truth: Truth, pinned: Bools) -> None:
        self._places, self._heights, self.truth, self._pinned = places, heights, truth, pinned
        self._net, self.count = Net.of(triangles, len(places)), len(triangles)
        both = places[:, 0] | places[:, 1]
        self._levels = np.frexp((both & -both).astype(np.float32))[1].astype(np.int8)

    @property
    def kept(self) -> Bools:
        return self._net.leaving != NONE

    @property
    def triangles(self) -> Ints:
        triangles = self._net.starts.reshape(-1, 3)
        return triangles.compress(triangles[:, 0] != NONE, axis=0)

    def thin(self, tolerance: float, coast: bool, stop_at: int = 0) -> None:
        """Remove what the tolerance allows, or until `stop_at` triangles are left."""
        mesh, untried = (self.truth, self._places, self._heights, self._net), self.kept

        def sweep(band: tuple[int, int]) -> int:
            order, spare = self._in_order(*band), self.count - stop_at
            return _sweep(*mesh, empty_ring(), order, band, untried, float(tolerance), coast, spare)

        if len(self.truth.dem) and not stop_at:
            # A grid's vertices are numbered row by row. Rings that lie in different bands share nothing.
            starts = np.searchsorted(self._places[:, 1], range(0, len(self.truth.dem) + _BAND, _BAND))
            self.count -= sum(in_threads(sweep, pairwise(np.unique(starts).tolist())))
        self.count -= sweep((0, len(untried)))

    def _in_order(self, first: int, stop: int) -> Ints:
        """Fine vertices go first, as ROAM added them last. Off a grid, the order is as good as random."""
        order = first + np.argsort(self._levels[first:stop], kind="stable")
        return order[~self._pinned[order]]


@bare_kernel
def _sweep(
    truth: Truth,
    places: Ints,
    heights: Floats,
    net: Net,
    ring: Ring,
    order: Ints,
    band: tuple[int, int],
    untried: Bools,
    tolerance: float,
    coast: bool,
    spare: int,
) -> int:
    """Try the vertices whose rings lie in a band of numbers, and again whenever a neighbour has gone.

    Gives the number of triangles that went, which stops at `spare`.
    """
    removed, before = 0, -1
    while removed > before:
        before = removed
        for vertex in order:
            if not untried[vertex] or removed >= spare:
                continue
            size, fan = gather(net, places, heights, vertex, ring)
            if not _lies_in(ring, size, band):
                continue
            untried[vertex], centre = False, corner(places, heights, vertex)
            # The outline stays as it is only if it runs straight through the centre of an open ring.
            if size < 3 or (fan < size and double_area(neighbour(ring, 0), centre, neighbour(ring, fan))):
                continue
            allowed = _off_the_coast(ring, size, centre[2], tolerance, truth.raised) if coast else tolerance
            if _may_go(ring, size, centre, allowed) and _plan(truth, ring, size, centre, allowed):
                patch(net, ring, size, fan)
                net.leaving[vertex] = NONE
                removed += fan - (size - 2)
                for i in range(size):
                    untried[ring["vertex"][i]] = True
    return removed


@bare_inline
def _lies_in(ring: Ring, size: int, band: tuple[int, int]) -> bool:
    inside = True
    for i in range(size):
        inside &= (band[0] <= ring["vertex"][i]) & (ring["vertex"][i] < band[1])
    return inside


@bare_inline
def _off_the_coast(ring: Ring, size: int, height: float, tolerance: float, raised: bool) -> float:
    """The tolerance that leaves the coast alone: a negative one, if it crosses the ring."""
    for i in range(size):
        other = ring["z"][i]
        if (other > 0) != (height > 0) or (other < 0) != (height < 0):
            return -1.0
        if raised and other < 0:
            tolerance = min(tolerance, -SHOAL_SHARE * other)
    return tolerance


@bare_inline
def _may_go(ring: Ring, size: int, centre: Corner, tolerance: float) -> bool:
    """A quick test that most fail: whether any triangle of the ring passes close enough to its centre."""
    for i in range(size - 2):
        for k in range(i + 1, size - 1):
            a, b = neighbour(ring, i), neighbour(ring, k)
            if double_area(centre, a, b) < 0:
                break
            for j in range(k + 1, size):
                covers, is_close = _at_centre(a, b, neighbour(ring, j), centre, tolerance)
                if covers & is_close:
                    return True
    return False


@bare_inline
def _at_centre(a: Corner, b: Corner, c: Corner, centre: Corner, tolerance: float) -> tuple[bool, bool]:
    """Whether a triangle covers the centre, and whether its plane passes close enough to it."""
    of_a, of_b, of_c = double_area(centre, b, c), double_area(centre, c, a), double_area(centre, a, b)
    miss = of_a * (a[2] - centre[2]) + of_b * (b[2] - centre[2]) + of_c * (c[2] - centre[2])
    return (of_a | of_b | of_c) >= 0, abs(miss) <= tolerance * (of_a + of_b + of_c)


@bare_inline
def _plan(truth: Truth, ring: Ring, size: int, centre: Corner, tolerance: float) -> bool:
    """Look for a patch, depth first. A chord is closed by a triangle that fits, on two chords that are."""
    apexes, stack = ring["apex"], ring["stack"]
    for i in range(size):
        for j in range(ROOM):
            apexes[i, j] = _UNTRIED
        apexes[i, i + 1] = i + 1  # the ring's own edges are closed
    waiting, is_resumed = push(ring, 0, 0, 1, size - 1), False
    while waiting:
        top = waiting - 1
        i, k, j = stack[top, 0], stack[top, 1], stack[top, 2]
        if k == j:
            apexes[i, j], waiting = NONE, top
        elif min(apexes[i, k], apexes[k, j]) == NONE or not (
            is_resumed or _fits(truth, ring, i, k, j, centre, tolerance)
        ):
            stack[top, 1] = k + 1
        elif apexes[i, k] == _UNTRIED:
            waiting = push(ring, waiting, i, i + 1, k)
        elif apexes[k, j] == _UNTRIED:
            waiting = push(ring, waiting, k, k + 1, j)
        else:
            apexes[i, j], waiting = k, top
        is_resumed = waiting == top
    return bool(apexes[0, size - 1] != NONE)


@bare_inline
def _fits(truth: Truth, ring: Ring, i: int, k: int, j: int, centre: Corner, tolerance: float) -> bool:
    a, b, c = neighbour(ring, i), neighbour(ring, k), neighbour(ring, j)
    area, dem = double_area(a, b, c), truth.dem
    covers, is_close = _at_centre(a, b, c, centre, tolerance)
    longest = max(_length_squared(a, b), _length_squared(b, c), _length_squared(c, a))
    if (covers & (not is_close)) | (area < truth.flattest * longest):
        return False
    if not len(dem):
        vertices = ring["vertex"]
        return max(overlay(truth.original, vertices[i], vertices[k], vertices[j], tolerance)) <= tolerance
    # By Pick's theorem, the smallest triangle has no sample but its corners.
    if area > 1 and max(deviation(dem, a, b, c, tolerance)) > tolerance:
        return False
    return (
        not truth.raised
        or max(rise_along(dem, a, b), rise_along(dem, b, c), rise_along(dem, c, a)) <= tolerance
    )


@bare_inline
def _length_squared(a: Corner, b: Corner) -> int:
    return (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])

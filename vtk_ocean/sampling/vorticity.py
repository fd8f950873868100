"""Relative vorticity on the ellipsoid, on any grid.

By Stokes's theorem, it is the circulation round a small patch, over the patch's area. For a patch with the
sides `a` and `b`, along which the current changes by `da` and `db`, that is

    (da . b - db . a) / (up . (a x b))

All are vectors in Earth-centred axes, so the sphere's metric terms are in it, and poles and seams need no
care. The changes are taken at one depth, not along a level that follows the seabed.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np

from vtk_ocean.geo.frame import GEOD
from vtk_ocean.geo.regions import Region, extent_of
from vtk_ocean.model.field import Levels
from vtk_ocean.sampling.derived import DerivedSource
from vtk_ocean.support.arrays import Bools, Floats, Ints

Difference = Callable[[Floats], Floats]  # of values at the nodes, along one side of each patch
_SLIVER = 1e-3  # of a triangle's area


class VorticitySource(DerivedSource):
    """Positive anticlockwise, seen from above. The basis is a current."""

    name, label, units = "vorticity", "Relative vorticity", "1/s"

    def cropped(self, region: Region) -> Self:
        """With some more cells all round, so that the values within the region are those of the whole."""
        part = self.basis.cropped(region).grid
        west, east, south, north = extent_of(*part.places(), part.geographic)
        cells = max(np.sqrt(np.prod(part.shape)) - 1, 1) / 2
        dx, dy, pole = (east - west) / cells, (north - south) / cells, 90.0 if part.geographic else np.inf
        if part.geographic and east - west + 2 * dx >= 360:
            west, east, dx = -180.0, 180.0, 0.0
        wider = west - dx, east + dx, max(south - dy, -pole), min(north + dy, pole)
        return replace(self, basis=self.basis.cropped(wider))

    def read(self, step: int, levels: slice = slice(None)) -> Levels:
        start, stop, _ = levels.indices(self.level_count)
        first = max(start - 1, 0)  # the shear needs the levels above and below
        around = self.basis.read(step, slice(first, stop + 1))
        wanted = slice(start - first, stop - first)
        with np.errstate(divide="ignore", invalid="ignore"):
            values = [self._on_level(around, level) for level in range(wanted.start, wanted.stop)]
        return Levels((np.array(values, np.float32),), around.depth[wanted], around.floor)

    @cached_property
    def _geometry(self) -> Floats:
        """At each node, as (4, 3, *nodes): its place in metres, and the unit vectors east, north and up."""
        lon, lat = self.grid.places()
        zero, one = np.zeros_like(lon), np.ones_like(lon)
        if not self.grid.geographic:
            return np.array([(lon, lat, zero), (one, zero, zero), (zero, one, zero), (zero, zero, one)])
        lon, lat = np.radians(lon), np.radians(lat)
        up = np.array([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])
        east = np.array([-np.sin(lon), np.cos(lon), zero])
        place = up * GEOD.a / np.sqrt(1 - GEOD.es * up[2] ** 2)
        place[2] *= 1 - GEOD.es
        return np.array([place, east, np.cross(up, east, axis=0), up])

    def _on_level(self, around: Levels, level: int) -> Floats:
        place, east, north, up = self._geometry
        u, v = around.components
        current, wet = u[level] * east + v[level] * north, np.isfinite(u[level])
        triangles, depth, nodes = self.grid.triangles, around.depth[level], place
        if triangles is None:
            sides = [_centred(wet, axis) for axis in (-1, -2)]
        else:
            if self.grid.on_faces:
                place, current = (_with_corner_means(each, triangles, wet) for each in (place, current))
                depth = _with_corner_means(depth[None], triangles, wet)[0] if around.depth.ndim > 1 else depth
            sides = [_along_edge(triangles[:, 0], triangles[:, corner]) for corner in (1, 2)]

        def on_patch(values: Floats) -> Floats:
            return values if triangles is None else values[..., triangles].mean(axis=-1)

        (a, b), changes = (side(place) for side in sides), [side(current) for side in sides]
        if around.depth.ndim > 1:
            shear = on_patch(_shear(u, around.depth, level) * east + _shear(v, around.depth, level) * north)
            changes = [d - shear * side(depth) for d, side in zip(changes, sides, strict=True)]
        circulation = (changes[0] * b - changes[1] * a).sum(axis=0)
        area = (on_patch(up) * np.cross(a, b, axis=0)).sum(axis=0)
        if triangles is not None:  # a node takes the wet triangles round it together
            whole = np.linalg.norm(np.cross(sides[0](nodes), sides[1](nodes), axis=0), axis=0)
            known = np.isfinite(circulation) & (np.abs(area) > _SLIVER * whole)
            circulation, area = (
                np.bincount(triangles[known].ravel(), (part * np.sign(area))[known].repeat(3), len(wet))
                for part in (circulation, area)
            )
        return np.where(wet & (np.abs(area) > 1e-6), circulation / area, np.nan)


def _centred(wet: Bools, axis: int) -> Difference:
    """From the node before to the node after. Where one of those is dry, the node itself serves."""
    count = wet.shape[axis]
    before, after = (np.clip(np.arange(count) + way, 0, count - 1) for way in (-1, 1))

    def difference(values: Floats) -> Floats:
        low, high = (np.where(wet.take(at, axis), values.take(at, axis), values) for at in (before, after))
        return high - low

    return difference


def _with_corner_means(values: Floats, triangles: Ints, wet: Bools) -> Floats:
    """Values (k, nodes), with each corner's the mean of the wet faces round it.

    A corner's current is such a mean, so it belongs to the mean of their places and not to the corner's own.
    """
    centres, corners = triangles[wet[triangles[:, 0]], :2].T
    counts = np.bincount(corners, minlength=len(wet))
    sums = np.array([np.bincount(corners, each[centres], len(wet)) for each in values])
    return np.where(counts > 0, sums / counts, values)


def _along_edge(start: np.ndarray, end: np.ndarray) -> Difference:
    return lambda values: values[..., end] - values[..., start]


def _shear(values: Floats, depth: Floats, level: int) -> Floats:
    """The change of a component with depth, between the levels above and below. 0 where there is none."""
    above, below = max(level - 1, 0), min(level + 1, len(values) - 1)
    shear = (values[below] - values[above]) / (depth[below] - depth[above])
    return np.where(np.isfinite(shear), shear, 0)

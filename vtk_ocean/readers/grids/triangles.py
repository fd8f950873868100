"""Meshes of triangles and other polygons, as in FVCOM and UGRID, with values on nodes or on elements."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from pyproj import CRS

from vtk_ocean.geo.frame import Frame, wrap_longitude
from vtk_ocean.geo.regions import Region, cells_in
from vtk_ocean.model.grid import Grid
from vtk_ocean.readers.dataset import FIRST, Selection, Variable
from vtk_ocean.readers.grids.base import FileGrid, native_frame, row_angle
from vtk_ocean.support.arrays import Bools, Floats, Ints


@dataclass(eq=False)
class TriangleGrid(FileGrid):
    """With values on elements, each element is split at its centre, so the model's values stay exact.

    The centres follow the corners in the list of nodes, and a corner takes the mean of the water round it.
    """

    oversampling = 256  # a mesh is many times finer than its mean where it matters

    sizes: dict[str, int]  # of the nodes, then of the elements
    lon: Floats
    lat: Floats
    crs: CRS | None
    elements: Ints  # (m, 3 or more) corners. An element with fewer than the most repeats its last.
    corner_index: Ints  # in the file
    element_index: Ints
    split: bool
    on_map: tuple[Variable, Variable] | None = None  # the x and y of a file that gives degrees too

    @property
    def kind(self) -> str:
        fewest, most = np.percentile(self._distinct.sum(axis=1), [0, 100]).astype(int)
        shapes = {(3, 3): "triangles", (4, 4): "quadrilaterals"}.get((fewest, most))
        shapes = shapes or f"polygons with up to {most} corners"
        return f"mesh of {shapes}, {len(self.lon)} nodes and {len(self.elements)} elements"

    @property
    def node_sizes(self) -> dict[str, int]:
        return dict(list(self.sizes.items())[:1])

    @property
    def node_count(self) -> int:
        return len(self.lon) + self.split * len(self.elements)

    def place_nodes(self) -> Grid:
        lon, lat, corners = self.lon, self.lat, self.elements
        hubs = corners[:, 0]
        if self.split:
            first = lon[corners[:, :1]]
            around = first + wrap_longitude(lon[corners] - first) if self.geographic else lon[corners]
            hubs = len(lon) + np.arange(len(corners))
            lon = np.append(lon, np.average(around, axis=1, weights=self._distinct))
            lat = np.append(lat, np.average(lat[corners], axis=1, weights=self._distinct))
        a, b, c = np.broadcast_arrays(hubs[:, None], corners, np.roll(corners, -1, axis=1))
        fans = np.stack([a, b, c], axis=-1)[(a != b) & (b != c) & (c != a)]
        return Grid(lon, lat, fans, self.geographic, on_faces=self.split)

    @cached_property
    def _distinct(self) -> Bools:
        return self.elements != np.roll(self.elements, 1, axis=1)

    @cached_property
    def _touches(self) -> Any:
        """A sparse matrix (corners, elements), which is 1 where they meet."""
        from scipy.sparse import csr_array

        element, place = np.nonzero(self._distinct)
        entries = np.ones(len(element), np.float32), (self.elements[element, place], element)
        return csr_array(entries, shape=(len(self.lon), len(self.elements)))

    def read(self, variable: Variable, at: Selection = FIRST) -> Floats:
        node_dim, element_dim = self.sizes
        if element_dim not in variable.sizes:
            return self._at_nodes(variable.read({**at, node_dim: self.corner_index}))
        centres = variable.read({**at, element_dim: self.element_index})
        corners = _mean_of_known(self._touches, centres)
        return np.concatenate([corners, centres], axis=-1) if self.split else corners

    def _at_nodes(self, corners: Floats) -> Floats:
        if not self.split:
            return corners
        return np.concatenate([corners, _mean_of_known(self._touches.T, corners)], axis=-1)

    def cropped(self, region: Region) -> Self | None:
        lon, lat = list(self.lon[self.elements.T]), list(self.lat[self.elements.T])
        inside = cells_in(region, lon, lat, self.geographic)
        if not inside.any():
            return None
        # One more ring of elements keeps the means at the corners as they are in the whole mesh.
        kept = np.isin(self.elements, self.elements[inside]).any(axis=1)
        corners, elements = np.unique(self.elements[kept].ravel(), return_inverse=True)
        return replace(
            self,
            lon=self.lon[corners],
            lat=self.lat[corners],
            elements=elements.reshape(-1, self.elements.shape[1]),
            corner_index=self.corner_index[corners],
            element_index=self.element_index[kept],
        )

    def x_angle(self) -> Floats | float:
        if self.on_map:
            x, y = (
                self._at_nodes(along.read({along.long_dims[0]: self.corner_index}, np.float64))
                for along in self.on_map
            )
            return _fitted_x_angle(x, y, self.nodes.lon, self.nodes.lat)
        if self.crs is None or self.crs.is_geographic:
            return 0.0
        native = native_frame(self.crs)
        x, y = native.to_scene(self.nodes.lon, self.nodes.lat)
        return row_angle(*native.to_lonlat(np.add.outer(x, [0, 1]), y[:, None]))[:, 0]

    def interpolate(self, layers: Floats, frame: Frame, x: Floats, y: Floats) -> Floats:
        from vtk_ocean.readers.grids.rasterize import Rasterizer

        return Rasterizer(frame, x, y).triangles(self.nodes, layers)

    def rim(self, heights: Floats) -> tuple[Bools, Bools] | None:
        from vtk_ocean.readers.grids.shore import open_sea, outer_edges

        edges, depth = outer_edges(self.elements), -heights[: len(self.lon)]
        rim = np.isin(np.arange(len(depth)), edges)
        offshore = np.where(rim, np.nan, depth)
        for _ in range(2):  # spread the depths of the inner corners out to the rim
            offshore = _mean_of_known(self._touches, _mean_of_known(self._touches.T, offshore))
        x = self.lon
        if self.geographic:
            x = wrap_longitude(x, sum(self.extent[:2]) / 2) * np.cos(np.radians(self.lat.mean()))
        shore = rim & ~open_sea(np.column_stack([x, self.lat]), edges, depth, offshore)
        centres = (0, self.node_count - len(rim))
        return np.pad(rim, centres), np.pad(shore, centres)


def unit_vectors(lon: Floats, lat: Floats) -> Floats:
    """Places (..., 3) on a sphere of radius 1."""
    lam, phi = np.radians(lon), np.radians(lat)
    return np.stack([np.cos(phi) * np.cos(lam), np.cos(phi) * np.sin(lam), np.sin(phi)], axis=-1)


def _fitted_x_angle(x: Floats, y: Floats, lon: Floats, lat: Floats) -> Floats:
    """The angle from east to a map's x, whatever its projection. A polynomial smooths rounded degrees."""
    degree = 3 if len(x) > 100 else 1
    x, y = ((along - along.mean()) / np.ptp(along) for along in (x, y))
    powers = [(i, j) for i in range(degree + 1) for j in range(degree + 1 - i)]
    some = slice(None, None, len(x) // 10_000 + 1)
    terms = np.column_stack([x[some] ** i * y[some] ** j for i, j in powers])
    fit = np.linalg.lstsq(terms, unit_vectors(lon[some], lat[some]), rcond=None)[0]
    slope = sum(np.outer(i * x ** (i - 1) * y**j, row) for (i, j), row in zip(powers, fit, strict=True) if i)
    east, north = unit_vectors(lon + 90, 0 * lat), unit_vectors(lon, lat + 90)
    return np.arctan2((slope * north).sum(axis=-1), (slope * east).sum(axis=-1))


def _mean_of_known(matrix: Any, values: Floats) -> Floats:
    """For each row of a sparse matrix, the mean of the values (..., columns) that it marks, without NaN."""
    flat = values.reshape(-1, values.shape[-1]).T
    with np.errstate(invalid="ignore"):
        means = (matrix @ np.nan_to_num(flat)) / (matrix @ np.isfinite(flat).astype(np.float32))
    return means.T.reshape(*values.shape[:-1], -1)

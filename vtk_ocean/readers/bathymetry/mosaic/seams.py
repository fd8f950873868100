"""The strips between tiles that abut on different lattices.

A raster's samples are the centres of its cells, so half a cell of each tile lies beyond its last samples.
Where another tile starts there, that half cell takes the heights of its own tile's edge.

     o   o   o:::|::x     x     x
     o   o   o:::|
     o   o   o:::|::x     x     x
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from vtk_ocean.geo import regions
from vtk_ocean.geo.between_frames import moved
from vtk_ocean.geo.frame import wrap_longitude
from vtk_ocean.readers.bathymetry.mosaic.tiles import is_lattice
from vtk_ocean.readers.bathymetry.sources import Bathymetry
from vtk_ocean.readers.grids.axis import Axis
from vtk_ocean.readers.grids.base import native_frame
from vtk_ocean.readers.grids.rectilinear import RectilinearGrid

_OVERLAP = 1e-3  # of a step, so that rounding leaves no gap on either side of a strip
_ABUTS_WITHIN = 1.02  # of the two half cells
_PROBES, _LEAST_PROBES = 129, 4  # along a side; fewer in a gap are where it only crosses another's


def seams_of(seabeds: Sequence[Bathymetry]) -> dict[int, list[Bathymetry]]:
    """The strips of each seabed, by its number."""
    grids = {
        number: cast(RectilinearGrid, seabed.grid)
        for number, seabed in enumerate(seabeds)
        if is_lattice(seabed.heights.variable, seabed.grid)
    }
    numbers = list(grids)
    ends = np.reshape([(grid.x.ends, grid.y.ends) for grid in grids.values()], (-1, 2, 2))
    halves = np.reshape([(grid.x.spacing, grid.y.spacing) for grid in grids.values()], (-1, 2)) / 2
    maps = [grid.crs and grid.crs.srs for grid in grids.values()]
    strips: dict[int, list[Bathymetry]] = {number: [] for number in range(len(seabeds))}
    for at, (number, grid) in enumerate(grids.items()):
        others = ends.copy()
        if grid.x.is_longitude:
            others[:, 0] -= 360 * np.round((others[:, 0].mean(axis=1) - ends[at, 0].mean()) / 360)[:, None]
        gaps = np.stack([ends[at, :, 0] - others[..., 1], others[..., 0] - ends[at, :, 1]], axis=-1)
        is_near = (gaps <= _ABUTS_WITHIN * (halves + halves[at])[..., None]).all(axis=(1, 2))
        on_other_maps = (other for k, other in enumerate(grids.values()) if maps[k] != maps[at])
        sides = {side for other in on_other_maps for side in _abutting_on_another_map(grid, other)}
        for other, across, side in zip(*np.nonzero(is_near[:, None, None] & (gaps > 0)), strict=True):
            if _share_a_map(grid, grids[numbers[other]]):
                sides.add((int(across), int(side)))
        strips[number] = [replace(seabeds[number], grid=strip) for strip in _strips(grid, sides)]
    return strips


def _abutting_on_another_map(grid: RectilinearGrid, other: RectilinearGrid) -> Iterator[tuple[int, int]]:
    """The sides whose outer edge runs through the half cell beyond another grid's samples."""
    if not (grid.geographic and other.geographic):
        return
    west, east, south, north = grid.extent
    reach = (east - west) / len(grid.columns) + (other.extent[1] - other.extent[0]) / len(other.columns)
    reach += (north - south) / len(grid.rows) + (other.extent[3] - other.extent[2]) / len(other.rows)
    near = west - reach, east + reach, south - reach, north + reach
    if regions.shared(near, other.extent, True) is None or _share_a_map(grid, other):
        return
    for across, side in itertools.product((0, 1), (0, 1)):
        axis, along = (grid.x, grid.y)[:: 1 - 2 * across]
        edge = (
            np.full(_PROBES, axis.ends[side] + (side - 0.5) * axis.spacing),
            np.linspace(*along.ends, _PROBES),
        )
        x, y = moved(native_frame(grid.crs), native_frame(other.crs), *edge[:: 1 - 2 * across])
        if other.x.is_longitude:
            x = wrap_longitude(x, sum(other.x.ends) / 2)
        beyond = np.maximum(
            *(np.abs(at - np.clip(at, *own.ends)) / own.spacing for at, own in ((x, other.x), (y, other.y)))
        )
        if np.count_nonzero((beyond > 0) & (beyond <= _ABUTS_WITHIN / 2)) >= _LEAST_PROBES:
            yield across, side


def _share_a_map(a: RectilinearGrid, b: RectilinearGrid) -> bool:
    if a.crs is None or b.crs is None:
        return a.crs is b.crs
    return a.crs.to_2d().equals(b.crs.to_2d(), ignore_axis_order=True)


def _strips(grid: RectilinearGrid, sides: set[tuple[int, int]]) -> Iterator[RectilinearGrid]:
    """Along each side that abuts, and at each corner between two of those."""
    x, y = (
        [axis, *(_beyond(axis, side) for side in (0, 1) if (across, side) in sides)]
        for across, axis in enumerate((grid.x, grid.y))
    )
    for columns, rows in list(itertools.product(x, y))[1:]:
        yield replace(grid, x=columns, y=rows)


def _beyond(axis: Axis, side: int) -> Axis:
    """The half cell before an axis's first sample, or after its last."""
    reach = np.array([-_OVERLAP, _ABUTS_WITHIN / 2 + _OVERLAP]) * axis.spacing
    values = axis.ends[1] + reach if side else axis.ends[0] - reach[::-1]
    return replace(axis, values=values, index=axis.index[[-side, -side]])

"""An arrow's outline, and the kernels that turn it to the eye and keep it off the seabed."""

import math
from typing import NamedTuple, Self

import numpy as np

from vtk_ocean.model.bilinear import bilinear
from vtk_ocean.model.dem import Dem
from vtk_ocean.model.nested_dem import NestedDem, insets_of
from vtk_ocean.support.arrays import Floats, Ints
from vtk_ocean.support.jit import bare_inline, bare_kernel

# Along and across, in lengths, from the middle. Renderers fan a polygon out from its first corner, so
# that is the tip, which sees all the others.
#
#           1
#   3 ______2\.
#   4 ______   > 0
#           5/
#           6
HALF_WIDTH = 0.16
_HALF = [(0.12, HALF_WIDTH), (0.19, 0.052), (-0.5, 0.014)]
OUTLINE = np.array([(0.5, 0.0), *_HALF, *((along, -across) for along, across in reversed(_HALF))])
_ALONG, _ACROSS = np.c_[[-0.5, -0.5, 0.5, 0.5]], HALF_WIDTH * np.c_[[-1, 1, -1, 1]]  # the rectangle round it
_ROLL_FROM = 0.6  # an arrow starts to roll when the squared sine of the eye's angle from its normal is this


def sides_facing(axis: Floats, to_eye: Floats) -> Floats:
    """Unit vectors across the arrows. An arrow lies flat, and rolls about its axis as it is seen edge on."""
    side = np.empty(axis.shape)
    _fill_sides(axis, to_eye, side)
    return side


@bare_kernel
def _fill_sides(axis: Floats, to_eye: Floats, side: Floats) -> None:
    for a in range(axis.shape[1]):
        x, y, z = axis[0, a], axis[1, a], axis[2, a]
        level = math.sqrt(x * x + y * y)
        left_x, left_y = (-y / level, x / level) if level > 1e-9 else (1.0, 0.0)
        up_x, up_y, up_z = -z * left_y, z * left_x, level
        above = to_eye[0, a] * up_x + to_eye[1, a] * up_y + to_eye[2, a] * up_z + 1e-12
        beside = to_eye[0, a] * left_x + to_eye[1, a] * left_y
        beside *= max(beside**2 / (above**2 + beside**2) - _ROLL_FROM, 0.0) / (1 - _ROLL_FROM)
        flat, rolled = above / math.sqrt(above**2 + beside**2), -beside / math.sqrt(above**2 + beside**2)
        side[0, a], side[1, a] = flat * left_x + rolled * up_x, flat * left_y + rolled * up_y
        side[2, a] = rolled * up_z


@bare_inline
def _corner(
    centre: Floats, axis: Floats, side: Floats, a: int, corner: int, length: float, afloat: bool
) -> tuple[float, float, float]:
    """An arrow that is `afloat` rolls up out of its surface, so that it has room in the shallows."""
    along, across = OUTLINE[corner, 0] * length, OUTLINE[corner, 1] * length
    lift = afloat * abs(side[2, a]) * HALF_WIDTH * length
    return (
        centre[0, a] + along * axis[0, a] + across * side[0, a],
        centre[1, a] + along * axis[1, a] + across * side[1, a],
        centre[2, a] + along * axis[2, a] + across * side[2, a] + lift,
    )


@bare_kernel
def outlines(
    chosen: Ints, centre: Floats, axis: Floats, side: Floats, length: Floats, afloat: bool, out: Floats
) -> None:
    """Fill in the corners (chosen, 7, 3) of some arrows."""
    for n in range(len(chosen)):
        a = chosen[n]
        for k in range(len(OUTLINE)):
            out[n, k, 0], out[n, k, 1], out[n, k, 2] = _corner(centre, axis, side, a, k, length[a], afloat)


def footprints(place: Floats, flow: Floats, seconds: Floats, per_lon: Floats, per_lat: Floats) -> Floats:
    """Lon and lat (2, 4, arrows) of the rectangles round arrows that are `seconds` of flow long."""
    east, north = flow[:2] * seconds
    lon = place[0] + (_ALONG * east - _ACROSS * north) / per_lon
    lat = place[1] + (_ALONG * north + _ACROSS * east) / per_lat
    return np.array([lon, lat])


class Seabed(NamedTuple):
    """A DEM as the kernels take it."""

    heights: Floats
    x: float
    y: float
    dx: float
    dy: float
    exaggeration: float
    insets: Floats  # rows of x, y, dx, dy, first row and last row in `stacked`; finest first
    stacked: Floats  # their heights

    @classmethod
    def of(cls, dem: Dem) -> Self:
        insets = insets_of(dem)[::-1]
        stops = np.cumsum([inset.shape[0] for inset in insets])
        rows = [
            (*each.origin, *each.spacing, stop - each.shape[0], stop - 1)
            for each, stop in zip(insets, stops, strict=True)
        ]
        stacked = dem.stacked if isinstance(dem, NestedDem) else np.empty((0, 0), np.float32)
        x, y, dx, dy, exaggeration = map(float, (*dem.origin, *dem.spacing, dem.frame.exaggeration))
        return cls(dem.heights, x, y, dx, dy, exaggeration, np.array(rows, float).reshape(-1, 6), stacked)


_bilinear = bare_inline(bilinear)


@bare_inline
def _bed_at(seabed: Seabed, x: float, y: float) -> float:
    """The seabed's z in the scene; NaN outside the DEM and in its holes."""
    insets = seabed.insets
    for k in range(len(insets)):
        column, row = (x - insets[k, 0]) / insets[k, 2], (y - insets[k, 1]) / insets[k, 3] + insets[k, 4]
        if insets[k, 4] <= row <= insets[k, 5]:
            height = float(_bilinear(seabed.stacked, column, row))
            if not math.isnan(height):
                return height * seabed.exaggeration
    column, row = (x - seabed.x) / seabed.dx, (y - seabed.y) / seabed.dy
    return float(_bilinear(seabed.heights, column, row) * seabed.exaggeration)


def above_bed(seabed: Seabed, points: Floats) -> Floats:
    """How far points (3, n) are above the seabed, in the scene."""
    gap = np.empty(points.shape[1])
    _fill_gaps(seabed, points, gap)
    return gap


@bare_kernel
def _fill_gaps(seabed: Seabed, points: Floats, gap: Floats) -> None:
    for p in range(len(gap)):
        gap[p] = points[2, p] - _bed_at(seabed, points[0, p], points[1, p])


@bare_kernel
def fit_above_bed(
    seabed: Seabed, centre: Floats, axis: Floats, side: Floats, length: Floats, afloat: bool
) -> None:
    """Shorten arrows, in place, so that they shrink as they near the seabed or the shore and never touch it.

    An arrow grows from its middle by less than a DEM cell at a time, so it cannot straddle a reef.
    """
    for a in range(len(length)):
        stride = length[a] / min(int(length[a] / min(seabed.dx, seabed.dy)) + 1, 64)
        fits, halvings = 0.0, 0
        while fits < length[a] and halvings < 5:
            trial, clear = min(fits + stride, length[a]), True
            for k in range(len(OUTLINE)):
                x, y, z = _corner(centre, axis, side, a, k, trial, afloat)
                clear &= _bed_at(seabed, x, y) < min(z, centre[2, a])
            fits = trial if clear else fits
            if halvings or not clear:
                stride, halvings = stride / 2, halvings + 1
        length[a] = fits

"""A model's coast, which lies halfway between a wet and a dry node, cut into the triangles that cross it.

wet o---+-----------o dry
     \\  |  |  |   /           Each edge from a wet to a dry node gets three more: where the seabed
      \\ |  |  |  /            starts to rise, where it meets the surface, and where it has become land.
"""

import numpy as np

from vtk_ocean.model.cells import with_coast
from vtk_ocean.support.arrays import Bools, Floats, Ints

_WET_SHARES = np.array([0.75, 0.5, 0.25])  # at which `with_coast` bends, or is zero
# Of a triangle's first corner (0), and the four points on from there along each of its sides (1-4 and 5-8).
_PIECES = np.array(
    [(0, 1, 5), *((k, k + 1, k + 5) for k in (1, 2, 3)), *((k, k + 5, k + 4) for k in (1, 2, 3))]
)


def cut_at_coast(
    points: Floats, land: Bools, cells: Ints, triangles: Ints, only_raise: bool
) -> tuple[Floats, Ints, Ints]:
    """New points, the two nodes (new, 2) that each lies between, and all triangles. Some points come twice.

    Each of the `cells` has two `triangles`, which share the first and the last corner of the first.
    """
    dry_count = land[triangles].sum(axis=1)
    crossing = np.flatnonzero(dry_count % 3)
    corners = triangles[crossing]
    lone = np.argmax(land[corners] == (dry_count[crossing, None] == 1), axis=1)
    corners = np.take_along_axis(corners, (lone[:, None] + np.arange(3)) % 3, axis=1)
    starts_dry = land[corners[:, :1]]
    wet = np.where(starts_dry, corners[:, 1:], corners[:, :1])
    dry = np.where(starts_dry, corners[:, :1], corners[:, 1:])

    # Along a diagonal the share of water is bilinear, and so depends on the two other corners.
    cell, shared = cells[crossing // 2], np.sort(triangles[crossing // 2 * 2, ::2])
    is_diagonal = (np.sort(np.dstack([wet, dry])) == shared[:, None]).all(axis=-1) & (
        cell[:, 2:3] != cell[:, 3:]
    )
    others_dry = np.where(is_diagonal, land[cell].sum(axis=1, keepdims=True) - 1, 1)
    along = np.array([np.sqrt(1 - _WET_SHARES), 1 - _WET_SHARES, 1 - np.sqrt(_WET_SHARES)])[others_dry]

    new = points[wet, None] + along[..., None] * (points[dry] - points[wet])[:, :, None]
    heights = with_coast(points[wet, 2:] * _WET_SHARES, _WET_SHARES)
    new[..., 2] = np.maximum(new[..., 2], heights) if only_raise else heights
    numbers = len(points) + np.arange(along.size).reshape(along.shape)
    numbers = np.where(starts_dry[..., None], numbers[..., ::-1], numbers)
    sides = np.dstack([numbers, corners[:, 1:]]).reshape(-1, 8)
    pieces = np.hstack([corners[:, :1], sides])[:, _PIECES].reshape(-1, 3)
    between = np.repeat(np.stack([wet, dry], axis=-1).reshape(-1, 2), len(_WET_SHARES), axis=0)
    return new.reshape(-1, 3), between, np.vstack([np.delete(triangles, crossing, axis=0), pieces])

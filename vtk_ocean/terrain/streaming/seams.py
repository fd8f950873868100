"""Making one sheet of tiles that were meshed apart.

Along a seam, each edge of the coarser side spans some edges of the finer side, since both come from
halving. A fan of upright triangles closes the gap, so neither side's surface moves, and its errors hold.

         b
       .' '.  c
      a-----'---d       the coarser edge is a-d, and the fan a-b-c, a-c-d
"""

import numpy as np

from vtk_ocean.support.arrays import Floats, Ints


def joined(points: Floats, triangles: Ints, borders: Ints) -> Ints:
    """The triangles, with one vertex for each place on the tiles' borders, and with the fans.

    Where tiles disagree about a vertex's height, the earliest counts.
    """
    if not len(borders):
        return triangles
    vertices = np.unique(borders)
    ranks = np.array([np.unique(points[vertices, k], return_inverse=True)[1] for k in (0, 1)])
    span = int(ranks.max()) + 1
    _, first, group = np.unique(ranks[0] * span + ranks[1], return_index=True, return_inverse=True)
    same = np.arange(len(points), dtype=triangles.dtype)
    same[vertices] = vertices[first[group]]

    x, y = ranks[:, np.searchsorted(vertices, borders)]
    runs_north = x[:, 0] == x[:, 1]
    # All the seams laid end to end, so that each edge is an interval of one axis.
    ends = np.where(runs_north[:, None], (span + x) * span + y, y * span + x)
    is_backwards = ends[:, 0] > ends[:, 1]
    edges = same[np.where(is_backwards[:, None], borders[:, ::-1], borders)]
    start, stop = ends.min(axis=1), ends.max(axis=1)
    order = np.lexsort((-stop, start))
    edges, start, stop, is_backwards = edges[order], start[order], stop[order], is_backwards[order]
    is_outer = stop > np.maximum.accumulate(np.r_[-1, stop[:-1]])
    outer = np.maximum.accumulate(np.where(is_outer, np.arange(len(start)), 0))
    fans = np.column_stack([edges[outer, 0], edges])
    fans = np.where(is_backwards[:, None], fans, fans[:, ::-1])[start > start[outer]]
    return np.concatenate([same[triangles], fans])

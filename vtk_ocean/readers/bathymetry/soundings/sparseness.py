"""Where a survey is sparser than its densest part, and by how much.

A gap is closed only if such gaps are usual round it. So a box counts where nearly all of the 5 x 5 boxes
round it hold soundings, and most hold them in few of their 16 sub-boxes. A hole in a dense survey fails the
second test, and the ground beside a lone line or a coast fails the first.
"""

import numpy as np
from numpy.typing import NDArray

from vtk_ocean.support.arrays import Bools, Floats, Ints

MOST_DOUBLINGS = 12
SPARSE_OF_16 = 9  # sub-boxes with soundings, at most
FILLED_OF_25, SPARSE_OF_25 = 23, 13  # boxes, at least
ROW = 1 << 32  # a box's number is its row times this, plus its column


def doublings_of(x: Floats, y: Floats, size: float) -> NDArray[np.uint8]:
    """For each point, how often boxes of `size` metres must double to suit the survey there."""
    keys = (y / size).astype(np.int64) * ROW
    keys += (x / size).astype(np.int64)
    finest = fine = _distinct(keys)[0]
    doublings = np.zeros(len(finest), np.uint8)
    for times in range(2, MOST_DOUBLINGS + 1):  # after just one doubling, the densest part may look sparse
        boxes, counts = _distinct(_halved(fine, 2))
        if len(boxes) < FILLED_OF_25:
            break
        sparse = boxes[counts <= SPARSE_OF_16]
        inside = sparse[_count_around(sparse, sparse, 2) >= SPARSE_OF_25]
        inside = inside[_count_around(inside, boxes, 2) >= FILLED_OF_25]
        if len(inside):
            suited = sparse[_count_around(sparse, inside, 1) > 0]
            doublings[_are_among(_halved(finest, times), suited)] = times
        fine = _distinct(_halved(fine, 1))[0]
    marked = np.flatnonzero(doublings)
    if not len(marked):
        return np.zeros(len(x), np.uint8)
    nearest = marked.take(finest[marked].searchsorted(keys), mode="clip")  # quicker than to search them all
    return doublings[nearest] * (finest[nearest] == keys)


def _distinct(keys: Ints) -> tuple[Ints, Ints]:
    return np.unique(keys, return_counts=True)


def _halved(boxes: Ints, times: int) -> Ints:
    return (boxes // ROW >> times) * ROW + (boxes % ROW >> times)


def _count_around(boxes: Ints, others: Ints, reach: int) -> Ints:
    """For each box, how many of the sorted others lie within so many rows and columns."""
    rows = (boxes + row * ROW for row in range(-reach, reach + 1))
    return np.sum(
        [others.searchsorted(at + reach, "right") - others.searchsorted(at - reach) for at in rows], axis=0
    )


def _are_among(boxes: Ints, others: Ints) -> Bools:
    return np.asarray(others.take(others.searchsorted(boxes), mode="clip") == boxes)

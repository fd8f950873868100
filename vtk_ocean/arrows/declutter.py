"""Decluttering: where two arrows overlap, the younger shrinks. It does so smoothly, so nothing pops."""

import numpy as np

from vtk_ocean.support.arrays import Floats, Ints
from vtk_ocean.support.chunks import parts
from vtk_ocean.support.jit import bare_inline, bare_kernel, in_threads

_ROOM_ACROSS = 0.5  # an arrow's room is an ellipse, this much narrower than long
_CROWDED = 0.7  # within this part of the room, the younger arrow is gone
_FULL_CLAIM = 0.6  # the size from which an arrow keeps all of its room
_NEIGHBOURS = 16  # the most near pairs that are kept for each arrow, on average


def decluttered_sizes(
    bins: Ints, centre: Floats, axis: Floats, room: Floats, age: Floats, size: Floats
) -> Floats:
    """`bins` (2, n) are wide enough that rooms which overlap are in the same bin or in the next."""
    columns, count = int(np.ptp(bins[0])) + 3, len(size)
    starts, places = np.zeros((1 << (count + 1).bit_length()) + 3, np.uint32), np.empty(count, np.uint32)
    homes, rows = np.empty(count, np.int32), np.empty((count, 8), np.float32)
    _sort_by_bin(bins[1] * columns + bins[0], centre, axis, room, age, starts, places, homes, rows)

    def clashes_in(part: slice) -> tuple[Ints, Floats]:
        pairs = np.empty((_NEIGHBOURS * (part.stop - part.start) + 1, 2), np.uint32)
        overlap = np.empty(_list_near_pairs(starts, homes, columns, rows, part.start, part.stop, pairs), "f4")
        found = _keep_clashes(rows, pairs, overlap)
        return pairs[:found], overlap[:found]

    wanted = np.empty(count, np.float32)
    wanted[places] = size
    pairs, overlap = map(np.concatenate, zip(*in_threads(clashes_in, parts(count)), strict=True))
    settled = wanted.copy()
    _settle(wanted, pairs, overlap, settled, np.empty_like(wanted))
    return settled[places].astype(float)


@bare_kernel
def _sort_by_bin(
    bins: Ints, centre: Floats, axis: Floats, room: Floats, age: Floats,
    starts: Ints, places: Ints, homes: Ints, rows: Floats,
) -> None:  # fmt: skip
    """A counting sort, so that neighbours lie side by side in memory. Far bins may share a slot.

    Fills in where each slot starts, each arrow's place, and in that order their slots and their numbers.
    """
    count, slots = len(bins), len(starts) - 3
    for a in range(count):
        starts[bins[a] & (slots - 1)] += 1
    for slot in range(1, len(starts)):
        starts[slot] += starts[slot - 1]
    for a in range(count):
        home = bins[a] & (slots - 1)
        starts[home] -= 1
        place = places[a] = starts[home]
        homes[place], rows[place, 6], rows[place, 7] = home, room[a], age[a]
        for k in range(3):
            rows[place, k], rows[place, 3 + k] = centre[k, a] - centre[k, 0], axis[k, a]


@bare_inline
def _free_room(rows: Floats, a: int | np.uint32, b: int | np.uint32) -> float:
    """How far `a` is from `b`, squared, in units of their room. A row is a centre, axis, room and age."""
    dx, dy, dz = rows[a, 0] - rows[b, 0], rows[a, 1] - rows[b, 1], rows[a, 2] - rows[b, 2]
    along = (dx * rows[b, 3] + dy * rows[b, 4] + dz * rows[b, 5]) ** 2
    across = dx * dx + dy * dy + dz * dz - along
    return (along + across * np.float32(_ROOM_ACROSS**-2)) * np.float32(4) / (rows[a, 6] + rows[b, 6]) ** 2


@bare_kernel
def _list_near_pairs(
    starts: Ints, homes: Ints, columns: int, rows: Floats, first: int, last: int, pairs: Ints
) -> int:
    """Fill in the pairs that would clash if rooms were round, and give their number."""
    most, found = np.uint64(len(pairs) - 1), np.uint64(0)
    for a in range(np.uint64(first), np.uint64(last)):
        x, y, z, room = rows[a, 0], rows[a, 1], rows[a, 2], rows[a, 6]
        # Each pair is met once: the rest of this bin and the next, then three bins of the row above.
        # One loop runs over both, since the end of a short loop is mispredicted.
        above = (homes[a] + columns - 1) & (len(starts) - 4)
        row_end = np.uint64(starts[homes[a] + 2])
        jump = np.uint64(starts[above]) - row_end
        for k in range(a + np.uint64(1), row_end + np.uint64(starts[above + 3] - starts[above])):
            b = k + jump * np.uint64(k >= row_end)
            apart = (x - rows[b, 0]) ** 2 + (y - rows[b, 1]) ** 2 + (z - rows[b, 2]) ** 2
            # A branch would be too, so every pair is written and only a near one is counted.
            pairs[found, 0], pairs[found, 1] = a, b
            found += np.uint64((np.float32(4) * apart < (room + rows[b, 6]) ** 2) & (found < most))
    return int(found)


@bare_kernel
def _keep_clashes(rows: Floats, pairs: Ints, overlap: Floats) -> int:
    """Keep, in place, the (younger, older) pairs that overlap, with each overlap from 0 to 1. Count them."""
    found = np.uint64(0)
    for pair in range(len(overlap)):
        a, b = pairs[pair, 0], pairs[pair, 1]
        swap = np.uint64(rows[a, 7] > rows[b, 7])
        younger, older = pairs[pair, swap], pairs[pair, np.uint64(1) - swap]
        free = _free_room(rows, younger, older)
        pairs[found, 0], pairs[found, 1] = younger, older
        overlap[found] = min((1 - free) * (1 / (1 - _CROWDED**2)), 1.0)
        found += np.uint64((free < 1) & (rows[a, 7] != rows[b, 7]))
    return int(found)


@bare_kernel
def _settle(wanted: Floats, pairs: Ints, overlap: Floats, size: Floats, before: Floats) -> None:
    """An arrow that gave way frees its room for a younger one, so sweep until nothing changes.

    That ends, since each arrow waits only on older ones.
    """
    changed = True
    while changed:
        changed = False
        for a in range(len(size)):
            before[a], size[a] = size[a], wanted[a]
        for pair in range(len(overlap)):
            younger, older = pairs[pair, 0], pairs[pair, 1]
            size[younger] = min(
                size[younger], 1 - overlap[pair] * min(before[older] * (1 / _FULL_CLAIM), 1.0)
            )
        for a in range(len(size)):
            changed |= size[a] != before[a]

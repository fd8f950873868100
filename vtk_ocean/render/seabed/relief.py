"""What shading needs of a grid of heights: no holes, slopes, and how far each place lies in a hollow."""

import numpy as np
from numpy.typing import NDArray

from vtk_ocean.support.arrays import Floats


def filled(heights: Floats) -> Floats:
    """Holes take the heights around them."""
    holes = np.isnan(heights)
    if not holes.any():
        return heights
    if holes.all():
        return np.full_like(heights, -1.0)
    known, sums = _halved((~holes).astype(np.float32)), _halved(np.nan_to_num(heights))
    coarse = filled(sums / np.where(known > 0, known, np.float32(np.nan)))
    return np.where(holes, _doubled(coarse, heights.shape), heights)


def slopes_and_hollows(heights: Floats, spacing: tuple[float, float], levels: int) -> Floats:
    """d/dx, d/dy and hollowness, as (3, rows, columns)."""
    along_x, along_y = np.gradient(heights, spacing[0], axis=1), np.gradient(heights, spacing[1], axis=0)
    return np.stack([along_x, along_y, _hollowness(heights, max(spacing), levels)])


def steep_slope(slopes: Floats, heights: Floats) -> float:
    """A slope that is steep for this seabed."""
    some = np.s_[:: heights.shape[0] // 256 + 1, :: heights.shape[1] // 256 + 1]
    steepness, wet = np.hypot(slopes[0][some], slopes[1][some]), heights[some] < 0
    return max(float(np.percentile(steepness[wet] if wet.any() else steepness, 85)), 1e-6)


def slope_bytes(slopes: Floats, unit: float) -> NDArray[np.uint8]:
    """Each slope s as `s / (unit + |s|)`, which never overflows."""
    return (128.5 + 127 * slopes / (unit + np.abs(slopes))).astype(np.uint8)


def _hollowness(heights: Floats, cell: float, levels: int) -> Floats:
    """How far points lie under the mean of 2, 4, 8... cells around them, as slopes, summed."""
    coarse = _halved(heights)
    around = coarse / np.float32(cell)
    if levels > 1:
        around += _hollowness(coarse, cell * 2, levels - 1)
    return _doubled(around, heights.shape) - heights / np.float32(cell)


def _halved(values: Floats) -> Floats:
    """Means of 2 x 2 blocks."""
    even = np.pad(values, [(0, side % 2) for side in values.shape], mode="edge")
    return (even[::2, ::2] + even[::2, 1::2] + even[1::2, ::2] + even[1::2, 1::2]) / 4


def _doubled(values: Floats, shape: tuple[int, ...]) -> Floats:
    """The way back from `_halved`, by linear interpolation along each axis in turn."""
    for length in shape:
        padded = np.pad(values, [(1, 1), (0, 0)], mode="edge")
        pairs = np.stack([0.75 * values + 0.25 * padded[:-2], 0.75 * values + 0.25 * padded[2:]], axis=1)
        values = pairs.reshape(-1, values.shape[1])[:length].T
    return values

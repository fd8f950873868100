"""What ROAM knows of a DEM. Each table is built when it is first needed, and never again."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from vtk_ocean.errors import SettingError
from vtk_ocean.support.arrays import Floats
from vtk_ocean.support.jit import in_threads
from vtk_ocean.terrain.diamonds import Diamonds, Table
from vtk_ocean.terrain.error_table import error_table, with_rises_between_samples

MOST_SAMPLES = 2**31 - 1  # they are numbered in 32 bits

# Marks: what lies in a diamond, or in those that would force it to split.
SURVEYED, HOLE, COAST = 1, 2, 4
RIM = SURVEYED | HOLE

SHOAL_SHARE = 0.99  # of its depth: the most that a vertex is raised where the coast is kept
_STEPS = 65_000  # that the relief is cut into, to bound heights in 16 bits
_STRIP = 2**16  # samples: few enough for NumPy's temporary arrays to stay in the cache


class Tables:
    """A DEM's heights (rows, columns), with its diamonds' errors, marks and bounds.

    A cell with a corner that is not finite is a hole.
    """

    def __init__(self, heights: Floats) -> None:
        if heights.size > MOST_SAMPLES:
            raise SettingError(
                f"The DEM has {heights.size:,} samples, and one mesh can take {MOST_SAMPLES:,}. "
                "Choose a region, or mesh it in tiles with `vtk-ocean mesh`."
            )
        self._survey = self.heights = np.ascontiguousarray(heights)
        self.diamonds = Diamonds(*heights.shape)
        self.lowest, self.highest = float(heights.min()), float(heights.max())
        self.has_holes = not np.isfinite(self.highest - self.lowest)
        if self.has_holes:
            self.heights = np.where(np.isfinite(self._survey), self._survey, np.nan)
            _fill(self.heights)
            self.lowest, self.highest = float(self.heights.min()), float(self.heights.max())
        self.relief = self.highest - self.lowest
        self.height_step = self.relief / _STEPS or 1.0

    @property
    def is_empty(self) -> bool:
        """Whether there is not one complete cell."""
        return self.has_holes and not self.marks[0] & SURVEYED

    @cached_property
    def errors(self) -> Table:
        return error_table(self.heights, self.diamonds)

    @cached_property
    def shoal_errors(self) -> Table:
        return with_rises_between_samples(self.errors, self.heights, self.diamonds)

    @cached_property
    def marks(self) -> Table:
        """This table alone has a level 0."""
        marks = np.zeros(self.diamonds.count + self.heights.size, np.uint8)
        (cells,) = self.diamonds.planes(marks, 0)
        _fill_cells(cells, self._survey, _marks_of_cells)
        return self.diamonds.nest(marks, np.bitwise_or, cells)

    @cached_property
    def shoal_marks(self) -> Table:
        """The marks, with coast also where raising a diamond by its error could lift it out of the water."""
        cells = np.full(self.heights.shape, -np.inf, np.float32)
        _fill_cells(cells, self.heights, lambda strip: _over_corners(strip, np.maximum))
        tops = self.diamonds.nest(np.full_like(self.errors, -np.inf), np.maximum, cells)
        marks = self.marks.copy()
        marks[: len(tops)][(tops < 0) & (self.shoal_errors > -SHOAL_SHARE * tops)] |= COAST
        return self.diamonds.nest(marks, np.bitwise_or)

    @cached_property
    def bounds(self) -> tuple[Table, Table]:
        """How many `height_step`s each diamond reaches below the highest sample, and above the lowest."""
        per_metre = 1 / self.height_step
        top = round(self.relief * per_metre)

        def steps_to_furthest_corners(strip: Floats) -> Table:
            steps = (np.subtract(strip, self.lowest, dtype=float) * per_metre).astype(np.uint16)
            return np.stack(
                [top + 1 - _over_corners(steps, np.minimum), _over_corners(steps, np.maximum) + 1]
            )

        def nested(cells: Table) -> Table:
            return self.diamonds.nest(np.zeros(self.diamonds.count, np.uint16), np.maximum, cells)

        cells = np.zeros((2, *self.heights.shape), np.uint16)
        _fill_cells(cells, self.heights, steps_to_furthest_corners)
        below, above = in_threads(nested, cells)
        return below, above


def _fill(heights: Floats) -> None:
    """Give each hole the highest sample of the smallest block around it that has one.

    Errors can then be measured everywhere, and a triangle too small to see may end inside a hole.
    """
    if heights.size == 1:
        np.nan_to_num(heights, copy=False)
        return
    quarters = [heights[row::2, column::2] for row in (0, 1) for column in (0, 1)]
    blocks = quarters[0].copy()
    parts = [blocks[: quarter.shape[0], : quarter.shape[1]] for quarter in quarters]
    for quarter, part in zip(quarters[1:], parts[1:], strict=True):
        np.fmax(part, quarter, out=part)
    _fill(blocks)
    for quarter, part in zip(quarters, parts, strict=True):
        np.copyto(quarter, part, where=np.isnan(quarter))


def _fill_cells(cells: Table, heights: Floats, of_strip: Callable[[Floats], Table]) -> None:
    """Fill level 0 of a table, from a function that gives the cells between some rows of samples."""
    rows = _STRIP // heights.shape[1] + 1

    def fill(first: int) -> None:
        cells[..., first : min(first + rows, len(heights) - 1), :-1] = of_strip(
            heights[first : first + rows + 1]
        )

    in_threads(fill, range(0, len(heights) - 1, rows))


def _over_corners(samples: Table, combine: np.ufunc) -> Table:
    """Combine the four corners of each cell."""
    sides = combine(samples[:-1], samples[1:])
    return np.asarray(combine(sides[:, :-1], sides[:, 1:]))


def _marks_of_cells(heights: Floats) -> Table:
    """Sea level itself counts as a third side of the coast: some DEMs put all land at 0, others all sea."""
    side = (heights > 0).view(np.int8) - (heights < 0).view(np.int8)
    coast = _over_corners(side, np.maximum) > _over_corners(side, np.minimum)
    complete = _over_corners(np.isfinite(heights), np.logical_and)
    return np.asarray((SURVEYED + np.uint8(COAST) * coast) * complete + np.uint8(HOLE) * ~complete)

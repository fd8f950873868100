"""Speed classes: their edges, their labels and their colours."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from vtk_ocean.model.colour_maps import colour_map
from vtk_ocean.model.legend import colours_at
from vtk_ocean.settings.currents import ArrowSettings
from vtk_ocean.support.arrays import Floats, Ints

METRES_A_SECOND = {"m/s": 1.0, "cm/s": 0.01, "knots": 1852 / 3600}
S111_EDGES = (0.5, 1.0, 2.0, 3.0, 5.0, 7.0, 10.0, 13.0)  # knots
_ROUND_STEPS = np.outer(10.0 ** np.arange(-12, 7), [1, 2, 2.5, 5]).ravel()

# Lightness rises at every step, so the order survives any colour blindness. No hue is the sea's.
_PALETTE = "7a3ff0 b64be0 e052b8 f9668c ff8563 ffa23c ffc219 ffe255 fdf8a8 ffffff"
_COLOURS = np.array([list(bytes.fromhex(colour)) for colour in _PALETTE.split()])


@lru_cache(maxsize=16)
def class_colours(count: int = 10, cmap: str | None = None) -> Floats:
    """RGB from 0 to 1 for some classes, slowest first. Each is exact in 8 bits."""
    colours = _COLOURS if cmap is None else 255 * colour_map(cmap, "arrow_cmap")
    return np.round(colours_at(colours, np.linspace(0, 1, count))) / 255


@dataclass(frozen=True, eq=False)
class SpeedSample:
    """Some of the data's speeds, in m/s, from which classes are chosen."""

    speeds: Floats


@dataclass(frozen=True)
class SpeedClasses:
    """The first class starts at 0 and the last has no end. A speed on an edge is in the class above it."""

    edges: tuple[float, ...]  # between the classes, in `unit`
    unit: str = "m/s"

    @classmethod
    def chosen(cls, settings: ArrowSettings, speeds: Floats) -> Self:
        """The classes that the settings give, or ten that suit some of the data's speeds, in m/s."""
        if settings.speed_classes == "s111":
            return cls(S111_EDGES, "knots")
        if settings.speed_edges:
            return cls(tuple(edge for edge in settings.speed_edges if edge > 0), settings.speed_unit)
        moving = speeds[speeds > 0] / METRES_A_SECOND[settings.speed_unit]
        most, fast = np.percentile(moving, [90, 98]) if moving.size else (0.8, 1.0)
        # The top class has no end, so it is for the few.
        steps = _ROUND_STEPS[np.searchsorted(9 * _ROUND_STEPS[:-1], most) :]
        step = steps[np.argmin(np.abs(np.log(9.5 * steps / fast)))]
        return cls(tuple(float(f"{step * k:.6g}") for k in range(1, 10)), settings.speed_unit)

    def __len__(self) -> int:
        return len(self.edges) + 1

    def classify(self, speed: ArrayLike) -> Ints:
        """The class of speeds in m/s, from 0."""
        # Files hold float32, in which 0.7 is a little less than 0.7.
        edges = np.multiply(self.edges, METRES_A_SECOND[self.unit] * (1 - 1e-6))
        return np.less_equal.outer(edges, speed).sum(axis=0, dtype=np.uint8)

    @property
    def colours(self) -> Floats:
        return class_colours(len(self))

    @property
    def title(self) -> str:
        return f"Current, {self.unit}"

    @property
    def edge_labels(self) -> list[str]:
        """Where each class starts, all with as many decimals."""
        shortest = [np.format_float_positional(edge, 6, fractional=False, trim="-") for edge in self.edges]
        decimals = max(len(text.partition(".")[2]) for text in shortest)
        return ["0", *(f"{edge:.{decimals}f}" for edge in self.edges)]

    @property
    def labels(self) -> list[str]:
        """Each class as a range."""
        starts = self.edge_labels
        return [*(f"{low} – {high}" for low, high in pairwise(starts)), f"{starts[-1]} and over"]

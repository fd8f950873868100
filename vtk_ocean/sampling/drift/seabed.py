"""A DEM's shore and seabed, which may be finer than the model's, as obstacles to particles."""

from typing import Protocol

from vtk_ocean.geo.frame import Frame
from vtk_ocean.support.arrays import Floats


class Seabed(Protocol):
    """Beyond it and in its holes, nothing is known to be in the way."""

    @property
    def frame(self) -> Frame: ...

    def clear_share(self, x: Floats, y: Floats, depth: Floats) -> Floats:
        """How much of each straight step, whose ends are scene points (2, n), is in the water.

        The depths are those of its ends (2, n), or one for each step.
        """

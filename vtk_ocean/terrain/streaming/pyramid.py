"""All that is kept of one seabed for streaming."""

import numpy as np

from vtk_ocean.geo.between_frames import moved_grid
from vtk_ocean.geo.frame import Frame
from vtk_ocean.model.dem import DemSource
from vtk_ocean.readers.bathymetry.cache import cache_folder, digest_of
from vtk_ocean.readers.bathymetry.sources import FileDem
from vtk_ocean.support.arrays import Floats
from vtk_ocean.terrain.streaming.lattice import Lattice
from vtk_ocean.terrain.streaming.levels import levels_of
from vtk_ocean.terrain.streaming.store import Store

METHOD = 2  # raise this when any kind of tile changes, so that cached ones are rebuilt


class Pyramid:
    """Making one reads nothing. The tiles of a seabed that has files are kept in the cache."""

    def __init__(self, source: DemSource, gigabytes: float) -> None:
        self.lattice = lattice = Lattice(source)
        folder = None
        if isinstance(source, FileDem) and source.files:
            # Not the `cache_key` of a mosaic, which depends on the size of its copy.
            keys = [seabed.cache_key for seabed in lattice.seabeds if isinstance(seabed, FileDem)]
            key = repr((METHOD, keys, lattice.frame, lattice.origin, lattice.spacing, lattice.shape))
            folder = cache_folder() / "tiles" / digest_of(source.files, key)
        self.store = Store(folder, gigabytes)
        self.levels = levels_of(lattice, self.store)

    def placement(self, frame: Frame) -> Floats:
        """The 3 x 4 matrix from the lattice's (column, row, true height, 1) to a frame of the same map."""
        (x, y), (dx, dy) = moved_grid(self.lattice.frame, frame, self.lattice.origin, self.lattice.spacing)
        return np.array([[dx, 0, 0, x], [0, dy, 0, y], [0, 0, frame.exaggeration, 0]], float)

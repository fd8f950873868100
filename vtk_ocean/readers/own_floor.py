"""Whether a seabed is the one that a model's levels follow."""

from vtk_ocean.model.dem import DemSource
from vtk_ocean.model.field import FieldSource
from vtk_ocean.readers.bathymetry.sources import FileDem
from vtk_ocean.readers.fields.source import FileField


def is_floor_of(seabed: DemSource, currents: FieldSource) -> bool:
    """Each step of a drift meets that one by itself, so it is no further obstacle."""
    if not (isinstance(seabed, FileDem) and isinstance(currents, FileField)):
        return False
    is_on_same_grid = seabed.whole.heights.variable.spans(currents.file_grid.node_sizes)
    return is_on_same_grid and currents.read(0, slice(1)).floor is not None

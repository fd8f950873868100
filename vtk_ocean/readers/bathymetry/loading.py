"""Bringing a seabed into memory: all of it, or an overview that fits the budget."""

import numpy as np

from vtk_ocean.errors import FileError
from vtk_ocean.geo import regions
from vtk_ocean.geo.regions import Region
from vtk_ocean.model.dem import Dem, DemSource
from vtk_ocean.readers.bathymetry.budget import most_samples
from vtk_ocean.readers.bathymetry.mosaic.source import MosaicDem, seabed_in
from vtk_ocean.readers.bathymetry.sources import FileDem
from vtk_ocean.readers.grids.rectilinear import lattice
from vtk_ocean.settings.files import BathymetrySettings
from vtk_ocean.support.arrays import Floats
from vtk_ocean.support.notices import warn


def crop(source: DemSource, region: Region) -> DemSource:
    """The part of a seabed that covers a region, unread.

    A file's part comes from the whole file, and has a frame about its own centre. Any other keeps its frame.
    """
    if isinstance(source, FileDem):
        return seabed_in(source.whole, region)
    geographic, extent = source.frame.crs is not None, source.frame.region(source.bounds)
    near = regions.shared(regions.checked(region, geographic), extent, geographic)
    if near is None:
        raise regions.outside("The seabed", extent, region, geographic)
    columns, rows = source.to_index(*source.frame.to_scene(*lattice(near)))
    return source.window(_covering(rows, source.shape[0]), _covering(columns, source.shape[1]))


def _covering(places: Floats, size: int) -> slice:
    first = int(np.clip(np.floor(np.nanmin(places) + 1e-6), 0, size - 2))
    return slice(first, int(np.clip(np.ceil(np.nanmax(places) - 1e-6), first + 1, size - 1)) + 1)


def load_dem(
    source: DemSource,
    settings: BathymetrySettings = BathymetrySettings(),
    region: Region | None = None,
    quiet: bool = False,
) -> Dem:
    """A seabed, or a region of it, at the finest resolution that fits the memory budget."""
    source = source if region is None else crop(source, region)
    name = str(source.whole.heights.variable) if isinstance(source, FileDem) else "The seabed"
    shape, notes = shape_within(source.shape, settings.memory), []
    if shape == source.shape and isinstance(source, FileDem):
        heights = source.read(slice(None), slice(None))
        dem = source.with_dry_land(Dem(heights, source.origin, source.spacing, source.frame, source.datum))
    elif shape == source.shape:
        dem = source.window()
    else:
        from vtk_ocean.readers.bathymetry.overview import overview

        dem = overview(source, shape, settings.memory)
        notes.append(
            f"{name} has {source.shape[1]:,} x {source.shape[0]:,} samples, too many for "
            f"{settings.memory:g} GB. The image is an overview of {shape[1]:,} x {shape[0]:,}, "
            f"{float(f'{dem.spacing[1]:.3g}'):,g} m apart. Pictures of it are drawn from the file."
        )
    if isinstance(source, MosaicDem) and source.lost_detail:
        notes.append(source.lost_detail)
    for note in [] if quiet else notes:
        warn(note)
    if np.isnan(dem.height_range[0]):
        extent = regions.spell(dem.frame.region(dem.bounds), dem.frame.crs is not None)
        raise FileError(f"{name} has no data at all in {extent}. Choose another `region` or `variable`.")
    return dem


def shape_within(shape: tuple[int, int], gigabytes: float) -> tuple[int, int]:
    """The rows and columns of the finest grid that fits a budget. Its step is a whole number of samples."""
    most = most_samples(gigabytes)
    step = max(1, int(np.sqrt(shape[0] * shape[1] / most)))
    while True:
        rows, columns = (max(2, -(-(size - 1) // step) + 1) for size in shape)
        if rows * columns <= most:
            return rows, columns
        step += 1

"""Heights under an image, from its file where the image is only a copy."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from vtkmodules.vtkCommonDataModel import vtkImageData

from vtk_ocean.convert.datasets import dem_of
from vtk_ocean.convert.full_resolution import OVERVIEW_OF, file_of, is_regridded
from vtk_ocean.geo.frame import Frame
from vtk_ocean.model.dem import Dem
from vtk_ocean.readers.bathymetry.mosaic.source import MosaicDem
from vtk_ocean.readers.bathymetry.own.seabed import OwnSeabed
from vtk_ocean.support.arrays import Floats


def own_seabed(image: vtkImageData, emerged: bool = True) -> OwnSeabed:
    """The seabed that numbers come from. The tiles of a file are kept for as long as its image is."""
    if (source := file_of(image)) is None:
        return OwnSeabed(dem_of(image), emerged)
    kept = vars(image.GetFieldData().GetAbstractArray(OVERVIEW_OF)).setdefault("own_seabeds", {})
    seabed: OwnSeabed = kept.setdefault(emerged, OwnSeabed(source, emerged))
    return replace(seabed, scene=source.frame)  # copies of an image share its tiles, whatever their frames


def on_own_cells(image: vtkImageData) -> Dem:
    """An image's DEM with its dry land lifted. Between the samples of a regridded file, the cells count.

    It is for pictures, so an overview and several seabeds, whose files may be far larger, keep their copy.
    """
    dem, own = dem_of(image).emerged, own_seabed(image) if is_regridded(image) else None
    if own is None or isinstance(own.source, Dem | MosaicDem):
        return dem
    return _OnOwnCells(dem.heights, dem.origin, dem.spacing, dem.frame, dem.datum, own=own)


def elevations(image: vtkImageData, lon: ArrayLike, lat: ArrayLike) -> Floats:
    """True heights within an image's bounds, whatever is dry."""
    dem = dem_of(image)
    return _within(dem, own_seabed(image, emerged=False), *dem.frame.to_scene(lon, lat))


@dataclass(eq=False, kw_only=True)
class _OnOwnCells(Dem):
    own: OwnSeabed

    def height_at(self, x: ArrayLike, y: ArrayLike) -> Floats:
        return _within(self, self.own, x, y)

    def in_frame(self, frame: Frame) -> Self:
        other = super().in_frame(frame)
        other.own = replace(self.own, scene=frame)
        return other


def _within(dem: Dem, own: OwnSeabed, x: ArrayLike, y: ArrayLike) -> Floats:
    """An image may have been cut out of its file."""
    (column, row), (rows, columns) = dem.to_index(x, y), dem.shape
    is_inside = np.abs(row - np.clip(row, 0, rows - 1)) < 1e-6
    if not dem.columns_round_the_world:
        is_inside = is_inside & (np.abs(column - np.clip(column, 0, columns - 1)) < 1e-6)
    return own.height_at(np.where(is_inside, x, np.nan), np.asarray(y, float))

"""An image's record of the file that it is only a copy of: an overview, or a regridded seabed."""

import json
import uuid
import zlib
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from vtkmodules.vtkCommonDataModel import vtkImageData

from vtk_ocean.convert.datasets import dem_of, frame_of, set_text, text_of
from vtk_ocean.errors import FileError
from vtk_ocean.geo.regions import Bounds
from vtk_ocean.model.cells import Cells
from vtk_ocean.model.dem import Dem, DemSource
from vtk_ocean.readers.bathymetry.mosaic.source import MosaicDem
from vtk_ocean.readers.bathymetry.sources import FileDem
from vtk_ocean.readers.files import open_bathymetry
from vtk_ocean.settings.files import BathymetrySettings
from vtk_ocean.support.notices import warn

OVERVIEW_OF = "overview_of"  # in field data: the files and settings that give the seabed itself

_OPEN: WeakValueDictionary[str, DemSource] = WeakValueDictionary()  # an xarray object cannot be opened again


def mark_as_copy(image: vtkImageData, source: DemSource, settings: BathymetrySettings) -> None:
    """Note in an image what it was made from, in a way that survives copies."""
    files = [str(path) for path in source.files] if isinstance(source, FileDem) else []
    values = {
        declared.name: getattr(settings, declared.name) for declared in BathymetrySettings.declarations()
    }
    if isinstance(source, FileDem):
        values["region"] = source.region
        if "file" in source.whole.report.facts:  # several files each have their own
            values["variable"] = source.whole.heights.variable.name
    dem, key = dem_of(image), uuid.uuid4().hex
    record = {
        "files": files,
        "settings": values,
        "key": key,
        "checksum": _checksum(dem),
        "whole": dem.shape == source.shape,
    }
    set_text(image, OVERVIEW_OF, json.dumps(record))
    # VTK keeps a Python attribute for as long as its array lives.
    image.GetFieldData().GetAbstractArray(OVERVIEW_OF).source = _OPEN[key] = source


def is_overview(image: vtkImageData) -> bool:
    text = text_of(image, OVERVIEW_OF)
    return text is not None and not json.loads(text).get("whole")


def is_regridded(image: vtkImageData) -> bool:
    """Whether it is a whole, upright copy of a file's cells."""
    is_copy = text_of(image, OVERVIEW_OF) is not None
    return is_copy and not is_overview(image) and image.GetDirectionMatrix().IsIdentity()


def is_changed(image: vtkImageData) -> bool:
    """Whether a copy has been edited, cut or moved since it was read."""
    checksum = json.loads(text_of(image, OVERVIEW_OF) or "{}").get("checksum")
    return not image.GetDirectionMatrix().IsIdentity() or checksum != _checksum(dem_of(image))


def file_of(image: vtkImageData) -> DemSource | None:
    """The seabed that an image is a copy of, or a cut of such a copy; None if the image itself counts."""
    if is_overview(image):
        return None if is_changed(image) else full_resolution(image)
    if not is_regridded(image):
        return None
    try:
        source = source_in(json.loads(text_of(image, OVERVIEW_OF) or "")).in_frame(frame_of(image))
    except FileError:
        warn("The file of this regridded seabed is not at hand, so the image counts in its place.")
        return None
    if is_changed(image) and not _is_window(dem_of(image), source):
        warn("This regridded seabed was changed after it was read, so it counts in place of its file.")
        return None
    return source


def full_resolution(image: vtkImageData) -> DemSource:
    """The seabed that promises are about: an image's own heights or, for a copy, its file's."""
    text, dem = text_of(image, OVERVIEW_OF), dem_of(image)
    if text is None:
        return dem
    if is_overview(image):
        return source_in(json.loads(text)).in_frame(dem.frame)
    if (source := file_of(image)) is None:
        return dem
    if isinstance(source, MosaicDem):
        source = source.on_grid(dem.origin, dem.spacing, dem.shape)
        source.frame = dem.frame
        return source
    return _Regridded(dem.heights, dem.origin, dem.spacing, dem.frame, dem.datum, dem.dry, source=source)


@dataclass(eq=False, kw_only=True)
class _Regridded(Dem):
    """An image's samples, with the cells of the file that they were made from."""

    is_resampled = True
    source: DemSource

    def cells(self, bounds: Bounds) -> Cells:
        return self.source.cells(bounds)

    @property
    def cell_window(self) -> float:
        return self.source.cell_window


def source_in(record: dict[str, Any]) -> DemSource:
    """The seabed that a record names, in its own frame."""
    if (source := _OPEN.get(record.get("key", ""))) is not None:
        return source
    if not record["files"]:
        raise FileError(
            "This seabed is an overview of an xarray object, and its full resolution is needed. Read it "
            "again, perhaps with a smaller `region` or more `memory`."
        )
    return open_bathymetry(record["files"], BathymetrySettings(**record["settings"]), quiet=True)


def _is_window(dem: Dem, source: DemSource) -> bool:
    """Whether it was only cut out of the source."""
    column, row = (round(float(index)) for index in source.to_index(*dem.origin))
    if dem.shape == source.shape or min(column, row) < 0 or not np.allclose(dem.spacing, source.spacing):
        return False
    heights = source.read(slice(row, row + dem.shape[0]), slice(column, column + dem.shape[1]))
    return heights.shape == dem.shape and np.allclose(heights, dem.heights, atol=1e-3, equal_nan=True)


def _checksum(dem: Dem) -> str:
    """The same in any frame of its map."""
    on_map = np.array([np.subtract(dem.origin, dem.frame.offset), dem.spacing]) / np.diag(dem.frame.axes)
    layout = ",".join(f"{value:.5g}" for value in (*dem.shape, *on_map.ravel()))
    return f"{layout}:{zlib.crc32(dem.heights.data)}"

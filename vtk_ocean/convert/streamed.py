"""The pyramid behind an image that is an overview, or a copy of several seabeds."""

import json
from typing import Any
from weakref import WeakValueDictionary

from vtkmodules.vtkCommonDataModel import vtkImageData

from vtk_ocean.convert.datasets import frame_of, text_of
from vtk_ocean.convert.full_resolution import OVERVIEW_OF, is_changed, source_in
from vtk_ocean.errors import FileError
from vtk_ocean.readers.bathymetry.mosaic.source import MosaicDem
from vtk_ocean.support.notices import warn
from vtk_ocean.terrain.streaming.pyramid import Pyramid

_PYRAMIDS: WeakValueDictionary[str, Pyramid] = WeakValueDictionary()  # the mesh and the shading share one


def pyramid_of(image: vtkImageData) -> Pyramid | None:
    """None for any other image, and for one that was changed, which is then a seabed of its own."""
    text = text_of(image, OVERVIEW_OF)
    if text is None or is_changed(image):
        return None
    if (pyramid := _PYRAMIDS.get(text)) is not None:
        return pyramid
    record = json.loads(text)
    try:
        source = source_in(record)
    except FileError:
        if not record["whole"]:
            warn("The file of this overview is not at hand, so the image is drawn in its place.")
        return None
    if record["whole"] and not isinstance(source, MosaicDem):
        return None
    return _PYRAMIDS.setdefault(text, Pyramid(source, record["settings"]["memory"]))


class HeightsWatch:
    """Tells other heights from the same ones in a new frame.

    Heights that were edited through NumPy leave no trace on their array, so a modified image counts as
    other heights too, unless a new frame explains it.
    """

    def __init__(self) -> None:
        self._arrays: tuple[Any, ...] = ()
        self._seen: tuple[Any, ...] = (None, None)

    def finds_new(self, image: vtkImageData) -> bool:
        data = image.GetPointData()
        watched = data.GetScalars() or data.GetArray("elevation"), image.GetPointGhostArray()
        arrays = (image.GetDimensions(), *(array and array.GetMTime() for array in watched))
        time, frame = seen = image.GetMTime(), frame_of(image)
        is_new = arrays != self._arrays or (time != self._seen[0] and frame == self._seen[1])
        self._arrays, self._seen = arrays, seen
        return is_new

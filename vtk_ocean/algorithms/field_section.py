"""A field under a line."""

from typing import Any, Unpack

import numpy as np
from vtkmodules.vtkCommonDataModel import vtkPolyData

from vtk_ocean.algorithms.base import Port
from vtk_ocean.algorithms.field_surface import FieldArguments, FieldSurfaceFilter
from vtk_ocean.convert.datasets import FRAME, frame_of, points_in, text_of
from vtk_ocean.convert.local_seabed import bounds_round_line
from vtk_ocean.geo.frame import Frame
from vtk_ocean.geo.regions import Bounds
from vtk_ocean.sampling.field import Field
from vtk_ocean.sampling.sections.line import line_through, points_of_line, thinned
from vtk_ocean.settings.describe import lists_settings
from vtk_ocean.settings.keywords import SectionKeywords, SectionProperties
from vtk_ocean.settings.water import SectionSettings
from vtk_ocean.support.arrays import Floats
from vtk_ocean.water.body import WaterBody
from vtk_ocean.water.curtains import curtain, cutaway
from vtk_ocean.water.sheets import SheetInWater

_MARGIN = 0.1  # round the lines, as a share of their extent
_SAME_PLACE = 1e-10  # degrees


class SectionArguments(SectionKeywords, FieldArguments, total=False):
    pass


@lists_settings(SectionSettings)
class SectionFilter(FieldSurfaceFilter[SectionSettings], SectionProperties):
    """A field under a line of points or under a path, down to the seabed. With neither, a cutaway.

    The field is a point array of any dataset on port 0, or else `water`. A DEM on port 1 gives the frame, and
    port 2 takes the path. The output has the point arrays `depth` and `values`, and those values under the
    field's own name too.

    Parameters
    ----------
    water : Field, optional
        What `read_field` gives.
    time : float, str or date, optional
        Seconds from the data's start, which is the default, or a date in UTC.
    frame : Frame, optional
        Where `water` is drawn if there is no DEM. By default, about its middle.

    Examples
    --------
    >>> water = vo.read_field("data/more_water.nc", "salinity")
    >>> section = pv.wrap(vo.SectionFilter(water=water, section=(4.0, 63.2, 5.2, 62.5))())
    >>> bool(section["salinity"].max() > 35)
    True
    """

    ports = (*FieldSurfaceFilter.ports, Port("path", "vtkPolyData", optional=True))
    defaults = SectionSettings()

    def __init__(self, **keywords: Unpack[SectionArguments]) -> None:
        self.chord: Floats | None = None  # scene x and y from the start of its line to the farthest point
        self._path: Floats = np.empty((0, 2))
        super().__init__(**keywords)

    def reach(self, field: Field, frame: Frame, inputs: list[Any]) -> Bounds:
        """The box round its lines, if they meet the field."""
        whole, lines = super().reach(field, frame, inputs), self._lines(inputs[2], frame_of(inputs[1]))
        if not lines:
            return whole
        stations = [line_through(line, np.inf, frame.crs is not None) for line in lines.values()]
        places = np.hstack([frame.to_scene(line.lon, line.lat) for line in stations])
        near = bounds_round_line(places, _MARGIN)
        (x0, y0), (x1, y1) = np.fmax(near, whole)[::2], np.fmin(near, whole)[1::2]
        return (float(x0), float(x1), float(y0), float(y1)) if x0 < x1 and y0 < y1 else whole

    def sheets(self, body: WaterBody, inputs: list[Any]) -> dict[str, SheetInWater]:
        frame, path = self._shown_in, inputs[2]
        lines = self._lines(path, frame)
        is_cutaway = not lines and path is None and not self.settings.section_on_route
        self.chord = None
        for line in lines.values():
            offsets = np.nan_to_num(np.transpose(frame.to_scene(*line.T)) - frame.to_scene(*line[0]))
            self.chord = offsets[np.argmax(np.hypot(*offsets.T))]

        def make() -> dict[str, SheetInWater]:
            if is_cutaway:
                return {"at all": SheetInWater(body.to_bed, cutaway(body.to_bed))}
            return {
                place: SheetInWater(body.to_bed, curtain(body.to_bed, line)) for place, line in lines.items()
            }

        return self._kept("sheets", (body, is_cutaway, [line.tobytes() for line in lines.values()]), make)

    def _lines(self, path: vtkPolyData | None, frame: Frame) -> dict[str, Floats]:
        """Longitudes and latitudes, under the words that say where they are."""
        lines = {}
        if path is not None and path.GetNumberOfPoints() >= 2:
            places, last = _places(path, frame), self._path
            # The same path in another frame differs by rounding alone, and keeps its section.
            if places.shape != last.shape or np.abs(places - last).max(initial=0) > _SAME_PLACE:
                self._path = places
            lines["under the path"] = self._path
        if self.settings.section:
            lines["under the `section`"] = points_of_line(self.settings.section, frame.crs is not None)
        return lines


def _places(path: vtkPolyData, scene: Frame) -> Floats:
    """The longitudes and latitudes of a polyline. One that has no frame is in the scene's."""
    frame = frame_of(path) if text_of(path, FRAME) else scene
    return thinned(np.column_stack(frame.to_lonlat(*points_in(path)[:, :2].T)))

"""What the views need to know of a seabed."""

from contextlib import suppress
from dataclasses import asdict
from typing import Any

import numpy as np
from vtkmodules.vtkCommonDataModel import vtkDataSet, vtkImageData

from vtk_ocean.convert.datasets import DRY, array_in, dem_of, dry_land_of, heights_of, named_array, points_in
from vtk_ocean.errors import SettingError
from vtk_ocean.model.bilinear import bilinear
from vtk_ocean.model.dem import DRY_HEIGHT, Dem
from vtk_ocean.render.framing import overview
from vtk_ocean.render.seabed.palette import Palette
from vtk_ocean.settings.sea import SeabedSettings
from vtk_ocean.support.arrays import Floats

AS_DRAWN = "elevation_as_drawn"
_USUAL_VIEW = (1200, 800)
_USUAL_LOOK = SeabedSettings()


class SeabedReport:
    """It is asked for in every frame, so it is kept until the image changes."""

    def __init__(self) -> None:
        self._stamp: object = None
        self._report: dict[str, Any] = {}

    def of(self, image: vtkImageData, look: SeabedSettings = _USUAL_LOOK) -> dict[str, Any]:
        """`colours` as a colour map's RGBPoints and, unless the image is turned, a camera as `overview`."""
        if (stamp := (image.GetMTime(), look.cmap, look.depth_range)) != self._stamp:
            colours = _colour_map(Dem(heights_of(image), dry=dry_land_of(image)).emerged, look)
            self._stamp, self._report = stamp, {"colours": colours.ravel().tolist()}
            self._report["coloured_by"] = "elevation" if array_in(image, DRY) is None else AS_DRAWN
            with suppress(SettingError):
                self._report["overview"] = asdict(overview(dem_of(image), _USUAL_VIEW))
        return self._report


def lift_dry_land(output: vtkDataSet, image: vtkImageData) -> None:
    """Give a seabed or its mesh the heights to colour it by, if it has land that is not above sea level."""
    if (dry := dry_land_of(image)) is None or (heights := array_in(output, "elevation")) is None:
        return
    if output is not image:
        inverse = np.linalg.inv(np.reshape(image.GetIndexToPhysicalMatrix().GetData(), (4, 4)))
        places = points_in(output)[:, :2] @ inverse[:2, :2].T + inverse[:2, 3] - image.GetExtent()[:3:2]
        dry = bilinear(dry.view(np.uint8), *places.T) > 0.5
    lifted = np.where(dry.ravel(), np.fmax(heights, DRY_HEIGHT), heights)
    output.GetPointData().AddArray(named_array(AS_DRAWN, lifted))


def _colour_map(dem: Dem, look: SeabedSettings) -> Floats:
    """Rows of elevation and RGB. They end where the heights do, or a legend would be mostly unused land."""
    elevations, colours = Palette.of(dem).styled(look).table()
    low, high = dem.height_range
    kept = np.unique(np.clip(elevations, low, high)) if low < high else elevations
    return np.column_stack([kept, *(np.interp(kept, elevations, channel) for channel in colours.T)])

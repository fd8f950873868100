from dataclasses import dataclass
from typing import Any, Literal

from vtk_ocean.algorithms.roam_terrain import RoamTerrainFilter
from vtk_ocean.geo.view import View
from vtk_ocean.settings.declare import setting
from vtk_ocean.settings.sea import SeabedSettings

from .proxy import DRAWN_AS_OCEAN, IN_MENU, Input, Proxy
from .seabed import SeabedReport, lift_dry_land


@dataclass(frozen=True, kw_only=True)
class Extras(SeabedSettings):
    follow_camera: bool = setting(
        True, "Refine for the view's camera. Turn it off for a mesh to save, which Max Error then decides."
    )
    scale_bar: bool = setting(
        True, "Show the scale, north and the exaggeration, in place of the orientation axes if those are off."
    )
    graticule: Literal["off", "ticks", "lines"] = setting(
        "off", "Longitude and latitude as ticks, or as ticks and lines, with true depths on an axis."
    )
    date: bool = setting(True, "Show the date while no legend does.")


class RoamTerrain(Proxy, RoamTerrainFilter):
    """The seabed as triangles, fine where the camera needs them.

    It takes any image data whose point scalars are heights. True heights stay in the array "elevation".
    """

    label = "ROAM Terrain"
    inputs = (Input("Input", "Bathymetry, or any other image of heights."),)
    hints = (IN_MENU, *DRAWN_AS_OCEAN)
    extras = Extras()

    def __init__(self) -> None:
        self._seabed = SeabedReport()
        super().__init__()

    @property
    def view(self) -> View | None:
        return self._view if self.extras.follow_camera else None

    @view.setter
    def view(self, view: View | None) -> None:
        RoamTerrainFilter.view.fset(self, view)  # type: ignore[attr-defined]

    def _awaits_view(self) -> bool:
        return self.extras.follow_camera

    def execute(self, inputs: list[Any], output: Any) -> None:
        super().execute(inputs, output)
        lift_dry_land(output, inputs[0])

    def GetFollows(self) -> str:
        return super().GetFollows() if self.extras.follow_camera else ""

    def report(self) -> dict[str, Any]:
        return self._seabed.of(self.GetInputDataObject(0, 0), self.extras) | {"is_loading": not self.is_whole}

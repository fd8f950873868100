"""The whole scene, built from the same objects that the menus offer."""

from typing import Any

from paraview import simple

from vtk_ocean.convert.datasets import dem_of
from vtk_ocean.render.framing import is_wide, map_view, overview

from .camera import Camera
from .proxies import TERRAIN

Values = dict[str, Any]  # an object's settings, by their names in Python


def open_scene(
    bathymetry: Values | None = None,
    currents: Values | None = None,
    route: Values | None = None,
    field: Values | None = None,
    field_filter: str = "OceanSection",
    tracks: Values | None = None,
    sea: Values | None = None,
) -> None:
    view = simple.GetActiveViewOrCreate("RenderView")
    seabed: Any = bathymetry and _made(simple.OceanBathymetryReader, "Bathymetry", bathymetry)
    flow: Any = currents and _made(simple.OceanCurrentsReader, "Currents", currents)
    water: Any = field and _made(simple.OceanFieldReader, "Fields", field)
    logs: Any = tracks and _made(simple.OceanTrackReader, "Logs", tracks)
    shown = []
    if seabed:
        shown += [
            _made(simple.ROAMTerrain, "Terrain", Input=seabed),
            _made(simple.OceanSurface, "Sea", sea, Input=seabed),
        ]
    else:
        (flow or water or logs).UpdatePipeline()
        footprint = (flow or water or logs).GetDataInformation().GetBounds()[:4]
        shown += [_made(simple.OceanSurface, "Sea", Input=None, Footprint=footprint)]
    if flow:
        shown += [_made(simple.CurrentGlyphs, "Arrows", Input=flow, Seabed=seabed)]
    if water:
        shown += [_made(getattr(simple, field_filter), "Water", Input=water, Seabed=seabed)]
    if route:
        path = _made(simple.AUVPath, "Path", route, Input=seabed, Currents=flow)
        shown += [path, _made(simple.AUVFlight, "Flight", Input=path)]
    if logs:
        shown += [_made(simple.TrackLines, "Tracks", Input=logs, Seabed=seabed)]
        shown += [_made(simple.AUVFlight, "Vehicle", Input=logs, Seabed=seabed)]
    for source in shown:
        display = simple.Show(source, view)
        if source.GetXMLName() == TERRAIN:
            display.SetScalarBarVisibility(view, True)
    scene = dem_of(seabed.GetClientSideObject().GetOutputDataObject(0)) if seabed else footprint
    Camera(view.SMProxy).look_from((map_view if is_wide(scene) else overview)(scene, tuple(view.ViewSize)))
    simple.SetActiveSource(seabed or flow or water or logs)


def _made(make: Any, name: str, settings: Values | None = None, **properties: Any) -> Any:
    given = {
        key.title().replace("_", ""): value for key, value in (settings or {}).items() if value is not None
    }
    return make(registrationName=name, **properties, **given)

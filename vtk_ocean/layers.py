"""The table of layers. The shell, `plotter.ocean`, the viewer and ParaView all loop over it.

Classes are named by text, and imported when they are needed, so that `vtk-ocean --help` is quick.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Any

from vtk_ocean.errors import SettingError
from vtk_ocean.settings.currents import ArrowSettings
from vtk_ocean.settings.declare import Settings
from vtk_ocean.settings.route import RouteLayerSettings
from vtk_ocean.settings.sea import SeaSettings
from vtk_ocean.settings.terrain import SeabedLayerSettings
from vtk_ocean.settings.tracks import RideSettings, TrackSettings
from vtk_ocean.settings.water import IsosurfaceLookSettings, SectionLineSettings, SliceSettings


@dataclass(frozen=True)
class Inputs:
    """What `view` and `render` have opened. Each is None if the files hold none."""

    dem: Any = None  # image data: the seabed, or an overview of it
    exaggeration: float | None = None
    full_seabed: Any = None  # a DemSource
    currents: Any = None
    tracks: Any = None
    wave_model: Any = None
    water: Any = None  # the Field to show, and one that colours its isosurfaces
    colour_field: Any = None
    field_cmap: str | None = None  # these two are flags of the slices, which sections share
    clim: tuple[float, float] | None = None
    telling_view: str | None = None  # the kind of layer that shows the field, if none was asked for


@dataclass(frozen=True, kw_only=True)
class LayerKind:
    """One part of the picture."""

    name: str  # in `plotter.ocean.add(name)`, `plotter.ocean.layers[name]` and `--hide name`
    label: str  # of its last algorithm, in ParaView's menu
    algorithms: tuple[str, ...]  # each feeds the next, and the last one's output is drawn
    settings: type[Settings]  # the flags of `view` and `render`
    is_wanted: Callable[[Inputs, Any], object]  # by those commands, given the inputs and these settings
    takes: tuple[str, ...] = ()  # the inputs that those commands give it, as keywords
    shares: Mapping[str, str] = field(default_factory=dict)  # its keywords that default to others' flags
    layer: str = "vtk_ocean.render.data:DataLayer"
    overlays: tuple[str, ...] = ("legend",)
    coloured_by: str | None = None  # the point array that ParaView's own display should show

    @property
    def proxy_name(self) -> str:
        """Its name in `paraview.simple` and in ParaView's states."""
        return self.label.replace(" ", "")

    @property
    def algorithm_types(self) -> list[Any]:
        return [resolve_name(name) for name in self.algorithms]

    @property
    def layer_type(self) -> Any:
        return resolve_name(self.layer)


LAYERS = [
    LayerKind(
        name="seabed",
        label="ROAM Terrain",
        algorithms=("vtk_ocean.algorithms.roam_terrain:RoamTerrainFilter",),
        settings=SeabedLayerSettings,
        is_wanted=lambda inputs, _: inputs.dem is not None,
        takes=("dem", "exaggeration"),
        layer="vtk_ocean.render.seabed.layer:SeabedLayer",
        overlays=("depth-bar", "scale"),
        coloured_by="elevation",
    ),
    LayerKind(
        name="currents",
        label="Current Glyphs",
        algorithms=("vtk_ocean.algorithms.current_glyphs:CurrentGlyphFilter",),
        settings=ArrowSettings,
        is_wanted=lambda inputs, _: inputs.currents,
        takes=("currents",),
        layer="vtk_ocean.render.arrows:ArrowLayer",
        overlays=("legend", "scale"),
        coloured_by="speed_class",
    ),
    LayerKind(
        name="sea",
        label="Ocean Surface",
        algorithms=("vtk_ocean.algorithms.ocean_surface:OceanSurfaceSource",),
        settings=SeaSettings,
        is_wanted=lambda inputs, _: True,
        takes=("wave_model",),
        layer="vtk_ocean.render.sea.layer:SeaLayer",
    ),
    LayerKind(
        name="route",
        label="AUV Flight",
        algorithms=(
            "vtk_ocean.algorithms.bezier_path:BezierPathSource",
            "vtk_ocean.algorithms.camera_path:CameraPathAnimator",
        ),
        settings=RouteLayerSettings,
        # With a seabed and no waypoints, an empty path waits for the route editor.
        is_wanted=lambda inputs, settings: inputs.full_seabed or settings.file,
        takes=("full_seabed", "currents"),
        shares={"platform": "platform"},
        layer="vtk_ocean.render.flight:FlightLayer",
        overlays=(),
        coloured_by="colour",
    ),
    LayerKind(
        name="tracks",
        label="Track Lines",
        algorithms=(
            "vtk_ocean.algorithms.track_reader:TrackReader",
            "vtk_ocean.algorithms.track_lines:TrackLineFilter",
        ),
        settings=TrackSettings,
        is_wanted=lambda inputs, _: inputs.tracks,
        takes=("tracks",),
        layer="vtk_ocean.render.tracks:TrackLayer",
        overlays=("legend", "scale"),
        coloured_by="track_value",
    ),
    LayerKind(
        name="vehicle",
        label="AUV Flight",
        algorithms=(
            "vtk_ocean.algorithms.track_reader:TrackReader",
            "vtk_ocean.algorithms.camera_path:CameraPathAnimator",
        ),
        settings=RideSettings,
        is_wanted=lambda inputs, _: inputs.tracks,
        takes=("tracks",),
        shares={"sensor": "color_by", "vehicle_size": "vehicle_size"},
        layer="vtk_ocean.render.flight:FlightLayer",
        overlays=(),
        coloured_by="colour",
    ),
    LayerKind(
        name="slice",
        label="Ocean Slice",
        algorithms=("vtk_ocean.algorithms.field_slice:SliceFilter",),
        settings=SliceSettings,
        is_wanted=lambda inputs, settings: (
            settings.slice or settings.slice_above_bed is not None or inputs.telling_view == "slice"
        ),
        takes=("water",),
        layer="vtk_ocean.render.field:FieldLayer",
        overlays=("legend", "scale"),
        coloured_by="values",
    ),
    LayerKind(
        name="section",
        label="Ocean Section",
        algorithms=("vtk_ocean.algorithms.field_section:SectionFilter",),
        settings=SectionLineSettings,
        is_wanted=lambda inputs, settings: (
            settings.section or settings.section_on_route or inputs.telling_view == "section"
        ),
        takes=("water", "field_cmap", "clim"),
        layer="vtk_ocean.render.field:SectionLayer",
        overlays=("legend", "scale"),
        coloured_by="values",
    ),
    LayerKind(
        name="isosurface",
        label="Ocean Isosurface",
        algorithms=("vtk_ocean.algorithms.field_isosurface:IsosurfaceFilter",),
        settings=IsosurfaceLookSettings,
        is_wanted=lambda inputs, settings: settings.isosurface,
        takes=("water", "colour_field"),
        layer="vtk_ocean.render.field:FieldLayer",
        overlays=("legend", "scale"),
        coloured_by="values",
    ),
]

# Each describes the layers that list it.
OVERLAYS = {
    "legend": "vtk_ocean.render.overlays.legend:LegendLayer",
    "depth-bar": "vtk_ocean.render.overlays.depth_bar:DepthBarLayer",
    "scale": "vtk_ocean.render.overlays.scale_bar:ScaleLayer",
}


def layer_kind(name: str) -> LayerKind:
    for kind in LAYERS:
        if kind.name == name:
            return kind
    raise SettingError(f"There is no layer {name!r}. The layers are {', '.join(k.name for k in LAYERS)}.")

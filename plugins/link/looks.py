"""ParaView's own displays of our objects: how they start, and how colour maps and the legend keep up."""

from typing import Any

import numpy as np
import paraview
from paraview.modules.vtkRemotingViews import (
    vtkSMColorMapEditorHelper,
    vtkSMTransferFunctionManager,
    vtkSMTransferFunctionProxy,
)

from vtk_ocean.layers import LAYERS
from vtk_ocean.render.layer import mark_as_data
from vtk_ocean.render.overlays.canvas import INK, PANEL
from vtk_ocean.render.overlays.hud import ROUTE_COLOUR
from vtk_ocean.render.seabed.palette import Palette

from .proxies import (
    ARROWS,
    BATHYMETRY,
    FLIGHT,
    PATH,
    SEA,
    TERRAIN,
    Proxy,
    Shown,
    assign,
    report,
    value,
    values,
)

POINTS = RGB = 0  # among the kinds of array, and among the colour spaces
NEVER_RESCALE = -1
_SHORE = 0.01  # m: our colour map's first land lies below this
ANYWHERE, LOWER_RIGHT, UPPER_LEFT, UPPER_RIGHT = 0, 2, 4, 5
_LEGEND_WIDTH = 135  # pixels
UNLIT = {"Ambient": 1.0, "Diffuse": 0.0}  # for colours that must match a legend
FIRST_LOOKS: dict[str, dict[str, Any]] = {
    TERRAIN: {"Ambient": 0.25, "Diffuse": 0.8, "SuppressLOD": 1},
    SEA: {
        "DiffuseColor": (0.1, 0.4, 0.6),
        "Opacity": 0.5,
        "Pickable": 0,
        "SuppressLOD": 1,
        "CoordinateShiftScaleMethod": 0,  # or the shader is not given scene coordinates
    },
    ARROWS: {**UNLIT, "SuppressLOD": 1, "UseSeparateColorMap": 1, "InterpolateScalarsBeforeMapping": 0},
    PATH: {**UNLIT, "AmbientColor": ROUTE_COLOUR, "DiffuseColor": ROUTE_COLOUR, "LineWidth": 2.5},
    FLIGHT: {"MapScalars": 0, "Ambient": 0.35},
}
AS_DATA = {**UNLIT, "SuppressLOD": 1, "UseSeparateColorMap": 1}  # for any other kind of layer
COLOURED_BY = {BATHYMETRY: "elevation"} | {
    kind.proxy_name: kind.coloured_by for kind in LAYERS if kind.coloured_by
}
PANELLED = {
    "DrawBackground": 1,
    "BackgroundColor": (*PANEL[:3], 1.0),  # ParaView draws the swatches with its opacity
    "BackgroundPadding": 8.0,
    "TitleColor": INK,
    "LabelColor": INK,
    "TitleFontSize": 13,
    "LabelFontSize": 12,
    "HorizontalTitle": 1,
    "TitleJustification": 0,
    "ComponentTitle": "",
}
SPEED_LEGEND = {"WindowLocation": UPPER_RIGHT, "ScalarBarLength": 0.38, "ReverseLegend": 1, "TextPosition": 0}
ELEVATION_LEGEND = {"WindowLocation": UPPER_LEFT, "Title": "Elevation, m", "AddRangeLabels": 0}


# The colours that each colour map was last given. While it still has them, it follows the data.
_given: dict[int, list[float]] = {}
_seabed_arrays: dict[int, str] = {}  # the array that each display of a seabed was last told to show


def begin(view: Proxy, shown: Shown) -> None:
    """Set up a display that has just been made."""
    assign(shown.display, **FIRST_LOOKS.get(shown.kind, AS_DATA if shown.layer_kind else {}))
    if shown.kind not in COLOURED_BY:
        return
    vtkSMColorMapEditorHelper.SetScalarColoring(shown.display, COLOURED_BY[shown.kind], POINTS)
    if shown.kind == FLIGHT:
        return
    table, are_arrows = value(shown.display, "LookupTable"), shown.kind == ARROWS
    if value(table, "AutomaticRescaleRangeMode") != NEVER_RESCALE:  # it is new, or has never been ours
        assign(table, AutomaticRescaleRangeMode=NEVER_RESCALE, ColorSpace=RGB, IndexedLookup=int(are_arrows))
        assign(table, ScalarRangeInitialized=1, AnnotationsInitialized=1)
        _given[table.GetGlobalID()] = values(table, "IndexedColors" if are_arrows else "RGBPoints")
    if not vtkSMTransferFunctionProxy.FindScalarBarRepresentation(table, view):
        legend = vtkSMTransferFunctionManager().GetScalarBarRepresentation(table, view)
        is_seabed = shown.kind in (BATHYMETRY, TERRAIN)
        assign(legend, **PANELLED, **(ELEVATION_LEGEND if is_seabed else SPEED_LEGEND if are_arrows else {}))
        if not (is_seabed or are_arrows):
            _put_beside_others(view, legend)
        # A Python state, which declares its version, says which legends are shown but not which are hidden.
        assign(legend, Visibility=int(not is_seabed and paraview.compatibility.major is None))
    keep_up(view, {shown: report(shown.source)})


def _put_beside_others(view: Proxy, legend: Proxy) -> None:
    """Legends of data stand in a row from the lower right corner, with their ends written in full."""
    assign(legend, RangeLabelFormat=value(legend, "LabelFormat").replace("#6.3g", ".6g"))
    shown = view.GetProperty("Representations")
    bars = [shown.GetProxy(n) for n in range(shown.GetNumberOfProxies())]
    bars = [bar for bar in bars if bar and bar != legend and bar.GetXMLName() == legend.GetXMLName()]
    taken = sum(
        value(bar, "Visibility") and value(bar, "WindowLocation") in (ANYWHERE, LOWER_RIGHT) for bar in bars
    )
    if taken:
        left = 1 - (taken + 1) * _LEGEND_WIDTH / values(view, "ViewSize")[0]
        assign(legend, WindowLocation=ANYWHERE, Position=(max(left, 0.0), 0.02))


def keep_up(view: Proxy, reports: dict[Shown, Any]) -> list[Shown]:
    """Bring colours and legends up to date, and return the displays whose colours our layers can draw."""
    ours, settled = [], set()
    for shown, reported in reports.items():
        if reported is not None and "coloured_by" in reported:
            _follow_dry_land(shown, reported["coloured_by"])
        if reported is None or not _has_our_array(shown):
            continue
        if shown.kind == FLIGHT:  # the GUI shows a legend for any array, even one of plain colours
            vtkSMColorMapEditorHelper.SetScalarBarVisibility(shown.display, view, False)
        elif "colours" in reported:
            table = value(shown.display, "LookupTable")
            if table not in settled:  # two seabeds share one colour map, and the first decides
                _recolour(view, table, reported)
            settled.add(table)
            is_ours = _same(values(table, _colours_name(reported)), reported["colours"])
            if not is_ours and (shown.kind != TERRAIN or value(table, "IndexedLookup")):
                continue
        ours.append(shown)
    return ours


def own_palette(shown: Shown, reported: Any) -> Palette | None:
    """A terrain's colour map, if the user has changed it."""
    table = value(shown.display, "LookupTable")
    if _same(points := values(table, "RGBPoints"), reported["colours"]) or not points:
        return None
    function, margin = (
        table.GetClientSideObject(),
        0.01 * (points[-4] - points[0]),
    )  # for out-of-range colours
    function.Build()

    def colour_at(elevation: float) -> list[float]:
        function.GetColor(elevation, colour := [0.0] * 3)
        return colour

    heights = shown.source.GetClientSideObject().GetInputDataObject(0, 0).GetScalarRange()
    return Palette.from_colour_map(colour_at, *np.clip([points[0] - margin, points[-4] + margin], *heights))


def _follow_dry_land(shown: Shown, name: str) -> None:
    """A seabed with dry land below sea level is coloured by an array of its own, in the same colour map."""
    key, array = shown.display.GetGlobalID(), values(shown.display, "ColorArrayName")
    if _seabed_arrays.get(key, "elevation") != name and _has_our_array(shown):
        assign(shown.display, ColorArrayName=[*array[:-1], name])
    _seabed_arrays[key] = name


def _has_our_array(shown: Shown) -> bool:
    name, chosen = COLOURED_BY.get(shown.kind), values(shown.display, "ColorArrayName")[-1:]
    return name is None or chosen in ([name], [_seabed_arrays.get(shown.display.GetGlobalID(), name)])


def _colours_name(reported: Any) -> str:
    return "IndexedColors" if "labels" in reported else "RGBPoints"


def _recolour(view: Proxy, table: Proxy, reported: Any) -> None:
    name, colours = _colours_name(reported), reported["colours"]
    if any(_same(values(table, name), ours) for ours in (colours, _given.get(table.GetGlobalID(), []))):
        assign(table, **{name: colours})
        _given[table.GetGlobalID()] = colours
    elif "overview" in reported and _is_rescaled(values(table, name), colours):
        assign(table, RGBPoints=_with_coast_at_zero(values(table, name), colours))
    if "labels" in reported:
        assign(table, Annotations=[text for pair in enumerate(reported["labels"]) for text in map(str, pair)])
    if "title" in reported and (
        legend := vtkSMTransferFunctionProxy.FindScalarBarRepresentation(table, view)
    ):
        assign(legend, Title="\n".join([reported["title"], *reported["notes"]]))


def _is_rescaled(points: list[float], ours: list[float]) -> bool:
    """Whether rows of value and RGB have our colours, at whatever values."""
    return len(points) == len(ours) and np.allclose(
        np.reshape(points, (-1, 4))[:, 1:], np.reshape(ours, (-1, 4))[:, 1:]
    )


def _with_coast_at_zero(points: list[float], ours: list[float]) -> list[float]:
    """Our colours over a range that the user has chosen. Sea and land stretch apart, so the coast stays."""
    rows, (low, high) = np.reshape(ours, (-1, 4)), points[:: len(points) - 4][:2]
    heights = rows[:, 0]
    for side, end in ((heights < 0, low), (heights > _SHORE, high)):
        if (
            side.any() and end * heights[side][0] > 0
        ):  # else the range leaves out this side, which stays as it is
            heights[side] *= abs(end) / np.abs(heights[side]).max()
    return rows.ravel().tolist() if (np.diff(heights) > 0).all() else ours


def _same(first: list[float], second: list[float]) -> bool:
    return len(first) == len(second) and np.allclose(first, second)


def keep_true_colours(shown: Shown) -> None:
    """What is coloured by an array must match its legend, so the sea leaves it alone."""
    coloured_by = (
        values(shown.display, "ColorArrayName") if shown.display.GetProperty("ColorArrayName") else []
    )
    if coloured_by[-1:] not in ([], [""], [None]):
        mark_as_data(shown.actor)
    else:
        shown.actor.SetObjectName("")

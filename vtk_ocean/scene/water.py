"""Fields in a scene: what the flags ask for, and what several slices, sections and isosurfaces share."""

from collections import defaultdict
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np

from vtk_ocean.algorithms.field_isosurface import IsosurfaceFilter
from vtk_ocean.algorithms.field_section import SectionFilter
from vtk_ocean.errors import SettingError
from vtk_ocean.layers import layer_kind
from vtk_ocean.model.colour_maps import colour_map
from vtk_ocean.readers import Files
from vtk_ocean.render.field import FieldLayer
from vtk_ocean.render.framing import landward
from vtk_ocean.sampling.derived import field_of
from vtk_ocean.sampling.field import Field
from vtk_ocean.sampling.sections.line import points_of_line
from vtk_ocean.scene.scene import Scene, algorithms_for
from vtk_ocean.support.arrays import Floats
from vtk_ocean.water.curtains import water_round

# Shares of the scene's width: the height that the water is given, and that which all relief may take.
_DEPTH_SHARE, _RELIEF_SHARE = 1 / 25, 1 / 3.3
_SECTION_SHARE = 1 / 9  # the first, of the width round the sections that a camera opens on
_MOST_WIDTHS = 4  # of the water: a seabed that is wider is not exaggerated more for its sake
_MOST_OBLIQUE = np.radians(20)


def named_fields(layers: Any) -> list[str]:
    """The variables that the flags of `view` and `render` name."""
    return [name for name in (layers.slice.field, layers.isosurface.isosurface_by) if name]


def water_inputs(files: Files, layers: Any) -> dict[str, Any]:
    """The part of `Inputs` that concerns fields and waves. A file that holds nothing else shows its first."""
    slices, section, isosurface = layers.slice, layers.section, layers.isosurface
    is_cut = slices.slice or slices.slice_above_bed is not None or section.section or section.section_on_route
    has_colours = slices.field_cmap or slices.clim
    if section.section_on_route and layers.route.file is None:
        raise SettingError("`section_on_route` needs a route. Give one with `waypoints`.")
    if has_colours and isosurface.isosurface and not is_cut:
        raise SettingError("The colours of an isosurface are set by `isosurface_cmap` and `isosurface_clim`.")
    if not isosurface.isosurface and any(isosurface.values().values()):
        raise SettingError("There is no isosurface to colour. Give its value with `isosurface`.")

    is_asked = is_cut or isosurface.isosurface or has_colours
    unused = files.lone_field
    name = slices.field or unused or next(iter(files.fields.recognised if is_asked else ()), None)
    if name is None and is_asked:
        listed = ", ".join([*files.fields.derived, *files.fields.others]) or "none that changes"
        raise SettingError(f"Say what to show with `field`. {files.fields.catalog} has {listed}.")
    if name is None:
        return {"wave_model": files.fields.waves()}
    water, by = field_of(files.fields.open(name)), isosurface.isosurface_by
    return {
        "wave_model": files.fields.waves(),
        "water": water,
        "colour_field": None if by in (None, "depth") else field_of(files.fields.open(by)),
        "field_cmap": slices.field_cmap,
        "clim": slices.clim,
        "telling_view": None if is_cut or isosurface.isosurface else telling_view(water),
    }


def telling_view(water: Field) -> str:
    """The kind of layer that shows most of a field, when none was asked for."""
    return "section" if water.source.level_count > 1 else "slice"


def add_field(
    scene: Scene, water: Field, depth: Any, above_bed: float | None, section: Any, isosurface: Any,
    color_by: Field | None, cmap: str | None, clim: Any,
) -> Any:  # fmt: skip
    """A new layer for each thing that is asked for, beside those that there are. Gives the last."""
    if not isinstance(water, Field):
        raise SettingError(f"add_field takes what read_field gives, not {type(water).__name__}.")
    if cmap is not None:
        colour_map(str(cmap))  # so that a refusal names this keyword
    colours = {"field_cmap": cmap, "clim": clim}
    wanted: dict[str, dict[str, Any]] = {}
    if depth is not None or above_bed is not None:
        wanted["slice"] = {"slice": depth, "slice_above_bed": above_bed, **colours}
    if section is not None:
        wanted["section"] = {
            "section": points_of_line(section, water.source.grid.geographic).ravel(),
            **colours,
        }
    if isosurface is not None:
        own = {} if wanted else {"isosurface_cmap": cmap, "isosurface_clim": clim}
        by = None if isinstance(color_by, str) and color_by == "depth" else color_by
        wanted["isosurface"] = {"isosurface": isosurface, "colour_field": by, **own}
    elif color_by is not None:
        raise SettingError("color_by colours an `isosurface`, and none was asked for.")

    for name, keywords in (wanted or {telling_view(water): colours}).items():
        kind, numbered = layer_kind(name), (name if n == 1 else f"{name}-{n}" for n in count(1))
        free = next(each for each in numbered if each not in scene.layers)
        algorithms = algorithms_for(kind, {"water": water, **keywords})
        layer = scene.add(replace(kind, name=free), algorithms, kind.layer_type.settings)
    return layer


def fit_fields(scene: Scene) -> None:
    """Give sections their route and the camera, one field one colour bar, and the water room."""
    layers = [layer for layer in scene.layers.values() if isinstance(layer, FieldLayer)]
    for layer in layers:
        layer.neighbours = layers
    surfaces = [layer.surface for layer in layers]
    alike = defaultdict(list)
    for surface in surfaces:
        if isinstance(surface, SectionFilter) and surface.settings.section_on_route:
            surface.connect(2, scene.path)
        surface.Update()
        colouring = surface.colour_field if isinstance(surface, IsosurfaceFilter) else surface.water
        if surface.legend():
            alike[colouring and (colouring.source.label, colouring.units)].append(surface)
    for group in (group for group in alike.values() if len(group) > 1):
        ends = np.array([surface.own_range for surface in group])
        for surface in group:
            surface.shared_range = float(ends.min()), float(ends.max())
            surface.Update()
    lines = [each.chord for each in surfaces if isinstance(each, SectionFilter) and each.chord is not None]
    if lines and (extent := scene.extent) is not None:
        scene.cameras.ahead = _facing(lines[0], landward(extent))
    flight = scene.flight_layer and scene.flight_layer.animator.flight
    is_on_route = any(each.settings.values().get("section_on_route") for each in surfaces)
    has_more = len(lines) < len(surfaces) or "tracks" in scene.layers or (flight and not is_on_route)
    sheets = [each.sheet for each in surfaces]
    scene.round_sections = water_round(sheets, scene.frame) if lines and not has_more else None
    if surfaces:
        places = np.concatenate([sheet.points[:, :2] for sheet in sheets])
        width = float(np.ptp(places, axis=0).max()) if len(places) else np.inf
        _make_room(scene, max(surface.height for surface in surfaces), width)


def _facing(chord: Floats, usual: Floats) -> Floats:
    """The direction nearest to the usual one in which a section along a chord is not seen edge on."""
    normal, ahead = 1j * complex(*chord), complex(*usual)
    off = (np.angle(normal / ahead) + np.pi / 2) % np.pi - np.pi / 2
    ahead *= np.exp(1j * (off - np.clip(off, -_MOST_OBLIQUE, _MOST_OBLIQUE)))
    return np.array([ahead.real, ahead.imag])


def _make_room(scene: Scene, depth: float, width: float) -> None:
    """Raise the exaggeration until water of this size can be read, unless the relief would tower."""
    extent = scene.extent
    if extent is None or depth <= 0:
        return
    low, high = np.nan_to_num(extent.height_range)
    near = scene.round_sections
    height = _SECTION_SHARE * near.width if near else _DEPTH_SHARE * min(extent.width, _MOST_WIDTHS * width)
    relief = max(high, 0) + max(-low, depth)
    scene.raise_exaggeration(min(height / depth, _RELIEF_SHARE * extent.width / relief))

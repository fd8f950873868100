"""What a scene shows, as meshes that need none of our shaders."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pyvista as pv
from vtkmodules.vtkRenderingCore import vtkActor

from vtk_ocean.algorithms.roam_terrain import RoamTerrainFilter
from vtk_ocean.arrows.outline import OUTLINE
from vtk_ocean.convert.cameras import aim, view_of
from vtk_ocean.errors import SettingError
from vtk_ocean.geo.view import View
from vtk_ocean.model.dem import Dem
from vtk_ocean.render import framing
from vtk_ocean.render.overlays.figure import figure_of
from vtk_ocean.render.overlays.markers import MARKER_COLOUR, MarkerLayer
from vtk_ocean.render.overlays.projection import Projection
from vtk_ocean.render.seabed.layer import SeabedLayer
from vtk_ocean.render.shader import ShadedLayer
from vtk_ocean.render.skirt import skirt_of
from vtk_ocean.scene.drawing import Drawing
from vtk_ocean.scene.encoding import Image
from vtk_ocean.scene.export.parts import Part, parts_of
from vtk_ocean.scene.scene import Scene
from vtk_ocean.support.arrays import Floats

_TRIANGLES = 150_000  # of the seabed, unless its settings say otherwise
_TEXELS = (1024, 3072)  # along the seabed's longer side: two for each sample, within these limits
_WALLS = (0.45, 0.43, 0.41, 1.0)
_MARKER_SIZE = 0.004  # of the scene's width
_OCTAHEDRON = np.array([(1, 0, 0), (0, 1, 0), (-1, 0, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)])
_FACES = np.array([face for k in range(4) for face in ((k, (k + 1) % 4, 4), ((k + 1) % 4, k, 5))])


@dataclass(frozen=True)
class Model:
    parts: list[Part]
    labels: list[tuple[str, Floats]]  # each with its scene point
    view: View
    facts: dict[str, Any]  # what places the model on Earth


def model_of(ocean: Drawing) -> Model:
    """The active subplot at the present time. The arrows are those that its camera sees."""
    ocean.draw()
    scene = ocean.scene
    view = view_of(scene.renderer.GetActiveCamera(), scene.renderer.GetSize())
    annotations = list(_annotations(scene, view))
    parts = [*_actors(scene), *(part for part, _ in annotations)]
    labels = [label for _, its_labels in annotations for label in its_labels]
    if (seabed := scene.layers.get("seabed")) and seabed.visible and scene.dem is not None:
        parts = [*_seabed(ocean, seabed, scene.dem), *parts]
    if not any(len(part.cells) for part in parts):
        raise SettingError(
            "The scene shows nothing that a model can hold. The sea and the sky are not meshes."
        )
    north = framing.north(scene.extent).tolist() if scene.extent and scene.frame.crs else None
    return Model(parts, labels, view, {"frame": asdict(scene.frame), "north": north})


def _actors(scene: Scene) -> Iterator[Part]:
    """The layers' actors and the user's own, except those that a shader places or paints."""
    owners = {prop: (name, layer) for name, layer in scene.layers.items() for prop in layer.props}
    for prop in scene.renderer.GetViewProps():
        name, layer = owners.get(prop, ("mesh", None))
        if isinstance(prop, vtkActor) and prop.GetVisibility() and not isinstance(layer, ShadedLayer):
            matrix = pv.array_from_vtkmatrix(prop.GetMatrix())
            if layer is not None and prop.GetUserMatrix() is not None:
                matrix = np.linalg.solve(layer.nudge(), matrix)
            yield from parts_of(name, prop, matrix)


def _annotations(scene: Scene, view: View) -> Iterator[tuple[Part, list[tuple[str, Floats]]]]:
    """Markers, and key arrows beside the data, each with its labels."""
    if (extent := scene.extent) is None:
        return
    for layer in (layer for layer in scene.layers.values() if layer.visible):
        if scale := layer.arrow_scale():
            length, bounds = scale.key * scale.length, np.reshape(extent.bounds, (2, 2))
            near = np.where(view.basis[1, :2] > 0, -1, 1)  # the corner at the picture's foot
            middle = np.append(bounds.mean(axis=1) + near * (np.ptp(bounds, axis=1) / 2 + length / 2), 0)
            fan = np.array([(0, k, k + 1) for k in range(1, len(OUTLINE) - 1)])
            corners = middle + length * np.c_[OUTLINE, np.zeros(len(OUTLINE))]
            key = Part("key arrow", corners, fan, (*figure_of(scene.renderer).theme.ink, 1.0))
            yield key, [(f"{scale.key:g} {scale.unit}", corners[0])]
        for markers, points in layer.in_scene() if isinstance(layer, MarkerLayer) else []:
            colour, count = (*(markers.colour or MARKER_COLOUR), 1.0), len(points)
            if markers.shape == "points":
                corners = (points[:, None] + _MARKER_SIZE * extent.width * _OCTAHEDRON).reshape(-1, 3)
                faces = (len(_OCTAHEDRON) * np.arange(count)[:, None, None] + _FACES).reshape(-1, 3)
                part, places = Part("markers", corners, faces, colour, is_lit=True), points
            else:
                segments = np.add.outer(np.arange(count - 1), (0, 1))
                part, places = Part(markers.shape, points, segments, colour), points[count // 2 :][:1]
            labelled = zip(markers.labels, places, strict=True)
            yield part, [(text, place) for text, place in labelled if text and np.isfinite(place).all()]


class _TerrainAsDrawn(RoamTerrainFilter):
    """With a model's coast and land where the scene's picture has them."""

    def _awaits_view(self) -> bool:
        return True


def _seabed(ocean: Drawing, layer: SeabedLayer, dem: Dem) -> Iterator[Part]:
    """All of it at one accuracy, under a picture of itself from straight above."""
    settings = layer.terrain.settings
    terrain = _TerrainAsDrawn(
        max_error=settings.max_error,
        max_triangles=settings.max_triangles or (_TRIANGLES if settings.max_error is None else None),
        shoal_safe=settings.shoal_safe,
        keep_coastline=settings.keep_coastline is not False,
    )
    mesh = pv.wrap(terrain(layer.terrain.GetInputDataObject(0, 0)))
    points = np.asarray(mesh.points, float)
    texture, places = _baked(ocean, layer, dem, points)
    yield Part("seabed", points, mesh.regular_faces, texture=texture, places=places)

    centre = np.append(np.reshape(dem.bounds, (2, 2)).mean(axis=1), 0)
    walls = pv.wrap(skirt_of(pv.PolyData(points - centre), dem, with_apron=False))
    if walls.n_cells:
        triangles = walls.regular_faces[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
        yield Part("walls", walls.points + centre, triangles, _WALLS, is_lit=True)


def _baked(ocean: Drawing, layer: SeabedLayer, dem: Dem, points: Floats) -> tuple[Image, Floats]:
    """The seabed's own shader draws it alone, as a map. Gives that, and the places of points in it."""
    scene, plotter = ocean.scene, ocean.plotter
    renderer, figure, kept = scene.renderer, figure_of(scene.renderer), layer.view()
    x0, x1, y0, y1 = dem.bounds
    shape = np.array([x1 - x0, y1 - y0]) / dem.width
    width, height = (max(round(side), 2) for side in shape * np.clip(2 * max(dem.shape), *_TEXELS))
    basis = framing.basis_of(np.array([0.0, 1.0]), 90.0)
    view = framing.fitted(
        framing.outline(dem, as_block=True), basis, (width, height), (0, 1, 0, 1), is_parallel=True
    )
    with ExitStack() as undo:
        undo.callback(aim, renderer.GetActiveCamera(), kept)
        undo.callback(setattr, plotter, "window_size", list(plotter.window_size))
        undo.callback(renderer.SetViewport, renderer.GetViewport())
        undo.callback(setattr, figure, "paints_overlays", True)
        for other in (other for other in plotter.renderers if other is not renderer and other.GetDraw()):
            other.DrawOff()
            undo.callback(other.DrawOn)
        for other in (other for other in scene.layers.values() if other is not layer and other.visible):
            other.visible = False
            undo.callback(setattr, other, "visible", True)
        for prop in (
            prop for prop in renderer.GetViewProps() if prop not in layer.props and prop.GetVisibility()
        ):
            prop.VisibilityOff()
            undo.callback(prop.VisibilityOn)
        figure.paints_overlays = False
        aim(renderer.GetActiveCamera(), view)
        renderer.SetViewport(0, 0, 1, 1)
        plotter.window_size = [width, height]
        picture = ocean.draw()
    height, width = picture.shape[:2]  # a screen may have limited the window
    across, up = Projection(replace(view, size=(width, height)), width, (0, 1, 0, 1)).on_canvas(points).T
    # The outermost pixels are partly background.
    return picture, np.c_[
        np.clip(across, 1.5, width - 1.5) / width, 1 - np.clip(up, 1.5, height - 1.5) / height
    ]

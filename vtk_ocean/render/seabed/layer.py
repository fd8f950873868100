"""The seabed and the land: a mesh that follows the camera, shaded from the DEM at full resolution."""

from dataclasses import replace
from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkPolyData
from vtkmodules.vtkRenderingCore import vtkRenderer

from vtk_ocean.algorithms.roam_terrain import RoamTerrainFilter
from vtk_ocean.convert.datasets import cells_of, points_of
from vtk_ocean.convert.streamed import pyramid_of
from vtk_ocean.geo.view import View
from vtk_ocean.model.colour_maps import colour_map
from vtk_ocean.model.dem import Dem
from vtk_ocean.model.legend import round_step
from vtk_ocean.render.clipping import fit_clipping_range
from vtk_ocean.render.framing import overview
from vtk_ocean.render.layer import Stage
from vtk_ocean.render.lighting import LIGHTING, Lighting, towards
from vtk_ocean.render.noise import noise_textures
from vtk_ocean.render.overlays.figure import figure_of
from vtk_ocean.render.seabed.dem_textures import DemInput, centre_for
from vtk_ocean.render.seabed.drape import Drape, drape_over
from vtk_ocean.render.seabed.isobath_labels import IsobathLabels
from vtk_ocean.render.seabed.palette import Palette
from vtk_ocean.render.seabed.shadows import shadow_uniforms
from vtk_ocean.render.seabed.surroundings import Look, nearness, width_in
from vtk_ocean.render.shader import ShadedLayer
from vtk_ocean.render.skirt import foot_of, skirt_of
from vtk_ocean.render.textures import ByteTexture
from vtk_ocean.settings.sea import MAX_ISOBATHS, SeabedSettings
from vtk_ocean.support.arrays import Floats

_DRAFT_COARSENING = 3
_LIGHT_FROM_SUN = np.radians(60)  # clockwise
_LIGHT_ELEVATION = np.radians(33)
# Water lowers contrast, so the seabed is shaded as if it were steeper, and a gentle one more so.
_STEEP_SHADING = 0.9
_SHADING_GAINS = (1.5, 7.0)  # the least and the most
_ROCK, _PAPER_ROCK = (0.17, 0.155, 0.14), (0.6, 0.58, 0.54)  # of the walls, in linear light
_MOTTLE_TILES, _MOTTLE_PERIOD = 60.0, 100  # in the visibility; and after how many the pattern repeats
_NO_ISOBATH = 1e9  # m


class SeabedLayer(ShadedLayer):
    """Draws a terrain filter's output as a block with a skirt, and gives the filter each frame's view."""

    settings: SeabedSettings = SeabedSettings()

    def __init__(self, renderer: vtkRenderer, terrain: RoamTerrainFilter) -> None:
        super().__init__(renderer, terrain)
        self.terrain = terrain
        self.wireframe = False  # draw the triangles' edges too
        self.own_palette: Palette | None = None  # the host's, in place of what the settings give
        self.colours_follow_view = True  # on a seabed that spans many scales
        self.input = DemInput(renderer, terrain)
        self._noise = noise_textures()
        self._mesh = vtkPolyData()
        self._stamp: tuple[float, ...] = ()
        self._ground, self._edges = self.add_shaded(self._mesh), self.add_shaded(self._mesh)
        self._skirt = self.add_shaded(vtkPolyData())
        self.actor = self._ground.actor
        self._edges.actor.GetProperty().SetRepresentationToWireframe()
        self._edges.actor.GetProperty().SetOpacity(0.4)
        self._edges.use("edge_vertex", "edge")
        for extra in (self._edges, self._skirt):
            extra.actor.PickableOff()
            extra.actor.UseBoundsOff()
        self.labels = IsobathLabels(renderer, seabed=self)
        self._shadows: tuple[object, dict[str, Any]] = (None, {})
        self._draped: tuple[Drape, ByteTexture] | None = None
        self._set_first_bounds()
        self.before_frame(Stage.GEOMETRY, self._refine)
        self.before_frame(Stage.SHADING, self._set_uniforms)
        self.before_frame(Stage.CLIPPING, lambda: fit_clipping_range(renderer, self.input.dem))

    @classmethod
    def check(cls, algorithm: Any, dem: Dem | None, size: tuple[int, int]) -> None:
        algorithm.GetInputAlgorithm(0, 0).Update()
        if algorithm.settings.max_triangles or pyramid_of(algorithm.GetInputDataObject(0, 0)) is None:
            algorithm.view = dem and overview(dem, size)
            algorithm.Update()  # a budget that is too small is refused here

    @classmethod
    def check_look(cls, settings: SeabedSettings) -> None:
        if settings.cmap is not None:
            colour_map(settings.cmap)

    @classmethod
    def check_fit(cls, settings: SeabedSettings, dem: Dem | None) -> None:
        if dem is not None:
            drape_over(dem, settings)

    @property
    def drape(self) -> Drape | None:
        """The image that lies on it."""
        return None if self.input.dem is None else drape_over(self.input.dem, self.settings)

    @property
    def palette(self) -> Palette | None:
        """The colours that it is drawn in."""
        if (textures := self.input.textures) is None:
            return None
        is_paper = figure_of(self.renderer).settings.is_paper
        look = self._look() if self.colours_follow_view else None
        return self.own_palette or (look.palette if look else textures.palette).styled(
            self.settings, is_paper
        )

    @property
    def has_colours_of_view(self) -> bool:
        """Whether they span only the depths in the middle of the view."""
        is_chosen = self.own_palette or self.settings.depth_range or not self.colours_follow_view
        return not is_chosen and self._look() is not None

    @property
    def is_loading(self) -> bool:
        """Whether the last frame lacked tiles, which are on their way."""
        textures = self.input.textures
        if textures is None or not self.visible:
            return False
        return not (
            self.terrain.is_whole and textures.has_look and (not textures.atlas or textures.atlas.is_whole)
        )

    def _look(self) -> Look | None:
        dem, textures = self.input.dem, self.input.textures
        return textures.look(dem, self.view(), self.state.waits) if dem and textures else None

    @property
    def isobath_interval(self) -> float | None:
        """Metres between isobaths; None if there are none, or only listed ones."""
        settings, palette = self.settings, self.palette
        if settings.isobath_interval or palette is None or not settings.isobaths or settings.isobath_depths:
            return settings.isobath_interval
        return round_step((palette.deepest - palette.shallowest) / 16)

    def show(self, visible: bool) -> None:
        super().show(visible)
        self.labels.visible = visible

    def remove(self) -> None:
        super().remove()
        self.labels.remove()

    def _set_first_bounds(self) -> None:
        """Until the first frame, a diagonal stands for the mesh, so that cameras and axes find its bounds."""
        self.input.refresh()
        if (dem := self.input.dem) is not None:
            heights = np.nan_to_num(dem.height_range) * dem.frame.exaggeration
            self._mesh.SetPoints(points_of(np.reshape([*dem.bounds, *heights], (3, 2)).T))
            self._mesh.SetLines(cells_of(np.array([[0, 1]])))

    def _refine(self) -> None:
        self._edges.actor.SetVisibility(self.wireframe)
        view = self.view()
        width, height = (max(side // _DRAFT_COARSENING, 1) for side in view.size)
        output = self.update_algorithm(replace(view, size=(width, height)) if self.state.draft else view)
        self.input.refresh()
        if self.input.dem is None:
            return
        centre = np.append(centre_for(self.input.dem, view), 0)
        if (stamp := (output.GetMTime(), *centre)) != self._stamp:
            self._stamp = stamp
            self._mesh.ShallowCopy(output)
            self._mesh.SetPoints(
                points_of((vtk_to_numpy(output.GetPoints().GetData()) - centre).astype("f4"))
            )
            for actor in self.props:
                actor.SetPosition(centre)

    def _set_uniforms(self) -> None:
        dem, textures, palette, view = self.input.dem, self.input.textures, self.palette, self.view()
        if dem is None or textures is None or palette is None:
            return
        textures.colour_by(palette)
        lighting = LIGHTING.get(self.renderer)
        in_air, parallel = lighting is not None and not lighting.submerged, view.parallel_scale is not None
        interval, listed = self.isobath_interval, self.settings.isobath_depths or ()
        light = _light(view, lighting.sun if lighting else textures.landward)
        look, centre = self._look(), centre_for(dem, view)
        steepness = (look.steepness if look else textures.steepness) * dem.frame.exaggeration
        # Shadows are cast on the whole DEM, and would be too coarse for a close view of a wide one.
        shadow_strength = 1 - nearness(width_in(view) / 2, dem.width) * textures.spans_scales
        gain = float(np.clip(_STEEP_SHADING / steepness, *_SHADING_GAINS))
        has_shadows = (
            not (palette.is_paper or parallel) if self.settings.shadows is None else self.settings.shadows
        )
        has_shadows &= shadow_strength > 0 and (lighting is None or not lighting.submerged)
        switches = {
            "IN_AIR": in_air,
            "SUBMERGED": lighting is not None and lighting.submerged,
            "PARALLEL": parallel,
            "STREAMED": textures.atlas is not None,
            "HOLES": textures.has_holes,
            "ISOBATHS": bool(interval or listed),
            "SHADOWS": has_shadows,
            "DRAPE": self.settings.drape is not None,
        }
        if lighting is not None:
            lighting.seabed = self._ground
        # A diver over a seabed with no holes never sees its underside.
        is_above = view.eye[2] > dem.height_at(*view.eye[:2]) * dem.frame.exaggeration
        self.actor.GetProperty().SetBackfaceCulling(
            bool(switches["SUBMERGED"] and is_above and not textures.has_holes)
        )
        self._ground.use("ground_vertex", "seabed", **switches)
        self._skirt.use("ground_vertex", "skirt", **switches, DRAFT=self.state.draft)
        self._skirt.mapper.SetInputData(skirt_of(self._mesh, dem, in_air and not parallel, centre))
        self._ground.uniforms = self._skirt.uniforms = {
            **textures.uniforms(dem, view, self.state.waits),
            **(lighting.uniforms() if lighting else {}),
            **self._noise,
            "mottling": _mottling(lighting, centre - np.reshape(dem.bounds, (2, 2)).mean(axis=1)),
            "shadowStrength": shadow_strength,
            "exaggeration": dem.frame.exaggeration,
            "light": light,
            "shadingGain": gain,
            **(self._shadow_uniforms(dem, light, gain) if has_shadows else {}),
            **self._drape_uniforms(centre),
            "coastline": 0.8 * palette.is_paper,
            "rock": _PAPER_ROCK if palette.is_paper else _ROCK,
            **{f"isobathDepths[{number}]": four for number, four in enumerate(_in_fours(listed))},
            "isobathInterval": interval or 0.0,
            "lineWidth": max(view.size[1] * self.renderer.GetRenderWindow().GetTileScale()[1] / 900, 1.0),
            "wallFoot": foot_of(dem),
            "paintedOver": lambda: lighting is not None and lighting.painted_over,
        }

    def _drape_uniforms(self, centre: Floats) -> dict[str, Any]:
        if (drape := self.drape) is None:
            return {}
        if self._draped is None or self._draped[0].texels is not drape.texels:
            self._draped = drape, ByteTexture(drape.texels)
        return {"drapeMap": self._draped[1], **drape.uniforms(centre, self.settings)}

    def _shadow_uniforms(self, dem: Dem, light: Floats, gain: float) -> dict[str, Any]:
        """They are cast again when the light or the relief changes, but not in a draft."""
        key = self.input.textures, dem.frame, tuple(light.round(6))
        if self._shadows[0] is None or (key != self._shadows[0] and not self.state.draft):
            self._shadows = key, shadow_uniforms(dem, light.round(6), gain)
        return self._shadows[1]


def _mottling(lighting: Lighting | None, centre: Floats) -> tuple[float, ...]:
    per_metre = _MOTTLE_TILES / lighting.visibility if lighting else 0.0
    return (*(centre * per_metre % _MOTTLE_PERIOD), per_metre)


def _in_fours(depths: tuple[float, ...]) -> Floats:
    return np.reshape([*depths, *[_NO_ISOBATH] * (MAX_ISOBATHS - len(depths))], (-1, 4))


def _light(view: View, sunward: Floats) -> Floats:
    """Relief reads best lit from the side, so the light stands further round than the sun.

    A map is lit from its top left, as its readers expect: lit from below, valleys look like ridges.
    """
    right, up, forward = view.basis
    if view.parallel_scale is not None and forward[2] < -0.99:
        return towards(np.arctan2(*(up - right)[:2]), _LIGHT_ELEVATION)
    return towards(np.arctan2(*sunward[:2]) + _LIGHT_FROM_SUN, _LIGHT_ELEVATION)

"""The sea and the sky, from above the water and from below it.

Each frame takes two passes before the main one: the scene below the water, and the scene mirrored in it.
The surface then paints over whatever lies behind it, from those two textures. It leaves the depth of what it
covers in the depth buffer, and not its own. So props that are kept out of the passes are drawn over the water
in their exact colours, while the seabed still hides them.
"""

from functools import cache
from statistics import NormalDist
from typing import Any

import numpy as np
from vtkmodules.vtkRenderingCore import vtkRenderer

from vtk_ocean.algorithms.ocean_surface import OceanSurfaceSource
from vtk_ocean.errors import SettingError
from vtk_ocean.geo.view import View
from vtk_ocean.model.dem import Dem
from vtk_ocean.model.waves import Waves
from vtk_ocean.render.clipping import fit_clipping_range
from vtk_ocean.render.layer import Stage, is_data
from vtk_ocean.render.lighting import LIGHTING, Lighting, towards
from vtk_ocean.render.noise import CAUSTIC_DEPTH, noise_textures, ripple_uniforms, shaft_texels
from vtk_ocean.render.overlays.figure import figure_of
from vtk_ocean.render.sea.in_view import (
    WHOLE_SCREEN,
    horizon_line,
    sees_past_rim,
    sees_snells_window,
    slopes_of,
)
from vtk_ocean.render.sea.meshes import flat_disc, screen_triangle, sectors_for, wavy_disc
from vtk_ocean.render.sea.passes import camera_uniforms
from vtk_ocean.render.sea.scenery import Scenery
from vtk_ocean.render.seabed.dem_textures import DemInput, DemTextures
from vtk_ocean.render.seabed.palette import Palette
from vtk_ocean.render.seabed.surroundings import least_width, width_in
from vtk_ocean.render.shader import ShadedActor, ShadedLayer
from vtk_ocean.render.textures import FloatTexture
from vtk_ocean.support.arrays import Floats

_SUN_FROM_LANDWARD = np.radians(26)  # clockwise: the glint falls in the overview, but beside its middle
_PART_IN_WIDTHS = 2.0
_LEAST_GAP = 2e-4  # wavelengths
_LEAST_TILT = 1e-3  # a parallel view that looks down less than this sees no surface


class SeaLayer(ShadedLayer):
    """Draws a surface source's sea out to the horizon, over all the renderer's props, at `playback_time`."""

    def __init__(self, renderer: vtkRenderer, surface: OceanSurfaceSource) -> None:
        super().__init__(renderer, surface)
        self.surface = surface
        self._input = DemInput(renderer, surface)
        self._plain_colours = Palette().uniforms()  # for a scene with no data
        self._mask: DemTextures | None = None
        self._noise = noise_textures()
        self._shafts = FloatTexture(np.zeros((1, 1)))
        self._scenery = Scenery(renderer)
        self._flat_disc, self._wavy_disc = flat_disc(), cache(wavy_disc)
        self._water = self.add_shaded(self._flat_disc, mostly_unseen=True)
        self._backdrop = self.add_shaded(screen_triangle())
        for actor in self.props:
            actor.UseBoundsOff()
            actor.PickableOff()
        self._stand_by()
        self.before_frame(Stage.GEOMETRY, self._set_lighting)
        self.before_frame(Stage.PASSES, self._prepare)
        self.before_frame(Stage.CLIPPING, lambda: fit_clipping_range(renderer, self._input.dem))
        self.before_frame(Stage.LAST, self._scenery.leave_out)

    @classmethod
    def check(cls, algorithm: Any, dem: Dem | None, size: tuple[int, int]) -> None:
        if dem is not None and dem.height_range[0] >= 0:
            low, high = dem.height_range
            raise SettingError(
                f"There is no sea: the heights run from {low:g} to {high:g} m. If they are depths, give "
                "`positive='down'`; for a lake, a `vertical_offset`; for land alone, `hide='sea'`."
            )

    def remarks(self) -> list[str]:
        return self.surface.sea_state if self.visible else []

    def use_sea_mask(self, mask: Dem | None) -> None:
        """Draw sea only where the mask is negative, and past the edges where it is."""
        if self.drives_algorithm:
            self.surface.settings = self.surface.settings.changed(footprint=mask and mask.bounds)
        if mask is None or self.surface.GetNumberOfInputConnections(0):
            self._mask = None
        elif self._mask is None or self._mask.dem is not mask:
            self._mask = DemTextures(self.renderer, mask)

    def after_frame(self) -> None:
        LIGHTING.pop(self.renderer, None)
        self._scenery.restore()
        self._stand_by()

    def show(self, visible: bool) -> None:
        super().show(visible)
        self._stand_by()

    def remove(self) -> None:
        super().remove()
        self._scenery.release()

    def _stand_by(self) -> None:
        """Its actors are nothing without their shaders, so between frames they hide from exporters."""
        for actor in self.props:
            actor.VisibilityOff()
            actor.SetScale(1)

    def _bring_on(self, *shaded: ShadedActor) -> None:
        for each in shaded:
            each.actor.VisibilityOn()
            each.actor.SetScale(1e12)  # the shaders place it; this only keeps it from being culled

    def _set_lighting(self) -> None:
        self._input.refresh()
        dem, view = self._input.dem, self.view()
        near = self._part_in_view(view)
        closer = 1.0 if dem is None or near is None else dem.width / near[0]
        self._waves = self.surface.waves_at(self.state.time, *view.focus[:2], closer)
        x0, x1, y0, y1 = self.surface.scene_bounds
        lowest = 0.0 if dem is None else np.fmin(dem.height_range[0], 0) * dem.frame.exaggeration
        box = np.array([(x0, x1), (y0, y1), (lowest, 0)])
        # A ray first meets the surface from the side that it starts on, so one test serves the whole picture.
        self._level_at_eye = float(self._waves.heights(*view.eye[:2], self.state.playback_time))
        submerged = view.parallel_scale is None and view.eye[2] < self._level_at_eye
        if submerged and dem is not None and dem.dry is not None:
            submerged = not dem.emerged.height_at(*view.eye[:2]) > 0
        if figure_of(self.renderer).settings.is_paper:
            self._prepare_plain(view)
            return
        LIGHTING[self.renderer] = Lighting.of(
            view, box, self._sun(), self.surface.settings.clarity, submerged, near
        )

    def _part_in_view(self, view: View) -> Floats | None:
        """The scene's width and depth that the sea should suit, if the seabed spans many scales."""
        dem, textures = self._input.dem, self._input.textures
        if dem is None or textures is None or not textures.spans_scales:
            return None
        look = textures.look(dem, view, self.state.waits)
        width = min(_PART_IN_WIDTHS * max(width_in(view), least_width(textures.pages)), dem.width)
        return np.array([width, (look or textures.palette).deepest * dem.frame.exaggeration])

    def _prepare_plain(self, view: View) -> None:
        """On paper the water is quite clear. Only where there is no seabed to be seen does it get a tint."""
        if self._input.dem is None and view.basis[2, 2] < -_LEAST_TILT:
            self._bring_on(self._water)
            self._water.use("sea_vertex", "sea_plain", HAS_MASK=self._mask is not None)
            uniforms = self._scene_uniforms(view) | self._wave_uniforms(view) | {"discCell": 0.0}
            self._water.uniforms = uniforms | camera_uniforms(self.renderer)
            self._order_props(submerged=False)

    def _sun(self) -> Floats:
        textures, settings = self._input.textures, self.surface.settings
        if settings.sun_azimuth is None:
            azimuth = _SUN_FROM_LANDWARD + (np.arctan2(*textures.landward) if textures else 0)
        else:
            azimuth = np.radians(settings.sun_azimuth) + (np.arctan2(*textures.north) if textures else 0)
        return towards(azimuth, np.radians(settings.sun_elevation))

    def _prepare(self) -> None:
        if self.renderer not in LIGHTING:  # on paper, or the source has failed and has said why
            return
        lighting, view = LIGHTING[self.renderer], self.view()
        parallel = view.parallel_scale is not None
        self._scenery.find(self.props)
        fit_clipping_range(self.renderer, self._input.dem, self._scenery.props)  # the data is not made yet
        uniforms = self._scene_uniforms(view) | lighting.uniforms() | self._wave_uniforms(view)
        uniforms |= camera_uniforms(self.renderer)
        self._bring_on(self._water, self._backdrop)
        self._water.actor.SetVisibility(not (parallel and view.basis[2, 2] > -_LEAST_TILT))
        if lighting.submerged or (self._water.actor.GetVisibility() and not self.state.draft):
            uniforms |= self._scenery.draw(
                lighting, view, self._waves.reach, self._level_at_eye, uniforms["ripples"], self.state.draft
            )
        uniforms["upperEdge"] = horizon_line(uniforms["fromClip"]) if lighting.submerged else WHOLE_SCREEN
        self._water.uniforms = self._backdrop.uniforms = uniforms
        (self._use_water_shaders if lighting.submerged else self._use_air_shaders)(view, uniforms)
        self._order_props(lighting.submerged)

    def _use_air_shaders(self, view: View, uniforms: dict[str, Any]) -> None:
        textures, parallel = self._input.textures, view.parallel_scale is not None
        past_rim = parallel or textures is None or sees_past_rim(uniforms, self._waves.reach)
        self._backdrop.actor.SetVisibility(past_rim)
        self._backdrop.use("screen_vertex", "sky", PARALLEL=parallel)
        self._water.use(
            "sea_vertex",
            "sea_above",
            PARALLEL=parallel,
            DRAFT=self.state.draft,
            HAS_DEM=textures is not None,
            HOLES=textures is not None and textures.has_holes,
            STREAMED=textures is not None and textures.atlas is not None,
            HAS_MASK=self._mask is not None,
            PAST_RIM=past_rim,
            WHITECAPS=self._waves.whitecaps > 0,
            FINEST_RIPPLES=uniforms["rippleWeights"][3] > 0,
        )

    def _use_water_shaders(self, view: View, uniforms: dict[str, Any]) -> None:
        self._shafts.set(shaft_texels(self.state.playback_time))
        uniforms["shaftMap"] = self._shafts
        draft, is_shallow = self.state.draft, -view.eye[2] < CAUSTIC_DEPTH * uniforms["exaggeration"]
        self._backdrop.use(
            "screen_vertex", "fog", PARALLEL=False, DRAFT=draft, CAUSTICS=is_shallow and not draft
        )
        self._water.use(
            "sea_vertex",
            "sea_below",
            PARALLEL=False,
            DRAFT=draft,
            CAUSTICS=not draft,
            FINEST_RIPPLES=True,
            SNELLS_WINDOW=sees_snells_window(uniforms["fromClip"], self._waves, uniforms["ripples"]),
        )

    def _scene_uniforms(self, view: View) -> dict[str, Any]:
        dem, textures = self._input.dem, self._input.textures or self._mask
        ground = textures.uniforms(dem or textures.dem, view, self.state.waits) if textures else None
        return {
            **(ground or self._plain_colours | {"eye": view.eye}),
            **self._noise,
            "forward": view.basis[2],
            "exaggeration": dem.frame.exaggeration if dem else 1.0,
        }

    def _wave_uniforms(self, view: View) -> dict[str, Any]:
        """Phases are taken at the eye in float64, so that they stay exact at any place and time."""
        waves, dem, textures = self._waves, self._input.dem, self._input.textures
        unshrunk = self.surface.longest_wave if textures and textures.spans_scales else None
        return {
            "waveX": waves.wavenumbers[:, 0],
            "waveY": waves.wavenumbers[:, 1],
            "waveAmplitude": waves.amplitudes,
            "wavePhase": waves.phases(*view.eye[:2], self.state.playback_time),
            "waveExaggeration": waves.exaggeration,
            "whitecaps": (waves.whitecaps, NormalDist().inv_cdf(1 - max(waves.whitecaps, 1e-9))),
            "ripples": self.surface.settings.ripples,
            "causticStrength": min(self.surface.settings.ripples, 1),
            **ripple_uniforms(
                waves, view, self.state.playback_time, dem.frame.exaggeration if dem else 1.0, unshrunk
            ),
            **self._lay_disc(view, waves),
        }

    def _lay_disc(self, view: View, waves: Waves) -> dict[str, Any]:
        """The fine mesh is drawn only where the waves would move it by half a pixel or more."""
        parallel, height = view.parallel_scale is not None, abs(view.eye[2])
        wavy = waves.reach * view.focal_length > 0.5 * (1 if parallel else height)
        centre = np.subtract(view.focus, view.eye)[:2] if parallel else (0, 0)
        # A surface through the very eye would be drawn edge on, so it gives way by a hair.
        gap = view.eye[2] - self._level_at_eye
        level = gap - np.copysign(max(abs(gap), _LEAST_GAP * waves.longest), gap) - view.eye[2]
        steepness = waves.exaggeration * float(slopes_of(waves).max())
        sectors = sectors_for(steepness, np.inf if parallel else view.focal_length) if wavy else 0
        self._water.mapper.SetInputData(self._wavy_disc(sectors) if wavy else self._flat_disc)
        return {
            "discCentre": (*centre, level),
            "discScale": waves.longest if wavy else view.parallel_scale or max(height, 1e-3 * waves.longest),
            "discCell": 2 * np.pi / sectors if wavy else 0.0,
        }

    def _order_props(self, submerged: bool) -> None:
        """The sea goes before the scenery and the sky after it, so that hidden pixels are skipped.

        Fog lies under the surface. Data comes last, so that soft edges blend with the finished picture.
        """
        props, water, backdrop = self.renderer.GetViewProps(), self._water.actor, self._backdrop.actor
        others = [prop for prop in props if prop not in (water, backdrop)]
        in_air = [*others, water, backdrop] if self.state.draft else [water, *others, backdrop]
        order = [backdrop, water, *others] if submerged else in_air
        order.sort(key=is_data)
        if order != list(props):
            props.RemoveAllItems()
            for prop in order:
                props.AddItem(prop)

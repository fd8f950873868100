"""Arrows that the water carries, as a function of time, a random seed and the camera.

An arrow passes its seed point halfway through its lifetime, so RK4 finds it in a few steps from there, back
or forth, whatever the time. No arrow is kept from one frame to the next.

    seed points -> arrows alive now -> advected -> scaled for the screen -> decluttered -> polygons
"""

from copy import copy
from dataclasses import replace
from itertools import pairwise
from typing import Self

import numpy as np

from vtk_ocean.arrows.arrays import LONGEST, SMALLEST, Arrows, Glyphs, pixels_apart, relative_length
from vtk_ocean.arrows.depth_surfaces import DepthSurface, band_for, surfaces_for
from vtk_ocean.arrows.flow_domain import FlowDomain
from vtk_ocean.arrows.geometry import fitted_outlines, trails
from vtk_ocean.arrows.lifetimes import Lifetimes, LiveArrows
from vtk_ocean.arrows.proportional import arrow_scale, in_proportion, staggered, uncut
from vtk_ocean.arrows.screen_scale import ScreenScale
from vtk_ocean.arrows.seeding import SeedPoints, seed_points_in, uniform
from vtk_ocean.arrows.speed_classes import SpeedSample
from vtk_ocean.arrows.speed_statistics import SpeedStatistics
from vtk_ocean.geo.between_frames import on_same_map
from vtk_ocean.geo.frame import Frame
from vtk_ocean.geo.unstretched import unstretched
from vtk_ocean.geo.view import View
from vtk_ocean.model.frame_state import FrameState
from vtk_ocean.model.legend import ArrowScale
from vtk_ocean.settings.currents import ArrowSettings
from vtk_ocean.support.arrays import Floats
from vtk_ocean.support.chunks import in_chunks
from vtk_ocean.support.splitmix import keys_for

STEPS_IN_A_LIFETIME = 8  # of the data's time steps at most, which bounds a frame's reading and memory
_TRAVEL = 3.0  # spacings that water at the 80th percentile of speed carries an arrow in its life
_WIDEST = 1.5  # of the spacing with all the water in view: a wider one gives no longer life
_LIFETIME_ON_SCREEN = 4.0  # playback seconds, at the suggested speed-up
_USUAL_COUNT = 1500  # with no camera
_FEWEST = 200  # arrows that even a small patch of data should have
_ROOM = 1.05  # of its length, that an arrow keeps from the next
_DENSITY = {"moving": 1, "still": 1, "trails": 3}
_SEEDS_PER_ARROW = {"moving": 1.65, "still": 1.0, "trails": 1.15}  # some arrows are specks, or crowded out
_BAND = -1  # the number of the band round a submerged vehicle or camera, among the surfaces


class MovingArrows:
    """The seed points lie in the frame that it is made in, so they keep to the ground as a map stretches."""

    def __init__(self, domain: FlowDomain, settings: ArrowSettings) -> None:
        self.domain, self._seeded, self.settings = domain, domain, settings
        self._surfaces = surfaces_for(domain, settings)
        self._statistics = SpeedStatistics(domain, self._surfaces)
        self.speed_sample = SpeedSample(self._statistics.speeds)
        self._count = settings.arrow_count or _USUAL_COUNT * _DENSITY[settings.arrow_style]
        self._spacing = float(np.sqrt(self._statistics.wet_area / self._count))  # with all the water in view
        self._seeds_closer = float(np.sqrt(_SEEDS_PER_ARROW[settings.arrow_style]))
        intervals = np.diff(domain.currents.timeline.steps)
        self._longest_lifetime = (
            STEPS_IN_A_LIFETIME * float(np.median(intervals)) if intervals.size else np.inf
        )
        self._last_lifetimes: dict[int, tuple[object, Lifetimes]] = {}
        self.arrow_scale: ArrowScale | None = None  # of the last frame, if its lengths were in proportion

    def in_frame(self, frame: Frame) -> Self:
        """The same arrows in another frame of their map."""
        if frame == self.domain.frame:
            return self
        other = copy(self)
        other.domain, other._last_lifetimes = self._seeded.in_frame(frame), {}
        other._surfaces = surfaces_for(other.domain, self.settings)
        return other

    @property
    def _stretch(self) -> float:
        """A length in the scene for each in the seed points' frame, as the mean over all directions."""
        return float(np.sqrt(self.domain.area / self._seeded.area)) if self._seeded.area else 1.0

    def _in_scene(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        return on_same_map(self._seeded.frame, self.domain.frame, x, y)

    @property
    def suggested_speedup(self) -> float:
        """Data seconds to a playback second at which the motion reads well, with all of the water in view."""
        frame = self._seeded.frame
        spacing = self._spacing * np.sqrt(unstretched(frame).axes[0][0] / frame.axes[0][0])
        return float(self._time_to_travel(_WIDEST * spacing, None)) / _LIFETIME_ON_SCREEN

    def draw(self, state: FrameState) -> list[Glyphs]:
        """Under water, arrows are fewer and larger, so that the seabed shows between them."""
        view, scale = state.view, self._screen_scale(state.view)
        submerged = view is not None and view.eye[2] < 0 and self.domain.is_sea
        no_depth_chosen = self._surfaces[0].is_top
        band = band_for(
            self.domain, state.focus_depth, view.eye if view and submerged and no_depth_chosen else None
        )
        self.arrow_scale = None
        if self.settings.arrow_style == "still" and not (band or submerged):
            return self._draw_in_proportion(scale, state.time)
        glyph_sets = []
        if not (band and submerged and no_depth_chosen):  # else the band stands in for the top level
            seen = scale.sparser(1.7, 0.85, horizon=0.05) if submerged else scale
            glyph_sets = [
                self._draw(number, surface, seen, state) for number, surface in enumerate(self._surfaces)
            ]
        if band:
            seen = scale.sparser(2.1, 0.8, horizon=0.14) if view else scale
            seen = replace(seen, thickness=band.thickness * self.domain.frame.exaggeration)
            glyph_sets.append(self._draw(_BAND, band, seen, state))
        return glyph_sets

    def _screen_scale(self, view: View | None) -> ScreenScale:
        if view is None:  # a map of all the water, at one pixel to the spacing
            x0, x1, y0, y1 = self.domain.bounds
            spacing = self._spacing * self._stretch
            x, y, size = (x0 + x1) / 2, (y0 + y1) / 2, int(max(x1 - x0, y1 - y0) / spacing) + 2
            above = View((x, y, 1), (x, y, 0), (0, 1, 0), (size, size), parallel_scale=size * spacing / 2)
            return ScreenScale(above, 1.0)
        scale = ScreenScale(view, pixels_apart(view.size, self.settings.arrow_count))
        if not self.settings.arrow_count:
            denser = np.sqrt(_DENSITY[self.settings.arrow_style])
            coarsest = np.sqrt(self._statistics.wet_area / _FEWEST) * self._stretch
            scale = ScreenScale(view, scale.pixels / denser, coarsest / denser)
        sharing = np.sqrt(self._statistics.surfaces_with_data)  # surfaces lie over each other in the picture
        return scale.sparser(sharing, 1 / sharing, scale.horizon)

    def _draw(self, number: int, surface: DepthSurface, scale: ScreenScale, state: FrameState) -> Glyphs:
        style, time = self.settings.arrow_style, state.time
        if style == "still":
            fixed_spacing = self._still_spacing(surface, scale)
            alive = LiveArrows.still(self._seeds(number, surface, scale, fixed_spacing))
            return fitted_outlines(
                self.domain, surface, scale, self._arrows(alive, surface, scale, time, fixed_spacing), time
            )
        alive = self._lifetimes(number, surface, scale, state.speedup).at(time)
        x, y = self._in_scene(alive.x, alive.y)
        arrows = self._arrows(replace(alive, x=x, y=y), surface, scale, time)
        if style == "trails":
            return trails(
                self.domain,
                surface,
                scale,
                arrows,
                time,
                self._statistics.speed_p80,
                self._longest_lifetime / 2,
            )
        # Arrows that were made longer than their spacing are meant to overlap.
        room = _ROOM * arrows.length / max(self.settings.arrow_size * scale.fill, 1.0)
        arrows = arrows.decluttered(scale, room, _ROOM * LONGEST)
        return fitted_outlines(self.domain, surface, scale, arrows, time)

    def _draw_in_proportion(self, scale: ScreenScale, time: float) -> list[Glyphs]:
        """All surfaces share one spacing and one scale."""
        top, glyph_sets = self._surfaces[0], []
        spacing, z = self._still_spacing(top, scale), -top.depth * self.domain.frame.exaggeration
        lengths = arrow_scale(self.settings, spacing * scale.fill, self._statistics.speeds, z)
        for number, surface in enumerate(self._surfaces):
            alive = LiveArrows.still(
                staggered(
                    self._seeds(number, surface, scale, spacing), spacing * number / len(self._surfaces)
                )
            )
            arrows = in_proportion(self._arrows(alive, surface, scale, time, spacing), lengths)
            glyph_sets.append(uncut(fitted_outlines(self.domain, surface, scale, arrows, time), lengths))
        self.arrow_scale = lengths
        return glyph_sets

    def _on_surface(self, surface: DepthSurface, x: Floats, y: Floats) -> Floats:
        return np.array([x, y, -np.nan_to_num(surface.middle(x, y)) * self.domain.frame.exaggeration])

    def _still_spacing(self, surface: DepthSurface, scale: ScreenScale) -> float:
        """Still arrows have one spacing, which suits the middle of the picture. It zooms in steps."""
        x, y, _ = np.reshape(scale.view.focus, (3, 1))
        wanted = scale.measure(self._on_surface(surface, x, y)).spacing[0]
        return float(self._spacing * 2 ** (np.round(4 * np.log2(wanted / self._spacing)) / 4))

    def _seeds(
        self, number: int, surface: DepthSurface, scale: ScreenScale, fixed_spacing: float | None = None
    ) -> SeedPoints:
        """The seed points whose arrows may be in view: as the camera needs, or `fixed_spacing` apart.

        With that they are on a square lattice of the scene itself, and else in their own frame.
        """
        seeded, stretch = (self.domain, 1.0) if fixed_spacing else (self._seeded, self._stretch)

        def finest(x: Floats, y: Floats, side: float) -> Floats:
            points = self._on_surface(surface, *on_same_map(seeded.frame, self.domain.frame, x, y))
            side *= max(stretch**2, 1.0)
            _, spacing, presence = scale.measure(points, 0.71 * side)
            seen = scale.sees(points, (1 + _TRAVEL / 2) * side + scale.thickness / 2) & (presence > 0)
            return np.where(seen, fixed_spacing or spacing / (self._seeds_closer * stretch), np.inf)

        key = keys_for(np.uint64(self.settings.seed), np.array([number]))[0]
        most = 8 * max(self._count, _USUAL_COUNT)
        return seed_points_in(seeded.bounds, fixed_spacing or self._spacing, key, finest, most)

    def _lifetimes(
        self, number: int, surface: DepthSurface, scale: ScreenScale, speedup: float | None
    ) -> Lifetimes:
        """These depend on the view and not on the time, so they are kept while the camera stands still."""
        wanted = surface.depth, scale, speedup
        if self._last_lifetimes.get(number, (None,))[0] != wanted:
            seeds = self._seeds(number, surface, scale)
            spacing = scale.measure(self._on_surface(surface, *self._in_scene(seeds.x, seeds.y))).spacing
            size = 10 * (seeds.due * (self._seeds_closer * self._stretch) / spacing - 1)
            taken = np.flatnonzero(size > SMALLEST)
            seeds = SeedPoints._make(part[taken] for part in seeds)
            jitter = np.minimum(seeds.pitch, self._spacing) / 2
            self._last_lifetimes[number] = (
                wanted,
                Lifetimes(seeds, self._lifetime(2 * seeds.pitch, speedup), jitter, size[taken]),
            )
        return self._last_lifetimes[number][1]

    def _lifetime(self, spacing: Floats | float, speedup: float | None) -> Floats:
        return self._time_to_travel(np.minimum(spacing, _WIDEST * self._spacing), speedup)

    def _time_to_travel(self, spacing: Floats | float, speedup: float | None) -> Floats:
        """Short enough that arrows stay evenly spread, but drawn out if they would flicker."""
        lifetime = _TRAVEL * spacing / (self._statistics.speed_p80 * self.settings.arrow_pace)
        unhurried = (speedup or 0.0) * _LIFETIME_ON_SCREEN / 2
        return np.minimum(np.clip(unhurried, lifetime, 3 * lifetime), self._longest_lifetime)

    def _advected(
        self, alive: LiveArrows, surface: DepthSurface, time: float
    ) -> tuple[Floats, Floats, Floats]:
        """The longitude, latitude and depth to which the water has taken the arrows by now."""
        domain, pace, place_in_band = self.domain, self.settings.arrow_pace, uniform(alive.key, 2)
        lon, lat = domain.frame.to_lonlat(alive.x, alive.y)
        depth = surface.depths(alive.x, alive.y, place_in_band)
        if alive.lifetime.any():
            # An RK4 step that is two cells long still samples each cell.
            step = np.clip(
                2 * domain.cell / (self._statistics.speed_p80 * pace), alive.lifetime / 16, alive.lifetime / 2
            )
            stages = 3 if surface.follows_bed else 1  # the depth is looked up again after each
            times = time - np.outer(np.linspace(1, 0, stages + 1), (alive.lived - 0.5) * alive.lifetime)
            for start, end in pairwise(times):
                lon, lat, _ = domain.currents.carried(lon, lat, surface.level(depth), start, end, step, pace)
                if surface.is_uneven:
                    depth = surface.middle(*domain.frame.to_scene(lon, lat))
        return lon, lat, depth

    def _arrows(
        self,
        alive: LiveArrows,
        surface: DepthSurface,
        scale: ScreenScale,
        time: float,
        fixed_spacing: float | None = None,
    ) -> Arrows:
        """The arrows that are to be seen, where they are now, with the flow there."""
        domain, advected = self.domain, self._advected(alive, surface, time)
        domain.currents.preload(surface.level(advected[2]), time)

        def some(chunk: slice) -> Arrows:
            lon, lat, depth = (part[chunk] for part in advected)
            flow = domain.velocity(lon, lat, surface.level(depth), time)
            age = alive.lived[chunk] * alive.lifetime[chunk]
            arrows = Arrows.placed(
                domain.frame, alive.key[chunk], age, alive.size[chunk].copy(), lon, lat, depth, flow
            )
            return self._sized(arrows, surface, scale, fixed_spacing)

        return Arrows.joined(in_chunks(some, len(alive.key)))

    def _sized(
        self, arrows: Arrows, surface: DepthSurface, scale: ScreenScale, fixed_spacing: float | None
    ) -> Arrows:
        """Those in the water and large enough to see, with their lengths."""
        unit, _, presence = scale.measure(arrows.centre)
        unit = np.full(len(unit), 0.85 * fixed_spacing) if fixed_spacing else unit
        arrows.size *= presence * surface.presence(arrows.depth) * scale.clear_of_eye(arrows.centre, unit)
        if surface.thickness:
            arrows.size *= scale.clear_of_focus(arrows.centre)
        factor = scale.fill * self.settings.arrow_size
        arrows.length = unit * factor * relative_length(arrows.speed, self._statistics.speed_p80)
        return arrows.only(arrows.in_water(self.domain.dem) & (arrows.size > SMALLEST))

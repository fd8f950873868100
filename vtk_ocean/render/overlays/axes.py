"""Longitude and latitude round the data, a depth axis on the block's side, and the paper's white margins."""

from collections.abc import Iterable, Iterator

import numpy as np
from vtkmodules.vtkRenderingCore import vtkActor2D, vtkRenderer

from vtk_ocean.model.dem import Dem
from vtk_ocean.model.legend import round_step
from vtk_ocean.render.overlays.canvas import SMALL_TEXT
from vtk_ocean.render.overlays.graticule import Edge, Graticule, Tick, in_room
from vtk_ocean.render.overlays.overlay import DescribingOverlay
from vtk_ocean.render.overlays.projection import Projection
from vtk_ocean.render.overlays.subject import Subject, surface_z
from vtk_ocean.render.skirt import foot_of
from vtk_ocean.support.arrays import Floats

WHITE = (1.0, 1.0, 1.0)
_TICK, _SLACK = 6.0, 0.25  # points
_TICKS_APART = (105.0, 75.0)  # points, at least, for meridians and for parallels
_STRAIGHT_DOWN = -0.9998  # the z of the line of sight
_LEAST_TILT = 0.05  # its sine: a flatter view shows too little of a level to label it


class AxesLayer(DescribingOverlay):
    """Ticks stand on the data's rim or, where the picture cuts that off, on a frame at sea level."""

    def __init__(self, renderer: vtkRenderer, subject: Subject) -> None:
        flat = [prop for prop in renderer.GetViewProps() if isinstance(prop, vtkActor2D)]
        super().__init__(renderer)
        self._subject = subject
        for prop in flat:  # they go over the margins
            renderer.GetViewProps().RemoveItem(prop)
            renderer.GetViewProps().AddItem(prop)

    def draw(self) -> None:
        settings, extent, view = self.figure.settings, self._subject.extent, self.view()
        x0, x1, y0, y1 = self.figure.layout.room
        # A fitted camera puts the data's rim on the room's very edge, which must not count as cutting it.
        room = x0 - _SLACK, x1 + _SLACK, y0 - _SLACK, y1 + _SLACK
        projection = Projection(view, self.width, room, self.figure.surfaces)
        if settings.is_paper:
            self._draw_margins()
        if extent is None or not settings.has_ticks:
            return
        x0, x1, y0, y1 = extent.bounds
        corners = np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1)])
        is_plan = view.basis[2, 2] < _STRAIGHT_DOWN
        if view.parallel_scale and is_plan:
            corners = _upright_box(corners, projection)
        if not is_plan and self._subject.dem is not None:
            self._draw_depth_axis(corners, self._subject.dem, projection)
        is_above = view.basis[2, 2] < -_LEAST_TILT if view.parallel_scale else view.eye[2] > 0
        if is_above and len(border := in_room(corners, 0.0, projection)) > 2:
            self._draw_coordinates(corners, border, projection, is_plan)

    def _draw_margins(self) -> None:
        x0, x1, y0, y1 = self.figure.layout.room
        for x, width in ((0.0, x0), (x1, self.width - x1)):
            self.box(x, 0, width, self.height, WHITE)
        for y, height in ((0.0, y0), (y1, self.height - y1)):
            self.box(0, y, self.width, height, WHITE)

    def _draw_coordinates(
        self, corners: Floats, border: list[Edge], projection: Projection, is_plan: bool
    ) -> None:
        dem, settings = self._subject.dem, self.figure.settings
        spans = np.ptp(projection.on_canvas([(*edge.start, 0) for edge in border]), axis=0)
        counts = np.clip((spans if is_plan else spans.max()) / np.array(_TICKS_APART), 5, 8)
        graticule = Graticule(self._subject.frame, border, counts)
        if settings.graticule == "lines":
            self._draw_lines(graticule, border, projection, None if is_plan else dem)
        for edge in border:
            self._draw_rim(edge, projection, None if is_plan or edge.is_cut else dem)
        ticks = [
            tick
            for edge, z in self._ticked(corners, border, projection, is_plan)
            for tick in graticule.ticks(edge, z, projection, None if is_plan or edge.is_cut or z else dem)
        ]
        self._write_labels(sorted(ticks, key=lambda tick: -round(tick.steepness, 1)))

    def _ticked(
        self, corners: Floats, border: list[Edge], projection: Projection, is_plan: bool
    ) -> Iterator[tuple[Edge, float]]:
        """The edges with ticks, and their levels: a frame's bottom and left, a block's front and sides."""
        dem = self._subject.dem
        has_walls = self.figure.settings.is_paper and dem is not None and not is_plan

        def outward(edge: Edge, z: float) -> tuple[float, float]:
            across, up = np.diff(projection.on_canvas([(*edge.start, z), (*edge.end, z)]), axis=0)[0]
            return up, -across

        def faces_the_eye(edge: Edge) -> bool:
            view, (east, north) = projection.view, edge.end - edge.start
            to_eye = -view.basis[2, :2] if view.parallel_scale else view.eye[:2] - edge.start
            return bool(to_eye @ (north, -east) > 0)

        for edge in border:
            right, up = outward(edge, 0.0)
            if is_plan or edge.is_cut:
                if right + up < 0:
                    yield edge, 0.0
            elif not has_walls if faces_the_eye(edge) else up < 1.5 * abs(right):
                yield edge, 0.0
        if has_walls and dem is not None:
            foot = foot_of(dem)
            yield from (
                (edge, foot)
                for edge in in_room(corners, foot, projection)
                if not edge.is_cut and faces_the_eye(edge)
            )

    def _draw_rim(self, edge: Edge, projection: Projection, dem: Dem | None) -> None:
        """At sea level, where no land hides it."""
        if dem is None:
            self.lines(projection.on_canvas([(*edge.start, 0), (*edge.end, 0)]))
        else:
            line = np.linspace((*edge.start, 0), (*edge.end, 0), 129)
            self.lines(projection.visible_lines(line, dem)[0], 0.8, (*self.theme.ink, 0.6))

    def _draw_lines(
        self, graticule: Graticule, border: list[Edge], projection: Projection, dem: Dem | None
    ) -> None:
        x, y = graticule.lines().T
        sides = np.array([(a[1] - b[1], b[0] - a[0], 0, a[0] * b[1] - a[1] * b[0]) for a, b, _ in border])
        within = projection.narrowed(sides)
        line = np.c_[x, y, surface_z(dem, x, y)]
        line[within.on_section(line)] = np.nan  # there it would pass for a contour
        seen, _ = within.visible_lines(line, dem)
        self.lines(seen, 0.8, (*self.theme.ink, 0.4))

    def _draw_depth_axis(self, corners: Floats, dem: Dem, projection: Projection) -> None:
        """On the corner that is furthest to the left, or failing that to the right."""
        deepest, exaggeration = -dem.height_range[0], dem.frame.exaggeration
        tops, feet = (np.c_[corners, np.full(4, z)] for z in (0.0, foot_of(dem)))
        across = projection.on_canvas(tops)[:, 0]
        shown = projection.in_room(tops) & projection.in_room(feet)
        if not deepest > 0 or not np.isfinite(across).all():
            return
        if self.figure.settings.is_paper:  # the corners of the clear water
            for top, foot in zip(tops, feet, strict=True):
                seen, _ = projection.visible_lines(np.linspace(top, foot, 33), dem)
                self.lines(seen, 0.8, (*self.theme.ink, 0.6))
        ends = [(int(across.argmin()), -1.0), (int(across.argmax()), 1.0)]
        for corner, side in [(corner, side) for corner, side in ends if shown[corner]][:1]:
            top, bottom = projection.on_canvas([tops[corner], (*corners[corner], -deepest * exaggeration)])
            step = round_step(deepest * (SMALL_TEXT + 5) / max(abs(top[1] - bottom[1]), SMALL_TEXT + 5))
            step = max(step, round_step(deepest / 6))
            depths = np.arange(0, deepest * (1 + 1e-9), step)
            places = projection.on_canvas([(*corners[corner], -depth * exaggeration) for depth in depths])
            outward = np.array([side, 0.0])
            self.lines([(top, bottom)])
            ticks = zip(places, depths, strict=True)
            self._write_labels(Tick(place, outward, f"{depth:g} m", 1.0) for place, depth in ticks)

    def _write_labels(self, ticks: Iterable[Tick]) -> None:
        for tick in ticks:
            size = np.array(self.label_size(tick.label))
            clearance = np.abs(tick.outward) @ size / 2  # so that the label's box is all outside the edge
            x, y = tick.place + (_TICK + 1 + clearance) * tick.outward
            if self.figure.claim(x, y, size[0] + 2, size[1], self.figure.layout.clear):
                self.lines([(tick.place, tick.place + _TICK * tick.outward)])
                self.label(tick.label, x, y)


def _upright_box(corners: Floats, projection: Projection) -> Floats:
    """The scene's x and y of the rectangle that frames some corners in a map."""
    places = projection.on_canvas(np.c_[corners, np.zeros(len(corners))])
    (x0, y0), (x1, y1) = places.min(axis=0), places.max(axis=0)
    return projection.on_level(np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1)]), 0.0)

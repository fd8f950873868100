"""Markers, lines and polygons with their labels."""

from collections.abc import Iterable

import numpy as np
from vtkmodules.vtkRenderingCore import vtkRenderer

from vtk_ocean.model.drawn_dem import DrawnDem
from vtk_ocean.model.markers import Markers
from vtk_ocean.render.overlays.canvas import Colour
from vtk_ocean.render.overlays.overlay import DescribingOverlay
from vtk_ocean.render.overlays.projection import Projection
from vtk_ocean.render.overlays.subject import Subject
from vtk_ocean.support.arrays import Floats

MARKER_COLOUR = (0.86, 0.1, 0.16)
_CASING = (1.0, 1.0, 1.0)
_RADIUS, _LINE_WIDTH = 4.0, 1.8
_HIDDEN = 0.35  # the opacity of what lies behind the ground
_MOST_LABELS = 300
_SIDES = np.array([(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)])  # best first


class MarkerLayer(DescribingOverlay):
    """They keep their size at any distance, and are faint where the ground or a field hides them."""

    def __init__(self, renderer: vtkRenderer, subject: Subject) -> None:
        super().__init__(renderer)
        self.markers: list[Markers] = []
        self._subject = subject
        self._placed: tuple[object, list[Floats]] = (None, [])

    def extend(self, markers: Iterable[Markers]) -> None:
        markers = list(markers)
        for each in markers:
            each.in_scene(self._subject.frame, self._subject.dem)  # what cannot be placed is refused now
        self.markers += markers

    def in_scene(self) -> list[tuple[Markers, Floats]]:
        frame, dem = self._subject.frame, self._subject.dem
        if self._placed[0] != (
            key := (frame, dem, list(self.markers), isinstance(dem, DrawnDem) and self.view())
        ):
            self._placed = key, [each.in_scene(frame, dem) for each in self.markers]
        return list(zip(self.markers, self._placed[1], strict=True))

    def draw(self) -> None:
        whole = 0.0, self.width, 0.0, self.height
        room = self.figure.layout.room if self.figure.settings.is_paper else whole
        projection = Projection(self.view(), self.width, room, self.figure.surfaces)
        labels: list[tuple[str, Floats]] = []
        for markers, points in sorted(self.in_scene(), key=lambda pair: pair[0].shape == "points"):
            colour, shown = markers.colour or MARKER_COLOUR, np.flatnonzero(projection.in_room(points))
            if markers.shape == "points":
                self._draw_points(points[shown], colour, projection)
                labels = [(markers.labels[number], points[number]) for number in shown] + labels
            else:
                self._draw_line(points, colour, projection)
                labels += [(markers.labels[0], points[number]) for number in shown[len(shown) // 2 :][:1]]
        for text, point in [label for label in labels if label[0]][:_MOST_LABELS]:
            self._write_label(text, projection.on_canvas(point))

    def _draw_points(self, points: Floats, colour: Colour, projection: Projection) -> None:
        """One under water hangs from the surface by a line, which shows where it is in an oblique view."""
        sunk = points[points[:, 2] < 0]
        stems = np.stack([sunk, sunk * (1, 1, 0)], axis=1)
        is_behind = projection.hidden(stems.mean(axis=1), self._subject.dem)
        self.lines(projection.clipped(stems[is_behind]), 1.0, (*colour, _HIDDEN))
        self.lines(projection.clipped(stems[~is_behind]), 1.0, colour)
        hidden = projection.hidden(points, self._subject.dem)
        for (x, y), opacity in zip(projection.on_canvas(points), np.where(hidden, _HIDDEN, 1), strict=True):
            self.disc(x, y, _RADIUS + 1.5, (*_CASING, opacity))
            self.disc(x, y, _RADIUS, (*colour, opacity))
            if len(self.figure.labelled) < _MOST_LABELS:
                self.figure.labelled.append((x - _RADIUS, x + _RADIUS, y - _RADIUS, y + _RADIUS))

    def _draw_line(self, points: Floats, colour: Colour, projection: Projection) -> None:
        seen, hidden = projection.visible_lines(points, self._subject.dem)
        self.lines(hidden, _LINE_WIDTH, (*colour, _HIDDEN))
        self.lines(seen, _LINE_WIDTH + 1.6, _CASING)
        self.lines(seen, _LINE_WIDTH, colour)

    def _write_label(self, text: str, place: Floats) -> None:
        """On the first side where it covers no other label, or nowhere."""
        width, height = self.label_size(text)
        for x, y in place + _SIDES * (np.array([width, height]) / 2 + _RADIUS + 3):
            if self.figure.claim(x, y, width, height, self.figure.layout.clear):
                self.label(text, x, y)
                return

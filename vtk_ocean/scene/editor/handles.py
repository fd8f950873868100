"""What the route editor draws: a numbered handle on a stalk for each waypoint, and a line of status."""

import textwrap
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkRenderingCore import vtkRenderer

from vtk_ocean.errors import as_flag, respelt
from vtk_ocean.render.overlays.canvas import INK, PADDING
from vtk_ocean.render.overlays.overlay import OverlayLayer
from vtk_ocean.scene.editor.editable_route import EditableRoute
from vtk_ocean.scene.picking import pixels_of
from vtk_ocean.support.arrays import Floats

RADIUS = 9.0  # points
DEPTH_COLOUR, ALTITUDE_COLOUR = (0.1, 0.45, 0.9), (0.85, 0.42, 0.05)
CHOSEN, REFUSED, BAD_PLACE = (1.0, 0.9, 0.2), (1.0, 0.55, 0.5), (0.85, 0.1, 0.1)
_STATUS_BOTTOM, _LINE = 112.0, 18.0  # points: above the vehicle's display
_MOST_HANDLES = 300  # in view; beyond that only every few are drawn, until the camera comes closer
_CIRCLE = np.array([(np.cos(angle), np.sin(angle)) for angle in np.arange(20) * np.pi / 10])


class RouteHandles(OverlayLayer):
    """Drawn over the scene and at one size, so that no waypoint is ever hidden or too small to take."""

    def __init__(self, renderer: vtkRenderer, editable: EditableRoute) -> None:
        super().__init__(renderer)
        self._editable = editable
        self.message = ""  # shown in place of the route's summary
        self.is_captioned = True  # a page says these things itself

    def handle_at(self, position: tuple[int, int]) -> int | None:
        """The waypoint at a pixel of the window."""
        away = np.linalg.norm(pixels_of(self.renderer, self._editable.heads_and_feet()[0]) - position, axis=1)
        return int(np.nanargmin(away)) if (away <= (RADIUS + 3) * self.point).any() else None

    def leg_end_at(self, position: tuple[int, int], slop: float) -> int | None:
        """The waypoint at the end of the leg whose line, smoothed or straight, is at a pixel."""
        lines = [(self._editable.heads_and_feet()[0], list(range(len(self._editable.points))))]
        if (route := self._editable.route) is not None:
            path = vtk_to_numpy(self._editable.path().GetPoints().GetData())
            lines.append((path, [point.row for point in route.key_points]))
        for points, key_rows in lines:
            pixels = pixels_of(self.renderer, points) - position
            starts, steps = pixels[:-1], np.diff(pixels, axis=0)
            share = -(starts * steps).sum(axis=1) / np.maximum((steps**2).sum(axis=1), 1e-12)
            away = np.linalg.norm(starts + np.clip(share, 0, 1)[:, None] * steps, axis=1)
            if (away <= slop).any():
                return int(np.searchsorted(key_rows, np.nanargmin(away), side="right"))
        return None

    def draw(self) -> None:
        editable, corner = self._editable, self.renderer.GetOrigin()
        heads, feet = (
            (pixels_of(self.renderer, at) - corner) / self.point for at in editable.heads_and_feet()
        )
        in_view = np.flatnonzero(((heads >= 0) & (heads <= (self.width, self.height))).all(axis=1))
        shown = in_view[:: 1 + len(in_view) // _MOST_HANDLES].tolist()
        for index in shown:
            self._stroke(heads[index], feet[index], (*INK, 0.8))
            self._stroke(
                heads[index], heads[max(index - 1, 0)], REFUSED if editable.refusal else (*INK, 0.35)
            )
        for index in shown:
            colour = ALTITUDE_COLOUR if editable.points[index].depth is None else DEPTH_COLOUR
            self.polygon(heads[index] + (RADIUS + 2) * _CIRCLE, CHOSEN if index == editable.chosen else INK)
            self.polygon(heads[index] + RADIUS * _CIRCLE, colour)
            self.text(str(index + 1), *heads[index], align="centre", size=11, bold=True)
        if editable.bad_place is not None:
            self._cross(pixels_of(self.renderer, editable.on_ground(*editable.bad_place))[0] - corner)
        if self.is_captioned:
            said = self.message or ("" if editable.refusal else editable.summary())
            self._say([(said, INK), (respelt(editable.refusal, as_flag), REFUSED)])

    def _cross(self, pixel: Floats) -> None:
        if np.isfinite(middle := pixel / self.point).all():
            self.disc(middle[0], middle[1], RADIUS + 3, INK)
            self.disc(middle[0], middle[1], RADIUS + 1, BAD_PLACE)
            self.lines(middle + 5 * np.array([(-1, -1), (1, 1), (-1, 1), (1, -1)]), 2.5, (1, 1, 1))

    def _stroke(self, start: Floats, end: Floats, colour: ArrayLike) -> None:
        along = end - start
        if (length := np.hypot(*along)) > 0:
            aside = 0.7 * np.array([along[1], -along[0]]) / length
            self.polygon([start - aside, start + aside, end + aside, end - aside], colour)

    def _say(self, texts: Sequence[tuple[str, Sequence[float]]]) -> None:
        wrap = textwrap.TextWrapper(
            90, break_long_words=False, break_on_hyphens=False
        ).wrap  # paths stay whole
        if lines := [(line, colour) for text, colour in texts for line in wrap(text)]:
            width = max(self.text_width(line) for line, _ in lines) + 2 * PADDING
            self.panel((self.width - width) / 2, _STATUS_BOTTOM, width, _LINE * len(lines) + PADDING)
            for row, (line, colour) in enumerate(reversed(lines)):
                y = _STATUS_BOTTOM + PADDING / 2 + _LINE * (row + 0.5)
                self.text(line, self.width / 2, y, align="centre", colour=colour)

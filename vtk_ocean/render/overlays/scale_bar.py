"""The scale bar, with a north arrow and the exaggeration."""

from dataclasses import dataclass

import numpy as np

from vtk_ocean.convert.datasets import frame_of
from vtk_ocean.geo.frame import Frame
from vtk_ocean.geo.view import View
from vtk_ocean.model.legend import round_step
from vtk_ocean.render.overlays.canvas import FAINT_INK, INK, PADDING, SMALL_TEXT, Canvas
from vtk_ocean.render.overlays.cards import LYING_HEIGHT
from vtk_ocean.render.overlays.layout import Card, CardShape, Role, Size
from vtk_ocean.render.overlays.overlay import DescribingOverlay
from vtk_ocean.support.arrays import Floats

_LONGEST_SCALE_BAR = 112.0
_NEEDLE = 12.0
_NEEDLE_ROOM = 3 * _NEEDLE + PADDING


class ScaleLayer(DescribingOverlay):
    """A north arrow, a scale bar and the exaggeration, in the frame of its first subject.

    The bar is a true distance across the picture's centre, at sea level. It is left out where the camera does
    not look down on the sea, and the arrow where the data has no place on Earth.
    """

    _frame = Frame()

    def cards(self) -> list[Card]:
        return [_ScaleCard(self)]

    @property
    def frame(self) -> Frame:
        algorithm = next(iter(self.subjects.values())).algorithm
        algorithm.Update()
        if (frame := frame_of(algorithm.GetOutputDataObject(0))) != self._frame:
            self._frame = frame  # an equal one would have to set up its map projection again
        return self._frame


@dataclass(eq=False)
class _ScaleCard(Card):
    layer: ScaleLayer
    role: Role = "scale"

    def size(self, canvas: Canvas, shape: CardShape) -> Size:
        """The most that it takes, so that the layout holds still while the camera moves."""
        return _NEEDLE_ROOM + _LONGEST_SCALE_BAR + 2 * PADDING, LYING_HEIGHT

    def draw(self, canvas: Canvas, x: float, y: float, shape: CardShape) -> None:
        frame, view = self.layer.frame, self.layer.view()
        centre = centre_on_sea(view)
        place = view.eye if centre is None else centre
        jacobian = frame.jacobian(*place[:2])
        placed = bool(np.isfinite(jacobian).all())
        note, label, length = f"Vertical ×{_spelt(frame.exaggeration)}", "", 0.0
        if placed and centre is not None:
            label, length = _bar(view, centre, jacobian, canvas.point / canvas.tiles)
        has_needle = placed and frame.crs is not None and _is_on_earth(frame, place)

        left, middle = x + PADDING + _NEEDLE_ROOM * has_needle, y + LYING_HEIGHT / 2
        width = max(length, *(canvas.text_width(text, SMALL_TEXT) for text in (note, label)))
        canvas.panel(x, y, left + width + PADDING - x, LYING_HEIGHT)
        if has_needle:
            pivot = np.array([x + PADDING / 2 + 1.8 * _NEEDLE, middle])
            _draw_needle(canvas, pivot, _on_screen(view, jacobian[:, 1]))
        if label:
            canvas.text(label, left, middle + 15, size=SMALL_TEXT)
            canvas.box(left, middle - 3, length, 2, INK)
            for end in (left, left + length - 1.5):
                canvas.box(end, middle - 3, 1.5, 7, INK)
        canvas.text(note, left, middle - 16 if label else middle, size=SMALL_TEXT, colour=FAINT_INK)


def _bar(view: View, centre: Floats, jacobian: Floats, point: float) -> tuple[str, float]:
    """The label, and the length in points of `point` pixels."""
    right, _, forward = view.basis
    ahead = 1.0 if view.parallel_scale else float((centre - view.eye) @ forward)
    true_per_scene = np.linalg.norm(np.linalg.solve(jacobian, right[:2]))
    metres_per_point = true_per_scene * ahead / view.focal_length * point
    if not metres_per_point > 0:
        return "", 0.0
    metres = round_step(metres_per_point * _LONGEST_SCALE_BAR / 2.5)
    label = f"{metres / 1000:g} km" if metres >= 1000 else f"{metres:g} m"
    return f"{label} at centre", float(metres / metres_per_point)


def _draw_needle(canvas: Canvas, middle: Floats, north: Floats) -> None:
    side = np.array([north[1], -north[0]])
    tip, notch = middle + 0.55 * _NEEDLE * north, middle - 0.95 * _NEEDLE * north
    for sign, colour in ((-1, INK), (1, (0.55, 0.66, 0.76))):
        canvas.polygon([tip, notch, middle + _NEEDLE * (0.55 * sign * side - 1.4 * north)], colour)
    x, y = middle + 1.2 * _NEEDLE * north
    canvas.text("N", x, y, align="centre", size=SMALL_TEXT, bold=True)


def centre_on_sea(view: View) -> Floats | None:
    """Where the picture's centre meets sea level, seen from above."""
    forward = view.basis[2]
    if view.eye[2] <= 0 or forward[2] > -0.05:
        return None
    return np.asarray(view.eye - forward * view.eye[2] / forward[2])


def _is_on_earth(frame: Frame, point: Floats | tuple[float, ...]) -> bool:
    return bool(abs(frame.to_lonlat(point[0], point[1])[1]) < 90)


def _on_screen(view: View, direction: Floats) -> Floats:
    """A level direction as a compass shows it, with straight ahead up."""
    _, up, forward = view.basis
    ahead = (forward - np.sign(forward[2]) * up)[:2]
    turned = np.array([direction @ (ahead[1], -ahead[0]), direction @ ahead])
    return np.asarray(turned / np.hypot(*turned))


def _spelt(exaggeration: float) -> str:
    """One that changes along a tour has endless digits, which would only flicker."""
    is_short = float(text := f"{exaggeration:.4g}") == exaggeration
    return text if is_short else f"{float(f'{exaggeration:.2g}'):g} (about)"

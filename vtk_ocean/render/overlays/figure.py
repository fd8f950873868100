"""What the layers of one renderer share as a figure: its style, and the layout of its overlays."""

from typing import Any
from weakref import WeakKeyDictionary, ref

from vtkmodules.vtkRenderingCore import vtkRenderer

from vtk_ocean.geo.regions import Bounds
from vtk_ocean.geo.view import point_size
from vtk_ocean.render.overlays.canvas import PAPER, SCENIC, Canvas, Theme
from vtk_ocean.render.overlays.dive import SMALL_PICTURE, brief
from vtk_ocean.render.overlays.layout import Card, Layout, arranged
from vtk_ocean.settings.figure import FigureSettings


class Figure:
    def __init__(self, renderer: vtkRenderer) -> None:
        self._renderer = ref(renderer)
        self.settings = FigureSettings()
        self.overlays: list[Any] = []  # each `OverlayLayer` lists itself
        self.surfaces: list[Any] = []  # and so does each `FieldLayer`, which may hide what they mark
        self.paints_overlays = True  # off while they are wanted as vectors
        self.labelled: list[Bounds] = []  # what this frame's labels cover, in the layout's points
        self._cards: dict[int, list[Card]] = {}
        self._layout: Layout | None = None

    @property
    def theme(self) -> Theme:
        return PAPER if self.settings.is_paper else SCENIC

    @property
    def point(self) -> float:
        """The window's pixels to a point."""
        return point_size(*self._pixels) * self.settings.text_size

    @property
    def is_small_dive(self) -> bool:
        """Whether the camera rides a vehicle in a picture so small that the usual displays would crowd it."""
        is_riding = any(overlay.camera_depth is not None for overlay in self.overlays if overlay.visible)
        return is_riding and self._pixels[0] / self.point < SMALL_PICTURE

    @property
    def layout(self) -> Layout:
        """That of the present frame."""
        if self._layout is None:
            shown = [overlay for overlay in self.overlays if overlay.visible]
            self._cards = {id(overlay): overlay.cards() for overlay in shown}
            if self.is_small_dive:
                self._cards = {key: brief(cards) for key, cards in self._cards.items()}
            cards = [card for each in self._cards.values() for card in each]
            canvas, (width, height) = Canvas(), self._pixels
            canvas.point = point = self.point
            footer = max((overlay.footer for overlay in shown), default=0.0)
            self._layout = arranged(cards, canvas, (width / point, height / point), footer, self.settings)
        return self._layout

    def cards_of(self, overlay: object) -> list[Card]:
        """Its cards in the present layout."""
        return self._cards.get(id(overlay), [])

    def is_covered(self, pixel: tuple[int, int]) -> bool:
        """Whether a legend or another panel hides the scene at a pixel of the window."""
        return any(overlay.covers(pixel) for overlay in self.overlays)

    def room(self) -> Bounds:
        """Where the data should be, from 0 to 1 across and up the picture."""
        self.begin_frame()
        return self.layout.shares

    def begin_frame(self) -> None:
        self._layout, self._cards, self.labelled = None, {}, []

    def claim(self, x: float, y: float, width: float, height: float, within: Bounds) -> bool:
        """Take a box about this centre for a label, unless it would leave its bounds or touch another."""
        box = x0, x1, y0, y1 = x - width / 2, x + width / 2, y - height / 2, y + height / 2
        is_free = within[0] <= x0 and x1 <= within[1] and within[2] <= y0 and y1 <= within[3]
        if is_free and not any(x0 < b[1] and b[0] < x1 and y0 < b[3] and b[2] < y1 for b in self.labelled):
            self.labelled.append(box)
            return True
        return False

    @property
    def _pixels(self) -> tuple[int, int]:
        renderer: Any = self._renderer()
        tiles, (width, height) = max(renderer.GetRenderWindow().GetTileScale()), renderer.GetSize()
        return max(width // tiles, 1), max(height // tiles, 1)


_FIGURES: WeakKeyDictionary[vtkRenderer, Figure] = WeakKeyDictionary()


def figure_of(renderer: vtkRenderer) -> Figure:
    if renderer not in _FIGURES:
        _FIGURES[renderer] = Figure(renderer)
    return _FIGURES[renderer]

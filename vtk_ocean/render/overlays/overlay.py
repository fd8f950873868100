"""A layer that draws flat over the scene."""

from typing import Any

import numpy as np
import vtkmodules.vtkRenderingOpenGL2  # noqa: F401 (the class that draws 2D props)
from vtkmodules.vtkCommonDataModel import vtkPolyData
from vtkmodules.vtkRenderingCore import vtkActor2D, vtkPolyDataMapper2D, vtkRenderer, vtkTextActor

from vtk_ocean.algorithms.base import OceanAlgorithm
from vtk_ocean.convert.datasets import cells_of, named_array, points_of
from vtk_ocean.render.layer import Layer, Stage
from vtk_ocean.render.overlays.canvas import (
    FAINT_INK,
    INK,
    MARGIN,
    PADDING,
    PANEL,
    SMALL_TEXT,
    TEXT,
    Canvas,
    Text,
)
from vtk_ocean.render.overlays.figure import figure_of
from vtk_ocean.render.overlays.fonts import style_text, verbatim
from vtk_ocean.render.overlays.layout import Card
from vtk_ocean.render.overlays.triangles import triangles_of

__all__ = [
    "FAINT_INK",
    "INK",
    "MARGIN",
    "PADDING",
    "PANEL",
    "SMALL_TEXT",
    "TEXT",
    "DescribingOverlay",
    "OverlayLayer",
]

_JUSTIFICATION = {"left": 0, "centre": 1, "right": 2}


class OverlayLayer(Layer, Canvas):
    """A subclass overrides `draw`, which is called before each frame and says all that is to be seen.

    It draws as on any `Canvas`, up to `width` and `height`: at least 800 x 450 in a picture of 640 x 360.
    """

    stage = Stage.OVERLAYS  # at which it draws

    def __init__(self, renderer: vtkRenderer, algorithm: OceanAlgorithm[Any] | None = None) -> None:
        Layer.__init__(self, renderer, algorithm)
        Canvas.__init__(self)
        self.width, self.height = 1280.0, 720.0
        self.figure = figure_of(renderer)
        self.figure.overlays.append(self)
        self._panels: list[tuple[float, float, float, float]] = []
        self._labels: list[vtkTextActor] = []
        self._shapes = vtkPolyData()
        mapper = vtkPolyDataMapper2D()
        mapper.SetInputData(self._shapes)
        actor = vtkActor2D()
        actor.SetMapper(mapper)
        actor.PickableOff()
        self.add(actor)
        self.before_frame(Stage.GEOMETRY, self.figure.begin_frame)
        self.before_frame(self.stage, self._redraw)

    def draw(self) -> None:
        raise NotImplementedError

    def cards(self) -> list[Card]:
        """Its panels, for the figure to place clear of each other and of the data."""
        return []

    @property
    def footer(self) -> float:
        """Points at the picture's foot that it draws in by itself, and which the data should leave free."""
        return 0.0

    @property
    def texts(self) -> list[str]:
        """What the last frame said."""
        return [mark.text for mark in self.marks if isinstance(mark, Text)]

    def panel(self, x: float, y: float, width: float, height: float) -> None:
        super().panel(x, y, width, height)
        self._panels.append((x, y, width, height))

    def covers(self, pixel: tuple[int, int]) -> bool:
        """Whether one of its panels hid the scene at a pixel of the window, in the last frame."""
        across, up = np.subtract(pixel, self.renderer.GetOrigin()) / self.point
        return self.visible and any(0 <= across - x <= w and 0 <= up - y <= h for x, y, w, h in self._panels)

    def remove(self) -> None:
        super().remove()
        self.figure.overlays = [overlay for overlay in self.figure.overlays if overlay is not self]
        self.figure.begin_frame()  # its cards refer to it

    def _shrink(self) -> float:
        return 1.0

    def _redraw(self) -> None:
        self.tiles = max(self.renderer.GetRenderWindow().GetTileScale())
        self.point = self.figure.point * self._shrink() * self.tiles
        self.width, self.height = (side / self.point for side in self.renderer.GetSize())
        self.theme, self.marks, self._panels = self.figure.theme, [], []
        self.draw()
        marks = self.marks if self.figure.paints_overlays else []
        self._write([mark for mark in marks if isinstance(mark, Text)])
        rows = triangles_of([mark for mark in marks if not isinstance(mark, Text)], self.point)
        self._shapes.SetPoints(points_of(np.c_[rows[:, :2], np.zeros(len(rows))].astype(np.float32)))
        self._shapes.SetPolys(cells_of(np.arange(len(rows)).reshape(-1, 3)))
        colours = np.round(rows[:, 2:] * 255).astype(np.uint8)
        self._shapes.GetPointData().SetScalars(named_array("colours", colours))

    def _write(self, texts: list[Text]) -> None:
        while len(self._labels) < len(texts):
            self._labels.append(vtkTextActor())
            self._labels[-1].PickableOff()
            self.add(self._labels[-1])
        for number, label in enumerate(self._labels):
            label.SetVisibility(number < len(texts))
        for text, label in zip(texts, self._labels, strict=False):
            label.SetInput(verbatim(text.text))
            label.SetPosition(round(text.x * self.point), round(text.y * self.point))
            style = label.GetTextProperty()
            style_text(
                style, self.font_pixels(text.size), self.renderer.GetRenderWindow().GetDPI(), text.bold
            )
            style.SetColor(*text.colour[:3])
            style.SetOrientation(text.angle)
            style.SetJustification(_JUSTIFICATION[text.align])
            style.SetVerticalJustificationToCentered()


class DescribingOverlay(OverlayLayer):
    """An overlay that follows the figure's layout. `subjects` are the layers that it describes, by name."""

    def __init__(self, renderer: vtkRenderer, **subjects: Any) -> None:
        super().__init__(renderer)
        self.subjects = subjects

    def draw(self) -> None:
        layout = self.figure.layout
        for card in self.figure.cards_of(self):
            card.draw(self, *layout.corners[card], layout.shape)

    def _shrink(self) -> float:
        return self.figure.layout.shrink

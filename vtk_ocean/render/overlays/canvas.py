"""Flat shapes, lines and text as plain numbers. VTK paints them, and so do the writers of PDF and HTML.

Lengths are in points from the bottom left corner. A point is a pixel of a 1280 x 720 picture.
"""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from vtk_ocean.render.overlays.fonts import text_pixels
from vtk_ocean.support.arrays import Floats

# These three are the scenic style's. A canvas paints in their place those of its own theme.
INK = (1.0, 1.0, 1.0)
FAINT_INK = (0.76, 0.84, 0.9)
PANEL = (0.03, 0.08, 0.15, 0.8)

TEXT = 13.0
SMALL_TEXT = 12.0
LINE = 16.0  # from one line of text to the next
MARGIN = 14.0  # between a panel and the picture's edge
PADDING = 10.0  # inside a panel
_CORNER = 6.0

Align = Literal["left", "centre", "right"]
Colour = Sequence[float]


class Theme(NamedTuple):
    ink: Colour
    faint_ink: Colour
    panel: Colour


SCENIC = Theme(INK, FAINT_INK, PANEL)
PAPER = Theme((0.07, 0.08, 0.1), (0.27, 0.3, 0.34), (1.0, 1.0, 1.0, 0.85))


class Shape(NamedTuple):
    corners: Floats  # (n, 2), all in sight of the first
    colours: Floats  # (n, 4)


class Ramp(NamedTuple):
    """A rectangle of colours that blend, evenly spaced from its bottom, or from its left if it lies."""

    box: tuple[float, float, float, float]  # x0, x1, y0, y1
    colours: Floats
    is_lying: bool


class Lines(NamedTuple):
    segments: Floats  # (n, 2 ends, 2)
    width: float
    colour: Floats


class Text(NamedTuple):
    text: str
    x: float
    y: float  # of its middle
    align: Align
    size: float
    colour: Floats
    bold: bool
    angle: float  # degrees anticlockwise


Mark = Shape | Ramp | Lines | Text


class Canvas:
    """Collects `marks`. Colours are RGB or RGBA, from 0 to 1. Text is painted last, and the rest in order."""

    def __init__(self, theme: Theme = SCENIC) -> None:
        self.theme = theme
        self.point = 1.0  # in pixels
        self.tiles = 1  # a large screenshot has this many pixels for each of the window's
        self.marks: list[Mark] = []

    def polygon(self, corners: ArrayLike, colours: ArrayLike) -> None:
        """A shape that is all in sight of its first corner, in one colour or in one for each corner."""
        xy = np.asarray(corners, float)
        self.marks.append(Shape(xy, self._rgba(colours) * np.ones((len(xy), 1))))

    def bars(self, edges: Floats, lows: ArrayLike, highs: ArrayLike, colour: Colour) -> None:
        """Upright rectangles side by side, between `edges` along x."""
        x = np.column_stack([edges[:-1], edges[1:], edges[1:], edges[:-1]])
        y = np.column_stack(np.broadcast_arrays(lows, lows, highs, highs))
        colours = np.tile(self._rgba(colour), (4, 1))
        self.marks += [Shape(corners, colours) for corners in np.dstack([x, y])]

    def box(self, x: float, y: float, width: float, height: float, colours: ArrayLike) -> None:
        """A rectangle on whole pixels. Four colours go anticlockwise from its bottom left corner."""
        x0, x1, y0, y1 = self._on_pixels(x, y, width, height)
        self.polygon([(x0, y0), (x1, y0), (x1, y1), (x0, y1)], colours)

    def ramp(self, x: float, y: float, width: float, height: float, colours: Floats) -> None:
        """A colour bar on whole pixels, which runs along its longer side."""
        self.marks.append(Ramp(self._on_pixels(x, y, width, height), self._rgba(colours), width > height))

    def disc(self, x: float, y: float, radius: float, colour: Colour) -> None:
        self.polygon((x, y) + radius * _CIRCLE, colour)

    def lines(self, segments: ArrayLike, width: float = 1.0, colour: Colour = INK) -> None:
        """Straight lines, each given by its two ends."""
        self.marks.append(Lines(np.reshape(segments, (-1, 2, 2)).astype(float), width, self._rgba(colour)))

    def panel(self, x: float, y: float, width: float, height: float) -> None:
        """The rounded card that keeps text legible on any background."""
        self.polygon(_rounded(width, height, _CORNER) + np.array([x + width / 2, y + height / 2]), PANEL)

    def text(
        self,
        text: str,
        x: float,
        y: float,
        *,
        align: Align = "left",
        size: float = TEXT,
        colour: Colour = INK,
        bold: bool = False,
        angle: float = 0.0,
    ) -> None:
        """Text whose middle is at the height `y`."""
        self.marks.append(Text(text, float(x), float(y), align, size, self._rgba(colour), bold, angle))

    def label(self, text: str, x: float, y: float, *, size: float = SMALL_TEXT, angle: float = 0.0) -> None:
        """Text that is centred on a small card of its own, to be read over the scene."""
        cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
        card = _rounded(*self.label_size(text, size), _CORNER / 2) @ [[cos, sin], [-sin, cos]]
        self.polygon(card + np.array([x, y]), PANEL)
        self.text(text, x, y, align="centre", size=size, angle=angle)

    def label_size(self, text: str, size: float = SMALL_TEXT) -> tuple[float, float]:
        return self.text_width(text, size) + 6, size + 3

    def text_width(self, text: str, size: float = TEXT, bold: bool = False) -> float:
        return text_pixels(text, self.font_pixels(size) * self.tiles, bold) / self.point

    def font_pixels(self, size: float) -> int:
        """In the window. For a large screenshot VTK itself enlarges text, though not shapes."""
        return max(round(size * self.point / self.tiles), 1)

    def _on_pixels(
        self, x: float, y: float, width: float, height: float
    ) -> tuple[float, float, float, float]:
        x0, y0 = round(x * self.point), round(y * self.point)
        x1, y1 = max(round((x + width) * self.point), x0 + 1), max(round((y + height) * self.point), y0 + 1)
        return x0 / self.point, x1 / self.point, y0 / self.point, y1 / self.point

    def _rgba(self, colours: Any) -> Floats:
        themed = (own for scenic, own in zip(SCENIC, self.theme, strict=True) if colours is scenic)
        given = np.asarray(next(themed, colours), float)
        rgba = np.ones((*given.shape[:-1], 4))
        rgba[..., : given.shape[-1]] = given
        return rgba


_ANGLES = np.linspace(0, 2 * np.pi, 20, endpoint=False)
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_QUARTERS = np.array([[(1, 1)], [(-1, 1)], [(-1, -1)], [(1, -1)]])
_ARCS = _CIRCLE[np.add.outer(5 * np.arange(4), np.arange(6)) % len(_CIRCLE)]


def _rounded(width: float, height: float, radius: float) -> Floats:
    """The corners of a rounded rectangle about the origin."""
    return (_QUARTERS * (width / 2 - radius, height / 2 - radius) + radius * _ARCS).reshape(-1, 2)

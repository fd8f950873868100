"""The overlays' font. VTK's own is too thin when small."""

from functools import cache, lru_cache
from pathlib import Path

import matplotlib
import vtkmodules.vtkRenderingFreeType  # noqa: F401 (the class that draws text)
from vtkmodules.vtkCommonCore import VTK_FONT_FILE
from vtkmodules.vtkRenderingCore import vtkTextProperty, vtkTextRenderer


@cache
def font_file(bold: bool) -> Path:
    return Path(
        matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    )


def style_text(style: vtkTextProperty, pixels: float, dpi: int = 72, bold: bool = False) -> None:
    """Give a text property the overlays' font, `pixels` high."""
    style.SetFontFamily(VTK_FONT_FILE)
    style.SetFontFile(str(font_file(bold)))
    style.SetFontSize(round(pixels * 72 / dpi))


def verbatim(text: str) -> str:
    """VTK takes text with dollar signs for a formula, and with bars for a table."""
    return text.replace("$", r"\$").replace("|", "\N{DIVIDES}")


@lru_cache(maxsize=4096)
def text_pixels(text: str, pixels: int, bold: bool) -> int:
    """The width of text that is `pixels` high."""
    style, box = vtkTextProperty(), [0, 0, 0, 0]
    style_text(style, pixels, bold=bold)
    vtkTextRenderer.GetInstance().GetBoundingBox(style, verbatim(text), box, 72)
    return box[1] - box[0] + 1

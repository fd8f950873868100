"""One moment of a scene, in the format that a file's suffix names."""

from pathlib import Path

from vtk_ocean.render.overlays.figure import figure_of
from vtk_ocean.scene.drawing import Drawing
from vtk_ocean.scene.encoding import Image, write_picture
from vtk_ocean.scene.export.glb import glb_of
from vtk_ocean.scene.export.model import model_of
from vtk_ocean.scene.export.page import page_of
from vtk_ocean.support.output import atomic_write

_FINE_UP_TO = 4096  # pixels: in a larger picture, no eye sees the steps of an edge


def save_still(ocean: Drawing, path: Path, dpi: float | None) -> None:
    suffix = path.suffix.lower()
    if suffix == ".pdf":
        _save_pdf(ocean, path, dpi)
    elif suffix in (".glb", ".html"):
        content = glb_of(model_of(ocean))
        with atomic_write(path) as temporary:
            temporary.write_bytes(content if suffix == ".glb" else page_of(ocean.scene, content).encode())
    else:
        write_picture(_fine_picture(ocean), path, dpi)


def _save_pdf(ocean: Drawing, path: Path, dpi: float | None) -> None:
    from vtk_ocean.scene.export.pdf import write_pdf  # matplotlib's figures are slow to import

    renderers = list(ocean.plotter.renderers)
    try:
        for renderer in renderers:
            figure_of(renderer).paints_overlays = False
        write_pdf(_fine_picture(ocean), renderers, path, dpi)
    finally:
        for renderer in renderers:
            figure_of(renderer).paints_overlays = True


def _fine_picture(ocean: Drawing) -> Image:
    """Four samples a pixel take the place of FXAA, which would only blur them."""
    smoothed = [renderer for renderer in ocean.plotter.renderers if renderer.GetUseFXAA()]
    try:
        for renderer in smoothed:
            renderer.UseFXAAOff()
        return ocean.draw(fine=max(ocean.plotter.window_size) <= _FINE_UP_TO)
    finally:
        for renderer in smoothed:
            renderer.UseFXAAOn()

"""A picture with four samples a pixel, in which the user's own labels, lines and points keep their size.

VTK draws it in four tiles, at twice the size. Our layers allow for that. Other labels would come out half as
large and be cut between the tiles, so those are drawn at the picture's own size, and laid over it.
"""

from collections.abc import Collection
from contextlib import ExitStack

import numpy as np
import pyvista as pv
from PIL.Image import fromarray
from vtkmodules.vtkRenderingCore import (
    vtkActor,
    vtkActor2D,
    vtkBillboardTextActor3D,
    vtkProp,
    vtkWindowToImageFilter,
)

from vtk_ocean.scene.encoding import Image


def supersampled(plotter: pv.Plotter, ours: Collection[vtkProp]) -> Image:
    """The picture that has just been rendered. `ours` are the props of the ocean's layers."""
    others = [
        prop
        for renderer in plotter.renderers
        for prop in renderer.GetViewProps()
        if prop.GetVisibility() and prop not in ours
    ]
    labels = [prop for prop in others if isinstance(prop, vtkActor2D | vtkBillboardTextActor3D)]
    labelled = np.array(plotter.screenshot()) if labels else None
    with ExitStack() as undo:
        for label in labels:
            label.VisibilityOff()
            undo.callback(label.VisibilityOn)
        if labels:
            plotter.render()
            bare = np.array(plotter.screenshot())
        for look in {prop.GetProperty() for prop in others if isinstance(prop, vtkActor)}:
            for set_, size in (
                (look.SetLineWidth, look.GetLineWidth()),
                (look.SetPointSize, look.GetPointSize()),
            ):
                set_(2 * size)
                undo.callback(set_, size)
        fine = _mean_of_tiles(plotter, overlap=bool(others))
    return (
        fine if labelled is None else np.where((labelled != bare).any(axis=2, keepdims=True), labelled, fine)
    )


def _mean_of_tiles(plotter: pv.Plotter, overlap: bool) -> Image:
    """Tiles that overlap keep wide points whole where they meet, but then there are nine, and not four."""
    window, channels = plotter.render_window, plotter.screenshot().shape[2]  # which starts a new plotter
    tiles = vtkWindowToImageFilter(input=window, scale=(2, 2), fix_boundary=overlap)
    if channels == 4:
        tiles.SetInputBufferTypeToRGBA()
    interactor = window.GetInteractor()
    was_enabled, interactor.enable_render = interactor.enable_render, True  # a web page turns it off
    tiles.Update()
    interactor.enable_render = was_enabled
    plotter.render()  # the window holds the last tile
    large = pv.wrap(tiles.GetOutput())
    rows = large.active_scalars.reshape(large.dimensions[1], -1, channels)
    return np.asarray(fromarray(rows).reduce(2))[::-1].copy()

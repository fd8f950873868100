"""What is written over a view's terrain: its scale, its graticule and the date."""

from collections.abc import Sequence
from typing import Any

import cftime
import numpy as np
from paraview.modules.vtkRemotingViews import vtkSMColorMapEditorHelper

from vtk_ocean.geo.frame import Frame
from vtk_ocean.geo.timeline import Timeline
from vtk_ocean.model.dem import Dem
from vtk_ocean.render.layer import Layer
from vtk_ocean.render.overlays.axes import AxesLayer
from vtk_ocean.render.overlays.canvas import MARGIN
from vtk_ocean.render.overlays.cards import DateCard
from vtk_ocean.render.overlays.drape_bar import DrapeBarLayer
from vtk_ocean.render.overlays.layout import Card
from vtk_ocean.render.overlays.overlay import DescribingOverlay
from vtk_ocean.render.overlays.scale_bar import ScaleLayer
from vtk_ocean.render.seabed.layer import SeabedLayer

from .proxies import Proxy, Shown, displays_in, report, value


class _Terrain:
    """A seabed's layer, as the axes see a scene."""

    def __init__(self, layer: SeabedLayer) -> None:
        self._layer = layer

    @property
    def dem(self) -> Dem | None:
        return self._layer.input.dem

    @property
    def extent(self) -> Dem | None:
        return self.dem

    @property
    def frame(self) -> Frame:
        return self.dem.frame if self.dem else Frame()


class DateLayer(DescribingOverlay):
    timeline = Timeline()

    def cards(self) -> list[Card]:
        return [DateCard([self.timeline.label(self.state.time)])] if self.timeline.start else []


class SeaStateLayer(DescribingOverlay):
    """A wave model's sea state and its date. The sea has no colour bar of ParaView's to carry them."""

    words: Sequence[str] = ()

    def draw(self) -> None:
        """At the top, in the middle, since ParaView's legends take the corners."""
        if self.words:
            card, shape = DateCard(self.words), self.figure.layout.shape
            width, height = card.size(self, shape)
            card.draw(self, (self.width - width) / 2, self.height - MARGIN - height, shape)


def annotations_of(seabed: SeabedLayer) -> list[Layer]:
    renderer = seabed.renderer
    return [
        ScaleLayer(renderer, seabed=seabed),
        AxesLayer(renderer, _Terrain(seabed)),
        DateLayer(renderer),
        DrapeBarLayer(renderer, seabed=seabed),
    ]


def adjust(layer: Layer, terrain: Shown, view: Proxy) -> None:
    """Bring one of those up to date with the terrain's panel."""
    extras = terrain.source.GetClientSideObject().extras
    if isinstance(layer, AxesLayer):
        layer.visible = extras.graticule != "off"
        layer.figure.settings = layer.figure.settings.changed(graticule=extras.graticule)
    elif isinstance(layer, DateLayer):
        layer.timeline = _undated_clock(view) if extras.date else Timeline()
    elif isinstance(layer, ScaleLayer):
        layer.visible = extras.scale_bar and not value(view, "OrientationAxesVisibility")


def _undated_clock(view: Proxy) -> Timeline:
    """The dates of the view's objects, hidden ones too, unless a legend that is shown gives the date."""
    dated: list[tuple[Shown, Any]] = [
        (shown, reported)
        for shown in displays_in(view)
        if shown.layer_kind and (reported := report(shown.source)) and reported.get("start")
    ]
    if not dated or any("title" in reported and _has_legend(shown, view) for shown, reported in dated):
        return Timeline()
    start, calendar = dated[0][1]["start"], dated[0][1]["calendar"]
    return Timeline(np.zeros(1), cftime.num2date(0, f"seconds since {start}", calendar))


def _has_legend(shown: Shown, view: Proxy) -> bool:
    return bool(
        value(shown.display, "Visibility")
        and vtkSMColorMapEditorHelper.IsScalarBarVisible(shown.display, view)
    )

"""Our layers in a ParaView view, drawn in place of its own displays: the same code as in PyVista.

ParaView's actors are hidden only while a frame is drawn. For picking, bounds and states they are all there.
"""

from collections.abc import Hashable
from typing import Any

import numpy as np
from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkRenderingCore import vtkProp

from vtk_ocean.algorithms.ocean_surface import OceanSurfaceSource
from vtk_ocean.model.frame_state import FrameState
from vtk_ocean.model.waves import Waves
from vtk_ocean.render.layer import Layer
from vtk_ocean.render.sea.layer import SeaLayer
from vtk_ocean.render.seabed.layer import SeabedLayer

from . import annotation, looks
from .proxies import SEA, TERRAIN, Proxy, Shown, assign, is_remote, value

BEFORE_ALL_LAYERS = 100.0  # an observer's priority


class ViewLayers:
    def __init__(self, view: Proxy) -> None:
        self._view, self._renderer = view, view.GetRenderer()
        self._layers: dict[Shown, tuple[Hashable, list[Layer]]] = {}
        self._replaced: list[vtkProp] = []
        self._hidden: list[vtkProp] = []
        self._observers = [
            self._renderer.AddObserver("StartEvent", self._hide, BEFORE_ALL_LAYERS),
            self._renderer.AddObserver("EndEvent", self._unhide, -BEFORE_ALL_LAYERS),
        ]

    def can_draw(self, shown: Shown, reported: Any) -> bool:
        """The layers need the algorithm itself, and only the sea's is worth copying from a server."""
        if shown.kind == SEA:
            return not self._view.GetClientSideObject().GetUseDistributedRenderingForRender()
        return shown.layer_kind is not None and not is_remote(self._view) and _is_plain(shown, reported)

    def draw(self, wanted: dict[Shown, Any], also_hide: list[Shown], state: FrameState) -> None:
        """Have layers for just these displays, given their objects' reports."""
        keys = {shown: self._key(shown, reported) for shown, reported in wanted.items()}
        for shown, (key, _) in list(self._layers.items()):
            if shown not in keys or keys[shown] != key:
                self._remove(shown)
        for shown in wanted:
            if shown not in self._layers:
                self._layers[shown] = keys[shown], self._make(shown, wanted[shown])
            for layer in self._layers[shown][1]:
                layer.state = state
                self._adjust(layer, shown, wanted[shown])
        self._share_sea_mask()
        self._replaced = [actor for shown in [*wanted, *also_hide] if (actor := shown.actor)]

    @property
    def is_loading(self) -> bool:
        layers = (layer for _, each in self._layers.values() for layer in each)
        return any(isinstance(layer, SeabedLayer) and layer.is_loading for layer in layers)

    def close(self) -> None:
        for shown in list(self._layers):
            self._remove(shown)
        for observer in self._observers:
            self._renderer.RemoveObserver(observer)

    def _key(self, shown: Shown, reported: Any) -> Hashable:
        """When this changes, the layers are made anew."""
        if shown.kind == SEA and is_remote(self._view):
            return reported["seabed_stamp"]
        return reported.get("camera_mode")

    def _make(self, shown: Shown, reported: Any) -> list[Layer]:
        """ParaView has legends of its own, so of the overlays only the terrain's are added."""
        is_copied = shown.kind == SEA and is_remote(self._view)
        algorithm = _copy_of_sea(shown.source) if is_copied else shown.source.GetClientSideObject()
        assert shown.layer_kind is not None
        layer = shown.layer_kind.layer_type(self._renderer, algorithm)
        layer.drives_algorithm = False
        if reported.get("camera_mode"):
            layer.camera_mode = reported["camera_mode"]
        layers = [layer, *annotation.annotations_of(layer)] if shown.kind == TERRAIN else [layer]
        layers += [annotation.SeaStateLayer(self._renderer)] if shown.kind == SEA else []
        for prop in (prop for each in layers for prop in each.props):
            prop.PickableOff()
        return layers

    def _adjust(self, layer: Layer, shown: Shown, reported: Any) -> None:
        if isinstance(layer, annotation.SeaStateLayer):
            layer.words = reported["sea_state"]
        elif layer.algorithm is None:
            annotation.adjust(layer, shown, self._view)
        elif isinstance(layer, SeaLayer):
            layer.surface.settings = layer.surface.settings.changed(**reported["settings"])
            if isinstance(layer.surface, _CopiedSea):
                layer.surface.modelled = reported["modelled"]
        else:
            layer.settings = shown.source.GetClientSideObject().extras
        if isinstance(layer, SeabedLayer):
            layer.colours_follow_view = False  # ParaView's legend would not
            layer.own_palette = looks.own_palette(shown, reported)

    def _share_sea_mask(self) -> None:
        """With no seabed, only the other layers' data knows where the land is."""
        layers = [layer for _, each in self._layers.values() for layer in each]
        for sea in (layer for layer in layers if isinstance(layer, SeaLayer)):
            masks = (layer.algorithm.sea_mask for layer in layers if layer.algorithm)
            sea.use_sea_mask(
                None if sea.surface.GetNumberOfInputConnections(0) else next(filter(None, masks), None)
            )

    def _remove(self, shown: Shown) -> None:
        for layer in self._layers.pop(shown)[1]:
            layer.remove()

    def _hide(self, *_: object) -> None:
        if self._renderer.GetSelector() is None:
            self._hidden = [actor for actor in self._replaced if actor.GetVisibility()]
            for actor in self._hidden:
                actor.VisibilityOff()

    def _unhide(self, *_: object) -> None:
        while self._hidden:
            self._hidden.pop().VisibilityOn()


def _is_plain(shown: Shown, reported: Any) -> bool:
    """Whether the display asks for nothing that our layer would leave out."""
    if shown.kind == TERRAIN and "overview" not in reported:
        return False
    return bool(value(shown.display, "Opacity") == 1 and shown.actor.GetMatrix().IsIdentity())


class _CopiedSea(OceanSurfaceSource):
    """A wave model stays on the server, which reports its waves for each frame."""

    modelled: dict[str, Any] | None = None

    def waves_at(self, time: float, x: float, y: float, closer: float = 1.0) -> Waves:
        if self.modelled is None:
            return super().waves_at(time, x, y, closer)
        parts: dict[str, Any] = {
            k: np.array(v) if isinstance(v, list) else v for k, v in self.modelled.items()
        }
        return Waves(**parts)


def _copy_of_sea(source: Proxy) -> OceanSurfaceSource:
    sea = _CopiedSea()
    if seabed := value(source, "Input"):
        sea.connect(0, _fetch(seabed))
    return sea


def _fetch(source: Proxy) -> vtkDataObject:
    """An image from the server."""
    mover = source.GetSessionProxyManager().NewProxy("filters", "ClientServerMoveData")
    mover.UnRegister(None)  # NewProxy gives a reference that Python would never drop
    mover.GetProperty("Input").SetInputConnection(0, source, 0)
    about = source.GetDataInformation()
    assign(mover, OutputDataType=about.GetDataSetType(), WholeExtent=about.GetExtent())
    mover.UpdatePipeline()
    moved = mover.GetClientSideObject().GetOutputDataObject(0)
    copy = moved.NewInstance()
    copy.ShallowCopy(moved)
    return copy

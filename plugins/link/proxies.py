"""ParaView's proxies in a few plain calls. `paraview.simple` is not ready while plugins load."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

from paraview.modules.vtkRemotingServerManager import vtkSMProxyIterator

from vtk_ocean.layers import LAYERS, LayerKind

Proxy: TypeAlias = Any  # a vtkSMProxy

BATHYMETRY = "OceanBathymetryReader"
CURRENTS = "OceanCurrentsReader"
TRACKS = "OceanTrackReader"
TERRAIN = "ROAMTerrain"
SEA = "OceanSurface"
ALIGN = "AlignCurrents"
ARROWS = "CurrentGlyphs"
PATH = "AUVPath"
FLIGHT = "AUVFlight"


def layer_kind_of(source: Proxy) -> LayerKind | None:
    """The entry of the table of layers that draws a pipeline object."""
    return next((kind for kind in LAYERS if kind.proxy_name == source.GetXMLName()), None)


def values(proxy: Proxy, name: str) -> list[Any]:
    held = proxy.GetProperty(name)
    if held.IsA("vtkSMProxyProperty"):
        return [held.GetProxy(index) for index in range(held.GetNumberOfProxies())]
    return [held.GetElement(index) for index in range(held.GetNumberOfElements())]


def value(proxy: Proxy, name: str) -> Any:
    return next(iter(values(proxy, name)), None)


def assign(proxy: Proxy, **properties: Any) -> None:
    """Set properties. One that has the value already is left alone, so nothing runs again."""
    for name, given in properties.items():
        items = list(given) if isinstance(given, list | tuple) else [given]
        if items != values(proxy, name):
            held = proxy.GetProperty(name)
            held.SetNumberOfElements(len(items))
            for index, item in enumerate(items):
                held.SetElement(index, item)
    proxy.UpdateVTKObjects()


def send(source: Proxy, **state: Any) -> None:
    """Give one of our objects some of a `FrameState`, wherever it runs."""
    assign(source, Follow=json.dumps(state))


def followed_by(source: Proxy) -> list[str]:
    """The names in a `FrameState` that one of our objects wants to be sent."""
    source.UpdatePropertyInformation(source.GetProperty("Follows"))
    return str(value(source, "Follows") or "").split()


def report(source: Proxy) -> Any:
    """An object's report, as `filters/layer.py` makes it. None while it has no output, as after a failure."""
    source.UpdatePropertyInformation(source.GetProperty("Report"))
    return json.loads(value(source, "Report") or "null")


def registered(manager: Any, group: str) -> Iterator[Proxy]:
    """The proxies of a session's proxy manager in one group, such as "views"."""
    iterator = vtkSMProxyIterator()
    iterator.SetSessionProxyManager(manager)
    iterator.SetModeToOneGroup()
    iterator.Begin(group)
    while not iterator.IsAtEnd():
        yield iterator.GetProxy()
        iterator.Next()


def upstream(proxy: Proxy) -> list[Proxy]:
    """The pipeline objects that feed a proxy, at any distance, each once."""
    found: list[Proxy] = []
    waiting = [proxy]
    while waiting:
        consumer = waiting.pop()
        for index in range(consumer.GetNumberOfProducers()):
            producer = consumer.GetProducerProxy(index)
            if consumer.GetProducerProperty(index).IsA("vtkSMInputProperty") and producer not in found:
                found.append(producer)
                waiting.append(producer)
    return found


def is_remote(proxy: Proxy) -> bool:
    return bool(proxy.GetSession().IsA("vtkSMSessionClient"))


class Shown(NamedTuple):
    """A pipeline object, and its display in one view."""

    source: Proxy
    display: Proxy

    @property
    def kind(self) -> str:
        return str(self.source.GetXMLName())

    @property
    def layer_kind(self) -> LayerKind | None:
        return layer_kind_of(self.source)

    @property
    def is_ours(self) -> bool:
        """Whether it is one of our objects that have a look of their own."""
        return self.layer_kind is not None or self.kind in (BATHYMETRY, PATH)

    @property
    def as_ocean(self) -> bool:
        return bool(value(self.display, "Representation") == "Ocean")

    @property
    def actor(self) -> Any:
        """What ParaView draws for it; None if that is no surface."""
        active = self.display.GetClientSideObject().GetActiveRepresentation()
        return active.GetActor() if active and active.IsA("vtkGeometryRepresentation") else None


def displays_in(view: Proxy) -> list[Shown]:
    """The displays of data in a view, hidden ones too. Legends and widgets are left out."""
    displays = (
        each for each in values(view, "Representations") if each and each.IsA("vtkSMPVRepresentationProxy")
    )
    return [Shown(source, display) for display in displays if (source := value(display, "Input"))]

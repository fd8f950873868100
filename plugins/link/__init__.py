"""The link between our pipeline objects and ParaView's views. It runs where the user is, never on a server.

views       before each frame: `camera` and `clock` go to the objects, and then those are drawn
proxies     the calls that reach the objects of `filters/`, wherever they run
frames      keeps everything in the seabed's coordinates
tracks      keeps logs on the model's clock
looks       ParaView's own displays of the objects: colour maps and legends
handles     keeps a dragged key point at its depth
layers      our layers, in place of those displays
loading     draws again when a streamed seabed's tiles have arrived
annotation  the scale, the graticule and the date
plain_sea   the sea where a server draws it
opening     the scene of `vtk-ocean paraview open`
"""

import logging
from typing import Any

# Without these the GUI hands over views and renderers as their bare base classes.
import paraview.modules.vtkRemotingAnimation
import paraview.modules.vtkRemotingViews  # noqa: F401
import vtkmodules.vtkRenderingOpenGL2
import vtkmodules.vtkRenderingUI  # noqa: F401
from paraview.modules.vtkRemotingServerManager import vtkSMProxyManager
from vtkmodules.vtkCommonCore import vtkOutputWindow

from vtk_ocean.errors import as_label, respelt
from vtk_ocean.support.notices import log

from .frames import give_frame, give_seabed, lacks_seabed, only_seabed
from .proxies import Proxy, registered
from .views import ViewLink

_links: dict[Proxy, ViewLink] = {}
_known_sources: set[int] = set()


class _Notes(logging.Handler):
    """As plain text: the GUI takes whatever Python writes to stderr for an error."""

    def emit(self, record: logging.LogRecord) -> None:
        vtkOutputWindow.GetInstance().DisplayText(
            f"vtk-ocean note: {respelt(record.getMessage(), as_label)}\n"
        )


def connect() -> None:
    """Link every render view, now and from now on."""
    if any(isinstance(handler, _Notes) for handler in log.handlers):
        return  # the plugin was loaded before, as it is for a client and again for its server
    log.addHandler(_Notes())
    for event in ("RegisterEvent", "UnRegisterEvent"):
        vtkSMProxyManager.GetProxyManager().AddObserver(event, _relink)
    vtkSMProxyManager.GetProxyManager().AddObserver("RegisterEvent", _give_new_objects_the_seabed)
    _relink()


def _relink(*_: Any) -> None:
    manager = vtkSMProxyManager.GetProxyManager().GetActiveSessionProxyManager()
    views = (
        [view for view in registered(manager, "views") if view.GetXMLName() == "RenderView"]
        if manager
        else []
    )
    for view in _links.keys() - views:
        _links.pop(view).close()
    for view in views - _links.keys():
        _links[view] = ViewLink(view)


def _give_new_objects_the_seabed(*_: Any) -> None:
    """In the GUI, before Apply. A later change of input loses the pipeline browser's selection."""
    manager = vtkSMProxyManager.GetProxyManager().GetActiveSessionProxyManager()
    sources = list(registered(manager, "sources")) if manager else []
    new = [source for source in sources if source.GetGlobalID() not in _known_sources]
    _known_sources.update(source.GetGlobalID() for source in new)
    seabed = only_seabed(sources)
    if (
        seabed is not None
        and not manager.GetInLoadXMLState()
        and any(link.on_screen for link in _links.values())
    ):
        for source in new:
            if lacks_seabed(source):
                give_seabed(source, seabed)
            elif source.GetProperty("SeabedFrame") is not None:
                give_frame(source, seabed)

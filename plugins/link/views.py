"""What happens before each frame of one render view."""

from dataclasses import asdict, replace
from typing import Any

from vtkmodules.util.misc import calldata_type
from vtkmodules.vtkCommonCore import VTK_INT

from vtk_ocean.algorithms.failures import reporting
from vtk_ocean.model.frame_state import FrameState
from vtk_ocean.render.layer import mark_as_data

from . import frames, looks
from .camera import Camera
from .clock import clocks_of, make_smooth
from .handles import LevelDrags
from .layers import ViewLayers
from .loading import Loading
from .plain_sea import use_plain_sea
from .proxies import (
    BATHYMETRY,
    FLIGHT,
    SEA,
    TERRAIN,
    Proxy,
    Shown,
    displays_in,
    followed_by,
    layer_kind_of,
    report,
    send,
    upstream,
    value,
)


class ViewLink:
    def __init__(self, view: Proxy) -> None:
        self._view = view
        self._camera, self._layers = Camera(view), ViewLayers(view)
        self._drags, self._loading = LevelDrags(view), Loading(view)
        self._known = displays_in(view)
        self.on_screen = False  # the GUI has drawn it, so it is not being built by a state
        self._new_terrains: list[Proxy] = []
        self._lost_a_flight = self._lacks_tiles = False

        @calldata_type(VTK_INT)
        def starting(_view: Proxy, _event: str, dragged: int) -> None:
            with reporting():
                self._before_frame(bool(dragged))

        displays = view.GetProperty("Representations")
        self._observers = [
            (view, view.AddObserver("StartEvent", starting)),
            (view, view.AddObserver("EndEvent", self._after_frame)),
            (displays, displays.AddObserver("ModifiedEvent", self._style_new_displays)),
        ]

    def close(self) -> None:
        self._layers.close()
        self._loading.close()
        for subject, observer in self._observers:
            subject.RemoveObserver(observer)

    def _style_new_displays(self, *_: object) -> None:
        """This runs within Show, so whatever a script or a Python state sets afterwards has the last word."""
        before, self._known = self._known, displays_in(self._view)
        if self._view.GetSessionProxyManager().GetInLoadXMLState():
            return
        self._lost_a_flight |= any(shown.kind == FLIGHT and shown not in self._known for shown in before)
        for shown in [shown for shown in self._known if shown not in before and shown.is_ours]:
            with reporting():
                looks.begin(self._view, shown)
                if shown.layer_kind and shown.kind != TERRAIN:
                    make_smooth(self._view)
                if shown.kind == TERRAIN and self.on_screen:
                    self._new_terrains.append(shown.source)

    def _before_frame(self, dragged: bool) -> None:
        window = self._view.GetRenderWindow()
        self.on_screen = window.IsA("vtkGenericOpenGLRenderWindow")
        if window.GetTileScale() != (1, 1):
            return  # the tiles of a large screenshot show what was settled for the whole of it
        visible = [shown for shown in displays_in(self._view) if value(shown.display, "Visibility")]
        sources = {source for shown in visible for source in upstream(shown.display)}
        frames.line_up([shown.source for shown in visible], sources)

        if self._lost_a_flight:
            self._lost_a_flight = False
            make_smooth(self._view)
        state = clocks_of(self._view)
        while self._new_terrains:
            self._camera.leave_map_view(self._new_terrains.pop())
        flights = [shown.source for shown in visible if shown.kind == FLIGHT and shown.as_ocean]
        state = replace(state, focus_depth=self._camera.fly(flights, state.time), draft=dragged)
        state = replace(state, waits=self._loading.waits(dragged))
        if not dragged:
            self._push_view(sources, state)

        self._view.Update()
        reports = {shown: report(shown.source) for shown in visible if shown.is_ours}
        self._lacks_tiles = any(reported and reported.get("is_loading") for reported in reports.values())
        self._draw_with_layers(reports, state)
        frames.move_handles(sources)
        self._drags.watch_new_widgets()
        for shown in visible:
            if not shown.is_ours and shown.actor:
                looks.keep_true_colours(shown)

    def _after_frame(self, *_: object) -> None:
        if self._lacks_tiles or self._layers.is_loading:
            self._loading.draw_again_soon()

    def _push_view(self, sources: set[Proxy], state: FrameState) -> None:
        """Give the camera and the clocks to the objects that follow them, shown or only upstream."""
        values = asdict(replace(state, view=self._camera.seen))
        for source in filter(layer_kind_of, sources):
            if names := followed_by(source):
                again = (
                    {"again": self._loading.frames} if "waits" in names else {}
                )  # or ParaView sees no change
                send(source, **{name: values[name] for name in names}, **again)

    def _draw_with_layers(self, reports: dict[Shown, Any], state: FrameState) -> None:
        """Draw each object with our layers where they can, and leave the rest to ParaView."""
        as_ocean = [shown for shown in looks.keep_up(self._view, reports) if shown.as_ocean]
        drawn = {shown: reports[shown] for shown in as_ocean if self._layers.can_draw(shown, reports[shown])}
        has_field = any(looks.COLOURED_BY.get(shown.kind) == "values" for shown in reports)
        for shown, reported in reports.items():
            if shown.kind == SEA:
                use_plain_sea(
                    shown, reported if shown in as_ocean and shown not in drawn else None, state, has_field
                )
            elif shown.kind not in (BATHYMETRY, TERRAIN) and shown.actor:
                mark_as_data(shown.actor)
        # A flight's layer draws the line of its path too, without the part that runs through the camera.
        flown = [
            value(shown.source, "Input")
            for shown in drawn
            if shown.kind == FLIGHT and drawn[shown].get("draws_path")
        ]
        self._layers.draw(drawn, [shown for shown in reports if shown.source in flown], state)

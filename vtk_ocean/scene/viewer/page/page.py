"""What the page shows, as trame's state, and what its controls do. All tabs of a browser share it."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from vtk_ocean.errors import OceanError, SettingError, as_flag, respelt
from vtk_ocean.layers import LAYERS
from vtk_ocean.route.plot import profile_figure
from vtk_ocean.route.waypoints import write_waypoints
from vtk_ocean.scene.events import Pixel
from vtk_ocean.scene.viewer.page.downloads import MarkedViews, download
from vtk_ocean.scene.viewer.page.forms import label_of
from vtk_ocean.scene.viewer.page.inspection import Inspection
from vtk_ocean.scene.viewer.page.layer_list import LayerList
from vtk_ocean.scene.viewer.page.picture import Picture
from vtk_ocean.scene.viewer.page.route_table import RouteTable
from vtk_ocean.scene.viewer.viewer import Viewer
from vtk_ocean.support.notices import log

_ON_THE_PAGE = {declared.name for kind in LAYERS for declared in kind.settings.declarations()}
_NOTES = 3  # the last few are shown


class Page(logging.Handler):
    """It is a handler of the log, so that what the shell would note is seen on the page."""

    def __init__(self, viewer: Viewer, state: Any) -> None:
        super().__init__(logging.WARNING)
        self.viewer, self.ocean, self._state = viewer, viewer.ocean, state
        self.tab, self.error = "layers", ""
        self.notes: list[str] = []
        self.stopping: object = None  # the task that stops the server
        viewer.panel.visible = False
        viewer.complain, viewer.navigation.clicked = self._complain, self._clicked
        self.inspection, self.layers, self.views = (
            Inspection(viewer),
            LayerList(self.ocean),
            MarkedViews(self.ocean),
        )
        viewer.aids.append(self.inspection)
        self.table = self._route_table() if viewer.can_edit else None
        self.picture = Picture(viewer)
        self._first_view = viewer.scene.cameras.asked, viewer.scene.cameras.settings
        self._actions = dict(self._all_actions())
        self._changes = 0  # counts what a chart may depend on
        log.addHandler(self)
        self._publish()

    def act(self, name: str, *arguments: Any) -> Any:
        """Do what a control of the page asks for. An error is shown there."""
        is_idle = name == "chart" or (name == "point" and arguments[0] == "move")
        if not is_idle and name != "resize":
            self.error, self.viewer.player.wanted = "", True
            self.viewer.say("")
        result = None
        with self._showing_errors():
            result = self._actions[name](*arguments)
        if not is_idle:
            self.viewer.player.wanted = True
            self._publish()
        return result

    def tick(self) -> None:
        with self._showing_errors():
            self.viewer.tick()
            self.picture.keep_frame()
        with self._state:
            self._publish_moment()

    def emit(self, record: logging.LogRecord) -> None:
        self.notes = list(dict.fromkeys([*self.notes, _spelt(record.getMessage())]))[-_NOTES:]

    def close(self) -> None:
        log.removeHandler(self)

    def _all_actions(self) -> Iterator[tuple[str, Any]]:
        viewer, picture, views = self.viewer, self.picture, self.views
        yield from {
            "resize": picture.resize,
            "point": picture.point,
            "key": picture.type,
            "open tab": self._open_tab,
            "dismiss": lambda: setattr(self, "notes", []),
            "play": viewer.player.toggle,
            "step": viewer.step,
            "slide": self._slide,
            "go to": self.ocean.go_to,
            "camera": self.ocean.set_camera,
            "reset camera": lambda: self.ocean.set_camera(
                self._first_view[0], **self._first_view[1].values()
            ),
            "show layer": self.layers.show,
            "set": self._set,
            "type place": self.inspection.type_place,
            "shorten line": lambda count: self._draw_line(self.inspection.line[:count]),
            "mark view": views.mark,
            "go to view": views.go_to,
            "forget view": views.forget,
            "chart": self._chart,
            "download": self._download,
        }.items()
        if table := self.table:
            yield from {
                "choose point": table.choose,
                "type point": table.type,
                "add point": table.add,
                "delete point": table.delete,
                "clear route": lambda: table.editable.change(()),
                "undo": table.editable.undo,
                "redo": table.editable.redo,
                "open route": table.open,
                "set option": table.set_option,
            }.items()

    def _route_table(self) -> RouteTable:
        self.viewer.edit_route(True)
        self.viewer.edit_route(False)
        assert self.viewer.editor is not None
        self.viewer.editor.handles.is_captioned = False
        return RouteTable(self.viewer.editor.editable)

    # State

    def _publish(self) -> None:
        viewer, route = self.viewer, self.table and self.table.described()
        if route:
            route |= {name: _spelt(route[name]) for name in ("refusal", "report")}
        self._state.update(
            {
                "tab": self.tab,
                "layers": self.layers.described(),
                "route": route,
                "inspected": self.inspection.described() | {"changes": self._changes},
                "views": self.views.views,
                "cameras": {"names": viewer.cameras, "chosen": viewer.scene.camera},
                "offers": {"scene": viewer.write_scene is not None},
            }
        )
        self._publish_moment()

    def _publish_moment(self) -> None:
        """What may change from frame to frame."""
        viewer, label, (start, end) = self.viewer, self.ocean.timeline.label, self.ocean.time_range
        time = {"now": self.ocean.time, "start": start, "end": end}
        self._state.update(
            {
                "frame": self.picture.number,
                "clock": time | {"labels": {name: label(time[name]) for name in time}},
                "playing": viewer.player.playing,
                "readout": viewer.panel.readout,
                "status": viewer.panel.status,
                "error": self.error,
                "notes": self.notes,
            }
        )

    def _complain(self, error: str) -> None:
        self.error = _spelt(error)

    @contextmanager
    def _showing_errors(self) -> Iterator[None]:
        try:
            with self.viewer.showing_errors():
                yield
        except Exception as failure:  # a bug, which must not cost the user the work on the page
            self.viewer.player.playing = False
            logging.getLogger(__name__).exception("The viewer failed")
            self.error = f"vtk-ocean failed, which is a bug: {failure!r}. Its terminal has the details."

    # Actions

    def _open_tab(self, tab: str) -> None:
        """The tab says what a click in the picture does."""
        self.tab = tab
        if self.table:
            self.viewer.edit_route(tab == "route")

    def _slide(self, time: float) -> None:
        self.ocean.go_to(time)
        self.viewer.player.stir()

    def _set(self, group: str, name: str, typed: str | bool) -> None:
        self.layers.type(group, name, typed)
        self._changes += 1
        if name == "section" and group == "section":
            numbers = self.viewer.scene.layers["section"].algorithm.settings.section or ()
            self.inspection.line = list(zip(numbers[::2], numbers[1::2], strict=True))

    def _clicked(self, pixel: Pixel) -> None:
        is_line = self.tab == "section"
        place = self.inspection.place_under(
            pixel, on_seabed=not is_line and self.viewer.scene.dem is not None
        )
        if place is not None and is_line:
            self._draw_line([*self.inspection.line, place])
        elif place is not None and self.tab != "route":
            self.inspection.place, self.tab = place, "place"

    def _draw_line(self, line: list[tuple[float, float]]) -> None:
        self.inspection.line = line
        if self.layers.offers("section"):
            if len(line) > 1:
                self.layers.change("section", "section", [number for place in line for number in place])
            self.layers.show("section", len(line) > 1)

    def _chart(self, name: str) -> dict[str, Any]:
        """A refusal stands in the chart's own place."""
        figures: dict[str, Callable[[], Figure]] = {
            "place": lambda: self.inspection.station().figure(),
            "section": lambda: self.inspection.section().figure(),
            "route": lambda: profile_figure(self._table.route),
        }
        try:
            figures[name]().savefig(file := BytesIO(), format="png", dpi=130)
        except OceanError as error:
            return {"refusal": _spelt(str(error))}
        return {"content": file.getvalue()}

    def _download(self, what: str, suffix: str) -> dict[str, Any]:
        writers: dict[str, Callable[[Path], object]] = {
            "ocean": self._write_picture,
            "scene": self._write_scene,
            "tour": self.views.write,
            "waypoints": self._write_waypoints,
            "track": lambda path: self._table.route.save(path),
            "place": lambda path: self.inspection.station().write_csv(path),
            "section": lambda path: self.inspection.section().save(path),
        }
        return download(what + suffix, writers[what])

    def _write_picture(self, path: Path) -> None:
        with self.viewer.clean():
            self.ocean.save(path)

    def _write_scene(self, path: Path) -> None:
        assert self.viewer.write_scene is not None
        for route in self.viewer.write_scene(path, route_beside=Path.cwd()):
            self.viewer.say(f"The scene file takes its route from {route}")

    def _write_waypoints(self, path: Path) -> None:
        if len(points := self._table.editable.points) < 2:
            raise SettingError("Nothing was saved: a route needs two points or more.")
        write_waypoints(path, points)

    @property
    def _table(self) -> RouteTable:
        if self.table is None:
            raise SettingError("A route can be edited only over a seabed. Add a bathymetry file.")
        return self.table


def _spelt(message: str) -> str:
    """A setting by its label if the page has it, and else by its flag."""
    return respelt(
        message, lambda name, value: f"“{label_of(name)}”" if name in _ON_THE_PAGE else as_flag(name, value)
    )

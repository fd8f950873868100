"""What slices, sections and isosurfaces share: their field, their seabed, their time and their colours."""

import re
from collections.abc import Sequence
from typing import Any, ClassVar, TypedDict

import numpy as np
from vtkmodules.vtkCommonDataModel import vtkDataObject, vtkImageData, vtkPolyData

from vtk_ocean.algorithms.base import Port, S
from vtk_ocean.algorithms.state import State
from vtk_ocean.algorithms.timed import TimedAlgorithm
from vtk_ocean.convert.datasets import frame_of, set_start
from vtk_ocean.convert.local_seabed import local_seabed, seabed_key
from vtk_ocean.convert.own_seabed import on_own_cells
from vtk_ocean.convert.sheets import fill_sheet
from vtk_ocean.convert.streamed import pyramid_of
from vtk_ocean.convert.time_steps import Upstream
from vtk_ocean.convert.vector_datasets import ScalarSource
from vtk_ocean.errors import SettingError
from vtk_ocean.geo.between_frames import moved_bounds, on_same_map
from vtk_ocean.geo.frame import Frame
from vtk_ocean.geo.regions import Bounds
from vtk_ocean.geo.timeline import When
from vtk_ocean.geo.unstretched import at_rest, nearly_true_at
from vtk_ocean.model.alignment import bounds_in, frame_for
from vtk_ocean.model.colour_maps import colour_bar, usual_range
from vtk_ocean.model.dem import Dem
from vtk_ocean.model.legend import ColourBar, LegendEntry
from vtk_ocean.model.playback import Playback
from vtk_ocean.sampling.field import Field
from vtk_ocean.sampling.sea_mask import sea_mask
from vtk_ocean.support.arrays import Floats
from vtk_ocean.water.body import WaterBody
from vtk_ocean.water.sheets import Sheet, SheetInWater, joined

_QUALIFIED = re.compile(r"(Potential|Conservative|Absolute|Relative|Significant) (.+)")
_NOTHING = Sheet(np.empty((0, 3)), np.empty((0, 3), int), np.empty(0))


class FieldArguments(TypedDict, total=False):
    water: Field | None
    time: When | None
    frame: Frame | None


class FieldSurfaceFilter(TimedAlgorithm[S]):
    """The field is a point array of any dataset on port 0, or else the lazy `water`.

    A subclass gives its `sheets`, which stay where they are, or overrides `surface`.
    """

    ports: ClassVar[tuple[Port, ...]] = (
        Port("field", "vtkDataObject", optional=True),
        Port("seabed", "vtkImageData", optional=True),
    )
    follows = ("time",)

    water = State[Field]("what read_field gives", lambda value: isinstance(value, Field))
    frame = State[Frame]("a Frame", lambda value: isinstance(value, Frame))
    # The range that other surfaces show of the same field, so that all can share one colour bar.
    shared_range = State[tuple[float, float]]("two numbers", lambda value: len(value) == 2)

    def __init__(self, **keywords: Any) -> None:
        self.colour_bar: ColourBar | None = None  # of the last output
        self.own_range = (np.nan, np.nan)  # of its colouring values, at all times
        self.sheet = _NOTHING  # the last output
        self._shown_in = Frame()  # its frame
        super().__init__(**keywords)

    @property
    def lazy_field(self) -> Field | None:
        return self.water

    @property
    def body(self) -> WaterBody:
        """The field as of the last output, in a frame of the scene's map that no camera moves."""
        return self._last("body")

    @property
    def height(self) -> float:
        """The true metres from top to bottom that a picture of the last output has to make room for."""
        depths = self.sheet.points[:, 2]
        return float(np.percentile(depths[depths > 0], 95)) if (depths > 0).any() else 0.0

    @property
    def sea_mask(self) -> Dem | None:
        body = self.body
        return self._kept("mask", body, lambda: sea_mask(body.field, body.frame))

    def legend(self) -> list[LegendEntry]:
        return [self.colour_bar] if self.colour_bar else []

    def playback(self) -> Playback | None:
        return Playback.of_steps(float(self.timeline.steps[-1]))

    def execute(self, inputs: list[Any], output: vtkPolyData) -> None:
        self.colour_bar = None
        body, frame = self._body(inputs)
        self.timeline, self._shown_in = body.field.timeline, frame
        time = self._seconds()
        sheet, arrays = self.surface(body, inputs, time)
        x, y, depth = sheet.points.T
        if body.frame != frame.exaggerated(1):
            sheet = sheet._replace(points=np.column_stack([*on_same_map(body.frame, frame, x, y), depth]))
        self.sheet = sheet
        fill_sheet(output, sheet, frame, arrays)
        set_start(output, self.timeline.start)
        output.GetInformation().Set(vtkDataObject.DATA_TIME_STEP(), time)

    def sheets(self, body: WaterBody, inputs: list[Any]) -> dict[str, SheetInWater]:
        """Each under the words that say where it is."""
        raise NotImplementedError

    def reach(self, field: Field, frame: Frame, inputs: list[Any]) -> Bounds:
        """The part of the scene in which it needs the seabed."""
        return self._kept("reach", (field, frame), lambda: bounds_in(frame, field.source.grid))

    def notes(self, places: Sequence[str]) -> Sequence[str]:
        """What the legend says of those places."""
        return ()

    def surface(self, body: WaterBody, inputs: list[Any], time: float) -> tuple[Sheet, dict[str, Floats]]:
        """What to draw at a time, with the values that colour it, and its other point arrays."""
        sheets, settings = self.sheets(body, inputs), self.settings.values()
        if not sheets:
            return _NOTHING, {}
        self.own_range = self._kept("range", list(sheets.values()), lambda: _range_on(body, sheets))
        source = body.field.source
        colours = source.name, source.label, source.units, settings["field_cmap"], settings["clim"]
        self.choose_colours(*colours, "field_cmap", self.notes(list(sheets)))
        sheet = joined([each.at(time) for each in sheets.values()])
        assert sheet.values is not None
        return sheet, {source.name: sheet.values}

    def choose_colours(
        self, name: str, label: str, units: str, cmap: str | None, clim: tuple[float, float] | None,
        setting: str, notes: Sequence[str],
    ) -> None:  # fmt: skip
        short = label
        if found := _QUALIFIED.fullmatch(label):  # a long title makes a wide legend
            short, notes = found[2].capitalize(), [found[1].lower(), *notes]
        title, ends = ", ".join(filter(None, [short, units])), self.shared_range or self.own_range

        def make() -> ColourBar:
            bar = colour_bar(f"{name} {label}", title, ends, cmap, clim, setting)
            return ColourBar(bar.title, bar.colours, bar.low, bar.high, notes)

        self.colour_bar = self._kept("bar", (title, ends, cmap, clim, notes), make)

    def field_named(self, name: str | None) -> tuple[Field, Frame]:
        """A point array of the dataset on port 0, and that dataset's frame."""
        upstream = Upstream(self, 0)
        kept = self._kept("arrays", upstream.version, dict)
        if name not in kept:
            source = ScalarSource(upstream, name)
            kept[name] = source.field(), source.frame
        return kept[name]

    def _body(self, inputs: list[Any]) -> tuple[WaterBody, Frame]:
        """The body, which outlasts a change of the exaggeration or the stretch, and the frame to draw in."""
        data, image = inputs[:2]
        if data is not None:
            field, frame = self.field_named(self.settings.values()["field"])
        elif (water := self.water) is not None:
            field, frame = (
                water,
                self.frame or self._kept("frame", water, lambda: frame_for(water.source.grid)),
            )
        else:
            raise SettingError(f"{type(self).__name__} has no field. Connect one with >>, or set its water.")
        level, dem = frame.exaggerated(1), None
        if image is not None:
            frame = frame_of(image)
            key = seabed_key(image)
            level = self._kept("map", (field, key), lambda: _true_frame(field, image))
            is_streamed = self._kept("pyramid", key, lambda: pyramid_of(image)) is not None
            is_alike = field.source.grid.geographic == (frame.crs is not None)
            reach = self.reach(field, at_rest(frame), inputs) if is_streamed and is_alike else None
            dem = self._kept(
                "seabed",
                (key, reach),
                lambda: ((reach and local_seabed(image, reach)) or on_own_cells(image)).in_frame(level),
            )
        return self._kept("body", (field, level, dem), lambda: WaterBody.of(field, level, dem)), frame


def _true_frame(field: Field, image: vtkImageData) -> Frame:
    """The same for all of a seabed's frames, with shapes about true where the field lies over it."""
    frame = frame_of(image)
    rest = at_rest(frame)
    if not (frame.is_lonlat and field.source.grid.geographic):
        return rest
    y = rest.to_scene(*field.source.grid.places(9))[1]
    ends = np.clip([np.nanmin(y), np.nanmax(y)], *moved_bounds(frame, rest, image.GetBounds()[:4])[2:])
    return nearly_true_at(rest, float(ends.mean()))


def _range_on(body: WaterBody, sheets: dict[str, SheetInWater]) -> tuple[float, float]:
    """Where nearly all the values lie, at all times. A sheet that never has any is refused."""
    ranges = np.array(
        [[usual_range(sheet.some_values(time)) for sheet in sheets.values()] for time in body.telling_times]
    )
    for place, is_empty in zip(sheets, np.isnan(ranges).all(axis=(0, 2)), strict=True):
        if is_empty:
            raise SettingError(f"The {body.field.name} has no data in the scene's water {place}.")
    return float(np.nanmin(ranges)), float(np.nanmax(ranges))

"""Arrows that travel with the currents, coloured by speed class."""

from typing import Any, Unpack

import numpy as np
from vtkmodules.vtkCommonDataModel import vtkDataObject, vtkImageData, vtkPolyData
from vtkmodules.vtkRenderingCore import vtkCamera

from vtk_ocean.algorithms.base import Port
from vtk_ocean.algorithms.state import State
from vtk_ocean.algorithms.timed import TimedAlgorithm
from vtk_ocean.algorithms.viewing import ViewAlgorithm
from vtk_ocean.arrows import outline
from vtk_ocean.arrows.arrays import Glyphs
from vtk_ocean.arrows.flow_domain import FlowDomain
from vtk_ocean.arrows.moving import STEPS_IN_A_LIFETIME, MovingArrows
from vtk_ocean.arrows.speed_classes import SpeedClasses, SpeedSample, class_colours
from vtk_ocean.arrows.static import StaticArrows
from vtk_ocean.convert.datasets import (
    cells_of,
    dem_of,
    frame_of,
    named_array,
    points_of,
    set_frame,
    set_start,
    set_text,
)
from vtk_ocean.convert.local_seabed import local_seabed, seabed_key
from vtk_ocean.convert.own_seabed import on_own_cells
from vtk_ocean.convert.streamed import HeightsWatch, pyramid_of
from vtk_ocean.convert.time_steps import Upstream
from vtk_ocean.convert.vector_datasets import VectorSource
from vtk_ocean.errors import SettingError
from vtk_ocean.geo.frame import Frame
from vtk_ocean.geo.timeline import Timeline, When
from vtk_ocean.geo.unstretched import at_rest, nearly_true_at
from vtk_ocean.geo.view import View
from vtk_ocean.model.alignment import bounds_in, frame_for, require_alike
from vtk_ocean.model.dem import Dem
from vtk_ocean.model.frame_state import FrameState
from vtk_ocean.model.legend import ArrowScale, ColourClasses, LegendEntry
from vtk_ocean.model.playback import Playback
from vtk_ocean.sampling.currents import Currents
from vtk_ocean.sampling.sea_mask import sea_mask
from vtk_ocean.settings.currents import GlyphSettings
from vtk_ocean.settings.describe import lists_settings
from vtk_ocean.settings.keywords import GlyphKeywords, GlyphProperties
from vtk_ocean.support.chunks import each

_KEPT_STEPS = STEPS_IN_A_LIFETIME + 3
_MOST_DEPTHS = 4  # lines of the legend; more depths are given as a range


class CurrentGlyphArguments(GlyphKeywords, total=False):
    camera: vtkCamera | None
    viewport: tuple[int, int]
    view: View | None
    currents: Currents | None
    time: When | None
    frame: Frame | None
    focus_depth: float | None
    speedup: float | None


@lists_settings(GlyphSettings)
class CurrentGlyphFilter(TimedAlgorithm[GlyphSettings], ViewAlgorithm[GlyphSettings], GlyphProperties):
    """One cell for each arrow, with the point arrays `velocity`, `speed`, `speed_class`, `depth` and `arrow`.

    The currents are any dataset with vectors on port 0, or else the lazy `currents`. A DEM on port 1 gives
    the frame, and keeps the arrows in the water. The output depends on the time and the view alone.

    Parameters
    ----------
    currents : Currents, optional
        What `read_currents` gives.
    time : float, str or date, optional
        Seconds from the data's start, which is the default, or a date in UTC.
    camera : vtkCamera, optional
        The camera to follow, in the scene's exaggerated coordinates.
    viewport : (int, int), default (1280, 720)
        The size of its picture, in pixels.
    view : View, optional
        Both of those as plain numbers.
    frame : Frame, optional
        Where `currents` are drawn if there is no DEM. By default, about their middle.
    focus_depth : float, optional
        A vehicle's true depth in metres. The flow around it is shown too.
    speedup : float, optional
        Data seconds to a playback second. When it is high, arrows live longer, so as not to flicker.

    Examples
    --------
    >>> currents = vo.read_currents("data/more_currents.nc")
    >>> arrows = pv.wrap(vo.CurrentGlyphFilter(currents=currents, depth=50)())
    >>> float(arrows["depth"].max())
    50.0
    """

    ports = (Port("currents", "vtkDataObject", optional=True), Port("seabed", "vtkImageData", optional=True))
    follows = ("time", "view", "speedup", "focus_depth")
    defaults = GlyphSettings()

    currents = State[Currents]("what read_currents gives", lambda value: isinstance(value, Currents))
    frame = State[Frame]("a Frame", lambda value: isinstance(value, Frame))
    shared_samples = State[tuple[SpeedSample, ...]]("a tuple of samples", lambda value: type(value) is tuple)
    focus_depth = State[float]("a finite number of metres", np.isfinite)
    speedup = State[float]("a finite number from 0 up", lambda value: 0 <= value < np.inf)

    def __init__(self, **keywords: Unpack[CurrentGlyphArguments]) -> None:
        self.timeline = Timeline()  # these describe the last output
        self.shown_time = 0.0
        self.shown_depths: list[str] = []
        self.surfaces: list[tuple[str, int]] = []  # each one's name, and its number of arrows
        self.arrow_scale: ArrowScale | None = None
        self._watch = HeightsWatch()
        super().__init__(**keywords)

    @property
    def lazy_field(self) -> Currents | None:
        return self.currents

    @property
    def classes(self) -> SpeedClasses:
        """The speed classes of the last output: edges, labels and colours."""
        return self._classes_for(self._last_generator)

    @property
    def speed_sample(self) -> SpeedSample:
        """Its own speeds. Give several filters all of theirs as `shared_samples`, and they get one legend."""
        self.Update()
        return self._last_generator.speed_sample

    @property
    def suggested_speedup(self) -> float:
        """Data seconds to a playback second at which the motion reads well."""
        return self._last_generator.suggested_speedup

    @property
    def sea_mask(self) -> Dem | None:
        """Where the currents show that there is sea, for a scene that has no seabed to say so."""
        generator = self._last_generator
        if not isinstance(generator, MovingArrows):
            return None
        return self._kept(
            "mask", generator.domain, lambda: sea_mask(generator.domain.currents, generator.domain.frame)
        )

    def legend(self) -> list[LegendEntry]:
        classes, depths, pace = self.classes, self.shown_depths, self.settings.arrow_pace
        if len(depths) > _MOST_DEPTHS:
            depths = [f"{len(depths)} levels, from", depths[0], f"to {depths[-1]}"]
        notes = [*depths, *([f"motion ×{pace:g}"] if pace != 1 else [])]
        colours = class_colours(len(classes), self.settings.arrow_cmap)
        return [ColourClasses(classes.title, colours, classes.edge_labels, classes.labels, notes)]

    def playback(self) -> Playback:
        best = self.suggested_speedup
        return Playback.of_series(float(self.timeline.steps[-1]), best)

    @property
    def _last_generator(self) -> MovingArrows | StaticArrows:
        return self._last("generator")

    def execute(self, inputs: list[Any], output: vtkPolyData) -> None:
        class_colours(cmap=self.settings.arrow_cmap)  # an unknown name is refused at once
        if (image := inputs[1]) is not None and self._watch.finds_new(image):
            self._made.pop("seabed", None)
        frame, generator = self._from_lazy(image) if inputs[0] is None else self._from_dataset(image)
        self.shown_time = self._seconds()
        glyph_sets = generator.draw(
            FrameState(self.shown_time, speedup=self.speedup, view=self.view, focus_depth=self.focus_depth)
        )
        self.shown_depths = [glyphs.name for glyphs in glyph_sets if glyphs.name and len(glyphs.outlines)]
        self.surfaces = [(glyphs.name, len(glyphs.outlines)) for glyphs in glyph_sets]
        self.arrow_scale = generator.arrow_scale
        _fill(output, glyph_sets, self._classes_for(generator))
        set_frame(output, frame)
        set_start(output, self.timeline.start)
        output.GetInformation().Set(vtkDataObject.DATA_TIME_STEP(), self.shown_time)

    def _classes_for(self, generator: MovingArrows | StaticArrows) -> SpeedClasses:
        samples, settings = self.shared_samples or (generator.speed_sample,), self.settings
        return self._kept(
            "classes",
            (samples, settings),
            lambda: SpeedClasses.chosen(settings, np.concatenate([sample.speeds for sample in samples])),
        )

    def _seabed(self, image: vtkImageData, currents: Currents | None = None) -> Dem:
        """In its frame at rest. A streamed one is read finely under `currents`, if they are given."""
        rest, above_bed = at_rest(frame_of(image)), bool(self.settings.above_bed)

        def make() -> Dem:
            reach = currents and pyramid_of(image) and bounds_in(rest, currents.source.grid)
            if reach and (local := local_seabed(image, reach)) is not None:
                return local
            # Above the bed, the depth at which the current is read depends on the seabed.
            return (on_own_cells(image) if above_bed else dem_of(image).emerged).in_frame(rest)

        return self._kept("seabed", (seabed_key(image), currents, above_bed), make)

    def _whole_seabed(self, image: vtkImageData | None) -> Dem | None:
        """In the image's own frame."""
        if image is None:
            return None
        dem, frame = self._seabed(image), frame_of(image)
        return self._kept("whole seabed", (dem, frame), lambda: dem.in_frame(frame))

    def _from_lazy(self, image: vtkImageData | None) -> tuple[Frame, MovingArrows]:
        if self.currents is None:
            raise SettingError(
                "CurrentGlyphFilter has no currents. Connect some with >>, or set its currents."
            )
        whole, field, self.timeline = self.currents, self.currents.source, self.currents.timeline
        frame = frame_of(image) if image else self.frame
        frame = frame or self._kept("frame", field, lambda: frame_for(field.grid))
        require_alike(frame, field.grid.geographic)
        # Rounded, so that the same ground in another frame keeps the steps that have been read.
        region = image and self._kept(
            "region",
            seabed_key(image),
            lambda: tuple(np.round(frame.region(image.GetBounds()[:4]), 9).tolist()),
        )
        currents = self._kept(
            "currents",
            (field, region),
            lambda: (
                whole.cropped(region, _KEPT_STEPS) if region else Currents(field, _KEPT_STEPS, whole.upward)
            ),
        )
        return frame, self._moving(currents, frame, image)

    def _from_dataset(self, image: vtkImageData | None) -> tuple[Frame, MovingArrows | StaticArrows]:
        upstream, name = Upstream(self, 0), self.settings.vectors
        source = self._kept("source", (upstream.version, name), lambda: VectorSource(upstream, name))
        self.timeline, frame = source.timeline, frame_of(image) if image else source.frame
        # Plain data has no frame, and is in the scene's coordinates as it stands.
        carrier = Frame(exaggeration=frame.exaggeration) if source.frame == Frame() else frame
        require_alike(carrier, source.frame.crs is not None)
        currents = self._kept("currents", source, lambda: source.currents(_KEPT_STEPS))
        if currents is not None:
            return frame, self._moving(currents, carrier, image)
        dem = self._whole_seabed(image)
        key = source, dem, self.settings
        return frame, self._kept(
            "generator", key, lambda: StaticArrows(source.samples, self.timeline, carrier, dem, self.settings)
        )

    def _moving(self, currents: Currents, frame: Frame, image: vtkImageData | None) -> MovingArrows:
        """They are made once for all the frames that a camera may give the seabed."""
        is_on_seabed = image is not None and frame == frame_of(image)
        dem = self._seabed(image, currents) if image and is_on_seabed else self._whole_seabed(image)
        rest = at_rest(frame) if is_on_seabed else frame

        def make() -> FlowDomain:
            domain = FlowDomain(currents, rest, dem)
            return domain.in_frame(nearly_true_at(rest, sum(domain.bounds[2:]) / 2) if is_on_seabed else rest)

        domain = self._kept("domain", (currents, rest, dem), make)
        arrows = self._kept("arrows", (domain, self.settings), lambda: MovingArrows(domain, self.settings))
        return self._kept("generator", (arrows, frame), lambda: arrows.in_frame(frame))


def _fill(output: vtkPolyData, glyph_sets: list[Glyphs], classes: SpeedClasses) -> None:
    def joined(parts: list[np.ndarray], axis: int = -1) -> np.ndarray:
        return parts[0] if len(parts) == 1 else np.concatenate(parts, axis)

    outlines = joined([glyphs.outlines for glyphs in glyph_sets], 0)
    count, corners, _ = outlines.shape
    output.SetPoints(points_of(outlines.reshape(-1, 3)))
    cells = cells_of(np.arange(count * corners, dtype=np.int32).reshape(count, corners))
    (output.SetPolys if corners == len(outline.OUTLINE) else output.SetStrips)(cells)

    key, speed, depth, axis = (
        joined([getattr(glyphs, name) for glyphs in glyph_sets]) for name in ("key", "speed", "depth", "axis")
    )
    arrays = {
        "velocity": (axis * speed).T.astype(np.float32, order="C"),
        "speed": speed.astype(np.float32),
        "speed_class": classes.classify(speed).astype(np.int32),
        "depth": depth.astype(np.float32),
        "arrow": (key >> np.uint64(33)).astype(np.int32),
    }
    repeated = each(lambda values: np.repeat(values, corners, axis=0), arrays.values(), count)
    for name, values in zip(arrays, repeated, strict=True):
        output.GetPointData().AddArray(named_array(name, values))
    output.GetPointData().SetActiveVectors("velocity")
    output.GetPointData().SetActiveScalars("speed_class")
    output.GetFieldData().AddArray(named_array("speed_edges", np.array(classes.edges)))
    set_text(output, "speed_unit", classes.unit)

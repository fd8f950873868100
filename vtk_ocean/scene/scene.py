"""The layers in one renderer, and the one seabed and frame that they share."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, pairwise
from pkgutil import resolve_name
from typing import Any

import numpy as np
import pyvista as pv
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkCommonExecutionModel import vtkTrivialProducer
from vtkmodules.vtkRenderingCore import vtkRenderer

from vtk_ocean.algorithms.base import OceanAlgorithm
from vtk_ocean.convert.datasets import FRAME, dem_of, frame_of, set_frame, text_of
from vtk_ocean.errors import SettingError
from vtk_ocean.geo.between_frames import moved_grid
from vtk_ocean.geo.frame import Frame
from vtk_ocean.geo.timeline import Timeline
from vtk_ocean.layers import OVERLAYS, LayerKind
from vtk_ocean.model.dem import Dem
from vtk_ocean.model.drawn_dem import DrawnDem
from vtk_ocean.model.exaggeration import round_factor
from vtk_ocean.model.frame_state import FrameState
from vtk_ocean.model.playback import Playback
from vtk_ocean.readers.fields.scalars.library import FieldLibrary
from vtk_ocean.render.antialiasing import Antialiasing
from vtk_ocean.render.flight import FlightLayer
from vtk_ocean.render.layer import Layer
from vtk_ocean.render.overlays.figure import figure_of
from vtk_ocean.render.regional import part_in_view
from vtk_ocean.render.seabed.dem_textures import DemTextures
from vtk_ocean.sampling.currents import Currents
from vtk_ocean.scene.camera.control import CameraControl
from vtk_ocean.scene.camera.scaling import Scaling
from vtk_ocean.scene.clock import state_for
from vtk_ocean.scene_settings import VEHICLE_CAMERAS, Camera, PictureSettings
from vtk_ocean.settings.declare import Settings

Algorithms = Sequence[OceanAlgorithm[Any]]  # each feeds the next


class Scene:
    """Layers may be added in any order: `align` brings all of them into the present frame."""

    def __init__(self, renderer: vtkRenderer) -> None:
        self.renderer = renderer
        self.layers: dict[str, Any] = {}  # by their names in the table of layers
        self.clock_layer = Layer(renderer)  # draws nothing: its hook tells the others the time
        self._antialiasing = Antialiasing(renderer)
        self.image: vtkImageData | None = None
        self._copy: Dem | None = None  # the image's, in the present frame
        self._drawn: tuple[Dem | None, Dem | None] = None, None
        self._whole_exaggeration: float | None = None  # from afar; None if it must not follow the camera
        self.frame_is_used = False  # the user has asked for coordinates in it
        self.frame = Frame()
        self.exaggeration_was_given = False  # if not, it may be raised to suit the water
        self.fields: FieldLibrary | None = None  # all that its files offer, if it was made from files
        self.round_sections: Dem | None = None  # the water round them, if they are all that it is about
        self.cameras = CameraControl(renderer, self)
        self.algorithms: dict[str, Algorithms] = {}
        self.kinds: dict[str, LayerKind] = {}
        self._sea_masks: dict[str, Dem] = {}  # from layers that were added while there was no seabed
        self._seabed = vtkTrivialProducer()

    @property
    def currents(self) -> Currents | None:
        return self.layers["currents"].algorithm.currents if "currents" in self.layers else None

    @property
    def path(self) -> Any:
        """The route's `BezierPathSource`, or None."""
        return self.algorithms["route"][0] if "route" in self.algorithms else None

    @property
    def flight_layer(self) -> FlightLayer | None:
        """The layer whose vehicle the cameras can follow: one that was chosen, or the first with a path."""
        layers = (layer for layer in self.layers.values() if isinstance(layer, FlightLayer))
        return max(layers, key=lambda layer: layer.claim, default=None)

    @property
    def sea_mask(self) -> Dem | None:
        """Where the layers' data shows that there is sea, if there is no seabed to say so."""
        return None if self.dem else next(iter(self._sea_masks.values()), None)

    @property
    def extent(self) -> Dem | None:
        """What a camera should take in: the seabed or, with none, the water that has currents."""
        if self.dem is None and (mask := self.sea_mask) is not None:
            return replace(
                mask, heights=np.where(mask.heights < 0, mask.heights * (mask.heights < -1), np.nan)
            )
        return self._copy

    @property
    def opening_extent(self) -> Dem | None:
        """The part of `extent` that a camera shows at first: sections, or currents that are far smaller."""
        flight = self.flight_layer and self.flight_layer.animator.flight
        if self.round_sections and not figure_of(self.renderer).settings.is_paper:  # its axes need the block
            return self.round_sections.in_frame(self.frame)
        if self._copy is None or self.currents is None or flight:
            return self.extent
        return part_in_view(self._copy, self.currents.source.grid)

    @property
    def is_cleared(self) -> bool:
        """Whether somebody has taken all the layers' props out of the renderer."""
        props = [prop for layer in self.layers.values() for prop in layer.props]
        return bool(props) and not any(map(self.renderer.HasViewProp, props))

    @property
    def camera(self) -> Camera:
        return self.cameras.name

    def add(self, kind: LayerKind, algorithms: Algorithms, look: Settings) -> Any:
        """Add a layer with its overlays, in place of any other of its kind. A refusal changes nothing."""
        kind.layer_type.check_look(look)
        kind.layer_type.check_fit(look, self.dem)
        has_frame = self.dem is not None or bool(self._sea_masks.keys() - {kind.name})
        for algorithm in algorithms:
            self._align(algorithm, self.frame if has_frame else None)
        kind.layer_type.check(algorithms[-1], self.dem, self.renderer.GetSize())
        if self.dem is None and (mask := algorithms[-1].sea_mask) is not None:
            self._sea_masks[kind.name], self.frame = mask, mask.frame.exaggerated(self.frame.exaggeration)

        if kind.name in self.layers:
            self.layers[kind.name].remove()
        layer = self.layers[kind.name] = kind.layer_type(self.renderer, algorithms[-1])
        layer.settings, self.algorithms[kind.name] = look, algorithms
        self.kinds[kind.name] = kind
        for name in kind.overlays:
            if name not in self.layers:
                self.layers[name] = resolve_name(OVERLAYS[name])(self.renderer)
            described = (each.name for each in self.kinds.values() if name in each.overlays)
            self.layers[name].subjects = {subject: self.layers[subject] for subject in described}
        self._share_frame()
        return layer

    @contextmanager
    def with_seabed(self, image: vtkImageData, exaggeration: float | None) -> Iterator[None]:
        """Take a new seabed and its frame, and keep them unless the block fails."""
        dem = dem_of(image)
        if np.isnan(dem.height_range[0]):
            raise SettingError("The seabed has no heights: every sample is NaN or blanked.")
        is_open = exaggeration is None and dem.frame.exaggeration == 1 and text_of(image, FRAME)
        if is_open:
            exaggeration = dem.suggested_exaggeration()
        chosen = PictureSettings(exaggeration=exaggeration).exaggeration or dem.frame.exaggeration
        before = self.image, self.frame
        self.image, self.frame = image, dem.frame.exaggerated(chosen)
        try:
            self.align()
            yield
        except BaseException:
            self.image, self.frame = before
            self.align()
            raise
        self.exaggeration_was_given, self._whole_exaggeration = not is_open, chosen

    def align(self) -> None:
        """Pass on a change of `image` or of `frame`."""
        self._copy = None
        if self.image is not None:
            # A copy, so that the user's own image keeps its frame. The heights are shared.
            image = vtkImageData()
            image.ShallowCopy(self.image)
            if self.frame.crs is not None:
                origin, spacing = moved_grid(
                    frame_of(image), self.frame, image.GetOrigin()[:2], image.GetSpacing()[:2]
                )
                image.SetOrigin(*origin, image.GetOrigin()[2])
                image.SetSpacing(*spacing, image.GetSpacing()[2])
            set_frame(image, self.frame)
            self._seabed.SetOutput(image)
            self._copy = dem_of(image)
        self._share_frame()

    @property
    def dem(self) -> Dem | None:
        """The seabed in the present frame. A streamed one's `height_at` is as fine as the last picture."""
        copy, textures = self._copy, self._textures
        if copy is None or textures is None or not textures.is_copy:
            return copy
        if self._drawn[0] is not copy:
            self._drawn = copy, DrawnDem.of(copy, textures.drawn_at)
        return self._drawn[1]

    @property
    def _textures(self) -> DemTextures | None:
        if (seabed := self.layers.get("seabed")) is None:
            return None
        seabed.input.refresh()
        return seabed.input.textures

    def scaling(self) -> Scaling:
        """How the frame may follow the camera. It never moves under the user's own meshes."""
        textures, copy = self._textures, self._copy
        is_used = self.frame_is_used or any(
            isinstance(prop, pv.Actor) for prop in self.renderer.GetViewProps()
        )
        if self.image is None or copy is None or textures is None or not textures.spans_scales or is_used:
            return Scaling(self.frame, copy, textures)
        is_free = not self.exaggeration_was_given and self._whole_exaggeration is not None
        frame = frame_of(self.image) if self.frame.crs else self.frame
        frame = frame.exaggerated((is_free and self._whole_exaggeration) or self.frame.exaggeration)
        return Scaling(frame, copy.in_frame(frame), textures, may_move=True, may_exaggerate=is_free)

    def move_to(self, frame: Frame) -> None:
        """Take another frame of the same map."""
        if frame != self.frame:
            self.frame = frame
            self.align()

    def raise_exaggeration(self, most: float) -> None:
        """Raise an exaggeration that nobody chose, to a round factor of at most this.

        That is for a view of all the seabed. One that suits a few sections holds at any distance.
        """
        present = self._whole_exaggeration or self.frame.exaggeration
        if not self.exaggeration_was_given and (factor := round_factor(most)) > present:
            self.frame = self.frame.exaggerated(factor)
            self._whole_exaggeration = None if self.round_sections else factor
            self.align()

    def fit_camera(self) -> None:
        """Aim the camera at the layers as they are now, unless the user has set it."""
        untouched = not self.renderer.camera_set or self.cameras.is_in_charge
        if untouched and self.extent is not None and self.camera not in VEHICLE_CAMERAS:
            self.cameras.compose()
            self.renderer.camera_set = True

    def prepare_frame(self, state: FrameState, clock: Timeline, playback: Callable[[], Playback]) -> None:
        """Tell each layer the time on its own clock, move the camera, and tell them the vehicle's depth."""
        if self.renderer.GetRenderWindow().GetMultiSamples():  # the user's wish; with FXAA too, all is black
            self.renderer.UseFXAAOff()
        for layer in self.layers.values():
            layer.state = state_for(layer, state, clock)
        self.cameras.follow(state.time, playback)
        flights = [layer for layer in self.layers.values() if isinstance(layer, FlightLayer)]
        for number, layer in enumerate(flights):
            layer.earlier = flights[:number]
        depths = (layer.camera_depth for layer in self.layers.values())
        focus_depth = next((depth for depth in depths if depth is not None), None)
        for layer in self.layers.values():
            layer.state = replace(layer.state, focus_depth=focus_depth)

    def remove(self) -> None:
        self.clock_layer.remove()
        self._antialiasing.remove()
        while self.layers:
            self.layers.popitem()[1].remove()

    def _share_frame(self) -> None:
        for algorithm in chain.from_iterable(self.algorithms.values()):
            self._align(algorithm, None if self.extent is None else self.frame)
        for layer in self.layers.values():
            layer.use_sea_mask(self.sea_mask)

    def _align(self, algorithm: Any, frame: Frame | None) -> None:
        """Connect the seabed to an algorithm's port for it, and give it the frame if it takes one."""
        for number, port in enumerate(algorithm.ports):
            if port.data_type == "vtkImageData":
                feeding = algorithm.GetNumberOfInputConnections(number) and algorithm.GetInputAlgorithm(
                    number, 0
                )
                if self.dem is not None or feeding is self._seabed:  # else it keeps a seabed of the user's
                    algorithm.connect(number, self.dem and self._seabed)
        if hasattr(type(algorithm), "frame"):
            algorithm.frame = frame


def algorithms_for(kind: LayerKind, keywords: dict[str, Any]) -> Algorithms:
    """A kind's algorithms, connected. A keyword goes to the first that has it, and the rest to the last."""
    *earlier, last = kind.algorithm_types
    keywords, made = dict(keywords), []
    for each in earlier:
        made.append(each(**{name: keywords.pop(name) for name in list(keywords) if hasattr(each, name)}))
    made.append(last(**keywords))
    for source, algorithm in pairwise(made):
        algorithm.connect(0, source)
    return made

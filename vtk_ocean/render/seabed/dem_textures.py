"""A DEM as textures. Colour and shading come from these and not from the mesh, so refinement does not pop."""

import zlib
from functools import cached_property
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkCommonExecutionModel import vtkAlgorithm
from vtkmodules.vtkRenderingCore import vtkRenderer
from vtkmodules.vtkRenderingOpenGL2 import vtkTextureObject

from vtk_ocean.convert.datasets import dem_of
from vtk_ocean.convert.streamed import HeightsWatch, pyramid_of
from vtk_ocean.geo.frame import Frame
from vtk_ocean.geo.view import View
from vtk_ocean.model.dem import Dem
from vtk_ocean.render.framing import is_wide, landward, north
from vtk_ocean.render.seabed.atlas import Atlas
from vtk_ocean.render.seabed.mist import mist_texels
from vtk_ocean.render.seabed.pages import Pages
from vtk_ocean.render.seabed.palette import Palette
from vtk_ocean.render.seabed.relief import filled, slope_bytes, slopes_and_hollows, steep_slope
from vtk_ocean.render.seabed.surroundings import Look, look_round, nearness, width_in
from vtk_ocean.render.textures import ByteTexture, FloatTexture
from vtk_ocean.settings.files import BathymetrySettings
from vtk_ocean.support.arrays import Floats
from vtk_ocean.terrain.streaming.pyramid import Pyramid

MOST_TEXELS = 40_000_000  # about 430 MB of graphics memory. More are shaded from pages.
_ABOVE_BEACH = 0.004  # of the highest land, as in seabed.glsl
_HOLLOW_LEVELS = 5  # a hollow is judged against means over 2, 4, ... 32 cells
_CENTRE_STEP = 8192.0  # m


class DemTextures:
    """What the layers of one renderer share of a DEM. They serve it in any frame of its map.

    With a `pyramid`, the DEM is only a copy, and the shading is streamed from that.
    """

    def __init__(self, renderer: vtkRenderer, dem: Dem, pyramid: Pyramid | None = None) -> None:
        self._renderer, self.dem, self._pyramid = renderer, dem, pyramid
        self.palette = Palette.of(dem.emerged)
        self.landward, self.north = landward(dem.emerged), north(dem)
        self.has_holes = bool(np.isnan(dem.heights.min()))
        self.is_copy = pyramid is not None
        self.spans_scales = self.is_copy or is_wide(dem)  # so its look follows the view
        self._in_use = self.palette
        self._look: tuple[object, Look | None] = None, None
        self.has_look = True  # the last that was asked for was at hand

    @cached_property
    def pages(self) -> Pages:
        return Pages(self._pyramid or Pyramid(self.dem, BathymetrySettings().memory))

    @cached_property
    def atlas(self) -> Atlas | None:
        """None if one texture holds it all. It needs the window's OpenGL context."""
        longest = vtkTextureObject.GetMaximumTextureSize(self._renderer.GetRenderWindow())
        fits = self.dem.heights.size <= MOST_TEXELS and max(self.dem.shape) <= longest
        return None if fits and self._pyramid is None else Atlas(self._renderer, self.pages, self.dem)

    def uniforms(self, dem: Dem, view: View, waits: bool = True) -> dict[str, Any]:
        """What `dem_textures.glsl` and `palette.glsl` read, for the DEM in its present frame."""
        bounds, centre = np.reshape(dem.bounds, (2, 2)), centre_for(dem, view)
        per_metre = 1 / (np.array(dem.spacing) * dem.shape[::-1])
        return {
            **self._fixed,
            "eye": np.subtract(view.eye, (*centre, 0)),
            "middle": bounds.mean(axis=1) - centre,
            "halfSize": np.ptp(bounds, axis=1) / 2,
            "mapScale": (*per_metre, *(per_metre * (centre - dem.origin + np.divide(dem.spacing, 2)))),
            "slopeStretch": np.divide(self.dem.spacing, dem.spacing),
            **(self.atlas.uniforms(view, dem.frame, centre, waits) if self.atlas else {}),
        }

    def drawn_at(self, frame: Frame, x: Floats, y: Floats) -> Floats:
        """Heights from the pages of the last picture; NaN where it had none."""
        if not (atlas := vars(self).get("atlas")):
            return np.full(len(x), np.nan)
        (dx, _, _, x0), (_, dy, _, y0), _ = self.pages.pyramid.placement(frame)
        return atlas.heights_at((x - x0) / dx, (y - y0) / dy)

    def colour_by(self, palette: Palette) -> None:
        """Have all layers use these colours, in place of those that suit the DEM."""
        self._fixed.update(
            palette.range_uniforms() if palette.colours == self._in_use.colours else palette.uniforms()
        )
        self._in_use = palette

    def look(self, dem: Dem, view: View, waits: bool = True) -> Look | None:
        """The look for a view; None where that is the look of all the DEM.

        Unless it `waits`, the last view's stands in until the pages are loaded.
        """
        share = nearness(width := width_in(view), dem.width) * self.spans_scales
        self.has_look = True
        if not share:
            self._look = None, None
        elif (key := (dem.frame.exaggerated(1), view.focus[:2], round(width, 3))) != self._look[0]:
            near = look_round(self.pages, dem.frame, np.array(view.focus[:2]), width, self.whole_look, waits)
            self.has_look = near is not None
            if near is not None:
                self._look = key, self.whole_look.towards(near, share)
        return self._look[1]

    @cached_property
    def whole_look(self) -> Look:
        return Look.of(self.palette, self.dem.suggested_exaggeration(), self.steepness)

    @cached_property
    def steepness(self) -> float:
        """A true slope that is steep for the whole DEM."""
        if not self.spans_scales and self.atlas is None:
            return float(self._fixed["slopeUnit"])
        stride = min(max(self.dem.shape) // 1024 + 1, min(self.dem.shape) - 1)
        heights = filled(self.dem.heights[::stride, ::stride].astype(np.float32))
        along_y, along_x = np.gradient(heights, *(stride * step for step in self.dem.spacing[::-1]))
        return steep_slope(np.array([along_x, along_y]), heights)

    @cached_property
    def _fixed(self) -> dict[str, Any]:
        dem = self.dem
        uniforms = {
            **self.palette.uniforms(),
            "mistMap": ByteTexture(mist_texels(dem.emerged), mipmaps=False),
        }
        if self.atlas is not None:
            return uniforms
        heights = filled(dem.heights.astype(np.float32, copy=False))  # NaN would spread in the filtering
        slopes = slopes_and_hollows(heights, dem.spacing, _HOLLOW_LEVELS)
        unit, texels = steep_slope(slopes, heights), np.full((*dem.shape, 4), 255, np.uint8)
        for channel, slope in enumerate(slopes):
            texels[..., channel] = slope_bytes(slope, unit)
        texels[np.isnan(dem.heights), 3] = 0
        if dem.dry is not None:  # the mesh and the slopes keep its relief, and these heights make it land
            heights = np.where(dem.dry, np.float32(_ABOVE_BEACH * self.palette.highest), heights)
        return uniforms | {
            "heightMap": FloatTexture(heights),
            "slopeMap": ByteTexture(texels),
            "slopeUnit": unit,
        }


def centre_for(dem: Dem, view: View) -> Floats:
    """Shaders measure from a point near the eye, since 32 bits are too few for a map's own coordinates."""
    bounds = np.reshape(dem.bounds, (2, 2))
    near, middle = (
        np.clip((view.focus if view.parallel_scale else view.eye)[:2], *bounds.T),
        bounds.mean(axis=1),
    )
    return np.asarray(middle + _CENTRE_STEP * np.round((near - middle) / _CENTRE_STEP))


_SHARED: WeakValueDictionary[tuple[Any, ...], DemTextures] = WeakValueDictionary()


class DemInput:
    """Follows the DEM on an algorithm's first port. `refresh` it before each frame."""

    def __init__(self, renderer: vtkRenderer, algorithm: vtkAlgorithm) -> None:
        self._renderer, self._algorithm = renderer, algorithm
        self._stamp: int | None = None
        self._watch = HeightsWatch()
        self.dem: Dem | None = None
        self.textures: DemTextures | None = None

    def refresh(self) -> None:
        image = self._image()
        if image is None:
            self.dem = self.textures = self._stamp = None
        elif image.GetMTime() != self._stamp:
            self.dem, self._stamp = dem_of(image), image.GetMTime()
            if self._watch.finds_new(image) or self.textures is None:
                self.textures = self._shared(self.dem, pyramid_of(image))

    def _shared(self, dem: Dem, pyramid: Pyramid | None) -> DemTextures:
        key = (
            self._renderer,
            zlib.crc32(dem.heights.data),  # heights that are edited through NumPy leave no other trace
            dem.dry is not None and zlib.crc32(dem.dry.tobytes()),
            dem.shape,
            np.divide(dem.spacing, np.diag(dem.frame.axes)).astype(np.float32).tobytes(),
            (dem.frame.crs, dem.frame.origin),
            id(pyramid),
        )
        return _SHARED.get(key) or _SHARED.setdefault(key, DemTextures(self._renderer, dem, pyramid))

    def _image(self) -> vtkImageData | None:
        if not self._algorithm.GetNumberOfInputConnections(0):
            return None
        self._algorithm.GetInputAlgorithm(0, 0).Update()
        return vtkImageData.SafeDownCast(self._algorithm.GetInputDataObject(0, 0))

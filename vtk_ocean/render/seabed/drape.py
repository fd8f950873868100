"""An image on the ground: its colours as texels, and the colour bar of a single band."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vtk_ocean.errors import FileError
from vtk_ocean.geo.between_frames import moved_grid
from vtk_ocean.geo.frame import Frame
from vtk_ocean.geo.regions import Bounds
from vtk_ocean.geo.unstretched import unstretched
from vtk_ocean.model.colour_maps import colour_bar, suited_map, usual_range
from vtk_ocean.model.dem import Dem
from vtk_ocean.model.legend import ColourBar, colours_at
from vtk_ocean.readers.images.image import Image, open_image
from vtk_ocean.readers.images.warping import warped
from vtk_ocean.render.textures import as_bytes
from vtk_ocean.settings.drape import DrapeSettings
from vtk_ocean.support.arrays import Floats
from vtk_ocean.support.stamps import Stamp, stamp_of

_SONAR = re.compile(r"backscatter|side.?scan|intensity|reflectiv|\bdb\b", re.IGNORECASE)  # is read in grey
_MOST_SAMPLED = 1_000_000  # texels, whose values set the limits


@dataclass(frozen=True, eq=False)
class Drape:
    texels: NDArray[
        np.uint8
    ]  # (rows, columns, 4), all 0 where there is no data, so that edges filter cleanly
    bounds: Bounds
    colour_bar: ColourBar | None

    def uniforms(self, centre: Floats, settings: DrapeSettings) -> dict[str, Any]:
        """What `drape.glsl` reads, besides the texture. Shaders measure from `centre`."""
        low, high = np.reshape(self.bounds, (2, 2)).T
        shown = settings.drape_on != "land", settings.drape_on != "seabed"
        return {
            "drapeScale": (*(1 / (high - low)), *((centre - low) / (high - low))),
            "drapeOpacity": np.multiply(shown, settings.drape_opacity),
        }


def drape_over(dem: Dem, settings: DrapeSettings) -> Drape | None:
    """It is asked for in every frame, and read again only when the file, the ground or its look changes."""
    if settings.drape is None:
        return None
    names = DrapeSettings().values().keys() - {"drape_opacity", "drape_on"}
    look = DrapeSettings(**{name: getattr(settings, name) for name in names})
    plain = unstretched(dem.frame)
    x0, x1, y0, y1 = (round(side, 3) for side in _moved_box(dem.bounds, dem.frame, plain))
    drape = _drape(look, stamp_of(settings.drape.resolve()), plain, (x0, x1, y0, y1))
    return replace(drape, bounds=_moved_box(drape.bounds, plain, dem.frame))


def _moved_box(box: Bounds, old: Frame, new: Frame) -> Bounds:
    (x, y), (width, height) = moved_grid(old, new, (box[0], box[2]), (box[1] - box[0], box[3] - box[2]))
    return x, x + width, y, y + height


@lru_cache(maxsize=4)
def _drape(settings: DrapeSettings, _stamp: Stamp | None, scene: Frame, ground: Bounds) -> Drape:
    assert settings.drape is not None
    with open_image(settings.drape, settings.drape_crs, settings.drape_band) as image:
        laid = warped(image, scene, ground)
        known = ~np.isnan(laid.pixels[:, 0])
        shown = laid.chosen[known[laid.chosen]]
        if not len(shown):
            raise FileError(
                f"{image.name} has no data over the seabed. Choose another `drape` or `drape_band`."
            )
        sample = laid.pixels[shown[:: len(shown) // _MOST_SAMPLED + 1]]
        colours, bar = _coloured(image, np.nan_to_num(laid.pixels, copy=False), sample, settings)
    texels = np.column_stack([colours, np.full(len(colours), 255, np.uint8)]) * known[:, None]
    return Drape(texels[laid.chosen], laid.bounds, bar)


def _coloured(
    image: Image, pixels: Floats, sample: Floats, settings: DrapeSettings
) -> tuple[NDArray[np.uint8], ColourBar | None]:
    if image.is_colour:
        is_bytes = image.is_paletted or image.raster.dtypes[0] == "uint8"
        low, high = settings.drape_range or ((0, 255) if is_bytes else usual_range(sample))
        return as_bytes((pixels - low) / (high - low or 1)), None
    name, unit = image.quantity
    title = f"{name} ({unit})" if unit else name
    suited = "gray" if _SONAR.search(title) else suited_map(name)
    cmap = settings.drape_cmap or ("inferno" if suited == "viridis" else suited)  # or it looks like depth
    bar = colour_bar(name, title, sample, cmap, settings.drape_range, "drape_cmap")
    table = as_bytes(colours_at(bar.colours, np.linspace(0, 1, 256)))
    return table[as_bytes((pixels[:, 0] - bar.low) / (bar.high - bar.low))], bar

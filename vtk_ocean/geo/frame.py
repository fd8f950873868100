"""The scene's coordinates, to and from longitude and latitude."""

import json
from dataclasses import asdict, dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from pyproj import CRS, Geod, Transformer

from vtk_ocean.errors import SettingError
from vtk_ocean.support.arrays import Floats

GEOD = Geod(ellps="WGS84")
LONLAT = "EPSG:4326"


def metres_per_degree(lat: ArrayLike) -> tuple[Floats, Floats]:
    """The true length of a degree of longitude and of latitude, on the WGS 84 ellipsoid."""
    phi = np.radians(lat)
    w = np.sqrt(1 - GEOD.es * np.sin(phi) ** 2)
    return np.radians(GEOD.a * np.cos(phi) / w), np.radians(GEOD.a * (1 - GEOD.es) / w**3)


def wrap_longitude(lon: ArrayLike, centre: float = 0.0) -> Floats:
    """The same meridians, spelt within 180 degrees of `centre`."""
    lon = np.asarray(lon, float)
    return lon - 360.0 * np.round((lon - centre) / 360.0)


@lru_cache(maxsize=64)
def _is_geographic(crs: str) -> bool:
    return CRS(crs).is_geographic


@lru_cache(maxsize=64)  # it takes 13 ms to make, and a descent has a new frame for each picture
def _from_lonlat(crs: str | None) -> Transformer:
    return Transformer.from_crs(LONLAT, crs, always_xy=True)


@dataclass(frozen=True)
class Frame:
    """The scene's coordinates: an affine map from a CRS, `scene = axes @ (native - origin) + offset`.

    They are in metres, with z up and 0 at sea level. With no `crs` the scene has no place on Earth: wherever
    longitude and latitude are asked for or given, they are then the data's own x and y.

    Parameters
    ----------
    crs : str, optional
        Anything that pyproj takes.
    origin : (float, float)
        The middle of the map, in the units of the CRS.
    axes : 2 x 2 floats
        Scene metres for each unit of the CRS.
    exaggeration : float, default 1
        Scene z for each true metre of height.
    offset : (float, float)
        The scene's x and y of the middle of the map.

    Examples
    --------
    >>> frame = vo.Frame.about("EPSG:4326", 5.0, 60.0)
    >>> x, y = frame.to_scene(5.0, 60.01)
    >>> round(float(y))
    1114
    """

    crs: str | None = None
    origin: tuple[float, float] = (0.0, 0.0)
    axes: tuple[tuple[float, float], tuple[float, float]] = ((1.0, 0.0), (0.0, 1.0))
    exaggeration: float = 1.0
    offset: tuple[float, float] = (0.0, 0.0)

    @classmethod
    def about(cls, crs: Any, x: float, y: float) -> Self:
        """The frame in metres about a point of a CRS. For lon/lat, that is the equirectangular map."""
        origin = (float(x), float(y))
        if crs is None:
            return cls(None, origin)
        crs = CRS(crs).to_2d()
        scale = metres_per_degree(y) if crs.is_geographic else [crs.axis_info[0].unit_conversion_factor] * 2
        return cls(crs.to_wkt(), origin, ((float(scale[0]), 0.0), (0.0, float(scale[1]))))

    def exaggerated(self, exaggeration: float) -> Self:
        return replace(self, exaggeration=float(exaggeration))

    def stretched(self, factor: float, x: float) -> Self:
        """With the scene's x stretched by a factor about one value of it."""
        (a, b), second = self.axes
        offset = float(x + factor * (self.offset[0] - x)), self.offset[1]
        return replace(self, axes=((float(factor * a), float(factor * b)), second), offset=offset)

    def centred(self, x: float, y: float) -> Self:
        """With a point of the scene as its (0, 0)."""
        return replace(self, offset=(float(self.offset[0] - x), float(self.offset[1] - y)))

    @cached_property
    def is_lonlat(self) -> bool:
        return self.crs is not None and _is_geographic(self.crs)

    @property
    def period(self) -> float:
        """The scene metres in 360 degrees of longitude, after which x repeats; 0 on a map with no seam."""
        return 360 * self.axes[0][0] if self.is_lonlat else 0.0

    def unwrapped(self, x: Floats) -> Floats:
        """Scene x along a line, which goes on over the map's seam instead of back across the world."""
        return np.unwrap(x, period=self.period) if self.period else x

    def from_native(self, x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
        """Scene x and y of coordinates in the frame's own CRS."""
        (a, b), (c, d) = self.axes
        x, y = np.asarray(x, float) - self.origin[0], np.asarray(y, float) - self.origin[1]
        return a * x + b * y + self.offset[0], c * x + d * y + self.offset[1]

    def to_native(self, x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
        """Coordinates in the frame's own CRS of scene x and y."""
        (a, b), (c, d) = np.linalg.inv(self.axes)
        x, y = np.asarray(x, float) - self.offset[0], np.asarray(y, float) - self.offset[1]
        return a * x + b * y + self.origin[0], c * x + d * y + self.origin[1]

    def to_scene(self, lon: ArrayLike, lat: ArrayLike) -> tuple[Floats, Floats]:
        """Scene x and y, in metres, of WGS 84 degrees in any range of longitude."""
        if self.crs is None:
            return self.from_native(lon, lat)
        x, y = self._transform(lon, lat, "FORWARD")
        return self.from_native(wrap_longitude(x, self.origin[0]) if self.is_lonlat else x, y)

    def to_lonlat(self, x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
        """WGS 84 degrees of scene x and y, with longitude in -180..180."""
        if self.crs is None:
            return self.to_native(x, y)
        lon, lat = self._transform(*self.to_native(x, y), "INVERSE")
        return wrap_longitude(lon), lat

    def _transform(self, x: ArrayLike, y: ArrayLike, direction: str) -> tuple[Floats, Floats]:
        x, y = np.broadcast_arrays(np.asarray(x, float), np.asarray(y, float))
        # pyproj reads an array of one element as a scalar, which NumPy deprecates.
        flat = [a.item() if a.size == 1 else a.ravel() for a in (x, y)]
        result = np.array(_from_lonlat(self.crs).transform(flat[0], flat[1], direction=direction))
        result[np.isinf(result)] = np.nan
        return result[0].reshape(x.shape), result[1].reshape(x.shape)

    def jacobian(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """Matrices (..., 2, 2) that turn true (east, north) metres at scene points into scene metres."""
        axes = np.array(self.axes)
        if self.crs is None:
            return np.broadcast_to(axes, (*np.broadcast(x, y).shape, 2, 2))
        lon, lat = self.to_lonlat(x, y)
        lat = np.clip(lat, -89.999, 89.999)  # at a pole, east and north mean nothing
        step = 1e-5  # degrees: about a metre
        columns = []
        for (dlon, dlat), metres in zip(((step, 0.0), (0.0, step)), metres_per_degree(lat), strict=True):
            moved = np.subtract(
                self._transform(lon + dlon, lat + dlat, "FORWARD"),
                self._transform(lon - dlon, lat - dlat, "FORWARD"),
            )
            if self.is_lonlat:
                moved[0] = wrap_longitude(moved[0])
            columns.append(np.moveaxis(moved / (2 * step * metres), 0, -1))
        return axes @ np.stack(columns, axis=-1)

    def distance(self, x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike) -> Floats:
        """The true distance in metres between scene points."""
        if self.crs is None:
            return np.hypot(np.subtract(x1, x0), np.subtract(y1, y0))
        ends = np.broadcast_arrays(*self.to_lonlat(x0, y0), *self.to_lonlat(x1, y1))
        flat = [a.item() if a.size == 1 else a.ravel() for a in ends]
        return np.reshape(GEOD.inv(flat[0], flat[1], flat[2], flat[3])[2], ends[0].shape)

    def region(self, bounds: tuple[float, float, float, float]) -> tuple[float, float, float, float]:
        """West, east, south and north of scene bounds (x0, x1, y0, y1). East may pass 180."""
        x0, x1, y0, y1 = bounds
        x, y = np.meshgrid(np.linspace(x0, x1, 65), np.linspace(y0, y1, 65))
        if self.crs is None or self.is_lonlat:
            lon, lat = self.to_native(x, y)
            lat = np.clip(lat, -90, 90) if self.crs else lat  # rounding may pass a pole
        else:
            lon, lat = self.to_lonlat(x, y)
            lon = wrap_longitude(lon, float(lon[32, 32]))
            for pole in (-90.0, 90.0):
                px, py = self.to_scene(0.0, pole)
                if x0 <= px <= x1 and y0 <= py <= y1:
                    return -180.0, 180.0, min(pole, float(np.nanmin(lat))), max(pole, float(np.nanmax(lat)))
        return float(np.nanmin(lon)), float(np.nanmax(lon)), float(np.nanmin(lat)), float(np.nanmax(lat))

    def require_crs(self, purpose: str) -> None:
        if self.crs is None:
            raise SettingError(
                f"The bathymetry has no geographic reference, which {purpose}. Give its `crs`."
            )

    def to_json(self) -> str:
        """One word. VTK's legacy reader, which also serves pvserver, takes a CRS's "origin" for a keyword."""
        stored = {name: value for name, value in asdict(self).items() if name != "offset" or any(value)}
        return json.dumps(stored, separators=(",", ":")).replace(" ", "\\u0020")

    @classmethod
    @lru_cache(maxsize=16)  # it is read on every update
    def from_json(cls, text: str) -> Self:
        stored = json.loads(text)
        (a, b), (c, d) = stored["axes"]
        offset = tuple(stored.get("offset", (0.0, 0.0)))
        return cls(stored["crs"], tuple(stored["origin"]), ((a, b), (c, d)), stored["exaggeration"], offset)

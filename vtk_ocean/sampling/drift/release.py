"""Where and when particles start: at points, in discs round them, or along the line through them."""

from typing import NamedTuple, Self

import numpy as np

from vtk_ocean.errors import SettingError
from vtk_ocean.geo.frame import GEOD, wrap_longitude
from vtk_ocean.settings.drift import MOST_PARTICLES, ParticleSettings
from vtk_ocean.support.arrays import Floats

_USUAL_COUNT = 100  # in a disc, or along a line
_SAME_PLACE = 1e-6  # m


class Release(NamedTuple):
    lon: Floats
    lat: Floats
    depth: Floats  # TOP for the top level
    start: Floats

    def part(self, which: slice | np.ndarray) -> Self:
        return type(self)(*(values[which] for values in self))


def spread_out(points: Release, settings: ParticleSettings, geographic: bool) -> Release:
    """The particles that some points stand for. Those of one point follow each other."""
    if not np.isfinite(points.lon + points.lat).all() or not (points.depth < np.inf).all():
        raise SettingError("Each particle needs a finite longitude, latitude and depth.")
    if geographic and np.abs(points.lat).max(initial=0) > 90:
        raise SettingError(f"A latitude of {np.abs(points.lat).max():g} is beyond the pole. Give lon first.")
    if geographic and (above := points.depth[np.isfinite(points.depth)].min(initial=0)) < 0:
        raise SettingError(f"A depth counts down from the surface, so it cannot be {above:g} m.")
    count = settings.count or (_USUAL_COUNT if settings.line or settings.radius else 1)
    if not settings.line and count * len(points.lon) > MOST_PARTICLES:
        raise SettingError(f"At most {MOST_PARTICLES:,} particles can be released. Give a smaller `count`.")
    if settings.line:
        points = _along_line(points, count, geographic)
    else:
        points = Release._make(np.repeat(values, count) for values in points)
    if not settings.radius:
        return points
    turn, area = np.random.default_rng(settings.seed).random((2, len(points.lon)))
    lon, lat = _moved(points, 360 * turn, settings.radius * np.sqrt(area), geographic)
    return points._replace(lon=lon, lat=lat)


def _along_line(points: Release, count: int, geographic: bool) -> Release:
    """Evenly spaced along geodesics, from the first point to the last. Depths and times are linear.

    Lengths count depth too. A line that stays at one place and depth is spaced evenly in time.
    """
    if len(points.lon) < 2:
        raise SettingError("A `line` needs two points or more.")
    first, second = points.part(slice(-1)), points.part(slice(1, None))
    if geographic:
        x0, y0, x1, y1 = (list(part) for part in (*first[:2], *second[:2]))
        bearing, _, length = map(np.array, GEOD.inv(x0, y0, x1, y1))
    else:
        dx, dy = second.lon - first.lon, second.lat - first.lat
        bearing, length = np.degrees(np.arctan2(dx, dy)), np.hypot(dx, dy)
    depth = points.depth if np.isinf(points.depth).all() else np.nan_to_num(points.depth, neginf=0)
    spans = np.hypot(length, np.diff(np.nan_to_num(depth, neginf=0)))
    if spans.sum() < _SAME_PLACE:
        spans = np.abs(np.diff(points.start))
    reached = np.append(0, np.cumsum(spans))
    along = np.linspace(0, reached[-1], count) if count > 1 else reached[-1:] / 2
    leg = np.minimum(np.searchsorted(reached, along, "right"), len(length)) - 1
    share = (along - reached[leg]) / np.where(spans > 0, spans, 1)[leg]
    lon, lat = _moved(first.part(leg), bearing[leg], share * length[leg], geographic)
    return Release(lon, lat, np.interp(along, reached, depth), np.interp(along, reached, points.start))


def _moved(points: Release, bearing: Floats, metres: Floats, geographic: bool) -> tuple[Floats, Floats]:
    if not geographic:
        return points.lon + metres * np.sin(np.radians(bearing)), points.lat + metres * np.cos(
            np.radians(bearing)
        )
    # pyproj reads an array of one element as a scalar, which NumPy deprecates.
    lon, lat, azimuth, length = (
        a.tolist() if a.size == 1 else a for a in (points.lon, points.lat, bearing, metres)
    )
    lon, lat, _ = GEOD.fwd(lon, lat, azimuth, length)
    return points.lon + wrap_longitude(lon - points.lon), np.asarray(lat)

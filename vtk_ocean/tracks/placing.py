"""Tracks in a scene: the rows that can be drawn, and a frame and a sea for tracks that come alone."""

import numpy as np

from vtk_ocean.geo.frame import LONLAT, Frame, wrap_longitude
from vtk_ocean.geo.regions import Region
from vtk_ocean.model.dem import Dem
from vtk_ocean.model.exaggeration import round_factor
from vtk_ocean.model.tracks import Tracks
from vtk_ocean.support.arrays import Floats

_TALLEST = 0.3  # of the tracks' width
_MARGIN = 0.12  # of their width, on each side
_LEAST_WIDTH = 20.0  # m
_MOST_EXAGGERATION = 800.0


def drawable(tracks: Tracks) -> Tracks:
    """The rows that have a time, a place and a depth, in order of time. No depths at all mean 0."""
    if "depth_m" not in tracks.columns:
        tracks = tracks.with_columns(tracks.columns | {"depth_m": np.zeros(tracks.row_count)})
    is_whole = np.isfinite(sum(tracks.column(name) for name in ("time_s", "lon", "lat", "depth_m")))
    time, owner = tracks.column("time_s"), tracks.on_rows(np.arange(len(tracks)))
    if (
        is_whole.all()
        and np.diff(tracks.offsets).all()
        and not ((np.diff(time) < 0) & (np.diff(owner) == 0)).any()
    ):
        return tracks
    rows = np.flatnonzero(is_whole)
    return tracks.rows(rows[np.lexsort((time[rows], owner[rows]))])


def frame_about(tracks: Tracks) -> Frame:
    """A map about the tracks' middle."""
    west, east, south, north = extent_of(tracks)
    if max(-south, north) > 90:  # a drift in a model with no place on Earth
        return Frame()
    return Frame.about(LONLAT, (west + east) / 2, (south + north) / 2)


def extent_of(tracks: Tracks) -> Region:
    """West, east, south and north. East passes 180 if they cross the date line."""
    lon, lat = tracks.column("lon"), tracks.column("lat")
    if np.abs(lat).max() <= 90:
        lon = min(
            (wrap_longitude(lon, centre) for centre in (0, 180)), key=lambda each: round(np.ptp(each), 6)
        )
    return float(lon.min()), float(lon.max()), float(lat.min()), float(lat.max())


def fitting_exaggeration(tracks: Tracks) -> float:
    """A round factor from 1 up that shows their depths beside their width."""
    x, y = frame_about(tracks).from_native(*np.reshape(extent_of(tracks), (2, 2)))
    width, deepest = max(np.ptp(x), np.ptp(y)), tracks.column("depth_m").max()
    return round_factor(min(_TALLEST * width / deepest, _MOST_EXAGGERATION)) if deepest > 0 else 1.0


def sea_about(points: Floats, frame: Frame) -> Dem:
    """Open water round scene points, at the middle of their depths."""
    low, high = points.min(axis=0), points.max(axis=0)
    margin = _MARGIN * max(*(high - low), _LEAST_WIDTH)
    (x, y), (width, height) = low[:2] - margin, (high - low)[:2] + 2 * margin
    heights = np.full((3, 3), min((low[2] + high[2]) / 2 / frame.exaggeration, -1.0), np.float32)
    return Dem(heights, (float(x), float(y)), (float(width / 2), float(height / 2)), frame)

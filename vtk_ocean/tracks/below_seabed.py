"""Where a log passes below a seabed. One of the two is wrong there, and neither is changed."""

from typing import NamedTuple

import numpy as np

from vtk_ocean.model.dem import DemSource
from vtk_ocean.model.tracks import Tracks
from vtk_ocean.readers.bathymetry.own.seabed import OwnSeabed

_ROUNDING = 0.05  # m


class BelowSeabed(NamedTuple):
    most: float  # m
    rows: int
    sentence: str


def below_seabed(tracks: Tracks, seabed: DemSource) -> BelowSeabed | None:
    """How far the rows reach below the seabed; None if none does. On land, only their depth counts."""
    lon, lat, depth = (tracks.column(name) for name in ("lon", "lat", "depth_m"))
    rows = np.flatnonzero(np.isfinite(lon + lat) & (depth > _ROUNDING))
    if not rows.size:
        return None
    own = OwnSeabed(seabed, memory=0)  # each tile is needed once
    heights = own.height_at(*seabed.frame.to_scene(lon[rows], lat[rows]))
    below = depth[rows] + np.minimum(heights, 0)
    if not (count := int((below > _ROUNDING).sum())):
        return None
    most, row = float(np.nanmax(below)), rows[np.nanargmax(below)]
    name = tracks.labels("name")[np.searchsorted(tracks.offsets, row, "right") - 1]
    sentence = (
        f"{count:,} of {tracks.row_count:,} rows lie below the seabed, by up to {most:.1f} m"
        f"{f' ({name})' if name and len(tracks) > 1 else ''} at {lon[row]:.5f},{lat[row]:.5f}, "
        f"{tracks.timeline.label(tracks.times[row])}. The tracks are left as they are."
    )
    return BelowSeabed(most, count, sentence)

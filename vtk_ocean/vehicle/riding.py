"""Which of some tracks the vehicle rides."""

import numpy as np

from vtk_ocean.errors import SettingError
from vtk_ocean.model.tracks import Tracks


def ridden(tracks: Tracks, wanted: str | None) -> int:
    """The number of the track with this name or number or, with neither, of the longest in time."""
    if wanted is None:
        time = tracks.column("time_s")
        return int(np.argmax(np.nan_to_num(np.abs(time[tracks.offsets[1:] - 1] - time[tracks.offsets[:-1]]))))
    names = tracks.labels("name")
    if (named := np.flatnonzero(names == wanted)).size:
        return int(named[0])
    if wanted.isdecimal() and int(wanted) < len(tracks):
        return int(wanted)
    listed = f", or a name such as {', '.join(names[:5])}" if any(names[:5]) else ""
    raise SettingError(f"`ride` must be a number from 0 to {len(tracks) - 1}{listed}, not {wanted!r}.")

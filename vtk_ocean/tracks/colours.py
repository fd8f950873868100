"""What colours the tracks: a value for each row, and the legend that explains it."""

from dataclasses import replace

import numpy as np

from vtk_ocean.errors import SettingError
from vtk_ocean.model.colour_maps import colour_bar
from vtk_ocean.model.legend import ColourClasses, LegendEntry
from vtk_ocean.model.tracks import Tracks
from vtk_ocean.settings.tracks import TrackSettings
from vtk_ocean.support.arrays import Floats
from vtk_ocean.tracks.columns import column_named, title_of, usual_column

# Okabe and Ito's colours, which the colour-blind can tell apart.
FATES = {"adrift": (86, 180, 233), "aground": (230, 159, 0), "outside": (204, 121, 167)}
_OTHER_FATES = ((240, 228, 66), (0, 158, 115), (213, 94, 0), (0, 114, 178))
_STEPS = {"days": 86_400.0, "hours": 3600.0, "minutes": 60.0, "seconds": 1.0}


def colouring(tracks: Tracks, settings: TrackSettings) -> tuple[Floats, LegendEntry]:
    wanted = settings.color_by or usual_column(tracks.columns)
    if wanted.lower() == "fate" and wanted not in tracks.columns:
        return _by_fate(tracks)
    name, cmap = column_named(tracks.columns, wanted, "color_by"), settings.track_cmap
    values, title = tracks.columns[name], title_of(name, tracks.units[name])
    if name == "time_s":
        values = tracks.times - tracks.times.min()
        unit = next((unit for unit, step in _STEPS.items() if values.max() >= 3 * step), "seconds")
        values, title, cmap = values / _STEPS[unit], f"Time, {unit}", cmap or "plasma"
    elif name in ("depth_m", "pressure"):  # the usual map for depth ends in the colours of the sea behind it
        cmap = cmap or "autumn_r"
    if np.isnan(values).all():
        raise SettingError(f"The tracks have no good value of {name}. Choose another for `color_by`.")
    bar = colour_bar(name, title, values, cmap, settings.track_clim, "track_cmap")
    ends = (tracks.timeline.date_at(time) for time in (tracks.times.min(), tracks.times.max()))
    days = dict.fromkeys(date.strftime("%Y-%m-%d") for date in ends if date)
    return values, replace(bar, notes=[f"{'to ' * number}{day}" for number, day in enumerate(days)])


def _by_fate(tracks: Tracks) -> tuple[Floats, ColourClasses]:
    fates = tracks.labels("fate")
    if not (names := sorted(set(fates) - {None})):
        raise SettingError("Only drifts have a fate. Choose a column for `color_by`.")
    numbers = np.full(len(tracks), np.nan)
    for number, name in enumerate(names):
        numbers[fates == name] = number
    others = [name for name in names if name not in FATES]
    colours = [FATES.get(name) or _OTHER_FATES[others.index(name) % len(_OTHER_FATES)] for name in names]
    return tracks.on_rows(numbers), ColourClasses("Fate", np.array(colours) / 255, (), names)

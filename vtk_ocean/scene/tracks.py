"""Logs and drifts in a scene."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from vtk_ocean.layers import layer_kind
from vtk_ocean.model.track import Track
from vtk_ocean.model.tracks import Tracks
from vtk_ocean.render.tracks import TrackLayer
from vtk_ocean.scene.scene import Scene, algorithms_for
from vtk_ocean.settings.declare import Settings
from vtk_ocean.settings.keywords import RideKeywords, TrackKeywords, VehicleLookKeywords
from vtk_ocean.tracks.placing import drawable, fitting_exaggeration

_MOST_RELIEF = 0.2  # of the seabed's width


class TrackArguments(TrackKeywords, RideKeywords, VehicleLookKeywords, total=False):
    pass


def add_tracks(scene: Scene, tracks: Track | Iterable[Track], settings: dict[str, Any]) -> TrackLayer:
    """The lines, and the vehicle that can ride one of them."""
    tracks = Tracks.of(tracks)
    own = {
        name: settings.pop(name)
        for name in ("ride", "platform", "sensor", "vehicle_size")
        if name in settings
    }
    own["sensor"] = own.get("sensor") or settings.get("color_by")
    own["ride"] = None if own.get("ride") is None else str(own["ride"])
    lines, vehicle = (
        algorithms_for(layer_kind(name), keywords | {"tracks": tracks})
        for name, keywords in (("tracks", settings), ("vehicle", own))
    )
    layer: TrackLayer = scene.add(layer_kind("tracks"), lines, Settings())
    scene.add(layer_kind("vehicle"), vehicle, Settings())
    return layer


def fit_tracks(scene: Scene) -> None:
    """Raise an exaggeration that nobody chose until the dives can be read, unless the relief would tower."""
    if "tracks" not in scene.layers or scene.exaggeration_was_given:
        return
    tracks = drawable(scene.layers["tracks"].algorithm.GetInputAlgorithm(0, 0).tracks)
    most = np.inf
    if scene.dem is not None:
        if "log" not in tracks.labels("kind"):
            return
        low, high = scene.dem.height_range
        most = _MOST_RELIEF * scene.dem.width / (max(high, 0) - min(low, 0) or 1)
    scene.raise_exaggeration(min(fitting_exaggeration(tracks), most))

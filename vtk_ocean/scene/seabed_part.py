"""The part of a large seabed that `view` and `render` show, if they are given no region."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from vtk_ocean.model.dem import DemSource
from vtk_ocean.model.field import FieldSource
from vtk_ocean.model.grid import Grid
from vtk_ocean.model.tracks import Tracks
from vtk_ocean.readers import Files, crop
from vtk_ocean.readers.bathymetry.mosaic.source import MosaicDem
from vtk_ocean.render.regional import bounds_round, box_round, is_over, on_one_side, part_under
from vtk_ocean.route.waypoints import read_waypoints
from vtk_ocean.scene_settings import VEHICLE_CAMERAS, SceneSettings
from vtk_ocean.support.arrays import Floats
from vtk_ocean.support.notices import warn

_ROUTE_MARGIN = 150  # samples round a route, however short it is
_WORTH_CUTTING = 0.5  # the share of the seabed's area below which the rest is left out of a dive
_TOO_SMALL = 0.15  # of the seabed's width: tracks that span less would be lost in a picture of all of it


def part_to_show(files: Files, settings: SceneSettings, field: FieldSource | None) -> DemSource | None:
    """The part round a route that is ridden or crosses the map's seam, or else round the other data."""
    seabed, route = files.bathymetry, settings.layers.route
    if seabed is None or settings.reading.region:
        return seabed
    if settings.view.tour or (settings.view.look_at and settings.view.distance):
        return seabed
    if route.file:
        is_ridden = settings.picture.camera in VEHICLE_CAMERAS
        return _round_route(seabed, route.waypoints, is_ridden) if route.waypoints else seabed
    if files.logs and files.logs.tracks:
        return _round_tracks(seabed, files.logs.tracks)
    shown = files.currents or field
    return part_under(seabed, shown.grid) if shown else seabed


def is_covered(seabed: DemSource, grids: Iterable[Grid], tracks: Tracks | None) -> bool:
    """Whether any data spans so much of a seabed that it is shown with all of that."""
    if tracks:
        x, y = seabed.frame.to_scene(tracks.column("lon"), tracks.column("lat"))
        if not max(np.ptp(on_one_side(seabed, x)), np.ptp(y)) < _TOO_SMALL * seabed.width:
            return True
    return any(bounds_round(seabed, grid) is None for grid in grids)


def _round_route(seabed: DemSource, path: Path, is_ridden: bool) -> DemSource:
    """With the route's own size to spare on each side."""
    if not (is_ridden or seabed.columns_round_the_world):
        return seabed
    x, y = seabed.frame.to_scene(*np.transpose([(point.lon, point.lat) for point in read_waypoints(path)]))
    if not is_over(seabed, x, y).all():
        return seabed  # the planner says what is wrong
    on_the_map, x = x, seabed.frame.unwrapped(x) if seabed.columns_round_the_world else x
    if not ((crosses_seam := not np.array_equal(x, on_the_map)) or is_ridden):
        return seabed
    margin = max(float(np.ptp([x, y], axis=1).max()), _ROUTE_MARGIN * _cell_under(seabed, x, y))
    if crosses_seam:  # then all the world is cut too, with its seam elsewhere
        margin = min(margin, (seabed.width - float(np.ptp(x))) / 2)
    x0, x1, y0, y1 = bounds = box_round(seabed, x, y, margin)
    if not crosses_seam and (x1 - x0) * (y1 - y0) > _WORTH_CUTTING * np.prod(seabed.shape) * np.prod(
        seabed.spacing
    ):
        return seabed
    return crop(seabed, seabed.frame.region(bounds))


def _cell_under(seabed: DemSource, x: Floats, y: Floats) -> float:
    """Of several seabeds, that of the finest that reaches all the points. Their copy's may be far larger."""
    if isinstance(seabed, MosaicDem):
        for number, member in enumerate(seabed.members):
            if seabed.reaches(number, x, x, y, y).all():
                return member.cell
    return max(seabed.spacing)


def _round_tracks(seabed: DemSource, tracks: Tracks) -> DemSource:
    if seabed.frame.crs is None:
        return seabed
    x, y = seabed.frame.to_scene(tracks.column("lon"), tracks.column("lat"))
    if not is_over(seabed, x, y).any():
        warn("The tracks lie outside the seabed, so they may be out of the picture.")
        return seabed
    x = on_one_side(seabed, x)
    size = max(np.ptp(x), np.ptp(y))
    if not size < _TOO_SMALL * seabed.width:
        return seabed
    warn("Only the seabed round the tracks is shown. For another part, give a `region`.")
    return crop(seabed, seabed.frame.region(box_round(seabed, x, y, max(size / 3, *seabed.spacing))))

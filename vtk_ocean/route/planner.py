"""From waypoints to a route: the course over the ground, then the depths, then the times."""

from collections.abc import Mapping, Sequence

import cftime
import numpy as np

from vtk_ocean.errors import RouteError, SettingError
from vtk_ocean.geo.frame import Frame
from vtk_ocean.geo.timeline import Timeline
from vtk_ocean.model.dem import DemSource
from vtk_ocean.model.track import Track
from vtk_ocean.route import hazards
from vtk_ocean.route.asked import asked_by_ways, asked_heights
from vtk_ocean.route.course import clear_course
from vtk_ocean.route.flying import fly
from vtk_ocean.route.key_points import key_points
from vtk_ocean.route.legs import Legs, Way, named
from vtk_ocean.route.route import Route
from vtk_ocean.route.timing import currents_near
from vtk_ocean.route.waypoints import Waypoint
from vtk_ocean.sampling.currents import Currents
from vtk_ocean.settings.route import RouteSettings

MOST_ROWS = 200_000


def plan(
    seabed: DemSource | Frame,
    waypoints: Sequence[Waypoint],
    settings: RouteSettings,
    currents: Currents | None = None,
    most_rows: int = MOST_ROWS,
    ways: Mapping[int, Way] | None = None,
) -> Route:
    """A smooth route that keeps every limit, or a RouteError. A bare frame is a sea with no known seabed.

    With fewer rows it is quicker, and as safe, but follows the seabed less closely. Turns add to the rows.
    `ways` replace the straight lines of the legs with those numbers.
    """
    dem, frame = dem_and_frame(seabed)
    legs = checked_legs(seabed, waypoints, settings, currents)
    timeline, departure = clock(currents, settings.start)
    for leg, way in (ways or {}).items():
        legs.follow(leg, way)
    course = clear_course(legs, dem, settings, most_rows)

    ground = np.full(len(course.lon), np.nan) if course.profile is None else course.profile.ground
    key_rows = legs.key_rows(course.rows)
    asked = asked_heights(legs, course, key_rows, ground)
    datum = None if dem is None else dem.datum
    track = Track(
        kind="plan", timeline=timeline, departure=departure, datum=datum, waypoint_rows=key_rows.tolist()
    )
    nearby = currents and currents_near(currents, frame, course.lon, course.lat, course.lengths.sum() / 20)
    z = fly(track, legs, course, asked, nearby, settings)
    track.altitude, track.asked_depth, track.seabed_depth = z - ground, 0.0 - asked, 0.0 - ground
    return Route(
        waypoints=tuple(waypoints),
        settings=settings,
        frame=frame,
        track=track.in_standard_order(),
        key_points=key_points(legs, course, track, key_rows, asked[key_rows]),
        detours=tuple(map(legs.name, legs.detours())),
        least_clearance=np.nan if course.profile is None else float(-course.profile.rise_above(z).max()),
        seabed=dem,
        has_currents=currents is not None,
        free_rows=tuple(rows for rows, _, _ in asked_by_ways(legs, course, legs.depth)),
    )


def dem_and_frame(seabed: DemSource | Frame) -> tuple[DemSource | None, Frame]:
    return (None, seabed) if isinstance(seabed, Frame) else (seabed, seabed.frame)


def checked_legs(
    seabed: DemSource | Frame,
    waypoints: Sequence[Waypoint],
    settings: RouteSettings,
    currents: Currents | None,
) -> Legs:
    """The straight legs, once the waypoints themselves are known to be in order."""
    dem, frame = dem_and_frame(seabed)
    _check(frame, waypoints, settings, currents)
    points = [point.or_altitude(settings.default_altitude) for point in waypoints]
    _check_seabed(dem, points, settings)
    return Legs(points, frame)


def _check(
    frame: Frame, waypoints: Sequence[Waypoint], settings: RouteSettings, currents: Currents | None
) -> None:
    if len(waypoints) < 2:
        raise RouteError(f"A route needs two waypoints or more, and this has {len(waypoints)}. Add more.")
    if settings.max_depth is not None and settings.max_depth < settings.min_depth:
        raise SettingError(
            f"`max_depth` ({settings.max_depth:g}) is less than `min_depth` ({settings.min_depth:g})."
        )
    if frame.crs is not None:
        hazards.check_on_earth(waypoints)
    if currents is not None and currents.source.grid.geographic:
        frame.require_crs("is needed to find the currents along a route")


def clock(currents: Currents | None, start: str | None) -> tuple[Timeline, float]:
    """The currents' timeline, or else one that starts at the departure, and the departure on it."""
    timeline = Timeline() if currents is None else currents.timeline
    try:
        return timeline, timeline.seconds(start)
    except SettingError:
        if timeline.start is not None or len(timeline.steps) > 1:
            raise
        calendar = Timeline(start=cftime.datetime(2000, 1, 1, calendar="proleptic_gregorian"))
        return Timeline(start=calendar.date_at(calendar.seconds(start))), 0.0


def _check_seabed(dem: DemSource | None, points: Sequence[Waypoint], settings: RouteSettings) -> None:
    depths = [point.depth for point in points]
    if dem is not None:
        hazards.check_afloat(dem, points, settings)
    elif None in depths:
        point = named(points, depths.index(None))
        raise RouteError(f"The route's {point} has no depth, so it needs bathymetry. Give either.")

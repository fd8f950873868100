"""The fastest route: a way for each leg in turn, each proved by the route planner and timed by it."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from vtk_ocean.errors import RouteError, SettingError
from vtk_ocean.geo.frame import Frame
from vtk_ocean.geo.timeline import duration_in_words
from vtk_ocean.model.dem import DemSource
from vtk_ocean.route.fastest.front import search
from vtk_ocean.route.fastest.lanes import refined
from vtk_ocean.route.fastest.pursuit import pursued
from vtk_ocean.route.fastest.trajectory import Trajectory
from vtk_ocean.route.fastest.waters import Waters
from vtk_ocean.route.legs import SAME_PLACE, Legs, Way
from vtk_ocean.route.plane import RoutePlane
from vtk_ocean.route.planner import checked_legs, clock, dem_and_frame, plan
from vtk_ocean.route.route import Route
from vtk_ocean.route.timing import CRAWL, currents_near
from vtk_ocean.route.waypoints import Waypoint
from vtk_ocean.sampling.currents import Currents
from vtk_ocean.settings.route import RouteSettings

# Where the current sweeps the vehicle about, a way can be flown only on time. It is then found at less than
# full speed, which leaves some to hold the track with: the first of these shares that proves enough.
THROTTLES = (0.99, 0.97, 0.92, 0.8)
SHORTEST = 10  # turn radii: a shorter leg has no room for another way
LEAST_DETAIL = 0.5  # a short leg of a long route is searched with down to this share of the steps
WORTHWHILE = 0.001  # the share of a leg's time that another way must save


def plan_fastest(
    seabed: DemSource | Frame,
    waypoints: Sequence[Waypoint],
    settings: RouteSettings,
    currents: Currents | None,
) -> Route:
    """The route that reaches each waypoint soonest, with the direct one beside it."""
    if currents is None:
        raise SettingError("The `fastest` route depends on the current. Give the currents too.")
    legs = checked_legs(seabed, waypoints, settings, currents)
    plain, time = settings.changed(fastest=False, detour=True), clock(currents, settings.start)[1]
    departure, ways = time, {}
    # Each pass of a search goes over the same time steps, so as many are kept as memory allows.
    spare = 4 * np.diff(legs.stations).max()
    nearby = currents_near(currents, legs.plane.frame, *legs.plane.lonlat(legs.vertices), spare) or currents
    nearby = Currents(nearby.source, keep=len(currents.timeline.steps))
    for leg in range(len(legs.stops) - 1):
        way, duration = _fastest_leg(seabed, legs, leg, plain.changed(start=f"{time:.3f}"), nearby, time)
        if way is not None:
            ways[leg] = way._replace(due=way.due + time - departure)
        time += duration
    direct = None
    with suppress(RouteError):
        direct = plan(seabed, waypoints, plain, currents)
    route = plan(seabed, waypoints, plain, currents, ways=ways) if ways or direct is None else direct
    # Corners join the legs only now, so a slight gain may have gone.
    if direct is not None and direct.duration < route.duration and not direct.share_without_current:
        route = direct
    return replace(route, settings=settings, direct=direct)


def _fastest_leg(
    seabed: DemSource | Frame, legs: Legs, leg: int, settings: RouteSettings, currents: Currents, time: float
) -> tuple[Way | None, float]:
    """A leg's way, or None if the direct one is best, and the seconds that it takes."""
    ends = legs.waypoints[legs.last[leg]], legs.waypoints[legs.first[leg + 1]]
    fly = partial(plan, seabed, ends, settings, currents)
    try:
        direct: Route | None = fly()
    except RouteError:
        direct = None
    if ends[0].exact or abs(np.diff(legs.vertices)[leg]) < SHORTEST * settings.turn_radius:
        return None, 0.0 if direct is None else direct.duration  # the whole route's plan refuses it by name

    detail = max(math.sqrt(np.diff(legs.stations)[leg] / legs.stations[-1]), LEAST_DETAIL)
    waters = _waters(seabed, ends, settings, currents, time, direct, detail)
    best, cost = None, math.inf if direct is None or not _has_data(waters, direct) else _cost(waters, direct)
    duration = math.inf if direct is None else direct.duration
    horizon = min(waters.time_left, 1.1 * cost, 2 * waters.length / (CRAWL * waters.speed))
    refusal = None
    for way in _candidates(waters, horizon):
        try:
            flown = fly(ways={0: way})
        except RouteError as error:
            refusal = error
            continue
        if flown.duration <= waters.time_left and _cost(waters, flown) < (1 - WORTHWHILE) * cost:
            best, cost, duration = way, _cost(waters, flown), flown.duration
        break
    if math.isinf(cost):
        raise _unreachable(legs.name(leg), waters, currents, horizon, refusal)
    return best, duration


def _waters(
    seabed: DemSource | Frame,
    ends: tuple[Waypoint, Waypoint],
    settings: RouteSettings,
    currents: Currents,
    time: float,
    direct: Route | None,
    detail: float,
) -> Waters:
    dem, frame = dem_and_frame(seabed)
    lon, lat = np.array([(point.lon, point.lat) for point in ends]).T
    plane = RoutePlane(frame, lon, lat)
    with suppress(RouteError):  # in still water, which shows how far round the land the search must look
        track = (direct or plan(seabed, ends, settings.changed(start=None))).track
        lon, lat = track.lon, track.lat
    return Waters(plane, dem, currents, ends, settings, time, plane.points(lon, lat), detail)


def _candidates(waters: Waters, horizon: float) -> Iterator[Way]:
    """The fastest way, and then slower ones that are easier to fly."""
    if not waters.is_connected() or (rough := search(waters, 1.0, horizon)) is None:
        return
    found = refined(waters, rough, 1.0, gently=False)
    if found is not None and ((np.diff(found.place) * found.heading.conj()).real > 0).all():  # never astern
        yield _as_way(waters, found, on_time=False)
    for throttle in THROTTLES:
        if throttle < THROTTLES[0] and (rough := search(waters, throttle, horizon)) is None:
            return
        if found := refined(waters, rough, throttle, gently=True):
            yield _as_way(waters, found, on_time=True)
        elif found := pursued(waters, rough, (1 + throttle) / 2):
            yield _as_way(waters, found, on_time=True, apart=3 * waters.settings.turn_radius)


def _as_way(waters: Waters, found: Trajectory, on_time: bool, apart: float = SAME_PLACE) -> Way:
    """Its places, less those that are not some metres `apart`."""
    kept = [0]
    for index, place in enumerate(found.place):
        if min(abs(place - found.place[kept[-1]]), abs(place - waters.goal)) > apart:
            kept.append(index)
    inner, depths, nothing = kept[1:], found.depth, np.full(len(kept) - 1, np.nan)
    lon, lat = waters.plane.lonlat(found.place[inner])
    return Way(
        lon, lat, nothing if depths is None else depths[inner], found.time[inner] if on_time else nothing
    )


def _has_data(waters: Waters, route: Route) -> bool:
    """Whether a route keeps to the places and times that the search itself may use."""
    track = route.track
    blind = waters.plane.points(track.lon, track.lat)[np.isnan(track.current_east)]
    may_be_blind = waters.may_go_blind or waters.is_near_an_end(blind).all()
    return bool(route.duration <= waters.time_left and may_be_blind)


def _cost(waters: Waters, route: Route) -> float:
    """A route's seconds as the search counts them, with no gain where there is no data."""
    return route.duration * (1 + route.share_without_current * (waters.speed / waters.blind_speed - 1))


def _unreachable(
    leg: str, waters: Waters, currents: Currents, horizon: float, refusal: RouteError | None
) -> RouteError:
    if refusal is not None:
        return RouteError(
            f"The fastest way on {leg} needs tighter turns or more speed than the vehicle has. "
            "Raise `speed`, lower `turn_radius`, or change `start`."
        )
    if not waters.is_connected():
        return RouteError(
            f"The goal cannot be reached on {leg}: land, shoals, unsurveyed ground or water with no "
            "current data bar every way. Move the waypoints, or plan without `fastest`."
        )
    speeds = (
        f"The current is up to {waters.strongest:.2f} m/s, and the vehicle's speed is {waters.speed:g} m/s"
    )
    if horizon < waters.time_left:
        return RouteError(
            f"The goal cannot be reached on {leg}, even in {duration_in_words(horizon)}. {speeds}. "
            "Raise `speed`, or move the waypoints."
        )
    lack = currents.timeline.lack_at(waters.departure + waters.time_left + 1e-2)
    return RouteError(
        f"The goal cannot be reached within the data's time on {leg}. {lack}. {speeds}. "
        "Raise `speed`, change `start`, or use `hold=True` to go on with the nearest time step."
    )

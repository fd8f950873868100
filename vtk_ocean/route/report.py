"""A route in words: its figures, and every way in which it differs from what was asked."""

from collections.abc import Callable, Iterator

import numpy as np

from vtk_ocean.geo.frame import wrap_longitude
from vtk_ocean.geo.timeline import duration_in_words
from vtk_ocean.route.formats.records import NOTICE
from vtk_ocean.route.legs import position
from vtk_ocean.route.plan import Plan
from vtk_ocean.route.series import runs
from vtk_ocean.route.timing import steepest_slopes
from vtk_ocean.support.arrays import Bools

NOTABLE_CHANGE = 0.5  # m
MOST_STRETCHES = 10  # of each kind; the track's columns show them all


def report(route: Plan) -> str:
    """What `vtk-ocean route` prints."""
    sections = [
        [f"{label:<17}{value}" for label, value in _figures(route)],
        list(_key_point_table(route)),
        [f"Detour on {leg}." for leg in route.detours],
        list(_depth_changes(route)),
        list(_gaps(route)),
        [NOTICE],
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def saving(route: Plan) -> str:
    """What a fastest route gains."""
    direct = route.direct
    if direct is None:
        return "the direct route cannot be flown"
    saved = f"{duration_in_words(abs(route.time_saved))} ({abs(route.time_saved) / direct.duration:.1%})"
    than = f"the direct route's {duration_in_words(direct.duration)}{_lack(direct)}"
    return f"{saved} of {than}" if route.time_saved >= 0 else f"none: it takes {saved} more than {than}"


def _lack(route: Plan) -> str:
    share = route.share_without_current
    percent = "under 1%" if share < 0.01 else "over 99%" if 0.99 < share < 1 else f"{share:.0%}"
    return f", {percent} of it with no current data" if share else ""


def _region(route: Plan) -> str:
    lon, lat = route.track.lon, route.track.lat
    if route.frame.crs is None:
        return f"x {lon.min():.0f} to {lon.max():.0f}, y {lat.min():.0f} to {lat.max():.0f}, not on a map"
    lon = np.unwrap(lon, period=360)
    west, east = (f"{abs(at):.4f} {'EW'[int(at < 0)]}" for at in wrap_longitude([lon.min(), lon.max()]))
    south, north = (f"{abs(at):.4f} {'NS'[int(at < 0)]}" for at in (lat.min(), lat.max()))
    return f"{west} to {east}, {south} to {north}"


def _figures(route: Plan) -> Iterator[tuple[str, str]]:
    track, settings = route.track, route.settings
    yield "Length", f"{route.length / 1000:,.3f} km"
    yield "Duration", f"{duration_in_words(route.duration)} ({route.duration:.0f} s){_lack(route)}"
    if settings.fastest:
        yield "Time saved", saving(route)
    if (survey := route.coverage) is not None:
        percent = np.floor(1000 * survey.share + 0.01) / 10  # never 100 for nearly all
        yield "Lines", f"{survey.lines}, {survey.spacing:g} m apart, heading {survey.heading:.1f} degrees"
        yield "Covered", f"{percent:.1f}% of the area's {survey.area / 1e6:,.4g} km2"
    yield "Region", _region(route)
    if route.timeline.start is not None:
        yield "Departure", route.timeline.label(route.departure)
        yield "Arrival", route.timeline.label(route.departure + route.duration)
    if np.isnan(route.least_clearance):
        yield "Least clearance", "not checked, for there is no bathymetry"
    else:
        yield "Least clearance", f"{route.least_clearance:.1f} m (limit {settings.clearance:g} m)"
    yield "Steepest pitch", f"{route.steepest_pitch:.1f} degrees (limit {settings.max_pitch:g})"
    yield "Depth", f"{track.depth.min():.1f} to {track.depth.max():.1f} m"
    yield "Ground speed", f"{track.ground_speed.min():.2f} to {track.ground_speed.max():.2f} m/s"
    yield "Vertical datum", route.datum or "not stated in the bathymetry; no offset for the tide was given"


def _key_point_table(route: Plan) -> Iterator[str]:
    figures = f"{'Flown depth':>12}{'Missed by':>12}{'Leg off line':>14}{'Reached after':>15}"
    yield f"{'Waypoint':<9}{'Asked':<19}{figures}"
    for number, (given, key) in enumerate(zip(route.waypoints, route.key_points, strict=True), start=1):
        point = given.or_altitude(route.settings.default_altitude)
        depth, time = route.track.depth[key.row], route.track.time[key.row]
        remarks = {
            point.name: point.name,
            "default altitude": point is not given,
            "passed through": point.through,
            "exact leg": point.exact and not np.isnan(key.off_line),
            "turning loop": key.looped,
            f"{_moved(depth - key.asked_depth)} than asked": abs(depth - key.asked_depth) >= NOTABLE_CHANGE,
            "no leg starts here, so its speed is unused": point.speed and number == len(route.waypoints),
        }
        said = "; ".join(remark for remark, applies in remarks.items() if applies)
        off_line = "" if np.isnan(key.off_line) else f"{key.off_line:.1f} m"
        figures = f"{depth:>10.1f} m{key.missed_by:>10.1f} m{off_line:>14}{duration_in_words(time):>15}"
        yield f"{number:<9}{point.asked:<19}{figures}  {said}".rstrip()


def _depth_changes(route: Plan) -> Iterator[str]:
    change = route.track.depth - route.track.asked_depth
    size = np.abs(change)

    def largest(rows: slice) -> str:
        row = rows.start + int(np.argmax(size[rows]))
        where = position(route.frame, route.track.lon[row], route.track.lat[row])
        return f": up to {_moved(change[row])} at {where}, {_reason(route, rows)}"

    if size.max() >= NOTABLE_CHANGE:
        yield "Depths changed from those asked:"
        yield from _stretches(route, size >= NOTABLE_CHANGE, largest, lambda rows: size[rows].max())


def _moved(deeper: float) -> str:
    return f"{abs(deeper):.1f} m {'deeper' if deeper > 0 else 'higher'}"


def _reason(route: Plan, rows: slice) -> str:
    asked, settings = route.track.asked_depth[rows], route.settings
    slopes = np.abs(np.tan(np.radians(route.track.pitch[rows])))
    reasons = {
        "to find a better current": any(
            each.start < rows.stop and rows.start < each.stop for each in route.free_rows
        ),
        "to clear the seabed": (route.track.seabed_depth[rows] - asked < settings.clearance).any()
        or route.track.altitude[rows].min() < settings.clearance + 0.5,
        "to keep the depth limits": asked.min() < settings.min_depth
        or (settings.max_depth is not None and asked.max() > settings.max_depth),
        "to keep the pitch limit": (
            slopes > 0.9 * steepest_slopes(route.track.rows(rows), settings.max_pitch)
        ).any(),
    }
    return next((reason for reason, applies in reasons.items() if applies), "to smooth the pitch")


def _gaps(route: Plan) -> Iterator[str]:
    if not route.has_currents:
        yield "No currents were given, so the times are for still water."
        return
    missing = np.isnan(route.track.current_east)
    if missing.any():
        yield "There is no current data here, so these stretches are timed as in still water:"
        yield from _stretches(route, missing)
    times = route.departure + route.track.time
    if (outside := ~route.timeline.has_data(times)).any():
        lack = route.timeline.lack_at(times[outside][0])
        if route.settings.hold:
            yield f"{lack}, so the nearest time step is held here:"
            yield from _stretches(route, outside)
        else:
            yield f"{lack}. `hold=True` uses the nearest time step."


def _stretches(
    route: Plan,
    chosen: Bools,
    detail: Callable[[slice], str] = lambda rows: "",
    weight: Callable[[slice], float] = lambda rows: rows.stop - rows.start,
) -> Iterator[str]:
    """A line for each of the weightiest runs of chosen rows, in their order along the track."""
    found = sorted(runs(chosen), key=weight, reverse=True)
    key_rows = [point.row for point in route.key_points]
    for rows in sorted(found[:MOST_STRETCHES], key=lambda rows: rows.start):
        start, end = route.track.distance[[rows.start, rows.stop - 1]] / 1000
        first = min(int(np.searchsorted(key_rows, rows.start, side="right")), len(key_rows) - 1)
        last = max(int(np.searchsorted(key_rows, rows.stop - 1)) + 1, first + 1)
        yield f"  km {start:.3f} to {end:.3f}, between waypoints {first} and {last}{detail(rows)}"
    if len(found) > MOST_STRETCHES:
        yield f"  and {len(found) - MOST_STRETCHES} lesser stretches, which the track's columns show"

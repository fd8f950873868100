"""MAVLink's mission items, as ArduSub carries them out. Both kinds of mission file are lists of these.

The numbers are those of MAV_CMD and MAV_FRAME in MAVLink's common message set. Home is on the surface, so a
height above home is a depth. A height above the terrain is an altitude.
"""

import math
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from vtk_ocean.route.formats.records import Record
from vtk_ocean.route.formats.values import Unreadable
from vtk_ocean.support.notices import warn

NAV_WAYPOINT, DO_CHANGE_SPEED = 16, 178
GLOBAL, MISSION, RELATIVE_ALT, TERRAIN_ALT = 0, 2, 3, 10
DEPTH_FRAMES, ALTITUDE_FRAMES = (GLOBAL, RELATIVE_ALT, 5, 6), (TERRAIN_ALT, 11)  # with their _INT twins
LEAST_HEIGHT = 0.01  # m: ArduSub keeps centimetres, and takes a height of 0 for "the present one"

WAITS = {93, 112}  # NAV_DELAY and CONDITION_DELAY
PAYLOAD = {  # these work cameras, lights and tools, and leave the vehicle on its way
    *(80, 114, 115, 181, 182, 183, 184, 187, 195, 196, 197, 198, 200, 201, 202, 203, 204, 205, 206, 211, 214),
    *(220, 406, 530, 531, 532, 534, 1000, 1001, 2000, 2001, 2003, 2500, 2501, 2502, 2503),
}
NOT_MODELLED = {
    17: "NAV_LOITER_UNLIM", 18: "NAV_LOITER_TURNS", 19: "NAV_LOITER_TIME", 20: "NAV_RETURN_TO_LAUNCH",
    21: "NAV_LAND", 22: "NAV_TAKEOFF", 23: "NAV_LAND_LOCAL", 24: "NAV_TAKEOFF_LOCAL", 25: "NAV_FOLLOW",
    30: "NAV_CONTINUE_AND_CHANGE_ALT", 31: "NAV_LOITER_TO_ALT", 32: "DO_FOLLOW", 34: "DO_ORBIT",
    35: "DO_FIGURE_EIGHT", 36: "NAV_ARC_WAYPOINT", 82: "NAV_SPLINE_WAYPOINT", 84: "NAV_VTOL_TAKEOFF",
    85: "NAV_VTOL_LAND", 92: "NAV_GUIDED_ENABLE", 94: "NAV_PAYLOAD_PLACE", 113: "CONDITION_CHANGE_ALT",
    176: "DO_SET_MODE", 177: "DO_JUMP", 179: "DO_SET_HOME", 186: "DO_CHANGE_ALTITUDE", 192: "DO_REPOSITION",
    194: "DO_SET_REVERSE", 213: "NAV_SET_YAW_SPEED", 224: "DO_SET_MISSION_CURRENT", 601: "DO_JUMP_TAG",
    DO_CHANGE_SPEED: "DO_CHANGE_SPEED for a rate of climb", 42702: "NAV_SCRIPT_TIME",
    42703: "NAV_ATTITUDE_TIME",
}  # fmt: skip


class Item(NamedTuple):
    command: int
    frame: int
    params: tuple[float, ...]  # four of the command's own, then latitude, longitude and height
    where: str = ""


def records_of(items: Iterable[Item]) -> list[Record]:
    """The waypoints of a mission. A change of speed holds from the waypoint before it."""
    points: list[tuple[str, dict[str, float | None]]] = []
    speed, waits, payload = None, list[str](), list[str]()
    for item in items:
        if item.command == NAV_WAYPOINT:
            points.append((item.where, {**_place(item, points[-1][1] if points else {}), "speed": speed}))
            if item.params[0] > 0:
                waits.append(item.where)
        elif item.command == DO_CHANGE_SPEED and item.params[0] in (0, 1):  # 2 and 3 are rates of climb
            speed = item.params[1] if item.params[1] > 0 else None if item.params[1] == -2 else speed
            if points:
                points[-1][1]["speed"] = speed
        elif item.command in WAITS or item.command in PAYLOAD:
            (waits if item.command in WAITS else payload).append(item.where)
        else:
            name = (
                f"MAV_CMD_{NOT_MODELLED[item.command]}"
                if item.command in NOT_MODELLED
                else "an unknown command"
            )
            raise Unreadable(
                f"{item.where} is {name} ({item.command}), which may "
                "move the vehicle in a way that is not modelled here. Replace it by waypoints, or remove it."
            )
    if points:
        points[-1][1]["speed"] = None  # no leg starts there
    if waits:
        warn(f"The mission waits at {_listed(waits)}. The route's times leave that out.")
    if payload:
        warn(f"Commands for the payload and the yaw are not used, nor written again: {_listed(payload)}.")
    return [Record(where, list(values.items())) for where, values in points]


def items_of(waypoints: list[dict[str, Any]]) -> Iterator[Item]:
    """A waypoint item for each, and a change of speed after those at which it changes."""
    speed = None
    for point in waypoints:
        if point["depth"] is None:
            frame, height = TERRAIN_ALT, max(point["altitude"], LEAST_HEIGHT)
        else:
            frame, height = RELATIVE_ALT, -max(point["depth"], LEAST_HEIGHT)
        lat = point["lat"] if point["lat"] or point["lon"] else 1e-7  # 0, 0 would mean "where the vehicle is"
        yield Item(NAV_WAYPOINT, frame, (0, 0, 0, 0, lat, point["lon"], height))
        if point["speed"] != speed and point is not waypoints[-1]:
            speed = point["speed"]
            yield Item(DO_CHANGE_SPEED, MISSION, (1, speed or -2, -1, 0, 0, 0, 0))


def _place(item: Item, before: dict[str, float | None]) -> dict[str, float | None]:
    """A place of 0, 0 and a height of 0 each mean "where the vehicle is"."""
    lat, lon, height = (0.0 if math.isnan(value) else value for value in item.params[4:])
    if item.frame not in DEPTH_FRAMES + ALTITUDE_FRAMES:
        raise Unreadable(
            f"{item.where} has the frame {item.frame}, which is not on the map. "
            "Use 3 for a depth, or 10 for an altitude."
        )
    if abs(item.params[2]) > 0:
        raise Unreadable(f"{item.where} has a pass radius, which is not modelled here. Set its param3 to 0.")
    name = "depth" if item.frame in DEPTH_FRAMES else "altitude"
    if height > 0 if name == "depth" else height < 0:
        sense = "above the surface" if name == "depth" else "below the seabed"
        raise Unreadable(
            f"{item.where} has the height {height:g} m in frame {item.frame}, which is {sense}. "
            "A depth is negative, in frame 3. An altitude is positive, in frame 10."
        )
    if lat == lon == 0 and not before:
        raise Unreadable(f"{item.where} is wherever the vehicle happens to start. Give it a place.")
    if height == 0 and name not in before and (before or name == "altitude"):
        raise Unreadable(f"{item.where} keeps whatever {name} the vehicle has there. Give it a height.")
    place = {"lon": before["lon"], "lat": before["lat"]} if lat == lon == 0 else {"lon": lon, "lat": lat}
    return {**place, name: abs(height) or before.get(name, 0.0)}


def _listed(places: list[str]) -> str:
    return ", ".join(places[:8]) + (f" and {len(places) - 8} more" if len(places) > 8 else "")

"""Key points of a route, and their files."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from vtk_ocean.errors import FileError, SettingError
from vtk_ocean.geo.frame import wrap_longitude
from vtk_ocean.model.track import Track
from vtk_ocean.route.formats import FORMATS, MISSIONS, format_of
from vtk_ocean.route.formats.columns import interpreted
from vtk_ocean.route.formats.reading import content_of, located
from vtk_ocean.route.formats.records import Record
from vtk_ocean.route.formats.values import Unreadable
from vtk_ocean.settings.route import DEEPEST, FASTEST, MAX_WAYPOINTS
from vtk_ocean.support.notices import warn
from vtk_ocean.support.output import atomic_write, check_output

# XML cannot hold these.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Waypoint:
    """A place with a depth or an altitude. With neither, it is flown at the route's `default_altitude`.

    Parameters
    ----------
    lon, lat : float
        WGS 84 degrees.
    depth : float, optional
        Metres below the surface.
    altitude : float, optional
        Metres above the seabed.
    speed : float, optional
        In m/s through the water, on the leg that starts here.
    through : bool, default False
        Pass through this point, instead of cutting its corner.
    name : str, optional
        For the report and the exports.
    exact : bool, default False
        Fly all of the leg that starts here on its line, and turn before and after it.

    Examples
    --------
    >>> vo.Waypoint(4.8, 62.9, altitude=30).asked
    'altitude 30 m'
    """

    lon: float
    lat: float
    depth: float | None = None
    altitude: float | None = None
    speed: float | None = None
    through: bool = False
    name: str = ""
    exact: bool = False

    def __post_init__(self) -> None:
        ranges = {"lon": (-1e9, 1e9), "lat": (-1e9, 1e9), "depth": (0, DEEPEST), "altitude": (0, DEEPEST)}
        for field, (least, most) in {**ranges, "speed": (0.001, FASTEST)}.items():
            given = getattr(self, field)
            value = math.nan if given is None else float(given)
            if math.isnan(value) and field not in ("lon", "lat"):
                object.__setattr__(self, field, None)
            elif least <= value <= most:
                object.__setattr__(self, field, value)
            else:
                hint = " Depths count down from the surface." if field == "depth" and value < 0 else ""
                raise SettingError(f"{field} must be from {least:,g} to {most:,g}, not {given}.{hint}")
        if self.depth is not None and self.altitude is not None:
            raise SettingError(f"it has both depth {self.depth:g} and altitude {self.altitude:g}. Give one.")
        object.__setattr__(self, "name", _UNPRINTABLE.sub(" ", str(self.name or "")).strip())
        object.__setattr__(self, "through", bool(self.through))
        object.__setattr__(self, "exact", bool(self.exact))

    @property
    def asked(self) -> str:
        """Its depth or altitude, in words."""
        return f"altitude {self.altitude:g} m" if self.depth is None else f"depth {self.depth:g} m"

    def or_altitude(self, altitude: float) -> "Waypoint":
        """This point, at the given altitude if it has no height of its own."""
        return replace(self, altitude=altitude) if self.depth is None and self.altitude is None else self


class WaypointFile(tuple[Waypoint, ...]):
    """Waypoints that remember their file, so that a route is never saved over it."""

    path: Path


WaypointsLike: TypeAlias = str | PathLike[str] | Iterable[Waypoint | Sequence[Any] | dict[str, Any]]


def as_waypoints(source: WaypointsLike) -> tuple[Waypoint, ...]:
    """Waypoints from a file, or from `Waypoint`s, their keywords, or rows (lon, lat, depth, altitude)."""
    if isinstance(source, str | PathLike):
        return read_waypoints(source)
    if isinstance(source, WaypointFile):
        return source
    points = []
    for number, item in enumerate(source, start=1):
        if number > MAX_WAYPOINTS:
            raise SettingError(f"A route may have {MAX_WAYPOINTS:,} waypoints at most. Split it.")
        try:
            if not isinstance(item, Waypoint):
                item = Waypoint(**item) if isinstance(item, dict) else Waypoint(*item)
        except (TypeError, ValueError) as error:
            raise SettingError(f"Waypoint {number} should be (lon, lat, depth, altitude): {error}") from error
        points.append(item)
    return tuple(points)


def read_waypoints(path: str | PathLike[str]) -> tuple[Waypoint, ...]:
    """Read waypoints. An exported track gives those that it was planned from.

    Parameters
    ----------
    path : path
        A CSV, GeoJSON, GPX or KML file, or a mission: .plan or .waypoints.

    Returns
    -------
    tuple of Waypoint

    Examples
    --------
    >>> len(vo.read_waypoints("data/more_route.csv")) > 1
    True
    """
    path = Path(path)
    with content_of(path, "waypoints") as content:
        records, unused = interpreted(_records(path.suffix.lower(), content))
        points = WaypointFile(map(_waypoint, records))
    points.path = path.absolute()
    if unused:
        warn(f"Of the waypoints {path}, these columns are not used: {', '.join(map(repr, unused[:20]))}.")
    return points


def write_waypoints(
    path: str | PathLike[str], waypoints: Sequence[Waypoint], track: Track | None = None
) -> None:
    """Write waypoints, in the format of the file's suffix.

    Parameters
    ----------
    path : path
        It ends in .csv, .geojson, .gpx, .kml, .plan or .waypoints. A mission gets these very waypoints, with
        no check of the seabed: `Route.save` writes one that keeps the clearance.
    waypoints : sequence of Waypoint
        In their order.
    track : Track, optional
        The track that was planned through them, as `Route.save` gives it.

    Examples
    --------
    >>> vo.write_waypoints("two.gpx", [vo.Waypoint(4.8, 62.9, depth=20), vo.Waypoint(4.9, 62.9, depth=40)])
    >>> vo.read_waypoints("two.gpx")[1].depth
    40.0
    """
    path = check_output(path, FORMATS)
    points = [asdict(point) for point in waypoints]
    if path.suffix.lower() != ".csv":  # the other formats are for WGS 84 degrees alone
        if any(abs(point.lat) > 90 or abs(point.lon) > 720 for point in waypoints):
            raise FileError(f"Cannot write {path}: the waypoints are not longitudes and latitudes. Use .csv.")
        points = [{**point, "lon": float(wrap_longitude(point["lon"]))} for point in points]
    if path.suffix.lower() in MISSIONS and any(
        each.depth is None and each.altitude is None for each in waypoints
    ):
        raise FileError(f"Cannot write {path}: a mission needs a depth or an altitude at every waypoint.")
    text = FORMATS[path.suffix.lower()].write(points, track)
    with atomic_write(path) as temporary:
        temporary.write_text(text, encoding="utf-8", newline="")


def _records(suffix: str, content: bytes) -> list[Record]:
    records = format_of(suffix, content).read(content)
    if len(records) > MAX_WAYPOINTS:
        raise Unreadable(f"it has more than the limit of {MAX_WAYPOINTS:,} waypoints. Split the route.")
    if not records:
        raise Unreadable("it has no points and no line. Save the route as two points or more, or as a line.")
    if len(records) < 2:
        raise Unreadable("a route needs two waypoints or more, and it has 1. Add more.")
    return records


def _waypoint(record: Record) -> Waypoint:
    with located(record.where):
        return Waypoint(**record.keywords())

"""What the variables and columns of a log are called, by those who write them."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from vtk_ocean.readers.cf.fix_codes import RECEIVER

# The best name comes first. Each is in lower case, with no spaces or underscores.
NAMES = {
    "time": "precisetime timeutc utctime datetimeutc datetime timestamp time juld t utc isotime isodatetime "
    "unixtime posixtime epoch epochtime presenttime dateandtime datenum timeofday datehour elapsedtime "
    "elapsed missiontime seconds obstime observationtime sampletime fixtime localtime profiletime hhmmss",
    "date": "date dateutc utcdate mmddyyyy ddmmyyyy",
    "lon": "preciselon lon longitude long lng lond profilelon",
    "lat": "preciselat lat latitude latd profilelat colatitude colat",
    "depth": "depth depthbelowsurface dfsdepth depthfromsurface deph dep",
    "height": "z elevation ele",
    "pressure": "pres pressure waterpressure seawaterpressure seapressure press prs ctdprs",
    "altitude": "altitude alt dtbheight altitudeaboveseabed heightaboveseabed altimeter",
    "heading": "trueheading ctrueheading headingtrue heading hdg yaw psi compassheading magneticheading",
    "pitch": "pitch pitchangle",
    "roll": "roll rollangle",
    "temperature": "temp temperature seawatertemperature watertemperature watertemp seatemperature wtemp "
    "sst seasurfacetemperature temp1 temperature1 ctdtmp",
    "salinity": "psal salinity practicalsalinity seawatersalinity watersalinity sal salt salinity1 ctdsal",
    "id": "trajectory trajectoryid track trackid tracknumber trackname particle particleid pid "
    "platformnumber platformcode platformid deployment deploymentid glider gliderid float floatid "
    "drifter drifterid buoy buoyid vehicle vehicleid vehiclename platform id wmo wmoid",
}
STANDARD_NAMES = {
    "time": ("time",),
    "lon": ("longitude",),
    "lat": ("latitude",),
    "depth": ("depth", "sea_water_depth"),
    "height": ("altitude", "height", "height_above_mean_sea_level", "z", "vertical coordinate"),
    "pressure": ("sea_water_pressure", "sea_water_pressure_due_to_sea_water"),
    "altitude": ("height_above_sea_floor",),
    "heading": ("platform_orientation", "platform_yaw_angle", "platform_heading"),
    "pitch": ("platform_pitch", "platform_pitch_angle", "platform_pitch_fore_up", "platform_pitch_fore_down"),
    "roll": (
        "platform_roll",
        "platform_roll_angle",
        "platform_roll_starboard_down",
        "platform_roll_starboard_up",
    ),
    "temperature": ("sea_water_temperature", "sea_surface_temperature"),
    "salinity": ("sea_water_practical_salinity", "sea_water_salinity"),
}
AXIS_UNITS = {"lon": r"degrees?_?e(ast)?", "lat": r"degrees?_?n(orth)?"}
_SOMETHING_ELSE = re.compile(r"air_|sea_floor_depth|surface_air|forecast_|.*(status|quality)_flag")
_VEHICLES = {"vehicle", "auv", "rov"}
_WHOSE = {*_VEHICLES, "glider", "platform", "gps", "gnss", "nav", "ins", "est", "ctd", "sci", "m"}
_UNITS = {  # that the name of each may end in
    "time date": r"[mun]?s|secs?|seconds|min|minutes|h|hours|days|utc|gmt|z|local|iso|unix",
    "lon lat": r"deg(rees?)?|dd|rad(ians?)?|(deg\w* )?([nsew]|north|south|east|west)|"
    r"decimal( degrees)?|wgs ?84",
    "depth height altitude": r"m|met(er|re)s?|km|cm|mm|ft|feet|fathoms?",
    "pressure": r"[dm]?bar|db|[hk]?pa|psi",
    "heading pitch roll": r"deg(rees?)?|rad(ians?)?",
    "temperature": r"(deg\w* ?)?[cfk]|celsius",
    "salinity": r"psu|ppt",
}
_UNITS_OF = {role: pattern for roles, pattern in _UNITS.items() for role in roles.split()}
_RANKS = {name: (role, rank) for role, names in NAMES.items() for rank, name in enumerate(names.split())}
SEA_BIRD_BAD = -9.99e-29  # in place of a value, or in the column "flag" for a whole scan
_SENSOR = "t(0|1|v2|49|nc2?|38)"
_SEA_BIRD = (  # Seasoft's short names, with their roles and units.
    ("time[NY]", "time", "seconds since 1970-01-01"),
    ("time[KQ]", "time", "seconds since 2000-01-01"),
    ("timeM", "time", "min"),
    ("dep[SF]M", "depth", "m"),
    ("dep[SF]F", "depth", "ft"),
    ("pr([DdS]|50)?M", "pressure", "dbar"),
    ("pr([DdS]|50)?E", "pressure", "psi"),
    ("altM", "altitude", "m"),
    (f"{_SENSOR}90C", "temperature", "degC"),
    (f"{_SENSOR}90F", "temperature", "degF"),
    (f"{_SENSOR}68C", "temperature", "degC ipts-68"),
    (f"{_SENSOR}68F", "temperature", "degF ipts-68"),
    ("sal(00|11)", "salinity", "psu"),
)


class Meaning(NamedTuple):
    role: str = ""  # a key of NAMES
    rank: int = 0  # of two with one role, the lower is the better
    unit: str = ""  # if the name ends in one


def sea_bird_meaning(name: str) -> Meaning:
    """Of a short name, which a colon and its description may follow. A second sensor ranks lower."""
    short = name.partition(":")[0].strip()
    for spelling, role, unit in _SEA_BIRD:
        if re.fullmatch(spelling, short, re.IGNORECASE):
            is_second = bool(re.match("t1|sal11", short.lower()))
            return Meaning(role, (5 if "since" in unit else 15) + is_second, unit)
    return Meaning()


@lru_cache(maxsize=4096)
def meaning(name: str) -> Meaning:
    """What a name stands for: `Vehicle Depth ft` is the depth, in "ft"."""
    if (known := sea_bird_meaning(name)).role:
        return known
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", unicodedata.normalize("NFKC", name))
    words = re.findall(r"[^\W_]+", spaced.lower())
    for first in range(len(words)):
        for last in range(len(words), first, -1):
            unit = " ".join(words[last:])
            role, rank = _RANKS.get("".join(words[first:last]), ("", 0))
            if role and re.fullmatch(f"|{_UNITS_OF.get(role, '')}", unit) and not (first and role == "id"):
                is_vehicles = role == "depth" and first and words[0] in _VEHICLES  # beside it, the water's
                is_fix = role in ("lon", "lat") and bool(RECEIVER.search(spaced))  # only at the surface
                return Meaning(role, rank + (-20 if is_vehicles else 20 * first + 10 * is_fix), unit)
        if words[first] not in _WHOSE:
            break
    return Meaning()


def meaning_in_cf(name: str, standard_name: str, units: str) -> Meaning:
    """As `meaning`, but a standard name or the unit of an axis has the last word."""
    named = meaning(name)
    for role, standard_names in STANDARD_NAMES.items():
        if standard_name in standard_names or re.fullmatch(AXIS_UNITS.get(role, "(?!)"), units.lower()):
            return named if named.role == role else Meaning(role, 100)
    is_other = _SOMETHING_ELSE.match(standard_name) or (name == "T" and not re.search("since|^s", units))
    return Meaning() if is_other else named

"""A log's variables in the standard units and signs. Where a label and its values cannot both be right,
the values win, and the report says so."""

import re

import numpy as np

from vtk_ocean.errors import FileError
from vtk_ocean.readers.cf import units
from vtk_ocean.readers.cf.log_names import meaning
from vtk_ocean.readers.cf.times import SINCE, times_of
from vtk_ocean.readers.dataset import Dataset, Variable
from vtk_ocean.readers.packing import number
from vtk_ocean.readers.report import ReadReport
from vtk_ocean.support.arrays import Bools, Floats

ATMOSPHERE = 10.1325  # dbar
IPTS68 = 1.00024  # a temperature on that scale, over the same on ITS-90
DEEPEST = 12_000.0  # m, and about as many dbar
HIGHEST = 100.0  # m above the sea
OF_A_CLOCK = ("calendar", "calendar_type", "month_lengths", "time_origin", "time_zone")  # attributes
_NMEA = re.compile(r"ddd?mm(?!s)|nmea", re.IGNORECASE)  # as a unit
_STRAYS = 0.01  # the share of the places that may be garbled


def unit_of(variable: Variable) -> str:
    return units.stated(variable) or meaning(variable.name).unit


def usual(values: Floats) -> float:
    """The median of what is known, or NaN."""
    known = values[np.isfinite(values)]
    return float(np.median(known)) if known.size else np.nan


def seconds(values: Floats, clock: Variable) -> tuple[Floats, str | None]:
    """Seconds since 1970 and their calendar, which is None if they have no date. None is rounded."""
    unit = re.sub(r"(?<=\d) T(?=\d)", " ", clock.units)  # as IMOS spells it
    length = units.factor(SINCE.split(unit.lower())[0], "s")
    if length is None:
        raise FileError(f"{clock} is in {unit!r}, which is no unit of time. Mend its units.")
    alone = Dataset(clock.dataset.name, None)
    kept = {name: clock.attrs[name] for name in OF_A_CLOCK if name in clock.attrs}
    alone.add("time", {"time": 1}, np.zeros(1), kept | {"units": unit})
    origin = times_of(alone.variables["time"], set())
    times = origin.seconds[0] + values * length
    return np.where((times > -6e10) & (times < 2.5e11), times, np.nan), origin.calendar


def degrees(
    lon: tuple[Floats, Variable], lat: tuple[Floats, Variable], void: Bools, report: ReadReport
) -> tuple[Floats, Floats]:
    """Longitudes and latitudes. One shows that both are NMEA's ddmm.mm, where the other is near 0.

    Rows that are `void` may hold anything, so they do not decide that.
    """
    is_fix = ((lon[0] != 0) | (lat[0] != 0)) & np.isfinite(lon[0] + lat[0])
    if (is_fix & ~void).any():
        is_fix &= ~void
    is_nmea = any(
        usual(np.abs(values[is_fix])) > 360 or _NMEA.match(unit_of(variable))
        for values, variable in (lon, lat)
    )
    return _degrees(*lon, is_fix, 360, is_nmea, report), _degrees(*lat, is_fix, 90, is_nmea, report)


def _degrees(
    values: Floats, variable: Variable, is_fix: Bools, limit: float, is_nmea: bool, report: ReadReport
) -> Floats:
    """`limit` is the most that they can be. A stray cell that is no ddmm.mm becomes infinite."""
    unit = unit_of(variable).lower()
    if unit.startswith("rad"):
        return np.degrees(values)
    if re.fullmatch(r"(deg\w*[ _]|° ?)?(w(est)?|s(outh)?)", unit) and usual(values[values != 0]) > 0:
        values = -values
    whole, minutes = np.divmod(np.abs(values), 100)
    possible, is_length = is_fix & (whole <= min(limit, 180)), units.factor(unit or "?", "m")
    count, strays = possible.sum(), (minutes[possible] > 60).sum()
    if is_nmea and not is_length and strays <= 1 + count * _STRAYS and strays < count / 3:
        if not _NMEA.match(unit):
            report.assume(f"{variable} is taken for degrees and minutes, as NMEA writes them (ddmm.mm).")
        return np.where(minutes > 60, np.inf, np.copysign(whole + minutes / 60, values))
    if usual(np.abs(values[is_fix])) > limit or is_length or (is_nmea and count):
        raise FileError(
            f"{variable} is about {usual(values):g} {unit}, which is no angle of that kind. Give both in "
            "WGS 84 degrees, and check that longitude and latitude are not swapped."
        )
    return values


def metres(values: Floats, variable: Variable) -> Floats:
    if (scale := units.factor(unit_of(variable) or "m", "m")) is None:
        raise FileError(f"{variable} is in {unit_of(variable)!r}, which is no length. Mend its unit.")
    return values * scale


def depth(values: Floats, variable: Variable, role: str, report: ReadReport) -> Floats:
    """Metres down from the surface, of a depth or a height."""
    stated, values = variable.text("positive").lower(), metres(values, variable)
    is_down = stated == "down" or (not stated and role == "depth")
    down = values if is_down else 0.0 - values
    below, above = np.mean(down > 1), np.mean((down < -1) & (down > -DEEPEST))
    if above > 10 * below and above > 0.1 * np.isfinite(down).mean():
        report.assume(f"{variable} would lie above the sea, so its sign is turned.")
        return 0.0 - down
    return down


def pressure(values: Floats, variable: Variable, depths: Floats | None, report: ReadReport) -> Floats | None:
    """Sea pressure in dbar, which is 0 at the surface. None if it is the air's."""
    unit = re.sub(r"^(db|decibars?|dbars)$", "dbar", unit_of(variable).lower())
    scale = units.factor(unit or "dbar", "dbar") or {"hpa": 0.01, "kpa": 0.1, "pa": 1e-4}.get(unit)
    if scale is None:
        raise FileError(f"{variable} is in {unit!r}, which is no pressure. Mend its unit.")
    if np.isnan(values).all():
        return values
    dbar = values * scale
    low, high = np.nanpercentile(dbar, [0.5, 99.5])
    if scale < 1 and 8.5 < low < 11:
        if high < 11:
            return None
        report.assume(f"{variable} starts at one atmosphere, so that is taken off.")
        dbar = dbar - ATMOSPHERE
    deep = np.zeros(len(values), bool) if depths is None else depths > max(3, usual(depths))
    if depths is not None and np.isfinite(ratio := usual(dbar[deep] / depths[deep])) and ratio > 0:
        power = round(float(np.log10(ratio)))
        if power and abs(ratio / 10.0**power - 1) < 0.1:
            report.assume(
                f"{variable} is labelled {unit or 'with no unit'}, but the depths show that it is in "
                f"{10.0**-power * scale:g} dbar.".replace(" 1 dbar", " dbar")
            )
            return dbar / 10.0**power
    elif scale > 1 and max(high, number(variable.attrs.get("valid_max"), 0) * scale) > DEEPEST:
        report.assume(
            f"{variable} is labelled {unit}, which would be deeper than any sea. It is read as dbar."
        )
        return values
    elif not unit:
        report.assume(f"{variable} states no unit, so dbar is assumed.")
    return dbar


def depth_of_pressure(dbar: Floats, lat: Floats) -> Floats:
    """TEOS-10's depth in a standard ocean."""
    import gsw  # slow to import

    return np.asarray(-gsw.z_from_p(np.where(dbar > -1.5 * ATMOSPHERE, dbar, np.nan), lat))


def celsius(values: Floats, variable: Variable, report: ReadReport) -> Floats:
    unit = unit_of(variable).lower()
    if re.match(r"[\d.][-\d.e^]* ?(°|deg|[cfk]$)|(milli|centi|deci)(?!grade)|m ?(°|deg|k$)|.*/ ?10", unit):
        raise FileError(f"{variable} is in {unit!r}. Give it in °C, °F or K.")
    scale = re.sub(r"^(ip?ts\W*\d\d\W*)?(°|º|deg(ree)?s?)?[ _.]*", "", unit)[:1]
    is_kelvin = usual(values) > 200
    if (scale == "k") != is_kelvin and np.isfinite(values).any():
        report.assume(f"By its values, {variable} is in {'kelvin' if is_kelvin else '°C'}.")
    values = values - 273.15 if is_kelvin else (values - 32) / 1.8 if scale == "f" else values
    is_ipts68 = re.search(r"ip?ts\W?68", f"{unit} {meaning(variable.name).unit}")
    return values / IPTS68 if is_ipts68 else values


def angle(values: Floats, variable: Variable, in_radians: bool, report: ReadReport) -> Floats:
    """A heading, pitch or roll in degrees. `in_radians` is for one that states no unit."""
    unit = unit_of(variable).lower()
    if re.match(r"[\d.]|(c|m|centi|milli|deci)(deg|rad)", unit):
        if (scale := units.factor(re.sub(r"deg(ree)?s?$", "degree", unit), "degree")) is None:
            raise FileError(f"{variable} is in {unit!r}. Give it in degrees or radians.")
        values = values * scale
    elif unit.startswith("rad") and np.mean(np.abs(values) > 7) > 0.05 * np.isfinite(values).mean():
        report.assume(f"{variable} is labelled {unit}, but its values are degrees.")
    elif unit.startswith("rad") or (in_radians and not unit):
        values = np.degrees(values)
    return -values if variable.standard_name.endswith(("fore_down", "starboard_up")) else values


def looks_like_radians(headings: Floats) -> bool:
    known = headings[np.isfinite(headings)]
    return bool(known.size and np.abs(known).max() < 6.3 and np.ptp(known) > 1)

"""One file's rows, in the standard columns. They are not yet sorted, and may lack a place."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from vtk_ocean.errors import FileError
from vtk_ocean.model.track import INTERPOLATED, MAGNETIC, STANDARD_UNITS
from vtk_ocean.readers.cf import units
from vtk_ocean.readers.cf.coordinates import in_wgs84
from vtk_ocean.readers.cf.crs import has_own_datum, is_map, stated_crs
from vtk_ocean.readers.cf.fix_codes import RECEIVER, Verdict
from vtk_ocean.readers.cf.log_names import SEA_BIRD_BAD
from vtk_ocean.readers.dataset import Dataset, Variable
from vtk_ocean.readers.report import ReadReport
from vtk_ocean.readers.tracks import about, quantities
from vtk_ocean.readers.tracks.choice import candidates, role_of
from vtk_ocean.readers.tracks.fix_status import FixStatus, fix_status
from vtk_ocean.readers.tracks.flags import flagged, is_flag
from vtk_ocean.readers.tracks.layout import Rows
from vtk_ocean.readers.tracks.quantities import DEEPEST, HIGHEST
from vtk_ocean.support.arrays import Bools, Floats

COLUMNS = {  # by role: the name, the unit, and what can be
    "lon": ("lon", "degrees_east", -360, 720),
    "lat": ("lat", "degrees_north", -90, 90),
    "depth": ("depth_m", "m", -HIGHEST, DEEPEST),
    "pressure": ("pressure", "dbar", -HIGHEST, DEEPEST),
    "altitude": ("altitude_m", "m", 0, DEEPEST),
    "heading": ("heading_deg", "degree", -360, 720),
    "pitch": ("pitch_deg", "degree", -180, 180),
    "roll": ("roll_deg", "degree", -360, 360),
    "temperature": ("temperature", "degree_Celsius", -5, 90),
    "salinity": ("salinity", "", 0, 90),
}
# Argo's measurement codes: the launch, a cycle's and a descent's start, and all from the ascent's end to the
# transmission's; then the sensor's offset and the standard deviations, which are no values at any place.
AT_THE_SURFACE = (0, 89, 100, *range(600, 801))
NO_MEASUREMENTS = (101, 294, 494)
# Declared or not.
FILLS = (-999.0, -999.9, -999.99, -9999.0, -9999.9, -9999.99, -10000.0, -99999.0, SEA_BIRD_BAD)
_LEFT_OUT = re.compile(r"waypoint_.*|.*_adjusted|particle_count|rowsize|obs|fate", re.IGNORECASE)


class NoSamples(FileError):
    """A file has no times or no places at all."""


@dataclass
class Tally:
    """Counts of what was left out, by column."""

    flagged: dict[str, int] = field(default_factory=dict)
    impossible: dict[str, int] = field(default_factory=dict)


class Log:
    def __init__(self, dataset: Dataset, report: ReadReport, tally: Tally) -> None:
        self.dataset, self._report, self._tally = dataset, report, tally
        self.kind, self._found = about.kind_of(dataset), candidates(dataset)
        self._rows = rows = Rows(dataset, self._found)
        self.columns: dict[str, Floats] = {}
        self.units: dict[str, str] = {}
        self.sources: dict[str, str] = {}  # the variable that each standard column is from
        self._bad: dict[str, Bools] = {}
        self._used: set[str] = set()
        for sentence in dataset.assumed:
            report.assume(sentence)
        if self.kind == "drift":  # most of its rows may be particles that are not yet, or no longer, afloat
            rows.keep(np.isfinite(rows.numbers(self._found["lon"][0])))
        events = dataset.named("measurement_code")
        self._events = events if events and rows.reaches(events.sizes) else None
        if self._events:
            rows.keep(~np.isin(rows.numbers(self._events), NO_MEASUREMENTS))
        self.codes, self.names, identity = about.identities(rows, self._found)
        self.has_own_names = any(self.names)
        self.names = [name or Path(dataset.name).stem for name in self.names]
        self.platform = about.platform_of(rows) if self.kind == "log" else None
        self.states = about.fates_of(rows) if self.kind == "drift" else None
        self._used |= {identity, "status"} if self.states else {identity}
        self.status = fix_status(rows, report) if self.kind == "log" else FixStatus.silent(rows)
        self._take_times()
        self._take_places()
        self._take_depths()
        self._take_attitude()
        self._take_sensors()

    def _take_times(self) -> None:
        values, clock = self._require("time")
        self.times, self.calendar = quantities.seconds(values, clock)
        if self.calendar and quantities.usual(self.times) > 3e8:
            self.times[np.abs(self.times) < 86_400] = np.nan  # a clock that has not been set
        self.sources["time"] = clock.name

    def _take_places(self) -> None:
        status, has_fixes = self.status, False
        guessed = (status.receiver == Verdict.ESTIMATED) | (status.position == Verdict.ESTIMATED)
        for role, limit in (("lon", 360), ("lat", 90)):
            values, variable = self._require(role)
            place = quantities.degrees(values, variable, limit, self._report)
            guessed |= flagged(self._rows, variable, is_position=True).interpolated
            fixes = (
                each for each in self._found[role] if each is not variable and RECEIVER.search(each.name)
            )
            if (gps := next(fixes, None)) is not None and gps.sizes == variable.sizes:
                fixed = quantities.degrees(self._checked(gps), gps, limit, self._report)
                place, has_fixes = np.where(np.isnan(place), fixed, place), True
                guessed |= ~(np.abs(fixed) <= limit)
                self._used.add(gps.name)
            elif not has_fixes and "interpolated" in variable.text("comment").lower():
                guessed[:] = True
            self._put(role, place, variable)
        # What the receiver says of places that may be its own or the vehicle's. The depths will tell.
        self.verdicts = status.receiver * (not has_fixes and not RECEIVER.search(variable.name))
        self._move_to_wgs84(variable)
        if self.kind == "log":
            self.columns[INTERPOLATED] = guessed.astype(float)

    def _move_to_wgs84(self, lat: Variable) -> None:
        mapped = next(
            (each for each in (lat, *self.dataset.variables.values()) if each.text("grid_mapping")), None
        )
        crs = stated_crs(mapped, along=lat) if mapped else None
        if crs and not is_map(crs) and has_own_datum(crs) and np.isfinite(self.columns["lat"]).any():
            self.columns["lon"], self.columns["lat"] = in_wgs84(self.columns["lon"], self.columns["lat"], crs)

    def _take_depths(self) -> None:
        for role in ("depth", "height"):
            if "depth_m" not in self.columns and (best := self._best(role)):
                self._put("depth", quantities.depth(*best, role, self._report), best[1])
        if best := self._best("altitude"):
            is_height = "depth_m" not in self.columns and not (best[0] > 1).any()  # as ERDDAP has it
            read = quantities.depth(*best, "height", self._report) if is_height else quantities.metres(*best)
            self._put("depth" if is_height else "altitude", read, best[1])
        if best := self._best("pressure"):
            dbar = quantities.pressure(*best, self.columns.get("depth_m"), self._report)
            if dbar is None:
                self._used.remove(best[1].name)
            else:
                self._put("pressure", dbar, best[1])
                depth = self.columns.setdefault("depth_m", np.full(len(dbar), np.nan))
                depth[self._bad[best[1].name]] = np.nan  # it was worked out from that pressure
        if self._events:
            depth = self.columns.setdefault("depth_m", np.full(len(self._rows), np.nan))
            unmeasured = np.isnan(self.columns.get("pressure", depth))
            depth[unmeasured & np.isin(self._rows.numbers(self._events), AT_THE_SURFACE)] = 0.0
        if "depth_m" not in self.columns:
            self.columns["depth_m"] = np.zeros(len(self._rows))
            near = [name for name in self.dataset.variables if re.search("(?i)dep(?!loy)|pres(?!ent)", name)]
            cure = f" If {' or '.join(near[:3])} is the vehicle's, call it depth or pressure." * bool(near)
            self._report.assume(f"{self.dataset.name} has no depths, so its tracks are at the surface.{cure}")

    def _take_attitude(self) -> None:
        in_radians = False
        for role in ("heading", "pitch", "roll"):
            if (best := self._best(role)) is None:
                continue
            values, variable = best
            if (
                role == "heading"
                and not quantities.unit_of(variable)
                and quantities.looks_like_radians(values)
            ):
                self._report.assume(
                    f"By its values, {variable} is in radians, and so pitch and roll are too."
                )
                in_radians = True
            self._put(role, quantities.angle(values, variable, in_radians, self._report), variable)
            if role == "heading":
                self.columns["heading_deg"] %= 360
                said = f"{variable.name} {variable.long_name} {variable.text('comment')}".lower()
                if "magnetic" in said and not re.search("true|corrected", said):
                    self.units["heading_deg"] = MAGNETIC
                    self._report.assume(f"{variable} is from magnetic north. No declination is applied.")

    def _take_sensors(self) -> None:
        if best := self._best("temperature"):
            self._put("temperature", quantities.celsius(*best, self._report), best[1])
        if best := self._best("salinity"):
            self._put("salinity", best[0], best[1])
            self.units["salinity"] = "g/kg" if re.match("g.?kg", best[1].units) else ""
        for name, variable in self.dataset.variables.items():
            is_plumbing = (
                variable.text("sample_dimension", "instance_dimension") or role_of(variable) == "time"
            )
            if name in self._used or is_plumbing or is_flag(variable) or _LEFT_OUT.fullmatch(name):
                continue
            if variable.dims and self._rows.reaches(variable.sizes):
                values = self._measured(variable)
                if np.isfinite(values).any():
                    is_taken = name in self.columns and name != INTERPOLATED
                    name = f"{name}_in_file" if is_taken else name
                    self.columns[name], self.units[name] = (
                        values,
                        variable.units or STANDARD_UNITS.get(name, ""),
                    )

    def _require(self, role: str) -> tuple[Floats, Variable]:
        if (best := self._best(role)) is None:
            names = " or ".join(variable.name for variable in self._found[role])
            raise NoSamples(f"In {self.dataset.name}, no sample has a good value of {names}.")
        return best

    def _best(self, role: str) -> tuple[Floats, Variable] | None:
        for variable in self._found[role]:
            if variable.name not in self._used and self._rows.reaches(variable.sizes):
                values = self._measured(variable)
                if np.isfinite(values).any() or (self._bad[variable.name].any() and role != "time"):
                    if role != "time":
                        units.require_plain(variable)
                    self._used.add(variable.name)
                    return values, variable
        return None

    def _measured(self, variable: Variable) -> Floats:
        """Its good values. Argo's adjusted ones come first, also where those are flagged as bad."""
        values, adjusted = self._checked(variable), self.dataset.named(f"{variable.name}_adjusted")
        if adjusted is not None and adjusted.sizes == variable.sizes:
            better = self._checked(adjusted)
            is_adjusted = np.isfinite(better) | self._bad[adjusted.name]
            values = np.where(is_adjusted, better, values)
            self._bad[variable.name] = np.where(
                is_adjusted, self._bad[adjusted.name], self._bad[variable.name]
            )
        return values

    def _checked(self, variable: Variable) -> Floats:
        values = self._rows.numbers(variable)
        role = role_of(variable)
        if self.kind == "log" and role != "time":
            fills = np.array([*FILLS, *[9999.0] * (role in ("depth", "pressure"))], np.float32)
            values[np.isin(values.astype(np.float32), fills)] = np.nan
        bad = flagged(self._rows, variable, is_position=role in ("lon", "lat")).bad
        if role in ("lon", "lat"):
            bad |= self.status.position == Verdict.VOID
            bad |= (self.status.receiver == Verdict.VOID) & bool(RECEIVER.search(variable.name))
        self._count(self._tally.flagged, variable, bad & np.isfinite(values))
        values[bad], self._bad[variable.name] = np.nan, bad
        return values

    def _put(self, role: str, values: Floats, variable: Variable) -> None:
        name, unit, least, most = COLUMNS[role]
        impossible = (values < least) | (values > most)
        self._count(self._tally.impossible, variable, impossible)
        self.columns[name], self.units[name] = np.where(impossible, np.nan, values), unit
        self.sources[name] = variable.name

    @staticmethod
    def _count(counts: dict[str, int], variable: Variable, where: Bools) -> None:
        if where.any():
            counts[variable.name] = counts.get(variable.name, 0) + int(where.sum())

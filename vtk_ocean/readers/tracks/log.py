"""One file's rows, in the standard columns. They are not yet sorted, and may lack a place."""

import re
from pathlib import Path

import numpy as np

from vtk_ocean.model.track import DEPTH_INTERPOLATED, INTERPOLATED, MAGNETIC, STANDARD_UNITS
from vtk_ocean.readers.cf.coordinates import in_wgs84
from vtk_ocean.readers.cf.crs import has_own_datum, is_map, stated_crs
from vtk_ocean.readers.cf.fix_codes import RECEIVER, Verdict
from vtk_ocean.readers.dataset import Dataset, Variable
from vtk_ocean.readers.report import ReadReport
from vtk_ocean.readers.tracks import about, argo, cleaning, quantities
from vtk_ocean.readers.tracks.choice import AXES, candidates, role_of
from vtk_ocean.readers.tracks.fix_status import FixStatus, fix_status
from vtk_ocean.readers.tracks.flags import is_flag
from vtk_ocean.readers.tracks.layout import Rows
from vtk_ocean.readers.tracks.quantities import DEEPEST, HIGHEST
from vtk_ocean.readers.tracks.values import Tally, Values, count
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
_OF_PROFILES = re.compile(r"^(profile_)?(lon|lat)(gitude|itude)?$")  # beside the Glider DAC's "precise" ones
_LEFT_OUT = re.compile(r"waypoint_.*|.*_adjusted|particle_count|rowsize|obs|fate", re.IGNORECASE)


class Log:
    def __init__(self, dataset: Dataset, report: ReadReport, tally: Tally) -> None:
        self.dataset, self._report, self._tally = dataset, report, tally
        self.kind, self._found = about.kind_of(dataset), candidates(dataset)
        self._rows = rows = Rows(dataset, self._found)
        self.columns: dict[str, Floats] = {}
        self.units: dict[str, str] = {}
        self.sources: dict[str, str] = {}  # the variable that each standard column is from
        for sentence in dataset.assumed:
            report.assume(sentence)
        if self.kind == "drift":  # most of its rows may be particles that are not yet, or no longer, afloat
            rows.keep(np.isfinite(rows.numbers(self._found["lon"][0])))
        events = dataset.named("measurement_code")
        self._events = events if events and rows.reaches(events.sizes) else None
        if self._events:
            rows.keep(~np.isin(rows.numbers(self._events), argo.NO_MEASUREMENTS))
        self.codes, self.names, identity = about.identities(rows, self._found)
        self.has_own_names = any(self.names)
        self.names = [name or Path(dataset.name).stem for name in self.names]
        self.platform = about.platform_of(rows) if self.kind == "log" else None
        self.states = about.fates_of(rows) if self.kind == "drift" else None
        self.status = fix_status(rows, report) if self.kind == "log" else FixStatus.silent(rows)
        self._values = Values(rows, self._found, self.status, tally, is_log=self.kind == "log")
        self._values.used |= {identity, "status"} if self.states else {identity}
        self._take_times()
        self._take_places()
        self._take_depths()
        self._take_attitude()
        self._take_sensors()

    def _take_times(self) -> None:
        values, clock = self._values.require("time")
        self.times, self.calendar = quantities.seconds(values, clock)
        if self.calendar and quantities.usual(self.times) > 3e8:
            self.times[np.abs(self.times) < 86_400] = np.nan  # a clock that has not been set
        self.sources["time"] = clock.name

    def _take_places(self) -> None:
        status, (lon, lat) = self.status, (self._values.require(role) for role in AXES)
        places, variable = self._degrees(lon, lat), lat[1]
        guessed = (status.receiver == Verdict.ESTIMATED) | (status.position == Verdict.ESTIMATED)
        guessed |= not variable.dims  # the whole profile's one place
        for _, each in (lon, lat):
            guessed |= self._values.flags.of(each).interpolated
        if (fixes := self._other_places(RECEIVER, variable)) is not None:
            places = np.where(np.isnan(places), fixes, places)
            guessed |= ~((np.abs(fixes[0]) <= 360) & (np.abs(fixes[1]) <= 90))
        elif "interpolated" in f"{lon[1].text('comment')} {variable.text('comment')}".lower():
            guessed[:] = True
        coarse = self._other_places(_OF_PROFILES, variable) if variable.name.startswith("precise") else None
        if coarse is not None:
            lacking = _in_unplaced_profiles(places, coarse) & ~self._values.bad[variable.name]
            places, guessed = np.where(lacking, coarse, places), guessed | lacking
        for role, values, (_, source) in zip(AXES, places, (lon, lat), strict=True):
            self._put(role, values, source)
        # What the receiver says of places that may be its own or the vehicle's. The depths will tell.
        may_be_reckoned = fixes is None and not RECEIVER.search(variable.name)
        self.verdicts = status.receiver * (may_be_reckoned & (status.position == Verdict.SILENT))
        self._move_to_wgs84(variable)
        if self.kind == "log":
            self.columns[INTERPOLATED] = guessed.astype(float)

    def _other_places(self, name: re.Pattern[str], like: Variable) -> Floats | None:
        """A second longitude and latitude for each row, in variables of such a name."""
        lon, lat = (self._values.unused(role, name, like) for role in AXES)
        if lon is None or lat is None:
            return None
        self._values.used |= {lon.name, lat.name}
        checked = self._values.checked
        return self._degrees((checked(lon), lon), (checked(lat), lat))

    def _degrees(self, lon: tuple[Floats, Variable], lat: tuple[Floats, Variable]) -> Floats:
        return np.array(quantities.degrees(lon, lat, self.status.receiver == Verdict.VOID, self._report))

    def _move_to_wgs84(self, lat: Variable) -> None:
        mapped = next(
            (each for each in (lat, *self.dataset.variables.values()) if each.text("grid_mapping")), None
        )
        crs = stated_crs(mapped, along=lat) if mapped else None
        if crs and not is_map(crs) and has_own_datum(crs) and np.isfinite(self.columns["lat"]).any():
            self.columns["lon"], self.columns["lat"] = in_wgs84(self.columns["lon"], self.columns["lat"], crs)

    def _take_depths(self) -> None:
        for role in ("depth", "height"):
            if "depth_m" not in self.columns and (best := self._values.best(role)):
                self._put("depth", quantities.depth(*best, role, self._report), best[1])
        if best := self._values.best("altitude"):
            is_height = "depth_m" not in self.columns and not (best[0] > 1).any()  # as ERDDAP has it
            read = quantities.depth(*best, "height", self._report) if is_height else quantities.metres(*best)
            self._put("depth" if is_height else "altitude", read, best[1])
        if best := self._values.best("pressure"):
            dbar = quantities.pressure(*best, self.columns.get("depth_m"), self._report)
            if dbar is None:
                self._values.used.remove(best[1].name)
            else:
                self._put("pressure", dbar, best[1])
                depth = self.columns.setdefault("depth_m", np.full(len(dbar), np.nan))
                depth[self._values.bad[best[1].name]] = np.nan  # it was worked out from that pressure
        if self._events:
            self._take_event_depths(self._rows.numbers(self._events))
        if "depth_m" not in self.columns:
            self.columns["depth_m"] = np.zeros(len(self._rows))
            near = [name for name in self.dataset.variables if re.search("(?i)dep(?!loy)|pres(?!ent)", name)]
            cure = f" If {' or '.join(near[:3])} is the vehicle's, call it depth or pressure." * bool(near)
            self._report.assume(f"{self.dataset.name} has no depths, so its tracks are at the surface.{cure}")

    def _take_event_depths(self, codes: Floats) -> None:
        depth = self.columns.setdefault("depth_m", np.full(len(codes), np.nan))
        dbar = self.columns.get("pressure", depth)
        unmeasured = np.isnan(dbar) & np.isnan(depth)
        cycles = argo.Cycles(self._rows, codes, dbar, self.times)
        shared = cycles.event_pressures()
        depth[unmeasured & np.isin(codes, argo.AT_THE_SURFACE)] = 0.0
        if (known := unmeasured & np.isfinite(shared)).any():
            lat = cleaning.between(
                self.columns["lat"], np.arange(len(codes)) + 0.0, np.zeros(len(codes), int)
            )
            lat[np.isnan(lat)] = quantities.usual(self.columns["lat"])
            depth[known] = quantities.depth_of_pressure(shared[known], lat[known])
            self.columns[DEPTH_INTERPOLATED] = known.astype(float)
        if unknown := int((unmeasured & ~known & argo.is_under_water(codes) & np.isfinite(self.times)).sum()):
            self._report.assume(
                f"{self.dataset.name} has no pressure for {unknown:,} of its events under water. Their "
                "depths are interpolated, and the float may have been far deeper."
            )
        if undated := cycles.undated_dives():
            self._report.assume(
                f"In {undated:,} cycles of {self.dataset.name} the float dived, but nothing under water has "
                "a time. There its track stays at the surface."
            )

    def _take_attitude(self) -> None:
        in_radians = False
        for role in ("heading", "pitch", "roll"):
            if (best := self._values.best(role)) is None:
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
        if best := self._values.best("temperature"):
            self._put("temperature", quantities.celsius(*best, self._report), best[1])
        if best := self._values.best("salinity"):
            self._put("salinity", best[0], best[1])
            self.units["salinity"] = "g/kg" if re.match("g.?kg", best[1].units) else ""
        for name, variable in self.dataset.variables.items():
            is_plumbing = (
                variable.text("sample_dimension", "instance_dimension") or role_of(variable) == "time"
            )
            if name in self._values.used or is_plumbing or is_flag(variable) or _LEFT_OUT.fullmatch(name):
                continue
            if variable.dims and self._rows.reaches(variable.sizes):
                values = self._values.measured(variable)
                if np.isfinite(values).any():
                    is_taken = name in self.columns and name != INTERPOLATED
                    name = f"{name}_in_file" if is_taken else name
                    self.columns[name], self.units[name] = (
                        values,
                        variable.units or STANDARD_UNITS.get(name, ""),
                    )

    def _put(self, role: str, values: Floats, variable: Variable) -> None:
        name, unit, least, most = COLUMNS[role]
        impossible = (values < least) | (values > most)
        count(self._tally.impossible, variable, impossible)
        self.columns[name], self.units[name] = np.where(impossible, np.nan, values), unit
        self.sources[name] = variable.name


def _in_unplaced_profiles(places: Floats, coarse: Floats) -> Bools:
    """The rows of each profile that has only its one coarse place."""
    profiles = np.unique(coarse[0] + 1j * coarse[1], return_inverse=True)[1]
    return np.asarray(np.isfinite(coarse[0]) & ~np.isin(profiles, profiles[np.isfinite(places.sum(axis=0))]))

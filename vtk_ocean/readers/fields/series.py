"""A series of files, in any order, as one list of steps."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from vtk_ocean.errors import FileError
from vtk_ocean.geo.timeline import MONTH, Timeline
from vtk_ocean.readers.catalog import Catalog
from vtk_ocean.readers.cf import names, units
from vtk_ocean.readers.cf.coordinates import direction_of
from vtk_ocean.readers.cf.times import Times, date_of, period_of, times_of
from vtk_ocean.readers.dataset import Variable
from vtk_ocean.readers.report import ReadReport

REAL_CALENDARS = {"standard", "proleptic_gregorian"}  # the same since 1582
CHECKED_AT_ONCE = 16  # files. In a longer series, each file's coordinates are checked when it is first read.
PARTITION_NUMBERS = ("domain_number", "tile_number")  # of NEMO and MITgcm. D-Flow FM has flowelem_domain.
_LEVEL_TERMS = re.compile(rf"{names.Z_AXIS.pattern}|cs_r|nav_lev|gdept_1d")


class StoredStep(NamedTuple):
    """One time of one variable in one file."""

    variable: Variable
    at: dict[str, int]


@dataclass(frozen=True)
class Series:
    """`models` are the components in the files whose grid stands for all."""

    models: tuple[Variable, ...]
    timeline: Timeline
    steps: list[tuple[StoredStep, ...]]
    _checked: set[int] = field(default_factory=set)

    @classmethod
    def of(
        cls, models: tuple[Variable, ...], horizontal: set[str], catalog: Catalog, report: ReadReport
    ) -> Self:
        timed = _timed_files(catalog, models, horizontal, report)
        steps = [_by_time(files, report) for files in timed]
        times = sorted(set.intersection(*map(set, steps)))
        if not times:
            listed = " and ".join(map(str, models))
            raise FileError(f"{listed} have no time in common. Name files of the same times.")
        if lone := len(set().union(*steps)) - len(times):
            listed = " and ".join(model.name for model in models)
            report.assume(f"{lone} times have only one of {listed}, and are left out.")
        calendar = timed[0][models[0]].calendar
        start = date_of(times[0], calendar, models[0]) if calendar else None
        period = period_of(models[0], horizontal) if (np.diff(times) > MONTH).any() else np.inf
        timeline = Timeline(np.subtract(times, times[0]), start, period)
        return cls(models, timeline, [tuple(each[time] for each in steps) for time in times])

    def checked(self, index: int) -> tuple[StoredStep, ...]:
        """A step, once its files are known to be on the series' grid."""
        if index not in self._checked:
            for step, model in zip(self.steps[index], self.models, strict=True):
                _require_same_place(step.variable, model)
            self._checked.add(index)
        return self.steps[index]


def _timed_files(
    catalog: Catalog, models: tuple[Variable, ...], horizontal: set[str], report: ReadReport
) -> list[dict[Variable, Times]]:
    """For each component, its variable in every file, with that file's times."""
    timed = [{model: times_of(model, horizontal)} for model in models]
    for dataset in catalog.datasets:
        shared: dict[tuple[str, ...], Times] = {}  # the components of one file mostly have the same
        for model, files in zip(models, timed, strict=True):
            variable = dataset.variables.get(model.name)
            if variable is not None and variable is not model:
                if variable.dims not in shared:
                    shared[variable.dims] = times_of(variable, horizontal)
                files[variable] = shared[variable.dims]
                _require_alike(variable, files[variable], model, files[model])
                if len(catalog.datasets) <= CHECKED_AT_ONCE:
                    _require_same_place(variable, model)
    u, times = models[0], timed[0][models[0]]
    if not times.is_stated and len(times.seconds) > 1:
        report.assume(
            f"{u} gives no times for its {len(times.seconds)} steps, so they are put an hour apart."
        )
    return timed


def _by_time(files: dict[Variable, Times], report: ReadReport) -> dict[float, StoredStep]:
    """Where forecasts overlap, the one that started last knows most."""
    steps: dict[float, StoredStep] = {}
    for variable in sorted(files, key=lambda v: (np.fmin.reduce(files[v].seconds), v.dataset.name)):
        dim, seconds, *_ = files[variable]
        known = {time: index for index, time in enumerate(np.round(seconds, 3).tolist()) if np.isfinite(time)}
        if repeated := known.keys() & steps.keys():
            _require_same_place(variable, steps[min(repeated)].variable)
            report.assume("Some times are in two files. For each, the file that starts later is used.")
        steps |= {time: StoredStep(variable, {dim: index} if dim else {}) for time, index in known.items()}
    return steps


def _require_alike(variable: Variable, times: Times, model: Variable, model_times: Times) -> None:
    calendars = {times.calendar, model_times.calendar}
    if not (times.is_stated and model_times.is_stated):
        raise _no_series(variable, model, "do not both give their time")
    if len(calendars) > 1 and calendars != REAL_CALENDARS:
        raise _no_series(variable, model, "count time in different calendars")
    if any(
        dim not in (times.dim, model_times.dim) for dim, _ in variable.sizes.items() ^ model.sizes.items()
    ):
        raise _no_series(variable, model, "are on different grids")


def _require_same_place(variable: Variable, model: Variable) -> None:
    """Levels and axes must agree throughout. On a curvilinear grid, the corners tell another cut."""
    if variable is model:
        return
    listed = model.text("coordinates").split()
    for name, coordinate in model.dataset.variables.items():
        twin, dims = variable.dataset.variables.get(name), coordinate.long_dims
        is_own = set(coordinate.dims) <= set(model.dims) and bool(coordinate.dims or name in listed)
        if twin is None or not is_own or len(dims) > 2 or any(map(names.is_time, coordinate.dims)):
            continue
        is_level = _LEVEL_TERMS.fullmatch(name.lower()) or (coordinate.dims == (name,) and _is_z(coordinate))
        is_level = is_level and (len(dims) < 2 or name.lower() == "siglay")  # else it is a seabed
        if is_level or (dims and direction_of(coordinate)):
            whole = is_level or len(dims) == 1
            at = {dim: slice(None) if whole else np.array([0, coordinate.sizes[dim] - 1]) for dim in dims}
            ours, theirs = coordinate.read(at, np.float64), twin.read(at, np.float64)
            if is_level and (scale := units.factor(twin.units, "m")):
                theirs *= scale / (units.factor(coordinate.units, "m") or scale)
            if ours.shape != theirs.shape or (np.abs(ours - theirs) > 1e-3).any():
                raise _no_series(variable, model, f"differ in {name}")


def _is_z(axis: Variable) -> bool:
    return "positive" in axis.attrs or axis.text("axis").lower() == "z" or axis.standard_name == "depth"


def _no_series(variable: Variable, model: Variable, fault: str) -> FileError:
    dataset = model.dataset
    is_part = dataset.text(*PARTITION_NUMBERS) or any(name.endswith("_domain") for name in dataset.variables)
    cure = "If they are partitions of one run, merge them first" if is_part else "Name the files of one"
    return FileError(f"{model} and {variable} {fault}, so they are not one series. {cure}.")

"""Datasets in, `Tracks` out. The files of one vehicle make one track."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cftime
import numpy as np

from vtk_ocean.errors import FileError
from vtk_ocean.geo.frame import wrap_longitude
from vtk_ocean.geo.timeline import Timeline
from vtk_ocean.model.track import DEPTH_INTERPOLATED, INTERPOLATED, STANDARD_UNITS
from vtk_ocean.model.tracks import Labels, Tracks
from vtk_ocean.readers.cf.fix_codes import Verdict
from vtk_ocean.readers.cf.times import EPOCH
from vtk_ocean.readers.dataset import Dataset
from vtk_ocean.readers.formats import Sources, open_datasets
from vtk_ocean.readers.formats.handles import files_kept_open
from vtk_ocean.readers.report import ReadReport
from vtk_ocean.readers.tracks import cleaning, quantities
from vtk_ocean.readers.tracks.about import own_names
from vtk_ocean.readers.tracks.choice import is_log
from vtk_ocean.readers.tracks.fixes import with_fixes_as_rows
from vtk_ocean.readers.tracks.log import Log
from vtk_ocean.readers.tracks.values import NoSamples, Tally
from vtk_ocean.readers.tracks.void_fixes import drop_void_fixes
from vtk_ocean.support.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class FileTracks:
    tracks: Tracks
    report: ReadReport
    files: list[Path]


def open_tracks(sources: Sources) -> Tracks:
    """The tracks of files or xarray objects, all of which must hold some."""
    with files_kept_open():
        datasets = open_datasets(sources)
        for dataset in (dataset for dataset in datasets if not is_log(dataset)):
            _refuse_if_in_metres(dataset)
            raise FileError(
                f"No log was recognised in {dataset.name}, which holds {dataset.contents()}. A log needs a "
                "time, a longitude and a latitude along one dimension or in each row."
            )
        opened = tracks_in(datasets)
    opened.report.warn()
    return opened.tracks


def split_off_logs(datasets: Sequence[Dataset]) -> tuple[list[Dataset], FileTracks | None]:
    """The datasets that are no logs, and the tracks of those that are."""
    logs = dict.fromkeys(filter(is_log, datasets))
    others = [dataset for dataset in datasets if dataset not in logs]
    for dataset in others:
        _refuse_if_in_metres(dataset)
    return others, tracks_in(list(logs)) if logs else None


def _refuse_if_in_metres(dataset: Dataset) -> None:
    """Lest the depths of such tracks be taken for a seabed."""
    is_trajectory = dataset.text("featuretype").lower() == "trajectory" and dataset.named("trajectory")
    if is_trajectory and all(map(dataset.named, ("x", "y", "time"))):
        raise FileError(
            f"{dataset.name} holds tracks in x and y, and only longitudes and latitudes are read. If it is a "
            "drift, run that again with `current_crs`."
        )


def tracks_in(datasets: Sequence[Dataset]) -> FileTracks:
    report, tally = ReadReport(), Tally()
    logs = _logs_of(datasets, report, tally)
    report.facts["files"] = [log.dataset.name for log in logs]
    report.facts["read_from"] = {name: source for log in logs for name, source in log.sources.items()}
    tracks = _joined(logs, report)
    if tally.flagged:
        report.facts["flagged_as_bad"] = tally.flagged
    if tally.impossible:
        counts = ", ".join(f"{count:,} of {name}" for name, count in tally.impossible.items())
        report.assume(f"Impossible values are left out: {counts}.")
    return FileTracks(tracks, report, [dataset.path for dataset in datasets if dataset.path])


def _logs_of(datasets: Sequence[Dataset], report: ReadReport, tally: Tally) -> list[Log]:
    """What the files of a series have in common is said of the first only."""
    logs, empty = [], []
    sentences: dict[str, str] = {}
    for dataset in datasets:
        own = ReadReport()
        try:
            logs.append(Log(with_fixes_as_rows(dataset), own, tally))
        except NoSamples as error:
            empty.append(error)
        for sentence in own.assumed:
            sentences.setdefault(sentence.replace(dataset.name, ""), sentence)
    if not logs:
        raise empty[0]
    report.assumed += sentences.values()
    if empty:
        report.assume(f"{len(empty)} of the files are left out. {empty[0]}")
    return logs


def _joined(logs: list[Log], report: ReadReport) -> Tracks:
    codes, labels = _numbered(logs)
    times, start, calendar = _on_one_clock(logs)
    columns, units = _stacked(logs)
    states = np.concatenate([_fates(log) for log in logs])
    order = np.flatnonzero(np.isfinite(times))
    order = order[np.lexsort((times[order], codes[order]))]
    measured = np.isfinite(columns["depth_m"] + columns["lon"]) | np.isfinite(columns.get("pressure", np.nan))
    if untimed := int((measured & np.isnan(times)).sum()):
        report.assume(f"{untimed:,} rows have no time, so they are left out.")
    columns = {name: values[order] for name, values in columns.items()}
    times, codes, states = times[order], codes[order], states[order]
    flags = " or ".join(dict.fromkeys(name for log in logs for name in log.status.names))
    verdicts = np.concatenate([log.verdicts for log in logs])[order]
    if (verdicts == Verdict.VOID).any():
        drop_void_fixes(columns, times, codes, verdicts, flags, report)
    had_depth = _place(columns, times, codes, labels["kind"][codes] == "log", report)

    placed = np.isfinite(columns["lon"] + columns["lat"])
    if not placed.any():
        cause = f" By {flags}, its fixes are void. If they are not, remove that column." * bool(flags)
        raise FileError(f"No row of {logs[0].dataset.name} has both a good time and a good place.{cause}")
    if lost := int((had_depth & ~placed).sum()):
        report.assume(
            f"{lost:,} rows before a track's first fix or after its last have no place, and are left out."
        )
    times, codes, states = times[placed], codes[placed], states[placed]
    offsets = np.flatnonzero(np.diff(codes, prepend=-1, append=-1))
    firsts, origin = times[offsets[:-1]], np.floor(times.min()) if start is None else start
    columns = {"time_s": times - np.repeat(firsts, np.diff(offsets))} | {
        name: columns[name][placed] for name in dict.fromkeys((*STANDARD_UNITS, *columns)) if name in columns
    }
    date = calendar and cftime.num2date(origin, EPOCH, calendar)
    return Tracks(
        columns,
        offsets,
        units,
        timeline=Timeline(start=date),
        departure=firsts - origin,
        fate=states[offsets[1:] - 1],
        **{name: values[codes[offsets[:-1]]] for name, values in labels.items()},
    )


def _place(
    columns: dict[str, Floats], times: Floats, codes: Ints, is_log: Bools, report: ReadReport
) -> Bools:
    """Give each row between two fixes a place and a depth. Gives the rows that had a depth of their own."""
    lon, lat, depth = columns["lon"], columns["lat"], columns["depth_m"]
    if is_log.any():
        wild = cleaning.wild_fixes(lon, lat, times, codes) & is_log
        lon[wild] = np.nan
        if wild.any():
            report.assume(f"{wild.sum():,} fixes lie where the vehicle cannot have been, and are left out.")
    lacking = np.isnan(lon + lat)
    lon[lacking] = lat[lacking] = np.nan
    columns["lon"] = wrap_longitude(cleaning.between(lon, times, codes, 360))
    columns["lat"] = cleaning.between(lat, times, codes)
    if "pressure" in columns and (rows := np.isnan(depth) & np.isfinite(columns["pressure"])).any():
        depth[rows] = quantities.depth_of_pressure(columns["pressure"][rows], columns["lat"][rows])
        report.facts["depths_from_pressure"] = int(rows.sum())
    if (wild := cleaning.spikes(depth[:, None], times, codes, *cleaning.DEPTH_SPIKE) & is_log).any():
        depth[wild] = np.nan
        report.assume(f"{wild.sum():,} depths are spikes that no vehicle can make, and are left out.")
    columns["depth_m"] = cleaning.between(depth, times, codes)
    if INTERPOLATED in columns:
        columns[INTERPOLATED][lacking] = 1.0
    if (guessed := np.isnan(depth) & np.isfinite(columns["depth_m"])).any():
        columns[DEPTH_INTERPOLATED] = np.fmax(columns.get(DEPTH_INTERPOLATED, 0.0), guessed)
    return np.isfinite(depth) | np.isfinite(columns.get("pressure", np.nan))


def _numbered(logs: list[Log]) -> tuple[Ints, dict[str, Labels]]:
    """Each row's track, and the tracks' labels. A name or a WMO number joins files; a count does not."""
    numbers: dict[object, int] = {}
    labels: dict[str, list[object]] = {"name": [], "kind": [], "platform": []}
    codes = []
    for log in logs:
        own, lasting = [], own_names(log.names) if log.kind == "log" and log.has_own_names else set()
        for code, name in enumerate(log.names):
            own.append(numbers.setdefault(name if name in lasting else (id(log), code), len(numbers)))
            if own[-1] == len(labels["name"]):
                for values, label in zip(labels.values(), (name, log.kind, log.platform), strict=True):
                    values.append(label)
        codes.append(np.array(own, np.int64)[log.codes])
    return np.concatenate(codes), {name: np.array(values, object) for name, values in labels.items()}


def _on_one_clock(logs: list[Log]) -> tuple[Floats, float | None, str | None]:
    """The rows' times, the time from which the clock counts if that is fixed, and the calendar."""
    dated = [log for log in logs if log.calendar]
    if not dated:
        return np.concatenate([log.times for log in logs]), 0.0, None
    if len(calendars := {str(log.calendar).replace("proleptic_gregorian", "standard") for log in dated}) > 1:
        raise FileError(f"The tracks are in the calendars {' and '.join(calendars)}. Read one at a time.")
    first = min(np.fmin.reduce(log.times, initial=np.inf) for log in dated)
    return (
        np.concatenate([log.times + (0 if log.calendar else first) for log in logs]),
        None,
        dated[0].calendar,
    )


def _stacked(logs: list[Log]) -> tuple[dict[str, Floats], dict[str, str]]:
    """A column that files have in different units becomes one for each unit."""
    ends = np.cumsum([len(log.times) for log in logs])
    columns: dict[str, Floats] = {}
    units: dict[str, str] = {}
    for log, end in zip(logs, ends, strict=True):
        while log.columns:
            name = next(iter(log.columns))
            values, unit = log.columns.pop(name), log.units.get(name, "")
            if units.setdefault(name, unit) != unit and name not in (*STANDARD_UNITS, "salinity"):
                name = f"{name} ({unit})"
                units[name] = unit
            if name not in columns:
                columns[name] = np.full(ends[-1], np.nan)
            columns[name][end - len(values) : end] = values
    return columns, units


def _fates(log: Log) -> Labels:
    """For each row, the fate of a track that ends there."""
    codes, fates = log.states or (np.zeros(len(log.times), int), [None])
    return np.array(fates, object)[codes]

"""What was understood of the files, as plain data for people and for scripts."""

from typing import Any

import numpy as np

from vtk_ocean.errors import FileError
from vtk_ocean.readers.bathymetry.loading import shape_within
from vtk_ocean.readers.bathymetry.mosaic.source import MosaicDem
from vtk_ocean.readers.bathymetry.mosaic.summary import extent_of, several_seabeds
from vtk_ocean.readers.bathymetry.regridded import RegriddedDem
from vtk_ocean.readers.bathymetry.sources import FileDem
from vtk_ocean.readers.cf.crs import crs_name
from vtk_ocean.readers.fields.currents.source import FileCurrents
from vtk_ocean.readers.fields.scalars.summary import summarise_fields
from vtk_ocean.readers.files import Files
from vtk_ocean.readers.report import ReadReport
from vtk_ocean.settings.files import BathymetrySettings

MOST_READ = 20_000_000  # values that are read to give a range


def summarise(files: Files, settings: BathymetrySettings) -> dict[str, Any]:
    return {
        "bathymetry": files.bathymetry and _bathymetry(files.bathymetry, settings),
        "currents": _currents(files.currents, files.bathymetry is not None)
        if files.currents
        else _not_read(files.current_fault),
        "fields": summarise_fields(files.fields, is_alone=not (files.bathymetry or files.currents)),
    }


def _bathymetry(dem: FileDem, settings: BathymetrySettings) -> dict[str, Any]:
    report, (rows, columns) = dem.whole.report, dem.shape
    scene = f"{columns} x {rows} samples, {dem.spacing[0]:,.5g} x {dem.spacing[1]:,.5g} m apart"
    if isinstance(dem, RegriddedDem | MosaicDem):
        scene += f", regridded to {crs_name(dem.crs)}" if dem.crs else ", regridded"
    if (fitting := shape_within(dem.shape, settings.memory)) != dem.shape:
        scene += f"; shown as an overview of {fitting[1]} x {fitting[0]}"
    facts = several_seabeds(dem) | report.facts | {"extent": extent_of(dem.grid), "scene": scene}
    if dem.grid.node_count <= MOST_READ and not isinstance(dem, MosaicDem):
        heights, land = dem.whole.heights.read(dem.grid)
        known = heights[np.isfinite(heights) if land is None else np.isfinite(heights) & ~land]
        limits = (
            {"lowest": round(float(known.min()), 2), "highest": round(float(known.max()), 2)}
            if known.size
            else {}
        )
        facts["elevation_m"] = limits or "no data at all"
    return facts | _doubts(report)


def _currents(field: FileCurrents, has_seabed: bool) -> dict[str, Any]:
    files = dict.fromkeys(step.variable.dataset.name for pair in field.series.steps for step in pair)
    facts = {"files": list(files)} | field.report.facts
    facts |= {"extent": extent_of(field.file_grid), "rotation": _rotation(field)}
    facts |= {"depths_m": field.vertical.describe(), "times": _times(field)}
    if gaps := getattr(field.file_grid, "gaps", None):
        facts["gaps"] = gaps
    if gaps := field.timeline.gaps.tolist():
        facts["gaps_in_time"] = [" to ".join(facts["times"][step : step + 2]) for step in gaps]
    if start := field.timeline.start:
        facts["calendar"] = start.calendar
    if field.file_grid.node_count <= MOST_READ // 4:
        try:
            top = field.read(0, slice(1))
        except FileError as fault:  # such as speeds that no water reaches
            if not has_seabed:
                raise
            return facts | _doubts(field.report) | {"not_read": str(fault)}
        fastest = float(np.fmax.reduce(np.hypot(*top.components), axis=None))
        speed = "no data" if np.isnan(fastest) else f"up to {fastest:.3g} m/s"
        facts["speed"] = f"{speed} at the top level and the first time"
    return facts | _doubts(field.report)


def _not_read(fault: FileError | None) -> dict[str, Any] | None:
    return None if fault is None else {"not_read": str(fault)}


def _doubts(report: ReadReport) -> dict[str, list[str]]:
    left_out = [f"{name}: {reason}" for name, reason in report.left_out.items()]
    return {"left_out": left_out, "assumed": report.assumed}


def _rotation(field: FileCurrents) -> str:
    if field.meaning.startswith("speed"):
        return "none: the bearings are from true north"
    if field.meaning == "grid":
        low, high = np.nanpercentile(np.degrees(field.rotation.at(field.file_grid)), [0, 100])
        if low or high:
            return f"by {low:.1f} to {high:.1f} degrees anticlockwise, from {field.rotation.source}"
    return f"none: they point {'east and north' if field.file_grid.geographic else 'along x and y'} already"


def _times(field: FileCurrents) -> list[str]:
    dates = ((seconds, field.timeline.date_at(seconds)) for seconds in field.timeline.steps)
    return [f"{seconds:g} s" if date is None else date.isoformat() for seconds, date in dates]

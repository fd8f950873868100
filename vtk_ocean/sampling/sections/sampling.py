"""Sampling a field under a line, and integrating the flow across it."""

from typing import Any

import numpy as np

from vtk_ocean.errors import SettingError
from vtk_ocean.geo.timeline import When
from vtk_ocean.sampling.sections.columns import Column, column_of, down_to_bed, lowest_data, rows_to
from vtk_ocean.sampling.sections.line import Line, cell_size, line_through, points_of_line
from vtk_ocean.sampling.sections.section import Section
from vtk_ocean.sampling.sections.table import Elevations
from vtk_ocean.support.arrays import Floats
from vtk_ocean.support.notices import warn

_ROWS = 160
_STATIONS_IN_A_CELL = 4
_TIDE = 15.0  # m by which the water may be deeper than at the step before


def sample_section(whole: Any, points: Any, time: When | None, seabed: Any, hold: bool) -> Section:
    """The section of a `Field`. The seabed is a DEM of `read_bathymetry`, its `Elevations`, or None."""
    source, timeline = whole.source, whole.timeline
    places, seconds = points_of_line(points, source.grid.geographic), timeline.seconds(time)
    if not (hold or timeline.has_data(seconds)):
        raise SettingError(
            f"{timeline.lack_at(seconds)}. Choose another `time`, or the nearest with `hold=True`."
        )
    seconds = float(timeline.held(seconds))
    field = whole.cropped(line_through(places, np.inf, source.grid.geographic).region)
    line = line_through(places, cell_size(field.source.grid) / _STATIONS_IN_A_CELL, source.grid.geographic)
    elevations = _elevations(seabed)
    bed = -elevations(line.lon, line.lat) if elevations else np.full(len(line.lon), np.nan)
    if source.stands_for == "column" and (bed > 0).any():  # a depth average
        column = Column(np.empty(0), float(np.nanmax(bed)), None)
    else:
        column = column_of(field.source, timeline.around(seconds)[0])

    if column.bed is not None and not elevations:
        bed = field.between_nodes(column.bed, line.lon, line.lat)

    def sampled(depth: Floats) -> Floats:
        """(components, ..., columns), NaN in the seabed."""
        *points, floor = np.broadcast_arrays(line.lon, line.lat, depth, bed)
        lon, lat, depth = map(np.ravel, points)
        values = down_to_bed(field, column, lon, lat, depth, floor.ravel(), seconds)
        return np.where((points[2] > floor) | (floor <= 0), np.nan, values.reshape(-1, *floor.shape))

    deepest = column.deepest + (_TIDE if column.floor is not None else 0)
    rows = rows_to(deepest, column.levels, _ROWS)
    bottom = lowest_data(
        lambda depth: np.isfinite(sampled(depth)[0]), rows, np.isfinite(sampled(rows[:, None])[0])
    )
    if not (bottom > 0).any():
        raise SettingError(f"The {source.name} has no data under this line. Is it on land?")
    rows = rows_to(float(np.nanmax(bottom)), column.levels, _ROWS)
    values = sampled(rows[:, None])
    # The same rows, but those below a column's data lie at its very end: the trapezoid rule is then exact.
    reached = np.minimum(rows[:, None], np.nan_to_num(bottom))
    filled = np.where(rows[:, None] < bottom, values, sampled(np.nan_to_num(bottom))[:, None])
    area = _along(line, _downward(np.where(np.isnan(filled[0]), np.nan, 1.0), reached)).sum()

    along = transport = None
    if source.is_vector:
        east, north = _along(line, _downward(filled, reached))
        transport = float(np.sum(east * np.cos(line.bearing) - north * np.sin(line.bearing)))
        bearing = np.append(line.bearing, line.bearing[-1])
        sin, cos = np.sin(bearing), np.cos(bearing)
        values, along = np.array([values[0] * cos - values[1] * sin]), values[0] * sin + values[1] * cos
    on_grid = np.isfinite(field.between_nodes(np.ones(field.source.grid.shape), line.lon, line.lat))
    if not on_grid.all() and field.source.grid.triangles is None:  # triangles end at the coast
        warn(f"{1 - on_grid.mean():.0%} of the line is outside the {source.name}'s grid, and has no data.")
    return Section(
        source.name, source.label, source.units, timeline, seconds, line, rows, values[0],
        bed if elevations else _models_bed(bed, column, bottom, on_grid),
        float(area), along, transport, elevations or _land_and_sea(whole, seconds), tuple(source.paths),
    )  # fmt: skip


def _downward(values: Floats, depth: Floats) -> Floats:
    """Integrals over the rows. Where there is no data, there is nothing."""
    return np.nansum((values[..., 1:, :] + values[..., :-1, :]) / 2 * np.diff(depth, axis=0), axis=-2)


def _along(line: Line, values: Floats) -> Floats:
    """Integrals from each station to the next."""
    return (values[..., 1:] + values[..., :-1]) / 2 * np.diff(line.distance)


def _elevations(seabed: Any) -> Elevations | None:
    if seabed is None or (callable(seabed) and not hasattr(seabed, "ocean")):
        return seabed
    if not hasattr(seabed, "ocean"):
        raise SettingError(f"seabed must be what read_bathymetry gives, not {type(seabed).__name__}.")
    return seabed.ocean.elevation_at


def _models_bed(bed: Floats, column: Column, bottom: Floats, on_grid: Floats) -> Floats:
    """Its own water depth or, on fixed levels, where its data ends above the last of them."""
    if column.floor is None:
        bed = np.where(bottom < column.deepest, bottom, np.nan)
    return np.where(np.isnan(bottom) & on_grid, 0.0, bed)


def _land_and_sea(field: Any, seconds: float) -> Elevations:
    def elevations(lon: Floats, lat: Floats) -> Floats:
        wet = np.isfinite(field.sample(lon, lat, None, seconds)).reshape(-1, *lon.shape)[0]
        floor = field.source.read(0, slice(1)).floor
        depth = np.inf if floor is None else np.fmax(field.between_nodes(floor, lon, lat), 1e-3)
        return np.where(wet, -depth, np.inf * field.between_nodes(np.ones(field.source.grid.shape), lon, lat))

    return elevations

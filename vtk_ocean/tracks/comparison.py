"""A model sampled along tracks, beside what was observed there."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from vtk_ocean.errors import SettingError
from vtk_ocean.geo.clocks import converted
from vtk_ocean.model.track import INTERPOLATED, Track
from vtk_ocean.model.tracks import Tracks
from vtk_ocean.route.formats.table import as_cell
from vtk_ocean.sampling.field import Field
from vtk_ocean.support.arrays import Floats
from vtk_ocean.support.output import PathLike, atomic_write, check_output
from vtk_ocean.tracks.columns import symbol_of
from vtk_ocean.tracks.like_for_like import like_for_like

TABLES, FIGURES = (".csv",), (".png", ".pdf", ".svg")


@dataclass(frozen=True, eq=False)
class Comparison:
    """What `compare` gives. The arrays have the rows of all tracks, end to end, with NaN for no data.

    Parameters
    ----------
    tracks : Tracks
        With the further columns NAME_model and NAME_difference, by which `add_tracks` can colour them.
    name, units : str
        Of what is compared.
    notes : tuple of str
        What was converted, and what was lacking.

    Examples
    --------
    >>> water = vo.read_field("data/more_water.nc", "salinity")
    >>> compared = vo.compare(vo.read_tracks("data/more_glider.csv"), water)
    >>> compared.count, round(compared.bias, 3)
    (721, -0.015)
    """

    tracks: Tracks
    name: str
    units: str
    notes: tuple[str, ...] = ()

    @property
    def observed(self) -> Floats:
        """The logged values."""
        return self.tracks.column(self.name)

    @property
    def modelled(self) -> Floats:
        """The model's at the same places, depths and dates."""
        return self.tracks.column(f"{self.name}_model")

    @property
    def difference(self) -> Floats:
        """Modelled less observed."""
        return self.tracks.column(f"{self.name}_difference")

    @property
    def count(self) -> int:
        """The rows that have both values."""
        return int(np.isfinite(self.difference).sum())

    @property
    def bias(self) -> float:
        """The mean difference."""
        return float(np.nanmean(self.difference)) if self.count else np.nan

    @property
    def rms(self) -> float:
        """The root mean square of the difference."""
        return float(np.sqrt(np.nanmean(self.difference**2))) if self.count else np.nan

    def report(self) -> str:
        """What `vtk-ocean compare` prints."""
        unit, rows = symbol_of(self.units), self.tracks.row_count
        lines = [f"Modelled    {np.isfinite(self.modelled).sum():,} of {rows:,} rows"]
        if self.count:
            lines += [
                f"Compared    {self.count:,} rows of {self.name}",
                f"Bias        {self.bias:+.4g} {unit}".rstrip() + ", modelled less observed",
                f"RMS         {self.rms:.4g} {unit}".rstrip(),
            ]
        return "\n".join([*lines, *self.notes])

    def figure(self) -> Any:
        """A matplotlib figure of the observed, the modelled and their difference, against time and depth."""
        from vtk_ocean.tracks.comparison_plot import comparison_figure  # matplotlib is slow to import

        return comparison_figure(self.tracks, self.name, self.units, self.bias, self.rms)

    def save(self, path: PathLike) -> None:
        """Write the rows as .csv, or the figure as .png, .pdf or .svg."""
        is_table = check_output(path, TABLES + FIGURES).suffix.lower() in TABLES
        with atomic_write(path) as temporary:
            if is_table:
                self._write_table(temporary)
            else:
                self.figure().savefig(temporary)

    def _write_table(self, path: Path) -> None:
        compared = (self.name + suffix for suffix in ("", "_model", "_difference"))
        wanted = dict.fromkeys(("time_s", "lon", "lat", "depth_m", INTERPOLATED, *compared))
        names = [name for name in wanted if name in self.tracks.columns]
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(["track", "time_utc", *map(as_cell, names)])
            for number, track in enumerate(self.tracks):
                label, dates = as_cell(track.name or str(number)), track.dates() or [""] * track.row_count
                columns = (["" if v != v else f"{v:.10g}" for v in track[name].tolist()] for name in names)
                writer.writerows((label, *row) for row in zip(dates, *columns, strict=True))


def compare(
    tracks: Track | Iterable[Track], field: Field, column: str | None = None, hold: bool = False
) -> Comparison:
    """Sample a model along logs, at each row's place, depth and date.

    The model's temperature and salinity are converted to the kinds that a CTD measures, by TEOS-10.

    Parameters
    ----------
    tracks : Track or several
        What `read_tracks` gives, or any other tracks.
    field : Field
        What `read_field` gives.
    column : str, optional
        The tracks' column to compare with. By default, the one with the field's name, if there is one.
    hold : bool, default False
        Outside the model's times, use its nearest step. Otherwise it has no values there.

    Returns
    -------
    Comparison

    Examples
    --------
    >>> water = vo.read_field("data/more_water.nc", "temperature")
    >>> compared = vo.compare(vo.read_tracks("data/more_glider.csv"), water)
    >>> print(f"{compared.rms:.2f}")
    0.10
    >>> compared.save("compared.csv")
    """
    tracks = Tracks.of(tracks)
    if not isinstance(field, Field) or field.source.component_count != 1:
        raise SettingError("compare takes what read_field gives. For currents, read 'speed' or one variable.")
    lon, lat, depth = (tracks.column(name) for name in ("lon", "lat", "depth_m"))
    times = converted(tracks.times, tracks.timeline, field.timeline)
    rows, modelled = np.isfinite(lon + lat + depth + times), np.full(tracks.row_count, np.nan)
    modelled[rows] = field.sample(lon[rows], lat[rows], np.maximum(depth[rows], 0), times[rows], hold)
    if np.isnan(modelled).all():
        raise SettingError(_why_none(tracks, field, times[rows], hold))
    name, unit, observed, modelled, note = like_for_like(tracks, field, modelled, column)
    columns, notes = {f"{name}_model": modelled}, [note] if note else []
    if observed is None:
        notes.append(f"The tracks have no {name}, so there is only the model's. Name theirs with `column`.")
    else:
        columns |= {name: observed, f"{name}_difference": modelled - observed}
    if field.timeline.start is None or tracks.timeline.start is None:
        notes.append("The model or the tracks have no dates, so both are taken to start together.")
    elif len(field.timeline.steps) == 1:
        notes.append(f"The model has one step, {field.timeline.label(0)}, which stands for all times.")
    compared = tracks.with_columns(tracks.columns | columns, dict.fromkeys(columns, unit))
    return Comparison(compared, name, unit, tuple(notes))


def _why_none(tracks: Tracks, field: Field, times: Floats, hold: bool) -> str:
    if hold or not times.size or field.timeline.has_data(times).any():
        return f"The model has no {field.name} at the tracks' places and depths. Name one that covers them."
    own = " to ".join(tracks.timeline.label(float(end(tracks.times))) for end in (np.nanmin, np.nanmax))
    models = " to ".join(map(field.timeline.label, field.timeline.steps[[0, -1]]))
    return (
        f"The tracks are from {own}, and the model from {models}. Name files of the same dates, or use the "
        "nearest step with `hold=True`."
    )

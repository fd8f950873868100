"""From a variable along points to one on a grid."""

import math
from dataclasses import replace

import numpy as np
from pyproj import CRS

from vtk_ocean.errors import FileError, SettingError
from vtk_ocean.geo.frame import GEOD
from vtk_ocean.readers.bathymetry.soundings.lattice import lattice_of
from vtk_ocean.readers.bathymetry.soundings.rejected import rejected
from vtk_ocean.readers.bathymetry.soundings.spacing import Spacing, spacing_of
from vtk_ocean.readers.cf import names
from vtk_ocean.readers.cf.coordinates import Pair, coordinate_pairs, direction_of
from vtk_ocean.readers.cf.crs import crs_name
from vtk_ocean.readers.cf.crs_resolver import CrsResolver
from vtk_ocean.readers.dataset import LONGEST_SIDE, Store, Variable
from vtk_ocean.readers.fills import WithoutFills
from vtk_ocean.readers.grids.axis import Axis
from vtk_ocean.readers.grids.rectilinear import RectilinearGrid
from vtk_ocean.readers.packing import PACKING
from vtk_ocean.readers.report import ReadReport
from vtk_ocean.support.arrays import Floats

MOST_SOUNDINGS = 50_000_000
MOST_CELLS = 4_000_000_000  # that `cell_size` may ask for
SAMPLED = 200_000  # soundings that tell the sign and the unit


def places_of(variable: Variable) -> Pair | None:
    """The x and y of a variable that has a place for each of its values; None for any other."""
    if len(variable.long_dims) != 1:
        return None
    ways = ("lon", "lat"), ("x", "y")
    return next(
        (pair for way in ways for pair in coordinate_pairs(variable.dataset, variable.sizes, way, 1)), None
    )


def on_grid(
    variable: Variable, places: Pair, resolver: CrsResolver, cell_size: float | None
) -> tuple[Variable, RectilinearGrid]:
    """`cell_size` is in metres. Without it, a lattice stays as it is, and other points suggest one."""
    report = resolver.report
    x, y, z = _known_points(variable, places, report)
    x, y, crs = _in_their_crs(variable, places[0], x, y, resolver)
    sample, is_lonlat = z[:: -(-len(z) // SAMPLED)].copy(), crs is not None and crs.is_geographic
    store: Store
    if lattice := None if cell_size else lattice_of(x, y, z):
        store, columns, rows = lattice, lattice.x, lattice.y
        report.facts["soundings"] = f"{len(z):,}, on a lattice"
    else:
        from vtk_ocean.readers.bathymetry.soundings.scattered import Scattered

        west, south, (across, up) = x.min(), y.min(), _metres_a_unit(crs, y)
        x, y = (x - west) * across, (y - south) * up
        spacing = _with_cell(spacing_of(x, y), cell_size, (x.max(), y.max()), variable)
        store = scattered = Scattered.of(x, y, z, spacing)
        rows = south + spacing.cell / up * np.arange(scattered.shape[0])
        columns = west + spacing.cell / across * np.arange(scattered.shape[1])
        report.facts["soundings"] = f"{len(z):,}, scattered; gridded in cells of {spacing.cell:,g} m"
        if not cell_size:
            report.assume(
                f"{variable} is on scattered points, which are gridded in cells of {spacing.cell:,g} m "
                "(`cell_size` sets it)."
            )
    sizes = {"lattice_row": len(rows), "lattice_column": len(columns)}
    attrs = {name: value for name, value in variable.attrs.items() if name not in PACKING}
    gridded = replace(
        variable, sizes=sizes, store=store, attrs=attrs, chunks=dict.fromkeys(sizes, 1), sample=sample
    )
    return gridded, RectilinearGrid(sizes, Axis.of(columns, is_lonlat), Axis.of(rows, False), crs)


def _known_points(variable: Variable, places: Pair, report: ReadReport) -> tuple[Floats, Floats, Floats]:
    (dim,) = variable.long_dims
    dataset = variable.dataset
    if any(names.is_time(name) and dim in other.long_dims for name, other in dataset.variables.items()):
        raise FileError(
            f"{variable} has a time for each place, so it is a vehicle's log and no seabed. If its depths "
            "are soundings, leave the times out."
        )
    if variable.sizes[dim] > MOST_SOUNDINGS:
        raise FileError(f"{variable} has {variable.sizes[dim]:,} points. The limit is {MOST_SOUNDINGS:,}.")
    for sentence in dataset.assumed:
        report.assume(sentence)
    every = {dim: slice(None)}
    z = WithoutFills(variable, variable.read(every), report).read(every)
    x, y = places[0].values(dim), places[1].values(dim)
    known = np.isfinite(x) & np.isfinite(y) & np.isfinite(z)
    known &= ~rejected(variable, dim, report)
    if (unplaced := known & _have_no_fix(x, y, known)).any():
        report.assume(
            f"{variable} has {unplaced.sum():,} points with no position, such as 0, 0. They are left out."
        )
        known &= ~unplaced
    if known.sum() < 3:
        raise FileError(f"{variable} has {known.sum()} known points, and a seabed needs at least 3.")
    return (x, y, z) if known.all() else (x[known], y[known], z[known])


def _have_no_fix(x: Floats, y: Floats, known: np.ndarray) -> np.ndarray:
    """A logger writes 0, 0 or a fill while it has no position. Those lie far from all the other points."""
    suspects = (x == y) & np.isin(x, (0, -999, -9999, -99999, 999, 9999))
    if not suspects.any() or not (others := known & ~suspects).any():
        return np.zeros(len(x), bool)
    (x0, x1), (y0, y1) = ((along[others].min(), along[others].max()) for along in (x, y))
    size = max(x1 - x0, y1 - y0)
    return suspects & ((x < x0 - size) | (x > x1 + size) | (y < y0 - size) | (y > y1 + size))


def _in_their_crs(
    variable: Variable, along: Variable, x: Floats, y: Floats, resolver: CrsResolver
) -> tuple[Floats, Floats, CRS | None]:
    """The resolver judges a grid's axes, so it gets those of a square grid with as many points."""
    axes = [np.linspace(values.min(), values.max(), max(2, math.isqrt(len(x)))) for values in (x, y)]
    placed_x, _, crs = resolver.applied(variable, along, axes[0], axes[1])
    if not math.isclose(scale := float(np.ptp(placed_x) / np.ptp(axes[0])), 1, rel_tol=1e-9):
        x, y = x * scale, y * scale
    if crs is None and not (resolver.forced or along.units) and _look_swapped(*axes):
        raise FileError(
            f"The x and y of {variable} look like latitude, then longitude. Name the columns lat, lon and z "
            "in a header, or give `source_crs='none'` if they are metres."
        )
    if crs is None or not crs.is_geographic:
        return x, y, crs
    if np.abs(y).max() > 90 or np.abs(x).max() > 720:
        cause = (
            "swapped, or they are not degrees" if direction_of(along) == "lon" else f"not in {crs_name(crs)}"
        )
        raise FileError(f"{variable} has points at no place on Earth. Its x and y may be {cause}.")
    # Points on both sides of the date line, or of Greenwich in 0..360, are one group.
    other = x % 360 if x.min() < 0 else (x + 180) % 360 - 180
    return other if np.ptp(other) < np.ptp(x) - 1 else x, y, crs


def _look_swapped(x: Floats, y: Floats) -> bool:
    return bool(np.abs(x).max() <= 90 < np.abs(y).max() <= 360 and np.ptp(y) < 30 and np.ptp(x) < 30)


def _metres_a_unit(crs: CRS | None, y: Floats) -> tuple[float, float]:
    """Along x and along y; for degrees, at the middle latitude."""
    unit = crs.axis_info[0].unit_conversion_factor if crs else 1.0  # in metres, or in radians
    if crs is None or not crs.is_geographic:
        return unit, unit
    return unit * GEOD.a * math.cos(math.radians((y.min() + y.max()) / 2)), unit * GEOD.a


def _with_cell(
    spacing: Spacing, cell_size: float | None, sides: tuple[float, float], variable: Variable
) -> Spacing:
    if not cell_size:
        return spacing
    columns, rows = (side / cell_size + 2 for side in sides)
    if max(columns, rows) > LONGEST_SIDE or columns * rows > MOST_CELLS:
        raise SettingError(
            f"With that `cell_size`, {variable} would have {columns:,.0f} x {rows:,.0f} samples. Its points "
            f"suit {spacing.cell:,g} m."
        )
    return spacing._replace(cell=cell_size)

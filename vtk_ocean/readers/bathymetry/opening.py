"""Putting a seabed together: its variable, its grid, and the meaning of its numbers."""

from collections.abc import Collection
from dataclasses import dataclass

from pyproj import CRS

from vtk_ocean.errors import FileError, SettingError
from vtk_ocean.geo import regions
from vtk_ocean.geo.regions import Region
from vtk_ocean.readers.bathymetry.choice import choose_seabed
from vtk_ocean.readers.bathymetry.heights import interpret
from vtk_ocean.readers.bathymetry.own_points import RegriddedFromPoints, StoredFromPoints
from vtk_ocean.readers.bathymetry.regridded import RegriddedDem
from vtk_ocean.readers.bathymetry.remote import with_small_sample
from vtk_ocean.readers.bathymetry.soundings.opening import on_grid, places_of
from vtk_ocean.readers.bathymetry.sources import Bathymetry, FileDem, StoredDem
from vtk_ocean.readers.catalog import Catalog
from vtk_ocean.readers.cf import names
from vtk_ocean.readers.cf.crs import crs_name, given_crs
from vtk_ocean.readers.cf.crs_resolver import CrsResolver
from vtk_ocean.readers.cf.find_coordinates import CoordinateFinder
from vtk_ocean.readers.cf.meshes import find_mesh
from vtk_ocean.readers.dataset import Dataset, Variable
from vtk_ocean.readers.grids.base import FileGrid
from vtk_ocean.readers.grids.rectilinear import RectilinearGrid
from vtk_ocean.readers.report import ReadReport
from vtk_ocean.readers.resampled import Resampled
from vtk_ocean.settings.files import BathymetrySettings

MOST_SAMPLES = 100_000_000_000  # GEBCO has under 4,000,000,000


@dataclass(frozen=True)
class Located:
    """A seabed whose place is known, but not yet the meaning of its numbers."""

    variable: Variable
    grid: FileGrid
    crs: CRS | None
    catalog: Catalog
    settings: BathymetrySettings
    report: ReadReport
    others: list[Dataset]  # that may hold its grid


def find_bathymetry(
    catalog: Catalog, settings: BathymetrySettings, with_currents: Collection[Dataset]
) -> Bathymetry | None:
    located = locate_bathymetry(catalog, settings, with_currents, ReadReport())
    return interpreted(located) if located else None


def locate_bathymetry(
    catalog: Catalog, settings: BathymetrySettings, with_currents: Collection[Dataset], report: ReadReport
) -> Located | None:
    variable = choose_seabed(catalog, settings.variable, with_currents, report)
    if variable is None:
        return None
    report.facts |= {"file": variable.dataset.name, "variable": variable.name}

    finder = CoordinateFinder(catalog, CrsResolver(report, "`source_crs`", settings.source_crs, settings.crs))
    grid: FileGrid | None = find_mesh(variable, finder)
    if grid is None and (places := places_of(variable)):
        variable, grid = on_grid(variable, places, finder.crs_resolver, settings.cell_size)
    elif settings.cell_size:
        report.assume(f"{variable} is on a grid already, so `cell_size` is not used.")
    if grid is None:
        coordinates = finder.locate(variable)
        if coordinates is None:
            raise finder.missing(variable)
        grid = coordinates.grid()
    _require_one_grid(variable, grid, report)
    report.facts |= {"grid": grid.kind, "crs": crs_name(grid.crs)}
    if grid.gaps:
        report.facts["gaps"] = grid.gaps

    crs = given_crs(settings.crs, "`crs`") if settings.crs else None
    if crs is not None and not grid.geographic:
        raise SettingError(f"{variable} has no place on Earth with `source_crs='none'`, so leave out `crs`.")
    others = [
        dataset for dataset in catalog.nearest_first(variable.dataset)[1:] if dataset not in with_currents
    ]
    return Located(variable, grid, crs, catalog, settings, report, others)


def interpreted(located: Located) -> Bathymetry:
    variable, grid, settings, report = located.variable, located.grid, located.settings, located.report
    if variable.dataset.is_remote:
        variable = with_small_sample(variable, grid, settings.region)
    heights = interpret(variable, grid, located.catalog, settings, report)
    return Bathymetry(heights, grid, located.crs, report, (variable.dataset, *located.others))


def source_of(whole: Bathymetry, region: Region | None) -> FileDem:
    """A seabed's samples in a region: as they are stored if they are even, and regridded if not."""
    grid = whole.grid
    if region is not None:
        region = regions.checked(region, grid.geographic)
        grid = grid.require_part(region, str(whole.heights.variable))
    keeps_crs = whole.crs is None or (grid.crs is not None and whole.crs.equals(grid.crs.to_2d()))
    if isinstance(whole.heights.variable.store, Resampled):
        return (StoredFromPoints if keeps_crs else RegriddedFromPoints)(whole, grid, region)
    if isinstance(grid, RectilinearGrid) and grid.is_even and keeps_crs:
        return StoredDem(whole, grid, region)
    return RegriddedDem(whole, grid, region)


def _require_one_grid(variable: Variable, grid: FileGrid, report: ReadReport) -> None:
    for dim in set(variable.long_dims) - grid.sizes.keys():
        if not names.is_time(dim):
            raise FileError(
                f"{variable} also varies along {dim}, so it is no seabed. Choose with `variable`."
            )
        report.assume(f"{variable} has several times, and the first is shown.")
    if grid.node_count > MOST_SAMPLES:
        raise FileError(f"{variable} has {grid.node_count:,} samples. The limit is {MOST_SAMPLES:,}.")

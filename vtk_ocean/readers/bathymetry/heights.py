"""What a variable's numbers mean: their unit, sign and datum, and which of its gaps are land."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from vtk_ocean.errors import FileError
from vtk_ocean.geo.frame import metres_per_degree
from vtk_ocean.model.cells import LAND_HEIGHT
from vtk_ocean.readers.bathymetry.datum import datum_of, vertical_crs
from vtk_ocean.readers.bathymetry.dry_land import FINE_SURVEY
from vtk_ocean.readers.bathymetry.sign import choose_sign
from vtk_ocean.readers.catalog import Catalog
from vtk_ocean.readers.cf import names, units
from vtk_ocean.readers.cf.masks import find_mask, is_land
from vtk_ocean.readers.dataset import Variable
from vtk_ocean.readers.fields.currents.choice import role_of
from vtk_ocean.readers.fills import USUAL_FILLS, WithoutFills
from vtk_ocean.readers.grids.base import FileGrid, StructuredGrid
from vtk_ocean.readers.grids.rectilinear import RectilinearGrid
from vtk_ocean.readers.grids.triangles import TriangleGrid
from vtk_ocean.readers.report import ReadReport
from vtk_ocean.settings.files import BathymetrySettings
from vtk_ocean.support.arrays import Bools, Floats

HIGHEST = 30_000.0  # m: anything beyond is a fill, or in another unit
LEAST_ZEROS = 0.01  # the share of zeros from which they are land, in a file with nothing higher
LARGEST_TIDE = 10.0  # m: a larger `vertical_offset` gives a lake its level
SAMPLE_WHOLE = 4_000_000  # values. A larger grid is sampled in patches.


@dataclass(frozen=True)
class Heights:
    variable: Variable
    scale: float  # to metres up
    offset: float
    datum: str | None
    cleaned: Variable  # the same, without the fills that it does not declare
    mask: Variable | None
    gaps_are_land: bool
    zero_is_land: bool = False
    needs_world_mask: bool = False  # to tell dry land below sea level from sea

    @property
    def has_land_mask(self) -> bool:
        return self.mask is not None or self.gaps_are_land

    @property
    def meaning(self) -> tuple[Any, ...]:
        """All that decides the heights, besides the stored values."""
        return self.scale, self.offset, self.mask and self.mask.name, self.gaps_are_land

    def read(self, grid: FileGrid) -> tuple[Floats, Bools | None]:
        """Metres up at the grid's nodes, and where a model has land instead."""
        heights = np.ascontiguousarray(grid.read(self.cleaned))
        land = None
        if self.gaps_are_land:
            land = np.isnan(heights) | (heights == 0)
        if self.mask is not None:
            values = grid.read(self.mask)
            is_surface = self.mask.name.lower() in names.SURFACES
            land = (np.isnan(values) if is_surface else is_land(self.mask, values)) | np.isnan(heights)
        heights *= self.scale
        if land is not None:
            land &= ~(heights > 0)  # where a model does give the land's height, that is kept
        heights[(heights > HIGHEST) | (heights < -HIGHEST)] = np.nan
        heights += self.offset
        return heights, land


def interpret(
    variable: Variable, grid: FileGrid, catalog: Catalog, settings: BathymetrySettings, report: ReadReport
) -> Heights:
    values, has_gaps = _sample(variable, grid)
    cleaned = WithoutFills(variable, values, report)
    if np.isin(values, USUAL_FILLS).any():
        values, has_gaps = _sample(cleaned, grid)
    scale = _scale(variable, values, grid, settings, report)
    datum = datum_of(variable, grid.crs, settings.vertical_offset, report)

    mask, gaps_are_land = _land(variable, grid, catalog, is_depth=scale < 0)
    if mask or (gaps_are_land and has_gaps):
        report.facts["land"] = f"masked by {mask.name if mask else 'gaps'}, drawn {LAND_HEIGHT:g} m high"
    if isinstance(grid, TriangleGrid):
        report.assume(f"{variable} is on a mesh, whose edges are taken as coast unless they look open.")
    heights = Heights(variable, scale, settings.vertical_offset, datum, cleaned, mask, gaps_are_land)
    return _with_dry_land(heights, values * scale, grid, report) if settings.dry_land else heights


def _with_dry_land(heights: Heights, sample: Floats, grid: FileGrid, report: ReadReport) -> Heights:
    """How to find the land that is not above sea level. A model knows its own, and a survey has none."""
    if heights.has_land_mask or not isinstance(grid, StructuredGrid) or not sample.any():
        return heights
    if sample.max() == 0 and np.mean(sample == 0) > LEAST_ZEROS:
        report.facts["land"] = "stored as 0"
        return replace(heights, zero_is_land=True)
    if not (sample.max() > 0 and grid.geographic and abs(heights.offset) <= LARGEST_TIDE):
        return heights
    west, east, south, north = grid.extent
    area = (east - west) * (north - south) * np.prod(metres_per_degree((south + north) / 2))
    if area < FINE_SURVEY**2 * grid.node_count:
        return heights
    report.facts["land"] = "above sea level, and below it where GSHHG's mask and the heights agree"
    return replace(heights, needs_world_mask=True)


def _scale(
    variable: Variable, values: Floats, grid: FileGrid, settings: BathymetrySettings, report: ReadReport
) -> float:
    """The factor to metres up, which a sample of the values must bear out."""
    vertical = vertical_crs(grid.crs)
    axis = vertical.axis_info[0] if vertical else None
    given_unit = settings.units or (axis.unit_name if axis and not units.stated(variable) else None)
    scale = units.scale_of(variable, "m", given_unit, "`units`", report)
    possible = np.abs(values) * scale <= HIGHEST
    if possible.sum() < possible.size / 2:
        raise FileError(
            f"{variable} runs from {values.min():g} to {values.max():g} {report.facts['units']}, which no "
            "seabed does. Give its true unit with `units`."
        )
    sign = settings.positive or choose_sign(
        variable, values[possible], axis.direction if axis else None, report
    )
    report.facts["positive"] = sign
    return scale if sign == "up" else -scale


def _sample(variable: Variable, grid: FileGrid) -> tuple[Floats, bool]:
    """Known values from all over the file, and whether it has gaps or zeros."""
    if variable.sample is not None:
        return variable.sample, True
    sizes = {dim: size for dim, size in grid.sizes.items() if dim in variable.sizes}
    at = {dim: np.arange(size) for dim, size in sizes.items()}
    if np.prod(list(sizes.values()), dtype=float) > SAMPLE_WHOLE:
        for dim, size in sizes.items():
            starts = np.linspace(0, max(size - 96, 0), 5).astype(int)
            at[dim] = np.unique(np.add.outer(starts, np.arange(min(96, size))))
    values = variable.read(at).ravel()
    known = values[np.isfinite(values)]
    return known, known.size < values.size or not known.all()


def _land(
    variable: Variable, grid: FileGrid, catalog: Catalog, is_depth: bool
) -> tuple[Variable | None, bool]:
    """A model's mask, and whether the gaps are a model's land rather than a survey's holes."""
    mask = find_mask(catalog, variable, grid.sizes)
    if not is_depth:
        return (mask if mask and mask.dataset is variable.dataset else None), False
    surface = variable.dataset.named(*names.SURFACES)
    if mask is None and surface and surface.spans(grid.sizes):
        mask = surface
    is_models = (
        not isinstance(grid, RectilinearGrid)
        or variable.name.lower() in names.MODEL_DEPTHS
        or variable.standard_name.startswith("model_")
        or variable.dataset.named("nav_lon", "lon_rho") is not None
        or any(map(role_of, variable.dataset.variables.values()))
    )
    return mask, is_models

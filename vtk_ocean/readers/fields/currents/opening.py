"""Putting currents together: their variables, grid, times, levels and rotation."""

import math

from vtk_ocean.errors import FileError
from vtk_ocean.readers.catalog import Catalog
from vtk_ocean.readers.cf import units
from vtk_ocean.readers.cf.crs import crs_name
from vtk_ocean.readers.cf.crs_resolver import CrsResolver
from vtk_ocean.readers.cf.find_coordinates import CoordinateFinder
from vtk_ocean.readers.cf.masks import find_mask
from vtk_ocean.readers.fields.currents.choice import Components
from vtk_ocean.readers.fields.currents.placing import place
from vtk_ocean.readers.fields.currents.rotated_sphere import rotated_pole
from vtk_ocean.readers.fields.currents.rotation import Rotation, choose_meaning, find_rotation
from vtk_ocean.readers.fields.currents.source import FileCurrents
from vtk_ocean.readers.fields.currents.speeds import scale_of
from vtk_ocean.readers.fields.find_levels import find_vertical
from vtk_ocean.readers.fields.series import Series
from vtk_ocean.readers.grids.base import StructuredGrid
from vtk_ocean.readers.report import ReadReport
from vtk_ocean.settings.files import CurrentsSettings


def open_components(
    components: Components, catalog: Catalog, settings: CurrentsSettings, default_crs: str | None = None
) -> FileCurrents:
    u, v = components.first, components.second
    units.require_quantity(u)
    units.require_quantity(v)
    report = ReadReport({"variables": [u.name, v.name]}, left_out=dict(components.left_out))
    report.assumed += u.dataset.assumed
    report.facts["described_as"] = u.standard_name or u.long_name or None
    crs_resolver = CrsResolver(report, "`current_crs`", settings.current_crs, default_crs)
    grid, faces = place(u, v, CoordinateFinder(catalog, crs_resolver))
    report.facts |= {"grid": grid.kind + ", staggered (C grid)" * bool(faces), "crs": crs_name(grid.crs)}

    horizontal = set(grid.sizes).union(*(one.sizes for one in faces or ()))
    series = Series.of((u, v), horizontal, catalog, report)
    u_spare, v_spare = (
        {dim: size for dim, size in step.variable.sizes.items() if dim not in horizontal | step.at.keys()}
        for step in series.steps[0]
    )
    if math.prod(u_spare.values()) != math.prod(v_spare.values()):
        raise FileError(f"{u} and {v} have different levels. Choose a pair with `current_variables`.")
    vertical = find_vertical(u, u_spare, grid, catalog, report, faces[0].thickness if faces else None)
    level_dims = (vertical.dim, next((dim for dim, size in v_spare.items() if size > 1), None))

    meaning = settings.current_components or components.meaning
    pole = None if settings.current_components == "east-north" else rotated_pole(u, grid, catalog, report)
    if pole is not None:
        rotation, meaning = Rotation(pole=pole), "grid"
    else:
        rotation = (
            find_rotation(u, grid, catalog, report) if faces or meaning in (None, "grid") else Rotation()
        )
        meaning = settings.current_components or choose_meaning(
            components, bool(faces), rotation, grid, report
        )
    if faces and isinstance(grid, StructuredGrid) and any(one.is_customary for one in faces):
        reversed_axes = rotation.reversed_axes(grid)
        faces = faces[0].in_stored_order(reversed_axes), faces[1].in_stored_order(reversed_axes)
    for variable in [u] if meaning.startswith("speed") else [v, u]:
        scale_of(variable, settings.current_units, report)
    report.facts["components"] = meaning

    mask = find_mask(catalog, u, grid.sizes)
    return FileCurrents(
        grid, series, vertical, level_dims, mask, report, meaning, rotation, faces, settings.current_units
    )

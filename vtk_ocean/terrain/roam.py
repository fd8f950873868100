"""From a DEM's tables and the settings to a mesh."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from vtk_ocean.errors import SettingError
from vtk_ocean.settings.terrain import MOST_TRIANGLES, TerrainSettings
from vtk_ocean.support.arrays import Bools, Floats
from vtk_ocean.support.notices import warn
from vtk_ocean.terrain.between_samples import take_higher_diagonals
from vtk_ocean.terrain.budget import within_budget
from vtk_ocean.terrain.cells import CELL, triangles_of
from vtk_ocean.terrain.diamonds import Table
from vtk_ocean.terrain.frustum import Frustum
from vtk_ocean.terrain.mesh import Mesh
from vtk_ocean.terrain.priority import Rule, Scales, Sight, Threshold
from vtk_ocean.terrain.tables import SHOAL_SHARE, Tables
from vtk_ocean.terrain.thinning import thinned
from vtk_ocean.terrain.walk import Selection, select

NO_SEABED = "has no cell with four known corners, so there is no seabed to mesh."
DEFAULT_SHARE = 1e-3  # of the relief: the error, if nothing else is asked
COAST_OUTLASTS = 4.0  # a budget coarsens the coast only once it has made the error this many times larger


@dataclass(frozen=True)
class Roam:
    """One request for a mesh."""

    tables: Tables
    settings: TerrainSettings
    frustum: Frustum | None = None

    def mesh(self) -> Mesh:
        if self.tables.is_empty:
            raise SettingError(f"The DEM {NO_SEABED}")
        if self.settings.thin and self.frustum:
            warn("`thin` is for export, and is left out while there is a camera.", once_for=self.tables)
        if self.settings.thin and not self.frustum:
            mesh = self._thinned()
        else:
            mesh = self._mesh_of(self._select(self.settings.max_triangles)[0])
        if self.settings.shoal_safe:
            mesh = self._raised(mesh)
        return mesh if self.frustum else mesh.measured(self.tables.heights)

    def roots(self) -> Table:
        """The cells that are always split."""
        return np.array([(0, 0, self.tables.diamonds.top, 0)], CELL)

    def on_seams(self, mesh: Mesh) -> Bools:
        """The vertices that other meshes share."""
        return np.zeros(len(mesh.places), bool)

    @property
    def _share(self) -> float:
        """Of the error, what the triangles may use. Raising them to be shoal-safe can add as much again."""
        return 0.5 if self.settings.shoal_safe else 1.0

    @property
    def _tolerance(self) -> float:
        if self.settings.max_error is not None:
            return self._share * self.settings.max_error
        if self.frustum:
            return np.inf
        return 0.0 if self.settings.max_triangles else self._share * DEFAULT_SHARE * self.tables.relief

    @property
    def _coast(self) -> bool:
        return bool(self.frustum) if self.settings.keep_coastline is None else self.settings.keep_coastline

    @cached_property
    def _rule(self) -> Rule:
        tables, raised = self.tables, self.settings.shoal_safe
        below, above = tables.bounds if self.frustum else np.empty((2, 0), np.uint16)
        marks = np.empty(0, np.uint8)
        if self._coast or tables.has_holes:
            marks = tables.shoal_marks if self._coast and raised else tables.marks
        sight = Sight(
            self.frustum or Frustum(), below, above, tables.lowest, tables.highest, tables.height_step, raised
        )
        return Rule(tables.shoal_errors if raised else tables.errors, marks, sight, self._scales)

    @property
    def _scales(self) -> Scales:
        per_metre = 1 / max(self._tolerance, 1e-40)  # finite, so that a budget can still rank the errors
        if self.frustum:
            per_cell, per_pixel = self.frustum.per_cell, 1 / (self._share * self.settings.pixel_error)
            return Scales(self.frustum.per_metre, 2 * per_cell, self._coast * per_cell, per_metre, per_pixel)
        # With no camera, a size is a priority, and the rims of holes are always exact.
        per_coast_cell = COAST_OUTLASTS * max(1, DEFAULT_SHARE * self.tables.relief * per_metre)
        return Scales(0.0, np.inf, self._coast * per_coast_cell, per_metre, 1.0)

    def _select(self, budget: int | None) -> tuple[Selection, bool]:
        """The cells to split, and whether the budget has cut them short."""
        most = min(budget or MOST_TRIANGLES, MOST_TRIANGLES)
        passing = partial(select, self.tables.diamonds, self.roots(), self._rule)
        selection = passing(Threshold(), most)
        if selection.count <= most:
            return selection, False
        if budget is None:
            raise SettingError(
                f"The mesh would pass {most:,} triangles. Allow more error, or set `max_triangles`."
            )
        return within_budget(passing, most, self.tables.diamonds.count), True

    def _mesh_of(self, selection: Selection) -> Mesh:
        corners = triangles_of(selection.parts, self.tables.diamonds)
        if self.settings.shoal_safe:
            take_higher_diagonals(self.tables.heights, corners)
        return Mesh.on(
            self.tables.heights, corners, selection.error, selection.pixel_error if self.frustum else None
        )

    def _thinned(self) -> Mesh:
        """Thin as full a mesh as will then meet the budget, which takes a few tries to find."""
        budget = self.settings.max_triangles
        allowance = 2 * budget if budget and self.settings.max_error is None else None
        while True:
            selection, cut_short = self._select(allowance)
            full = self._mesh_of(selection)
            mesh = thinned(
                full,
                self.tables.heights,
                max(self._tolerance, selection.error),
                pinned=self.on_seams(full),
                coast=self._coast,
                raised=self.settings.shoal_safe,
                stop_at=budget if budget and cut_short else 0,
            )
            if budget is None or len(mesh.triangles) <= budget:
                return mesh
            allowance = max(budget, int(0.97 * selection.count * budget / len(mesh.triangles)))

    def _raised(self, mesh: Mesh) -> Mesh:
        """Raise each vertex by the most that the seabed stands above its triangles."""
        rises, seams = mesh.shortfalls(self.tables.heights), self.on_seams(mesh)
        rises[seams] = seam_rises(mesh.heights[seams], self._tolerance, self._coast)
        pixel_error = mesh.pixel_error and 2 * mesh.pixel_error
        error = mesh.error + rises.max(initial=0)
        return replace(mesh, heights=mesh.heights + rises, error=error, pixel_error=pixel_error)


def seam_rises(heights: Floats, tolerance: float, coast: bool) -> Floats:
    """The other side of a seam is unknown, so both sides take the most that could be needed."""
    return np.minimum(tolerance, np.where((heights > 0) | (not coast), np.inf, -SHOAL_SHARE * heights))

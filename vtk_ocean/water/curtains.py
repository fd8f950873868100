"""Upright sheets under a line: sections, as a scene shows them."""

from collections.abc import Sequence

import numpy as np

from vtk_ocean.geo.frame import Frame
from vtk_ocean.model.dem import Dem
from vtk_ocean.model.nested_dem import insets_of
from vtk_ocean.sampling.sections.columns import rows_to
from vtk_ocean.sampling.sections.line import line_through, thinned
from vtk_ocean.support.arrays import Bools, Floats
from vtk_ocean.water.body import WaterBody
from vtk_ocean.water.sheets import Sheet, cut, joined, lattice_sheet
from vtk_ocean.water.slices import level_sheet, top_depth

_ROWS = 80
_WEDGE_REACH, _WEDGE_WIDTH = 0.85, 0.6  # shares of the sea
_MARGIN, _SAMPLES = 0.1, 48  # round sections, as a share of their extent; and along each side of that
_OCEAN_WIDTH = 2e6  # m: anything wider is seen from the south


def curtain(body: WaterBody, points: Floats) -> Sheet:
    """Under the geodesics through some longitudes and latitudes."""
    grids = (body.dem, *insets_of(body.dem)) if body.dem else ()
    spacing = min([body.cell / 2, *(min(grid.spacing) for grid in grids)])
    line = line_through(points, spacing, body.frame.crs is not None)
    x, y = body.frame.to_scene(line.lon, line.lat)
    bed, column = body.bed(x, y), body.column
    deepest = (
        min(column.deepest, bed.max()) if (bed > 0).any() and not np.isnan(bed).any() else column.deepest
    )
    sheet = lattice_sheet(x, y, rows_to(deepest, column.levels, _ROWS)[:, None])
    across = np.ptp(sheet.points[sheet.triangles, 0], axis=1)  # a map's seam tears the line
    return sheet._replace(triangles=sheet.triangles[across < (body.frame.period / 2 or np.inf)])


def cutaway(body: WaterBody) -> Sheet:
    """The top level with a wedge cut out of it, and sections on the wedge's two walls.

    The wedge opens away from the land, as the overview's camera stands; with no coast, to the south.
    """
    top = level_sheet(body, top_depth(body))
    ahead = _towards_land(body)
    axes = np.array([(ahead[1], -ahead[0]), ahead])  # to the right, and ahead
    sample = top.points[:: len(top.points) // 5000 + 1]
    has_data = body.is_water(sample) & np.isfinite(body.values(sample, body.telling_times[0]))
    right, onward = axes @ sample[has_data if has_data.any() else slice(None), :2].T
    tip = np.array([np.median(right), np.quantile(onward, _WEDGE_REACH)])
    length = np.ptp(np.reshape(body.bounds, (2, 2)) * np.abs(ahead)[:, None], axis=1).max()
    spread = _WEDGE_WIDTH * np.ptp(right) / 2 / max(tip[1] - onward.min(), 1e-9) or 1.0

    def is_kept(points: Floats) -> Bools:
        across, beyond = axes @ points[:, :2].T - tip[:, None]
        return np.abs(across) >= -beyond * spread

    side = np.linspace(-1, 1, 1001) * max(length, np.ptp(right) / spread)  # on along the near edge
    wall = (tip + np.column_stack([side * spread, -np.abs(side)])) @ axes
    x0, x1, y0, y1 = body.bounds
    wall = np.column_stack(body.frame.to_lonlat(*np.clip(wall, (x0, y0), (x1, y1)).T))
    return joined([cut(top, is_kept(top.points), is_kept), curtain(body, thinned(wall))])


def water_round(sections: Sequence[Sheet], frame: Frame) -> Dem | None:
    """For a camera to take in: as deep as the nearest sections, and NaN far from them."""
    points = np.concatenate([section.points for section in sections])
    if not len(points):
        return None
    points = points[np.random.default_rng(0).integers(len(points), size=1000)]
    margin = _MARGIN * np.ptp(points[:, :2], axis=0).max()
    low, high = points[:, :2].min(axis=0) - margin, points[:, :2].max(axis=0) + margin
    x, y = np.linspace(low, high, _SAMPLES).T
    is_near = np.hypot(x[:, None] - points[:, 0], y[:, None, None] - points[:, 1]) < margin
    heights = -np.fmax.reduce(np.where(is_near, points[:, 2], np.nan), axis=-1).astype(np.float32)
    return Dem(heights, (x[0], y[0]), (x[1] - x[0], y[1] - y[0]), frame)


def _towards_land(body: WaterBody) -> Floats:
    """One of the scene's four axis directions."""
    x, y = np.meshgrid(*(np.linspace(low, high, 48) for low, high in np.reshape(body.bounds, (2, 2))))
    land, places = body.bed(x, y) < 0, np.dstack([x, y])
    if not 0.05 < land.mean() < 0.95 or np.ptp(x) > _OCEAN_WIDTH:
        return np.array([0.0, 1.0])
    way = places[land].mean(axis=0) - places[~land].mean(axis=0)
    return np.sign(way) * np.eye(2)[np.argmax(np.abs(way))]

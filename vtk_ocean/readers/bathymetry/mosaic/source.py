"""Several seabeds, finest first, with one even copy of them all for pictures."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from pyproj import CRS

from vtk_ocean.errors import SettingError
from vtk_ocean.geo import regions
from vtk_ocean.geo.frame import Frame
from vtk_ocean.geo.regions import Bounds, Region
from vtk_ocean.model.cells import Cells
from vtk_ocean.model.dem import Dem
from vtk_ocean.readers.bathymetry.budget import most_samples
from vtk_ocean.readers.bathymetry.mosaic.member import Member, cell_size
from vtk_ocean.readers.bathymetry.mosaic.painting import Painter
from vtk_ocean.readers.bathymetry.mosaic.seams import seams_of
from vtk_ocean.readers.bathymetry.mosaic.tiles import files_of
from vtk_ocean.readers.bathymetry.opening import source_of
from vtk_ocean.readers.bathymetry.regridded import ENOUGH_SAMPLES
from vtk_ocean.readers.bathymetry.sources import Bathymetry, FileDem
from vtk_ocean.readers.cf.crs import WGS84
from vtk_ocean.readers.grids.axis import Axis
from vtk_ocean.readers.grids.base import FileGrid
from vtk_ocean.readers.grids.rectilinear import RectilinearGrid
from vtk_ocean.readers.report import ReadReport
from vtk_ocean.support.arrays import Bools, Floats

WIDEST_ON_A_MAP = 30.0  # degrees that the others may reach beyond a projected seabed, and still use its map
MOST_NODES = 1 << 22  # of one seabed, in the bounds that `cells` is asked for
_OVERSAMPLING = 4  # samples of a small copy, for each of the finest cells


@dataclass(frozen=True)
class Mosaic(Bathymetry):
    """Its `grid` is only the box round them all, and its `heights` are those of the widest."""

    seabeds: tuple[Bathymetry, ...]  # finest first
    memory: float  # GB

    @classmethod
    def of(cls, seabeds: Sequence[Bathymetry], datum: str | None, report: ReadReport, memory: float) -> Self:
        by_area = sorted(seabeds, key=lambda seabed: _area(seabed.grid.extent))
        latitude = sum(by_area[0].grid.extent[2:]) / 2  # cells in degrees are compared where the survey is
        ranked = sorted(by_area, key=lambda seabed: float(f"{cell_size(seabed.grid, latitude):.4g}"))
        datasets = tuple(dict.fromkeys(dataset for seabed in seabeds for dataset in seabed.datasets))
        widest, grid = by_area[-1], _box_round([seabed.grid for seabed in reversed(by_area)])
        return cls(
            replace(widest.heights, datum=datum), grid, widest.crs, report, datasets, tuple(ranked), memory
        )


def seabeds_of(whole: Bathymetry) -> list[Bathymetry]:
    """The seabed of each of its files."""
    return [
        file
        for seabed in (whole.seabeds if isinstance(whole, Mosaic) else [whole])
        for file in files_of(seabed)
    ]


def seabed_in(whole: Bathymetry, region: Region | None) -> FileDem:
    """The part of any seabed in a region. Where only one of several lies there, it is read as if alone."""
    if not isinstance(whole, Mosaic):
        return source_of(whole, region)
    region = region and regions.checked(region, whole.grid.geographic)
    seabeds = [seabed for seabed in whole.seabeds if region is None or seabed.grid.cropped(region)]
    if len(seabeds) > 1:
        return MosaicDem(whole, seabeds, region)
    if not seabeds:
        assert region is not None
        raise SettingError(
            f"The seabeds lie within {regions.spell(whole.grid.extent, whole.grid.geographic)}, and none has "
            f"anything in {regions.spell(region, whole.grid.geographic)}. Choose another `region`."
        )
    alone = replace(
        seabeds[0],
        heights=replace(seabeds[0].heights, datum=whole.heights.datum),
        report=whole.report,
        datasets=whole.datasets,
    )
    return source_of(alone, region)


class MosaicDem(FileDem):
    """Its samples are only a copy, as fine as the memory allows. Numbers come from its `members`."""

    is_resampled = True
    whole: Mosaic

    def __init__(self, whole: Mosaic, seabeds: Sequence[Bathymetry], region: Region | None) -> None:
        strips, members = seams_of(seabeds), []
        for number, seabed in enumerate(seabeds):
            for part in (seabed, *strips[number]):
                with suppress(SettingError):  # the region misses it, or only touches its edge
                    members.append(Member.of(part, region, seabed))
        self.members = tuple(members)  # finest first
        grid = _box_round([member.dem.grid for member in sorted(members, key=Member.area, reverse=True)])
        super().__init__(whole, grid, region)

    def _layout(self) -> tuple[CRS | None, Region, tuple[int, int]]:
        by_area = sorted(self.members, key=Member.area, reverse=True)
        crs = self.whole.crs or _shared_map(by_area[0].dem, self.grid.extent)
        self._boxes = {member: member.box_in(crs) for member in by_area}
        is_lonlat = crs is not None and crs.is_geographic
        x0, x1, y0, y1 = box = _union(list(self._boxes.values()), is_lonlat)
        width, height = np.diag(Frame.about(crs, x0, (y0 + y1) / 2).axes) * (x1 - x0, y1 - y0)
        wanted = width * height / self.members[0].cell ** 2
        count = min(max(wanted, min(_OVERSAMPLING * wanted, ENOUGH_SAMPLES)), most_samples(self.whole.memory))
        rows = int(np.clip(np.ceil(np.sqrt(count * height / width)), 2, count // 2))
        return crs, box, (rows, max(int(count // rows), 2))

    def on_grid(
        self, origin: tuple[float, float], spacing: tuple[float, float], shape: tuple[int, int]
    ) -> Self:
        """The same seabeds in the same frame, with their copy on another grid."""
        other = copy(self)
        other.origin, other.spacing, other._shape = origin, spacing, shape
        vars(other).pop("_painter", None)
        return other

    def on_fewer(self, rows: int, columns: int) -> Self:
        """With a coarser copy in the same bounds."""
        x0, x1, y0, y1 = self.bounds
        return self.on_grid(self.origin, ((x1 - x0) / (columns - 1), (y1 - y0) / (rows - 1)), (rows, columns))

    def about(self, x: Floats, y: Floats) -> Self | None:
        """A finer copy round some scene points, with room to spare; None if it would be no finer."""
        (west, east, south, north), size = self.bounds, max(np.ptp(x), np.ptp(y))
        if not np.all((west <= x) & (x <= east) & (south <= y) & (y <= north)):
            return None
        near = [member.cell for member in self.reaching((x.min(), x.max(), y.min(), y.max()))]
        margin = max(2 * size, 100 * min(near, default=np.inf))
        x0, x1 = np.clip([x.min() - margin, x.max() + margin], west, east)
        y0, y1 = np.clip([y.min() - margin, y.max() + margin], south, north)
        step = max(min(near, default=np.inf), np.sqrt((x1 - x0) * (y1 - y0) / ENOUGH_SAMPLES))
        if step > min(self.spacing) / 1.5:
            return None
        rows, columns = (int(np.ceil(length / step)) + 1 for length in (y1 - y0, x1 - x0))
        return self.on_grid((x0, y0), ((x1 - x0) / (columns - 1), (y1 - y0) / (rows - 1)), (rows, columns))

    @cached_property
    def member_bounds(self) -> Floats:
        """The scene's x0, x1, y0 and y1 round each member (members, 4), with a little to spare."""
        boxes = np.array([self._boxes[member] for member in self.members])
        bounds = np.hstack(self.frame.from_native(boxes[:, :2], boxes[:, 2:]))
        return bounds + 0.01 * np.repeat(np.diff(bounds)[:, ::2], 2, axis=1) * (-1, 1, -1, 1)

    def reaches(self, number: int, x0: Floats, x1: Floats, y0: Floats, y1: Floats) -> Bools:
        """Which scene boxes may hold some of a member."""
        west, east, south, north = self.member_bounds[number]
        apart = (x0 + x1 - west - east) / 2
        if period := self.frame.period:
            apart = apart - period * np.round(apart / period)
        return np.asarray((np.abs(apart) <= (x1 - x0 + east - west) / 2) & (y1 >= south) & (y0 <= north))

    def reaching(self, bounds: Bounds) -> Iterator[Member]:
        """The members that may have something in scene bounds, finest first."""
        box = np.array(bounds)
        return (member for number, member in enumerate(self.members) if self.reaches(number, *box))

    @cached_property
    def _painter(self) -> Painter:
        return Painter(self, self.reaching, self.whole.memory)

    def read(self, rows: slice, columns: slice) -> Floats:
        return self._painter.painted(rows, columns)[0]

    def dry_land(self, rows: slice, columns: slice) -> Bools | None:
        return self._painter.painted(rows, columns)[1]

    def with_dry_land(self, dem: Dem) -> Dem:
        return replace(dem, dry=self.dry_land(slice(None), slice(None)) if dem.shape == self.shape else None)

    def cells(self, bounds: Bounds) -> Cells:
        """The nodes that count, so that a search on the copy loses no shoal. There are no cells between them.

        A seabed with too many nodes there is left out, and the copy has its summits.
        """
        nodes: list[Floats] = [np.empty((3, 0))]
        finer: list[Member] = []
        for member in self.reaching(bounds):
            part = member.part_in(self.frame.region(bounds))
            if part is not None and part.node_count <= MOST_NODES:
                cells = member.cells(part, self.frame).on(self.frame)
                counts = np.isfinite(cells.x + cells.y + cells.heights)
                for other in finer:
                    counts[counts] = np.isnan(other.heights_at(self.frame, cells.x[counts], cells.y[counts]))
                nodes.append(np.array([cells.x, cells.y, cells.heights])[:, counts])
            finer.append(member)
        x, y, heights = np.hstack(nodes)
        return Cells(self.frame, x, y, heights, np.empty((0, 4), int))

    @property
    def cache_key(self) -> str:
        return repr(([member.dem.cache_key for member in self.members], self.frame, self.bounds, self.shape))

    @property
    def lost_detail(self) -> str | None:
        """What to tell the user, if the copy is coarser than the finest seabed."""
        finest, step = self.members[0], float(np.sqrt(np.prod(self.spacing)))
        if step < 1.5 * finest.cell:
            return None
        return (
            f"The image has samples {float(f'{step:.3g}'):,g} m apart, to fit {self.whole.memory:g} GB. "
            f"{finest.name} has cells of {float(f'{finest.cell:.3g}'):,g} m. Pictures use the files."
        )


def _area(extent: Region) -> float:
    return (extent[1] - extent[0]) * (extent[3] - extent[2])


def _union(boxes: Sequence[Region], is_lonlat: bool) -> Region:
    """The box round boxes. Longitudes are spelt nearest to those of the first."""
    sides = np.array(boxes)
    if is_lonlat:
        middles = sides[:, :2].mean(axis=1)
        sides[:, :2] -= 360 * np.round((middles - middles[0]) / 360)[:, None]
    west, east = sides[:, 0].min(), sides[:, 1].max()
    if is_lonlat and east - west > 360:
        west, east = sides[0, 0], sides[0, 0] + 360
    return float(west), float(east), float(sides[:, 2].min()), float(sides[:, 3].max())


def _box_round(grids: Sequence[FileGrid]) -> RectilinearGrid:
    geographic = grids[0].geographic
    box = np.array(_union([grid.extent for grid in grids], geographic))
    x, y = Axis(box[:2], np.arange(2), geographic), Axis(box[2:], np.arange(2))
    return RectilinearGrid({"y": 2, "x": 2}, x, y, WGS84 if geographic else None)


def _shared_map(widest: FileDem, extent: Region) -> CRS | None:
    """The widest seabed's CRS, unless the others lie too far from it for a projection."""
    if widest.crs is None or widest.crs.is_geographic:
        return widest.crs
    beyond = np.diff(np.subtract(extent, widest.grid.extent))[::2]
    return widest.crs if beyond.max() <= WIDEST_ON_A_MAP else WGS84

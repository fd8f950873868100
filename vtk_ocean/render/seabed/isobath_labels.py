"""Labels on the isobaths at listed depths. The seabed's shader draws the lines themselves."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from vtk_ocean.convert.datasets import points_in
from vtk_ocean.model.dem import Dem
from vtk_ocean.model.drawn_dem import DrawnDem
from vtk_ocean.render.layer import Stage, is_data
from vtk_ocean.render.overlays.overlay import DescribingOverlay
from vtk_ocean.render.overlays.projection import Projection
from vtk_ocean.support.arrays import Floats

if TYPE_CHECKING:
    from scipy.spatial import KDTree

_MOST_SAMPLES = 1200  # along a side of the DEM that is contoured
_TRACING_STEP = 4.0  # points, where the isobaths are traced for each view
_CANDIDATES = 600  # places on each isobath
_SIZE = 10.5  # of the text, in points
_APART = 250.0  # points between two labels of one depth
_LEAST_STRAIGHTNESS = 0.6  # of the line under a label: its chord over its length
_MOST_TRIES = 60
_MOST_SHEET_POINTS = 10_000


class Isobath(NamedTuple):
    """All the lines at one depth, end to end."""

    depth: float
    places: Floats  # scene x and y
    along: Floats  # the distance to each place. It jumps between lines, and so straightness fails there

    @classmethod
    def all_of(cls, dem: Dem, depths: tuple[float, ...]) -> Iterator[Self]:
        from contourpy import contour_generator

        stride = _stride(dem)
        heights = dem.heights[::stride, ::stride]
        if min(heights.shape) < 2:
            return
        contours = contour_generator(z=np.ma.masked_invalid(heights), line_type="ChunkCombinedNan")
        for depth in depths:
            indices: Any = contours.lines(-depth)[0][0]  # NaN parts the lines
            if indices is not None:
                yield cls.through(depth, dem.origin + indices * stride * dem.spacing)

    @classmethod
    def in_view(cls, dem: Dem, depth: float, projection: Projection) -> Self | None:
        """Traced on an even grid of the canvas, so it is as fine as the picture."""
        from contourpy import contour_generator

        z, (x0, x1, y0, y1) = -depth * dem.frame.exaggeration, projection.room
        origin, step = np.array([x0, y0]), _TRACING_STEP
        canvas = np.dstack(np.meshgrid(np.arange(x0, x1 + step, step), np.arange(y0, y1 + step, step)))
        with np.errstate(divide="ignore", invalid="ignore"):  # on the horizon
            places = np.nan_to_num(projection.on_level(canvas.reshape(-1, 2), z), posinf=0, neginf=0)
        is_ahead = projection.point_at(np.c_[places, np.full(len(places), z)]) > 0
        heights = np.where(is_ahead, dem.height_at(*places.T), np.nan).reshape(canvas.shape[:2])
        contours = contour_generator(z=np.ma.masked_invalid(heights), line_type="ChunkCombinedNan")
        indices: Any = contours.lines(-depth)[0][0]
        return (
            None if indices is None else cls.through(depth, projection.on_level(origin + step * indices, z))
        )

    @classmethod
    def through(cls, depth: float, places: Floats) -> Self:
        steps = np.hypot(*np.diff(places, axis=0).T)
        return cls(
            depth, places, np.append(0, np.cumsum(np.nan_to_num(steps, nan=1e-3 * np.nanmedian(steps))))
        )

    def at(self, along: Floats, z: float) -> Floats:
        x, y = (np.interp(along, self.along, column, np.nan, np.nan) for column in self.places.T)
        return np.column_stack([x, y, np.full(len(x), z)])


def _stride(dem: Dem) -> int:
    return -(-max(dem.shape) // _MOST_SAMPLES)


class IsobathLabels(DescribingOverlay):
    """A label lies along its line, where that is straight, in sight, and clear of the other isobaths."""

    stage = Stage.LABELS
    _traced: tuple[object, list[Isobath]] = (None, [])

    def draw(self) -> None:
        seabed = self.subjects["seabed"]
        dem, depths = seabed.input.dem, seabed.settings.isobath_depths
        if dem is None or not depths:
            return
        projection = Projection(self.view(), self.width, self.figure.layout.room, self.figure.surfaces)
        textures = seabed.input.textures
        stride, point = _stride(dem), projection.point_at(self.view().focus)
        if textures.is_copy or (stride > 1 and stride * min(dem.spacing) > _TRACING_STEP * point):
            dem = DrawnDem.of(dem, textures.drawn_at) if textures.is_copy else dem
            self._traced = None, [*filter(None, (Isobath.in_view(dem, each, projection) for each in depths))]
        elif self._traced[0] != (key := (textures, dem.bounds, depths)):
            self._traced = key, list(Isobath.all_of(dem, depths))
        from scipy.spatial import KDTree  # slow to import

        sheets = KDTree(self._sheet_places(projection))
        for isobath in self._traced[1]:
            gap = min(abs(other - isobath.depth) or np.inf for other in (0.0, *depths))
            self._label(isobath, gap, dem, projection, sheets)

    def _sheet_places(self, projection: Projection) -> Floats:
        """Where sections and slices are on the canvas. A label over one would be read as its own."""
        places: list[Floats] = [np.empty((0, 2))]
        for actor in self.renderer.GetActors():
            mapper = actor.GetMapper()
            is_sheet = is_data(actor) and mapper and mapper.GetInterpolateScalarsBeforeMapping()
            if is_sheet and actor.GetVisibility() and mapper.GetInput().GetNumberOfPoints():
                points = points_in(mapper.GetInput())
                points = points[:: len(points) // _MOST_SHEET_POINTS + 1]
                places.append(projection.on_canvas(points[projection.in_room(points)]))
        return np.concatenate(places)

    def _label(
        self, isobath: Isobath, gap: float, dem: Dem, projection: Projection, sheets: "KDTree"
    ) -> None:
        text, z = f"{isobath.depth:g} m", -isobath.depth * dem.frame.exaggeration
        width, height = self.label_size(text, _SIZE)
        seen = np.flatnonzero(projection.in_room(np.c_[isobath.places, np.full(len(isobath.places), z)]))
        along = isobath.along[seen[:: len(seen) // _CANDIDATES + 1]]
        middles = isobath.at(along, z)
        point = projection.point_at(middles)
        # The line's length under the label, from nine places along it. Between two lines it has none.
        under = np.stack(
            [isobath.at(along + share * width * point, z) for share in np.linspace(-0.5, 0.5, 9)]
        )
        chords = under[-1] - under[0]
        length = np.linalg.norm(np.diff(under, axis=0), axis=2).sum(axis=0)
        straightness = np.where(
            length <= 1.01 * width * point, np.hypot(*chords[:, :2].T) / (width * point), 0
        )
        aside = (chords[:, 1::-1] * (1, -1) * 0.6 * height / width).T
        fall = np.abs(dem.height_at(*middles[:, :2].T + aside) - dem.height_at(*middles[:, :2].T - aside))
        merit = straightness - 0.3 * np.minimum(np.nan_to_num(fall) / gap, 2)
        is_hidden = projection.hidden(under[::4].reshape(-1, 3), dem).reshape(3, -1).any(axis=0)
        merit[is_hidden | ~(straightness > _LEAST_STRAIGHTNESS)] = -np.inf

        places, (across, up) = (
            projection.on_canvas(middles),
            (projection.on_canvas(under[-1]) - projection.on_canvas(under[0])).T,
        )
        merit[sheets.query(np.nan_to_num(places))[0] < width / 2] = -np.inf
        angles = (np.degrees(np.arctan2(up, across)) + 90) % 180 - 90  # never upside down
        for _ in range(_MOST_TRIES):
            if not np.isfinite(merit).any():
                return
            best = int(merit.argmax())
            (x, y), angle = places[best], float(angles[best])
            cos, sin = np.abs([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
            box = width * cos + height * sin + 4, width * sin + height * cos + 4
            if is_free := self.figure.claim(x, y, *box, projection.room):
                self.label(text, x, y, size=_SIZE, angle=angle)
            merit[np.hypot(*(places - (x, y)).T) < (_APART if is_free else height)] = -np.inf

"""The polygons of arrows and trails, kept out of the seabed and within the data."""

from itertools import pairwise

import numpy as np

from vtk_ocean.arrows import outline
from vtk_ocean.arrows.arrays import SMALLEST, Arrows, Glyphs
from vtk_ocean.arrows.depth_surfaces import DepthSurface
from vtk_ocean.arrows.flow_domain import FlowDomain
from vtk_ocean.arrows.screen_scale import ScreenScale
from vtk_ocean.model.alignment import unit_lengths
from vtk_ocean.model.dem import Dem
from vtk_ocean.support.arrays import Bools, Floats
from vtk_ocean.support.chunks import in_chunks, parts
from vtk_ocean.support.jit import in_threads

_SHRINK, _SHRINKS = 0.8, 6
_REACH = np.hypot(0.5, outline.HALF_WIDTH)  # from an arrow's middle to its rectangle's corners, in lengths
_TRAIL_SPACINGS = 3.5  # the length of a trail in water at the 80th percentile of speed
_TRAIL_WIDTHS = 0.1 * np.array([0.0, 1.0, 0.85, 0.68, 0.5, 0.34, 0.2, 0.04])  # half widths, from the head
_TRAIL_AGES = np.array([0.0, 0.05, 0.2, 0.36, 0.52, 0.68, 0.84, 1.0])


def fitted_outlines(
    domain: FlowDomain, surface: DepthSurface, scale: ScreenScale, arrows: Arrows, time: float
) -> Glyphs:
    afloat = bool(
        surface.follows_bed or (surface.depth == 0 and not surface.thickness and scale.view.eye[2] > 0)
    )
    to_eye, length = scale.towards_eye(arrows.centre), arrows.length * arrows.size
    side = outline.sides_facing(arrows.axis, to_eye)
    if surface.thickness:  # among the arrows, many are seen nearly end on; drawn longer, they still read
        longer = np.maximum(1 - (to_eye * arrows.axis).sum(axis=0) ** 2, 0.15) ** -0.4
        length, side = length * longer, side / longer
    return outlined(
        surface.name, arrows, _within_data(domain, surface, arrows, length, time), side, domain.dem, afloat
    )


def outlined(
    name: str, arrows: Arrows, length: Floats, side: Floats, dem: Dem | None, afloat: bool
) -> Glyphs:
    """Arrows of these lengths, or shorter where the seabed is near."""
    if dem is not None:
        outline.fit_above_bed(outline.Seabed.of(dem), arrows.centre, arrows.axis, side, length, afloat)
    shown = np.flatnonzero(length > SMALLEST * arrows.length)
    corners = np.empty((len(shown), len(outline.OUTLINE), 3))
    poses = arrows.centre, arrows.axis, side, length, afloat
    in_threads(lambda part: outline.outlines(shown[part], *poses, corners[part]), parts(len(shown)))
    return Glyphs.of(name, arrows, shown, corners)


def _within_data(
    domain: FlowDomain, surface: DepthSurface, arrows: Arrows, length: Floats, time: float
) -> Floats:
    """The arrows' lengths, cut until the rectangle round each has data at all its corners."""
    domain.currents.preload(surface.level(arrows.depth), time)

    def in_open_water(chunk: slice) -> Bools:
        lon, lat = arrows.place[:, chunk]
        half = _REACH * length[chunk] / arrows.stretch[chunk] / np.array(unit_lengths(domain.frame, lat))
        return domain.currents.surely_covers(lon, lat, half, surface.level(arrows.depth[chunk]), time)

    doubtful = np.flatnonzero(~np.concatenate(in_chunks(in_open_water, len(length))))

    def cut(chunk: slice) -> None:
        unsure = doubtful[chunk]
        for _attempt in range(_SHRINKS):
            place, flow = arrows.place.take(unsure, axis=1), arrows.flow.take(unsure, axis=1)
            seconds = length[unsure] / (arrows.stretch[unsure] * arrows.speed[unsure])
            lon, lat = outline.footprints(place, flow, seconds, *unit_lengths(domain.frame, place[1]))
            east, _ = domain.currents.sample(lon, lat, surface.level(arrows.depth[unsure]), time, hold=True)
            unsure = unsure[np.isnan(east.sum(axis=0))]
            if not unsure.size:
                break
            length[unsure] *= _SHRINK
        length[unsure] = 0.0

    in_chunks(cut, len(doubtful))
    return length


def trails(
    domain: FlowDomain,
    surface: DepthSurface,
    scale: ScreenScale,
    arrows: Arrows,
    time: float,
    speed_p80: float,
    memory: float,
) -> Glyphs:
    """Ribbons that taper along the way that each arrow came, as triangle strips.

    They go back no more than `memory` seconds in the data, at a pace that makes up their length.
    """
    seconds = (
        _TRAIL_SPACINGS
        * arrows.length
        * arrows.size
        / arrows.stretch
        / np.sqrt(speed_p80 * np.maximum(arrows.speed, speed_p80 / 8))
    )
    pace = max(1.0, _TRAIL_SPACINGS * np.sqrt(domain.area) / 20 / speed_p80 / memory)
    times = time - np.outer(_TRAIL_AGES, np.minimum(seconds / pace, memory))
    (lon, lat), depth = arrows.place, arrows.depth
    path, intact = [arrows.centre], [np.ones(len(lon), bool)]
    for start, end in pairwise(times):
        lon, lat, lost = domain.currents.carried(lon, lat, surface.level(depth), start, end, np.inf, pace)
        x, y = domain.frame.to_scene(lon, lat)
        depth = depth if surface.thickness else surface.middle(x, y)
        path.append(np.array([x, y, 0.0 - depth * domain.frame.exaggeration]))
        now = domain.currents.sample(lon, lat, surface.level(depth), time, hold=True)[0]
        is_on_same_side = np.abs(x - path[-2][0]) < (domain.frame.period / 4 or np.inf)  # of a seam or a pole
        intact.append(~lost & np.isfinite(now) & is_on_same_side)
    spine = np.stack(path, axis=-1)
    spine[0] = domain.frame.unwrapped(spine[0])
    edges = _ribbon(spine, np.outer(arrows.length * np.sqrt(arrows.size), _TRAIL_WIDTHS), scale)
    sound = np.logical_and.accumulate(np.transpose(intact) & _clear(domain, edges, spine), axis=1).sum(axis=1)
    # What lies beyond the first obstacle is folded onto the last sound pair of points.
    folded = np.minimum(np.arange(len(times)), sound[:, None] - 1)
    outlines = edges[np.arange(len(sound))[:, None], folded].reshape(len(sound), 2 * len(times), 3)
    return Glyphs.of(surface.name, arrows, np.flatnonzero(sound > 2), outlines[sound > 2])


def _ribbon(spine: Floats, half_widths: Floats, scale: ScreenScale) -> Floats:
    """Both edges (trails, points, 2, 3) of ribbons along spines (3, trails, points)."""
    axis = np.nan_to_num(np.gradient(spine, axis=2)).reshape(3, -1)
    axis /= np.maximum(np.linalg.norm(axis, axis=0), 1e-30)
    side = (
        outline.sides_facing(axis, scale.towards_eye(spine.reshape(3, -1))).reshape(spine.shape) * half_widths
    )
    return np.moveaxis(np.stack([spine + side, spine - side], axis=-1), 0, -1)


def _clear(domain: FlowDomain, edges: Floats, spine: Floats) -> Bools:
    """Whether both edges of each pair of points are off the shore and above the seabed."""
    lowest = np.moveaxis(edges, -1, 0).copy()
    lowest[2] = np.minimum(lowest[2], spine[2, ..., None])
    clear = np.isfinite(lowest[0] + lowest[2])
    if domain.dem is not None:
        clear = (
            outline.above_bed(outline.Seabed.of(domain.dem), lowest.reshape(3, -1)).reshape(clear.shape) > 0
        )
    return clear[..., 0] & clear[..., 1]

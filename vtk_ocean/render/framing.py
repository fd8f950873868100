"""Cameras that show all of a scene, within the room that the legends leave: an overview, and a map."""

import itertools

import numpy as np

from vtk_ocean.geo.regions import Bounds
from vtk_ocean.geo.view import View
from vtk_ocean.model.dem import Dem, DemSource
from vtk_ocean.render.skirt import foot_of
from vtk_ocean.support.arrays import Bools, Floats

VIEW_ANGLE = 50.0  # degrees
TILT = 29.0  # degrees down: as steep as leaves a band of sky
USUAL_ROOM = (0.1, 0.9, 0.03, 0.97)  # left, right, bottom and top, from 0 to 1 across and up the picture
_FAR_TILT = 18.5  # degrees down to the sea's far side, which would be seen too flat to read at less
_SQUARING = 0.7  # of the way that the view turns towards an axis of the grid, which then fills it better
_OCEAN_WIDTH = 2e6  # m: anything wider is known north up
_WORLD_WIDTH = 5e6  # m: anything wider is a map, and no longer a view from some place
_SAMPLES = 96  # along each side of the scene


def landward(scene: Dem | Bounds) -> Floats:
    """The unit x and y from the sea towards the land; north, with no coast to speak of."""
    if not isinstance(scene, Dem):
        return np.array([0.0, 1.0])
    points = _points(scene)
    land = points[:, 2] > 0
    if 0.05 < land.mean() < 0.95:
        direction = points[land, :2].mean(axis=0) - points[~land, :2].mean(axis=0)
        if np.hypot(*direction) > 0.12 * scene.width and scene.width < _OCEAN_WIDTH:
            azimuth = np.arctan2(*direction)
            azimuth -= _SQUARING * ((azimuth + np.pi / 4) % (np.pi / 2) - np.pi / 4)
            return np.array([np.sin(azimuth), np.cos(azimuth)])
    return north(scene)


def north(dem: Dem) -> Floats:
    """The unit x and y of true north at the DEM's centre. At a pole, where it has none, the grid's y."""
    centre = np.reshape(dem.bounds, (2, 2)).mean(axis=1)
    direction = dem.frame.jacobian(*centre)[:, 1]
    is_polar = dem.frame.crs is not None and not dem.frame.is_lonlat and _holds_a_pole(dem)
    return (
        np.array([0.0, 1.0])
        if is_polar or not np.isfinite(direction).all()
        else direction / np.hypot(*direction)
    )


def is_wide(scene: DemSource | Bounds) -> bool:
    """Whether it spans so much of the Earth that it should open as a map."""
    return isinstance(scene, DemSource) and scene.width > _WORLD_WIDTH


def overview(
    scene: Dem | Bounds, size: tuple[int, int], room: Bounds = USUAL_ROOM, ahead: Floats | None = None
) -> View:
    """From over the sea, towards the land and the horizon, as close as keeps all of the scene in the room.

    The sea stays low enough in the picture to be read, and only land may reach higher.
    """
    points, basis = outline(scene), basis_of(landward(scene) if ahead is None else ahead, TILT)
    tangent = np.tan(np.radians(VIEW_ANGLE / 2))
    top = 0.5 + 0.5 * float(np.tan(np.radians(TILT - _FAR_TILT)) / tangent)
    low_room = room[0], room[1], room[2], max(min(room[3], top), (room[2] + room[3]) / 2)
    if np.mean(is_sea := points[:, 2] <= 0) > 0.05:
        view = fitted(points, basis, size, low_room, under_top=is_sea)
        _, up, depth = ((points - view.eye) @ basis.T).T
        if (up / depth).max() <= (2 * room[3] - 1) * tangent:
            return view
    return fitted(points, basis, size, low_room)


def map_view(scene: Dem | Bounds, size: tuple[int, int], room: Bounds = USUAL_ROOM) -> View:
    """Straight down, in parallel projection, with all of the grid in the room and north up."""
    up = north(scene) if isinstance(scene, Dem) else np.array([0.0, 1.0])
    return fitted(outline(scene, as_block=True), basis_of(up, 90.0), size, room, is_parallel=True)


def basis_of(ahead: Floats, tilt: float) -> Floats:
    """Right, up and forward, for a level camera that faces a unit x and y and looks down by degrees."""
    cos, sin = (
        (0.0, np.sign(tilt)) if abs(tilt) == 90 else (np.cos(np.radians(tilt)), np.sin(np.radians(tilt)))
    )
    return np.array([(ahead[1], -ahead[0], 0), (*ahead * sin, cos), (*ahead * cos, -sin)])


def fitted(
    points: Floats,
    basis: Floats,
    size: tuple[int, int],
    room: Bounds,
    view_angle: float = VIEW_ANGLE,
    is_parallel: bool = False,
    under_top: Bools | None = None,
) -> View:
    """The closest view from one direction that has some scene points in the middle of the room.

    Only those that are `under_top` need be below the room's top. It looks at sea level or, if it does not
    look down, at the points' middle.
    """
    *across, depth = (points @ basis.T).T
    tangent = np.tan(np.radians(view_angle / 2))
    # Each side of the room as a slope from the line of sight, for the picture's x and its y.
    slopes = (2 * np.reshape(room, (2, 2)) - 1) * tangent * [[size[0] / size[1]], [1]]
    # Each side is pushed in until it touches the points. Where opposite sides then meet is the eye.
    spread = 0.0 if is_parallel else depth
    low = np.array([(each - slope * spread).min() for each, slope in zip(across, slopes[:, 0], strict=True)])
    high = np.array([(each - slope * spread).max() for each, slope in zip(across, slopes[:, 1], strict=True)])
    if under_top is not None:
        high[1] = (across[1] - slopes[1, 1] * spread)[under_top].max()
    back = float(((high - low) / np.ptp(slopes, axis=1)).max())
    width = float(np.ptp(points, axis=0).max())
    if not is_parallel:
        back = max(back, 0.05 * width - depth.min())
    offsets = (low + high - back * slopes.sum(axis=1)) / 2
    eye = np.append(offsets, depth.min() - 2 * width if is_parallel else -back) @ basis
    looks_down = basis[2, 2] < -0.05 and eye[2] > 0
    focus = eye + basis[2] * (eye[2] / -basis[2, 2] if looks_down else depth.mean() - eye @ basis[2])
    return View(
        tuple(eye), tuple(focus), up_of(basis), size, view_angle, back * tangent if is_parallel else None
    )


def up_of(basis: Floats) -> tuple[float, float, float]:
    """z, about which a drag should turn the camera, unless the camera looks along it."""
    x, y, z = basis[1].tolist()
    return (x, y, z) if abs(basis[2, 2]) > 0.9999 else (0.0, 0.0, 1.0)


def outline(scene: Dem | Bounds, as_block: bool = False) -> Floats:
    """Scene points that bound what is surveyed, and the sea over it. A block adds the grid's corners."""
    x0, x1, y0, y1 = scene.bounds if isinstance(scene, Dem) else scene
    points = _points(scene)
    cell = np.array([x1 - x0, y1 - y0, 0]) / (_SAMPLES - 1)
    low, high = (x0, y0, -np.inf), (x1, y1, np.inf)
    # The survey's edge may lie anywhere before the next sample.
    parts = [np.clip(points + cell * (*way, 0), low, high) for way in itertools.product((-1, 1), repeat=2)]
    parts += [np.maximum(part, (-np.inf, -np.inf, 0)) for part in parts]
    if as_block:
        foot = foot_of(scene) if isinstance(scene, Dem) else 0.0
        parts.append(np.array(list(itertools.product((x0, x1), (y0, y1), (foot, 0.0)))))
    return np.concatenate(parts)


def _holds_a_pole(dem: Dem) -> bool:
    x0, x1, y0, y1 = dem.bounds
    x, y = dem.frame.to_scene([0.0, 0.0], [-90.0, 90.0])
    return bool(np.any((x0 < x) & (x < x1) & (y0 < y) & (y < y1)))


def _points(scene: Dem | Bounds) -> Floats:
    """Some thousands of scene points, spread over what is surveyed."""
    x0, x1, y0, y1 = scene.bounds if isinstance(scene, Dem) else scene
    x, y = np.meshgrid(np.linspace(x0, x1, _SAMPLES), np.linspace(y0, y1, _SAMPLES))
    z = scene.height_at(x, y) * scene.frame.exaggeration if isinstance(scene, Dem) else np.zeros_like(x)
    points = np.dstack([x, y, z]).reshape(-1, 3)
    known = np.isfinite(points[:, 2])
    return points[known] if known.sum() > 16 else np.nan_to_num(points)

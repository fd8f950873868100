"""Rough seabeds on each kind of grid that is regridded, with their truth by SciPy and Matplotlib."""

from types import SimpleNamespace

import numpy as np
from matplotlib.tri import LinearTriInterpolator, Triangulation
from scipy.interpolate import RegularGridInterpolator

from tests.readers.writing import DEGREES_EAST, DEGREES_NORTH, METRES, axes, write

KINDS = ("uneven", "curvilinear", "triangular", "reprojected")
HOME = -30.0 + 45.0j  # lon + lat j, in the open Atlantic
SIDE = 0.05  # degrees. Every seabed covers the square of this half side about HOME.


def irregular(kind, path, seed, shape=(23, 27), island=False):
    """Its `path` and `settings`; its nodes' `lon`, `lat` and `heights`; and `truth(lon, lat)`.

    An `island` about HOME is masked in a grid, and left out of a mesh. Its nodes' heights are NaN.
    """
    rng = np.random.default_rng(seed)
    heights = (-300 + 20 * rng.normal(size=shape) + 150 * (rng.random(shape) < 0.03)).astype(np.float32)
    steps = [rng.uniform(1, 1 if kind == "reprojected" else 3, size) for size in shape]
    v, u = (np.interp(step.cumsum(), step.cumsum()[[0, -1]], (-1.5 * SIDE, 1.5 * SIDE)) for step in steps)
    turn = np.exp(1j * rng.uniform(0.2, 1.2)) if kind == "curvilinear" else 1
    nodes = HOME + (u + 1j * v[:, None]) * turn
    is_land = island & (np.abs(nodes - HOME) < SIDE / 2)
    mask = {"mask_rho": ("j i" if kind == "curvilinear" else "lat lon", 1 - is_land)} if island else {}
    bilinear = RegularGridInterpolator((v, u), heights.astype(float), bounds_error=False)

    def truth(lon, lat):
        place = (lon + 1j * lat - HOME) / turn
        return bilinear((place.imag, place.real))

    if kind == "curvilinear":
        places = {"lon": ("j i", nodes.real, DEGREES_EAST), "lat": ("j i", nodes.imag, DEGREES_NORTH)}
        write(path, places, mask, elevation=("j i", heights, METRES | {"coordinates": "lon lat"}))
    elif kind == "triangular":
        nodes[1:-1, 1:-1] += SIDE / 50 * np.exp(7j * rng.random(np.subtract(shape, 2)))
        mesh = Triangulation(nodes.real.ravel(), nodes.imag.ravel())
        mesh.set_mask(is_land.ravel()[mesh.triangles].any(axis=1))
        linear = LinearTriInterpolator(mesh, heights.ravel())
        places = {"lon": ("node", mesh.x, DEGREES_EAST), "lat": ("node", mesh.y, DEGREES_NORTH)}
        depth = METRES | {"standard_name": "sea_floor_depth_below_geoid"}
        wet = np.isin(np.arange(is_land.size), mesh.get_masked_triangles())
        is_land = ~wet.reshape(shape)
        places = {name: ("node", values[wet], unit) for name, (_, values, unit) in places.items()}
        corners = wet.cumsum()[mesh.get_masked_triangles()]
        write(path, places, nv=("three nele", corners.T), h=("node", -heights.ravel()[wet], depth))

        def truth(lon, lat):
            return linear(lon, lat).filled(np.nan)

    else:
        write(path, axes(HOME.real + u, HOME.imag + v), mask, elevation=("lat lon", heights, METRES))
    heights = np.where(is_land, np.nan, heights)
    settings = {"crs": "EPSG:3413"} if kind == "reprojected" else {}
    return SimpleNamespace(
        path=path, settings=settings, lon=nodes.real, lat=nodes.imag, heights=heights, truth=truth
    )

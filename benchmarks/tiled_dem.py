"""A DEM of any size, laid out like GEBCO's global file and filled with copies of ETOPO5."""

from pathlib import Path

import netCDF4
import numpy as np
from measure import etopo5

GEBCO = (43_200, 86_400)
SAMPLES_AT_ONCE = 1 << 25


def write_tiled(
    path: Path, rows: int, columns: int, chunks: tuple[int, int] | None = None, like_earth: bool = False
) -> Path:
    """Write int16 heights over the globe: contiguous, or compressed in chunks.

    Every other copy is mirrored, so that there is no cliff where two meet. At GEBCO's size the copies are
    20 times as steep as the Earth. `like_earth` makes them only the detail of one ETOPO5 that is enlarged.
    """
    earth = etopo5()
    tile = earth.astype(np.int16)
    tile = np.block([[tile, tile[:, ::-1]], [tile[::-1], tile[::-1, ::-1]]])
    with netCDF4.Dataset(path, "w") as file:
        file.set_fill_off()
        for name, size, span, unit in (("lat", rows, 180, "north"), ("lon", columns, 360, "east")):
            file.createDimension(name, size)
            axis = file.createVariable(name, "f8", (name,))
            axis.units = f"degrees_{unit}"
            axis[:] = (np.arange(size) + 0.5) * span / size - span / 2
        layout = {"chunksizes": chunks, "zlib": True, "complevel": 1} if chunks else {"contiguous": True}
        heights = file.createVariable("elevation", "i2", ("lat", "lon"), **layout)
        heights.setncatts({"standard_name": "height_above_mean_sea_level", "units": "m"})
        across = np.arange(columns) % tile.shape[1]
        strip = chunks[0] if chunks else max(1, SAMPLES_AT_ONCE // columns)
        for first in range(0, rows, strip):
            down = np.arange(first, min(first + strip, rows)) % tile.shape[0]
            values = tile[down].take(across, axis=1)
            if like_earth:
                values = _on_earth(earth, values, first, rows)
            heights[first : first + len(down)] = values
    return path


def _on_earth(earth: np.ndarray, detail: np.ndarray, first: int, rows: int) -> np.ndarray:
    """A strip of ETOPO5, enlarged, with detail that is smaller in proportion: the Earth's slopes are kept."""
    row = (np.arange(first, first + len(detail)) + 0.5) * (len(earth) - 1) / rows
    column = ((np.arange(detail.shape[1]) + 0.5) / detail.shape[1] + 0.5) * earth.shape[1]
    (south, v), (west, u) = ((at.astype(int), np.float32(at % 1)) for at in (row, column))
    strip = earth[south] * (1 - v[:, None]) + earth[south + 1] * v[:, None]
    wide = strip.take(west, axis=1, mode="wrap") * (1 - u) + strip.take(west + 1, axis=1, mode="wrap") * u
    return np.rint(wide + (detail - np.float32(earth.mean())) * np.float32(len(earth) / rows)).astype(
        np.int16
    )

"""The tileable noise behind ripples, gusts, clouds and caustics, and how it is laid.

Without a GPU, a mipmap's two levels take thrice as long to sample as a plain texture. So the levels are
stacked in a plain one, and each texel holds its own level and the next. `noise.glsl` blends them.

    rows   0 ...  [n=32] [ n = 64 ] [    n = 128    ] [            n = 256             ] ... 1024
    The level of side n has its tile in rows 2n to 3n, and repeats all round that.
"""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vtk_ocean.geo.view import View
from vtk_ocean.model.waves import Waves
from vtk_ocean.render.textures import ByteTexture, as_bytes
from vtk_ocean.support.arrays import Floats

CAUSTIC_DEPTH = 45.0  # m, as in underwater.glsl
_SIDE, _LEVELS = 256, 7  # as in noise.glsl
_FROM_NEIGHBOUR = 0.15  # with this share, a doubled level keeps the contrast that it has when it is sampled
_LARGEST_TILE = 7.0  # wavelengths
_TILE_RATIO = 3.7  # from one octave of ripples to the next
_TILE_FOR_HEIGHT = 4.6  # the largest octave drawn is about this many heights of the eye
_SHAFT_TEXELS = 4096  # as in underwater.glsl
_CLOUD_SPEED = 2e-4  # tiles a second
_GUST_TILE = 110.0  # wavelengths
_CAUSTIC_TILE = 250.0  # m, exaggerated like the depths that they lie in


def noise_textures() -> dict[str, ByteTexture]:
    """What `noise.glsl` reads."""
    ripples, clouds = (ByteTexture(texels, repeat=True, mipmaps=False) for texels in _noise_texels())
    return {"rippleMap": ripples, "cloudMap": clouds}


@cache
def _noise_texels() -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """A ripple's slopes along x and y; and clouds, with the first of those slopes."""
    random = np.random.default_rng(7)
    kx, ky = np.meshgrid(*2 * [np.fft.fftfreq(_SIDE, 1 / _SIDE)])
    k = np.maximum(np.hypot(kx, ky), 0.1)

    def spectrum(power: float, lowest: float, highest: float) -> NDArray[np.complex128]:
        phases = np.exp(2j * np.pi * random.random(k.shape))
        return phases * k**-power * np.exp(-((lowest / k) ** 2) - (k / highest) ** 2)

    def field(coefficients: NDArray[np.complex128]) -> Floats:
        return np.fft.ifft2(coefficients).real

    ripples = spectrum(2.0, 5, 45) * (0.55 + (kx / k) ** 2)  # their crests mostly lie across the wind
    slopes = np.dstack([field(1j * kx * ripples), field(1j * ky * ripples)])
    slopes = np.clip(slopes / (3.2 * slopes[..., 0].std()), -1, 1)
    clouds = field(spectrum(1.65, 2.5, 90))
    channels = np.dstack([0.5 + clouds / (6 * clouds.std()), (128 + 127 * slopes) / 255]).clip(0, 1)
    return stacked_levels(channels[..., 1:]), stacked_levels(channels[..., :2])


def stacked_levels(tile: Floats) -> NDArray[np.uint8]:
    """The texture of a square tile with two channels, from 0 to 1."""
    stack = np.zeros((4 * _SIDE, _SIDE, 4), np.uint8)
    for level in range(_LEVELS):
        side = len(tile)
        halved = (tile[::2, ::2] + tile[::2, 1::2] + tile[1::2, ::2] + tile[1::2, 1::2]) / 4
        following = _doubled(halved) if level < _LEVELS - 1 else np.ones_like(tile) * tile.mean(axis=(0, 1))
        rows = np.arange(7 * side // 4, 7 * side // 2)
        stack[rows] = np.tile(as_bytes(np.dstack([tile, following])), (1, _SIDE // side, 1))[rows % side]
        tile = halved
    return stack


def _doubled(tile: Floats) -> Floats:
    for axis in (0, 1):
        tile = np.repeat(tile, 2, axis)
        tile += _FROM_NEIGHBOUR * (np.roll(tile, 1, axis) + np.roll(tile, -1, axis) - 2 * tile)
    return tile


def shaft_texels(time: float) -> Floats:
    """A row round the sun: its shafts' brightness from 0 to 1, from two drifting rings of cloud."""
    x, y = _round_the_sun()
    drift = _CLOUD_SPEED * time % 1
    bright = _soft_clouds(0.33 * x, 0.33 * y + 30 * drift) + _soft_clouds(0.21 * y - 40 * drift, 0.21 * x)
    rise = np.clip((bright - 0.85) / 0.6, 0, 1)
    return (rise * rise * (3 - 2 * rise))[None]


@cache
def _round_the_sun() -> Floats:
    """Each texel's unit vector. They are evenly spaced on a diamond, to spare the shader an arctangent."""
    turn = (np.arange(_SHAFT_TEXELS) + 0.5) / _SHAFT_TEXELS - 0.5
    x = 4 * np.abs(turn) - 1
    y = np.sign(turn) * (1 - np.abs(x))
    return np.array([x, y]) / np.hypot(x, y)


def _soft_clouds(x: Floats, y: Floats) -> Floats:
    """The clouds' second level, at places in tiles."""
    side, stack = _SIDE // 2, _noise_texels()[1][..., 0]
    column, row = side * (x % 1 + 1) - 0.5, side * (y % 1 + 2) - 0.5
    i, j = column.astype(int), row.astype(int)
    below, above = (
        stack[each, i] * (1 + i - column) + stack[each, (i + 1) % _SIDE] * (column - i) for each in (j, j + 1)
    )
    return (below + (above - below) * (row - j)) / 255


def ripple_uniforms(
    waves: Waves, view: View, time: float, exaggeration: float, unshrunk: float | None = None
) -> dict[str, Any]:
    """Where the tiles lie under the eye.

    The octaves of ripples grow finer as the eye nears the water. One fades in as another fades out. Waves
    that shrink with the view leave them in place, as `unshrunk` is the whole scene's longest wavelength.
    """
    x, y, z = view.eye
    height = max(2 * view.parallel_scale if view.parallel_scale else abs(z), 0.01 * waves.longest)
    longest, faster = unshrunk or waves.longest, 1.6 if unshrunk is None else 1.1
    largest = _LARGEST_TILE * longest
    first, blend = divmod(max(np.log(largest / (_TILE_FOR_HEIGHT * height)) / np.log(_TILE_RATIO), 0.0), 1)
    wind = np.arctan2(waves.leading[1], waves.leading[0])

    def tile(size: float, turn: float, tiles_a_second: float) -> tuple[float, ...]:
        """A turn and a scale as one complex number, then the eye's place in the tile."""
        to_tile = np.exp(-1j * (wind + turn)) / size
        at_eye = to_tile * complex(x, y) - tiles_a_second * time
        return to_tile.real, to_tile.imag, at_eye.real % 1, at_eye.imag % 1

    numbers = first + np.arange(4)
    sizes, gust = largest / _TILE_RATIO**numbers, _GUST_TILE * longest
    octaves = map(tile, sizes, 0.6 * np.sin(2.4 * numbers), 0.011 * faster**numbers)
    caustic = min(_CAUSTIC_TILE * exaggeration, largest)
    return {
        **{f"rippleTiles[{number}]": octave for number, octave in enumerate(octaves)},
        "rippleScales": 1 / sizes,
        "rippleLevels": -np.log2(sizes),
        "rippleWeights": (np.sqrt(1 - blend), 1, 1, np.sqrt(blend)),
        "gustTile": tile(gust, 0.4, 2e-4),
        "gustLevel": -np.log2(gust),
        "causticTiles[0]": tile(caustic, 0.0, 0.012),
        "causticTiles[1]": tile(0.83 * caustic, 2.0, 0.012),
        "cloudDrift": _CLOUD_SPEED * time % 1,
    }

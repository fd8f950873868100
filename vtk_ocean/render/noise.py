"""The one tileable texture behind ripples, gusts, clouds and caustics, and how it is laid."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vtk_ocean.geo.view import View
from vtk_ocean.model.waves import Waves
from vtk_ocean.render.textures import as_bytes
from vtk_ocean.support.arrays import Floats

_SIDE = 256
_LARGEST_TILE = 7.0  # wavelengths
_TILE_RATIO = 3.7  # from one octave of ripples to the next
_TILE_FOR_HEIGHT = 4.6  # the largest octave drawn is about this many heights of the eye
_GUST_TILE = 110.0  # wavelengths
_CAUSTIC_TILE = 250.0  # m, exaggerated like the depths that they lie in


@cache
def noise_texels() -> NDArray[np.uint8]:
    """Red and green are a ripple's slope, and alpha is clouds.

    Blue is half the slope's square, so that a mipmap still knows how rough the water was that it blurred.
    """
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
    return as_bytes(
        np.dstack(
            [(128 + 127 * slopes) / 255, np.sum(slopes**2, axis=-1) / 2, 0.5 + clouds / (6 * clouds.std())]
        )
    )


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

    octaves = [
        tile(largest / _TILE_RATIO**n, 0.6 * np.sin(2.4 * n), 0.011 * faster**n) for n in first + np.arange(4)
    ]
    caustic = min(_CAUSTIC_TILE * exaggeration, largest)
    return {
        **{f"rippleTiles[{number}]": octave for number, octave in enumerate(octaves)},
        "rippleWeights": (np.sqrt(1 - blend), 1, 1, np.sqrt(blend)),
        "gustTile": tile(_GUST_TILE * longest, 0.4, 2e-4),
        "causticTiles[0]": tile(caustic, 0.0, 0.012),
        "causticTiles[1]": tile(0.83 * caustic, 2.0, 0.012),
        "cloudDrift": 2e-4 * time % 1,
    }

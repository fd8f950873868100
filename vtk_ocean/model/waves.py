"""The four sine waves of the sea's surface. The shaders draw the same sum."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from vtk_ocean.settings.sea import WaveSettings
from vtk_ocean.support.arrays import Floats

GRAVITY = 9.80665  # m/s²

# A sea state as four waves, relative to the longest. No ratio is simple, so the pattern does not repeat.
_LENGTHS = np.array([1.0, 0.71, 0.47, 0.31])
_AMPLITUDES = np.array([1.0, 0.62, 0.37, 0.21])
_TURNS = np.array([0.0, 27.0, -34.0, 61.0])  # degrees
_START_PHASES = np.array([0.0, 1.7, 4.1, 2.6])  # so that the crests do not all meet at the origin
_WAVES_ACROSS_SCENE = 75
_FIRST_SHRINKING, _FADING = np.array([0.2, 0.45, 0.7, 0.95]), 0.2  # in steps of four times the size
_PERIOD_RATIO, _BEARINGS = 1.15, 16  # the lattice of periods and directions, for a sea that changes
# Whitecaps start just beyond the steepness of a fully developed sea, and cover this share at the steepest.
_BREAKING, _STEEPEST, _MOST_FOAM = 0.027, 0.06, 0.16
# The WMO's sea states: the greatest significant height in metres of each, from code 1.
_SEA_STATES = {
    0.1: "calm",
    0.5: "smooth",
    1.25: "slight",
    2.5: "moderate",
    4: "rough",
    6: "very rough",
    9: "high",
    14: "very high",
    np.inf: "phenomenal",
}


class SeaState(NamedTuple):
    height: float  # significant, m
    period: float  # s
    direction: float  # that the waves come from, in degrees clockwise from north

    @property
    def steepness(self) -> float:
        return self.height / deep_water_length(self.period)

    def overruled(self, settings: WaveSettings) -> "SeaState":
        """With the height, the period and the direction that some settings give, where they give one."""
        given = settings.wave_height, settings.wave_period, settings.wave_direction
        return SeaState(*(own if other is None else other for own, other in zip(self, given, strict=True)))

    def in_words(self) -> list[str]:
        code, name = next(
            (n, name) for n, (top, name) in enumerate(_SEA_STATES.items(), 1) if self.height <= top
        )
        waves = f"{self.height:.1f} m, {self.period:.1f} s, from {round(self.direction) % 360}°"
        return [f"Sea state {code if self.height else 0}: {name}", waves]


USUAL_SEA = SeaState(2.0, 7.0, 290.0)


@dataclass(frozen=True, eq=False)
class Waves:
    """`z = exaggeration * sum(amplitude * sin(wavenumber . xy - frequency * time + start))`, in the scene."""

    wavenumbers: Floats  # (4, 2), radians for each scene metre, pointing the way that the crests travel
    amplitudes: Floats  # m, before exaggeration
    frequencies: Floats  # radians for each second of playback
    exaggeration: float = 1.0
    scale: float = 1.0  # how many times their true size they are
    steepness: float = 0.0  # the significant height over the leading wave's length
    usual: Floats | None = None  # for a sea that changes, the leading wavenumber (2,) of its typical state

    @classmethod
    def of(
        cls,
        settings: WaveSettings,
        width: float,
        exaggeration: float = 1.0,
        jacobian: ArrayLike = ((1.0, 0.0), (0.0, 1.0)),
        state: SeaState = USUAL_SEA,
    ) -> Self:
        """The waves for a scene `width` metres wide, whose `jacobian` turns east and north into x and y.

        They have a sea `state`, as far as the settings leave that open.
        """
        height, period, direction = state.overruled(settings)
        lengths = np.array(settings.wavelengths or _LENGTHS * deep_water_length(period))
        amplitudes = np.array(settings.wave_amplitudes or _amplitudes(height))
        speeds = np.array(settings.wave_speeds or np.sqrt(GRAVITY * lengths / (2 * np.pi)))
        bearings = np.radians(settings.wave_directions or direction + _TURNS)
        wavenumbers = _wavenumbers(lengths, bearings, jacobian)

        scale = settings.wave_scale or 1.0
        if settings.wave_scale is None and settings.wavelengths is None:
            # Decoration: a default sea fits the scene, and others are longer or shorter in proportion.
            scale = max(width / _WAVES_ACROSS_SCENE / deep_water_length(USUAL_SEA.period), 0.2)
            # They stay as low as the true ones, or a vehicle some metres down would break the surface.
            exaggeration = min(exaggeration / scale, 1.0)
        steepness = float(4 * np.sqrt(np.sum(amplitudes**2) / 2) / lengths.max())
        frequencies = 2 * np.pi * speeds / lengths
        return cls(wavenumbers / scale, amplitudes * scale, frequencies, exaggeration, scale, steepness)

    def in_state(self, state: SeaState, jacobian: ArrayLike) -> Self:
        """The waves of another sea state, at the same scale. As that changes, no phase ever jumps.

        They are the nearest four on a lattice of periods and directions, and share the energy bilinearly.
        So a wave keeps its length, speed and phase, and gives up its place only when its amplitude is 0.
        """
        place = np.array([np.log(state.period) / np.log(_PERIOD_RATIO), state.direction * _BEARINGS / 360])
        parities = np.array([(0, 0), (1, 0), (0, 1), (1, 1)])
        corners = 2 * np.round((place - parities) / 2) + parities
        shares = np.prod(1 - np.abs(place - corners), axis=1)
        periods, bearings = _PERIOD_RATIO ** corners[:, 0], corners[:, 1] * 2 * np.pi / _BEARINGS
        return replace(
            self,
            wavenumbers=_wavenumbers(GRAVITY * periods**2 / (2 * np.pi), bearings, jacobian) / self.scale,
            amplitudes=self.scale * state.height * np.sqrt(shares / 8),
            frequencies=2 * np.pi / periods,
            steepness=state.steepness,
            usual=self.leading,
        )

    def shrunk(self, factor: float, exaggeration: float) -> Self:
        """The waves for a view of a part that is `factor` times smaller than the scene, of that exaggeration.

        No wave changes its length while it shows: each in turn fades out, and comes back four times shorter.
        """
        steps = np.log(factor) / np.log(4) - _FIRST_SHRINKING
        to_next = np.abs(steps - np.maximum(np.round(steps), 0))
        shorter = 4 ** np.floor(steps + 1)
        return replace(
            self,
            wavenumbers=self.wavenumbers * shorter[:, None],
            amplitudes=self.amplitudes / shorter * np.minimum(to_next / _FADING, 1),
            exaggeration=min(exaggeration * factor / self.scale, 1.0),
            scale=self.scale / factor,
            usual=self.leading * factor,
        )

    @property
    def leading(self) -> Floats:
        """The wavenumber by which the ripples are laid."""
        return self.wavenumbers[0] if self.usual is None else self.usual

    @property
    def whitecaps(self) -> float:
        """The share of the surface that is foam."""
        return _MOST_FOAM * float(np.clip((self.steepness - _BREAKING) / (_STEEPEST - _BREAKING), 0, 1))

    @property
    def longest(self) -> float:
        """The longest wavelength, in scene metres; of a sea that changes, the typical one."""
        wavenumbers = self.wavenumbers if self.usual is None else self.usual[None]
        return float(2 * np.pi / np.linalg.norm(wavenumbers, axis=1).min())

    @property
    def reach(self) -> float:
        """No crest is higher than this, and no trough deeper."""
        return float(self.amplitudes.sum() * self.exaggeration)

    def phases(self, x: ArrayLike, y: ArrayLike, time: float) -> Floats:
        """The angles (..., 4) of the waves at scene points, from 0 to 2 pi."""
        xy = np.stack(np.broadcast_arrays(np.asarray(x, float), np.asarray(y, float)), axis=-1)
        return (xy @ self.wavenumbers.T - self.frequencies * time + _START_PHASES) % (2 * np.pi)

    def heights(self, x: ArrayLike, y: ArrayLike, time: float) -> Floats:
        """The surface's z at scene points."""
        return np.sin(self.phases(x, y, time)) @ self.amplitudes * self.exaggeration

    def normals(self, x: ArrayLike, y: ArrayLike, time: float) -> Floats:
        """The surface's unit normals (..., 3) at scene points."""
        slopes = np.cos(self.phases(x, y, time)) * self.amplitudes * self.exaggeration @ self.wavenumbers
        normals = np.concatenate([-slopes, np.ones_like(slopes[..., :1])], axis=-1)
        return normals / np.linalg.norm(normals, axis=-1, keepdims=True)


def deep_water_length(period: float) -> float:
    """The length in metres of a wave of this period, where the water is deeper than half of that."""
    return GRAVITY * period**2 / (2 * np.pi)


def _wavenumbers(lengths: Floats, bearings: Floats, jacobian: ArrayLike) -> Floats:
    """Of waves that come from some bearings, in radians."""
    travel = -np.stack([np.sin(bearings), np.cos(bearings)], axis=1)
    return (2 * np.pi / lengths)[:, None] * travel @ np.linalg.inv(np.asarray(jacobian, float))


def _amplitudes(significant_height: float) -> Floats:
    """The significant height is four standard deviations of the surface, and a sine's variance is a² / 2."""
    return _AMPLITUDES * significant_height / (4 * np.sqrt(np.sum(_AMPLITUDES**2) / 2))

"""The waves, and the look of the sea and the seabed."""

from dataclasses import dataclass

from vtk_ocean.errors import SettingError
from vtk_ocean.settings.declare import Settings, setting
from vtk_ocean.settings.drape import DrapeSettings

Four = tuple[float, float, float, float]
MAX_ISOBATHS = 16  # listed ones, as in seabed.glsl


@dataclass(frozen=True, kw_only=True)
class WaveSettings(Settings):
    """Four sine waves: from a sea state (height, period, direction), or set one by one."""

    wave_height: float | None = setting(
        None,
        "Significant height of the waves. 0 is a flat sea. By default a wave model's or, with none, 2.",
        unit="m",
        at_least=0,
        at_most=50,
    )
    wave_period: float | None = setting(
        None,
        "Period of the longest wave, which sets its length. By default a wave model's or, with none, 7.",
        unit="s",
        at_least=0.5,
        at_most=60,
    )
    wave_direction: float | None = setting(
        None,
        "Where the waves come from, clockwise from north. By default a wave model's or, with none, 290.",
        unit="degrees",
        at_least=-360,
        at_most=360,
    )
    wave_scale: float | None = setting(
        None,
        "How many times their true size the waves are drawn. 1 is true size. By default the scene's width "
        "decides, and the waves are decoration; waves with given wavelengths are true size.",
        at_least=0.001,
        at_most=1e6,
    )
    wavelengths: Four | None = setting(
        None,
        "Length of each of the four waves. By default they follow from wave_period.",
        unit="m",
        at_least=0.01,
        at_most=1e7,
        advanced=True,
    )
    wave_amplitudes: Four | None = setting(
        None,
        "Amplitude of each of the four waves. By default they follow from wave_height.",
        unit="m",
        at_least=0,
        at_most=1e4,
        advanced=True,
    )
    wave_speeds: Four | None = setting(
        None,
        "Speed of each of the four waves' crests. By default that of its length in deep water.",
        unit="m/s",
        at_least=0,
        at_most=1e6,
        advanced=True,
    )
    wave_directions: Four | None = setting(
        None,
        "Where each of the four waves comes from. By default they spread about wave_direction.",
        unit="degrees",
        at_least=-360,
        at_most=360,
        advanced=True,
    )


@dataclass(frozen=True, kw_only=True)
class SeaSettings(WaveSettings):
    """The sea as it is drawn."""

    ripples: float = setting(1.0, "Strength of the ripples on the waves. 0 is none.", at_least=0, at_most=4)
    clarity: float = setting(
        1.0,
        "How far one sees under water, as a multiple of what suits the scene.",
        at_least=0.05,
        at_most=100,
    )
    sun_azimuth: float | None = setting(
        None,
        "Where the sun stands, clockwise from north. By default it is over the land, as seen from the sea.",
        unit="degrees",
        at_least=-360,
        at_most=360,
        advanced=True,
    )
    sun_elevation: float = setting(
        19.0, "Height of the sun above the horizon.", unit="degrees", at_least=2, at_most=90, advanced=True
    )


@dataclass(frozen=True, kw_only=True)
class SurfaceSettings(SeaSettings):
    """The sea, and the mesh that stands for it."""

    displace: bool = setting(
        False, "Output the waves as plain geometry. Otherwise the mesh is flat, and a shader moves it."
    )
    footprint: Four | None = setting(
        None,
        "With no seabed, the x0, x1, y0 and y1 that the mesh covers. By default 10 km about the origin.",
        unit="m",
        advanced=True,
    )
    resolution: int = setting(
        256, "Cells along the longer side of the mesh.", at_least=1, at_most=2048, advanced=True
    )


@dataclass(frozen=True, kw_only=True)
class SeabedSettings(DrapeSettings):
    """The seabed and the land as they are drawn."""

    isobaths: bool = setting(False, "Draw lines of equal depth.")
    isobath_interval: float | None = setting(
        None,
        "Depth between isobaths; giving it draws them. By default a round step that suits the depths.",
        unit="m",
        at_least=0.01,
        at_most=10_000,
    )
    isobath_depths: tuple[float, ...] | None = setting(
        None, "Draw isobaths at these depths, with labels.", unit="m", above=0, at_most=12_000, unset="none"
    )
    cmap: str | None = setting(
        None,
        "The seabed's colours from shallow to deep: a map of cmocean or matplotlib, such as deep or Blues. "
        "By default, those of clear water over sand.",
    )
    depth_range: tuple[float, float] | None = setting(
        None,
        "The depths between which the seabed's colours are spread evenly. By default they suit the data.",
        unit="m",
        at_least=0,
        at_most=12_000,
    )
    shadows: bool | None = setting(
        None, "Let the relief cast shadows. Unset, it does in scenic perspective views."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(depths := self.isobath_depths or ()) > MAX_ISOBATHS:
            raise SettingError(f"`isobath_depths` takes at most {MAX_ISOBATHS} values, not {len(depths)}.")
        if self.depth_range is not None and not self.depth_range[0] < self.depth_range[1]:
            raise SettingError(
                f"`depth_range` must be the shallow depth, then the deep, not {self.depth_range}."
            )

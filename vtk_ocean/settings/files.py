"""What can be said about input files. Each setting settles one thing that a file may leave open."""

from dataclasses import dataclass
from typing import Literal

from vtk_ocean.settings.declare import Settings, setting


@dataclass(frozen=True, kw_only=True)
class RegionSettings(Settings):
    region: tuple[float, float, float, float] | None = setting(
        None,
        "Read only this window: west, east, south, north. It may cross the date line. By default, all.",
        unit="degrees",
    )


@dataclass(frozen=True, kw_only=True)
class BathymetrySettings(RegionSettings):
    variable: str | None = setting(
        None, "The variable or band that holds the seabed. By default it is recognised.", advanced=True
    )
    positive: Literal["up", "down"] | None = setting(
        None,
        "Whether the seabed is stored as heights (up) or depths (down). By default the file's attributes "
        "and values decide.",
        advanced=True,
    )
    units: str | None = setting(
        None,
        "The unit of the seabed's values, such as m, ft or fathom. By default, the file's.",
        advanced=True,
    )
    vertical_offset: float = setting(
        0.0,
        "Added to every height, to bring the file's datum to the water's surface.",
        unit="m",
        at_least=-12_000,
        at_most=12_000,
        advanced=True,
    )
    dry_land: bool = setting(
        True,
        "Tell dry land from sea where it is not above sea level. Off, all of that is sea.",
        advanced=True,
    )
    crs: str | None = setting(
        None,
        "The scene's CRS, such as EPSG:3413. Bathymetry that states no CRS is taken to be in it, and any "
        "other is regridded to it. By default, the bathymetry's own.",
        advanced=True,
    )
    source_crs: str | None = setting(
        None,
        "The CRS of the bathymetry's x and y, whatever the file says; 'none' for local metres. By default, "
        "the file's.",
        advanced=True,
    )
    cell_size: float | None = setting(
        None,
        "The side of the cells in which soundings are gridded. By default a lattice is read as it is, and "
        "scattered points get a size that suits their spacing.",
        unit="m",
        at_least=0.001,
        at_most=1_000_000,
        advanced=True,
    )
    per_file: tuple[str, ...] | None = setting(
        None,
        "Settings for some of several seabeds, each as FILE:SETTING=VALUE, such as "
        "survey.tif:vertical_offset=-1.2. FILE may be a pattern. SETTING is vertical_offset, positive, "
        "units, variable, source_crs or cell_size.",
        advanced=True,
    )
    memory: float = setting(
        2.0,
        "The memory budget. A seabed too large for it is streamed round the camera.",
        unit="GB",
        at_least=0.001,
        at_most=1024,
        advanced=True,
    )


@dataclass(frozen=True, kw_only=True)
class CurrentsSettings(RegionSettings):
    current_variables: tuple[str, str] | None = setting(
        None,
        "The two variables that hold the current: u and v, or speed and direction. By default they are "
        "recognised.",
        advanced=True,
    )
    current_components: Literal["east-north", "grid", "speed-to", "speed-from"] | None = setting(
        None,
        "What those two are: true east and north, along the grid's axes, or a speed and the bearing that the "
        "water flows to or from. By default the file's attributes and grid decide.",
        advanced=True,
    )
    current_units: str | None = setting(
        None, "The unit of the current, such as m/s, cm/s or knots. By default, the file's.", advanced=True
    )
    current_crs: str | None = setting(
        None,
        "The CRS of the currents' x and y, whatever the file says; 'none' for local metres. By default, the "
        "file's.",
        advanced=True,
    )


@dataclass(frozen=True, kw_only=True)
class FileSettings(CurrentsSettings, BathymetrySettings):
    """For any mix of bathymetry and current files."""


@dataclass(frozen=True, kw_only=True)
class BathymetryReaderSettings(BathymetrySettings):
    exaggeration: float | None = setting(
        1.0,
        "How many times taller the scene is drawn than it is. None chooses from the data.",
        above=0,
        at_most=100_000,
    )


@dataclass(frozen=True, kw_only=True)
class ProbeSettings(Settings):
    depth: float | None = setting(
        None, "Below the surface. By default, the top level.", unit="m", at_least=0, at_most=12_000
    )
    time: str | None = setting(
        None, "An ISO date in UTC, or seconds from the first step, which is the default."
    )
    hold: bool = setting(False, "At a time that has no data, use the nearest step.")

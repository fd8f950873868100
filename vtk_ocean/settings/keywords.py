"""The settings as keywords and as properties, for editors and mypy. `docs/write_settings.py` writes this."""

from collections.abc import Sequence
from datetime import date
from os import PathLike
from typing import Literal, TypedDict


class RegionKeywords(TypedDict, total=False):
    region: Sequence[float] | None


class BathymetryKeywords(RegionKeywords, total=False):
    variable: str | None
    positive: Literal["up", "down"] | None
    units: str | None
    vertical_offset: float
    dry_land: bool
    crs: str | None
    source_crs: str | None
    cell_size: float | None
    per_file: str | Sequence[str] | None
    memory: float


class BathymetryReaderKeywords(BathymetryKeywords, total=False):
    exaggeration: float | None


class CurrentsKeywords(RegionKeywords, total=False):
    current_variables: Sequence[str] | None
    current_components: Literal["east-north", "grid", "speed-to", "speed-from"] | None
    current_units: str | None
    current_crs: str | None


class AccuracyKeywords(TypedDict, total=False):
    max_error: float | None
    max_triangles: int | None
    keep_coastline: bool | None
    shoal_safe: bool


class DetailKeywords(AccuracyKeywords, total=False):
    pixel_error: float


class MeshKeywords(AccuracyKeywords, total=False):
    thin: bool


class TerrainKeywords(MeshKeywords, DetailKeywords, total=False):
    pass


class CameraKeywords(TypedDict, total=False):
    look_at: float | Sequence[float] | None
    heading: float | None
    tilt: float | None
    distance: float | None
    orbit: float | None
    tour: str | PathLike[str] | None


class FigureKeywords(TypedDict, total=False):
    style: Literal["scenic", "paper"]
    title: str | None
    graticule: Literal["off", "ticks", "lines"] | None
    legends: Literal["auto", "sides", "left", "right", "top", "bottom"]
    text_size: float


class DrapeKeywords(TypedDict, total=False):
    drape: str | PathLike[str] | None
    drape_on: Literal["all", "seabed", "land"]
    drape_opacity: float
    drape_band: int | None
    drape_cmap: str | None
    drape_range: Sequence[float] | None
    drape_crs: str | None


class SeabedKeywords(DrapeKeywords, total=False):
    isobaths: bool
    isobath_interval: float | None
    isobath_depths: float | Sequence[float] | None
    cmap: str | None
    depth_range: Sequence[float] | None
    shadows: bool | None


class WaveKeywords(TypedDict, total=False):
    wave_height: float | None
    wave_period: float | None
    wave_direction: float | None
    wave_scale: float | None
    wavelengths: Sequence[float] | None
    wave_amplitudes: Sequence[float] | None
    wave_speeds: Sequence[float] | None
    wave_directions: Sequence[float] | None


class SeaKeywords(WaveKeywords, total=False):
    ripples: float
    clarity: float
    sun_azimuth: float | None
    sun_elevation: float


class SurfaceKeywords(SeaKeywords, total=False):
    displace: bool
    footprint: Sequence[float] | None
    resolution: int


class ArrowKeywords(TypedDict, total=False):
    depth: float | Sequence[float] | None
    above_bed: float | None
    arrow_style: Literal["moving", "still", "trails"]
    arrow_count: int | None
    arrow_size: float
    arrow_cmap: str | None
    key_speed: float | None
    arrow_pace: float
    speed_unit: Literal["m/s", "cm/s", "knots"]
    speed_edges: float | Sequence[float] | None
    speed_classes: Literal["auto", "s111"]
    seed: int


class GlyphKeywords(ArrowKeywords, total=False):
    vectors: str | None


class ParticleKeywords(TypedDict, total=False):
    count: int | None
    radius: float
    line: bool
    diffusivity: float
    seed: int
    keep_depth: bool
    hold: bool


class DriftKeywords(ParticleKeywords, total=False):
    step: float
    every: float


class ReleaseKeywords(DriftKeywords, total=False):
    depth: float | None
    start: str | float | date | None


class ParticleDriftKeywords(ReleaseKeywords, total=False):
    points: float | Sequence[float] | None
    duration: float
    vectors: str | None
    memory: float


class VehicleKeywords(TypedDict, total=False):
    clearance: float
    max_pitch: float
    speed: float


class RouteKeywords(VehicleKeywords, total=False):
    turn_radius: float
    max_miss: float
    min_depth: float
    max_depth: float | None
    start: str | float | date | None
    detour: bool
    hold: bool
    fastest: bool
    default_altitude: float


class SurveyKeywords(TypedDict, total=False):
    spacing: float | None
    altitude: float | None
    line_heading: float | None


class PathKeywords(SurveyKeywords, RouteKeywords, total=False):
    waypoints: str | PathLike[str] | None
    area: str | PathLike[str] | None


class VehicleLookKeywords(TypedDict, total=False):
    vehicle_size: float | None


class RideKeywords(TypedDict, total=False):
    ride: str | None
    platform: Literal["auv", "glider", "float"] | None
    sensor: str | None


class FlightKeywords(RideKeywords, VehicleKeywords, VehicleLookKeywords, total=False):
    camera_mode: Literal["outside", "inside"]


class TrackReaderKeywords(TypedDict, total=False):
    time_origin: str | None
    exaggeration: float | None


class TrackKeywords(TypedDict, total=False):
    color_by: str | None
    track_cmap: str | None
    track_clim: Sequence[float] | None
    track_width: float
    curtain: bool
    grow: bool


class FieldChoiceKeywords(TypedDict, total=False):
    field: str | None


class FieldKeywords(FieldChoiceKeywords, total=False):
    field_cmap: str | None
    clim: Sequence[float] | None


class SliceKeywords(FieldKeywords, total=False):
    slice: float | Sequence[float] | None
    slice_above_bed: float | None


class SectionLineKeywords(TypedDict, total=False):
    section: float | Sequence[float] | None
    section_on_route: bool


class SectionKeywords(SectionLineKeywords, FieldKeywords, total=False):
    pass


class IsosurfaceLookKeywords(TypedDict, total=False):
    isosurface: float | Sequence[float] | None
    isosurface_by: str | None
    isosurface_cmap: str | None
    isosurface_clim: Sequence[float] | None


class IsosurfaceKeywords(IsosurfaceLookKeywords, FieldChoiceKeywords, total=False):
    pass


class RegionProperties:
    region: Sequence[float] | None


class BathymetryProperties(RegionProperties):
    variable: str | None
    positive: Literal["up", "down"] | None
    units: str | None
    vertical_offset: float
    dry_land: bool
    crs: str | None
    source_crs: str | None
    cell_size: float | None
    per_file: str | Sequence[str] | None
    memory: float


class BathymetryReaderProperties(BathymetryProperties):
    exaggeration: float | None


class CurrentsProperties(RegionProperties):
    current_variables: Sequence[str] | None
    current_components: Literal["east-north", "grid", "speed-to", "speed-from"] | None
    current_units: str | None
    current_crs: str | None


class AccuracyProperties:
    max_error: float | None
    max_triangles: int | None
    keep_coastline: bool | None
    shoal_safe: bool


class DetailProperties(AccuracyProperties):
    pixel_error: float


class MeshProperties(AccuracyProperties):
    thin: bool


class TerrainProperties(MeshProperties, DetailProperties):
    pass


class CameraProperties:
    look_at: float | Sequence[float] | None
    heading: float | None
    tilt: float | None
    distance: float | None
    orbit: float | None
    tour: str | PathLike[str] | None


class FigureProperties:
    style: Literal["scenic", "paper"]
    title: str | None
    graticule: Literal["off", "ticks", "lines"] | None
    legends: Literal["auto", "sides", "left", "right", "top", "bottom"]
    text_size: float


class DrapeProperties:
    drape: str | PathLike[str] | None
    drape_on: Literal["all", "seabed", "land"]
    drape_opacity: float
    drape_band: int | None
    drape_cmap: str | None
    drape_range: Sequence[float] | None
    drape_crs: str | None


class SeabedProperties(DrapeProperties):
    isobaths: bool
    isobath_interval: float | None
    isobath_depths: float | Sequence[float] | None
    cmap: str | None
    depth_range: Sequence[float] | None
    shadows: bool | None


class WaveProperties:
    wave_height: float | None
    wave_period: float | None
    wave_direction: float | None
    wave_scale: float | None
    wavelengths: Sequence[float] | None
    wave_amplitudes: Sequence[float] | None
    wave_speeds: Sequence[float] | None
    wave_directions: Sequence[float] | None


class SeaProperties(WaveProperties):
    ripples: float
    clarity: float
    sun_azimuth: float | None
    sun_elevation: float


class SurfaceProperties(SeaProperties):
    displace: bool
    footprint: Sequence[float] | None
    resolution: int


class ArrowProperties:
    depth: float | Sequence[float] | None
    above_bed: float | None
    arrow_style: Literal["moving", "still", "trails"]
    arrow_count: int | None
    arrow_size: float
    arrow_cmap: str | None
    key_speed: float | None
    arrow_pace: float
    speed_unit: Literal["m/s", "cm/s", "knots"]
    speed_edges: float | Sequence[float] | None
    speed_classes: Literal["auto", "s111"]
    seed: int


class GlyphProperties(ArrowProperties):
    vectors: str | None


class ParticleProperties:
    count: int | None
    radius: float
    line: bool
    diffusivity: float
    seed: int
    keep_depth: bool
    hold: bool


class DriftProperties(ParticleProperties):
    step: float
    every: float


class ReleaseProperties(DriftProperties):
    depth: float | None
    start: str | float | date | None


class ParticleDriftProperties(ReleaseProperties):
    points: float | Sequence[float] | None
    duration: float
    vectors: str | None
    memory: float


class VehicleProperties:
    clearance: float
    max_pitch: float
    speed: float


class RouteProperties(VehicleProperties):
    turn_radius: float
    max_miss: float
    min_depth: float
    max_depth: float | None
    start: str | float | date | None
    detour: bool
    hold: bool
    fastest: bool
    default_altitude: float


class SurveyProperties:
    spacing: float | None
    altitude: float | None
    line_heading: float | None


class PathProperties(SurveyProperties, RouteProperties):
    waypoints: str | PathLike[str] | None
    area: str | PathLike[str] | None


class VehicleLookProperties:
    vehicle_size: float | None


class RideProperties:
    ride: str | None
    platform: Literal["auv", "glider", "float"] | None
    sensor: str | None


class FlightProperties(RideProperties, VehicleProperties, VehicleLookProperties):
    camera_mode: Literal["outside", "inside"]


class TrackReaderProperties:
    time_origin: str | None
    exaggeration: float | None


class TrackProperties:
    color_by: str | None
    track_cmap: str | None
    track_clim: Sequence[float] | None
    track_width: float
    curtain: bool
    grow: bool


class FieldChoiceProperties:
    field: str | None


class FieldProperties(FieldChoiceProperties):
    field_cmap: str | None
    clim: Sequence[float] | None


class SliceProperties(FieldProperties):
    slice: float | Sequence[float] | None
    slice_above_bed: float | None


class SectionLineProperties:
    section: float | Sequence[float] | None
    section_on_route: bool


class SectionProperties(SectionLineProperties, FieldProperties):
    pass


class IsosurfaceLookProperties:
    isosurface: float | Sequence[float] | None
    isosurface_by: str | None
    isosurface_cmap: str | None
    isosurface_clim: Sequence[float] | None


class IsosurfaceProperties(IsosurfaceLookProperties, FieldChoiceProperties):
    pass

"""The vehicle's head-up display (HUD): one low strip, with a depth profile and the readings beside it."""

from functools import lru_cache

import numpy as np

from vtk_ocean.model.track import MAGNETIC
from vtk_ocean.render.overlays.canvas import FAINT_INK, INK, MARGIN, PADDING, SMALL_TEXT
from vtk_ocean.render.overlays.dive import SMALL_PICTURE
from vtk_ocean.render.overlays.overlay import OverlayLayer
from vtk_ocean.support.arrays import Floats
from vtk_ocean.tracks.columns import label_of, symbol_of
from vtk_ocean.vehicle.flight import Flight
from vtk_ocean.vehicle.replay import Replay

ROUTE_COLOUR = (1.0, 0.93, 0.72)
SEABED_COLOUR = (0.55, 0.68, 0.78, 0.4)
HEIGHT, PROFILE_HEIGHT = 38.0, 26.0  # points
_PROFILE_SHARE, _NARROWEST_PROFILE = 0.2, 60.0  # of the picture's width, and in points
_SCALE_PANEL = 210.0  # points: the corner that the scale bar takes
_STRIPS = 60
_LONGEST_UNIT = 14  # characters
# The widths of the readings, in points.
_COLUMNS = {"Depth": 60.0, "Altitude": 62.0, "Heading": 62.0, "Speed": 70.0, "Time": 74.0, "Vertical": 54.0}
HUD_TOP = MARGIN + HEIGHT
HUD_PITCH = HEIGHT + 4  # from one display to another that stands on it


class Hud:
    def __init__(self, overlay: OverlayLayer) -> None:
        self._overlay = overlay

    def draw(self, flight: Flight, time: float, rise: float) -> None:
        overlay, readings, bottom = self._overlay, _in_words(flight, time), MARGIN + rise
        if is_alone := overlay.figure.is_small_dive:
            readings["Vertical"] = f"×{flight.exaggeration:.4g}"
        unit = flight.track.units[flight.sensor.name] if flight.sensor is not None else ""
        # The widths must not follow the values, or the strip would shake.
        widths = [_COLUMNS.get(label) or self._sensor_width(label, unit) for label in readings]
        profile = _PROFILE_SHARE * overlay.width if overlay.width > SMALL_PICTURE else _NARROWEST_PROFILE
        width = profile + sum(widths) + 2 * PADDING
        left = min(
            max((overlay.width - width) / 2, 0 if is_alone else _SCALE_PANEL), overlay.width - width - MARGIN
        )
        overlay.panel(left, bottom, width, HEIGHT)
        self._profile(flight, time, left + PADDING, bottom + (HEIGHT - PROFILE_HEIGHT) / 2, profile)
        middles = left + profile + 1.5 * PADDING + np.cumsum(widths) - np.divide(widths, 2)
        for x, (label, value) in zip(middles.tolist(), readings.items(), strict=True):
            overlay.text(label, x, bottom + HEIGHT - 11, align="centre", size=SMALL_TEXT, colour=FAINT_INK)
            overlay.text(value, x, bottom + 11, align="centre", size=SMALL_TEXT, bold=True)

    def _sensor_width(self, label: str, unit: str) -> float:
        widest = f"-8.888 {symbol_of(unit)[:_LONGEST_UNIT]}"
        return 8 + max(self._overlay.text_width(text, SMALL_TEXT, True) for text in (label, widest))

    def _profile(self, flight: Flight, time: float, left: float, bottom: float, width: float) -> None:
        least, greatest, seabed = _strips(flight)
        top = min(least.min(), 0.0)
        reach = max(np.fmin(np.fmax(greatest, seabed), 3 * greatest.max()).max() - top, 1e-6)
        scale, x = PROFILE_HEIGHT / (1.1 * reach), left + np.linspace(0, width, _STRIPS + 1)
        surface = bottom + PROFILE_HEIGHT + top * scale
        self._overlay.bars(x, bottom, np.fmax(surface - seabed * scale, bottom), SEABED_COLOUR)
        self._overlay.bars(x, surface - greatest * scale - 0.7, surface - least * scale + 0.7, ROUTE_COLOUR)
        now, along = flight.readings(time), _along(flight)
        share = np.interp(time - flight.departure, flight.track.time, along)
        around = np.linspace(0, 2 * np.pi, 12, endpoint=False)
        ring, here = (
            np.column_stack([np.cos(around), np.sin(around)]),
            (left + share * width, surface - now.depth * scale),
        )
        self._overlay.polygon(here + 4.2 * ring, (0.03, 0.08, 0.15))
        self._overlay.polygon(here + 3.0 * ring, INK)


@lru_cache(maxsize=1)
def _along(flight: Flight) -> Floats:
    """Each row's place in the profile, from 0 to 1: by time in a log, and by distance in a plan."""
    along = flight.track.time if isinstance(flight, Replay) else flight.track.distance
    return (along - along[0]) / (along[-1] - along[0])


@lru_cache(maxsize=1)
def _strips(flight: Flight) -> tuple[Floats, Floats, Floats]:
    """Each strip's least and greatest depth, so that a dense sawtooth is a band; and the seabed's."""
    along, depth, edges = _along(flight), flight.track.depth, np.linspace(0, 1, _STRIPS + 1)
    at_edges, strip = np.interp(edges, along, depth), np.minimum((along * _STRIPS).astype(int), _STRIPS - 1)
    least, greatest = np.minimum(at_edges[:-1], at_edges[1:]), np.maximum(at_edges[:-1], at_edges[1:])
    np.minimum.at(least, strip, depth)
    np.maximum.at(greatest, strip, depth)
    times = flight.departure + np.interp((edges[:-1] + edges[1:]) / 2, along, flight.track.time)
    return least, greatest, np.array([now.depth + now.altitude for now in map(flight.readings, times)])


def _in_words(flight: Flight, time: float) -> dict[str, str]:
    now, track = flight.readings(time), flight.track
    minutes, seconds = divmod(round(now.elapsed), 60)
    days, hours = divmod(minutes // 60, 24)
    north = " M" if track.units.get("heading_deg") == MAGNETIC else ""
    words = {
        "Depth": _metres(now.depth),
        "Altitude": _metres(now.altitude),
        "Heading": "–" if np.isnan(now.heading) else f"{round(now.heading) % 360:03}°{north}",
        "Speed": "–" if np.isnan(now.speed) else f"{now.speed:.{2 if now.speed < 0.95 else 1}f} m/s",
        "Time": f"{days} d {hours:02} h" if days > 3 else f"{minutes // 60}:{minutes % 60:02}:{seconds:02}",
    }
    if isinstance(flight, Replay):
        if "heading_deg" not in track:
            del words["Heading"]
        if flight.dem is None and "altitude_m" not in track:
            del words["Altitude"]
    if flight.sensor is not None and (label := label_of(flight.sensor.name)[:24]) not in words:
        value, unit = flight.sensor.at(time - flight.departure), symbol_of(track.units[flight.sensor.name])
        words[label] = "–" if np.isnan(value) else f"{value:z.4g} {unit[:_LONGEST_UNIT]}".strip()
    return words


def _metres(value: float) -> str:
    return "–" if np.isnan(value) else f"{value:z.{0 if abs(value) >= 100 else 1}f} m"

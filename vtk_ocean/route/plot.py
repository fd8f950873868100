"""A route on paper: a map, a depth profile, and the current along the track."""

import math
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke

from vtk_ocean.geo.frame import wrap_longitude
from vtk_ocean.geo.timeline import duration_in_words
from vtk_ocean.model.dem import Dem, DemSource
from vtk_ocean.route.formats.records import NOTICE
from vtk_ocean.route.report import saving
from vtk_ocean.route.route import Route
from vtk_ocean.route.seabed_profile import read_window
from vtk_ocean.support.arrays import Floats

SUFFIXES = (".png", ".pdf", ".svg")
FLOWN, ASKED, SEABED, LAND = "#e8590c", "#1c2b3a", "#b9a88a", "#d9d0bb"
_MAP_SAMPLES = 600  # across
_MOST_LABELS = 40
_RIM = [withStroke(linewidth=2.2, foreground=ASKED)]  # so that a white line shows on shallows too


def route_figure(route: Route, dem: DemSource) -> Figure:
    figure = Figure(figsize=(14, 6.5), dpi=120, layout="constrained")
    panels = figure.subplot_mosaic("MP;MP;MC", width_ratios=[1, 1.45])
    _map(panels["M"], route, dem)
    _profile(panels["P"], route)
    _current(panels["C"], route)
    panels["C"].sharex(panels["P"])
    title = (
        f"{route.length / 1000:,.2f} km in {duration_in_words(route.duration)}, "
        f"least clearance {route.least_clearance:.1f} m, steepest pitch {route.steepest_pitch:.1f}°"
    )
    if route.settings.fastest:
        title += f"\nTime saved: {saving(route)}"
    if (survey := route.coverage) is not None:
        title += f"\n{survey.lines} lines, {survey.spacing:g} m apart, cover {survey.share:.1%} of the area"
    figure.suptitle(title, fontweight="bold")
    note = f"Vertical datum: {route.datum or 'not stated'}. {NOTICE}"
    figure.supxlabel(note, fontsize="small", color="0.35", parse_math=False)
    return figure


def profile_figure(route: Route) -> Figure:
    """The depths and the current along it, with no map."""
    figure = Figure(figsize=(5.8, 4.4), layout="constrained")
    above, below = figure.subplots(2, sharex=True, height_ratios=[2, 1])
    _profile(above, route)
    _current(below, route)
    below.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3, fontsize="small", frameon=False)
    return figure


def _map(axes: Axes, route: Route, dem: DemSource) -> None:
    """In longitude and latitude, with north up, whatever the scene's own map."""
    on_earth = route.frame.crs is not None

    def unwrapped(lon: Any) -> Floats:
        return wrap_longitude(lon, route.track.lon[0]) if on_earth else np.asarray(lon)

    lon, lat = unwrapped(route.track.lon), route.track.lat
    keys = (
        unwrapped([point.lon for point in route.waypoints]),
        np.array([point.lat for point in route.waypoints]),
    )
    squeeze = max(math.cos(math.radians(lat.mean())), 0.02) if on_earth else 1.0
    half = 0.62 * max(np.ptp(np.r_[lon, keys[0]]) * squeeze, np.ptp(np.r_[lat, keys[1]]))
    x = (lon.min() + lon.max()) / 2 + np.linspace(-half, half, _MAP_SAMPLES) / squeeze
    y = (lat.min() + lat.max()) / 2 + np.linspace(-half, half, _MAP_SAMPLES)
    _seabed(axes, x, y, _heights(dem, *np.meshgrid(x, y)))
    if route.coverage is None:
        axes.plot(*keys, "--o", color="white", linewidth=0.9, markersize=5, markeredgecolor=ASKED)
        _number(axes, route, *keys)
    else:
        for ring in route.coverage.outline:
            axes.fill(
                unwrapped(ring[:, 0]),
                ring[:, 1],
                facecolor="none",
                edgecolor="white",
                path_effects=_RIM,
                zorder=3,
            )
    if route.direct is not None:
        direct = route.direct.track
        axes.plot(
            unwrapped(direct.lon), direct.lat, color="white", linewidth=1.1, path_effects=_RIM, label="Direct"
        )
    axes.plot(lon, lat, color=FLOWN, linewidth=2.2 if route.coverage is None else 1, label="Fastest")
    if route.direct is not None:
        axes.legend(loc="lower left", fontsize="small")
    axes.set(xlim=x[[0, -1]], ylim=y[[0, -1]], aspect=1 / squeeze)
    axes.set(xlabel="Longitude" if on_earth else "x (m)", ylabel="Latitude" if on_earth else "y (m)")
    axes.ticklabel_format(useOffset=False)
    axes.locator_params(nbins=5)


def _heights(dem: DemSource, lon: Floats, lat: Floats) -> Floats:
    """Heights on a mesh of places. A grid much finer than the map is read by every few rows."""
    column, row = dem.to_index(*dem.frame.to_scene(lon, lat))
    if period := dem.columns_round_the_world:
        column = np.unwrap(column, period=period)
    stride = max(1, int((np.nanmax(row) - np.nanmin(row)) / _MAP_SAMPLES))
    columns = range(math.floor(np.nanmin(column)), math.ceil(np.nanmax(column)) + 1 + stride)
    rows = range(math.floor(np.nanmin(row)), math.ceil(np.nanmax(row)) + 1 + stride)
    strip = stride * max(1, 64 // stride)
    strips = (read_window(dem, rows[first : first + strip], columns) for first in range(0, len(rows), strip))
    heights = np.vstack([part[::stride, ::stride].copy() for part in strips])
    return Dem(heights, (columns.start, rows.start), (stride, stride)).height_at(column, row)


def _seabed(axes: Axes, x: Floats, y: Floats, heights: Floats) -> None:
    colours = ListedColormap(colormaps["Blues"](np.linspace(0.12, 1, 256))).with_extremes(
        under=LAND, bad="0.85"
    )
    extent = x[0], x[-1], y[0], y[-1]
    shallowest = np.floor(0.99 * np.fmax(-np.fmax.reduce(heights, axis=None), 0))  # any less is land
    image = axes.imshow(-heights, cmap=colours, vmin=shallowest, origin="lower", extent=extent)
    axes.contour(x, y, np.ma.masked_where(~(heights < 0), -heights), 8, colors="k", linewidths=0.3, alpha=0.4)
    bar = axes.figure.colorbar(image, ax=axes, label="Seabed depth (m)", shrink=0.7)
    bar.ax.invert_yaxis()


def _profile(axes: Axes, route: Route) -> None:
    track, km = route.track, route.track.distance / 1000
    rows = [point.row for point in route.key_points]
    deepest = np.nanmax([track.seabed_depth, track.depth]) * 1.08 + 1
    axes.fill_between(km, track.seabed_depth, deepest, color=SEABED, label="Seabed")
    axes.plot(km, track.depth, color=FLOWN, linewidth=2.2, label="Flown")
    axes.plot(km, track.asked_depth, "--", color=ASKED, linewidth=0.9, label="Asked")
    asked = np.array([point.asked_depth for point in route.key_points])
    if route.coverage is None:
        axes.plot(km[rows], asked, "o", color="white", markersize=5, markeredgecolor=ASKED, clip_on=True)
        _number(axes, route, km[rows], asked)
    axes.set(xlim=(0, km[-1]), ylim=(deepest, 0), ylabel="Depth (m)", facecolor="#eef6fb")
    axes.tick_params(labelbottom=False)
    axes.legend(loc="lower left", ncols=3, fontsize="small")


def _current(axes: Axes, route: Route) -> None:
    track, km = route.track, route.track.distance / 1000
    east, north = track.current_east, track.current_north
    course = np.radians(track.course)
    axes.axhline(0, color="0.6", linewidth=0.6)
    axes.plot(km, track.ground_speed, color=FLOWN, label="Ground speed")
    axes.plot(km, east * np.sin(course) + north * np.cos(course), color="#1971c2", label="Current along")
    axes.plot(
        km, east * np.cos(course) - north * np.sin(course), color="#2f9e44", label="Current to starboard"
    )
    if np.isnan(east).any():
        axes.fill_between(
            km,
            0,
            1,
            np.isnan(east),
            color="0.9",
            label="No current data",
            transform=axes.get_xaxis_transform(),
        )
    axes.set(xlabel="Distance along the track (km)", ylabel="m/s")
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=5, fontsize="small", frameon=False)


def _number(axes: Axes, route: Route, x: Floats, y: Floats) -> None:
    card = {"boxstyle": "round,pad=0.15", "facecolor": "white", "linewidth": 0, "alpha": 0.8}
    for index in range(0, len(x), math.ceil(len(x) / _MOST_LABELS)):
        label = f"{index + 1} {route.waypoints[index].name[:20]}".strip()
        place = float(x[index]), float(y[index])
        axes.annotate(label, place, (5, 6), textcoords="offset points", size=8, bbox=card, parse_math=False)

"""A section on paper: filled and labelled contours, the seabed's silhouette, and a small map of the line."""

from string import ascii_uppercase
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, to_rgb
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from matplotlib.ticker import FuncFormatter

from vtk_ocean.geo.frame import wrap_longitude
from vtk_ocean.model.colour_maps import colour_bar, colour_map, suited_map
from vtk_ocean.model.legend import ColourBar, colours_at, round_step
from vtk_ocean.sampling.sections.files import planes_of
from vtk_ocean.sampling.sections.table import SectionTable
from vtk_ocean.settings.water import SectionFigureSettings
from vtk_ocean.support.arrays import Floats

_SEABED, _LAND, _LINE = "#55504a", "#d9d0bb", "#d9301e"
_MOST_BANDS, _MOST_CONTOURS, _MOST_LETTERS = 40, 10, 8
_MOST_LABELS = 60
_LABEL_ROOM = 0.06, 0.09  # shares of the width and the height, between two labels
_MAP_SAMPLES = 240
_HALO = [withStroke(linewidth=2, foreground="white")]


def section_figure(section: SectionTable, look: SectionFigureSettings) -> Figure:
    planes, foot = planes_of(section), look.to_depth or section.depth[-1]
    shown = slice(max(np.searchsorted(section.depth, foot) + 1, 2))
    name = planes[0].name if len(planes) > 1 else f"{section.name} {section.label}"
    bar = colour_bar(
        name, "", [plane.values[shown] for plane in planes], look.cmap or suited_map(name), look.clim
    )

    figure = Figure(figsize=(10, 1.4 + 2.7 * len(planes)), layout="constrained")
    grid = figure.add_gridspec(len(planes), 2, width_ratios=[4.2, 1])
    panels = [figure.add_subplot(grid[row, 0]) for row in range(len(planes))]
    unit, metres = ("km", 1000) if section.distance[-1] >= 2000 else ("m", 1)
    x = section.distance / metres
    for axes, plane in zip(panels, planes, strict=True):
        axes.set(xlim=x[[0, -1]], ylim=(foot, 0), ylabel="Depth (m)")
        label = plane.label if len(planes) == 1 else plane.label.split(",")[0]
        values = _reaching_seabed(plane.values, section)[shown]
        _contours(
            axes, x, section.depth[shown], values, bar, f"{label} ({section.units})".removesuffix(" ()")
        )
        _seabed(axes, x, section.seabed, foot)
        _mark_corners(axes, x, section, is_lettered=axes is panels[0])
    panels[-1].set_xlabel(f"Distance ({unit})")
    title = look.title if look.title is not None else ", ".join(filter(None, [section.label, section.date]))
    if section.transport is not None:
        title += f"\n{section.transport_in_words()}"
    panels[0].set_title(title, loc="left", fontsize=11, parse_math=False)
    _map(figure.add_subplot(grid[0, 1], anchor="N"), section)
    return figure


def _reaching_seabed(values: Floats, section: SectionTable) -> Floats:
    """With values at the first points in the seabed, which covers them, so that no gap is left above it."""
    buried = section.depth[:, None] > section.seabed
    for _ in range(2):
        around = np.pad(values, 1, constant_values=np.nan)
        for neighbour in (around[:-2, 1:-1], around[1:-1, :-2], around[1:-1, 2:]):
            values = np.where(np.isnan(values) & buried, neighbour, values)
    return values


def _contours(axes: Axes, x: Floats, depth: Floats, values: Floats, bar: ColourBar, label: str) -> None:
    def multiples(most: int) -> Floats:
        step = round_step((bar.high - bar.low) / most)
        return np.arange(np.ceil(bar.low / step - 1e-6), np.floor(bar.high / step + 1e-6) + 1) * step

    bands, lines = multiples(_MOST_BANDS), multiples(_MOST_CONTOURS)
    inner = bands[(bands > bar.low + 1e-6 * np.ptp(bands)) & (bands < bar.high - 1e-6 * np.ptp(bands))]
    least, greatest = np.fmin.reduce(values, None), np.fmax.reduce(values, None)
    extend = ("neither", "min", "max", "both")[int(least < bar.low) + 2 * int(greatest > bar.high)]
    levels = [bar.low, *inner, bar.high]
    filled = axes.contourf(x, depth, values, levels, cmap=ListedColormap(bar.colours), extend=extend)
    filled.set_edgecolor("face")  # or a PDF shows hairlines between the bands
    filled.set_linewidth(0.1)
    key = axes.figure.colorbar(filled, ax=axes, ticks=lines, pad=0.015, fraction=0.04, format="{x:z.6g}")
    key.set_label(label, parse_math=False)
    if len(lines := lines[(least < lines) & (lines < greatest)]):
        is_dark = colours_at(bar.colours, (lines - bar.low) / (bar.high - bar.low)) @ (0.3, 0.6, 0.1) < 0.42
        inks = ["white" if dark else "0.1" for dark in is_dark]
        drawn = axes.contour(
            x, depth, values, lines, colors=inks, linewidths=0.45, linestyles="solid", zorder=1.5
        )
        if places := _label_places(drawn.allsegs, x[-1], depth[-1]):
            axes.clabel(
                drawn, fmt=lambda value: f"{value:z.6g}", fontsize=7.5, inline_spacing=3, manual=places
            )


def _label_places(levels: Any, width: float, height: float) -> list[tuple[float, float]]:
    """The middle of each long contour's part that is clear of the frame, its own ends and other labels."""
    places = np.empty((0, 2))
    for line in (line / (width, height) for lines in levels for line in lines if len(line) > 2):
        along = np.append(0, np.cumsum(np.hypot(*(np.diff(line, axis=0) * (2.5, 1)).T)))  # about in heights
        is_clear = (np.abs(line - 0.5) < (0.47, 0.455)).all(axis=1) & (
            np.abs(along - along[-1] / 2) < along[-1] / 2 - 0.07
        )
        is_clear &= (np.abs(line[:, None] - places) > _LABEL_ROOM).any(axis=2).all(axis=1)
        if is_clear.any() and len(places) < _MOST_LABELS:
            middle = line[is_clear][np.argmin(np.abs(along[is_clear] - along[-1] / 2))]
            places = np.vstack([places, middle])
    return [(x * width, y * height) for x, y in places]


def _seabed(axes: Axes, x: Floats, depth: Floats, foot: float) -> None:
    axes.fill_between(x, np.clip(depth, 0, foot), foot, color=_SEABED, linewidth=0, zorder=3)


def _letters(section: SectionTable) -> dict[str, int]:
    """The stations of the line's points or, if there are many, of its ends."""
    corners = section.line.corners
    return dict(
        zip(ascii_uppercase, corners if len(corners) <= _MOST_LETTERS else corners[[0, -1]], strict=False)
    )


def _mark_corners(axes: Axes, x: Floats, section: SectionTable, is_lettered: bool) -> None:
    letters = _letters(section)
    for station in list(letters.values())[1:-1]:
        axes.axvline(x[station], color="0.2", linewidth=0.6, linestyle=":")
    if is_lettered:
        top = axes.secondary_xaxis("top")
        top.set_xticks(x[list(letters.values())], list(letters), fontweight="bold", color=_LINE)


def _map(axes: Axes, section: SectionTable) -> None:
    """In longitude and latitude, with north up."""
    line = section.line
    squeeze = max(np.cos(np.radians(line.lat.mean())), 0.05) if line.geographic else 1.0
    half = 0.9 * max(np.ptp(line.lon) * squeeze, np.ptp(line.lat))
    side = np.linspace(-half, half, _MAP_SAMPLES)
    x, y = (
        (line.lon.min() + line.lon.max()) / 2 + side / squeeze,
        (line.lat.min() + line.lat.max()) / 2 + side,
    )
    y = y[np.abs(y) <= 90] if line.geographic else y
    heights = section.surroundings(*np.meshgrid(x, y))
    colours = np.ones((*heights.shape, 3))
    depths = np.where(np.isfinite(heights) & (heights < 0), -heights, 0)
    blues = colours_at(colour_map("Blues"), 0.12 + 0.55 * np.sqrt(depths / (depths.max() or 1)))
    colours[heights < 0], colours[heights >= 0] = blues[heights < 0], to_rgb(_LAND)
    axes.imshow(colours, extent=(x[0], x[-1], y[0], y[-1]), origin="lower", aspect=1 / squeeze)
    axes.plot(line.lon, line.lat, color=_LINE, linewidth=1.6)
    for letter, station in _letters(section).items():
        place = line.lon[station], line.lat[station]
        axes.plot(*place, "o", color=_LINE, markersize=3)
        style: dict[str, Any] = {"fontsize": 8, "fontweight": "bold", "color": _LINE, "path_effects": _HALO}
        axes.annotate(letter, place, (3, 3), textcoords="offset points", **style)
    axes.locator_params(nbins=3)
    axes.tick_params(labelsize=7.5, length=2, left=False, labelleft=False, right=True, labelright=True)
    if line.geographic:
        axes.xaxis.set_major_formatter(
            FuncFormatter(lambda lon, _: _degrees(float(wrap_longitude(lon)), "WE"))
        )
        axes.yaxis.set_major_formatter(FuncFormatter(lambda lat, _: _degrees(lat, "SN")))


def _degrees(value: float, sides: str) -> str:
    return f"{abs(value):.7g}°{sides[int(value > 0)] if 1e-9 < abs(value) < 180 else ''}"

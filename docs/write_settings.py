"""Write settings.md and keywords.py from the settings. A test fails when they are out of date."""

import json
from pathlib import Path

from vtk_ocean import scene_settings
from vtk_ocean.settings import cluster, currents, drift, figure, files, route, sea, terrain, tracks, water
from vtk_ocean.settings.declare import Setting, Settings
from vtk_ocean.settings.describe import takes

PAGE = Path(__file__).with_name("settings.md")
KEYWORDS = Path(__file__).parents[1] / "vtk_ocean" / "settings" / "keywords.py"
KEYWORDS_HEAD = '''\
"""The settings as keywords and as properties, for editors and mypy. `docs/write_settings.py` writes this."""

from collections.abc import Sequence
from datetime import date
from os import PathLike
from typing import Literal, TypedDict
'''
TYPED = [
    files.BathymetryReaderSettings,
    files.CurrentsSettings,
    terrain.TerrainSettings,
    figure.CameraSettings,
    figure.FigureSettings,
    sea.SeabedSettings,
    sea.SurfaceSettings,
    currents.GlyphSettings,
    drift.ParticleDriftSettings,
    route.PathSettings,
    route.FlightSettings,
    tracks.TrackReaderSettings,
    tracks.TrackSettings,
    water.SliceSettings,
    water.SectionSettings,
    water.IsosurfaceSettings,
]
INTRODUCTION = """\
# Settings

Each setting is a keyword and a property in Python (`max_error`), a flag in the shell (`--max-error`), and a
field of a panel in ParaView (`MaxError`). `vtk-ocean COMMAND --help` lists those that a command takes.
A value outside its range is refused before any work starts. `docs/write_settings.py` writes this page.
"""
SECTIONS = {
    "Scene: `view`, `render`": [scene_settings.PictureSettings],
    "Camera: `view`, `render`, `set_camera`": [figure.CameraSettings],
    "Figure: `view`, `render`, `set_figure`": [figure.FigureSettings],
    "Movie: `render`": [scene_settings.MovieSettings],
    "Browser: `view`": [scene_settings.WebSettings],
    "Files: every command, `read_bathymetry`, `read_currents`, `read_field`": [files.FileSettings],
    "Values at points: `probe`": [files.ProbeSettings],
    "Seabed: `RoamTerrainFilter`, `add_seabed`": [terrain.TerrainSettings, sea.SeabedSettings],
    "Export: `mesh`": [terrain.ExportSettings],
    "Sea: `OceanSurfaceSource`, `add_sea`": [sea.SurfaceSettings],
    "Currents: `CurrentGlyphFilter`, `add_currents`": [currents.GlyphSettings],
    "Drift: `drift`, `Currents.drift`, `ParticleDrift`": [drift.ParticleDriftSettings],
    "Water: `SliceFilter`, `SectionFilter`, `IsosurfaceFilter`": [
        water.SliceSettings,
        water.SectionSettings,
        water.IsosurfaceSettings,
    ],
    "Paper section: `section`, `Section.save`": [water.SectionCommandSettings, water.SectionFigureSettings],
    "Route: `route`, `survey`, `plan_route`, `plan_survey`, `BezierPathSource`, `CameraPathAnimator`": [
        route.PathSettings,
        route.FlightSettings,
    ],
    "Tracks: `TrackLineFilter`, `add_tracks`, `TrackReader`": [
        tracks.TrackSettings,
        tracks.TrackReaderSettings,
    ],
    "Comparison: `compare`": [tracks.ComparisonSettings],
    "Cluster: `render`, `mesh`, `drift`": [cluster.ClusterSettings],
}


def page() -> str:
    lines = [INTRODUCTION]
    for title, groups in SECTIONS.items():
        lines += [f"## {title}", "", "| Setting | Default | Takes | Meaning |", "|---|---|---|---|"]
        settings = {declared.name: declared for group in groups for declared in group.declarations()}
        for name, declared in settings.items():
            default = "" if declared.default in (None, ()) else f"`{declared.default}`"
            lines.append(f"| `{name}` | {default} | {', '.join(takes(declared))} | {declared.text} |")
        lines.append("")
    return "\n".join(lines)


def keywords() -> str:
    """For each group of settings that an algorithm or a function takes, the types that editors see."""
    groups = {base: None for group in TYPED for base in reversed(group.__mro__[:-2])}
    blocks = [KEYWORDS_HEAD]
    for suffix, root, options in (("Keywords", "TypedDict", ", total=False"), ("Properties", "", "")):
        for group in groups:
            bases = [base for base in group.__bases__ if base is not Settings]
            parents = ", ".join(base.__name__.replace("Settings", suffix) for base in bases) or root
            own = [
                each for each in group.declarations() if each.name in vars(group).get("__annotations__", {})
            ]
            body = "".join(f"    {each.name}: {_accepted(each)}\n" for each in own) or "    pass\n"
            name = group.__name__.replace("Settings", suffix)
            blocks.append(f"class {name}{f'({parents}{options})' if parents else ''}:\n{body}")
    return "\n\n".join(blocks)


def _accepted(declared: Setting) -> str:
    item = "str | PathLike[str]" if declared.kind is Path else declared.kind.__name__
    if declared.choices:
        item = f"Literal[{', '.join(map(json.dumps, declared.choices))}]"
    elif declared.name == "start":
        item = "str | float | date"
    several = {1: item, None: f"{item} | Sequence[{item}]"}.get(declared.count, f"Sequence[{item}]")
    return several + " | None" * declared.optional


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
    KEYWORDS.write_text(keywords(), encoding="utf-8")

"""`vtk-ocean drift`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter, Token

from vtk_ocean.cli.options import Files, flags
from vtk_ocean.settings.cluster import ClusterSettings
from vtk_ocean.settings.drift import ReleaseSettings
from vtk_ocean.settings.files import FileSettings


def _points(_: Any, tokens: Sequence[Token]) -> list[list[float]]:
    """The numbers that follow each `--from`."""
    points: list[list[float]] = []
    for token in tokens:
        if token.index == 0:
            points.append([])
        points[-1].append(float(token.value))
    if any(len(point) not in (2, 3) for point in points):
        raise ValueError("Each point is LON,LAT or LON,LAT,DEPTH.")
    return points


def drift(
    files: Files,
    /,
    *,
    points: Annotated[
        list[list[float]],
        Parameter(name="--from", converter=_points, help="A point as LON,LAT[,DEPTH]. Repeat it for more."),
    ],
    duration: Annotated[float, Parameter(help="Seconds to drift for; negative to go back in time.")],
    output: Annotated[Path, Parameter(name=["--output", "-o"], help="A .nc, .csv or .geojson file.")],
    settings: Annotated[ReleaseSettings, flags("Particles")] = ReleaseSettings(),
    reading: Annotated[FileSettings, flags("Files")] = FileSettings(),
    cluster: Annotated[ClusterSettings, flags("Cluster")] = ClusterSettings(),
) -> None:
    """Let particles drift with the currents, and write their tracks."""
    from vtk_ocean.api.drift import drift_to_file

    print(drift_to_file(files, points, duration, output, settings, reading, cluster))

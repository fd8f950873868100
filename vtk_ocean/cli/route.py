"""`vtk-ocean route`, and what it shares with `vtk-ocean survey`."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from vtk_ocean.cli.options import Files, flags, print_report
from vtk_ocean.errors import FileError
from vtk_ocean.settings.files import FileSettings
from vtk_ocean.settings.route import RouteSettings
from vtk_ocean.support.output import atomic_write, check_output

if TYPE_CHECKING:
    from vtk_ocean.model.dem import DemSource
    from vtk_ocean.route.route import Route
    from vtk_ocean.sampling.currents import Currents

Output = Annotated[
    Path | None,
    Parameter(
        name=["--output", "-o"],
        help="The track: .csv, .geojson, .gpx or .kml. Or a mission: .plan or .waypoints.",
    ),
]
Plot = Annotated[Path | None, Parameter(help="A map and a depth profile: .png, .pdf or .svg.")]


def route(
    files: Files,
    /,
    *,
    waypoints: Annotated[Path, Parameter(help="Key points, as CSV, GeoJSON, GPX, KML, .plan or .waypoints.")],
    output: Output = None,
    plot: Plot = None,
    limits: Annotated[RouteSettings, flags("Route")] = RouteSettings(),
    reading: Annotated[FileSettings, flags("Files")] = FileSettings(),
) -> None:
    """Plan a smooth, safe AUV track through waypoints.

    ```
    vtk-ocean route bathymetry.nc currents.nc --waypoints w.csv -o track.gpx --plot profile.png
    vtk-ocean route bathymetry.nc --waypoints w.kml -o track.csv --clearance 20 --detour
    vtk-ocean route bathymetry.nc currents.nc --waypoints w.csv --fastest -o mission.plan
    ```
    """

    from vtk_ocean.route.planning import plan_through
    from vtk_ocean.route.waypoints import read_waypoints

    check_outputs(output, plot, [*files, waypoints])
    points = read_waypoints(waypoints)
    dem, currents = seabed_and_currents(files, reading)
    deliver(plan_through(dem, points, limits, currents), dem, output, plot)


def check_outputs(output: Path | None, plot: Path | None, inputs: Sequence[Path | str]) -> None:
    from vtk_ocean.route.formats import FORMATS

    if output is not None:
        check_output(output, FORMATS, inputs)
    if plot is not None:
        from vtk_ocean.route.plot import SUFFIXES

        check_output(plot, SUFFIXES, inputs)


def seabed_and_currents(
    files: Sequence[Path | str], reading: FileSettings
) -> "tuple[DemSource, Currents | None]":
    from vtk_ocean.readers import open_files
    from vtk_ocean.sampling.currents import Currents

    opened = open_files(files, reading)
    dem = opened.bathymetry
    if dem is None:
        names = ", ".join(map(str, files))
        raise FileError(f"There is no bathymetry in {names}, so no clearance can be checked. Add its file.")
    return dem, Currents(opened.currents).cropped(dem.frame.region(dem.bounds)) if opened.currents else None


def deliver(planned: "Route", dem: "DemSource", output: Path | None, plot: Path | None) -> None:
    """Write the files, and print the report."""
    with ExitStack() as unfinished:  # the plot appears only if the track does
        if plot is not None:
            from vtk_ocean.route.plot import route_figure

            route_figure(planned, dem).savefig(unfinished.enter_context(atomic_write(plot)))
        if output is not None:
            planned.save(output)
    print_report(planned.report())

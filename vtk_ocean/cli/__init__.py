"""The `vtk-ocean` command. A command imports what is heavy only when it runs, so that help is quick."""

import logging
import sys
from collections.abc import Sequence

from cyclopts import App, CycloptsError, Parameter

from vtk_ocean.cli.options import tidied
from vtk_ocean.cli.scene_files import fill_flags
from vtk_ocean.cli.start_up import take_over_process
from vtk_ocean.errors import OceanError, SettingError, as_flag, respelt
from vtk_ocean.support.interrupts import INTERRUPTED, LAST_WORDS, stopped_by_signals
from vtk_ocean.support.notices import log

HELP = """Seabeds, ocean models and logs in, one aligned, moving 3D ocean out.

```
vtk-ocean view   bathymetry.nc currents.nc
vtk-ocean render bathymetry.nc currents.nc -o ocean.png
vtk-ocean render bathymetry.nc --waypoints w.csv --camera outside -o dive.mp4
vtk-ocean route  bathymetry.nc currents.nc --waypoints w.csv -o track.gpx
vtk-ocean mesh   gebco.nc --region -123,-121,36,38 --max-error 5 -o seabed.glb
vtk-ocean probe  bathymetry.nc currents.nc --at 5.4,62.5
```
"""
COMMANDS = {
    "view": "Open the scene in a window or a browser.",
    "render": "Draw the scene to a picture, a movie or a model.",
    "mesh": "Write the seabed as triangles, within an error bound.",
    "route": "Plan a smooth, safe AUV track through waypoints.",
    "survey": "Cover an area with parallel AUV lines.",
    "drift": "Let particles drift with the currents, and write their tracks.",
    "compare": "Sample a model along logs, beside what they observed.",
    "info": "Say what was understood, and what was assumed, of each file.",
    "probe": "Give the elevation, the current and any field at points.",
    "section": "Draw or write a field under a line, and give the transport.",
    "paraview": "Install the ParaView plugin, or open files in ParaView.",
    "cache": "Show or clear the cached overviews of large files.",
}

app = App(
    name="vtk-ocean",
    help=HELP,
    config=fill_flags,
    default_parameter=Parameter(negative_iterable=(), negative_none=(), consume_multiple=True),
    suppress_keyboard_interrupt=False,
)
for order, (name, summary) in enumerate(COMMANDS.items()):
    app.command(f"vtk_ocean.cli.{name}:{name}", name=name, help=summary, sort_key=order)


class _Notes(logging.Handler):
    """Prints the library's warnings, with settings as flags. One command gives each of them once."""

    def __init__(self) -> None:
        super().__init__()
        self._given: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self._given:
            self._given.add(message)
            print(f"note: {respelt(message, as_flag)}", file=sys.stderr)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status: 1 for bad data, 2 for bad usage, 130 for Ctrl-C."""
    if arguments is None:
        take_over_process()
    notes = _Notes()
    log.addHandler(notes)
    try:
        with stopped_by_signals(may_exit=arguments is None):
            words = tidied(sys.argv[1:] if arguments is None else arguments, app)
            app(words, exit_on_error=False, print_error=False, result_action="return_value")
    except (OceanError, CycloptsError) as error:
        print(f"vtk-ocean: {respelt(str(error), as_flag)}", file=sys.stderr)
        return 2 if isinstance(error, SettingError | CycloptsError) else 1
    except KeyboardInterrupt:
        print(LAST_WORDS, file=sys.stderr)
        return INTERRUPTED
    finally:
        log.removeHandler(notes)
    return 0

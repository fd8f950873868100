"""`vtk-ocean compare`: a model along logs, beside what they observed."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from vtk_ocean.cli.options import Files, flags, print_report
from vtk_ocean.errors import FileError
from vtk_ocean.settings.files import FileSettings
from vtk_ocean.settings.tracks import ComparisonSettings
from vtk_ocean.support.output import check_output


def compare(
    files: Files,
    /,
    *,
    output: Annotated[Path | None, Parameter(alias="-o", help="The rows (.csv), or the plot.")] = None,
    plot: Annotated[Path | None, Parameter(help="Both against time and depth: .png, .pdf or .svg.")] = None,
    chosen: Annotated[ComparisonSettings, flags("Parameters")] = ComparisonSettings(),
    reading: Annotated[FileSettings, flags("Files")] = FileSettings(),
) -> None:
    """Sample a model along logs, and compare it with what they observed.

    ```
    vtk-ocean compare glider.nc model.nc --field temperature -o compared.csv --plot compared.png
    ```
    """
    from vtk_ocean.readers import open_files
    from vtk_ocean.sampling.derived import field_of
    from vtk_ocean.tracks import comparison

    wanted = {output: comparison.TABLES + comparison.FIGURES, plot: comparison.FIGURES}
    outputs = [check_output(path, suffixes, files) for path, suffixes in wanted.items() if path]
    opened = open_files(files, reading, fields=[chosen.field])
    if opened.logs is None or not opened.fields.catalog.datasets:
        lacking = "log" if opened.logs is None else "model"
        raise FileError(f"There is no {lacking} in {', '.join(map(str, files))}. Add its file.")
    field = field_of(opened.fields.open(chosen.field))
    compared = comparison.compare(opened.logs.tracks, field, chosen.column, chosen.hold)
    for path in outputs:
        compared.save(path)
    print_report(compared.report())

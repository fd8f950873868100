import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from vtkmodules.vtkCommonCore import vtkStringArray

from vtk_ocean.algorithms.bathymetry_reader import BathymetryReader
from vtk_ocean.convert.datasets import frame_of
from vtk_ocean.errors import OceanError
from vtk_ocean.readers import Files, open_files
from vtk_ocean.readers.formats import open_datasets
from vtk_ocean.readers.formats.openers import format_of, suffixes

from .panel import AUTOMATIC
from .reader import Reader, reader_parts
from .seabed import SeabedReport, lift_dry_land


class OceanBathymetryReader(Reader, BathymetryReader):
    """Reads a seabed as an image, with true heights in metres in the array "elevation".

    Its exaggeration moves every layer that is built on it.
    """

    label = "Ocean Bathymetry Reader"
    hints, properties = reader_parts("FileName", "Ocean bathymetry", suffixes())
    defaults = BathymetryReader.defaults.changed(exaggeration=None)

    def __init__(self) -> None:
        self._seabed, self._choices = SeabedReport(), vtkStringArray()
        super().__init__()

    def open(self, names: list[str]) -> None:
        self.file_name = names or None

    def suits(self, files: Files) -> bool:
        return files.bathymetry is not None

    def CanReadFile(self, name: str) -> int:
        """A TIFF with no place on Earth is more likely a picture, and is left to ParaView's own reader.

        So is a file with a suffix that other data has too, unless it starts as ours do.
        """
        if name.lower().endswith((".csv", ".txt", ".xyz")):  # which are slow to open whole
            return int(format_of(Path(name)) in ("a table of points", "ESRI ASCII"))
        if not name.lower().endswith((".tif", ".tiff")):
            return super().CanReadFile(name)
        with suppress(OceanError):
            seabed = open_files(name, quiet=True).bathymetry
            return int(seabed is not None and seabed.frame.crs is not None)
        return 0

    def GetVariableChoices(self) -> vtkStringArray:
        names = [AUTOMATIC]
        with suppress(OceanError):  # `describe` tells of a file that does not open
            variables = (each for file in open_datasets(self._names) for each in file.variables.values())
            names += [
                variable.name for variable in variables if variable.long_dims not in ((), (variable.name,))
            ]
        self._choices.Reset()
        for name in dict.fromkeys(names):
            self._choices.InsertNextValue(name)
        return self._choices

    def execute(self, inputs: list[Any], output: Any) -> None:
        super().execute(inputs, output)
        lift_dry_land(output, output)

    def report(self) -> dict[str, Any]:
        image = self.GetOutputDataObject(0)
        frame = json.dumps({"frame": frame_of(image).to_json(), "bounds": image.GetBounds()[:4]})
        return self._seabed.of(image) | {"frame": frame}

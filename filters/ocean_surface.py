from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from vtkmodules.vtkCommonCore import vtkInformation
from vtkmodules.vtkCommonDataModel import vtkPolyData

from vtk_ocean.algorithms.base import Pipeline
from vtk_ocean.algorithms.ocean_surface import OceanSurfaceSource
from vtk_ocean.convert.datasets import named_array
from vtk_ocean.geo.view import View
from vtk_ocean.settings.declare import Settings, setting

from .proxy import DRAWN_AS_OCEAN, IN_MENU, TIME_RANGE, Input, Proxy


@dataclass(frozen=True, kw_only=True)
class WaveFileSettings(Settings):
    wave_files: tuple[Path, ...] = setting(
        (), "A wave model, whose values at the camera's target set the waves."
    )


class OceanSurface(Proxy, OceanSurfaceSource):
    """The sea and the sky: waves, reflection and refraction, from above the water and from below.

    Play moves the waves by a thirtieth of a second in each frame, whatever the data's time does.
    """

    label = "Ocean Surface"
    inputs = (Input("Input", "The bathymetry reader.", optional=True),)
    hints = (IN_MENU, *DRAWN_AS_OCEAN)
    properties = (TIME_RANGE,)
    extras = WaveFileSettings()
    follows = (*OceanSurfaceSource.follows, "view")
    view: View | None = None  # only the report depends on it
    _wave_files: tuple[Path, ...] = ()

    def describe(self, inputs: list[vtkInformation | None], output: vtkInformation) -> None:
        super().describe(inputs, output)
        if self.extras.wave_files != self._wave_files:
            self.wave_model = list(self.extras.wave_files) or None
            self._wave_files = self.extras.wave_files
            output.Remove(Pipeline.TIME_RANGE())
            super().describe(inputs, output)

    def GetTimeRange(self) -> list[float]:
        return [0.0, float(self.timeline.steps[-1])] if self.playback() else []

    def GetFollows(self) -> str:
        """Unless the mesh itself moves, only the shader needs the time. A wave model needs the target."""
        return " ".join(["playback_time"] * self.settings.displace + ["view"] * bool(self._wave_files))

    def execute(self, inputs: list[Any], output: vtkPolyData) -> None:
        super().execute(inputs, output)
        # Where a server draws the sea, only the mesh can carry the time to the shader.
        times = np.full((output.GetNumberOfPoints(), 3), self.playback_time, np.float32)
        output.GetPointData().AddArray(named_array("playback_time", times))

    def report(self) -> dict[str, Any]:
        time = self.requested_time(0.0)
        waves = self.waves_at(time, *self.view.focus[:2]) if self.view else self.waves
        date = [] if self.timeline.start is None else [self.timeline.label(float(self.timeline.held(time)))]
        seabed = self.GetInputDataObject(0, 0) if self.GetNumberOfInputConnections(0) else None
        return {
            "playback": self.playback(),
            "settings": self.settings.values(),
            "seabed_stamp": seabed and seabed.GetMTime(),
            "sea_state": [*self.sea_state, *date],
            "modelled": asdict(waves) if self.sea_state else None,
            "waves": {
                "waveX": waves.wavenumbers[:, 0].tolist(),
                "waveY": waves.wavenumbers[:, 1].tolist(),
                "wavePhase": waves.phases(0, 0, 0).tolist(),
                "waveAmplitude": waves.amplitudes.tolist(),
                "waveFrequency": waves.frequencies.tolist(),
            },
        }

"""Algorithms that show a field at one time, from a dataset on port 0 or else from a lazy `Field`."""

from collections.abc import Callable
from typing import Any, TypeVar

from vtkmodules.vtkCommonCore import vtkInformation

from vtk_ocean.algorithms.base import OceanAlgorithm, Pipeline, S
from vtk_ocean.convert.time_steps import Upstream, announce
from vtk_ocean.geo.timeline import When
from vtk_ocean.sampling.field import Field

T = TypeVar("T")


class TimedAlgorithm(OceanAlgorithm[S]):
    """It fetches the time steps that it needs by itself, and keeps what a new time does not change."""

    def __init__(self, **keywords: Any) -> None:
        self._made: dict[str, tuple[Any, Any]] = {}
        self._time: When | None = None
        super().__init__(**keywords)

    @property
    def lazy_field(self) -> Field | None:
        """What it shows if port 0 is not connected."""
        raise NotImplementedError

    @property
    def time(self) -> When | None:
        """Seconds from the data's start, or a date; None is the start. `UpdateTimeStep` overrides it."""
        return self._time

    @time.setter
    def time(self, time: When | None) -> None:
        request = self.GetOutputInformation(0)
        if request.Has(Pipeline.UPDATE_TIME_STEP()) or str(time) != str(self._time):
            request.Remove(Pipeline.UPDATE_TIME_STEP())
            self._time = time
            self.Modified()

    def describe(self, inputs: list[vtkInformation | None], output: vtkInformation) -> None:
        output.Remove(Pipeline.WHOLE_EXTENT())
        if inputs[0] is None and self.lazy_field is not None:
            announce(output, self.lazy_field.timeline.steps)
        elif not output.Has(Pipeline.TIME_RANGE()):  # with none, VTK would not run us for a new time
            output.Set(Pipeline.TIME_RANGE(), [0.0, 0.0], 2)

    def request(self, inputs: list[vtkInformation | None], output: vtkInformation) -> None:
        super().request(inputs, output)
        if inputs[0] is not None:
            Upstream(self, 0).leave_as_it_is()

    def _seconds(self) -> float:
        """The time to show, on `timeline`."""
        own = self.timeline.seconds(self.timeline.steps[0] if self._time is None else self._time)
        return self.timeline.seconds(self.requested_time(own))

    def _kept(self, name: str, key: Any, make: Callable[[], T]) -> T:
        """What was made last under this name, unless its key has changed."""
        if name not in self._made or self._made[name][0] != key:
            self._made[name] = key, make()
        return self._made[name][1]

    def _last(self, name: str) -> Any:
        """What `_kept` holds under a name, after a first run if there has been none."""
        if name not in self._made:
            self.Update()
        return self._made[name][1]

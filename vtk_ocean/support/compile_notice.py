"""The notice that explains a wait for the compiler."""

from numba.core import event

from vtk_ocean.support.notices import warn

COMPILING = "Compiling for this machine. That takes some seconds, once for each kind of job and of grid."
NO_CACHE = "Compiling, as every run will: no folder can hold the result. Set NUMBA_CACHE_DIR to one that can."


class _Notice(event.Listener):
    """Numba raises its event only when it finds nothing in its cache."""

    message = COMPILING

    def give(self) -> None:
        warn(self.message, once_for=self)

    def on_start(self, compiling: event.Event) -> None:
        if compiling.data["dispatcher"].py_func.__module__.startswith("vtk_ocean."):
            self.give()

    def on_end(self, compiling: event.Event) -> None:
        pass


notice = _Notice()
event.register("numba:compile", notice)

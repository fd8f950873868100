"""Most of a short command's time goes to imports. These are for a process that is ours alone."""

import atexit
import gc
import os
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType

_is_ours = False


def take_over_process() -> None:
    global _is_ours
    _is_ours = True
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin
    gc.set_threshold(50_000)  # imports make many objects and little garbage
    atexit.register(gc.freeze)  # and none of it needs collecting at the end


@contextmanager
def quick_imports() -> Iterator[None]:
    """For a block that imports PyVista. The garbage collector never looks through what it makes."""
    if not _is_ours:
        yield
        return
    gc.disable()
    with _imported_on_use("matplotlib.pyplot"), _imported_on_use("pooch"):  # a scene uses neither
        yield
    gc.freeze()
    gc.enable()


@contextmanager
def importing_scene() -> Iterator[None]:
    """While a block imports what draws, other cores try OpenGL, unpack the land mask, and perhaps compile."""
    if not _is_ours:
        yield
        return
    with quick_imports(), ThreadPoolExecutor() as pool:  # what fails there is raised where it is needed
        from vtk_ocean.scene.opengl import require_opengl

        pool.submit(require_opengl)
        from vtk_ocean.algorithms.precompile import start_second_process

        start_second_process()
        import numpy as np

        from vtk_ocean.readers.bathymetry.land_mask import COARSE

        pool.submit(COARSE.at, *np.zeros((2, 1)))
        yield


@contextmanager
def _imported_on_use(name: str) -> Iterator[None]:
    """Whoever imports a module within the block gets a stand-in, which imports it when it is first used.

    `importlib.util.LazyLoader` will not do: an import statement counts as a use.
    """

    class StandIn(ModuleType):
        def __getattr__(self, attribute: str) -> object:
            if attribute.startswith("__"):
                raise AttributeError(attribute)
            withdraw()
            return getattr(import_module(name), attribute)

    def withdraw() -> None:
        if isinstance(sys.modules.get(name), StandIn):
            del sys.modules[name]

    sys.modules.setdefault(name, StandIn(name))
    try:
        yield
    finally:
        withdraw()

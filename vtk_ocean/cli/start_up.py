"""Most of a short command's time goes to imports. These are for a process that is ours alone."""

import atexit
import gc
import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

_is_ours = False


def take_over_process() -> None:
    global _is_ours
    _is_ours = True
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin
    gc.set_threshold(50_000)  # imports make many objects and little garbage
    atexit.register(gc.freeze)  # and none of it needs collecting at the end


@contextmanager
def importing_scene() -> Iterator[None]:
    """While a block imports what draws, other cores try OpenGL and, if need be, start compiling."""
    if not _is_ours:
        yield
        return
    gc.disable()
    from vtk_ocean.scene.opengl import require_opengl

    with ThreadPoolExecutor(1) as pool:
        pool.submit(require_opengl)  # it remembers a success; a failure is met again in its proper place
        from vtk_ocean.algorithms.precompile import start_second_process

        start_second_process()
        yield
    gc.freeze()
    gc.enable()

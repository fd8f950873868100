"""How every numba kernel is compiled, cached and spread over the cores.

Kernels release the GIL and run on Python's threads. Numba's own `parallel=True` is not used: its default
pool aborts the process when two threads enter it, as in a Dask worker, and its other pools clash with the
TBB and OpenMP that ParaView has loaded.
"""

import hashlib
import os
import re
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np

from vtk_ocean.support.compile_notice import NO_CACHE, notice

Function = TypeVar("Function", bound=Callable[..., Any])
Item = TypeVar("Item")
Result = TypeVar("Result")

# The cores that we may use, or NUMBA_NUM_THREADS. More than 16 would only take more memory.
THREADS: int = min(numba.config.NUMBA_NUM_THREADS, 16)

# `dispatchers.py` and `_nrt` use what is private to numba. With a later one, kernels are slower but as right.
_IS_KNOWN_NUMBA = numba.version_info.short <= (0, 68)
_OPTIONS = {"nopython": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_NO_REFERENCE_COUNTS = {"_nrt": False} if _IS_KNOWN_NUMBA else {}
_PACKAGE = Path(__file__).parents[1]
_IMPORT = re.compile(rb"^ *(?:from|import) vtk_ocean([\w.]*)(?: import (\([^)]*|.*))?", re.MULTILINE)


def kernel(function: Function) -> Function:
    """Compile a function on its first call, and keep it on disk. Division by zero gives inf or NaN."""
    return _cached(function)


def inline(function: Function) -> Function:
    """A named part of a kernel. It is inlined, so it costs no call, and only kernels can call it."""
    return _inlined(function)


def bare_kernel(function: Function) -> Function:
    """A kernel that neither makes nor returns an array, and so need not count references to them.

    Numba counts them atomically, and in a loop with many branches that can cost more than the work.
    """
    return _cached(function, **_NO_REFERENCE_COUNTS)


def bare_inline(function: Function) -> Function:
    """An inlined part that neither makes nor returns an array."""
    return _inlined(function, **_NO_REFERENCE_COUNTS)


def awaits_compiling(function: Any) -> bool:
    """Whether a kernel is not on disk yet, and another process could put it there on a core of its own."""
    if not _IS_KNOWN_NUMBA or numba.config.DISABLE_JIT or THREADS < 2 or not function.stats.cache_path:
        return False
    return not any(Path(function.stats.cache_path).glob(f"*.{function.__qualname__}-*.nbc"))


def _cached(function: Function, **options: bool) -> Function:
    if numba.config.DISABLE_JIT:
        return np.errstate(all="ignore")(function)
    # Numba watches only the kernel's own file, and names its cache after the function. With the digest in
    # that name, a change to anything that the kernel may inline gives a new cache.
    function.__qualname__ += f"_{_digest(Path(function.__code__.co_filename))}"
    compiled = _dispatcher(function, nogil=True, **options)
    try:
        compiled.enable_caching()
    except RuntimeError:  # neither the package nor the user's cache folder can be written
        notice.message = NO_CACHE
    return cast(Function, compiled)


def _inlined(function: Function, **options: bool) -> Function:
    if numba.config.DISABLE_JIT:
        return function
    return cast(Function, _dispatcher(function, forceinline=True, no_cpython_wrapper=True, **options))


def _dispatcher(function: Callable[..., Any], **options: bool) -> Any:
    if not _IS_KNOWN_NUMBA:
        return numba.jit(function, **_OPTIONS, **options)
    from vtk_ocean.support.dispatchers import Kernel, Part

    return (Part if "no_cpython_wrapper" in options else Kernel)(function, targetoptions=_OPTIONS | options)


@cache
def _digest(module: Path) -> str:
    """A digest of a module, of all of ours that it imports, directly or not, and of the bounds checking."""
    found, digest = [module], hashlib.sha256(repr(numba.config.BOUNDSCHECK).encode())
    for path in found:  # which grows
        source_digest, imported = _scanned(path)
        digest.update(source_digest)
        found += [other for other in imported if other not in found]
    return digest.hexdigest()[:12]


@cache
def _scanned(module: Path) -> tuple[bytes, list[Path]]:
    """The digest of a module's source, and the files of the package that it imports."""
    source, candidates = module.read_bytes(), []
    for dotted, names in _IMPORT.findall(source):
        base = _PACKAGE.joinpath(*dotted.decode().split("."))
        candidates += [base.with_suffix(".py"), base / "__init__.py"] if dotted else []
        candidates += [base / f"{name}.py" for name in re.findall(r"\w+", names.decode()) if base.is_dir()]
    return hashlib.sha256(source).digest(), [path for path in dict.fromkeys(candidates) if path.is_file()]


def in_threads(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Map a function that spends its time in kernels over the items, on all cores, keeping their order."""
    items = list(items)
    if min(len(items), THREADS) < 2:
        return [function(item) for item in items]
    return list(_pool.map(function, items))


def shares(count: int, at_least: int = 1) -> list[tuple[int, int]]:
    """Split `range(count)` into a (start, stop) for each thread, of `at_least` items if there are several."""
    parts = max(1, min(THREADS, count // at_least))
    return [(count * part // parts, count * (part + 1) // parts) for part in range(parts)]


def _start_pool() -> None:
    global _pool
    _pool = ThreadPoolExecutor(THREADS, thread_name_prefix="vtk-ocean")


_pool: ThreadPoolExecutor
_start_pool()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_pool)  # a forked child inherits the pool, but not its threads

"""Numba's dispatchers, with less to do when they compile a kernel and when they load one.

Numba makes optimised machine code of every function that a kernel calls, and then again inside each caller.
Here only the kernel that Python calls gets any, as if it were one C file. This reaches into numba, so
`jit.py` uses it only with the versions that it was tried on.
"""

from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm
from numba.core import types
from numba.core.caching import FunctionCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.core.runtime import rtsys

from vtk_ocean.support.compile_notice import notice

_ENVIRONMENT, _PYTHON_WRAPPER = "_ZN08NumbaEnv", "_ZN7cpython"  # how those symbols' names start
_PATIENCE = 60.0  # s, with another process that is compiling the same kernel


class _Library(JITCodeLibrary):
    """The LLVM code of one function, with all that it calls."""

    _final_module: llvm.ModuleRef

    def _optimize_final_module(self) -> None:
        module = self._final_module
        environments = [each for each in module.global_variables if each.name.startswith(_ENVIRONMENT)]
        if not environments or any(each.name.startswith(_PYTHON_WRAPPER) for each in module.functions):
            super()._optimize_final_module()
            return
        for function in module.functions:
            if not function.is_declaration and function.linkage == llvm.Linkage.external:
                function.linkage = llvm.Linkage.linkonce_odr
        # Callers link the first. Machine code is made of the second, which holds only what numba writes to.
        self._shared_module = module
        self._final_module = llvm.parse_assembly("\n".join(map(str, environments)))
        self._final_module.triple = module.triple


class _Cache(FunctionCache):
    """A kernel's files on disk."""

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        self.turn = ExitStack()  # holds the lock from a miss until the kernel is saved

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Processes take turns at a kernel that is missing, so the second finds what the first has made."""
        rtsys.initialize(context)  # numba would import all that it needs to compile, and SciPy with it
        with self._guard_against_spurious_io_errors():
            if (found := self._load_overload(signature, context)) is not None:
                return found
        notice.give()
        from filelock import FileLock  # slow to import

        with suppress(OSError):
            lock = Path(self.cache_path, f"{self._impl.filename_base}.lock")
            self.turn.enter_context(FileLock(lock, _PATIENCE))
        return super().load_overload(signature, context)


class Part(CPUDispatcher):
    """A function that only compiled code calls."""

    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        """Numba would compile it anew for each constant that it is given."""
        return super().get_call_template([types.unliteral(each) for each in arguments], keywords)


class Kernel(CPUDispatcher):
    """A function that Python calls."""

    @cached_property
    def _numba_type_(self) -> types.Dispatcher:
        """To another kernel, it is a part."""
        self._part = Part(self.py_func, targetoptions=self.targetoptions | {"no_cpython_wrapper": True})
        return types.Dispatcher(self._part)

    def enable_caching(self) -> None:
        self._cache = _Cache(self.py_func)

    def compile(self, signature: Any) -> Any:
        codegen = self.targetctx.codegen()
        with global_compiler_lock, ExitStack() as undo:  # the lock keeps other people's functions out
            undo.callback(setattr, codegen, "_library_class", codegen._library_class)
            codegen._library_class = _Library
            if isinstance(self._cache, _Cache):
                undo.push(self._cache.turn)
            return super().compile(signature)

"""Seabeds, ocean models and logs in, one aligned, moving 3D ocean out.

The public names are listed in `__init__.pyi`. Each is imported on first use, so that importing the package
loads neither PyVista nor OpenGL. The examples in their docstrings assume::

    import numpy as np
    import pyvista as pv
    import vtk_ocean as vo
"""

import ast
import os
import sys
from importlib import import_module
from pathlib import Path

__version__ = "0.1.0.dev0"

# With no display, VTK would try X first, and warn. It has to be told before the script makes its plotter.
# Without EGL it still goes on to OSMesa. ParaView chooses its own windows.
if sys.platform == "linux" and not os.environ.get("DISPLAY") and "paraview" not in sys.modules:
    os.environ.setdefault("VTK_DEFAULT_OPENGL_WINDOW", "vtkEGLRenderWindow")

_STUB = ast.parse(Path(__file__).with_suffix(".pyi").read_bytes())
_HOMES = {
    alias.name: line.module for line in _STUB.body if isinstance(line, ast.ImportFrom) for alias in line.names
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__

"""What makes shaders faster on llvmpipe, Mesa's renderer for machines with no GPU.

Its fragment shaders fetch each number of a uniform anew for every pixel, in some twenty instructions. A flat
varying is nearly free. So where triangles are large, the vertex shader reads the uniforms and hands them on.
"""

import re
from functools import cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

from vtkmodules.vtkRenderingCore import vtkRenderWindow

_UNIFORM = re.compile(r"^uniform (float|vec[234]) (\w+)(?:\[(\d+)\])?;", re.MULTILINE)
_MOST_NUMBERS = 108  # llvmpipe's varyings hold 128, and the shaders have some of their own
_IS_LLVMPIPE: WeakKeyDictionary[vtkRenderWindow, bool] = WeakKeyDictionary()


class Stages(NamedTuple):
    """The GLSL that each stage declares, and the statements that its `main` runs before it shades."""

    vertex: str
    fragment: str
    in_vertex_main: str = ""
    in_fragment_main: str = ""


def is_llvmpipe(window: vtkRenderWindow) -> bool:
    """Ask during a frame, when the window has its context."""
    if window not in _IS_LLVMPIPE:
        _IS_LLVMPIPE[window] = "llvmpipe" in window.ReportCapabilities()
    return _IS_LLVMPIPE[window]


@cache
def with_flat_varyings(vertex: str, fragment: str) -> Stages:
    """The same program, whose fragment stage has global variables in place of as many uniforms as fit."""
    declared = {found[2] for found in _UNIFORM.finditer(vertex)}
    sent, received, room = "", "", _MOST_NUMBERS
    for found in _UNIFORM.finditer(fragment):
        kind, name, length = found.groups()
        numbers = (1 if kind == "float" else int(kind[-1])) * int(length or 1)
        if numbers > room:
            continue
        room -= numbers
        # Always an array: Mesa's linker sees through a plain copy, and puts the uniform back.
        varying, element = f"{kind} {name}Flat[{length or 1}];", f"{name}Flat{'' if length else '[0]'}"
        vertex += f"\n{'' if name in declared else found[0]} flat out {varying}"
        fragment = fragment.replace(found[0], f"flat in {varying} {found[0].removeprefix('uniform ')}")
        sent += f"{element} = {name};"
        received += f"{name} = {element};"
    return Stages(vertex, fragment, sent, received)

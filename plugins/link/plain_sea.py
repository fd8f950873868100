"""Waves and Fresnel as a shader on ParaView's own display of the sea, for a server to draw."""

import json
import re
from pathlib import Path
from typing import Any

from vtk_ocean.model.frame_state import FrameState
from vtk_ocean.render.shader import glsl

from .proxies import Shown, assign, send, value

CARRIER = "playback_time"  # a point array that the display hands to the shader as if it were the normals


def use_plain_sea(shown: Shown, reported: Any, state: FrameState, is_clear: bool) -> None:
    """Put the shader on, for the waves in the sea's report. With no report, take it off.

    It tints all that is under it, so over a field's surfaces it `is_clear`.
    """
    if reported is not None:
        send(shown.source, playback_time=state.playback_time)
        shader = _replacements(reported["waves"], is_clear)
        assign(shown.display, ShaderReplacements=shader, UseShaderReplacements=1, SelectNormalArray=CARRIER)
    elif value(shown.display, "SelectNormalArray") == CARRIER:
        assign(shown.display, ShaderReplacements="", UseShaderReplacements=0, SelectNormalArray="Normals")


def _replacements(waves: dict[str, list[float]], is_clear: bool) -> str:
    code = Path(__file__).with_suffix(".glsl").read_text(encoding="utf-8")
    code = re.sub(r'#include "(.+)\.glsl"', lambda found: glsl(found[1]), code)
    for name, numbers in waves.items():  # a display has no way to set a uniform
        code = code.replace(f"uniform vec4 {name};", f"const vec4 {name} = vec4{tuple(numbers)};")
    replacements = [
        {"type": stage, "original": f"//VTK::{tag}", "replacement": f"//VTK::{tag}\n{addition}\n"}
        for stage, tag, addition in (
            ("vertex", "Picking::Dec", f"#define VERTEX\n{code}"),
            ("vertex", "Picking::Impl", "placeVertex();"),
            ("fragment", "Output::Dec", code),
            ("fragment", "Light::Impl", "discard;" if is_clear else "gl_FragData[0] = shade();"),
        )
    ]
    # ParaView's parser takes raw line breaks, and its Python states mangle escaped ones.
    return json.dumps(replacements).replace("\\n", "\n")

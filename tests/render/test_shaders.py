import itertools
import random
import re
import subprocess

import pytest

from tests.conftest import program
from tests.render.studio import Studio, bay, dem_from
from vtk_ocean.errors import RenderError
from vtk_ocean.render import shader

MOST_VARIANTS = 100  # enough to have any four switches in nearly every state
PROGRAMS = [
    ("ground_vertex", "seabed"),
    ("ground_vertex", "skirt"),
    ("edge_vertex", "edge"),
    ("sea_vertex", "sea_above"),
    ("sea_vertex", "sea_below"),
    ("sea_vertex", "sea_plain"),
    ("screen_vertex", "sky"),
    ("screen_vertex", "fog"),
    ("whole_screen_vertex", "contrast"),
]


@pytest.mark.parametrize("broken", ["seabed", "sea_above", "sky", "sea_vertex"])
def test_a_shader_that_does_not_compile_raises(window, monkeypatch, broken):
    whole = shader.glsl
    monkeypatch.setattr(
        shader, "glsl", lambda name, *on: whole(name, *on) + ("not GLSL" if name == broken else "")
    )
    studio = Studio(window)
    studio.seabed(dem_from(bay))
    studio.sea()
    studio.look((0, -8000, 3000), (0, 0, 0))
    with pytest.raises(RenderError, match=broken):
        studio.picture()
    studio.close()


@pytest.mark.parametrize(
    ("vertex", "fragment", "on"),
    [(*program, ()) for program in PROGRAMS] + [(*PROGRAMS[n], ("STREAMED",)) for n in (0, 1, 3)],
)
def test_every_variant_is_strict_glsl_150(tmp_path, vertex, fragment, on):
    """Mesa forgives what other drivers refuse, so Khronos's reference compiler has its say."""
    stages = {
        "vert": f"in vec4 vertexMC;\n{shader.glsl(vertex)}\nvoid main() {{ placeVertex(); }}",
        "frag": f"out vec4 to;\n{shader.glsl(fragment, on)}\nvoid main() {{ to = vec4(shade(), 1.0); }}",
    }
    switches = sorted(
        set(re.findall(r"\w+", " ".join(re.findall(r"#(?:el)?if (.+)", "".join(stages.values())))))
    )
    variants = list(itertools.product((0, 1), repeat=len(switches)))
    files = []
    for number, values in enumerate(random.Random(0).sample(variants, min(len(variants), MOST_VARIANTS))):
        defines = "".join(f"#define {name} {value}\n" for name, value in zip(switches, values, strict=True))
        if on and "HAS_MASK 1" in defines:  # a scene with a seabed has no mask
            continue
        for stage, code in stages.items():
            files.append(tmp_path / f"{number}.{stage}")
            files[-1].write_text(f"#version 150 core\n{defines}{code}")
    for arguments in (files, ["-l", *files[:2]]):
        result = subprocess.run([program("glslangValidator"), *arguments], capture_output=True, text=True)
        assert result.returncode == 0, result.stdout
        assert "WARNING" not in result.stdout

"""Every public name explains itself: to `help()`, to an editor, and by an example that runs."""

import doctest
import inspect
import io
import os
import subprocess
import sys

import numpy as np
import pytest
import pyvista as pv

import vtk_ocean as vo
from tests.conftest import ROOT
from vtk_ocean.scene.accessor import OceanAccessor

NAMES = {name: getattr(vo, name) for name in vo.__all__ if not name.endswith("Error")}
NAMES |= {f"ocean.{name}": each for name, each in inspect.getmembers(vo.Ocean, callable) if name[0] != "_"}
NAMES |= {
    each.__qualname__: each
    for each in (
        vo.Field.sample,
        vo.Field.cropped,
        vo.Field.at_depth,
        vo.Field.section,
        vo.Section.save,
        vo.Section.figure,
        OceanAccessor.elevation_at,
        vo.Currents.advect,
        vo.Route.report,
        vo.Route.save,
        OceanAccessor.roam,
    )
}


@pytest.mark.parametrize("name", NAMES)
def test_the_docstring_names_every_parameter(name):
    text = inspect.getdoc(NAMES[name])
    entries = [line.partition(" :")[0] for line in text.splitlines() if line[:1] != " "]
    described = {word.strip("*") for entry in entries for word in entry.split(", ")}
    parameters = set(inspect.signature(NAMES[name]).parameters) - {"self"}
    assert (
        name in ("Route", "Section") or parameters - {"mirrored", "camera", "viewport", "view"} <= described
    )


@pytest.mark.parametrize("name", NAMES)
def test_the_example_runs(name, opengl, tmp_path, monkeypatch):
    (tmp_path / "data").symlink_to(ROOT / "data")
    monkeypatch.chdir(tmp_path)
    names, said = {"np": np, "pv": pv, "vo": vo}, io.StringIO()
    example = doctest.DocTestParser().get_doctest(inspect.getdoc(NAMES[name]), names, name, None, None)
    failed, attempted = doctest.DocTestRunner().run(example, out=said.write)
    pv.close_all()
    assert attempted and not failed, said.getvalue()


SCRIPT = """\
import vtk_ocean as vo
currents = vo.read_currents("c.nc", current_units="cm/s")
vo.CurrentGlyphFilter(currents=currents, depth=[0, 50], time=60).arrow_size = 2
vo.plan_route(None, "w.csv", clearence=20)
vo.RoamTerrainFilter(max_error="small")
vo.OceanSurfaceSource().wave_height = "high"
currents.advect(4.8, 62.9)
def add(ocean: vo.Ocean) -> None: ocean.add_currents(currents, arrow_style="dotted")
"""


def test_mypy_sees_the_keywords(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(SCRIPT)
    quick = (
        "--follow-imports=silent",
        "--no-site-packages",
        f"--cache-dir={os.devnull}",
    )  # NumPy's types are slow
    command = [sys.executable, "-m", "mypy", *quick, script]
    said = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    assert [line.split(":")[1] for line in said.splitlines() if ": error:" in line] == list("45678"), said

import re
import shlex

import numpy as np
import pytest

from docs import write_settings
from docs.draw_pictures import EXAMPLES, pictures_of
from tests.conftest import ROOT
from vtk_ocean.cli import app
from vtk_ocean.cli.options import tidied

PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*.md")]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("vtk-ocean ")]


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    (tmp_path / "data").symlink_to(ROOT / "data")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def is_a_picture(image):
    return len(np.unique(image[::4, ::4].reshape(-1, 3), axis=0)) > 300


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_an_example_draws_and_has_its_picture(example, checkout):
    assert is_a_picture(pictures_of(example, size=(480, 270))[-1])
    assert f"({example.stem}.jpg)" in (ROOT / "examples/README.md").read_text(encoding="utf-8")


def python_of(page):
    """A page's blocks as one script. ParaView's are run in ParaView."""
    return "\n".join(block for block in blocks(page, "python") if "paraview.simple" not in block)


def runs_here(words):
    """A cluster's address is only an example, and ParaView's commands have tests of their own."""
    return words[0] != "paraview" and "--scheduler" not in words


@pytest.mark.parametrize("page", [page for page in PAGES if python_of(page)], ids=lambda path: path.name)
def test_a_pages_python_runs(page, checkout):
    (checkout / "page.py").write_text(python_of(page), encoding="utf-8")
    pictures = pictures_of(checkout / "page.py", size=(320, 180))
    assert len(pictures) == python_of(page).count(".show(")
    assert all(map(is_a_picture, pictures))


@pytest.mark.parametrize(
    "words",
    list({shlex.join(w): w for page in PAGES for w in commands(page) if runs_here(w)}.values()),
    ids=lambda words: " ".join(word for word in words if "data/" not in word),
)
def test_a_pages_command_runs(words, checkout, command, monkeypatch):
    (checkout / "gebco.nc").symlink_to(ROOT / "data/more_bathymetry.nc")
    monkeypatch.setattr("vtk_ocean.scene.export.stills._FINE_UP_TO", 0)  # one sample a pixel, not four
    served = []
    monkeypatch.setattr("vtk_ocean.scene.viewer.page.server.serve", lambda viewer, _: served.append(viewer))
    output = checkout / words[words.index("-o") + 1] if "-o" in words else None
    smaller = {"--size": "320x180"} if words[0] in ("render", "view") else {}
    smaller |= {"--frames": "2"} if output and output.suffix in (".mp4", ".gif") else {}
    smaller |= {"--workers": "1"} if "--workers" in words else {}
    for flag, value in smaller.items():
        at = words.index(flag) if flag in words else len(words)
        words = [*words[:at], flag, value, *words[at + 2 :]]
    run = command(*words, *(["--web"] if words[0] == "view" and "--web" not in words else []))
    assert run.status == 0, run.err
    assert any(checkout.glob(f"{output.stem}*")) if output else run.out or served


@pytest.mark.parametrize("page", PAGES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_pages_links_lead_somewhere_and_its_commands_parse(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors_of(target), f"{name}#{anchor}"
    for words in commands(page):
        app.parse_args(tidied(words, app), exit_on_error=False)


def test_only_the_settings_page_lists_defaults():
    assert [page.name for page in PAGES if "| Default |" in page.read_text(encoding="utf-8")] == [
        "settings.md"
    ]


def test_the_settings_page_is_up_to_date():
    assert write_settings.PAGE.read_text(encoding="utf-8") == write_settings.page(), (
        "run docs/write_settings.py"
    )


def test_the_typed_keywords_are_up_to_date():
    assert write_settings.KEYWORDS.read_text(encoding="utf-8") == write_settings.keywords()

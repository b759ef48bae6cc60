"""The layers of docs/architecture.md, and the examples of the manual."""

import doctest
import re
import shutil
import subprocess
import sys

import pytest
from helpers import EXAMPLE_TEXT, ROOT

import pydfs

LAYERS = [
    "base",
    "text",
    "formats",
    "decode",
    "features",
    "annotate",
    "dense",
    "parse",
    "pipeline",
    "train",
]


def test_each_layer_includes_only_those_below_it():
    sources = sorted((ROOT / "cpp").glob("*/*"))
    assert {path.parent.name for path in sources} == set(LAYERS)
    for path in sources:
        text = path.read_text("utf-8")
        allowed = LAYERS[: LAYERS.index(path.parent.name) + 1]
        assert set(re.findall(r'#include "(\w+)', text)) <= set(allowed), path
        assert "pybind11" not in text, path


def test_the_public_names_are_those_of_the_manual():
    manual = (ROOT / "docs" / "python.md").read_text("utf-8")
    for name in pydfs.__all__:
        assert getattr(pydfs, name) and f"pydfs.{name}" in manual


@pytest.fixture
def example_files(tmp_path, monkeypatch, train_file, test_file):
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    shutil.copy(train_file, tmp_path / "train.conllu")
    shutil.copy(test_file, tmp_path / "dev.conllu")
    (tmp_path / "corpus").mkdir()
    shutil.copy(EXAMPLE_TEXT, tmp_path / "corpus")
    monkeypatch.chdir(tmp_path)


@pytest.mark.usefixtures("example_files")
@pytest.mark.parametrize(
    "page",
    ["README.md", "docs/python.md", pytest.param("docs/integrations.md", marks=pytest.mark.spacy)],
)
def test_the_python_examples_run(page):
    text = (ROOT / page).read_text("utf-8").replace("```", "")
    result = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    )
    assert result.attempted > 0 and result.failed == 0


@pytest.mark.usefixtures("example_files")
@pytest.mark.parametrize(
    "page",
    ["command-line", "training", "pictures", pytest.param("neural", marks=pytest.mark.neural)],
)
def test_the_shell_examples_run(page):
    blocks = re.findall(
        r"```sh\n(.*?)```", (ROOT / "docs" / f"{page}.md").read_text("utf-8"), re.DOTALL
    )
    script = f'pydfs() {{ "{sys.executable}" -m pydfs "$@"; }}\n' + "".join(blocks)
    result = subprocess.run(["sh", "-ec", script], capture_output=True, check=False)
    assert blocks and result.returncode == 0, result.stderr


def test_links_in_the_manual_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("pydfs/models/*.md")]:
        for target in re.findall(r"[^[]\]\((?!http|#)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page, target)

"""The layers of docs/architecture.md, and the examples of the manual."""

import doctest
import re
import shutil

import pytest
from helpers import ROOT

import pydfs

LAYERS = ["base", "text", "decode", "features", "tag", "parse", "pipeline", "train"]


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


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_run(tmp_path, monkeypatch, page, train_file, test_file):
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    shutil.copy(train_file, tmp_path / "train.conllu")
    shutil.copy(test_file, tmp_path / "dev.conllu")
    monkeypatch.chdir(tmp_path)
    text = (ROOT / page).read_text("utf-8").replace("```", "")
    result = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    )
    assert result.attempted > 0 and result.failed == 0

"""The layers of docs/architecture.md, and the examples of the manual."""

import ast
import doctest
import graphlib
import re
import shutil
import subprocess
import sys

import pytest
from helpers import EXAMPLE_TEXT, ROOT

import pydfs

LAYERS = [
    "include",
    "platform",
    "base",
    "kernels",
    "text",
    "formats",
    "decode",
    "features",
    "search",
    "morphology",
    "tokenize",
    "cascade",
    "ud",
    "sparse",
    "lexical",
    "dense",
    "pipeline",
    "train",
    "methods",
]


def test_each_layer_includes_only_those_below_it():
    assert {path.name for path in (ROOT / "cpp").iterdir()} == set(LAYERS)
    for path in (ROOT / "cpp").rglob("*.*"):
        text = path.read_text("utf-8")
        allowed = LAYERS[: LAYERS.index(path.relative_to(ROOT / "cpp").parts[0]) + 1]
        assert set(re.findall(r'#include "(\w+)', text)) <= set(allowed), path
        assert "pybind11" not in text, path


def cycle_in(graph):
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return error.args[1]
    return None


def test_no_header_includes_itself_by_any_way():
    graph = {
        path.relative_to(ROOT / "cpp").as_posix(): re.findall(
            r'#include "(.*)"', path.read_text("utf-8")
        )
        for path in (ROOT / "cpp").rglob("*.h")
    }
    assert "base/error.h" in graph["base/archive.h"] and not cycle_in(graph)


def imports_of_each_module(package):
    """Those inside functions too, and those for the type checker alone."""
    paths = {
        ".".join(path.relative_to(package.parent).with_suffix("").parts).removesuffix(
            ".__init__"
        ): path
        for path in package.rglob("*.py*")
        if path.suffix in (".py", ".pyi")
    }
    graph = {name: set() for name in paths}
    for name, path in paths.items():
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                graph[name] |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0, f"{name} has a relative import"
                wanted = (f"{node.module}.{alias.name}" for alias in node.names)
                graph[name] |= {one if one in paths else node.module for one in wanted}
    return {name: (used & paths.keys()) - {name} for name, used in graph.items()}


def test_no_module_imports_itself_by_any_way():
    assert not cycle_in(imports_of_each_module(ROOT / "pydfs"))


def test_a_cycle_through_a_function_would_be_found(tmp_path):
    (tmp_path / "p").mkdir()
    (tmp_path / "p/a.py").write_text("from p.b import f")
    (tmp_path / "p/b.py").write_text("def f():\n    from p import a")
    assert set(cycle_in(imports_of_each_module(tmp_path / "p"))) == {"p.a", "p.b"}


def test_parsing_needs_no_training_code():
    for name, used in imports_of_each_module(ROOT / "pydfs").items():
        if not re.match(r"pydfs($|\.(__main__|cli|_?train|_methods|_neural|_student))", name):
            assert not any(re.match(r"pydfs\.(cli|_train|_neural)", one) for one in used), name


def test_only_the_platform_layers_know_the_system():
    for path in (ROOT / "cpp").glob("*/*.*"):
        found = re.search(r"<(sys/\w+|unistd|pthread|windows|fcntl)\.h>", path.read_text("utf-8"))
        assert not found or path.parent.name == "platform", path
    for path in (ROOT / "pydfs").rglob("*.py"):
        pattern = r"import (fcntl|select|resource)\b|signal\.SIGPIPE|sys\.platform|os\.fchmod"
        assert not re.search(pattern, path.read_text("utf-8")) or path.name == "platform.py", path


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


def run_python_examples(page):
    text = (ROOT / page).read_text("utf-8").replace("```", "")
    result = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    )
    assert result.attempted > 0 and result.failed == 0


def blocks_of(page, kind):
    return "".join(re.findall(rf"```{kind}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL))


def run_shell_examples(page):
    script = f'pydfs() {{ "{sys.executable}" -m pydfs "$@"; }}\n' + blocks_of(page, "sh")
    result = subprocess.run(["sh", "-ec", script], capture_output=True, check=False)
    assert blocks_of(page, "sh") and result.returncode == 0, result.stderr
    return result.stdout.decode()


@pytest.mark.usefixtures("example_files")
@pytest.mark.parametrize(
    "page",
    ["README.md", "docs/python.md", pytest.param("docs/integrations.md", marks=pytest.mark.spacy)],
)
def test_the_python_examples_run(page):
    run_python_examples(page)


@pytest.mark.usefixtures("example_files")
@pytest.mark.parametrize(
    "page",
    [
        *("command-line", "training", "pictures", "languages", "methods"),
        pytest.param("neural", marks=pytest.mark.neural),
    ],
)
def test_the_shell_examples_run(page):
    run_shell_examples(f"docs/{page}.md")


@pytest.mark.arrow
@pytest.mark.spark  # That extra brings pandas.
@pytest.mark.usefixtures("example_files")
def test_the_tutorial_gives_what_it_shows():
    assert run_shell_examples("docs/tutorial.md") == blocks_of("docs/tutorial.md", "output")
    run_python_examples("docs/tutorial.md")


def test_links_in_the_manual_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("pydfs/models/*.md")]:
        for target in re.findall(r"[^[]\]\((?!http|#)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page, target)

"""The manual's examples run, its links lead somewhere, and every option has its help."""

import argparse
import doctest
import importlib
import re
import shutil
import subprocess
import sys

import pytest
from helpers import EXAMPLE_TEXT, ROOT

import pydfs
from pydfs.cli import _COMMANDS

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("pydfs/models/*.md")]


def test_the_public_names_are_those_of_the_manual():
    manual = (ROOT / "docs" / "python.md").read_text("utf-8")
    for name in pydfs.__all__:
        assert getattr(pydfs, name) and f"pydfs.{name}" in manual


@pytest.fixture
def example_files(tmp_path, monkeypatch, train_file, test_file):
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    shutil.copy(train_file, tmp_path / "train.conllu")
    # The language is stated, since the shipped models would refuse an invented one.
    stated = re.sub(r"(?m)^1\t", "# lang = en\n1\t", test_file.read_text("utf-8"))
    (tmp_path / "dev.conllu").write_text(stated, "utf-8")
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
    [
        "README.md",
        "docs/python.md",
        "docs/enhanced.md",
        pytest.param("docs/integrations.md", marks=pytest.mark.spacy),
        pytest.param("docs/documents.md", marks=pytest.mark.documents),
    ],
)
def test_the_python_examples_run(page):
    run_python_examples(page)


@pytest.mark.usefixtures("example_files")
@pytest.mark.parametrize(
    "page",
    [
        *(
            "command-line",
            "training",
            "pictures",
            "languages",
            "methods",
            "enhanced",
            "collocations",
        ),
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


@pytest.mark.documents
@pytest.mark.neural
@pytest.mark.usefixtures("example_files")
def test_the_cookbook_gives_what_it_shows():
    assert run_shell_examples("docs/cookbook.md") == blocks_of("docs/cookbook.md", "output")


def prose_of(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))


def anchors_of(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_and_anchors_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "code", prose_of(page))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_of(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [p.name for p in ROOT.glob("docs/*.md") if f"(docs/{p.name})" not in readme] == []


@pytest.mark.parametrize("command", _COMMANDS)
def test_every_option_has_a_sentence_of_help(command):
    module = importlib.import_module(f"pydfs.cli._{command}")
    for subcommand in [[name] for name in getattr(module, "SUBCOMMANDS", ())] or [[]]:
        cli = argparse.ArgumentParser(add_help=False)
        module.add_arguments(cli, *subcommand)
        for action in cli._actions:
            assert re.fullmatch(r"[A-Z]\S*( \S+){2,}\.", action.help or ""), action.dest

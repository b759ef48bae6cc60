"""Without its extras, pydfs still parses and searches, and says how to install what is missing."""

import importlib.metadata
import re
import subprocess
import sys

import pytest
from helpers import DATA, EXAMPLE, EXAMPLE_TEXT, ROOT, read_pyproject

from pydfs._base.extras import EXTRA_MODULES
from pydfs.cli import _COMMANDS

# Python takes a module that is None in sys.modules for one that is not installed.
OPTIONAL = sorted({module for modules in EXTRA_MODULES.values() for module in modules})
HIDE_EXTRAS = f"import sys; sys.modules.update(dict.fromkeys({OPTIONAL}))\n"
DEVELOPMENT_EXTRAS = {"test", "lint", "bench", "languages"}


def python(code, *arguments, cwd=ROOT / "tests"):
    command = [sys.executable, "-c", HIDE_EXTRAS + code, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, cwd=cwd, check=False)


def pydfs_command(*arguments, cwd):
    return python("from pydfs.cli import main; sys.exit(main())", *arguments, cwd=cwd)


def install_command(extra):
    return f'pip install "pydfs[{extra}]"'


@pytest.mark.parametrize("command", _COMMANDS)
def test_each_command_has_its_help(tmp_path, command):
    result = pydfs_command(command, "--help", cwd=tmp_path)
    assert result.returncode == 0 and result.stdout.startswith("usage:"), result.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ("parse", EXAMPLE_TEXT),
        ("search", "{} >nsubj {form:/.*/}", EXAMPLE_TEXT),
        ("triples", EXAMPLE_TEXT),
        ("eval", EXAMPLE, EXAMPLE),
        ("audit", EXAMPLE),
        ("explain", EXAMPLE_TEXT),
        ("curve", DATA / "format-2.dense.conllu", "-m", "en"),
        ("info", "en"),
        ("languages",),
    ],
    ids=lambda arguments: arguments[0],
)
def test_commands_that_need_no_extra_run(tmp_path, arguments):
    result = pydfs_command(*arguments, cwd=tmp_path)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(
    ("extra", "arguments"),
    [
        ("train", ("train", EXAMPLE, "-o", "out")),
        ("neural", ("train", EXAMPLE, "--scorer", "dense", "-o", "out")),
        ("neural", ("parse", EXAMPLE, "--refine", "all")),
        ("neural", ("compile", EXAMPLE, "--teacher", "t", "--raw-text", EXAMPLE_TEXT, "-o", "out")),
        ("neural", ("neural", "train", EXAMPLE, "-o", "out")),
        ("arrow", ("parse", EXAMPLE_TEXT, "-o", "out.parquet")),
        ("plot", ("curve", EXAMPLE, "-o", "out.png")),
        ("serve", ("serve", "--port", 0)),
    ],
    ids=lambda value: value if isinstance(value, str) else value[0],
)
def test_a_command_names_its_missing_extra_in_one_line(tmp_path, extra, arguments):
    result = pydfs_command(*arguments, cwd=tmp_path)
    assert result.returncode == 2 and result.stderr.count("\n") == 1, result.stderr
    assert install_command(extra) in result.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("extra", "code"),
    [
        ("train", f"pydfs.train({str(EXAMPLE)!r})"),
        ("neural", f"pydfs.train({str(EXAMPLE)!r}, scorer='dense')"),
        ("arrow", "pydfs.to_arrow([pydfs.load()('We won.')])"),
        ("spacy", "pydfs.load()('We won.').to_spacy()"),
        ("spark", "import pydfs.spark"),
    ],
)
def test_python_names_the_missing_extra(extra, code):
    result = python(f"import pydfs\ntry: {code}\nexcept ModuleNotFoundError as error: print(error)")
    assert install_command(extra) in result.stdout, result.stderr


def test_every_public_name_can_be_imported():
    result = python("from pydfs import *\nimport pydfs, pydoc\npydoc.render_doc(pydfs)")
    assert result.returncode == 0, result.stderr


def distributions_of(extra, declared):
    names = set()
    for requirement in declared[extra]:
        if included := re.match(r"pydfs\[(\w+)]", requirement):
            names |= distributions_of(included[1], declared)
        else:
            names.add(re.match(r"[\w.-]+", requirement)[0])
    return names


def test_the_modules_of_each_extra_are_those_that_it_installs():
    declared = read_pyproject()["project"]["optional-dependencies"]
    assert declared.keys() - DEVELOPMENT_EXTRAS == EXTRA_MODULES.keys()
    providers = importlib.metadata.packages_distributions()
    for extra, modules in EXTRA_MODULES.items():
        names = distributions_of(extra, declared)
        assert len(modules) == len(names), extra
        for module in providers.keys() & modules:
            assert providers[module][0].lower().replace("_", "-") in names

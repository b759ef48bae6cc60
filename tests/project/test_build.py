"""What the build and the package's metadata ask of the sources."""

import os
import re
import subprocess

import pytest
from helpers import ROOT, read_pyproject
from packaging.licenses import canonicalize_license_expression

import pydfs
from pydfs._models.registry import shipped_codes

SPDX_IDS = {
    "CC BY-SA 4.0": "CC-BY-SA-4.0",
    "LGPL 2.1": "LGPL-2.1-only",
    "LGPL-LR": "LGPLLR",
    "MPL 1.1": "MPL-1.1",
    "ODbL 1.0": "ODbL-1.0",
}


def compile_as_one_unit(paths, *include_folders):
    """Return the compiler's messages. It checks the code without generating any."""
    command = [os.environ.get("CXX", "c++"), "-std=c++17", "-fsyntax-only", "-w", "-xc++", "-"]
    command += [f"-I{folder}" for folder in (ROOT / "cpp", *include_folders)]
    unit = "".join(f'#include "{path}"\n' for path in sorted(paths))
    return subprocess.run(command, input=unit, capture_output=True, text=True, check=False).stderr


def test_no_name_in_the_core_is_defined_twice():
    # A linker accepts two types of one name in silence, and then mixes up their members.
    sources = [path for path in (ROOT / "cpp").rglob("*.cpp") if path.parent.name != "kernels"]
    assert len(sources) > 50 and compile_as_one_unit(sources) == ""


def test_two_types_of_one_name_would_be_found(tmp_path):
    (tmp_path / "a.cpp").write_text("enum class Lines { kAuto };")
    (tmp_path / "b.cpp").write_text("struct Lines {};")
    assert "Lines" in compile_as_one_unit(tmp_path.iterdir())


def test_cpu_features_are_detected_without_the_compilers_run_time_library():
    # Clang does not link that library for MSVC targets.
    for path in [*(ROOT / "cpp").rglob("*.*"), *(ROOT / "bindings").iterdir()]:
        assert not re.search(r"__builtin_cpu_|target_clones", path.read_text("utf-8")), path


def test_the_version_is_written_in_one_place():
    for name in ("pyproject.toml", "CMakeLists.txt"):
        assert pydfs.__version__ not in re.findall(r"[\d.]+", (ROOT / name).read_text("utf-8"))


@pytest.mark.parametrize("code", shipped_codes())
def test_the_licence_expression_covers_each_model(code):
    expression = read_pyproject()["project"]["license"]
    declared = canonicalize_license_expression(expression).split(" AND ")
    info = pydfs.load(code).info()
    assert {SPDX_IDS[name] for name in info["licence"].split(" and ")} <= set(declared)
    # A model's lemma tables hold words from its lexicon.
    assert "LicenseRef-WordNet-3.0" in declared or "WordNet" not in info["credit"]

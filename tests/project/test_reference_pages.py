"""The manual's lists of atoms and of a model's arrays are complete, and name nothing else."""

import re

import safetensors.numpy
from helpers import DATA, ROOT

from pydfs import _core


def first_cells(page):
    """The names in backticks in the first column of the page's tables."""
    cells = re.findall(r"(?m)^\| (`.*?) \|", (ROOT / "docs" / page).read_text("utf-8"))
    return {name for cell in cells for name in re.findall(r"`(.*?)`", cell)}


def strings_of(header, array):
    source = (ROOT / "cpp" / header).read_text("utf-8")
    return set(re.findall(r'"([\w.]+)"', re.search(rf"(?s)\b{array}\[\w*] = (.*?);", source)[1]))


def test_the_page_on_templates_lists_each_atom_and_kind_of_group():
    atoms = {"direction", "distance", "between.tags"}
    for array in ("kWordAtomNames", "kSegmentAtomNames", "kArcAtomInfo"):
        atoms |= strings_of("features/atoms.h", array)
    assert first_cells("templates.md") == atoms | {f"[{kind}]" for kind in _core.GROUP_KINDS}


def test_the_page_on_the_model_file_lists_each_section():
    documented = {name.partition(".")[0] for name in first_cells("model-file.md")}
    assert documented == strings_of("base/sections.h", "kSections")


def test_the_page_on_the_model_file_lists_each_array():
    # A word in capitals stands for any name.
    patterns = [re.sub(r"[A-Z]+", ".+", re.escape(name)) for name in first_cells("model-file.md")]
    paths = [*DATA.glob("*.pydfs"), *(ROOT / "pydfs" / "models").glob("*.pydfs")]
    arrays = {name for path in paths for name in safetensors.numpy.load_file(path)} - {"manifest"}
    assert len(arrays) > 50
    for name in arrays:
        assert re.fullmatch("|".join(patterns), name.removesuffix(":packed")), name

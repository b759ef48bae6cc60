"""The layers that docs/architecture.md describes."""

import ast
import graphlib
import re

from helpers import ROOT


def layers_under(heading):
    """The first column of the section's table."""
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    section = page.partition(f"### {heading}\n")[2].partition("\n#")[0]
    return re.findall(r"(?m)^\| `(\w+)` \|", section)


LAYERS = layers_under("The C++ core")
PYTHON_LAYERS = layers_under("The Python package")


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


def python_layer(module):
    """Its place among the layers. The public modules stand with the integrations."""
    package = module.split(".")[1] if "." in module else ""
    if package == "_core":
        return -1
    return (
        PYTHON_LAYERS.index(package)
        if package in PYTHON_LAYERS
        else PYTHON_LAYERS.index("_integrations")
    )


def test_each_python_package_imports_only_those_below_it():
    packages = {path.parent.name for path in ROOT.glob("pydfs/*/__init__.py")}
    assert packages == set(PYTHON_LAYERS)
    for name, used in imports_of_each_module(ROOT / "pydfs").items():
        if name != "pydfs.__main__":
            assert [one for one in used if python_layer(one) > python_layer(name)] == [], name


def test_only_the_platform_layers_know_the_system():
    for path in (ROOT / "cpp").rglob("*.*"):
        found = re.search(r"<(sys/\w+|unistd|pthread|windows|fcntl)\.h>", path.read_text("utf-8"))
        assert not found or path.parent.name == "platform", path
    for path in (ROOT / "pydfs").rglob("*.py"):
        pattern = r"import (fcntl|select|resource)\b|signal\.SIGPIPE|sys\.platform|os\.fchmod"
        assert not re.search(pattern, path.read_text("utf-8")) or path.name == "platform.py", path

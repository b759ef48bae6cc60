"""Template files, as Python values. The core reads the language itself."""

from pathlib import Path
from typing import NamedTuple

from pydfs import _core
from pydfs._base.errors import InputError
from pydfs._io.input import StrPath, open_input, source_name

BUILT_IN = ("default", "mst")
TEMPLATE_FOLDER = Path(__file__).parent.parent / "templates"
_MAX_BYTES = 1 << 20


class Group(NamedTuple):
    kind: str
    templates: list[str]
    reads_tree: bool = False


def parse_groups(text: bytes, source: str) -> list[Group]:
    return [
        Group(kind, [text for text, _ in templates], any(tree for _, tree in templates))
        for kind, templates in _core.parse_templates(text, source)
    ]


def format_groups(groups: list[Group]) -> str:
    return "\n".join(f"[{g.kind}]\n" + "".join(f"{t}\n" for t in g.templates) for g in groups)


def of_kind(groups: list[Group], kind: str) -> list[Group]:
    return [group for group in groups if group.kind == kind]


def read_built_in(name: str) -> list[Group]:
    return _read(TEMPLATE_FOLDER / f"{name}.txt")


def _read(path: StrPath) -> list[Group]:
    text = b""
    with open_input(path) as read:
        while block := read():
            text += block
            if len(text) > _MAX_BYTES:
                raise InputError(f"{source_name(path)}:1: over 1 MiB; is this a template file?")
    if groups := parse_groups(text, source_name(path)):
        return groups
    raise InputError(f"{source_name(path)}:1: there are no templates")


def load_groups(name: StrPath, order: int) -> list[Group]:
    """The groups that a model of this order needs; kinds that a file lacks come from `default`."""
    own = read_built_in(str(name)) if name in BUILT_IN else _read(name)
    default = read_built_in("default")
    kinds = [kind for kind in _core.GROUP_KINDS if kind != "siblings" or order == 2]
    return [group for kind in kinds for group in of_kind(own, kind) or of_kind(default, kind)]

"""No command writes over what it reads, or twice to one file.

An argument takes part through what ``--help`` calls its value: FILE, DIR, MODEL, GOLD or SYSTEM.
It is read, unless it is one of `_WRITTEN`. A command that works out its own files defines
``list_files(options)``, which returns what to take in place of some of its arguments.
"""

import argparse
import os
import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from pathlib import Path

from pydfs._base.errors import InputError
from pydfs._io.identity import STDIN, STDOUT, File, destination, identity
from pydfs._io.input import source_name
from pydfs._io.plan import files_under
from pydfs._models.registry import IDENTIFIER, MODELS
from pydfs._teacher import layout

_WRITTEN = ("output", "stats", "cache")
_MODELS = ("model", "init", "teacher", "shipped teacher", "encoder")
_NOT_TEXT = (*_WRITTEN, *_MODELS, "templates", "abbreviations")
_NAMES_A_FILE = re.compile(r"\b(FILE|DIR|MODEL|GOLD|SYSTEM)\b")


def refuse_overwrites(
    cli: argparse.ArgumentParser, options: argparse.Namespace, listed: Mapping[str, Sequence[File]]
) -> None:
    """Raise InputError if the command would destroy one of its own files."""
    files = {**dict(_named_files(cli, options)), **listed}
    written = [file for name in _WRITTEN for file in files.pop(name, ())]
    read = {
        identity(file): file for named in files.values() for one in named for file in _within(one)
    }
    for file in (*written, STDOUT):
        if (key := identity(file)) and key in read:
            raise InputError(
                f"{_shown(read[key])}: this command reads the file, and writing to "
                f"{_shown(file)} would destroy it; choose another output"
            )
    earlier: dict[Hashable, File] = {}
    for file in written:
        if (key := destination(file)) and key in earlier:
            raise InputError(
                f"{_shown(file)}: two outputs would go to this file, "
                f"the other as {_shown(earlier[key])}; give each its own"
            )
        earlier[key] = file


def text_inputs(
    cli: argparse.ArgumentParser, options: argparse.Namespace, listed: Mapping[str, Sequence[File]]
) -> list[File]:
    """The files that the command reads and whose text its outputs may hold."""
    named = [*_named_files(cli, options), *listed.items()]
    return [file for name, files in named if name not in _NOT_TEXT for file in files]


def _named_files(
    cli: argparse.ArgumentParser, options: argparse.Namespace
) -> Iterator[tuple[str, Sequence[File]]]:
    if getattr(options, "refine", None) or getattr(options, "teacher", "") is None:
        from pydfs._teacher import shipped

        yield "shipped teacher", shipped.folders()
    for action in cli._actions:
        name, shown = action.dest, str(action.metavar or action.dest.upper())
        if name not in _WRITTEN and not _NAMES_A_FILE.search(shown):
            continue
        value = getattr(options, name)
        paths = value if isinstance(value, list) else [value] if value else []
        if name == "output":
            yield name, [STDOUT if path == "-" else path for path in paths or ["-"]]
        elif name in _WRITTEN:
            yield name, paths
        elif name == "init" and paths and not Path(paths[0]).is_file():
            yield name, [*MODELS.glob("*.pydfs")]
        elif name == "model" and not (paths and all(map(os.path.isfile, paths))):
            yield name, [*paths, IDENTIFIER, *MODELS.glob("*.pydfs")]  # by default, or by its code
        else:
            paths = paths or (["-"] if action.nargs == "*" else [])
            yield name, [STDIN if path == "-" else path for path in paths]


def _within(file: File) -> list[File]:
    is_folder = not isinstance(file, int) and identity(file) and Path(file).is_dir()
    if not is_folder:
        return [file]
    inside = [Path(one) for one in files_under(Path(str(file)), skip_errors=True)]
    if Path(str(file), layout.DESCRIPTION).exists():  # Outputs may be kept beside a teacher.
        inside = [p for p in inside if p.name in layout.FILES or p.parent.name == layout.ENCODER]
    return [file, *map(str, inside)]


def _shown(file: File) -> str:
    return ("<stdin>", "<stdout>")[file] if isinstance(file, int) else source_name(file)

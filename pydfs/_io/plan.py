"""Which files a run reads, and where the trees of each go."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pydfs._errors import InputError

PLACEHOLDER = "{}"
SKIPPED_SUFFIX = ".skipped"
_SUFFIXES = re.compile(r"(?<=[^/])(\.[^./]*?)?(\.gz|\.bz2|\.xz)?$")


class Task(NamedTuple):
    inputs: list[str]
    output: str | None


def plan(arguments: Sequence[str], output: str | None) -> list[Task]:
    """One task in all or, if the output has a placeholder, one for each file."""
    named = [entry for argument in arguments or ["-"] for entry in _files(argument, output)]
    if output is None or PLACEHOLDER not in output:
        return [Task([path for path, _ in named], output)]
    targets = {
        path: output.replace(PLACEHOLDER, _SUFFIXES.sub("", name, 1)) for path, name in named
    }
    # What an earlier run wrote beside its inputs is no input.
    made = {Path(target).resolve() for path, target in targets.items() if not _same(path, target)}
    sources: dict[str, str] = {}
    for path, target in targets.items():
        if Path(path).resolve() not in made and sources.setdefault(target, path) != path:
            raise InputError(
                f"{path}: its output {target} is also that of {sources[target]}; rename one"
            )
    return [Task([path], target) for target, path in sources.items()]


def _same(path: str | Path, other: str | Path) -> bool:
    return Path(path).resolve() == Path(other).resolve()


def _files(argument: str, output: str | None) -> list[tuple[str, str]]:
    """Each file's path, and its name for the placeholder."""
    folder = Path(argument)
    if argument == "-" or not folder.is_dir():
        return [(argument, "stdin" if argument == "-" else folder.name)]

    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename}: {error.strerror}")

    # The output file or, with a placeholder, the folder that holds all outputs.
    written = output and (
        Path(output.partition(PLACEHOLDER)[0] + "_").parent if PLACEHOLDER in output else output
    )

    def is_wanted(path: Path) -> bool:
        hidden = path.name.startswith(".") or path.suffix == SKIPPED_SUFFIX
        return not hidden and not (written and _same(path, written))

    found: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if is_wanted(Path(parent, name))]
        found += filter(is_wanted, (Path(parent, name) for name in names))
    if not found:
        raise InputError(f"{argument}: the folder has no files")
    return [(str(path), str(path.relative_to(folder))) for path in sorted(found)]

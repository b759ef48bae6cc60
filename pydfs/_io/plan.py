"""Which files a run reads, and where the trees of each go."""

import os
import re
from collections.abc import Collection, Hashable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pydfs._base.errors import InputError
from pydfs._io.identity import STDOUT, destination, identity
from pydfs._io.input import source_name

PLACEHOLDER = "{}"
SKIPPED_SUFFIX = ".skipped"
_SUFFIXES = re.compile(r"(?<=[^/\\])(\.[^./\\]*?)?(\.gz|\.bz2|\.xz)?$")


class Task(NamedTuple):
    inputs: list[str]
    output: str | None


def plan(arguments: Sequence[str], output: str | None, resume: bool = False) -> list[Task]:
    """One task in all or, if the output has a placeholder, one for each file that needs one."""
    named = [entry for argument in arguments or ["-"] for entry in _files(argument, output)]
    if output is None or PLACEHOLDER not in output:
        done = resume and output and _is_done(output)
        return [] if done else [Task([path for path, _ in named], output)]
    targets = {path: output.replace(PLACEHOLDER, without_suffixes(name)) for path, name in named}
    owners = {
        key: path
        for path, target in targets.items()
        if (key := identity(target)) and key != identity(path)
    }
    sources: dict[str, str] = {}
    for path, target in targets.items():
        if owner := owners.get(identity(path)):
            if resume:  # An earlier run wrote it beside its input.
                continue
            raise InputError(
                f"{source_name(path)}: this command reads the file, and the output of "
                f"{source_name(owner)} would destroy it; choose another output, "
                "or keep it with --resume"
            )
        if sources.setdefault(target, path) != path:
            raise InputError(
                f"{source_name(path)}: its output {source_name(target)} is also that of "
                f"{source_name(sources[target])}; rename one"
            )
    return [Task([path], out) for out, path in sources.items() if not (resume and _is_done(out))]


def without_suffixes(name: str) -> str:
    return _SUFFIXES.sub("", name, 1)


def _is_done(output: str) -> bool:
    return os.path.isfile(output)  # noqa: PTH113 (Path raises if the name is too long)


def files_under(folder: Path, left_out: Collection[Hashable] = ()) -> Iterator[Path]:
    """In order and at any depth, through links too, without hidden ones or those ``left_out``."""
    around = {*left_out, identity(folder)}  # A link back to a folder around it would never end.
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        raise InputError(f"{source_name(folder)}: {error.strerror}") from None
    for path in paths:
        if path.name.startswith(".") or path.suffix == SKIPPED_SUFFIX:
            continue
        if (key := identity(path)) and key in around:
            continue
        yield from files_under(path, around) if key and path.is_dir() else [path]


def _files(argument: str, output: str | None) -> list[tuple[str, str]]:
    """Each file's path, and its name for the placeholder."""
    if argument == "-":
        return [(argument, "stdin")]
    folder = Path(argument)
    try:
        folder.stat()
    except OSError as error:
        raise InputError(f"{source_name(argument)}: {error.strerror}") from None
    if not folder.is_dir():
        return [(argument, folder.name)]
    found = list(files_under(folder, _set_apart(output)))
    if not found:
        raise InputError(f"{source_name(argument)}: the folder has no files")
    return [(str(path), str(path.relative_to(folder))) for path in found]


def _set_apart(output: str | None) -> list[Hashable]:
    """A folder's own outputs: the subfolder for them, or the empty file that ``>`` just made."""
    if output and PLACEHOLDER in output:
        return [destination(Path(output.partition(PLACEHOLDER)[0] + "_").parent)]
    return [key] if (key := identity(STDOUT)) and not os.fstat(STDOUT).st_size else []

"""Which files a run reads, and where the trees of each go."""

import os
import re
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pydfs._base.errors import InputError
from pydfs._io.compression import SUFFIX_PATTERN
from pydfs._io.identity import STDOUT, destination, identity
from pydfs._io.input import source_name

PLACEHOLDER = "{}"
SKIPPED_SUFFIX = ".skipped"
_SUFFIXES = re.compile(rf"(?<=[^/\\])(\.[^./\\]*?)?{SUFFIX_PATTERN}$")


class Task(NamedTuple):
    inputs: list[str]
    output: str | None


def list_inputs(
    arguments: Sequence[str], output: str | None, skip_errors: bool = False
) -> list[tuple[str, str]]:
    """Each input's path, and its name for the placeholder."""
    return [
        entry for argument in arguments or ["-"] for entry in _files(argument, output, skip_errors)
    ]


def plan(
    inputs: Sequence[tuple[str, str]], output: str | None, is_earlier_output: Callable[[str], bool]
) -> list[Task]:
    """One task in all or, if the output has a placeholder, one for each input.

    An output that an earlier run left among the inputs is not one of them.
    """
    if output is None or PLACEHOLDER not in output:
        paths = [path for path, _ in inputs]
        if output and len(paths) > 1 and (key := identity(output)):
            others = [path for path in paths if identity(path) != key]
            if others != paths and is_earlier_output(output):
                paths = others
        return [Task(paths, output)]
    targets = {path: output.replace(PLACEHOLDER, without_suffixes(name)) for path, name in inputs}
    owners = {
        key: path
        for path, target in targets.items()
        if (key := identity(target)) and key != identity(path)
    }
    sources: dict[str, str] = {}
    for path, target in targets.items():
        if owner := owners.get(identity(path)):
            if is_earlier_output(targets[owner]):
                continue
            raise InputError(
                f"{source_name(path)}: this command reads the file, and the output of "
                f"{source_name(owner)} would destroy it; choose another output, or add --resume "
                "if pydfs wrote the file and it has not been changed since"
            )
        if sources.setdefault(target, path) != path:
            raise InputError(
                f"{source_name(path)}: its output {source_name(target)} is also that of "
                f"{source_name(sources[target])}; rename one"
            )
    return [Task([path], target) for target, path in sources.items()]


def without_suffixes(name: str) -> str:
    return _SUFFIXES.sub("", name, 1)


def files_under(
    folder: Path, left_out: Collection[Hashable] = (), skip_errors: bool = False
) -> Iterator[Path]:
    """In order and at any depth, through links too, without hidden ones or those ``left_out``.

    With ``skip_errors``, a folder that cannot be listed is given as a file, and fails as one.
    """
    around = {*left_out, identity(folder)}  # A link back to a folder around it would never end.
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        if skip_errors:
            yield folder
            return
        raise InputError(f"{source_name(folder)}: {error.strerror}") from None
    for path in paths:
        if path.name.startswith(".") or path.suffix == SKIPPED_SUFFIX:
            continue
        if (key := identity(path)) and key in around:
            continue
        yield from files_under(path, around, skip_errors) if key and path.is_dir() else [path]


def _files(argument: str, output: str | None, skip_errors: bool) -> list[tuple[str, str]]:
    if argument == "-":
        return [(argument, "stdin")]
    folder = Path(argument)
    try:
        folder.stat()
    except OSError as error:
        raise InputError(f"{source_name(argument)}: {error.strerror}") from None
    if not folder.is_dir():
        return [(argument, folder.name)]
    found = list(files_under(folder, _set_apart(output), skip_errors))
    if found == [folder]:
        return [(argument, folder.name)]
    if not found:
        raise InputError(f"{source_name(argument)}: the folder has no files")
    return [(str(path), str(path.relative_to(folder))) for path in found]


def _set_apart(output: str | None) -> list[Hashable]:
    """A folder's own outputs: the subfolder for them, or the empty file that ``>`` just made."""
    if output and PLACEHOLDER in output:
        return [destination(Path(output.partition(PLACEHOLDER)[0] + "_").parent)]
    return [key] if (key := identity(STDOUT)) and not os.fstat(STDOUT).st_size else []

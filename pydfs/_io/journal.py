"""Remember what each output was made from, so that `--resume` can tell which are up to date.

A hidden file in the outputs' folder has a line of JSON for each finished output. Lines are only
ever appended, so several runs can share a folder. They hold digests, and none of the text.
"""

import contextlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

JOURNAL_NAME = ".pydfs-resume"


class Entry(NamedTuple):
    name: str
    source: str  # a digest of the settings, and of the inputs' names and contents
    sentence_ids: str  # a digest of their prefixes, which depend on earlier inputs too
    output: str
    skipped: str  # a digest of the file of skipped sentences, or empty if there were none


def digest(blocks: Iterable[bytes]) -> str:
    import hashlib  # Most runs keep no journal, and start sooner without this.

    state = hashlib.sha256()
    for block in blocks:
        state.update(block)
    return state.hexdigest()[:32]


def file_digest(path: str) -> str:
    """Empty for anything but a readable file. A pipe, for one, cannot be read twice."""
    with contextlib.suppress(OSError):
        if path != "-" and Path(path).is_file():
            with Path(path).open("rb") as file:
                return digest(iter(lambda: file.read(1 << 20), b""))
    return ""


def json_digest(value: object) -> str:
    return digest([json.dumps(value, sort_keys=True).encode()])


def source_digest(settings: str, inputs: Iterable[str]) -> str:
    """Empty if an input has no digest."""
    contents = [(path, file_digest(path)) for path in inputs]
    if not all(content for _, content in contents):
        return ""
    return json_digest([settings, contents])


def journal_path(output: str) -> Path:
    return Path(output).parent / JOURNAL_NAME


class Journal:
    def __init__(self) -> None:
        self._folders: dict[Path, dict[str, set[Entry]]] = {}

    def entries_for(self, output: str) -> list[Entry]:
        """Those that describe the output as it is now."""
        path = journal_path(output)
        if path not in self._folders:
            self._folders[path] = _read_entries(path)
        entries = self._folders[path].get(Path(output).name, ())
        content = file_digest(output) if entries else ""
        return [entry for entry in entries if content and entry.output == content]

    def add(self, output: str, source: str, sentence_ids: str, skipped: str) -> None:
        if not (content := file_digest(output)):
            return
        entry = Entry(Path(output).name, source, sentence_ids, content, skipped)
        # The line break comes first, in case a killed run left half a line.
        with journal_path(output).open("ab", buffering=0) as file:
            file.write(b"\n" + json.dumps(entry._asdict()).encode())


def _read_entries(path: Path) -> dict[str, set[Entry]]:
    """An output whose line is lost or damaged is simply made again."""
    entries: dict[str, set[Entry]] = {}
    with contextlib.suppress(OSError), path.open("rb") as file:
        for line in file:
            with contextlib.suppress(ValueError, TypeError):
                entry = Entry(**json.loads(line))
                entries.setdefault(entry.name, set()).add(entry)
    return entries

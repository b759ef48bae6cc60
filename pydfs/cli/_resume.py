"""Decide which outputs `--resume` may keep: those that an unbroken run would write just so."""

import argparse
import contextlib
import os
from pathlib import Path

import pydfs
from pydfs._io.journal import Journal, file_digest, json_digest, source_digest
from pydfs._io.plan import PLACEHOLDER, SKIPPED_SUFFIX, Task
from pydfs._io.reading import Reading
from pydfs._parse.language_choice import identifier

# Every other option counts, so that a new one can never be forgotten. A model, a lexicon and a
# file of abbreviations count by their contents.
_IGNORED_OPTIONS = frozenset(
    {"files", "output", "resume", "on_error", "stats", "threads", "model"}
    | {"abbreviations", "lexicon"}
)


def needs_journal(options: argparse.Namespace) -> bool:
    """Whether the run is one that may be resumed. A plain one leaves no hidden file behind."""
    output = Path(os.path.realpath(options.output))
    folders = (Path(os.path.realpath(path)) for path in options.files)
    is_among_inputs = any(folder in output.parents for folder in folders)
    return bool(options.resume or PLACEHOLDER in options.output or is_among_inputs)


def is_earlier_output(path: str, journal: Journal) -> bool:
    """Whether writing over the file would lose nothing of the user's own."""
    return bool(journal.entries_for(path)) or Path(path).stat().st_size == 0


class Resumer:
    def __init__(
        self, options: argparse.Namespace, parser: pydfs.Parser, reading: Reading, journal: Journal
    ) -> None:
        self._is_resuming = options.resume
        self._skips_errors = options.on_error == "skip"
        self._reading, self._journal = reading, journal
        given = {
            name: value
            for name, value in vars(options).items()
            if name not in _IGNORED_OPTIONS and isinstance(value, str | int | float | list)
        }
        models = parser._model_ids()
        settings = [pydfs.__version__, models, parser._settings, reading.outputs_apart, given]
        if parser._model is None:
            settings.append(identifier().checksum)
        if options.refine:
            from pydfs._teacher import shipped

            settings.append(shipped.load().id)
        self._settings = json_digest(settings)

    def source_of(self, task: Task) -> str:
        return source_digest(self._settings, task.inputs)

    def can_skip(self, task: Task, source: str) -> bool:
        """If so, the task's sentence IDs are now reserved, as if it had been parsed."""
        if not (self._is_resuming and source):
            return False
        entries = [
            entry
            for entry in self._journal.entries_for(str(task.output))
            if entry.source == source and self._has_same_skipped(task, entry.skipped)
        ]
        if not entries or not self._reading.outputs_apart:
            return bool(entries)
        with contextlib.suppress(pydfs.InputError):
            self._reading.reserve_ids(task.inputs[0])
            if any(entry.sentence_ids == self._reading.prefixes.checksum for entry in entries):
                return True
        self._reading.prefixes.rollback()
        return False

    def record(self, task: Task, source: str, has_skipped: bool) -> None:
        """An empty ``source`` marks an output that is pydfs's own, but never up to date."""
        skipped = _skipped_digest(task) if has_skipped else ""
        self._journal.add(str(task.output), source, self._reading.prefixes.checksum, skipped)

    def _has_same_skipped(self, task: Task, skipped: str) -> bool:
        return not skipped or (self._skips_errors and skipped == _skipped_digest(task))


def _skipped_digest(task: Task) -> str:
    return file_digest(f"{task.output}{SKIPPED_SUFFIX}")

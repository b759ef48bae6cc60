"""Parse files into an output, with progress, and set aside what cannot be read."""

import collections
import contextlib
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any, NamedTuple

from pydfs import _core
from pydfs._base.errors import InputError
from pydfs._io.formats import is_named_conllu, resolve_format
from pydfs._io.input import Input, Read, open_input, source_name
from pydfs._io.jsonl import read_jsonl
from pydfs._io.output import open_atomically
from pydfs._io.plan import without_suffixes
from pydfs._io.records import Corpus, Lines, Prefixes, Record, in_batches
from pydfs._io.sinks import Sink
from pydfs._io.tables import read_table
from pydfs._io.vrt import read_vrt
from pydfs._parse.language_check import running_text
from pydfs._parse.parser import Parser

# Given the run's parser, an input's format and the input, this returns the parser to use for it.
ChooseParser = Callable[[Parser, str, Input], Parser]

_ERROR_COMMENT = b"# error = "
_QUIET_SECONDS = 0.5  # A short run needs no bar, nor the time to import one.


class Meter:
    """Totals for a whole run, shown as a bar on a terminal."""

    def __init__(self, shown: bool) -> None:
        self.totals: collections.Counter[str] = collections.Counter()
        self._due = time.monotonic() + _QUIET_SECONDS if shown else float("inf")
        self._words = 0
        self._bar: Any = None

    def advance(self, words: int) -> None:
        self._words += words
        if self._bar is not None:
            self._bar.update(words)
        elif time.monotonic() > self._due:
            from tqdm import tqdm

            self._bar = tqdm(initial=self._words, unit=" words", unit_scale=True)

    def say(self, message: str) -> None:
        (print if self._bar is None else self._bar.write)(message, file=sys.stderr)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


class Reading(NamedTuple):
    """How a run reads its inputs."""

    prefixes: Prefixes
    format: str = "auto"
    encoding: str | None = None
    text_field: str = "text"
    id_field: str | None = None
    several_files: bool = False
    outputs_apart: bool = False  # Numbers cannot go on from one to the next, as a run may resume.
    choose_parser: ChooseParser | None = None

    def record_of(self, path: str, kind: str) -> Record:
        name = "" if path == "-" else source_name(path)
        is_numbered = self.outputs_apart and kind != "conllu"
        return Record(
            name, self.prefixes.take(without_suffixes(name) or "stdin") if is_numbered else ""
        )


class Output:
    """Receives parsed chunks from the core, which reads its public attributes too."""

    def __init__(
        self,
        sink: Sink,
        meter: Meter,
        *,
        threads: int,
        skipped: str | None,
        files: contextlib.ExitStack,
    ) -> None:
        """``skipped`` is for bad sentences, and ``files`` keeps it open; None stops at one."""
        self.format = sink.format
        self.threads = threads
        self.skip_errors = skipped is not None
        self.next_id = 1
        self.input_is_ready: Callable[[], bool] = lambda: True
        self.skipped_count = 0
        self._sink, self._meter, self._files = sink, meter, files
        self._skipped_path = skipped or ""
        self._skipped: IO[bytes] | None = None

    def parse(self, parser: Parser, path: str, reading: Reading) -> None:
        name = source_name(path)
        with open_input(path, reading.encoding) as read:
            self.input_is_ready = read.is_ready
            kind = resolve_format(reading.format, path, read)
            if reading.choose_parser:
                parser = reading.choose_parser(parser, kind, read)
            if parser._language_check.is_open:
                read.unread(start := read())
                parser._language_check.look(running_text(start, kind), self._note, "-m {}")
            first_id, skipped = self.next_id, self.skipped_count
            self._sink.start_input(kind)
            self._meter.totals.update(self._run(parser._engine, path, kind, read, reading))
        if self.next_id > first_id or self.skipped_count == skipped:
            return
        if kind in ("jsonl", "csv"):
            raise InputError(f"{name}: no record of it can be read, as reported above")
        if kind == "conllu" and reading.format == "auto" and not is_named_conllu(path):
            raise InputError(
                f"{name}: it looks like CoNLL-U, but no sentence of it can be read; "
                "for running text, use --from text"
            )

    def _run(
        self, engine: _core.Engine, path: str, kind: str, read: Read, reading: Reading
    ) -> dict[str, Any]:
        name = source_name(path)
        if kind not in ("jsonl", "csv", "vrt"):
            return _core.parse_file(engine, read, name, kind, reading.record_of(path, kind), self)
        unnamed = f"{name}:" if reading.several_files else ""
        fields = reading.text_field, reading.id_field
        corpus = Corpus(name, *fields, unnamed, reading.prefixes, self._fault)
        if kind == "vrt":
            batches = read_vrt(read, corpus, reading.record_of(path, kind))
            return _core.parse_records(engine, batches, name, kind, self)
        lines = Lines(read, name)
        pieces = (read_jsonl if kind == "jsonl" else read_table)(lines, corpus)
        return _core.parse_records(engine, in_batches(pieces, lines), name, "text", self)

    def _fault(self, error: InputError, text: bytes) -> None:
        if not self.skip_errors:
            raise error
        self.skip(str(error).encode(errors="replace"), text)

    def _note(self, message: str) -> None:
        self._meter.say(f"pydfs: {message}")

    def write(self, text: memoryview, sentences: int, words: int) -> None:
        self._sink.write(text)
        self.next_id += sentences
        self._meter.advance(words)

    def skip(self, message: bytes, text: bytes) -> None:
        if self._skipped is None:
            self._skipped = self._files.enter_context(open_atomically(self._skipped_path))
        self._skipped.write(b"%s%s\n%s\n\n" % (_ERROR_COMMENT, message, text.rstrip(b"\r\n")))
        self.skipped_count += 1
        self._meter.say(f"{message.decode(errors='replace')} (skipped)")


def remove_old_skipped(path: str) -> None:
    """After a clean run, the side file of an earlier one would tell of faults that are gone."""
    with contextlib.suppress(OSError):
        with Path(path).open("rb") as file:
            is_ours = file.read(len(_ERROR_COMMENT)) == _ERROR_COMMENT
        if is_ours:
            Path(path).unlink()

"""Parse files into an output, with progress, and set aside what cannot be read."""

import collections
import contextlib
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from pydfs._errors import InputError
from pydfs._io.formats import is_named_conllu, resolve_format
from pydfs._io.input import open_input, source_name
from pydfs._io.output import open_atomically
from pydfs._language_check import running_text
from pydfs._parser import Parser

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


class Output:
    """Receives parsed chunks from the core, which reads its public attributes too."""

    def __init__(
        self,
        file: IO[bytes],
        meter: Meter,
        *,
        jsonl: bool,
        threads: int,
        skipped: str | None,
        files: contextlib.ExitStack,
    ) -> None:
        """``skipped`` is for bad sentences, and ``files`` keeps it open; None stops at one."""
        self.jsonl = jsonl
        self.threads = threads
        self.skip_faults = skipped is not None
        self.next_id = 1
        self.input_is_ready: Callable[[], bool] = lambda: True
        self.skipped_count = 0
        self._file, self._meter, self._files = file, meter, files
        self._skipped_path = skipped or ""
        self._skipped: IO[bytes] | None = None

    def parse(self, parser: Parser, path: str, format_name: str, encoding: str | None) -> None:
        with open_input(path, encoding) as read:
            self.input_is_ready = read.is_ready
            kind = resolve_format(format_name, path, read)
            if parser._language_check.is_open:
                read.unread(start := read())
                parser._language_check.look(running_text(start, kind), self._note, "-m {}")
            first_id, skipped = self.next_id, self.skipped_count
            self._meter.totals.update(
                parser._engine.parse_stream(read, source_name(path), kind, self)
            )
        guessed = kind == "conllu" and format_name == "auto" and not is_named_conllu(path)
        if guessed and self.next_id == first_id and self.skipped_count > skipped:
            raise InputError(
                f"{source_name(path)}: it looks like CoNLL-U, but no sentence of it can be read; "
                "for running text, use --from text"
            )

    def _note(self, message: str) -> None:
        self._meter.say(f"pydfs: {message}")

    def write(self, text: memoryview, sentences: int, words: int) -> None:
        self._file.write(text)
        self._file.flush()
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

"""Parse files into an output, with progress, and set aside what cannot be read."""

import collections
import contextlib
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from pydfs import _core
from pydfs._base.errors import InputError
from pydfs._io.formats import format_by_suffix
from pydfs._io.raw import source_name
from pydfs._io.reading import Reading, Source
from pydfs._io.sinks import Sink
from pydfs._parse import language_choice as choice
from pydfs._parse.parser import Parser
from pydfs.cli._metadata import Metadata

# Given the run's parser and an input, this returns the parser to use for that input.
ChooseParser = Callable[[Parser, Source], Parser]

_ERROR_COMMENT = b"# error = "
_SAMPLE_BYTES = 30_000
_MAX_HELD_BYTES = 16 << 20
_QUIET_SECONDS = 0.5  # A short run needs no bar, nor the time to import one.


class Meter:
    """Totals for a whole run, shown as a bar on a terminal."""

    def __init__(self, shown: bool) -> None:
        self.totals: collections.Counter[str] = collections.Counter()
        self.languages: set[str] = set()
        self.unparsed: collections.Counter[str] = collections.Counter()  # by the kind of text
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
        sink: Sink,
        meter: Meter,
        threads: int,
        metadata: Metadata,
        open_skipped: Callable[[], IO[bytes]] | None,
    ) -> None:
        """``open_skipped`` gives the file for bad sentences. Without it, the first one raises."""
        self.format = sink.format
        self.threads = threads
        self.metadata = metadata
        self.skip_errors = open_skipped is not None
        self.next_id = 1
        self.opening = b""  # The start of the input's running text, unless it is a stream.
        self.skipped_count = 0
        self._sink, self._meter, self._open_skipped = sink, meter, open_skipped
        self._skipped: IO[bytes] | None = None
        self._languages: set[str] = set()
        # These are for the input at hand. Its output is held back while it may yet be refused.
        self._is_ready: Callable[[], bool] = lambda: True
        self._words = self._unparsed_words = 0
        self._held: list[tuple[bytes, int]] = []

    def parse(self, parser: Parser, path: str, reading: Reading, choose: ChooseParser) -> bool:
        """False if a file in an archive failed and was skipped. Other failures raise InputError."""
        is_whole = True
        with contextlib.closing(reading.sources(path, self._reject)) as sources:
            for source in sources:
                try:
                    if isinstance(source, InputError):
                        raise source
                    self._parse_source(choose(parser, source), source, reading)
                except InputError as error:
                    if isinstance(source, Source) and source.name == source_name(path):
                        raise
                    self._reject(error, b"")
                    is_whole = False
        return is_whole

    def _parse_source(self, parser: Parser, source: Source, reading: Reading) -> None:
        first_id, skipped = self.next_id, self.skipped_count
        self._is_ready, self._words, self._unparsed_words = source.read.is_ready, 0, 0
        start = source.read.peek(1)[:_SAMPLE_BYTES].decode(errors="ignore")
        # If the file declares its columns, the words need not be in the second.
        sample = "" if source.columns_comment() else choice.running_text(start, source.format)
        if parser._language_check.is_open:
            parser._language_check.look(sample[: choice.SAMPLE], self._note, choice.FLAG)
        self.opening = b"" if source.read.is_stream else sample.encode(errors="replace")
        self._sink.start_input(source)
        try:
            totals = self._run(parser._engine, source)
            if choice.is_refused(self._unparsed_words, self._words):
                self._held.clear()
                raise choice.refusal(source.name, choice.identify(sample), choice.FLAG)
        except InputError:
            self._release()
            raise
        finally:
            self._sink.model_ids = parser._model_ids(self._languages)
            self._meter.languages |= self._languages
        self._meter.totals.update(totals)
        if totals["unparsed_texts"]:
            self._meter.unparsed[_unit_of(source)] += totals["unparsed_texts"]
        if self.next_id > first_id or self.skipped_count == skipped:
            return
        if source.batches is not None and source.format != "vrt":
            raise InputError(f"{source.name}: no record of it can be read, as reported above")
        is_guessed = reading.format == "auto" and format_by_suffix(source.name) != "conllu"
        if source.format == "conllu" and is_guessed:
            raise InputError(
                f"{source.name}: it looks like CoNLL-U, but no sentence of it can be read; "
                "for running text, use --from text"
            )

    def _run(self, engine: _core.Engine, source: Source) -> dict[str, Any]:
        name, kind, read, record, batches = source
        if batches is None:
            return _core.parse_file(engine, read, name, kind, record, self)
        kind = "vrt" if kind == "vrt" else "text"
        return _core.parse_records(engine, batches, name, kind, self._sink.vrt_columns, self)

    def _reject(self, error: InputError, text: bytes) -> None:
        if not self.skip_errors:
            raise error
        self.skip(str(error).encode(errors="replace"), text)

    def _note(self, message: str) -> None:
        self._meter.say(f"pydfs: {message}")

    def input_is_ready(self) -> bool:
        """If the run must wait for input, all its output so far goes out first."""
        if not (is_ready := self._is_ready()):
            self._release()
        return is_ready

    def write(
        self, text: memoryview, sentences: int, words: int, languages: dict[str, int]
    ) -> None:
        self._languages.update(languages)
        self._words += words
        self._unparsed_words += languages.get(_core.UNDETERMINED, 0)
        self._meter.advance(words)
        may_be_refused = choice.is_refused(self._unparsed_words, self._words)
        if may_be_refused and sum(len(one) for one, _ in self._held) < _MAX_HELD_BYTES:
            self._held.append((bytes(text), sentences))
            self.input_is_ready()
            return
        self._release()
        self._sink.write(text)
        self.next_id += sentences

    def _release(self) -> None:
        held, self._held = self._held, []
        for text, sentences in held:
            self._sink.write(memoryview(text))
            self.next_id += sentences

    def skip(self, message: bytes, text: bytes) -> None:
        assert self._open_skipped is not None
        self._skipped = self._skipped or self._open_skipped()
        self._skipped.write(b"%s%s\n%s\n\n" % (_ERROR_COMMENT, message, text.rstrip(b"\r\n")))
        self.skipped_count += 1
        self._meter.say(f"{message.decode(errors='replace')} (skipped)")


def _unit_of(source: Source) -> str:
    """The kind of text whose language is chosen."""
    if source.format in ("conllu", "vrt", "horizontal", "vertical"):
        return "sentence"
    return "paragraph" if source.batches is None else "record"


def remove_old_skipped(path: str) -> None:
    """After a clean run, the side file of an earlier one would tell of errors that are gone."""
    with contextlib.suppress(OSError):
        with Path(path).open("rb") as file:
            is_ours = file.read(len(_ERROR_COMMENT)) == _ERROR_COMMENT
        if is_ours:
            Path(path).unlink()

"""Open an input of `parse` or `search`, in whichever format it is."""

import contextlib
from collections.abc import Callable, Iterator
from typing import NamedTuple

from pydfs import _core
from pydfs._base.errors import InputError
from pydfs._io.formats import peek, resolve_format, suffix_of
from pydfs._io.input import Input, open_input, source_name
from pydfs._io.jsonl import read_jsonl
from pydfs._io.plan import without_suffixes
from pydfs._io.prefixes import Prefixes
from pydfs._io.records import Corpus, Lines, Piece, Record, in_batches, require_text
from pydfs._io.tables import read_table
from pydfs._io.vrt import read_vrt

Reject = Callable[[InputError, bytes], None]  # raises the error, or sets the lines aside

_VRT_SAMPLE_BYTES = 1 << 20


class Source(NamedTuple):
    """An open input. A corpus comes as ``batches``; any other file as one ``record``."""

    name: str
    format: str
    read: Input
    record: Record | None
    batches: Iterator[list[Piece]] | None

    def columns_comment(self) -> bytes:
        """The comment that declares the columns of CoNLL-U Plus, or nothing."""
        if self.format == "conllu":
            with contextlib.suppress(InputError):  # The reader will report it, with its line.
                return _core.columns_comment(peek(self.read))
        return b""

    def vrt_columns(self) -> int:
        """How many columns of its own a token's line has in the vertical format."""
        if self.format != "vrt":
            return 1
        return _core.count_vrt_columns(self.read.peek(_VRT_SAMPLE_BYTES)[:_VRT_SAMPLE_BYTES])


class Reading(NamedTuple):
    """How a run reads its inputs."""

    prefixes: Prefixes
    format: str = "auto"
    encoding: str | None = None
    text_field: str | None = None
    id_field: str | None = None
    quoting: str = "auto"
    several_files: bool = False
    outputs_apart: bool = False  # Numbers cannot go on from one to the next, as a run may resume.

    @contextlib.contextmanager
    def open(self, path: str, reject: Reject) -> Iterator[Source]:
        name, text_field = source_name(path), self.text_field or "text"
        # A folder may hold plain texts beside its corpora.
        may_be_prose = self.several_files and suffix_of(path) in ("txt", "md")
        is_corpus = self.text_field is not None and not may_be_prose
        with open_input(path, self.encoding) as read:
            kind = resolve_format(self.format, path, read, text_field, is_corpus)
            unnamed = f"{name}:" if self.several_files else ""
            corpus = Corpus(
                name, text_field, self.id_field, self.quoting, unnamed, self.prefixes, reject
            )
            if kind in ("jsonl", "csv"):
                lines = Lines(read, name)
                pieces = read_jsonl(lines, corpus) if kind == "jsonl" else read_table(lines, corpus)
                yield Source(
                    name, kind, read, None, in_batches(require_text(pieces, corpus), lines)
                )
            elif kind == "vrt":
                batches = read_vrt(read, corpus, self._record_of(path, kind))
                yield Source(name, kind, read, None, batches)
            else:
                yield Source(name, kind, read, self._record_of(path, kind), None)

    def reserve_ids(self, path: str) -> None:
        """Take the prefixes of sentence IDs that parsing the file would take, without parsing."""
        with self.open(path, lambda error, text: None) as source:
            for _ in source.batches or ():
                pass

    def _record_of(self, path: str, kind: str) -> Record:
        name = "" if path == "-" else source_name(path)
        if self.outputs_apart and kind != "conllu":
            return Record(name, self.prefixes.take(without_suffixes(name) or "stdin"))
        return Record(name, "")

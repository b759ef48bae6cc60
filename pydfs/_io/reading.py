"""Open an input of `parse` or `search`, in whichever format it is.

Each reader is imported when a file needs it, which keeps the start of a run short.
"""

import contextlib
import io
import itertools
from collections.abc import Callable, Generator, Iterator
from typing import IO, Any, NamedTuple

from pydfs import _core
from pydfs._base.errors import InputError
from pydfs._base.extras import require_extra
from pydfs._io.formats import BINARY_FORMATS, MARKUP_FORMATS, peek, resolve_format, suffix_of
from pydfs._io.input import Input
from pydfs._io.plan import without_suffixes
from pydfs._io.prefixes import Prefixes
from pydfs._io.raw import RawInput, UnreadableError, open_raw, source_name
from pydfs._io.records import Corpus, Lines, Piece, Record, in_batches, require_text
from pydfs._io.signatures import binary_format

Reject = Callable[[InputError, bytes], None]  # raises the error, or sets the lines aside

_VRT_SAMPLE_BYTES = 1 << 20


class Source(NamedTuple):
    """An open file. A corpus or a document comes as ``batches``; any other as one ``record``.

    For a document, ``read`` gives only a sample of its text.
    """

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

    def sources(self, path: str, reject: Reject) -> Generator[Source | InputError, None, None]:
        """The file itself or, for an archive, each file in it. Each is open until the next.

        A member that cannot be opened gives its error, so that the caller may go on after it.
        """
        with open_raw(path) as raw:
            yield from self._sources(raw, reject, None, 0)

    def reserve_ids(self, path: str) -> None:
        """Take the prefixes of sentence IDs that parsing the file would take, without parsing."""
        for source in self.sources(path, lambda error, text: None):
            if isinstance(source, Source):
                for _ in source.batches or ():
                    pass

    def _sources(
        self, raw: RawInput, reject: Reject, limit: Any, depth: int
    ) -> Iterator[Source | InputError]:
        kind = binary_format(raw.start)
        if kind not in ("tar", "zip") and self.format != "auto":
            kind = BINARY_FORMATS.get(self.format)
        if kind is None:
            yield self._text_source(raw, reject)
            return
        from pydfs._io import archives

        limit = limit or archives.SizeLimit(raw.stored_size())
        try:
            with contextlib.ExitStack() as stack:
                if kind == "tar":
                    members = archives.tar_members(raw, limit)
                else:
                    file = stack.enter_context(raw.seekable(limit.left))
                    archive = None
                    if kind == "zip":
                        archive = stack.enter_context(archives.open_zip(file, limit))
                        kind = archives.zip_format(archive)
                    if archive is None or kind != "zip":
                        yield self._binary_source(raw.name, kind, file, archive, reject)
                        return
                    members = archives.zip_members(archive)
                if depth == archives.MAX_DEPTH:
                    raise UnreadableError(f"archives are nested over {depth} deep; unpack them")
                yield from self._member_sources(raw.name, members, reject, limit, depth + 1)
        except UnreadableError as error:
            raise InputError(f"{raw.name}: {error}") from None

    def _member_sources(
        self, name: str, members: Iterator[tuple[str, Any]], reject: Reject, limit: Any, depth: int
    ) -> Iterator[Source | InputError]:
        in_folder = self._replace(several_files=True)
        member = None
        for member, file in members:
            try:
                raw = RawInput(file, f"{name}/{source_name(member)}")
                yield from in_folder._sources(raw, reject, limit, depth)
            except InputError as error:
                yield error
        if member is None:
            raise UnreadableError("the archive has no files")

    def _corpus(self, name: str, reject: Reject) -> Corpus:
        unnamed = f"{name}:" if self.several_files else ""
        text_field = self.text_field or "text"
        return Corpus(name, text_field, self.id_field, self.quoting, unnamed, self.prefixes, reject)

    def _text_source(self, raw: RawInput, reject: Reject) -> Source:
        name, read = raw.name, Input(raw, self.encoding)
        corpus = self._corpus(name, reject)
        # A folder may hold plain texts beside its corpora.
        may_be_prose = self.several_files and suffix_of(name) in ("txt", "md")
        is_corpus = self.text_field is not None and not may_be_prose
        kind = resolve_format(self.format, name, read, corpus.text_field, is_corpus)
        if kind in MARKUP_FORMATS:
            require_extra("documents", f"{name}: reading {kind.upper()}")
            from pydfs._io.documents.pieces import markup_pieces

            return _document_source(name, kind, markup_pieces(kind, read, corpus))
        if kind in ("jsonl", "csv"):
            from pydfs._io.jsonl import read_jsonl
            from pydfs._io.tables import read_table

            lines = Lines(read, name)
            pieces = read_jsonl(lines, corpus) if kind == "jsonl" else read_table(lines, corpus)
            batches = in_batches(require_text(pieces, corpus), lambda: not lines.waiting)
            return Source(name, kind, read, None, batches)
        record = self._record_of(name, kind)
        if kind == "vrt":
            from pydfs._io.vrt import read_vrt

            return Source(name, kind, read, None, read_vrt(read, corpus, record))
        return Source(name, kind, read, record, None)

    def _binary_source(
        self, name: str, kind: str, file: IO[bytes], archive: Any, reject: Reject
    ) -> Source:
        require_extra(
            "arrow" if kind == "parquet" else "documents", f"{name}: reading {kind.upper()}"
        )
        from pydfs._io.documents.pieces import binary_pieces

        pieces = binary_pieces(kind, file, archive, self._corpus(name, reject))
        return _document_source(name, kind, pieces)

    def _record_of(self, name: str, kind: str) -> Record:
        name = "" if name == source_name("-") else name
        if self.outputs_apart and kind != "conllu":
            return Record(name, self.prefixes.take(without_suffixes(name) or "stdin"))
        return Record(name, "")


def _document_source(name: str, kind: str, pieces: Iterator[Piece]) -> Source:
    batches = in_batches(pieces, lambda: False)
    first = next(batches)
    sample = io.BytesIO(b"\n".join(piece.text[:2000] for piece in first[:50]))
    read = Input(RawInput(sample, name), None)
    return Source(name, kind, read, None, itertools.chain([first], batches))

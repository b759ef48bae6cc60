"""CoNLL-U files as sentences."""

from collections.abc import Iterator

from pydfs import _core
from pydfs._base.sentence import Sentence, sentence_at
from pydfs._io.input import Read, StrPath, open_input, source_name


def read_conllu(path: StrPath, *, encoding: str | None = None) -> Iterator[Sentence]:
    """Read a CoNLL-U file lazily. It may be compressed, and ``-`` is standard input."""
    with open_input(path, encoding) as read:
        yield from read_stream(read, source_name(path))


def read_stream(read: Read, source: str) -> Iterator[Sentence]:
    reader = _core.SentenceReader(read, source)
    while batch := reader.next():
        for columns in batch:
            yield sentence_at(columns, 0, source)

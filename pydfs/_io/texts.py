"""Any input of `pydfs parse` as texts, for Python."""

import itertools
import os
import re
from collections.abc import Iterator

from pydfs import _core
from pydfs._base.errors import InputError
from pydfs._base.sentence import typed_metadata
from pydfs._io.conllu import read_stream
from pydfs._io.formats import FORMATS
from pydfs._io.input import check_encoding
from pydfs._io.plan import list_inputs
from pydfs._io.prefixes import Prefixes
from pydfs._io.raw import StrPath
from pydfs._io.reading import Reading, Source
from pydfs._io.records import Piece, Record, Text, decoded

_TEXT_FORMATS = [name for name in FORMATS if name not in ("horizontal", "vertical")]


def read(
    path: StrPath,
    *,
    format: str = "auto",
    text_field: str | None = None,
    id_field: str | None = None,
    encoding: str | None = None,
    quoting: str = "auto",
) -> Iterator[Text]:
    """Read a file, an archive or a folder lazily, as texts for `Parser.pipe`.

    Each is a record of a corpus, a section of a document, or a whole file of running text. The
    keywords mean what the options of ``pydfs parse`` do, with ``format`` for ``--from``.
    """
    if format not in _TEXT_FORMATS:
        raise ValueError(f"format must be one of {', '.join(_TEXT_FORMATS)}, not {format!r}")
    if quoting not in ("auto", "csv", "none"):
        raise ValueError(f"quoting must be auto, csv or none, not {quoting!r}")
    paths = [found for found, _ in list_inputs([os.fspath(path)], None)]
    encoding = encoding and check_encoding(encoding)
    reading = Reading(Prefixes(), format, encoding, text_field, id_field, quoting, len(paths) > 1)
    return _texts(paths, reading)


def _raise(error: InputError, text: bytes) -> None:
    raise error


def _texts(paths: list[str], reading: Reading) -> Iterator[Text]:
    try:
        for path in paths:
            for source in reading.sources(path, _raise):
                if isinstance(source, InputError):
                    raise source
                yield from _texts_of(source)
    except InputError as error:
        raise InputError(_in_terms_of_keywords(str(error))) from None
    finally:
        reading.prefixes.close()


def _in_terms_of_keywords(message: str) -> str:
    message = re.sub(r"--from (\w+)", r'format="\1"', message)
    message = re.sub(r"--quoting (\w+)", r'quoting="\1"', message)
    return re.sub(r"--(text|id)-field\b", r"\1_field=", message).replace("--encoding", "encoding=")


def _texts_of(source: Source) -> Iterator[Text]:
    if source.format == "conllu":
        yield from _conllu_texts(source)
    elif source.batches is None:
        content = b"".join(iter(source.read, b""))
        text = decoded(content, source.name, 1).removeprefix("\ufeff")
        yield Text(text, source.record.id if source.record else "")
    elif source.format == "vrt":
        yield from _vrt_texts(source.name, itertools.chain.from_iterable(source.batches))
    else:
        for piece in itertools.chain.from_iterable(source.batches):
            yield _text_of_record(piece.text.decode(), piece.record)


def _text_of_record(text: str, record: Record | None) -> Text:
    assert record is not None
    return Text(text, record.id, typed_metadata(record.meta, record.meta_json))


def _conllu_texts(source: Source) -> Iterator[Text]:
    sentences = filter(len, read_stream(source.read, source.name))
    for (id, meta), group in itertools.groupby(sentences, lambda one: (one.doc_id, one.meta)):
        yield Text("\n\n".join(sentence.text for sentence in group), id or source.name, dict(meta))


def _vrt_texts(name: str, pieces: Iterator[Piece]) -> Iterator[Text]:
    record: Record | None = None
    sentences: list[str] = []
    for piece in pieces:
        if piece.record is not None:
            if sentences:
                yield _text_of_record("\n\n".join(sentences), record)
            record, sentences = piece.record, []
        sentences += _core.vrt_sentences(piece.text, name, piece.line)
    if sentences:
        yield _text_of_record("\n\n".join(sentences), record)

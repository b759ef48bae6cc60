"""Check a search pattern against what the model will add to each input."""

import functools
import io
import re

from pydfs import _core
from pydfs._analysis.tagset_check import impossible_conditions
from pydfs._base.errors import InputError, ModelError
from pydfs._io.conllu import read_stream
from pydfs._io.input import Input
from pydfs._io.reading import Source
from pydfs._parse.parser import Parser

_SAMPLE_BYTES = 8 << 20
_ENTITY_MARK = re.compile(rb"[\t|]NE=")
_COLUMNS = ("head", "upos", "xpos", "feats", "deps")


class PatternError(ValueError):
    """The pattern asks for something that the model cannot supply."""


def parser_for_input(
    query: _core.Query, needs_entities: bool, parser: Parser, source: Source
) -> Parser:
    """Return the parser to use, with entity recognition if it is needed. Raises PatternError."""
    impossible = impossible_conditions(query, parser._text_tagsets)
    if not impossible and not needs_entities:
        return parser
    sample = _peek(source.read) if source.format == "conllu" else b""
    if needs_entities and not parser._settings.entities and not _ENTITY_MARK.search(sample):
        parser = _with_entities(parser)
        impossible = impossible_conditions(query, parser._text_tagsets)
    given = _given_columns(sample) if impossible else set()
    for column, message in impossible.items():
        if _model_supplies(column, parser, given):
            raise PatternError(message)
    return parser


@functools.lru_cache(maxsize=1)
def _with_entities(parser: Parser) -> Parser:
    try:
        return parser._with(entities=True)
    except ModelError as error:
        raise PatternError(f"the search needs named entities, but {error}") from None


def _peek(read: Input) -> bytes:
    """Return the whole sentences at the start of the input, which stays unread."""
    start = read.peek(_SAMPLE_BYTES)
    return start if len(start) < _SAMPLE_BYTES else start.rpartition(b"\n\n")[0]


def _given_columns(conllu: bytes) -> set[str]:
    read = functools.partial(io.BytesIO(conllu).read, _core.READ_BYTES)
    try:
        words = [word for sentence in read_stream(read, "") for word in sentence]
    except InputError:  # The run itself reports this, or skips the sentence.
        return set(_COLUMNS)
    return {name for name in _COLUMNS if any(getattr(word, name) is not None for word in words)}


def _model_supplies(column: str, parser: Parser, given: set[str]) -> bool:
    settings = parser._settings
    if column == "ner":
        return True
    if column == "deprel":
        return "head" not in given
    if column in given:
        return settings.retag and bool(getattr(parser._text_tagsets, column))
    return "head" not in given or settings.retag or settings.entities

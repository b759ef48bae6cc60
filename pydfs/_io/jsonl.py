"""Read JSON lines: an object on each line, with a text in one of its fields."""

import dataclasses
import json
import re
from collections.abc import Iterator
from typing import Any

from pydfs._base.errors import InputError
from pydfs._io.records import Corpus, Lines, LongLineError, Piece, decoded

_SURROGATE_ESCAPE = re.compile(rb"\\u[dD][89a-fA-F]")


@dataclasses.dataclass
class ExactNumber:
    """One that a float would change, such as 1e999 or a long decimal."""

    literal: str


def _parse_float(literal: str) -> float | ExactNumber:
    number = float(literal)
    return number if repr(number) == literal else ExactNumber(literal)


# Python writes NaN for a missing number, which other readers of JSON refuse.
_decode = json.JSONDecoder(parse_float=_parse_float, parse_constant=lambda name: None).decode
_READABLE = json.JSONEncoder(ensure_ascii=False)
_COMPACT = json.JSONEncoder(separators=(",", ":"))


def read_jsonl(lines: Lines, corpus: Corpus) -> Iterator[Piece]:
    number = 0
    while True:
        try:
            line = next(lines, None)
        except LongLineError as error:
            number += 1
            corpus.reject(error, error.start)
            continue
        if line is None:
            return
        if line.isspace():
            continue
        number += 1
        try:
            yield piece_of(_fields(line, corpus.name, lines.number), number, lines.number, corpus)
        except InputError as error:
            corpus.reject(error, line)
        except RecursionError:
            cause = f"{corpus.name}:{lines.number}: the values are nested too deeply"
            corpus.reject(InputError(cause), line)


def _fields(line: bytes, name: str, number: int) -> dict[str, Any]:
    text = decoded(line, name, number)
    advice = "JSON lines have one whole object on each line"
    try:
        fields = _decode(text)
        if _SURROGATE_ESCAPE.search(line):
            _encode(fields, _READABLE).encode()
    except json.JSONDecodeError as error:
        cause = f"not JSON at character {error.pos + 1} ({error.msg}); {advice}"
    except UnicodeEncodeError:
        cause = "a string has a lone surrogate, which is half of a character"
    except (ValueError, RecursionError):
        cause = "a number is too long, or the values are nested too deeply"
    else:
        if isinstance(fields, dict):
            return fields
        cause = f"{'an array' if isinstance(fields, list) else 'a bare value'}; {advice}"
    raise InputError(f"{name}:{number}: {cause}")


def piece_of(fields: dict[str, Any], number: int, line: int, corpus: Corpus) -> Piece:
    corpus.check_fields(fields, line)
    id_field = corpus.id_field or "id"
    own_id, text = fields.get(id_field), fields.pop(corpus.text_field)
    fields.pop(id_field, None)
    if not isinstance(text, str | None):
        raise InputError(
            f"{corpus.name}:{line}: the field {corpus.text_field!r} holds {_as_text(text):.40}, "
            "not a string"
        )
    meta = [(key, _as_text(value)) for key, value in fields.items()]
    typed = ["" if type(value) is str else _encode(value, _COMPACT) for value in fields.values()]
    record = corpus.record("" if own_id is None else _as_text(own_id), number, meta, typed)
    return Piece((text or "").encode(), line, record)


def _as_text(value: Any) -> str:
    if type(value) in (str, int):
        return str(value)
    return _encode(value, _READABLE)


def _encode(value: Any, encoder: json.JSONEncoder) -> str:
    """The encoder has no way to write a literal, so what holds one is taken apart."""
    if isinstance(value, ExactNumber):
        return value.literal
    try:
        return encoder.encode(value)
    except TypeError:
        if isinstance(value, list):
            return f"[{encoder.item_separator.join(_encode(item, encoder) for item in value)}]"
        pairs = (
            encoder.encode(key) + encoder.key_separator + _encode(item, encoder)
            for key, item in value.items()
        )
        return f"{{{encoder.item_separator.join(pairs)}}}"

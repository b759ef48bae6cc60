"""Read JSON lines: an object on each line, with a text in one of its fields."""

import json
import re
from collections.abc import Iterator
from typing import Any

from pydfs._base.errors import InputError
from pydfs._io.records import Corpus, Lines, Piece, decoded

_SURROGATE_ESCAPE = re.compile(rb"\\u[dD][89a-fA-F]")
# Python writes NaN for a missing number, which other readers of JSON refuse.
_decode = json.JSONDecoder(parse_constant=lambda name: None).decode
_readable = json.JSONEncoder(ensure_ascii=False).encode
_compact = json.JSONEncoder(separators=(",", ":")).encode


def read_jsonl(lines: Lines, corpus: Corpus) -> Iterator[Piece]:
    for number, line in enumerate((line for line in lines if not line.isspace()), 1):
        try:
            yield _piece(_fields(line, corpus.name, lines.number), number, lines.number, corpus)
        except InputError as error:
            corpus.fault(error, line)


def _fields(line: bytes, name: str, number: int) -> dict[str, Any]:
    text = decoded(line, name, number)
    advice = "JSON lines have one whole object on each line"
    try:
        fields = _decode(text)
        if _SURROGATE_ESCAPE.search(line):
            _readable(fields).encode()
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


def _piece(fields: dict[str, Any], number: int, line: int, corpus: Corpus) -> Piece:
    corpus.check_fields(fields, line)
    id_field = corpus.id_field or "id"
    own_id, text = fields.get(id_field), fields.pop(corpus.text_field)
    fields.pop(id_field, None)
    if not isinstance(text, str | None):
        raise InputError(
            f"{corpus.name}:{line}: the field {corpus.text_field!r} holds {text!r:.40}, "
            "not a string"
        )
    meta = [(key, _as_text(value)) for key, value in fields.items()]
    typed = "" if all(type(value) is str for value in fields.values()) else _compact(fields)
    record = corpus.record("" if own_id is None else _as_text(own_id), number, meta, typed)
    return Piece((text or "").encode(), line, record)


def _as_text(value: Any) -> str:
    return value if type(value) is str else str(value) if type(value) is int else _readable(value)

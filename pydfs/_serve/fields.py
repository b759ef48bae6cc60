"""Read the fields of a request, from its query and its body."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote_to_bytes

import anyio
from python_multipart import FormParser
from python_multipart.multipart import parse_options_header
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import Receive, Scope, Send

from pydfs._base.errors import InputError

MAX_BODY_BYTES = 4 << 20
TOO_LARGE = 413

_MAX_FIELDS = 100
_DRAIN_SECONDS = 5
_FORM, _MULTIPART = "application/x-www-form-urlencoded", "multipart/form-data"


async def read_body(request: Request) -> bytes:
    """Raise HTTPException as soon as the body is known to be too large."""
    refusal = HTTPException(
        TOO_LARGE, f"a request may have {MAX_BODY_BYTES >> 20} MiB; send the text in parts"
    )
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise refusal
    body = bytearray()
    async for block in request.stream():
        body += block
        if len(body) > MAX_BODY_BYTES:
            raise refusal
    return bytes(body)


class EarlyRefusal(PlainTextResponse):
    """A reply that is sent at once, and then discards the rest of the request.

    Many clients read nothing until they have sent everything, and would see only a reset.
    """

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        start = {"status": self.status_code, "headers": self.raw_headers}
        await send({"type": "http.response.start", **start})
        await send({"type": "http.response.body", "body": self.body, "more_body": True})
        with anyio.move_on_after(_DRAIN_SECONDS):
            while (await receive()).get("more_body"):
                pass
        await send({"type": "http.response.body"})


# Starlette's own forms take bare UTF-8, which `curl --data` sends, for Latin-1.
def read_fields(query: bytes, content_type: str, body: bytes) -> dict[str, str]:
    """If a field occurs twice, its last value is used."""
    kind, parameters = parse_options_header(content_type or _FORM)
    pairs = list(_url_encoded(query))
    if kind.lower() == _FORM.encode():
        pairs += _url_encoded(body)
    elif kind.lower() == _MULTIPART.encode():
        pairs += _multipart(body, parameters.get(b"boundary"))
    elif body:
        raise HTTPException(415, f"send the fields as {_FORM} or {_MULTIPART}")
    named = ((name.decode(errors="replace"), value) for name, value in pairs)
    return {name: _text(name, value) for name, value in named}


def _url_encoded(text: bytes) -> Iterator[tuple[bytes, bytes]]:
    if text.count(b"&") > _MAX_FIELDS:
        raise InputError(f"more than {_MAX_FIELDS} fields; write an & within a value as %26")
    for field in re.findall(b"[^&]+", text.replace(b"+", b" ")):
        name, _, value = field.partition(b"=")
        yield unquote_to_bytes(name), unquote_to_bytes(value)


def _multipart(body: bytes, boundary: bytes | None) -> list[tuple[bytes, bytes]]:
    pairs: list[tuple[bytes, bytes]] = []
    ended = []

    def add(part: Any) -> None:
        value = part.file_object.getvalue() if hasattr(part, "file_object") else part.value
        pairs.append((part.field_name, value or b""))
        if len(pairs) > _MAX_FIELDS:
            raise ValueError(f"more than {_MAX_FIELDS} fields")

    try:
        in_memory = {"MAX_MEMORY_FILE_SIZE": MAX_BODY_BYTES}
        parser = FormParser(
            _MULTIPART, add, add, lambda: ended.append(1), boundary, config=in_memory
        )
        parser.write(body)
        parser.finalize()
    except ValueError as error:
        raise InputError(f"the multipart body cannot be read: {error}") from None
    if not ended:
        raise InputError("the multipart body ends before its last boundary")
    return pairs


def _text(name: str, value: bytes) -> str:
    try:
        return value.decode()
    except UnicodeDecodeError as error:
        line = value.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name}:{line}: not UTF-8, which is all that the service reads") from None

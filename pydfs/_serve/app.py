"""The routes of the service, and the server that runs them."""

import socket
from collections.abc import Awaitable, Callable, Collection, Mapping
from typing import Any

import anyio
import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from pydfs._base.errors import InputError
from pydfs._models.registry import AUTO
from pydfs._serve.fields import TOO_LARGE, EarlyRefusal, read_body, read_fields
from pydfs._serve.models import Model, Models
from pydfs._serve.origins import OriginGuard
from pydfs._serve.page import build_page, draw_trees
from pydfs._serve.process import input_kind, process
from pydfs._serve.timeouts import timed_protocol

Answer = Callable[[Model, Mapping[str, str]], dict[str, Any]]
ChooseModel = Callable[[Mapping[str, str]], Model]

_METHODS = ["GET", "POST"]
_SHUTDOWN_SECONDS = 5  # Requests in progress get this long when the server is told to stop.


def build_app(
    models: Models, threads: int, origins: Collection[str], hosts: Collection[str]
) -> Starlette:
    """At most ``threads`` requests are parsed at once, and the others wait.

    ``origins`` are the other web sites that may call it, and ``hosts`` its own domain names.
    """
    limiter = anyio.CapacityLimiter(threads)

    def endpoint(answer: Answer, choose: ChooseModel) -> Callable[[Request], Awaitable[Response]]:
        def reply(request: Request, body: bytes) -> Response:
            content_type = request.headers.get("content-type", "")
            fields = read_fields(request.scope["query_string"], content_type, body)
            model = choose(fields)
            return JSONResponse({"model": model.name, "model_id": model.id} | answer(model, fields))

        async def respond(request: Request) -> Response:
            body = await read_body(request)
            return await anyio.to_thread.run_sync(reply, request, body, limiter=limiter)

        return respond

    def request_model(fields: Mapping[str, str]) -> Model:
        return models.choose(fields.get("model", ""), fields.get("data", ""), input_kind(fields))

    def page_model(fields: Mapping[str, str]) -> Model:
        return models.choose(fields.get("model") or AUTO, fields.get("data", ""), "text")

    html, headers = build_page(models)
    listing = {
        "models": dict.fromkeys(models.by_name, ("tokenizer", "tagger", "parser")),
        "default_model": models.default.name,
        "model_ids": {name: model.id for name, model in models.by_name.items()},
    }

    async def show_page(request: Request) -> Response:
        return HTMLResponse(html, headers=headers)

    async def list_models(request: Request) -> Response:
        return JSONResponse(listing)

    return Starlette(
        routes=[
            Route("/", show_page),
            Route("/models", list_models, methods=_METHODS),
            Route("/process", endpoint(_processed, request_model), methods=_METHODS),
            Route("/trees", endpoint(draw_trees, page_model), methods=["POST"]),
        ],
        middleware=[
            Middleware(OriginGuard, origins=origins, hosts=hosts),
            Middleware(CORSMiddleware, allow_origins=list(origins), allow_methods=_METHODS),
        ],
        exception_handlers=dict.fromkeys((InputError, HTTPException, ClientDisconnect), _refuse),
    )


def _processed(model: Model, fields: Mapping[str, str]) -> dict[str, Any]:
    credits = [model.credit] if model.credit else []
    return {"acknowledgements": credits, "result": process(model, fields)}


async def _refuse(request: Request, error: Exception) -> Response:
    if not isinstance(error, HTTPException):
        error = HTTPException(400, str(error))
    kind = EarlyRefusal if error.status_code == TOO_LARGE else PlainTextResponse
    headers = {"X-Content-Type-Options": "nosniff", **(error.headers or {})}
    return kind(f"{error.detail}\n", error.status_code, headers)


def listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise InputError(
            f"{host}:{port}: cannot listen there: {cause}; choose another --host or --port"
        ) from None
    # Otherwise a reply's body would wait until the client acknowledges its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(app: Starlette, listener: socket.socket, timeout: float) -> None:
    """Run until Ctrl-C or SIGTERM. Requests are not logged, since they hold people's text."""
    config = uvicorn.Config(
        app,
        http=timed_protocol(timeout),  # h11 limits the size of the headers; httptools does not.
        ws="none",
        lifespan="off",
        log_level="warning",
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    uvicorn.Server(config).run([listener])

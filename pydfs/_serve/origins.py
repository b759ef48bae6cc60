"""Keep the pages of other web sites from using the server through a visitor's browser."""

import ipaddress
import re
from collections.abc import Collection

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

_HOST = re.compile(r"(?:\[(?P<address>[^\]]+)\]|(?P<name>[^:]*))(?::\d*)?")


class OriginGuard:
    """Refuses such requests before any work is done.

    CORS alone only hides the reply: a browser sends a form or a GET without asking first.
    """

    def __init__(self, app: ASGIApp, origins: Collection[str], hosts: Collection[str]) -> None:
        self._app = app
        self._origins = origins
        self._hosts = {host.lower().rstrip(".") for host in hosts}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        cause = self._refusal(Headers(scope=scope), scope["path"])
        if cause is None:
            await self._app(scope, receive, send)
            return
        refusal = PlainTextResponse(f"{cause}\n", 403, {"X-Content-Type-Options": "nosniff"})
        await refusal(scope, receive, send)

    def _refusal(self, headers: Headers, path: str) -> str | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if not self._is_own_host(host):
            return f"the host {host!r:.80} is not allowed; start the server with --allow-host"
        # Browsers set this header themselves, and a proxy that rewrites Host leaves it alone.
        site = headers.get("sec-fetch-site")
        if site in ("same-origin", "none") or "*" in self._origins or origin in self._origins:
            return None
        if origin is None:
            is_link_to_page = path == "/" and headers.get("sec-fetch-dest") == "document"
            if site is None or is_link_to_page:
                return None
        elif site is None and origin.partition("://")[2] == host:
            return None
        page = "another web site" if origin is None else f"the origin {origin!r:.80}"
        return f"requests from {page} are not allowed; start the server with --allow-origin"

    def _is_own_host(self, host: str) -> bool:
        """Return False for a name that a stranger's DNS could point here (DNS rebinding)."""
        parts = _HOST.fullmatch(host)
        if parts is None:
            return False
        name = (parts["address"] or parts["name"]).rstrip(".")
        if "." not in name or name.endswith(".localhost") or self._hosts & {name, "*"}:
            return True
        try:
            ipaddress.ip_address(name)
        except ValueError:
            return False
        return True

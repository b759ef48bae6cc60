"""Close connections whose request stalls. Uvicorn has no time limit on reading one."""

import asyncio

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol

# A request that keeps trickling in is given this many timeouts in all.
_TIMEOUTS_PER_REQUEST = 10


def timed_protocol(seconds: float) -> type[H11Protocol]:
    """Return Uvicorn's h11 protocol, with that limit on each pause in a request."""

    class TimedProtocol(H11Protocol):
        _timer: asyncio.TimerHandle | None = None
        _request_deadline: float | None = None

        def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
            super().connection_made(transport)
            self._timer = self.loop.call_later(seconds, transport.close)

        def data_received(self, data: bytes) -> None:
            super().data_received(data)
            self._stop_timer()
            if self.conn.their_state not in (h11.IDLE, h11.SEND_BODY):
                self._request_deadline = None
                return
            now = self.loop.time()
            if self._request_deadline is None:
                self._request_deadline = now + seconds * _TIMEOUTS_PER_REQUEST
            due = min(now + seconds, self._request_deadline)
            self._timer = self.loop.call_at(due, self._time_out)

        def connection_lost(self, exc: Exception | None) -> None:
            self._stop_timer()
            super().connection_lost(exc)

        def _stop_timer(self) -> None:
            if self._timer is not None:
                self._timer.cancel()

        def _time_out(self) -> None:
            if self.conn.our_state in (h11.IDLE, h11.SEND_RESPONSE):
                body = b"the request arrived too slowly; the server's --timeout sets the limit\n"
                headers = [
                    ("content-type", "text/plain; charset=utf-8"),
                    ("content-length", str(len(body))),
                    ("connection", "close"),
                ]
                head = h11.Response(status_code=408, headers=headers, reason="Request Timeout")
                for event in (head, h11.Data(body), h11.EndOfMessage()):
                    self.transport.write(self.conn.send(event) or b"")
            self.transport.close()

    return TimedProtocol

"""Uvicorn's HTTP, with the bounds and the tolerance that it leaves to a proxy."""

import asyncio
from typing import Any, cast

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

MAX_HEAD = 400 * 1024  # bytes of a request's line and headers, give or take one read


class Protocol(HttpToolsProtocol):
    received = 0  # since the last head, or piece of a body
    without_upgrade = b""
    answering: RequestResponseCycle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.timeout_keep_alive_task = self.loop.call_later(
            self.timeout_keep_alive, self.timeout_keep_alive_handler
        )

    def connection_lost(self, exc: Exception | None) -> None:
        """Of requests that were sent together, uvicorn tells only the last."""
        if self.answering:
            self.cycle = self.answering
        super().connection_lost(exc)

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        self.answering = cycle
        super()._start_asgi_task(cycle, app)

    def data_received(self, data: bytes) -> None:
        """The time limit on an idle connection runs on until a whole head has come."""
        if self.answering and self.answering.scope.get("endless"):
            return  # uvicorn would stop reading behind another request, and never see the end
        self.received += len(data)
        try:
            self.parser.feed_data(data)
        except httptools.HttpParserUpgrade as upgrade:
            head, self.without_upgrade = self.without_upgrade, b""
            if head:
                self.parser = httptools.HttpRequestParser(self)
                self.data_received(head + data[upgrade.args[0] :])
            else:
                self.send_400_response("This server is not a proxy.")
        except httptools.HttpParserError:
            self.send_400_response("This is not an HTTP request.")
        else:
            if self.received > MAX_HEAD:
                self.send_400_response("The headers are too long.")

    def on_headers_complete(self) -> None:
        if self.parser.should_upgrade():
            # Java's client offers HTTP/2 with every first request. The parser would drop the body,
            # so the request is read again without the offer.
            if (method := self.parser.get_method()) != b"CONNECT":
                version = self.parser.get_http_version().encode()
                kept = b"".join(b"%s: %s\r\n" % h for h in self.headers if h[0] != b"upgrade")
                self.without_upgrade = b"%s %s HTTP/%s\r\n%s\r\n" % (
                    method,
                    self.url,
                    version,
                    kept,
                )
            return
        self.received = 0
        self._unset_keepalive_if_required()
        cast(Any, self.scope)["transport"] = self.transport
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self.received = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        if not self.parser.should_upgrade():
            super().on_message_complete()

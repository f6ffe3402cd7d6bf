"""Keeps other sites out. A page elsewhere can make a browser call this server, or rebind its own name to it."""

import socket
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from seolbi.messages import SeolbiError
from seolbi.ui.web.errors import LARGEST_BODY, as_problem
from seolbi.ui.web.server import Server

_POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",  # an old 정상 must not come back with the back button
}


class Guard:
    def __init__(self, app: ASGIApp, server: Server) -> None:
        self._app, self._server = app, server
        self._names = {"localhost", *(urlsplit(url).hostname for url in server.urls)}
        if not server.is_on_loopback:
            self._names.add(socket.gethostname().lower())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(Headers(scope=scope), scope["method"])
        await (as_problem(Request(scope), refusal) if refusal else self._app)(scope, receive, with_headers)

    def _refusal(self, headers: Headers, method: str) -> SeolbiError | None:
        host = headers.get("host", "").lower()
        if not self._is_ours(host):
            return SeolbiError("web.foreign_host", host=host[:100])
        origin = headers.get("origin")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}", *self._server.urls):
            return SeolbiError("web.foreign_origin")
        if int(length := headers.get("content-length", "0")) > LARGEST_BODY:
            return SeolbiError("web.too_large", limit=LARGEST_BODY // 1024)
        kind = headers.get("content-type", "").partition(";")[0].strip().lower()
        has_body = length != "0" or "transfer-encoding" in headers
        if method == "POST" and kind != "application/json" and (kind or has_body):
            return SeolbiError("web.not_json")
        return None

    def _is_ours(self, host: str) -> bool:
        """An address in figures cannot be rebound."""
        with suppress(ValueError):
            parts = urlsplit(f"//{host}")
            if parts.netloc == host and parts.username is None and parts.port != 0:
                name = parts.hostname or ""
                return name in self._names or ip_address(name).is_loopback or not self._server.is_on_loopback
        return False

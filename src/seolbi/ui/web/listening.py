"""Runs the server, and the plant's watcher beside it."""

import socket
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

import uvicorn

from seolbi.messages import Message, SeolbiError
from seolbi.ui.web.app import build_app
from seolbi.ui.web.server import Server

_LAST_REQUESTS_SECONDS = 5


def origins(urls: Sequence[str]) -> tuple[str, ...]:
    """As a browser writes them."""

    def origin(url: str) -> str:
        with suppress(ValueError):
            parts = urlsplit(url.strip().lower())
            usual = {"http": 80, "https": 443}.get(parts.scheme)
            if usual and parts.hostname and parts.path in ("", "/") and parts.username is None:
                return f"{parts.scheme}://{parts.netloc.removesuffix(f':{usual}') if parts.port else parts.netloc}"
        raise SeolbiError("web.bad_url", url=url)

    return tuple(map(origin, urls))


def listen(host: str, port: int, *, has_users: bool) -> tuple[socket.socket, bool]:
    """And whether only this computer can reach it."""
    try:
        found = socket.getaddrinfo(host.strip("[]") or "0.0.0.0", port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        is_loopback = ip_address(address[0]).is_loopback
        if not (is_loopback or has_users):
            raise SeolbiError("web.needs_user")
        listener = socket.create_server(address, family=family, backlog=1024)
    except (OSError, UnicodeError) as error:
        raise SeolbiError("web.cannot_listen", host=host, port=port, cause=str(error)) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # asyncio sets it only on sockets that it made
    return listener, is_loopback


def run(server: Server, listener: socket.socket) -> None:
    config = uvicorn.Config(
        build_app(server),
        lifespan="off",
        ws="none",
        log_level="warning",
        server_header=False,
        timeout_graceful_shutdown=_LAST_REQUESTS_SECONDS,
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


@contextmanager
def watching(folder: Path, tell: Callable[[Message], None]) -> Iterator[Callable[[], bool]]:
    """Gives a function that says whether the watcher is still at work, or standing by."""
    from seolbi.app.watching.watcher import Watcher

    stop = threading.Event()
    with closing(Watcher(folder, (), lambda notice: None, tell, stands_by=True)) as watcher:
        thread = threading.Thread(target=watcher.run, args=(stop,), name="seolbi-watcher", daemon=True)
        thread.start()
        try:
            yield thread.is_alive
        finally:
            stop.set()
            thread.join(_LAST_REQUESTS_SECONDS)

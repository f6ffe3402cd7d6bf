"""`seolbi serve` and `seolbi mcp`."""

import asyncio
import signal
from contextlib import ExitStack, closing
from typing import Annotated

from typer import Option

from seolbi.messages import SeolbiError, message
from seolbi.ui.cli.console import tell
from seolbi.ui.cli.plant_options import PlantOptions, with_plant_options
from seolbi.ui.cli.progress import Waiting


@with_plant_options
def serve(
    options: PlantOptions,
    host: Annotated[str, Option(help="The address to listen on. Any but loopback needs a user.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535)] = 8000,
    url: Annotated[
        list[str] | None,
        Option("--url", envvar="SEOLBI_URL", help="What people open, as for QR labels. May be repeated."),
    ] = None,
    parallel: Annotated[int | None, Option(min=1, help="Questions answered at once: 1 with a model, else 8.")] = None,
    queue: Annotated[int | None, Option(min=0, help="Questions that may wait: 16 with a model, else 256.")] = None,
    rate: Annotated[
        int | None, Option(min=1, help="Requests a minute for each user: 1,200 once there are users.")
    ] = None,
    watch: Annotated[
        bool | None, Option(help="Also watch the plant. Default: if plant.toml has targets to notify.")
    ] = None,
) -> None:
    """Serve the web page and the HTTP API."""
    from seolbi.app.team.desk import Desk
    from seolbi.ui.web import listening
    from seolbi.ui.web.queue import Queue
    from seolbi.ui.web.server import Server

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the watcher ends in order
    urls, waiting = listening.origins(url or ()), Waiting()
    with ExitStack() as opened:
        desk = opened.enter_context(closing(Desk(options.answerer(waiting.indexing))))
        has_users, config = desk.office.accounts.exist(), desk.site.config
        if urls and not has_users:
            raise SeolbiError("web.needs_user")
        listener, is_on_loopback = listening.listen(host, port, has_users=has_users)
        opened.enter_context(listener)
        with waiting:
            desk.site.refresh()
        at_once, places = (8, 256) if desk.answerer.model is None else (1, 16)
        line = Queue(parallel or at_once, places if queue is None else queue)
        watches = bool(config.watch.notify) if watch is None else watch
        is_watching = opened.enter_context(listening.watching(desk.site.folder, tell)) if watches else None
        address, port = listener.getsockname()[:2]
        tell(
            message(
                "web.serving", url=urls[0] if urls else f"http://{f'[{address}]' if ':' in address else address}:{port}"
            )
        )
        if not has_users:
            tell(message("web.open_to_this_computer"))
        listening.run(Server(desk, line, urls, is_on_loopback, rate, is_watching), listener)


@with_plant_options
def mcp(options: PlantOptions) -> None:
    """Offer the tools to an MCP client, over standard input and output."""
    from seolbi.ui.mcp import serve_tools

    with closing(options.answerer()) as answerer:
        asyncio.run(serve_tools(answerer))

"""`seolbi watch`."""

import signal
import sys
import threading
from contextlib import closing, nullcontext
from datetime import datetime
from typing import TYPE_CHECKING, Annotated

from typer import Option

from seolbi.app.folders import find_plant
from seolbi.messages import message
from seolbi.report.document import printable
from seolbi.ui.cli.console import chosen_language, console_on, tell
from seolbi.ui.cli.options import PlantFolder

if TYPE_CHECKING:
    from seolbi.store.outbox import Notice


def watch(
    plant: PlantFolder = None,
    notify: Annotated[
        list[str] | None, Option(metavar="URL", help="An Apprise URL, besides those of plant.toml. May be repeated.")
    ] = None,
    once: Annotated[bool, Option("--once", help="One pass, as from a scheduler.")] = False,
    demo: Annotated[bool, Option("--demo", help="Watch a simulated floor on this machine.")] = False,
) -> None:
    """Collect alarms, and send a diagnosis for each incident and a handover for each shift."""
    from seolbi.app.watching.demo import simulated_floor
    from seolbi.app.watching.watcher import Watcher

    stop = threading.Event()
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, lambda *_: stop.set())
    with (
        simulated_floor(chosen_language() or "ko") if demo else nullcontext(find_plant(plant)) as folder,
        closing(Watcher(folder, notify or (), _show, tell)) as watcher,
    ):
        if demo:
            tell(message("watch.demo", folder=str(folder)))
        if once:
            watcher.look()
        else:
            watcher.run(stop)


def _show(notice: "Notice") -> None:
    console = console_on(sys.stdout)
    console.print(f"\n[{datetime.now():%m-%d %H:%M:%S}] {notice.title}", style="bold reverse", soft_wrap=True)
    if console.is_terminal:
        from rich.markdown import Markdown

        console.print(Markdown(printable(notice.body), hyperlinks=False))
    else:
        print(printable(notice.body), flush=True)

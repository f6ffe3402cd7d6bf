"""What a terminal shows while the user waits."""

import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from seolbi.agent import Called, Event, Observed, Thought
from seolbi.messages import message
from seolbi.report.document import one_line
from seolbi.ui.cli.console import console_on, in_users_language, tell

_MARKS = {"ok": ("✓", "green"), "empty": ("∅", "yellow"), "error": ("✗", "red"), "blocked": ("■", "red")}


@contextmanager
def steps() -> Iterator[Callable[[Event], None]]:
    """Prints each step as it happens, under a spinner."""
    console = console_on(sys.stderr)

    def line(text: str, style: str) -> None:
        console.print(one_line(text)[:200], style=style, no_wrap=True, overflow="ellipsis")

    def show(event: Event) -> None:
        match event:
            case Thought(text):
                line(f"… {text}", "dim italic")
            case Called(call):
                line(f"→ {call}", "cyan")
            case Observed(seen):
                mark, colour = _MARKS[seen.status]
                line(f"{mark} {seen.result.brief.partition(chr(10))[0]}", f"dim {colour}")

    if not console.is_terminal:
        yield show
        return
    with console.status(in_users_language(message("cli.thinking"), " / ")):
        yield show


@contextmanager
def loading_bar() -> Iterator[None]:
    """Drawn by another process, since the loader stalls every thread of this one."""
    if not sys.stderr.isatty():
        tell(message("cli.loading"))
        yield
        return
    label = in_users_language(message("cli.loading"), " / ")
    handler = signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's own would wait for the load to end
    try:
        with subprocess.Popen([sys.executable, "-m", "seolbi.ui.cli.pulse", label], stdin=subprocess.PIPE):
            yield
    finally:
        signal.signal(signal.SIGINT, handler)

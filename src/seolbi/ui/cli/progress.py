"""What a terminal shows while the user waits."""

import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Self

from seolbi.agent import Called, Event, Observed, Thought
from seolbi.messages import message
from seolbi.report.document import one_line
from seolbi.ui.cli.console import console_on, in_users_language, tell

if TYPE_CHECKING:
    from rich.progress import Progress

_LOG_SECONDS = 5
_MARKS = {"ok": ("✓", "green"), "empty": ("∅", "yellow"), "error": ("✗", "red"), "blocked": ("■", "red")}


class Waiting:
    """Within `with`, prints each step as it happens. A terminal also gets a bar, which counts while files are read."""

    def __init__(self) -> None:
        self._console = console_on(sys.stderr)
        self._bar: Progress | None = None

    def __enter__(self) -> Self:
        if self._console.is_terminal:
            from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

            columns = (TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn())
            self._bar = Progress(*columns, console=self._console, transient=True, redirect_stdout=False)
            self._bar.add_task("", total=None)
            self._working()
            self._bar.start()
        return self

    def __exit__(self, *exception: object) -> None:
        if self._bar:
            self._bar.stop()

    def indexing(self, file: str, done: int, total: int | None) -> None:
        count = f"{done:,}/{total:,}" if total else f"{done:,}" * bool(done)
        self._describe(f"{in_users_language(message('cli.indexing'), ' / ')} {one_line(file)} {count}", done, total)

    def event(self, event: Event) -> None:
        self._working()
        match event:
            case Thought(text):
                self._line(f"… {text}", "dim italic")
            case Called(call):
                self._line(f"→ {call}", "cyan")
            case Observed(seen):
                mark, colour = _MARKS[seen.status]
                self._line(f"{mark} {seen.result.brief.partition(chr(10))[0]}", f"dim {colour}")

    def _working(self) -> None:
        self._describe(in_users_language(message("cli.thinking"), " / "), 0, None)

    def _describe(self, text: str, done: int, total: int | None) -> None:
        for task in self._bar.tasks if self._bar else ():
            task.description, task.completed, task.total = text, done, total

    def _line(self, text: str, style: str) -> None:
        self._console.print(one_line(text)[:200], style=style, no_wrap=True, overflow="ellipsis")


@contextmanager
def counting() -> Iterator[Callable[[str, int, int], None]]:
    """A bar on a terminal; in a log, a line every few seconds."""
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    console, logged = console_on(sys.stderr), time.monotonic()
    columns = (BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(), TextColumn("{task.description}", markup=False))
    bar = Progress(*columns, console=console, transient=True, redirect_stdout=False, speed_estimate_period=3600)
    task = bar.add_task("", total=None)

    def count(doing: str, done: int, total: int) -> None:
        nonlocal logged
        bar.update(task, description=one_line(doing), completed=done, total=total)
        if not console.is_terminal and time.monotonic() - logged > _LOG_SECONDS:
            console.print(f"{done}/{total} {one_line(doing)}")
            logged = time.monotonic()

    with bar if console.is_terminal else nullcontext():
        yield count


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

"""A program that shows a bar and the time spent, until its standard input closes."""

import sys
from contextlib import suppress

from rich.console import Console
from rich.progress import BarColumn, Progress, TimeElapsedColumn

if __name__ == "__main__":
    columns = ("{task.description}", BarColumn(), TimeElapsedColumn())
    with (
        suppress(KeyboardInterrupt),
        Progress(*columns, console=Console(stderr=True), refresh_per_second=4) as bar,
    ):
        task = bar.add_task(sys.argv[1], total=None)
        sys.stdin.read()
        bar.update(task, total=1, completed=1)

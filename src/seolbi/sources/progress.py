"""How indexing reports its progress."""

from collections.abc import Callable

# The file being read, and how many of its rows or pages are done, of how many if that is known.
Progress = Callable[[str, int, int | None], object]


def unreported(file: str, done: int, total: int | None) -> None:
    pass

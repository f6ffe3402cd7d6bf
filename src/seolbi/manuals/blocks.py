"""What every reader yields, whatever the format. Joined by line breaks, the blocks' `text` is the manual."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias


@dataclass(frozen=True)
class Heading:
    text: str  # as written, with any markup
    title: str
    level: int  # 1 is the outermost
    page: int | None = None


@dataclass(frozen=True)
class Paragraph:
    text: str  # keeps its line breaks; "" is an empty line
    page: int | None = None
    literal: bool = False  # a listing or a screen: nothing in it is a label or starts an entry


@dataclass(frozen=True)
class Row:
    cells: tuple[str, ...]
    page: int | None = None


@dataclass(frozen=True)
class Table:
    """The splitter finds the header among the rows. A table that runs over pages is one block."""

    rows: tuple[Row, ...]
    text: str = ""  # "" for a file or sheet that is nothing but this table: then every row is an entry
    page: int | None = None


@dataclass(frozen=True)
class PageRead:
    """From a reader that goes page by page: how far it has come, and whether this page could be read."""

    page: int
    of: int
    fault: Literal["scanned", "garbled"] | None = None


Block: TypeAlias = Heading | Paragraph | Table


def table_from(rows: Iterable[Row]) -> Table:
    """A table within a document."""
    kept = tuple(row for row in rows if any(row.cells))
    text = "\n".join(" | ".join(" ".join(cell.split()) for cell in row.cells if cell) for row in kept)
    return Table(kept, text, kept[0].page if kept else None)

"""What every reader yields, whatever the format. Joined by line breaks, the blocks' `text` is the manual."""

from dataclasses import dataclass
from typing import TypeAlias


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


Block: TypeAlias = Heading | Paragraph | Table

"""A report apart from its format. Every string is plain text; each format does its own escaping."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from seolbi.plant.urgency import Urgency

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Paragraph:
    text: str
    label: str = ""


@dataclass(frozen=True)
class Quote:
    """A manual's own words, with their line breaks."""

    text: str
    label: str = ""


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    numeric: frozenset[int] = frozenset()  # the columns to align right
    urgencies: Sequence[Urgency] = ()  # of each row, for formats with colour


@dataclass(frozen=True)
class Pareto:
    """A chart of what a table beside it says, so formats without pictures leave it out."""

    title: str
    counts: Sequence[tuple[str, int]]  # the largest first
    total: int


@dataclass(frozen=True)
class Listing:
    """Lines to be copied as they are."""

    text: str


@dataclass(frozen=True)
class Footnote:
    text: str


Block = Heading | Paragraph | Quote | Bullets | Table | Pareto | Listing | Footnote


def printable(text: str) -> str:
    """Without terminal escapes and other control characters."""
    return _CONTROL.sub("", text)


def one_line(text: str) -> str:
    return " ".join(printable(text).split())

"""CSV and TSV."""

from collections.abc import Iterator
from pathlib import Path

from seolbi.manuals.blocks import Block, Row, Table
from seolbi.sources.grid import read_rows


def read(path: Path) -> Iterator[Block]:
    yield Table(tuple(Row(tuple(map(_unix_lines, cells))) for _, cells in read_rows(path)))


def _unix_lines(cell: str) -> str:
    return "\n".join(cell.splitlines())

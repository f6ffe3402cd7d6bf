"""Alarm tables in Excel, one a sheet."""

from collections.abc import Iterator
from pathlib import Path

from seolbi.manuals.blocks import Block, Row, Table
from seolbi.sources.workbook import sheets


def read(path: Path) -> Iterator[Block]:
    for _, rows in sheets(path):
        if table := tuple(Row(tuple("\n".join(cell.splitlines()) for cell in cells)) for _, cells in rows):
            yield Table(table)

"""HWP and HWPX, distribution copies too. Headings are known only by how they look, and pages not at all."""

from collections.abc import Iterator
from pathlib import Path

import syhwp

from seolbi.manuals.blocks import Block
from seolbi.manuals.readers.plain import boxed, mixed_blocks


def read(path: Path) -> Iterator[Block]:
    return mixed_blocks(_items(path))


def _items(path: Path) -> Iterator[str | Block]:
    for block in syhwp.open(str(path)).blocks:
        if isinstance(block, syhwp.Table):
            yield from boxed([[cell.strip() for cell in row] for row in block.grid()])
        elif isinstance(block, syhwp.Paragraph):
            yield block.text

"""A reader is a module here with `read(path) -> Iterable[Block]`, and a line in `READERS`."""

from importlib import import_module
from pathlib import Path

from seolbi.manuals.blocks import Block
from seolbi.messages import SeolbiError

# By name, so that a format's libraries are imported only when such a file has changed.
READERS = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".txt": "plain",
    ".csv": "delimited",
    ".tsv": "delimited",
}


def read_blocks(path: Path) -> list[Block]:
    reader = READERS.get(path.suffix.lower())
    if reader is None:
        raise SeolbiError("manuals.unsupported", file=path.name, formats=", ".join(READERS))
    return list(import_module(f"{__name__}.{reader}").read(path))

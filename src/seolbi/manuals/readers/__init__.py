"""A reader is a module here with `read(path) -> Iterable[Block | PageRead]`, and a line in one of these tables."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from seolbi.manuals.blocks import Block, PageRead
from seolbi.messages import SeolbiError
from seolbi.sources import limits
from seolbi.sources.isolation import isolated
from seolbi.sources.survey import WORKBOOKS

# By name, so that a format's libraries are imported only when such a file has changed.
TEXT_READERS = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".txt": "plain",
    ".csv": "delimited",
    ".tsv": "delimited",
    ".json": "json_table",
    ".html": "web_page",
    ".htm": "web_page",
}
BINARY_READERS = {".pdf": "pdf", ".docx": "word", ".hwp": "hangul", ".hwpx": "hangul"} | dict.fromkeys(
    WORKBOOKS, "excel"
)
FORMATS = ", ".join([*TEXT_READERS, *BINARY_READERS])


def read_blocks(path: Path) -> Iterator[Block | PageRead]:
    suffix = path.suffix.lower()
    if suffix in BINARY_READERS:
        return isolated(f"{__name__}.{BINARY_READERS[suffix]}:read", path)
    if suffix not in TEXT_READERS:
        raise SeolbiError("manuals.unsupported", file=path.name, formats=FORMATS)
    limits.check_size(path, limits.TEXT_MANUAL_MB)
    blocks: Iterator[Block] = import_module(f"{__name__}.{TEXT_READERS[suffix]}").read(path)
    return blocks

"""Bringing the index up to date with the files."""

from collections.abc import Mapping

from seolbi.manuals.entry import Listing
from seolbi.manuals.folder import Source
from seolbi.manuals.index import tables
from seolbi.manuals.index.tables import ManualFile
from seolbi.manuals.readers import read_blocks
from seolbi.messages import Message, SeolbiError, message
from seolbi.sources.index_file import IndexFile

_LARGEST_MB = 50
_TRY_AGAIN = ""  # a stamp that no file has


def update(index: IndexFile, sources: Mapping[Source, str]) -> None:
    """`sources` has each file's stamp. One transaction a file, so that a kill loses only that file's work."""
    with index.reading() as db:
        indexed = tables.stamps(db)
    for name in indexed.keys() - {source.name for source in sources}:
        with index.writing() as db:
            tables.remove_file(db, name)
    for source, stamp in sources.items():
        if indexed.get(source.name) != stamp:
            file, listings = _read(source)
            # A lock held by another program ends without the file changing.
            was_locked = file.error is not None and file.error.key == "manuals.unreadable"
            with index.writing() as db:
                tables.remove_file(db, source.name)
                tables.add_file(db, file, _TRY_AGAIN if was_locked else stamp, listings)


def _read(source: Source) -> tuple[ManualFile, list[Listing]]:
    from seolbi.manuals.splitting.splitter import split  # only a changed file pays for its patterns

    try:
        if source.path.stat().st_size > _LARGEST_MB * 2**20:
            raise SeolbiError("manuals.too_large", limit=_LARGEST_MB)
        manual = split(read_blocks(source.path), source.name, source.model)
    except Exception as failure:  # whatever a format's library raises, the other manuals still work
        return ManualFile(source.name, source.model, 0, _explained(failure, source.name)), []
    file = ManualFile(source.name, source.model, len(manual.listings), None, tuple(manual.problems))
    return file, manual.listings


def _explained(failure: Exception, name: str) -> Message:
    if isinstance(failure, SeolbiError):
        return Message(failure.message.key, {**failure.message.args, "file": name})
    if isinstance(failure, OSError):
        return message("manuals.unreadable", file=name, cause=failure.strerror or type(failure).__name__)
    return message("manuals.damaged", file=name, cause=type(failure).__name__)

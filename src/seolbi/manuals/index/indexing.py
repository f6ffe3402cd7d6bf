"""Bringing the index up to date with the files."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby

from seolbi.manuals.blocks import PageRead
from seolbi.manuals.entry import Listing
from seolbi.manuals.folder import ManualSource
from seolbi.manuals.index import tables
from seolbi.manuals.index.tables import ManualFile
from seolbi.manuals.readers import read_blocks
from seolbi.messages import Message, SeolbiError, message
from seolbi.sources.index_file import IndexFile
from seolbi.sources.progress import Progress

_TRY_AGAIN = ""  # a stamp that no file has
_MOST_RANGES = 30


def update(index: IndexFile, sources: Mapping[ManualSource, str], progress: Progress) -> None:
    """`sources` has each file's stamp. One transaction a file, so that a kill loses only that file's work."""
    with index.reading() as db:
        indexed, known = tables.stamps(db), {file.name: file for file in tables.files(db).values()}
    for name in indexed.keys() - {source.name for source in sources}:
        with index.writing() as db:
            tables.remove_file(db, name)
    changed = {source: stamp for source, stamp in sources.items() if indexed.get(source.name) != stamp}
    for done, (source, stamp) in enumerate(changed.items()):
        progress(source.name, done, len(changed))
        file, listings = _read(source, progress)
        # A lock held by another program ends without the file changing.
        stamp = _TRY_AGAIN if file.error and file.error.key == "manuals.unreadable" else stamp
        with index.writing() as db:
            if file.error and source.name in known and known[source.name].entries:
                tables.mark_stale(db, source.name, stamp, message("manuals.last_known", cause=file.error))
            else:
                tables.remove_file(db, source.name)
                tables.add_file(db, file, stamp, listings)


def _read(source: ManualSource, progress: Progress) -> tuple[ManualFile, list[Listing]]:
    from seolbi.manuals.splitting.splitter import split  # only a changed file pays for its patterns

    blocks, faulty = [], defaultdict(list)
    try:
        for item in read_blocks(source.path):
            if isinstance(item, PageRead):
                progress(source.name, item.page, item.of)
                faulty[item.fault].append(item.page)
            else:
                blocks.append(item)
        manual = split(blocks, source.name, source.model)
    except Exception as failure:  # whatever a format's library raises, the other manuals still work
        return ManualFile(source.name, source.model, 0, _explained(failure, source.name)), []
    unread = [message(f"manuals.pages_{why}", file=source.name, pages=_ranges(faulty[why])) for why in faulty if why]
    if unread and not manual.listings:
        return ManualFile(source.name, source.model, 0, unread[0], tuple(unread[1:])), []
    return ManualFile(
        source.name, source.model, len(manual.listings), None, (*unread, *manual.problems)
    ), manual.listings


def _ranges(pages: Sequence[int]) -> str:
    runs = [[page for _, page in run] for _, run in groupby(enumerate(pages), key=lambda each: each[1] - each[0])]
    ranges = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return ", ".join(ranges[:_MOST_RANGES] + ["…"] * (len(ranges) > _MOST_RANGES))


def _explained(failure: Exception, name: str) -> Message:
    if isinstance(failure, SeolbiError):
        return Message(failure.message.key, {**failure.message.args, "file": name})
    if isinstance(failure, OSError):
        return message("manuals.unreadable", file=name, cause=failure.strerror or type(failure).__name__)
    return message("manuals.damaged", file=name, cause=type(failure).__name__)

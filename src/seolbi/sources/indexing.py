"""Bringing the index up to date with the files of a plant folder."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from zoneinfo import ZoneInfo

from seolbi.messages import Message, SeolbiError, message
from seolbi.sources import overlaps, table_index
from seolbi.sources.discovery import Discovery, TableFile
from seolbi.sources.doubts import Doubt
from seolbi.sources.grid import Row
from seolbi.sources.index_file import IndexFile, stamp
from seolbi.sources.mapping import TableMapping
from seolbi.sources.progress import Progress
from seolbi.sources.protocol import FileInfo, Table
from seolbi.sources.reader import TableReader
from seolbi.sources.survey import kept_survey
from seolbi.sources.table_index import FileKey, Names, Summary
from seolbi.sources.unread_alarms import unread_alarms
from seolbi.sources.words import words

_ROWS_PER_REPORT = 5000


class Indexer:
    def __init__(
        self,
        folder: Path,
        index: IndexFile,
        zone: ZoneInfo,
        mappings: Mapping[Table, TableMapping],
        progress: Progress,
    ) -> None:
        self._folder, self._index, self._zone, self._mappings, self._progress = folder, index, zone, mappings, progress

    def discover(self) -> Discovery:
        return Discovery(self._folder, self._mappings, partial(kept_survey, self._index))

    def update(self) -> dict[FileKey, str]:
        """Returns the signatures that the index now has. A kill loses only the file being read."""
        with self._index.reading() as db:
            indexed, is_settled = table_index.signatures(db), not table_index.unsettled(db)
        current, found = {}, self.discover()
        unread = list(unread_alarms(found, self._mappings.get("alarms", TableMapping()), self._index))
        for table, files in found.tables.items():
            for file in files + unread if table == "alarms" else files:
                key = (table, file.name)
                current[key] = signature = self._signature(table, file)
                if indexed.get(key) != signature:
                    self._progress(file.name, 0, None)
                    with self._index.writing() as db:
                        if table_index.signatures(db).get(key) != signature:  # unless another process did it
                            current[key] = self._read(db, key, file, signature)
        if current != indexed or not is_settled:
            with self._index.writing() as db:
                for key in table_index.signatures(db).keys() - current.keys():
                    table_index.remove_file(db, key)
                for table in set(table_index.unsettled(db)) & set(overlaps.SHARED):
                    overlaps.mark_shared_rows(db, table)
                table_index.settle(db)
        return current

    def _signature(self, table: Table, file: TableFile) -> str:
        return f"{stamp(file.path)} {self._zone} {words().version} {self._mappings.get(table)!r} {file.error}"

    def _read(self, db: sqlite3.Connection, key: FileKey, file: TableFile, signature: str) -> str:
        error = file.error
        if error is None:
            db.execute("SAVEPOINT reading")
            try:
                table_index.remove_file(db, key)
                table_index.save_summary(db, key, signature, self._add(db, key, file))
                return signature
            except SeolbiError as failure:
                error = failure.message
            except OSError as failure:
                error = message("sources.cannot_open", file=file.name, cause=failure.strerror or str(failure))
                signature += " unopened"  # a lock can lift with no change to the file, so try again next time
            db.execute("ROLLBACK TO reading")
        table_index.save_summary(db, key, signature, self._failure(db, key, file, error))
        return signature

    def _add(self, db: sqlite3.Connection, key: FileKey, file: TableFile) -> Summary:
        reader = TableReader(key[0], file.name, partial(self._rows, file), self._mappings.get(key[0]), self._zone)
        rows, names = table_index.add_rows(db, key, reader.records())
        layout, flaws = reader.layout, reader.flaws
        info = FileInfo(
            file.name,
            self._modified(file),
            rows=rows,
            columns={field: layout.header(field) for field in layout.columns},
            ignored_columns=layout.ignored,
            skipped=flaws.skipped,
            problems=(*flaws.skipped_rows, *flaws.unread_cells),
        )
        return Summary(info, names, tuple(flaws.doubts.values()))

    def _rows(self, file: TableFile) -> Iterator[Row]:
        for row in file.rows():
            if row[0] % _ROWS_PER_REPORT == 0:
                self._progress(file.name, row[0], None)
            yield row

    def _failure(self, db: sqlite3.Connection, key: FileKey, file: TableFile, error: Message) -> Summary:
        """A file that is half saved keeps its last good rows, as last known and never as proof of 정상."""
        last = Summary(FileInfo(file.name, self._modified(file)), Names.none())
        with suppress(LookupError):
            last = table_index.load_summary(db, key)
        if last.info.rows:
            error = message("sources.last_known", cause=error, saved=f"{last.info.modified:%Y-%m-%d %H:%M}")
        doubts = (Doubt(error),) if key[0] in ("equipment", "alarms") else ()
        return Summary(replace(last.info, error=error), last.names, doubts)

    def _modified(self, file: TableFile) -> datetime:
        try:
            return datetime.fromtimestamp(file.path.stat().st_mtime, self._zone)
        except OSError:
            return datetime.now(self._zone)

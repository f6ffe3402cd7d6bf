"""Bringing the index up to date with the files of a plant folder."""

import sqlite3
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from seolbi.messages import Message, SeolbiError, message
from seolbi.sources import table_index
from seolbi.sources.discovery import TableFile, find_files
from seolbi.sources.findings import Doubt
from seolbi.sources.grid import read_rows
from seolbi.sources.index_file import IndexFile, stamp
from seolbi.sources.protocol import FileInfo, Table
from seolbi.sources.reader import TableReader
from seolbi.sources.table_index import FileKey, Names, Summary
from seolbi.sources.words import words

if TYPE_CHECKING:
    from seolbi.sources.mapping import TableMapping


class Indexer:
    def __init__(
        self, folder: Path, index: IndexFile, zone: ZoneInfo, mappings: Mapping[Table, "TableMapping"]
    ) -> None:
        self._folder, self._index, self._zone, self._mappings = folder, index, zone, mappings

    def update(self) -> dict[FileKey, str]:
        """Returns the signatures that the index now has. A kill loses only the file being read."""
        with self._index.reading() as db:
            indexed = table_index.signatures(db)
        current = {}
        for file in self._files():
            key = (file.table, file.name)
            current[key] = signature = self._signature(file)
            if indexed.get(key) != signature:
                with self._index.writing() as db:
                    if table_index.signatures(db).get(key) != signature:  # unless another process did it
                        current[key] = self._read(db, key, file, signature)
        for key in indexed.keys() - current.keys():
            with self._index.writing() as db:
                table_index.remove_file(db, key)
        return current

    def _files(self) -> list[TableFile]:
        named = {table: mapping.file for table, mapping in self._mappings.items() if mapping.file}
        files = find_files(self._folder, named)
        for table in sorted(self._mappings.keys() - {file.table for file in files}):
            name = f"{table}.csv"
            files.append(TableFile(table, name, self._folder / name, message("sources.no_file", table=table)))
        return files

    def _signature(self, file: TableFile) -> str:
        mapping = self._mappings.get(file.table)
        return f"{stamp(file.path)} {self._zone} {words().version} {mapping!r} {file.error}"

    def _read(self, db: sqlite3.Connection, key: FileKey, file: TableFile, signature: str) -> str:
        table_index.remove_file(db, key)
        try:
            summary = self._failure(file, file.error) if file.error else self._add(db, key, file)
        except SeolbiError as error:
            summary = self._failure(file, error.message)
        except OSError as error:
            cause = error.strerror or str(error)
            summary = self._failure(file, message("sources.cannot_open", file=file.name, cause=cause))
            signature += " unopened"  # a lock can lift with no change to the file, so try again next time
        if summary.info.error:
            table_index.remove_file(db, key)
        table_index.save_summary(db, key, signature, summary)
        return signature

    def _add(self, db: sqlite3.Connection, key: FileKey, file: TableFile) -> Summary:
        mapping = self._mappings.get(file.table)
        reader = TableReader(file.table, file.name, lambda: read_rows(file.path), mapping, self._zone)
        rows, names = table_index.add_rows(db, key, reader.records())
        layout, findings = reader.layout, reader.findings
        info = FileInfo(
            file.name,
            self._modified(file),
            rows=rows,
            columns={field: layout.header(field) for field in layout.columns},
            ignored_columns=layout.ignored,
            skipped=findings.skipped,
            problems=(*findings.skipped_rows, *findings.unread_cells),
        )
        return Summary(info, names, tuple(findings.doubts.values()))

    def _failure(self, file: TableFile, error: Message) -> Summary:
        doubts = (Doubt(error),) if file.table in ("equipment", "alarms") else ()
        return Summary(FileInfo(file.name, self._modified(file), error=error), Names.none(), doubts)

    def _modified(self, file: TableFile) -> datetime:
        try:
            return datetime.fromtimestamp(file.path.stat().st_mtime, self._zone)
        except OSError:
            return datetime.now(self._zone)

"""What is kept in memory of the index: machines, parts, codes and doubts, each made when first needed."""

import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from seolbi.messages import message
from seolbi.plant.codes import code_key
from seolbi.plant.records import Equipment, Part
from seolbi.sources import table_index
from seolbi.sources.cells import aliases_in
from seolbi.sources.dates import undated
from seolbi.sources.doubts import Doubt
from seolbi.sources.overlaps import in_order
from seolbi.sources.protocol import HISTORIES, FileInfo, Table, TableInfo
from seolbi.sources.spellings import Spellings
from seolbi.sources.table_index import FileKey, Summary

T = TypeVar("T")


class AlarmCodes:
    """Each alarm code by one spelling: the first that the files use."""

    def __init__(self, summaries: Iterable[Summary]) -> None:
        self.messages: dict[str, str] = {}
        self._chosen: dict[str, str] = {}
        self._spellings: dict[str, list[str]] = defaultdict(list)
        for summary in summaries:
            for code, text in summary.names.codes.items():
                alike = self._spellings[code_key(code)]
                alike.append(code)
                self._chosen[code] = alike[0]
                self.messages[alike[0]] = self.messages.get(alike[0]) or text

    def chosen(self, spelling: str) -> str:
        return self._chosen.get(spelling, spelling)

    def spellings(self, code: str) -> Sequence[str]:
        return self._spellings.get(code_key(code), [code])


class Catalogue:
    """Matches the one transaction that it is given. Only `memory` outlives it."""

    def __init__(self, db: sqlite3.Connection, memory: dict[object, tuple[object, Any]]) -> None:
        self.db = db
        self.signatures = table_index.signatures(db)
        self._memory = memory

    def info(self, table: Table) -> TableInfo | None:
        files = tuple(summary.info for summary in self._summaries(table))
        # Other tables' rows go by the ids of the equipment table, and share their spellings.
        basis = self._basis(("parts",) if table == "parts" else ("equipment", *HISTORIES))
        return TableInfo(table, files, f"{zlib.crc32(repr(basis).encode()):08x}") if files else None

    def spellings(self) -> Spellings:
        def make() -> Spellings:
            written: dict[str, str] = {}
            for summary in self._summaries(*HISTORIES):
                for spelling, name in summary.names.machines.items():
                    written[spelling] = written.get(spelling) or name
            return Spellings(self._listed(), written)

        return self._kept("spellings", ("equipment", *HISTORIES), make)

    def equipment(self) -> Sequence[Equipment]:
        return self._kept("equipment", ("equipment", *HISTORIES), lambda: self.spellings().machines)

    def parts(self) -> Sequence[Part]:
        return self._kept("parts", ("parts",), lambda: tuple(Part(*row) for row in self._latest("parts")))

    def codes(self) -> AlarmCodes:
        return self._kept("codes", HISTORIES, lambda: AlarmCodes(self._summaries(*HISTORIES)))

    def code_messages(self) -> Mapping[str, str]:
        return self._kept("messages", HISTORIES, lambda: self.codes().messages)

    def work_types(self) -> Sequence[str]:
        return tuple({kind: None for each in self._summaries("work_orders") for kind in each.names.types})

    def doubts(self) -> Sequence[Doubt]:
        def make() -> list[Doubt]:
            doubts: list[Doubt] = []
            for summary in self._summaries("equipment", "alarms"):
                doubts += summary.doubts
                doubts += self.spellings().stray_alarms(summary.info.name, summary.names.active)
            doubts += _lost_column([summary.info for summary in self._summaries("alarms")])
            rivals = "SELECT id FROM equipment GROUP BY id HAVING count(DISTINCT coalesce(state, '')) > 1"
            return doubts + [Doubt(message("sources.rival_lists", id=id), id) for (id,) in self.db.execute(rivals)]

        return self._kept("doubts", ("equipment", *HISTORIES), make)

    def _latest(self, table: Table) -> Iterable[tuple[Any, ...]]:
        """Where several files list one code, the last by name stands."""
        names = dict(self.db.execute("SELECT id, name FROM files WHERE holds = ?", (table,)))
        order = {id: in_order(name) for id, name in names.items()}
        rows = sorted(self.db.execute(f"SELECT * FROM {table} ORDER BY rowid"), key=lambda row: order[row[0]])
        return {row[1]: row[1:] for row in rows}.values()

    def _listed(self) -> list[Equipment]:
        machines: dict[str, Equipment] = {}
        for fields in map(list, self._latest("equipment")):
            fields[-2] = aliases_in(fields[-2])
            machines[fields[0]] = Equipment(*fields)
        return list(machines.values())

    def _summaries(self, *tables: Table) -> list[Summary]:
        return [summary for table in tables for summary in self._table_summaries(table)]

    def _table_summaries(self, table: Table) -> list[Summary]:
        keys = [key for key, _ in self._basis((table,))]
        return self._kept((table,), (table,), lambda: [table_index.load_summary(self.db, key) for key in keys])

    def _basis(self, tables: Sequence[Table]) -> list[tuple[FileKey, str]]:
        return sorted(item for item in self.signatures.items() if item[0][0] in tables)

    def _kept(self, name: object, tables: Sequence[Table], make: Callable[[], T]) -> T:
        """Made again when one of `tables` changes; the same object for as long as it comes out equal."""
        basis = self._basis(tables)
        old_basis, old = self._memory.get(name, (None, None))
        value: T = old
        if old_basis != basis:
            new = make()
            value = old if new == old else new
            self._memory[name] = (basis, value)
        return value


def _lost_column(exports: Sequence[FileInfo]) -> Iterator[Doubt]:
    """Where the latest of a series no longer says which alarms are active, the earlier ones must not speak for it."""
    series = defaultdict(list)
    for file in sorted(exports, key=lambda file: in_order(file.name)):
        series[undated(file.name)].append(file)
    for *earlier, latest in series.values():
        if not latest.error and "cleared_at" not in latest.columns and any("cleared_at" in f.columns for f in earlier):
            yield Doubt(message("sources.latest_without_cleared", file=latest.name))

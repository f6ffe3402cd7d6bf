"""A plant's tables, read from the files in its folder."""

import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from types import MappingProxyType
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from seolbi.messages import Message, SeolbiError
from seolbi.plant.records import Alarm, Equipment, Gauge, Part, WorkOrder
from seolbi.sources import table_index
from seolbi.sources.catalogue import Catalogue
from seolbi.sources.index_file import IndexDamaged, IndexFile
from seolbi.sources.indexing import Indexer
from seolbi.sources.mapping import TableMapping
from seolbi.sources.progress import Progress, unreported
from seolbi.sources.proposal import Proposal, propose, propose_each
from seolbi.sources.protocol import TABLES, AlarmCount, Table, TableInfo, Where, WorkCount
from seolbi.sources.queries import Queries
from seolbi.sources.table_index import FileKey

T = TypeVar("T")

_ATTEMPTS = 5


class FileSource:
    """A `Source`. It raises SeolbiError only where the index itself cannot be kept."""

    def __init__(
        self,
        folder: Path,
        index_dir: Path,
        *,
        timezone: ZoneInfo,
        mappings: Mapping[Table, TableMapping] = MappingProxyType({}),
        progress: Progress = unreported,
    ) -> None:
        self._zone = timezone
        self._index = IndexFile(index_dir / "tables.sqlite", table_index.SCHEMA, table_index.VERSION)
        self._indexer = Indexer(folder, self._index, timezone, mappings, progress)
        self._lock = threading.RLock()
        self._expected: Mapping[FileKey, str] | None = None
        self._infos: tuple[Mapping[FileKey, str], dict[Table, TableInfo | None]] | None = None
        self._memory: dict[object, tuple[object, Any]] = {}

    def refresh(self) -> None:
        with self._lock:
            try:
                self._expected = self._indexer.update()
            except IndexDamaged:
                self._expected = self._indexer.update()

    def catch_up(self, tables: Collection[Table], equipment: Collection[str] | None) -> None:
        """`refresh` has done it."""

    def gauges(self, equipment: Collection[str] | None) -> list[Gauge]:
        return []

    def gaps(self, where: Where) -> list[Message]:
        return []

    def proposals(self) -> list[Proposal]:
        """For the files that no table claims, and those whose columns were not understood."""
        found = self._indexer.discover()
        free = [table for table, files in found.tables.items() if not files]
        proposals = propose_each(found.unclaimed(), free)
        for table, files in found.tables.items():
            info = self.info(table)
            failed = {file.name for file in (info.files if info else ()) if file.error}
            retried = (propose(file, [table]) for file in files if file.name in failed and not file.error)
            proposals += [proposal for proposal in retried if proposal.toml][:1]
        return proposals

    def info(self, table: Table) -> TableInfo | None:
        """Every question asks, so it is kept for as long as the files are the same."""
        with self._lock:
            if self._infos is None or self._infos[0] != self._expected:
                self._infos = self._recall(lambda each: (each.signatures, {name: each.info(name) for name in TABLES}))
            return self._infos[1][table]

    def equipment(self) -> Sequence[Equipment]:
        return self._recall(Catalogue.equipment)

    def parts(self) -> Sequence[Part]:
        return self._recall(Catalogue.parts)

    def alarm_codes(self) -> Mapping[str, str]:
        return self._recall(Catalogue.code_messages)

    def work_types(self) -> Sequence[str]:
        return self._recall(Catalogue.work_types)

    def doubts(self, equipment: Collection[str]) -> Mapping[str, Message]:
        return self._recall(lambda catalogue: catalogue.spellings().in_doubt(catalogue.doubts(), equipment))

    def active_alarms(self, equipment: Collection[str] | None) -> list[Alarm]:
        return self._query(lambda queries: queries.alarms(Where(equipment), None, only_active=True))

    def alarms(self, where: Where, limit: int | None = None) -> list[Alarm]:
        return self._query(lambda queries: queries.alarms(where, limit))

    def count_alarms(self, where: Where) -> list[AlarmCount]:
        return self._query(lambda queries: queries.count_alarms(where))

    def work_orders(self, where: Where, limit: int | None = None) -> list[WorkOrder]:
        return self._query(lambda queries: queries.work_orders(where, limit))

    def count_work_orders(self, where: Where) -> list[WorkCount]:
        return self._query(lambda queries: queries.count_work_orders(where))

    def _query(self, run: Callable[[Queries], T]) -> T:
        return self._with_catalogue(lambda catalogue: run(Queries(catalogue, self._zone)))

    def _recall(self, get: Callable[[Catalogue], T]) -> T:
        with self._lock:  # so that concurrent callers get the one object
            return self._with_catalogue(get)

    def _with_catalogue(self, use: Callable[[Catalogue], T]) -> T:
        """An index that was deleted or rewritten since `refresh` must not pass for a plant with no alarms."""
        for _ in range(_ATTEMPTS):
            with suppress(IndexDamaged), self._index.reading() as db:
                catalogue = Catalogue(db, self._memory)
                if catalogue.signatures == self._expected:
                    return use(catalogue)
            self.refresh()
        raise SeolbiError("sources.index_contended", file=str(self._index.path))

"""One plant as the tools see it: its tables and manuals, and the vocabulary that they hold."""

from collections.abc import Collection, Hashable
from functools import cached_property
from statistics import median

from seolbi.maintenance.evidence import PastHours
from seolbi.manuals.library import Manuals
from seolbi.messages import Message, message
from seolbi.plant.codes import CodeBook
from seolbi.plant.profile import Profile
from seolbi.plant.roster import Roster
from seolbi.plant.stockroom import Stockroom
from seolbi.sources.protocol import TABLES, FileInfo, Source, Table, TableInfo, Where


class Floor:
    """Call `refresh` before each question. The vocabulary is built on demand, once per change."""

    def __init__(self, profile: Profile, source: Source, manuals: Manuals) -> None:
        self.profile, self.source, self.manuals = profile, source, manuals
        self.tables: dict[Table, TableInfo] = {}
        self._vocabulary = _Vocabulary(source)

    def refresh(self) -> None:
        self.source.refresh()
        self.manuals.refresh()
        tables = {table: info for table in TABLES if (info := self.source.info(table))}
        if tables != self.tables:
            self._vocabulary, self.tables = _Vocabulary(self.source), tables

    @property
    def roster(self) -> Roster:
        return self._vocabulary.roster

    @property
    def stockroom(self) -> Stockroom:
        return self._vocabulary.stockroom

    @property
    def alarm_codes(self) -> CodeBook:
        """Those that the tables name; the manuals know their own."""
        return self._vocabulary.alarm_codes

    def has(self, table: Table, column: str | None = None) -> bool:
        return table in self.tables and (column is None or self.tables[table].has(column))

    def files(self, *tables: Table) -> list[FileInfo]:
        return [file for table in tables if table in self.tables for file in self.tables[table].files]

    def version(self) -> Hashable:
        return self.manuals.version, *(info.version for info in self.tables.values())

    def failures(self, *tables: Table) -> tuple[Message, ...]:
        return tuple(file.error for file in self.files(*tables) if file.error)

    def caveats(self, *tables: Table) -> tuple[Message, ...]:
        """What an answer has to admit about the rows of these tables."""
        notes = []
        for file in self.files(*tables):
            if file.problems and not file.error:
                key = "evidence.rows_skipped" if file.skipped else "evidence.cells_unread"
                notes.append(message(key, file=file.name, count=file.skipped, first=file.problems[0]))
        return tuple(notes)

    def past_hours(self, code: str, machines: Collection[str]) -> PastHours | None:
        orders = self.source.work_orders(Where(machines, code=code)) if code and machines else []
        hours = [order.hours for order in orders if order.hours is not None]
        return PastHours(median(hours), len(hours)) if hours else None


class _Vocabulary:
    def __init__(self, source: Source) -> None:
        self._source = source

    @cached_property
    def roster(self) -> Roster:
        return Roster(self._source.equipment())

    @cached_property
    def stockroom(self) -> Stockroom:
        return Stockroom(self._source.parts())

    @cached_property
    def alarm_codes(self) -> CodeBook:
        return CodeBook(self._source.alarm_codes())

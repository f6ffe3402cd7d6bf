"""One plant as the tools see it: its tables and manuals, and the vocabulary that they hold."""

import threading
from collections.abc import Callable, Collection, Hashable, Iterator
from contextlib import suppress
from datetime import timedelta
from functools import cached_property
from statistics import median

from seolbi.maintenance.evidence import PastHours
from seolbi.maintenance.question.cues import Lexicon
from seolbi.manuals.library import Manuals
from seolbi.messages import Message, message
from seolbi.plant.codes import CodeBook, normalise
from seolbi.plant.glossary import Glossary
from seolbi.plant.orders import OrderBook
from seolbi.plant.periods import ALL_TIME, Period, PeriodMention
from seolbi.plant.profile import Profile
from seolbi.plant.records import Equipment, WorkOrder
from seolbi.plant.roster import ALL, Roster
from seolbi.plant.shifts import periods_in
from seolbi.plant.stockroom import Stockroom
from seolbi.sources.protocol import TABLES, FileInfo, Source, SourceDown, Table, TableInfo, Where
from seolbi.sources.with_orders import WithOrders


class Floor:
    """Call `refresh` before each question. The vocabulary is built on demand, once per change."""

    def __init__(
        self, profile: Profile, source: Source, manuals: Manuals, read_orders: Callable[[], OrderBook] = OrderBook
    ) -> None:
        self.profile, self.manuals = profile, manuals
        self.orders, self._read_orders = OrderBook(), read_orders
        self.source: Source = WithOrders(source, lambda: self.orders, profile.timezone)
        self.tables: dict[Table, TableInfo] = {}
        self._lock = threading.Lock()
        self._vocabulary = _Vocabulary(source, manuals.glossary)

    def refresh(self) -> None:
        self.orders = self._read_orders()
        self.source.refresh()
        self.manuals.refresh()
        self._take_in()

    def catch_up(self, *tables: Table, machines: str = ALL) -> None:
        """A tool's read of the live sources behind these tables."""
        if self.is_live:
            selection = self.roster.select(machines)
            is_known = selection.status == "found" and selection.name != ALL
            self.source.catch_up(tables, selection.ids if is_known else None)
            self._take_in()

    def _take_in(self) -> None:
        with self._lock:
            tables = {table: info for table in TABLES if (info := self.source.info(table))}
            if tables != self.tables:
                self._vocabulary, self.tables = _Vocabulary(self.source, self.manuals.glossary), tables

    @property
    def is_live(self) -> bool:
        return any(file.live for file in self.files(*TABLES))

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

    @property
    def books(self) -> tuple[CodeBook, ...]:
        """Every code that the plant knows."""
        return self.roster.ids, self.stockroom.codes, self.alarm_codes, self.manuals.codes()

    @cached_property
    def terms(self) -> Lexicon:
        """One syllable is too little to tell a term by."""
        return Lexicon((term, "term") for term in self.manuals.glossary.terms if len(term) > 1)

    def periods_in(self, text: str) -> list[PeriodMention]:
        return periods_in(text, self.profile.clock(), self.profile.shifts)

    def period(self, text: str) -> Period | None:
        """The one period that a tool's argument names."""
        found = self.periods_in(normalise(text))
        return ALL_TIME if text.strip().lower() == ALL_TIME.name else found[0].period if len(found) == 1 else None

    def has(self, table: Table, column: str | None = None, machine: str | None = None) -> bool:
        return table in self.tables and (column is None or self.tables[table].has(column, machine))

    def files(self, *tables: Table) -> list[FileInfo]:
        return [file for table in tables if table in self.tables for file in self.tables[table].files]

    def version(self) -> Hashable:
        return (
            self.manuals.version,
            self.orders.version,
            bool(self.orders.unread),
            *(info.version for info in self.tables.values()),
        )

    def failures(self, *tables: Table, machines: Collection[str] | None = None) -> tuple[Message, ...]:
        if self.is_live:
            self._take_in()  # a source may have failed since
        return tuple(file.error for file in self.files(*tables) if file.error and file.concerns(machines))

    def caveats(self, *tables: Table) -> tuple[Message, ...]:
        """What an answer has to admit about the rows of these tables."""
        notes = []
        for file in self.files(*tables):
            if file.problems and not file.error:
                key = "evidence.rows_skipped" if file.skipped else "evidence.cells_unread"
                notes.append(message(key, file=file.name, count=file.skipped, first=file.problems[0]))
        if self.orders.unread and {"parts", "work_orders"}.intersection(tables):
            notes.append(message("evidence.orders_unread", cause=self.orders.unread))
        return (*notes, *self._staleness(tables))

    def blind_spots(self) -> Iterator[Message]:
        """What urgency would go by, and this plant does not record."""
        if not self.has("alarms", "cleared_at") and not self.failures("alarms"):
            lack = "only_marked" if self.has("alarms", "status") else "history_only"
            yield message(f"evidence.{lack}" if self.has("alarms") else "evidence.no_alarm_table")
        elif not self.has("equipment", "state") and not self.failures("equipment"):
            yield message("evidence.no_state")

    def _staleness(self, tables: Collection[Table]) -> Iterator[Message]:
        """A snapshot is old on purpose, and past work and stock lists change seldom."""
        limit, now = self.profile.stale_after_hours, self.profile.clock()
        for table in tables if self.profile.now is None else ():
            live = [file.machines or () for file in self.files(table) if file.live]
            if live and not self.roster.machines.keys() - {id for ids in live for id in ids}:
                continue
            newest = max((f for f in self.files(table) if not f.live), key=lambda file: file.modified, default=None)
            is_current = table == "alarms" or any("state" in f.columns for f in self.files(table) if not f.live)
            if is_current and newest and now - newest.modified > timedelta(hours=limit):
                yield message(
                    "evidence.stale", file=newest.name, saved=f"{newest.modified:%Y-%m-%d %H:%M}", hours=limit
                )

    def last_fix(self, code: str, machine: Equipment) -> WorkOrder | None:
        """On this machine, or else on one of its model."""
        scopes = ([machine.id], self.roster.peers(machine)) if code else ()
        return next((order for ids in scopes for order in self._orders(Where(ids, code=code), 1)), None)

    def past_hours(self, code: str, machines: Collection[str]) -> PastHours | None:
        orders = self._orders(Where(machines, code=code)) if code and machines else []
        hours = [order.hours for order in orders if order.hours is not None]
        return PastHours(median(hours), len(hours)) if hours else None

    def _orders(self, where: Where, limit: int | None = None) -> list[WorkOrder]:
        """A diagnosis goes on without past work; `failures` says so."""
        with suppress(SourceDown):
            return self.source.work_orders(where, limit)
        return []


class _Vocabulary:
    def __init__(self, source: Source, glossary: Glossary) -> None:
        self._source, self._glossary = source, glossary

    @cached_property
    def roster(self) -> Roster:
        return Roster(self._source.equipment(), self._glossary)

    @cached_property
    def stockroom(self) -> Stockroom:
        return Stockroom(self._source.parts(), self._glossary)

    @cached_property
    def alarm_codes(self) -> CodeBook:
        return CodeBook(self._source.alarm_codes())

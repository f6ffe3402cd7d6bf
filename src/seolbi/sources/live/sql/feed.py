"""A database's queries as feeds. Status, stock and work are apart, so that one bad query spares the others."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import fields
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from seolbi.messages import SeolbiError
from seolbi.plant.records import Alarm, Equipment, Gauge, Part, WorkOrder, number_in
from seolbi.sources.cells import TIMES, Values, aliases_in, word_for
from seolbi.sources.doubts import Doubt
from seolbi.sources.live.feed import Snapshot, TableRead
from seolbi.sources.live.settings import Query, SqlSettings
from seolbi.sources.live.sql.database import Database
from seolbi.sources.live.sql.view import View, cell, everything_in
from seolbi.sources.protocol import HISTORIES, Table, Where

R = TypeVar("R", Alarm, Equipment, Part, WorkOrder)

_GROUPS: tuple[tuple[Table, ...], ...] = (("equipment", "alarms"), ("parts",), ("work_orders",))
_SURVEY_SECONDS = 300


def sql_feeds(settings: SqlSettings, name: str, folder: Path, zone: ZoneInfo) -> list["SqlFeed"]:
    database, feeds = Database(settings, folder), []
    for group in _GROUPS:
        queries = {table: query for table in group if (query := getattr(settings, table))}
        views = [View(table, query, database, name, settings.timezone or zone) for table, query in queries.items()]
        readings = settings.readings if "equipment" in group else None
        if views or readings:
            feeds.append(SqlFeed(database, views, readings, zone))
    return feeds


class SqlFeed:
    declared = ()

    def __init__(self, database: Database, views: Sequence[View], readings: Query | None, zone: ZoneInfo) -> None:
        self._database, self._readings, self._zone = database, readings, zone
        self._views = {view.table: view for view in views}
        self.tables: tuple[Table, ...] = tuple(self._views) or ("equipment",)
        self._surveyed_at, self._sample = -float("inf"), ""

    def read(self) -> Snapshot:
        views = self._views
        histories = [views[table] for table in HISTORIES if table in views]
        if time.monotonic() - self._surveyed_at > _SURVEY_SECONDS or not all(view.machines for view in histories):
            for view in histories:
                view.survey()
            self._sample = " | ".join(f"{table}: {view.first_row() or '-'}" for table, view in views.items())
            self._surveyed_at = time.monotonic()
        rows: dict[Table, list[Values]] = {}
        tables: dict[Table, TableRead] = {}
        doubts: list[Doubt] = []
        for table, view in views.items():
            rows[table], tables[table], flaws = view.active() if view in histories else view.whole()
            doubts += flaws.doubts.values()
        orders = views.get("work_orders")
        return Snapshot(
            tables,
            [self._record(Equipment, row) for row in rows.get("equipment", ())],
            [self._record(Alarm, row) for row in rows.get("alarms", ())],
            [self._record(Part, row) for row in rows.get("parts", ())],
            doubts,
            names=sorted(name for view in histories for name in view.machines),
            codes={code: text for view in histories for code, text in view.codes.items()},
            types=[word_for("type", each, orders.meanings) for each in orders.types] if orders else (),
            gauges=list(self._gauges(self._readings)) if self._readings else (),
            sample=self._sample,
        )

    def alarms(self, where: Where, limit: int | None) -> list[Alarm]:
        rows = self._views["alarms"].matching(where, limit)
        return [alarm for row in rows if where.takes_alarm(alarm := self._record(Alarm, row), row["active"])]

    def work_orders(self, where: Where, limit: int | None) -> list[WorkOrder]:
        orders = (self._record(WorkOrder, row) for row in self._views["work_orders"].matching(where, limit))
        return list(filter(where.takes_order, orders))

    def close(self) -> None:
        self._database.close()

    def _record(self, kind: type[R], row: Values) -> R:
        values: dict[str, Any] = {each.name: row[each.name] for each in fields(kind) if each.name in row}
        for name in values.keys() & set(TIMES):
            values[name] = values[name] and datetime.fromtimestamp(values[name], self._zone)
        if kind is Equipment:
            values["aliases"] = aliases_in(values["aliases"])
            # An empty cell is the database's word too, and a file's older state must not fill it.
            values["state_text"] = values["state_text"] or "NULL" * self._views["equipment"].has("state")
        return kind(**values)

    def _gauges(self, query: Query) -> Iterator[Gauge]:
        headers, rows = self._database.rows(everything_in(query))
        at = {each.name: query.columns.get(each.name, each.name).lower() for each in fields(Gauge)}
        if missing := [name for name in ("equipment", "name", "value") if at[name] not in map(str.lower, headers)]:
            raise SeolbiError("live.readings_column", column=missing[0])
        for row in rows:
            cells = dict(zip(map(str.lower, headers), map(cell, row), strict=True))
            machine, name, value, unit, low, high = (cells.get(header, "") for header in at.values())
            yield Gauge(machine, name, number_in(value), unit, number_in(low), number_in(high))

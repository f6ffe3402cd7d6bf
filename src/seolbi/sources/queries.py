"""Alarms and work orders out of the index, under the ids and code spellings that callers know."""

import json
import sqlite3
from collections import Counter
from datetime import datetime, tzinfo

from seolbi.plant.records import Alarm, Severity, WorkOrder
from seolbi.sources.catalogue import Catalogue
from seolbi.sources.protocol import AlarmCount, Where, WorkCount

_AMONG = "IN (SELECT value FROM json_each(?))"  # one parameter, however many values


class Queries:
    def __init__(self, catalogue: Catalogue, zone: tzinfo) -> None:
        self._db, self._zone = catalogue.db, zone
        self._spellings, self._codes = catalogue.spellings(), catalogue.codes()

    def alarms(self, where: Where, limit: int | None, *, only_active: bool = False) -> list[Alarm]:
        rows = self._select(
            "SELECT equipment, code, message, severity, raised_at, cleared_at FROM alarms"
            + (" INDEXED BY alarms_active WHERE active AND NOT shared" if only_active else " WHERE NOT shared"),
            self._alarm_conditions(where),
            _newest_first("raised_at", limit),
        )
        return [
            Alarm(self._spellings.id_of(machine), self._codes.chosen(code), text, severity, *map(self._time, times))
            for machine, code, text, severity, *times in rows
        ]

    def count_alarms(self, where: Where) -> list[AlarmCount]:
        counts: Counter[tuple[str, str, Severity | None]] = Counter()
        for machine, code, severity, count in self._select(
            "SELECT equipment, code, severity, count(*) FROM alarms WHERE NOT shared",
            self._alarm_conditions(where),
            "GROUP BY +equipment, code, severity",  # the + keeps SQLite from walking all rows by machine
        ):
            counts[self._spellings.id_of(machine), self._codes.chosen(code), severity] += count
        return [AlarmCount(*key, count) for key, count in counts.most_common()]

    def work_orders(self, where: Where, limit: int | None) -> list[WorkOrder]:
        rows = self._select(
            "SELECT equipment, id, date, type, description, alarm_code, hours, cost FROM work_orders WHERE NOT shared",
            self._work_conditions(where),
            _newest_first("date", limit),
        )
        id_of, chosen = self._spellings.id_of, self._codes.chosen
        return [
            WorkOrder(id_of(machine), id, self._time(date), kind, text, chosen(code), hours, cost)
            for machine, id, date, kind, text, code, hours, cost in rows
        ]

    def count_work_orders(self, where: Where) -> list[WorkCount]:
        sums: dict[tuple[str, str, str], tuple[int, int, float]] = {}
        for machine, kind, code, count, priced, cost in self._select(
            "SELECT equipment, type, alarm_code, count(*), count(cost), total(cost) FROM work_orders WHERE NOT shared",
            self._work_conditions(where),
            "GROUP BY +equipment, type, alarm_code",
        ):
            key = (self._spellings.id_of(machine), kind, self._codes.chosen(code))
            before = sums.get(key, (0, 0, 0))
            sums[key] = (before[0] + count, before[1] + priced, before[2] + cost)
        counts = [WorkCount(*key, n, priced, cost if priced else None) for key, (n, priced, cost) in sums.items()]
        return sorted(counts, key=lambda each: -each.count)

    def _alarm_conditions(self, where: Where) -> dict[str, object]:
        conditions = self._conditions(where, "raised_at", "code")
        if where.open_at:
            conditions["(active OR cleared_at >= ?)"] = where.open_at.timestamp()
        if where.severity:
            conditions["coalesce(severity, CASE WHEN active THEN 'fault' END) = ?"] = where.severity
        return conditions

    def _work_conditions(self, where: Where) -> dict[str, object]:
        conditions = self._conditions(where, "date", "alarm_code")
        if where.type is not None:
            conditions["type = ?"] = where.type
        return conditions

    def _conditions(self, where: Where, time: str, code: str) -> dict[str, object]:
        """Each clause, with its one parameter."""
        conditions: dict[str, object] = {}
        if where.equipment is not None:
            conditions[f"equipment {_AMONG}"] = json.dumps(self._spellings.of(where.equipment))
        if where.since:
            conditions[f"{time} >= ?"] = where.since.timestamp()
        if where.until:
            conditions[f"{time} < ?"] = where.until.timestamp()
        if where.code is not None:
            conditions[f"{code} {_AMONG}"] = json.dumps(self._codes.spellings(where.code))
        return conditions

    def _select(self, start: str, conditions: dict[str, object], end: str) -> sqlite3.Cursor:
        return self._db.execute(f"{' AND '.join([start, *conditions])} {end}", list(conditions.values()))

    def _time(self, seconds: float | None) -> datetime | None:
        return None if seconds is None else datetime.fromtimestamp(seconds, self._zone)


def _newest_first(time: str, limit: int | None) -> str:
    return f"ORDER BY {time} DESC, rowid DESC" + ("" if limit is None else f" LIMIT {limit:d}")

"""The alarms collected from machines that keep no history, and the times at which none were."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Connection, func, insert, or_, select, update

from seolbi.plant.records import Alarm
from seolbi.store.appending import Address
from seolbi.store.database import Store, restored, stored
from seolbi.store.marks import read_mark, write_mark
from seolbi.store.schema import alarms, gaps

MARK_SECONDS = 30  # a watcher renews its mark this often, with or without news
BEHIND = timedelta(seconds=4 * MARK_SECONDS)


@dataclass(frozen=True)
class Gap:
    since: datetime | None
    until: datetime | None
    cause: str


@dataclass(frozen=True)
class Among:
    """Which alarms. None leaves a field free."""

    machines: Collection[str] | None
    codes: Collection[str] | None
    severity: str | None
    since: datetime | None
    until: datetime | None
    open_at: datetime | None

    def conditions(self, sources: Collection[str]) -> Iterator[ColumnElement[bool]]:
        yield alarms.c.source.in_(sources)
        for column, values in ((alarms.c.equipment, self.machines), (alarms.c.code, self.codes)):
            if values is not None:
                yield column.in_(list(values))
        if self.severity:
            yield alarms.c.severity == self.severity
        if self.since:
            yield alarms.c.raised_at >= stored(self.since)
        if self.until:
            yield alarms.c.raised_at < stored(self.until)
        if self.open_at:
            yield or_(alarms.c.cleared_at.is_(None), alarms.c.cleared_at >= stored(self.open_at))


class Collected:
    def __init__(self, address: Address, plant: str) -> None:
        self._store, self._plant = Store(address), plant
        self._own = alarms.c.plant == plant
        self._own_by_id = alarms.c.plant + "" == plant  # keeps SQLite from walking the plant's whole index
        self._codes: dict[str, str] = {}
        self._codes_up_to = 0

    def cursor(self, source: str) -> tuple[Any, datetime | None]:
        with self._store.transaction(writes=False) as db:
            return read_mark(db, self._plant, f"source {source}")

    def add(self, source: str, changed: Sequence[Alarm], cursor: Any, gap: Gap | None) -> None:
        """All or nothing, so that after a kill the same stretch is collected again."""
        with self._store.transaction() as db:
            for alarm in changed:
                self._put(db, source, alarm)
            if gap and gap.until:
                times = {"since": gap.since and stored(gap.since), "until": stored(gap.until)}
                db.execute(insert(gaps).values(plant=self._plant, source=source, cause=gap.cause, **times))
            write_mark(db, self._plant, f"source {source}", cursor)

    def alarms(self, sources: Collection[str], among: Among, limit: int | None) -> list[Alarm]:
        """With a limit, the newest."""
        return list(self._select(self._own, *among.conditions(sources), limit=limit).values()) if sources else []

    def counts(self, sources: Collection[str], among: Among) -> list[tuple[Alarm, int]]:
        """By machine, code and severity."""
        keys = (alarms.c.equipment, alarms.c.code, alarms.c.severity)
        query = select(*keys, func.count()).where(self._own, *among.conditions(sources)).group_by(*keys)
        with self._store.transaction(writes=False) as db:
            return [(Alarm(machine, code, "", severity), count) for machine, code, severity, count in db.execute(query)]

    def still_open(self, source: str) -> set[tuple[str, str]]:
        """Machines and codes, from the source's mark: the table would have to be read whole."""
        return {(alarm["equipment"], alarm["code"]) for _, alarm in (self.cursor(source)[0] or {}).get("held", ())}

    def after(self, source: str, id: int) -> dict[int, Alarm]:
        return self._select(alarms.c.id > id, self._own_by_id, alarms.c.source == source)

    def codes(self, sources: Collection[str]) -> dict[str, str]:
        """With a message of each."""
        columns = (alarms.c.code, func.max(alarms.c.message), func.max(alarms.c.id))
        query = select(*columns).where(alarms.c.id > self._codes_up_to, self._own_by_id, alarms.c.source.in_(sources))
        if sources:
            with self._store.transaction(writes=False) as db:
                rows = db.execute(query.group_by(alarms.c.code)).all()
            self._codes = {code: text for code, text, _ in rows if code} | self._codes
            self._codes_up_to = max([self._codes_up_to, *(id for *_, id in rows)])
        return self._codes

    def gaps(self, source: str, since: datetime | None, until: datetime | None) -> list[Gap]:
        """Those that touch the period, the oldest first. The last may still be open."""
        query = select(gaps).where(gaps.c.plant == self._plant, gaps.c.source == source).order_by(gaps.c.id)
        with self._store.transaction(writes=False) as db:
            rows = db.execute(query.where(gaps.c.until > stored(since)) if since else query)
            found = [Gap(restored(row.since), restored(row.until), row.cause) for row in rows]
            _, marked = read_mark(db, self._plant, f"source {source}")
        if marked is None or datetime.now(UTC) - marked > BEHIND:
            found.append(Gap(marked, None, "since" if marked else "never"))
        return [gap for gap in found if not (gap.since and until and gap.since >= until)]

    def close(self) -> None:
        self._store.close()

    def _put(self, db: Connection, source: str, alarm: Alarm) -> None:
        assert alarm.raised_at
        row = {"plant": self._plant, "source": source, "raised_at": stored(alarm.raised_at)}
        row |= {name: getattr(alarm, name) for name in ("equipment", "code", "message", "severity")}
        cleared = alarm.cleared_at and stored(alarm.cleared_at)
        same = update(alarms).where(*(alarms.c[name] == value for name, value in row.items()))
        if not db.execute(same.values(cleared_at=cleared)).rowcount:
            db.execute(insert(alarms).values(**row, cleared_at=cleared))

    def _select(self, *conditions: ColumnElement[bool], limit: int | None = None) -> dict[int, Alarm]:
        query = select(alarms).where(*conditions)
        if limit:
            query = query.order_by(alarms.c.raised_at.desc()).limit(limit)
        with self._store.transaction(writes=False) as db:
            return {
                row.id: Alarm(
                    row.equipment,
                    row.code,
                    row.message,
                    row.severity,
                    restored(row.raised_at),
                    restored(row.cleared_at),
                )
                for row in db.execute(query)
            }

"""Reads and prunes one plant's runs."""

from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, insert, select

from seolbi.store.appending import Address, LoggedRun
from seolbi.store.database import LARGEST_ID, restored, stored, transaction
from seolbi.store.schema import runs, turns


class RunLog:
    def __init__(self, address: Address, plant: str) -> None:
        self._address, self._own = address, runs.c.plant == plant

    def append(self, run: LoggedRun) -> None:
        with transaction(self._address) as db:
            insert_run(db, run)

    def latest(self, limit: int) -> dict[int, LoggedRun]:
        """By id, the newest first."""
        return self._select(limit)

    def get(self, id: int) -> LoggedRun | None:
        return self._select(1, runs.c.id == id).get(id) if id <= LARGEST_ID else None

    def prune(self, *, before: datetime | None, keep: int) -> int:
        """Deletes those asked before a time, or all, but never the newest `keep`."""
        newest = select(runs.c.id).where(self._own).order_by(runs.c.id.desc()).limit(min(keep, LARGEST_ID))
        doomed = [self._own, runs.c.id.not_in(newest), *([runs.c.asked_at < stored(before)] if before else [])]
        with transaction(self._address) as db:
            db.execute(delete(turns).where(turns.c.run_id.in_(select(runs.c.id).where(*doomed))))
            return db.execute(delete(runs).where(*doomed)).rowcount

    def _select(self, limit: int, *conditions: ColumnElement[bool]) -> dict[int, LoggedRun]:
        query = select(runs).where(self._own, *conditions).order_by(runs.c.id.desc()).limit(limit)
        with transaction(self._address) as db:
            rows: list[dict[str, Any]] = [dict(row) for row in db.execute(query).mappings()]
        return {row.pop("id"): LoggedRun(**row | {"asked_at": restored(row["asked_at"])}) for row in rows}


def insert_run(db: Connection, run: LoggedRun) -> int:
    key = db.execute(insert(runs), vars(run) | {"asked_at": stored(run.asked_at)}).inserted_primary_key
    assert key
    return int(key[0])

"""Reads and prunes one plant's runs."""

from datetime import datetime
from pathlib import Path
from typing import Any

from sqlalchemy import ColumnElement, delete, select

from seolbi.store.appending import LoggedRun
from seolbi.store.database import restored, stored, transaction
from seolbi.store.schema import runs


class RunLog:
    def __init__(self, path: Path, plant: str) -> None:
        self._path, self._own = path, runs.c.plant == plant

    def latest(self, limit: int) -> dict[int, LoggedRun]:
        """By id, the newest first."""
        return self._select(limit)

    def get(self, id: int) -> LoggedRun | None:
        return self._select(1, runs.c.id == id).get(id)

    def prune(self, *, before: datetime | None, keep: int) -> int:
        """Deletes those asked before a time, or all, but never the newest `keep`."""
        newest = select(runs.c.id).where(self._own).order_by(runs.c.id.desc()).limit(keep)
        doomed = delete(runs).where(self._own, runs.c.id.not_in(newest))
        if before:
            doomed = doomed.where(runs.c.asked_at < stored(before))
        with transaction(self._path) as db:
            return db.execute(doomed).rowcount

    def _select(self, limit: int, *conditions: ColumnElement[bool]) -> dict[int, LoggedRun]:
        query = select(runs).where(self._own, *conditions).order_by(runs.c.id.desc()).limit(limit)
        with transaction(self._path) as db:
            rows: list[dict[str, Any]] = [dict(row) for row in db.execute(query).mappings()]
        return {row.pop("id"): LoggedRun(**row | {"asked_at": restored(row["asked_at"])}) for row in rows}

"""Adds a run with sqlite3 alone: importing SQLAlchemy and Alembic takes longer than a whole answer."""

import sqlite3
import threading
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path

from seolbi.messages import SeolbiError

Address = Path | str  # SQLite's file, or PostgreSQL's URL

FILE_NAME = "seolbi.sqlite"
REVISION = "0003"  # revisions count up, so a newer store is known without Alembic
_RUNS_REVISION = "0001"  # the last to change the table of runs; the rest is added when something needs it
_LOCK_SECONDS = 1.0
# What the migrations give; a test holds the two together.
_NEW_STORE = (
    "CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL,"
    " CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num))",
    "CREATE TABLE runs (id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, plant TEXT NOT NULL,"
    " asked_at DATETIME NOT NULL, question TEXT NOT NULL, policy TEXT NOT NULL, outcome TEXT NOT NULL,"
    " answer TEXT NOT NULL, trace TEXT NOT NULL)",
    "CREATE INDEX runs_by_time ON runs (plant, asked_at)",
    f"INSERT INTO alembic_version VALUES ('{_RUNS_REVISION}')",
)


@dataclass(frozen=True)
class LoggedRun:
    plant: str
    asked_at: datetime
    question: str
    policy: str
    outcome: str
    answer: str
    trace: str


class Appender:
    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.Lock()
        self._patience = _LOCK_SECONDS

    def append(self, run: LoggedRun) -> None:
        row = asdict(run) | {"asked_at": f"{run.asked_at.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f}"}
        with self._lock:
            try:
                if not self._insert(row):
                    from seolbi.store.database import transaction

                    with transaction(self._path):  # which migrates
                        pass
                    self._insert(row)
                self._patience = _LOCK_SECONDS
            except sqlite3.Error as error:
                self._patience = 0  # a store that stays locked delays one answer, not each
                raise SeolbiError("runs.store_unusable", path=str(self._path), cause=str(error)) from error

    def _insert(self, row: dict[str, str]) -> bool:
        """False where the store is at an older revision."""
        db = sqlite3.connect(self._path, timeout=self._patience, isolation_level=None)
        try:
            db.execute("BEGIN IMMEDIATE")
            if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
                for statement in _NEW_STORE:
                    db.execute(statement)
            [revision] = db.execute("SELECT coalesce(max(version_num), '') FROM alembic_version").fetchone()
            if revision > REVISION:
                raise SeolbiError("runs.newer_store", path=str(self._path))
            if revision < _RUNS_REVISION:
                return False
            db.execute(f"INSERT INTO runs ({', '.join(row)}) VALUES (:{', :'.join(row)})", row)
            db.commit()
            return True
        finally:
            db.close()


def storable(text: str) -> str:
    """Databases refuse lone surrogates (a model's half of an emoji, a folder's name in CP949), and PostgreSQL a NUL."""
    return text.encode(errors="backslashreplace").decode().replace("\0", "\ufffd")

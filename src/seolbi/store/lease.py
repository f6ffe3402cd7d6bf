"""The right to be a plant's one watcher. It is a database's lock, which ends with the process however that ends."""

import sqlite3
import threading
import zlib
from contextlib import suppress
from pathlib import Path

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from seolbi.store.appending import Address
from seolbi.store.database import Store

_WATCH_LOCK = 0x5E01B2


class FileLease:
    """SQLite's lock works on every system."""

    def __init__(self, path: Path) -> None:
        self._file = sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)

    def take(self) -> bool:
        with suppress(sqlite3.OperationalError):
            self._file.execute("BEGIN EXCLUSIVE")
        return self.is_held()

    def is_held(self) -> bool:
        return self._file.in_transaction

    def release(self) -> None:
        self._file.rollback()

    def close(self) -> None:
        self._file.close()


class SharedLease:
    """PostgreSQL's lock goes with the connection, so holding it is checked by using that."""

    def __init__(self, url: str, plant: str) -> None:
        self._key = f"{_WATCH_LOCK}, {zlib.crc32(plant.encode()) >> 1}"
        self._store, self._lock = Store(url), threading.Lock()
        self._holder: Connection | None = None

    def take(self) -> bool:
        with self._store.transaction(writes=False):  # says why, if the database is away
            pass
        with self._lock, suppress(DBAPIError):
            connection = self._store.engine.connect().execution_options(isolation_level="AUTOCOMMIT")
            try:
                if connection.exec_driver_sql(f"SELECT pg_try_advisory_lock({self._key})").scalar():
                    self._holder = connection
            finally:
                if connection is not self._holder:
                    connection.close()
        return self.is_held()

    def is_held(self) -> bool:
        with self._lock:
            try:
                return bool(self._holder and self._holder.exec_driver_sql("SELECT 1").scalar())
            except DBAPIError:
                self._let_go()
                return False

    def release(self) -> None:
        with self._lock:
            self._let_go()

    def close(self) -> None:
        self.release()
        self._store.close()

    def _let_go(self) -> None:
        if self._holder:
            self._holder.invalidate()  # back in the pool, it would keep the lock
            self._holder.close()
        self._holder = None


def lease_on(address: Address, plant: str, lock_file: Path) -> FileLease | SharedLease:
    return FileLease(lock_file) if isinstance(address, Path) else SharedLease(address, plant)

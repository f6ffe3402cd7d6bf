"""The one way to open a derived SQLite index: one that can be thrown away and built again."""

import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from seolbi.messages import SeolbiError

_WAIT_SECONDS = 300  # another process may be indexing years of history
_CLOCK_TICK_SECONDS = 0.02
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_UNUSABLE = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
)


class IndexDamaged(SeolbiError):
    """Damage came to light in the middle of a use. The file is gone, so fill it and try again."""


class IndexFile:
    """Safe across threads and processes. Each use is one transaction on a connection of its own, so
    the file can be deleted at any time, on Windows too.

    An index that is missing, damaged or of another version or schema comes back empty. So keep the
    record of what it holds inside it, and never take an empty result for "nothing" without that record.
    """

    def __init__(self, path: Path, schema: str, version: object) -> None:
        self.path = path
        self._schema = schema
        self._version = zlib.crc32(f"{version} {schema}".encode()) >> 1 or 1  # a new file has 0

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        """One consistent view, which a writer neither blocks nor changes."""
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[sqlite3.Connection]:
        """Waits for other writers; commits at the end, or keeps nothing."""
        return self._transaction("BEGIN IMMEDIATE")

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        try:
            connection = self._open()
        except IndexDamaged:
            connection = self._open()
        with self._explaining(), closing(connection):
            connection.execute(begin)
            yield connection
            connection.commit()

    def _open(self) -> sqlite3.Connection:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise self._unusable(error) from error
        with self._explaining():
            connection = sqlite3.connect(self.path, timeout=_WAIT_SECONDS, isolation_level=None)
            try:
                connection.execute("PRAGMA synchronous = NORMAL")
                connection.execute("PRAGMA cache_size = -65536")  # KiB, taken only as needed
                if not self._is_current(connection):
                    self._rebuild(connection)
            except BaseException:
                connection.close()
                raise
        return connection

    def _is_current(self, connection: sqlite3.Connection) -> bool:
        return bool(connection.execute("PRAGMA user_version").fetchone()[0] == self._version)

    def _rebuild(self, connection: sqlite3.Connection) -> None:
        _use_write_ahead_log(connection)
        connection.execute("BEGIN IMMEDIATE")
        if not self._is_current(connection):  # another process may have got there first
            # Virtual tables (root page 0) go first, and take their shadow tables with them.
            old = connection.execute(
                "SELECT type, name FROM sqlite_master"
                " WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite_%' ORDER BY rootpage"
            )
            for kind, name in old.fetchall():
                connection.execute(f'DROP {kind} IF EXISTS "{name}"')
            for statement in _statements(self._schema):
                connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {self._version}")
        connection.commit()

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if _primary_code(error) in _DAMAGED:
                self._discard()
                raise IndexDamaged("sources.index_damaged", file=str(self.path)) from error
            if _primary_code(error) in _UNUSABLE:
                raise self._unusable(error) from error
            raise

    def _discard(self) -> None:
        try:
            for suffix in ("-wal", "-shm", ""):
                Path(f"{self.path}{suffix}").unlink(missing_ok=True)
        except OSError as error:
            raise self._unusable(error) from error

    def _unusable(self, cause: Exception) -> SeolbiError:
        return SeolbiError("sources.index_unusable", file=str(self.path), cause=str(cause))


def stamp(path: Path) -> str:
    """Changes when the file does. Take it before reading, so that a change meanwhile is seen next time."""
    try:
        status = path.stat()
    except OSError:
        return "missing"
    # Two saves within one tick of the file clock would look alike, so let the tick pass.
    age = time.time() - status.st_mtime
    if 0 <= age < _CLOCK_TICK_SECONDS:
        time.sleep(_CLOCK_TICK_SECONDS - age)
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_ino}"


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    """SQLite does not wait for the lock that this switch needs."""
    deadline = time.monotonic() + _WAIT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if _primary_code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def _statements(script: str) -> Iterator[str]:
    """`executescript` would commit, and give up the lock."""
    statement = ""
    for piece in script.split(";"):
        statement += f"{piece};"
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""


def _primary_code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF

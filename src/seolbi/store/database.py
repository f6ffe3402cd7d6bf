"""Opens the store through SQLAlchemy, at the current revision: a SQLite file, or PostgreSQL for several replicas."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from datetime import UTC, datetime
from pathlib import Path
from typing import overload

from sqlalchemy import URL, Connection, Engine, create_engine, inspect, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.exc import TimeoutError as PoolExhausted

from seolbi.messages import SeolbiError
from seolbi.store.appending import REVISION, Address
from seolbi.store.drivers import engine_for, with_driver

LARGEST_ID = 2**31 - 1
_WRITE_LOCK = 0x5E01B1  # any number that nothing else in the database locks
# A replica that freezes, or whose host vanishes, must not keep its locks.
_SESSION = "-c idle_in_transaction_session_timeout=20s -c lock_timeout=30s -c tcp_keepalives_idle=10"
_SESSION += " -c tcp_keepalives_interval=5 -c tcp_keepalives_count=3"


class Store:
    """One writer at a time, in either database, so that a transaction may check and then write."""

    def __init__(self, address: Address) -> None:
        self._is_file, self._is_current = isinstance(address, Path), False
        self.engine = _engine(address)
        self._name = str(address) if self._is_file else self.engine.url.set(query={}).render_as_string()
        self._writing = threading.Lock()  # SQLite has waiting writers poll

    @contextmanager
    def transaction(self, *, writes: bool = True) -> Iterator[Connection]:
        try:
            with self._writing if writes else nullcontext(), self.engine.begin() as connection:
                if not self._is_current:
                    self._is_current = _revision(connection) == REVISION
                is_behind = not self._is_current
                if self._is_file:  # the driver would run DDL outside a transaction
                    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes or is_behind else "BEGIN")
                elif writes or is_behind:
                    connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_WRITE_LOCK})")
                if is_behind:
                    self._migrate(connection)
                yield connection
        except (DBAPIError, PoolExhausted) as error:
            cause = " ".join(str(getattr(error, "orig", error)).split())
            raise SeolbiError("runs.store_unusable", path=self._name, cause=cause) from error

    def close(self) -> None:
        self.engine.dispose()

    def _migrate(self, connection: Connection) -> None:
        from alembic import command
        from alembic.config import Config
        from alembic.util import CommandError

        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", "seolbi.store:migrations")
        try:
            command.upgrade(config, "head")
        except CommandError as error:
            raise SeolbiError("runs.newer_store", path=self._name) from error


@contextmanager
def transaction(address: Address) -> Iterator[Connection]:
    with closing(Store(address)) as store, store.transaction() as connection:
        yield connection


def _engine(address: Address) -> Engine:
    if isinstance(address, Path):
        return create_engine(URL.create("sqlite", database=str(address)))
    try:
        url = with_driver(make_url(address))
    except (ArgumentError, ValueError):
        raise SeolbiError("runs.bad_database_url") from None
    if url.drivername != "postgresql+psycopg":
        raise SeolbiError("runs.bad_database_url")
    options = f"{_SESSION} {url.query.get('options', '')}"
    return engine_for(url, {"connect_timeout": 5, "tcp_user_timeout": 15_000, "options": options})


def _revision(connection: Connection) -> object:
    if inspect(connection).has_table("alembic_version"):
        return connection.exec_driver_sql("SELECT max(version_num) FROM alembic_version").scalar()
    return None


def stored(moment: datetime) -> datetime:
    return moment.astimezone(UTC).replace(tzinfo=None)


@overload
def restored(moment: datetime) -> datetime: ...
@overload
def restored(moment: None) -> None: ...
def restored(moment: datetime | None) -> datetime | None:
    return moment and moment.replace(tzinfo=UTC)

"""Opens the store through SQLAlchemy, at the current revision."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import overload

from sqlalchemy import URL, Connection, create_engine, inspect
from sqlalchemy.exc import DBAPIError

from seolbi.messages import SeolbiError
from seolbi.store.appending import REVISION


class Store:
    def __init__(self, path: Path) -> None:
        self._path, self._is_current = path, False
        self._engine = create_engine(URL.create("sqlite", database=str(path)))

    @contextmanager
    def transaction(self, *, writes: bool = True) -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                if not self._is_current:
                    self._is_current = _revision(connection) == REVISION
                # The driver would run DDL outside a transaction, and two processes could migrate at once.
                connection.exec_driver_sql("BEGIN IMMEDIATE" if writes or not self._is_current else "BEGIN")
                if not self._is_current:
                    self._migrate(connection)
                yield connection
        except DBAPIError as error:
            raise SeolbiError("runs.store_unusable", path=str(self._path), cause=str(error.orig)) from error

    def close(self) -> None:
        self._engine.dispose()

    def _migrate(self, connection: Connection) -> None:
        from alembic import command
        from alembic.config import Config
        from alembic.util import CommandError

        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", "seolbi.store:migrations")
        try:
            command.upgrade(config, "head")
        except CommandError as error:
            raise SeolbiError("runs.newer_store", path=str(self._path)) from error


@contextmanager
def transaction(path: Path) -> Iterator[Connection]:
    with closing(Store(path)) as store, store.transaction() as connection:
        yield connection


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

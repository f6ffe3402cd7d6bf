"""Runs a SELECT read-only, in a transaction of its own, under the time and row limits."""

import math
import time
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, Select, make_url
from sqlalchemy.exc import ArgumentError

from seolbi.messages import SeolbiError
from seolbi.sources.live.settings import SqlSettings, address, with_secrets
from seolbi.store.drivers import engine_for, with_driver


class Database:
    def __init__(self, settings: SqlSettings, folder: Path) -> None:
        self._settings, self._folder = settings, folder

    def rows(self, statement: Select[Any], limit: int | None = None) -> tuple[list[str], Sequence[Sequence[Any]]]:
        """The column names and the rows. More than the row limit is an error: a part would pass for the whole."""
        most = self._settings.max_rows
        parameters = {k: with_secrets(v) if isinstance(v, str) else v for k, v in self._settings.parameters.items()}
        with self._engine.connect() as connection:  # rolled back on leaving, so that no snapshot outlives a read
            self._restrain(connection)
            result = connection.execute(statement.limit(most + 1 if limit is None else min(limit, most)), parameters)
            names, rows = list(result.keys()), result.all()
        if len(rows) > most:
            raise SeolbiError("live.too_many_rows", limit=most)
        return names, rows

    def close(self) -> None:
        if "_engine" in vars(self):
            self._engine.dispose()

    def _restrain(self, connection: Connection) -> None:
        """So that the server, too, gives up at the deadline."""
        seconds, run = self._settings.timeout, connection.exec_driver_sql
        if connection.dialect.name == "postgresql":
            run("SET TRANSACTION READ ONLY")
            run(f"SET LOCAL statement_timeout = {math.ceil(seconds * 1000)}")
        elif connection.dialect.name in ("mysql", "mariadb"):
            is_maria = getattr(connection.dialect, "is_mariadb", False)
            limit = f"max_statement_time = {seconds}" if is_maria else f"max_execution_time = {seconds * 1000:.0f}"
            run(f"SET SESSION {limit}")
            run("START TRANSACTION READ ONLY")
        elif connection.dialect.name == "sqlite":
            deadline, driver = time.monotonic() + seconds, connection.connection.driver_connection
            assert driver
            driver.set_progress_handler(lambda: time.monotonic() > deadline, 100_000)

    @cached_property
    def _engine(self) -> Engine:
        url, seconds = self._url(), math.ceil(self._settings.timeout)
        options = {
            "psycopg": {"connect_timeout": seconds},
            "pymysql": {"connect_timeout": seconds, "read_timeout": seconds + 1},
        }
        return engine_for(url, options.get(url.get_driver_name(), {}))

    def _url(self) -> URL:
        try:
            url = make_url(address(self._settings.url))
        except (ArgumentError, ValueError):
            raise SeolbiError("live.bad_url", example="postgresql://USER:${PASSWORD}@HOST/DATABASE") from None
        if url.get_backend_name() == "sqlite" and url.database and "uri" not in url.query:
            file = (self._folder / url.database).resolve().as_uri()
            return url.set(database=file, query={"mode": "ro", "uri": "true"})
        return with_driver(url)

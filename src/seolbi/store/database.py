"""Opens the store through SQLAlchemy, at the current revision."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Connection, NullPool, create_engine
from sqlalchemy.exc import DBAPIError

from seolbi.messages import SeolbiError


@contextmanager
def transaction(path: Path) -> Iterator[Connection]:
    engine = create_engine(URL.create("sqlite", database=str(path)), poolclass=NullPool)
    try:
        with engine.begin() as connection:
            # The driver would run DDL outside a transaction, and two processes could migrate at once.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", "seolbi.store:migrations")
            command.upgrade(config, "head")
            yield connection
    except CommandError as error:
        raise SeolbiError("runs.newer_store", path=str(path)) from error
    except DBAPIError as error:
        raise SeolbiError("runs.store_unusable", path=str(path), cause=str(error.orig)) from error

"""Database URLs as people write them, and the drivers that Seolbi's extras install."""

from typing import Any

from sqlalchemy import URL, Engine, create_engine

from seolbi.messages import missing_extra

_DRIVERS = {"postgresql": "postgresql+psycopg", "postgres": "postgresql+psycopg"}
_DRIVERS |= {"mysql": "mysql+pymysql", "mariadb": "mariadb+pymysql"}
_EXTRAS = {"psycopg": "postgres", "pymysql": "mariadb"}


def with_driver(url: URL) -> URL:
    return url.set(drivername=_DRIVERS.get(url.drivername, url.drivername))


def engine_for(url: URL, options: dict[str, Any]) -> Engine:
    try:
        return create_engine(url, pool_pre_ping=True, hide_parameters=True, connect_args=options)
    except ModuleNotFoundError as error:
        if error.name in _EXTRAS:
            raise missing_extra(_EXTRAS[error.name]) from error
        raise

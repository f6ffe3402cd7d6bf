"""Keeps an answer's view of the orders current. A plant that has none never imports SQLAlchemy for it."""

import json
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from seolbi.messages import SeolbiError
from seolbi.plant.orders import OrderBook, holds_of
from seolbi.store.appending import Address

if TYPE_CHECKING:
    from seolbi.store.database import Store

MARK = "orders"


class OrderBookReader:
    def __init__(self, address: Address, plant: str) -> None:
        self._address, self._plant = address, plant
        self._store: Store | None = None
        self._book = OrderBook()

    def read(self) -> OrderBook:
        try:
            if not isinstance(self._address, Path) or self._version_in(self._address) != self._book.version:
                self._load()
        except SeolbiError as error:
            return replace(self._book, unread=error.message)
        return self._book

    def close(self) -> None:
        if self._store:
            self._store.close()

    def _load(self) -> None:
        from seolbi.store.database import Store
        from seolbi.store.orders import order_table

        self._store = self._store or Store(self._address)
        with order_table(self._store, self._plant, writes=False) as table:
            if (version := table.version()) != self._book.version:
                orders = table.latest(["draft", "approved", "closed"])
                history = tuple(filter(None, (order.as_history() for order in orders)))
                self._book = OrderBook(version, holds_of(orders), history, tuple(o for o in orders if o.is_open))

    def _version_in(self, path: Path) -> str:
        if not path.exists():
            return ""
        try:
            with closing(sqlite3.connect(path, timeout=1)) as db:
                if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'marks'").fetchone():
                    return ""
                row = db.execute("SELECT value FROM marks WHERE plant = ? AND name = ?", (self._plant, MARK)).fetchone()
        except sqlite3.Error as error:
            raise SeolbiError("runs.store_unusable", path=str(path), cause=str(error)) from error
        return json.loads(row[0]) if row else ""

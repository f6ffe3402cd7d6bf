"""How far the watcher has got. A mark is written in the same transaction as the work that it stands for."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, delete, insert, select

from seolbi.store.database import restored, stored
from seolbi.store.schema import marks


def read_mark(db: Connection, plant: str, name: str) -> tuple[Any, datetime | None]:
    """Its value, and when it was written."""
    row = db.execute(select(marks.c.value, marks.c.at).where(marks.c.plant == plant, marks.c.name == name)).first()
    return (row.value, restored(row.at)) if row else (None, None)


def write_mark(db: Connection, plant: str, name: str, value: Any) -> None:
    db.execute(delete(marks).where(marks.c.plant == plant, marks.c.name == name))
    db.execute(insert(marks).values(plant=plant, name=name, value=value, at=stored(datetime.now(UTC))))

"""Messages that are still to be delivered, and the watcher's memory of why they were written."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

from sqlalchemy import delete, insert, select

from seolbi.store.appending import Address
from seolbi.store.database import Store
from seolbi.store.marks import read_mark, write_mark
from seolbi.store.schema import outbox

_MEMORY = "watch"


@dataclass(frozen=True)
class Notice:
    kind: Literal["failure", "warning", "success", "info"]  # as Apprise has them
    title: str
    body: str  # Markdown


class Outbox:
    def __init__(self, address: Address, plant: str) -> None:
        self._store, self._plant = Store(address), plant

    def memory(self) -> Any:
        with self._store.transaction(writes=False) as db:
            return read_mark(db, self._plant, _MEMORY)[0]

    def post(self, notices: Sequence[Notice], targets: Collection[str], memory: Any) -> None:
        """Together, so that a kill neither loses a message nor has it written again."""
        rows = [asdict(notice) | {"plant": self._plant, "target": target} for notice in notices for target in targets]
        with self._store.transaction() as db:
            if rows:
                db.execute(insert(outbox), rows)
            write_mark(db, self._plant, _MEMORY, memory)

    def next_for(self, target: str, *, after: int) -> tuple[int, Notice] | None:
        query = select(outbox).where(outbox.c.plant == self._plant, outbox.c.target == target).order_by(outbox.c.id)
        with self._store.transaction(writes=False) as db:
            row = db.execute(query.where(outbox.c.id > after).limit(1)).first()
        return (row.id, Notice(row.kind, row.title, row.body)) if row else None

    def delivered(self, id: int) -> None:
        with self._store.transaction() as db:
            db.execute(delete(outbox).where(outbox.c.id == id))

    def close(self) -> None:
        self._store.close()

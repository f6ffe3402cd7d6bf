"""Who did what. An entry is written in the transaction of the deed, and none is ever changed or pruned."""

from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import Connection, insert, select

from seolbi.store.database import LARGEST_ID, Store, restored, stored
from seolbi.store.schema import audit


@dataclass(frozen=True)
class Deed:
    id: int
    at: datetime
    who: str
    action: str
    subject: str


def note_deed(db: Connection, plant: str, who: str, action: str, subject: str = "") -> None:
    at = stored(datetime.now(UTC))
    db.execute(insert(audit), {"plant": plant, "at": at, "who": who, "action": action, "subject": subject})


def latest_deeds(store: Store, plant: str, limit: int, before: int | None = None) -> list[Deed]:
    query = select(audit).where(audit.c.plant == plant, audit.c.id < (before or LARGEST_ID))
    with store.transaction(writes=False) as db:
        rows = db.execute(query.order_by(audit.c.id.desc()).limit(limit))
        return [Deed(row.id, restored(row.at), row.who, row.action, row.subject) for row in rows]

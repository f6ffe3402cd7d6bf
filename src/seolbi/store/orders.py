"""Work orders. Every change renews a mark, by which each process notices it."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from uuid import uuid4

from pydantic import TypeAdapter
from sqlalchemy import Connection, insert, select, update

from seolbi.messages import SeolbiError
from seolbi.plant.orders import NUMBER_PREFIX, Order, OrderState
from seolbi.store.audit import note_deed
from seolbi.store.database import LARGEST_ID, Store
from seolbi.store.marks import read_mark, write_mark
from seolbi.store.order_book import MARK
from seolbi.store.schema import orders

_DETAILS = TypeAdapter(Order)


class OrderTable:
    """Within one transaction."""

    def __init__(self, db: Connection, plant: str) -> None:
        self._db, self._plant = db, plant
        self._details = select(orders.c.details).where(orders.c.plant == plant)

    def version(self) -> str:
        return str(read_mark(self._db, self._plant, MARK)[0] or "")

    def get(self, id: int) -> Order:
        details = self._db.scalar(self._details.where(orders.c.id == id)) if id <= LARGEST_ID else None
        if details is None:
            raise SeolbiError("team.no_such_order", number=f"{NUMBER_PREFIX}{id}")
        return _DETAILS.validate_python(details)

    def latest(
        self,
        states: Collection[OrderState] = (),
        *,
        equipment: str | None = None,
        limit: int | None = None,
        before: int | None = None,
    ) -> list[Order]:
        query = self._details.where(orders.c.id < (before or LARGEST_ID)).order_by(orders.c.id.desc()).limit(limit)
        query = query.where(orders.c.state.in_(states)) if states else query
        query = query.where(orders.c.equipment == equipment) if equipment else query
        return list(map(_DETAILS.validate_python, self._db.scalars(query)))

    def new_id(self, equipment: str) -> int:
        row = insert(orders).values(plant=self._plant, equipment=equipment, state="draft", details={})
        key = self._db.execute(row).inserted_primary_key
        assert key
        return int(key[0])

    def save(self, order: Order, who: str, action: str) -> Order:
        details = _DETAILS.dump_python(order, mode="json")
        self._db.execute(update(orders).where(orders.c.id == order.id).values(state=order.state, details=details))
        write_mark(self._db, self._plant, MARK, uuid4().hex)  # no counter: a restored backup would repeat one
        note_deed(self._db, self._plant, who, action, f"{order.number} {order.equipment} {order.alarm_code}".strip())
        return order


@contextmanager
def order_table(store: Store, plant: str, *, writes: bool) -> Iterator[OrderTable]:
    with store.transaction(writes=writes) as db:
        yield OrderTable(db, plant)

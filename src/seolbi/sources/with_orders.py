"""A `Source` whose work history also holds the orders that were closed in Seolbi."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from seolbi.plant.orders import OrderBook
from seolbi.plant.records import WorkOrder, newest_orders
from seolbi.sources.protocol import FileInfo, Source, SourceDown, Table, TableInfo, Where, WorkCount

_OWN_ORDERS = "seolbi orders"  # where a file's name would stand
_COLUMNS = {name: name for name in WorkOrder.__slots__}


class WithOrders:
    def __init__(self, inner: Source, book: Callable[[], OrderBook], zone: ZoneInfo) -> None:
        self._inner, self._book, self._zone = inner, book, zone
        self.refresh, self.catch_up, self.doubts, self.gaps = inner.refresh, inner.catch_up, inner.doubts, inner.gaps
        self.equipment, self.parts, self.gauges = inner.equipment, inner.parts, inner.gauges
        self.alarms, self.active_alarms, self.count_alarms = inner.alarms, inner.active_alarms, inner.count_alarms
        self.alarm_codes, self.work_types = inner.alarm_codes, inner.work_types

    def info(self, table: Table) -> TableInfo | None:
        info, history = self._inner.info(table), self._book().history
        if table != "work_orders" or not (history or self._book().open):
            return info
        closed = max((order.date for order in history if order.date), default=datetime.min.replace(tzinfo=UTC))
        # Our columns must not hide that the plant's own table lacks one.
        own = FileInfo(_OWN_ORDERS, closed, len(history), {} if info else _COLUMNS)
        return replace(info, files=(*info.files, own)) if info else TableInfo(table, (own,), "")

    def work_orders(self, where: Where, limit: int | None = None) -> list[WorkOrder]:
        theirs, own = self._inner.work_orders(where, limit), self._own(where)
        return newest_orders([*own, *theirs], limit) if own else theirs

    def count_work_orders(self, where: Where) -> list[WorkCount]:
        own = (
            WorkCount(o.equipment, o.type, o.alarm_code, 1, int(o.cost is not None), o.cost) for o in self._own(where)
        )
        return [*self._inner.count_work_orders(where), *own]

    def _own(self, where: Where) -> list[WorkOrder]:
        """One that somebody has copied into the plant's own table, under its number, counts there."""
        own = [
            replace(o, date=o.date.astimezone(self._zone))
            for o in self._book().history
            if o.date and where.takes_order(o)
        ]
        copied: set[str] = set()
        if own:
            with suppress(SourceDown):
                copied = {order.id for order in self._inner.work_orders(Where({o.equipment for o in own}))}
        return [order for order in own if order.id not in copied]

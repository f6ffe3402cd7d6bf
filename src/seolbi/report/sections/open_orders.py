"""The orders that were drafted in Seolbi and are not closed yet, beside past work or in its place."""

from collections.abc import Iterator

from seolbi.maintenance.evidence import WorkHistory
from seolbi.plant.orders import Order
from seolbi.report.document import Block, Heading
from seolbi.report.findings import Findings
from seolbi.report.orders import OrderWriter
from seolbi.report.wording import Wording


def sentences(found: Findings, say: Wording) -> Iterator[str]:
    if orders := _open(found):
        yield say("open_orders", count=len(orders), numbers=say.some([order.number for order in orders]))
    if found.reading.wants_open_orders and found.evidence(WorkHistory):
        if not orders:
            yield say("no_open_orders")
        yield say("only_our_orders")


def blocks(found: Findings, say: Wording) -> Iterator[Block]:
    if orders := _open(found):
        yield Heading(say("open_orders_title"))
        yield OrderWriter(say, found.profile.timezone).listing(orders)


def _open(found: Findings) -> list[Order]:
    return list({order.id: order for work in found.evidence(WorkHistory) for order in work.open_orders}.values())

"""The work orders that people make in Seolbi, and the parts that the approved ones hold."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from seolbi.messages import Message
from seolbi.plant.records import Part, WorkOrder, WorkType

OrderState = Literal["draft", "approved", "closed", "cancelled"]
NUMBER_PREFIX = "SB-"


@dataclass(frozen=True)
class PlannedPart:
    code: str
    name: str
    quantity: float
    price: float | None


@dataclass(frozen=True)
class Place:
    """In a manual."""

    file: str
    page: int | None
    section: str


@dataclass(frozen=True, kw_only=True)
class Plan:
    """What a report found that one problem of one machine takes."""

    equipment: str
    alarm_code: str = ""
    problem: str = ""
    cause: str = ""
    steps: str = ""
    parts: tuple[PlannedPart, ...] = ()
    hours: float | None = None
    cost: float | None = None
    cost_missing: tuple[str, ...] = ()
    source: Place | None = None
    lockout: Place | None = None


@dataclass(frozen=True)
class Purchase:
    code: str
    name: str
    quantity: float | None  # None: the stock is not known, so somebody has to look
    price: float | None
    lead_days: float | None
    substitute: str


@dataclass(frozen=True)
class Signature:
    by: str
    at: datetime


@dataclass(frozen=True)
class Work:
    """What was really done."""

    description: str
    hours: float | None = None
    cost: float | None = None
    type: WorkType = "corrective"


@dataclass(frozen=True, kw_only=True)
class Order(Plan):
    id: int
    number: str
    state: OrderState
    note: str
    run_id: int | None
    purchases: tuple[Purchase, ...]
    drafted: Signature
    approved: Signature | None = None
    closed: Signature | None = None
    cancelled: Signature | None = None
    work: Work | None = None
    work_date: datetime | None = None  # by the plant's clock, which in a snapshot stands still

    @property
    def is_open(self) -> bool:
        return self.state in ("draft", "approved")

    def covers(self, plan: Plan, run_id: int | None) -> bool:
        """Whether it is the order for that problem: an open one, or the one already done from that very report."""
        is_same = (self.equipment, self.alarm_code or self.problem) == (plan.equipment, plan.alarm_code or plan.problem)
        return is_same and (self.is_open or (self.state == "closed" and run_id is not None and run_id == self.run_id))

    def as_history(self) -> WorkOrder | None:
        if not (work := self.work):
            return None
        done = (work.type, work.description, self.alarm_code, work.hours, work.cost)
        return WorkOrder(self.equipment, self.number, self.work_date, *done)


@dataclass(frozen=True)
class Hold:
    order: str
    equipment: str
    alarm_code: str
    part: str
    quantity: float


@dataclass(frozen=True)
class OrderBook:
    """What the orders change in an answer."""

    version: str = ""
    holds: tuple[Hold, ...] = ()
    history: tuple[WorkOrder, ...] = ()
    open: tuple[Order, ...] = ()
    unread: Message | None = None  # why the above is only the last that was known


def holds_of(orders: Iterable[Order]) -> tuple[Hold, ...]:
    """The first approved is the first served."""
    approved = sorted((o.approved.at, o.id, o) for o in orders if o.approved and o.state == "approved")
    return tuple(Hold(o.number, o.equipment, o.alarm_code, p.code, p.quantity) for *_, o in approved for p in o.parts)


def stock_for(part: Part, holds: Sequence[Hold], repairs: Iterable[tuple[str, str]] = ()) -> float | None:
    """What is left for these repairs, each a machine and an alarm code: the free stock, and their own orders' share."""
    if part.stock is None:
        return None
    ours, free, kept = set(repairs), max(part.stock, 0), 0.0
    for hold in (hold for hold in holds if hold.part == part.code):
        share = min(hold.quantity, free)
        free -= share
        kept += share if (hold.equipment, hold.alarm_code) in ours else 0
    return free + kept


def purchases_for(plan: Plan, parts: Mapping[str, Part], holds: Sequence[Hold]) -> Iterator[Purchase]:
    for planned in plan.parts:
        part = parts.get(planned.code, Part(planned.code, planned.name, price=planned.price))
        left = stock_for(part, holds)
        if left is None or left < planned.quantity:
            short = None if left is None else planned.quantity - left
            yield Purchase(part.code, part.name, short, part.price, part.lead_days, part.substitute)

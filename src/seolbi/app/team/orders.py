"""An order's life: drafted, approved, closed or cancelled, each time by a person. No tool leads here.

Doing a step again changes nothing and is no error, so a lost reply can be retried.
"""

import math
from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import UTC, datetime

from seolbi.messages import SeolbiError, message
from seolbi.plant.codes import CodeBook
from seolbi.plant.orders import (
    NUMBER_PREFIX,
    Order,
    OrderState,
    Plan,
    Purchase,
    Signature,
    Work,
    holds_of,
    purchases_for,
)
from seolbi.plant.people import Person
from seolbi.plant.records import Part
from seolbi.report.answer import AnswerData
from seolbi.store.appending import storable
from seolbi.store.database import Store
from seolbi.store.orders import OrderTable, order_table


class Orders:
    def __init__(self, store: Store, plant: str) -> None:
        self._store, self._plant = store, plant

    def get(self, id: int) -> Order:
        with order_table(self._store, self._plant, writes=False) as table:
            return table.get(id)

    def latest(
        self,
        states: Collection[OrderState] = (),
        *,
        equipment: str | None = None,
        limit: int | None = None,
        before: int | None = None,
    ) -> list[Order]:
        with order_table(self._store, self._plant, writes=False) as table:
            return table.latest(states, equipment=equipment, limit=limit, before=before)

    def draft(
        self, who: Person, plan: Plan, note: str, run_id: int | None, parts: Mapping[str, Part]
    ) -> tuple[Order, bool]:
        """And whether it is new: a problem has one open order."""
        who.must_be("technician")
        note = storable(note).strip()
        if not (plan.alarm_code or plan.problem or note):
            raise SeolbiError("team.needs_note", machine=plan.equipment)
        with order_table(self._store, self._plant, writes=True) as table:
            for order in table.latest(equipment=plan.equipment):
                if order.covers(plan, run_id) and (plan.alarm_code or plan.problem or order.note == note):
                    return order, False
            purchases, id = _purchases(plan, parts, table), table.new_id(plan.equipment)
            order = Order(
                **vars(plan),
                id=id,
                number=f"{NUMBER_PREFIX}{id}",
                state="draft",
                note=note,
                run_id=run_id,
                purchases=purchases,
                drafted=_signed(who),
            )
            return table.save(order, who.name, "draft"), True

    def approve(self, who: Person, id: int, parts: Mapping[str, Part]) -> Order:
        """What is short is worked out again: the stock may have changed, or gone to an order approved since."""
        who.must_be("approver")
        with order_table(self._store, self._plant, writes=True) as table:
            order = table.get(id)
            if order.state in ("approved", "closed"):
                return order
            _expect(order, "draft")
            order = replace(order, state="approved", approved=_signed(who), purchases=_purchases(order, parts, table))
            return table.save(order, who.name, "approve")

    def close(self, who: Person, id: int, work: Work, date: datetime) -> Order:
        who.must_be("technician")
        work = replace(work, description=storable(work.description).strip())
        if not work.description or not all(each is None or 0 <= each < math.inf for each in (work.hours, work.cost)):
            raise SeolbiError("team.bad_work")
        with order_table(self._store, self._plant, writes=True) as table:
            order = table.get(id)
            if order.work == work:
                return order
            _expect(order, "approved")
            return table.save(
                replace(order, state="closed", closed=_signed(who), work=work, work_date=date), who.name, "close"
            )

    def cancel(self, who: Person, id: int) -> Order:
        who.must_be("technician")
        with order_table(self._store, self._plant, writes=True) as table:
            order = table.get(id)
            if order.state == "cancelled":
                return order
            _expect(order, "draft", "approved")
            if not may_cancel(who, order):
                who.must_be("approver")
            return table.save(replace(order, state="cancelled", cancelled=_signed(who)), who.name, "cancel")


def may_cancel(who: Person, order: Order) -> bool:
    is_own_draft = order.state == "draft" and order.drafted.by == who.name
    return order.is_open and who.may("technician" if is_own_draft else "approver")


def plan_in(report: AnswerData, equipment: str, alarm_code: str | None, note: str) -> Plan:
    """`alarm_code` None is the machine's one problem. "" is its alarm without a code or, with a note, other work."""
    rows = {row.id: row for row in report.equipment}
    if not (id := CodeBook(rows).resolve(equipment)):
        raise SeolbiError("team.not_in_report", what=equipment, known=", ".join(list(rows)[:10]) or "-")
    plans = {plan.alarm_code: plan for plan in report.repairs if plan.equipment == id}
    if alarm_code is None and len(plans) > 1:
        raise SeolbiError("team.which_alarm", machine=id, codes=", ".join(plans))
    if alarm_code:
        if not (code := CodeBook(filter(None, plans)).resolve(alarm_code)):
            raise SeolbiError("team.not_in_report", what=f"{id} {alarm_code}", known=", ".join(plans) or "-")
        return plans[code]
    if plans and (alarm_code is None or ("" in plans and not note.strip())):
        return plans.get("") or next(iter(plans.values()))
    return Plan(equipment=id, problem="" if plans or rows[id].urgency == "normal" else rows[id].reason)


def _purchases(plan: Plan, parts: Mapping[str, Part], table: OrderTable) -> tuple[Purchase, ...]:
    return tuple(purchases_for(plan, parts, holds_of(table.latest(["approved"])))) if plan.parts else ()


def _expect(order: Order, *states: OrderState) -> None:
    if order.state not in states:
        raise SeolbiError("team.wrong_state", number=order.number, state=message(f"orders.{order.state}"))


def _signed(who: Person) -> Signature:
    return Signature(who.name, datetime.now(UTC))

"""Work orders as people read them: one in full, a list, and a workbook."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from io import BytesIO
from zoneinfo import ZoneInfo

import xlsxwriter

from seolbi.messages import Argument, message
from seolbi.plant.cost import times
from seolbi.plant.orders import Order, Signature
from seolbi.report.document import Block, Heading, Paragraph, Quote, Table
from seolbi.report.excel import Cell, write_figures
from seolbi.report.wording import Wording


@dataclass(frozen=True)
class OrderWriter:
    say: Wording
    zone: ZoneInfo

    def title(self, order: Order) -> str:
        return " ".join(filter(None, [order.number, order.equipment, order.alarm_code, order.problem]))

    def listing(self, orders: Sequence[Order]) -> Table:
        rows = [
            [
                o.number,
                self._word(o.state),
                o.equipment,
                self.subject(o),
                self.estimate(o),
                self._signed(o.drafted),
            ]
            for o in orders
        ]
        return Table(self._header("list"), rows, frozenset({4}))

    def estimate(self, order: Order) -> str:
        return "≥ " * bool(order.cost_missing and order.cost is not None) + self.say.money(order.cost)

    def subject(self, order: Order) -> str:
        return f"{order.alarm_code} {order.problem}".strip() if order.alarm_code else order.note or order.problem

    def blocks(self, order: Order) -> Iterator[Block]:
        say = self.say
        yield Paragraph(self._word(order.state), self._word("state"))
        for step in ("drafted", "approved", "closed", "cancelled"):
            if signature := getattr(order, step):
                yield Paragraph(self._signed(signature), self._word(f"{step}_by"))
        if order.lockout:
            yield Paragraph(say("lock_out_first", source=say.source(order.lockout)), say("safety"))
        quotes = {self._word("note"): order.note, say("cause"): order.cause, say("steps"): order.steps}
        yield from (Quote(text, label) for label, text in quotes.items() if text)
        if order.source:
            yield Paragraph(say.source(order.source), say("source"))
        missing = say("leaves_out", what=", ".join(order.cost_missing)) if order.cost_missing else ""
        yield Paragraph(
            self._word("estimated", cost=say.money(order.cost) + missing, hours=say.hours(order.hours)), say("cost")
        )
        if order.parts:
            yield Heading(say("part"))
            rows = [[p.code, p.name or "-", say.number(p.quantity), say.money(p.price)] for p in order.parts]
            yield Table(self._header("parts"), rows, frozenset({2, 3}))
        if order.purchases:
            yield Heading(self._word("purchases"))
            rows = [
                [
                    p.code,
                    self._word("check_stock") if p.quantity is None else say.number(p.quantity),
                    say.money(times(p.quantity, p.price)),
                    say.days(p.lead_days),
                    p.substitute or "-",
                ]
                for p in order.purchases
            ]
            yield Table(self._header("purchases"), rows, frozenset({1, 2, 3}))
        if work := order.work:
            yield Heading(self._word("work"))
            yield Quote(work.description, say.term(work.type))
            yield Paragraph(f"{say.money(work.cost)} · {say.hours(work.hours)}", say("cost"))

    def workbook(self, orders: Sequence[Order]) -> bytes:
        """The history's sheet has the headers of a plant's own work-order table, to be pasted into it."""
        done = filter(None, (order.as_history() for order in orders))
        sheets: dict[str, list[list[Cell]]] = {
            "orders": list(map(self._row, orders)),
            "parts": [
                [o.number, self._word(o.state), p.code, p.name, p.quantity, p.price] for o in orders for p in o.parts
            ],
            "purchases": [
                [o.number, self._word(o.state), p.code, p.name, p.quantity, p.price, p.lead_days, p.substitute]
                for o in orders
                for p in (o.purchases if o.is_open else ())
            ],
            "history": [
                [
                    w.id,
                    w.equipment,
                    self._time(w.date),
                    self.say.term(w.type),
                    w.description,
                    w.alarm_code,
                    w.hours,
                    w.cost,
                ]
                for w in done
            ],
        }
        data = BytesIO()
        with xlsxwriter.Workbook(data, {"in_memory": True}) as book:
            for name, rows in sheets.items():
                write_figures(book, self._word(f"sheet_{name}"), self._header(f"sheet_{name}"), rows)
        return data.getvalue()

    def _row(self, order: Order) -> list[Cell]:
        what = [order.equipment, order.alarm_code, order.problem, order.note, order.cause, order.steps]
        source = self.say.source(order.source) if order.source else ""
        signed = [self._signed(each) if each else "" for each in (order.drafted, order.approved, order.closed)]
        estimate = (order.hours, order.cost, ", ".join(order.cost_missing))
        return [order.number, self._word(order.state), *what, source, *estimate, *signed]

    def _signed(self, signature: Signature) -> str:
        return f"{signature.by}, {self._time(signature.at)}"

    def _time(self, moment: datetime | None) -> str:
        return self.say.moment(moment and moment.astimezone(self.zone))

    def _header(self, key: str) -> list[str]:
        return self._word(f"{key}_header").split("|")

    def _word(self, key: str, /, **args: Argument) -> str:
        return message(f"orders.{key}", **args).text(self.say.language)

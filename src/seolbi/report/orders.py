"""Work orders as people read them: one in full, or a list."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from seolbi.messages import Argument, message
from seolbi.plant.cost import times
from seolbi.plant.orders import Order, Signature
from seolbi.report.document import Block, Heading, Paragraph, Quote, Table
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
                self.word(o.state),
                o.equipment,
                self.subject(o),
                self.estimate(o),
                self.signed(o.drafted),
            ]
            for o in orders
        ]
        return Table(self.header("list"), rows, frozenset({4}))

    def estimate(self, order: Order) -> str:
        return "≥ " * bool(order.cost_missing and order.cost is not None) + self.say.money(order.cost)

    def subject(self, order: Order) -> str:
        return f"{order.alarm_code} {order.problem}".strip() if order.alarm_code else order.note or order.problem

    def blocks(self, order: Order) -> Iterator[Block]:
        say = self.say
        yield Paragraph(self.word(order.state), self.word("state"))
        for step in ("drafted", "approved", "closed", "cancelled"):
            if signature := getattr(order, step):
                yield Paragraph(self.signed(signature), self.word(f"{step}_by"))
        if order.lockout:
            yield Paragraph(say("lock_out_first", source=say.source(order.lockout)), say("safety"))
        quotes = {self.word("note"): order.note, say("cause"): order.cause, say("steps"): order.steps}
        yield from (Quote(text, label) for label, text in quotes.items() if text)
        if order.source:
            yield Paragraph(say.source(order.source), say("source"))
        missing = say("leaves_out", what=", ".join(order.cost_missing)) if order.cost_missing else ""
        yield Paragraph(
            self.word("estimated", cost=say.money(order.cost) + missing, hours=say.hours(order.hours)), say("cost")
        )
        if order.parts:
            yield Heading(say("part"))
            rows = [[p.code, p.name or "-", say.number(p.quantity), say.money(p.price)] for p in order.parts]
            yield Table(self.header("parts"), rows, frozenset({2, 3}))
        if order.purchases:
            yield Heading(self.word("purchases"))
            rows = [
                [
                    p.code,
                    self.word("check_stock") if p.quantity is None else say.number(p.quantity),
                    say.money(times(p.quantity, p.price)),
                    say.days(p.lead_days),
                    p.substitute or "-",
                ]
                for p in order.purchases
            ]
            yield Table(self.header("purchases"), rows, frozenset({1, 2, 3}))
        if work := order.work:
            yield Heading(self.word("work"))
            yield Quote(work.description, say.term(work.type))
            yield Paragraph(f"{say.money(work.cost)} · {say.hours(work.hours)}", say("cost"))

    def signed(self, signature: Signature) -> str:
        return f"{signature.by}, {self.time(signature.at)}"

    def time(self, moment: datetime | None) -> str:
        return self.say.moment(moment and moment.astimezone(self.zone))

    def header(self, key: str) -> list[str]:
        return self.word(f"{key}_header").split("|")

    def word(self, key: str, /, **args: Argument) -> str:
        return message(f"orders.{key}", **args).text(self.say.language)

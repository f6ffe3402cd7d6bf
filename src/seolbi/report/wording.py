"""Words, numbers, money and times as the reader's language writes them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Protocol

from seolbi.messages import Argument, Language, message
from seolbi.plant.periods import Period
from seolbi.plant.records import WorkOrder
from seolbi.plant.roster import ALL, Roster
from seolbi.plant.urgency import Urgency


class Placed(Protocol):
    """An entry, or a citation of one."""

    @property
    def file(self) -> str: ...
    @property
    def page(self) -> int | None: ...
    @property
    def section(self) -> str: ...


@dataclass(frozen=True)
class Wording:
    language: Language
    currency: str

    def __call__(self, key: str, /, **args: Argument) -> str:
        return message(f"report.{key}", **args).text(self.language)

    def header(self, key: str) -> list[str]:
        return self(key).split("|")

    def urgency(self, urgency: Urgency) -> str:
        return message(f"urgency.{urgency}").text(self.language)

    def term(self, word: str) -> str:
        """A state, severity or work type; a plant's own word stays as it is."""
        try:
            return message(f"terms.{word}").text(self.language)
        except KeyError:
            return word

    def number(self, value: float | None) -> str:
        return self("unknown") if value is None else f"{value:,.2f}".rstrip("0").rstrip(".")

    def money(self, amount: float | None) -> str:
        if amount is None:
            return self("unknown")
        digits = f"{amount:,.2f}".removesuffix(".00")
        return f"{digits}원" if (self.currency, self.language) == ("KRW", "ko") else f"{digits} {self.currency}"

    def days(self, count: float | None) -> str:
        return self("unknown") if count is None else self("days", count=self.number(count))

    def scope(self, name: str, roster: Roster) -> str:
        """The machines that a tool was asked about."""
        if name == ALL:
            return self("whole_plant")
        return self("line", name=name) if name in roster.lines and len(name) < 3 else name

    def hours(self, count: float | None) -> str:
        return self("unknown") if count is None else self("hours", count=self.number(count))

    def order(self, order: WorkOrder) -> str:
        facts = [self.moment(order.date) if order.date else "", order.id, order.equipment, order.description]
        return " ".join(filter(None, facts)) + (f" ({self.money(order.cost)})" if order.cost is not None else "")

    def moment(self, moment: datetime | None) -> str:
        return f"{moment:%Y-%m-%d %H:%M}".removesuffix(" 00:00") if moment else "-"

    def age(self, seconds: float) -> str:
        unit, size = next((u, s) for u, s in _AGE_UNITS if seconds >= 2 * s or s == 1)
        return self(f"age_{unit}", count=max(int(seconds // size), 0))

    def period(self, period: Period) -> str:
        if period.since is None or period.until is None:
            return self("all_time")
        if "T" in period.name or period.rolling or period.shift:
            return f"{period.since:%Y-%m-%d %H:%M} ~ {period.until:%Y-%m-%d %H:%M} {period.shift}".strip()
        return " ~ ".join(dict.fromkeys(f"{day:%Y-%m-%d}" for day in (period.since, period.until - timedelta(days=1))))

    def source(self, entry: Placed) -> str:
        page = self("page", page=entry.page) if entry.page else ""
        return f"{entry.file}{page} § {entry.section}"

    def some(self, items: Sequence[str], limit: int = 5) -> str:
        listed = ", ".join(items[:limit])
        return self("and_more", items=listed, count=len(items) - limit) if len(items) > limit else listed


_AGE_UNITS = (("days", 86400), ("hours", 3600), ("minutes", 60), ("seconds", 1))

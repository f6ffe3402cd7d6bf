"""Joins machines, manual entries and stock into repairs: what each needs, what it costs, what runs short."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from seolbi.maintenance.evidence import MachineStatus, ManualSearch, PastHours, Problem, Remedy
from seolbi.manuals.library import applies_to
from seolbi.messages import Message, message
from seolbi.plant.codes import code_key
from seolbi.plant.cost import Need, known_sum, names_parts, times
from seolbi.plant.orders import Hold, stock_for
from seolbi.plant.records import Part


@dataclass(frozen=True)
class PartLine:
    need: Need
    part: Part | None  # None: not in the parts table, or not looked up

    @property
    def price(self) -> float | None:
        return self.part.price if self.part else None

    @property
    def amount(self) -> float | None:
        return times(self.need.quantity, self.price)


@dataclass(frozen=True)
class Repair:
    """Of a machine's problem, or of an entry that was asked for with no machine in trouble."""

    status: MachineStatus | None
    problem: Problem | None
    remedy: Remedy | None
    searched: bool  # whether the manuals were asked at all
    lines: tuple[PartLine, ...]
    labor_rate: float | None

    @property
    def is_due(self) -> bool:
        """A code that recurs and is not active now is explained, not costed."""
        return self.problem is None or self.problem.alarm is not None

    @property
    def past_hours(self) -> PastHours | None:
        if self.remedy and self.remedy.hours is not None:
            return None
        source = self.problem or self.remedy
        return source.past_hours if source else None

    @property
    def hours(self) -> float | None:
        if self.past_hours:
            return self.past_hours.median
        return self.remedy.hours if self.remedy else None

    @property
    def labor(self) -> float | None:
        return times(self.hours, self.labor_rate)

    @property
    def cost(self) -> float | None:
        return known_sum([*(line.amount for line in self.lines), self.labor])

    @property
    def subject(self) -> str:
        if self.status and self.problem:
            return f"{self.status.machine.id} {self.problem.code}".strip()
        return self.remedy.entry.section if self.remedy else ""

    def unknown_costs(self) -> list[Message]:
        known = self.remedy and (self.lines or not names_parts(self.remedy.entry.parts))
        unknown = [] if known else [message("report.unknown_parts")]
        unknown += [message("report.unknown_price", code=line.need.code) for line in self.lines if line.amount is None]
        if self.labor is None:
            unknown.append(message("report.unknown_hours" if self.hours is None else "report.unknown_rate"))
        return unknown


@dataclass(frozen=True)
class Demand:
    part: Part
    needed: float
    available: float | None  # the stock, less what approved orders hold for other repairs
    holds: tuple[Hold, ...]

    @property
    def reserved(self) -> float:
        return sum(hold.quantity for hold in self.holds)

    @property
    def short(self) -> float | None:
        if self.available is None:
            return None if self.needed else 0
        return max(self.needed - self.available, 0)


def repair_of(
    status: MachineStatus | None,
    problem: Problem | None,
    remedy: Remedy | None,
    parts: Mapping[str, Part],
    labor_rate: float | None,
    *,
    searched: bool = True,
) -> Repair:
    lines = tuple(PartLine(need, parts.get(need.code)) for need in (remedy.needs if remedy else ()))
    return Repair(status, problem, remedy, searched, lines, labor_rate)


def searches_for(problem: Problem, model: str, searches: Sequence[ManualSearch]) -> list[ManualSearch]:
    """Those for this code that took in this model's manuals."""
    return [
        search
        for search in searches
        if search.query == problem.query and (search.models is None or code_key(model) in map(code_key, search.models))
    ]


def remedy_for(model: str, searches: Iterable[ManualSearch]) -> Remedy | None:
    """The model's own manual comes before a general one, and another model's never counts."""
    fitting = [remedy for search in searches for remedy in search.remedies if applies_to(remedy.entry, model)]
    return min(fitting, key=lambda remedy: not remedy.entry.model, default=None)


def demands(
    repairs: Sequence[Repair], parts: Mapping[str, Part], holds: Mapping[str, tuple[Hold, ...]]
) -> dict[str, Demand]:
    """Needs are summed first: two machines cannot both have the last bearing."""
    needed: defaultdict[str, float] = defaultdict(float)
    for repair in repairs:
        for line in repair.lines:
            needed[line.need.code] += line.need.quantity
    ours = [(repair.status.machine.id, repair.problem.code) for repair in repairs if repair.status and repair.problem]
    return {
        code: Demand(part, needed[code], stock_for(part, holds.get(code, ()), ours), holds.get(code, ()))
        for code, part in parts.items()
    }

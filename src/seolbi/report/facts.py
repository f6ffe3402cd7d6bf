"""The evidence by subject: which codes and figures belong to each machine, part and alarm."""

from collections import defaultdict
from collections.abc import Sequence

from seolbi.maintenance.evidence import AlarmHistory, History, Stock, WorkHistory
from seolbi.plant.codes import CodeBook, code_key, code_shaped, normalise
from seolbi.plant.periods import Period
from seolbi.report.findings import Findings
from seolbi.report.repairs import Repair

_WHOLE = ""  # the subject of totals
_COUNTS = ("count", "stock", "short", "needed", "minimum", "alarms", "orders")


class Facts:
    def __init__(self, found: Findings) -> None:
        self.floor, self.demands = found.floor, found.demands
        self.asked = code_key(found.run.question)
        self.urgencies = {status.machine.id: status.urgency for status in found.machines}
        self.states = {status.machine.id: status.machine.state for status in found.machines}
        self.belongings: defaultdict[str, set[str]] = defaultdict(set)
        self._figures: defaultdict[str, set[tuple[str, float]]] = defaultdict(set)
        self._codes: set[str] = set()
        self._quotations: set[str] = set()
        self._periods = [history.period for history in found.evidence(History)]

        self._add(_WHOLE, money=found.total_cost, count=len(found.machines) or None)
        for stock in found.evidence(Stock):
            self._add(_WHOLE, count=len(stock.parts), minimum=len(stock.parts) if stock.below_minimum else None)
        for status in found.machines:
            id = status.machine.id
            self._add(id, money=found.machine_costs.get(id), percent=status.machine.utilization)
            self._add(id, alarms=len(status.active))
            self.belongings[id] |= set(status.active_codes)
        for code, demand in self.demands.items():
            part = demand.part
            self._add(code, stock=part.stock, minimum=part.min_stock, needed=demand.needed, short=demand.short)
            self._add(code, money=part.price, days=part.lead_days)
        for repair in (*found.repairs, *found.explanations):
            self._add_repair(repair, found)
        for history in found.evidence(History):
            self._add_history(history)

        self.machines = {*self.urgencies, *self.belongings}
        self._codes |= {code for codes in self.belongings.values() for code in codes} - set(self.demands)
        self.books = {
            "machines": CodeBook(self.machines),
            "parts": CodeBook(self.demands),
            "codes": CodeBook(self._codes),
        }
        self.quoted_codes = {code_key(m.codes[0]) for text in self._quotations for m in code_shaped(text)}
        self.quoted_codes -= {code_key(code) for code in self.floor.stockroom.parts}

    def covers(self, period: Period | None) -> bool:
        return period in self._periods

    def without_quotations(self, text: str) -> str:
        """A manual's title or a part's name may be quoted in its own language."""
        names = [*self._quotations, *(demand.part.name for demand in self.demands.values())]
        quoted = {word for name in names for word in name.split()}
        return " ".join(word for word in text.split() if word.strip(".,\"'()") not in quoted)

    def has_number(self, number: float, kind: str | None, machines: Sequence[str], others: Sequence[str]) -> bool:
        """Whether it is a figure of every machine named, or of every part or code named."""
        kinds = _COUNTS if kind == "count" else (kind,)

        def holds(subject: str) -> bool:
            return any(value == number and (kind is None or k in kinds) for k, value in self._figures[subject])

        return any(all(map(holds, subjects)) for subjects in [*filter(None, [machines, others])] or [[_WHOLE]])

    def _add(self, subject: str, **figures: float | None) -> None:
        self._figures[subject] |= {(kind, round(value, 2)) for kind, value in figures.items() if value is not None}

    def _add_repair(self, repair: Repair, found: Findings) -> None:
        entry_codes = repair.remedy.entry.codes if repair.remedy else ()
        codes = [repair.problem.code] if repair.problem else list(entry_codes)
        self._codes.update(codes)
        if repair.remedy:
            self._quotations.add(normalise(repair.remedy.entry.section))
        if repair.status:
            parts = [line.need.code for line in repair.lines]
            substitutes = [other.code for code in parts for other in found.substitutes.get(code, ())]
            self.belongings[repair.status.machine.id] |= {*codes, *parts, *substitutes}
        for subject in (repair.status.machine.id if repair.status else _WHOLE, *codes):
            self._add(subject, money=repair.cost, hours=repair.hours)
            if repair.problem and repair.problem.recurrences:
                self._add(subject, alarms=repair.problem.recurrences, days=found.profile.recurring_days)
        for line in repair.lines:
            self._add(line.need.code, needed=line.need.quantity, money=line.amount)

    def _add_history(self, history: History) -> None:
        self._codes.update(history.by_code)
        counts = dict(history.by_equipment)
        if history.scope in self.floor.roster.machines:
            counts.setdefault(history.scope, 0)
        for subject, count in (*counts.items(), *history.by_code.items(), (_WHOLE, history.total)):
            self._add(subject, **{"alarms" if isinstance(history, AlarmHistory) else "orders": count})
        for id in counts:
            # Counts by code are this machine's only where it is the only one.
            self.belongings[id] |= set(history.by_code) if len(counts) == 1 or len(history.by_code) == 1 else set()
        if isinstance(history, AlarmHistory):
            self._quotations.update(map(normalise, history.meanings.values()))
            for hours in (down.hours, down.mtbf_hours, down.mttr_hours) if (down := history.downtime) else ():
                for subject in (_WHOLE, history.scope):
                    self._add(subject, hours=hours)
        if isinstance(history, WorkHistory):
            for subject in (_WHOLE, *(counts if len(counts) == 1 else ())):
                self._add(subject, money=history.cost)
                for count in history.by_type.values():
                    self._add(subject, orders=count)

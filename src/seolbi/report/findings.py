"""Everything that a run found, sorted out. It depends on the evidence alone, whichever policy gathered it."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, TypeVar

from seolbi.agent.run import Observation, Run
from seolbi.agent.tool import Call
from seolbi.maintenance.evidence import (
    Ambiguous,
    Evidence,
    History,
    MachineStatus,
    ManualSearch,
    Missing,
    Sheet,
    Status,
    Stock,
)
from seolbi.maintenance.floor import Floor
from seolbi.maintenance.question.reading import Reading
from seolbi.manuals.entry import Entry
from seolbi.messages import Message, message
from seolbi.plant.codes import code_key
from seolbi.plant.cost import known_sum
from seolbi.plant.orders import Hold
from seolbi.plant.records import Gauge, Part
from seolbi.plant.urgency import URGENCIES
from seolbi.report.repairs import Demand, Repair, demands, remedy_for, repair_of, searches_for

Outcome = Literal["answered", "clarify", "not_found", "declined", "partial"]
E = TypeVar("E", bound=Evidence)


class Findings:
    def __init__(self, run: Run, reading: Reading, floor: Floor) -> None:
        self.run, self.reading, self.floor, self.profile = run, reading, floor, floor.profile
        # Of a call made twice, the later result stands, unless it is a failure.
        self._latest: dict[str, Observation] = {}
        for seen in (seen for seen in run.observations if seen.refusal != "menu"):
            if seen.status in ("ok", "empty") or seen.call.key not in self._latest:
                self._latest[seen.call.key] = seen

    def evidence(self, kind: type[E]) -> list[E]:
        return [seen.result.data for seen in self._latest.values() if isinstance(seen.result.data, kind)]

    @cached_property
    def machines(self) -> list[MachineStatus]:
        latest = {found.machine.id: found for status in self.evidence(Status) for found in status.machines}
        return sorted(latest.values(), key=lambda found: URGENCIES.index(found.urgency))

    @cached_property
    def gauges(self) -> list[Gauge]:
        """Those that were asked for, and any that is out of its limits."""
        gauges = (gauge for status in self.machines for gauge in status.gauges)
        return [gauge for gauge in gauges if gauge.is_out_of_limits or self.reading.wants_readings]

    @cached_property
    def substitutes(self) -> dict[str, tuple[Part, ...]]:
        return {code: others for stock in self.evidence(Stock) for code, others in stock.substitutes.items()}

    @cached_property
    def looked_up(self) -> dict[str, Part]:
        return {part.code: part for stock in self.evidence(Stock) for part in stock.parts}

    @cached_property
    def parts(self) -> dict[str, Part]:
        return self.looked_up | {other.code: other for others in self.substitutes.values() for other in others}

    @cached_property
    def repairs(self) -> list[Repair]:
        by_query = defaultdict(list)
        for search in self.evidence(ManualSearch):
            by_query[search.query].append(search)
        repairs = []
        for status in self.machines:
            for problem in status.problems:
                searches = searches_for(problem, status.machine.model, by_query[problem.query])
                remedy = remedy_for(status.machine.model, searches)
                rate = self.profile.labor_rate
                repairs.append(repair_of(status, problem, remedy, self.parts, rate, searched=bool(searches)))
        return repairs

    @cached_property
    def lookups(self) -> list[ManualSearch]:
        """The searches that were made for their own sake, not for a machine's problem."""
        followed = {problem.query for status in self.machines for problem in status.problems}
        return [search for search in self.evidence(ManualSearch) if search.query not in followed]

    @cached_property
    def explanations(self) -> list[Repair]:
        """Every model's meaning of a code, and the best entry for words."""
        remedies = {remedy.entry: remedy for search in self.lookups for remedy in search.remedies}
        for repair in self.repairs:
            if repair.remedy:
                remedies.pop(repair.remedy.entry, None)
        return [repair_of(None, None, remedy, self.parts, self.profile.labor_rate) for remedy in remedies.values()]

    @cached_property
    def runners_up(self) -> list[Entry]:
        shown = {repair.remedy.entry for repair in (*self.repairs, *self.explanations) if repair.remedy}
        return list({entry: None for search in self.lookups for entry in search.others if entry not in shown})

    @cached_property
    def costed(self) -> list[Repair]:
        """Active problems; with no machine read, the one entry asked about, but never rival meanings."""
        if self.machines or len(self.explanations) != 1:
            return [repair for repair in self.repairs if repair.is_due]
        return [repair for repair in self.explanations if repair.lines or repair.hours is not None]

    @cached_property
    def demands(self) -> dict[str, Demand]:
        holds: dict[str, tuple[Hold, ...]] = {}
        for stock in self.evidence(Stock):
            holds |= {each.part: tuple(hold for hold in stock.holds if hold.part == each.part) for each in stock.holds}
        return demands(self.costed, self.parts, holds)

    @cached_property
    def machine_costs(self) -> dict[str, float | None]:
        costs = defaultdict(list)
        for repair in self.costed:
            if repair.status:
                costs[repair.status.machine.id].append(repair.cost)
        return {id: known_sum(amounts) for id, amounts in costs.items()}

    @property
    def total_cost(self) -> float | None:
        return known_sum(repair.cost for repair in self.costed)

    @cached_property
    def cost_missing(self) -> list[Message]:
        missing = [
            message("report.about", subject=repair.subject, what=what)
            for repair in self.costed
            for what in repair.unknown_costs()
        ]
        return missing + [
            message("report.about", subject=found.machine.id, what=message("report.unknown_cause"))
            for found in self.machines
            if found.urgency == "urgent" and found.machine.id not in self.machine_costs
        ]

    @cached_property
    def dead_ends(self) -> list[Missing | Ambiguous | ManualSearch]:
        """What the user named and the plant lacks. A policy's wrong turn counts if nothing else came."""
        found_text = any(remedy for search in self.lookups for remedy in search.remedies if not remedy.code)
        empty = [search for search in self.lookups if not search.remedies and (search.uncovered or not found_text)]
        ends: list[Missing | Ambiguous | ManualSearch] = [
            *self.evidence(Missing),
            *self.evidence(Ambiguous),
            *empty,
        ]
        asked = code_key(self.run.question).replace("-", "")
        named = [end for end in ends if code_key(_typed(end)).replace("-", "") in asked]
        # A name may have been found under another; a code that does not exist has no other.
        named = [end for end in named if not self.has_results or any(map(str.isdigit, _typed(end)))]
        return named or ([] if self.has_results else ends)

    @property
    def has_results(self) -> bool:
        return bool(self.explanations) or any(map(self.evidence, (Status, History, Stock, Sheet)))

    @cached_property
    def suggestions(self) -> list[str]:
        offered = (end.candidates if isinstance(end, Ambiguous) else end.suggestions for end in self.dead_ends)
        return list(dict.fromkeys(code for codes in offered for code in codes))

    @cached_property
    def absent_tools(self) -> list[str]:
        """Those that the question calls for, with nothing behind them in this plant."""
        return list(dict.fromkeys(call.tool for call in self.reading.calls if call.tool not in self.run.tools))

    @cached_property
    def failures(self) -> list[Message]:
        run = self.run
        failures = [message(f"report.stopped_{run.stop}", cause=run.failure)] if run.stop else []
        failures += [failure for found in self.evidence(Evidence) for failure in found.failures]
        failures += [
            message("report.call_failed", call=str(seen.call), cause=seen.result.brief)
            for seen in self._latest.values()
            if seen.status == "error" and not seen.refusal and seen.result.data is None
        ]
        return _unique(failures)

    @cached_property
    def unfollowed(self) -> list[Call]:
        """The leads whose evidence is missing; a wider call may have brought another's."""
        wanted = {repair.problem.query for repair in self.repairs if repair.problem and not repair.searched}
        repairs = (*self.repairs, *self.explanations)
        wanted |= {line.need.code for repair in repairs for line in repair.lines if line.part is None}
        return [lead for lead in self.run.open_leads() if not wanted.isdisjoint(lead.args.values())]

    @cached_property
    def unchecked(self) -> list[Message]:
        return _unique(
            [*self.failures, *self._gaps(), *(c for found in self.evidence(Evidence) for c in found.caveats)]
        )

    def _gaps(self) -> Iterator[Message]:
        if self.run.rescued:
            yield message("report.rescued" if self.run.stop else "report.rescued_short")
        if any(exchange.prompt_cut for exchange in self.run.exchanges):
            yield message("report.prompt_cut")
        unmade = [seen.call for seen in self._latest.values() if seen.status == "blocked"] + self.unfollowed
        if calls := list(dict.fromkeys(map(str, unmade))):
            yield message("report.calls_not_made", calls=", ".join(calls[:10]) + (" …" if len(calls) > 10 else ""))
        for found in self.machines:
            if found.urgency == "unknown":
                yield message("report.about", subject=found.machine.id, what=found.reason)
        if self.has_results:
            yield from (message(f"report.no_{tool}") for tool in self.absent_tools)

    @cached_property
    def outcome(self) -> Outcome:
        ending = self.run.conclusion.ending if self.run.conclusion else None
        if self.failures or self.unfollowed:
            return "partial"
        if any(isinstance(end, Ambiguous) or getattr(end, "what", "") == "period" for end in self.dead_ends):
            return "clarify"
        if self.dead_ends:
            return "not_found"
        if self.has_results:
            return "answered"
        if self.absent_tools:
            return "not_found"
        return "declined" if ending == "decline" else "clarify" if ending == "clarify" else "partial"


def _typed(end: Missing | Ambiguous | ManualSearch) -> str:
    return end.query if isinstance(end, ManualSearch) else end.typed


def _unique(messages: list[Message]) -> list[Message]:
    return list({repr(each): each for each in messages}.values())

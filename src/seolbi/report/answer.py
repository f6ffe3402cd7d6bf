"""The answer that programs get. Its JSON is a contract: keys are added, never renamed or dropped."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Literal

from seolbi.agent.run import Run
from seolbi.maintenance.evidence import AlarmHistory, History, WorkHistory
from seolbi.messages import Language
from seolbi.plant.orders import Place, Plan, PlannedPart
from seolbi.plant.urgency import Urgency
from seolbi.report.compose import Provenance, compose
from seolbi.report.document import Block
from seolbi.report.findings import Findings, Outcome
from seolbi.report.markdown import as_markdown
from seolbi.report.summary import checked_summary
from seolbi.report.wording import Wording


@dataclass(frozen=True)
class EquipmentRow:
    id: str
    urgency: Urgency
    reason: str
    alarms: list[str]
    cost: float | None


@dataclass(frozen=True)
class ReadingRow:
    equipment: str
    name: str
    value: float | None
    unit: str
    low: float | None
    high: float | None
    out_of_limits: bool


@dataclass(frozen=True)
class PartRow:
    code: str
    needed: float | None
    stock: float | None
    short: float | None
    lead_days: float | None
    name: str
    price: float | None
    min_stock: float | None
    location: str
    reserved: float | None = 0  # by approved work orders


@dataclass(frozen=True)
class Citation:
    file: str
    page: int | None
    section: str
    quote: str


@dataclass(frozen=True)
class Tally:
    of: Literal["alarms", "work_orders"]
    since: str | None
    until: str | None
    total: int
    by_code: dict[str, int]
    by_equipment: dict[str, int]
    by_line: dict[str, int]


@dataclass(frozen=True)
class WorkTally(Tally):
    by_type: dict[str, int]
    cost: float | None


@dataclass(frozen=True)
class AlarmTally(Tally):
    by_severity: dict[str, int]


@dataclass(frozen=True)
class DowntimeTally(AlarmTally):
    downtime_hours: float
    stops: int
    mtbf_hours: float | None
    mttr_hours: float | None
    lost_production: float | None
    downtime_by_equipment: dict[str, float]


@dataclass(frozen=True)
class CallRow:
    tool: str
    args: Mapping[str, Any]
    status: Literal["ok", "empty", "error", "blocked"]
    cached: bool


@dataclass(frozen=True)
class UsageRow:
    model_requests: int
    input_tokens: int | None
    output_tokens: int | None
    source_reads: int
    seconds: float


@dataclass(frozen=True)
class AnswerData:
    """What the JSON holds."""

    question: str
    language: Language
    outcome: Outcome
    text: str
    equipment: list[EquipmentRow]
    parts: list[PartRow]
    total_cost: float | None
    cost_missing: list[str]
    citations: list[Citation]
    tallies: list[WorkTally | DowntimeTally | AlarmTally]
    suggestions: list[str]
    calls: list[CallRow]
    usage: UsageRow
    policy: str
    summary: str | None  # the model's own, where it passed the check
    readings: list[ReadingRow] = field(default_factory=list, kw_only=True)  # those that the report shows
    repairs: list[Plan] = field(default_factory=list, kw_only=True)  # what a work order can be drafted from

    def to_json(self) -> str:
        """One line, with Hangul unescaped."""
        return json_of(self)


def json_of(answer: AnswerData, **more: object) -> str:
    shown = {each.name: getattr(answer, each.name) for each in fields(AnswerData)}
    return json.dumps(shown | more, ensure_ascii=False, default=vars)


@dataclass(frozen=True)
class Report(AnswerData):
    blocks: Sequence[Block] = field(repr=False, compare=False)  # for the other formats


@dataclass(frozen=True)
class Answer(Report):
    run: Run = field(repr=False, compare=False)  # for the conversation's next question
    summary_rejection: str = field(repr=False, compare=False)


def answer_from(found: Findings, provenance: Provenance, language: Language) -> Answer:
    run, usage = found.run, found.run.usage
    summary = checked_summary(found, language)
    blocks = compose(found, summary.text, provenance, Wording(language, found.profile.currency))
    return Answer(
        question=run.question,
        language=language,
        outcome=found.outcome,
        text=as_markdown(blocks),
        equipment=[
            EquipmentRow(
                status.machine.id,
                status.urgency,
                status.reason.text(language),
                status.active_codes,
                _plain(found.machine_costs.get(status.machine.id)),
            )
            for status in found.machines
        ],
        parts=[
            PartRow(
                code,
                _plain(demand.needed),
                _plain(demand.part.stock),
                _plain(demand.short),
                _plain(demand.part.lead_days),
                demand.part.name,
                _plain(demand.part.price),
                _plain(demand.part.min_stock),
                demand.part.location,
                _plain(demand.reserved),
            )
            for code, demand in found.demands.items()
        ],
        total_cost=_plain(found.total_cost),
        cost_missing=[each.text(language) for each in found.cost_missing],
        citations=_citations(found),
        tallies=[_tally(history) for history in found.evidence(History)],
        suggestions=found.suggestions,
        calls=[CallRow(seen.call.tool, seen.call.args, seen.status, seen.cached) for seen in run.observations],
        usage=UsageRow(
            usage.requests, usage.input_tokens, usage.output_tokens, run.source_reads, round(run.seconds, 3)
        ),
        policy=provenance.policy,
        summary=summary.text,
        summary_rejection=summary.rejection,
        blocks=blocks,
        run=run,
        readings=[ReadingRow(**asdict(gauge), out_of_limits=gauge.is_out_of_limits) for gauge in found.gauges],
        repairs=list(_plans(found, language)),
    )


def _plans(found: Findings, language: Language) -> Iterator[Plan]:
    for repair in found.repairs:
        if repair.status and repair.problem:
            entry, lockout = (repair.remedy.entry, repair.remedy.lockout) if repair.remedy else (None, None)
            parts = ((line.need, line.part.name if line.part else "", line.price) for line in repair.lines)
            yield Plan(
                equipment=repair.status.machine.id,
                alarm_code=repair.problem.code,
                problem=repair.problem.message,
                cause=entry.cause if entry else "",
                steps=entry.remedy or entry.text if entry else "",
                parts=tuple(
                    PlannedPart(n.code, name, _plain(n.quantity) or 0, _plain(price)) for n, name, price in parts
                ),
                hours=_plain(repair.hours),
                cost=_plain(repair.cost),
                cost_missing=tuple(each.text(language) for each in repair.unknown_costs()),
                source=Place(entry.file, entry.page, entry.section) if entry else None,
                lockout=Place(lockout.file, lockout.page, lockout.section) if lockout else None,
            )


def _citations(found: Findings) -> list[Citation]:
    best = [repair.remedy for repair in (*found.explanations, *found.repairs) if repair.remedy]
    entries = dict.fromkeys([*(r.entry for r in best), *found.runners_up, *(r.lockout for r in best if r.lockout)])
    return [Citation(entry.file, entry.page, entry.section, entry.text or entry.section) for entry in entries]


def _tally(history: History) -> WorkTally | AlarmTally:
    since, until = (bound.isoformat() if bound else None for bound in (history.period.since, history.period.until))
    counts = (since, until, history.total, dict(history.by_code), dict(history.by_equipment), dict(history.by_line))
    if isinstance(history, WorkHistory):
        return WorkTally("work_orders", *counts, dict(history.by_type), _plain(history.cost))
    assert isinstance(history, AlarmHistory)
    by_severity = dict(history.by_severity)
    if down := history.downtime:
        mtbf, mttr = (hours and round(hours, 2) for hours in (down.mtbf_hours, down.mttr_hours))
        each = {id: round(hours, 2) for id, hours in down.by_equipment.items()}
        return DowntimeTally(
            "alarms",
            *counts,
            by_severity,
            round(down.hours, 2),
            down.stops,
            mtbf,
            mttr,
            _plain(down.lost_production),
            each,
        )
    return AlarmTally("alarms", *counts, by_severity)


def _plain(number: float | None) -> float | None:
    """2, not 2.0."""
    return int(number) if number is not None and number == int(number) else number

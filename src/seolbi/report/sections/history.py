"""Counts of alarms and work orders over a period."""

from collections.abc import Iterator, Mapping
from itertools import accumulate

from seolbi.maintenance.evidence import AlarmHistory, History, WorkHistory
from seolbi.plant.downtime import Downtime
from seolbi.report.document import Block, Heading, Paragraph, Pareto, Table
from seolbi.report.findings import Findings
from seolbi.report.wording import Wording

_MOST_ROWS = 10


def sentences(found: Findings, say: Wording) -> Iterator[str]:
    for history in found.evidence(History):
        if isinstance(history, AlarmHistory) and history.downtime:
            yield from _downtime_sentences(history, history.downtime, found, say)
            continue
        yield say(
            "tally", subject=_subject(history, found, say), period=say.period(history.period), count=history.total
        )
        if len(history.by_line) > 1 and "line" in found.reading.mentions.cues:
            yield say("top_line", **_leaders(history.by_line, {}, say))
        if len(history.by_equipment) > 1:
            yield say("top_machine", **_leaders(history.by_equipment, history.names, say))
        if isinstance(history, AlarmHistory) and len(history.by_code) > 1:
            yield say("top_code", **_leaders(history.by_code, history.meanings, say))
        if isinstance(history, WorkHistory) and history.total:
            if history.by_type:
                yield ", ".join(f"{say.term(type)} {count:,}" for type, count in history.by_type.items()) + "."
            if history.filters or "last_fix" in found.reading.mentions.cues:
                yield say("last_work", order=say.order(history.latest[0]))
            key = "spent_in_part" if history.unpriced and history.cost is not None else "spent"
            yield say(key, cost=say.money(history.cost), unpriced=history.unpriced)


def blocks(found: Findings, say: Wording) -> Iterator[Block]:
    histories = []
    for history in found.evidence(History):
        if isinstance(history, AlarmHistory) and history.downtime:
            rows = [
                [id, found.floor.roster.machines[id].name, say.hours(h)]
                for id, h in history.downtime.by_equipment.items()
            ]
            yield from [Table(say.header("downtime_header"), rows[:_MOST_ROWS], frozenset({2}))] * (len(rows) > 1)
            yield Paragraph(say("downtime_defined"))
        elif history.total:
            histories.append(history)
    for history in histories:
        if len(histories) > 1 or found.machines:
            yield Heading(f"{_subject(history, found, say)}, {say.period(history.period)}")
        severities = history.by_severity if isinstance(history, AlarmHistory) else {}
        shares = {"by_line": history.by_line, "by_severity": {say.term(key): n for key, n in severities.items()}}
        for label, counts in shares.items():
            if len(counts) > 1:
                yield Paragraph(say.some([f"{key}: {n:,}" for key, n in counts.items()], _MOST_ROWS), say(label))
        if len(history.by_equipment) > 1:
            yield _ranking(say.header("by_machine_header"), history.by_equipment, history.names, say)
        if isinstance(history, AlarmHistory):
            yield from _alarms(history, say)
        elif isinstance(history, WorkHistory):
            yield from _work_orders(history, say)


def _downtime_sentences(history: History, down: Downtime, found: Findings, say: Wording) -> Iterator[str]:
    scope = " ".join([say.scope(history.scope, found.floor.roster), *history.filters])
    figures = {"hours": down.hours, "mtbf": down.mtbf_hours, "mttr": down.mttr_hours}
    yield say(
        "downtime",
        scope=scope,
        stops=down.stops,
        period=say.period(history.period),
        **{k: say.hours(v) for k, v in figures.items()},
    )
    if len(down.by_equipment) > 1:
        machine, hours = next(iter(down.by_equipment.items()))
        yield say("longest_down", machine=machine, hours=say.hours(hours))
    if down.lost_production is not None:
        yield say("lost", cost=say.money(round(down.lost_production)))
        yield from [say("lost_unpriced", machines=say.some(down.unpriced))] * bool(down.unpriced)


def _alarms(history: AlarmHistory, say: Wording) -> Iterator[Block]:
    if len(history.by_code) > 1:
        yield Pareto(say("pareto"), list(history.by_code.items())[:_MOST_ROWS], history.total)
    if history.by_code:
        yield _ranking(say.header("by_code_header"), history.by_code, history.meanings, say)
    yield Heading(say("latest", count=len(history.latest)), 3)
    rows = [
        [
            say.moment(a.raised_at),
            a.equipment,
            a.code,
            a.message or "-",
            say.term(a.severity or "-"),
            say.moment(a.cleared_at),
        ]
        for a in history.latest
    ]
    yield Table(say.header("alarm_header"), rows)


def _work_orders(history: WorkHistory, say: Wording) -> Iterator[Block]:
    yield Heading(say("latest", count=len(history.latest)), 3)
    rows = [
        [
            say.moment(o.date),
            o.id or "-",
            o.equipment,
            say.term(o.type or "-"),
            o.description or "-",
            say.money(o.cost),
        ]
        for o in history.latest
    ]
    yield Table(say.header("work_header"), rows, frozenset({5}))


def _subject(history: History, found: Findings, say: Wording) -> str:
    noun = say("alarms" if isinstance(history, AlarmHistory) else "work_orders")
    return " ".join([say.scope(history.scope, found.floor.roster), *map(say.term, history.filters), noun])


def _leaders(counts: Mapping[str, int], names: Mapping[str, str], say: Wording) -> dict[str, str]:
    most = max(counts.values())
    tied = [f"{key} ({names[key]})" if names.get(key) else key for key, count in counts.items() if count == most]
    return {"names": say.some(tied, 3), "count": say("each", count=most) if len(tied) > 1 else f"{most:,}"}


def _ranking(header: list[str], counts: Mapping[str, int], names: Mapping[str, str], say: Wording) -> Table:
    ranked = list(counts.items())
    shares = [
        f"{running / sum(counts.values()):.0%}" for running in accumulate(count for _, count in ranked[:_MOST_ROWS])
    ]
    rows = [[key, names.get(key) or "-", f"{n:,}", share] for (key, n), share in zip(ranked, shares, strict=False)]
    if rest := ranked[_MOST_ROWS:]:
        rows.append(["…", say("others", count=len(rest)), f"{sum(count for _, count in rest):,}", "100%"])
    return Table(header, rows, frozenset({2, 3}))

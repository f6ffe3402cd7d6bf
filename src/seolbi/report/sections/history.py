"""Counts of alarms and work orders over a period."""

from collections.abc import Iterator, Mapping

from seolbi.maintenance.evidence import AlarmHistory, History, WorkHistory
from seolbi.plant.roster import ALL
from seolbi.report.document import Block, Heading, Table
from seolbi.report.findings import Findings
from seolbi.report.wording import Wording

_MOST_ROWS = 10


def sentences(found: Findings, say: Wording) -> Iterator[str]:
    for history in found.evidence(History):
        yield say("tally", subject=_subject(history, say), period=say.period(history.period), count=history.total)
        if len(history.by_equipment) > 1:
            yield say("top_machine", **_leaders(history.by_equipment, history.names, say))
        if isinstance(history, AlarmHistory) and len(history.by_code) > 1:
            yield say("top_code", **_leaders(history.by_code, history.meanings, say))
        if isinstance(history, WorkHistory) and history.total:
            if history.by_type:
                yield (", ".join(f"{say.term(type)} {count:,}" for type, count in history.by_type.items()) + ".")
            key = "spent_in_part" if history.unpriced and history.cost is not None else "spent"
            yield say(key, cost=say.money(history.cost), unpriced=history.unpriced)


def blocks(found: Findings, say: Wording) -> Iterator[Block]:
    histories = [history for history in found.evidence(History) if history.total]
    for history in histories:
        if len(histories) > 1 or found.machines:
            yield Heading(f"{_subject(history, say)}, {say.period(history.period)}")
        if len(history.by_equipment) > 1:
            yield _ranking(say.header("by_machine_header"), history.by_equipment, history.names, say)
        if isinstance(history, AlarmHistory):
            yield from _alarms(history, say)
        elif isinstance(history, WorkHistory):
            yield from _work_orders(history, say)


def _alarms(history: AlarmHistory, say: Wording) -> Iterator[Block]:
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


def _subject(history: History, say: Wording) -> str:
    scope = say("whole_plant") if history.scope == ALL else history.scope
    noun = say("alarms" if isinstance(history, AlarmHistory) else "work_orders")
    return " ".join([scope, *map(say.term, history.filters), noun])


def _leaders(counts: Mapping[str, int], names: Mapping[str, str], say: Wording) -> dict[str, str | int]:
    most = max(counts.values())
    tied = [f"{key} ({names[key]})" if names.get(key) else key for key, count in counts.items() if count == most]
    return {"names": say.some(tied, 3), "count": most}


def _ranking(header: list[str], counts: Mapping[str, int], names: Mapping[str, str], say: Wording) -> Table:
    ranked = list(counts.items())
    rows = [[key, names.get(key) or "-", f"{count:,}"] for key, count in ranked[:_MOST_ROWS]]
    if rest := ranked[_MOST_ROWS:]:
        rows.append(["…", say("others", count=len(rest)), f"{sum(count for _, count in rest):,}"])
    return Table(header, rows, frozenset({2}))

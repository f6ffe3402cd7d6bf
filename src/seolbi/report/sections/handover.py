"""A shift's handover: what is new, still open, recurring, cleared, and waiting for parts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime

from seolbi.maintenance.evidence import AlarmHistory
from seolbi.plant.records import Alarm
from seolbi.report.document import Block, Bullets, Heading, Paragraph
from seolbi.report.findings import Findings
from seolbi.report.wording import Wording

_MOST_LINES = 30


def sentences(found: Findings, say: Wording) -> Iterator[str]:
    for log in found.evidence(AlarmHistory):
        yield say("handover_tally", period=say.period(log.period), raised=log.total, cleared=len(log.cleared))


def blocks(found: Findings, say: Wording) -> Iterator[Block]:
    if not found.machines:
        return
    logs = found.evidence(AlarmHistory)
    began = min((log.period.since for log in logs if log.period.since), default=None)
    problems = [(status, problem) for status in found.machines for problem in status.problems]
    active = [problem.alarm for _, problem in problems if problem.alarm]
    new = [alarm for alarm in active if began and alarm.raised_at and alarm.raised_at >= began]
    lists: dict[str, Sequence[str] | None] = {
        "new": [_standing(alarm, say) for alarm in new] if logs else None,
        "open": [
            *(_standing(alarm, say) for alarm in active if alarm not in new),
            *(
                say("about", subject=status.machine.id, what=status.reason)
                for status in found.machines
                if status.urgency != "normal"
                and status.reason.key != "urgency.recurring"
                and not any(problem.alarm for problem in status.problems)
            ),
        ],
        "recurring": [
            f"{status.machine.id} {problem.code} {problem.message}: "
            + say("recurrences", days=found.profile.recurring_days, count=problem.recurrences)
            for status, problem in problems
            if problem.recurrences
        ],
        "cleared": list(_cleared([alarm for log in logs for alarm in log.cleared], say)) if logs else None,
        "waiting": list(_waiting(found, say)),
    }
    for name, lines in lists.items():
        yield Heading(say(f"handover_{name}"))
        if not lines:
            is_unread = lines is None or (name == "waiting" and any(r.lines for r in found.costed) and not found.parts)
            yield Paragraph(say("handover_unread" if is_unread else "handover_none"))
        else:
            more = [say("rows_left_out", count=len(lines) - _MOST_LINES)] if len(lines) > _MOST_LINES else []
            yield Bullets([*lines[:_MOST_LINES], *more])


def _named(alarm: Alarm) -> str:
    return " ".join(filter(None, [alarm.equipment, alarm.code, alarm.message]))


def _standing(alarm: Alarm, say: Wording) -> str:
    return (
        say("handover_since", alarm=_named(alarm), since=say.moment(alarm.raised_at))
        if alarm.raised_at
        else _named(alarm)
    )


def _cleared(alarms: Sequence[Alarm], say: Wording) -> Iterator[str]:
    times: dict[str, list[datetime]] = defaultdict(list)
    for alarm in alarms:
        times[_named(alarm)] += [alarm.cleared_at] if alarm.cleared_at else []
    return (say("handover_times", alarm=name, count=len(at), at=say.moment(max(at))) for name, at in times.items())


def _waiting(found: Findings, say: Wording) -> Iterator[str]:
    for code, demand in found.demands.items():
        if demand.short:
            repairs = [
                repair.subject for repair in found.costed if any(line.need.code == code for line in repair.lines)
            ]
            short = say("short", code=code, count=say.number(demand.short), lead=say.days(demand.part.lead_days))
            yield say("about", subject=say.some(repairs), what=short)

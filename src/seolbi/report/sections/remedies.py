"""Each problem or entry: cause and steps in the manual's words, its parts, and the cost's arithmetic."""

from collections.abc import Iterator

from seolbi.maintenance.evidence import MachineStatus
from seolbi.maintenance.tools.shared import MANUAL
from seolbi.manuals.entry import Entry
from seolbi.report.document import Block, Bullets, Heading, Paragraph, Quote
from seolbi.report.findings import Findings
from seolbi.report.repairs import Repair
from seolbi.report.sections.parts import availability
from seolbi.report.wording import Wording

_LONGEST_QUOTE = 4000


def sentences(found: Findings, say: Wording) -> Iterator[str]:
    if entries := [repair.remedy.entry for repair in found.explanations if repair.remedy]:
        yield say("manual_says", entries=say.some([_title(entry) for entry in entries]))
    if found.total_cost is not None:
        key = "total_so_far" if found.cost_missing else "total" if found.machines else "total_of_entry"
        yield say(key, cost=say.money(found.total_cost))
    elif found.cost_missing:
        yield say("total_unknown")
    for demand in [demand for demand in found.demands.values() if demand.short][:3]:
        part = demand.part
        yield say("short", code=part.code, count=say.number(demand.short), lead=say.days(part.lead_days))


def blocks(found: Findings, say: Wording) -> Iterator[Block]:
    quoted: dict[Entry, str] = {}
    for repair in (*found.repairs, *found.explanations):
        yield Heading(_heading(repair, say))
        if repair.problem and repair.problem.alarm and repair.problem.alarm.raised_at:
            yield Paragraph(say.moment(repair.problem.alarm.raised_at), say("raised"))
        if repair.problem and repair.problem.recurrences:
            count, days = repair.problem.recurrences, found.profile.recurring_days
            yield Paragraph(say("recurrences", count=count, days=days), say("recurring"))
        if repair.remedy and repair.remedy.lockout:
            yield Paragraph(say("lock_out_first", source=say.source(repair.remedy.lockout)), say("safety"))
        if repair.remedy and repair.remedy.entry in quoted:
            yield Paragraph(say("as_above", subject=quoted[repair.remedy.entry]), say("steps"))
        elif repair.remedy:
            quoted[repair.remedy.entry] = repair.subject
            yield from _quotes(repair.remedy.entry, say)
        else:
            yield Paragraph(_why_no_entry(repair, found, say), say("steps"))
        for line in repair.lines:
            yield Paragraph(availability(line, found, say), say("part"))
        if repair.is_due and (repair.problem or repair.lines or repair.hours is not None):
            yield Paragraph(_arithmetic(repair, say), say("cost"))
        if repair.problem and repair.problem.last_fix:
            yield Paragraph(say.order(repair.problem.last_fix), say("last_fix"))
        if repair.status and repair.problem is repair.status.problems[0]:
            yield from _lost_production(repair.status, say)
    if found.runners_up:
        yield Heading(say("see_also"))
        yield Bullets([say.source(entry) for entry in found.runners_up])
    if any(repair.lines for repair in (*found.costed, *found.explanations)):
        yield Paragraph(say("assumes_replaced"))


def _lost_production(status: MachineStatus, say: Wording) -> Iterator[Block]:
    if status.down and status.down.lost_production is not None:
        rate, cost = say.money(status.machine.downtime_cost), say.money(round(status.down.lost_production))
        yield Paragraph(say("lost_so_far", hours=say.hours(status.down.hours), rate=rate, cost=cost), say("lost_label"))


def _title(entry: Entry) -> str:
    return f"{entry.section} ({entry.model})" if entry.model else entry.section


def _heading(repair: Repair, say: Wording) -> str:
    if repair.status and repair.problem:
        return f"{say.urgency(repair.status.urgency)} · {repair.subject} {repair.problem.message}"
    return _title(repair.remedy.entry) if repair.remedy else ""


def _quotes(entry: Entry, say: Wording) -> Iterator[Block]:
    marked = {"cause": entry.cause, "steps": entry.remedy}
    for label, text in (marked if entry.remedy and entry.kind == "alarm" else {"manual": entry.text}).items():
        if len(text) > _LONGEST_QUOTE:
            text = text[:_LONGEST_QUOTE].rsplit("\n", 1)[0] + "\n" + say("quote_goes_on")
        if text:
            yield Quote(text, say(label))
    yield Paragraph(say.source(entry), say("source"))


def _why_no_entry(repair: Repair, found: Findings, say: Wording) -> str:
    if MANUAL not in found.run.tools:
        return say(f"no_{MANUAL}")
    return say("not_covered" if repair.searched or not (repair.problem and repair.problem.code) else "not_searched")


def _arithmetic(repair: Repair, say: Wording) -> str:
    terms = [f"{line.need.code} {say.number(line.need.quantity)} × {say.money(line.price)}" for line in repair.lines]
    if repair.hours is not None:
        terms.append(say("labor", hours=say.number(repair.hours), rate=say.money(repair.labor_rate)))
    text = f"{' + '.join(terms)} = {say.money(repair.cost)}" if terms else say("unknown")
    if repair.past_hours:
        text += say("hours_from_history", count=repair.past_hours.orders)
    if unknown := repair.unknown_costs():
        text += say("leaves_out", what=", ".join(each.text(say.language) for each in unknown))
    return text

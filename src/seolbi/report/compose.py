"""Puts a report together: the answer first, then the details, what was not checked, and how it was made."""

from dataclasses import dataclass
from datetime import UTC, datetime

from seolbi.maintenance.evidence import Status
from seolbi.report.document import Block, Bullets, Footnote, Heading, Paragraph
from seolbi.report.findings import Findings
from seolbi.report.sections import (
    dead_ends,
    handover,
    history,
    machines,
    open_orders,
    parts,
    readings,
    remedies,
    sheets,
    unread_words,
)
from seolbi.report.wording import Wording

_MOST_NOTES = 20


@dataclass(frozen=True)
class Provenance:
    policy: str
    is_sample: bool
    oldest_file: datetime | None


def compose(found: Findings, summary: str | None, provenance: Provenance, say: Wording) -> list[Block]:
    opening = []
    if found.outcome == "partial" and found.has_results:
        opening.append(
            say("taken_over" if found.run.rescued and len(found.failures) == 1 and found.run.stop else "partial")
        )
    past = handover if found.reading.is_handover else history
    logs = (open_orders, past) if found.reading.wants_the_past else (open_orders,)
    for section in (dead_ends, machines, readings, remedies, *logs, parts, sheets, unread_words):
        opening += section.sentences(found, say)
    blocks: list[Block] = [Paragraph(summary, say("summary"))] if summary else []
    blocks.append(Paragraph(" ".join(opening)))
    present = (machines, readings, remedies)
    details = (*logs, *present) if found.reading.is_handover else (*present, *logs)
    for section in (*details, parts, sheets):
        blocks += section.blocks(found, say)
    if notes := [note.text(say.language) for note in found.unchecked]:
        left_out = [say("rows_left_out", count=len(notes) - _MOST_NOTES)] if len(notes) > _MOST_NOTES else []
        blocks += [Heading(say("unchecked")), Bullets(notes[:_MOST_NOTES] + left_out)]
    return [*blocks, Footnote(_footer(found, provenance, say))]


def _understood(found: Findings, say: Wording) -> str:
    """The machines and models that the question was taken to mean. A tally states its own period and filters."""
    scopes = [say.scope(status.scope, found.floor.roster) for status in found.evidence(Status)]
    return say.some([*scopes, *(model for search in found.lookups for model in search.models or () if model)])


def _footer(found: Findings, provenance: Provenance, say: Wording) -> str:
    run, usage = found.run, found.run.usage
    facts = [provenance.policy + " + playbook" * run.rescued, say("calls", count=len(run.observations))]
    if understood := _understood(found, say):
        facts.insert(0, say("understood", what=understood))
    if usage.requests:
        facts.append(say("requests", count=usage.requests))
    facts += [say("tokens", count=say.number(usage.tokens)), say("seconds", seconds=f"{run.seconds:.2f}")]
    if found.profile.now:
        facts.append(say("snapshot", moment=f"{found.profile.clock():%Y-%m-%d %H:%M}"))
    elif provenance.oldest_file:
        facts.append(say("file_age", age=say.age((datetime.now(UTC) - provenance.oldest_file).total_seconds())))
    if ages := [seen.age for seen in run.observations if seen.age is not None]:
        facts.append(say("cached", count=len(ages), age=say.age(max(ages))))
    if provenance.is_sample:
        facts.append(say("sample"))
    return " · ".join(facts)

"""A plant's tools, called one at a time, by somebody else's agent."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from seolbi.agent import Agent, Call, Decision, Observation, Run, Tool
from seolbi.agent.model.transcript import shown
from seolbi.app.answerer import Answerer
from seolbi.maintenance.evidence import Evidence, ManualSearch, Status
from seolbi.report.wording import Wording

_LONGEST_QUOTE, _MOST_NOTES = 1500, 5


@dataclass(frozen=True)
class _OneCall:
    call: Call
    name: str = "caller"

    async def decide(self, run: Run) -> Decision:
        return Decision(() if run.steps else (self.call,))


async def offered_tools(answerer: Answerer) -> list[Tool]:
    return (await answerer.refreshed())[1].available()


async def call_directly(answerer: Answerer, call: Call) -> tuple[str, bool]:
    """The result as a model reads it, and whether it failed."""
    switches = replace(answerer.switches, menu=False, lookahead=False)
    run = await Agent(await offered_tools(answerer), _OneCall(call), switches=switches, cache=answerer.cache).run("")
    [seen] = run.observations
    lines = [shown(seen, replace(switches, menu=True)), *_what_a_report_would_add(seen)]  # with its leads
    lines += ["note: this is the fictional sample plant"] * answerer.site.is_sample
    return "\n".join(lines), seen.status in ("error", "blocked")


def _what_a_report_would_add(seen: Observation) -> Iterator[str]:
    """Seolbi's own model is spared these, since code writes its report. This caller has no other way to them."""
    found, say = seen.result.data, Wording("en", "")
    for remedy in found.remedies if isinstance(found, ManualSearch) else ():
        text = remedy.entry.text
        yield f"source: {say.source(remedy.entry)}\n{text[:_LONGEST_QUOTE]}{' …' * (len(text) > _LONGEST_QUOTE)}"
        if remedy.lockout:
            yield say("lock_out_first", source=say.source(remedy.lockout))
    notes = []
    if isinstance(found, Evidence) and seen.status != "error":
        notes += [note.text("en") for note in (*found.failures, *found.caveats)]
    if isinstance(found, Status):
        notes += [
            f"{each.machine.id}: {each.reason.text('en')}" for each in found.machines if each.urgency == "unknown"
        ]
    yield from (f"not checked: {note}" for note in notes[:_MOST_NOTES])

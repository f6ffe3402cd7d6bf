"""The record of one question: what was decided, called and seen. Reports and policies read nothing else."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, Protocol

from seolbi.agent.exchange import Exchange, Usage
from seolbi.agent.switches import Switches
from seolbi.agent.tool import Call, Result, Tool

Ending = Literal["answer", "clarify", "decline"]
Stop = Literal["guard", "steps", "calls", "tokens", "time", "policy_failed"]
Decider = Literal["policy", "lookahead", "fallback"]


@dataclass(frozen=True)
class Decision:
    """Calls to make, or, with none, how the run ends."""

    calls: tuple[Call, ...] = ()
    text: str = ""  # a thought beside calls, else the policy's last words
    ending: Ending = "answer"


@dataclass(frozen=True)
class Observation:
    call: Call  # canonical, unless it was invalid
    result: Result
    # Why the call did not run: it was invalid or not on the menu, or the run stopped.
    refusal: Literal["invalid", "menu"] | Stop | None = None
    age: float | None = None  # seconds since the source was read, if the cache answered
    started: float = field(default_factory=time.time)
    seconds: float = 0

    @property
    def status(self) -> Literal["ok", "empty", "error", "blocked"]:
        return "blocked" if self.refusal not in (None, "invalid") else self.result.status

    @property
    def cached(self) -> bool:
        return self.age is not None


@dataclass
class Step:
    decision: Decision
    by: Decider = "policy"
    observations: list[Observation] = field(default_factory=list)


@dataclass(eq=False)
class Run:
    question: str
    tools: Mapping[str, Tool]
    switches: Switches = field(default_factory=Switches)
    history: tuple["Run", ...] = ()  # the conversation so far, oldest first
    note: str = ""  # what code recognised in the question; a model is shown it under `menu`
    steps: list[Step] = field(default_factory=list)
    exchanges: list[Exchange] = field(default_factory=list)  # a model policy adds its requests
    stop: Stop | None = None  # what cut the run short
    failure: str = ""  # why the policy failed
    started: float = field(default_factory=time.time)
    seconds: float = 0

    @property
    def observations(self) -> list[Observation]:
        return [observation for step in self.steps for observation in step.observations]

    @property
    def conclusion(self) -> Decision | None:
        """The decision with which the policy, or else its fallback, ended the run."""
        return next((step.decision for step in self.steps if not step.decision.calls), None)

    @property
    def rescued(self) -> bool:
        """Whether the fallback had calls to add."""
        return any(step.by == "fallback" and step.observations for step in self.steps)

    @property
    def usage(self) -> Usage:
        return sum((exchange.usage for exchange in self.exchanges), Usage())

    @property
    def source_reads(self) -> int:
        return sum(not seen.refusal and not seen.cached for seen in self.observations)

    def open_leads(self) -> list[Call]:
        """Leads that no call has followed yet, each once."""
        observations = self.observations
        made = {seen.call.key for seen in observations if not seen.refusal}
        leads = {lead.key: lead for seen in observations for lead in seen.result.leads}
        return [lead for key, lead in leads.items() if key not in made]


class Policy(Protocol):
    """Picks the next calls: a language model, or anything else."""

    @property
    def name(self) -> str: ...

    async def decide(self, run: Run) -> Decision: ...


class PolicyError(Exception):
    """The policy cannot go on. The run ends with the evidence so far."""

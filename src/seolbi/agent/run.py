"""The record of one question: what was decided, called and seen. Reports and policies read nothing else."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, Protocol

from seolbi.agent.switches import Switches
from seolbi.agent.tool import Call, Result, Tool

Ending = Literal["answer", "clarify", "decline"]
Stop = Literal["guard", "steps", "calls", "tokens", "time", "policy_failed"]


@dataclass(frozen=True)
class Usage:
    """Tokens are None where a server did not report them."""

    requests: int = 0
    input_tokens: int | None = 0
    output_tokens: int | None = 0

    def __add__(self, other: "Usage") -> "Usage":
        def add(a: int | None, b: int | None) -> int | None:
            return None if a is None or b is None else a + b

        return Usage(
            self.requests + other.requests,
            add(self.input_tokens, other.input_tokens),
            add(self.output_tokens, other.output_tokens),
        )


@dataclass(frozen=True)
class Decision:
    """Calls to make, or, with none, how the run ends."""

    calls: tuple[Call, ...] = ()
    text: str = ""  # a thought beside calls, else the policy's last words
    ending: Ending = "answer"
    usage: Usage = Usage()


@dataclass(frozen=True)
class Observation:
    call: Call  # canonical, unless it was invalid
    result: Result
    # Why the call did not run: it was invalid, or the run stopped.
    refusal: Literal["invalid"] | Stop | None = None
    age: float | None = None  # seconds since the source was read, if the cache answered

    @property
    def status(self) -> Literal["ok", "empty", "error", "blocked"]:
        return "blocked" if self.refusal not in (None, "invalid") else self.result.status

    @property
    def cached(self) -> bool:
        return self.age is not None


@dataclass
class Step:
    decision: Decision
    observations: list[Observation] = field(default_factory=list)


@dataclass
class Run:
    question: str
    tools: Mapping[str, Tool]
    switches: Switches = field(default_factory=Switches)
    history: tuple["Run", ...] = ()  # the conversation so far, oldest first
    steps: list[Step] = field(default_factory=list)
    stop: Stop | None = None  # what cut the run short
    failure: str = ""  # why the policy failed
    seconds: float = 0

    @property
    def observations(self) -> list[Observation]:
        return [observation for step in self.steps for observation in step.observations]

    @property
    def conclusion(self) -> Decision | None:
        """The policy's last decision, if it ended the run itself."""
        return self.steps[-1].decision if self.steps and not self.steps[-1].decision.calls else None

    @property
    def usage(self) -> Usage:
        return sum((step.decision.usage for step in self.steps), Usage())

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

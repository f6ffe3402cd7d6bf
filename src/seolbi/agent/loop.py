"""The ReAct loop: the policy picks calls, the tools answer, until the policy or a limit ends it."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from seolbi.agent.cache import Cache
from seolbi.agent.events import Called, Event, Finished, Observed, Thought
from seolbi.agent.gate import Gate, stopped
from seolbi.agent.run import Decider, Decision, Observation, Policy, PolicyError, Run, Step
from seolbi.agent.switches import Limits, Switches
from seolbi.agent.tool import Call, Tool, failed, with_canonical_leads

_FALLBACKS_SHARE = 0.05  # of the time limit, so that a policy that hangs can still be rescued


@dataclass(frozen=True)
class _Attempt:
    """One policy's go at a run."""

    policy: Policy
    by: Decider
    deadline: float
    fresh: bool


class Agent:
    """`fallback` takes over from the evidence so far when the policy fails, is stopped or stops short."""

    def __init__(
        self,
        tools: Iterable[Tool | Callable[..., Any]],
        policy: Policy,
        *,
        fallback: Policy | None = None,
        switches: Switches | None = None,
        limits: Limits | None = None,
        cache: Cache | None = None,
    ) -> None:
        wrapped = [tool if isinstance(tool, Tool) else Tool(tool) for tool in tools]
        self.tools = {tool.name: tool for tool in wrapped}
        self.policy, self.fallback = policy, fallback
        self.switches, self.limits = switches or Switches(), limits or Limits()
        self._cache = cache or Cache()

    async def run(self, question: str, history: Sequence[Run] = (), *, fresh: bool = False) -> Run:
        events = [event async for event in self.events(question, history, fresh=fresh)]
        return next(event.run for event in events if isinstance(event, Finished))

    async def events(
        self, question: str, history: Sequence[Run] = (), *, fresh: bool = False, note: str = ""
    ) -> AsyncIterator[Event]:
        """Always ends with `Finished`. `fresh` has live tools read their source again."""
        clock = asyncio.get_running_loop().time
        started, seconds = clock(), self.limits.seconds
        past = tuple(replace(each, history=(), exchanges=[]) for each in history)
        run = Run(question, self.tools, self.switches, past, note)
        gate = Gate(run, self.limits)

        share = 1 - _FALLBACKS_SHARE if self.fallback else 1
        async for event in self._drive(run, gate, _Attempt(self.policy, "policy", started + seconds * share, fresh)):
            yield event
        if self.fallback and (run.conclusion or Decision()).ending == "answer":
            stop, run.stop = run.stop, None
            async for event in self._drive(run, gate, _Attempt(self.fallback, "fallback", started + seconds, fresh)):
                yield event
            run.stop = stop or run.stop

        run.seconds = clock() - started
        yield Finished(run)

    async def _drive(self, run: Run, gate: Gate, attempt: _Attempt) -> AsyncIterator[Event]:
        while not run.stop and (step := await self._next_step(run, attempt)):
            run.steps.append(step)
            if not step.decision.calls:
                return
            if step.decision.text:
                yield Thought(step.decision.text)
            admitted = [gate.admit(call, step.by) for call in step.decision.calls]
            for item in admitted:
                yield Called(item if isinstance(item, Call) else item.call)
            step.observations = await asyncio.gather(*(self._observe(item, run, attempt) for item in admitted))
            for observation in step.observations:
                yield Observed(observation)

    async def _next_step(self, run: Run, attempt: _Attempt) -> Step | None:
        if self.switches.lookahead and (leads := run.open_leads()):
            return Step(Decision(tuple(leads)), "lookahead" if attempt.by == "policy" else attempt.by)
        tokens = sum((each.usage.input_tokens or 0) + (each.usage.output_tokens or 0) for each in run.exchanges)
        if sum(step.by == attempt.by for step in run.steps) >= self.limits.steps:
            run.stop = "steps"
        elif tokens >= self.limits.tokens and attempt.by == "policy":
            run.stop = "tokens"
        else:
            try:
                async with asyncio.timeout_at(attempt.deadline):
                    return Step(await attempt.policy.decide(run), attempt.by)
            except TimeoutError:
                run.stop = "time"
            except PolicyError as error:
                run.stop, run.failure = "policy_failed", str(error)
        return None

    async def _observe(self, call: Call | Observation, run: Run, attempt: _Attempt) -> Observation:
        if isinstance(call, Observation):
            return call
        tool, timeout = self.tools[call.tool], asyncio.timeout_at(attempt.deadline)
        started, age = time.time(), None
        try:
            async with timeout:
                if self.switches.cache and tool.ttl:
                    result, age = await self._cache.get(tool, call, fresh=attempt.fresh)
                else:
                    result = await tool.read(call)
            result = with_canonical_leads(result, self.tools)
        except Exception as error:  # a failing tool is something to report, not the end of the run
            if timeout.expired():
                run.stop = run.stop or "time"
                return stopped(call, run)
            result = failed(error)
        return Observation(call, result, age=age, started=started, seconds=time.time() - started)

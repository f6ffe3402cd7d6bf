"""The ReAct loop: the policy picks calls, the tools answer, until the policy or a limit ends it."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from seolbi.agent.cache import Cache
from seolbi.agent.events import Called, Event, Finished, Observed, Thought
from seolbi.agent.gate import Gate, stopped
from seolbi.agent.run import Decision, Observation, Policy, PolicyError, Run, Step
from seolbi.agent.switches import Limits, Switches
from seolbi.agent.tool import Call, Result, Tool


class Agent:
    def __init__(
        self,
        tools: Iterable[Tool | Callable[..., Any]],
        policy: Policy,
        *,
        switches: Switches | None = None,
        limits: Limits | None = None,
        cache: Cache | None = None,
    ) -> None:
        wrapped = [tool if isinstance(tool, Tool) else Tool(tool) for tool in tools]
        self.tools = {tool.name: tool for tool in wrapped}
        self.policy = policy
        self.switches = switches or Switches()
        self.limits = limits or Limits()
        self._cache = cache or Cache()

    async def run(self, question: str, history: Sequence[Run] = (), *, fresh: bool = False) -> Run:
        events = [event async for event in self.events(question, history, fresh=fresh)]
        return next(event.run for event in events if isinstance(event, Finished))

    async def events(
        self, question: str, history: Sequence[Run] = (), *, fresh: bool = False
    ) -> AsyncIterator[Event]:
        """Always ends with `Finished`. `fresh` has live tools read their source again."""
        started = time.monotonic()
        deadline = asyncio.get_running_loop().time() + self.limits.seconds
        run = Run(question, self.tools, self.switches, tuple(replace(past, history=()) for past in history))
        gate = Gate(run, self.limits)

        while not run.stop and (decision := await self._decide(run, deadline)):
            step = Step(decision)
            run.steps.append(step)
            if not decision.calls:
                break
            if decision.text:
                yield Thought(decision.text)
            admitted = [gate.admit(call) for call in decision.calls]
            for item in admitted:
                yield Called(item if isinstance(item, Call) else item.call)
            step.observations = await asyncio.gather(
                *(self._observe(item, run, deadline, fresh) for item in admitted)
            )
            for observation in step.observations:
                yield Observed(observation)

        run.seconds = time.monotonic() - started
        yield Finished(run)

    async def _decide(self, run: Run, deadline: float) -> Decision | None:
        usages = [step.decision.usage for step in run.steps]
        if len(run.steps) >= self.limits.steps:
            run.stop = "steps"
        elif sum((u.input_tokens or 0) + (u.output_tokens or 0) for u in usages) >= self.limits.tokens:
            run.stop = "tokens"
        else:
            try:
                async with asyncio.timeout_at(deadline):
                    return await self.policy.decide(run)
            except TimeoutError:
                run.stop = "time"
            except PolicyError as error:
                run.stop, run.failure = "policy_failed", str(error)
        return None

    async def _observe(self, call: Call | Observation, run: Run, deadline: float, fresh: bool) -> Observation:
        if isinstance(call, Observation):
            return call
        tool, timeout = self.tools[call.tool], asyncio.timeout_at(deadline)
        try:
            async with timeout:
                if self.switches.cache and tool.ttl:
                    result, age = await self._cache.get(tool, call, fresh=fresh)
                else:
                    result, age = await tool.read(call), None
            leads = tuple(
                self.tools[lead.tool].canonical(lead) for lead in result.leads if lead.tool in self.tools
            )
        except Exception as error:  # a failing tool is something to report, not the end of the run
            if timeout.expired():
                run.stop = run.stop or "time"
                return stopped(call, run)
            hint = "The source failed. Try once more, or go on without it."
            return Observation(
                call, Result(brief=str(error) or type(error).__name__, status="error", hint=hint)
            )
        return Observation(call, replace(result, leads=leads), age=age)

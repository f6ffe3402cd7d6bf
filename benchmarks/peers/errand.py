"""One question in another framework's hands: our tools and limits go in, and a `Run` comes out."""

import json
import time
from collections.abc import Mapping
from typing import Any

import httpx2

from seolbi.agent import Call, Decision, Limits, Observation, Result, Run
from seolbi.agent.exchange import Exchange, Reply, Request, ToolSpec, Turn, Usage
from seolbi.agent.gate import Gate
from seolbi.agent.model.policy import ASK, DECLINE, ENDINGS
from seolbi.agent.model.prompt import opening_turns
from seolbi.agent.model.transcript import earlier_question, reminded, shown
from seolbi.agent.run import Ending, Step
from seolbi.agent.tool import failed, with_canonical_leads
from seolbi.app.background import wait_for
from seolbi.evals.setup import Setup
from seolbi.maintenance.prompt import maintenance_prompt

REPLY_TOKENS = 1000  # what Seolbi allows a native reply in a context of 8,000


class Stopped(Exception):
    pass


class Errand:
    def __init__(self, run: Run, setup: Setup) -> None:
        self.run, self.setup = run, setup
        self.model = setup.model.name.partition(":")[2]
        self.client = _Meter(run, setup.limits, setup.model.timeout)
        self._gate = Gate(run, setup.limits)

    def tools(self) -> list[ToolSpec]:
        return [*(ToolSpec(t.name, t.description, t.parameters) for t in self.run.tools.values()), ASK, DECLINE]

    def turns(self) -> list[Turn]:
        """The specific prompt, its examples and the conversation so far."""
        earlier = [turn for number, past in enumerate(self.run.history) for turn in earlier_question(past, number)]
        return [*opening_turns(maintenance_prompt(), self.run.switches, {*self.run.tools, *ENDINGS}), *earlier]

    def call(self, tool: str, args: Mapping[str, Any]) -> str:
        """The very text that `five` would show the model."""
        if tool in ENDINGS:
            self.client.ending = ENDINGS[tool]
            return "declined" if self.client.ending == "decline" else "asked"
        written = Call(tool, args)
        seen = self._gate.admit(written, "policy")
        if isinstance(seen, Call):
            seen = self._observe(seen)
        self.run.steps.append(Step(Decision((written,)), observations=[seen]))
        result = [Turn("tool", shown(seen, self.run.switches))]
        return (result if self.run.open_leads() else reminded(result, self.run.question))[0].text

    def _observe(self, call: Call) -> Observation:
        try:
            result: Result = with_canonical_leads(wait_for(self.run.tools[call.tool].read(call)), self.run.tools)
        except Exception as error:
            result = failed(error)
        return Observation(call, result)


class _Meter(httpx2.Client):
    """Counts what the server reports, and holds a framework to Seolbi's limits."""

    def __init__(self, run: Run, limits: Limits, timeout: float) -> None:
        super().__init__(timeout=timeout, trust_env=False)
        self._run, self._limits, self._timeout_seconds = run, limits, timeout
        self.ending: Ending = "answer"
        self.server_failed = False

    def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        run, limits, usage = self._run, self._limits, self._run.usage
        if self.ending != "answer":  # declining ends a run of Seolbi's too
            raise Stopped
        if usage.requests >= limits.steps:
            run.stop = "steps"
        elif (usage.input_tokens or 0) + (usage.output_tokens or 0) >= limits.tokens:
            run.stop = "tokens"
        elif time.time() - run.started >= limits.seconds:
            run.stop = "time"
        if run.stop:
            raise Stopped
        left = min(self._timeout_seconds, run.started + limits.seconds - time.time())
        request.extensions["timeout"] = httpx2.Timeout(left).as_dict()
        run.exchanges.append(exchange := Exchange(Request([])))
        try:
            response = super().send(request, **options)
            body = json.loads(response.read())
        except httpx2.HTTPError as error:
            exchange.error = f"{type(error).__name__}: {error}"
            self.server_failed = not isinstance(error, httpx2.TimeoutException)
            raise
        finally:
            exchange.seconds = time.time() - exchange.started
        if response.is_error:
            exchange.error = json.dumps(body)[:300]
            self.server_failed = response.status_code in (401, 403, 404, 429, 502, 503)
            return response
        said, counts = body["choices"][0]["message"], body["usage"]
        cached = counts.get("prompt_tokens_details", {}).get("cached_tokens")
        calls = [f"{call['function']['name']} {call['function']['arguments']}" for call in said.get("tool_calls") or ()]
        raw = "\n".join(filter(None, [said.get("content"), *calls]))
        exchange.reply = Reply("", (), Usage(1, counts["prompt_tokens"], counts["completion_tokens"], cached), raw)
        return response

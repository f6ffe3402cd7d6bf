"""smolagents' `ToolCallingAgent`."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from smolagents import ActionStep, OpenAIModel, TaskStep, Timing, Tool, ToolCallingAgent
from smolagents.agents import EMPTY_PROMPT_TEMPLATES

from seolbi.agent import Call
from seolbi.agent.exchange import ToolSpec, Turn

from errand import REPLY_TOKENS, Errand


def last_words(errand: Errand) -> str:
    client = {"http_client": errand.client, "max_retries": 0, "timeout": errand.setup.model.timeout}
    model = OpenAIModel(
        errand.model,
        errand.setup.model.base_url,
        "none",
        client_kwargs=client,
        flatten_messages_as_text=True,
        temperature=0,
        max_tokens=REPLY_TOKENS,
    )
    system, *turns = errand.turns()
    agent = ToolCallingAgent(
        [_Tool(spec, errand) for spec in errand.tools()],
        model,
        # In place of its own long prompt, whose examples are about other tools.
        prompt_templates=EMPTY_PROMPT_TEMPLATES | {"system_prompt": f"{system.text}\nAnswer by calling final_answer."},
        max_steps=errand.setup.limits.steps + 1,  # the meter stops it first
        max_tool_threads=1,
        verbosity_level=-1,
        step_callbacks=[_in_the_models_form],
    )
    agent.memory.steps.extend(_remembered(turns))
    return str(agent.run(errand.run.question, reset=False))


class _Tool(Tool):
    skip_forward_signature_validation = True
    output_type = "string"

    def __init__(self, spec: ToolSpec, errand: Errand) -> None:
        self.name, self.description, self._errand = spec.name, spec.description, errand
        required = spec.parameters.get("required", ())
        self.inputs = {
            name: {"description": ""} | schema | ({} if name in required else {"nullable": True})
            for name, schema in spec.parameters["properties"].items()
        }
        super().__init__()

    def forward(self, **args: Any) -> str:
        return self._errand.call(self.name, args)


def _remembered(turns: Iterable[Turn]) -> Iterator[TaskStep | ActionStep]:
    for turn in turns:
        if turn.role == "user":
            yield TaskStep(turn.text)
        elif turn.role == "tool":
            yield ActionStep(0, Timing(0), observations=turn.text)
        else:
            calls = turn.calls or [Call("final_answer", {"answer": turn.text})]
            yield ActionStep(0, Timing(0), model_output=_written(calls))


def _in_the_models_form(step: ActionStep) -> None:
    """smolagents shows past calls as prose, which a small model copies in place of making a call."""
    if step.tool_calls:
        step.model_output = _written(Call(call.name, call.arguments) for call in step.tool_calls)
        step.tool_calls = None


def _written(calls: Iterable[Call]) -> str:
    written = json.dumps([{"name": call.tool, "arguments": call.args} for call in calls], ensure_ascii=False)
    return f"<tool_call>{written}</tool_call>"

"""Between our requests and replies and pydantic-ai's."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from pydantic_ai import messages as wire
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.tools import ToolDefinition
from pydantic_ai.usage import RequestUsage

from seolbi.agent.exchange import Reply, ToolSpec, Turn, Usage
from seolbi.agent.model.actions import read_call

# A chat template may have opened the tag, and the token limit may come before it closes.
_REASONING = re.compile(r"(?is)\A.*</think(?:ing)?>|<think(?:ing)?>.*\Z")


def messages_of(turns: Sequence[Turn]) -> Iterator[wire.ModelMessage]:
    for from_model, group in groupby(turns, key=lambda turn: turn.role == "assistant"):
        if from_model:
            yield from map(_response, group)
        else:
            yield wire.ModelRequest([_request_part(turn) for turn in group])


def parameters_of(tools: Sequence[ToolSpec]) -> ModelRequestParameters:
    definitions = [
        ToolDefinition(name=t.name, description=t.description, parameters_json_schema=dict(t.parameters), strict=False)
        for t in tools
    ]
    return ModelRequestParameters(function_tools=definitions)


def reply_of(response: wire.ModelResponse, redacted: Callable[[str], str]) -> Reply:
    said = redacted("".join(part.content for part in response.parts if isinstance(part, wire.TextPart)))
    calls = [(redacted(part.tool_name), redacted(_written(part.args))) for part in response.tool_calls]
    thoughts = [f"<think>{part.content}</think>" for part in response.parts if isinstance(part, wire.ThinkingPart)]
    refusal = str((response.provider_details or {}).get("refusal") or "")
    raw = [*thoughts, said, refusal, *map(" ".join, calls)]
    return Reply(
        _REASONING.sub("", said).strip(),
        tuple(read_call(name, arguments) for name, arguments in calls),
        _usage(response.usage),
        redacted("\n".join(filter(None, raw))),
        cut_short=response.finish_reason == "length",
    )


def _usage(used: RequestUsage) -> Usage:
    """No real request has no tokens: a zero is a count left out. Only a reported cache count is set on `used`."""
    return Usage(1, used.input_tokens or None, used.output_tokens or None, vars(used).get("cache_read_tokens"))


def _written(arguments: object) -> str:
    return arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)


def _response(turn: Turn) -> wire.ModelResponse:
    calls = [wire.ToolCallPart(call.tool, dict(call.args), call.id) for call in turn.calls]
    return wire.ModelResponse([wire.TextPart(turn.text), *calls] if turn.text else calls)


def _request_part(turn: Turn) -> wire.ModelRequestPart:
    if turn.role == "tool":
        return wire.ToolReturnPart(turn.calls[0].tool, turn.text, turn.calls[0].id)
    return wire.SystemPromptPart(turn.text) if turn.role == "system" else wire.UserPromptPart(turn.text)

"""Tool calls for a model that has none of its own: JSON actions under a schema."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import groupby
from typing import Any

from seolbi.agent.model.chat import Request, ToolSpec, Turn
from seolbi.agent.tool import Call

ANSWER = "answer"
MOST_CALLS = 4  # in one step; without a bound a small model fills its whole reply with calls


def text_parameter(name: str) -> dict[str, Any]:
    return {"type": "object", "properties": {name: {"type": "string"}}, "required": [name]}


def as_actions(turns: Sequence[Turn], tools: Sequence[ToolSpec]) -> Request:
    """The same conversation in plain system, user and assistant turns."""
    tools = [*tools, ToolSpec(ANSWER, "Finish, with a short answer.", text_parameter("text"))]
    system, *rest = turns
    lines = [f"- {tool.name}({_signature(tool)}): {tool.description}" for tool in tools]
    form = 'Reply with JSON only: {"calls":[{"name":...,"arguments":{...}}]}'
    plain = [Turn("system", "\n".join([system.text, "", "Tools:", *lines, form]))]
    for role, group in groupby(rest, key=lambda turn: turn.role):
        if role == "tool":
            plain.append(Turn("user", "\n".join(f"Result of {t.calls[0].tool}:\n{t.text}" for t in group)))
        elif role == "assistant":
            plain += [Turn(role, _written(t.calls or [Call(ANSWER, {"text": t.text})])) for t in group]
        else:
            plain += group
    return Request(plain, schema=_schema(tools), max_tokens=400)


def read_actions(text: str) -> tuple[Call, ...]:
    """A reply that is not what the schema asks for becomes an invalid call, for the model to mend."""
    try:
        calls = tuple(
            read_call(str(call["name"]), call.get("arguments")) for call in json.loads(text)["calls"]
        )
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        calls = ()
    return calls or (Call("unreadable_reply", unreadable=text[:200] or "(empty)"),)


def read_call(name: str, arguments: object) -> Call:
    """Arguments come as an object, as JSON once or twice encoded, or not at all. Nothing is repaired."""
    value = arguments
    with suppress(ValueError, RecursionError):
        for _ in range(2):
            value = json.loads(value.strip() or "null") if isinstance(value, str) else value
    if isinstance(value, dict) or value is None:
        return Call(name, value or {})
    return Call(name, unreadable=str(arguments)[:200])


def _written(calls: Iterable[Call]) -> str:
    actions = [{"name": call.tool, "arguments": call.args} for call in calls]
    return json.dumps({"calls": actions}, ensure_ascii=False, separators=(",", ":"))


def _signature(tool: ToolSpec) -> str:
    return ", ".join(
        f"{name}: {schema['description']}" if "description" in schema else name
        for name, schema in tool.parameters["properties"].items()
    )


def _schema(tools: Sequence[ToolSpec]) -> dict[str, Any]:
    actions = [_closed({"name": {"const": t.name}, "arguments": _arguments(t.parameters)}) for t in tools]
    calls = {"type": "array", "minItems": 1, "maxItems": MOST_CALLS, "items": {"anyOf": actions}}
    definitions = {
        name: schema for tool in tools for name, schema in tool.parameters.get("$defs", {}).items()
    }
    return _closed({"calls": calls}) | ({"$defs": definitions} if definitions else {})


def _arguments(parameters: Mapping[str, Any]) -> dict[str, Any]:
    return _closed(parameters["properties"]) | {"required": parameters.get("required", [])}


def _closed(properties: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }

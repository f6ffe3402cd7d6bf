"""Tool calls for a model that has none of its own: JSON actions under a schema."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import groupby
from typing import Any

from seolbi.agent.exchange import Request, ToolSpec, Turn
from seolbi.agent.tool import Call, Choice, Offer

ANSWER = "answer"
MOST_CALLS = 4  # in one step; without a bound a small model fills its whole reply with calls
_REPLY_TOKENS = 512
_WORDS = r"^[^0-9A-Z\"\\\x00-\x1f-]{1,60}$"  # without digits, capitals and dashes, no code can be spelt
_CALL_IN_TEXT = re.compile(
    r"<\|?/?(?:tool[_▁ ]?calls?|function|python_tag|invoke)|\[TOOL_CALLS\]"
    r"""|["'](?:name|tool)["']\s*:.*["'](?:arguments|parameters|args)["']\s*:""",
    re.DOTALL,
)

Schema = Mapping[str, Any]


def as_actions(turns: Sequence[Turn], tools: Sequence[ToolSpec], schema: Schema) -> Request:
    """The same conversation in plain system, user and assistant turns."""
    system, *rest = turns
    lines = [f"- {tool.name}({_signature(tool)}): {tool.description}" for tool in tools]
    form = 'Reply with JSON only: {"calls":[{"name":...,"arguments":{...}}]}'
    plain = [Turn("system", "\n".join([system.text, "", "Tools:", *lines, form]))]
    for role, group in groupby(rest, key=lambda turn: turn.role):
        if role == "tool":
            plain.append(Turn("user", "Result:\n" + "\n".join(turn.text for turn in group)))
        elif role == "assistant":
            plain += [Turn(role, _written(t.calls or [Call(ANSWER, {"text": t.text})])) for t in group]
        else:
            plain += group
    return Request(plain, schema=schema, max_tokens=_REPLY_TOKENS)


def schema_of(actions: Sequence[Schema], most: int, tools: Iterable[ToolSpec] = ()) -> Schema:
    calls = {"type": "array", "minItems": 1, "maxItems": most, "items": {"anyOf": list(actions)}}
    definitions = {name: schema for tool in tools for name, schema in tool.parameters.get("$defs", {}).items()}
    return _closed({"calls": calls}) | ({"$defs": definitions} if definitions else {})


def offered_action(tool: ToolSpec, offer: Offer) -> Schema:
    properties: dict[str, Schema] = {}
    required = list(tool.parameters.get("required", ()))
    for name, free in tool.parameters["properties"].items():
        choice = offer.choices.get(name)
        if choice is None:
            properties[name] = {key: value for key, value in free.items() if key not in ("default", "description")}
        elif options := _options(choice):
            properties[name] = options[0] if len(options) == 1 else {"anyOf": options}
            required += [name] if choice.required and name not in required else []
    return _action(tool.name, _closed(properties) | {"required": required})


def exact_action(call: Call) -> Schema:
    return _action(call.tool, _closed({name: {"const": value} for name, value in call.args.items()}))


def read_actions(text: str) -> tuple[Call, ...]:
    """Empty where the reply is not what the schema asks for."""
    try:
        actions = json.loads(text.strip().removeprefix("```json").strip("`"))["calls"]
        return tuple(read_call(str(action["name"]), action.get("arguments")) for action in actions)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return ()


def read_call(name: str, arguments: object) -> Call:
    """Arguments come as an object, as JSON once or twice encoded, or not at all. Nothing is repaired."""
    value = arguments
    with suppress(ValueError, RecursionError):
        for _ in range(2):
            value = json.loads(value.strip() or "null") if isinstance(value, str) else value
    if isinstance(value, dict) or value is None:
        return Call(name, value or {})
    return Call(name, unreadable=str(arguments)[:200])


def holds_a_call(text: str, tools: Iterable[str]) -> bool:
    """Whether a server has passed on, as text, a call that it should have parsed."""
    named = any(re.search(rf"{re.escape(tool)}\s*[({{\"']", text) for tool in tools)
    return named or _CALL_IN_TEXT.search(text[:4000]) is not None


def _options(choice: Choice) -> list[Schema]:
    options: list[Schema] = [{"type": "string", "enum": list(choice.values)}] if choice.values else []
    return [*options, {"type": "string", "pattern": _WORDS}] if choice.words else options


def _written(calls: Iterable[Call]) -> str:
    actions = [{"name": call.tool, "arguments": call.args} for call in calls]
    return json.dumps({"calls": actions}, ensure_ascii=False, separators=(",", ":"))


def _signature(tool: ToolSpec) -> str:
    return ", ".join(
        f"{name}: {schema['description']}" if "description" in schema else name
        for name, schema in tool.parameters["properties"].items()
    )


def _action(name: str, arguments: Schema) -> Schema:
    return _closed({"name": {"const": name}, "arguments": arguments})


def _closed(properties: Schema) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }

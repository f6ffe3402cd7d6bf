"""Puts a reply's envelope into the standard form that pydantic-ai insists on. What the model said is not touched."""

import json
from typing import Any

Body = dict[str, Any]
_STREAM_STARTS = ("data:", "event:", ":")


class UnusableReply(Exception):
    """Neither an error status nor a reply."""


def read_completion(text: str) -> Body:
    body = _joined(text) if text.lstrip().startswith(_STREAM_STARTS) else _object(text)
    choice = body["choices"][0]
    message = choice["message"] | {"role": "assistant"}
    message["tool_calls"] = [_call(number, call) for number, call in enumerate(message.get("tool_calls") or ())]
    return {
        "id": "",
        "object": "chat.completion",
        "created": 0,
        "model": "",
        "choices": [{"index": 0, "message": message, "finish_reason": choice.get("finish_reason") or "stop"}],
        "usage": _counts(body, "prompt_tokens", "completion_tokens", "total_tokens"),
    }


def read_message(text: str) -> Body:
    if text.lstrip().startswith(_STREAM_STARTS):
        _frames(text)  # an error frame says more
        raise UnusableReply("an event stream that was not asked for; turn streaming off on the server")
    body = _object(text)
    return body | {"content": list(body["content"]), "usage": _counts(body, "input_tokens", "output_tokens")}


def words_of(error: object) -> str:
    """Servers nest the message of an error in different ways."""
    if isinstance(error, dict):
        inner = error.get("error") or error.get("message") or error.get("detail")
        return words_of(inner) if inner else json.dumps(error, ensure_ascii=False, default=str)
    return str(error or "")


def _object(text: str) -> Body:
    body: Body = json.loads(text)
    if body.get("error") or body.get("object") == "error":
        raise UnusableReply(words_of(body))
    return body


def _call(number: int, call: Body) -> Body:
    function = call["function"]
    arguments = function.get("arguments")
    written = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
    return {"id": f"call{number}", "type": "function", "function": {"name": function["name"], "arguments": written}}


def _counts(body: Body, *required: str) -> Body:
    usage = body.get("usage") or {}
    return dict.fromkeys(required, 0) | {name: value for name, value in usage.items() if value is not None}


def _frames(stream: str) -> list[Body]:
    lines = [line.removeprefix("data:").strip() for line in stream.split("\n") if line.startswith("data:")]
    return [_object(line) for line in lines if line not in ("", "[DONE]")]


def _joined(stream: str) -> Body:
    """The completion that a server streamed although it was not asked to."""
    message: Body = {}
    functions: dict[int, Body] = {}
    usage = finish = None
    for frame in _frames(stream):
        usage = frame.get("usage") or usage
        for choice in frame.get("choices") or ():
            finish, delta = choice.get("finish_reason") or finish, choice.get("delta") or {}
            _extend(message, delta, "content", "reasoning", "reasoning_content")
            for call in delta.get("tool_calls") or ():
                function = functions.setdefault(call.get("index", len(functions)), {})
                _extend(function, call.get("function") or {}, "name", "arguments")
    if not finish:
        raise UnusableReply("an event stream that broke off; see the server's log")
    message["tool_calls"] = [{"function": function} for function in functions.values()]
    return {"choices": [{"message": message, "finish_reason": finish}], "usage": usage}


def _extend(whole: Body, piece: Body, *names: str) -> None:
    for name in names:
        if value := piece.get(name):
            whole[name] = whole[name] + value if name in whole else value

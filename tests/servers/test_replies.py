"""What is sent to each kind of server, and what is read from its replies."""

import json

import pytest

from seolbi.agent import Call
from seolbi.agent.exchange import Usage

from scripted import completion, event_stream, message

FORMS = {"openai": completion, "ollama": completion, "anthropic": message}
PART = {"part": "베어링"}
SCHEMA = {"type": "object", "properties": {"maximum": {"type": "string", "maxLength": 9}}}


def with_arguments(provider, arguments, **more):
    if provider == "anthropic":
        return message(("stock", arguments), ("stock", PART), **more)
    return completion(*({"function": {"name": "stock", "arguments": each}} for each in (arguments, PART)), **more)


@pytest.mark.parametrize("provider", ["openai", "ollama"])
def test_the_limit_the_temperature_and_the_schema_reach_a_chat_server(complete, provider):
    (sent,) = complete(provider, completion(content="{}"), schema=SCHEMA)[1].requests
    assert (sent["path"], sent["model"], sent["stream"]) == ("/v1/chat/completions", "m:1b", False)
    assert (sent["max_tokens"], sent["temperature"]) == (77, 0)
    assert sent["response_format"] == {"type": "json_schema", "json_schema": {"name": "actions", "schema": SCHEMA}}


def test_anthropic_gets_the_limit_a_schema_without_bounds_and_a_cache_mark(complete):
    (sent,) = complete("anthropic", message(content="{}"), schema=SCHEMA)[1].requests
    assert (sent["path"], sent["max_tokens"], "temperature" in sent) == ("/v1/messages", 77, False)
    assert sent["output_config"]["format"]["schema"]["properties"] == {"maximum": {"type": "string"}}
    assert sent["system"][-1]["cache_control"]["type"] == "ephemeral"


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
@pytest.mark.parametrize(
    ("arguments", "read"),
    [(PART, PART), (json.dumps(PART), PART), (json.dumps(json.dumps(PART)), PART), ("", {}), (None, {})],
)
def test_arguments_in_any_form_are_read(complete, provider, arguments, read):
    reply, _ = complete(provider, with_arguments(provider, arguments))
    assert reply.calls == (Call("stock", read), Call("stock", PART)) and "베어링" in reply.raw


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
@pytest.mark.parametrize("finish", [None, "length"])
def test_cut_arguments_are_not_repaired(complete, provider, finish):
    cut = '{"part": "BRG-00'
    reply, _ = complete(provider, with_arguments(provider, cut, finish=finish))
    assert (reply.calls[0], reply.cut_short) == (Call("stock", unreadable=cut), finish == "length")


@pytest.mark.parametrize(
    ("provider", "body", "text"),
    [
        ("openai", completion(content="<think>Hm.</think>Two."), "Two."),
        ("openai", completion(content="Two.<think>Hm."), "Two."),
        ("ollama", {"choices": [{"message": {"content": "Two.", "reasoning": "Hm."}}]}, "Two."),
        ("openai", {"choices": [{"message": {"content": "Two.", "reasoning_content": "Hm."}}]}, "Two."),
        ("openai", {"choices": [{"message": {"content": None, "refusal": "Hm."}}]}, ""),
        ("anthropic", message(content="Hm.</think>Two."), "Two."),
        ("anthropic", message() | {"content": [{"type": "thinking", "thinking": "Hm.", "signature": "s"}]}, ""),
    ],
)
def test_reasoning_and_refusals_are_only_in_raw(complete, provider, body, text):
    reply, _ = complete(provider, body)
    assert reply.text == text and "Hm." in reply.raw


@pytest.mark.parametrize(
    ("provider", "usage", "counts"),
    [
        ("openai", None, (None, None, None)),
        ("openai", {"prompt_tokens": 9, "completion_tokens": None}, (9, None, None)),
        ("openai", {"prompt_tokens": 9, "prompt_tokens_details": {"cached_tokens": 0}}, (9, None, 0)),
        ("openai", {"prompt_tokens": 9, "prompt_tokens_details": {"cached_tokens": 7}}, (9, None, 7)),
        ("ollama", {"prompt_tokens": 9, "completion_tokens": 2, "total_tokens": 11}, (9, 2, None)),
        ("ollama", {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}, (None, None, None)),
        ("anthropic", None, (None, None, None)),
        (
            "anthropic",
            {"input_tokens": 1, "cache_creation_input_tokens": 20, "cache_read_input_tokens": 300, "output_tokens": 2},
            (321, 2, 300),
        ),
    ],
)
def test_usage_is_what_was_reported(complete, provider, usage, counts):
    reply, _ = complete(provider, FORMS[provider](content="Two.") | {"usage": usage})
    assert reply.usage == Usage(1, *counts)


def test_a_stream_that_was_not_asked_for_is_read(complete):
    deltas = [
        {"content": "One "},
        {"content": "moment.", "tool_calls": [{"index": 0, "function": {"name": "stock", "arguments": '{"part":'}}]},
        {"tool_calls": [{"index": 0, "function": {"arguments": '"베어링"}'}}]},
    ]
    stream = event_stream(
        *({"choices": [{"delta": delta}]} for delta in deltas),
        {"choices": [{"delta": {}, "finish_reason": "tool_calls"}]},
        {"choices": [], "usage": {"prompt_tokens": 9, "completion_tokens": 2, "total_tokens": 11}},
        "[DONE]",
    )
    reply, _ = complete("openai", stream)
    assert (reply.text, reply.calls, reply.usage) == ("One moment.", (Call("stock", PART),), Usage(1, 9, 2, None))

"""Refusals, retries and what the user is told."""

import asyncio
import threading

import pytest

from seolbi.agent.model.chat import NoNativeCalls, ServerUnusable
from seolbi.agent.model.served import model
from seolbi.agent.run import PolicyError

from scripted import completion, event_stream, message

FINE = completion(content="Two.")
SCHEMA = {"type": "object", "properties": {}}


def error(status, words, **headers):
    return status, headers, {"error": {"message": words}}


@pytest.mark.parametrize(
    "refusal",
    [
        error(400, "registry.ollama.ai/library/gemma:2b does not support tools"),
        error(400, '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set'),
        error(500, "tools param requires --jinja flag"),
    ],
)
def test_a_server_without_tools_is_asked_once(complete, refusal):
    failure, server = complete("openai", refusal)
    assert (type(failure), len(server.requests)) == (NoNativeCalls, 1)


def test_refused_settings_are_changed_and_stay_so(complete):
    limit = "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
    reply, server = complete("openai", error(400, limit), error(400, "Unsupported value: 'temperature'"), FINE, times=2)
    assert (reply.text, len(server.requests)) == ("Two.", 4)
    last = server.requests[-1]
    assert last["max_completion_tokens"] == 77 and not {"max_tokens", "temperature"} & last.keys()


@pytest.mark.parametrize(
    ("provider", "field", "fine"),
    [("openai", "response_format", FINE), ("anthropic", "output_config", message(content="Two."))],
)
def test_a_refused_schema_is_left_out_of_that_request_only(complete, provider, field, fine):
    _, server = complete(provider, error(400, f"{field} is not supported"), fine, schema=SCHEMA, times=2)
    assert [field in sent for sent in server.requests] == [True, False, True]


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
@pytest.mark.parametrize(
    ("reply", "tries", "words"),
    [
        (error(401, "no"), 1, "HTTP 401: check {}_API_KEY"),
        (error(404, "no such model"), 1, "no such model; check --model"),
        (error(429, "temperature of the GPU"), 3, "HTTP 429"),
        (error(502, "down\n\x1b[2J" * 99), 3, "HTTP 502"),
        (error(200, "out of memory"), 1, "out of memory"),
        ((200, {"Content-Type": "text/html"}, "<h1>Sign in</h1>"), 1, "check --base-url"),
        ({"models": []}, 1, "check --base-url"),
        (event_stream({"choices": []}, {"error": {"message": "out of memory"}}), 1, "out of memory"),
        (event_stream({"choices": [{"delta": {"content": "Tw"}}]}), 1, "event stream"),
    ],
)
def test_a_failure_is_one_short_line_after_bounded_tries(complete, provider, reply, tries, words):
    failure, server = complete(provider, reply)
    is_refusal = isinstance(reply, tuple) and reply[0] != 200
    assert (type(failure), len(server.requests)) == (ServerUnusable if is_refusal else PolicyError, tries)
    assert words.format(provider.upper()) in str(failure) and str(failure).isprintable() and len(str(failure)) < 240


@pytest.mark.parametrize("retry_after", ["86400", "Wed, 21 Oct 2099 07:28:00 GMT", "nan", "-1"])
def test_no_retry_after_makes_the_waiting_long(complete, monkeypatch, retry_after):
    monkeypatch.undo()  # the real pauses
    waits, sleep = [], asyncio.sleep
    monkeypatch.setattr(model.asyncio, "sleep", lambda seconds: waits.append(seconds) or sleep(0))
    _, server = complete("openai", error(429, "slow down", **{"Retry-After": retry_after}))
    assert len(server.requests) == 3 and 2 <= sum(waits) <= 10


def test_a_hang_is_not_tried_again(complete):
    released = threading.Event()
    failure, server = complete("anthropic", lambda request: released.wait(20) and message(), timeout=0.5)
    released.set()
    assert "did not answer in 0.5 s" in str(failure) and len(server.requests) <= 1


def test_https_to_a_plain_server_is_named(complete):
    failure, _ = complete("openai", FINE, url=lambda server: server.url.replace("http", "https"), timeout=2)
    assert "TLS" in str(failure)

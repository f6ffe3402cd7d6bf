"""Addresses and keys: where a request goes, and where a secret does not."""

import logging
import subprocess
import sys
from base64 import b64encode

import pytest

from seolbi.agent.model.chat import ModelError
from seolbi.agent.model.served import providers, served_model
from seolbi.agent.model.served.endpoint import ollama_endpoint

from scripted import completion, message, model_server

KEY = "sk-secret-0123456789"
FINE = {
    "openai": completion(content="Two."),
    "ollama": completion(content="Two."),
    "anthropic": message(content="Two."),
}
# In a process of its own, to see the imports too. Another address is printed, and stopped before it is reached.
WATCHED = """
import asyncio, sys

def watch(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        host, port = (arguments[1] if event == "socket.connect" else arguments)[:2]
        if f"http://{host}:{port}/v1" != sys.argv[1]:
            print(host, port)
            raise OSError("not the server")

sys.addaudithook(watch)
from seolbi.agent.exchange import Request, Turn
from seolbi.agent.model.served import served_model

for provider, name in ("openai", "o3"), ("ollama", "gpt-oss:20b"), ("anthropic", "claude-3-haiku-20240307"):
    print(asyncio.run(served_model(provider, name, sys.argv[1], 30).complete(Request([Turn("user", "?")]))).text)
"""


@pytest.mark.parametrize(
    ("host", "root"),
    [
        ("", "http://127.0.0.1:11434"),
        (":8080", "http://127.0.0.1:8080"),
        ("gpu", "http://gpu:11434"),
        (' "gpu:81" ', "http://gpu:81"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        ("::1", "http://[::1]:11434"),
        ("[::]:81", "http://[::1]:81"),
        ("http://gpu", "http://gpu"),
        ("https://gpu/ollama/v1/", "https://gpu/ollama"),
        ("ollama.com", "https://ollama.com"),
    ],
)
def test_ollama_host_is_read_as_ollama_reads_it(monkeypatch, host, root):
    monkeypatch.setenv("OLLAMA_HOST", host)
    assert ollama_endpoint(None).root == root


@pytest.mark.parametrize("provider", FINE)
@pytest.mark.parametrize("url", ["ftp://gpu", "http://gpu:port", "http://[gpu", "http://a b", f"http://gpu?key={KEY}"])
def test_a_bad_url_is_refused_without_being_shown(provider, url):
    with pytest.raises(ModelError) as raised:
        served_model(provider, "m", url, 1)
    assert raised.value.cause == "bad_url" and KEY not in str(raised.value)


@pytest.mark.parametrize(
    ("provider", "key", "cause"),
    [("openai", "", "missing_key"), ("openai", "키", "missing_key"), ("other", "", "unknown_provider")],
)
def test_a_model_that_cannot_be_used_says_why(monkeypatch, provider, key, cause):
    monkeypatch.setenv("OPENAI_API_KEY", key)
    with pytest.raises(ModelError) as raised:
        served_model(provider, "m", None, 1)
    assert raised.value.cause == cause


def test_anthropic_names_its_extra(monkeypatch):
    monkeypatch.setattr(providers, "find_spec", lambda name: None)
    with pytest.raises(ModelError, match="missing extra: anthropic"):
        served_model("anthropic", "m", None, 1)


@pytest.mark.parametrize(("provider", "context"), [("openai", 8000), ("ollama", 4096), ("anthropic", 8000)])
def test_each_provider_has_its_context(provider, context):
    with model_server() as server:
        assert served_model(provider, "m", server.url, 1).context == context


@pytest.mark.parametrize("provider", FINE)
@pytest.mark.parametrize("status", [200, 400])
def test_an_echoed_key_reaches_no_error_and_no_log(complete, monkeypatch, caplog, provider, status):
    monkeypatch.setenv(f"{provider.upper()}_API_KEY", KEY)
    caplog.set_level(logging.DEBUG)
    failure, server = complete(provider, (status, {}, {"error": {"message": f"{'.' * 150}{KEY}"}}))
    assert KEY in str(server.headers) and KEY[:8] not in f"{failure}{failure.__context__}{caplog.text}"


def test_an_echoed_key_reaches_no_reply(complete, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    reply, _ = complete("openai", completion(("stock", {"part": KEY}), content=KEY))
    assert reply.calls[0].args == {"part": "***"} and KEY not in repr(reply)


@pytest.mark.parametrize("provider", FINE)
def test_a_login_in_the_url_is_sent_but_never_shown(complete, caplog, provider):
    caplog.set_level(logging.DEBUG)
    basic = b64encode(b"kim:p@ss").decode()
    echo = (400, {}, {"error": f"p@ss ({basic}) has expired"})
    failure, server = complete(provider, echo, url=lambda server: server.url.replace("//", "//kim:p%40ss@"))
    assert f"Basic {basic}" in server.headers[0].values() and "has expired" in str(failure)
    assert [secret for secret in ("p@ss", "p%40ss", basic) if secret in f"{failure}{caplog.text}"] == []


def test_ollama_gets_nothing_from_openais_variables(complete, monkeypatch):
    for name in ("API_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"Authorization: Bearer {KEY}\nX-Gateway: {KEY}")
    reply, server = complete("ollama", FINE["ollama"])
    assert reply.text == "Two." and KEY not in str(server.headers)


@pytest.mark.parametrize("provider", FINE)
def test_neither_a_redirect_nor_a_proxy_takes_a_request_elsewhere(complete, monkeypatch, provider):
    with model_server(FINE[provider]) as elsewhere:
        monkeypatch.setenv("http_proxy", elsewhere.root)
        monkeypatch.setenv("no_proxy", "")
        failure, server = complete(provider, (307, {"Location": elsewhere.url}, {}))
    assert (len(server.requests), elsewhere.requests) == (1, []) and "redirect" in str(failure)


@pytest.mark.skipif(sys.platform == "win32", reason="asyncio itself connects to loopback there")
def test_only_the_server_is_reached_and_nothing_is_printed():
    with model_server(*FINE.values()) as server:
        done = subprocess.run([sys.executable, "-c", WATCHED, server.url], capture_output=True, text=True)
    assert (done.stdout.split(), done.stderr) == (["Two."] * 3, "")

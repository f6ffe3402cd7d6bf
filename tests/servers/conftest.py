import asyncio

import pytest

from seolbi.agent.exchange import Request, ToolSpec, Turn
from seolbi.agent.model.served import model, served_model
from seolbi.agent.run import PolicyError

from scripted import model_server

TURNS = [Turn("system", "Be brief."), Turn("user", "Stock?")]
STOCK = ToolSpec("stock", "Parts in stock.", {"type": "object", "properties": {"part": {"type": "string"}}})


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(model, "_PAUSES", (0, 0))
    monkeypatch.setattr(model, "_LONGEST_PAUSE", 0.01)


@pytest.fixture
def complete():
    """Gives the last request's reply or PolicyError, and the server."""

    async def last(chat, request, times):
        try:
            return [await chat.complete(request) for _ in range(times)][-1]
        except PolicyError as error:
            return error

    def run(provider, *replies, schema=None, times=1, timeout=20, url=lambda server: server.url):
        request = Request(TURNS, () if schema else [STOCK], schema, max_tokens=77)
        with model_server(*replies) as server:
            return asyncio.run(last(served_model(provider, "m:1b", url(server), timeout), request, times)), server

    return run

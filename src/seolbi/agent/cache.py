"""The `cache` switch: results shared across questions, with one read for concurrent callers."""

import time
from collections.abc import Hashable
from dataclasses import dataclass

from async_lru import alru_cache

from seolbi.agent.tool import Call, Result, Tool


@dataclass(frozen=True)
class _Reading:
    result: Result
    finished: float
    reader: object


class Cache:
    def __init__(self, size: int = 1024) -> None:
        self._read = alru_cache(maxsize=size, key=_key)(self._reading)

    async def get(self, tool: Tool, call: Call, *, fresh: bool = False) -> tuple[Result, float | None]:
        """The result, and its age in seconds if another caller read it."""
        asked, me = time.monotonic(), object()
        lifetime = 0 if fresh and tool.live else tool.ttl
        request = (tool, call, tool.version(), lifetime, me)
        reading = await self._read(*request)
        while reading.reader is not me and asked - reading.finished >= lifetime:
            self._read.cache_invalidate(*request)
            reading = await self._read(*request)
        if not is_worth_keeping(reading.result):
            self._read.cache_invalidate(*request)
        return reading.result, None if reading.reader is me else time.monotonic() - reading.finished

    async def fetch(self, tool: Tool, call: Call, lifetime: float) -> tuple[Result, float | None]:
        """What memory lacks. A subclass may find it elsewhere, younger than `lifetime`, and give its age."""
        return await tool.read(call), None

    async def _reading(self, tool: Tool, call: Call, version: Hashable, lifetime: float, reader: object) -> _Reading:
        result, age = await self.fetch(tool, call, lifetime)
        return _Reading(result, time.monotonic() - (age or 0), reader if age is None else None)


def is_worth_keeping(result: Result) -> bool:
    return result.status != "error" and not result.incomplete


def _key(tool: Tool, call: Call, version: Hashable, lifetime: float, reader: object) -> Hashable:
    return tool, call.key, version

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
        self._read = alru_cache(maxsize=size, key=_key)(_read)

    async def get(self, tool: Tool, call: Call, *, fresh: bool = False) -> tuple[Result, float | None]:
        """The result, and its age in seconds if another caller read it."""
        asked, me = time.monotonic(), object()
        lifetime = 0 if fresh and tool.live else tool.ttl
        request = (tool, call, tool.version(), me)
        reading = await self._read(*request)
        if reading.reader is not me and asked - reading.finished >= lifetime:
            self._read.cache_invalidate(*request)
            reading = await self._read(*request)
        if reading.result.status == "error" or reading.result.incomplete:
            self._read.cache_invalidate(*request)
        return reading.result, None if reading.reader is me else time.monotonic() - reading.finished


def _key(tool: Tool, call: Call, version: Hashable, reader: object) -> Hashable:
    return tool, call.key, version


async def _read(tool: Tool, call: Call, version: Hashable, reader: object) -> _Reading:
    return _Reading(await tool.read(call), time.monotonic(), reader)

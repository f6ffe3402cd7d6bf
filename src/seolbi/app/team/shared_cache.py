"""The cache's second level, in Redis. When that is away, each replica goes on with its own memory."""

import asyncio
import hashlib
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from typing import Any

from seolbi.agent import Call, Result, Tool
from seolbi.agent.cache import Cache, is_worth_keeping
from seolbi.maintenance.saved import restore_result, save_result
from seolbi.messages import SeolbiError, message, missing_extra

_PATIENCE_SECONDS = 0.25
_PAUSE_SECONDS = 5


class SharedCache(Cache):
    def __init__(self, url: str, edition: Callable[[], tuple[str, float]]) -> None:
        """`edition` is `Site.edition`."""
        super().__init__()
        try:
            import redis
        except ModuleNotFoundError as error:
            raise missing_extra("redis") from error
        try:
            self._redis: Any = redis.from_url(
                url, socket_timeout=_PATIENCE_SECONDS, socket_connect_timeout=_PATIENCE_SECONDS
            )
        except ValueError:
            raise SeolbiError("team.bad_cache_url") from None
        self._edition, self._failure, self._release = edition, redis.RedisError, version("seolbi")
        self._paused_until, self._was_up = 0.0, True

    async def fetch(self, tool: Tool, call: Call, lifetime: float) -> tuple[Result, float | None]:
        key, found = await asyncio.to_thread(self._look_up, call, lifetime)
        if found:
            return found
        result = await tool.read(call)
        if is_worth_keeping(result):
            entry = f"{time.time()} {save_result(result)}".encode(errors="backslashreplace")
            await asyncio.to_thread(self._ask, "SET", key, entry, "PX", max(round(tool.ttl * 1000), 1))
        return result, None

    def is_up(self) -> bool:
        return bool(self._ask("PING"))

    def close(self) -> None:
        self._redis.close()

    def _look_up(self, call: Call, lifetime: float) -> tuple[str, tuple[Result, float] | None]:
        edition, changed = self._edition()
        key = "seolbi:" + hashlib.sha256(repr((self._release, edition, call.key)).encode()).hexdigest()
        if lifetime and (entry := self._ask("GET", key)):
            with suppress(ValueError):
                read_at, _, saved = entry.decode().partition(" ")
                if float(read_at) >= changed and 0 <= (age := time.time() - float(read_at)) < lifetime:
                    return key, (restore_result(saved), age)
        return key, None

    def _ask(self, *command: object) -> Any:
        if time.monotonic() < self._paused_until:
            return None
        try:
            reply, self._was_up = self._redis.execute_command(*command), True
        except self._failure:
            if self._was_up:
                logging.getLogger("seolbi").warning(message("team.cache_down").text("en"))
            reply, self._was_up, self._paused_until = None, False, time.monotonic() + _PAUSE_SECONDS
        return reply

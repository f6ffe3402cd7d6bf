"""Runs coroutines for synchronous callers."""

import asyncio
import threading
from collections.abc import Coroutine
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")


def wait_for(coroutine: Coroutine[Any, Any, T]) -> T:
    """On one lasting event loop: the cache and a model's connections belong to the loop that made them."""
    future = asyncio.run_coroutine_threadsafe(_outcome(coroutine), _loop())
    try:
        outcome = future.result()
    finally:
        future.cancel()
    if isinstance(outcome, SystemExit):
        raise outcome
    return outcome


async def _outcome(coroutine: Coroutine[Any, Any, T]) -> T | SystemExit:
    """A callback's exit, as on a closed pipe, would end the loop and leave its caller waiting for ever."""
    try:
        return await coroutine
    except SystemExit as leaving:
        return leaving


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="seolbi", daemon=True).start()
    return loop

"""A bounded line in front of the model: a question is answered in its turn, or refused at once."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from seolbi.messages import SeolbiError


class Queue:
    def __init__(self, parallel: int, waiting: int) -> None:
        self._turns, self._parallel, self._places = asyncio.Semaphore(parallel), parallel, parallel + waiting
        self.length = 0  # with those being answered

    @property
    def ahead(self) -> int:
        """How many have to end before a new one begins."""
        return max(self.length - self._parallel + 1, 0)

    def check_room(self) -> None:
        if self.length >= self._places:
            raise SeolbiError("team.busy")

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        self.check_room()
        self.length += 1
        try:
            async with self._turns:
                yield
        finally:
            self.length -= 1

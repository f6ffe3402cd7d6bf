"""Asks a server until it replies, or until asking again is of no use."""

import asyncio
from collections.abc import Collection
from functools import partial

from pydantic_ai.direct import model_request

from seolbi.agent.exchange import Reply, Request
from seolbi.agent.model.chat import NoNativeCalls, ServerUnusable
from seolbi.agent.model.served.failures import explained, is_unusable, may_pass, refused_settings, says_no_tools
from seolbi.agent.model.served.providers import Server, Setting
from seolbi.agent.model.served.translation import messages_of, parameters_of, reply_of
from seolbi.agent.run import PolicyError

_PAUSES = (0.5, 1.5)  # before the second and the third try
_LONGEST_PAUSE = 5
_SHORTEST_KEY = 6  # in a reply, anything shorter is likelier a word or a part's number


class ServedModel:
    native_calls = True

    def __init__(self, name: str, server: Server, timeout: float) -> None:
        self.name, self.context = name, server.context
        self._server, self._timeout = server, timeout
        self._refused: set[Setting] = set()

    async def complete(self, request: Request) -> Reply:
        pauses, refused, settings = iter(_PAUSES), self._refused, self._server.settings
        while True:
            try:
                reply = await self._send(request, refused)
            except Exception as error:  # whatever a server does, the run ends with a report
                cause = explained(error, self._server.endpoint, self._timeout)
                more = refused | refused_settings(error)
                if request.tools and says_no_tools(error):
                    failure: PolicyError = NoNativeCalls(cause)
                elif settings(request, more) != settings(request, refused):
                    refused = more
                    continue
                elif may_pass(error) and (pause := next(pauses, None)) is not None:
                    await asyncio.sleep(max(pause, min(getattr(error, "retry_after", None) or 0, _LONGEST_PAUSE)))
                    continue
                else:
                    failure = ServerUnusable(cause) if is_unusable(error) else PolicyError(cause)
            else:
                # Each step has a schema of its own, and the next may be taken.
                self._refused = refused - {"schema"}
                return reply
            raise failure  # out here it holds no library error, whose text may hold the key

    async def _send(self, request: Request, refused: Collection[Setting]) -> Reply:
        async with asyncio.timeout(self._timeout):
            response = await model_request(
                self._server.model,
                list(messages_of(request.turns)),
                model_settings=self._server.settings(request, refused),
                model_request_parameters=parameters_of(request.tools),
                instrument=False,
            )
        return reply_of(response, partial(self._server.endpoint.redacted, shortest=_SHORTEST_KEY))

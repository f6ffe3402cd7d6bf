"""A model behind a server, through pydantic-ai's direct requests. Importing this takes a second."""

import asyncio
import json
import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from pydantic_ai import messages as wire
from pydantic_ai.direct import model_request
from pydantic_ai.exceptions import ModelConnectionError, ModelHTTPError, ModelTimeoutError
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.tools import ToolDefinition

from seolbi.agent.exchange import Reply, Request, Turn, Usage
from seolbi.agent.model.actions import read_call
from seolbi.agent.model.chat import NoNativeCalls
from seolbi.agent.model.servers import Server, server_for
from seolbi.agent.run import PolicyError

_PAUSES = (0.5, 1.5)  # before the second and the third try
_LONGEST_PAUSE = 5
_NO_TOOLS = re.compile(
    r"(?i)not support (?:tool|function)|tools?\b.{0,30}not supported|enable-auto-tool-choice|--jinja"
)
_REASONING = re.compile(r"(?is)\A.*</think(?:ing)?>|<think(?:ing)?>.*\Z")
# A setting that a server may refuse, and the words by which its error names it.
_OPTIONAL = {"temperature": "temperature", "extra_body": "response_format|json_schema|grammar"}


def served_model(provider: str, name: str, base_url: str | None, timeout: float) -> "ServedModel":
    return ServedModel(f"{provider}:{name}", server_for(provider, name, base_url), timeout)


class ServedModel:
    native_calls = True

    def __init__(self, name: str, server: Server, timeout: float) -> None:
        self.name, self.context = name, server.context
        self._server, self._timeout = server, timeout
        self._refused: set[str] = set()

    async def complete(self, request: Request) -> Reply:
        pauses = iter(_PAUSES)
        while True:
            try:
                async with asyncio.timeout(self._timeout):
                    return self._reply(await self._send(request))
            except Exception as error:  # whatever a server does, the run ends with a report
                if self._learns_from(error, request):
                    continue
                if not _may_pass(error) or (pause := next(pauses, None)) is None:
                    raise self._explained(error) from None
                await asyncio.sleep(max(pause, min(getattr(error, "retry_after", None) or 0, _LONGEST_PAUSE)))

    async def _send(self, request: Request) -> wire.ModelResponse:
        tools = [
            ToolDefinition(
                name=t.name,
                description=t.description,
                parameters_json_schema=dict(t.parameters),
                strict=False,
            )
            for t in request.tools
        ]
        settings = self._server.settings(request)
        for refused in self._refused:
            settings.pop(refused, None)  # type: ignore[misc]
        return await model_request(
            self._server.model,
            list(_messages(request.turns)),
            model_settings=settings,
            model_request_parameters=ModelRequestParameters(function_tools=tools),
            instrument=False,
        )

    def _learns_from(self, error: Exception, request: Request) -> bool:
        """Whether the server refused a setting that can be done without. The prompt describes a schema too."""
        if not isinstance(error, ModelHTTPError):
            return False
        if request.tools and _NO_TOOLS.search(str(error.body)):
            raise NoNativeCalls(str(self._explained(error))) from None
        sent = self._server.settings(request).keys() - self._refused
        named = {name for name, words in _OPTIONAL.items() if name in sent and re.search(words, str(error.body))}
        self._refused |= named
        return bool(named)

    def _reply(self, response: wire.ModelResponse) -> Reply:
        said = [part.content for part in response.parts if isinstance(part, wire.TextPart)]
        raw = [f"<think>{part.content}</think>" for part in response.parts if isinstance(part, wire.ThinkingPart)]
        raw += [*said, *(f"{part.tool_name} {part.args}" for part in response.tool_calls)]
        used = response.usage
        usage = Usage(1, used.input_tokens, used.output_tokens, used.cache_read_tokens)
        return Reply(
            self._server.redacted(_REASONING.sub("", "".join(said)).strip()),
            tuple(read_call(part.tool_name, part.args) for part in response.tool_calls),
            usage if used.input_tokens or used.output_tokens else Usage(1, None, None, None),
            self._server.redacted("\n".join(raw)),
            cut_short=response.finish_reason == "length",
        )

    def _explained(self, error: Exception) -> PolicyError:
        server = self._server
        if isinstance(error, TimeoutError | ModelTimeoutError):
            return PolicyError(f"timeout: {server.address} did not answer in {self._timeout:g} s; see --timeout")
        if isinstance(error, ModelConnectionError):
            return PolicyError(f"the connection to {server.address} failed; is the server running?")
        if isinstance(error, ModelHTTPError) and error.status_code in (401, 403):
            return PolicyError(f"HTTP {error.status_code}: check {server.key_variable}")
        status = f"HTTP {error.status_code}" if isinstance(error, ModelHTTPError) else "an unusable reply"
        detail = " ".join(server.redacted(_servers_words(getattr(error, "body", None) or str(error))).split())
        return PolicyError(f"{status} from {server.address}: {detail[:200]}")


def _may_pass(error: Exception) -> bool:
    if isinstance(error, ModelHTTPError):
        return error.status_code in (408, 429) or error.status_code >= 500
    return isinstance(error, ModelConnectionError) and not isinstance(error, ModelTimeoutError)


def _servers_words(body: object) -> str:
    if isinstance(body, dict):
        return _servers_words(body.get("error") or body.get("message") or json.dumps(body, default=str))
    # Of a stream that nobody asked for, an error frame says most.
    return str(body)[max(str(body).rfind('"error"'), 0) :]


def _messages(turns: Sequence[Turn]) -> Iterator[wire.ModelMessage]:
    for from_model, group in groupby(turns, key=lambda turn: turn.role == "assistant"):
        if from_model:
            yield from map(_response, group)
        else:
            yield wire.ModelRequest([_request_part(turn) for turn in group])


def _response(turn: Turn) -> wire.ModelResponse:
    calls = [wire.ToolCallPart(call.tool, dict(call.args), call.id) for call in turn.calls]
    return wire.ModelResponse([wire.TextPart(turn.text), *calls] if turn.text else calls)


def _request_part(turn: Turn) -> wire.ModelRequestPart:
    if turn.role == "tool":
        return wire.ToolReturnPart(turn.calls[0].tool, turn.text, turn.calls[0].id)
    return wire.SystemPromptPart(turn.text) if turn.role == "system" else wire.UserPromptPart(turn.text)

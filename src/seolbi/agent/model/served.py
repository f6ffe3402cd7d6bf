"""A model behind a server, through pydantic-ai's direct requests. Importing this takes a second."""

import os
from collections.abc import Iterator, Sequence
from itertools import groupby

from openai import AsyncOpenAI
from pydantic_ai import messages as wire
from pydantic_ai.direct import model_request
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider
from pydantic_ai.tools import ToolDefinition

from seolbi.agent.model.actions import read_call
from seolbi.agent.model.chat import Reply, Request, Turn
from seolbi.agent.run import PolicyError, Usage


class ServedModel:
    native_calls = True

    def __init__(self, name: str, model: Model) -> None:
        self.name, self._model = name, model

    async def complete(self, request: Request) -> Reply:
        tools = [
            ToolDefinition(
                name=t.name,
                description=t.description,
                parameters_json_schema=dict(t.parameters),
                strict=False,
            )
            for t in request.tools
        ]
        try:
            response = await model_request(
                self._model,
                list(_messages(request.turns)),
                model_settings={"temperature": 0, "max_tokens": request.max_tokens},
                model_request_parameters=ModelRequestParameters(function_tools=tools),
            )
        except Exception as error:  # whatever a server does, the run ends with a report
            raise PolicyError(str(error)) from error
        calls = tuple(read_call(part.tool_name, part.args) for part in response.tool_calls)
        usage = Usage(1, response.usage.input_tokens or None, response.usage.output_tokens or None)
        return Reply((response.text or "").strip(), calls, usage)


def openai_compatible(name: str, base_url: str | None) -> ServedModel:
    client = AsyncOpenAI(base_url=base_url, api_key=os.environ.get("OPENAI_API_KEY") or "none")
    return ServedModel(f"openai:{name}", OpenAIChatModel(name, provider=OpenAIProvider(openai_client=client)))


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

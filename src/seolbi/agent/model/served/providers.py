"""Each provider's library, and the settings that it is sent."""

import warnings
from collections.abc import Callable, Collection
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any, Literal

from openai import AsyncOpenAI
from pydantic_ai.models import Model
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.profiles.openai import OpenAIModelProfile
from pydantic_ai.providers.openai import OpenAIProvider
from pydantic_ai.settings import ModelSettings

from seolbi.agent.exchange import Request
from seolbi.agent.model.chat import ModelError
from seolbi.agent.model.served.bodies import read_completion, read_message
from seolbi.agent.model.served.client import Client
from seolbi.agent.model.served.endpoint import Endpoint, hosted_endpoint, ollama_endpoint

Setting = Literal["temperature", "max_tokens", "schema"]

# These would land in the middle of a report. A retired model's server says so itself.
warnings.filterwarnings("ignore", r"Sampling parameters|Model .* (deprecated|retired)", module=r"pydantic_ai\.")


@dataclass(frozen=True)
class Server:
    model: Model
    endpoint: Endpoint
    settings: Callable[[Request, Collection[Setting]], ModelSettings]  # without those that it refused
    context: int = 8000


def _openai(name: str, base_url: str | None) -> Server:
    endpoint = hosted_endpoint(base_url, "OPENAI", "https://api.openai.com/v1")
    model = _chat_model(name, endpoint.url.geturl(), endpoint.key, Client(endpoint, read_completion))
    return Server(model, endpoint, _chat_settings)


def _ollama(name: str, base_url: str | None) -> Server:
    endpoint = ollama_endpoint(base_url)
    client = Client(endpoint, read_completion, own_headers=True)
    model = _chat_model(name, f"{endpoint.root}/v1", endpoint.key, client)
    return Server(model, endpoint, _chat_settings, context=4096)  # its least default, which /v1 cannot raise


def _anthropic(name: str, base_url: str | None) -> Server:
    if not find_spec("anthropic"):
        raise ModelError("missing_extra", "anthropic")
    from anthropic import AsyncAnthropic
    from pydantic_ai.models.anthropic import AnthropicModel, AnthropicModelSettings
    from pydantic_ai.providers.anthropic import AnthropicProvider

    def settings(request: Request, refused: Collection[Setting]) -> ModelSettings:
        # No temperature: the current API rejects one. The instructions last across questions, the messages in one.
        chosen = AnthropicModelSettings(
            max_tokens=request.max_tokens, anthropic_cache_instructions=True, anthropic_cache_messages=True
        )
        if request.schema and "schema" not in refused:
            form = {"type": "json_schema", "schema": _without_bounds(request.schema)}
            chosen["extra_body"] = {"output_config": {"format": form}}
        return chosen

    endpoint = hosted_endpoint(base_url, "ANTHROPIC", "https://api.anthropic.com")
    client = AsyncAnthropic(
        base_url=endpoint.root,
        api_key=endpoint.key or "none",
        max_retries=0,
        timeout=None,
        http_client=Client(endpoint, read_message),
    )
    return Server(AnthropicModel(name, provider=AnthropicProvider(anthropic_client=client)), endpoint, settings)


PROVIDERS = {"openai": _openai, "ollama": _ollama, "anthropic": _anthropic}


def _chat_model(name: str, url: str, key: str, http_client: Client) -> Model:
    client = AsyncOpenAI(base_url=url, api_key=key or "none", max_retries=0, timeout=None, http_client=http_client)
    profile = OpenAIModelProfile(
        openai_chat_supports_max_completion_tokens=False,  # Ollama would ignore that name without a word
        thinking_tags=("\0", "\0"),  # left in the text: the library would pass unclosed reasoning off as an answer
    )
    return OpenAIChatModel(name, provider=OpenAIProvider(openai_client=client), profile=profile)


def _chat_settings(request: Request, refused: Collection[Setting]) -> ModelSettings:
    extra: dict[str, object] = {}
    chosen = ModelSettings(extra_body=extra)
    if "temperature" not in refused:
        chosen["temperature"] = 0
    if "max_tokens" in refused:
        extra["max_completion_tokens"] = request.max_tokens
    else:
        chosen["max_tokens"] = request.max_tokens
    if request.schema and "schema" not in refused:
        # Not strict, which would reject optional arguments.
        extra["response_format"] = {"type": "json_schema", "json_schema": {"name": "actions", "schema": request.schema}}
    return chosen


def _without_bounds(schema: Any) -> Any:
    """Anthropic refuses a schema that bounds a length or a number."""
    if isinstance(schema, list):
        return [_without_bounds(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    bounds = ("maxItems", "minLength", "maxLength", "minimum", "maximum")
    return {
        key: _without_bounds(value)
        for key, value in schema.items()
        if key not in bounds or isinstance(value, dict)  # an argument may have such a name
    }

"""Each provider's address, key and peculiarities."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from urllib.parse import SplitResult, unquote, urlsplit

from openai import AsyncOpenAI
from openai.types.chat import ChatCompletion
from pydantic_ai.models import Model
from pydantic_ai.models.openai import LenientChatCompletion, OpenAIChatModel
from pydantic_ai.profiles.openai import OpenAIModelProfile
from pydantic_ai.providers.openai import OpenAIProvider
from pydantic_ai.settings import ModelSettings

from seolbi.agent.exchange import Request
from seolbi.agent.model.chat import ModelError

_OPENAI, _ANTHROPIC = "https://api.openai.com/v1", "https://api.anthropic.com"


@dataclass(frozen=True)
class Server:
    model: Model
    url: SplitResult
    key_variable: str
    settings: Callable[[Request], ModelSettings]
    context: int = 8000

    @property
    def address(self) -> str:
        return self.url.netloc.rpartition("@")[2]

    def redacted(self, text: str) -> str:
        """A server may echo the key. Placeholders such as "x" are left alone."""
        for secret in (_key(self.key_variable), unquote(self.url.password or "")):
            text = text.replace(secret, "***") if len(secret) > 5 else text
        return text


def server_for(provider: str, name: str, base_url: str | None) -> Server:
    if provider not in _PROVIDERS:
        raise ModelError("unknown_provider", f"{provider}:{name}")
    return _PROVIDERS[provider](name, base_url)


def _openai(name: str, base_url: str | None) -> Server:
    return _compatible(name, _hosted_or(base_url, "OPENAI", _OPENAI), "OPENAI_API_KEY")


def _ollama(name: str, base_url: str | None) -> Server:
    given = base_url or os.environ.get("OLLAMA_HOST", "").strip() or "127.0.0.1"
    url = _parsed(given if "://" in given else f"http://{'127.0.0.1' * given.startswith(':')}{given}")
    if "://" not in given and url.port is None:
        url = url._replace(netloc=f"{url.netloc}:11434")
    url = url._replace(path=url.path.rstrip("/").removesuffix("/v1") + "/v1")
    return _compatible(name, url, "OLLAMA_API_KEY", context=4096)  # its default, which /v1 cannot raise


def _anthropic(name: str, base_url: str | None) -> Server:
    if not find_spec("anthropic"):
        raise ModelError("missing_extra", "anthropic")
    from anthropic import AsyncAnthropic
    from pydantic_ai.models.anthropic import AnthropicModel, AnthropicModelSettings
    from pydantic_ai.providers.anthropic import AnthropicProvider

    def settings(request: Request) -> ModelSettings:
        return AnthropicModelSettings(max_tokens=request.max_tokens, anthropic_cache_messages=True)

    url = _hosted_or(base_url, "ANTHROPIC", _ANTHROPIC)
    root = url.geturl().rstrip("/").removesuffix("/v1")
    client = AsyncAnthropic(base_url=root, api_key=_key("ANTHROPIC_API_KEY") or "none", max_retries=0, timeout=None)
    model = AnthropicModel(name, provider=AnthropicProvider(anthropic_client=client))
    return Server(model, url, "ANTHROPIC_API_KEY", settings)


_PROVIDERS = {"openai": _openai, "ollama": _ollama, "anthropic": _anthropic}


def _compatible(name: str, url: SplitResult, key_variable: str, context: int = 8000) -> Server:
    def settings(request: Request) -> ModelSettings:
        chosen = ModelSettings(temperature=0, max_tokens=request.max_tokens)
        if request.schema:
            schema = {"name": "actions", "schema": request.schema}
            chosen["extra_body"] = {"response_format": {"type": "json_schema", "json_schema": schema}}
        return chosen

    client = AsyncOpenAI(base_url=url.geturl(), api_key=_key(key_variable) or "none", max_retries=0, timeout=None)
    # OpenAI itself wants the newer name of the token limit; Ollama reads only the older.
    is_openai = url.hostname == urlsplit(_OPENAI).hostname
    profile = OpenAIModelProfile(
        openai_chat_supports_max_completion_tokens=is_openai,
        thinking_tags=("\0", "\0"),  # left in the text: the library would pass unclosed reasoning off as an answer
    )
    model = _TolerantModel(name, provider=OpenAIProvider(openai_client=client), profile=profile)
    return Server(model, url, key_variable, settings, context)


class _TolerantModel(OpenAIChatModel):
    def validate_completion(self, response: ChatCompletion) -> LenientChatCompletion:
        """Puts calls into the standard form, without touching what their arguments say."""
        body = response.model_dump(warnings=False)
        for choice in body.get("choices") or ():
            for number, call in enumerate((choice.get("message") or {}).get("tool_calls") or ()):
                call.update(id=f"call{number}", type="function")
                if not isinstance(arguments := call["function"].get("arguments"), str):
                    call["function"]["arguments"] = json.dumps(arguments)
        return LenientChatCompletion.model_validate(body)


def _hosted_or(base_url: str | None, prefix: str, hosted: str) -> SplitResult:
    url = base_url or os.environ.get(f"{prefix}_BASE_URL")
    if not url and not _key(f"{prefix}_API_KEY"):
        raise ModelError("missing_key", f"{prefix}_API_KEY")
    return _parsed(url or hosted)


def _parsed(text: str) -> SplitResult:
    try:
        url = urlsplit(text.strip())
        if url.scheme in ("http", "https") and url.hostname and url.port != 0:
            return url
    except ValueError:
        pass
    raise ModelError("bad_url", "it must start with http:// or https://")


def _key(variable: str) -> str:
    return os.environ.get(variable, "").strip()

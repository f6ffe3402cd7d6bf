"""From `provider:name` to a policy. Each provider's libraries are imported only when it is chosen."""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from importlib.util import find_spec
from typing import Literal

from seolbi.agent.model.chat import ChatModel
from seolbi.agent.model.policy import ModelPolicy
from seolbi.agent.model.prompt import Prompt

Loading = Callable[[], AbstractContextManager[object]]
Cause = Literal["unknown_provider", "missing_extra", "missing_key", "bad_url", "not_loaded"]


class ModelError(Exception):
    """The model cannot be used as it was named."""

    def __init__(self, cause: Cause, detail: str) -> None:
        super().__init__(f"{cause.replace('_', ' ')}: {detail}")
        self.cause, self.detail = cause, detail


def model_policy(
    model: str, *, base_url: str | None = None, prompt: Prompt | None = None, loading: Loading = nullcontext
) -> ModelPolicy:
    """`openai:NAME` for any compatible server, or `local:HUB_ID_OR_PATH`. Raises ModelError.

    A local model is loaded inside `with loading():`, for a caller that shows progress.
    """
    provider, _, name = model.partition(":")
    if provider == "local" and name:
        return ModelPolicy(_local(name, loading), prompt)
    if provider not in _SERVERS or not name:
        raise ModelError("unknown_provider", model)
    if base_url and not base_url.lower().startswith(("http://", "https://")):
        raise ModelError("bad_url", base_url)
    return ModelPolicy(_SERVERS[provider](name, base_url), prompt)


def _openai(name: str, base_url: str | None) -> ChatModel:
    if not (base_url or os.environ.get("OPENAI_BASE_URL") or os.environ.get("OPENAI_API_KEY")):
        raise ModelError("missing_key", "OPENAI_API_KEY")
    from seolbi.agent.model.served import openai_compatible

    return openai_compatible(name, base_url)


def _local(name: str, loading: Loading) -> ChatModel:
    if not (find_spec("mistralrs") and find_spec("huggingface_hub")):
        raise ModelError("missing_extra", "local")
    from seolbi.agent.model.local import LocalModel, model_folder

    try:
        folder = model_folder(name)
        with loading():
            return LocalModel(f"local:{name}", folder)
    except Exception as error:  # the hub client and the loader each have errors of their own
        raise ModelError("not_loaded", f"{name}: {str(error).strip().splitlines()[0]}") from error


_SERVERS: dict[str, Callable[[str, str | None], ChatModel]] = {"openai": _openai}

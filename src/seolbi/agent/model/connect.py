"""From `provider:name` to a policy. Each provider's libraries are imported only when it is chosen."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from importlib.util import find_spec

from seolbi.agent.model.chat import ChatModel, ModelError
from seolbi.agent.model.policy import ModelPolicy
from seolbi.agent.model.prompt import Prompt
from seolbi.agent.run import Policy

Loading = Callable[[], AbstractContextManager[object]]
REQUEST_SECONDS = 180


def model_policy(
    model: str,
    *,
    base_url: str | None = None,
    prompt: Prompt | None = None,
    summary: bool = True,
    context: int | None = None,
    timeout: float = REQUEST_SECONDS,
) -> Policy:
    """`openai:NAME`, `ollama:NAME`, `anthropic:NAME` or `local:HUB_ID_OR_PATH`. Raises ModelError.

    `context` is the model's, in tokens; `timeout` is the wait for a server's reply. Without `summary` the
    model is not asked for last words.
    """
    return ModelPolicy(chat_model(model, base_url, timeout), prompt, summary=summary, context=context)


def chat_model(model: str, base_url: str | None, timeout: float, loading: Loading = nullcontext) -> ChatModel:
    """A local one is loaded inside `with loading():`."""
    provider, _, name = model.partition(":")
    if not name:
        raise ModelError("unknown_provider", model)
    if provider == "local":
        return _local(name, loading)
    from seolbi.agent.model.served import served_model

    return served_model(provider, name, base_url, timeout)


def _local(name: str, loading: Loading) -> ChatModel:
    if not all(map(find_spec, ("mistralrs", "huggingface_hub", "psutil"))):
        raise ModelError("missing_extra", "local")
    from seolbi.agent.model.local import LocalModel, model_folder

    try:
        folder = model_folder(name)
        with loading():
            return LocalModel(f"local:{name}", folder)
    except Exception as error:  # the hub client and the loader each have errors of their own
        raise ModelError("not_loaded", f"{name}: {' '.join(str(error).split())[:300]}") from error

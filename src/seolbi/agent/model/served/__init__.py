"""A model behind a server, through pydantic-ai's direct requests. Importing this takes a second."""

from seolbi.agent.model.chat import ChatModel, ModelError
from seolbi.agent.model.served.model import ServedModel
from seolbi.agent.model.served.providers import PROVIDERS


def served_model(provider: str, name: str, base_url: str | None, timeout: float) -> ChatModel:
    """Raises ModelError. Nothing is sent until the first request."""
    if provider not in PROVIDERS:
        raise ModelError("unknown_provider", f"{provider}:{name}")
    return ServedModel(f"{provider}:{name}", PROVIDERS[provider](name, base_url), timeout)

"""What the model policy needs of a language model, wherever it runs."""

from typing import Literal, Protocol

from seolbi.agent.exchange import Reply, Request
from seolbi.agent.run import PolicyError

Cause = Literal["unknown_provider", "missing_extra", "missing_key", "bad_url", "not_loaded", "no_native_calls"]


class ModelError(Exception):
    """The model cannot be used as it was named."""

    def __init__(self, cause: Cause, detail: str) -> None:
        super().__init__(f"{cause.replace('_', ' ')}: {detail}")
        self.cause, self.detail = cause, detail


class NoNativeCalls(PolicyError):
    """The server says that this model, or the way it was started, takes no tools."""


class ServerUnusable(PolicyError):
    """The server cannot be reached, or refuses whatever it is sent."""


class ChatModel(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def native_calls(self) -> bool: ...

    @property
    def context(self) -> int:
        """Tokens, for prompt and reply together, unless the user says otherwise."""

    async def complete(self, request: Request) -> Reply:
        """Raises PolicyError, whose text is shown to users and logged."""

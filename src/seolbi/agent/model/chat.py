"""What the model policy needs of a language model, wherever it runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from seolbi.agent.run import Usage
from seolbi.agent.tool import Call


@dataclass(frozen=True)
class Turn:
    role: Literal["system", "user", "assistant", "tool"]
    text: str = ""
    calls: tuple[Call, ...] = ()  # an assistant's calls, or the one that a tool turn answers


@dataclass(frozen=True)
class ToolSpec:
    name: str
    description: str
    parameters: Mapping[str, Any]


@dataclass(frozen=True)
class Request:
    """Either `tools` for native calls, or a `schema` that the reply's text must follow."""

    turns: Sequence[Turn]
    tools: Sequence[ToolSpec] = ()
    schema: Mapping[str, Any] | None = None
    max_tokens: int = 1024


@dataclass(frozen=True)
class Reply:
    text: str
    calls: tuple[Call, ...]
    usage: Usage


class ChatModel(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def native_calls(self) -> bool: ...

    async def complete(self, request: Request) -> Reply:
        """Raises PolicyError."""

"""One request to a language model and its reply, in no server's format."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from seolbi.agent.tool import Call


@dataclass(frozen=True)
class Usage:
    """Tokens are None where a server did not report them."""

    requests: int = 0
    input_tokens: int | None = 0
    output_tokens: int | None = 0
    cached_tokens: int | None = 0  # those of the input that the server had cached

    @property
    def tokens(self) -> int | None:
        return (
            None if self.input_tokens is None or self.output_tokens is None else self.input_tokens + self.output_tokens
        )

    def __add__(self, other: "Usage") -> "Usage":
        def add(a: int | None, b: int | None) -> int | None:
            return None if a is None or b is None else a + b

        return Usage(
            self.requests + other.requests,
            add(self.input_tokens, other.input_tokens),
            add(self.output_tokens, other.output_tokens),
            add(self.cached_tokens, other.cached_tokens),
        )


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
    text: str  # without any reasoning
    calls: tuple[Call, ...]
    usage: Usage
    raw: str = ""  # as the model said it, reasoning and all, for the trace
    cut_short: bool = False  # it ran into `max_tokens`


@dataclass
class Exchange:
    request: Request
    reply: Reply | None = None  # None: it failed, or the time ran out
    error: str = ""
    left_out: int = 0  # turns dropped or shortened to fit the context
    prompt_cut: bool = False  # the server counted fewer tokens than it can have been sent
    started: float = field(default_factory=time.time)
    seconds: float = 0

    @property
    def usage(self) -> Usage:
        return self.reply.usage if self.reply else Usage(requests=1)

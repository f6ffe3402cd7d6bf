"""A tool is a typed function that returns data, a status and the calls that its result makes worthwhile."""

import asyncio
import inspect
import json
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, get_type_hints

from pydantic import BaseModel, ConfigDict, ValidationError, create_model

if TYPE_CHECKING:
    from seolbi.agent.run import Run

Arguments = dict[str, Any]
Offers = Callable[["Run"], "Offer | None"]


@dataclass(frozen=True)
class Call:
    tool: str
    args: Mapping[str, Any] = field(default_factory=dict, hash=False)
    id: str = field(default="", compare=False)
    unreadable: str = ""  # the arguments as a model sent them, when they were no JSON object

    @property
    def key(self) -> str:
        return self.tool + self.unreadable + json.dumps(self.args, sort_keys=True, default=str)

    def __str__(self) -> str:
        args = ", ".join(f"{k}={json.dumps(v, ensure_ascii=False, default=str)}" for k, v in self.args.items())
        return f"{self.tool}({self.unreadable or args})"


@dataclass(frozen=True)
class Result:
    data: Any = None  # everything, for the report
    brief: str = ""  # what the next decision needs; shown to a model in place of `data` under `compact`
    status: Literal["ok", "empty", "error"] = "ok"
    leads: tuple[Call, ...] = ()
    hint: str = ""  # what to try next; shown under `recover`, and never evidence
    incomplete: bool = False  # a part of its sources failed, so it is not cached


@dataclass(frozen=True)
class Choice:
    """What one argument may be."""

    values: Sequence[str] = ()
    words: bool = False  # or any words that are not a code
    required: bool = False


@dataclass(frozen=True)
class Offer:
    """A tool's place on the menu. Arguments that it does not name are free."""

    choices: Mapping[str, Choice] = field(default_factory=dict)
    # Why a call, as the policy wrote it, is not allowed, or "". By default: a value outside its choice.
    objection: Callable[[Call], str] | None = None


class InvalidCall(Exception):
    """The call cannot be run as it stands. A policy may mend it."""

    def __init__(self, problem: str, hint: str = "") -> None:
        super().__init__(problem)
        self.hint = hint


class Tool:
    """Wraps a plain or async function, which returns a `Result` or just its data.

    `canonical` rewrites arguments so that two spellings of one call are one key. Results are cached for `ttl`
    seconds or until `version()` changes; those of a `live` tool are not reused when a question says "now".
    `offers` says what the menu holds of this tool at this point of a run; None is nothing.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        *,
        canonical: Callable[[Arguments], Arguments] | None = None,
        ttl: float = 0,
        version: Callable[[], Hashable] = lambda: None,
        live: bool = False,
        offers: Offers = lambda run: Offer(),
    ) -> None:
        self.name = function.__name__
        self.description = " ".join((inspect.getdoc(function) or "").split())
        self.ttl, self.version, self.live, self.offers = ttl, version, live, offers
        self._function, self._canonical = function, canonical

    @cached_property
    def parameters(self) -> dict[str, Any]:
        """The arguments' JSON schema."""
        schema = self._signature.model_json_schema()
        for described in (schema, *schema["properties"].values()):
            described.pop("title", None)
            described.pop("maxLength", None)  # llama.cpp cannot make a grammar of a long one; `canonical` checks it
        return schema

    def canonical(self, call: Call) -> Call:
        """The call in the one form that guard and cache compare. Raises InvalidCall."""
        if call.unreadable:
            raise InvalidCall("the arguments are not a complete JSON object", self._usage())
        fields = self._signature.model_fields
        given = {k: v for k, v in call.args.items() if v is not None or k not in fields or fields[k].is_required()}
        try:
            args = self._signature.model_validate(given).model_dump(mode="json")
        except ValidationError as error:
            problems = "; ".join(f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
            raise InvalidCall(problems, self._usage()) from None
        args = self._canonical(args) if self._canonical else args
        return Call(self.name, {k: v for k, v in args.items() if v or v != fields[k].default}, call.id)

    async def read(self, call: Call) -> Result:
        args = dict(self._signature.model_validate(call.args))
        if inspect.iscoroutinefunction(self._function):
            value = await self._function(**args)
        else:
            value = await asyncio.to_thread(self._function, **args)
        return value if isinstance(value, Result) else Result(value)

    def _usage(self) -> str:
        return f"Call it as {self.name}({', '.join(self._signature.model_fields)})."

    @cached_property
    def _signature(self) -> type[BaseModel]:
        hints = get_type_hints(self._function, include_extras=True)
        fields: dict[str, Any] = {
            name: (hints.get(name, Any), ... if parameter.default is parameter.empty else parameter.default)
            for name, parameter in inspect.signature(self._function).parameters.items()
        }
        config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True)
        return create_model(self.name, __config__=config, **fields)


def with_canonical_leads(result: Result, tools: Mapping[str, Tool]) -> Result:
    return replace(result, leads=tuple(tools[lead.tool].canonical(lead) for lead in result.leads if lead.tool in tools))


def failed(error: Exception) -> Result:
    hint = "The source failed. Try once more, or go on without it."
    return Result(brief=str(error) or type(error).__name__, status="error", hint=hint)

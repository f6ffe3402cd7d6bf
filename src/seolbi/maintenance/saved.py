"""Results and runs as JSON, so that another replica can go on from them. Never pickle: a store is only data."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

from seolbi.agent import Observation, Result, Run, Switches
from seolbi.agent.run import Step, Stop
from seolbi.maintenance import evidence
from seolbi.messages import Language

T = TypeVar("T")


@dataclass(frozen=True)
class Remembered:
    """As much of an answer as the conversation's next question needs."""

    run: Run
    language: Language


@dataclass(frozen=True)
class _Saved:
    language: Language
    question: str
    note: str
    switches: Switches
    stop: Stop | None
    steps: list[Step]


_cached_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def adapter(kind: type[T]) -> TypeAdapter[T]:
    return _cached_adapter(kind)


def save_result(result: Result) -> str:
    return _text(_packed(result))


def restore_result(text: str) -> Result:
    """Raises ValueError for what another version wrote otherwise."""
    return _unpacked(adapter(Result).validate_python(json.loads(text)))


def save_run(run: Run, language: Language) -> str:
    steps = [
        replace(step, observations=[_with(seen, _packed(seen.result)) for seen in step.observations])
        for step in run.steps
    ]
    return _text(_Saved(language, run.question, run.note, run.switches, run.stop, steps))


def restore_run(text: str) -> Remembered:
    """Raises ValueError, likewise."""
    saved = adapter(_Saved).validate_python(json.loads(text))
    for step in saved.steps:
        step.observations = [_with(seen, _unpacked(seen.result)) for seen in step.observations]
    run = Run(saved.question, {}, saved.switches, note=saved.note, steps=saved.steps, stop=saved.stop)
    return Remembered(run, saved.language)


def _with(seen: Observation, result: Result) -> Observation:
    return replace(seen, result=result)


def _text(value: Any) -> str:
    return json.dumps(adapter(type(value)).dump_python(value), ensure_ascii=False, default=str)


def _packed(result: Result) -> Result:
    data = result.data
    if not isinstance(data, evidence.Evidence):
        return replace(result, data=None)
    return replace(result, data=[type(data).__name__, adapter(type(data)).dump_python(data, mode="json")])


def _unpacked(result: Result) -> Result:
    if result.data is None:
        return result
    name, fields = result.data
    kind = getattr(evidence, name, None)
    if not (isinstance(kind, type) and issubclass(kind, evidence.Evidence)):
        raise ValueError(f"no evidence of the kind {name}")
    return replace(result, data=adapter(kind).validate_python(fields))

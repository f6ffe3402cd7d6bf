"""A plant to ask questions of: the files, the tools, a policy and the report, wired together."""

import asyncio
import math
import os
import time
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from typing import Self

from seolbi.agent import Agent, Event, Finished, Limits, ModelError, Policy, Switches, Tool, model_policy
from seolbi.agent.cache import Cache
from seolbi.agent.model.connect import REQUEST_SECONDS, Loading
from seolbi.agent.model.policy import CallingMode, ModelPolicy
from seolbi.app.background import wait_for
from seolbi.app.folders import find_plant
from seolbi.app.recorder import Recorder
from seolbi.app.site import Site
from seolbi.maintenance.floor import Floor
from seolbi.maintenance.menu import note_on
from seolbi.maintenance.playbook import Playbook
from seolbi.maintenance.prompt import maintenance_prompt
from seolbi.maintenance.question.reading import Reading, read_question
from seolbi.maintenance.saved import Remembered
from seolbi.maintenance.toolbox import Toolbox
from seolbi.messages import Language, SeolbiError, as_typed, missing_extra
from seolbi.report.answer import Answer, answer_from
from seolbi.report.compose import Provenance
from seolbi.report.findings import Findings
from seolbi.sample import SAMPLE_PLANT
from seolbi.sources.progress import Progress, unreported
from seolbi.sources.protocol import QUESTION_BEGAN

LONGEST_QUESTION = 2000
REMEMBERED_QUESTIONS = 20


class Plant:
    """The arguments are the command line's options. `model` may also be a policy of your own.

    Raises SeolbiError, here and from `ask`, for what a user can mend.
    """

    _sees_orders = True

    def __init__(
        self,
        folder: str | os.PathLike[str] | None = None,
        *,
        model: str | Policy = Playbook.name,
        base_url: str | None = None,
        off: Iterable[str] = (),
        rescue: bool = True,
        summary: bool = True,
        context: int | None = None,
        timeout: float = REQUEST_SECONDS,
        limits: Limits | None = None,
        loading: Loading = nullcontext,
        indexing: Progress = unreported,
        calls: CallingMode = "auto",
    ) -> None:
        self._switches, self._limits, self._rescue = _switches(off), limits, rescue
        self._site = Site(find_plant(folder), indexing, with_orders=self._sees_orders)
        self._recorder = Recorder(self._site.data, self._site.folder)
        self._cache = Cache()
        self._model = None if isinstance(model, str) else model
        if isinstance(model, str) and model != Playbook.name:
            with model_errors():
                self._model = connected_model(model, base_url, summary, context, timeout, loading).calling(calls)

    def ask(
        self,
        question: str,
        history: Sequence[Answer] = (),
        *,
        on_event: Callable[[Event], object] | None = None,
    ) -> Answer:
        """`history` is the conversation's earlier answers, oldest first."""

        async def last() -> Answer:
            async for item in self.stream(question, history):
                if isinstance(item, Answer):
                    answer = item
                elif on_event:
                    on_event(item)
            return answer

        return wait_for(last())

    async def stream(self, question: str, history: Sequence[Answer] = ()) -> AsyncIterator[Event | Answer]:
        """The loop's events as they happen, and last of all the answer."""
        async for item in self._unrecorded(checked_question(question), history):
            if isinstance(item, Answer):
                await asyncio.to_thread(self._record, item)
            yield item

    async def _unrecorded(
        self,
        question: str,
        history: Sequence[Answer | Remembered],
        language: Language = "ko",
        given: Reading | None = None,
        arrived: float = math.inf,
    ) -> AsyncIterator[Event | Answer]:
        """`language` is for a first question that is nothing but codes."""
        floor, toolbox = await self._refreshed(arrived)
        past = [answer.run for answer in history[-REMEMBERED_QUESTIONS:]]
        reading = given or toolbox.asked_for(read_question(question, floor, past))
        agent = self._agent(toolbox, Playbook(floor, reading), reading)
        async for event in agent.events(question, past, fresh=reading.wants_fresh, note=note_on(reading)):
            yield event
            if isinstance(event, Finished):
                site = self._site
                provenance = Provenance(agent.policy.name, site.folder == SAMPLE_PLANT, site.oldest_file())
                language = reading.language or (history[-1].language if history else language)
                yield answer_from(Findings(event.run, reading, floor), provenance, language)

    async def _report(self, title: str, given: Reading) -> Answer:
        """The playbook's, on calls that code has chosen. It is not logged."""
        return [item async for item in self._unrecorded(title, (), given=given) if isinstance(item, Answer)].pop()

    async def _refreshed(self, arrived: float = math.inf) -> tuple[Floor, Toolbox]:
        """A question that has waited since `arrived` shares a read that began meanwhile, within the last second."""
        now = time.monotonic()
        QUESTION_BEGAN.set(began := min(max(arrived, now - 1), now))
        return await asyncio.to_thread(self._site.refresh, began)

    def _agent(self, toolbox: Toolbox, playbook: Playbook, reading: Reading) -> Agent:
        build = partial(Agent, self._tools(toolbox), limits=self._limits, cache=self._cache)
        # Defeating a safety device is refused by code, and a handover is a fixed report: no model is asked.
        if self._model is None or reading.refusal == "safety" or reading.is_handover or reading.is_given:
            return build(playbook, switches=replace(self._switches, menu=False))  # the menu is for models
        return build(self._model, fallback=playbook if self._rescue else None, switches=self._switches)

    def _tools(self, toolbox: Toolbox) -> list[Tool]:
        return toolbox.available()

    def _record(self, answer: Answer) -> None:
        self._recorder.record(answer)

    def close(self) -> None:
        self._recorder.close()
        self._site.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def connected_model(
    model: str, base_url: str | None, summary: bool, context: int | None, timeout: float, loading: Loading
) -> ModelPolicy:
    prompt = maintenance_prompt()
    return model_policy(
        model, base_url=base_url, prompt=prompt, summary=summary, context=context, timeout=timeout, loading=loading
    )


@contextmanager
def model_errors() -> Iterator[None]:
    try:
        yield
    except ModelError as error:
        if error.cause == "missing_extra":
            raise missing_extra(error.detail) from error
        raise SeolbiError(f"app.model_{error.cause}", detail=error.detail) from error


def checked_question(question: str) -> str:
    if len(question) > LONGEST_QUESTION:
        raise SeolbiError("app.question_too_long", length=len(question), limit=LONGEST_QUESTION)
    if not question.strip():
        raise SeolbiError("app.question_empty")
    return as_typed(question.strip())


def _switches(off: Iterable[str]) -> Switches:
    names = [name.strip().lower() for name in (off.split(",") if isinstance(off, str) else off) if name.strip()]
    try:
        return Switches.without(names)
    except ValueError as error:
        raise SeolbiError("app.unknown_switch", given=", ".join(names), known=", ".join(Switches.names())) from error

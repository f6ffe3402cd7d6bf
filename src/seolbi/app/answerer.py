"""The one way from a question to its answer. Every surface takes it."""

import asyncio
import math
import os
import time
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from seolbi.agent import Agent, Event, Finished, Limits, Policy, Switches, Tool
from seolbi.agent.cache import Cache
from seolbi.agent.switches import SWITCHES, switches_without
from seolbi.app.background import wait_for
from seolbi.app.folders import find_plant
from seolbi.app.model_options import ModelOptions
from seolbi.app.recorder import Recorder
from seolbi.app.site import Site
from seolbi.maintenance.floor import Floor
from seolbi.maintenance.menu import note_on
from seolbi.maintenance.playbook import Playbook
from seolbi.maintenance.question.reading import Reading
from seolbi.maintenance.saved import Remembered
from seolbi.maintenance.toolbox import Toolbox
from seolbi.messages import Language, SeolbiError, as_typed
from seolbi.report.answer import Answer, answer_from
from seolbi.report.compose import Provenance
from seolbi.report.findings import Findings
from seolbi.sources.progress import Progress, unreported
from seolbi.sources.protocol import QUESTION_BEGAN

LONGEST_QUESTION = 2000
REMEMBERED_QUESTIONS = 20

OnEvent = Callable[[Event], object]


class Answerer:
    def __init__(
        self,
        folder: str | os.PathLike[str] | None,
        model: ModelOptions | Policy | None = None,
        *,
        off: Iterable[str] = (),
        rescue: bool = True,
        limits: Limits | None = None,
        indexing: Progress = unreported,
        with_orders: bool = True,
    ) -> None:
        self.switches, self._limits, self._rescue = _switches(off), limits, rescue
        self.site = Site(find_plant(folder), indexing, with_orders=with_orders)
        self.recorder, self.cache = Recorder(self.site.data, self.site.folder), Cache()
        if isinstance(model, ModelOptions):  # last, since loading one may take minutes
            model = None if model.is_playbook else model.connect()
        self.model = model

    def ask(self, question: str, history: Sequence[Answer] = (), on_event: OnEvent | None = None) -> Answer:
        return wait_for(answer_in(self.logged_events(question, history), on_event))

    async def logged_events(self, question: str, history: Sequence[Answer] = ()) -> AsyncIterator[Event | Answer]:
        async for item in self.events(question, history):
            if isinstance(item, Answer):
                await asyncio.to_thread(self.recorder.record, item)
            yield item

    async def events(
        self,
        question: str,
        history: Sequence[Answer | Remembered] = (),
        language: Language = "ko",
        arrived: float = math.inf,
        given: Reading | None = None,
    ) -> AsyncIterator[Event | Answer]:
        """The loop's, and last of all the answer. `language` is for a first question that is nothing but codes."""
        question = question if given else checked_question(question)
        floor, toolbox = await self.refreshed(arrived)
        past = [answer.run for answer in history[-REMEMBERED_QUESTIONS:]]
        reading = given or toolbox.read(question, past)
        agent = self.agent(toolbox.available(), Playbook(floor, reading), reading)
        async for event in agent.events(question, past, fresh=reading.wants_fresh, note=note_on(reading)):
            yield event
            if isinstance(event, Finished):
                provenance = Provenance(agent.policy.name, self.site.is_sample, self.site.oldest_file())
                language = reading.language or (history[-1].language if history else language)
                yield answer_from(Findings(event.run, reading, floor), provenance, language)

    async def report(self, title: str, given: Reading) -> Answer:
        """The playbook's, on calls that code has chosen. It is not logged."""
        return await answer_in(self.events(title, given=given))

    async def refreshed(self, arrived: float = math.inf) -> tuple[Floor, Toolbox]:
        """A question that has waited since `arrived` shares a read that began meanwhile, within the last second."""
        now = time.monotonic()
        QUESTION_BEGAN.set(began := min(max(arrived, now - 1), now))
        return await asyncio.to_thread(self.site.refresh, began)

    def agent(self, tools: Sequence[Tool], playbook: Playbook, reading: Reading) -> Agent:
        build = partial(Agent, tools, limits=self._limits, cache=self.cache)
        # Defeating a safety device is refused by code, and a handover is a fixed report: no model is asked.
        if self.model is None or reading.refusal == "safety" or reading.is_handover or reading.is_given:
            return build(playbook, switches=replace(self.switches, menu=False))  # the menu is for models
        return build(self.model, fallback=playbook if self._rescue else None, switches=self.switches)

    def close(self) -> None:
        self.recorder.close()
        self.site.close()


async def answer_in(events: AsyncIterator[Event | Answer], on_event: OnEvent | None = None) -> Answer:
    async for item in events:
        if isinstance(item, Answer):
            answer = item
        elif on_event:
            on_event(item)
    return answer


def checked_question(question: str) -> str:
    if len(question) > LONGEST_QUESTION:
        raise SeolbiError("app.question_too_long", length=len(question), limit=LONGEST_QUESTION)
    if not question.strip():
        raise SeolbiError("app.question_empty")
    return as_typed(question.strip())


def _switches(off: Iterable[str]) -> Switches:
    names = [name.strip().lower() for name in (off.split(",") if isinstance(off, str) else off) if name.strip()]
    if not set(names) <= set(SWITCHES):
        raise SeolbiError("app.unknown_switch", given=", ".join(names), known=", ".join(SWITCHES))
    return switches_without(names)

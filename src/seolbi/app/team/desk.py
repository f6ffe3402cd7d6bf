"""A plant that a whole team asks. Nothing of a conversation stays in this process, so any replica can go on."""

import asyncio
import math
import os
import secrets
from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from seolbi.agent import Call, Event
from seolbi.app.answerer import REMEMBERED_QUESTIONS, Answerer
from seolbi.app.team.office import Office
from seolbi.app.team.orders import plan_in
from seolbi.app.team.shared_cache import SharedCache
from seolbi.maintenance.evidence import Evidence, Status
from seolbi.maintenance.floor import Floor
from seolbi.maintenance.question.reading import given_reading
from seolbi.maintenance.saved import Remembered, restore_run, save_run
from seolbi.maintenance.tools.shared import STATUS
from seolbi.messages import Language, SeolbiError
from seolbi.plant.orders import Order, Work
from seolbi.plant.people import Person
from seolbi.plant.records import Equipment, Part
from seolbi.plant.roster import ALL
from seolbi.report.answer import Answer, Report
from seolbi.report.saved import restore_report, save_blocks
from seolbi.store.conversations import Flag, ListedRun, Turn


@dataclass(frozen=True)
class Reply:
    answer: Answer
    conversation: str
    run_id: int | None  # None: the store could not be written


class Desk:
    def __init__(self, answerer: Answerer) -> None:
        self.answerer, self.site = answerer, answerer.site
        self.office = Office(self.site.folder)
        url = os.environ.get("SEOLBI_CACHE_URL")
        self.shared_cache = SharedCache(url, self.site.edition) if url else None
        answerer.cache = self.shared_cache or answerer.cache

    async def floor(self) -> Floor:
        return (await self.answerer.refreshed())[0]

    async def converse(
        self, who: Person, question: str, conversation: str | None, language: Language, arrived: float = math.inf
    ) -> AsyncIterator[Event | Reply]:
        history = await asyncio.to_thread(self._recall, who, conversation) if conversation else []
        conversation = conversation or secrets.token_urlsafe(12)
        async for item in self.answerer.events(question, history, language, arrived):
            if isinstance(item, Answer):
                yield Reply(item, conversation, await asyncio.to_thread(self._remember, who, conversation, item))
            else:
                yield item

    async def statuses(self) -> Status:
        """Of every machine, through the cache, so that many open pages cause one read."""
        _, toolbox = await self.answerer.refreshed()
        tool = next((tool for tool in toolbox.available() if tool.name == STATUS), None)
        data = (await self.answerer.cache.get(tool, Call(STATUS)))[0].data if tool else Evidence()
        return data if isinstance(data, Status) else Status(ALL, (), caveats=data.caveats, failures=data.failures)

    async def machine(self, typed: str) -> Equipment:
        roster = (await self.floor()).roster
        if id := typed if typed in roster.machines else roster.ids.resolve(typed):
            return roster.machines[id]
        if near := roster.suggest(typed[:100]):
            raise SeolbiError("team.no_such_machine_near", typed=typed[:100], near=", ".join(near))
        raise SeolbiError("team.no_such_machine", typed=typed[:100])

    async def diagnose(self, machine: Equipment, language: Language) -> Answer:
        call = Call(STATUS, {"equipment_id": machine.id})
        return await self.answerer.report(machine.id, given_reading([call], language, "now"))

    def reopen(self, run_id: int) -> tuple[ListedRun, Report]:
        run, answer, blocks = self.office.conversations.get(run_id)
        return run, restore_report(answer, blocks)

    def flag(self, who: Person, run_id: int, note: str, should_say: list[str]) -> Flag:
        conversations = self.office.conversations
        run, *_ = conversations.get(run_id)
        asked = [run]
        if run.asker and run.conversation:
            asked = conversations.of(run.asker, run.conversation, REMEMBERED_QUESTIONS, up_to=run_id)
        conversations.flag(flag := Flag(run_id, who.name, [each.question for each in asked], note, should_say))
        return flag

    async def draft(
        self, who: Person, equipment: str, alarm_code: str | None, note: str, run_id: int | None, language: Language
    ) -> tuple[Order, bool]:
        """From that run's report, or else from a diagnosis made now."""
        who.must_be("technician")
        machine = await self.machine(equipment)
        report = (await asyncio.to_thread(self.reopen, run_id))[1] if run_id else await self.diagnose(machine, language)
        plan = plan_in(report, machine.id, alarm_code, note)
        return await asyncio.to_thread(self.office.orders.draft, who, plan, note, run_id, await self._parts())

    async def approve(self, who: Person, id: int) -> Order:
        return await asyncio.to_thread(self.office.orders.approve, who, id, await self._parts())

    async def finish(self, who: Person, id: int, work: Work) -> Order:
        return await asyncio.to_thread(self.office.orders.close, who, id, work, self.site.config.clock())

    def close(self) -> None:
        if self.shared_cache:
            self.shared_cache.close()
        self.office.close()
        self.answerer.close()

    async def _parts(self) -> Mapping[str, Part]:
        """Empty while their source is down, so that an order says to check the stock."""
        floor = await self.floor()
        await asyncio.to_thread(floor.catch_up, "parts")
        return {} if floor.failures("parts") else floor.stockroom.parts

    def _recall(self, who: Person, conversation: str) -> list[Remembered]:
        history = []
        for memory in self.office.conversations.memories(who.name, conversation, REMEMBERED_QUESTIONS):
            with suppress(ValueError):
                history.append(restore_run(memory))
        return history

    def _remember(self, who: Person, conversation: str, answer: Answer) -> int | None:
        turn = Turn(who.name, conversation, save_blocks(answer.blocks), save_run(answer.run, answer.language))
        return self.answerer.recorder.record_with(partial(self.office.conversations.add, turn=turn), answer)

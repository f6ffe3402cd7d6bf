"""Questions, answered whole or step by step."""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from fastapi.sse import EventSourceResponse, ServerSentEvent
from pydantic import BaseModel, Field

from seolbi.agent import Called, Event, Observed, Thought
from seolbi.app.answerer import LONGEST_QUESTION, checked_question
from seolbi.app.team.desk import Reply
from seolbi.messages import Language, SeolbiError
from seolbi.report.answer import AnswerData, json_of
from seolbi.store.appending import storable
from seolbi.ui.web.errors import problem_of
from seolbi.ui.web.visit import Visit, Visiting

router = APIRouter(tags=["ask"])
CONVERSATION = r"^[A-Za-z0-9_.:-]{1,64}$"
_CLIENT_LEFT = 499


class Question(BaseModel):
    question: str = Field(max_length=LONGEST_QUESTION)
    conversation: str | None = Field(None, pattern=CONVERSATION, description="From an answer, or a new one of your own")
    language: Language | None = Field(None, description="For a question that is nothing but codes")


@dataclass(frozen=True)
class LoggedAnswer(AnswerData):
    run_id: int | None
    conversation: str | None


async def _admitted(asked: Question, visit: Visiting) -> Question:
    """Before a stream begins, while there is still a status to refuse with."""
    checked_question(asked.question)
    visit.server.queue.check_room()
    return asked


Admitted = Annotated[Question, Depends(_admitted)]


@router.post("/ask", response_model=LoggedAnswer)
async def ask(request: Request, visit: Visiting, asked: Admitted) -> Response:
    """Answers a question. If the caller hangs up, the work stops."""

    async def whole() -> Reply:
        return [item async for item in _answering(visit, asked) if isinstance(item, Reply)].pop()

    async def hung_up() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass

    answering, leaving = asyncio.create_task(whole()), asyncio.create_task(hung_up())
    try:
        await asyncio.wait([answering, leaving], return_when=asyncio.FIRST_COMPLETED)
        if not answering.done():
            return Response(status_code=_CLIENT_LEFT)
        return Response(_as_json(answering.result()), media_type="application/json")
    finally:
        answering.cancel()
        leaving.cancel()


@router.post("/ask/stream", response_class=EventSourceResponse)
async def ask_streamed(visit: Visiting, asked: Admitted) -> AsyncIterator[ServerSentEvent]:
    """The events `queued`, `thought`, `call` and `observation`, then `answer` or `error`. Hanging up cancels it."""
    if ahead := visit.server.queue.ahead:
        yield _event("queued", ahead=ahead)
    try:
        async for item in _answering(visit, asked):
            match item:
                case Thought(text):
                    yield _event("thought", text=text)
                case Called(call):
                    yield _event("call", id=call.id, tool=call.tool, args=call.args)
                case Observed(seen):
                    yield _event(
                        "observation", id=seen.call.id, status=seen.status, cached=seen.cached, brief=seen.result.brief
                    )
                case Reply():
                    yield ServerSentEvent(event="answer", raw_data=_as_json(item))
    except SeolbiError as error:
        yield _event("error", **vars(problem_of(error, visit.language)))


async def _answering(visit: Visit, asked: Question) -> AsyncIterator[Event | Reply]:
    language, arrived = asked.language or visit.language, time.monotonic()
    async with visit.server.queue.turn():
        async for item in visit.desk.converse(visit.person, asked.question, asked.conversation, language, arrived):
            if isinstance(item, Reply):
                visit.server.metrics.count(item.answer)
            yield item


def _event(name: str, /, **data: object) -> ServerSentEvent:
    return ServerSentEvent(event=name, raw_data=storable(json.dumps(data, ensure_ascii=False)))


def _as_json(reply: Reply) -> str:
    return storable(json_of(reply.answer, run_id=reply.run_id, conversation=reply.conversation))

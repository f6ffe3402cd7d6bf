"""The policy that asks a language model what to call next."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Literal

from seolbi.agent import menu
from seolbi.agent.exchange import Exchange, Reply, Request, ToolSpec, Turn
from seolbi.agent.model import actions, budget
from seolbi.agent.model.actions import ANSWER, MOST_CALLS, Schema
from seolbi.agent.model.chat import ChatModel, ModelError, NoNativeCalls, ServerUnusable
from seolbi.agent.model.prompt import Prompt, opening_turns
from seolbi.agent.model.transcript import asked, earlier_question, reminded, steps_of
from seolbi.agent.run import Decision, Ending, PolicyError, Run
from seolbi.agent.tool import Call, Offer

# `auto` is native calls until the server shows that it has none, and then JSON actions.
CallingMode = Literal["auto", "native", "json"]

_TEXT = {"type": "object", "properties": {"text": {"type": "string", "maxLength": 400}}, "required": ["text"]}
_NO_TEXT = {"type": "object", "properties": {}}
ASK = ToolSpec("ask_user", "Ask back, only when no tool can tell what is meant.", _NO_TEXT)
DECLINE = ToolSpec("decline", "Refuse a request that these tools are not for.", _NO_TEXT)
ENDINGS: dict[str, Ending] = {ANSWER: "answer", ASK.name: "clarify", DECLINE.name: "decline"}


class ModelPolicy:
    def __init__(
        self,
        model: ChatModel,
        prompt: Prompt | None = None,
        *,
        summary: bool = True,
        context: int | None = None,
        calls: CallingMode = "auto",
    ) -> None:
        if calls == "native" and not model.native_calls:
            raise ModelError("no_native_calls", model.name)
        self._model, self._prompt, self._summary = model, prompt or Prompt(), summary
        self._context = context or model.context
        self._native = model.native_calls and calls != "json"
        self._only_native = calls == "native"
        self._answer = ToolSpec(ANSWER, "Finish, with a short answer.", _TEXT)

    @property
    def name(self) -> str:
        return self._model.name

    def calling(self, calls: CallingMode, *, summary: bool = True) -> "ModelPolicy":
        """A new policy for the same model."""
        summary = summary and self._summary
        return ModelPolicy(self._model, self._prompt, summary=summary, context=self._context, calls=calls)

    async def decide(self, run: Run) -> Decision:
        offers = menu.offers(run)
        if not offers and not run.open_leads() and run.steps and not self._summary:
            return Decision()
        tools = [ToolSpec(tool.name, tool.description, tool.parameters) for tool in run.tools.values()]
        if self._native and (decision := await self._natively(run, tools, closed=not offers)):
            return decision
        schema = self._schema(run, tools, offers)
        every = [*tools, ASK, DECLINE, self._answer]
        reply = await self._ask(run, lambda turns: actions.as_actions(turns, every, schema))
        if calls := actions.read_actions(reply.text):
            return self._decision(calls, "")
        if run.steps and (not offers or reply.text.replace(" ", "").startswith(f'{{"calls":[{{"name":"{ANSWER}"')):
            return Decision()  # only the last words are lost
        raise PolicyError("its reply was cut off" if reply.cut_short else "its reply was not one of the actions")

    async def _natively(self, run: Run, tools: list[ToolSpec], *, closed: bool) -> Decision | None:
        """None where this step has to be asked for again, under a schema."""
        try:
            # The tools stand at the prompt's start, so the menu never changes them.
            reply = await self._ask(run, lambda turns: Request(turns, [*tools, ASK, DECLINE]))
        except NoNativeCalls as error:
            if self._only_native:
                raise ServerUnusable(str(error)) from error
            self._native = False
            return None
        if run.steps and closed and not run.open_leads():
            return self._decision((), "" if reply.calls or reply.cut_short else reply.text)
        if reply.calls:
            *whole, last = reply.calls
            last = Call(last.tool, unreadable=last.unreadable or "(cut off)") if reply.cut_short else last
            return self._decision((*whole, last), reply.text)
        if actions.holds_a_call(reply.text, run.tools):
            if self._only_native:
                raise PolicyError("its call arrived as text")
            self._native = False
            return None
        if run.switches.menu and _too_early(run):
            return None
        return self._decision((), "" if reply.cut_short else reply.text)

    def _schema(self, run: Run, tools: Sequence[ToolSpec], offers: Mapping[str, Offer]) -> Schema:
        leads = run.open_leads() if run.switches.menu else []
        lookups = [actions.exact_action(lead) for lead in leads[: 2 * MOST_CALLS]]
        lookups += [actions.offered_action(tool, offers[tool.name]) for tool in tools if tool.name in offers]
        endings = [ASK, DECLINE] if not leads and (offers or not run.steps) else []
        if not (run.switches.menu and _too_early(run)):
            endings.append(self._answer if self._summary else replace(self._answer, parameters=_NO_TEXT))
        most = MOST_CALLS if offers else min(len(leads), MOST_CALLS) or 1
        return actions.schema_of([*lookups, *(actions.offered_action(end, Offer()) for end in endings)], most, tools)

    async def _ask(self, run: Run, build: Callable[[list[Turn]], Request]) -> Reply:
        exchange = self._fitted(run, build)
        previous = run.exchanges[-1] if run.exchanges else None
        run.exchanges.append(exchange)
        try:
            exchange.reply = await self._model.complete(exchange.request)
        except PolicyError as error:
            exchange.error = str(error)
            raise
        finally:
            exchange.seconds = time.time() - exchange.started
        exchange.prompt_cut = budget.was_cut(exchange, previous)
        return exchange.reply

    def _fitted(self, run: Run, build: Callable[[list[Turn]], Request]) -> Exchange:
        earlier = [earlier_question(past, number) for number, past in enumerate(run.history)]
        question, steps = asked(run.question, run.note, run.switches), steps_of(run, len(earlier))
        if steps and run.switches.prompt and not run.open_leads():
            steps[-1] = reminded(steps[-1], run.question)
        whole = [turn for turns in (*earlier, *steps) for turn in turns]
        for examples in (True, False):
            opening = opening_turns(self._prompt, run.switches, {*run.tools, *ENDINGS}, examples=examples)
            for turns in budget.shorter_versions(earlier, question, steps):
                request = build([*opening, *turns])
                request = replace(request, max_tokens=min(request.max_tokens, self._context // 8))
                if budget.size(request) <= self._context:
                    return Exchange(request, left_out=sum(turn not in turns for turn in whole) + (not examples))
        raise PolicyError(f"context overflow: the question does not fit in {self._context} tokens")

    def _decision(self, calls: tuple[Call, ...], text: str) -> Decision:
        # An ending beside real calls is premature: their results have not been seen.
        if lookups := tuple(call for call in calls if call.tool not in ENDINGS):
            return Decision(lookups, text)
        ending = ENDINGS[calls[0].tool] if calls else "answer"
        last_words = str(calls[0].args.get("text", text)) if calls else text
        return Decision((), last_words if self._summary else "", ending)


def _too_early(run: Run) -> bool:
    """To answer, with nothing looked up yet or with leads still open."""
    return all(seen.refusal for seen in run.observations) or bool(run.open_leads())

"""The policy that asks a language model what to call next."""

from seolbi.agent.model.actions import ANSWER, as_actions, read_actions, text_parameter
from seolbi.agent.model.chat import ChatModel, Reply, Request, ToolSpec, Turn
from seolbi.agent.model.prompt import Prompt
from seolbi.agent.model.transcript import conversation
from seolbi.agent.run import Decision, Ending, Run
from seolbi.agent.tool import Call

_ENDING_TOOLS = (
    ToolSpec("ask_user", "Ask back, only when no tool can tell what is meant.", text_parameter("text")),
    ToolSpec("decline", "Refuse a request that these tools are not for.", text_parameter("text")),
)
_ENDINGS: dict[str, Ending] = {ANSWER: "answer", "ask_user": "clarify", "decline": "decline"}


class ModelPolicy:
    def __init__(self, model: ChatModel, prompt: Prompt | None = None) -> None:
        self._model, self._prompt = model, prompt or Prompt()

    @property
    def name(self) -> str:
        return self._model.name

    async def decide(self, run: Run) -> Decision:
        turns = [*self._opening(run), *conversation(run)]
        tools = [*(ToolSpec(t.name, t.description, t.parameters) for t in run.tools.values()), *_ENDING_TOOLS]
        if self._model.native_calls:
            reply = await self._model.complete(Request(turns, tools))
            return _decision(reply.calls, reply.text, reply)
        reply = await self._model.complete(as_actions(turns, tools))
        return _decision(read_actions(reply.text), "", reply)

    def _opening(self, run: Run) -> list[Turn]:
        """The same for every request, so that a server can cache it."""
        if not run.switches.prompt:
            return [Turn("system", self._prompt.bare)]
        turns = [Turn("system", self._prompt.specific)]
        for example in self._prompt.examples:
            if all(
                call.tool in run.tools or call.tool in _ENDINGS for turn in example for call in turn.calls
            ):
                turns += example
        return turns


def _decision(calls: tuple[Call, ...], text: str, reply: Reply) -> Decision:
    # An ending beside real calls is premature: their results have not been seen.
    if lookups := tuple(call for call in calls if call.tool not in _ENDINGS):
        return Decision(lookups, text, usage=reply.usage)
    if calls:
        return Decision((), str(calls[0].args.get("text", "")), _ENDINGS[calls[0].tool], reply.usage)
    return Decision((), text, usage=reply.usage)

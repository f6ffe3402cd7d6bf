"""A run as the turns that a model is sent. The `compact` and `recover` switches act here."""

from dataclasses import replace

from pydantic_core import to_json

from seolbi.agent.model.chat import Turn
from seolbi.agent.run import Observation, Run
from seolbi.agent.switches import Switches


def shown(observation: Observation, switches: Switches) -> str:
    """What a model reads of one call."""
    result = observation.result
    if result.status == "error":
        text = f"error: {result.brief}"
    elif result.brief and (switches.compact or result.data is None):
        text = result.brief
    else:
        text = to_json(result.data, fallback=str).decode()
    if observation.age is not None:
        text += f"\n(cached {observation.age:.0f}s ago)"
    if result.hint and switches.recover:
        text += f"\nhint: {result.hint}"
    return text


def turns_of(run: Run, number: int) -> list[Turn]:
    """`number` is the run's place in the conversation, which keeps call ids apart."""
    turns = [Turn("user", run.question)]
    for step in run.steps:
        calls = [replace(seen.call, id=f"q{number:03}{seen.call.id[-5:]}") for seen in step.observations]
        if calls:
            turns.append(Turn("assistant", step.decision.text, tuple(calls)))
        turns += [
            Turn("tool", shown(seen, run.switches), (call,))
            for call, seen in zip(calls, step.observations, strict=True)
        ]
    return turns


def conversation(run: Run) -> list[Turn]:
    turns = []
    for number, past in enumerate(run.history):
        last_words = past.conclusion.text if past.conclusion else "(stopped early)"
        turns += [*turns_of(past, number), Turn("assistant", last_words or "(reported)")]
    return turns + turns_of(run, len(run.history))

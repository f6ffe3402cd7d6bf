"""A run as the turns that a model is sent. The `compact` and `recover` switches act here."""

from dataclasses import replace

from pydantic_core import to_json

from seolbi.agent.exchange import Turn
from seolbi.agent.run import Observation, Run
from seolbi.agent.switches import Switches

_MOST_LEADS = 6


def found(observation: Observation, switches: Switches) -> str:
    """A call's result as a model reads it, without any advice."""
    result = observation.result
    if result.status == "error":
        return f"error: {result.brief}"
    if result.brief and (switches.compact or result.data is None):
        return result.brief
    return to_json(result.data, fallback=str).decode()


def shown(observation: Observation, switches: Switches) -> str:
    lines, result = [found(observation, switches)], observation.result
    if observation.age is not None:
        lines.append(f"(cached {observation.age:.0f}s ago)")
    if result.hint and switches.recover:
        lines.append(f"hint: {result.hint}")
    if result.leads and switches.menu and not switches.lookahead:
        lines.append(f"next: {', '.join(map(str, result.leads[:_MOST_LEADS]))}")
    return "\n".join(lines)


def asked(question: str, note: str, switches: Switches) -> Turn:
    return Turn("user", f"{question}\n[{note}]" if note and switches.menu else question)


def reminded(step: list[Turn], question: str) -> list[Turn]:
    """Without this, a small model answers the last result instead of the question."""
    return [*step[:-1], replace(step[-1], text=f"{step[-1].text}\nNow answer: {question}")]


def steps_of(run: Run, number: int) -> list[list[Turn]]:
    """Each step's calls and results. `number` is the run's place in the conversation, to keep ids apart."""
    steps = []
    for step in (step for step in run.steps if step.observations):
        calls = [replace(seen.call, id=f"q{number:03}{seen.call.id[-5:]}") for seen in step.observations]
        results = zip(calls, step.observations, strict=True)
        turns = [Turn("tool", shown(seen, run.switches), (call,)) for call, seen in results]
        steps.append([Turn("assistant", step.decision.text, tuple(calls)), *turns])
    return steps


def earlier_question(run: Run, number: int) -> list[Turn]:
    last_words = run.conclusion.text if run.conclusion and not run.stop else ""
    steps = [turn for step in steps_of(run, number) for turn in step]
    return [
        asked(run.question, run.note, run.switches),
        *steps,
        Turn("assistant", last_words or "(reported)"),
    ]
